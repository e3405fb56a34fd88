"""A case in the players' words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..game import EVIL, GOOD, NOTHING, REST, SEATS, Message
from ..mediator.silence import unjoined
from ..mediator.turns import SIGNATURE, signer, unsigned
from ..position.resumed import Position
from ..wording import Wording, listed
from . import resumed
from .asides import with_asides
from .cases import Told
from .moments import Kind


@dataclass(frozen=True)
class Narrator:
    """What has been said so far, as far as the next words depend on it."""

    wording: Wording
    position: Position | None = None
    answers: Mapping[int, Message] = field(default_factory=dict)
    """The last that each letter, and the good side, has given or been told to give."""
    letters: int = 0
    """How many have been given out."""

    def tell(self, moments: Sequence[Told]) -> tuple[str, "Narrator"]:
        clauses, narrator = [], self
        for told in moments:
            if words := "; ".join(filter(None, narrator._clauses(told))):
                clauses.append(with_asides(words, told, narrator.letters))
            narrator = narrator._after(told)
        return "; ".join(clauses), narrator

    def _after(self, told: Told) -> "Narrator":
        answers = {who: answer for who, answer in self.answers.items() if who != GOOD}
        if told.kind in (Kind.ORDERS, Kind.OVERHEARD, Kind.ANSWERS):
            answers |= dict(map(_whose, told.lettered.messages))
        marked = [seat + 1 for message in told.lettered.messages for seat in message.seats]
        return replace(self, answers=answers, letters=max([self.letters, *marked]))

    def _clauses(self, moment: Told) -> Iterator[str]:
        words, messages = self.wording, moment.lettered.messages
        own = sorted(map(_whose, messages))
        match moment.kind:
            case Kind.DEAL:
                by_role = defaultdict(list)
                for seat, card in messages[0].marks:
                    by_role[card.partition("#")[0]].append(SEATS[seat])
                for card, holders in by_role.items():
                    verb = "are" if holders[1:] else "is"
                    yield f"{listed(holders)} {verb} {words.role(card, len(holders))}"
            case Kind.CONVENTION:
                yield f"agree that before the claims {listed(self._agreements(messages))}"
            case Kind.PAST:
                dealt, *later = unjoined(messages[0])
                if not self.position:
                    yield words.shown(dealt, SEATS)
                elif self.letters or not resumed.goods_seating(self.position):
                    yield resumed.seating(self.position, dealt)
                yield from (words.shown(each, SEATS) for each in later)
            case Kind.SHOWN if GOOD in self.answers:
                yield words.result(self.answers[GOOD], messages[0], SEATS, *moment.boards)
            case Kind.SHOWN:
                yield words.shown(messages[0], SEATS, *moment.boards)
            case Kind.CLAIMS:
                yield from self._claims(own, "{} claims {}", "{} claim {}")
                yield "nobody claims a role" * (not own)
            case Kind.FALSE_CLAIMS:
                yield from self._claims(own, "have {} claim {}", "have {} claim {}")
                yield "claim no role" * (not own)
            case Kind.REPORTS:
                yield from (f"{SEATS[who]} says {self._news(who, it)}" for who, it in own)
            case Kind.TOLD:
                yield from (f"{SEATS[who]} learns that {self._news(who, it)}" for who, it in own)
            case Kind.FALSE_REPORTS:
                for who, news in own:
                    told = "nothing" if news == NOTHING else self._news(who, news)
                    yield f"have {SEATS[who]} say {told}"
            case Kind.OVERHEARD:
                yield from (f"{SEATS[who]} is told to {words.answer(it, SEATS)}" for who, it in own)
            case Kind.ORDERS | Kind.ANSWERS:
                yield "no plan, so this counts as lost" * (not own)
                orders = (
                    f"{SEATS[who]} {words.answer(it, SEATS)}" for who, it in own if who != GOOD
                )
                rest = words.rests[GOOD if moment.kind is Kind.ORDERS else EVIL]
                together = (
                    rest if it == REST else words.answer(it, SEATS)
                    for who, it in own
                    if who == GOOD
                )
                yield listed([*together, *(f"have {each}" for each in [listed(orders)] if each)])

    def _agreements(self, convention: Sequence[Message]) -> Iterator[str]:
        agreed = [re.split("[ =]", each.word) for each in convention]
        for card, options, word in agreed:
            has_several = sum(other == card for other, _, _ in agreed) > 1
            who = f" who may {listed(options.split('/'), 'or')}" * has_several
            answer = REST if word == REST.word else Message.about(word, 0)
            act = self.wording.answer(answer, ["a player drawn by lot"])
            yield f"{self.wording.role(card)}{who} will {act}"

    def _news(self, who: int, news: Message) -> str:
        return self.wording.learnt(news, SEATS, self.answers.get(who, NOTHING))

    def _claims(self, logs: Sequence[tuple[int, Message]], one: str, many: str) -> Iterator[str]:
        claimants = defaultdict(list)
        for seat, log in logs:
            if self.position and resumed.has_begun(self.position):
                claimants[resumed.claim(self.position, log)].append(SEATS[seat])
            else:
                claimants[self.wording.claim(unjoined(log), SEATS)].append(SEATS[seat])
        for claim, letters in claimants.items():
            yield (many if letters[1:] else one).format(listed(letters), claim)


def _whose(message: Message) -> tuple[int, Message]:
    """A message that nobody has signed is the whole side's."""
    if any(mark.startswith(SIGNATURE) for _, mark in message.marks):
        return signer(message), unsigned(message)
    return GOOD, message
