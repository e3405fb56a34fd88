"""Checks what a strategy of public talk wins against evil's best response.

The certificate holds a `table`, a `tree`, its `value`, and perhaps a `ceiling` on every strategy.
The tree maps each string of answers, such as "" or "yny", to one of

    {"speaker": "A", "servant": "1/2", "merlin": {"ABC": "1", ...}}    chances of saying yes
    {"coin": "1/2"}
    {"guesses": {"ABC ABD ABE": "1/3", ...}}                           a public lottery

Good sends its smallest guess that is big enough until it fails. So it passes three quests if a
guess is all good, and otherwise evil fails the three hardest. Quests say nothing about Merlin.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from math import ceil, comb, floor, lcm
from typing import Any

from ..avalon.rules import QUESTS_TO_WIN, Seats, Table, from_letters, letters, members, teams
from .reading import Rejected, read_fraction, read_setup, require_keys
from .talk_ceiling import ceiling

MOST_GOOD_SETS = 1_000
MOST_ANSWERS = 64
"""The longest talk."""

Weights = list[list[int]]
"""For each good set and each member as Merlin, the chance of the good players' words so far."""


def check(certificate: dict[str, Any]) -> str:
    require_keys(certificate, "kind", "table", "tree", "value", optional=["ceiling"])
    table = read_setup(Table, certificate["table"])
    if table.lady:
        raise Rejected("its rules are refused: this checker does not know the Lady of the Lake")
    found = value(table, certificate["tree"])
    if found != read_fraction(certificate["value"]):
        raise Rejected(f"the strategy wins {found}, not {certificate['value']}")
    exactly = f"exactly {found}, or " if found.denominator < 10**9 else ""
    proved = (
        f"Avalon with {table.players} players, {table.evil} of them evil, quests "
        f"{list(table.quests)} and fails {list(table.fails)}: with no whispering, this strategy "
        f"wins {exactly}at least {_percent(floor(found * 10**6))}, against any evil play."
    )
    if (claimed := certificate.get("ceiling")) is None:
        return proved
    require_keys(claimed, "coefficients", "value")
    bound = ceiling(table, hardest_teams(table), list(map(read_fraction, claimed["coefficients"])))
    if bound != read_fraction(claimed["value"]):
        raise Rejected(f"the coefficients give a ceiling of {bound}, not {claimed['value']}")
    return f"{proved} No strategy of public talk wins more than {_percent(ceil(bound * 10**6))}."


def value(table: Table, tree: dict[str, Any]) -> Fraction:
    """Good's chance when evil knows the tree, answers as suits it, and names the likeliest Merlin.

    >>> value(Table(players=5), {"": {"guesses": {"ABC ABD ABE": "1"}}})
    Fraction(1, 5)
    """
    if table.roles != ("merlin",):
        raise Rejected("the only role must be Merlin")
    if comb(table.players, table.good) > MOST_GOOD_SETS:
        raise Rejected(f"the table has more than {MOST_GOOD_SETS} good sets")
    good_sets, sizes = teams(table.everyone, table.good), hardest_teams(table)
    seated = [(letters(good), members(good)) for good in good_sets]

    @cache
    def holders(word: str) -> frozenset[int]:
        team = _team(table, word)
        return frozenset(g for g, good in enumerate(good_sets) if team & good == team)

    def wins(answers: str, weights: Weights, unit: int) -> tuple[list[int], int]:
        """For each good set, the wins summed over who is Merlin. Integers count in 1/`unit`."""
        if len(answers) > MOST_ANSWERS:
            raise Rejected(f"talk lasts more than {MOST_ANSWERS} answers")
        node = tree[answers]
        if "guesses" in node:
            require_keys(node, "guesses")
            lots, whole = _in_parts(node["guesses"].values())
            if sum(lots) != whole:
                raise Rejected(f"the lottery after {answers!r} does not add up to 1")
            passing = [0] * len(good_sets)
            for guesses, lot in zip(map(str.split, node["guesses"]), lots, strict=True):
                if sorted(map(len, guesses)) != sizes:
                    raise Rejected(f"the guesses after {answers!r} are not of sizes {sizes}")
                for g in frozenset().union(*map(holders, guesses)):
                    passing[g] += lot
            unnamed = (sum(row) - max(row) for row in weights)
            return [a * b for a, b in zip(passing, unnamed, strict=True)], unit * whole

        require_keys(node, *(["coin"] if "coin" in node else ["speaker", "servant", "merlin"]))
        speaker = None if "coin" in node else _seat(table, node["speaker"])
        known = [name for name, seats in seated if speaker in seats]
        usual = node["coin" if speaker is None else "servant"]
        (servant, *rest), whole = _in_parts([usual, *(node["merlin"][name] for name in known)])
        merlin = dict(zip(known, rest, strict=True))
        is_evil = [speaker is not None and speaker not in seats for _, seats in seated]
        after_yes, after_no = [], []
        for (name, seats), row, evil in zip(seated, weights, is_evil, strict=True):
            yes = [merlin[name] if seat == speaker else servant for seat in seats]
            no = [whole - part for part in yes]
            if evil:
                yes = no = [whole] * table.good
            after_yes.append([weight * part for weight, part in zip(row, yes, strict=True)])
            after_no.append([weight * part for weight, part in zip(row, no, strict=True)])
        if_yes, yes_unit = wins(answers + "y", after_yes, unit * whole)
        if_no, no_unit = wins(answers + "n", after_no, unit * whole)
        unit = lcm(yes_unit, no_unit)
        if_yes = [won * (unit // yes_unit) for won in if_yes]
        if_no = [won * (unit // no_unit) for won in if_no]
        both = zip(if_yes, if_no, is_evil, strict=True)
        return [min(yes, no) if evil else yes + no for yes, no, evil in both], unit

    won, unit = wins("", [[1] * table.good for _ in good_sets], 1)
    return Fraction(sum(won), unit * len(good_sets) * table.good)


def hardest_teams(table: Table) -> list[int]:
    """The sizes of three quests that one evil player can fail, and than which none is harder."""
    quests = list(zip(table.quests, table.fails, strict=True))
    sizes = sorted(size for size, fails in quests if fails == 1)[-QUESTS_TO_WIN:]
    others = [size - fails + 1 for size, fails in quests if 1 < fails <= table.evil]
    if len(sizes) < QUESTS_TO_WIN or max(others, default=0) > sizes[0]:
        raise Rejected("the three hardest quests must each fail at one card")
    return sizes


def _in_parts(texts: Iterable[str]) -> tuple[list[int], int]:
    """Chances as numerators over one denominator."""
    chances = [read_fraction(text) for text in texts]
    whole = lcm(*(chance.denominator for chance in chances))
    parts = [chance.numerator * (whole // chance.denominator) for chance in chances]
    if not all(0 <= part <= whole for part in parts):
        raise Rejected(f"{', '.join(map(str, chances))} are not all chances")
    return parts, whole


def _team(table: Table, word: str) -> Seats:
    team = from_letters(word)
    if team.bit_count() != len(word) or team & ~table.everyone:
        raise Rejected(f"{word} is not a team at this table")
    return team


def _seat(table: Table, word: str) -> int:
    [seat] = members(_team(table, word))
    return seat


def _percent(millionths: int) -> str:
    return f"{millionths // 10_000}.{millionths % 10_000:04}%"
