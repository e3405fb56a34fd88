# @package _global_
# The eight shares of mafia that the post tries with a cop, published beside exact.
#
# The published chances come from 10,000 games of its script each. They match `cabal_script`, and
# not `cabal`, the strategy that the post describes.
defaults:
  - override /game: mafia
game:
  players: 1000
  cops: 1

sweep:
  zip:
    columns.eta: [0.015469, 0.019336, 0.023203, 0.030937, 0.061875, 0.12375, 0.2475, 0.495]
    game.mafia: [15, 19, 23, 31, 62, 124, 248, 495]
    columns.published: [0.587, 0.497, 0.3983, 0.2537, 0.024, 0.0, 0.0, 0.0]

sweeps:
  as_scripted:
    strategy: cabal_script
  as_described:
    strategy: cabal

table:
  columns: [eta, mafia, published, win_chance]

figures:
  published_eta:
    title: The post's figures are its script's, not its strategy's
    x: eta
    x_label: Share of mafia among 1,000 players
    series: strategy
    log: x
    published: published
    references: [{scale: 0.5, power: 0, name: a fair game}]
