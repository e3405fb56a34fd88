"""From a config to stored, tracked results. It knows no game."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..analysis import Sweep


def run(*overrides: str, config_dir: str | Path | None = None) -> "Sweep":
    """`perfectplay run -m`, without the printing. Bad input raises `ValueError`."""
    # Ray's workers import this package too, and need none of what follows.
    from ..tasks.contract import Refused
    from .config.request import read_request
    from .plan import make_plan
    from .sweep import compute_sweep, publish

    request = read_request(overrides, config_dir=config_dir)
    if request.settings.dry_run:
        raise Refused("dry_run=true has no table to return: use it on the command line")
    sweep = compute_sweep(make_plan(request.spec), request.settings, ["run", "-m", *overrides])
    publish(sweep, request.settings)
    return sweep
