"""Tables as Markdown and LaTeX, with every character of their text taken literally."""

import re
from collections.abc import Iterator

from .tables import Table
from .wording import show

MARKUP_SUFFIXES = (".md", ".tex")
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


def markup(suffix: str, name: str, texts: list[str], tables: list[Table]) -> bytes:
    """The tables under a name, with texts that apply to all of them."""
    write = {".md": _markdown, ".tex": _latex}[suffix]
    blocks = write(show(name), list(filter(None, texts)), tables)
    return ("\n\n".join(blocks) + "\n").encode()


def _captions(table: Table) -> list[str]:
    return list(filter(None, [table.assumes, table.meaning, table.cut]))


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
        rule = " | ".join("--:" if is_number else "---" for is_number in table.flush_right)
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
        return "".join("r" if is_number else "l" for is_number in table.flush_right)
    shares = [width**0.5 for width in widths]
    return "".join(
        rf"p{{\dimexpr{share / sum(shares):.3f}\linewidth-2\tabcolsep}}" for share in shares
    )
