# @package _global_
# The searches that found the shipped strategies of public talk. They take about 12 minutes of one core.
defaults:
  - override /game: avalon
  - override /task: search
game:
  talk: public

sweep:
  zip:
    game.players: [5, 6, 7, 8, 9, 10]
    task.seeds: [8, 4, 4, 2, 2, 2]
    task.rounds: [10, 6, 6, 4, 3, 3]
    task.moves: [200, 150, 100, 100, 80, 60]
    task.most_leaves: [423, 256, 192, 96, 64, 64]

table:
  columns: [players, leaves, win_chance]

figures:
  search:
    title: The exact value of the best tree, round by round
    table: progress
    x: round
    y: value
    series: players
