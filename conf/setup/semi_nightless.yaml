# Semi-nightless: two mafia among eleven, who cannot kill on the first two nights.
# Source: the mafiascum wiki's page Semi-Nightless, which gives the town's chance.
game:
  players: 11
  mafia: 2
  peaceful_nights: [1, 2]
columns:
  published: 157/385
