import csv
import html
import io
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from perfectplay.analysis.export import export
from perfectplay.analysis.sweeps import read_parquet
from perfectplay.analysis.text.markup import markup
from perfectplay.analysis.text.tables import Table
from perfectplay.analysis.text.wording import show

ROWS = [
    {"players": 5, "roles": ["merlin", "mordred"], "exact": "7/15", "details": 'a, "b"\nc'},
    {"players": 6, "roles": [], "exact": 1 / 3, "gain": -1.5, "venue": "Zürich"},
    {"players": 7, "error": "MemoryError"},
]
texts = st.text("ab1 \n\\`*_{}[]()<>|~$&#%^!@:/.-+=;", min_size=1, max_size=12)


def csv_rows(sweep):
    return list(csv.DictReader(io.StringIO(export(sweep, ".csv").decode("utf-8"), newline="")))


def test_data_files_hold_the_results_as_they_are(sweep_of):
    sweep = sweep_of(ROWS, table={"columns": "players", "rows": 1})
    assert read_parquet(export(sweep, ".parquet")).equals(sweep.table)
    first, second, failed = csv_rows(sweep)
    assert (first["point"], first["fraction"], float(first["win_chance"])) == ("0", "7/15", 7 / 15)
    assert (first["roles"], first["details"]) == ("[merlin,mordred]", 'a, "b"\nc')
    assert (second["roles"], second["gain"], second["venue"]) == ("[]", "-1.5", "Zürich")
    assert (failed["roles"], failed["win_chance"], failed["error"]) == ("", "", "MemoryError")


def test_lists_of_any_depth_are_written_as_in_a_config(sweep_of):
    rows = [{"lists": [["cop", "doctor"], []], "peaceful_nights": [1, 2]}, {"lists": []}, {}]
    found = [(row["lists"], row["peaceful_nights"]) for row in csv_rows(sweep_of(rows))]
    assert found == [("[[cop,doctor],[]]", "[1,2]"), ("[]", ""), ("", "")]


def test_a_long_table_is_several_in_latex_as_a_tabular_cannot_break(sweep_of):
    source = export(sweep_of([{"players": n, "exact": 0.5} for n in range(100)]), ".tex").decode()
    pages = [page.count("0.500000") for page in source.split(r"\begin{tabular}")[1:]]
    assert pages == [36, 36, 28]


def test_latex_may_break_a_list_after_a_comma(sweep_of):
    source = export(sweep_of(ROWS), ".tex").decode()
    assert r"{[}merlin,\allowbreak mordred{]}" in source


def test_latex_is_a_plain_tabular_with_a_short_caption(sweep_of):
    source = export(
        sweep_of(ROWS[:2], table={"columns": ["players", "win_chance"]}), ".tex"
    ).decode()
    assert set(re.findall(r"\\begin\{(\w+)", source)) == {"table", "tabular"}
    assert r"\caption{trial}" in source


def test_no_text_becomes_a_formula(sweep_of):
    formulas = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1"]
    harmless = ["-3", "-1/2", ">= 5%", "a=b"]
    rows = csv_rows(sweep_of([{"=name": text} for text in formulas + harmless]))
    assert [row["'=name"] for row in rows] == [f"'{text}" for text in formulas] + harmless


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_tables_for_people_have_every_row_with_its_basis(sweep_of, suffix):
    text = export(sweep_of(ROWS, table={"rows": 1}), suffix).decode()
    for expected in ("game=mafia", "is exact", "7/15", "0.333333", "MemoryError"):
        assert expected in text


def test_a_sweep_with_claims_exports_its_ledger(sweep_of):
    claim = {"claim": "=Half", "source": "A post", "published": "47%", "where": {"players": 5}}
    sweep = sweep_of(ROWS, claims=[claim])
    [row] = csv_rows(sweep)
    assert list(row.values())[:6] == ["'=Half", "A post", "47%", "7/15 = 0.466667", "holds", ""]
    assert read_parquet(export(sweep, ".parquet"))["value"].to_pylist() == [7 / 15]
    assert "| =Half | A post | 47% | 7/15 = 0.466667 |" in export(sweep, ".md").decode()
    assert r"A post & \raggedright 47\% &" in export(sweep, ".tex").decode()


@given(texts.map(show).filter(bool))
@example("<img src=x onerror=alert(1)>")
@example("![a](b) __c__ &amp; a|b \\| ~~d~~")
def test_markdown_renders_text_as_itself(text):
    source = markup(".md", text, [f"a={text}"], [Table(text, [text], [[text]])]).decode()
    page = MarkdownIt().enable(["table", "strikethrough"]).render(source)
    found = re.findall(r"<(h1|p|h2|th|td)>(.*)</\1>", page)
    assert [html.unescape(inner) for _, inner in found] == [text, f"a={text}", text, text, text]
    assert not any("<" in inner for _, inner in found)


@given(texts.map(show).filter(bool))
@example(r"\input{/etc/passwd} ^^5cinput")
def test_latex_holds_no_command_from_the_text(text):
    def skeleton(text):
        """The file's commands and special characters, without those that print one character."""
        source = markup(".tex", text, [], [Table("", [text], [[text], [text]])]).decode()
        source = re.sub(r"\\(\\)|\\text[a-z]+\{\}|\\[&%$#_{}]|\{[\[\]*]\}", r"\1", source)
        return re.findall(r"[\\{}$&#%^_~\[\]*]", source)

    assert skeleton(text) == skeleton("a" * len(text))
