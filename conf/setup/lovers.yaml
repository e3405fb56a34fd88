# Lovers: two mafia among six, who die together and never kill.
# Source: the mafiascum wiki's page Lovers, which gives the town's chance. People won 5 of 16
# games as the town.
game:
  players: 6
  mafia: 2
  roles: [lover_goon, lover_goon]
  nightless: true
columns:
  published: 60%
