"""One solver for games between a mediator and evil. docs/optimal-play.md explains the method.

A game states its rules as `game.Game`, and `solve.Equilibrium` is the task that finds its value:
`openings` splits it into components, `beliefs` unrolls each into a sequence `form`, `component`
settles that by `regret` matching and a linear `program`, and `strategies` writes down the play.
"""
