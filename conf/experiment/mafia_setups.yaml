# @package _global_
# Mafia for three to nine players with up to two cops and two doctors, nearest to a fair game first.
# Add game.players=7 for one table size, and any house rule, such as game.start=night. Setups that
# are too large to solve exactly get bounds, which a smaller task.gap tightens.
defaults:
  - override /game: mafia

task:
  gap: 0.05

sweep:
  game.players: range(3,10)
  game.mafia: range(1,5)
  game.cops: range(0,3)
  game.doctors: range(0,3)
  skip_refused: true

table:
  nearest: 0.5
  columns: [players, mafia, cops, doctors, win_chance]

figures:
  mafia_setups:
    title: The town's chance under optimal play
    x: players
    series: [cops, doctors]
    panels: mafia
    references: [{scale: 0.5, power: 0, name: a fair game}]
