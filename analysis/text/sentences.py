"""One point's answer in plain words, with what it assumes."""

from ..rows import Record
from .wording import (
    SOLVED,
    counted,
    fraction,
    good_side,
    opponent,
    percent,
    percent_span,
    show,
    talk,
)


def answer_in_words(row: Record) -> str:
    """Empty for a row without a chance.

    >>> row = {"win_chance": 0.3, "basis": "exact", "fraction": "3/10"}
    >>> answer_in_words(row | {"value_of": "game", "against": "any", "talk": "public"})
    'The good side wins 30.0% (3/10) if both sides play perfectly and all talk is public.'
    """
    if row["win_chance"] is None:
        return ""
    balance = _balance(row)
    wins = f"{good_side([row.get('game')])} {'then wins' if balance else 'wins'}"
    sentences = [
        balance,
        f"{wins} {_how_often(row)} {_condition(row)}",
        row["basis"] == "bounded" and "Both bounds are proved",
        row["value_of"] != "game" and _best(row),
        row.get("assumes") and f"This assumes that {show(row['assumes'])}",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _is_solved(row: Record) -> bool:
    return row.get("strategy") == "optimal" and row.get("value_low") is not None


def _best(row: Record) -> str:
    if not _is_solved(row):
        return "Another strategy might do better"
    low, high = row["value_low"], row["value_high"]
    sure = percent(low) if low == high else f"at least {percent_span(low, high)[0]}"
    return f"That strategy is proved to win {sure} against the strongest opponent"


def _balance(row: Record) -> str:
    for counted_in in ("mafia", "players"):
        if (fair := row.get(f"fair_{counted_in}")) is not None:
            return f"The game is nearest to fair with {fair:,} {counted_in}"
    if fewest := row.get("more_mafia"):
        return f"Even the fewest mafia, {fewest:,}, are too many for a fair game"
    if best := row.get("fewer_players"):
        return f"No table that can be solved is large enough for a fair game; {best:,} come nearest"
    return ""


def _how_often(row: Record) -> str:
    if row["basis"] == "exact":
        return percent(row["win_chance"]) + (f" ({fraction(row)})" if "/" in fraction(row) else "")
    low, high = percent_span(row["low"], row["high"])
    if row["basis"] == "bounded":
        return f"between {low} and {high}"
    sample = f", from {counted(row['games'], 'game')}" if isinstance(row.get("games"), int) else ""
    return f"about {percent(row['win_chance'])} (95% interval {low} to {high}{sample})"


def _condition(row: Record) -> str:
    if row["value_of"] != "game":
        play = SOLVED if _is_solved(row) else "with this strategy"
        return f"{play} {opponent(row['against'])}".strip()
    play = f"it plays perfectly {opponent(row['against'])}"
    play = "both sides play perfectly" if row["against"] == "any" else play
    return f"if {play} and {talk(row)}" if talk(row) else f"if {play}"
