"""A value means what was typed, whatever its shape and wherever it is written, or is refused."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.analysis import open_sweep
from perfectplay.pipeline.config.files import free_scalar
from perfectplay.pipeline.config.overrides import parse_values

CARDS = "game=cards", "strategy=count"


def run_file(user, text, *words):
    user.write("mine.yaml", f"game: cards\nstrategy: count\n{text}")
    return user.toy("experiment=mine.yaml", *words)


def column(name):
    return open_sweep().table[name].to_pylist()


def test_a_word_matches_whatever_its_case(user):
    table = user.table(*CARDS, "game.start=Night,NIGHT,night,Day")
    assert table["start"].to_pylist() == ["night", "day"]


def test_a_word_in_capitals_shares_the_cache(user):
    user.call("run", "game.start=night", "tracking=none")
    assert "0 shards computed" in user.call("run", "game.start=Night", "tracking=none").err


def test_lists_of_lists_are_swept_filtered_saved_and_reproduced(user):
    lists = "game.lists=[[cop,doctor],[cop],[]],[[cop]],[]"
    table = user.table(*CARDS, lists, "game.rests=[1,2]", "where=lists != [['cop']]")
    assert table["lists"].to_pylist() == [[["cop", "doctor"], ["cop"], []], []]
    assert table["rests"].to_pylist() == [[1, 2], [1, 2]]
    assert table["fraction"].to_pylist() == ["1/15", "1/12"]
    assert user.call("reproduce", "toy").out.startswith("Identical")


@pytest.mark.parametrize(
    "text", ["game.lists: [[cop], []]", "sweep: {game.lists: [[[cop], []]]}"], ids=["key", "axis"]
)
def test_a_list_of_lists_in_a_file(user, text):
    assert run_file(user, text).status == 0
    assert column("lists") == [[["cop"], []]]


def test_lists_and_mappings_reach_every_view_of_a_table(user):
    axes = "game.lists=[[a,b],[]],[[a]]", "game.cards=[{name:x}],[]", "game.size=5,6"
    for output in ("t.csv", "t.md", "t.tex"):
        assert len(user.table(*CARDS, *axes, f"output={output}")) == 8
    assert pd.read_csv("t.csv").lists.nunique() == 2
    assert user.call("report", "toy").status == 0


def test_a_list_of_mappings_becomes_dataclasses_and_a_text_column(user):
    text = "game.cards:\n  - {name: witch, side: Mafia, nights: [1, 3]}\n  - name: fool\n"
    assert run_file(user, text).status == 0
    shown = "[{name:witch,side:mafia,nights:[1,3]},{name:fool}]"
    assert (column("cards"), column("fraction")) == ([shown], ["1/13"])
    (user.folder / "mine.yaml").unlink()
    assert user.call("reproduce", "mine").out.startswith("Identical")
    table = user.table(*CARDS, f"game.cards={shown},[{{name:'x'}}]", "where=len(cards) == 2")
    assert table["cards"].to_pylist() == [shown]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game.cards: [{name: x, sied: town}]", "cards[0].sied is not a key; did you mean side?"),
        ("game.cards: [{side: town}]", "game.cards[0].name has no default"),
        ("game.cards: [{name: x, side: cult}]", "game.cards[0].side=cult: give one of town, mafia"),
        ("game.cards: [{name: ''}]", "game.cards[0]: a card needs a name"),
        ("game.cards: [witch]", "a mapping with the keys name, side, nights"),
        ("game.lists: [cop]", "game.lists[0]=cop: give a list"),
        ("sweep: {game.rests: [1, 2]}", "a list of such lists"),
        ("sweep: {game.rests: []}", "[[]]"),
        ("game.size: 7:20", "game.size=7:20: give a whole number"),
        ("game.size: 010", "game.size=010: give a whole number, with no zero in front"),
        ("game.size: {}", "game.size={}: give a whole number"),
        ("game.size: 0x10", "game.size=0x10"),
        ("sweep: {game.size: [7, 010]}", "game.size=010"),
        ("game.rests: [1:30]", "game.rests[0]=1:30"),
        ("game.size: !!python/name:os.sep ''", "line 3: leave out the tag"),
    ],
)
def test_a_value_of_another_shape_is_refused_by_name(user, text, message):
    ended = run_file(user, text)
    assert (ended.status, message in ended.err) == (2, True), ended.err


def test_yes_and_no_are_truth_values_only_where_one_is_wanted(user):
    run_file(user, "game.shuffled: yes\ngame.lists: [[no, on]]\ngame.size: 1_000")
    assert (column("shuffled"), column("lists"), column("size")) == (
        [True],
        [[["no", "on"]]],
        [1000],
    )


@pytest.mark.parametrize("word", ["NO", "12:30", "1.10", "007", "2024_01", "Nan", "2027-01-04"])
def test_a_free_column_keeps_what_was_typed(user, word):
    text = f"columns: {{a: {word}}}\nsweep:\n  columns.b:\n  - {word}\n  columns.c: {word},{word}\n"
    assert run_file(user, text, f"columns.d={word}").status == 0
    assert [column(name) for name in "abcd"] == [[word]] * 4


def test_numbers_in_a_free_column_stay_numbers(user):
    run_file(user, "sweep: {columns.published: [0.30, 1.5, 1e3, 2]}")
    assert column("published") == [0.3, 1.5, 1000, 2]


@given(st.text("0123456789._+-eE", min_size=1, max_size=6))
def test_the_command_line_and_a_file_read_a_free_column_alike(word):
    assert parse_values("columns.x", word, list) == ([free_scalar(word)], False)


def test_names_and_labels_keep_what_was_typed(user):
    run_file(user, "name: 1.10\nsweeps: {010: {}, no: {}, 1.10: {}}", "sweeps.1.10.game.size=5")
    assert (open_sweep().name, column("label")) == ("1.10", ["010", "no", "1.10"])
    assert column("size") == [9, 9, 5]


def test_no_break_spaces_work_as_plain_ones_outside_values(user):
    run_file(user, "sweep:\n\xa0\xa0game.size:\xa05\ncolumns.venue: the\xa0pub")
    assert (column("size"), column("venue")) == ([5], ["the\xa0pub"])


def test_aliases_cannot_multiply_without_end(user):
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert "aliases repeat" in run_file(user, "\n".join(["a0: &a0 1", *lines])).err
