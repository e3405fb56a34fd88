# AIWolf's game for five: a wolf and a possessed against a seer.
# Source: the regulations of the AIWolf competition.
game:
  players: 5
  mafia: 1
  roles: [seer, possessed]
  start: night
  early_claims: false
  peaceful_nights: [1]
  flip: none
