"""One game of Avalon, seat by seat: talk, proposals, votes, quests, the Lady and the assassination.

The referee holds the talk and the votes. The quests, the score and the winner come from `Avalon`.

A strategy for good has two parts. Its `agenda` says whose turn it is to talk and which team to
send; it is told public things only, so anyone at the table could keep it. Its `players` decide what
to say, each from his own view.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

from ..contract import refuse_position
from ..game import EVIL, GOOD, Message, State
from .agenda import (
    Agenda,
    Assassination,
    Event,
    Examination,
    Examine,
    FindLady,
    Lottery,
    Note,
    Proposal,
    Quest,
    Said,
    Say,
    Send,
    Whisper,
)
from .game import ACCUSE, CLEAR, HOLDS, Avalon, Stage, seat_with
from .players import Evil, Player, View
from .rules import Seats, Table, good_seats, letters, members, seen_by


@dataclass(frozen=True)
class Playthrough:
    """A finished game."""

    deal: tuple[str, ...]
    views: tuple[View, ...]
    quests_passed: int
    good_wins: bool

    @property
    def public(self) -> list[Event]:
        return self.views[0].public


class Foul(Exception):
    """A player or an agenda made a move that the rules do not allow."""


def play(
    table: Table,
    agenda: Agenda,
    good: Callable[[View], Player],
    evil: Callable[[View], Evil],
    seed: int,
    deal: Sequence[str] | None = None,
) -> Playthrough:
    """Referee one game. A seed gives each seat the same coins, whatever the deal."""
    dice = Random(seed)
    shuffled = dice.sample(_game_at(table).cards, table.players)
    return _Referee(table, tuple(deal or shuffled), good, evil, dice).run(agenda)


@lru_cache(maxsize=16)
def _game_at(table: Table) -> Avalon:
    refuse_position(table.position, "the referee")
    return Avalon.at(table)


@lru_cache(maxsize=1024)
def _start(table: Table, deal: tuple[str, ...]) -> tuple[State | bool, Seats, list[Seats]]:
    """The first state, the good seats, and whom each player sees."""
    game = _game_at(table)
    if sorted(deal) != sorted(game.cards):
        raise Foul(f"the deal {deal} is not a shuffle of {table.cards}")
    sights = [seen_by(seat, deal) for seat in range(table.players)]
    return game.deal(deal).state, good_seats(deal), sights


class _Referee:
    def __init__(
        self,
        table: Table,
        deal: tuple[str, ...],
        good: Callable[[View], Player],
        evil: Callable[[View], Evil],
        dice: Random,
    ) -> None:
        self.table, self.deal, self.dice, self.game = table, deal, dice, _game_at(table)
        self.state, self.good, sights = _start(table, deal)
        self.leader = dice.randrange(table.players)
        self.public: list[Event] = []
        self.quests: list[Quest] = []
        self.players: list[Player] = []
        self.evil: dict[int, Evil] = {}
        pact = dice.getrandbits(64)
        for seat, (role, sees) in enumerate(zip(deal, sights, strict=True)):
            coins = Random(dice.getrandbits(64))
            if self.good >> seat & 1:
                player = good(View(table, seat, role, sees, coins, None, self.public, []))
            else:
                player = evil(View(table, seat, role, sees, coins, pact, self.public, []))
                self.evil[seat] = player
            self.players.append(player)
        if table.lady:
            self.state = self.game.deal(deal, holder=dice.randrange(table.players)).state

    def run(self, agenda: Agenda) -> Playthrough:
        outcome = None
        while not isinstance(self.state, bool):
            if self.state.board.phase == "naming":
                self._name_merlin()
                continue
            while not isinstance(turn := agenda.send(outcome), Send):
                outcome = self._talk(turn)
            if self.state.board.phase == "lady":
                [first, *_] = self.game.questions(self.state)[GOOD]
                self._examine(*first.seats, aloud=False)
            stage = self.game.stages[self.state.board.stage]
            if (team := self._elect(turn.team, stage.size)) is None:
                self.state = False
            else:
                outcome = self._quest(team, stage)
        views = tuple(player.view for player in self.players)
        return Playthrough(self.deal, views, sum(each.passed for each in self.quests), self.state)

    def _step(self, who: int, answer: Message) -> None:
        assert isinstance(self.state, State)
        [outcome] = self.game.step(self.state, {who: answer})
        self.state = outcome.state

    def _talk(self, turn: Whisper | Say | Lottery | Note | FindLady | Examine) -> Any:
        assert isinstance(self.state, State)
        match turn:
            case FindLady():
                return seat_with(HOLDS, self.state)
            case Examine():
                return self._examine(turn.target, aloud=True)
            case Say():
                words = self.players[turn.speaker].say(turn)
            case Lottery():
                [words] = self.dice.choices(range(len(turn.weights)), turn.weights)
            case Whisper():
                self._deliver(turn)
                return self.public.append(turn)
            case Note():
                return self.public.append(turn)
        self.public.append(Said(turn, words))
        return words

    def _deliver(self, turn: Whisper) -> None:
        if self.table.talk == "public":
            raise Foul("nobody may whisper at this table")
        sent = [player.whisper(turn) for player in self.players]
        if any(min(messages) < 0 or max(messages) >> turn.bits for messages in sent):
            raise Foul(f"a whisper about {turn.topic} does not fit in {turn.bits} bits")
        for player, received in zip(self.players, zip(*sent, strict=True), strict=True):
            player.view.whispers.append((turn.topic, received))

    def _examine(self, target: int, aloud: bool) -> bool | None:
        assert isinstance(self.state, State)
        order = Message.about("examine", target)
        if not self.game.allows(self.state, GOOD, order):
            raise Foul(f"the Lady cannot examine {letters(1 << target)} now")
        holder, is_good = seat_with(HOLDS, self.state), bool(self.good >> target & 1)
        clears = self.players[holder].clears(is_good) if aloud else None
        self._step(GOOD, order)
        self._step(EVIL, CLEAR if clears else ACCUSE)
        self.public.append(Examination(holder, target, clears))
        return clears

    def _elect(self, backed: Seats, size: int) -> Seats | None:
        """The team that wins a vote, or None if evil wins by rejections."""
        for _ in range(self.table.rejections):
            leader, self.leader = self.leader, (self.leader + 1) % self.table.players
            team = self.players[leader].propose(backed)
            if team.bit_count() != size or team & ~self.table.everyone:
                raise Foul(f"{letters(team)} is not a team of {size} at this table")
            voters = enumerate(self.players)
            approvers = sum([player.approves(team, backed) << seat for seat, player in voters])
            is_approved = 2 * approvers.bit_count() > self.table.players
            self.public.append(Proposal(leader, team, approvers, is_approved))
            if is_approved:
                return team
        return None

    def _quest(self, team: Seats, stage: Stage) -> bool:
        number = len(self.quests)
        fail_cards = sum(self.evil[seat].fails(number, team) for seat in members(team & ~self.good))
        self._step(GOOD, _sending(team))
        self._step(EVIL, self.game.played(stage, fail_cards))
        self.quests.append(quest := Quest(number, team, fail_cards, fail_cards < stage.fails))
        self.public.append(quest)
        return quest.passed

    def _name_merlin(self) -> None:
        assassin = min(self.evil)
        target = self.evil[assassin].name_merlin(self.good)
        self.public.append(Assassination(assassin, target))
        self._step(EVIL, Message.about("name", target))


@lru_cache(maxsize=1024)
def _sending(team: Seats) -> Message:
    return Message.about("send", *members(team))
