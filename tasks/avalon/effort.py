"""How large a table's game is, and how much of it a budget can solve. No value rests on this."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement
from math import comb, factorial, perm, prod

from ..mediator.bare import UNLESS_NAMED, Cards
from ..solver.budget import ITERATIONS, Budget
from ..solver.sizes import MOST_PROFILES, Size
from ..solver.waves import Attempt
from .game import LOST, WON, Avalon
from .oberon import WithOberon

SEERS = ("merlin", "percival")
LAST_TEAMS = 4
"""About how many are worth a last try."""
FEW_DEALS = 100
PROFILES_PER_ITERATION = 35
"""So many pairs of an opening and a deal are read in full."""
ROUGH_GAP = 5e-4
"""How closely a component is solved where the bounds cannot meet."""
SLACK, SLACK_WITH_PERCIVAL = 0.01, 0.06
"""How far below the upper bound the others are then dismissed. A larger budget lowers it."""
FEW_ACTIONS = 15_000
"""Oberon's own game has ten times the actions, so past this it is grown."""
SECONDS_PER_ACTION, SECONDS_PER_PROFILE, SECONDS_PER_ITERATION = 3e-4, 1e-3, 8e-3


def size_of(game: Avalon) -> Size:
    evil, seen = _cast(game)
    seats = len(game.cards)
    # Claims name only so many of the good players, and the rest stay alike.
    alike = prod(map(factorial, evil.values())) * factorial(min(game.cards.count("servant"), 3))

    def plays(number: int) -> int:
        """How many sequences of teams can be sent from a stage on."""
        if number in (WON, LOST):
            return 0
        size, _, passed, failed = game.stages[number]
        later = plays(passed) + plays(failed)
        return comb(seats, size) * later if later else LAST_TEAMS

    actions = plays(0) * (1 + len(seen)) ** 2 // 4
    if not seen:  # With no claim to narrow them down, each action is tried in every deal.
        actions *= max(1, comb(seats, evil.total()) // FEW_DEALS)
    return Size((1 + _stories(game)) ** evil.total() // alike + 1, actions)


def attempts_for(game: Avalon, budget: Budget) -> tuple[Attempt, ...]:
    size = size_of(game)
    whole = Attempt(size=size, seconds=_seconds(size))
    if size.profiles > MOST_PROFILES:
        whole = _grown(game, whole, budget)
    if not isinstance(game, WithOberon):
        return (whole,)
    return replace(whole, proves="low"), _against_oberon(game, size, budget)


def _against_oberon(game: Avalon, size: Size, budget: Budget) -> Attempt:
    """One liar does nearly all the harm. Percival would see through a claim by Oberon."""
    if "merlin" not in game.cards:
        return Attempt("high", size=size, seconds=_seconds(size))
    rule = None if "percival" in game.cards else "oberon_claims"
    grows = size.actions > FEW_ACTIONS
    seconds = SECONDS_PER_ITERATION * budget.iterations if grows else 3 * _seconds(size)
    return Attempt(
        "high", rule, size, most_liars=1, gap=budget.gap / 2, grows=grows, seconds=seconds
    )


def _seconds(size: Size) -> float:
    """Without claims nearly all the actions are alike."""
    actions = size.actions if size.profiles > 2 else size.actions / 50
    return SECONDS_PER_ACTION * actions + SECONDS_PER_PROFILE * size.profiles


def _grown(game: Avalon, whole: Attempt, budget: Budget) -> Attempt:
    """It is exact if every claim is read, unless a wider gap than usual is asked for."""
    bare = tuple(_bare_claims(game, budget.iterations))
    seconds = 2 * SECONDS_PER_ITERATION * budget.iterations + 30
    grown = replace(whole, bare=bare, gap=Attempt.grown(budget).gap, grows=True, seconds=seconds)
    if not bare and not isinstance(game, WithOberon):
        return grown
    slack = SLACK_WITH_PERCIVAL if "percival" in game.cards else SLACK
    slack *= min(1, ITERATIONS / budget.iterations)
    return replace(grown, gap=max(budget.gap, ROUGH_GAP), slack=slack)


def _bare_claims(game: Avalon, iterations: int) -> Iterator[tuple[Cards, Cards]]:
    """Where many claim one card, those who claim the other tell more, and have fewer lies."""
    evil, seen = _cast(game)
    most = PROFILES_PER_ITERATION * iterations
    if _profiles(game, evil.total()) <= most:
        return
    reads_three = _profiles(game, 3) <= 4 * most
    for liars in range(2, evil.total() + 1):
        for lies in combinations_with_replacement(seen, liars):
            merlins, claimed = lies.count("merlin"), tuple(sorted([*seen, *lies]))
            if "percival" not in seen:
                bare = "merlin" * (_profiles(game, liars) > most)
            elif merlins > 1 and (liars == 2 or (liars == 3 and reads_three)):
                bare = "merlin" + UNLESS_NAMED
            elif merlins == 3 < liars and reads_three:
                bare = "percival"  # Two Percivals alone leave Merlin nowhere to hide.
            else:
                bare = ("merlin" if merlins > 2 else "percival") * (liars > 2)
            if bare:
                yield claimed, (bare,)


def _profiles(game: Avalon, liars: int) -> float:
    """About how many pairs there are of a deal and a kind of opening with so many liars."""
    evil, seen = _cast(game)
    good = len(game.cards) - evil.total()
    alike = prod(map(factorial, evil.values())) * min(6**liars, factorial(good) / 4)
    return comb(evil.total(), liars) * _stories(game) ** liars / alike * perm(good, len(seen))


def _stories(game: Avalon) -> int:
    return sum(comb(len(game.cards) - 1, count) for count in _cast(game)[1].values())


def _cast(game: Avalon) -> tuple[Counter[str], dict[str, int]]:
    """Evil's cards as it tells them apart, and how many seats each good role sees."""
    dealt = game.deal(game.cards).private.values()
    evil = Counter(news.word for news in dealt if news.word not in SEERS)
    return evil, {news.word: len(news.marks) for news in dealt if news.word in SEERS}
