# Werewolf at a party: two wolves among nine, with a seer and a doctor.
# Source: no one text: this is the game as most hosts run it.
game:
  players: 9
  mafia: 2
  roles: [seer, doctor]
  start: night
  early_claims: false
