"""What a strategy with a small memory is sure of, in games too large to unroll.

Once one side's strategy is fixed, the other's best response is a search that can stop at any time
with a proved bound. All of it is in integers, rounded against the side whose strategy is tested.

`worlds` packs the mediator's game into arrays, `steps` plays moves on them, and `beliefs` names
what the mediator then knows. `strategies` are what a certificate holds, and `lower` and `upper`
are the two best responses.
"""
