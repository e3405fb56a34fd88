"""What `perfectplay ui` draws in Chromium."""

import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from perfectplay.analysis import load

CURVES = """() => [...document.querySelectorAll('.js-plotly-plot')]
    .flatMap(plot => plot.data ?? []).filter(line => line.mode?.includes('lines'))
    .map(line => line.x.map((x, i) => [x, line.y[i]]))"""
FROM_LEFT_TO_RIGHT = """cells => cells.sort((a, b) => a.offsetLeft - b.offsetLeft)
    .map(cell => cell.innerText)"""
CHARTS = "/experiments/1/runs?compareRunsMode=CHART"

expect.set_options(timeout=90_000)


@pytest.fixture
def open_ui(user, mlflow, page):
    """Call it to get the address that `ui` prints."""
    started = []

    def open_ui():
        started.append(process := user.start("ui", "--port", str(user.free_port())))
        return process.stdout.readline().strip()

    yield open_ui
    for process in started:
        listening = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        process.send_signal(signal.SIGINT)
        ended = user.finish(process)
        assert (ended.status, re.search("Traceback|ERROR|Warning", ended.err)) == (130, None)


def visit(page, address, route):
    """In a fresh document, since the one before may still be about to rewrite its address."""
    page.goto("about:blank")
    page.goto(f"{address.partition('#')[0]}#{route}")


def curves(user, page, metric, until):
    """The points of each line in a metric's chart, once `until` holds of them."""
    page.get_by_placeholder("Search metric charts").fill(metric)

    def drawn():
        lines = [[tuple(point) for point in line] for line in page.evaluate(CURVES)]
        return lines if until(lines) else None

    return user.wait_until(drawn)


@pytest.mark.slow
def test_two_sweeps_are_told_apart_and_a_point_leads_on(user, page, open_ui):
    words = ("run", "-m", "game.players=7,9", "cluster=inline")
    user.call(*words)
    page.goto(address := open_ui())
    page.get_by_role("link", name="players=9").wait_for()
    user.call(*words, "game.start=night")
    user.table("game.sides=5", "strategy.souvenir=true", "tracking=mlflow")
    visit(page, address, "/experiments")
    page.get_by_role("link", name="perfectplay").click()

    def check_table():
        cells = page.get_by_role("row").filter(has_text="0.298412698").get_by_role("gridcell")
        expected = [str(94 / 315), "exact", "9", "day"]
        user.wait_until(lambda: cells.evaluate_all(FROM_LEFT_TO_RIGHT)[:4] == expected, 60)
        expect(page.get_by_role("link", name="players=9 start=night")).to_be_visible()

    check_table()
    page.get_by_role("link", name="players=9", exact=True).click()
    expect(page.get_by_text("The town wins 29.8% (94/315) if both sides")).to_be_visible()
    expect(page.get_by_text("MLflow Assistant")).to_be_hidden()
    page.go_back()
    check_table()
    page.reload()
    check_table()

    visit(page, address, "/experiments/2/runs")
    page.get_by_role("link", name="sides=5").click()
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Its certificate").click()
    total = load("results", "toy").total[0]
    expect(opened.value.get_by_text(re.compile(rf"^\[0, .*{total}]"))).to_be_visible()


@pytest.mark.slow
def test_a_long_series_is_drawn_point_for_point(user, page, open_ui):
    words = ("game.players=range(5,400)", "game.mafia=1,2,3", "cluster=inline", "tracking=none")
    user.call("run", "-m", *words)
    address = open_ui()
    user.wait_until(lambda: "0 new runs" in user.call("sync").out)
    visit(page, address, CHARTS)
    lines = curves(user, page, "win_chance", lambda it: len({each[0] for each in it if each}) == 6)
    rows = load("results")
    assert {point for line in lines for point in line} == set(
        zip(rows.players, rows.win_chance, strict=True)
    )


@pytest.mark.slow
def test_a_tasks_bounds_are_drawn_while_it_runs(user, mlflow, page, open_ui):
    source = (user.folder / "toy_game.py").read_text()
    bounds = '{"low": 0.5 - 1 / (number + 2), "high": 0.5 + 1 / (number + 2)}'
    hurry = (
        "from perfectplay.pipeline.tracking import live_view as v; v.SECONDS_BETWEEN_UPDATES = 1"
    )
    user.write("toy_game.py", source.replace('{"total": totals[-1]} if', f"{bounds} if") + hurry)
    words = ("game.rounds=9999", "strategy.pause=0.5", "strategy.souvenir=true", "tracking=mlflow")
    sweep = user.start(*user.toy_words(*words))
    user.wait_until(lambda: any("high/point 0" in it.data.metrics for it in mlflow.runs("sweep")))
    visit(page, open_ui(), CHARTS)
    lines = curves(user, page, "point 0", lambda it: len({each[0] for each in it if each[1:]}) == 2)
    assert {tuple(line[:2]) for line in lines} == {
        ((0, 0), (1, 0.5 - 1 / 3)),
        ((0, 1), (1, 0.5 + 1 / 3)),
    }
    assert sweep.poll() is None
