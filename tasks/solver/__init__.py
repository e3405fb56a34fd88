"""One solver for games between a mediator and evil. docs/methods.md explains the method.

A game states its rules as `game.Game`, and `Equilibrium` is the task that finds its value:
`components` splits it, and `component` settles each part. `beliefs` builds a `sequence_form` with
the moves that it is given: all at once, or by `growth` those that `best_response` finds. `cfr` and
a `linear_program` solve that, and `certificate` writes down the play.
"""

from .solve import Equilibrium

__all__ = ["Equilibrium"]
