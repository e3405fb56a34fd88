# Good fixes three teams and sends each until it fails. With no roles that is optimal.
name: three_guesses
_tasks_:
  avalon: &tasks
    solve: perfectplay.tasks.avalon.three_guesses.solve
    simulate: perfectplay.tasks.avalon.three_guesses.simulate
    play: perfectplay.tasks.avalon.three_guesses.play
  resistance: *tasks
