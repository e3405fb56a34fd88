"""The file as people type it, and what is said of one that cannot be right."""

import pytest

from perfectplay.tasks.contract import Refused

COP = {"players": 7, "mafia": 2, "cops": 1}
CLEAN = """players: [Ann, Bob, Cy, Dan, Eve, Fay, Gus]
day 1:
  lynched: {Gus: goon}
night 1:
  killed: {Fay: townsperson}
claims:
  Ann:
    role: cop
    night 1: {Bob: guilty}
"""
# Ann lies, and any of the four others is the cop; or she is the cop, and Bob is the mafioso.
EVIL = {"Ann": "4/5", "Bob": "1/5", "Gus": "1"}
ROUND = "day 1: Gus (villager)\nnight 1: Fay (villager)\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(": goon", ":goon").replace(": guilty", ":guilty"),
        CLEAN.replace("{Gus: goon}", "GUS (Werewolf)").replace("night 1", "Night_1"),
        CLEAN.replace("\n  lynched: {Gus: goon}", " {gus: mafia}").replace("cop", "Seer"),
        CLEAN.replace("[", "").replace("]", "").replace("{Bob: guilty}", "\n      - Bob: evil"),
        "claims:" + CLEAN.partition("claims:")[2] + CLEAN.partition("claims:")[0],
    ],
)
def test_it_reads_the_same_however_it_is_typed(ask, text):
    assert ask.evil(text, **COP) == EVIL


@pytest.mark.parametrize(
    "name", ["No", "Yes", "007", "1.10", "null", "Nobody", "Zoë", "Mary Ann", "O'Neil", "李", "=A1"]
)
@pytest.mark.parametrize("old", ["Ann", "Bob", "Gus"])
def test_a_name_stays_text(ask, old, name):
    expected = {name if each == old else each: chance for each, chance in EVIL.items()}
    assert ask.evil(CLEAN.replace(old, name), **COP) == expected


def test_a_name_in_quotes_may_hold_signs_and_an_accent_may_be_typed_either_way(ask):
    text = CLEAN.replace("Bob", '"Bob (Jr.), {0}: x"').replace("Ann", "Zoë", 1)
    assert ask.evil(text.replace("Ann", "ZOE\u0308"), **COP) == {
        "Zoë": "4/5",
        "Bob (Jr.), {0}: x": "1/5",
        "Gus": "1",
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("claims", "cliams", "line 6: cliams is not a key here; did you mean claims?"),
        ("lynched", "linched", "line 3: linched is not a player or a key; did you mean lynched?"),
        ("{Bob", "{Bobb", "line 9: Bobb is not one of the players; did you mean Bob?"),
        ("lynched: {Gus: goon}", "Guss: goon", "line 3: Guss is not .*; did you mean Gus?"),
        ("guilty", "gilty", "did you mean guilty?"),
        ("townsperson", "townperson", "did you mean townsperson?"),
        ("role: cop", "role: doctor", "no card in this game says doctor"),
        ("role: cop", "role: cop\n    Role: cop", "line 9: Role is given twice"),
        ("claims:", "day 1: nobody\nclaims:", "line 6: day 1 is given twice"),
        ("claims:", "claims:\n  ann: cop", "line 8: Ann is given twice"),
        ("Cy,", "BOB,", "two players are called BOB"),
        ("Cy, ", "", "names 6 of game.players=7"),
        ("players", "playres", "list everyone who began the game"),
        ("night 1:\n", "night 2:\n", "night 1 is missing"),
        ("night 1:\n", "night 0:\n", "count from 1"),
        ("night 1: {", "night 2: {", "night 2 is yet to come"),
        ("{Fay: townsperson}", "", "line 5: say who died in night 1, or write `nobody`"),
        ("claims", "votes", r"choose from players, known, claims, day 1, .*day 5, \.\.\.$"),
        ("{Bob: guilty}", "", "line 9: say what Ann did in night 1"),
        ("{Fay", "{Gus", "Gus has already died, in day 1"),
        ("{Bob", "{Gus", "Gus had died in day 1"),
        ("  Ann:", "  Fay:", "Fay did not live to tell of night 1"),
        ("Gus: goon", "Gus: goon, Cy: goon", "give one player under `lynched`"),
        ("{Gus: goon}", "Gus: goon", "line 3: .*write pairs as in"),
        ("    role: cop\n", "", "say which role is claimed"),
        ("role: cop", "role: villager", "does nothing at night"),
        ("Bob: guilty", "Bob: guilty, Cy: guilty", "give one player for a night"),
        ("Cy", '"C\\ey"', "not plain text"),
        ("[Ann, Bob", "&all [*all, Bob", "none inside it"),
        ("Ann", "Ann" * 10_000, "at most 20,000 characters"),
        (CLEAN, "- players", "begin with a line such as"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_is_named_with_its_line(ask, old, new, message):
    file = CLEAN.replace(old, new) + "# players"
    with pytest.raises(Refused, match=f"^game.position=table.yaml.*{message}"):
        ask.task(file, **COP)


QUEST = "quest 1: {team: [Ann, Bob], fails: 1}\n"


@pytest.mark.parametrize(
    ("text", "lady", "message"),
    [
        (QUEST.replace("1:", "2:"), False, "quest 1 is missing"),
        (QUEST.replace("Bob", "Bob, Cy"), False, "quest 1 takes 2 players, not 3"),
        (QUEST.replace("Bob", "ann"), False, "ann is given twice"),
        (QUEST.replace("s: 1", "s: 3"), False, "3 is not a number of fail cards"),
        (QUEST.replace(", fails: 1", ""), False, "give its team and fail cards"),
        (QUEST + "day 1: Ann", False, "day 1 is not a key here"),
        (QUEST, True, "name her first holder"),
        ("lady: Eve", False, "with game.lady=true"),
        ("lady: Eve\n" + QUEST.replace("}", ", lady: {Cy: good}}"), True, "after quests 2, 3"),
        (
            f"lady: Eve\n{QUEST}quest 2: {{team: [Ann, Bob, Cy], fails: 0, lady: {{Eve: good}}}}",
            True,
            "Eve has held the Lady",
        ),
        (
            f"lady: Eve\n{QUEST}quest 2: {{team: [Ann, Bob, Cy], fails: 0}}\nquest 3: x",
            True,
            "the Lady came first",
        ),
        (
            f"{QUEST}quest 2: {{team: [Ann, Bob, Cy], fails: 1}}\n{QUEST.replace('1:', '3:')}",
            False,
            "the quests are over",
        ),
    ],
)
def test_a_slip_in_avalon_is_named(ask, text, lady, message):
    with pytest.raises(Refused, match=message):
        ask.task(text, players=5, roles=(), lady=lady)


@pytest.mark.parametrize(
    ("text", "keys", "clash"),
    [
        (
            ROUND + "known: {Eve: town}\nclaims: {Ann: cop, Bob: cop, Cy: cop, Dan: cop}",
            COP,
            [f"line 5: {name} claims cop" for name in ("Ann", "Bob", "Cy", "Dan")],
        ),
        (
            "day 1: Gus (cop)\nnight 1: Fay (villager)\nday 2: Eve (cop)",
            COP,
            ["line 2: Gus was cop", "line 4: Eve was cop"],
        ),
        (
            "day 1: Gus (villager)\nnight 1: nobody\nclaims: {Ann: cop}",
            COP,
            ["line 3: nobody dies in night 1, and the game goes on"],
        ),
        (
            "day 1: Gus (goon)\nnight 1: Fay (villager)\nday 2: Eve (goon)",
            COP,
            [
                "line 2: Gus was goon",
                "line 4: Eve was goon",
                "line 4: Eve is lynched in day 2, and the game goes on",
            ],
        ),
        (
            QUEST.replace("s: 1", "s: 2")
            + "quest 2: {team: [Ann, Cy, Dan], fails: 0}\nquest 3: {team: [Cy, Dan], fails: 1}",
            {"players": 5, "roles": ()},
            [
                "line 2: Ann and Bob play 2 fail cards on quest 1",
                "line 4: Cy and Dan play 1 fail card on quest 3",
            ],
        ),
    ],
)
def test_facts_that_no_deal_fits_are_named_and_no_others(ask, text, keys, clash):
    with pytest.raises(Refused, match="no deal of this setup fits") as refusal:
        ask.task(text, **keys)
    assert [line.strip() for line in str(refusal.value).splitlines()[1:]] == clash


@pytest.mark.parametrize(
    ("roles", "claim", "evil"),
    [
        # Ann is evil in 6 deals, one for each pair of masons; or Bob is her peer, in 3.
        (("mason", "mason"), "{role: mason, knows: Bob}", {"Ann": "2/3", "Bob": "0"}),
        (("witch",), "{role: witch, night 1: {Fay: cure}}", {"Ann": "1", "Bob": "0"}),
        (("medium",), "{role: medium, night 1: {Gus: guilty}}", {"Ann": "1", "Bob": "0"}),
        (("medium",), "{role: medium, night 1: {Gus: innocent}}", {"Ann": "1/2", "Bob": "1/8"}),
        (
            ("friendly_neighbour",),
            "{role: villager, night 1: {greeted by: Bob}}",
            {"Ann": "4/7", "Bob": "0"},
        ),
    ],
)
def test_other_roles_tell_what_they_know(ask, roles, claim, evil):
    found = ask.evil(f"{ROUND}claims: {{Ann: {claim}}}", players=7, mafia=1, roles=roles)
    assert {name: found.get(name, "0") for name in evil} == evil


def test_a_quiet_night_spends_the_cure_and_the_witch_knows_it(ask):
    text = "day 1: Eve (villager)\nnight 1: nobody\nknown: {Ann: witch}"
    for deal in ask.task(text, players=5, mafia=1, roles=("witch",)).position.deals():
        assert (deal.state.seats[0].spent, str(deal.private[0])) == (("cure",), "witch/cure")


def test_a_role_that_everybody_sees_must_be_given(ask):
    keys = {"players": 3, "mafia": 1, "roles": ("innocent_child",)}
    with pytest.raises(Refused, match="say whose it is"):
        ask.task("", **keys)
    assert (
        ask("known: {Cy: innocent child}", **keys).columns["best_move"].startswith("lynch Ann or")
    )
