import json
from fractions import Fraction
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from perfectplay.analysis import Sweep
from perfectplay.analysis.location import Location

TYPES = {"label": pa.string(), "details": pa.string(), "error": pa.string()}
TYPES |= dict.fromkeys(["win_chance", "low", "high"], pa.float64())
TYPES |= dict.fromkeys(["basis", "fraction", "value_of", "against"], pa.string())
PARAMETERS = ["game", "strategy", "task", "players", "mafia", "roles", "start", "reveal", "seed"]
PARAMETERS += ["lists", "peaceful_nights", "lynch", "quests", "talk", "setup"]


def with_chance(row):
    """`exact="7/15"`, `bounded=(low, high)` or `estimated=(value, low, high)`, as columns."""
    row = {"game": "mafia", "strategy": "optimal", "task": "solve"} | row
    if "exact" in row:
        exact = row.pop("exact")
        fraction = None if isinstance(exact, float) else str(exact)
        basis, numbers = "exact", [Fraction(exact)] * 3
    elif "bounded" in row:
        low, high = row.pop("bounded")
        basis, fraction, numbers = "bounded", low, [Fraction(low), Fraction(low), Fraction(high)]
    elif "estimated" in row:
        basis, fraction, numbers = "estimated", None, row.pop("estimated")
    else:
        return row
    chance = dict(zip(["win_chance", "low", "high"], map(float, numbers), strict=True))
    meaning = {"basis": basis, "fraction": fraction, "value_of": "game", "against": "any"}
    return chance | meaning | row


def write_sweep(folder, rows, name="trial", side=None, **views):
    rows = [{"point": point} | with_chance(row) for point, row in enumerate(rows)]
    names = dict.fromkeys(name for row in rows for name in row)
    parameters = [name for name in PARAMETERS if name in names]
    annotations = names.keys() & {"lineup"}
    names = dict.fromkeys(["point", "label", *parameters, *annotations, *TYPES, *names])
    columns = {name: pa.array([row.get(name) for row in rows], TYPES.get(name)) for name in names}
    folder.mkdir(parents=True)
    files = [name for name in names if name == "certificate"]
    metadata = {"parameters": json.dumps(parameters), "files": json.dumps(files)}
    table = pa.table(columns, metadata=metadata)
    pq.write_table(table, folder / "table.parquet")
    for table_name, side_columns in (side or {}).items():
        pq.write_table(pa.table(side_columns), folder / f"{table_name}.parquet")
    config = {"name": name, "grids": [], **views}
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    provenance = {
        "name": name,
        "started": "2027-01-02T03:04:05+00:00",
        "last_run": "2027-01-02T03:04:05+00:00",
        "command": f"perfectplay run name={name}",
        "points": len(rows),
        "impossible": 0,
        "experiment": None,
        "commit": "0123abc",
        "code": "feed",
        "own_code": {},
        "machine": {"python": "3.11"},
        "packages": {"numpy": "2.4.6"},
    }
    (folder / "provenance.json").write_text(json.dumps(provenance))
    return Sweep(Location.parse(folder))


@pytest.fixture(scope="session")
def sweep_of(tmp_path_factory):
    """Makes a stored sweep from rows, each a dict of the columns that matter to the test."""
    store, numbers = tmp_path_factory.mktemp("store"), count()

    def make(rows, store=store, **options):
        return write_sweep(store / "sweeps" / f"id{next(numbers)}", rows, **options)

    return make
