"""A store that release 0.1.0 wrote opens whole. `make.py` says how it was made."""

import shlex
import shutil
import signal
import tarfile
from fractions import Fraction
from pathlib import Path

import pytest

from perfectplay import pipeline
from perfectplay.analysis import load, open_sweep
from perfectplay.pipeline import cli, provenance
from perfectplay.pipeline.config.constructors import relocated
from perfectplay.pipeline.config.spec import Spec
from perfectplay.pipeline.plan import make_plan
from perfectplay.pipeline.tracking.library import MlflowClient
from perfectplay.tasks import compute

HERE = Path(__file__).parent
LINES = [shlex.split(line, comments=True) for line in (HERE / "sweeps.txt").read_text().split("\n")]
SWEEPS = {words[0]: words[1:] for words in LINES if words}
WRONG = "mediated_vigilante"
"""The release counted a game in which everybody dies as a win for the town."""
BOUNDED = [name for name in SWEEPS if any("task.iterations" in word for word in SWEEPS[name])]
"""How far a budget goes depends on the solver."""
IDENTICAL = [name for name in SWEEPS if name not in (*BOUNDED, WRONG)]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(HERE / "store.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "results"


@pytest.fixture
def call(store, capsys, monkeypatch):
    """Runs a command that must succeed on the store, and returns what it prints."""
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)

    def call(*words, status=0):
        ended = cli.main([*words, f"store={store}"])
        out, err = capsys.readouterr()
        assert ended == status, out + err
        return out + err

    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    yield call
    for number, handler in handlers.items():
        signal.signal(number, handler)


def test_its_tables_load(store, call):
    rows = load(store)
    assert (len(rows), rows.sweep.nunique(), rows.error.count()) == (178, len(SWEEPS), 0)
    assert load(store, "tracked_points").query("task == 'solve'").fraction.tolist() == [
        "8/35",
        "94/315",
    ]
    assert set(SWEEPS) <= set(call("sweeps").split())
    sweeps = [open_sweep(store, each) for each in rows.sweep.unique()]
    side_tables = [sweep.side_table(name) for sweep in sweeps for name in sweep.side_tables]
    assert side_tables
    assert all("point" in table.column_names for table in side_tables)


def test_its_certificates_verify(store, call):
    rows = load(store).dropna(subset="certificate")
    rows = rows[~rows.sweep.str.startswith(WRONG)]
    assert len(rows) == 25
    for certificate in rows.certificate.unique():
        assert call("verify", certificate).startswith("Verified")


@pytest.mark.parametrize("name", IDENTICAL)
def test_a_sweep_reproduces_bit_for_bit(store, call, name):
    cpus = (open_sweep(store, name).provenance, provenance.environment({}))
    if name.endswith("_search") and len({each["machine"]["cpu"] for each in cpus}) > 1:
        pytest.skip("a search in floating point reproduces on one type of CPU")
    assert "Identical" in call("reproduce", name, "cluster=inline")


@pytest.mark.parametrize("name", BOUNDED)
def test_bounds_from_a_small_budget_agree_with_those_that_were_saved(store, name):
    sweep = open_sweep(store, name)
    spec = Spec.from_yaml((sweep.folder / "config.yaml").read(), name)
    tasks = make_plan(relocated(spec)).tasks()
    for saved, (task, _) in zip(sweep.table.to_pylist(), tasks, strict=True):
        chance = compute(task).chance
        if saved["basis"] == "exact":
            assert (chance.basis, chance.fraction) == ("exact", Fraction(saved["fraction"]))
        else:
            assert max(chance.low, saved["low"]) <= min(chance.high, saved["high"])


def test_its_mlflow_runs_are_kept_and_reproduce(store, call):
    def runs():
        client = MlflowClient(f"sqlite:///{store}/mlflow.db")
        return client.search_runs([each.experiment_id for each in client.search_experiments()])

    saved = runs()
    assert sorted(run.data.tags["kind"] for run in saved) == [
        *["point"] * 4,
        *["series"] * 2,
        *["sweep"] * 2,
    ]
    for run in saved:
        assert "Identical" in call("reproduce", run.info.run_id, "cluster=inline")
    call("sync", "tracked_points")
    assert {run.info.run_id for run in runs()} == {run.info.run_id for run in saved}


def test_a_report_is_made_of_it(call, tmp_path):
    call("report", "tracked_experiment", f"output={tmp_path}/report.html")
    assert "3/10" in (tmp_path / "report.html").read_text()


def test_its_wrong_value_is_rejected_and_not_served_again(store, call, tmp_path):
    (saved,) = load(store, WRONG).itertuples()
    assert saved.fraction == "1"
    assert call("verify", saved.certificate, status=1).startswith("Rejected")
    assert "'1' was saved, now '1/2'" in call("reproduce", WRONG, "cluster=inline", status=1)
    copy = shutil.copytree(store, tmp_path / "copy")
    sweep = pipeline.run(*SWEEPS[WRONG], f"store={copy}", "tracking=none", "cluster=inline")
    assert sweep.table["fraction"].to_pylist() == ["1/2"]
