"""The sheet's chances, against the certified value and against a table that follows its words."""

import json
import math
import re
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon import mediated as avalon
from perfectplay.tasks.contract import compute
from perfectplay.tasks.explain import trees
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia import mediated as mafia
from perfectplay.tasks.mafia.rules import Mafia
from perfectplay.tasks.sheets.sheet import sheet_of
from perfectplay.tasks.sheets.walk import Ending
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.large import Bounds
from perfectplay.tasks.wording import Wording

SILENT = {"start": "night", "early_claims": False}
SETUPS = [
    Village(players=5, mafia=2, cops=1, doctors=1),
    Village(players=6, mafia=2, cops=1, roleblockers=1, lynch="optional"),
    Village(players=6, mafia=1, cops=1, flip="none", start="night"),
    Village(players=6, mafia=2, cops=1, **SILENT),
    Village(players=5, mafia=1, vigilantes=1, **SILENT),
    Village(players=5, mafia=1, roles=("witch", "hunter")),
    Village(players=5, mafia=1, roles=("tracker", "innocent_child")),
    Village(players=5, mafia=1, lists=(("cop",), ("doctor",), ())),
    Table(players=5, roles=("merlin", "mordred")),
    Table(players=5, roles=("merlin", "percival", "mordred", "morgana")),
]


def wins_by_the_lines(case):
    """Multiplies the chances that the lines show, down to each ending."""
    ended = {ending: mass.planned / case.mass.planned for ending, mass in case.endings.items()}
    later = [each for each in case.cases if each.chance]
    assert sum(ended.values()) + sum(each.chance for each in later) == pytest.approx(1)
    return ended.get(Ending.GOOD_WINS, 0) + sum(it.chance * wins_by_the_lines(it) for it in later)


def wins_on_each_side(task):
    result = compute(task)
    sheet = sheet_of(task.game, json.loads(result.files["certificate"]), Wording())
    return result.chance, [wins_by_the_lines(part.root.case) for part in sheet.parts.values()]


@pytest.mark.parametrize("setup", SETUPS, ids=range(len(SETUPS)))
def test_the_lines_of_either_side_add_up_to_the_value(setup):
    solver = mafia if isinstance(setup, Village) else avalon
    chance, wins = wins_on_each_side(solver.equilibrium(setup))
    assert wins == pytest.approx([chance.fraction] * 2, abs=1e-12)


@pytest.mark.slow
def test_the_lines_of_a_certificate_of_bounds_add_up_to_a_value_between_them():
    game = Mafia(Village(players=6, mafia=2, cops=1, doctors=1))
    chance, (good, evil) = wins_on_each_side(Bounds(game, {}, Budget(iterations=40)))
    assert good == pytest.approx(evil, abs=1e-12)
    assert chance.low - 1e-9 <= good <= chance.high + 1e-9


class Moderator:
    """Plays every game of one cop against silent mafia who kill by lot, reading only the words.

    The table maps each living player to his role. Seat 0 is the cop, and a letter maps to a seat.
    """

    def __init__(self):
        self.reached, self.wins = Counter(), Fraction(0)

    def hear(self, lines, news, table, letters, chance):
        [(line, letters)] = [
            (line, found) for line in lines if (found := fitted(line["text"], news, letters))
        ]
        self.reached[id(line)] += chance
        move, letter, new, others = re.search(
            r"-> (lynch|have A check) (\w)(\*?)(?: \(or (.*?), by lot\))?", line["text"]
        ).groups()
        pool = [seat for seat in table if seat not in letters.values()]
        if letter in letters and not new:
            pool = [letters[each] for each in [letter, *re.findall("[A-Z]", others or "")]]
        assert new or others or len(pool) == 1
        act = self.lynch if move == "lynch" else self.night
        for seat in pool:
            act(line["lines"], seat, table, swapped(letters, letter, seat), chance / len(pool))

    def lynch(self, lines, seat, table, letters, chance):
        left = without(table, seat)
        mafiosi = list(left.values()).count("mafioso")
        if not mafiosi:
            self.wins += chance
        elif 2 * mafiosi >= len(left) - 1:
            return
        elif 0 in left:
            self.hear(lines, [(seat, f"was a {table[seat]}")], left, letters, chance)
        else:
            self.night(lines, None, left, letters, chance, [(seat, f"was a {table[seat]}")])

    def night(self, lines, checked, table, letters, chance, before=()):
        town = [seat for seat in table if table[seat] != "mafioso"]
        for victim in town:
            news = [*before, (victim, f"dies and was a {table[victim]}")]
            if checked and victim:
                looks = "guilty" if table[checked] == "mafioso" else "innocent"
                news.append((checked, f"looks {looks}"))
            self.hear(lines, news, without(table, victim), letters, chance / len(town))


def without(table, seat):
    return {other: role for other, role in table.items() if other != seat}


def swapped(letters, letter, seat):
    others = {each: letters.get(letter) for each, at in letters.items() if at == seat}
    return letters | others | {letter: seat}


def fitted(text, news, letters):
    """The letters after this news, if it is what the line describes."""
    clauses = re.findall(
        r"([A-Z])(\*?)(?: \(or ([^)]*)\))? ((?:was|dies|looks|claims)[a-z ]*\w)", text
    )
    if [words for *_, words in clauses] != [words for _, words in news]:
        return None
    for (letter, _, others, _), (seat, _) in zip(clauses, news, strict=True):
        allowed = [letters.get(each) for each in [letter, *re.findall("[A-Z]", others)]]
        if seat in letters.values() if letter not in letters else seat not in allowed:
            return None
        letters = swapped(letters, letter, seat)
    return letters


@cache
def followed(players, mafiosi):
    result = compute(mafia.equilibrium(Village(players=players, mafia=mafiosi, cops=1)))
    lines = trees(result.files["certificate"], math.inf)["The town's plan"]
    roles = ["cop", *["mafioso"] * mafiosi, *["townsperson"] * (players - mafiosi - 1)]
    moderator = Moderator()
    moderator.hear(lines, [(0, "claims cop")], dict(enumerate(roles)), {}, Fraction(1))
    return lines, moderator


@pytest.mark.parametrize(("players", "mafiosi", "value"), [(5, 1, "3/4"), (7, 2, "17/30")])
def test_a_town_that_follows_the_words_wins_the_value(players, mafiosi, value):
    assert followed(players, mafiosi)[1].wins == Fraction(value)


def test_each_line_comes_up_as_often_as_it_says():
    lines, moderator = followed(7, 2)
    waiting, compared = [(line, 1) for line in lines], 0
    for line, above in waiting:
        if "->" in line["text"]:
            reached = moderator.reached[id(line)]
            assert line["chance"] == (f"{float(reached / above):.0%}" if reached else "-")
            waiting += [(later, reached) for later in line["lines"] if reached]
            compared += bool(reached)
    assert compared > 30
