# Red Flag: four mafia among thirteen, who lose once two are lynched, and may kill their own.
# Source: the mafiascum wiki's page Red Flag, which gives the town's chance.
game:
  players: 13
  mafia: 4
  lynches_to_win: 2
  self_kill: true
columns:
  published: 45%
