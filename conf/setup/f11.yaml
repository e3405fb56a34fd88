# F11: nine players, with one of four lists of a cop, a doctor and a roleblocker.
# Source: the mafiascum wiki's page F11. That nine play one of four equally likely lists, with a
# roleblocker who may also kill, is confirmed; what each list holds could not be.
game:
  players: 9
  mafia: 2
  lists:
    - [roleblocker, cop, doctor]
    - [roleblocker]
    - [cop]
    - [doctor]
  lynch: optional
