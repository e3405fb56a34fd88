# Bird 7P: a cop whom the doctor cannot shield, among seven.
# Source: the mafiascum wiki's page Bird 7P.
game:
  players: 7
  mafia: 2
  roles: [macho_cop, doctor]
  lynch: optional
