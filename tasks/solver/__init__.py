"""One solver for games between a mediator and evil. docs/methods.md explains the method.

A game states its rules as `game.Game`, and `Equilibrium` is the task that finds its value:
`components` splits it, `beliefs` unrolls each part into a `sequence_form`, `component` settles that
by `cfr` and a `linear_program`, and `certificate` writes down the play.
"""

from .solve import Equilibrium

__all__ = ["Equilibrium"]
