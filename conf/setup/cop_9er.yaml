# Cop 9'er: two mafia among nine, and a cop with a head start.
# Source: Mafia Universe's list of pre-built setups, where the host chooses whether there is a head
# start.
game:
  players: 9
  mafia: 2
  roles: [cop]
  head_start: true
