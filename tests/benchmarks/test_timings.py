"""`make timings` refuses to start while a combination has no row, so that must not go unnoticed."""

import subprocess
import sys
from pathlib import Path


def test_every_combination_has_a_row_and_a_word_picks_one():
    words = [sys.executable, Path(__file__).with_name("bench_features.py"), "mafia policy play"]
    ended = subprocess.run(words, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    _, _, row = ended.stdout.splitlines()
    assert row.startswith("| mafia policy play")
