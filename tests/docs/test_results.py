"""`make docs`, which writes the manual's tables and figures from sweeps."""

import runpy
from pathlib import Path

import pytest

from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan

RESULTS = runpy.run_path(str(Path(__file__).parents[2] / "docs/results.py"))
TABLES, FIGURES = RESULTS["TABLES"], RESULTS["FIGURES"]
SHOWN = [each for page in RESULTS["PAGES"] for each in RESULTS["MARKED"].findall(page.read_text())]


def test_each_table_stands_once_and_each_figure_has_its_sweep():
    assert sorted(name for name, _ in SHOWN) == sorted(TABLES)
    assert {file.stem for file in (RESULTS["DOCS"] / "figures").iterdir()} == set(FIGURES)
    for figure, overrides in FIGURES.values():
        assert figure in read_request(overrides.split()).spec.figures


@pytest.mark.parametrize("name", TABLES)
def test_each_table_s_sweep_plans(name):
    assert make_plan(read_request(TABLES[name][1].split()).spec).size


def test_a_range_holds_its_bounds():
    row = {"basis": "bounded", "low": 1 / 3, "high": 0.5001, "fraction": "1/3"}
    assert RESULTS["with_fraction"](row) == "33.3–50.1%"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["well_known", "boards", "fair_counts"])
def test_a_cheap_table_is_what_its_sweep_gives(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert RESULTS["table"](name) == dict(SHOWN)[name]
