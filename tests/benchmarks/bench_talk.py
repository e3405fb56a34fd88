"""Public talk and the whispering channels."""

import csv
import tempfile
from functools import partial
from pathlib import Path

from harness import Measurement, run, seconds
from numpy.random import default_rng

from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.talk import read_tree, silent, win_chance, write_tree
from perfectplay.tasks.avalon.talk.reshape import improve
from perfectplay.tasks.avalon.talk.tree import count_leaves
from perfectplay.tasks.channels import Ballot, Memory, Merkle, Xor
from perfectplay.tasks.channels.solutions import Attempts


def evaluate(table, text):
    return win_chance(table, read_tree(text, table))


def bench_evaluation():
    """Reading and exactly evaluating a climbed random tree of 200 leaves; best of three."""
    for players in (5, 7):
        table = Table(players=players)
        tree = improve(table, silent(table), most_leaves=200, moves=0, rng=default_rng(0))
        assert count_leaves(tree) == 200
        time = seconds(partial(evaluate, table, write_tree(tree)), repeats=3)
        yield Measurement(
            f"Exact value of a 200-leaf tree, {players} players", time, "s", at_most=1
        )


def bench_search():
    """The default search for five players on two cores, as a whole command on an empty store."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "found.csv")
        finished = run(
            "game=avalon", "game.talk=public", "task=search", f"output={output}", cores=2
        )
        [row] = csv.DictReader(output.read_text().splitlines())
    yield Measurement("Search without whispering: time", finished.seconds, "s", at_most=60)
    chance = 100 * float(row["win_chance"])
    yield Measurement("Search without whispering: verified chance", chance, "%", at_least=30)


def bench_shipped_bounds():
    """Both bounds for five players, as a whole command on an empty store with tracking=none."""
    finished = run("game=avalon", "game.talk=public", "tracking=none")
    yield Measurement("Bounds without whispering, 5 players", finished.seconds, "s")


def bench_channels():
    """A million games of one round with the defaults, in process; the slowest channel."""
    channels = (Merkle(), Memory(), Ballot(), Xor())
    slowest = max(seconds(lambda c=c: Attempts(c).wins(0, 0, 10**6), repeats=2) for c in channels)
    yield Measurement("Simulating a whispering channel", 10**6 / slowest, "rounds/s")
