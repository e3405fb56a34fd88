"""Running a day or a night of Mafia again, to find the ways in which it can have gone as told."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ..contract import Refused
from ..game import EVIL, GOOD, REST, Message, State
from ..mediator.symmetry import inverse, moved
from .night import LEARNING
from .rules import Mafia
from .state import AVENGING, living_in

MOST_STEPS = 200_000
LYNCHED, GREETED = "lynched", "greeted"
_ABOUT_VISITS = ("visited", "visitors", GREETED)


class Told(NamedTuple):
    """What is known of one day or night."""

    deaths: Message
    """All who died, with `LYNCHED` on one of them."""
    unshown: Message
    """Those of them whose cards the rules kept hidden, and who thus had no last shot."""
    reports: tuple[tuple[int, Message], ...]
    """What good players did and learnt."""

    def moved(self, places: Sequence[int]) -> "Told":
        reports = sorted((places[seat], moved(report, places)) for seat, report in self.reports)
        return Told(moved(self.deaths, places), moved(self.unshown, places), tuple(reports))


class Replay:
    def __init__(self, game: Mafia, file: str) -> None:
        self._game, self._file, self._steps = game, file, 0
        self._ends = cache(self._ends)

    def ends(self, state: State, told: Told) -> Iterator[State]:
        """The states in which the game can go on. Seats are sorted, so that few cases are run."""
        messages = [told.deaths, told.unshown, *(report for _, report in told.reports)]
        marks = [dict(message.marks) for message in messages]
        witnesses = [seat for seat, _ in told.reports]

        def look(seat: int) -> tuple:
            record = state.seats[seat]
            named = [each.get(seat, "~") for each in marks]
            return (record is None, record or (), seat in witnesses, named)

        order = tuple(sorted(range(len(state.seats)), key=look))
        places = inverse(order)
        in_order = State(state.board, tuple(state.seats[seat] for seat in order))
        for board, seats in self._ends(in_order, told.moved(places)):
            yield State(board, tuple(seats[place] for place in places))

    def _ends(self, state: State, told: Told) -> list[State]:
        """Where nothing can be spent, they are all the same."""
        roles = [self._game.roles[player.role] for player in living_in(state).values()]
        may_spend = any(role.shots or role.vests or role.ability == "potions" for role in roles)
        ends = {}
        for end in self._plays(state, told, frozenset(told.reports)):
            ends[_without_secret_shields(end, told)] = None
            if not may_spend:
                break
        return list(ends)

    def _plays(self, state: State, told: Told, unmet: frozenset) -> Iterator[State]:
        for answers in self._answers(state, told):
            if (steps := self._steps + 1) > MOST_STEPS:
                raise Refused(
                    f"game.position={self._file}: its nights can have gone in too many ways to "
                    f"try, over {MOST_STEPS:,}"
                )
            self._steps = steps
            for later, public, private, _ in self._game.step(state, answers):
                if isinstance(later, bool) or not all(_is_told(told, *at) for at in public.marks):
                    continue
                left = unmet.difference(answers.items(), _learnt(private))
                if later.board.phase not in ("day", "night"):
                    yield from self._plays(later, told, left)
                elif not any(later.seats[seat] for seat in told.deaths.seats) and all(
                    report == REST for _, report in left
                ):
                    yield later

    def _answers(self, state: State, told: Told) -> Iterator[dict[int, Message]]:
        """All that may fit, but for those that differ only in which of some twins they name."""
        questions = self._game.questions(state)
        menus = [(who, self._tried(state, told, who, questions[who])) for who in questions]
        named = {*told.deaths.seats, *questions}
        named.update(*([seat, *report.seats] for seat, report in told.reports))
        idle = {
            seat: player
            for seat, player in living_in(state).items()
            if seat not in named and not self._game.roles[player.role].vests
        }
        twins = {seat for seat in idle if idle.get(seat - 1) == idle[seat]}

        def extended(answers: dict[int, Message], used: set[int]) -> Iterator[dict[int, Message]]:
            if len(answers) == len(menus):
                yield answers
                return
            who, menu = menus[len(answers)]
            for answer in menu:
                now = used.union(answer.seats)
                if all(seat - 1 in now for seat in now & twins):
                    yield from extended(answers | {who: answer}, now)

        return extended({}, set())

    def _tried(
        self, state: State, told: Told, who: int, options: Sequence[Message]
    ) -> Sequence[Message]:
        if who == GOOD:
            lynched = [seat for seat, mark in told.deaths.marks if mark == LYNCHED]
            return [option for option in options if option.seats == lynched]
        if who == EVIL:  # The likeliest come first.
            return sorted(options, key=lambda kill: set(told.deaths.seats).isdisjoint(kill.seats))
        if state.board.phase.startswith("revenge"):
            return options
        if any(seat == who and report.word != GREETED for seat, report in told.reports):
            return [option for option in options if (who, option) in told.reports]
        # One who only looks or greets changes nothing, unless somebody tells of his visit.
        is_watched = any(report.word in _ABOUT_VISITS for _, report in told.reports)
        is_harmless = options[-1].word in (*LEARNING, "greet")
        return options[:1] if is_harmless and not is_watched else options


def _is_told(told: Told, seat: int, shown: str) -> bool:
    return seat in told.deaths.seats and not (AVENGING in shown and seat in told.unshown.seats)


def _learnt(private: Mapping[int, Message]) -> Iterator[tuple[int, Message]]:
    """Each player's result, and apart from it each greeting that he got."""
    for seat, (word, marks) in private.items():
        yield seat, Message.about(word, *(at for at, mark in marks if mark != "friend"))
        yield from ((seat, Message.about(GREETED, at)) for at, mark in marks if mark)


def _without_secret_shields(state: State, told: Told) -> State:
    """A doctor who has not said whom he shielded is not held to it."""
    doctors = [state.seats[seat] for seat, report in told.reports if report.word == "shield"]
    kept = {number for doctor in doctors if doctor for _, number in doctor.acts}
    if state.board.phase == "night":
        return state
    seats = (
        player
        and player._replace(
            acts=tuple(act for act in player.acts if act[1] in kept),
            target_of=tuple(number for number in player.target_of if number in kept),
        )
        for player in state.seats
    )
    return State(state.board, tuple(seats))
