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
LATEX_LINE = 72
"""The characters that fit across a page. A wider table is set small, and its cells wrap."""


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

    yield r"% Needs \usepackage{array,booktabs,longtable}."
    for table in tables:
        title = ", ".join(filter(None, [name, table.title]))
        caption = ". ".join(text.rstrip(".") for text in [title, *texts, *_captions(table)])
        header, *rows = (" & ".join(map(escape, row)) for row in [table.header, *table.cells])
        size, columns = _latex_shape(table)
        yield "\n".join(
            [
                rf"{{{size}\begin{{longtable}}{{{columns}}}",
                rf"\caption{{{escape(caption)}.}} \\",
                *(r"\toprule", rf"{header} \\", r"\midrule", r"\endfirsthead"),
                *(r"\toprule", rf"{header} \\", r"\midrule", r"\endhead"),
                *(rf"{row} \\" for row in rows),
                r"\bottomrule",
                r"\end{longtable}}",
            ]
        )


def _latex_shape(table: Table) -> tuple[str, str]:
    """The commands that size a table, and its column specification."""
    columns = list(zip(table.header, *table.cells, strict=True))
    widths = [max(map(len, column)) for column in columns]
    if sum(widths) + 2 * len(widths) <= LATEX_LINE:
        return "", "".join("r" if is_number else "l" for is_number in table.flush_right)
    words = [max(map(len, " ".join(column).split(" "))) for column in columns]
    shares = [max(word + 2, 2.4 * width**0.5) for word, width in zip(words, widths, strict=True)]
    return r"\scriptsize\setlength{\tabcolsep}{2pt}", "".join(
        rf">{{\raggedright\arraybackslash}}p{{{0.9 * share / sum(shares):.3f}\linewidth}}"
        for share in shares
    )
