# Mountainous: two mafia among twelve, and no roles.
# Source: the mafiascum wiki's page Mountainous, which gives the town's chance.
game:
  players: 12
  mafia: 2
  lynch: optional
columns:
  published: 244/693
