# The chance of winning, computed rather than sampled.
name: solve
opponent: null # how the evil side plays, where the strategy offers a choice
iterations: 10000 # strategy=optimal: the budget, in steps; more gives tighter bounds
gap: 0.0001 # strategy=optimal: a game too large to solve exactly is done once its bounds are this close
