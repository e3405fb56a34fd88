"""Runs are named by what differs, and their pages say what they found."""

import shlex

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from perfectplay.pipeline.tracking import description, saved_view


def columns(mlflow):
    return saved_view.read(mlflow.get_experiment("1"))["selectedColumns"]


def test_an_edit_to_an_experiment_shows_in_the_names_and_the_columns(user, mlflow):
    for game in ("{}", "{dice: 3}", "{faces: [1, 2]}"):
        user.write("mine.yaml", f"defaults: [toy]\ngame: {game}\nsweep:\n  game.sides: 4,5\n")
        user.table("experiment=mine.yaml", "tracking=mlflow")
    assert sorted(mlflow.names()) == [
        f"sides={sides}{rest}" for sides in (4, 5) for rest in ("", " dice=3", " faces=[1,2]")
    ]
    assert columns(mlflow)[:5] == [
        *("metrics.`win_chance`", "tags.`basis`"),
        *("metrics.`sides`", "params.`faces`", "params.`dice`"),
    ]


def test_a_single_run_is_named_by_what_was_typed(user, mlflow):
    user.table("tracking=mlflow")
    user.table("game.sides=6", "game.faces=[1,2]", "columns.setup=loaded", "tracking=mlflow")
    user.table("game.sides=4,5", "tracking=mlflow")
    assert mlflow.names() == ["sides=4", "sides=5", "sides=6 faces=[1,2] setup=loaded", "toy"]
    # The runs that hold it constant have no such metric.
    assert {"params.`sides`", "metrics.`sides`"} & set(columns(mlflow)) == {"params.`sides`"}


def test_a_sweep_of_setups_lengthens_no_name(user, mlflow):
    small = ("game.players=7", "game.start=night")
    for words in (["-m", "setup=mountainous,nightless"], small[:1], small):
        assert user.call("run", *words, "cluster=inline").status == 0
    assert mlflow.names() == [
        *("players=7 start=night mafia=2", "players=7 mafia=2"),
        *("setup=mountainous", "setup=nightless"),
    ]


def test_a_series_never_runs_across_setups(user, mlflow):
    words = ("setup=mountainous,nightless", "game.mafia=1,2", "tracking.runs=series")
    assert user.call("run", "-m", *words, "cluster=inline").status == 0
    assert mlflow.names("series") == [
        f"setup={name} by mafia 1 to 2" for name in ("mountainous", "nightless")
    ]


def test_lists_of_lists_name_runs_and_part_series(user, mlflow):
    source = (user.folder / "toy_game.py").read_text()
    nested = source.replace("faces: tuple[int, ...]", "faces: tuple[tuple[int, ...], ...]")
    user.write("nested_game.py", nested)
    habit = (user.folder / "conf/strategy/throw.yaml").read_text()
    user.write("conf/strategy/throw.yaml", habit.replace("toy_game", "nested_game"))
    user.table("game.sides=4,5", "game.faces=[[1],[2]],[[1,2]]", "tracking=mlflow")
    faces = ["faces=[[1,2]]", "faces=[[1],[2]]"]
    assert sorted(mlflow.names()) == [f"sides={n} {each}" for n in (4, 5) for each in faces]
    user.call("sync", "tracking.runs=series")
    assert sorted(mlflow.names("series")) == [f"{each} by sides 4 to 5" for each in faces]


def test_the_commands_on_a_points_page_work(user, mlflow):
    words = ("game=avalon", "game.players=5", "game.roles=[merlin]", "cluster=inline")
    assert user.call("run", *words).status == 0
    (run,) = mlflow.runs()
    note = run.data.tags["mlflow.note.content"]
    assert note.startswith("**The good side wins 66.7% (2/3) if both sides play perfectly and")
    commands = [shlex.split(line) for line in note.split("\n") if "  perfectplay " in line]
    assert [user.call(*each[1:]).out[:8] for each in commands] == [
        "Identica",
        "Verified",
        "Avalon w",
    ]


@given(st.text("ab *_`[]()<>&#!\\~:/\n\r", min_size=1))
def test_a_users_text_stays_text(text):
    text = f"a{text}b"
    (paragraph,) = MarkdownIt().parseInline(description._plain(text))
    assert [each.content for each in paragraph.children] == [" ".join(text.split())]
    assert [each.type for each in MarkdownIt().parse(description._verbatim(text))] == ["code_block"]
