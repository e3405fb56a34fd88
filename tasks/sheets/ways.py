"""All the ways in which a stretch of the mediator's game can go, sorted by evil's choices."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, Generic, TypeAlias, TypeVar

from ..game import Game, Message, State
from ..mediator.silence import Convention, Past, Silence
from ..mediator.turns import Event, Step
from .moments import Narrated

Orders: TypeAlias = tuple[tuple[int, Message], ...]
Chances: TypeAlias = Callable[[Sequence[Event], Sequence[Event]], Sequence[Any]]
"""From the events so far and evil's options, the chance of each."""
Way = TypeVar("Way")


class Ways(Generic[Way]):
    """A tree of evil's events."""

    def __init__(self, ways: Iterable[tuple[Sequence[Event], Way]]) -> None:
        self._ended: list[Way] = []
        later: dict[Event, list[tuple[Sequence[Event], Way]]] = defaultdict(list)
        for events, way in ways:
            if events:
                later[events[0]].append((events[1:], way))
            else:
                self._ended.append(way)
        self._branches = {event: Ways(rest) for event, rest in later.items()}

    def taken(
        self, chances: Chances, before: tuple[Event, ...] = ()
    ) -> Iterator[tuple[float, Way]]:
        """Those that evil's choices lead to, with the chance of these choices."""
        yield from ((1, way) for way in self._ended)
        options = [event for event in self._branches if event.options]
        shares = dict(zip(options, chances(before, options), strict=True)) if options else {}
        for event, branch in self._branches.items():
            if share := float(shares.get(event, 1)):
                for later, way in branch.taken(chances, (*before, event)):
                    yield share * later, way


class Stretches(Silence):
    """The silence and the steps after it, remembered: many games of a tree share one state."""

    def __init__(self, game: Game, pauses_in_public: bool) -> None:
        super().__init__(game)
        self._mediated = mediated = Narrated(game, pauses_in_public=pauses_in_public)
        self.has_menus = cache(lambda state: bool(mediated.menus(state)))
        self.silent, self.steps = cache(self.silent), lru_cache(1 << 12)(self.steps)

    def silent(self, agreed: Convention) -> Ways[tuple[State | bool, Past]]:
        """From the deal to the claims."""
        plays = (each for deal in self.game.deals() for each in self.plays(*self.dealt(deal)))
        kept = ((end, past) for end, past in plays if set(past.needs).issubset(agreed))
        return Ways((past.events, (end, past)) for end, past in kept)

    def steps(self, state: State, move: Orders) -> Ways[Step]:
        """From one move of the mediator to the next."""
        return Ways((step.events, step) for step in self._mediated.steps(state, dict(move)))


stretches_of = lru_cache(maxsize=1)(Stretches)
