# Friends and Enemies: three masons and three mafia among twelve.
# Source: the mafiascum wiki's page Friends and Enemies.
game:
  players: 12
  mafia: 3
  roles: [mason, mason, mason]
  lynch: optional
