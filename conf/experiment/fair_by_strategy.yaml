# @package _global_
# The fair number of mafia against the players, for every strategy: square-root or linear growth.
#
# `public_cabal` that forfeits has no curve, as it wins under half even against one mafioso.
# It takes about two minutes of one core.
defaults:
  - override /game: mafia
  - override /task: balance

sweep:
  game.players: [50, 100, 200, 500, 1000, 2000]

sweeps:
  no_cop:
    strategy: optimal
  script:
    game.cops: 1
    strategy: cabal_script
  public:
    game.cops: 1
    strategy: public_cabal
  public_with_play_on:
    game.cops: 1
    strategy: public_cabal
    strategy.play_on: true
  sqrt_reveal:
    game.cops: 1
    strategy: cabal
  best_reveal:
    game.cops: 1
    strategy: cabal
    strategy.reveal: best
  adaptive_reveal:
    game.cops: 1
    strategy: cabal
    strategy.reveal: adaptive
  adaptive_with_switches:
    game.cops: 1
    strategy: cabal
    strategy.reveal: adaptive
    strategy.lynch_found: true
    strategy.play_on: true

table:
  columns: [players, fair_mafia, win_chance]

figures:
  fair_count:
    title: A cop turns square-root growth into linear growth
    x: players
    y: fair_mafia
    series: label
    log: [x, y]
    references:
      - {scale: 0.172914, power: 1, name: limit with the best reveal}
      - {scale: 0.059335, power: 1, name: limit with the sqrt reveal}
      - {scale: 0.405234, power: 0.5, name: limit with no cop}
  fair_share:
    title: The fair share of mafia, and its limits in large games
    x: players
    y: fair_mafia
    per: players
    series: label
    log: x
    references:
      - {scale: 0.172914, power: 0, name: limit with the best reveal}
      - {scale: 0.059335, power: 0, name: limit with the sqrt reveal}
