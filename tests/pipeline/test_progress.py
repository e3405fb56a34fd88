"""What a running sweep says of itself."""

import sys

from perfectplay.pipeline import progress
from perfectplay.pipeline.execution.engine import Tally


def test_a_count_of_points_stands_beside_no_other_share():
    resumed = Tally(50_000, started=50_000, done=25_010, seconds_done=10, seconds_waiting=24_990)
    assert progress.describe(resumed, 1) == "25,010 of 50,000 points, about 0:41:39 remaining"


def test_a_point_of_many_rounds_shows_its_bounds_and_promises_no_time():
    tally = Tally(1, started=1, seconds_done=99, seconds_waiting=1, has_later_rounds=True)
    news = 0, 7, {"low": 2 / 3, "high": 0.75, "steps_left": 1234567.0}
    line = progress.describe(tally, 60, news)
    assert line == "round 7: 66.6% to 75.0% so far, steps left 1,234,567"
    no_chances = 0, 7, {"low": 3.0, "high": 4.5}
    assert progress.describe(tally, 60, no_chances) == "round 7: low 3, high 4.5"


def test_a_rounds_metrics_show_in_a_log_and_on_a_terminal(user, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "LINE_SECONDS", 0)
    assert "round 0: total 0\n" in user.toy("strategy.souvenir=true").err
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    drawn = user.toy("strategy.souvenir=true").err
    assert ("round 2: total" in drawn, "\x1b[" in drawn) == (True, True)
