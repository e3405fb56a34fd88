"""One point, computed in this process with no store and no tracking: `perfectplay.solve` and such.

Keywords are the command line's keys without their groups, such as `players`, `games`, `strategy`,
`setup` and `seed`. A policy is given as its class. Bad input raises `ValueError`.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..analysis.sweeps import CHANCE_COLUMNS
from ..analysis.text.sentences import answer_in_words
from ..analysis.text.wording import show
from ..tasks import explain
from ..tasks.checkers import verify
from ..tasks.contract import OwnClass, Refused, Result, compute, typed
from . import run
from .config import constructors
from .config.convert import suggest
from .config.folders import Folders
from .config.grids import build_grids
from .config.layers import Given, Layer
from .config.spec import CHOICES, GROUPS, Spec
from .pinned import importing_from
from .plan import make_plan

__all__ = ["Answer", "balance", "exploit", "play", "run", "simulate", "solve"]


@dataclass(frozen=True, repr=False)
class Answer:
    """Each column of the point's row is an attribute, such as `win_chance` and `fraction`."""

    question: Mapping[str, Any]
    """The game, strategy and task, and the keywords as they were given."""
    row: Mapping[str, Any]
    result: Result
    """With the side `tables` and the `files`."""

    def __getattr__(self, name: str) -> Any:
        row = vars(self).get("row", {})
        if name not in row:
            raise AttributeError(f"this answer has no {name}; {suggest(name, row)}")
        return row[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.row]

    def __repr__(self) -> str:
        words = answer_in_words({**self.row, "fraction": self.fraction and str(self.fraction)})
        keys = " ".join(f"{key}={typed(value)}" for key, value in self.question.items())
        columns = (f"  {name}: {show(value)}" for name, value in self.result.columns.items())
        head = "\n".join(filter(None, [words, keys, *columns]))
        return "\n\n".join(filter(None, [head, self.details])).rstrip()

    def verify(self) -> str:
        """What the certificate proves, by the independent checker."""
        return verify(self.result.files.get("certificate") or self._with_mediator)

    def explain(self, label: str | None = None, lines: float = explain.SCREEN) -> str:
        """How both sides play, as `perfectplay explain` prints it."""
        certificate = self.result.files.get("certificate") or self._with_mediator
        return explain.explain(certificate, lines=lines, label=label)

    @property
    def strategies(self) -> tuple[Any, Any]:
        """Good's and evil's, with the exact chance of each move: see `tasks.strategies`."""
        return explain.strategies(self._with_mediator)

    @cached_property
    def _with_mediator(self) -> bytes:
        """A certificate. A closed form or the claim game needs no mediator, so he is found now."""
        own, keys = self.result.files.get("certificate"), dict(self.question)
        if own and explain.kind_of(own) != "claims":
            return own
        if (keys.pop("task"), keys["strategy"]) != ("solve", "optimal"):
            raise Refused('this answer has no mediator; ask solve(..., strategy="optimal")')
        try:
            return play(**keys, opponent="equilibrium").result.files["certificate"]
        except Refused as why:
            raise Refused(f"this answer needed no mediator, and none can be found: {why}") from why


def solve(game: str | None = None, **keys: Any) -> Answer:
    """The good side's chance, computed.

    >>> solve("mafia", players=7, mafia=2).fraction, solve("resistance", players=5).fraction
    (Fraction(8, 35), Fraction(3, 10))
    """
    return _answer("solve", game, keys)


def simulate(game: str | None = None, **keys: Any) -> Answer:
    """The same, estimated from `games` games. A `policy` plays good, and an `opponent` evil."""
    return _answer("simulate", game, keys)


def play(game: str | None = None, **keys: Any) -> Answer:
    """One game, with its transcript in `details`."""
    return _answer("play", game, keys)


def exploit(game: str | None = None, **keys: Any) -> Answer:
    """The exact `exploitability` of a `policy` for good, or of an `opponent`, in a small game."""
    return _answer("exploit", game, keys)


def balance(game: str | None = None, **keys: Any) -> Answer:
    """What makes the game fair: `fair_players` if only `mafia` is given, and else `fair_mafia`."""
    is_open = "mafia" in keys and "players" not in keys
    return _answer("balance_players" if is_open else "balance", game, keys)


def _answer(task: str, game: str | None, keys: dict[str, Any]) -> Answer:
    if "task" in keys:
        raise Refused(f"task={keys['task']}: call the function of that name")
    chosen = {"game": game, "strategy": "policy" if "policy" in keys else None, "task": task}
    given = {key: _plain(value) for key, value in keys.items()}
    keys = {group: name for group, name in chosen.items() if name} | given
    folders = Folders.find()
    constructors.search_in(folders.own)
    layer = Layer({key: Given([value]) for key, value in _with_groups(keys, folders).items()})
    plan = make_plan(Spec(name=task, grids=build_grids(Layer(), {}, layer, folders)))
    with importing_from(plan.own_sources):
        [(built, _)] = plan.tasks()
        result = compute(built)
    chance = {name: getattr(result.chance, name, None) for name in CHANCE_COLUMNS}
    [parameters] = plan.table.drop_columns("label").to_pylist()
    row = {**parameters, **chance, **result.columns, **result.files, "details": result.details}
    return Answer({group: row[group] for group in GROUPS} | keys, row, result)


def _plain(value: Any) -> Any:
    """As a config would hold it."""
    match value:
        case type():
            return OwnClass.of(value)
        case os.PathLike():
            return os.fspath(value)
        case tuple() | list() | range():
            return list(map(_plain, value))
    return value.item() if getattr(value, "shape", None) == () else value  # NumPy's numbers.


def _with_groups(keys: Mapping[str, Any], folders: Folders) -> dict[str, Any]:
    """`game.players` for `players`. One that has its group already stays as it is."""
    config = folders.defaults({group: keys[group] for group in CHOICES if group in keys})
    taken = constructors.load(constructors.look_up(config, folders)).parameters
    known = {key.rpartition(".")[2]: key for key in taken}
    known |= {key: key for key in (*taken, *CHOICES, "seed")}
    grouped = {}
    for key, value in keys.items():
        if key not in known:
            names = (name for name in known if "." not in name and name != "task")
            raise Refused(f"{keys['task']}() takes no {key} here; {suggest(key, names)}")
        if known[key] in grouped:
            raise Refused(f"{known[key]} is given twice, with its group and without")
        grouped[known[key]] = value
    return grouped
