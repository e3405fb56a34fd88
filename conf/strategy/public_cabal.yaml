# Mafia with a cop and no secret messages: he reveals once he has cleared most of the living.
name: public_cabal
play_on: false # if the cop dies in hiding, play on instead of forfeiting
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.strategies.public_cabal.solve
    simulate: perfectplay.tasks.mafia.strategies.public_cabal.simulate
    balance: perfectplay.tasks.mafia.strategies.public_cabal.balance
    play: perfectplay.tasks.mafia.strategies.play.public_cabal
