"""A sweep's table, or its ledger, as a file. In every format, text stays text."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from .ledger.entries import ledger, ledger_data, ledger_tables, tally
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
        texts, tables = [tally(entries)], ledger_tables(entries)
    else:
        layout = lay_out(sweep, table_view(sweep.config), most_rows)
        texts, tables = [layout.parameters, *layout.notes], layout.tables
    return markup(suffix, sweep.name, texts, [*tables, *failures(sweep, most_rows)])


def parquet(table: pa.Table) -> bytes:
    pq.write_table(table, sink := pa.BufferOutputStream(), compression="zstd")
    return sink.getvalue().to_pybytes()


def csv(table: pa.Table) -> bytes:
    """Lists become `[3,4,4]`, and text that a spreadsheet would run gets an apostrophe first."""
    names = _inert(pa.array(table.column_names)).to_pylist()
    columns = [_inert(column.combine_chunks()) for column in table.columns]
    pyarrow.csv.write_csv(pa.table(columns, names), sink := pa.BufferOutputStream())
    return sink.getvalue().to_pybytes()


def _inert(column: pa.Array) -> pa.Array:
    if column.type not in (pa.string(), pa.large_string()):
        return lists_as_text(column)
    column = column.cast(pa.string())
    looks_so, is_number = (
        pc.call_function("match_substring_regex", [column], pc.MatchSubstringOptions(pattern))
        for pattern in (FORMULA, SIGNED_NUMBER)
    )
    quoted = pc.call_function("binary_join_element_wise", ["'", column, ""])
    return pc.call_function(
        "if_else", [pc.call_function("and_not", [looks_so, is_number]), quoted, column]
    )
