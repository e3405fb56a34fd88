# Cop 13'er: three mafia among thirteen, and a cop with a head start.
# Source: Mafia Universe's list of pre-built setups, where the host chooses whether there is a head
# start.
game:
  players: 13
  mafia: 3
  roles: [cop]
  head_start: true
