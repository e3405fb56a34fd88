"""A `Game` of a user's own, and the mistakes that he may make in it."""

import json
from dataclasses import dataclass
from fractions import Fraction

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.game import GOOD, NOTHING, Game, Message, Outcome, State
from perfectplay.tasks.solver import Equilibrium

GUILTY, INNOCENT = Message("guilty"), Message("innocent")


@dataclass(frozen=True)
class Search(Game):
    """A guard searches one player, and then good arrests one. There is one thief."""

    players: int = 4
    mistake: str = ""

    @property
    def active_cards(self):
        return frozenset() if self.mistake == "inactive" else frozenset(["guard"])

    def deals(self):
        seats = ("guard", "thief") + ("guest",) * (self.players - 2)
        deal = Outcome(State("search", seats), private={0: Message("guard")})
        return [deal] * (1 + (self.mistake == "deals"))

    def is_evil(self, record):
        return record == "thief"

    def questions(self, state):
        if state.board == "arrest":
            return {GOOD: [Message.about("arrest", seat) for seat in range(self.players)]}
        guard = state.seats.index("guard")
        return {guard: self.might_be_asked(state, guard, "guard")}

    def might_be_asked(self, state, seat, card):
        others = (other for other in range(self.players) if other != seat)
        return [Message.about("search", at) for at in others] if state.board == "search" else ()

    def might_learn(self, state, seat, card):
        return (NOTHING,) if self.mistake == "unlisted" else (GUILTY, INNOCENT)

    def step(self, state, answers):
        [(who, answer)] = answers.items()
        found = self.is_evil(state.seats[answer.seats[0]])
        if who == GOOD:
            return [Outcome(found)]
        news = {who: GUILTY if found else INNOCENT}
        return [Outcome(state._replace(board="arrest"), private=news)] * (
            1 + (self.mistake == "step")
        )


def certificate_of(game):
    return compute(Equilibrium(game)).files["certificate"]


def test_a_game_with_orders_and_reports_has_its_value_by_hand():
    # If the thief keeps quiet, the search finds him a third of the time, and else leaves a toss. To
    # pose as the guard is worse: half the time he is sent to search the true one, and cannot tell.
    assert compute(Equilibrium(Search())).chance.fraction == Fraction(2, 3)
    assert "exactly 2/3" in verify(certificate_of(Search()), Search())


def test_a_certificate_is_checked_against_the_game_that_is_given():
    with pytest.raises(Rejected, match=r"call verify\(certificate, game\)"):
        verify(certificate_of(Search()))
    with pytest.raises(Rejected):
        verify(certificate_of(Search()), Search(players=5))


def test_a_stated_bound_cannot_keep_the_checker_busy():
    forged = json.loads(certificate_of(Search())) | {"low": "1e999999999"}
    with pytest.raises(Rejected, match="malformed"):
        verify(json.dumps(forged).encode(), Search())


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (Search(mistake="inactive"), "`active_cards` does not list"),
        (Search(mistake="unlisted"), "`might_learn` does not list"),
        (Search(mistake="deals"), "chances of the deals"),
        (Search(mistake="step"), "chances of a step's outcomes"),
        (Search(players=27), "at most 26 seats"),
    ],
)
def test_a_mistake_in_the_rules_is_named_and_gives_no_number(game, message):
    with pytest.raises(ValueError, match=message):
        compute(Equilibrium(game))
