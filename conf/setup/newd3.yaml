# NewD3: nine players, whose town roles depend on the mafia's.
# Source: the mafiascum wiki's page NewD3.
game:
  players: 9
  mafia: 2
  lists:
    - [roleblocker, cop, doctor]
    - [roleblocker, jailkeeper, tracker]
    - [roleblocker, mason, mason]
    - [rolecop, tracker, friendly_neighbour]
    - [rolecop, jailkeeper, friendly_neighbour]
    - [rolecop, tracker, doctor]
    - [cop]
    - [jailkeeper]
    - [mason, mason]
  lynch: optional
