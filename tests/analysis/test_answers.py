"""One point's answer: its sentence, and the rules that it names."""

import pytest

from perfectplay import pipeline
from perfectplay.analysis.summary import summary
from perfectplay.analysis.text.sentences import answer_in_words

PRIVATE = "if both sides play perfectly and players can message one another in private."


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"mafia": 2, "exact": "17/30"}, f"The town wins 56.7% (17/30) {PRIVATE}"),
        ({"mafia": 2, "exact": "0"}, f"The town wins 0% {PRIVATE}"),
        (
            {"game": "avalon", "talk": "private", "exact": 0.75},
            f"The good side wins 75.0% {PRIVATE}",
        ),
        (
            {"game": "spies", "exact": 0.75},
            "The good side wins 75.0% if both sides play perfectly.",
        ),
        (
            {"game": "avalon", "talk": "public", "bounded": ("17/60", "2/3")},
            "The good side wins between 28.3% and 66.7% if both sides play perfectly and all talk "
            "is public. Both bounds are proved.",
        ),
        (
            {"mafia": 2, "bounded": ("0.56661", "0.56672")},
            f"The town wins between 56.661% and 56.672% {PRIVATE} Both bounds are proved.",
        ),
        (
            {"mafia": 2, "estimated": (0.4748, 0.46497, 0.48464), "games": 10_000},
            f"The town wins about 47.5% (95% interval 46.4% to 48.5%, from 10,000 games) {PRIVATE}",
        ),
        (
            {"mafia": 2, "exact": "1/5", "value_of": "strategy", "against": "random"},
            "The town wins 20.0% (1/5) with this strategy against a random opponent. "
            "Another strategy might do better.",
        ),
        (
            {"fair_mafia": 4, "exact": 0.476855},
            f"The game is nearest to fair with 4 mafia. The town then wins 47.7% {PRIVATE}",
        ),
        (
            {"more_mafia": 1, "exact": "1/3"},
            "Even the fewest mafia, 1, are too many for a fair game. "
            f"The town then wins 33.3% (1/3) {PRIVATE}",
        ),
        (
            {"mafia": 1, "exact": "7/12", "assumes": "nobody stalls"},
            f"The town wins 58.3% (7/12) {PRIVATE} This assumes that nobody stalls.",
        ),
        ({"winner": "town"}, ""),
    ],
)
def test_an_answer_is_a_sentence_that_says_what_it_assumes(sweep_of, row, expected):
    assert answer_in_words(sweep_of([row]).table.to_pylist()[0]) == expected


@pytest.mark.parametrize(
    ("overrides", "named"),
    [
        ("", "players=9 mafia=2"),
        ("game.start=night game.lynch=forced", "players=9 mafia=2 start=night"),
        ("game=resistance", "players=5 evil=2"),
        ("game=resistance game.rejections=4", "players=5 evil=2 rejections=4"),
    ],
)
def test_an_answer_names_its_size_and_the_rules_that_are_not_the_default(
    tmp_path, overrides, named
):
    sweep = pipeline.run(*overrides.split(), f"store={tmp_path}", "tracking=none")
    assert set(summary(sweep).split("\n\n")[1].split()[3:]) == set(named.split())
