"""Tables as Markdown and LaTeX, with every character of their text taken literally."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from .tables import Table
from .wording import show

MARKUP_SUFFIXES = (".md", ".tex")
# An underscore inside a word is no markup, and a bare address would become a link.
MARKDOWN_MARKUP = re.compile(
    r"[\\`*\[\]<>|~$&#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=](?= |[-=]*$)"
)
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After a row's end, LaTeX would take a bracket or a star for an option.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "−": "$-$"}
    | {"≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$", "√": r"$\surd$", "η": r"$\eta$"}
)
LATEX_LINE = 72
"""The characters that fit across a page. A wider table is set small, and its cells wrap."""
LATEX_PAGE = 36
"""The lines that fit down a page. A `tabular` cannot break, so a longer table becomes several."""


def markup(suffix: str, name: str, texts: list[str], tables: list[Table]) -> bytes:
    """The tables under a name, with texts that apply to all of them."""
    write = {".md": _markdown, ".tex": _latex}[suffix]
    blocks = write(show(name), texts, tables)
    return ("\n\n".join(blocks) + "\n").encode()


def _markdown(name: str, texts: list[str], tables: list[Table]) -> Iterator[str]:
    def escape(text: str) -> str:
        return MARKDOWN_MARKUP.sub(r"\\\g<0>", text)

    yield f"# {escape(name)}"
    yield from map(escape, filter(None, texts))
    for table in tables:
        if table.title:
            yield f"## {escape(table.title)}"
        yield from map(escape, filter(None, [table.parameters, table.meaning, table.cut]))
        header, *rows = (" | ".join(map(escape, row)) for row in [table.header, *table.cells])
        rule = " | ".join("--:" if is_number else "---" for is_number in table.flush_right)
        yield "\n".join(f"| {row} |" for row in [header, rule, *rows])


def _latex(name: str, texts: list[str], tables: list[Table]) -> Iterator[str]:
    """Floats that need no package, each with a short caption and the rest in a note below."""

    def escape(text: str) -> str:
        return re.sub(r",(?=[a-z{])", r",\\allowbreak ", text.translate(LATEX_ESCAPES))

    pages = ((table, *page) for table in tables for page in _latex_pages(table))
    for number, (table, columns, cells) in enumerate(pages, 1):
        is_wide = "p" in columns
        start, end = (r"\raggedright ", r"\tabularnewline") if is_wide else ("", r"\\")
        rows = ([start + escape(cell) for cell in row] for row in [table.header, *cells])
        header, *body = (f"{' & '.join(row)} {end}" for row in rows)
        notes = [*texts, table.parameters, table.meaning, table.cut]
        note = ". ".join(text.rstrip(".") for text in notes if text)
        lines = [
            r"\begin{table}[htbp]\centering",
            rf"\caption{{{escape(', '.join(filter(None, [name, table.title])))}}}\smallskip",
            is_wide and r"\scriptsize\setlength{\tabcolsep}{2pt}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}"),
            note and rf"\par\smallskip\footnotesize {escape(note)}.",
            r"\end{table}",
            number % 12 == 0 and r"\clearpage % LaTeX holds only so many floats at a time.",
        ]
        yield "\n".join(filter(None, lines))


def _latex_pages(table: Table) -> Iterator[tuple[str, list[list[str]]]]:
    """The column specification, with each pageful of rows."""
    columns = list(zip(table.header, *table.cells, strict=True))
    lengths = np.array([list(map(len, row)) for row in [table.header, *table.cells]])
    widths = lengths.max(axis=0, initial=1)
    spec = "".join("r" if is_number else "l" for is_number in table.flush_right)
    if (widths + 2).sum() > LATEX_LINE:
        words = [max(map(len, re.split("[ ,]", " ".join(column)))) + 2 for column in columns]
        shares = np.maximum(words, 2.4 * widths**0.5)
        widths = LATEX_LINE * shares / shares.sum()
        spec = "".join(rf"p{{{0.9 * width / LATEX_LINE:.3f}\linewidth}}" for width in widths)
    pages = (np.ceil(lengths[1:] / widths).max(axis=1, initial=1).cumsum() - 1) // LATEX_PAGE
    for _, page in groupby(zip(pages, table.cells, strict=True), key=lambda each: each[0]):
        yield spec, [row for _, row in page]
