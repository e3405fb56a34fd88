# Dethy: one mafioso, and four cops who do not know which of them is sane.
# Source: the mafiascum wiki's page Dethy.
game:
  players: 5
  mafia: 1
  roles: [cop, insane_cop, naive_cop, paranoid_cop]
  start: night
  peaceful_nights: [1]
