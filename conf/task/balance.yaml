# The number of mafia that makes the game fair, and the two chances around one half.
name: balance
games: null # balance by simulation, with this many games for each count that is tried
half_width: null # or by simulation to this precision
opponent: null # how the evil side plays, where the strategy offers a choice
