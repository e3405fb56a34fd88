"""Trees as text, with a line for each string of answers.

start: ask A servant=1/2 merlin=0 B=1 percival=1/4 percival:B=1
y: guess ABC ABD ABE
n: guess ACD ACE ADE chance=1/2
n: guess ACD ACE CDE chance=1/2
"""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, partial
from string import ascii_uppercase

from ...contract import Refused, typed
from ..guesses import guess_sizes
from ..rules import Seats, Table, from_letters, letters, members
from .scenes import count_deals, sights
from .tree import MOST_ANSWERS, Guesses, Question, Tree, in_order

MOST_LINES = 100_000
MOST_CELLS = 10**7
"""Lines times the deals, for each good player."""
# These two keep an exact value within the 4,300 digits that Python will print.
MOST_DECIMALS = 18
MOST_DENOMINATOR = 100

_CHANCE = re.compile(r"[0-9]+/0*[1-9][0-9]*|([0-9]+\.?[0-9]*|\.[0-9]+)(e-?[0-9]{1,2})?%?")
_SPACED_SIGN = re.compile(r" ?([=/:]) ?| (%)")


class _Flaw(Exception):
    """What is wrong with one line."""


def read_tree(text: str, table: Table, name: str = "the tree") -> Tree:
    """Raises `Refused`, naming the first line that is wrong.

    >>> read_tree("start: guess ABC ABD ABE", Table())
    {'': {(7, 11, 19): Fraction(1, 1)}}
    """
    lines = re.split(r"\r\n?|\n", text)
    reader, number = _Reader(table), 0
    if len(lines) > (most := min(MOST_LINES, MOST_CELLS * table.good // count_deals(table))):
        raise Refused(f"{name} has {len(lines):,} lines, and at this table may have {most:,}")
    try:
        for number, line in enumerate(lines, start=1):
            if words := line.partition("#")[0].split():
                reader.add(number, " ".join(words))
        if "" not in reader.tree:
            raise Refused(f"{name} has no line that begins with 'start:'")
        for answers in reader.tree:
            number = reader.first_lines[answers]
            reader.check_joins(answers)
    except _Flaw as flaw:
        raise Refused(f"{name}, line {number}: {flaw}") from None
    return reader.tree


read_shared = lru_cache(maxsize=8)(read_tree)
"""For callers that read one text many times, and leave its tree as it is."""


def write_tree(tree: Tree) -> str:
    """The inverse of `read_tree`. Each question comes before its yes, and that before its no."""
    return "".join(f"{line}\n" for line in _lines(tree, ""))


class _Reader:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.sights, self.sizes = cache(partial(sights, table)), guess_sizes(table)
        self.tree: dict[str, Question | dict[Guesses, Fraction]] = {}
        self.first_lines: dict[str, int] = {}

    def add(self, number: int, line: str) -> None:
        answers, action, words = _split(line)
        earlier = self.tree.get(answers)
        if earlier is not None and (action != "guess" or isinstance(earlier, Question)):
            raise _Flaw(f"line {self.first_lines[answers]} already says what happens here")
        self.first_lines.setdefault(answers, number)
        if action == "ask":
            self.tree[answers] = self._question(words)
        elif action == "coin":
            if len(words) != 1:
                raise _Flaw("give the coin's chance of yes, as in 'coin 1/2'")
            self.tree[answers] = Question(None, _chance(words[0]), {})
        else:
            guesses, chance = self._lot(words)
            lottery = earlier if isinstance(earlier, dict) else {}
            lottery[guesses] = lottery.get(guesses, 0) + chance
            self.tree[answers] = lottery

    def check_joins(self, answers: str) -> None:
        node = self.tree[answers]
        if answers and not isinstance(self.tree.get(answers[:-1]), Question):
            raise _Flaw(f"'{answers}' is never reached: '{_label(answers[:-1])}' asks nothing")
        if isinstance(node, Question):
            for following in (answers + "y", answers + "n"):
                if following not in self.tree:
                    raise _Flaw(f"no line says what happens after '{following}'")
        elif (total := sum(node.values())) != 1:
            raise _Flaw(
                f"the chances of the guesses after '{_label(answers)}' add up to {total}; give "
                "each line a chance, as in chance=1/3, so that they add up to 1"
            )

    def _question(self, words: list[str]) -> Question:
        if not words or len(words[0]) != 1:
            raise _Flaw("name one player to ask, as in 'ask A servant=1/2 merlin=0 B=1'")
        [speaker] = members(self._team(words[0]))
        chances = _settings(words[1:])
        if "servant" not in chances:
            raise _Flaw("give a servant's chance of saying yes, as in servant=1/2")
        servant = chances.pop("servant")
        his = {key: chances.pop(key) for key in list(chances) if key.split(":")[0] == "percival"}
        if his and "percival" not in self.table.roles:
            raise _Flaw(f"game.roles={typed(self.table.roles)} has no percival")
        merlin = self._by_sight("merlin", speaker, servant, chances)
        percival = self._by_sight("percival", speaker, servant, his) if his else {}
        return Question(speaker, servant, merlin, percival)

    def _by_sight(
        self, role: str, speaker: int, servant: Fraction, settings: dict[str, Fraction]
    ) -> dict[Seats, Fraction]:
        """Each sight takes the chance of the first team within it, or else the role's own."""
        undecided = self.sights(role, speaker)
        chances = dict.fromkeys(undecided, settings.pop(role, servant))
        for word, chance in settings.items():
            team = self._team(word.removeprefix(f"{role}:"))
            if not (fitting := [sight for sight in undecided if sight & team == team]):
                raise _Flaw(
                    f"{word.upper()} never applies: whatever {role} in seat "
                    f"{letters(1 << speaker)} may see fits an earlier team, or not this one"
                )
            chances.update(dict.fromkeys(fitting, chance))
            undecided = [sight for sight in undecided if sight & team != team]
        return chances

    def _lot(self, words: list[str]) -> tuple[Guesses, Fraction]:
        chances = _settings([word for word in words if "=" in word])
        if set(chances) - {"chance"}:
            raise _Flaw("a guess takes three teams and, if it is one of several, chance=...")
        guesses = in_order(tuple(self._team(word) for word in words if "=" not in word))
        if tuple(team.bit_count() for team in guesses) != self.sizes:
            first, second, third = self.sizes
            raise _Flaw(
                f"with game.players={self.table.players}, guess three teams, of {first}, {second} "
                f"and {third} players"
            )
        return guesses, chances.get("chance", Fraction(1))

    def _team(self, word: str) -> Seats:
        seats = ascii_uppercase[: self.table.players]
        if not word or not set(word.upper()) <= set(seats) or len(set(word)) < len(word):
            raise _Flaw(
                f"{word.upper()!r} is not a player or team: with game.players="
                f"{self.table.players}, use the letters A to {seats[-1]}, each at most once"
            )
        return from_letters(word.upper())


def _split(line: str) -> tuple[str, str, list[str]]:
    """The answers so far, the action, and its words."""
    label, colon, rest = line.lower().partition(":")
    answers = "" if label.strip() == "start" else label.replace(" ", "")
    if not colon or not label or answers.strip("yn"):
        raise _Flaw("begin with 'start:', or with the answers so far, as in 'yny:'")
    if len(answers) > MOST_ANSWERS:
        raise _Flaw(f"talk may last {MOST_ANSWERS} answers, and this is after {len(answers)}")
    rest = re.sub(r",(?![0-9])", " ", _SPACED_SIGN.sub(r"\1\2", rest))
    action, *words = rest.split() or [""]
    if action not in ("ask", "coin", "guess"):
        raise _Flaw(f"{action!r} is not one of ask, coin, guess")
    return answers, action, words


def _settings(words: list[str]) -> dict[str, Fraction]:
    chances = {}
    for word in words:
        key, equals, chance = word.partition("=")
        if not equals:
            raise _Flaw(f"{word!r} has no chance: write NAME=CHANCE, as in servant=1/2")
        if key in chances:
            raise _Flaw(f"{key} is given twice")
        chances[key] = _chance(chance)
    return chances


def _chance(word: str) -> Fraction:
    if len(word) > 100 or not _CHANCE.fullmatch(word):
        raise _Flaw(f"{word!r} is not a chance: write it as in 1/4, 0.25 or 25%")
    chance = Fraction(word[:-1]) / 100 if word.endswith("%") else Fraction(word)
    if chance > 1:
        raise _Flaw(f"{word} is not a chance: it is more than 1")
    if chance.denominator > MOST_DENOMINATOR and 10**MOST_DECIMALS % chance.denominator:
        raise _Flaw(
            f"{word} is too fine: give at most {MOST_DECIMALS} decimals, or a denominator up to "
            f"{MOST_DENOMINATOR}"
        )
    return chance


def _lines(tree: Tree, answers: str) -> Iterator[str]:
    node, label = tree[answers], _label(answers)
    if not isinstance(node, Question):
        for guesses, chance in node.items():
            share = f" chance={_number(chance)}" if chance != 1 else ""
            yield f"{label}: guess {' '.join(map(letters, guesses))}{share}"
        return
    if node.speaker is None:
        yield f"{label}: coin {_number(node.servant)}"
    else:
        chances = {"servant": node.servant}
        for role, by_sight in node.seers().items():
            [(usual, _)] = Counter(by_sight.values()).most_common(1)
            prefix = "" if role == "merlin" else f"{role}:"
            chances[role] = usual
            chances |= {prefix + letters(at): yes for at, yes in by_sight.items() if yes != usual}
        settings = " ".join(f"{key}={_number(chance)}" for key, chance in chances.items())
        yield f"{label}: ask {ascii_uppercase[node.speaker]} {settings}"
    yield from _lines(tree, answers + "y")
    yield from _lines(tree, answers + "n")


def _label(answers: str) -> str:
    return answers or "start"


def _number(chance: Fraction) -> str:
    if 10**MOST_DECIMALS % chance.denominator:
        return str(chance)
    return f"{Decimal(chance.numerator) / chance.denominator:f}"
