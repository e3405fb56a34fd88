"""The rest of a game, from the deals that fit its history.

Those who have left get no seat. The first public message gives one mark to each group of players
whom the facts leave alike, so the solver shuffles only within those groups.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ..contract import InputFile, Refused
from ..game import CLAIMED, NOTHING, Game, Message, Outcome, State, Variant
from ..mediator.silence import card_of
from ..wording import Wording
from .history import UNSEATED, History, World, groups_of, state_of, swapped

ASSUMPTIONS = (
    "every deal that fits the position is equally likely",
    "good players told the truth",
    "both sides play optimally from here",
)


class Start(NamedTuple):
    """A deal among those who are left, without its chance."""

    state: State
    sights: tuple[Message, ...]
    """What each seat knows in private."""

    @classmethod
    def of(cls, deal: Outcome) -> "Start":
        seats = range(len(state_of(deal).seats))
        return cls(state_of(deal), tuple(deal.private.get(seat, NOTHING) for seat in seats))

    def deal(self, public: Message = NOTHING, chance: Fraction | int = 1) -> Outcome:
        private = {seat: sight for seat, sight in enumerate(self.sights) if sight != NOTHING}
        return Outcome(self.state, public, private, chance)


class Fit(NamedTuple):
    """All that the facts settle before anybody plays on."""

    players: Sequence[str]
    evil_chances: Sequence[Fraction]
    """For each player."""
    names: Sequence[str]
    """For each seat from here on."""
    deals: Sequence[Outcome]
    is_opening: bool


@dataclass(frozen=True)
class Position(Variant):
    """`game`, resumed after what `file` says has happened."""

    file: InputFile

    @abstractmethod
    def history(self) -> History: ...

    @property
    @abstractmethod
    def wording(self) -> Wording: ...

    def resumed(self, states: Collection[State]) -> Sequence[State]:
        """The equally likely states to go on from, of those in which one deal may be by now."""
        return list(states)

    def recalled(self, record: Hashable) -> Sequence[str]:
        """What a player knows of his own record, beyond his card."""
        return ()

    @property
    def fit(self) -> Fit:
        return _fit(self)

    def taken_apart(self, claim: Message) -> tuple[Message, list[str]]:
        """The card that it claims, and in words what it recalls of the past."""
        card, *recalled = claim.word.split("/")
        return claim._replace(word=card), [
            f"knows {self.fit.players[int(player)]}" if player else f"{thing} spent"
            for thing, _, player in (word.partition("=") for word in recalled)
        ]

    def deals(self) -> Iterable[Outcome]:
        return self.fit.deals

    def upper_game(self) -> Game | None:
        return (upper := self.game.upper_game()) and replace(self, game=upper)

    @property
    def ceiling(self) -> Fraction:
        return self.game.ceiling

    @property
    def assumptions(self) -> Sequence[str]:
        return [*ASSUMPTIONS, *self.game.assumptions]


@lru_cache(maxsize=64)
def _fit(position: Position) -> Fit:
    history = position.history()
    counts = history.worlds()
    whole = sum(count * history.deals[world.deal].chance for world, count in counts.items())
    worlds = {
        _all_seated(world): Fraction(count * history.deals[world.deal].chance, whole)
        for world, count in counts.items()
    }
    first = next(iter(counts))
    unnamed = [player for player, seat in enumerate(first.seating) if seat == UNSEATED]
    records = next(iter(first.states)).seats
    seats = enumerate(_all_seated(first).seating)
    living = [player for player, seat in seats if seat >= 0 and records[seat]]

    evil = [Fraction(0)] * len(history.players)
    for (deal, seating, _), chance in worlds.items():
        for player, seat in enumerate(seating):
            if seat >= 0 and position.is_evil(state_of(history.deals[deal]).seats[seat]):
                evil[player] += chance
        if any(seating[player] in history.deals[deal].public.seats for player in unnamed):
            raise Refused(
                f"game.position={history.file}: the deal shows a player's role to everybody; say "
                "whose it is, as in `known: {Ann: innocent child}`"
            )
    shared = sum(evil[player] for player in unnamed) / Fraction(len(unnamed) or 1)
    evil = [shared if player in unnamed else chance for player, chance in enumerate(evil)]

    starts = _with_evils_memory(position, _starts(position, history, worlds, living))
    public = _groups(
        position, starts, [seat for seat, player in enumerate(living) if player not in unnamed]
    )
    deals = [start.deal(public, chance) for start, chance in starts.items()]
    names = [history.players[player] for player in living]
    return Fit(history.players, evil, names, deals, not history.turns and not history.facts)


def _all_seated(world: World) -> World:
    """In any order, as those who get their seats here are shuffled later."""
    records = next(iter(world.states)).seats
    free = (seat for seat, record in enumerate(records) if record and seat not in world.seating)
    return world._replace(
        seating=tuple(next(free) if at == UNSEATED else at for at in world.seating)
    )


def _starts(
    position: Position, history: History, worlds: Mapping[World, Fraction], living: Sequence[int]
) -> Iterator[tuple[Start, tuple, Fraction]]:
    """Each with what evil knows of those who have left, and its chance."""
    for (number, seating, states), chance in worlds.items():
        deal, places = history.deals[number], {seating[at]: to for to, at in enumerate(living)}
        gone = {seat: player for player, seat in enumerate(seating) if player not in living}
        evil = [
            seat for seat, record in enumerate(state_of(deal).seats) if position.is_evil(record)
        ]
        memory = tuple((gone[seat], deal.private[seat].word) for seat in gone if seat in evil)
        for state in (resumed := position.resumed(states)):
            sights = []
            for seat in places:
                card, marks = deal.private.get(seat, NOTHING)
                words = [card, *position.recalled(state.seats[seat])]
                words += sorted(f"{mark}={gone[at]}" for at, mark in marks if at in gone)
                seen = {places[at]: mark for at, mark in marks if at in places}
                sights.append(Message.marking("/".join(words), seen))
            later = State(state.board, tuple(state.seats[seat] for seat in places))
            yield Start(later, tuple(sights)), memory, chance / len(resumed)


def _with_evils_memory(
    game: Game, starts: Iterable[tuple[Start, tuple, Fraction]]
) -> dict[Start, Fraction]:
    """Evil knows which of the dead were its own. Where that says more, its cards get a number."""
    beliefs = defaultdict(lambda: defaultdict(Fraction))
    for start, memory, chance in starts:
        seats = enumerate(zip(start.state.seats, start.sights, strict=True))
        team = tuple((seat, sight) for seat, (record, sight) in seats if game.is_evil(record))
        beliefs[team, memory][start] += chance
    kinds, found = defaultdict(dict), defaultdict(Fraction)
    for (team, _), belief in beliefs.items():
        whole = sum(belief.values())
        shares = frozenset((start, chance / whole) for start, chance in belief.items())
        number = kinds[team].setdefault(shares, len(kinds[team]))
        cards = {seat: Message(f"{sight.word}#v{number}") for seat, sight in team if number}
        for start, chance in belief.items():
            sights = tuple(cards.get(seat, sight) for seat, sight in enumerate(start.sights))
            found[start._replace(sights=sights)] += chance
    return found


def _groups(game: Game, starts: Mapping[Start, Fraction], named: Sequence[int]) -> Message:
    """A mark for each named seat. Two share one if to swap them changes no chance."""
    order = list(range(len(next(iter(starts)).sights)))

    def may_swap(among_named: Sequence[int]) -> bool:
        for seat, other in zip(named, among_named, strict=True):
            order[seat] = named[other]
        return all(starts.get(Start.of(swapped(at.deal(), order))) == starts[at] for at in starts)

    def has_claimed(seat: int) -> bool:
        sights = [at.sights[seat] for at in starts if not game.is_evil(at.state.seats[seat])]
        return NOTHING not in sights and len(set(map(card_of, sights))) == 1

    marks = {
        named[at]: f"{number}{CLAIMED * has_claimed(named[at])}"
        for number, group in enumerate(groups_of(len(named), may_swap))
        for at in group
    }
    return Message.marking("", marks)
