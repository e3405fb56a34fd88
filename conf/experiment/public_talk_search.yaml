# @package _global_
# The searches that found the shipped strategies of public talk. They take about 25 minutes of one core.
defaults:
  - override /game: avalon
  - override /task: search
game:
  talk: public

sweeps:
  Merlin:
    zip:
      game.players: [5, 6, 7, 8, 9, 10]
      task.seeds: [8, 4, 4, 2, 2, 2]
      task.rounds: [10, 6, 6, 4, 3, 3]
      task.moves: [200, 150, 100, 100, 80, 60]
      task.most_leaves: [423, 256, 192, 96, 64, 64]
  Percival:
    game.roles: [[merlin, percival]]
    zip:
      game.players: [5, 6, 7, 8, 9]
      task.seeds: [6, 6, 6, 3, 3]
      task.rounds: [4, 4, 3, 2, 2]
      task.moves: [60, 60, 30, 25, 15]
      task.most_leaves: [192, 192, 96, 64, 48]
  Percival_and_Morgana:
    game.roles: [[merlin, percival, morgana]]
    zip:
      game.players: [5, 6, 7]
      task.seeds: [6, 6, 6]
      task.rounds: [6, 5, 4]
      task.moves: [80, 50, 30]
      task.most_leaves: [256, 192, 128]
  Mordred:
    game.roles: [[merlin, mordred]]
    zip:
      game.players: [5, 6, 7, 8, 9]
      task.seeds: [4, 4, 4, 2, 2]
      task.rounds: [3, 3, 2, 2, 2]
      task.moves: [60, 40, 20, 20, 15]
      task.most_leaves: [96, 64, 64, 64, 48]
  Percival_and_Mordred:
    game.roles: [[merlin, percival, mordred]]
    zip:
      game.players: [5, 6, 7]
      task.seeds: [3, 3, 3]
      task.rounds: [3, 2, 2]
      task.moves: [30, 30, 15]
      task.most_leaves: [64, 64, 48]
  four_roles:
    game.roles: [[merlin, percival, mordred, morgana]]
    zip:
      game.players: [5, 6, 7]
      task.seeds: [6, 6, 3]
      task.rounds: [3, 2, 2]
      task.moves: [40, 30, 15]
      task.most_leaves: [96, 64, 48]

table:
  columns: [players, roles, leaves, win_chance]

figures:
  search:
    title: The exact value of the best tree, round by round
    table: progress
    x: round
    y: value
    series: players
    panels: roles
