"""The task that adds both sides' openings to a solved game, as a sheet and as side tables."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..contract import Cost, Json, Result, Round, Rounds, Task, collector_paused
from ..game import Game
from ..wording import Wording
from .lines import CaseLine
from .moments import Kind
from .sheet import EVIL_LABEL, GOOD_LABEL, sheet_of

COLUMNS = {
    "evil_claims": ("scene", "claims", "chance"),
    "first_moves": ("scene", "reports", "reports_chance", "move", "chance"),
}


@dataclass(frozen=True)
class WriteSheet:
    """Gives the text, and the rows of each side table. To go deeper can cost more than to solve."""

    kind = "sheet"
    version = 5

    game: Game
    wording: Wording
    certificate: str

    def cost(self) -> Cost:
        return Cost(0.005 + 2e-6 * len(self.certificate), 50 * len(self.certificate))

    def run(self) -> Json:
        try:
            with collector_paused():
                return self._written()
        except Exception as fault:  # A failed shard fails its point, and this one's game is solved.
            return {"text": f"The answer stands, but its sheet could not be written: {fault!r}"}

    def _written(self) -> Json:
        sheet = sheet_of(self.game, json.loads(self.certificate), self.wording, opening=True)
        good, evil = (sheet.parts.get(label) for label in (GOOD_LABEL, EVIL_LABEL))
        return {
            "text": sheet.text(),
            "evil_claims": list(_evil_claims(evil.root)) if evil else [],
            "first_moves": list(_first_moves(good.root)) if good else [],
        }


@dataclass(frozen=True)
class Explained:
    task: Task
    """Its certificate holds strategies for `game`."""
    game: Game
    wording: Wording

    def rounds(self) -> Rounds[Result]:
        result = yield from self.task.rounds()
        certificate = result.files["certificate"].decode()
        [written] = yield Round([WriteSheet(self.game, self.wording, certificate)])
        tables = {
            table: dict(zip(columns, zip(*written[table], strict=True), strict=True))
            for table, columns in COLUMNS.items()
            if written.get(table)
        }
        details = "\n\n".join(filter(None, [result.details, written["text"]]))
        return replace(result, tables={**result.tables, **tables}, details=details)


def _evil_claims(line: Any, scene: Sequence[str] = ()) -> Iterator[tuple[str, str, float]]:
    """The scene is all that evil has seen and done before."""
    for under in line.under:
        if under.case.is_choice and under.case.moments[0].kind is Kind.FALSE_CLAIMS:
            yield "; ".join(filter(None, scene)), under.words, under.chance
        else:
            yield from _evil_claims(under, [*scene, under.words])


def _first_moves(root: Any) -> Iterator[tuple[str, str, float | None, str, float]]:
    """The scene is what was agreed and has happened before the claims."""
    scenes = defaultdict(list)
    for agreed, line in _after_claims(root, ""):
        scenes["; ".join(filter(None, [agreed, line.words_of(Kind.PAST)]))].append(line)
    for scene, lines in scenes.items():
        whole = sum(line.case.mass.planned for line in lines)
        for line in lines:
            heard = line.case.mass.planned / whole if whole else None
            reports = line.words_of(*set(Kind) - {Kind.PAST})
            yield from ((scene, reports, heard, move.words, move.chance) for move in line.under)


def _after_claims(line: CaseLine, agreed: str) -> Iterator[tuple[str, CaseLine]]:
    for under in line.under:
        if any(told.kind is Kind.CLAIMS for told in under.case.moments):
            yield agreed, under
        else:
            yield from _after_claims(under, under.words)
