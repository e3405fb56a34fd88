"""Avalon without whispering.

>>> from perfectplay.tasks.avalon import Table
>>> table = Table(players=5, talk="public")
>>> win_chance(table, read_tree("start: guess ABC ABD ABE", table))
Fraction(1, 5)
"""

from .certificate import win_chance
from .notation import read_tree, write_tree
from .optimal import best_known
from .tree import Question, Tree, silent

__all__ = ["Question", "Tree", "best_known", "read_tree", "silent", "win_chance", "write_tree"]
