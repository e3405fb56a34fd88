"""The calls in `perfectplay.tasks.mafia` run what the command line runs."""

from importlib.resources import files
from pkgutil import resolve_name

import pytest
import yaml

from perfectplay.tasks import mafia
from perfectplay.tasks.contract import Refused

CONFIGS = [
    yaml.safe_load(file.read_bytes()) for file in (files("perfectplay.conf") / "strategy").iterdir()
]
OFFERED = {each["name"]: each["_tasks_"]["mafia"] for each in CONFIGS if "mafia" in each["_tasks_"]}


@pytest.mark.parametrize("task", ["solve", "simulate", "balance"])
@pytest.mark.parametrize("strategy", sorted(OFFERED.keys() - {"policy"}))
def test_a_strategy_is_the_module_of_its_name(strategy, task):
    constructor, _ = mafia._constructor(strategy, task)
    assert constructor is resolve_name(OFFERED[strategy][task])


@pytest.mark.parametrize("strategy", ["cabal", "lineup", "one_cop", None, mafia.Cabal])
def test_what_is_no_strategy_is_refused(strategy):
    with pytest.raises(Refused, match="give Cabal"):
        mafia.solve(mafia.Village(), strategy)
