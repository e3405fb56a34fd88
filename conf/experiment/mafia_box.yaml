# @package _global_
# Every setup that a box of cards can deal at one table, nearest to a fair game first. Give your own
# with game.players=9 'game.roles=subsets(cop,doctor,hunter)'. The budget is small, so solve the best
# setups again by themselves.
defaults:
  - override /game: mafia

game:
  players: 11

task:
  iterations: 625
  gap: 0.01

sweep:
  game.mafia: range(1,5)
  game.roles: subsets(cop,doctor,godfather)
  skip_refused: true

table:
  nearest: 0.5
  columns: [mafia, cops, doctors, roles, win_chance]
