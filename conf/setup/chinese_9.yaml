# The Chinese game for nine: three wolves against a seer, a witch and a hunter.
# Source: arXiv 2402.02330.
game:
  players: 9
  mafia: 3
  roles: [seer, witch, hunter]
  start: night
  early_claims: false
  flip: none
  mafia_wins: wipe_out
