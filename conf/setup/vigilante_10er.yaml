# Vigilante 10'er: two mafia among ten, and a vigilante.
# Source: Mafia Universe's list of pre-built setups.
game:
  players: 10
  mafia: 2
  roles: [vigilante]
