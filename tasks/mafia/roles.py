"""Mafia's roles, as data. A role made of known parts is one row here, or a few lines of YAML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal, TypeAlias

import msgspec

from ..contract import Refused, typed

Side: TypeAlias = Literal["town", "mafia", "possessed", "killer"]
Ability: TypeAlias = Literal[
    "none",
    "block",  # His target does not use his own ability tonight.
    "jail",  # Blocks and shields.
    "check",  # Learns whether his target looks guilty.
    "attack",
    "shield",  # His target survives every attack.
    "guard",  # Dies in his target's place.
    "track",  # Learns whom his target visited.
    "watch",  # Learns who else visited his target.
    "seance",  # Learns whether the day's lynched player looked guilty.
    "greet",  # His target learns that he is of the town.
    "potions",  # Is told whom the mafia attack, and may then use one cure or one poison.
    "read_card",
    "find_cop",
]
Death: TypeAlias = Literal[
    "none", "shoots", "shoots_if_lynched", "shoots_if_lynched_first", "town_wins_if_lynched"
]


@dataclass(frozen=True, kw_only=True)
class Role:
    name: str
    side: Side = "town"
    """The possessed wins with the mafia but counts as town, and killers play for themselves."""
    ability: Ability = "none"
    shots: int | None = None
    """How often he may use it."""
    nights: Literal["all", "odd", "even"] = "all"
    sanity: Literal["sane", "insane", "naive", "paranoid"] = "sane"
    looks: Literal["usual", "guilty", "innocent"] = "usual"
    card: str | None = None
    """The role that he takes himself for, and that his death shows."""
    known_to: Literal["nobody", "peers", "everybody"] = "nobody"
    death: Death = "none"
    vests: int = 0
    macho: bool = False
    """Nothing shields him."""
    lover: bool = False
    """All lovers die together."""

    def __str__(self) -> str:
        """As it is typed in `game.define`.

        >>> print(ROLES["miller"])
        {name:miller,looks:guilty,card:townsperson}
        """
        return typed(self)

    @property
    def is_enemy(self) -> bool:
        """Whether the town must be rid of him."""
        return self.side in ("mafia", "killer")

    @property
    def looks_guilty(self) -> bool:
        return self.is_enemy if self.looks == "usual" else self.looks == "guilty"

    @property
    def shown_as(self) -> str:
        return self.card or self.name

    @property
    def side_shown(self) -> Side:
        """By a death that shows sides alone."""
        return "town" if self.side == "possessed" else self.side

    def finds_guilty(self, target: "Role") -> bool:
        guilty = target.looks_guilty
        return {"sane": guilty, "insane": not guilty, "naive": False, "paranoid": True}[self.sanity]


TOWNSPERSON, GOON = Role(name="townsperson"), Role(name="goon", side="mafia")
ROLES = {
    role.name: role
    for role in (
        TOWNSPERSON,
        GOON,
        Role(name="cop", ability="check"),
        Role(name="insane_cop", ability="check", sanity="insane", card="cop"),
        Role(name="naive_cop", ability="check", sanity="naive", card="cop"),
        Role(name="paranoid_cop", ability="check", sanity="paranoid", card="cop"),
        Role(name="doctor", ability="shield"),
        Role(name="vigilante", ability="attack"),
        Role(name="escort", ability="block"),
        Role(name="jailkeeper", ability="jail"),
        Role(name="bodyguard", ability="guard"),
        Role(name="tracker", ability="track"),
        Role(name="watcher", ability="watch"),
        Role(name="medium", ability="seance"),
        Role(name="friendly_neighbour", ability="greet"),
        Role(name="witch", ability="potions"),
        Role(name="hunter", death="shoots"),
        Role(name="vengeful", death="shoots_if_lynched"),
        Role(name="mason", known_to="peers"),
        Role(name="innocent_child", known_to="everybody"),
        Role(name="bulletproof", vests=1),
        Role(name="miller", looks="guilty", card="townsperson"),
        Role(name="godfather", side="mafia", looks="innocent"),
        Role(name="roleblocker", side="mafia", ability="block"),
        Role(name="rolecop", side="mafia", ability="read_card"),
        Role(name="don", side="mafia", ability="find_cop"),
        Role(name="flagbearer", side="mafia", death="town_wins_if_lynched"),
        Role(name="possessed", side="possessed"),
        Role(name="serial_killer", side="killer", ability="attack"),
    )
}
ALIASES = {
    alias: name
    for name, aliases in {
        "townsperson": "villager townie plain vanilla",
        "goon": "mafioso werewolf",
        "cop": "seer sheriff detective",
        "doctor": "guard healer",
        "friendly_neighbour": "friendly_neighbor",
        "miller": "lycan",
        "roleblocker": "hooker",
        "possessed": "madman",
    }.items()
    for alias in aliases.split()
}
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_MODIFIER = re.compile(rf"({'|'.join(_COUNTS)}|[1-9])_shot_|(odd|even)_night_|(macho|lover)_")


def find_role(word: str, defined: Sequence[Role] = ()) -> Role:
    """The role that a player's word stands for, under the one name that it has here.

    >>> role = find_role("Macho 1-shot Seer")
    >>> role.name, role.ability, role.shots
    ('one_shot_macho_cop', 'check', 1)
    """
    known = ROLES | {role.name: role for role in defined}
    rest = re.sub(r"[\s-]+", "_", word.strip().lower())
    modifiers: dict[str, str] = {}
    while rest not in known and (found := _MODIFIER.match(rest)):
        shots, nights, flag = found.groups()
        kind = "shots" if shots else "nights" if nights else flag
        if kind in modifiers:
            raise Refused(f"{word} has two modifiers of one kind")
        modifiers[kind], rest = shots or nights or flag, rest[found.end() :]
    if (role := known.get(ALIASES.get(rest, rest))) is None:
        close = get_close_matches(rest, [*known, *ALIASES], n=1)
        advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        raise Refused(f"{word} is no role; {advice}")
    return _modified(role, modifiers, defined) if modifiers else role


def _modified(role: Role, modifiers: dict[str, str], defined: Sequence[Role]) -> Role:
    prefix = ""
    if shots := modifiers.get("shots"):
        count = int(shots) if shots.isdigit() else _COUNTS.index(shots) + 1
        prefix += f"{_COUNTS[count - 1]}_shot_"
        is_vest = role.vests and role.ability == "none"
        role = replace(role, vests=count) if is_vest else replace(role, shots=count)
    if nights := modifiers.get("nights"):
        prefix += f"{nights}_night_"
        role = replace(role, nights=nights)
    for flag in ("macho", "lover"):
        if flag in modifiers:
            prefix += f"{flag}_"
            role = replace(role, **{flag: True})
    role = replace(role, name=prefix + role.name)
    _check_parts(role)
    return replace(role, card=role.card and find_role(prefix + role.card, defined).name)


def check_defined(roles: Sequence[Role]) -> None:
    """Refuse a user's own roles unless their parts fit together."""
    for role in roles:
        try:
            msgspec.convert(vars(role), Role)
        except msgspec.ValidationError as flaw:
            raise Refused(f"{role.name}: {flaw}") from None
        if not re.fullmatch(r"[a-z][a-z0-9_]*", role.name) or _MODIFIER.match(role.name):
            raise Refused(f"name {role.name} in small letters, digits and _, with no modifier")
        if role.name in (*ROLES, *ALIASES) or sum(role.name == each.name for each in roles) > 1:
            raise Refused(f"the name {role.name} is taken")
        _check_parts(role)
        if role.card is not None:
            card = find_role(role.card, roles)
            hidden = {"name": card.name, "card": None, "sanity": card.sanity, "looks": card.looks}
            unseen = {"vests": card.vests, "macho": card.macho, "lover": card.lover}
            if card.name != role.card or replace(role, **hidden, **unseen) != card:
                raise Refused(
                    f"{role.name} cannot take himself for {role.card}: give a role's own name, "
                    "and differ from it only in sanity, looks, vests, macho or lover"
                )


def _check_parts(role: Role) -> None:
    limited = role.shots is not None or role.nights != "all"
    flaws = {
        "he has no night ability to limit": limited and role.ability == "none",
        "each potion is used once anyway": role.shots is not None and role.ability == "potions",
        "give at least 1 shot": role.shots is not None and role.shots < 1,
        "vests cannot be negative": role.vests < 0,
        "sanity needs the ability check or seance": (
            role.sanity != "sane" and role.ability not in ("check", "seance")
        ),
        "only the town has this ability": (
            role.side != "town" and role.ability in ("greet", "potions", "guard", "seance")
        ),
        "the mafia aim only at the town, which they would not shield": (
            role.side == "mafia" and role.ability in ("shield", "jail")
        ),
        "only the mafia have this ability": (
            role.side != "mafia" and role.ability in ("read_card", "find_cop")
        ),
        "a killer attacks, and the possessed has no ability": (
            role.ability != {"killer": "attack", "possessed": "none"}.get(role.side, role.ability)
        ),
        "only the town's roles can be known to others": (
            role.side != "town" and role.known_to != "nobody"
        ),
        "only the town can be mistaken about its card": (
            role.side != "town" and role.card is not None
        ),
        "only the lynch of an enemy can win the game": (
            role.death == "town_wins_if_lynched" and not role.is_enemy
        ),
        "the possessed's death does nothing": role.side == "possessed" and role.death != "none",
    }
    for flaw, found in flaws.items():
        if found:
            raise Refused(f"{role.name} makes no sense: {flaw}")
