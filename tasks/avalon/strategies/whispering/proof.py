"""The whispering theorem: list every closed board, and win each.

With no open board, good passes three quests and nothing that it does depends on who Merlin is.
Evil can then only name a good player at random, which it can always do, so the game's value is
1 - 1/(good players).
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ....contract import (
    Chance,
    Cost,
    Json,
    Refused,
    Result,
    Round,
    Rounds,
    encode_output,
    refuse_position,
    typed,
)
from ...guesses import guess_sizes_in_turn
from ...options import Prove
from ...rules import Table
from ...whispers import claims_bits

MOST_PLAYERS = 15
"""The kernels keep a seat in four bits."""
MOST_EVIL = 5
"""Five evil players can bring about ten million boards, and six far more."""
CLAIMS_PAST_MOST_EVIL = 4
VERDICTS = ("covered", "talk", "open")
OPEN_BOARDS_SHOWN = 10
SHARD_SECONDS = 2.0
DIGITS_PER_CLAIM = 4


@dataclass(frozen=True)
class Boards:
    """Closed boards of equally many claims, packed as `solver.unpack` reads them."""

    players: int
    evil: int
    claims: int
    packed: str

    def count(self) -> int:
        return len(self.packed) // (DIGITS_PER_CLAIM * self.claims)

    def seconds_each(self) -> float:
        """Roughly, to solve a board or to find its children."""
        return 3e-5 * 4 ** max(0, self.evil - 4) * 2 ** max(0, self.players - 11)

    def split(self) -> Iterator["Boards"]:
        step = int(SHARD_SECONDS / self.seconds_each()) * DIGITS_PER_CLAIM * self.claims
        for start in range(0, len(self.packed), step):
            yield Boards(self.players, self.evil, self.claims, self.packed[start : start + step])


@dataclass(frozen=True)
class Grow:
    """The shard that adds a claim to some boards. Tables that differ in quests share it."""

    parents: Boards
    kind = "avalon_grow_boards"
    version = 1

    def cost(self) -> Cost:
        return Cost(self.parents.count() * self.parents.seconds_each(), memory=400 * 2**20)

    def run(self) -> str:
        from . import solver

        parents = self.parents
        return solver.grow(solver.unpack(parents.packed, parents.claims), parents.players)


@dataclass(frozen=True)
class Win:
    """The shard that solves some boards."""

    boards: Boards
    guess_sizes: tuple[int, ...]
    lists_all: bool
    """Otherwise only the first few open boards get a row."""
    kind = "avalon_win_boards"
    version = 1

    def cost(self) -> Cost:
        return Cost(self.boards.count() * self.boards.seconds_each(), memory=400 * 2**20)

    def run(self) -> Json:
        from . import solver

        players, boards = self.boards.players, solver.unpack(self.boards.packed, self.boards.claims)

        def row(board: Any) -> tuple[str, str, str | None]:
            verdict, strategy = solver.solve(board, players, self.guess_sizes)
            moves = None if verdict == "open" else encode_output(strategy)
            return " ".join(map(solver.spelt, board)), verdict, moves

        if self.lists_all:
            rows = [row(board) for board in boards.tolist()]
            verdicts = [verdict for _, verdict, _ in rows]
        else:
            verdicts = solver.verdicts(boards, players, self.guess_sizes)
            open_boards = boards[[verdict == "open" for verdict in verdicts]]
            rows = [row(board) for board in open_boards[:OPEN_BOARDS_SHOWN].tolist()]
        return {"verdicts": Counter(verdicts), "rows": rows}


@dataclass
class Survey:
    """The boards solved so far."""

    levels: list[Counter[str]] = field(default_factory=list)
    """The verdicts on boards of 1, 2, ... claims."""
    rows: list[list[Any]] = field(default_factory=list)
    complete: bool = False
    """No other board can arise."""

    def count(self, *verdicts: str) -> int:
        return sum(level[verdict] for level in self.levels for verdict in verdicts or VERDICTS)

    def counts(self) -> dict[str, int]:
        by_verdict = {f"boards_{verdict}": self.count(verdict) for verdict in VERDICTS}
        return {"claims_done": len(self.levels), "boards": self.count(), **by_verdict}

    @property
    def proves(self) -> bool:
        return self.complete and not self.count("open")


def survey_boards(table: Table, task: Prove, largest: int | None = None) -> Rounds[Survey]:
    """Solve the closed boards, a round for each number of claims, up to the `largest` possible."""
    survey, sizes = Survey(), guess_sizes_in_turn(table)
    level = [Boards(table.players, table.evil, 1, f"{2**table.good - 1:0{DIGITS_PER_CLAIM}x}")]
    while level:
        lists_all = survey.count() + sum(boards.count() for boards in level) <= task.most_rows
        solved = yield Round([Win(boards, sizes, lists_all) for boards in level])
        survey.levels.append(sum((Counter(part["verdicts"]) for part in solved), Counter()))
        survey.rows += (row for part in solved for row in part["rows"])
        claims = len(survey.levels)
        if claims == largest:
            break
        if claims == task.most_claims or (task.stop_at_open and survey.count("open")):
            # Evil can always bring about one claim for each of its players, beside Merlin's.
            if claims <= table.evil or (yield from _can_grow(level)):
                return survey
            break
        grown = yield Round([Grow(boards) for boards in level], survey.counts())
        wholes = (Boards(table.players, table.evil, claims + 1, packed) for packed in grown)
        level = [boards for whole in wholes for boards in whole.split()]
    survey.complete = True
    return survey


def _can_grow(level: Iterable[Boards]) -> Rounds[bool]:
    for boards in level:
        [grown] = yield Round([Grow(boards)])
        if grown:
            return True
    return False


def conclude(table: Table, survey: Survey, protocol: dict[str, Json], columns: dict) -> Result:
    """What a survey shows. `protocol` is the certificate's account of how claims are made."""
    status = "proved" if survey.proves else "not proved" if survey.count("open") else "unfinished"
    levels: dict[str, list[int]] = {"claims": list(range(1, len(survey.levels) + 1))}
    levels["boards"] = [level.total() for level in survey.levels]
    levels |= {verdict: [level[verdict] for level in survey.levels] for verdict in VERDICTS}
    names = ("claims", "verdict", "moves")
    boards = {name: [row[place] for row in survey.rows] for place, name in enumerate(names)}
    certified = survey.proves and len(survey.rows) == survey.count()
    value = Chance.exact(1 - Fraction(1, table.good), value_of="game", against="any")
    sizes = " ".join(map(str, guess_sizes_in_turn(table)))
    outcome = {"proof": status, "all_boards": survey.complete, "guess_sizes": sizes}
    return Result(
        value if survey.proves else None,
        outcome | survey.counts() | columns,
        tables={"levels": levels, "boards": boards},
        files={"certificate": _certificate(table, survey, protocol)} if certified else {},
        details="\n".join(_remarks(survey)) or None,
    )


def _certificate(table: Table, survey: Survey, protocol: dict[str, Json]) -> bytes:
    """JSON, with a line for each board."""
    head = json.dumps({"kind": "claims", "format": 1, "table": table.stated, **protocol})
    boards = ",\n".join(f'"{claims}": {moves}' for claims, _, moves in survey.rows)
    return f'{head[:-1]}, "boards": {{\n{boards}\n}}}}\n'.encode()


def _remarks(survey: Survey) -> Iterator[str]:
    if count := survey.count("open"):
        shown = [claims for claims, verdict, _ in survey.rows if verdict == "open"]
        yield "Not proved by this strategy, which does not mean that evil wins. Open boards:"
        yield from (f"  {claims}" for claims in shown[:OPEN_BOARDS_SHOWN])
        if count > OPEN_BOARDS_SHOWN:
            yield f"  and {count - OPEN_BOARDS_SHOWN:,} more"
    if not survey.complete:
        yield f"Boards of more than {len(survey.levels)} claims exist, and were not examined."
    if len(survey.rows) < survey.count():
        yield (
            f"Only {len(survey.rows):,} of the {survey.count():,} boards are listed"
            f"{', so there is no certificate' * survey.proves}: task.most_rows allows no more."
        )


@dataclass(frozen=True)
class Proof:
    """The task of proving the theorem for `strategy=claims`."""

    table: Table
    task: Prove

    def __post_init__(self) -> None:
        check_table(self.table, "claims")
        stops_early = (self.task.most_claims or math.inf) <= CLAIMS_PAST_MOST_EVIL
        if self.table.evil > MOST_EVIL and not stops_early:
            raise Refused(
                f"game.evil={self.table.evil}: there are too many boards past {MOST_EVIL} evil "
                f"players; task=prove task.most_claims={CLAIMS_PAST_MOST_EVIL} examines small ones"
            )

    def rounds(self) -> Rounds[Result]:
        survey = yield from survey_boards(self.table, self.task)
        bits = {"bits_per_pair": claims_bits(self.table)}
        return conclude(self.table, survey, {"protocol": "claims"}, bits)


def check_table(table: Table, strategy: str) -> None:
    """Refuse a table at which Merlin cannot whisper the truth, or that the kernels cannot hold."""
    if "merlin" not in table.roles or "mordred" in table.roles:
        raise Refused(
            f"game.roles={typed(table.roles)}: strategy={strategy} needs a merlin who sees every "
            "evil player, and so no mordred; strategy=three_guesses takes any roles"
        )
    refuse_position(table.position, f"strategy={strategy}")
    if table.talk != "private":
        raise Refused(
            f"game.talk={table.talk}: strategy={strategy} whispers, so it needs game.talk=private"
        )
    if table.players > MOST_PLAYERS:
        raise Refused(
            f"game.players={table.players}: strategy={strategy} takes at most {MOST_PLAYERS}"
        )
