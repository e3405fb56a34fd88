"""Checks what good wins without whispering: by one strategy, and perhaps at most by any.

The certificate holds a `table`, a `tree` and its `value`, which `talk_tree` checks. It may add

    no_roles             a certificate for the table with no roles but Oberon, and with whispering
    ceiling.value        the most that any strategy wins
    ceiling.coefficients those of `talk_ceiling`
    ceiling.whispering   a certificate for the same table with whispering

These arguments carry bounds over from the other games.

Good can play the game with no roles aloud. Evil knows all that the Lady shows, so a report tells it
nothing, and a mediator who hears only public things can be replaced by public lots. Merlin then
acts like a servant, and is named by luck alone. That floor is for an Oberon who plots.

A mediator can act out any public talk, from what the players report to him. So evil holds good to
the value with whispering, if each of them talks like the player that he would have claimed to be.
Evil needs no shared coins for that: against a given strategy, some fall of them does no worse.
With no roles, that also caps what a table of servants can pass, which `talk_ceiling` needs.
"""

from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

from ..avalon.roles import ROLES
from ..avalon.rules import KNOWN_CARDS, Table
from ..contract import typed
from . import equilibrium, talk_ceiling
from .reading import Rejected, read_fraction, read_setup, require_keys
from .talk_tree import value


class Borrowed(NamedTuple):
    """What a certificate for a game with whispering proves."""

    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)
    words: str = ""


def check(certificate: dict[str, Any]) -> str:
    require_keys(certificate, "kind", "table", "tree", "value", optional=["ceiling", "no_roles"])
    table = read_setup(Table, certificate["table"])
    found = value(table, certificate["tree"])
    if found != read_fraction(certificate["value"]):
        raise Rejected(f"the strategy wins {found}, not {certificate['value']}")
    # With a further evil role, evil may know less than the tree is valued against.
    is_exact = found.denominator < 10**9 and not any(ROLES[role].is_evil for role in table.roles)
    proved = [
        f"{_setup(table)}: with no whispering, this strategy wins "
        f"{f'exactly {found}, or ' * is_exact}at least {_percent(found)}, against any evil play."
    ]
    only_oberon = tuple(role for role in table.roles if role == "oberon")
    no_roles = _borrowed(certificate.get("no_roles"), replace(table, roles=only_oberon))
    if (aloud := no_roles.low * _unnamed(table)) > found:
        proved.append(f"Good wins at least {_percent(aloud)} if it plays aloud as with no roles.")
    if (claimed := certificate.get("ceiling")) is not None:
        proved += _ceiling(table, claimed, no_roles.high)
    return " ".join(filter(None, [*proved, no_roles.words]))


def _ceiling(table: Table, claimed: dict[str, Any], most_passed: Fraction) -> list[str]:
    require_keys(claimed, "value", optional=["coefficients", "whispering"])
    passing = min(most_passed, talk_ceiling.servants_share(table))
    bound = _unnamed(table) if "merlin" in table.roles else passing
    if "coefficients" in claimed:
        coefficients = list(map(read_fraction, claimed["coefficients"]))
        bound = talk_ceiling.ceiling(table, passing, coefficients)
    whispering, ifs = _borrowed(claimed.get("whispering"), table), ""
    if whispering.high < bound:
        bound, ifs = whispering.high, f", if {KNOWN_CARDS}"
    if bound != read_fraction(claimed["value"]):
        raise Rejected(f"it proves a ceiling of {bound}, not {claimed['value']}")
    most = _percent(Fraction(ceil(bound * 10**6), 10**6))
    return [f"No strategy of public talk wins more than {most}{ifs}.", whispering.words]


def _borrowed(certificate: dict[str, Any] | None, table: Table) -> Borrowed:
    if certificate is None:
        return Borrowed()
    if certificate["kind"] != "equilibrium":
        raise Rejected(f"it rests on a certificate of kind {certificate['kind']}")
    rules = {"rejections": table.rejections, **certificate["rules"]}
    if rules.pop("game") != "avalon" or read_setup(Table, rules) != replace(table, talk="private"):
        raise Rejected(f"it rests on a certificate that is not for {_setup(table)}")
    words = f"It includes a proof of this: {equilibrium.check(certificate)}"
    return Borrowed(read_fraction(certificate["low"]), read_fraction(certificate["high"]), words)


def _unnamed(table: Table) -> Fraction:
    """The chance that a shot at random misses Merlin."""
    return 1 - Fraction("merlin" in table.roles, table.good)


def _setup(table: Table) -> str:
    return (
        f"Avalon with {table.players} players, {table.evil} of them evil, "
        + f"roles {typed(table.roles)}, " * (table.roles != ("merlin",))
        + "the Lady of the Lake, " * table.lady
        + f"quests {list(table.quests)} and fails {list(table.fails)}"
    )


def _percent(chance: Fraction) -> str:
    """Rounded down."""
    millionths = floor(chance * 10**6)
    return f"{millionths // 10_000}.{millionths % 10_000:04}%"
