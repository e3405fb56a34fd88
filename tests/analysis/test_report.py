import csv
import io
import shlex
from fractions import Fraction
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perfectplay.analysis.report import report_files
from perfectplay.analysis.report.comparison import comparison_tables
from perfectplay.analysis.report.pairing import pair
from perfectplay.analysis.report.pivots import pivots
from perfectplay.analysis.summary import summary


class Page(HTMLParser):
    def __init__(self, files):
        super().__init__()
        self.tags, self.addresses, self.pieces = set(), [], []
        self.feed(files["report.html"].decode())
        self.text = " ".join(" ".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.pieces.append(data)


def village(players, mafia, **row):
    return {"players": players, "mafia": mafia, "exact": Fraction(mafia, players)} | row


def test_a_report_is_one_page_with_all_that_a_reader_needs(sweep_of):
    rows = [village(5, 1, details="A is lynched"), village(7, 1), village(7, 2)]
    sweep = sweep_of([*rows, {"players": 9, "mafia": 2, "error": "MemoryError"}])
    files = report_files(sweep)
    assert set(files) == {
        *("report.html", "win_chance.svg", "win_chance.png", "fractions.md", "fractions.tex"),
        *("table.csv", "table.md", "table.tex"),
    }
    page = Page(files)
    assert "img" in page.tags
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    store = sweep.folder.path.partition("/sweeps/")[0]
    for expected in (
        "game=mafia strategy=optimal task=solve",
        "The town's chance is exact, with perfect play on both sides.",
        "7 2 0.285714 2/7",
        "1 point failed point error players=9 mafia=2 MemoryError",
        "players=5 mafia=1 A is lynched",
        "commit 0123abc",
        "numpy 2.4.6",
        shlex.join(["perfectplay", "reproduce", sweep.id, f"store={store}"]),
    ):
        assert expected in page.text


def test_text_from_a_config_stays_text_in_the_page(sweep_of):
    text = '"><script onload=x>{{ 7 * 7 }}</script>'
    rows = [village(n, 1, label=text, start=text, details=text, **{text: text}) for n in (5, 7)]
    claims = [{"claim": text, "source": text, "unchecked": text}]
    views = {"figures": {"a": {"title": text}}, "table": {"sort": text + "s"}, "claims": claims}
    page = Page(report_files(sweep_of([*rows, {"error": text}], name=text, **views)))
    assert not {"script", "onload"} & page.tags
    assert f"not checked 1 claim claim published computed {text} {text} {text}" in page.text


def test_a_large_sweep_makes_a_small_page_and_a_whole_csv(sweep_of):
    rows = [{"players": n, "exact": n % 2 / 2, "details": "word " * 900} for n in range(8000)]
    files = report_files(sweep_of(rows))
    assert len(files["report.html"]) < 1_000_000
    assert files["table.csv"].count(b"\n") == 8001
    assert "The first 2,000 of 8,000 rows." in Page(files).text


def test_two_axes_make_a_table_of_fractions(sweep_of):
    rows = [village(9, 2), village(5, 1), village(7, 1), {"players": 7, "mafia": 2}]
    rows.append({"players": 9, "mafia": 1, "bounded": ("1/4", "1/2")})
    [grid] = pivots(sweep_of(rows))
    assert [grid.header, *grid.cells] == [
        ["players", "mafia=1", "mafia=2"],
        ["5", "1/5", ""],
        ["7", "1/7", ""],
        ["9", "0.250000 to 0.500000", "2/9"],
    ]


def test_a_comparison_says_what_differs_and_where_results_part(sweep_of):
    solved = [village(players, mafia) for players in (4, 5, 8, 10) for mafia in (1, 2)]
    estimates = {10: (0.3, 0.25, 0.35), 8: (0.1, 0.05, 0.15), 5: (0.41, 0.39, 0.43), 3: (1, 1, 1)}
    sampled = [
        {"task": "simulate", "players": players, "mafia": 2, "estimated": estimate}
        for players, estimate in estimates.items()
    ]
    files = report_files(sweep_of(solved), sweep_of(sampled))
    pairs = csv.DictReader(io.StringIO(files["comparison.csv"].decode()))
    assert [(row["players"], float(row["difference"]), row["outcome"]) for row in pairs] == [
        ("5", pytest.approx(0.01), "ranges overlap"),
        ("8", pytest.approx(-0.15), "first higher"),
        ("10", pytest.approx(0.1), "second higher"),
    ]
    assert "What differs task=solve task=simulate task solve simulate" in Page(files).text
    assert "-0.15 task=solve higher" in Page(files).text
    assert {"comparison-win_chance.svg", "first-table.csv", "second-table.tex"} <= set(files)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([village(5, 1)], [village(5, 2)], [(0, 0)]),
        ([village(5, 1), village(6, 1)], [village(7, 1), village(8, 1)], []),
        ([village(5, 1), village(5, 2)], [village(5, 3)], [(0, 0), (1, 0)]),
        ([village(5, 1)], [village(5, 1, reveal=day) for day in "ab"], [(0, 0), (0, 1)]),
        ([village(5, 1), {"players": 6, "error": "no"}], [village(6, 1), village(5, 1)], [(0, 1)]),
    ],
)
def test_points_are_paired_on_the_axes_that_both_sweeps_have(sweep_of, first, second, expected):
    sides = pair(sweep_of(first), sweep_of(second)).members
    assert list(zip(*(side.table["point"].to_pylist() for side in sides), strict=True)) == expected


@pytest.mark.parametrize(
    ("first", "second", "names", "expected"),
    [
        ({"start": "day"}, {"start": "night"}, "aa", ("start=day", "start=night")),
        (
            {"setup": "c9", "start": "a"},
            {"setup": "f11", "start": "b"},
            "ab",
            ("setup=c9", "setup=f11"),
        ),
        ({"quests": [2], "talk": "a"}, {"quests": [3], "talk": "b"}, "aa", ("talk=a", "talk=b")),
        ({}, {}, "ab", ("a", "b")),
    ],
)
def test_two_sweeps_are_named_by_what_differs(sweep_of, first, second, names, expected):
    game = {"game": "avalon"} if "quests" in first else {}
    sweeps = [
        sweep_of([village(n, 1, **game, **rules) for n in (5, 7)], name=name)
        for rules, name in zip((first, second), names, strict=True)
    ]
    assert pair(*sweeps).names == expected


def test_of_many_differences_each_sweep_is_named_by_its_own(sweep_of):
    plain = {"peaceful_nights": [], "start": "day", "lynch": "forced"}
    changes = ({"peaceful_nights": [1], "start": "night"}, {"lynch": "optional"})
    sweeps = [sweep_of([village(5, 1, **plain | each)], name="same") for each in changes]
    assert pair(*sweeps).names == ("start=night peaceful_nights=[1]", "lynch=optional")


def test_sweeps_that_nothing_tells_apart_are_named_by_their_ids(sweep_of):
    sweeps = [sweep_of([village(5, 1)]) for _ in range(2)]
    assert list(pair(*sweeps).names) == [sweep.id for sweep in sweeps]


def test_a_comparison_of_ledgers_lists_the_claims_that_changed(sweep_of):
    claims = [{"claim": "A fifth", "source": "A post", "published": "20%"}]
    sweeps = [sweep_of([village(5, mafia)], claims=claims) for mafia in (1, 2)]
    _, changed, _ = comparison_tables(pair(*sweeps), most_rows=9)
    assert changed.cells == [["A fifth", "holds 1/5 = 0.200000", "differs 2/5 = 0.400000"]]


def optional(**keys):
    return st.fixed_dictionaries({}, optional=keys)


columns = st.sampled_from(
    ["players", "roles", "lists", "label", "eta", "win_chance", "fraction", "gone"]
)
several = st.lists(columns, max_size=2)
results = [{"exact": "0"}, {"exact": "1/3"}, {"bounded": ("0", "1")}, {"error": "no"}, {}]
odd_rows = st.builds(
    dict.__or__,
    optional(
        label=st.sampled_from("ab"),
        players=st.integers(0, 3),
        roles=st.lists(st.just("merlin"), max_size=2),
        lists=st.lists(st.lists(st.just("cop"), max_size=1), max_size=2),
        peaceful_nights=st.lists(st.integers(1, 2), max_size=2),
        eta=st.sampled_from([0.0, -1.0, 0.5, float("nan"), float("inf")]),
    ),
    st.sampled_from(results),
)
chosen = {"labels": st.lists(st.sampled_from("abc")), "where": optional(players=st.integers(0, 4))}
odd_tables = optional(**chosen, columns=several, sort=several, nearest=st.just(0.5))
shared = {"x": columns, "y": columns, "per": columns, "series": several, "panels": columns}
odd_figures = optional(**chosen, **shared, kind=st.just("heat")) | optional(
    **chosen,
    **shared,
    kind=st.sampled_from(["curves", "dots", "bars"]),
    log=st.sampled_from(["x", "y"]),
    published=columns,
    references=optional(power=st.sampled_from([-1, 0, 0.5])),
)
odd_sweeps = st.lists(odd_rows, min_size=1, max_size=8)


@settings(max_examples=12)
@given(odd_sweeps, odd_sweeps, odd_tables, odd_figures)
def test_no_view_loses_a_finished_sweep(sweep_of, rows, other_rows, table, figure):
    sweep = sweep_of(rows, table=table, figures={"a": figure})
    assert "game=mafia" in summary(sweep)
    assert "perfectplay reproduce" in Page(report_files(sweep, sweep_of(other_rows))).text
