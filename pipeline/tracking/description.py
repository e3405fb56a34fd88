"""What a run's page says, in Markdown: the answer, how to check it, and where to go next."""

import re
import shlex
import textwrap
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from ...analysis.location import Location
from ...analysis.sweeps import Sweep, checksum
from ...analysis.text import wording
from ...analysis.text.tables import ANSWERS
from .views import Row, RunView

LONGEST_DETAILS = 3_000
"""MLflow's editor saves no description of over 5,000 characters."""
MOST_FILE_BYTES = 2**26


@dataclass(frozen=True)
class Pages:
    sweep: Sweep
    store: Location
    experiment: str
    sweep_run: str
    options: list[str]
    """The words that lead a command to this store and this MLflow."""

    @cached_property
    def attachments(self) -> dict[str, Location]:
        """The stored files, such as certificates, that are copied to the sweep's run, by name."""
        table, room, found = self.sweep.table, MOST_FILE_BYTES, {}
        for column in self.sweep.file_columns:
            for address in table[column].drop_null().unique().to_pylist():
                file = self.store / "files" / checksum(address)
                size = file.filesystem.get_file_info(file.path).size
                if size is not None and size <= room:
                    found[_attachment(address)], room = file, room - size
        return found

    def of_sweep(self) -> str:
        query = quote(f"tags.sweep = '{self.sweep.id}'")
        return _paragraphs(
            f"A sweep of {wording.counted(len(self.sweep.table), 'point')}: "
            f"[its runs](#/experiments/{self.experiment}/runs?searchFilter={query}), and "
            f"[its table and figures]({self._link(self.sweep_run)}/artifacts).",
            *self._reproduction(self.sweep.id),
        )

    def of_run(self, view: RunView, run_id: str) -> str:
        """The UI folds away all but the first lines, so they hold the answer and the links."""
        row, sweep = view.shared, self._link(self.sweep_run)
        links = [f"[Its sweep]({sweep})"] + [
            f"[Its {_plain(column)}]({sweep}/artifacts/{_attachment(row[column])})"
            for column in self.sweep.file_columns
            if _attachment(row.get(column, "")) in self.attachments
        ]
        if view.kind == "series":
            links.insert(0, f"[Its curves]({self._link(run_id)}/model-metrics)")
        check = []
        if "certificate" in row and "certificate" in self.sweep.file_columns:
            command = shlex.join(["perfectplay", "verify", row["certificate"]])
            check = ["To check its certificate:", _verbatim(command)]
        return _paragraphs(
            " · ".join(filter(None, [_answer(view), *links])),
            f"It assumes: {_plain(row['assumes'])}." if row.get("assumes") else "",
            *_details(row),
            *self._reproduction(run_id),
            *check,
        )

    def _reproduction(self, run: str) -> list[str]:
        command = shlex.join(["perfectplay", "reproduce", run, *self.options])
        return ["To compute it again:", _verbatim(command)]

    def _link(self, run_id: str) -> str:
        return f"#/experiments/{self.experiment}/runs/{run_id}"


def _answer(view: RunView) -> str:
    row = view.shared
    found = [f"**{name} is {_plain(row[name])}.**" for name in ANSWERS[:-1] if name in row]
    if view.error:
        found.append(f"**Failed:** {_plain(view.error[:300])}")
    if view.kind == "series":
        found.append(f"**{wording.counted(len(view.points), 'point')} {_plain(view.span)}.**")
    elif "win_chance" in row:
        chance, fraction = wording.chance(row), row.get("fraction", "")
        if row["basis"] == "exact" and "/" in fraction and len(fraction) <= 70:
            chance += f" = {fraction}"
        found.append(f"**The good side wins with chance {chance}.**")
    if row.keys() >= {"basis", "value_of", "against"}:
        whose = _plain(wording.whose(row["value_of"], row["against"]))
        subject = "That" if view.kind == "point" else "Each chance"
        found.append(f"{subject} is {wording.BASES[row['basis']]}, and {whose}.")
    return " ".join(found)


def _details(row: Row) -> list[str]:
    if not (details := row.get("details", "").rstrip()):
        return []
    shown = _verbatim(details)
    if len(shown) <= LONGEST_DETAILS:
        return ["How the sides play:", shown]
    rest = "The rest is in the column `details` of the sweep's table."
    return ["How the sides play:", shown[:LONGEST_DETAILS].rsplit("\n", 1)[0], rest]


def _attachment(address: str) -> str:
    return f"files/{checksum(address)}.txt"  # The UI shows no file without a suffix.


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _plain(value: object) -> str:
    """Text that Markdown leaves as it is."""
    return re.sub(
        r"[^a-zA-Z0-9 ,.;'()=-]", lambda found: f"&#{ord(found[0])};", wording.show(value)
    )


def _verbatim(text: str) -> str:
    return textwrap.indent(wording.printable(text), "    ")
