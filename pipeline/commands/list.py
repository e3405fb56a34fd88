"""List the games, setups, strategies, tasks and experiments, yours too, and which go together."""

import re
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from itertools import takewhile

from ...tasks.contract import Refused
from ..config.constructors import offered
from ..config.convert import suggest
from ..config.files import read_text
from ..config.folders import Folders
from .arguments import add_settings, settings_from
from .printing import print_columns

_GROUPS = {
    "games": "game",
    "setups": "setup",
    "strategies": "strategy",
    "tasks": "task",
    "experiments": "experiment",
}


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "games|setups|strategies|tasks|experiments|combinations")


def main(arguments: Namespace) -> int:
    asked, _ = settings_from(arguments, most=1)
    folders, everything = Folders.find(arguments.config_dir), [*_GROUPS, "combinations"]
    for what in asked or everything:
        if what not in everything:
            raise Refused(f"{what} cannot be listed; {suggest(what, everything)}")
        if what in _GROUPS:
            group = _GROUPS[what]
            names = folders.choices(group)
            rows = [(name, _purpose(folders, f"{group}/{name}")) for name in names]
            print_columns([(f"{group}=", ""), *((f"  {name}", text) for name, text in rows)])
        else:
            print_columns([("game=", "strategy=", "task="), *_combinations(folders)])
        print()
    return 0


def _purpose(folders: Folders, name: str) -> str:
    """The first sentence of the comment that opens a config file."""
    lines = takewhile(
        lambda line: line.startswith("#"), read_text(folders.files[name]).splitlines()
    )
    comment = " ".join(line.lstrip("# ") for line in lines if "@package" not in line)
    return re.split(r"(?<=[.?]) ", comment)[0]


def _combinations(folders: Folders) -> list[tuple[str, str, str]]:
    tasks = defaultdict(list)
    for strategy in folders.choices("strategy"):
        for game, task in offered(folders.defaults({"strategy": strategy})):
            tasks[game, strategy].append(task)
    return [
        (f"  {game}", f"  {strategy}", f"  {', '.join(tasks[game, strategy])}")
        for game, strategy in sorted(tasks)
    ]
