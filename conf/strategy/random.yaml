# Mafia: town lynches uniformly at random. That is optimal if there are no power roles.
name: random
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.random_lynch.solve
    simulate: perfectplay.tasks.mafia.random_lynch.simulate
    balance: perfectplay.tasks.mafia.random_lynch.balance
    play: perfectplay.tasks.mafia.play.random
