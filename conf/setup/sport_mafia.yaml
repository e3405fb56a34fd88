# Sport Mafia: ten players with a sheriff and a don, whose deaths show nothing.
# Source: the tournament game, as recorded on mafiaratings.com. That deaths show nothing could not
# be confirmed. Those records also have days without a lynch, which game.lynch=optional allows.
game:
  players: 10
  mafia: 3
  roles: [sheriff, don]
  flip: none
