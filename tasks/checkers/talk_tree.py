"""Checks what a tree of public questions wins against evil's best response.

The tree maps each string of answers, such as "" or "yny", to one of

    {"speaker": "A", "servant": "1/2", "merlin": {"ABC": "1", ...}}    chances of saying yes
    {"coin": "1/2"}
    {"guesses": {"ABC ABD ABE": "1/3", ...}}                           a public lottery

Merlin goes by the seats that look good to him. A question may add "percival": {"BC": "1", ...}, by
the seats that he is shown; if it does not, he answers like a servant.

Good sends its smallest guess that is big enough until it fails. So it passes three quests if a
guess is all good, and otherwise evil fails the three hardest. Quests say nothing about Merlin, and
nor does the Lady, who is handed on in silence. Evil knows all its cards, which only helps it.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import comb, lcm
from typing import Any, NamedTuple

from ..avalon.rules import Seats, Table, from_letters, letters, members, seen_by, teams
from .reading import Rejected, read_fraction, require_keys
from .talk_ceiling import hardest_quests

MOST_GOOD_SETS = 1_000
MOST_ANSWERS = 64
"""The longest talk."""

Deal = dict[int, tuple[str, str]]
"""For the seats of Merlin and then Percival: his role, and the key of what he sees."""
Weights = list[list[int]]
"""For each deal of each scene, the chance of the good players' words so far."""


class Scene(NamedTuple):
    """The deals with the same evil cards in the same seats."""

    good: Seats
    deals: list[Deal]


def value(table: Table, tree: dict[str, Any]) -> Fraction:
    """Good's chance when evil knows the tree, answers as suits it, and names the likeliest Merlin.

    >>> value(Table(players=5), {"": {"guesses": {"ABC ABD ABE": "1"}}})
    Fraction(1, 5)
    """
    speaking = {"merlin"}.union(*tree.values())
    seers = [role for role in ("merlin", "percival") if role in table.roles and role in speaking]
    scenes, sizes = _scenes(table, seers), [table.quests[quest] for quest in hardest_quests(table)]

    @cache
    def holders(word: str) -> frozenset[int]:
        team = _team(table, word)
        return frozenset(g for g, (good, _) in enumerate(scenes) if team & good == team)

    @cache
    def voices(speaker: int | None) -> list[list[tuple[str, str] | None]]:
        return [[deal.get(speaker) for deal in deals] for _, deals in scenes]  # pyright: ignore[reportArgumentType]

    def wins(answers: str, weights: Weights, unit: int) -> tuple[list[int], int]:
        """For each scene, the wins summed over its deals. Integers count in 1/`unit`."""
        if len(answers) > MOST_ANSWERS:
            raise Rejected(f"talk lasts more than {MOST_ANSWERS} answers")
        node = tree[answers]
        if "guesses" in node:
            require_keys(node, "guesses")
            lots, whole = _in_parts(node["guesses"].values())
            if sum(lots) != whole:
                raise Rejected(f"the lottery after {answers!r} does not add up to 1")
            passing = [0] * len(scenes)
            for guesses, lot in zip(map(str.split, node["guesses"]), lots, strict=True):
                if sorted(map(len, guesses)) != sizes:
                    raise Rejected(f"the guesses after {answers!r} are not of sizes {sizes}")
                for g in frozenset().union(*map(holders, guesses)):
                    passing[g] += lot
            rows = zip(passing, scenes, weights, strict=True)
            return [lot and lot * _unnamed(scene, row) for lot, scene, row in rows], unit * whole

        if "coin" in node:
            require_keys(node, "coin")
        else:
            require_keys(node, "speaker", "servant", "merlin", optional=seers)
        speaker = None if "coin" in node else _seat(table, node["speaker"])
        known = list({voice for row in voices(speaker) for voice in row if voice})
        usual = node["coin" if speaker is None else "servant"]
        chances = (node[role][sight] if role in node else usual for role, sight in known)
        parts, whole = _in_parts([usual, *chances])
        by_voice = dict(zip([None, *known], parts, strict=True))
        is_evil = [speaker is not None and not good >> speaker & 1 for good, _ in scenes]
        after_yes, after_no = [], []
        for spoken, row, evil in zip(voices(speaker), weights, is_evil, strict=True):
            yes = [by_voice[voice] for voice in spoken]
            no = [whole - part for part in yes]
            if evil:
                yes = no = [whole] * len(row)
            after_yes.append([weight * part for weight, part in zip(row, yes, strict=True)])
            after_no.append([weight * part for weight, part in zip(row, no, strict=True)])
        if_yes, yes_unit = wins(answers + "y", after_yes, unit * whole)
        if_no, no_unit = wins(answers + "n", after_no, unit * whole)
        unit = lcm(yes_unit, no_unit)
        if_yes = [won * (unit // yes_unit) for won in if_yes]
        if_no = [won * (unit // no_unit) for won in if_no]
        both = zip(if_yes, if_no, is_evil, strict=True)
        return [min(yes, no) if evil else yes + no for yes, no, evil in both], unit

    won, unit = wins("", [[1] * len(deals) for _, deals in scenes], 1)
    return Fraction(sum(won), unit * sum(len(deals) for _, deals in scenes))


def _scenes(table: Table, seers: list[str]) -> list[Scene]:
    """An evil card is dealt as a minion, unless one of the `seers` can tell it from one."""
    special = [
        card for card in table.roles if card == "mordred" or (card == "morgana" and seers[1:])
    ]
    if comb(table.players, table.good) > MOST_GOOD_SETS:
        raise Rejected(f"the table has more than {MOST_GOOD_SETS} good sets")
    evil_hands = set(permutations([*special, *["minion"] * (table.evil - len(special))]))
    scenes = []
    for good in teams(table.everyone, table.good):
        for hand in evil_hands:
            evil = dict(zip(members(table.everyone & ~good), hand, strict=True))
            seatings = permutations(members(good), len(seers))
            hands = (evil | dict(zip(seating, seers, strict=True)) for seating in seatings)
            scenes.append(Scene(good, [_deal(table, cards) for cards in hands]))
    return scenes


def _deal(table: Table, cards: dict[int, str]) -> Deal:
    dealt, deal = [cards.get(seat, "servant") for seat in range(table.players)], {}
    for seat, card in cards.items():
        if card == "merlin":
            deal[seat] = card, letters(table.everyone & ~seen_by(seat, dealt))
        elif card == "percival":
            deal[seat] = card, letters(seen_by(seat, dealt))
    return deal


def _unnamed(scene: Scene, weights: list[int]) -> int:
    """The weight of the deals in which the assassin misses. With no Merlin, that is all of them."""
    as_merlin = defaultdict(int)
    for deal, weight in zip(scene.deals, weights, strict=True):
        if deal:
            as_merlin[next(iter(deal))] += weight
    return sum(weights) - max(as_merlin.values(), default=0)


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
