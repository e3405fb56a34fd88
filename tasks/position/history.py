"""The deals that fit what has happened, found by running the rules on each.

A game's deals are not shuffled. A player is given a seat in one only when a fact first names him,
and one seat stands for all the free ones like it. So those whom nothing names cost nothing.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from ..contract import Refused
from ..game import Game, Message, Outcome, State
from ..mediator.symmetry import moved
from .reading import Players

MOST_WORLDS = 100_000
UNSEATED, FORGOTTEN = -1, -2
"""In place of a seat: nothing has named him yet; or he has left, and nobody knew his role."""

Seating: TypeAlias = tuple[int, ...]
"""Each player's seat in a deal."""


@dataclass(frozen=True, eq=False)
class Fact:
    """What the file says in one place. Leaving it out only lets more deals fit."""

    line: int
    words: str
    players: tuple[int, ...]
    fits: Callable[..., bool] = lambda *_: True
    """Takes a deal and the seats of `players`."""
    turn: int | None = None
    """The turn that it tells of, which tests whatever the deal alone does not settle."""
    messages: tuple[Message, ...] = ()
    """For that turn, with players in place of seats."""


class Turn(NamedTuple):
    """A part of the game that is over, such as a night or a quest."""

    words: str
    """What happened in it, besides its facts."""
    players: tuple[int, ...]
    play: Callable[[State, Seating, Sequence[Fact]], Iterable[State]]
    """Gives the states in which the game can go on after it, if these facts hold."""


class World(NamedTuple):
    deal: int
    seating: Seating
    states: frozenset[State]
    """Several, if the facts leave open what was done in secret."""


class Unfit(Exception):
    """No deal fits. The argument is the number of the first turn that none gets past."""


@dataclass(frozen=True)
class History:
    file: str
    players: Players
    game: Game
    turns: Sequence[Turn]
    facts: Sequence[Fact]
    given: Sequence[Fact] = ()
    """Facts of the deal without which the turns make no sense, and which are never left out."""

    @cached_property
    def deals(self) -> list[Outcome]:
        return list(self.game.deals())

    def worlds(self) -> Counter[World]:
        """With the number of seatings that each stands for."""
        try:
            return self._run(self._is_known)
        except Unfit as unfit:
            clash = "".join(f"\n  {words}" for words in self._clash(*unfit.args))
            raise Refused(
                f"game.position={self.file}: no deal of this setup fits all of these, if good "
                f"players tell the truth:{clash}"
            ) from None

    def _run(self, is_kept: Callable[[Outcome, int], bool]) -> Counter[World]:
        """Of those who leave, the seats are forgotten unless `is_kept`, and equal worlds merge."""
        nobody = (UNSEATED,) * len(self.players)
        starts = enumerate(state_of(deal) for deal in self.deals)
        worlds = Counter(World(number, nobody, frozenset([state])) for number, state in starts)
        # Whoever a fact of the deal links to another is seated at once, as either may leave.
        links = [fact for fact in self.facts if fact.turn is None and len(fact.players) > 1]
        worlds = self._seated(worlds, _named_by([*self.given, *links]))
        for number, turn in enumerate(self.turns):
            facts, later = [fact for fact in self.facts if fact.turn == number], Counter[World]()
            seated = self._seated(worlds, (*turn.players, *_named_by(facts)))
            for (deal, seating, states), count in seated.items():
                if ends := [end for state in states for end in turn.play(state, seating, facts)]:
                    left = (at for at in seating if at >= 0 and ends[0].seats[at] is None)
                    gone = [seat for seat in left if not is_kept(self.deals[deal], seat)]
                    seating = tuple(FORGOTTEN if seat in gone else seat for seat in seating)
                    later[World(deal, seating, frozenset(ends))] += count
            if not (worlds := later):
                raise Unfit(number)
        if not (worlds := self._seated(worlds, _named_by(self.facts))):
            raise Unfit(len(self.turns))
        return worlds

    def _is_known(self, deal: Outcome, seat: int) -> bool:
        is_seen = any(seat in sight.seats for sight in deal.private.values())
        return is_seen or self.game.is_evil(state_of(deal).seats[seat])

    def _seated(self, worlds: Counter[World], players: Iterable[int]) -> Counter[World]:
        for player in players:
            if not worlds or next(iter(worlds)).seating[player] != UNSEATED:
                continue
            facts = [fact for fact in (*self.given, *self.facts) if player in fact.players]
            later = Counter[World]()
            for world, count in worlds.items():
                for seat, alike in self._free_seats(world):
                    seating = (*world.seating[:player], seat, *world.seating[player + 1 :])
                    if all(_may_hold(fact, self.deals[world.deal], seating) for fact in facts):
                        later[world._replace(seating=seating)] += count * alike
                if len(later) > MOST_WORLDS:
                    raise Refused(
                        f"game.position={self.file}: over {MOST_WORLDS:,} kinds of deal are left "
                        "open, which is too many; ask again when more is known"
                    )
            worlds = later
        return worlds

    def _free_seats(self, world: World) -> Iterator[tuple[int, int]]:
        """One of each kind, and how many there are of it."""
        records = next(iter(world.states)).seats
        for twins in self._twins[world.deal]:
            if free := [at for at in twins if records[at] and at not in world.seating]:
                yield free[0], len(free)

    @cached_property
    def _twins(self) -> list[list[list[int]]]:
        """For each deal, the groups of seats that can swap without changing it."""
        return [
            groups_of(len(self.players), lambda order, deal=deal: swapped(deal, order) == deal)
            for deal in self.deals
        ]

    def _clash(self, last: int) -> list[str]:
        """Facts that no deal fits, of which none can be left out."""
        history = replace(self, turns=self.turns[: last + 1])
        facts = [fact for fact in self.facts if fact.turn is None or fact.turn <= last]
        for fact in facts[::-1]:
            fewer = [other for other in facts if other is not fact]
            if replace(history, facts=fewer)._is_unfit():
                facts = fewer
        found = [f"line {fact.line}: {fact.words}" for fact in sorted(facts, key=_line)]
        if not replace(self, turns=(), facts=facts)._is_unfit():
            found += [turn.words for turn in history.turns[-1:] if turn.words]
        return found

    def _is_unfit(self) -> bool:
        """Whether that can be shown within the limits."""
        try:
            self._run(lambda deal, seat: False)
        except (Unfit, Refused) as outcome:
            return isinstance(outcome, Unfit)
        return False


def state_of(deal: Outcome) -> State:
    assert isinstance(deal.state, State)
    return deal.state


def swapped(deal: Outcome, order: Sequence[int]) -> Outcome:
    """The deal after a swap, which `order` gives as each seat's new place."""
    board, seats = state_of(deal)
    private = {order[seat]: moved(sight, order) for seat, sight in deal.private.items()}
    state = State(board, tuple([seats[seat] for seat in order]))
    return Outcome(state, moved(deal.public, order), private, deal.chance)


def groups_of(seats: int, may_swap: Callable[[Sequence[int]], bool]) -> list[list[int]]:
    """The seats, grouped by a test of the order in which two of them have swapped."""
    groups: list[list[int]] = []
    for seat in range(seats):
        for group in groups:
            order = list(range(seats))
            order[seat], order[group[0]] = group[0], seat
            if may_swap(order):
                group.append(seat)
                break
        else:
            groups.append([seat])
    return groups


def _may_hold(fact: Fact, deal: Outcome, seating: Seating) -> bool:
    seats = [seating[player] for player in fact.players]
    return min(seats) < 0 or fact.fits(deal, *seats)


def _named_by(facts: Collection[Fact]) -> list[int]:
    return [player for fact in facts for player in fact.players]


def _line(fact: Fact) -> int:
    return fact.line
