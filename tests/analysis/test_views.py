import math
from fractions import Fraction

import pytest

from perfectplay.analysis.published import Published, read_published
from perfectplay.analysis.views import ViewError, check_views, figure_views, table_view

CLAIM = {"claim": "Town wins half its games", "source": "a post"}


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"table": {"colums": []}}, "table.colums: no such key; the keys are labels"),
        ({"table": ["players"]}, "table=['players']: give keys"),
        ({"table": {"nearest": 50}}, "table.nearest=50: give a chance from 0 to 1"),
        ({"table": {"rows": 0}}, "table.rows=0: give a whole number from 1"),
        ({"table": {"where": "players > 5"}}, "give columns with their values"),
        ({"figures": [{"x": "players"}]}, "figures: give each figure under its name"),
        ({"figures": {"../up": {}}}, "figures.../up: this names a file"),
        ({"figures": {"a": {"kind": "pie"}}}, "figures.a.kind='pie': give curves, dots"),
        ({"figures": {"a": {"log": True}}}, "figures.a.log=True: give x, y or [x, y]"),
        ({"figures": {"a": {"references": [{"c": 1}]}}}, "figures.a.references[0].c: no such"),
        ({"figures": {"a": {"references": {"scale": math.inf}}}}, "scale=inf: give a number"),
        ({"figures": {"a": {"kind": "heat", "log": "x"}}}, "a heat map takes one y, and no"),
        ({"figures": {"a": {"kind": "curves", "x": ["a", "b"]}}}, "curves take one column"),
        ({"claims": {"a": CLAIM}}, "claims: give a list"),
        ({"claims": [{"claim": "Town wins"}]}, "claims[0].source is missing"),
        ({"claims": [{"claims": [CLAIM]}]}, "claims[0].claims[0].published='': give a value"),
        ({"claims": [{"where": 3, "claims": [CLAIM]}]}, "where=3: give columns"),
        ({"claims": ["Town wins"]}, "claims[0]='Town wins': give keys"),
        ({"claims": [CLAIM]}, "claims[0].published='': give a value"),
        ({"claims": [CLAIM | {"published": 0.5}]}, "published=0.5: give it in quotes"),
        ({"claims": [CLAIM | {"published": "about half"}]}, "'about half': give a value"),
        ({"claims": [CLAIM | {"published": "< 1", "better": "higher"}]}, "would break '< 1'"),
        ({"claims": [CLAIM | {"published": "1/0"}]}, "published='1/0': give a value"),
        ({"claims": [CLAIM | {"published": "1", "over": {"col": "a"}}]}, "over.col: no such key"),
        ({"claims": [CLAIM | {"published": "1", "over": {}, "games": 9}]}, "give tolerance"),
    ],
)
def test_a_malformed_view_is_refused_with_its_key(config, words):
    with pytest.raises(ViewError) as refusal:
        check_views(config)
    assert words in str(refusal.value)


def test_views_take_what_people_type():
    assert table_view({"table": None}) == table_view({})
    view = table_view({"table": {"columns": "players", "rows": 1e3, "nearest": 1, "sort": None}})
    assert (view.columns, view.rows, view.nearest, view.sort) == (("players",), 1000, 1.0, ())
    assert figure_views({"figures": {"plain": None}})["plain"].x == ()


@pytest.mark.parametrize(
    ("text", "low", "high", "strict"),
    [
        ("1", "1", "1", False),
        ("1,391", "1391", "1391", False),
        ("7/15", "7/15", "7/15", False),
        ("26%", "0.255", "0.265", False),
        ("23.7 %", "0.2365", "0.2375", False),
        ("0.50", "0.495", "0.505", False),
        ("21..22", "21", "22", False),
        ("0.3 .. 40%", "0.3", "0.4", False),
        ("≥ 0.5", "0.5", None, False),
        ("< 1/49", None, "1/49", True),
    ],
)
def test_a_published_figure_is_the_range_that_rounds_to_it(text, low, high, strict):
    ends = Fraction(low) if low else -math.inf, Fraction(high) if high else math.inf
    assert read_published(text) == Published(*ends, strict)
