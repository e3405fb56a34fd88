"""Avalon's roles, as data."""

from typing import NamedTuple


class Role(NamedTuple):
    is_evil: bool
    sees: tuple[str, ...] = ()
    """The roles whose seats he is shown at the start. He never learns which sits where."""


_PLOTTERS = ("mordred", "morgana", "minion")
ROLES = {
    "merlin": Role(False, sees=("morgana", "oberon", "minion")),
    "percival": Role(False, sees=("merlin", "morgana")),
    "servant": Role(False),
    "mordred": Role(True, sees=_PLOTTERS),
    "morgana": Role(True, sees=_PLOTTERS),
    "oberon": Role(True),
    "minion": Role(True, sees=_PLOTTERS),
}
PLAIN = {"servant": "servant", "minion": "minion", "assassin": "minion"}
"""The cards that fill the other seats. Evil has its shot at Merlin whoever holds the knife."""
