"""Each end of the bounds may come from a simpler game, and the checker follows."""

import json
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.game import Avalon
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.mafia.rules import Mafia, Village
from perfectplay.tasks.solver.solve import Attempt, Equilibrium


def five_with(*roles):
    return reduced(Table(players=5, roles=("merlin", *roles)))


MORDRED = five_with("mordred")
VALUE = Fraction(731, 1782)  # This and the other values are those of Carminati and others.


@dataclass(frozen=True)
class Nested(Avalon):
    def simpler_games(self, end):
        if end == "low":
            return {"blind": five_with("mordred", "mordred")}
        return {"seeing": five_with()}


NESTED = Nested(MORDRED.cards, MORDRED.stages)


def certificate_of(game, *attempts):
    return json.loads(compute(Equilibrium(game, attempts=attempts)).files["certificate"])


def check(certificate, game):
    return verify(json.dumps(certificate).encode(), game)


@pytest.fixture(scope="module")
def from_simpler_games():
    return certificate_of(NESTED, Attempt("low", "blind"), Attempt("high", "seeing"))


def test_each_end_is_checked_in_the_game_that_it_names(from_simpler_games):
    assert "between 5/18 and 2/3" in check(from_simpler_games, NESTED)


def test_a_game_cannot_be_named_for_the_wrong_end(from_simpler_games):
    with pytest.raises(Rejected, match="low_game is seeing, which is not known to bound"):
        check(from_simpler_games | {"low_game": "seeing"}, NESTED)


def test_a_name_is_checked_even_where_its_side_has_no_strategy(from_simpler_games):
    with pytest.raises(Rejected, match="high_game is blind, which is not known to bound"):
        check(from_simpler_games | {"evil": None, "high_game": "blind"}, NESTED)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *product(["low_game", "high_game"], [0, False, [], ""]),
        *product(["most_liars"], [True, -1, 10**30, "2", None]),
        *product(["bare"], ["", {}, None, ["ab"], [["merlin", "merlin"]], [[[1], [2]]]]),
    ],
)
def test_an_optional_key_takes_only_values_of_its_kind(from_simpler_games, key, value):
    with pytest.raises(Rejected, match=key):
        check(from_simpler_games | {key: value}, NESTED)


@pytest.mark.parametrize(
    "keys", [{"simpler": "blind"}, {"most_liars": 1}, {"proves": "low", "most_liars": 1}]
)
def test_no_attempt_claims_an_end_that_its_game_does_not_bound(keys):
    with pytest.raises(ValueError, match="only"):
        Attempt(**keys)


def test_the_best_attempt_gives_each_end():
    certificate = certificate_of(NESTED, Attempt("low", "blind"), Attempt())
    assert "low_game" not in certificate
    assert f"exactly {VALUE}" in check(certificate, NESTED)


def test_without_a_strategy_evil_names_merlin_at_random():
    certificate = certificate_of(MORDRED, Attempt("low"))
    assert certificate["evil"] is None
    assert f"between {VALUE} and 2/3" in check(certificate, MORDRED)
    with pytest.raises(Rejected, match="concedes 2/3"):
        check(certificate | {"high": "1/2"}, MORDRED)


def test_evil_with_few_liars_proves_an_upper_bound_alone():
    certificate = certificate_of(MORDRED, Attempt("high", most_liars=1))
    assert f"between 0 and {VALUE}" in check(certificate, MORDRED)
    with pytest.raises(Rejected, match="concedes"):
        check(certificate | {"most_liars": 0}, MORDRED)


def test_bare_claims_lower_only_the_lower_bound():
    bare = tuple((("merlin",) * claims, ("merlin",)) for claims in (2, 3))
    certificate = certificate_of(MORDRED, Attempt(bare=bare))
    low, high = Fraction(certificate["low"]), Fraction(certificate["high"])
    assert 0 < low < VALUE <= high
    assert "between" in check(certificate, MORDRED)
    with pytest.raises(Rejected, match="sure of only"):
        check(certificate | {"bare": []}, MORDRED)


def test_claims_are_taken_bare_only_where_the_true_cards_are_known():
    game = Mafia(Village(players=4, mafia=1, lists=(("cop",), ())))
    with pytest.raises(Rejected, match="which are lies"):
        check(certificate_of(game) | {"bare": [[["cop"], ["cop"]]]}, game)


def test_every_round_shows_both_bounds():
    rounds, shown = Equilibrium(MORDRED).rounds(), []
    step = next(rounds)
    with pytest.raises(StopIteration):
        while True:
            shown.append((step.progress["low"], step.progress["high"]))
            step = rounds.send([json.loads(json.dumps(shard.run())) for shard in step.shards])
    assert all(low <= float(VALUE) <= high for low, high in shown)
    assert (shown[0][1], shown[-1][1]) == (2 / 3, float(VALUE))
