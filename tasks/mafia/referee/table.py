"""The players in their seats, the true state of their game, and who has been told what."""

from collections.abc import Container, Sequence
from random import Random
from typing import TypeVar

from ...game import Outcome, State
from ..choices import news
from . import events
from .events import Event, Seat, Seats
from .opponents import Mafioso
from .players import Player
from .record import Record
from .wording import names, with_article

Move = TypeVar("Move")
Choice = TypeVar("Choice")


class IllegalMove(Exception):
    """A player did what the rules do not allow."""


class Table:
    def __init__(
        self, record: Record, opponent: type[Mafioso], dice: Random, town: type[Player]
    ) -> None:
        self.record, self.dice = record, dice
        self.village, self.deck, self.game = record.village, record.deck, record.deck.game
        self.log: list[tuple[Event, Seats | None]] = []
        """Each event with its audience, or with None if it is public."""

        self.announce(self.deck.opening)
        drawn = self.draw(range(len(self.deck.stacks)))
        if self.village.lists:
            self.tell(events.Remark(f"The list is: {self.deck.casts[drawn]}."), ())
        cards = list(self.deck.stacks[drawn])
        dice.shuffle(cards)
        self.roles = {seat: card.role for seat, card in enumerate(cards)}
        self.faces = [self.deck.face(card) for card in cards]
        self.mafia = tuple(seat for seat, role in self.roles.items() if role.side == "mafia")
        """The living ones."""
        self.players: list[Player] = []
        for seat, role in self.roles.items():
            is_mafia = role.side == "mafia"
            dealt = events.Dealt(seat, self.faces[seat], self.mafia if is_mafia else ())
            self.players.append((opponent if is_mafia else town)(dealt, record, dice))
            self.log.append((dealt, dealt.partners or (seat,)))
            if role.card:
                self.tell(events.Remark(f"In truth he is {with_article(role)}."), ())
        roles = list(self.roles.values())
        cleared = list(map(self.draw, self.game.head_starts(roles)))
        self.state = self._start(self.game.deal(roles, cleared))

    def _start(self, deal: Outcome) -> State:
        for seat in deal.public.seats:
            self.announce(events.Shown(seat, self.faces[seat]))
        for seat, (_, marks) in deal.private.items():
            if peers := tuple(at for at, mark in marks if mark == "peer"):
                self.confide(events.Remark(f"P{seat} is shown his peers: {names(peers)}."), seat)
            if cleared := [at for at, mark in marks if mark == "town"]:
                self.confide(events.Result(seat, news("", (), friends=cleared)), seat)
        assert isinstance(deal.state, State)
        return deal.state

    def draw(self, choices: Sequence[Choice]) -> Choice:
        """One of equally likely things. The dice rest if there is only one."""
        return self.dice.choice(choices) if len(choices) > 1 else choices[0]

    def view(self, *seats: Seat) -> list[Event]:
        """All that these players have seen between them."""
        sees = set(seats)
        return [event for event, told in self.log if told is None or not sees.isdisjoint(told)]

    def transcript(self) -> str:
        """The whole game. A line that not everyone sees starts with those who do."""
        lines = (
            str(event) if told is None else f"    [{names(told)}] {event}"
            for event, told in self.log
        )
        return "\n".join(lines)

    def announce(self, event: Event) -> None:
        self.log.append((event, None))
        self.record.hear(event)

    def tell(self, event: Event, audience: Seats) -> None:
        self.log.append((event, audience))
        for seat in audience:
            self.players[seat].hear(event)

    def confide(self, event: Event, seat: Seat) -> None:
        """The mafia share whatever one of them does or learns."""
        is_mafia = self.roles[seat].side == "mafia"
        self.tell(event, tuple(sorted({seat, *self.mafia})) if is_mafia else (seat,))


def legal(move: Move | None, allowed: Container[Move]) -> Move:
    if move is None or move not in allowed:
        raise IllegalMove(f"{move} is not among {allowed}")
    return move
