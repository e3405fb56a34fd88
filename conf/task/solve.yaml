# The chance of winning, computed rather than sampled.
name: solve
opponent: null # how the evil side plays, where the strategy offers a choice
iterations: 10000 # strategy=optimal with a mediator: the budget for each component; bounds if it runs out
