"""Compute a point, a sweep or an experiment. What the store holds is not computed again.

examples:
  perfectplay run game=mafia game.players=9 game.mafia=2
  perfectplay run -m 'game.players=range(5,200)' game.mafia=1,2,3 output=table.csv
  perfectplay run task=simulate task.games=1e9 game.players=1000 game.mafia=13
  perfectplay run experiment=fair_mafia dry_run=true

keys:
  game, strategy, task  what to compute; `perfectplay list` shows the choices
  game.KEY, ...         their parameters; `--cfg job` shows them with their values
  setup                 named values for the keys of the game
  experiment            a saved sweep: a built-in one, or one of yours by name or path
  where                 a filter on the grid, such as where='4 * mafia < players'
  seed, name            the seed of simulations, and a name for the sweep
  store, output         where results are kept, and a .parquet, .csv, .md or .tex copy
  cluster               auto, inline, local or remote
  tracking              mlflow or none
  dry_run               true only says what is stored and what is left to do
"""

import dataclasses
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

import msgspec
import yaml

from ...analysis.location import Location
from ...analysis.summary import summary
from ...analysis.sweeps import open_store
from ...analysis.text.wording import counted
from ..config.request import Request
from ..config.settings import Settings
from ..execution.engine import Engine
from ..memory import rare_collections
from ..plan import Plan, make_plan
from ..progress import duration
from ..redaction import scrub
from ..results import Results
from ..store.cache import StoredCache
from ..store.records import file_address
from ..sweep import check_output_format, compute_sweep, publish
from .arguments import add_overrides, request_from
from .printing import tolerating_closed


def configure(parser: ArgumentParser) -> None:
    add_overrides(parser)
    parser.add_argument("--cfg", "-c", choices=["job"], help="show the config, and run nothing")
    parser.add_argument("--resolve", action="store_true", help="--cfg always resolves the config")


def main(arguments: Namespace) -> int:
    request = request_from(arguments)
    if arguments.cfg:
        print(_configs(request), end="")
        return 0
    return carry_out(request, arguments.typed)


def carry_out(request: Request, typed: list[str]) -> int:
    plan = make_plan(request.spec)
    if request.settings.dry_run:
        print(_preview(plan, request.settings))
        return 0
    sweep = compute_sweep(plan, request.settings, typed)
    del plan
    try:
        with tolerating_closed(sys.stdout):
            print(summary(sweep))
    except Exception:
        publish(sweep, request.settings)
        raise
    publish(sweep, request.settings)
    return 1 if sweep.failures else 0


def _configs(request: Request) -> str:
    """A YAML document for each grid, with the values of its axes under `sweep`."""
    documents = []
    for grid in request.spec.grids:
        config: dict[str, Any] = {"label": grid.label} if grid.label else {}
        for key, value in grid.config.items():
            group, _, name = key.rpartition(".")
            (config.setdefault(group, {}) if group else config)[name] = value
        swept = {"sweep": msgspec.to_builtins(grid.axes), "where": grid.where}
        config |= {key: value for key, value in swept.items() if value}
        documents.append(
            config | {"name": request.spec.name} | dataclasses.asdict(request.settings)
        )
    given = request.settings
    addresses = filter(None, [given.store, given.output, given.cluster.address, given.tracking.uri])
    text = yaml.safe_dump_all(documents, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    return scrub(text, addresses)


def _preview(plan: Plan, settings: Settings) -> str:
    check_output_format(settings.output)
    store = Location.parse(settings.store)
    if (store / "format.json").exists():
        open_store(settings.store)
    engine = Engine(plan, StoredCache(store, sweep=None), Results(partial(file_address, store)))
    with rare_collections():
        tally = engine.preview()
    stored = tally.done - tally.failed
    to_do = f"{tally.points - stored:,}"
    if tally.computed_shards:
        work = f"{counted(tally.computed_shards, 'shard')} and {duration(tally.seconds_waiting)}"
        if tally.seconds_later >= 1:
            work += f", and perhaps {duration(tally.seconds_later)} more,"
        to_do += f"  (at least {work} on one core)"
    lines = {"points": f"{tally.points:,}", "stored": f"{stored:,}", "to do": to_do}
    for why in dict.fromkeys(["impossible", *plan.skipped.counts]):
        example = f"  (such as {plan.skipped.reasons[why]})" if why in plan.skipped.reasons else ""
        lines[why] = f"{plan.skipped.counts[why]:,}{example}"
    return "\n".join(f"{name:<13}{value}" for name, value in lines.items())
