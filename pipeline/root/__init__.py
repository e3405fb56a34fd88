"""Perfect play in Mafia, The Resistance and Avalon.

`solve`, `simulate`, `play`, `exploit` and `balance` each take a game and the keys of the command
line, and return an `Answer`. `run` computes a whole sweep, with the store, Ray and MLflow.
"""

# This file is installed as perfectplay/__init__.py. Every command and every worker runs it, so it
# imports nothing until a name is used.
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perfectplay.pipeline.api import (  # pyright: ignore[reportMissingImports]
        Answer,
        balance,
        exploit,
        play,
        run,
        simulate,
        solve,
    )

__all__ = ["Answer", "balance", "exploit", "play", "run", "simulate", "solve"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("perfectplay.pipeline.api"), name)


def __dir__() -> list[str]:
    return __all__
