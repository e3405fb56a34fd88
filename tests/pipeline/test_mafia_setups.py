"""The built-in setups of Mafia."""

from fractions import Fraction

import pytest

from perfectplay import pipeline
from perfectplay.pipeline.config.folders import BUILT_IN

FILES = sorted((BUILT_IN / "setup").glob("*.yaml"))
PUBLISHED = [file.stem for file in FILES if "published:" in file.read_text()]


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_setup_plans_as_a_village_and_names_its_source(user, file):
    """One game is planned, since optimal play may be too large."""
    ended = user.call("run", f"setup={file.stem}", "strategy=random", "task=play", "dry_run=true")
    assert ended.status == 0, ended.err
    assert "\n# Source: " in file.read_text()


@pytest.mark.parametrize("setup", PUBLISHED)
def test_a_setup_has_its_published_value(user, setup):
    [row] = pipeline.run("tracking=none", "cluster=inline", f"setup={setup}").table.to_pylist()
    found, published = Fraction(row["fraction"]), row["published"]
    if published.endswith("%"):
        decimals = len(published[:-1].partition(".")[2])
        assert round(100 * found, decimals) == Fraction(published[:-1])
    else:
        assert found == Fraction(published)
