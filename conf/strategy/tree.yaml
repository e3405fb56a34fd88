# Avalon without whispering, by the questions and guesses in a file.
name: tree
file: null # its path; docs/public-talk.md gives the format
_tasks_:
  avalon:
    solve: perfectplay.tasks.avalon.talk.strategies.solve_tree
    simulate: perfectplay.tasks.avalon.talk.strategies.simulate_tree
    play: perfectplay.tasks.avalon.talk.strategies.play_tree
    search: perfectplay.tasks.avalon.talk.strategies.search_tree
