"""Many games between two sides, remembered so that the rules are seldom asked.

A stretch of play is a function of its rolls, so all that has come of one moment is kept as a tree
of them. Sides that treat all seats alike let the seats be sorted at each pause, which makes very
many moments the same. A game goes the same way whether or not any of it is remembered.
"""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ..game import Outcome, State
from ..mediator.symmetry import inverse, moved
from ..strategies import Mind
from .dice import Dice, Rolling
from .moderator import Moment, Referee

MOST_FORKS = 500_000
"""With more, all is forgotten, so that a long simulation does not fill the memory."""


def shuffled(deal: Outcome, dice: Dice) -> Outcome:
    assert isinstance(deal.state, State)
    free = list(range(len(deal.state.seats)))
    order = tuple([free.pop(dice.draw(range(len(free)))) for _ in deal.state.seats])
    places, seats = inverse(order), tuple([deal.state.seats[seat] for seat in order])
    private = {places[seat]: moved(news, places) for seat, news in deal.private.items()}
    return Outcome(State(deal.state.board, seats), moved(deal.public, places), private)


def play_one(referee: Referee, random: Callable[[], float], log: list | None = None) -> bool:
    """Whether good wins a game in which the seats keep their names."""
    dice = Rolling(random)
    return referee.play(shuffled(referee.deal(dice), dice), dice, log)


def go_on(referee: Referee, moment: Moment | None, dice: Dice) -> Moment | bool:
    """From the start or a moment to the next, which has its seats sorted and no empty ones."""
    if moment is None:
        later = referee.open(referee.deal(dice), dice)
    else:
        dice.rows = _rows(moment)
        later = referee.step(moment, dice)
    if isinstance(later.state, bool):
        return later.state
    rows = sorted((row for row in _rows(later) if row[0] is not None), key=_text)
    seats, good, evil = zip(*rows, strict=True)
    state = State(later.state.board, seats)
    return Moment(state, Mind(later.good.gist, good), Mind(later.evil.gist, evil))


class _Fork:
    """A roll, with what follows each way: a fork, a stop, whether good has won, or None as yet."""

    __slots__ = ("after", "cuts")

    def __init__(self, cuts: list[float]) -> None:
        self.cuts, self.after = cuts, [None] * (len(cuts) + 1)


class _Stop:
    __slots__ = ("after", "moment")

    def __init__(self, moment: Moment | None) -> None:
        self.moment, self.after = moment, [None]


class Remembered:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._forget()

    def _forget(self) -> None:
        self._start, self._stops, self._forks = _Stop(None), dict[Moment, _Stop](), 0

    def play(self, random: Callable[[], float]) -> bool:
        """Whether good wins."""
        if self._forks > MOST_FORKS:
            self._forget()
        node: Any = self._start
        while type(node) is _Stop:
            stop, rolls, roll = node, [], 0
            while type(later := node.after[roll]) is _Fork:
                node = later
                rolls.append(roll := bisect(node.cuts, random()))
            node = self._grow(stop, node, roll, Rolling(random, rolls)) if later is None else later
        return node

    def _grow(self, stop: _Stop, last: Any, roll: int, dice: Rolling) -> _Stop | bool:
        end = go_on(self._referee, stop.moment, dice)
        for cuts, later in dice.new:
            last.after[roll] = fork = _Fork(cuts)
            last, roll = fork, later
        self._forks += len(dice.new)
        if not isinstance(end, bool):
            end = self._stops.setdefault(end, _Stop(end))
        last.after[roll] = end
        return end


def _rows(moment: Moment) -> list[tuple]:
    assert isinstance(moment.state, State)
    return list(zip(moment.state.seats, moment.good.labels, moment.evil.labels, strict=True))


_text = lru_cache(1 << 16)(repr)
