# @package _global_
# The rounds that each channel needs for the whispers of a game of Avalon, at a 1% risk of a leak.
defaults:
  - override /game: xor

sweep:
  zip:
    game.players: [5, 6, 7, 8, 9, 10]
    game.protocol: [one_claim, claims, claims, claims, claims, claims]

sweeps:
  merkle:
    game: merkle
  memory:
    game: memory
  honest_ballot:
    game: ballot
  lying_ballot:
    game: ballot
    game.responders: lying
  xor:
    game: xor

table:
  columns: [players, protocol, bits_per_pair, pair_chance, whisper_rounds, whisper_cost, cost_unit]

figures:
  whisper_rounds:
    title: Rounds for all of a game's whispers, at a 1% risk
    x: players
    y: whisper_rounds
    y_label: Rounds
    series: label
    log: [y]
