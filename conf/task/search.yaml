# A better strategy for Avalon without whispering, with its exact chance and a certificate.
name: search
seeds: 4 # the shards of a round, each with its own random stream; give at least one for each core
rounds: 4 # after each, the better half of the trees go on, and may grow larger
moves: 100 # the changes of shape that a shard tries
most_leaves: null # the size of the final tree: 128, or the starting tree's if that is more
