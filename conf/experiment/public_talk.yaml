# @package _global_
# Avalon without whispering: a silent Merlin, the ring, and the bounds on optimal play.
defaults:
  - override /game: avalon
game:
  talk: public

sweeps:
  silent:
    strategy: three_guesses
    game.players: range(5,11)
  ring:
    strategy: ring
  optimal:
    game.players: range(5,11)

table:
  columns: [players, leaves, win_chance]

figures:
  public_talk:
    title: Good's chance without whispering
    kind: dots
    x: players
    series: label
