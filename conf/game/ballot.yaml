# A whispering channel: anonymous ballots, where two unique votes make a secret bit.
name: ballot
players: 5
evil: null # a third of the players, rounded up
responders: honest # lying: every evil player claims to have cast the vote that is called
secret_bits: 1 # a ballot carries no more
rounds: 1 # good wins if one of them gives two good players a secret that evil does not know
risk: 0.01 # the chance of a leak or no secret that rounds_needed and whisper_rounds may leave
protocol: null # claims or one_claim: also count the rounds that its whispers need
