"""The referee: he alone knows every card. He enforces the rules, and has no strategy."""

from collections import Counter
from collections.abc import Container, Mapping
from random import Random
from typing import TypeVar

from . import events
from .cast import Action, Side, cast
from .events import Card, Event, Seat, Seats
from .opponents import Mafioso
from .players import Player, Post
from .record import Record

Move = TypeVar("Move")


class IllegalMove(Exception):
    """A player did what the rules do not allow."""


class Referee:
    def __init__(
        self, record: Record, opponent: type[Mafioso], dice: Random, town: type[Player]
    ) -> None:
        self.record = record
        self.village = record.village
        self.log: list[tuple[Event, Seats | None]] = []
        """Each event with its audience, or with None if it is public."""
        self.end: events.End | None = None
        self._dice = dice
        self._shielded: dict[Seat, Seat] = {}
        """By whom, last night."""

        roles = cast(self.village)
        self._cards = [
            Card(role, rank if role.action == Action.CHECK and count > 1 else 0)
            for role, count in roles.items()
            for rank in range(1, count + 1)
        ]
        dice.shuffle(self._cards)
        self.announce(events.opening(roles))
        mafia = self._living_on(Side.MAFIA)
        self._players: list[Player] = []
        for seat, card in enumerate(self._cards):
            is_mafia = card.role.side == Side.MAFIA
            dealt = events.Dealt(seat, card, mafia if is_mafia else ())
            self._players.append((opponent if is_mafia else town)(dealt, record, dice))
            self._tell(dealt, dealt.partners or (seat,))

    @property
    def town_has_won(self) -> bool:
        return self.end is not None and self.end.winner == Side.TOWN

    def view(self, *seats: Seat) -> list[Event]:
        """All that these players have seen between them."""
        sees = set(seats)
        return [event for event, told in self.log if told is None or not sees.isdisjoint(told)]

    def transcript(self) -> str:
        """The whole game. A line that not everyone sees starts with those who do."""
        lines = (
            str(event) if told is None else f"    [{events.names(told)}] {event}"
            for event, told in self.log
        )
        return "\n".join(lines)

    def announce(self, event: Event) -> None:
        self.log.append((event, None))
        self.record.hear(event)

    def finish(self, winner: Side | None, reason: str) -> None:
        self.end = events.End(winner, reason)
        self.announce(self.end)

    def dawn(self) -> None:
        alive = len(self.record.living)
        for side in (Side.MAFIA, Side.SERIAL_KILLERS):
            if self.village.mafia_have_won(alive, count := self.record.alive(side)):
                return self.finish(side, f"they are {count} of the {alive} living")
        return self.announce(events.Dawn(self.record.day + 1, alive))

    def hear_claims(self) -> None:
        """Claims are handed in together and read out in a random order."""
        claimants = [player for player in self._living if player.claims_cop()]
        self._dice.shuffle(claimants)
        aloud = self.record.plan.public
        for player in claimants:
            self.announce(events.Claim(player.seat, player.findings() if aloud else None))
        if claimants and not aloud:
            self._deliver({player.seat: player.post_list() for player in claimants})

    def pass_notes(self) -> None:
        self._deliver({player.seat: player.post_order() for player in self._living})

    def secret_vote(self) -> events.Tally:
        ballots = Counter(player.ballot() for player in self._living)
        votes = [
            (_legal(seat, self.record.living), count)
            for seat, count in ballots.items()
            if seat is not None
        ]
        # The order in which the ballots came would hint at who cast them.
        tally = events.Tally(tuple(sorted(votes, key=lambda vote: (-vote[1], vote[0]))))
        self.announce(tally)
        return tally

    def draw_lots(self, candidates: Seats) -> Seat:
        """Nobody hears a number before he has given his own."""
        size = len(candidates)
        numbers = tuple(_legal(player.number(size), range(size)) for player in self._living)
        lot = events.Lot(numbers, candidates)
        self.announce(lot)
        return lot.drawn

    def open_vote(self, nominee: Seat | None) -> None:
        """Lynch whoever gets the most votes. A tie goes to the nominee."""
        allowed: set[Seat | None] = set(self.record.living)
        if self.village.lynch == "optional":
            allowed.add(None)
        votes = {player.seat: _legal(player.vote(nominee), allowed) for player in self._living}
        counts = Counter(votes.values())
        defectors = tuple((seat, target) for seat, target in votes.items() if target != nominee)
        self.announce(events.Vote(nominee, counts[nominee], defectors))
        lynched = max(counts, key=lambda target: (counts[target], target == nominee))
        if lynched is not None:
            self._bury([lynched], lynched=True)

    def night(self) -> None:
        """Everyone acts before anyone dies."""
        self.announce(events.Dusk(self.record.day))
        mafia = self._living_on(Side.MAFIA)
        attacked: set[Seat] = set()
        blocked: set[Seat] = set()
        shielded: dict[Seat, Seat] = {}
        if mafia and not self.village.nightless:
            attacked.add(self._mafia_attack(mafia))
        for player in self._actors():
            seat, action = player.seat, player.card.role.action
            if seat in blocked:
                self._tell(events.Blocked(seat), (seat,))
                continue
            allowed = self._targets(player)
            if (target := player.aim(allowed)) is None:
                continue
            aim = events.Aim(seat, action, _legal(target, allowed))
            self._tell(aim, mafia if seat in mafia else (seat,))
            match action:
                case Action.BLOCK:
                    blocked.add(target)
                case Action.CHECK:
                    is_town = self._cards[target].role.side == Side.TOWN
                    self._tell(events.Checked(target, is_town), (seat,))
                case Action.ATTACK:
                    attacked.add(target)
                case Action.SHIELD:
                    shielded[seat] = target
        self._shielded = shielded
        if victims := sorted(attacked - set(shielded.values())):
            self._bury(victims, lynched=False)
        else:
            self.announce(events.Remark("Nobody dies."))

    def _mafia_attack(self, mafia: Seats) -> Seat:
        boss = self._players[mafia[0]]
        assert isinstance(boss, Mafioso)
        allowed = self._outside(Side.MAFIA)
        target = _legal(boss.attack(allowed), allowed)
        self._tell(events.Attack(target), mafia)
        return target

    def _actors(self) -> list[Player]:
        idle = {Action.SLEEP, *([Action.ATTACK, Action.SHIELD] if self.village.nightless else [])}
        awake = (player for player in self._living if player.card.role.action not in idle)
        return sorted(awake, key=lambda player: player.card.role.action)

    def _targets(self, player: Player) -> Seats:
        role = player.card.role
        if role.side == Side.MAFIA:
            return self._outside(Side.MAFIA)
        barred: set[Seat | None] = {player.seat}
        if role.action == Action.SHIELD and self.village.self_shield:
            barred.clear()
        if role.action == Action.SHIELD and not self.village.repeat_shield:
            barred.add(self._shielded.get(player.seat))
        return tuple(seat for seat in self.record.living if seat not in barred)

    def _bury(self, seats: list[Seat], *, lynched: bool) -> None:
        for seat in seats:
            self.announce(events.Death(seat, self._cards[seat], lynched))
        town, mafia, killers = (self.record.alive(side) for side in Side)
        if not town:
            larger = Side.MAFIA if mafia > killers else Side.SERIAL_KILLERS
            self.finish(None if mafia == killers else larger, "nobody of the town is left")
        elif self.village.mafia_have_lost(mafia) and not killers:
            self.finish(Side.TOWN, "the last mafioso gives up" if mafia else "no enemy is left")

    def _deliver(self, posts: Mapping[Seat, Post]) -> None:
        addressed = tuple((sender, post.envelopes) for sender, post in posts.items())
        self.announce(events.Envelopes(addressed, len(self.record.living)))
        for sender, post in posts.items():
            if post.text is not None and post.readers:
                if not set(post.readers) <= set(post.envelopes) - self.record.dead.keys():
                    raise IllegalMove(f"P{sender} has a reader who is dead or gets no envelope")
                self._tell(events.Note(sender, post.text), post.readers)

    def _tell(self, event: Event, audience: Seats) -> None:
        self.log.append((event, audience))
        if not isinstance(event, events.Dealt):  # A player is given that as he sits down.
            for seat in audience:
                self._players[seat].hear(event)

    @property
    def _living(self) -> list[Player]:
        return [self._players[seat] for seat in self.record.living]

    def _living_on(self, side: Side) -> Seats:
        return tuple(seat for seat in self.record.living if self._cards[seat].role.side == side)

    def _outside(self, side: Side) -> Seats:
        return tuple(seat for seat in self.record.living if self._cards[seat].role.side != side)


def _legal(move: Move, allowed: Container[Move]) -> Move:
    if move not in allowed:
        raise IllegalMove(f"{move} is not among {allowed}")
    return move
