# Mafia with a cop, who checks players in hiding and then founds a secret cabal of cleared ones.
name: cabal
reveal: sqrt # hidden rounds: sqrt (of players times mafia), best, adaptive, or a number
lynch_found: false # the cabal first lynches the mafia that the cop has found
play_on: false # if the cop dies in hiding or the cabal is outvoted, play on instead of forfeiting
hold_fire: false # while a cop hides or the cabal rules, only a vigilante inside the cabal shoots
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.strategies.cabal.solve
    simulate: perfectplay.tasks.mafia.strategies.cabal.simulate
    balance: perfectplay.tasks.mafia.strategies.cabal.balance
    play: perfectplay.tasks.mafia.strategies.play.cabal
