"""Any `Game`, played seat by seat between a good side and an evil one.

The `moderator` shows each side what it may see, and asks it for its moves. `sides` play a
certificate's strategies or by lot, and a `policy` is a user's own class. All chance comes from the
`dice`, so a game can be played once, many times (`matches`) or in every way (`best_response`).
`story` puts it into words, and `tasks` offers all this to the pipeline.
"""
