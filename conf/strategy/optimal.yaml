# The value of the game itself, by the cheapest method that gives it.
name: optimal
_tasks_:
  mafia:
    solve: perfectplay.tasks.mafia.optimal.solve
    simulate: perfectplay.tasks.mafia.optimal.simulate
    balance: perfectplay.tasks.mafia.optimal.balance
    balance_players: perfectplay.tasks.mafia.optimal.balance_players
    play: perfectplay.tasks.mafia.strategies.play.optimal
    exploit: perfectplay.tasks.mafia.optimal.exploit
  resistance: &quests
    solve: perfectplay.tasks.avalon.optimal.solve
    prove: perfectplay.tasks.avalon.optimal.prove
    simulate: perfectplay.tasks.avalon.optimal.simulate
    play: perfectplay.tasks.avalon.optimal.play
    exploit: perfectplay.tasks.avalon.optimal.exploit
  avalon:
    <<: *quests
    search: perfectplay.tasks.avalon.talk.optimal.search
  # A channel has one procedure, so its rows say that they hold one strategy's value.
  merkle:
    solve: perfectplay.tasks.channels.solutions.solve_merkle
    simulate: perfectplay.tasks.channels.solutions.simulate_merkle
  memory:
    solve: perfectplay.tasks.channels.solutions.solve_memory
    simulate: perfectplay.tasks.channels.solutions.simulate_memory
  ballot:
    solve: perfectplay.tasks.channels.solutions.solve_ballot
    simulate: perfectplay.tasks.channels.solutions.simulate_ballot
  xor:
    solve: perfectplay.tasks.channels.solutions.solve_xor
    simulate: perfectplay.tasks.channels.solutions.simulate_xor
