"""The tasks `play`, `simulate` and `exploit`, for optimal play or a policy on either side."""

import json
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Literal

from ..contract import Chance, Cost, Json, OwnClass, Refused, Result, Round, Rounds, Task, digest
from ..game import SEATS, Game, State
from ..sampling import Sample, Simulation
from ..solver.budget import Budget
from ..strategies import Evil, Mediator, strategies_of
from ..wording import Wording, listed
from .best_response import BestResponse
from .matches import Remembered, play_one
from .moderator import Referee, Side
from .policy import Following
from .sides import ByLot, Honest, OptimalEvil, OptimalGood
from .story import Story

OPPONENTS = ("equilibrium", "random", "honest")
MOST_PLAYS = 200_000
"""The ways in which a game may go, if a best response is to try them all."""


@dataclass(frozen=True, kw_only=True)
class Play(Budget):
    opponent: str | OwnClass | None = None
    """One of `OPPONENTS`, or a policy. By default the first that the venue offers."""


@dataclass(frozen=True, kw_only=True)
class Simulate(Sample, Play):
    def __post_init__(self) -> None:
        Sample.__post_init__(self)
        Play.__post_init__(self)


@dataclass(frozen=True, kw_only=True)
class Exploit(Play):
    pass


@dataclass(frozen=True, kw_only=True)
class OwnPolicy:
    name = "policy"
    policy: OwnClass | None = None

    def __post_init__(self) -> None:
        if self.policy is None:
            raise Refused("strategy.policy=null: give the class that plays good, as module.Class")


@dataclass(frozen=True)
class Venue:
    """A game as it is solved. A subclass says how it is spoken of, and played if that differs."""

    game: Game
    wording: ClassVar[Wording] = Wording()

    @property
    def opponents(self) -> tuple[str, ...]:
        has_plan = self.game.upper_game() or self.game.simpler_games("high")
        return OPPONENTS if has_plan else OPPONENTS[1:]

    def rules(self, game: Game) -> Game:
        """As they are played, given the game that the strategies are for."""
        return game

    def good(self, mediator: Mediator) -> Side:
        return OptimalGood(mediator)

    def evil(self, evil: Evil) -> Side:
        return OptimalEvil(evil)

    def honest(self) -> Side:
        return Honest()

    def setup(self) -> str:
        """What all know before the deal, to follow "play"."""
        return str(self.game)

    def story(self, side: Literal["good", "evil"] | None = None) -> Story:
        state = next(iter(self.game.deals())).state
        assert isinstance(state, State)
        return Story(
            self.wording, f"{listed(SEATS[: len(state.seats)])} play {self.setup()}.", side
        )


@dataclass(frozen=True)
class Match:
    """Two sides at a venue. It is a `Sampler`."""

    kind = "refereed_games"
    version = 1

    venue: Venue
    policy: OwnClass | None
    """None for optimal play."""
    opponent: str | OwnClass
    certificate: str = field(default="", repr=False)
    """Only if a side plays from it."""

    @property
    def has_policy(self) -> bool:
        return self.policy is not None or isinstance(self.opponent, OwnClass)

    def referee(self) -> Referee:
        venue, game = self.venue, self.venue.game
        mediator, strategy = _read(game, self.certificate) if self.certificate else (None, None)
        if self.policy:
            good = Following(self.policy.load(), venue.story("good"))
        else:
            good = venue.good(mediator) if mediator else ByLot()
        if isinstance(self.opponent, OwnClass):
            evil = Following(self.opponent.load(), venue.story("evil"))
        elif self.opponent == "equilibrium" and strategy:
            evil, game = venue.evil(strategy), strategy.game
        else:
            evil = venue.honest() if self.opponent == "honest" else ByLot()
        in_public = any(each and each.pauses_in_public for each in (mediator, strategy))
        return Referee(venue.rules(game), good, evil, pauses_in_public=in_public)

    def seconds_per_game(self) -> float:
        return 1e-3 if self.has_policy else 3e-5

    def wins(self, stream: int, first: int, count: int) -> int:
        randoms = (Random(stream << 64 | game).random for game in range(first, first + count))
        if not self.has_policy:
            return sum(map(_remembered(self).play, randoms))
        referee = self.referee()
        return sum(play_one(referee, random) for random in randoms)


@lru_cache(maxsize=1)
def _read(game: Game, certificate: str) -> tuple[Mediator | None, Evil | None]:
    return strategies_of(game, json.loads(certificate))


@lru_cache(maxsize=1)
def _remembered(match: Match) -> Remembered:
    return Remembered(match.referee())


@dataclass(frozen=True)
class Transcript:
    kind = "refereed_transcript"
    version = 3

    match: Match
    seed: int

    def cost(self) -> Cost:
        return Cost(0.1)

    def run(self) -> Json:
        venue, log = self.match.venue, []
        # Only the game is mixed in, so that one seed gives all sides the same deal.
        random = Random(digest(venue.game, self.seed)).random
        has_won = play_one(self.match.referee(), random, log)
        return has_won, venue.story().transcript(log, has_won)


@dataclass(frozen=True)
class Response:
    """Gives good's chance when the other side responds best to a policy."""

    kind = "best_response"
    version = 1

    venue: Venue
    policy: OwnClass
    side: Literal["good", "evil"]

    def search(self) -> BestResponse:
        following = Following(self.policy.load(), self.venue.story(self.side), is_exact=True)
        rules = self.venue.rules(self.venue.game)
        return BestResponse(rules, following, is_evil=self.side == "evil")

    def refuse_if_large(self) -> None:
        if (plays := self.search().plays()) > MOST_PLAYS:
            raise Refused(
                f"task=exploit: with {self.policy.name} this game can go in about {plays:.0e} "
                f"ways, and the most is {MOST_PLAYS:,}; take fewer players, a policy that draws "
                "among fewer moves, or task=simulate"
            )

    def cost(self) -> Cost:
        return Cost(5)

    def run(self) -> Json:
        return str(self.search().good_win_chance())


@dataclass(frozen=True)
class Refereed:
    """`solver` gives the game's certificate. The type of `task` says what is to be done."""

    venue: Venue
    solver: Task
    task: Play
    seed: int = 0
    policy: OwnClass | None = None

    def __post_init__(self) -> None:
        opponent = self.task.opponent
        for key, own in (("strategy.policy", self.policy), ("task.opponent", opponent)):
            if isinstance(own, OwnClass) and not _is_policy(own.load()):
                raise Refused(f"{key}={own.name}: give a class with a method choose(self, view)")
        if isinstance(opponent, str) and opponent not in self.venue.opponents:
            why = ", as evil cannot plot as one here" * (opponent in OPPONENTS)
            raise Refused(
                f"task.opponent={opponent}: give {', '.join(self.venue.opponents)}, or a class of "
                f"your own as module.Class{why}"
            )
        if isinstance(self.task, Exploit):
            self._response().refuse_if_large()
        if isinstance(self.task, Simulate):
            self._simulation(self._match(), self.task)

    def _response(self) -> Response:
        if self.venue.game.upper_game() != self.venue.game:
            raise Refused("task=exploit: evil cannot plot as one here; use task=simulate")
        match self.policy, self.task.opponent:
            case OwnClass() as own, None:
                return Response(self.venue, own, "good")
            case None, OwnClass() as own:
                return Response(self.venue, own, "evil")
        raise Refused(
            "task=exploit measures one class of your own: give either strategy=policy "
            "strategy.policy=module.Class for good, or task.opponent=module.Class for evil"
        )

    def _match(self) -> Match:
        return Match(self.venue, self.policy, self.task.opponent or self.venue.opponents[0])

    def _simulation(self, match: Match, sample: Sample) -> Simulation:
        against = match.opponent if isinstance(match.opponent, str) else match.opponent.name
        return Simulation(
            sampler=match, sample=sample, seed=self.seed, value_of="strategy", against=against
        )

    def rounds(self) -> Rounds[Result]:
        if isinstance(self.task, Exploit):
            return (yield from self._exploit())
        match, columns, files = self._match(), {}, {}
        if self.policy is None or match.opponent == "equilibrium":
            solved = yield from self.solver.rounds()
            files, columns = {"certificate": solved.files["certificate"]}, _value_columns(solved)
            text = files["certificate"].decode()
            # It has no strategy for evil if any play keeps the upper bound.
            if match.opponent == "equilibrium" and not json.loads(text).get("evil"):
                match = replace(match, opponent="random")
            if self.policy is None or match.opponent == "equilibrium":
                match = replace(match, certificate=text)
        if isinstance(self.task, Simulate):
            result = yield from self._simulation(match, self.task).rounds()
            return replace(result, columns={**result.columns, **columns}, files=files)
        [(has_won, transcript)] = yield Round([Transcript(match, self.seed)])
        if match.opponent != self._match().opponent:
            transcript += "\nEvil played at random, as the certificate has no strategy for it."
        return Result(None, {"good_wins": has_won}, files=files, details=transcript)

    def _exploit(self) -> Rounds[Result]:
        [text] = yield Round([response := self._response()])
        solved = yield from self.solver.rounds()
        chance, ends = Fraction(text), json.loads(solved.files["certificate"])
        sign = 1 if self.policy else -1
        least, most = sorted(max(0, sign * (Fraction(ends[at]) - chance)) for at in ("low", "high"))
        columns = {"exploitability": float(least), "exploitability_high": float(most)}
        exact = (
            Chance.exact(chance, value_of="strategy", against="any")
            if self.policy
            else Chance.exact(chance, value_of="game", against=response.policy.name)
        )
        return Result(exact, columns | _value_columns(solved))


def _is_policy(loaded: object) -> bool:
    return isinstance(loaded, type) and callable(getattr(loaded, "choose", None))


def _value_columns(solved: Result) -> dict[str, Any]:
    assert solved.chance is not None
    assumes = {key: value for key, value in solved.columns.items() if key == "assumes"}
    return {"value_low": solved.chance.low, "value_high": solved.chance.high, **assumes}
