"""The task that finds a game's value, or the best bounds on it that some attempts prove."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from math import ceil
from typing import Self

from ..contract import Chance, Json, Result, Round, Rounds, Task
from ..game import Game, assumptions_of, game_for
from .budget import ITERATIONS
from .sizes import SMALL, Size
from .waves import Attempt, Solution, solve

STEPS_PER_ITERATION = 200


@dataclass(frozen=True)
class Equilibrium:
    """The good side's chance under optimal play."""

    game: Game
    rules: Mapping[str, Json] = field(default_factory=dict)
    """The setup, as the certificate states it."""
    iterations: int = ITERATIONS
    size: Size = SMALL
    otherwise: Task | None = None
    """What answers instead, if the game takes more than `steps_per_iteration` to unroll."""
    attempts: tuple[Attempt, ...] = ()
    """They run side by side, and each end is the best of theirs. By default, the whole game."""
    steps_per_iteration: int = STEPS_PER_ITERATION
    share: float = 1
    """Of the `iterations`, where each takes longer than most."""

    def or_grown(self, attempt: Attempt) -> Self:
        """For a game whose size is hard to tell: it is built if that is quick, and else grown."""
        grown = replace(self, attempts=(attempt,))
        return replace(self, otherwise=grown, steps_per_iteration=STEPS_PER_ITERATION // 10)

    def rounds(self) -> Rounds[Result]:
        iterations = ceil(self.iterations * self.share)
        steps = None if self.otherwise is None else self.steps_per_iteration * iterations
        found = {attempt: Solution() for attempt in self._attempts()}
        searches = [
            solve(self._game_of(attempt), attempt, solution, iterations, steps)
            for attempt, solution in found.items()
        ]

        def progress() -> Mapping[str, float] | None:
            low, high = (Fraction(self._certificate(found)[end]) for end in ("low", "high"))
            if high - low <= self._gap or any(each.is_out_of_steps for each in found.values()):
                return None
            return {"low": float(low), "high": float(high)}

        yield from _side_by_side(searches, progress)
        if self.otherwise and any(solution.is_out_of_steps for solution in found.values()):
            return (yield from self.otherwise.rounds())
        return self._result(found)

    @property
    def _gap(self) -> float:
        return min((attempt.gap for attempt in self.attempts), default=0)

    def _attempts(self) -> Iterator[Attempt]:
        """Where evil cannot plot as one, the two ends are proved in different games."""
        upper_game = self.game.upper_game()
        for attempt in self.attempts or [Attempt(size=self.size)]:
            if attempt.proves != "both" or upper_game == self.game:
                yield attempt
                continue
            yield replace(attempt, proves="low")
            if upper_game is not None:
                yield replace(attempt, proves="high")

    def _game_of(self, attempt: Attempt) -> Game:
        game = game_for(self.game, "high" if attempt.proves == "high" else "low", attempt.simpler)
        assert game is not None
        return game

    def _certificate(self, found: Mapping[Attempt, Solution]) -> dict[str, Json]:
        lower = {"low": "0", "conventions": None, "mediator": None}
        upper = {"high": str(self.game.ceiling), "evil": None}
        for attempt, solution in found.items():
            proves_low = attempt.proves != "high" and solution.playbooks
            if proves_low and (not lower["mediator"] or solution.low > Fraction(lower["low"])):
                lower = {
                    "low": str(solution.low),
                    "conventions": solution.conventions,
                    "mediator": solution.playbooks,
                    **_if_any(low_game=attempt.simpler, bare=attempt.bare),
                }
            proves_high = attempt.proves != "low" and solution.evil
            if proves_high and solution.high <= Fraction(upper["high"]):
                upper = {
                    "high": str(solution.high),
                    "evil": solution.evil,
                    "most_liars": solution.liars,
                    **_if_any(high_game=attempt.simpler),
                }
        return {"kind": "equilibrium", "format": 2, "rules": self.rules, **lower, **upper}

    def _result(self, found: Mapping[Attempt, Solution]) -> Result:
        certificate = self._certificate(found)
        low, high = Fraction(certificate["low"]), Fraction(certificate["high"])
        if low == high:
            chance = Chance.exact(low, value_of="game", against="any")
        else:
            chance = Chance.bounded(low, high, value_of="game", against="any")
        details = self._advice(found) if high - low > self._gap else None
        assumes = "; ".join(assumptions_of(self.game, certificate))
        text = json.dumps(certificate, separators=(",", ":"))
        columns = {"assumes": assumes} if assumes else {}
        return Result(chance, columns, {}, {"certificate": text.encode()}, details)

    def _advice(self, found: Mapping[Attempt, Solution]) -> str:
        if self.game.upper_game() != self.game:
            return "Evil cannot really plot as one here, so the bounds need not meet."
        if all(at.simpler and each.low == each.high for at, each in found.items()):
            return "Only simpler games were solved, and exactly, so a larger budget will not help."
        return f"task.iterations={4 * self.iterations} may tighten these bounds."


def _if_any(**keys: Json) -> dict[str, Json]:
    return {key: value for key, value in keys.items() if value}


def _side_by_side(
    searches: Sequence[Rounds[None]], progress: Callable[[], Mapping[str, float] | None]
) -> Rounds[None]:
    """Each round joins the next one of each search, until all end or `progress` gives None."""
    waiting = {search: next(search) for search in searches}
    while waiting and (bounds := progress()) is not None:
        rounds = waiting.values()
        left = sum(each.progress.get("components_left", 0) for each in rounds)
        outputs = yield Round(
            [shard for each in rounds for shard in each.shards],
            {**bounds, "components_left": left} if left else bounds,
            sum(each.seconds_later for each in rounds),
        )
        in_turn = iter(outputs)
        for search, last in list(waiting.items()):
            try:
                waiting[search] = search.send(list(islice(in_turn, len(last.shards))))
            except StopIteration:
                del waiting[search]
