"""Whose secrets a claimant must announce, so that he can seldom keep two claims.

A design gives each claim a sequence of its other members. Two claims of one claimant clash at an
index where both sequences have a good player: he announces one secret there, and keeps both claims
only if the two players drew the same. Claims that share a good player need no clash, as that player
keeps just one of them. A design is stated for the last seat; any other claimant swaps with it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import prod
from random import Random
from typing import NamedTuple, TypeAlias

from ...rules import Seats, members, teams

Design: TypeAlias = dict[Seats, tuple[int, ...]]
"""By the claim's other members."""
UPHILL_ODDS = 30
"""The search takes a step that adds `n` flaws once in `UPHILL_ODDS ** n` tries."""


@cache
def find_design(players: int, evil: int) -> Design:
    """Sequences of (good - 1)² in which any two claims clash, found by a seeded Metropolis walk."""
    others, length = (1 << players - 1) - 1, (players - evil - 1) ** 2
    dice, claims = Random(0), teams(others, players - evil - 1)
    design = {claim: tuple(dice.choices(members(claim), k=length)) for claim in claims}
    allies = teams(others, evil - 1)
    rivals = {
        claim: [(one, bad) for bad in allies for one in claims if not claim & one & ~bad]
        for claim in claims
    }
    good_at = {(claim, bad): _good_at(design[claim], bad) for claim in claims for bad in allies}

    def flaws_of(claim: Seats, sequence: Sequence[int]) -> set[tuple[Seats, Seats, Seats]]:
        mine = {bad: _good_at(sequence, bad) for bad in allies}
        flawed = (pair for pair in rivals[claim] if not mine[pair[1]] & good_at[pair])
        return {(min(claim, rival), max(claim, rival), bad) for rival, bad in flawed}

    flaws = set().union(*(flaws_of(claim, design[claim]) for claim in claims))
    while flaws:
        *pair, bad = dice.choice(sorted(flaws))
        claim, rival = dice.sample(pair, 2)
        sequence = list(design[claim])
        index = dice.choice(members(good_at[rival, bad]) or range(length))
        sequence[index] = dice.choice(members(claim & ~bad))
        after = {flaw for flaw in flaws if claim not in flaw[:2]} | flaws_of(claim, sequence)
        if dice.randrange(UPHILL_ODDS ** max(0, len(after) - len(flaws))) == 0:
            design[claim], flaws = tuple(sequence), after
            good_at |= {(claim, bad): _good_at(sequence, bad) for bad in allies}
    return design


def sequence_for(design: Design, players: int, claim: Seats, claimant: int) -> list[int]:
    """The players whose secrets a claimant announces."""
    others = _swapped(claim, claimant, players - 1) & ~(1 << players - 1)
    return [players - 1 if seat == claimant else seat for seat in design[others]]


class Gambit(NamedTuple):
    """Claims that one evil player makes together, and the chance that he keeps only one."""

    keeps_one: Fraction
    claims: tuple[Seats, ...]


@cache
def worst_gambits(players: int, evil: int, secrets: int, bad: Seats) -> list[Gambit]:
    """What each evil player claims, in seat order, to make a round fail most often.

    A round fails if anyone keeps two claims. Claimants have independent secrets, and a set that two
    of them claim is dropped.
    """
    choices = [_gambits(players, evil, secrets, bad & ~(1 << seat), seat) for seat in members(bad)]
    best: list[Gambit] = []
    lowest = Fraction(2)

    def settle(choices: list[list[Gambit]]) -> None:
        """Branch on a claim that two want: one of them must do without it."""
        nonlocal best, lowest
        wanted = [gambits[0] for gambits in choices]
        if (chance := _all_keep_one(wanted)) >= lowest:
            return
        counts = Counter(claim for gambit in wanted for claim in gambit.claims)
        [(contested, count)] = counts.most_common(1)
        if count == 1:
            best, lowest = wanted, chance
            return
        without = [[g for g in gambits if contested not in g.claims] for gambits in choices]
        for owner in range(evil):
            if len(without[owner]) < len(choices[owner]):
                settle([*without[:owner], choices[owner], *without[owner + 1 :]])

    settle(choices)
    return best


def round_success(players: int, evil: int, secrets: int) -> Fraction:
    """The chance that a round leaves at most evil + 1 claims, against the worst evil."""
    deals = teams((1 << players) - 1, evil)
    return min(_all_keep_one(worst_gambits(players, evil, secrets, bad)) for bad in deals)


def _all_keep_one(gambits: list[Gambit]) -> Fraction:
    return Fraction(prod(gambit.keeps_one for gambit in gambits))


def _gambits(players: int, evil: int, secrets: int, allies: Seats, claimant: int) -> list[Gambit]:
    """A claimant's gambits, the most harmful first."""
    last = players - 1
    stated = _last_seats_gambits(players, evil, secrets, _swapped(allies, claimant, last))
    return [
        Gambit(chance, tuple(_swapped(claim | 1 << last, claimant, last) for claim in claims))
        for chance, claims in stated
    ]


@cache
def _last_seats_gambits(players: int, evil: int, secrets: int, allies: Seats) -> list[Gambit]:
    design = find_design(players, evil)
    good_at = {claim: _good_at(sequence, allies) for claim, sequence in design.items()}

    def families(claims: list[Seats]) -> Iterator[tuple[Seats, ...]]:
        for number, claim in enumerate(claims):
            yield (claim,)
            apart = [other for other in claims[number + 1 :] if not claim & other & ~allies]
            yield from ((claim, *rest) for rest in families(apart))

    return sorted(
        Gambit(keeps_one(tuple(good_at[claim] for claim in claims), secrets), claims)
        for claims in families(list(design))
    )


def keeps_one(good_at: Sequence[int], secrets: int) -> Fraction:
    """The chance that no two of a claimant's claims agree at all their clashes.

    `good_at` holds, for each claim, the set of indexes with a good player. The sum is by inclusion
    and exclusion over the pairs that agree.

    >>> keeps_one([0b01, 0b01, 0b01], secrets=6)  # Three dice, all different.
    Fraction(5, 9)
    """
    claims = range(len(good_at))

    def no_pair_agrees(pairs: list[tuple[int, int]], equal: list[list[int]]) -> Fraction:
        """Given that `equal[a][b]` holds the indexes at which two claims have equal secrets."""
        if not pairs:
            return Fraction(1)
        (a, b), *rest = pairs
        new = good_at[a] & good_at[b] & ~equal[a][b]
        joined = [
            [row[v] | new & (row[a] & equal[b][v] | row[b] & equal[a][v]) for v in claims]
            for row in equal
        ]
        agreeing = no_pair_agrees(rest, joined) / secrets ** new.bit_count()
        return no_pair_agrees(rest, equal) - agreeing

    alone = [[good_at[a] * (a == b) for b in claims] for a in claims]
    return no_pair_agrees(list(combinations(claims, 2)), alone)


def _good_at(sequence: Sequence[int], bad: Seats) -> int:
    return sum(1 << index for index, seat in enumerate(sequence) if not bad >> seat & 1)


@cache
def _swapped(team: Seats, one: int, other: int) -> Seats:
    differ = (team >> one ^ team >> other) & 1
    return team ^ (differ << one | differ << other)
