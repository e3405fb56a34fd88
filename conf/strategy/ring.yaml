# Avalon for five without whispering: each in turn says whether the next player is good.
name: ring
_tasks_:
  avalon:
    solve: perfectplay.tasks.avalon.talk.strategies.solve_ring
    simulate: perfectplay.tasks.avalon.talk.strategies.simulate_ring
    play: perfectplay.tasks.avalon.talk.strategies.play_ring
    search: perfectplay.tasks.avalon.talk.strategies.search_ring
