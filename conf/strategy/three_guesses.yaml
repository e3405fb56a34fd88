# Good fixes three teams and sends each until it fails. With no roles that is optimal.
name: three_guesses
teams: null # three teams of your own, such as "ABC ABD ABE"; by default the best three
_tasks_:
  avalon: &tasks
    solve: perfectplay.tasks.avalon.strategies.three_guesses.solve
    simulate: perfectplay.tasks.avalon.strategies.three_guesses.simulate
    play: perfectplay.tasks.avalon.strategies.three_guesses.play
  resistance: *tasks
