"""Named setups, and other names for a game."""

import pytest

from perfectplay import pipeline
from perfectplay.analysis import open_sweep


def rows(*words, columns=("setup", "players", "mafia")):
    table = pipeline.run("tracking=none", "cluster=inline", *words).table
    return [tuple(row.values()) for row in table.select(columns).to_pylist()]


@pytest.fixture(autouse=True)
def small(user):
    user.write("conf/setup/small.yaml", "# Seven seats.\ngame: {players: 7, mafia: 1}\n")


def test_mountainous_has_its_published_value():
    assert rows("setup=mountainous", columns=["setup", "fraction"]) == [("mountainous", "244/693")]


def test_a_key_overrides_a_setup_from_anywhere(user):
    assert rows("game.players=9", "setup=small") == [("small", 9, 1)]
    for choice in ("defaults: [override /setup: small]", "setup: small"):
        user.write("mine.yaml", f"game: {{mafia: 2}}\n{choice}")
        assert rows("experiment=mine.yaml") == [("small", 7, 2)]
        assert rows("experiment=mine.yaml", "setup=mountainous") == [("mountainous", 12, 2)]


def test_setups_are_swept_and_filtered(user):
    expected = [("small", 7, 1), (None, 9, 2), ("mountainous", 12, 2)]
    assert rows("setup=small,null,mountainous") == expected
    user.write("mine.yaml", "sweep: {setup: [small, null, mountainous]}")
    assert rows("experiment=mine.yaml") == expected
    assert rows("experiment=mine.yaml", "where=setup != 'small'") == expected[1:]
    assert {expected[0], expected[2]} <= set(rows("setup=glob([small,mountain*])"))


def test_there_is_no_setup_column_without_a_setup(user):
    assert "setup" not in user.table().column_names
    assert user.table("columns.setup=mine")["setup"].to_pylist() == ["mine"]


def test_a_setup_builds_on_another_chooses_its_game_or_adds_a_column(user):
    text = "# @package _global_\ndefaults: [small]\ngame.mafia: 2\ncolumns.published: 8/35"
    user.write("conf/setup/hard.yaml", text)
    assert rows("setup=hard", columns=["fraction", "published"]) == [("8/35", "8/35")]
    assert rows("setup=hard", "game.players=9", columns=["published"]) == [(None,)]
    user.write("conf/setup/six.yaml", "defaults: [override /game: resistance]\ngame.players: 6")
    assert rows("setup=six", columns=["game", "fraction"]) == [("resistance", "1/3")]


def test_balance_takes_all_of_a_setup_but_its_mafia():
    assert rows("setup=small", "task=balance", columns=["players", "fair_mafia"]) == [(7, 1)]


def test_a_setup_is_reproduced_without_its_file(user):
    rows("setup=small")
    (user.folder / "conf/setup/small.yaml").unlink()
    assert user.call("reproduce", open_sweep().id).out.startswith("Identical")


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("game: {playrs: 7}", "", "bad.yaml: game.playrs is not a key of game=mafia; did you mean"),
        ("# Nothing yet.", "", "bad.yaml is empty"),
        ("players: 7", "", "bad.yaml: players is not a key of a setup"),
        ("game: avalon", "", "override /game: avalon"),
        ("game: {mafia: 1}", "game=resistance", "game.mafia is not a key of game=resistance"),
        ("game.mafia: 1", "setup=smal", "did you mean small"),
        ("game.mafia: 1", "setup.players=7", "game.players"),
        ("game.mafia: 1", "columns.setup=x", "columns.setup"),
    ],
)
def test_a_bad_setup_is_refused(user, text, words, message):
    user.write("conf/setup/bad.yaml", text)
    ended = user.call("run", "setup=bad", *words.split())
    assert (ended.status, message in ended.err) == (2, True), ended.err


def test_setups_are_listed(user):
    lines = [line.split(maxsplit=1) for line in user.call("list", "setups").out.splitlines()]
    assert ["small", "Seven seats."] in lines
    assert any(line[:1] == ["mountainous"] for line in lines)


def test_werewolf_is_mafia(user):
    words = "run", "task=simulate", "task.games=1000", "tracking=none"
    user.call(*words, "game=mafia")
    mafia = open_sweep()
    assert "0 shards computed" in user.call(*words, "game=werewolf").err
    assert (open_sweep().id, open_sweep().table) == (mafia.id, mafia.table)
