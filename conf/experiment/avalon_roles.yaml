# @package _global_
# Every list of Avalon's roles under optimal play, nearest to a fair game first.
# Add game.players=7 for one table size. Lists that are too large to solve are skipped.
defaults:
  - override /game: avalon

sweep:
  game.players: range(5,11)
  game.roles:
    - []
    - [oberon]
    - [merlin]
    - [merlin, percival]
    - [merlin, morgana]
    - [merlin, percival, morgana]
    - [merlin, oberon]
    - [merlin, percival, oberon]
    - [merlin, morgana, oberon]
    - [merlin, percival, morgana, oberon]
    - [merlin, mordred]
    - [merlin, percival, mordred]
    - [merlin, mordred, morgana]
    - [merlin, percival, mordred, morgana]
    - [merlin, mordred, oberon]
    - [merlin, percival, mordred, oberon]
    - [merlin, mordred, morgana, oberon]
    - [merlin, percival, mordred, morgana, oberon]
    - [merlin, mordred, mordred]
    - [merlin, percival, mordred, mordred]
    - [merlin, mordred, mordred, morgana]
    - [merlin, percival, mordred, mordred, morgana]
    - [merlin, mordred, mordred, oberon]
    - [merlin, percival, mordred, mordred, oberon]
    - [merlin, mordred, mordred, morgana, oberon]
    - [merlin, percival, mordred, mordred, morgana, oberon]
    - [merlin, mordred, mordred, mordred]
    - [merlin, percival, mordred, mordred, mordred]
    - [merlin, mordred, mordred, mordred, morgana]
    - [merlin, percival, mordred, mordred, mordred, morgana]
    - [merlin, mordred, mordred, mordred, oberon]
    - [merlin, percival, mordred, mordred, mordred, oberon]
    - [merlin, mordred, mordred, mordred, mordred]
    - [merlin, percival, mordred, mordred, mordred, mordred]
  skip_refused: true

table:
  nearest: 0.5
  columns: [players, roles, win_chance]

figures:
  avalon_roles:
    title: Good's chance under optimal play
    kind: dots
    x: roles
    series: players
