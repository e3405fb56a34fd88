# @package _global_
# How many mafia make 1,000, 4,000 and 9,000 players a fair game, exactly and by simulation.
#
# Irpan's "Perfectly Intelligent Mafia" gives 11, 21 to 22, and 32 to 34. Town is ahead at each.
defaults:
  - override /game: mafia
  - override /cluster: local

sweeps:
  exact:
    task: balance
    zip: &sizes
      game.players: [1000, 4000, 9000]
      columns.published: ["11", "21..22", "32..34"]
  simulated:
    task: balance
    task.games: 5e6
    zip: *sizes
  published_counts:
    task: simulate
    task.games: 5e6
    zip:
      game.players: [1000, 4000, 9000]
      game.mafia: [11, 22, 33]
  solved:
    task: balance
    game.players: range(100,10001,100)

table:
  labels: [exact, simulated, published_counts]
  columns: [players, published, fair_mafia, mafia, win_chance]

figures:
  square_root_law:
    title: The fair number of mafia grows as the square root of the players
    labels: [solved, simulated]
    x: players
    y: fair_mafia
    series: label
    published: published
    references: [{scale: 0.405234, power: 0.5, name: "the large-game limit, 0.405 √players"}]
