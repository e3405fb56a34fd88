"""Write the manual's tables and figures from sweeps: all of them, or those named.

A table follows its marker, `<!-- results: NAME -->`, in any page. The sweeps use the store
`results`, so only what it lacks is computed.
"""

import argparse
import logging
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from perfectplay import pipeline
from perfectplay.analysis import Sweep
from perfectplay.analysis.rows import Record
from perfectplay.analysis.text import wording

DOCS = Path(__file__).parent
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
MARKED = re.compile(r"^<!-- results: (\w+) -->\n\n((?:\|.*\n)*)", re.MULTILINE)

Cells = list[list[str]]


def percent(row: Record) -> str:
    """Bounds are rounded outwards."""
    if row["basis"] == "exact":
        return wording.percent(row["win_chance"])
    return wording.span(100 * row["low"], 100 * row["high"], places=1).replace(" to ", "–") + "%"


def with_fraction(row: Record) -> str:
    fraction = wording.fraction(row) if row["basis"] == "exact" else ""
    return f"{percent(row)} ({fraction})" if "/" in fraction else percent(row)


def pivot(corner: str, entries: Iterable[tuple[str, str, str]]) -> Cells:
    """From each entry's row, column and text. Rows and columns stand as they first appear."""
    texts = {(down, across): text for down, across, text in entries}
    downs, acrosses = map(dict.fromkeys, zip(*texts, strict=True))
    body = [[down, *(texts.get((down, across), "") for across in acrosses)] for down in downs]
    return [[corner, *acrosses], *body]


def well_known(rows: list[Record]) -> Cells:
    return [["Setup", "The good side wins"], *([row["label"], with_fraction(row)] for row in rows)]


def small_mafia(rows: list[Record]) -> Cells:
    names = {(0, 0): "No roles", (0, 1): "Doctor", (1, 0): "Cop", (1, 1): "Cop and doctor"}
    entries = (
        (f"{row['players']}, {row['mafia']}", names[row["cops"], row["doctors"]], percent(row))
        for row in rows
    )
    return pivot("Players, mafia", entries)


def setups(rows: list[Record]) -> Cells:
    """In two columns, side by side."""
    cells = [[f"`{row['setup']}`", percent(row)] for row in rows] + [["", ""]] * (len(rows) % 2)
    half = len(cells) // 2
    return [["Setup", "Town wins"] * 2, *map(list.__add__, cells[:half], cells[half:])]


def avalon(rows: list[Record]) -> Cells:
    def roles(row: Record) -> str:
        named = ", ".join(row["roles"]).title() or "None"
        return f"{named}, with the Lady" if row["lady"] else named

    entries = ((roles(row), f"{row['players']} players", with_fraction(row)) for row in rows)
    return pivot("Roles", entries)


def boards(rows: list[Record]) -> Cells:
    names = {"boards": "Boards", "boards_talk": "Won only by asking", "boards_open": "Open"}
    entries = (
        (title, str(row["players"]), f"{row[name]:,}")
        for row in rows
        for name, title in names.items()
    )
    return pivot("Players", entries)


def fair_counts(rows: list[Record]) -> Cells:
    names = {
        "no_cop": "No cop",
        "script": "`cabal_script`",
        "public_with_play_on": "`public_cabal` with `play_on`",
        "sqrt_reveal": "`cabal`",
        "best_reveal": "`cabal` with `reveal=best`",
        "adaptive_with_switches": "`cabal` with `reveal=adaptive`, `lynch_found` and `play_on`",
    }
    entries = (
        (names[row["label"]], f"{row['players']:,} players", str(row["fair_mafia"]))
        for row in rows
        if row["label"] in names
    )
    return pivot("Mafia in a fair game", entries)


TABLES: dict[str, tuple[Callable[[list[Record]], Cells], str]] = {
    "well_known": (well_known, "experiment=well_known"),
    "boards": (boards, "experiment=whispering_theorem ~sweeps.one_claim"),
    "fair_counts": (fair_counts, "experiment=fair_by_strategy game.players=100,1000"),
    "small_mafia": (
        small_mafia,
        "game.players=range(5,10) game.mafia=2 game.cops=0,1 game.doctors=0,1",
    ),
    "avalon": (
        avalon,
        "game=avalon game.players=range(5,11) game.roles=[],[merlin],[merlin,mordred],"
        "[merlin,percival,mordred],[merlin,percival,mordred,morgana]",
    ),
    "lady": (
        avalon,
        "game=avalon game.lady=true game.players=range(5,11) game.roles=[],[merlin,mordred]",
    ),
    "oberon": (
        avalon,
        "game=avalon game.players=5,6,7 game.roles=[oberon],[merlin,mordred,oberon],"
        "[merlin,percival,mordred,morgana,oberon]",
    ),
    "public_talk": (
        avalon,
        "game=avalon game.talk=public game.players=range(5,11) game.roles=[merlin],[merlin,oberon],"
        "[merlin,mordred],[merlin,percival],[merlin,percival,morgana],"
        "[merlin,percival,mordred,morgana]",
    ),
    "setups": (setups, "experiment=setups task.iterations=2500"),
}
FIGURES = {
    "published_avalon": ("avalon", "experiment=published"),
    "published_mafia": ("fair_mafia", "experiment=published"),
    "avalon_roles": ("avalon_roles", "experiment=avalon_roles game.players=5,6,7"),
}
"""By its file's name, each figure's name in its sweep."""


def run(overrides: str) -> Sweep:
    sweep = pipeline.run(*overrides.split(), "tracking=none")
    if sweep.failures:
        raise SystemExit(f"{overrides}: some points failed; see `perfectplay report {sweep.id}`")
    return sweep


def table(name: str) -> str:
    lay_out, overrides = TABLES[name]
    header, *body = lay_out(run(overrides).rows.records())
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *body])


def write(name: str) -> None:
    if name in FIGURES:
        figure, overrides = FIGURES[name]
        drawn = (run(overrides).folder / f"{figure}.svg").read()
        (DOCS / "figures" / f"{name}.svg").write_bytes(drawn)
        return
    cells = table(name)
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for found in (each for each in MARKED.finditer(text) if each[1] == name):
            page.write_text(text[: found.start(2)] + cells + text[found.end(2) :], encoding="utf-8")


if __name__ == "__main__":
    known = [*TABLES, *FIGURES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or known
    if unknown := set(names) - set(known):
        parser.error(f"no table or figure is called {unknown.pop()}; choose from {known}")
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for name in names:
        write(name)
