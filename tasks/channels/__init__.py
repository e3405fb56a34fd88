"""Ways to whisper at a table where everything is public (Christiano 2018, part II).

>>> solve(Xor(evil=2)).columns["rounds_needed"]
70
"""

from ..contract import Result, compute
from .ballot import Ballot
from .channel import Channel
from .memory import Memory
from .merkle import Merkle
from .solutions import Solution
from .xor import Xor

__all__ = ["Ballot", "Channel", "Memory", "Merkle", "Xor", "solve"]


def solve(channel: Channel) -> Result:
    """The chance of a private secret, with the odds and cost of a round in `columns`."""
    return compute(Solution(channel))
