from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks.avalon.rules import Table, letters
from perfectplay.tasks.avalon.talk import read_tree, win_chance, write_tree
from perfectplay.tasks.contract import Refused

CLEAN = """\
start: ask A servant=1/2 merlin=0 BC=1/4 B=1
y: guess ABC ABD ABE
n: guess ACD ACE ADE chance=1/4
n: guess ACD ACE CDE chance=3/4
"""


def test_merlin_goes_by_the_first_team_that_is_all_good():
    merlin = read_tree(CLEAN, Table())[""].merlin
    expected = {"ABC": Fraction(1, 4), "ABD": 1, "ABE": 1, "ACD": 0, "ACE": 0, "ADE": 0}
    assert {letters(good): chance for good, chance in merlin.items()} == expected


def test_percival_goes_by_the_first_team_that_he_is_shown():
    table = Table(roles=("merlin", "percival", "morgana"))
    text = CLEAN.replace("B=1", "B=1 Percival : CB = 1/3 percival=0 percival:B=1")
    percival = read_tree(text, table)[""].percival
    expected = {"BC": Fraction(1, 3), "BD": 1, "BE": 1, "CD": 0, "CE": 0, "DE": 0}
    assert {letters(pair): chance for pair, chance in percival.items()} == expected
    with pytest.raises(Refused, match="line 1: PERCIVAL:CB never applies"):
        read_tree(text, Table(roles=("merlin", "percival")))


def test_merlin_is_like_a_servant_unless_told_otherwise():
    merlin = read_tree(CLEAN.replace("merlin=0 BC=1/4 B=1", ""), Table())[""].merlin
    assert set(merlin.values()) == {Fraction(1, 2)}


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  # a remark\n\n\t"),
        CLEAN.replace(" ", "\u00a0\t"),
        CLEAN.upper(),
        CLEAN.lower(),
        CLEAN.replace("=", " = ").replace("/", " / ").replace(":", " :"),
        CLEAN.replace("ABC ABD ABE", "EBA, ABD,ABC").replace("1/2", "1/2,"),
        CLEAN.replace("1/4", "25%").replace("3/4", "7.5e-1").replace("1/2", ".5"),
        "".join(reversed(CLEAN.splitlines(keepends=True))),
    ],
)
def test_a_file_as_people_type_it_reads_like_a_clean_one(typed):
    assert read_tree(typed, Table()) == read_tree(CLEAN, Table())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("start:", "begin:", "line 1: begin with 'start:'"),
        ("ask A", "ask F", "line 1: 'F' is not a player"),
        ("ask A", "ask", "line 1: name one player"),
        ("servant=1/2", "", "line 1: give a servant's chance"),
        ("servant=1/2", "servant 1/2", "line 1: 'servant' has no chance"),
        ("1/2", "0,5", "line 1: '0,5' is not a chance"),
        ("1/2", "1/0", "line 1: '1/0' is not a chance"),
        ("1/2", "-0.5", "line 1: '-0.5' is not a chance"),
        ("1/2", "1e999999999", "line 1: .* is not a chance"),
        ("1/2", "50", "line 1: 50 is not a chance: it is more than 1"),
        ("1/2", "1/101", "line 1: 1/101 is too fine"),
        ("merlin=0", "merlin=0 merlin=1", "line 1: merlin is given twice"),
        ("merlin=0", "merlyn=0", "line 1: 'MERLYN' is not a player or team"),
        ("B=1", "percival:B=1", r"line 1: game.roles=\[merlin\] has no percival"),
        ("BC=1/4 B=1", "B=1 BC=1/4", "line 1: BC never applies"),
        ("y: guess ABC ABD ABE\n", "", "line 1: no line says what happens after 'y'"),
        ("y: guess", "y: send", "line 2: 'send' is not one of"),
        ("y: guess ABC ABD ABE", "y: coin", "line 2: give the coin's chance"),
        ("ABC ABD", "AB ABD", "line 2: with game.players=5, guess three teams, of 3, 3 and 3"),
        ("ABC ABD", "ABB ABD", "line 2: 'ABB' is not a player or team"),
        ("ABE", "ABE odds=1", "line 2: a guess takes three teams"),
        ("3/4", "1/4", "line 3: the chances of the guesses after 'n' add up to 1/2"),
        ("3/4\n", "3/4\nn: coin 1", "line 5: line 3 already says"),
        ("3/4\n", "3/4\nyn: guess ABC ABD ABE", "line 5: 'yn' is never reached"),
        ("3/4\n", f"3/4\n{'y' * 65}: coin 1", "line 5: talk may last 64 answers"),
        (CLEAN, "# nothing yet", "has no line that begins with 'start:'"),
        (CLEAN, "\n" * 100_000, "may have 100,000"),
    ],
    ids=lambda text: text[:24],
)
def test_an_error_names_the_file_and_the_line(old, new, message):
    with pytest.raises(Refused, match=f"^mine.txt.*{message}"):
        read_tree(CLEAN.replace(old, new, 1), Table(), "mine.txt")


@given(seed=st.integers(0, 10**6), players=st.integers(5, 8), roles=st.integers(1, 4))
def test_writing_and_reading_gives_the_same_tree(random_tree, seed, players, roles):
    table = Table(players=players, roles=("merlin", "percival", "morgana", "mordred")[:roles])
    tree = random_tree(table, seed)
    assert read_tree(write_tree(tree), table) == tree


@given(st.integers(0, len(CLEAN)), st.integers(0, 3), st.text("ynAB019:=/.,%e #\nß²", max_size=3))
def test_a_slip_of_the_finger_gives_a_tree_or_a_refusal(start, length, slip):
    try:
        tree = read_tree(CLEAN[:start] + slip + CLEAN[start + length :], Table())
    except Refused as refusal:
        assert "line" in str(refusal)
    else:
        assert 0 <= win_chance(Table(), tree) <= Fraction(35, 100)
