"""Avalon as a game between a mediator and evil.

Each player reports a good role and what that role sees. The mediator picks each team and learns
whether it passed. Evil sees the teams, may fail those that it can, and at last names Merlin.

In a marking of roles, `m` is Merlin, `p` Percival, `D` Mordred, `G` Morgana and `E` any other evil
player. A report has `M` or `P` on its claimant and `x` on those he sees; a team has `x` on its
members.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from math import comb, factorial, prod
from typing import NamedTuple

from ..solver.game import (
    SEATS,
    Deal,
    Event,
    Marking,
    Profile,
    Report,
    Size,
    State,
    Step,
    claimant,
    listing,
    mark,
    seatings,
    seats_with,
)

EVIL = "DGE"
SIGHTS = (("m", "GE"), ("p", "mG"))
"""The good roles, and the roles that each sees."""
NAMES = {"D": "Mordred", "G": "Morgana", "E": "a minion", "M": "Merlin", "P": "Percival"}
WON, LOST = -1, -2
GOOD_SETS, CLEAN_TEAMS, ALL_TEAMS = range(3)
LAST_TEAMS = 4
"""About how many are worth a last try."""


class Stage(NamedTuple):
    """A team to be picked. What follows is another stage's number, or the end of the quests."""

    size: int
    fails: int
    passed: int
    failed: int


@dataclass(frozen=True)
class MediatedAvalon:
    cards: Marking
    """The roles, in any order."""
    stages: tuple[Stage, ...]

    breadths = ALL_TEAMS + 1

    @property
    def size(self) -> Size:
        seats, evil = len(self.cards), len(seats_with(self.cards, EVIL))
        seen = [len(seats_with(self.cards, seen)) for role, seen in SIGHTS if role in self.cards]
        openings = (1 + sum(comb(seats - 1, count) for count in seen)) ** evil
        # Claims name only so many of the good players, and the rest stay alike.
        alike = prod(factorial(self.cards.count(card)) for card in EVIL)
        profiles = openings // (alike * factorial(min(self.cards.count("."), 3))) + 1
        return Size(profiles, self._plays(0) * (1 + len(seen)) ** 2 // 4)

    def _plays(self, number: int) -> int:
        """How many sequences of teams can be sent from a stage on."""
        if number in (WON, LOST):
            return 0
        size, _, passed, failed = self.stages[number]
        later = self._plays(passed) + self._plays(failed)
        return comb(len(self.cards), size) * later if later else LAST_TEAMS

    @property
    def has_sure_wins(self) -> bool:
        return "m" not in self.cards

    def deals(self) -> Iterator[Deal]:
        seats = len(self.cards)
        for roles in seatings(self.cards):
            honest = tuple(
                mark(seats, ("x", seats_with(roles, seen)), (role.upper(), [roles.index(role)]))
                for role, seen in SIGHTS
                if role in roles
            )
            yield Deal(roles, roles.replace("m", ".").replace("p", "."), honest)

    def reports(self, seat: int) -> list[Report]:
        others = [other for other in range(len(self.cards)) if other != seat]
        return [
            mark(len(self.cards), (role.upper(), [seat]), ("x", named))
            for role, seen in SIGHTS
            if role in self.cards
            for named in combinations(others, len(seats_with(self.cards, seen)))
        ]

    def start(self, deal: Deal, profile: Profile) -> State:
        return State(0, (deal.roles.translate(str.maketrans("pDG", ".EE")),))

    def moves(self, states: Sequence[State], breadth: int) -> Iterable[Marking]:
        """A set larger than the team stands for a random team inside it, which does no worse.

        A team that cannot be clean is still worth sending, as a decoy that hides Merlin, unless
        it is the last.
        """
        size, fails, passed, failed = self.stages[states[0].phase]
        if breadth == ALL_TEAMS and (passed, failed) != (WON, LOST):
            return _teams(len(self.cards), size)
        teams: dict[Marking, None] = {}
        for _, (roles,) in states:
            if breadth == GOOD_SETS and size <= len(seats_with(roles, ".m")):
                teams[mark(len(roles), ("x", seats_with(roles, ".m")))] = None
            else:
                teams |= _clean_teams(roles.replace("m", "."), size, fails)
        return teams or _teams(len(self.cards), size)

    def steps(self, state: State, move: Marking) -> Iterator[Step]:
        _, fails, passed, failed = self.stages[state.phase]
        sent = Event((move,))
        if _evil_in(state.markings[0], move) < fails:
            yield from _go_on(state, (sent,), passed, "pass")
        elif passed == WON:
            # To let good finish gains nothing: failing keeps the shot at Merlin, and shows more.
            yield from _go_on(state, (sent,), failed, "fail")
        else:
            for card, stage in (("pass", passed), ("fail", failed)):
                played = Event((card[0] * len(move),), chosen=True)
                yield from _go_on(state, (sent, played), stage, card)

    def tell_lies(self, evil_view: Marking, lies: Profile) -> str:
        told = []
        for lie in sorted(lies, key=lambda lie: evil_view[claimant(lie)]):
            seen = sorted(evil_view[seat] for seat in seats_with(lie, "x"))
            good = {0: [], 1: ["a good player"]}.get(seen.count("."))
            good = [f"{seen.count('.')} good players"] if good is None else good
            named = listing([NAMES[role] for role in seen if role != "."] + good)
            claim = f"{NAMES[evil_view[claimant(lie)]]} claims {NAMES[lie[claimant(lie)]]}"
            told.append(f"{claim}, naming {named}" if named else claim)
        return "; ".join(told) or "nobody claims a role"

    def tell_reports(self, profile: Profile) -> str:
        told = []
        for report in profile:
            seat = claimant(report)
            seen = f" sees {_letters(report)}" if "x" in report else ""
            told.append(f"{NAMES[report[seat]]} {SEATS[seat]}{seen}")
        return ", ".join(told) or "no claims"

    def tell_move(self, profile: Profile, move: Marking) -> str:
        return f"try {_letters(move)}"


def _go_on(state: State, events: tuple[Event, ...], stage: int, observation: str) -> Iterator[Step]:
    roles = state.markings[0]
    if stage not in (WON, LOST):
        yield Step(events, state._replace(phase=stage), observation)
    elif stage == WON and "m" in roles:
        for named, missed in _shots(roles):
            yield Step((*events, named), missed)
    else:
        yield Step(events, stage == WON)


@cache
def _shots(roles: Marking) -> list[tuple[Event, bool]]:
    return [
        (Event((mark(len(roles), ("a", [seat])),), chosen=True), roles[seat] != "m")
        for seat in seats_with(roles, ".m")
    ]


@cache
def _teams(seats: int, size: int) -> list[Marking]:
    return [mark(seats, ("x", team)) for team in combinations(range(seats), size)]


@cache
def _clean_teams(roles: Marking, size: int, fails: int) -> dict[Marking, None]:
    return {team: None for team in _teams(len(roles), size) if _evil_in(roles, team) < fails}


@lru_cache(maxsize=1 << 18)
def _evil_in(roles: Marking, team: Marking) -> int:
    return sum(role == "E" and sent == "x" for role, sent in zip(roles, team, strict=True))


def _letters(marking: Marking) -> str:
    return "".join(SEATS[seat] for seat in seats_with(marking, "x"))
