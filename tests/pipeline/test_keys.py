"""Shards that could give different outputs never share a key, and released keys stay."""

import json
from hashlib import blake2b
from math import inf, nan

import msgspec
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks.contract import digest

LOOKALIKES = """
from dataclasses import dataclass
from perfectplay.tasks.contract import *

@dataclass(frozen=True)
class Three:
    kind, version = "tenths", 1
    def cost(self): return Cost(0)
    def run(self): return 3

@dataclass(frozen=True)
class Nine:
    kind, version = "tenths", 1
    def cost(self): return Cost(0)
    def run(self): return 9

class Heir(Three):
    def run(self): return 9

@dataclass(frozen=True)
class Holder(Three):
    inner: tuple
    def run(self): return self.inner[0].run()

@dataclass(frozen=True)
class Task:
    seed: int
    def rounds(self):
        [tenths] = yield Round([({shards})[self.seed]])
        return Result(None, dict(tenths=tenths))
"""


@pytest.mark.parametrize(
    "shards", ["Three(), Nine()", "Three(), Heir()", "Holder((Three(),)), Holder((Nine(),))"]
)
def test_two_classes_of_one_kind_keep_their_own_outputs(user, shards):
    user.write("lookalikes.py", LOOKALIKES.format(shards=shards))
    user.write("conf/strategy/own.yaml", "_tasks_: {toy: {solve: lookalikes.Task}}")
    tables = [user.table("strategy=own", f"seed={seed}") for seed in (0, 1)]
    assert [table["tenths"].to_pylist() for table in tables] == [[3], [9]]


def test_a_class_that_cannot_be_mistaken_is_keyed_by_kind_version_fields_and_source(user):
    user.table("game.rounds=1", "game.dice=1")
    source = digest({"toy_game.py": (user.folder / "toy_game.py").read_bytes()})
    fields = msgspec.Raw(b'{"sides":6,"name":"0/0/0/0","pause":0.0,"trouble":"none"}')
    stored = pq.read_table(user.folder / "results/shards/toy_roll-v1")
    assert stored["key"].to_pylist() == [digest("toy_roll", 1, fields, source)]


@pytest.mark.parametrize("beside", [0, 10**30, None])
def test_infinities_nan_and_none_have_four_digests(beside):
    assert len({digest({"limits": (beside, each)}) for each in (inf, -inf, nan, None)}) == 4


@given(st.lists(st.none() | st.integers() | st.sampled_from([0.5, -2.0, 0xCB7FF0, "null"])))
def test_finite_values_are_named_by_their_plain_json(parts):
    text = json.dumps(parts, separators=(",", ":")).encode()
    assert digest(*parts) == blake2b(text, digest_size=16).digest()
