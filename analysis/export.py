"""A sweep's table, or its ledger, as a file. In every format, text stays text."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from .ledger import ledger, ledger_data, ledger_table
from .rows import lists_as_text
from .sweeps import Sweep
from .tables import Table, failures, lay_out
from .views import table_view
from .wording import show

SUFFIXES = (".parquet", ".csv", ".md", ".tex")

FORMULA = r"^[\s\x00-\x1f]*[=+\-@＝＋－＠]|^[\t\r]"
SIGNED_NUMBER = r"^-\d+([./]\d+)?%?$"
# An underscore inside a word is no markup, and a bare address would become a link.
MARKDOWN_MARKUP = re.compile(
    r"[\\`*\[\]<>|~$&#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=](?= |[-=]*$)"
)
LATEX_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # After a row's end, LaTeX would take a bracket or a star for an option.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "≈": r"$\approx$",
        "√": r"$\surd$",
        "η": r"$\eta$",
        "−": "$-$",
    }
)
LATEX_WIDEST_CELL = 30
"""A column with longer cells is set as paragraphs."""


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
    tables = [*tables, *failures(sweep, most_rows or len(sweep.table))]
    write = _markdown if suffix == ".md" else _latex
    blocks = write(show(sweep.name), list(filter(None, texts)), tables)
    return ("\n\n".join(blocks) + "\n").encode()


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


def _captions(table: Table) -> list[str]:
    meaning = table.meaning and f"win_chance is {table.meaning}."
    return list(filter(None, [table.assumes, meaning, table.cut]))


def _markdown(name: str, texts: list[str], tables: list[Table]) -> Iterator[str]:
    def escape(text: str) -> str:
        return MARKDOWN_MARKUP.sub(r"\\\g<0>", text)

    yield f"# {escape(name)}"
    yield from map(escape, texts)
    for table in tables:
        if table.title:
            yield f"## {escape(table.title)}"
        yield from map(escape, _captions(table))
        header, *rows = (" | ".join(map(escape, row)) for row in [table.header, *table.cells])
        rule = " | ".join("--:" if is_number else "---" for is_number in table.numeric)
        yield "\n".join(f"| {row} |" for row in [header, rule, *rows])


def _latex(name: str, texts: list[str], tables: list[Table]) -> Iterator[str]:
    def escape(text: str) -> str:
        return text.translate(LATEX_ESCAPES)

    yield r"% Needs \usepackage{booktabs,longtable}."
    for table in tables:
        title = ", ".join(filter(None, [name, table.title]))
        caption = ". ".join(text.rstrip(".") for text in [title, *texts, *_captions(table)])
        header, *rows = (" & ".join(map(escape, row)) for row in [table.header, *table.cells])
        yield "\n".join(
            [
                rf"\begin{{longtable}}{{{_latex_columns(table)}}}",
                rf"\caption{{{escape(caption)}.}} \\",
                *(r"\toprule", rf"{header} \\", r"\midrule", r"\endfirsthead"),
                *(r"\toprule", rf"{header} \\", r"\midrule", r"\endhead"),
                *(rf"{row} \\" for row in rows),
                r"\bottomrule",
                r"\end{longtable}",
            ]
        )


def _latex_columns(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(table.header, *table.cells, strict=True)]
    if max(widths, default=0) <= LATEX_WIDEST_CELL:
        return "".join("r" if is_number else "l" for is_number in table.numeric)
    shares = [width**0.5 for width in widths]
    return "".join(
        rf"p{{\dimexpr{share / sum(shares):.3f}\linewidth-2\tabcolsep}}" for share in shares
    )
