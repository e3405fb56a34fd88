"""`output=` is checked before the work, and written whatever becomes of the printing."""

import sys
from pathlib import Path

import pytest

NO_FULL_DEVICE = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.mark.parametrize(
    ("shell", "status"),
    [
        ('PYTHONIOENCODING=ascii "$@"', 0),
        ('"$@" >&- 2>&-', 0),
        pytest.param('"$@" >/dev/full', 1, marks=NO_FULL_DEVICE),
    ],
)
def test_the_copy_is_written_though_printing_fails(user, shell, status):
    user.write("conf/experiment/named.yaml", "defaults: [toy]\ncolumns: {who: Zoë}\nname: Zoë")
    words = user.toy_words("experiment=named", "game.sides=5,6", "output=copy.csv")
    command = sys.executable, "-m", "perfectplay.pipeline", *words
    ended = user.finish(user.start("-c", shell, "sh", *command, program="sh"))
    assert (ended.status, "Traceback" in ended.err) == (status, False), ended.err
    assert "Zoë" in (user.folder / "copy.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("output", ["folder.csv", "toy_game.py/copy.csv", "x" * 300 + ".csv"])
def test_an_output_that_cannot_be_written_is_refused_before_any_work(user, output):
    (user.folder / "folder.csv").mkdir()
    ended = user.toy(f"output={output}")
    assert (ended.status, "cannot be written" in ended.err, user.rolls()) == (2, True, [])
