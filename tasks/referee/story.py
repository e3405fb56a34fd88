"""What has happened in a game, as a side or a spectator saw it, and the same in words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from ..game import EVIL, GOOD, NOTHING, REST, SEATS, Message
from ..mediator.silence import unjoined
from ..wording import Names, Wording
from .moderator import News

_KINDS = {"deal": "is", "orders": "ordered", "answers": "does", "turn": "learns"}


class Observation(NamedTuple):
    """One thing that a side has seen, or has said or done itself.

    All see what is `shown`. A seat `is` dealt a card, `claims` one, is `ordered` to do something,
    `does` it, `learns` a result and `reports` one. What it did before the claims, it `recalls`.
    What good is to do until then is `agreed`.
    """

    kind: str
    seat: int | None
    """None for a whole side."""
    message: Message
    phase: str = ""
    after: Message = NOTHING
    """With a result, that seat's last order or move, which says whom the result is about."""


@dataclass(frozen=True)
class Asked:
    """All that one side knows, and the question before it. Seats are numbered from 0."""

    history: tuple[Observation, ...]
    kind: str
    """`move`; for evil also `claim` and `report`; before a silent start, good's `convention`."""
    phase: str
    """Such as `day` or `night`."""
    seat: int | None
    """Whose answer it is, or None for the whole side's."""


@dataclass(frozen=True)
class Story:
    """Puts observations into words, for one side or for a spectator."""

    wording: Wording
    setup: str
    """A first sentence or two."""
    side: Literal["good", "evil"] | None = None
    names: Names = SEATS

    def observed(self, history: tuple[Observation, ...], news: News) -> tuple[Observation, ...]:
        seen = list(history)

        def add(kind: str, who: int, message: Message) -> None:
            after = NOTHING
            if kind in ("learns", "reports"):
                # What a liar reports on is his order, and not what he really did.
                moves = ("does", "ordered") if kind == "learns" else ("ordered", "recalls")
                earlier = (
                    it.message for it in reversed(seen) if it.seat == who and it.kind in moves
                )
                after = next(earlier, NOTHING)
            seen.append(Observation(kind, who if who >= 0 else None, message, news.phase, after))

        if news.kind == "turn" or (news.kind == "deal" and news.public != NOTHING):
            add("shown", GOOD, news.public)
        for who, message in sorted(news.private.items()):
            if news.kind != "claims":
                add(_KINDS.get(news.kind, news.kind), who, message)
                continue
            card, *log = unjoined(message)
            add("claims", who, card)
            for entry in log:
                add("reports" if entry.word in self.wording.results else "recalls", who, entry)
        return tuple(seen)

    def lines(self, history: Sequence[Observation]) -> Iterator[str]:
        yield self.setup
        if self.side == "good":
            yield (
                f"You lead {self.wording.good}. Good players tell you the truth in private and do "
                "as you say, and evil players may lie."
            )
        elif self.side == "evil":
            yield f"You play {self.wording.evil}. Your claims and reports go to good's leader."
        title, counts = None, Counter[str]()
        for seen in history:
            before, title = title, self.wording.titles.get(seen.phase)
            if title and title != before:
                counts[title] += 1
                yield from ("", f"{title} {counts[title]}")
            if clause := self._clause(seen):
                indent = "" if seen.kind == "shown" else "  "
                yield f"{indent}{clause[0].upper()}{clause[1:]}."

    def _clause(self, seen: Observation) -> str:
        words, names, message = self.wording, self.names, seen.message
        if seen.kind == "shown":
            return words.shown(message, names, seen.phase)
        if seen.kind == "asked":
            return ""
        if seen.kind == "agreed":
            return message.word and f"it is agreed that {words.agreement(message.word.split(','))}"
        if seen.seat is None:
            side = words.evil if seen.kind == "does" else words.good
            return f"{side} chose to {self._decision(message, is_evil=seen.kind == 'does')}"
        name = names[seen.seat]
        match seen.kind:
            case "is":
                return f"{name} is {words.dealt(message, names)}"
            case "claims":
                return f"{name} claims to be {words.dealt(message, names)}"
            case "ordered":
                return f"{name} is told to {words.answer(message, names)}"
            case "does":
                return f"{name} chose to {words.answer(message, names)}"
            case "recalls":
                return f"{name} says that he chose to {words.answer(message, names)}"
        return f"{name} {seen.kind} that {words.learnt(message, names, seen.after)}"

    def _decision(self, answer: Message, *, is_evil: bool) -> str:
        """Of a whole side."""
        rest = self.wording.rests[EVIL if is_evil else GOOD]
        return rest if answer == REST else self.wording.answer(answer, self.names)

    def prompt(self, asked: Asked, options: Iterable[str]) -> str:
        lines = self.lines([*asked.history, Observation("asked", None, NOTHING, asked.phase)])
        return "\n".join([*lines, self._question(asked), *(f"- {text}" for text in options)])

    def _question(self, asked: Asked) -> str:
        if asked.kind == "convention":
            return "What do you agree on for the time before the claims?"
        if asked.seat is None:
            return "What do you do?"
        verb = "do" if asked.kind == "move" else asked.kind
        return f"What is {self.names[asked.seat]} to {verb}?"

    def option(self, asked: Asked, move: Message) -> str:
        if asked.kind == "convention":
            return self.wording.agreement(move.word.split(","))
        if asked.seat is None:
            return self._decision(move, is_evil=self.side == "evil")
        if asked.kind == "move":
            return self.wording.answer(move, self.names)
        if move == NOTHING:
            return "nothing"
        kind = "claims" if asked.kind == "claim" else "reports"
        told = self.observed(asked.history, News(kind, {asked.seat: move}))
        return "; ".join(map(self._clause, told[len(asked.history) :]))

    def transcript(self, log: Sequence[News], has_good_won: bool) -> str:
        """From all that has happened."""
        history = ()
        for news in _without_the_obvious(log):
            history = self.observed(history, news)
        winner = self.wording.good if has_good_won else self.wording.evil
        return "\n".join([*self.lines(history), "", f"A win for {winner}."])


def _without_the_obvious(log: Sequence[News]) -> Iterator[News]:
    """Nobody need read that a player does as he is told, or learns what he then reports, or that a
    side has chosen what all then see.
    """
    orders: Mapping[int, Message] = {}
    for news, later in pairwise([*log, News("left")]):
        told: Mapping[int, Message] = {}
        if news.kind == "orders":
            orders, told = news.private, {GOOD: news.private.get(GOOD, NOTHING)}
        elif news.kind == "answers":
            told, orders = {**orders, EVIL: later.public}, {}
        elif news.kind == "turn" and later.kind == "reports":
            told = later.private
        yield news._replace(
            private={at: it for at, it in news.private.items() if told.get(at) != it}
        )
