"""The moves that are worth trying in one plan."""

from functools import lru_cache

import numpy as np

from ...bounds.worlds import (
    CLAIMANT,
    EVIL,
    FIRST_SEAT,
    SEAT,
    WHO,
    WORD,
    Menus,
    classes_of,
    extensions,
    state_of,
)
from .graph import Graph

Move = tuple[int, ...]


class Moves:
    def __init__(self, graph: Graph, plan: int) -> None:
        self._codes = codes = graph.table.codes
        states = slice(*graph.first_state.all[plan : plan + 2])
        self._worlds, self._weights = graph.worlds.all[states], graph.weights.all[states]
        worlds = self._worlds.tolist()
        self._menus, self._classes = codes.menus(*state_of(worlds[0])), classes_of(worlds[0])
        if self._menus and self._menus[0][0] >> WHO & SEAT:
            forbidden = frozenset().union(*[codes.forbidden(*state_of(world)) for world in worlds])
            self._menus = (
                _without(self._menus, forbidden, self._classes) if forbidden else self._menus
            )

    def plain(self) -> Move:
        """Each answer goes to the seat that is likeliest to be what it is meant for."""
        classes, codes = list(self._classes), self._codes
        seats = self._worlds[:, FIRST_SEAT : FIRST_SEAT + len(classes)]
        by_class = np.bincount(
            classes, (self._weights[:, None] * (seats & EVIL)).sum(axis=0)
        ) / np.bincount(classes)
        suspicions, claims = by_class[classes].tolist(), (seats[0] & CLAIMANT != 0).tolist()

        def merit(part: int) -> float:
            if (seat := (part & SEAT) - 1) < 0:
                return 0.5 if part >> WHO & SEAT else -1.0
            suspicion = suspicions[seat]
            match codes.game.aims.get(codes.words[part >> WORD]):
                case "good":
                    return 1 - suspicion + 0.6 * (claims[seat] and suspicion < 0.9)
                case "unknown":
                    return 0.6 + suspicion * (suspicion < 0.999)
            return suspicion

        move: Move = ()
        for menu in self._menus:
            move += (max(extensions(move, menu, classes), key=merit),)
        return move

    def near(self, move: Move) -> list[Move]:
        """Those that differ from it in one part."""
        move = move[: len(self._menus)]
        return [
            self._tidy((*move[:place], part, *move[place + 1 :]))
            for place, menu in enumerate(self._menus)
            for part in extensions(move, menu, self._classes)
        ]

    def taken_over(self, move: Move, seats: list[int]) -> Move:
        """Another plan's move, given where its seats are here."""
        parts = (
            part >> WORD << WORD | seats[part >> WHO & SEAT] << WHO | seats[part & SEAT]
            for part in filter(None, move)
        )
        return self._tidy(tuple(sorted(parts, key=lambda part: part >> WHO & SEAT)))

    def _tidy(self, move: Move) -> Move:
        """The same move, naming the first seats of each class."""
        seats, classes = {0: 0}, self._classes
        for seat in (part & SEAT for part in move):
            if seat not in seats:
                first = classes.index(classes[seat - 1]) + 1
                seats[seat] = next(at for at in range(first, SEAT) if at not in seats.values())
        return tuple(part & ~SEAT | seats[part & SEAT] for part in move)


@lru_cache(1 << 12)
def _without(menus: Menus, forbidden: frozenset[int], classes: tuple[int, ...]) -> Menus:
    def kind(part: int) -> tuple[int, int]:
        return part >> WHO, classes[(part & SEAT) - 1] if part & SEAT else -1

    barred = set(map(kind, forbidden))
    return tuple(tuple(part for part in menu if kind(part) not in barred) or menu for menu in menus)
