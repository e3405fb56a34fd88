# One game, seat by seat through the referee, as a transcript.
name: play
opponent: null # how the evil side plays, where the strategy offers a choice
board: null # Avalon: the claims that evil forces, such as "ABCD BCDE CDEF"
