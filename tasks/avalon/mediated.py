"""Optimal play in Avalon with any roles, as a task."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from ..contract import Chance, Result, Rounds, Task
from ..solver.solve import ITERATIONS, Equilibrium, Scene, refuse_if_large
from .guesses import GUESSES, guess_sizes_in_turn
from .mediated_game import LOST, WON, MediatedAvalon, Stage
from .rules import QUESTS_TO_WIN, Table, listed

CARDS = {"merlin": "m", "percival": "p", "servant": ".", "mordred": "D", "morgana": "G"}
SIX_PLAYER_QUESTS = [(2, 1), (3, 1), (4, 1), (3, 1), (4, 1)]
SIX_PLAYER_STAGES = (
    Stage(3, 1, passed=1, failed=3),
    Stage(4, 1, passed=WON, failed=2),
    Stage(3, 1, passed=WON, failed=4),
    Stage(4, 1, passed=WON, failed=4),
    Stage(4, 1, passed=WON, failed=LOST),
)
"""Quest 2; then guesses of 4, 3 and 4 if it passes, and of 4 and 4 if it fails."""


def equilibrium(table: Table, iterations: int = ITERATIONS) -> Task:
    game = MediatedAvalon(cards(table), stages(table))
    setup = f"game.players={table.players} game.roles={listed(table.roles)}"
    if len(game.stages) > len(SIX_PLAYER_STAGES):
        setup += f" game.quests={listed(table.quests)}, which do not reduce to three guesses"
    refuse_if_large(game, setup, "strategy=three_guesses for a chance that good is sure of")
    rules = {key: getattr(table, key) for key in ("players", "evil", "quests", "fails", "roles")}
    task = Equilibrium([Scene(game)], {"game": "avalon", **rules}, iterations)
    return WithOberon(task, table) if "oberon" in table.roles else task


@dataclass(frozen=True)
class WithOberon:
    """Oberon can do no better than a minion, and evil no worse than to name Merlin at random."""

    as_minion: Equilibrium
    table: Table

    def rounds(self) -> Rounds[Result]:
        result = yield from self.as_minion.rounds()
        assert result.chance is not None
        low = Fraction(result.chance.fraction or 0)
        high = 1 - Fraction("merlin" in self.table.roles, self.table.good)
        if low == high:
            return result
        note = "Oberon is taken to plot with the others, so this play gives only the lower bound."
        chance = Chance.bounded(low, high, value_of="game", against="any")
        return replace(result, chance=chance, details=f"{result.details}\n\n{note}")


def cards(table: Table) -> str:
    """Oberon plays as a minion, and so does Morgana without Percival."""
    dealt = "".join(CARDS.get(role, "E") for role in table.cards)
    return "".join(sorted(dealt if "p" in dealt else dealt.replace("G", "E")))


def stages(table: Table) -> tuple[Stage, ...]:
    """The shortest sequence of teams known to have the five quests' value.

    Good can do as well as three guesses in turn by sending guess k, until it fails, on quests k to
    k + 2. Evil holds it to them if three one-fail quests have their sizes, by failing just those.

    >>> [stage.size for stage in stages(Table(players=7))]
    [3, 3, 4]
    """
    quests = list(zip(table.quests, table.fails, strict=True))
    if quests == SIX_PLAYER_QUESTS:
        return SIX_PLAYER_STAGES
    sizes = guess_sizes_in_turn(table)
    if [(size, 1) for size in sizes] in map(list, combinations(quests, GUESSES)):
        return tuple(
            Stage(size, 1, WON, failed) for size, failed in zip(sizes, (1, 2, LOST), strict=True)
        )
    return five_quests(table)


def five_quests(table: Table) -> tuple[Stage, ...]:
    """The game as it is played, with a stage for each score."""
    scores = [(passed, failed) for passed in range(QUESTS_TO_WIN) for failed in range(GUESSES)]
    return tuple(
        Stage(
            table.quests[passed + failed],
            table.fails[passed + failed],
            scores.index((passed + 1, failed)) if passed + 1 < QUESTS_TO_WIN else WON,
            scores.index((passed, failed + 1)) if failed + 1 < GUESSES else LOST,
        )
        for passed, failed in scores
    )
