"""A player who follows the town's plan. He has his card, the record and what he is told."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ..roles import Ability
from .events import Checked, Dealt, Event, Findings, Note, Order, Result, Seat, Seats
from .record import Record, Stage


class Post(NamedTuple):
    """Sealed notes to all of `envelopes`. Those to `readers` hold `text`; the rest are blank."""

    envelopes: Seats
    readers: Seats = ()
    text: Findings | Order | None = None


class Player:
    """Serial killers and the possessed play this way too: by day they hide among the town."""

    def __init__(self, dealt: Dealt, record: Record, dice: Random) -> None:
        self.seat = dealt.seat
        self.card = dealt.card
        self.partners = dealt.partners
        self.record = record
        self.dice = dice
        self.is_town: dict[Seat, bool] = {}
        """What he has been told of others, in order."""
        self.lists: dict[Seat, Findings] = {}
        """By sender. A list counts for nothing until its sender dies as a cop."""
        self.orders: dict[Seat, Seat] = {}
        """The latest from each sender."""

    def hear(self, event: Event) -> None:
        match event:
            case Checked(target, is_town):
                self.is_town[target] = is_town
            case Result(_, (word, marks), answer):
                if word in ("guilty", "innocent"):
                    self.is_town |= dict.fromkeys(answer.seats, word == "innocent")
                self.is_town |= {at: True for at, mark in marks if mark.endswith("friend")}
            case Note(sender, Findings() as findings):
                self.lists[sender] = findings
            case Note(sender, Order(target)):
                self.orders[sender] = target

    def number(self, size: int) -> int:
        return self.dice.randrange(size)

    def vote(self, nominee: Seat | None) -> Seat | None:
        return nominee

    def claims_cop(self) -> bool:
        record, reveals = self.record, self.record.plan.reveals
        if not reveals or self.card.role.ability != "check" or self.seat in record.claims:
            return False
        gone = (card.rank for card in record.dead.values() if card)
        if self.card.rank > 1 and not set(gone).issuperset(range(1, self.card.rank)):
            return False
        findings = self.findings()
        found, cleared = len(findings.found), len(findings.cleared)
        return reveals(record.day - 1, len(record.living), record.hostile - found, found, cleared)

    def findings(self) -> Findings:
        checked = [seat for seat in self.is_town if seat not in self.record.dead]
        return Findings(
            cleared=tuple(seat for seat in checked if self.is_town[seat]),
            found=tuple(seat for seat in checked if not self.is_town[seat]),
        )

    def post_list(self) -> Post:
        findings = self.findings()
        return self.covered(findings.cleared, findings)

    def post_order(self) -> Post:
        """The first living player on the list leads, as long as the cabal can win the vote."""
        cabal = self.cabal()
        if len(cabal) <= self.record.hostile or cabal[0] != self.seat:
            return self.covered((), None)
        # A suspect who was named and then spared would be known to be outside the cabal.
        targets = self.record.waiting[:1] or self.suspects()
        return self.covered(cabal, Order(self.dice.choice(targets)))

    def covered(self, readers: Seats, text: Findings | Order | None) -> Post:
        """Everyone else gets a blank note, so the envelopes give nothing away."""
        return Post(self.record.living, readers, text)

    def ballot(self) -> Seat | None:
        cabal = self.cabal()
        return self.orders[cabal[0]] if len(cabal) > self.record.hostile else None

    def cabal(self) -> Seats:
        """Its living members, if he is one of them and it rules."""
        record = self.record
        if record.cop not in self.lists or record.stage != Stage.CABAL:
            return ()
        return record.living_among(self.lists[record.cop].cleared)

    def suspects(self) -> list[Seat]:
        """Whom a member of the cabal wants dead."""
        assert self.record.cop is not None
        findings = self.lists[self.record.cop]
        found = [seat for seat in findings.found if seat not in self.record.dead]
        if self.record.plan.lynch_found and found:
            return found
        cleared = set(findings.cleared)
        return [seat for seat in self.record.living if seat not in cleared]

    def aim(self, allowed: Sequence[Seat]) -> Seat | None:
        """The target of his ability, if he uses it."""
        return self._pick(self.card.role.ability, allowed)

    def shoot(self, allowed: Sequence[Seat]) -> Seat | None:
        """Whom he takes with him as he dies, if anyone."""
        return self._pick("attack", allowed)

    def uses(self, word: str) -> bool:
        """Whether he uses a `cure` or holds a `seance`, which have no target."""
        return True

    def _pick(self, ability: Ability, allowed: Sequence[Seat]) -> Seat | None:
        wanted = self._wanted(ability, allowed)
        return self.dice.choice(wanted) if wanted else None

    def _wanted(self, ability: Ability, allowed: Sequence[Seat]) -> Sequence[Seat]:
        record, cabal = self.record, set(self.cabal())
        if ability == "check":
            listing = record.stage == Stage.HIDDEN and self.seat not in record.claims
            rests = record.deck.is_lenient and not listing
            return [] if rests else [seat for seat in allowed if seat not in self.is_town]
        if ability in ("shield", "guard") and cabal:
            return [seat for seat in allowed if seat in cabal] or allowed
        if ability in ("attack", "potions") and self.card.role.side == "town":
            holds_fire = record.plan.hold_fire and record.stage != Stage.OPEN
            return self.suspects() if cabal else [] if holds_fire else allowed
        return allowed
