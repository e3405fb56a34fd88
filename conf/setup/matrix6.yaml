# Matrix6: nine players, with a row or a column of a square of nine cards.
# Source: the mafiascum wiki's page Matrix6. People won 45.0% of 449 games as the town.
game:
  players: 9
  mafia: 2
  lists:
    - [jailkeeper, townsperson, goon]
    - [roleblocker, cop, doctor]
    - [bulletproof, goon, tracker]
    - [jailkeeper, roleblocker, bulletproof]
    - [townsperson, cop, goon]
    - [goon, doctor, tracker]
  lynch: optional
