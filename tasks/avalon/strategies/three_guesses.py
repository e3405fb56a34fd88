"""Good uses no private knowledge: it fixes three teams, and wins if one of them is all good.

With no roles this is optimal (Christiano 2018, part I), wherever `flaw_in_reduction` finds none.
Here a set of deals is an integer with a bit for each choice of the evil seats.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from math import comb

from ...contract import (
    Chance,
    Cost,
    Json,
    Refused,
    Result,
    Round,
    Rounds,
    Task,
    ValueOf,
    refuse_position,
)
from .. import referee
from ..guesses import guess_for, guess_sizes, hardest_quests, team_for
from ..matches import Refereed, send_guesses, task_for
from ..options import Play, Simulate, choose_opponent, refuse_board
from ..players import Evil, Player
from ..rules import QUESTS_TO_WIN, Seats, Table, from_letters, letters, members, seats


@dataclass(frozen=True, kw_only=True)
class Guesses:
    teams: str | tuple[str, ...] | None = None
    """Three teams in letters, such as "ABC ABD ABE". By default, the best three."""

    def at(self, table: Table) -> tuple[Seats, ...] | None:
        refuse_position(table.position, "strategy=three_guesses")
        table.refuse_lady("strategy=three_guesses")
        if self.teams is None:
            return None
        typed = self.teams if isinstance(self.teams, str) else " ".join(self.teams)
        teams, names = typed.upper().replace(",", " ").split(), letters(table.everyone)
        sizes = guess_sizes(table)
        are_teams = all(len(set(team) & set(names)) == len(team) for team in teams)
        if not are_teams or sorted(map(len, teams)) != list(sizes):
            raise Refused(
                f'strategy.teams="{typed}": with game.players={table.players}, give three teams '
                f"of {', '.join(map(str, sizes))} different players from A to {names[-1]}"
            )
        return tuple(map(from_letters, teams))


BEST = Guesses()


class Deals:
    """The ways to choose the evil seats."""

    def __init__(self, table: Table) -> None:
        self.count = comb(table.players, table.evil)
        self.all = (1 << self.count) - 1

        @cache
        def evil_at(players: int, evil: int) -> list[int]:
            """For each seat, its evil deals. Those with the last seat evil take the high bits."""
            if evil in (0, players):
                return [int(evil > 0)] * players
            low, high = evil_at(players - 1, evil), evil_at(players - 1, evil - 1)
            shift = comb(players - 1, evil)
            last = (1 << comb(players - 1, evil - 1)) - 1
            return [a | b << shift for a, b in zip([*low, 0], [*high, last], strict=True)]

        self._evil_at = evil_at(table.players, table.evil)

    def spoiling(self, team: Seats, fails: int = 1) -> int:
        """The deals that put at least `fails` evil players on a team."""
        at_least = [self.all] + [0] * fails
        for seat in members(team):
            for count in range(fails, 0, -1):
                at_least[count] |= at_least[count - 1] & self._evil_at[seat]
        return at_least[fails]


@lru_cache(maxsize=64)
def best_guesses(table: Table) -> tuple[Seats, ...]:
    """Three teams of `guess_sizes` that make it likeliest that one is all good.

    >>> [letters(guess) for guess in best_guesses(Table(players=9))]
    ['ABCD', 'AEFG', 'ABEHI']
    """
    deals = Deals(table)

    def spoilt(guesses: Sequence[Seats]) -> int:
        first, second, third = map(deals.spoiling, guesses)
        return (first & second & third).bit_count()

    return min(_up_to_relabelling(guess_sizes(table), [table.everyone]), key=spoilt)


def _up_to_relabelling(sizes: Sequence[int], alike: list[Seats]) -> Iterator[tuple[Seats, ...]]:
    """Every list of teams, given that it only matters how many of each `alike` group are taken."""
    if not sizes:
        yield ()
        return
    groups = [members(group) for group in alike]
    for counts in product(*(range(len(group), -1, -1) for group in groups)):
        if sum(counts) == sizes[0]:
            taken = zip(groups, counts, strict=True)
            team = seats(seat for group, count in taken for seat in group[:count])
            finer = [part for group in alike for part in (group & team, group & ~team) if part]
            yield from ((team, *rest) for rest in _up_to_relabelling(sizes[1:], finer))


def passing_chance(table: Table, guesses: Sequence[Seats]) -> Fraction:
    """The chance of passing three of the five quests, against evil's exact best response.

    Votes offer evil nothing: good has the majority, and a good leader comes before the rejections
    run out. So evil only chooses which quests to fail.

    >>> passing_chance(Table(players=5), [0b00111, 0b01011, 0b10011])
    Fraction(3, 10)
    """
    deals = Deals(table)

    def evil_wins(quest: int, passed: int, live: list[Seats]) -> int:
        if passed == QUESTS_TO_WIN:
            return 0
        if not live:
            return deals.all
        guess = guess_for(table, quest, live)
        can_fail = deals.spoiling(team_for(table, quest, guess), table.fails[quest])
        rest = list(live)
        rest.remove(guess)
        by_failing = can_fail & evil_wins(quest + 1, passed, rest)
        return by_failing | evil_wins(quest + 1, passed + 1, live)

    return 1 - Fraction(evil_wins(0, 0, list(guesses)).bit_count(), deals.count)


@dataclass(frozen=True)
class Search:
    """The shard that finds the best guesses, unless they are given, and evil's best response."""

    table: Table
    guesses: tuple[Seats, ...] | None = None
    kind = "avalon_best_guesses"
    version = 1

    def cost(self) -> Cost:
        deals = comb(self.table.players, self.table.evil)
        return Cost(self.table.players**2 * (2e-5 + 2e-9 * deals), memory=20 * deals)

    def run(self) -> Json:
        guesses = self.guesses or best_guesses(self.table)
        chance = passing_chance(self.table, guesses)
        return {"guesses": [letters(guess) for guess in guesses], "passing_chance": str(chance)}


@dataclass(frozen=True)
class ThreeGuesses:
    table: Table
    value_of: ValueOf
    guesses: tuple[Seats, ...] | None = None

    def rounds(self) -> Rounds[Result]:
        [found] = yield Round([Search(self.table, self.guesses)])
        chance = Fraction(found["passing_chance"])
        if "merlin" in self.table.roles:
            chance *= 1 - Fraction(1, self.table.good)
        exact = Chance.exact(chance, value_of=self.value_of, against="any")
        return Result(exact, {"guesses": " ".join(found["guesses"])})


class Patient(Evil):
    """Fails the three hardest quests and no other: the best response, if the reduction holds."""

    def fails(self, quest: int, team: Seats) -> bool:
        return quest in hardest_quests(self.view.table)


class Erratic(Evil):
    """Flips a coin for every vote and every card."""

    def approves(self, proposed: Seats, backed: Seats) -> bool:
        return self.view.coins.random() < 0.5

    def fails(self, quest: int, team: Seats) -> bool:
        return self.view.coins.random() < 0.5


OPPONENTS = {"patient": Patient, "eager": Evil, "random": Erratic}


@dataclass(frozen=True)
class GuessesMatch(Refereed):
    """Three guesses, by default the best, against a named opponent, through the referee."""

    table: Table
    opponent: str
    guesses: tuple[Seats, ...] | None = None
    kind = "avalon_three_guesses_games"
    version = 1

    def play(self, seed: int) -> referee.Playthrough:
        agenda = send_guesses(self.table, self.guesses or best_guesses(self.table))
        return referee.play(self.table, agenda, Player, OPPONENTS[self.opponent], seed)


def solve(game: Table, strategy: Guesses = BEST) -> Task:
    return ThreeGuesses(game, value_of="strategy", guesses=strategy.at(game))


def simulate(game: Table, task: Simulate, seed: int, strategy: Guesses = BEST) -> Task:
    return task_for(_match(game, strategy, task), task, seed)


def play(game: Table, task: Play, seed: int, strategy: Guesses = BEST) -> Task:
    return task_for(_match(game, strategy, task), task, seed)


def _match(table: Table, strategy: Guesses, task: Simulate | Play) -> GuessesMatch:
    refuse_board(task)
    return GuessesMatch(table, choose_opponent(task, OPPONENTS), strategy.at(table))
