"""The five quests with the Lady of the Lake, and simpler games that bound their value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ..game import End, Game, Message, Outcome, State
from .game import LOST, SCORES, WON, Avalon, Stage
from .roles import ROLES
from .rules import LADY_AFTER


@dataclass(frozen=True)
class WithLady(Avalon):
    """All five quests."""

    without_lady: Avalon = field(kw_only=True)
    """Good can always ask for examinations at random, and pay them no heed."""

    def simpler_games(self, end: End) -> Mapping[str, Game]:
        if end == "low":
            plain = tuple("minion" if ROLES[card].is_evil else "servant" for card in self.cards)
            unheeded = Unheeded(plain, self.stages, self.lady)
            return {"without_lady": self.without_lady} | (
                {"without_claims": unheeded} if "merlin" in self.cards else {}
            )
        return {} if self.upper_game() is None else {"three_fails": self._three_fails()}

    def _three_fails(self) -> Avalon:
        """Evil passes quests 1 and 4, and gives up if another one passes.

        It takes no notice of those two teams, so here they are empty.
        """
        second, third, fifth = (self.stages[SCORES.index(at)] for at in ((1, 0), (1, 1), (2, 2)))
        stages = (
            Stage(size=0, fails=1, passed=1, failed=LOST),
            second._replace(passed=WON, failed=2),
            third._replace(passed=WON, failed=3),
            Stage(size=0, fails=1, passed=4, failed=LOST),
            fifth,
        )
        return Avalon(self.cards, stages, lady=LADY_AFTER)


@dataclass(frozen=True)
class Unheeded(Avalon):
    """Good plays as if it had no roles, so evil can only name Merlin at random."""

    def step(self, state: State, answers: Mapping[int, Message]) -> list[Outcome]:
        [outcome] = super().step(state, answers)
        if outcome.state is not True:
            return [outcome]
        found = Fraction(1, self.cards.count("servant"))
        return [outcome._replace(chance=1 - found), outcome._replace(state=False, chance=found)]
