import json
import math
import re
import textwrap
from dataclasses import replace
from functools import cache

import pytest

from perfectplay.tasks import avalon, mafia
from perfectplay.tasks.avalon.talk.certificate import certify
from perfectplay.tasks.avalon.talk.tree import silent
from perfectplay.tasks.contract import InputFile, Refused, compute
from perfectplay.tasks.explain import explain, trees
from perfectplay.tasks.game import Message
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia.roles import Role
from perfectplay.tasks.mafia.rules import Mafia
from perfectplay.tasks.mafia.wording import MafiaWording
from perfectplay.tasks.mediator.turns import signed
from perfectplay.tasks.sheets.cases import Told
from perfectplay.tasks.sheets.letters import lettered
from perfectplay.tasks.sheets.moments import Kind
from perfectplay.tasks.sheets.phrases import Narrator
from perfectplay.tasks.solver.solve import Equilibrium

COP = Village(players=7, mafia=2, cops=1)
SILENT = Village(players=6, mafia=1, cops=1, start="night", early_claims=False)
MORDRED = avalon.Table(players=5, roles=("merlin", "mordred"))


@cache
def solved(setup):
    return (mafia if isinstance(setup, Village) else avalon).solve(setup)


def certificate(setup):
    return solved(setup).files["certificate"]


def flat(text):
    return " ".join(text.split())


def texts(lines):
    return [text for line in lines for text in [line["text"], *texts(line["lines"])]]


@pytest.mark.parametrize("setup", [COP, SILENT, MORDRED], ids=["cop", "silent", "mordred"])
def test_the_sheet_is_one_screen_with_both_sides(setup):
    sheet = explain(certificate(setup))
    assert sheet.count("'s plan:\n") == 2
    assert len(sheet.splitlines()) <= 45
    assert max(map(len, sheet.splitlines())) <= 100


def test_the_first_screen_says_what_to_do_about_a_counterclaim_that_should_not_come():
    sheet = explain(certificate(COP))
    assert "the town wins 56.7%" in sheet
    assert "\n100% A claims cop -> lynch B*\n" in sheet
    assert "\n-    A and B claim cop -> " in sheet


def test_the_scenes_of_a_silent_night_have_the_chances_of_a_count():
    # The mafioso kills the cop once in five. Otherwise the cop has checked him, the dead man or one
    # of three others. One mafioso who claims cop loses, so he does not.
    lines = trees(certificate(SILENT), math.inf)["The town's plan"]
    dies = "A dies and was a townsperson; B claims cop"
    assert {it["text"].split(" -> ")[0]: it["chance"] for it in lines if it["chance"] != "-"} == {
        f"{dies} (C looks innocent)": "48%",
        f"{dies} (C looks guilty)": "16%",
        f"{dies} (A looks innocent)": "16%",
        "A dies and was a cop; nobody claims a role": "20%",
    }


@pytest.mark.parametrize("setup", [COP, SILENT, MORDRED], ids=["cop", "silent", "mordred"])
def test_no_two_lines_under_one_describe_the_same_case(setup):
    waiting = list(trees(certificate(setup), math.inf).values())
    for lines in waiting:
        cases = [line["text"].split(" -> ")[0] for line in lines]
        assert len(set(cases)) == len(cases)
        waiting += (line["lines"] for line in lines)
    assert len(waiting) > 30


def test_opening_every_label_in_turn_shows_the_whole_tree():
    text, waiting, shown = certificate(Village(players=5, mafia=2, cops=1)), ["g", "e"], ""
    for label in waiting:
        shown += flat(page := explain(text, lines=12, label=label))
        labels = re.findall(r"\[([ge][\d.]*)]", page.partition("'s plan:")[2])
        waiting += [each for each in labels if each not in waiting]
        if label in labels:
            shown += flat(explain(text, lines=math.inf, label=label))
    whole = [each for lines in trees(text, math.inf).values() for each in texts(lines)]
    assert len(waiting) > 3
    assert [each for each in whole if each not in shown] == []


@pytest.mark.parametrize("label", ["x", "g0", "g99", "g1.1.1.1.1.1.1.1.1", "", "g1..2"])
def test_a_label_that_is_not_on_the_sheet_is_refused(label):
    with pytest.raises(Refused, match=r"is no label|is not on this sheet"):
        explain(certificate(COP), label=label)


def told_in_turn(seats, *moments):
    colourings, narrator = ("A" * seats,), Narrator(MafiaWording())
    for kind, messages in moments:
        own = tuple(signed(seat, Message.parse(text)) for seat, text in messages.items())
        in_letters, colourings = lettered(colourings, kind, own)
        words, narrator = narrator.tell([Told(kind, in_letters)])
    return words


def test_two_cops_swap_only_together_with_their_targets():
    claims = Kind.CLAIMS, {4: "cop", 2: "cop"}
    checks = Kind.ORDERS, {4: "check A", 2: "check F"}
    assert told_in_turn(7, claims, checks) == "have A check C* and B check D*"
    for order in ("check A", "check F"):
        again = Kind.ORDERS, {4: order, 2: order}
        assert told_in_turn(7, claims, checks, again) == (
            "have A check C and B check C (or with A/B and C/D swapped, by lot)"
        )


def test_a_liar_reports_on_the_player_whom_he_was_told_to_check_and_learns_of_his_own():
    claim = Kind.FALSE_CLAIMS, {0: "cop"}
    acts = claim, (Kind.OVERHEARD, {0: "check B"}), (Kind.ANSWERS, {0: "read_card C"})
    assert told_in_turn(5, *acts, (Kind.TOLD, {0: "cop"})) == "A learns that C is a cop"
    assert (
        told_in_turn(5, *acts, (Kind.FALSE_REPORTS, {0: "guilty"})) == "have A say B looks guilty"
    )


def test_nobody_is_said_to_survive_the_night_before_the_witch_has_chosen():
    sheet = flat(
        explain(certificate(Village(players=5, mafia=1, roles=("witch",))), lines=math.inf)
    )
    assert "B was a townsperson; A says the mafia attack C*" in sheet
    assert "nobody dies; A says the mafia attack" not in sheet


def test_a_game_without_nights_has_no_news_of_them():
    day, nightless = (Village(players=5, mafia=2, cops=1, nightless=it) for it in (False, True))
    assert "nobody dies" not in explain(certificate(nightless), lines=math.inf)
    assert "nobody dies" in explain(certificate(replace(day, doctors=1)), lines=math.inf)


def test_a_position_is_played_on_with_a_letter_for_each_name():
    text = """
        players: [Ann, Bob, Cy, Dan, Eve, Fay, Gus]
        day 1: {Gus: mason}
        night 1: {Fay: townsperson}
        claims: {Ann: {role: cop, night 1: {Bob: innocent}}}
    """
    position = InputFile("friday.yaml", textwrap.dedent(text))
    setup = Village(players=7, mafia=1, roles=("cop", "mason", "mason"), position=position)
    sheet = flat(explain(certificate(setup), lines=math.inf))
    assert "The town's plan (A is Ann; B is Bob):" in sheet
    assert "A claims cop; C claims mason (knows Gus) -> " in sheet


def test_a_role_of_ones_own_goes_by_its_name():
    owl = Role(name="night_owl", ability="track")
    sheet = explain(certificate(Village(players=5, mafia=1, roles=("night_owl",), define=(owl,))))
    assert "A claims night owl" in sheet
    assert "have A track C*" in sheet


def test_a_game_of_ones_own_is_read_out_in_its_own_words():
    game = Mafia(Village(players=5, mafia=1, cops=1))
    text = compute(Equilibrium(game)).files["certificate"]
    assert "A claims cop -> lynch B*" in explain(text, game)
    with pytest.raises(Refused, match="names no game"):
        explain(text)


def test_where_evil_cannot_plot_as_one_only_the_town_has_a_plan():
    result = solved(Village(players=4, mafia=1, roles=("cop", "possessed")))
    assert "only lots have chances" in flat(result.details)
    assert "The mafia's plan" not in result.details
    assert set(result.tables["first_moves"]["reports_chance"]) == {None}


@pytest.mark.parametrize("setup", [SILENT, MORDRED], ids=["silent", "mordred"])
def test_the_side_tables_hold_a_whole_distribution_for_each_scene(setup):
    claims, moves = solved(setup).tables["evil_claims"], solved(setup).tables["first_moves"]
    both = map(math.prod, zip(moves["reports_chance"], moves["chance"], strict=True))
    assert sum(both) == pytest.approx(len(set(moves["scene"])))
    assert sum(claims["chance"]) == pytest.approx(len(set(claims["scene"])))
    assert claims["claims"][0] in flat(solved(setup).details)


def test_a_proof_by_whispered_claims_lists_its_boards_and_questions():
    proof = json.loads(certificate(avalon.Table(players=5)))
    question = {"ask": "B", "else": ["CDE"], "C?-": ["ABD"]}
    proof["boards"]["ABC ABD CDE"] = ["ABC", question]
    sheet = flat(explain(json.dumps(proof).encode()))
    assert "the lists are ABC ADE -> send ABC, then ADE" in sheet
    assert sheet.endswith("- B had ABC from C -> send ABD - anything else -> send CDE")


def test_a_certificate_without_a_plan_says_so_whatever_is_opened():
    assert "no plan for the town" in explain(changed(mediator=None, conventions=None), label="g1")


def changed(**keys):
    return json.dumps(json.loads(certificate(COP)) | keys).encode()


FORMAT_1 = {"kind": "equilibrium", "rules": {"game": "avalon", "roles": ["merlin", "mordred"]}}


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (
            lambda: json.dumps(certify(avalon.Table(), silent(avalon.Table()))).encode(),
            "run .* strategy=ring$",
        ),
        (lambda: json.dumps(FORMAT_1).encode(), r"run game=avalon 'game.roles=\[merlin,mordred]'"),
        (lambda: changed(format=3), "upgrade perfectplay"),
        (lambda: changed(mediator=[{"openings": 1}]), "malformed"),
        (lambda: b"players,mafia", "not JSON"),
    ],
    ids=["talk", "format 1", "format 3", "damaged", "csv"],
)
def test_what_has_no_sheet_is_refused_with_advice(text, advice):
    with pytest.raises(Refused, match=advice):
        explain(text())
