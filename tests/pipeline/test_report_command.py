"""`perfectplay report`: which sweeps it takes, and which files it writes."""

from pathlib import Path

import pytest

from perfectplay import pipeline
from perfectplay.pipeline.cli import main


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*overrides):
    return pipeline.run("game.players=5,7", "name=towns", "tracking=none", *overrides)


def test_one_name_twice_compares_its_last_two_sweeps(capsys):
    run()
    assert main(["report", "towns", "towns"]) == 2
    assert "are one sweep" in capsys.readouterr().err
    newest = run("game.start=night")
    assert main(["report", "towns", "towns", "output=both.md"]) == 0
    assert "| players | start=day | start=night | difference |" in Path("both.md").read_text()
    assert main(["report", newest.id, newest.id]) == 2


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.pdf", b"%PDF"),
        ("a.PNG", b"\x89PNG"),
        ("a.tex", b"\\begin{table}"),
        ("a.csv", b'"point"'),
    ],
)
def test_an_output_with_a_format_is_one_file_of_that_format(name, start):
    run()
    assert main(["report", f"output={name}"]) == 0
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(("name", "status"), [("fig.jpg", 2), ("table.xlsx", 2), ("draft.v2", 0)])
def test_another_format_is_refused_and_not_taken_for_a_folder(name, status):
    run()
    assert (main(["report", f"output={name}"]), Path(name).exists()) == (status, status == 0)


def test_several_figures_each_get_a_file():
    run("+figures.up.x=players", "+figures.down.kind=bars")
    assert main(["report", "output=paper/fig.pdf"]) == 0
    assert {file.name for file in Path("paper").iterdir()} == {"fig-up.pdf", "fig-down.pdf"}


def test_a_figure_of_one_point_is_refused():
    pipeline.run("tracking=none")
    assert main(["report", "output=a.pdf"]) == 2
    assert not Path("a.pdf").exists()
