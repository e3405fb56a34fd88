"""A sweep's table, or its ledger, as a file. In every format, text stays text."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from .ledger.entries import ledger, ledger_data, ledger_table
from .rows import lists_as_text
from .sweeps import Sweep
from .text.markup import MARKUP_SUFFIXES, markup
from .text.tables import failures, lay_out
from .views import table_view

SUFFIXES = (".parquet", ".csv", *MARKUP_SUFFIXES)

FORMULA = r"^[\s\x00-\x1f]*[=+\-@＝＋－＠]|^[\t\r]"
SIGNED_NUMBER = r"^-\d+([./]\d+)?%?$"


def export(sweep: Sweep, suffix: str, most_rows: int | None = None) -> bytes:
    """Parquet and CSV hold all the data. Markdown and LaTeX hold the tables that people read."""
    entries = ledger(sweep)
    if suffix in (".parquet", ".csv"):
        data = ledger_data(entries) if entries else sweep.table
        return parquet(data) if suffix == ".parquet" else csv(data)
    if suffix not in SUFFIXES:
        raise ValueError(f"{suffix!r} is no format: end the name in {', '.join(SUFFIXES)}")
    if entries:
        texts, tables = [], [ledger_table(entries)]
    else:
        layout = lay_out(sweep, table_view(sweep.config), most_rows)
        texts, tables = [layout.assumes, *layout.notes], layout.tables
    return markup(suffix, sweep.name, texts, [*tables, *failures(sweep, most_rows)])


def parquet(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd")
    return sink.getvalue().to_pybytes()


def csv(table: pa.Table) -> bytes:
    """Lists become `[3,4,4]`, and text that a spreadsheet would run gets an apostrophe first."""
    names = _inert(pa.chunked_array([table.column_names], pa.string())).to_pylist()
    sink = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.table([_inert(column) for column in table.columns], names), sink)
    return sink.getvalue().to_pybytes()


def _inert(column: pa.ChunkedArray) -> pa.ChunkedArray:
    def matches(pattern: str) -> pa.ChunkedArray:
        return pc.call_function(
            "match_substring_regex", [column], pc.MatchSubstringOptions(pattern)
        )

    def joined(*parts: object) -> pa.ChunkedArray:
        return pc.call_function("binary_join_element_wise", [*parts, ""])

    if pa.types.is_list(column.type):
        return joined("[", lists_as_text(column), "]")
    if column.type not in (pa.string(), pa.large_string()):
        return column
    column = column.cast(pa.string())
    is_formula = pc.call_function("and_not", [matches(FORMULA), matches(SIGNED_NUMBER)])
    return pc.call_function("if_else", [is_formula, joined("'", column), column])
