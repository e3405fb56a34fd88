# White Flag: three mafia among thirteen, who give up when one is left.
# Source: the mafiascum wiki's page White Flag, which gives the town's chance.
game:
  players: 13
  mafia: 3
  white_flag: true
columns:
  published: 47.8%
