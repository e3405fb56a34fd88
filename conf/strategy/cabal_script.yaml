# What the script in "Perfectly Intelligent Mafia" computes, bugs included. It explains the post.
name: cabal_script
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.strategies.cabal_script.solve
    simulate: perfectplay.tasks.mafia.strategies.cabal_script.simulate
    balance: perfectplay.tasks.mafia.strategies.cabal_script.balance
