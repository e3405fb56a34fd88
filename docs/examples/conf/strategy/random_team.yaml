# The town sends a random team.
name: random_team
size: 2
_tasks_:
  spies:
    solve: spies.Solve
    simulate: spies.simulate
