# Mafia: town lynches uniformly at random. That is optimal if there are no power roles.
name: random
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.strategies.random.solve
    simulate: perfectplay.tasks.mafia.strategies.random.simulate
    balance: perfectplay.tasks.mafia.strategies.random.balance
    play: perfectplay.tasks.mafia.strategies.play.random
