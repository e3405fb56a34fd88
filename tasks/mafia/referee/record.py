"""Common knowledge: the town's plan, and where it stands after the public events so far."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from ..rules import Village
from .cast import Action, Side, cast
from .events import Card, Claim, Dawn, Death, Event, Findings, Seat, Seats, Vote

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
        self.plan = plan
        self.stage = Stage.HIDDEN if plan.reveals else Stage.OPEN
        self.day = 0
        self.living: Seats = tuple(range(village.players))
        self.roles = Counter(cast(village))
        """Of the living."""
        self.dead: dict[Seat, Card] = {}
        self.claims: dict[Seat, Findings | None] = {}
        self.cop: Seat | None = None
        """The claimant who died as a cop."""
        self.waiting: list[Seat] = []
        """Claimants and defectors, in the order in which they will be lynched."""
        self.just_skipped = False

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
            case Death(seat, card):
                self.dead[seat] = card
                self.roles[card.role] -= 1
                self.living = tuple(other for other in self.living if other != seat)
                self.waiting = [other for other in self.waiting if other != seat]
                if seat in self.claims and card.role.action == Action.CHECK:
                    self.cop, self.stage = seat, Stage.CABAL

    def alive(self, side: Side) -> int:
        return sum(count for role, count in self.roles.items() if role.side == side)

    def able_to(self, action: Action) -> int:
        return sum(count for role, count in self.roles.items() if role.action == action)

    @property
    def hostile(self) -> int:
        """The living who are not of the town."""
        return len(self.living) - self.alive(Side.TOWN)

    @property
    def published_cabal(self) -> set[Seat]:
        """The living whom a proved list has cleared aloud."""
        findings = None if self.cop is None else self.claims[self.cop]
        return set(findings.cleared) - self.dead.keys() if findings else set()

    def _condemn(self, seat: Seat) -> None:
        if seat not in self.waiting:
            self.waiting.append(seat)
