# The chance of winning, computed rather than sampled.
name: solve
opponent: null # how the evil side plays, where the strategy offers a choice
