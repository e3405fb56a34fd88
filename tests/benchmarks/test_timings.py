"""`make timings` is run too seldom for its own faults to be noticed."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_every_combination_has_a_row_and_a_kernel_is_seen_to_compile_once():
    script = Path(__file__).with_name("bench_features.py")
    words = [sys.executable, script, "mafia random simulate"]
    ended = subprocess.run(words, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    _, _, row = ended.stdout.splitlines()
    name, _, cold, _, _, _, cold_again, _, _ = row.strip("| ").split(" | ")
    assert name.startswith("mafia random simulate")
    assert cold not in ("", "↑")
    assert cold_again == "↑"
