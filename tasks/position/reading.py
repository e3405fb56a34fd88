"""A position's file as it is typed at the table. Every value is text, so No and 007 are names."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Self, TypeVar

import yaml

from ..contract import InputFile, Refused

LONGEST_FILE = 20_000
MOST_CHOICES = 12
"""That a message lists."""
_NOBODY = ("", "nobody", "none", "noone", "nolynch", "nokill", "null", "~")
_TEXT, _QUOTE = "tag:yaml.org,2002:str", '"'
_HINT = 'write pairs as in {Ann: cop, Bob: cop}, and put a name with signs in "quotes"'

Meaning = TypeVar("Meaning")


def folded(text: str) -> str:
    """What is left to tell two spellings apart.

    >>> folded("Mary Ann") == folded("mary-ann"), folded("Night 1")
    (True, 'night1')
    """
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", text).casefold())


@dataclass(frozen=True)
class Entry:
    """Any part of the file."""

    file: str
    node: yaml.Node

    @classmethod
    def read(cls, file: InputFile) -> Self:
        where = f"game.position={file.name}"
        if len(file.text) > LONGEST_FILE:
            raise Refused(f"{where}: a position takes at most {LONGEST_FILE:,} characters")
        try:
            node = yaml.compose(file.text.replace("\xa0", " ").expandtabs(4), yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise Refused(f"{where}, line {line}: {error.problem}; {_HINT}") from error
        except (yaml.YAMLError, RecursionError) as error:
            raise Refused(f"{where}: it is not YAML; {_HINT}") from error
        if not isinstance(node, yaml.MappingNode):
            raise Refused(f"{where}: begin with a line such as `players: [Ann, Bob, Cy]`")
        return cls(file.name, node)

    @property
    def line(self) -> int:
        return self.node.start_mark.line + 1

    def refused(self, problem: str) -> Refused:
        return Refused(f"game.position={self.file}, line {self.line}: {problem}")

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def text(self) -> str:
        if not self.is_text:
            raise self.refused("give a single name or word here")
        text = " ".join(self.node.value.split())
        if self.node.tag != _TEXT or any(unicodedata.category(at) in ("Cc", "Cs") for at in text):
            raise self.refused("this is not plain text")
        return text

    @property
    def is_blank(self) -> bool:
        return self.is_text and not self.text

    def pairs(self) -> list[tuple["Entry", "Entry"]]:
        """From `{Ann: cop}`, `Ann (cop)`, a bare `Ann`, which gets a blank, or a list of these."""
        if isinstance(self.node, yaml.SequenceNode):
            items = [replace(self, node=node) for node in self.node.value]
            if any(isinstance(item.node, yaml.SequenceNode) for item in items):
                raise self.refused("give one list here, and none inside it")
            return [pair for item in items for pair in item.pairs()]
        if self.is_text:
            parts = [self.text] if self._is_quoted else re.split(r"[,;](?![^(]*\))", self.text)
            return [self._split(part) for part in parts if part.strip()]
        pairs = [(replace(self, node=key), replace(self, node=of)) for key, of in self.node.value]
        return [key._split(key.text) if of.is_blank else (key, of) for key, of in pairs]

    @property
    def _is_quoted(self) -> bool:
        return bool(getattr(self.node, "style", None))

    def _split(self, text: str) -> tuple["Entry", "Entry"]:
        found = not self._is_quoted and re.fullmatch(r"(.+?)(?::(.+)|\((.+)\))", text.strip())
        key, value = (found[1], found[2] or found[3]) if found else (text, "")
        return self._saying(key), self._saying(value)

    def _saying(self, text: str) -> "Entry":
        style = _QUOTE if self._is_quoted else None
        return replace(self, node=yaml.ScalarNode(_TEXT, text, self.node.start_mark, style=style))

    def meaning(self, meanings: Mapping[str, Meaning], what: str) -> Meaning:
        """Of a word, in any case and spacing."""
        spellings = {folded(word): word for word in meanings}
        if (word := spellings.get(folded(self.text))) is not None:
            return meanings[word]
        close = get_close_matches(folded(self.text), spellings, n=1)
        choices = [*meanings][:MOST_CHOICES] + ["..."] * (len(meanings) > MOST_CHOICES)
        advice = f"choose from {', '.join(choices)}"
        if close:
            advice = f"did you mean {spellings[close[0]]}?"
        raise self.refused(f"{self.text or 'a blank'} is not {what}; {advice}")

    def keyed(self, meanings: Mapping[str, Meaning], what: str) -> dict[Meaning, "Entry"]:
        """The values of its pairs, by the meaning of their keys."""
        found: dict[Meaning, Entry] = {}
        for key, value in self.pairs():
            if (meaning := key.meaning(meanings, what)) in found:
                raise key.refused(f"{key.text} is given twice; keep one")
            found[meaning] = value
        return found

    def sections(self, *keys: str) -> dict[str, "Entry"]:
        return self.keyed({key: key for key in keys}, "a key here")


class Players(tuple[str, ...]):
    """Their names. A player's number is his place among them."""

    @classmethod
    def read(cls, file: Entry, count: int) -> Self:
        lists = [value for key, value in file.pairs() if folded(key.text) == "players"]
        if not lists:
            raise file.refused("list everyone who began the game, as in `players: [Ann, Bob, Cy]`")
        names: dict[str, str] = {}
        for name, more in lists[0].pairs():
            if not more.is_blank or name.is_blank:
                raise name.refused('give names alone here, and put one with signs in "quotes"')
            if folded(name.text) in names:
                raise name.refused(f"two players are called {name.text}; tell them apart")
            names[folded(name.text)] = name.text
        if len(names) != count:
            raise lists[0].refused(
                f"it names {len(names)} of game.players={count}; name everyone who began the game, "
                f"with commas, or set game.players={len(names)}"
            )
        return cls(names.values())

    def one(self, entry: Entry) -> int:
        return entry.meaning(self._numbers, "one of the players")

    def each(self, entry: Entry) -> dict[int, Entry]:
        """What an entry says of each player whom it names. It may name `nobody`."""
        if entry.is_text and self.is_nobody(entry):
            return {}
        return entry.keyed(self._numbers, "one of the players")

    def some(self, entry: Entry) -> list[int]:
        for more in (named := self.each(entry)).values():
            if not more.is_blank:
                raise more.refused("give names alone here")
        return list(named)

    def is_nobody(self, entry: Entry) -> bool:
        word = folded(entry.text)
        return word in _NOBODY and word not in map(folded, self)

    @property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self)}
