"""Which parameters an answer must name: the game, its size, and what is not the default."""

from functools import cache
from pathlib import Path

import yaml

from ..rows import Record, Rows
from ..sweeps import Sweep

CONF = Path(__file__).parents[2] / "conf"
GROUPS = ("game", "strategy", "task")
SIZE = ("players", "mafia", "evil")


def worth_naming(sweep: Sweep, rows: Rows) -> list[str]:
    """The defaults are the built-in ones, so a rule from a user's own config is never hidden."""
    configs = [_config(group, choice) for group in GROUPS for choice in rows.distinct(group)]
    given = {
        key.rpartition(".")[2]
        for grid in sweep.config["grids"]
        for section in [grid["config"], *grid.get("axes", [])]
        for key, value in section.items()
        if value is not None
    }

    def goes_without_saying(name: str) -> bool:
        defaults = [config[name] for config in [{"seed": 0}, *configs] if name in config]
        # A null default is filled in from the other rules. A list of records is stored as text.
        return bool(defaults) and all(
            name not in given
            if default is None
            else rows.distinct(name) in ([default], [str(default)])
            for default in defaults
        )

    return [n for n in filter(rows.has, sweep.inputs) if n in SIZE or not goes_without_saying(n)]


@cache
def _config(group: str, choice: str) -> Record:
    files = {file.stem: file for file in (CONF / group).glob("*.yaml")}
    return yaml.load(files[choice].read_bytes(), yaml.CSafeLoader) if choice in files else {}
