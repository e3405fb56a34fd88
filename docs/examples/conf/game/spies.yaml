# One mission, which any spy fails.
name: spies
players: 5
spies: 2
