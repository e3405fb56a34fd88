"""The table of roles, which the referee, the exact solver and the kernel all read.

A role is a side and a night action. A new one is a row here and a count in `rules.Setup`.
"""

from dataclasses import dataclass
from enum import IntEnum

from ..rules import Village


class Side(IntEnum):
    TOWN = 0
    MAFIA = 1
    SERIAL_KILLERS = 2


class Action(IntEnum):
    """What a role does at night. The mafia attack first, and these follow in this order.

    The mafia's roles aim at players who are not theirs. All others aim at any other player.
    """

    SLEEP = 0
    BLOCK = 1
    """The target does not use his own role tonight."""
    CHECK = 2
    """Learn whether the target is of the town."""
    ATTACK = 3
    """The target dies at dawn."""
    SHIELD = 4
    """The target survives every attack tonight."""


@dataclass(frozen=True)
class Role:
    name: str
    side: Side
    action: Action = Action.SLEEP
    key: str | None = None
    """The field of `Setup` that counts this role. Roles without one fill up their side."""


REFEREED_ROLES = (
    Role("townsperson", Side.TOWN),
    Role("mafioso", Side.MAFIA),
    Role("cop", Side.TOWN, Action.CHECK, "cops"),
    Role("doctor", Side.TOWN, Action.SHIELD, "doctors"),
    Role("vigilante", Side.TOWN, Action.ATTACK, "vigilantes"),
    Role("roleblocker", Side.MAFIA, Action.BLOCK, "roleblockers"),
    Role("serial killer", Side.SERIAL_KILLERS, Action.ATTACK, "serial_killers"),
)


def cast(village: Village) -> dict[Role, int]:
    """How many players have each role that is in play, in the order of their night actions.

    >>> {role.name: count for role, count in cast(Village(doctors=2, roleblockers=1)).items()}
    {'townsperson': 5, 'mafioso': 1, 'roleblocker': 1, 'doctor': 2}
    """
    counts = {role: getattr(village, role.key) if role.key else 0 for role in REFEREED_ROLES}
    seats = {Side.TOWN: village.town, Side.MAFIA: village.mafia}
    for filler in (role for role in REFEREED_ROLES if not role.key):
        taken = sum(count for role, count in counts.items() if role.side == filler.side)
        counts[filler] = seats[filler.side] - taken
    in_order = sorted(REFEREED_ROLES, key=lambda role: role.action)
    return {role: counts[role] for role in in_order if counts[role]}
