# C9: seven players, who may have a cop, a doctor, both or neither.
# Source: the mafiascum wiki's page C9.
game:
  players: 7
  mafia: 2
  lists:
    - [cop, doctor]
    - [cop]
    - [doctor]
    - []
  lynch: optional
