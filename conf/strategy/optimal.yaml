# The value of the game itself, by the cheapest method that gives it.
name: optimal
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.optimal.solve
    simulate: perfectplay.tasks.mafia.optimal.simulate
    balance: perfectplay.tasks.mafia.optimal.balance
    play: perfectplay.tasks.mafia.play.optimal
  avalon: &quests
    solve: perfectplay.tasks.avalon.optimal.solve
    prove: perfectplay.tasks.avalon.optimal.prove
    simulate: perfectplay.tasks.avalon.optimal.simulate
    play: perfectplay.tasks.avalon.optimal.play
  resistance: *quests
