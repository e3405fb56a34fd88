# Nightless: four mafia among twelve, who never kill.
# Source: the mafiascum wiki's page Nightless, which gives the town's chance.
game:
  players: 12
  mafia: 4
  nightless: true
columns:
  published: 1/3
