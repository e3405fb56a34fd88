# What the script in "Perfectly Intelligent Mafia" computes, bugs included. It explains the post.
name: cabal_script
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.cabal.script.solve
    simulate: perfectplay.tasks.mafia.cabal.script.simulate
    balance: perfectplay.tasks.mafia.cabal.script.balance
