"""Mafia seat by seat, through a referee that shows each player only what he may see.

>>> from random import Random
>>> from perfectplay.tasks.mafia.rules import Village
>>> game = play(Village(players=5, mafia=1), Plan(), Mafioso, Random(1))
>>> print(game.transcript().splitlines()[0])
5 players sit down: 4 townspeople, 1 mafioso.
"""

from .moderator import Referee
from .opponents import OPPONENTS, Mafioso
from .players import Player
from .protocol import play
from .record import Plan
from .table import IllegalMove

__all__ = ["OPPONENTS", "IllegalMove", "Mafioso", "Plan", "Player", "Referee", "play"]
