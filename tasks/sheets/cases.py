"""One side's tree: a case is what it sees between two of its choices, or one such choice.

All games that read the same in the side's letters are one case.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from ..game import State
from .letters import Colourings, Lettered, lettered
from .moments import CHOICES, Kind, Moment
from .walk import Ending, Paused, Stage, Walk


@dataclass(frozen=True)
class Told:
    """A moment in the side's letters."""

    kind: Kind
    lettered: Lettered
    phase: str = field(default="", compare=False)


class Run(NamedTuple):
    """One game in progress."""

    strays: bool
    colourings: Colourings
    moments: tuple[Moment, ...]
    """What the side has yet to live through before the `stage`."""
    stage: Stage


@dataclass
class Mass:
    """The chance of some games, and the same if evil strays from its strategy."""

    planned: float = 0
    stray: float = 0

    def add(self, game: Run, chance: float) -> None:
        if game.strays:
            self.stray += chance
        else:
            self.planned += chance

    @property
    def rank(self) -> tuple[bool, float]:
        """The likeliest first. Planned lines keep their labels on a sheet that has no others."""
        return not self.planned, -round(self.planned or self.stray, 13)


@dataclass
class Case:
    walk: Walk
    parent: "Case | None" = None
    moments: tuple[Told, ...] = ()
    is_choice: bool = True
    games: dict[Run, float] = field(default_factory=lambda: defaultdict(float))
    mass: Mass = field(default_factory=Mass)

    @property
    def chance(self) -> float | None:
        """Given the parent. Where only a stray evil comes, only the side's own lots have one."""
        assert self.parent is not None
        if whole := self.parent.mass.planned:
            return self.mass.planned / whole
        return self.stray_chance if self.is_choice else None

    @property
    def stray_chance(self) -> float:
        assert self.parent is not None
        return self.mass.stray and self.mass.stray / self.parent.mass.stray

    @cached_property
    def is_sure_win(self) -> bool:
        """Whether this is a choice that wins whatever evil does."""
        if not self.is_choice or self.parent is None:
            return False
        if self.mass.stray and self.walk.lists_every_lie and not self.cases:
            return set(self.endings) == {Ending.GOOD_WINS}
        return all(self.walk.is_sure_win(game.stage) for game in self.games)

    @property
    def follows_sure_win(self) -> bool:
        return self.parent is not None and (self.parent.is_sure_win or self.parent.follows_sure_win)

    @property
    def cases(self) -> Sequence["Case"]:
        """The likeliest first."""
        return self._split[0]

    @property
    def endings(self) -> Mapping[Ending, Mass]:
        """Of the games that end before the side chooses again."""
        return self._split[1]

    @cached_property
    def _split(self) -> tuple[list["Case"], dict[Ending, Mass]]:
        cases: dict[tuple[Told, ...], Case] = {}
        endings: dict[Ending, Mass] = defaultdict(Mass)
        for seen, game, chance in self._sights() if self.is_choice else self._choices():
            if self.is_choice and not game.moments and isinstance(game.stage, Ending):
                endings[game.stage].add(game, chance)
                continue
            if seen not in cases:
                cases[seen] = Case(self.walk, self, seen, not self.is_choice)
            cases[seen].games[game] += chance
            cases[seen].mass.add(game, chance)
        return sorted(cases.values(), key=lambda case: case.mass.rank), endings

    def _sights(self) -> Iterator[tuple[tuple[Told, ...], Run, float]]:
        """Each game, up to the side's next choice or the end. Games that meet go on as one."""
        waiting = [((), game, chance) for game, chance in self.games.items()]
        while waiting:
            met: dict[tuple[tuple[Told, ...], Run], float] = defaultdict(float)
            for seen, game, chance in waiting:
                while game.moments and game.moments[0].kind not in CHOICES:
                    told, game = _through_next_moment(game)
                    seen = *seen, told
                stage = game.stage
                if game.moments or isinstance(stage, Ending) or self.walk.is_choosing(stage):
                    yield seen, _sorted(game), chance
                else:
                    met[seen, _sorted(game)] += chance
            waiting = [
                (seen, after, chance * share)
                for (seen, game), chance in met.items()
                for share, after in self._onward(game)
            ]

    def _choices(self) -> Iterator[tuple[tuple[Told, ...], Run, float]]:
        waiting = list(self.games.items())
        for game, chance in waiting:
            if game.moments:
                told, game = _through_next_moment(game)
                yield (told,), game, chance
            else:
                waiting += [(after, chance * share) for share, after in self._onward(game)]

    def _onward(self, game: Run) -> Iterator[tuple[float, Run]]:
        looks = list(zip(*game.colourings, strict=True))
        for chance, moments, stage in self.walk.onward(game.stage, looks):
            self.walk.steps += len(looks)
            yield chance, Run(game.strays, game.colourings, moments, stage)


def tree(walk: Walk, *, strays: bool) -> Case:
    """The root stands for a choice that has been made: to play."""
    root, state = Case(walk), next(iter(walk.game.deals())).state
    assert isinstance(state, State)
    for is_stray in [False] * (walk.evil is not None) + [True] * strays:
        for chance, moments, stage in walk.starts(strays=is_stray):
            root.games[game := Run(is_stray, ("A" * len(state.seats),), moments, stage)] += chance
            root.mass.add(game, chance)
    return root


def _through_next_moment(game: Run) -> tuple[Told, Run]:
    moment, later = game.moments[0], game.moments[1:]
    in_letters, colourings = lettered(game.colourings, moment.kind, moment.messages)
    told = Told(moment.kind, in_letters, moment.phase)
    return told, Run(game.strays, colourings, later, game.stage)


def _sorted(game: Run) -> Run:
    """With the seats in one order for most games that differ only in that."""
    if game.moments or not isinstance(game.stage, Paused):
        return game
    state, mediator, evil = game.stage
    rows = game.colourings[0], state.seats, mediator.labels, (evil or mediator).labels
    order = _order(tuple(zip(*rows, strict=True)))

    def reordered(row: Sequence[Any]) -> tuple[Any, ...]:
        return tuple([row[seat] for seat in order])

    stage = Paused(
        State(state.board, reordered(state.seats)),
        mediator._replace(labels=reordered(mediator.labels)),
        evil and evil._replace(labels=reordered(evil.labels)),
    )
    colourings = tuple(sorted("".join(reordered(each)) for each in game.colourings))
    return Run(game.strays, colourings, (), stage)


@lru_cache(maxsize=1 << 14)
def _order(columns: tuple[tuple[Any, ...], ...]) -> list[int]:
    return sorted(range(len(columns)), key=lambda seat: repr(columns[seat]))
