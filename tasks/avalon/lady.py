"""The five quests with the Lady of the Lake, and simpler games that bound their value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import ClassVar, Self

from ..game import EVIL, GOOD, End, Game, Message, Outcome, Questions, State
from .game import (
    HOLDS,
    LOST,
    SCORES,
    WON,
    Avalon,
    Board,
    Stage,
    sets_of,
    with_tokens,
    without_tokens,
)
from .oberon import LoneOberonWithLady
from .roles import ROLES
from .rules import LADY_AFTER

TRUST, SEAT, WAIVE = "trust", "seat", Message("waive")


@dataclass(frozen=True)
class WithLady(Avalon):
    """All five quests."""

    without_lady: Avalon = field(kw_only=True)
    """Good can always ask for examinations at random, and pay them no heed."""

    def simpler_games(self, end: End) -> Mapping[str, Game]:
        if end == "low":
            plain = tuple("minion" if ROLES[card].is_evil else "servant" for card in self.cards)
            unheeded = Unheeded(plain, self.stages, self.lady)
            hasty = WithShortcuts(self.cards, self.stages, self.lady)
            with_merlin = {"without_claims": unheeded, "with_shortcuts": hasty}
            # Only its size tells a first guess from the first quest's team.
            if self.without_lady.stages[0].size > self.stages[0].size:
                with_merlin["seated_by_evil"] = SeatedByEvil.of(self)
            return {"without_lady": self.without_lady} | (
                with_merlin if "merlin" in self.cards else {}
            )
        if "oberon" not in self.cards:
            return {"three_fails": Avalon(self.cards, self._three_fails(), LADY_AFTER)}
        if "merlin" in self.cards:
            return {}
        lone = partial(LoneOberonWithLady, self.cards, in_full=True)
        return {
            "oberon_fails": lone(self.stages, self.lady),
            "oberon_fails_three": lone(self._three_fails(), LADY_AFTER),
        }

    def _three_fails(self) -> tuple[Stage, ...]:
        """Evil passes quests 1 and 4, and gives up if another one passes.

        It takes no notice of those two teams, so here they are empty.
        """
        second, third, fifth = (self.stages[SCORES.index(at)] for at in ((1, 0), (1, 1), (2, 2)))
        return (
            Stage(size=0, fails=1, passed=1, failed=LOST),
            second._replace(passed=WON, failed=2),
            third._replace(passed=WON, failed=3),
            Stage(size=0, fails=1, passed=4, failed=LOST),
            fifth,
        )


@dataclass(frozen=True)
class Unheeded(Avalon):
    """Good plays as if it had no roles, so evil can only name Merlin at random."""

    def step(self, state: State, answers: Mapping[int, Message]) -> list[Outcome]:
        [outcome] = super().step(state, answers)
        if outcome.state is not True:
            return [outcome]
        found = Fraction(1, self.cards.count("servant"))
        return [outcome._replace(chance=1 - found), outcome._replace(state=False, chance=found)]


@dataclass(frozen=True)
class WithShortcuts(Avalon):
    """Good may also leave the rest to lots, which show evil nothing, in one move.

    To `waive` the Lady is to have anybody examined from now on, and pay no heed. To `trust` as many
    players as are good is to do that too, and draw every further team from among them. That is
    offered only where so many players are enough for every quest.
    """

    calm: ClassVar[float] = 0.975

    def questions(self, state: State) -> Questions:
        questions = super().questions(state)
        if GOOD not in questions:
            return questions
        are_enough = all(stage.size - self.good < stage.fails for stage in self.stages)
        trusts = sets_of(TRUST, len(state.seats), self.good) if are_enough else []
        return {GOOD: [*questions[GOOD], *trusts, *[WAIVE] * (state.board.phase == "lady")]}

    def _after(self, state: State, answer: Message) -> State | bool:
        if answer.word == TRUST:
            is_right = not any(self.is_evil(state.seats[seat]) for seat in answer.seats)
            return self._begun(WON if is_right else LOST, state.seats)
        if answer == WAIVE:
            return State(Board(state.board.stage), without_tokens(state.seats))
        return super()._after(state, answer)


@dataclass(frozen=True)
class SeatedByEvil(WithShortcuts):
    """Evil picks the Lady's first holder when she is first used.

    It could draw him by lot before it lies, so good gains nothing. But evil then has one view when
    it lies, and the game falls into components as it does without her. In most of them good needs
    no Lady. It `allows` a first team as large as the first of the `guesses`, which goes on with
    that game, in stages that follow those of the five quests.
    """

    guesses: Avalon = field(kw_only=True)

    @classmethod
    def of(cls, game: WithLady) -> Self:
        def moved(stage: int) -> int:
            return stage if stage in (WON, LOST) else stage + len(SCORES)

        more = (
            stage._replace(passed=moved(stage.passed), failed=moved(stage.failed))
            for stage in game.without_lady.stages
        )
        return cls(game.cards, (*game.stages, *more), game.lady, guesses=game.without_lady)

    @property
    def core(self) -> Game:
        return self.guesses

    def deals(self) -> Iterator[Outcome]:
        yield self.deal(self.cards)

    def questions(self, state: State) -> Questions:
        if state.board.phase == "seating":
            return {EVIL: sets_of(SEAT, len(state.seats), 1)}
        return super().questions(state)

    def stage_for(self, stage: int, team: Message) -> int:
        is_guess = stage == 0 and len(team.seats) >= self.guesses.stages[0].size
        return len(SCORES) if is_guess else stage

    def _after(self, state: State, answer: Message) -> State | bool:
        (stage, phase, _), seats = state
        if phase == "seating":
            return State(Board(stage, "lady"), with_tokens(seats, {answer.seats[0]: HOLDS}))
        if phase == "team":
            state = State(Board(self.stage_for(stage, answer)), seats)
        return super()._after(state, answer)

    def _begun(self, stage: int, seats: tuple[str, ...]) -> State | bool:
        if stage in self.lady and sum(SCORES[stage]) == LADY_AFTER[0]:
            return State(Board(stage, "seating"), seats)
        return super()._begun(stage, seats)
