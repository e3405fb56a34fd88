# One game, seat by seat through the referee, as a transcript.
name: play
opponent: null # how the evil side plays, where the strategy offers a choice, or your module.Class
board: null # Avalon: the claims that evil forces, such as "ABCD BCDE CDEF"
iterations: 10000 # where the game is solved first: as for task=solve
gap: 0.0001 # the same
