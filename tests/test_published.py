"""`experiment=published`: the ledger of what the two posts and the EC 2024 table claim."""

import csv
from fractions import Fraction

import pytest

from perfectplay import pipeline
from perfectplay.analysis.rows import Rows
from perfectplay.analysis.views import claims
from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan

DIFFERS = {
    "Mafia in a fair game of 1,000": 13,
    "Mafia in a fair game of 4,000": 25,
    "Mafia in a fair game of 9,000": 38,
    "Fair mafia in 1,000, if they need a majority": 21,
    "Town's chance with 11 mafia among 1,000": 0.5467403625853,
    "The fair share, by the strategy described": 0.059,
    "The strategy's chance at a share of 1/50": None,
    "Some outlive the hiding (players per round)": 1000 / round((300 * 1000) ** 0.5),
    "A public cabal is fair at some smaller share": None,
    "A public cabal's fair count is linear too": None,
    "Good players at a table of 5": 3,
    "ABCDE, FGHI and ABHI win this for 9": (4 + 10 + 10 - 1) / 84,
    "Claims for 7 are under (evil + 1) × N / good": 7,
    "A memory puzzle gives a good pair a secret": 1 - 0.9 * 0.8 * 0.7,
}
IMPROVED = {
    "The share that a cop can make fair": 0.127,
    "Town's chance with a doctor": Fraction(26707, 35712),
    "Town's chance with a second cop": Fraction(55859, 73320),
    "Town's chance with a vigilante": None,
    "Town's chance against a roleblocker": None,
    "Boards of 7 that need further whispers": 0,
    "Claims that can stand with 6 players": 3,
    "Claims that can stand with 10 players": 7,
    "Good's chance with Mordred among 7": Fraction(319, 588),
    "Good's chance with the Lady of the Lake": Fraction(7, 10),
    "Five players' chance, as Evan Chen found": None,
    "Merlin, Percival, Mordred, Morgana, for 6": Fraction(1561, 2404),
}
"""Each with its value, where a hand count or a separate implementation gives one."""


def test_every_claim_has_its_points_and_every_point_a_use():
    spec = read_request(["experiment=published"]).spec
    plan, listed = make_plan(spec), claims({"claims": spec.claims})
    assert len({claim.claim for claim in listed}) == len(listed) > 40
    assert not plan.skipped.counts

    points = Rows(plan.table)
    used = {label for view in spec.figures.values() for label in view["labels"]}
    for claim in (claim for claim in listed if not claim.unchecked):
        for part in filter(None, [claim, claim.minus, claim.over]):
            wanted = {**claim.where, **part.where, "label": part.label or claim.label}
            planned = {name: value for name, value in wanted.items() if name in points.names}
            assert all(len(points.where(each)) for each in points.combinations(planned)), claim
            used.add(wanted["label"])
    assert used == set(points.distinct("label"))


@pytest.mark.slow
def test_the_verdicts_are_those_that_other_methods_give(tmp_path):
    output = tmp_path / "ledger.csv"
    sweep = pipeline.run(
        "experiment=published", f"store={tmp_path / 'store'}", f"output={output}", "tracking=none"
    )
    ledger = list(csv.DictReader(output.read_text(encoding="utf-8").splitlines()))

    expected = {claim.claim: "not checked" for claim in claims(sweep.config) if claim.unchecked}
    expected["Percival and Oberon balance 6 to 10"] = "not checked"
    expected |= dict.fromkeys(DIFFERS, "differs") | dict.fromkeys(IMPROVED, "improved")
    assert {row["claim"]: row["verdict"] for row in ledger if row["verdict"] != "holds"} == expected
    assert all(row["reason"] for row in ledger if row["verdict"] != "holds")
    for row in ledger:
        if (value := (DIFFERS | IMPROVED).get(row["claim"])) is not None:
            assert float(row["value"]) == pytest.approx(float(value)), row["claim"]
    assert all((sweep.folder / f"{name}.png").exists() for name in ("fair_mafia", "avalon"))
