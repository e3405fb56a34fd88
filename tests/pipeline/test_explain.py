"""`perfectplay explain`, and the same sheet in an answer and in a report."""

import html
import math
import textwrap
from pathlib import Path

import pytest

from perfectplay import pipeline
from perfectplay.analysis.location import Location
from perfectplay.pipeline.tracking.description import Pages
from perfectplay.pipeline.tracking.views import run_views
from perfectplay.tasks.explain import trees
from perfectplay.tasks.sheets.phrases import Narrator

COP = "tracking=none", "cluster=inline", "game.players=5", "game.mafia=2", "game.cops=1"


@pytest.fixture
def row(user):
    [row] = pipeline.run(*COP).table.to_pylist()
    return row


def test_the_command_prints_the_sheet_whose_opening_the_row_holds(user, row):
    called = user.call("explain", row["certificate"])
    assert called.status == 0
    assert called.out.startswith("Mafia with 5 players, 2 mafia, cops=1: the town wins 33.3%.")
    for text in called.out, row["details"]:
        assert "\n100% A claims cop -> lynch B*" in text


def test_it_goes_deeper_on_request(user, row):
    short, whole = (
        user.call("explain", row["certificate"], "--lines", n).out for n in ("4", "all")
    )
    assert "more [g" in short
    assert "more [g" not in whole
    opened = user.call("explain", row["certificate"], "--open", "g2").out
    assert "\n-    A and B claim cop" in opened
    assert "A claims cop" not in opened


@pytest.mark.parametrize(
    "words", [["--lines", "0"], ["--lines", "many"], ["--open", "g9"]], ids=str
)
def test_a_bad_option_is_bad_input(user, row, words):
    called = user.call("explain", row["certificate"], *words)
    assert (called.status, called.out) == (2, "")
    assert words[1] in called.err


def last_run(sweep):
    *_, view = run_views(sweep, "point")
    pages = Pages(sweep, Location.parse("results"), "1", "sweep", [])
    return view.shared, pages.of_run(view, "run")


def test_a_lone_run_in_mlflow_is_described_by_the_whole_first_screen(user):
    row, description = last_run(pipeline.run(*COP, "game.doctors=1"))
    assert textwrap.indent(user.call("explain", row["certificate"]).out, "    ") in description
    assert f"perfectplay explain {row['certificate']}" in description
    assert len(description) < 5000


def test_each_run_of_a_sweep_is_described_by_its_opening(user):
    row, description = last_run(pipeline.run(*COP, "game.doctors=0,1"))
    assert "The town's plan" in row["details"]
    assert textwrap.indent(row["details"], "    ") in description


def test_a_fault_in_the_sheet_costs_neither_the_result_nor_its_report_nor_its_run(
    user, monkeypatch
):
    def fail(*_):
        raise AssertionError("lost for words")

    sweep = pipeline.run(*COP)
    monkeypatch.setattr(Narrator, "tell", fail)
    assert "The town's plan" in last_run(sweep)[1]
    [row] = pipeline.run(*COP, "store=fresh").table.to_pylist()
    assert (row["error"], row["fraction"]) == (None, "1/3")
    assert "lost for words" in row["details"]
    assert user.call("verify", row["certificate"]).status == 0
    assert user.call("report", "store=fresh", "output=page.html").status == 0


def count(lines):
    return sum(1 + count(line["lines"]) for line in lines)


def test_the_report_folds_the_whole_tree(user, row):
    assert user.call("report", "output=page.html").status == 0
    page = html.unescape(Path("page.html").read_text())
    whole = trees(Path(row["certificate"]).read_bytes(), math.inf)
    assert page.count("</b> ", page.index('class="tree"'), page.index("<footer>")) == sum(
        map(count, whole.values())
    )
    assert "<details><summary><b>-</b> A and B claim cop" in page


def test_a_player_s_name_stays_text_in_the_tree(user):
    Path("table.yaml").write_text("players: [<b>x</b>, Bob, Cy, Dan, Eve]\nclaims: {<b>x</b>: cop}")
    pipeline.run(*COP, "game.position=table.yaml")
    assert user.call("report", "output=page.html").status == 0
    page = Path("page.html").read_text()
    assert "plan (A is &lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page


def test_a_report_needs_no_certificate_that_the_store_has_lost(user, row):
    Path(row["certificate"]).unlink()
    assert user.call("report", "output=page.html").status == 0
    assert 'class="tree"' not in Path("page.html").read_text()
