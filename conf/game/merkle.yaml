# A whispering channel: Merkle's puzzles, which are quick to make and slow to solve.
name: merkle
players: null # evil + 2
evil: null # the eavesdroppers: a third of the players, rounded up, or 1
puzzles: 90
make_seconds: 2.0 # for one puzzle
solve_minutes: 3.0 # for one puzzle
evil_minutes: 60.0 # how long each eavesdropper can work on one round's puzzles
secret_bits: 10 # what an answer is worth as a pad
rounds: 1 # good wins if one of them gives two good players a secret that evil does not know
risk: 0.01 # the chance of a leak or no secret that rounds_needed and whisper_rounds may leave
protocol: null # claims or one_claim: also count the rounds that its whispers need
