"""What a strategy with a small memory is sure of, in games too large to unroll.

Once one side's strategy is fixed, the other's best response is a search that can stop at any time
with a proved bound. All of it is in integers, rounded against the side whose strategy is tested.

`worlds` packs the mediator's game into arrays, and `steps` plays moves on them: it draws `lots` for
the seats, does a `lookup` of what the rules say, and adds to each side's `knowledge`. `beliefs`
gathers the worlds that the mediator then confuses. `strategies` are what a certificate holds, evil
follows its `habits`, and `lower` and `upper` are the two best responses.
"""
