# @package _global_
# What each further role is worth in Mafia, under the strongest town strategy at each size.
#
# A role takes the seat of a townsperson, and a roleblocker that of a mafioso. The mafia counts make
# the game with a lone cop about fair. 19 and 20 players show both parities, as a save flips that.
defaults:
  - override /game: mafia
  - override /strategy: cabal
strategy:
  reveal: best
  lynch_found: true
  play_on: true

sweeps:
  optimal: # A game this small can be solved outright.
    strategy: optimal
    game.players: 7
    game.mafia: 2
    zip:
      columns.lineup:
        [no roles, a cop, two cops, cop and doctor, cop and vigilante, cop and roleblocker]
      game.cops: [0, 1, 2, 1, 1, 1]
      game.doctors: [0, 0, 0, 1, 0, 0]
      game.vigilantes: [0, 0, 0, 0, 1, 0]
      game.roleblockers: [0, 0, 0, 0, 0, 1]
  no_roles:
    strategy: optimal
    columns.lineup: no roles
    zip: &sizes
      game.players: [19, 20, 101, 1001]
      game.mafia: [2, 2, 11, 150]
  lone_cop:
    game.cops: 1
    columns.lineup: a cop
    zip: *sizes
  solved:
    game.players: 19,20
    game.mafia: 2
    zip: &lineups
      columns.lineup:
        - two cops
        - cop and doctor
        - cop and vigilante
        - cop and vigilante who holds fire
        - cop and roleblocker
        - cop and serial killer
      game.cops: [2, 1, 1, 1, 1, 1]
      game.doctors: [0, 1, 0, 0, 0, 0]
      game.vigilantes: [0, 0, 1, 1, 0, 0]
      strategy.hold_fire: [false, false, false, true, false, false]
      game.roleblockers: [0, 0, 0, 0, 1, 0]
      game.serial_killers: [0, 0, 0, 0, 0, 1]
  guaranteed:
    task.opponent: any
    game.players: 19
    game.mafia: 2
    zip: *lineups
  sampled:
    task: simulate
    task.games: 2e5
    zip:
      - {game.players: [101, 1001], game.mafia: [11, 150]}
      - *lineups

table:
  columns: [players, mafia, lineup, hidden_rounds, win_chance]

figures:
  role_worth:
    title: What each role is worth to town
    kind: dots
    labels: [optimal, no_roles, lone_cop, solved, sampled]
    where: {players: [7, 19, 1001]}
    x: lineup
    x_label: Roles
    y_label: Town's chance
    series: strategy
    panels: [players, mafia]
