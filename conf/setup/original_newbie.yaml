# The first newbie setup: a cop and a doctor among seven.
# Source: the mafiascum wiki's page Newbie Setup. It was dropped as broken: the cop claims on the
# first day, and the doctor shields him.
game:
  players: 7
  mafia: 2
  roles: [cop, doctor]
  lynch: optional
