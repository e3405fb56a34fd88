"""Values and chances as text for people. No rounding makes a number look surer than it is."""

import math
from collections.abc import Collection, Iterable, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

from ..rows import Rows

LONGEST_FRACTION = 17
TINY = 1e-4
"""A smaller chance is written with an exponent."""
MEANING_COLUMNS = ("basis", "value_of", "against")
BASES = {
    "exact": "exact",
    "bounded": "bounded (a proved range)",
    "estimated": "estimated (95% interval)",
}
PLAY = {"game": "with perfect play", "strategy": "with one strategy"}
SOLVED = "with the solver's strategy"
"""For `strategy=optimal` in rows that were played from a certificate, and so hold `value_low`."""
TALK = {"private": "players can message one another in private", "public": "all talk is public"}


def show(value: Any) -> str:
    """Any cell as one line of printable text, in the spelling of a config.

    >>> show(["merlin", "mordred"]), show(True), show(None), show(1 / 3)
    ('[merlin,mordred]', 'true', '', '0.333333')
    """
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if 0.999999 < value < 1:
            return decimal(value)
        case float():
            return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"
        case list():
            return f"[{','.join(map(show, value))}]"
    return printable(" ".join(str(value).split()))


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal or break an XML file."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def assignments(values: Mapping[str, Any]) -> str:
    return " ".join(f"{show(name)}={show(it)}" for name, it in values.items() if it is not None)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[Any]) -> str:
    return ", ".join(map(show, names))


def decimal(chance: float) -> str:
    """Six places, or as many as it takes to tell the chance from 0 and from 1.

    >>> decimal(7 / 15), decimal(1.0), decimal(1 - 3e-9), decimal(2.5e-30)
    ('0.466667', '1', '0.99999999700', '2.500e-30')
    """
    if not 0 < chance < 1:
        return show(chance)
    if chance < TINY:
        return f"{chance:.3e}"
    return f"{chance:.{max(6, _places(1 - chance) + 1)}f}"


def span(low: float, high: float, places: int) -> str:
    """Rounded outwards, so that it still holds what it held.

    >>> span(1 / 3, 2 / 3, places=3), span(0.0, 1e-300, places=301)
    ('0.333 to 0.667', '0 to 1e-300')
    """
    rounded = _outwards(low, high, places)
    if places > 6 and 0 <= low <= high < TINY:
        return " to ".join(f"{end:e}" if end else "0" for end in rounded)
    return " to ".join(f"{end:.{places}f}" for end in rounded)


def percent(chance: float) -> str:
    """One place, or as many as it takes to tell the chance from 0 and from 1.

    >>> percent(17 / 30), percent(1.0), percent(0.99996), percent(2.5e-30)
    ('56.7%', '100%', '99.9960%', '2.5e-28%')
    """
    if not 0 < chance < 1:
        return f"{chance:z.0%}"
    places = max(1, _places(min(chance, 1 - chance)) - 2)
    return f"{100 * chance:.1e}%" if chance < TINY else f"{Decimal(chance):.{places}%}"


def percent_span(low: float, high: float) -> list[str]:
    places = min(max(3, _places(max(high - low, 1e-9))), 6)
    return [f"{end:.{places - 2}%}" for end in _outwards(low, high, places)]


def number(value: float, low: float, high: float, basis: str | None) -> str:
    """A number with the range that its basis gives it.

    >>> number(0.46713, 0.46615, 0.46811, "estimated")
    '0.4671 (0.4661 to 0.4682)'
    >>> number(17 / 60, 17 / 60, 2 / 3, "bounded")
    '0.283333 to 0.666667'
    """
    places = _places(high - low) if high > low else 6
    if basis == "estimated":
        return f"{value:.{places}f} ({span(low, high, places)})"
    return span(low, high, max(6, places)) if basis == "bounded" else decimal(value)


def chance(row: Mapping[str, Any]) -> str:
    value = row["win_chance"]
    return "" if value is None else number(value, row["low"], row["high"], row["basis"])


def fraction(row: Mapping[str, Any], longest: int = LONGEST_FRACTION) -> str:
    """The row's fraction if it is short enough to read, marked if it is only a lower bound."""
    text = row["fraction"] or ""
    if not 0 < len(text) <= longest:
        return ""
    return f">= {text}" if row["basis"] == "bounded" else text


def opponent(against: str | None) -> str:
    known = {None: "", "any": "against any opponent", "random": "against a random opponent"}
    return known.get(against, f"against the {show(against)} opponent")


def whose(value_of: str | None, against: str | None, play: Mapping[str, str] = PLAY) -> str:
    """How the two sides play, as far as that is given."""
    if (value_of, against) == ("game", "any"):
        return "with perfect play on both sides"
    return f"{play.get(value_of or '', '')} {opponent(against)}".strip()


def good_side(games: Collection[str | None]) -> str:
    return "The town" if set(games) == {"mafia"} else "The good side"


def talk(row: Mapping[str, Any]) -> str | None:
    """How players may talk under perfect play, in the games that have talk."""
    return TALK["private"] if row.get("game") == "mafia" else TALK.get(row.get("talk") or "")


def nature(rows: Rows) -> str:
    """How sure the chances of these rows are, and whose value, if they have any."""
    meanings = Rows(rows.table.select(MEANING_COLUMNS))[rows.present("win_chance")]
    bases = " or ".join(BASES[basis] for basis in meanings.distinct("basis"))
    is_solved = rows.distinct("strategy") == ["optimal"] and rows.has("value_low")
    play = PLAY | {"strategy": SOLVED} if is_solved else PLAY
    owners = " or ".join(
        f"{whose(**each, against=None, play=play)} against several opponents"
        if part.varies("against")
        else whose(**each, against=part.table["against"][0].as_py(), play=play)
        for each, part in meanings.groups(["value_of"])
    )
    return bases and f"{bases}, {owners}"


def meaning(rows: Rows, shown: Collection[str] = ("win_chance",)) -> str:
    """The sentences that go with a table or figure that shows these columns."""
    sentences = []
    if rows.has("win_chance"):
        behind = "" if "win_chance" in shown else " behind each result"
        sentences.append(f"{good_side(rows.distinct('game'))}'s chance{behind} is {nature(rows)}.")
        games = Rows(rows.table.select({"game", "talk", "value_of"}.intersection(rows.names)))
        talks = {talk(each) for each, _ in games.groups(games.names) if each["value_of"] == "game"}
        if TALK["private"] in talks:
            unless = ", except where all talk is public" if TALK["public"] in talks else ""
            sentences.append(f"{TALK['private'].capitalize()}{unless}.")
    assume = "Some points assume" if rows.varies("assumes") else "This assumes"
    return " ".join(sentences + [f"{assume} that {show(it)}." for it in rows.distinct("assumes")])


def _outwards(low: float, high: float, places: int) -> list[Decimal]:
    ends = ((low, ROUND_FLOOR), (high, ROUND_CEILING))
    return [Decimal(repr(end)).scaleb(places).to_integral(way).scaleb(-places) for end, way in ends]


def _places(width: float) -> int:
    """The decimal places that show two digits of a width."""
    return max(0, 1 - math.floor(math.log10(width)))
