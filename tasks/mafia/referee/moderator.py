"""The referee: he holds the lots and votes, and leaves all that follows to the rules."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from ...game import GOOD, REST, Message, State
from ..state import AVENGING
from . import ending, events, waking
from .events import Seat, Seats
from .opponents import Mafioso
from .players import Player, Post
from .record import Record
from .table import IllegalMove, Table, legal


class Referee(Table):
    def __init__(
        self, record: Record, opponent: type[Mafioso], dice: Random, town: type[Player]
    ) -> None:
        super().__init__(record, opponent, dice, town)
        self.end: events.End | None = None
        self._living = list(self.players)

    @property
    def town_has_won(self) -> bool:
        return self.end is not None and self.end.winner == "town"

    def finish(self, end: events.End) -> None:
        self.end = end
        self.announce(end)

    def dawn(self) -> None:
        if self.state.board.phase == "dawn":
            self._step({})
        if not self.end:
            self.announce(events.Dawn(self.record.day + 1, len(self._living)))

    def hear_claims(self) -> None:
        """Claims are handed in together and read out in a random order."""
        claimants = [player for player in self._living if player.claims_cop()]
        self.dice.shuffle(claimants)
        aloud = self.record.plan.public
        for player in claimants:
            self.announce(events.Claim(player.seat, player.findings() if aloud else None))
        if claimants and not aloud:
            self._deliver({player.seat: player.post_list() for player in claimants})

    def pass_notes(self) -> None:
        self._deliver({player.seat: player.post_order() for player in self._living})

    def secret_vote(self) -> events.Tally:
        ballots = Counter([player.ballot() for player in self._living])
        votes = [
            (legal(seat, self.record.living), count)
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
        numbers = tuple([player.number(size) for player in self._living])
        for number in set(numbers).difference(range(size)):
            raise IllegalMove(f"{number} is no number below {size}")
        lot = events.Lot(numbers, candidates)
        self.announce(lot)
        return lot.drawn

    def open_vote(self, nominee: Seat | None) -> None:
        """Lynch whoever gets the most votes. A tie goes to the nominee."""
        votes = [player.vote(nominee) for player in self._living]
        counts = Counter(votes)
        for target in counts:
            if target is not None or not self.game.choices.may_skip(self.state.board):
                legal(target, self.record.living)
        voters = zip(self.record.living, votes, strict=True) if counts[nominee] < len(votes) else ()
        defectors = tuple([(seat, target) for seat, target in voters if target != nominee])
        self.announce(events.Vote(nominee, counts[nominee], defectors))
        lynched = max(counts, key=lambda target: (counts[target], target == nominee))
        self._step({GOOD: REST if lynched is None else Message.about("lynch", lynched)}, lynched)
        self._play_until("night")

    def night(self) -> None:
        # The rules count nights from 1, where a classic table calls an opening night 0.
        opening = self.village.start == "night" and not self.deck.is_lenient
        self.announce(events.Dusk(self.record.day + opening))
        alive = len(self._living)
        self._play_until("dawn")
        if len(self._living) == alive:
            self.announce(events.Remark("Nobody dies."))

    def _play_until(self, phase: str) -> None:
        while not self.end and self.state.board.phase != phase:
            self._step(waking.ask(self))

    def _step(self, answers: Mapping[int, Message], lynched: Seat | None = None) -> None:
        phase = self.state.board.phase
        after, deaths, private, _ = self.draw(list(self.game.step(self.state, answers)))
        for seat, mark in sorted(deaths.marks, key=lambda death: death[0] != lynched):
            shown = mark.removesuffix(AVENGING)
            self._bury(seat, shown, lynched=seat == lynched, by_night=phase in ("night", "witch"))
        if isinstance(after, State):
            waking.tell_results(self, private)
            self.state = after
            return
        living = [self.roles[seat] for seat in self.record.living]
        if after:
            role = None if lynched is None else self.roles[lynched]
            self.finish(ending.town_wins(self.game, living, role))
        elif phase == "dawn":
            self.finish(ending.town_loses_at_dawn(self.game, living))
        else:
            self.finish(ending.town_dies_out(living))

    def _bury(self, seat: Seat, shown: str, *, lynched: bool, by_night: bool) -> None:
        """The rules show a card, a side or nothing."""
        self._living.remove(self.players[seat])
        if seat in self.mafia:
            self.mafia = tuple(other for other in self.mafia if other != seat)
        card = self.faces[seat] if shown == self.faces[seat].role.name else None
        self.announce(events.Death(seat, card, lynched, by_night, "" if card else shown))

    def _deliver(self, posts: Mapping[Seat, Post]) -> None:
        addressed = tuple([(sender, post.envelopes) for sender, post in posts.items()])
        self.announce(events.Envelopes(addressed, len(self.record.living)))
        for sender, post in posts.items():
            if post.text is not None and post.readers:
                if not set(post.readers) <= set(post.envelopes) - self.record.dead.keys():
                    raise IllegalMove(f"P{sender} has a reader who is dead or gets no envelope")
                self.tell(events.Note(sender, post.text), post.readers)
