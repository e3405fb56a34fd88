# @package _global_
# Small points that between them compile every kernel, as the Dockerfile does ahead of time.
sweeps:
  no_roles:
    task: simulate
    task.games: 1e4
    zip:
      game.players: [9, 1000, 2000]
      game.mafia: [2, 11, 300]
  large:
    game.players: 100000
    game.mafia: 100
  cabal:
    strategy: cabal
    strategy.reveal: [sqrt, best, adaptive]
    strategy.lynch_found: [false, true]
    strategy.play_on: true
    task: [solve, simulate]
    task.games: 100
    game.cops: 1
    zip:
      game.players: [12, 300]
      game.mafia: [2, 10]
  other_cabals:
    strategy: [public_cabal, cabal_script]
    task: [solve, simulate]
    task.games: 100
    game.cops: 1
    game.players: 300
    game.mafia: 10
  power_roles:
    strategy: cabal
    task: simulate
    task.games: 100
    game.cops: 1
    game.doctors: 1
  mediator:
    game.players: 5
    game.mafia: 1
    game.cops: 1
  claims:
    game: avalon
    game.players: 5
    strategy: one_claim
    task: [prove, simulate]
    task.games: 10
  talk:
    game: avalon
    game.players: 5
    game.talk: public
    task: search
    task.seeds: 1
    task.rounds: 1
    task.moves: 5
table:
  labels: [no_roles]
