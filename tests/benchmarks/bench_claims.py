"""The claim game. The baseline is genbg from Debian's `nauty`, which must be installed."""

import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from harness import PERFECTPLAY, Measurement, command, seconds

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.options import Prove
from perfectplay.tasks.avalon.strategies.whispering import claims
from perfectplay.tasks.avalon.strategies.whispering.boards import closed_part
from perfectplay.tasks.avalon.strategies.whispering.games import ClaimsMatch

TEN = Table(players=10)
ELEVEN = ("game.players=11", "game.evil=5", "game.quests=[3,4,4,5,5]")


def prove(table):
    return compute(claims.prove(table, Prove()))


def genbg(table, flag):
    """For each number of claims, the boards on which no player is in more than evil + 1 claims."""
    degrees = f"-d0:{table.good}", f"-D{table.evil + 1}:{table.good}"
    for count in range(1, (table.evil + 1) * table.players // table.good + 1):
        words = "nauty-genbg", flag, "-z", *degrees, str(table.players), str(count)
        yield subprocess.run(words, capture_output=True, text=True, check=True).stdout


def bench_ten_players():
    """In one warm process, against `nauty-genbg -u` counting the candidates of 1 to 8 claims."""
    counting = seconds(lambda: list(genbg(TEN, "-u")), repeats=3)
    yield Measurement("genbg counts the ten-player candidates", counting, "s")
    proving = seconds(lambda: prove(TEN), repeats=3)
    yield Measurement("List and solve all ten-player boards", proving, "s", at_most=counting)


def bench_verify():
    """`perfectplay verify` on the ten-player certificate, as a whole command."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "certificate.json")
        file.write_bytes(prove(TEN).files["certificate"])
        verifying = command(PERFECTPLAY, "verify", str(file)).seconds
    yield Measurement("Verify the ten-player certificate", verifying, "s", at_most=30)


def bench_counts_against_genbg():
    """genbg's candidates for 7 to 10 players, filtered for closed boards in plain Python."""

    def is_closed(line):
        claims = line.rstrip(".").split(",")
        board = tuple(sum(1 << int(seat, 36) - 1 for seat in claim) for claim in claims)
        return closed_part(board) == board

    differing = 0
    for table in (Table(players=players) for players in range(7, 11)):
        counts = [sum(map(is_closed, lines.split())) for lines in genbg(table, "-a")]
        differing += list(filter(None, counts)) != prove(table).tables["levels"]["boards"]
    yield Measurement("Tables whose board counts differ from genbg's", differing, "", at_most=0)


def bench_referee():
    """A thousand seven-player games of `claims` against the forcing opponent, in one process."""
    match = ClaimsMatch(Table(players=7), "forcing")
    match.play(0)
    rate = 1000 / seconds(lambda: match.wins(0, 0, 1000))
    yield Measurement("Avalon through the referee", rate, "games/s")


def bench_eleven_players():
    """Eleven players with five evil up to six claims, as a whole command on Ray with two cores."""
    yield from watch_eleven_players("up to six claims", "task.most_claims=6")


def long_eleven_players():
    """Eleven players with five evil on Ray with two cores, until done or for 20 minutes."""
    yield from watch_eleven_players("in 20 minutes at most")


def watch_eleven_players(scope, *overrides, limit=20 * 60):
    words = "game=avalon", "strategy=claims", "task=prove", "cluster=local", "cluster.cpus=2"
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        start, driver_peak, worker_peak = time.perf_counter(), 0, 0
        words = PERFECTPLAY, "run", *words, *ELEVEN, *overrides
        driver = psutil.Popen(words, stdout=log, stderr=log, cwd=folder)
        while driver.poll() is None and time.perf_counter() - start < limit:
            with suppress(psutil.NoSuchProcess):
                driver_peak = max(driver_peak, driver.memory_info().rss)
                workers = (child.memory_info().rss for child in driver.children(recursive=True))
                worker_peak = max([worker_peak, *workers])
            time.sleep(0.25)
        elapsed = time.perf_counter() - start
        if driver.returncode is None:
            driver.send_signal(signal.SIGINT)
        status = driver.wait()
        log.seek(0)
        output = log.read()
    if status not in (0, 130):
        raise RuntimeError(f"{words} failed:\n{output}")
    claims, boards = re.findall(r"claims_done +(\d+)\W+boards +([\d,]+)", output)[-1]
    what = f"Eleven players, five evil, {scope}"
    yield Measurement(f"{what}: time", elapsed, "s")
    yield Measurement(f"{what}: finished", int(claims), "claims")
    yield Measurement(f"{what}: solved", int(boards.replace(",", "")), "boards")
    yield Measurement(f"{what}: largest worker", worker_peak / 2**30, "GB", at_most=2)
    yield Measurement(f"{what}: driver", driver_peak / 2**30, "GB")
