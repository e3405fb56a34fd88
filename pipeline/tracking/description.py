"""What a run's page says, in Markdown: the answer, how to check it, and where to go next."""

import re
import shlex
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from ...analysis.location import Location
from ...analysis.sweeps import CHANCE_COLUMNS, Sweep, checksum
from ...analysis.text import wording
from ...analysis.text.sentences import answer_in_words
from ...tasks.contract import Refused
from ...tasks.explain import in_full
from .views import Row, RunView

LONGEST_DETAILS = 3_600
"""MLflow's editor saves no description of over 5,000 characters."""
MOST_FILE_BYTES = 2**26
_READERS = ("verify", "explain")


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
            commands = (shlex.join(["perfectplay", it, row["certificate"]]) for it in _READERS)
            check = ["To check its certificate, and to read it:", _verbatim("\n".join(commands))]
        return _paragraphs(
            " · ".join([*(f"**{_plain(each)}**" for each in _outcome(view) if each), *links]),
            *_shown(self._details(row)),
            *self._reproduction(run_id),
            *check,
        )

    def _details(self, row: Row) -> str:
        """A point that was run alone will be read, so it is worth a whole screen of its sheet."""
        details, certificate = row.get("details", ""), _attachment(row.get("certificate", ""))
        if len(self.sweep.table) == 1 and certificate in self.attachments:
            with suppress(Refused):
                return in_full(details, self.attachments[certificate].read())
        return details

    def _reproduction(self, run: str) -> list[str]:
        command = shlex.join(["perfectplay", "reproduce", run, *self.options])
        return ["To compute it again:", _verbatim(command)]

    def _link(self, run_id: str) -> str:
        return f"#/experiments/{self.experiment}/runs/{run_id}"


def _outcome(view: RunView) -> Iterator[str]:
    if view.error:
        yield f"Failed: {view.error[:300]}"
    if view.kind == "series":
        yield f"{wording.counted(len(view.points), 'point')} {view.span}."
    else:
        yield answer_in_words({**dict.fromkeys(CHANCE_COLUMNS), **view.shared})


def _shown(details: str) -> list[str]:
    if not (details := details.rstrip()):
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
        r"[^a-zA-Z0-9 ,.;'()=%/-]", lambda found: f"&#{ord(found[0])};", wording.show(value)
    )


def _verbatim(text: str) -> str:
    return textwrap.indent(wording.printable(text), "    ")
