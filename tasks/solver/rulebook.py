"""A game's rules as the solver uses them: remembered, without the dead, and through evil's eyes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias
from zlib import crc32

from .game import Game, State, Step
from .histories import Script
from .symmetry import Colouring, refine_all, reorder, symmetries

Situation: TypeAlias = tuple[Colouring, State]
"""A state, with evil's colouring of its seats."""

Belief: TypeAlias = tuple[tuple[int, Situation], ...]
"""Each history of evil and situation that the mediator holds possible, sorted."""

CACHED = 1 << 19


class Rulebook:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.steps = lru_cache(CACHED)(self._find_steps)
        self.advance = lru_cache(CACHED)(self._find_situations)
        self._is_sure: dict[Belief, bool] = {}

    def wins_for_sure(self, states: Iterable[State]) -> bool:
        known = relabelled([(0, ("", state)) for state in states])[0]
        if (sure := self._is_sure.get(known)) is None:
            states = [state for _, (_, state) in known]
            moves = self.game.moves(states, 0)
            sure = self._is_sure[known] = any(self._is_safe(states, move) for move in moves)
        return sure

    def _is_safe(self, states: Sequence[State], move: str) -> bool:
        seen = defaultdict(set)
        for state in states:
            steps = self.steps(state, move)
            if not steps or any(step.outcome is False for step in steps):
                return False
            for step in steps:
                if isinstance(step.outcome, State):
                    seen[step.observation].add(step.outcome)
        return all(map(self.wins_for_sure, seen.values()))

    def _find_steps(self, state: State, move: str) -> list[Step]:
        """The steps with the dead removed, or none if evil wins whatever it chooses."""
        steps = list(self.game.steps(state, move))
        if all(step.outcome is False for step in steps):
            return []
        return [
            step._replace(outcome=_reordered(("", step.outcome), _living(state, step.dead))[1])
            if step.dead and isinstance(step.outcome, State)
            else step
            for step in steps
        ]

    def _find_situations(
        self, start: Colouring, state: State, move: str
    ) -> list[tuple[Script, Situation | bool, str]]:
        found = []
        for events, outcome, observation, dead in self.steps(state, move):
            colouring, script = start, []
            for markings, chosen in events:
                key, finer = refine_all(colouring, markings)
                script.append((key, chosen and symmetries(colouring) // symmetries(finer)))
                colouring = finer
            if not isinstance(outcome, bool):
                outcome = reorder(colouring, _living(state, dead)) if dead else colouring, outcome
            found.append((tuple(script), outcome, observation))
        return found


rulebook_of = lru_cache(maxsize=1)(Rulebook)


def relabelled(belief: Iterable[tuple[int, Situation]]) -> tuple[Belief, tuple[int, ...]]:
    """A belief with its seats in a standard order, and that order.

    Seats are sorted by a hash of all that the belief says of them. Where two different seats tie,
    one belief may keep two forms, which costs time and no accuracy.
    """
    belief, hashes, seats = list(belief), 0, 0
    for history, situation in belief:
        packed, seats = _seat_hashes(situation)
        hashes += packed * ((history + 1) * 0x9E3779B1 >> 8 & 0xFFFFFF)
    by_seat = memoryview(hashes.to_bytes(8 * seats, "little")).cast("Q")
    order = tuple(sorted(range(seats), key=by_seat.__getitem__))
    return tuple(sorted([(history, _reordered(at, order)) for history, at in belief])), order


@lru_cache(CACHED)
def _seat_hashes(situation: Situation) -> tuple[int, int]:
    """24 bits for each seat, 64 bits apart so that one addition sums them all; and the seats."""
    colouring, (_, markings) = situation
    columns = list(zip(*markings, *filter(None, [colouring]), strict=True))
    whole = crc32("".join(sorted(map("".join, columns))).encode())
    hashes = [crc32("".join(column).encode(), whole) ** 2 >> 20 & 0xFFFFFF for column in columns]
    return sum(value << 64 * seat for seat, value in enumerate(hashes)), len(columns)


@lru_cache(CACHED)
def _reordered(situation: Situation, order: tuple[int, ...]) -> Situation:
    colouring, (phase, markings) = situation
    state = State(phase, tuple([reorder(marking, order) for marking in markings]))
    return colouring and reorder(colouring, order), state


def _living(state: State, dead: Sequence[int]) -> tuple[int, ...]:
    return tuple(seat for seat in range(len(state.markings[0])) if seat not in dead)
