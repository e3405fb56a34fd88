from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.analysis.ledger import ledger
from perfectplay.analysis.ledger.verdicts import Quantity, judge
from perfectplay.analysis.views import Claim


@pytest.fixture
def check(sweep_of):
    def entry(rows, published, **claim):
        claim = {"claim": "A claim", "source": "A post", "published": published} | claim
        [entry] = ledger(sweep_of(rows, claims=[claim]))
        assert entry.reason or entry.verdict == "holds"
        return entry

    return entry


@pytest.mark.parametrize(
    ("row", "published", "options", "verdict"),
    [
        ({"exact": "9/35"}, "26%", {}, "holds"),
        ({"exact": "9/35"}, "25%", {}, "differs"),
        ({"exact": "9/35"}, "26.0%", {}, "differs"),
        ({"exact": "9/35"}, "25%", {"tolerance": 0.01}, "holds"),
        ({"exact": "9/35"}, "18/70", {}, "holds"),
        ({"exact": "333333333333334/1000000000000001"}, "1/3", {}, "differs"),
        ({"exact": 1 / 3}, "1/3", {}, "holds"),
        ({"exact": "3/4"}, "1", {}, "differs"),
        ({"exact": "1/2"}, ">= 1/2", {}, "holds"),
        ({"exact": "1/2"}, "> 1/2", {}, "differs"),
        ({"exact": "0.46"}, ">= 0.5", {}, "differs"),
        ({"exact": 1e-30}, "> 0", {}, "holds"),
        # The standard error of 10,000 games at one half is 0.005.
        ({"exact": "1/2"}, "0.4860", {"games": 10_000}, "holds"),
        ({"exact": "1/2"}, "0.4840", {"games": 10_000}, "differs"),
        ({"exact": 1e-5}, "0.000000", {"games": 10_000}, "holds"),
        ({"bounded": ("17/60", "2/3")}, ">= 20%", {}, "holds"),
        ({"bounded": ("17/60", "2/3")}, ">= 17/60", {}, "holds"),
        ({"bounded": ("17/60", "2/3")}, "<= 2/3", {}, "holds"),
        ({"bounded": ("17/60", "2/3")}, "17/60", {}, "not checked"),
        ({"bounded": ("17/60", "2/3")}, "< 0.5", {}, "not checked"),
        ({"bounded": ("17/60", "2/3")}, "70%", {}, "differs"),
        ({"bounded": ("17/60", "2/3")}, "23.7%", {"better": "higher"}, "improved"),
        ({"bounded": ("17/60", "2/3")}, ">= 23.7%", {"better": "higher"}, "improved"),
        ({"bounded": ("1/5", "2/3")}, "23.7%", {"better": "higher"}, "not checked"),
        ({"exact": "1/5"}, "23.7%", {"better": "higher"}, "differs"),
        ({"exact": "1/5"}, "23.7%", {"better": "lower"}, "improved"),
        ({"exact": "0.2371"}, "23.7%", {"better": "higher"}, "holds"),
        ({"exact": "1/2"}, "0.4..0.6", {"better": "narrower"}, "improved"),
        ({"bounded": ("0.4", "0.6")}, "0.4..0.6", {"better": "narrower"}, "holds"),
        ({"estimated": (0.503, 0.5, 0.506)}, "1/2", {}, "holds"),
        ({"estimated": (0.506, 0.503, 0.509)}, "1/2", {}, "differs"),
        ({"estimated": (0.503, 0.5, 0.506)}, "> 1/2", {}, "not checked"),
        ({"estimated": (0.506, 0.503, 0.509)}, "> 1/2", {}, "holds"),
        ({"estimated": (0.5, 0.2, 0.8)}, "1/2", {}, "not checked"),
        ({"exact": "1561/2404"}, "open", {}, "improved"),
        ({"bounded": ("1/2", "2/3")}, "open", {}, "not checked"),
        ({"exact": 0.5, "fair_mafia": 22}, "21..22", {"column": "fair_mafia"}, "holds"),
        ({"exact": 0.5, "fair_mafia": 13}, 11, {"column": "fair_mafia"}, "differs"),
        ({"proof": "proved"}, "proved", {"column": "proof"}, "holds"),
        ({"complete": False}, True, {"column": "complete"}, "differs"),
        ({"boards": 3}, "many", {"column": "boards"}, "not checked"),
        ({"exact": "0.49"}, ">= 0.5", {"tolerance": 0.02, "better": "higher"}, "holds"),
        ({"proof": "proved"}, "3", {"column": "proof"}, "not checked"),
    ],
)
def test_verdicts_allow_for_rounding_sampling_and_bounds(check, row, published, options, verdict):
    assert check([row], published, **options).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ({"where": {"players": 6}}, "its point failed: MemoryError"),
        ({"where": {"players": [5, 6], "value_of": "game"}}, "its point failed"),
        ({"where": {"boards_open": 3}, "column": "boards_open"}, "its point failed"),
        ({"where": {"players": 7}}, "its point has no win_chance"),
        ({"where": {"players": [5, 8]}}, "no point with players=8"),
        ({"where": {"players": 5, "value_of": "strategy"}}, "no point with"),
        ({"where": {"players": []}}, "no point with"),
        ({"where": {"cops": 1}}, "no column cops"),
        ({"label": "gone"}, "no point with label=gone"),
        ({"where": {"players": 5}, "minus": {"where": {"players": 6}}}, "its point failed"),
        ({"where": {"players": 5}, "over": {"column": "mafia"}}, "undefined"),
        ({"unchecked": "nothing here models it"}, "nothing here models it"),
    ],
)
def test_a_failed_or_missing_point_never_holds(check, claim, reason):
    rows = [
        {"players": 5, "mafia": 0, "exact": "1/2"},
        {"players": 6, "error": "MemoryError"},
        {"players": 7, "boards_open": 3},
    ]
    entry = check(rows, ">= 0", **claim)
    assert (entry.verdict, entry.computed) == ("not checked", "")
    assert reason in entry.reason


def test_a_claim_about_several_points_must_hold_for_each(check):
    rows = [{"players": players, "exact": Fraction(1, players)} for players in (5, 4, 3)]
    assert check(rows, "< 1/2").computed == "from 0.200000 up to 0.333333 at 3 points"
    entry = check(rows, "< 1/4", note="the post rounds down")
    assert (entry.verdict, entry.computed, entry.point) == ("differs", "1/4 = 0.250000", 1)
    assert entry.reason.endswith("at 2 of 3 points, first players=4; the post rounds down")


def test_claims_compare_rows_and_columns(check):
    rows = [
        {"label": "plain", "players": 100, "fair_mafia": 4, "exact": "1/2"},
        {"label": "plain", "players": 400, "fair_mafia": 8, "exact": "1/3"},
        {"label": "better", "players": 100, "bounded": ("2/3", "1")},
        {"label": "better", "players": 400, "exact": "1/2"},
    ]
    gain = {"label": "better", "minus": {"label": "plain"}}
    assert check(rows, ">= 1/6", **gain).verdict == "holds"
    assert check(rows, "< 1/2", **gain).verdict == "not checked"
    assert check(rows, "> 1/6", **gain).verdict == "differs"
    law = {"label": "plain", "column": "fair_mafia", "over": {"column": "players", "power": 0.5}}
    assert check(rows, "2/5", **law).computed == "0.400000 at all 2 points"


def test_rows_are_chosen_by_values_as_users_write_them(check):
    rows = [
        {"roles": [], "reveal": "3", "exact": "3/10"},
        {"roles": ["merlin", "mordred"], "reveal": "sqrt", "exact": "731/1782"},
    ]
    assert check(rows, "3/10", where={"roles": []}).verdict == "holds"
    assert check(rows, "3/10", where={"reveal": 3}).verdict == "holds"
    assert check(rows, "731/1782", where={"roles": ["mordred", "merlin"]}).verdict == "holds"
    assert check(rows, "3/10", where={"roles": [[], ["mordred", "merlin"]]}).verdict == "differs"


def test_a_group_hands_its_keys_down_and_adds_to_where(sweep_of):
    rows = [{"players": n, "mafia": m, "exact": Fraction(m, n)} for n in (5, 7) for m in (1, 2)]
    members = [
        {"claim": "Shared", "where": {"mafia": 1}},
        {"claim": "Its own", "where": {"mafia": 2, "players": 7}, "published": "2/7"},
    ]
    group = {"source": "A post", "published": "1/5", "where": {"players": 5}, "claims": members}
    entries = ledger(sweep_of(rows, claims=[group]))
    assert [(entry.point, entry.verdict) for entry in entries] == [(0, "holds"), (3, "holds")]


def test_a_claim_that_needs_its_tolerance_says_so(check):
    assert check([{"exact": "0.52"}], "50%", tolerance=0.02).reason.endswith("tolerance of 0.02")
    assert check([{"exact": "0.50"}], "50%", tolerance=0.02).reason == ""


def test_a_claim_that_holds_only_within_a_sampling_error_says_whose(check):
    # Three standard errors of 10,000 games at 0.404 are 3 * sqrt(0.404 * 0.596) / 100 = 0.0147.
    theirs = check([{"exact": 0.404}], "0.3983", games=10_000)
    assert theirs.reason == "within the sampling error of the source's 10,000 games (±0.015)"
    ours = check([{"estimated": (0.503, 0.5, 0.506)}], "1/2")
    assert ours.reason == "within the sampling error of our estimate"


def test_a_difference_or_a_ratio_is_called_that(check):
    rows = [{"players": 5, "exact": "1/2"}, {"players": 6, "exact": "1/4"}]
    own, other = {"where": {"players": 5}}, {"where": {"players": 6}}
    assert check(rows, "1/4", **own, minus=other).result == "difference 1/4 = 0.250000"
    assert check(rows, "2", **own, over=other).result == "ratio 2"
    assert check(rows, "1/2", **own).result == "1/2 = 0.500000"


def test_rows_are_chosen_by_a_list_of_lists(check):
    lists = [[["cop", "doctor"], []], [["cop"], ["doctor"]], []]
    rows = [{"lists": each, "exact": Fraction(1, n)} for n, each in enumerate(lists, 2)]
    assert check(rows, "1/2", where={"lists": [["doctor", "cop"], []]}).verdict == "holds"
    assert check(rows, "1/4", where={"lists": []}).verdict == "holds"
    assert check(rows, "> 1/4", where={"lists": lists[:2]}).computed.endswith("at 2 points")


def test_the_range_over_several_points_spans_their_bounds(check):
    rows = [{"players": 5, "bounded": ("1/4", "2/5")}, {"players": 6, "bounded": ("1/5", "1/3")}]
    assert check(rows, "< 1/2").computed == "from 0.200000 up to 0.400000 at 2 points"


chances = st.fractions(0, 1, max_denominator=8)


@given(chances, chances, chances, st.sampled_from(["<", "<=", "", ">=", ">"]))
def test_a_verdict_on_bounds_is_the_verdict_on_every_value_within(one, other, figure, relation):
    low, high = sorted([one, other])
    within = [value for value in (low, high, figure, (low + high) / 2) if low <= value <= high]
    agrees = {
        {"<": x < figure, "<=": x <= figure, "": x == figure, ">=": x >= figure, ">": x > figure}[
            relation
        ]
        for x in within
    }
    claim = Claim(claim="", source="", published=f"{relation}{figure}")
    expected = "not checked" if len(agrees) == 2 else "holds" if True in agrees else "differs"
    assert judge(Quantity(low, low, high, "bounded"), claim)[0] == expected
