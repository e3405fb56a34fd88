"""The equilibrium checker's own statement of Avalon with a mediator.

docs/optimal-play.md argues that the shorter sequences of teams have the five quests' value.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any

from ..avalon.rules import QUESTS, QUESTS_TO_WIN, Table, listed, sees
from ..contract import Refused
from .equilibrium_game import Game, State, Step, marking, shuffles, where
from .reading import read_setup

CARDS = {"merlin": "m", "percival": "p", "servant": ".", "mordred": "D", "morgana": "G"}
ROLES = {card: role for role, card in CARDS.items()} | {"E": "minion"}
WON, LOST = "won", "lost"


def read(rules: dict[str, Any]) -> tuple[str, dict[str, tuple[Fraction, Game]], str]:
    """The setup in words, its scenes with their chances, and a remark on what is proved."""
    table = read_setup(Table, rules)
    if table.talk != "private":
        raise Refused("a mediator needs private messages")
    setup = (
        f"Avalon with {table.players} players, {table.evil} evil, roles {listed(table.roles)}, "
        f"quests {listed(table.quests)} and fails {listed(table.fails)}"
    )
    remark = " if Oberon is in league with the others, and so no less as he is not"
    return setup, {"": (Fraction(1), Avalon(table))}, remark * ("oberon" in table.roles)


def _teams_to_pick(table: Table) -> dict[Any, tuple[int, int, Any, Any]]:
    """For each phase from (0, 0): the team's size, its fails, and what follows a pass or a fail."""
    quests = list(zip(table.quests, table.fails, strict=True))
    if quests == [(2, 1), (3, 1), (4, 1), (3, 1), (4, 1)]:
        return {
            (0, 0): (3, 1, "first of three", "first of two"),
            "first of three": (4, 1, WON, "second of three"),
            "second of three": (3, 1, WON, "last"),
            "first of two": (4, 1, WON, "last"),
            "last": (4, 1, WON, LOST),
        }
    needs = [size - fails + 1 if fails <= table.evil else 0 for size, fails in quests]
    guesses = [(max(needs[first : first + 3]), 1) for first in range(3)]
    if guesses in map(list, combinations(quests, 3)):
        after = [(0, 1), (0, 2), LOST]
        return {(0, number): (*guesses[number], WON, after[number]) for number in range(3)}
    return {
        (passed, failed): (
            *quests[passed + failed],
            (passed + 1, failed) if passed + 1 < QUESTS_TO_WIN else WON,
            (passed, failed + 1) if failed < QUESTS - QUESTS_TO_WIN else LOST,
        )
        for passed in range(QUESTS_TO_WIN)
        for failed in range(QUESTS - QUESTS_TO_WIN + 1)
    }


class Avalon(Game):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.seats, self.evil = table.players, table.evil
        self.cards = "".join(CARDS.get(role, "E") for role in table.cards)
        if "p" not in self.cards:
            self.cards = self.cards.replace("G", "E")
        self.phases = _teams_to_pick(table)
        self.may_be_sure = "m" not in self.cards

    def deals(self) -> Iterator[tuple[str, str, list[str]]]:
        for roles in shuffles(self.cards):
            honest = [
                self._report(seat, roles[seat], _seen(roles, seat)) for seat in where(roles, "mp")
            ]
            yield roles, roles.replace("m", ".").replace("p", "."), honest

    def reports(self, seat: int) -> list[str]:
        others = set(range(self.seats)) - {seat}
        return [
            self._report(seat, self.cards[holder], named)
            for holder in where(self.cards, "mp")
            for named in combinations(others, len(_seen(self.cards, holder)))
        ]

    def _report(self, seat: int, card: str, named: Iterable[int]) -> str:
        return marking(self.seats, dict.fromkeys(named, "x") | {seat: card.upper()})

    def start(self, roles: str, profile: Sequence[str]) -> State:
        return (0, 0), (roles.replace("p", ".").replace("D", "E").replace("G", "E"),)

    def moves(self, states: Sequence[State]) -> Iterable[str]:
        size, fails, passed, failed = self.phases[states[0][0]]
        teams = _teams(self.seats, size)
        if (passed, failed) != (WON, LOST):
            return teams
        # A last team that fails in every state is no better than any other.
        return {team for _, (roles,) in states for team in _safe(roles, size, fails)} or teams

    def allows(self, state: State, move: str) -> bool:
        """A set larger than the team is announced, and the team drawn from it by lot."""
        fits = len(move) == self.seats and set(move) <= {"x", "."}
        return fits and move.count("x") >= self.phases[state[0]][0]

    def steps(self, state: State, move: str) -> list[Step]:
        phase, (roles,) = state
        _, fails, passed, failed = self.phases[phase]
        sent = ([move], 0)
        if _spies(roles, move) < fails:
            results = [([sent], passed, "pass")]
        elif passed == WON:  # Failing keeps the shot at Merlin, and may win without it.
            results = [([sent], failed, "fail")]
        else:
            results = [
                ([sent, (["p" * self.seats], 2)], passed, "pass"),
                ([sent, (["f" * self.seats], 2)], failed, "fail"),
            ]
        steps = []
        for events, then, observation in results:
            if then == WON and "m" in roles:
                good = where(roles, ".m")
                for seat in good:
                    shot = ([marking(self.seats, {seat: "a"})], len(good))
                    steps.append(Step([*events, shot], roles[seat] != "m"))
            else:
                outcome = then == WON if then in (WON, LOST) else (then, (roles,))
                steps.append(Step(events, outcome, observation))
        return steps


def _seen(roles: str, seat: int) -> list[int]:
    return [other for other, card in enumerate(roles) if sees(ROLES[roles[seat]], ROLES[card])]


def _spies(roles: str, team: str) -> int:
    return list(zip(roles, team, strict=True)).count(("E", "x"))


@cache
def _teams(seats: int, size: int) -> list[str]:
    return [marking(seats, dict.fromkeys(team, "x")) for team in combinations(range(seats), size)]


@cache
def _safe(roles: str, size: int, fails: int) -> list[str]:
    return [team for team in _teams(len(roles), size) if _spies(roles, team) < fails]
