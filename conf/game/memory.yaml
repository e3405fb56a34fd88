# A whispering channel: each player tracks one function of a list that is too long to remember.
name: memory
players: 6
evil: null # a third of the players, rounded up
functions: 10
numbers: 30 # the length of the list, which is a round's cost
evil_tracks: 2 # the functions that each evil player can track; a good player tracks one
coordinated: true # evil players avoid each other's functions
secret_bits: 6 # what a function's value is worth as a pad
rounds: 1 # good wins if one of them gives two good players a secret that evil does not know
risk: 0.01 # the chance of a leak or no secret that rounds_needed and whisper_rounds may leave
protocol: null # claims or one_claim: also count the rounds that its whispers need
