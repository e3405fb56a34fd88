"""A case in the players' words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    """The last that each letter has given, and the side's own if it has only just given it."""
    orders: Mapping[int, Message] = field(default_factory=dict)
    """The mediator's last to each letter. A liar reports on these, whatever he did."""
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
        messages, orders = told.lettered.messages, self.orders
        answers = {who: answer for who, answer in self.answers.items() if who != GOOD}
        if told.kind in (Kind.ORDERS, Kind.ANSWERS):
            answers |= dict(map(_whose, messages))
        if told.kind in (Kind.ORDERS, Kind.OVERHEARD):
            orders = {**orders, **dict(map(_whose, messages))}
        letters = max([self.letters, *(seat + 1 for each in messages for seat in each.seats)])
        return replace(self, answers=answers, orders=orders, letters=letters)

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
                yield f"agree that before the claims {words.agreement(it.word for it in messages)}"
            case Kind.PAST:
                dealt, *later = unjoined(messages[0])
                if not self.position:
                    yield words.shown(dealt, SEATS)
                elif self.letters or not resumed.goods_seating(self.position):
                    yield resumed.seating(self.position, dealt)
                yield from (words.shown(each, SEATS) for each in later)
            case Kind.SHOWN if GOOD in self.answers:
                yield words.result(self.answers[GOOD], messages[0], SEATS, moment.phase)
            case Kind.SHOWN:
                yield words.shown(messages[0], SEATS, moment.phase)
            case Kind.CLAIMS:
                yield from (
                    f"{listed(who)} claim{'s' * (not who[1:])} {it}"
                    for it, who in self._claims(own)
                )
                yield "nobody claims a role" * (not own)
            case Kind.FALSE_CLAIMS:
                yield from (f"have {listed(who)} claim {it}" for it, who in self._claims(own))
                yield "claim no role" * (not own)
            case Kind.REPORTS:
                yield from (f"{SEATS[who]} says {self._report(who, it)}" for who, it in own)
            case Kind.TOLD:
                for who, news in own:
                    learnt = words.learnt(news, SEATS, self.answers.get(who, NOTHING))
                    yield f"{SEATS[who]} learns that {learnt}"
            case Kind.FALSE_REPORTS:
                yield from (f"have {SEATS[who]} say {self._report(who, it)}" for who, it in own)
            case Kind.OVERHEARD:
                yield from (f"{SEATS[who]} is told to {words.answer(it, SEATS)}" for who, it in own)
            case Kind.ORDERS:
                yield self._move(own, GOOD) or "no plan, so this counts as lost"
            case Kind.ANSWERS:
                yield self._move(own, EVIL)

    def _move(self, answers: Sequence[tuple[int, Message]], side: int) -> str:
        together, singly = [], []
        for who, answer in answers:
            words = self.wording.answer(answer, SEATS)
            if who != GOOD:
                singly.append(f"{SEATS[who]} {words}")
            else:
                together.append(self.wording.rests[side] if answer == REST else words)
        return listed(together + [f"have {listed(singly)}"] * bool(singly))

    def _report(self, who: int, news: Message) -> str:
        return self.wording.learnt(news, SEATS, self.orders.get(who, NOTHING)) or "nothing"

    def _claims(self, logs: Sequence[tuple[int, Message]]) -> Iterable[tuple[str, list[str]]]:
        """Each claim, with the letters of all who make it."""
        claimants = defaultdict(list)
        for seat, log in logs:
            if self.position and resumed.has_begun(self.position):
                claimants[resumed.claim(self.position, log)].append(SEATS[seat])
            else:
                claimants[self.wording.claim(unjoined(log), SEATS)].append(SEATS[seat])
        return claimants.items()


def _whose(message: Message) -> tuple[int, Message]:
    """A message that nobody has signed is the whole side's."""
    if any(mark.startswith(SIGNATURE) for _, mark in message.marks):
        return signer(message), unsigned(message)
    return GOOD, message
