"""Published claims, each joined to the rows of a sweep that check it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import get_args

import pyarrow as pa

from ..published import OPEN, is_numerical
from ..sweeps import Sweep
from ..text import wording
from ..text.tables import Table, column_text
from ..text.wording import MEANING_COLUMNS, assignments, counted, show
from ..views import Claim, claims
from .evidence import Unsettled, quantities, rows_for
from .verdicts import Quantity, Verdict, judge

NEWS: tuple[Verdict, ...] = ("differs", "improved")


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A row of the ledger. Of several points, it describes one with the worst verdict."""

    claim: str
    source: str
    published: str
    computed: str = ""
    verdict: Verdict = "not checked"
    reason: str = ""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    basis: str | None = None
    value_of: str | None = None
    against: str | None = None
    point: int | None = None
    measure: str | None = None
    """`difference` or `ratio`, if the claim compares two results."""

    @property
    def result(self) -> str:
        return self.computed and f"{self.measure or ''} {self.computed}".strip()

    @property
    def meaning(self) -> str:
        return "; ".join(filter(None, [self.basis, wording.whose(self.value_of, self.against)]))


def ledger(sweep: Sweep) -> list[Entry]:
    """An entry for each of the sweep's claims, in their order."""
    return [_entry(claim, sweep) for claim in claims(sweep.config)]


def ledger_data(entries: list[Entry]) -> pa.Table:
    types = dict.fromkeys(["value", "low", "high"], pa.float64()) | {"point": pa.int64()}
    schema = pa.schema((name, types.get(name, pa.string())) for name in vars(entries[0]))
    return pa.Table.from_pylist(list(map(vars, entries)), schema)


def by_verdict(entries: list[Entry]) -> dict[Verdict, list[Entry]]:
    """What differs and what is improved come first."""
    order: tuple[Verdict, ...] = (*NEWS, "not checked", "holds")
    groups = ([entry for entry in entries if entry.verdict == verdict] for verdict in order)
    return {alike[0].verdict: alike for alike in groups if alike}


def ledger_tables(entries: list[Entry]) -> Iterator[Table]:
    header = ["claim", "source", "published", "computed", "basis", "reason"]
    for verdict, alike in by_verdict(entries).items():
        lines = ((e.claim, e.source, e.published, e.result, e.meaning, e.reason) for e in alike)
        yield Table(verdict, header, [list(map(show, line)) for line in lines])


def tally(entries: list[Entry]) -> str:
    counts = Counter(entry.verdict for entry in entries)
    tallies = (f"{each} {counts[each]}" for each in ("holds", "improved", "differs", "not checked"))
    return f"{counted(len(entries), 'statement')}: {', '.join(tallies)}"


def _entry(claim: Claim, sweep: Sweep) -> Entry:
    blank = Entry(claim=claim.claim, source=claim.source, published=show(claim.published))
    try:
        entry = _checked(blank, claim, sweep)
    except Unsettled as reason:
        entry = replace(blank, reason=str(reason))
    # A note explains a result, so it would mislead beside a point that is missing.
    note = claim.note if entry.computed or claim.unchecked else ""
    return replace(entry, reason="; ".join(filter(None, [entry.reason, note])))


def _checked(blank: Entry, claim: Claim, sweep: Sweep) -> Entry:
    if claim.unchecked:
        raise Unsettled(claim.unchecked)
    rows = rows_for(sweep, claim.label, claim.where, claim.column)
    points = rows.records()
    entries = [replace(blank, **{n: row[n] for n in (*MEANING_COLUMNS, "point")}) for row in points]
    if is_numerical(blank.published) or (blank.published == OPEN and rows.is_numeric(claim.column)):
        entries = list(map(partial(_judged, claim), entries, quantities(sweep, claim, rows)))
    elif rows.is_numeric(claim.column):
        raise Unsettled(f"{show(claim.column)} is a number, and the published value is not")
    else:
        entries = list(map(_compared, entries, column_text(rows, claim.column)))
    worst = min(entries, key=lambda e: (get_args(Verdict).index(e.verdict), not e.reason))
    if len(entries) == 1:
        return worst
    if worst.verdict == "holds":
        return replace(worst, computed=_extremes(entries))
    alike = sum(entry.verdict == worst.verdict for entry in entries)
    first = assignments({n: points[entries.index(worst)][n] for n in rows.axes(sweep.inputs)})
    where = f"at {alike} of {len(entries)} points, first {first}"
    return replace(worst, reason=f"{worst.reason} {where}")


def _judged(claim: Claim, entry: Entry, quantity: Quantity) -> Entry:
    if entry.published != OPEN:
        verdict, reason = judge(quantity, claim)
    elif quantity.basis in ("exact", None):
        verdict, reason = "improved", "the source leaves it open"
    else:
        verdict, reason = "not checked", f"the source leaves it open, and it is {quantity.basis}"
    value, low, high = float(quantity.value), float(quantity.low), float(quantity.high)
    computed = wording.number(value, low, high, quantity.basis if low < high else "exact")
    exactly = str(quantity.value) if isinstance(quantity.value, Fraction) and low == high else ""
    if "/" in exactly and len(exactly) <= wording.LONGEST_FRACTION:
        computed = f"{exactly} = {computed}"
    numbers = {"value": value, "low": low, "high": high, "basis": quantity.basis}
    numbers["measure"] = "ratio" if claim.over else "difference" if claim.minus else None
    return replace(entry, computed=computed, verdict=verdict, reason=reason, **numbers)


def _compared(entry: Entry, word: str) -> Entry:
    """A word, such as `true`, against a column that holds words."""
    if word.casefold() == entry.published.casefold():
        return replace(entry, computed=word, verdict="holds")
    return replace(entry, computed=word, verdict="differs", reason="the result is another")


def _extremes(entries: list[Entry]) -> str:
    if len({entry.computed for entry in entries}) == 1:
        return f"{entries[0].computed} at all {len(entries):,} points"
    least = wording.decimal(min(entry.low or 0 for entry in entries))
    most = wording.decimal(max(entry.high or 0 for entry in entries))
    return f"from {least} up to {most} at {len(entries):,} points"
