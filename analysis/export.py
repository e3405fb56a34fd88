"""A sweep's table, or its ledger, as a file. In every format, text stays text."""

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from .ledger import ledger, ledger_data, ledger_tables, tally
from .rows import lists_as_text, pc
from .sweeps import Sweep
from .text.markup import MARKUP_SUFFIXES, markup
from .text.tables import failures, lay_out
from .views import table_view

SUFFIXES = (".parquet", ".csv", *MARKUP_SUFFIXES)

FORMULA = r"^[\s\x00-\x1f]*[=+\-@＝＋－＠]|^[\t\r]"
NUMBER = r"^-\d+([./]\d+)?%?$"


def export(sweep: Sweep, suffix: str, most_rows: int | None = None) -> bytes:
    """Parquet and CSV hold all the data. Markdown and LaTeX hold the tables that people read."""
    entries = ledger(sweep)
    if suffix in (".parquet", ".csv"):
        return data_file(suffix, ledger_data(entries) if entries else sweep.table)
    if suffix not in SUFFIXES:
        raise ValueError(f"{suffix!r} is no format: end the name in {', '.join(SUFFIXES)}")
    if entries:
        texts, tables = [tally(entries)], ledger_tables(entries)
    else:
        layout = lay_out(sweep, table_view(sweep.config), most_rows)
        texts, tables = [layout.parameters, *layout.notes], layout.tables
    return markup(suffix, sweep.name, texts, [*tables, *failures(sweep, most_rows)])


def data_file(suffix: str, table: pa.Table) -> bytes:
    """In CSV, lists become `[3,4,4]`, and text that a spreadsheet would run gets an apostrophe."""
    sink = pa.BufferOutputStream()
    if suffix == ".parquet":
        pq.write_table(table, sink, compression="zstd")
    else:
        names = _inert(pa.chunked_array([table.column_names])).to_pylist()
        pyarrow.csv.write_csv(pa.table(list(map(_inert, table.columns)), names), sink)
    return sink.getvalue().to_pybytes()


def _inert(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if column.type not in (pa.string(), pa.large_string()):
        return lists_as_text(column)
    column = column.cast(pa.string())
    looks_so, is_number = (pc.match_substring_regex(column, each) for each in (FORMULA, NUMBER))
    quoted = pc.binary_join_element_wise("'", column, "")
    return pc.if_else(pc.and_not(looks_so, is_number), quoted, column)
