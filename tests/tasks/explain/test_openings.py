"""The part of the sheet that every result carries, and how far a sheet walks its game."""

import json
import math
from functools import cache

import pytest

from perfectplay.tasks import avalon, mafia
from perfectplay.tasks.checkers.games import read_game
from perfectplay.tasks.explain import WORDINGS
from perfectplay.tasks.sheets.sheet import sheet_of

SETUPS = {
    "cop": mafia.Village(players=7, mafia=2, cops=1),
    "silent": mafia.Village(players=5, mafia=1, vigilantes=1, start="night", early_claims=False),
    "mordred": avalon.Table(players=5, roles=("merlin", "percival", "mordred", "morgana")),
}


@cache
def solved(name):
    return (avalon if name == "mordred" else mafia).solve(SETUPS[name])


def sheet(name, *, opening=False):
    certificate = json.loads(solved(name).files["certificate"])
    rules = certificate["rules"]
    return sheet_of(read_game(rules)[0], certificate, WORDINGS[rules["game"]], opening=opening)


def steps(walked):
    return sum(part.walk.steps for part in walked.parts.values())


@pytest.mark.parametrize("name", SETUPS)
def test_each_line_of_the_opening_begins_the_line_with_its_label_on_the_whole_sheet(name):
    opening, whole = sheet(name, opening=True), sheet(name)
    assert solved(name).details == opening.text()
    pairs = [(opening.parts[side].root, whole.parts[side].root) for side in "ge"]
    for short, long in pairs:
        for ours, theirs in zip(short.branches, long.branches, strict=False):
            assert theirs.text.startswith(ours.text)
            assert ours.chance == pytest.approx(theirs.chance)
            pairs.append((ours, theirs))
    assert len(pairs) > 3


def test_the_opening_walks_a_small_part_of_what_the_first_screen_does():
    opening, screen = sheet("cop", opening=True), sheet("cop")
    assert opening.text().count("\n100% ") == screen.text().count("\n100% ") == 2
    assert 0 < steps(opening) < steps(screen) / 20


def test_a_tree_that_runs_out_of_steps_labels_what_it_leaves_out():
    cut, whole = sheet("cop"), sheet("cop")
    texts = [str(each.trees(math.inf, most)) for each, most in ((cut, 2000), (whole, math.inf))]
    assert ["[g" in text for text in texts] == [True, False]
    assert steps(cut) < steps(whole) / 2
