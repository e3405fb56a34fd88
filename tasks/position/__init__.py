"""A game in progress, as a `Game` whose deals are those that fit what has happened.

`reading` takes a player's file apart, and each game makes a `history` of it, which runs the rules
to find the deals that fit. `resumed` starts a game from those.
"""
