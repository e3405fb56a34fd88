# The chance of winning, computed rather than sampled.
name: solve
