# @package _global_
# The Resistance for 5 to 10 players, solved and played, beside the figures of Christiano (2018).
defaults:
  - override /game: resistance

sweep:
  zip:
    game.players: [5, 6, 7, 8, 9, 10]
    columns.published: [0.30, 0.33, 0.26, 0.16, 0.29, 0.17]

sweeps:
  exact:
    task: solve
  refereed:
    task: simulate
    task.games: 1e4

table:
  columns: [players, evil, published, win_chance, guesses]

figures:
  resistance:
    title: Good's chance in The Resistance
    kind: dots
    x: players
    series: label
    published: published
