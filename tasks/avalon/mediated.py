"""Optimal play in Avalon with any roles, as a task."""

from collections import Counter
from dataclasses import replace
from math import comb, factorial, prod

from ..contract import typed
from ..solver.budget import ITERATIONS
from ..solver.sizes import Size, refuse_if_large
from ..solver.solve import Attempt, Equilibrium
from .game import LOST, WON, Avalon
from .oberon import WithOberon
from .reduction import SIX_PLAYER_STAGES, reduced
from .rules import Table

LAST_TEAMS = 4
"""About how many are worth a last try."""
FEW_DEALS = 100


def equilibrium(table: Table, iterations: int = ITERATIONS) -> Equilibrium:
    game = reduced(table)
    setup = f"game.players={table.players} game.roles={typed(table.roles)}"
    if len(game.stages) > len(SIX_PLAYER_STAGES):
        setup += f" game.quests={typed(table.quests)}, which do not reduce to three guesses"
    size = _size(game)
    refuse_if_large(size, setup, "strategy=three_guesses for a chance that good is sure of")
    rules = {key: getattr(table, key) for key in ("players", "evil", "quests", "fails", "roles")}
    rules |= {"lady": True} if table.lady else {}
    attempts = _with_oberon(table, size) if isinstance(game, WithOberon) else ()
    return Equilibrium(game, {"game": "avalon", **rules}, iterations, size, attempts=attempts)


def ceiling(table: Table, iterations: int = ITERATIONS) -> Equilibrium:
    """An upper bound alone, which is far quicker: evil tells one lie, or two without Morgana."""
    both = equilibrium(table, iterations)
    upper = [attempt for attempt in both.attempts if attempt.proves == "high"]
    few_lies = Attempt("high", size=both.size, most_liars=1 if "morgana" in table.roles else 2)
    return replace(both, attempts=tuple(upper or [few_lies]))


def _with_oberon(table: Table, size: Size) -> tuple[Attempt, ...]:
    """One liar does nearly all the harm. Percival sees through Oberon's claim, so he makes none."""
    rule = "oberon_claims" if "merlin" in table.roles and "percival" not in table.roles else None
    return Attempt("low", size=size), Attempt("high", rule, size, most_liars=1)


def _size(game: Avalon) -> Size:
    [deal] = game.deals()
    seats = len(game.cards)
    evil = Counter(news.word for news in deal.private.values() if news.word not in _SEERS)
    seen = [len(news.marks) for news in deal.private.values() if news.word in _SEERS]
    openings = (1 + sum(comb(seats - 1, count) for count in seen)) ** evil.total()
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
    return Size(openings // alike + 1, actions)


_SEERS = ("merlin", "percival")
