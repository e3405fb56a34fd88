# The chance of winning, estimated from random games, with a 95% interval.
name: simulate
games: null # how many games; by default a million, or fewer if they are slow
half_width: null # or play until the interval is this narrow on each side
opponent: null # how the evil side plays, where the strategy offers a choice, or your module.Class
board: null # Avalon: the claims that evil forces, as for task=play
iterations: 10000 # where the game is solved first: as for task=solve
gap: 0.0001 # the same
