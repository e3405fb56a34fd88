"""The built-in configs."""

import dataclasses

import pytest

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
                if field.default is dataclasses.MISSING:
                    assert key in config
                elif key in config and (game, key) != ("resistance", "game.roles"):
                    annotation = constructor.parameters[key].annotation
                    assert convert(key, config[key], annotation) == field.default, key
