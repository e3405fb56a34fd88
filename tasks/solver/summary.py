"""An equilibrium for people: what evil claims, and what the good side does first."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..contract import Json

MOST_LINES = 12
"""Of each printed table. The side tables hold every row."""
COLUMNS = {
    "evil_claims": ("scene", "claims", "chance"),
    "first_moves": ("scene", "reports", "reports_chance", "move", "chance"),
}


def summarise(
    scenes: Sequence[tuple[str, Fraction, Json]], notes: Sequence[str]
) -> tuple[str, dict[str, dict[str, list[Any]]]]:
    """The text and the side tables, from each scene's name, chance and rows."""
    paragraphs = []
    rows: dict[str, list[tuple]] = {table: [] for table in COLUMNS}
    for name, chance, found in scenes:
        claims = [(words, _number(share)) for words, share in found["claims"]]
        moves = [
            (reports, _number(heard), move, _number(share))
            for reports, heard, move, share in found["first_moves"]
        ]
        rows["evil_claims"] += [(name, *row) for row in claims]
        rows["first_moves"] += [(name, *row) for row in moves]
        if name:
            paragraphs.append(f"If {name} on the first night ({float(chance):.1%}):")
        paragraphs += [_claims(claims), _first_moves(moves)]
    if scenes:
        paragraphs.append(
            "This is one equilibrium of several. A move stands for all those like it, drawn by lot."
        )
    tables = {
        table: {column: [row[place] for row in rows[table]] for place, column in enumerate(columns)}
        for table, columns in COLUMNS.items()
    }
    return "\n\n".join([*paragraphs, *notes]), tables if scenes else {}


def _claims(claims: Sequence[tuple[str, float]]) -> str:
    return _table("What evil claims:", [f"{share:7.1%}  {words}" for words, share in claims])


def _first_moves(moves: Sequence[tuple[str, float, str, float]]) -> str:
    lines, last = [], None
    for reports, heard, move, share in moves:
        if reports != last:
            lines.append(f"{heard:7.1%}  of games: {reports}")
        lines.append(f"{share:16.1%}  {move}")
        last = reports
    return _table("What the good side hears in private, and does first:", lines)


def _table(title: str, lines: Sequence[str]) -> str:
    more = ["         ... (the side tables hold the rest)"] * (len(lines) > MOST_LINES)
    return "\n".join([title, *lines[:MOST_LINES], *more])


def _number(fraction: str) -> float:
    return float(Fraction(fraction))
