# @package _global_
# Well-known setups of Mafia, The Resistance and Avalon, under perfect play.
sweeps:
  Mafia for 7, with 2 mafia: {game.players: 7}
  Mafia for 7, with 2 mafia and a cop: {game.players: 7, game.cops: 1}
  Mafia for 7, with 2 mafia, a cop and a doctor: {game.players: 7, game.cops: 1, game.doctors: 1}
  Mafia for 9, with 2 mafia and a cop: {game.players: 9, game.cops: 1}
  The Resistance for 5: {game: resistance}
  Avalon for 5, with Merlin: {game: avalon}
  Avalon for 5, with Merlin and no whispering: {game: avalon, game.talk: public}
  Avalon for 5, with Merlin, Percival, Mordred and Morgana:
    {game: avalon, game.roles: [[merlin, percival, mordred, morgana]]}
  Avalon for 7, with Merlin and Mordred:
    {game: avalon, game.players: 7, game.roles: [[merlin, mordred]]}

table:
  columns: [label, win_chance]

figures:
  well_known:
    title: How often the good side wins
    kind: dots
    x: label
