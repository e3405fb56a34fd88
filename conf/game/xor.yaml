# A whispering channel: the XOR of lossy signals, such as winks or trivia.
name: xor
players: null # evil + 2
evil: null # the eavesdroppers: a third of the players, rounded up, or 1
good_hears: 0.1 # the chance that the receiver catches a signal
evil_hears: 0.2 # the chance that each eavesdropper does
secret_bits: 1 # what a signal carries
rounds: 1 # good wins if one of them gives two good players a secret that evil does not know
risk: 0.01 # the chance of a leak or no secret that rounds_needed and whisper_rounds may leave
protocol: null # claims or one_claim: also count the rounds that its whispers need
