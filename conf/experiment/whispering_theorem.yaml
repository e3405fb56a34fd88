# @package _global_
# With whispering, good passes three quests and hides Merlin: the proofs for 5 to 10 players.
defaults:
  - override /game: avalon
  - override /task: prove

sweep:
  game.players: range(5,11)

sweeps:
  claims:
    strategy: claims
  one_claim:
    strategy: one_claim

table:
  columns: [players, proof, win_chance, boards, boards_talk, boards_open, bits_per_pair, round_success]

figures:
  boards:
    title: Closed boards up to relabelling
    table: levels
    labels: [claims]
    x: claims
    y: boards
    series: players
    log: [y]
