"""Common knowledge: the town's plan, and where it stands after the public events so far."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from ..village import Village
from .deck import deck_of
from .events import Card, Claim, Dawn, Death, Event, Findings, Seat, Seats, Shown, Vote

RevealRule = Callable[[int, int, int, int, int], bool]
"""Whether the cop reveals, given the days played and the living: all, unchecked mafia, found
mafia and cleared town."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The town's strategy, which the mafia know too. By default every lynch is drawn by lot."""

    reveals: RevealRule | None = None
    due: int = 0
    """The days after which the mafia expect the cop."""
    public: bool = False
    """The cop reads his list aloud."""
    lynch_found: bool = False
    play_on: bool = False
    hold_fire: bool = False


class Stage(Enum):
    HIDDEN = auto()
    """Lynches are drawn by lot while the cops make their lists."""
    CABAL = auto()
    """A cop's death has proved his list."""
    OPEN = auto()
    """Lynches are drawn by lot to the end."""


class Record:
    """It hears public events only, so all the players can share one."""

    def __init__(self, village: Village, plan: Plan) -> None:
        self.village = village
        self.deck = deck_of(village)
        self.plan = plan
        self.stage = Stage.HIDDEN if plan.reveals else Stage.OPEN
        self.day = 0
        self.living: Seats = tuple(range(village.players))
        self.hostile = self.deck.most_hostile
        """How many of the living may be other than town, for all that has been shown."""
        self.able = dict(self.deck.most_able)
        """The same for each ability."""
        self.shown: dict[Seat, Card] = {}
        """The cards that everybody knows from the start."""
        self.dead: dict[Seat, Card | None] = {}
        self.claims: dict[Seat, Findings | None] = {}
        self.cop: Seat | None = None
        """The claimant who died as a cop."""
        self.waiting: list[Seat] = []
        """Claimants and defectors, in the order in which they will be lynched."""
        self.just_skipped = False
        self._living_among: dict[Seats, Seats] = {}

    def hear(self, event: Event) -> None:
        match event:
            case Dawn(day):
                self.day = day
            case Claim(seat, published):
                self.claims[seat] = published
                self._condemn(seat)
            case Vote(nominee, _, defectors):
                self.just_skipped = nominee is None
                for seat, _ in defectors:
                    self._condemn(seat)
            case Death(seat, card, side=side):
                self._bury(seat, card, card.role.side if card else side)
            case Shown(seat, card):
                self.shown[seat] = card

    def _bury(self, seat: Seat, card: Card | None, side: str) -> None:
        self.dead[seat] = card
        self._living_among.clear()
        place = self.living.index(seat)
        self.living = self.living[:place] + self.living[place + 1 :]
        self.waiting = [other for other in self.waiting if other != seat]
        self.hostile -= side not in ("town", "")
        if card:
            self.able[card.role.ability] -= 1
            if seat in self.claims and card.role.ability == "check":
                self.cop, self.stage = seat, Stage.CABAL

    def living_among(self, seats: Seats) -> Seats:
        """Every member of a cabal asks this every day."""
        if (living := self._living_among.get(seats)) is None:
            living = tuple([seat for seat in seats if seat not in self.dead])
            self._living_among[seats] = living
        return living

    @property
    def published_cabal(self) -> set[Seat]:
        """The living whom a proved list has cleared aloud."""
        findings = None if self.cop is None else self.claims[self.cop]
        return set(findings.cleared) - self.dead.keys() if findings else set()

    def _condemn(self, seat: Seat) -> None:
        if seat not in self.waiting:
            self.waiting.append(seat)
