name: heist
players: 5
