"""The built-in configs."""

import dataclasses
import re

import pytest

from perfectplay import pipeline
from perfectplay.analysis.summary import summary
from perfectplay.pipeline.config import constructors
from perfectplay.pipeline.config.convert import convert
from perfectplay.pipeline.config.folders import BUILT_IN, Folders
from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan

FOLDERS = Folders.find(BUILT_IN)


@pytest.mark.parametrize("experiment", FOLDERS.choices("experiment"))
def test_every_experiment_plans(experiment):
    assert make_plan(read_request([f"experiment={experiment}"]).spec).size


@pytest.mark.parametrize("strategy", FOLDERS.choices("strategy"))
def test_the_command_line_and_python_have_the_same_keys_and_defaults(strategy):
    table = constructors.offered(FOLDERS.defaults({"strategy": strategy}))
    assert table
    for (game, task), path in table.items():
        config = FOLDERS.defaults({"game": game, "strategy": strategy, "task": task})
        constructor = constructors.load(path)
        for group, section in constructor.groups.items():
            for field in filter(lambda field: field.init, dataclasses.fields(section)):
                key = f"{group}.{field.name}"
                if group == "game" or field.default is dataclasses.MISSING:
                    assert key in config
                has_both = key in config and field.default is not dataclasses.MISSING
                if has_both and (game, key) != ("resistance", "game.roles"):
                    annotation = constructor.parameters[key].annotation
                    assert convert(key, config[key], annotation) == field.default, key


@pytest.mark.parametrize("game", FOLDERS.choices("game"))
def test_an_answer_names_no_rule_that_is_at_its_default(game, tmp_path):
    sweep = pipeline.run(f"game={game}", f"store={tmp_path}", "tracking=none")
    named = set(re.findall(r"(\w+)=", summary(sweep)))
    assert {"game", "players"} <= named <= {"game", "strategy", "task", "players", "mafia", "evil"}
