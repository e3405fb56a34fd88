"""The report as a browser lays it out."""

import re

import pytest

from perfectplay.analysis.report import report_files

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def report(page, sweep_of):
    rows = [{"players": n, "lists": [["cop"] * 30, []], "exact": f"1/{n}"} for n in range(2, 9)]
    shared = {"source": "A post", "where": {"players": 2}}
    claims = [shared | {"claim": "It is a half " * 9, "published": "1/2"}] * 60
    claims.append(shared | {"claim": "It is a third " * 9, "published": "1/3"})
    files = report_files(sweep_of(rows, claims=claims, figures={"chance": {}}))
    page.set_viewport_size(PHONE)
    page.set_content(files["report.html"].decode())
    return files


def test_a_phone_opens_on_what_differs_with_its_verdict_and_value(page, report):
    for selector in (".verdict.differs", "td:has-text('1/2 = 0.5')"):
        box = page.locator(selector).first.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]
        assert box["y"] + box["height"] <= PHONE["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_what_holds_is_one_click_away(page, report):
    claim = page.get_by_text("It is a half").first
    assert not claim.is_visible()
    page.locator(".verdict.holds").click()
    assert claim.is_visible()


def test_a_figures_smallest_text_is_readable_on_a_phone(page, report):
    svg = report["chance.svg"].decode()
    smallest = min(map(float, re.findall(r"font(?:-size)?: (?:\d+ )?([\d.]+)px", svg)))
    drawn = float(re.findall(r'viewBox="0 0 ([\d.]+)', svg)[0])
    assert smallest * page.locator("img").bounding_box()["width"] / drawn >= 9.5
