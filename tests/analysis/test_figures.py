import io
from fractions import Fraction
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from perfectplay.analysis.figures import figure_files
from perfectplay.analysis.figures.planning import plots
from perfectplay.analysis.figures.series import all_series


def grid(**axes):
    points = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    return [point | {"exact": Fraction(1, number + 2)} for number, point in enumerate(points)]


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("rows", "kind", "x", "series", "panels"),
    [
        (grid(players=range(9)), "curves", "players", "", ""),
        (grid(mafia=[1, 2], players=range(9)), "curves", "players", "mafia", ""),
        (grid(players=range(30), mafia=range(9)), "heat", "players", "mafia", ""),
        (grid(players=range(30), mafia=range(9), start="ab"), "heat", "players", "mafia", "start"),
        (grid(players=range(9), mafia=range(7), start="ab"), "curves", "players", "mafia", "start"),
        (grid(roles=[[], ["merlin"]]), "dots", "roles", "", ""),
        (
            grid(players=[5, 6], roles=[["cop"] * n for n in range(20)]),
            "dots",
            "roles",
            "players",
            "",
        ),
        (grid(lists=[[], [["cop"], []]]), "dots", "lists", "", ""),
        ([{"setup": f"s{n}", "players": n, "exact": 0.5} for n in (5, 7)], "dots", "setup", "", ""),
        (grid(seed=range(4)), "dots", "seed", "", ""),
        (
            [{"players": n, "mafia": 2 * n, "exact": 0.5} for n in (1, 2)],
            "curves",
            "players",
            "",
            "",
        ),
        (grid(label=["exact", "sampled"], players=range(9)), "curves", "players", "label", ""),
    ],
)
def test_the_figure_suits_the_axes(sweep_of, rows, kind, x, series, panels):
    [plot] = plots(sweep_of(rows))
    view = plot.view
    assert (view.kind, *map("".join, (view.x, view.series, view.panels))) == (
        kind,
        x,
        series,
        panels,
    )


@pytest.mark.parametrize(
    "rows",
    [
        grid(players=[5]),
        [{"players": n, "error": "MemoryError"} for n in (5, 6)],
        [{"players": n, "winner": "town"} for n in (5, 6)],
    ],
)
def test_there_is_no_figure_where_none_makes_sense(sweep_of, rows):
    assert figure_files(sweep_of(rows)) == {}


def test_a_series_holds_its_rows_numbers_in_the_order_of_x(sweep_of):
    rows = [
        {"players": 4, "estimated": (0.4, 0.2, 0.8), "published": "1..2"},
        {"players": 2, "exact": "1/2", "published": "25%"},
        {"players": 8, "error": "MemoryError"},
        {"players": 1, "exact": "1"},
    ]
    [plot] = plots(sweep_of(rows, figures={"a": {"per": "players", "published": "published"}}))
    [series] = all_series(plot.view, plot.rows)
    expected = [[1, 0.25, 0.1], [1, 0.25, 0.05], [1, 0.25, 0.2]]
    np.testing.assert_array_equal([series.y, series.low, series.high], expected)
    np.testing.assert_array_equal(series.published, [[np.nan, 0.125, 0.25], [np.nan, 0.125, 0.5]])


def test_a_named_figure_is_drawn_as_asked_and_the_same_each_time(sweep_of):
    title = r"From $5 to $\alpha^{ <b>"
    rows = [{"players": n * n, "fair_mafia": 3 * n, "paper": 3, "exact": 0.5} for n in (1, 4, 40)]
    view = {"title": title, "log": ["x", "y"], "published": "paper", "references": {"power": 0.5}}
    files = figure_files(sweep_of(rows, figures={"law": view}))
    assert files == figure_files(sweep_of(rows, figures={"law": view}))
    assert files["law.png"].startswith(b"\x89PNG")
    assert {title, "3 √players", "paper", "1,000", "fair mafia"} <= {*texts(files["law.svg"])}


@pytest.mark.parametrize("kind", ["heat", "dots", "bars"])
def test_small_figures_show_each_value_with_its_basis(sweep_of, kind):
    results = [{"exact": "7/15"}, {"bounded": ("1/3", "2/3")}, {"estimated": (0.25, 0.2, 0.3)}]
    rows = [{"players": n, "mafia": n % 2} | result for n, result in enumerate(results)]
    view = {"kind": kind, "x": "players", "series": "mafia"}
    shown = " ".join(texts(figure_files(sweep_of(rows, figures={"a": view}))["a.svg"]))
    assert "7/15" in shown
    assert "0.333 to 0.667" in shown
    assert "≈0.25" in shown
    assert "drawn at its lower bound" in shown


def test_a_search_draws_its_progress_for_each_point(sweep_of):
    rows = [{"task": "search", "seed": seed, "exact": "1/3"} for seed in (7, 8)]
    progress = {"point": [1, 0, 1, 0], "round": [0, 0, 1, 1], "value": [0.1, 0.2, 0.3, 0.4]}
    _, plot = plots(sweep_of(rows, side={"progress": progress}))
    found = {series.name: series.y.tolist() for series in all_series(plot.view, plot.rows)}
    assert found == {"seed=7": [0.2, 0.4], "seed=8": [0.1, 0.3]}


def test_a_figure_that_the_sweep_cannot_meet_says_what_it_lacks(sweep_of, caplog):
    views = {
        "a": {"title": "By eta", "x": "eta"},
        "b": {"table": "boards"},
        "c": {"labels": "gone"},
    }
    files = figure_files(sweep_of(grid(players=[5, 6]), figures=views))
    shown = " ".join(texts(files["a.svg"]))
    assert "nothing to draw as eta" in shown
    assert "By eta" not in shown
    assert "The figure b is left out" in caplog.text
    assert "The figure c is left out" in caplog.text


def test_series_past_the_limit_are_left_out_with_a_note(sweep_of):
    [plot] = plots(sweep_of(grid(players=range(20), start=[f"rule {n}" for n in range(30)])))
    assert len(plot.rows) == 240
    assert plot.notes == ["The first 12 of 30 series (start) are drawn."]


def test_an_axis_with_one_value_gives_way_to_what_varies(sweep_of):
    references = [{"scale": 0.5, "power": 0}, {"power": 0.5}]
    view = {
        "x": "players",
        "series": ["reveal", "start"],
        "panels": "mafia",
        "references": references,
    }
    rows = grid(players=[5], mafia=[1, 2], reveal=[1, 2], start="ab")
    [plot] = plots(sweep_of(rows, figures={"a": view | {"title": "By players", "log": "x"}}))
    view = plot.view
    assert (view.kind, view.x, view.series, view.title) == ("dots", ("reveal", "start"), (), "")
    assert [each.power for each in view.references] == [0]
    assert plot.notes == ["Every point has players=5."]


def colours_across(sweep):
    """The red of each pixel on a line across a heat map, away from its edges."""
    image = imread(io.BytesIO(figure_files(sweep, [".png"])["win_chance.png"]))
    return image[len(image) // 2, 200:900, 0]


@pytest.mark.parametrize(("players", "period"), [(1000, 2), (700, 2), (2300, 2), (1000, 3)])
def test_a_heat_map_shows_no_stripes_that_the_data_lack(sweep_of, players, period):
    rows = [
        {"players": n, "mafia": m, "exact": 0.9 if n % period else 0.5}
        for n, m in product(range(players), range(9))
    ]
    # The two chances differ by 0.84 in red.
    assert np.ptp(colours_across(sweep_of(rows))) < 0.06


def test_a_heat_map_keeps_the_stripes_that_the_data_have(sweep_of):
    rows = [
        {"players": n, "mafia": m, "exact": 0.9 if n // 100 % 2 else 0.5}
        for n, m in product(range(1000), range(9))
    ]
    assert np.ptp(colours_across(sweep_of(rows))) > 0.8
    assert "blend about 6 neighbouring values of players" in " ".join(
        texts(figure_files(sweep_of(rows), [".svg"])["win_chance.svg"])
    )


def test_long_lists_keep_the_end_that_tells_two_series_apart(sweep_of):
    rows = grid(players=range(3), lists=[[["cop", "doctor"]] * 9], start=["day", "night"])
    view = {"series": ["lists", "start"]}
    shown = texts(figure_files(sweep_of(rows, figures={"a": view}), [".svg"])["a.svg"])
    labels = [text for text in shown if text.startswith("cop + doctor | cop + doctor")]
    assert [label.rpartition(", ")[2] for label in labels] == ["start=day", "start=night"]


def test_a_heat_map_of_words_names_its_colours(sweep_of):
    rows = grid(players=[5, 6], mafia=[1, 2])
    rows = [row | {"proof": "proved" if row["mafia"] == 1 else "open"} for row in rows]
    view = {"kind": "heat", "x": "players", "series": "mafia", "y": "proof"}
    assert {"proved", "open"} <= {
        *texts(figure_files(sweep_of(rows, figures={"a": view}))["a.svg"])
    }


def test_a_figure_says_which_series_is_only_one_strategys_value(sweep_of):
    rows = grid(players=[5, 6]) + grid(players=[5, 6], strategy=["ring"], value_of=["strategy"])
    shown = " ".join(texts(figure_files(sweep_of(rows))["win_chance.svg"]))
    assert "optimal: exact, with perfect play" in shown
    assert "ring: exact, with one strategy" in shown
