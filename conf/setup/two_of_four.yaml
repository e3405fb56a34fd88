# 2of4: nine players with a rolecop, and two of cop, doctor, jailkeeper and a plain card.
# Source: the mafiascum wiki's page 2of4.
game:
  players: 9
  mafia: 2
  roles: [rolecop]
  lists:
    - [cop, doctor]
    - [cop, jailkeeper]
    - [cop, townsperson]
    - [doctor, jailkeeper]
    - [doctor, townsperson]
    - [jailkeeper, townsperson]
  lynch: optional
