"""A game of Avalon in progress. docs/positions.md describes its file."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

from ..game import EVIL, GOOD, End, Game, Message, Outcome, State
from ..mediator.symmetry import moved
from ..position.history import Fact, History, Seating, Turn, state_of
from ..position.reading import Entry, Players
from ..position.resumed import Position
from ..wording import Names, Wording, listed, named
from .game import ACCUSE, CLEAR, SCORES, Avalon, Board, kind_of
from .lady import SeatedByEvil, Unheeded
from .reduction import rest_of
from .rules import LADY_AFTER, QUESTS, Table
from .wording import AvalonWording

_IS_EVIL = {"good": False, "resistance": False, "evil": True, "spy": True, "bad": True}
_QUESTS = [f"quest {number + 1}" for number in range(QUESTS)]


@dataclass(frozen=True)
class AvalonPosition(Position):
    """The past is run on the table's own rules, and `game` is the shortest for what is left."""

    game: Avalon
    table: Table
    board: Board
    """In the game as it is played."""

    @classmethod
    def of(cls, table: Table) -> Self:
        assert table.position
        file, table = table.position, replace(table, position=None)
        board = _Reader(table, Entry.read(file)).state.board
        return cls(rest_of(table, *SCORES[board.stage])[0], file, table, board)

    @property
    def score(self) -> tuple[int, int]:
        """The quests that have passed and failed."""
        return SCORES[self.board.stage]

    @cached_property
    def stage(self) -> int:
        return rest_of(replace(self.table, lady=bool(self.game.lady)), *self.score)[1]

    def history(self) -> History:
        return _Reader(self.table, Entry.read(self.file)).history

    def resumed(self, states: Collection[State]) -> Sequence[State]:
        [(board, seats)] = states
        if not self.game.lady:
            return [State(Board(self.stage), tuple(map(kind_of, seats)))]
        return [State(board._replace(stage=self.stage), seats)]

    def upper_game(self) -> Game | None:
        """Oberon's fixed rules are for a whole game."""
        if "oberon" not in self.table.roles:
            return self
        return self.game.upper_game() if self.fit.is_opening else None

    def simpler_games(self, end: End) -> Mapping[str, Game]:
        if end == "low":
            return self.heeding_less()
        return self.game.simpler_games(end) if self.fit.is_opening else {}

    def heeding_less(self) -> dict[str, Self]:
        """Good can stop heeding the Lady, or the roles, at any time."""
        plain = replace(self.table, roles=())
        return {
            name: replace(self, game=game, table=plain if type(game) is Unheeded else self.table)
            for name, game in self.game.simpler_games("low").items()
            if not isinstance(game, SeatedByEvil)  # A position says who holds her.
        }

    @property
    def wording(self) -> Wording:
        first = "examine anybody, then " * (self.board.phase == "lady" and not self.game.lady)
        return _Guessing(self.table.quests[sum(self.score)], first)

    @property
    def assumptions(self) -> Sequence[str]:
        is_hidden = "merlin" in self.table.roles and not self.fit.is_opening
        return [*super().assumptions, *["nothing so far has given Merlin away"] * is_hidden]


@dataclass(frozen=True)
class _Guessing(AvalonWording):
    """A guess at the good players is cut or padded to the size of the coming team."""

    size: int
    first: str
    """What is due before it, and makes no difference."""

    def answer(self, answer: Message, names: Names) -> str:
        if answer.word != "send":
            return super().answer(answer, names)
        return self.first + self._sent(answer, names)

    def _sent(self, answer: Message, names: Names) -> str:
        if (spare := len(answer.seats) - self.size) == 0:
            return super().answer(answer, names)
        if spare > 0:
            return f"send {self.size} of {named(answer, names)}, by lot"
        return f"send {listed([*(names[seat] for seat in answer.seats), f'any {-spare} more'])}"


class _Reader:
    """It follows one deal as it reads, to know what the rules call for next."""

    def __init__(self, table: Table, file: Entry) -> None:
        self._game, self._players = Avalon.at(table), Players.read(file, table.players)
        self._turns: list[Turn] = []
        self._facts: list[Fact] = []
        sections = file.sections("players", "known", "lady", *_QUESTS)
        if table.lady != ("lady" in sections):
            raise sections.get("lady", file).refused(
                "with game.lady=true, and only then, name her first holder, as in `lady: Ann`"
            )
        self._holder = self._players.one(sections["lady"]) if table.lady else None
        given = [] if self._holder is None else [Fact(0, "", (self._holder,), _holds_the_lady)]
        self.history = History(
            file.file, self._players, self._game, self._turns, self._facts, given
        )
        self.state = state_of(self._game.deal(table.cards, self._holder))
        if "known" in sections:
            for player, side in self._players.each(sections["known"]).items():
                fits = partial(self._has_side, side.meaning(_IS_EVIL, "a side"))
                words = f"{self._players[player]} is {side.text}"
                self._facts.append(Fact(side.line, words, (player,), fits))
        for due, quest in zip(_QUESTS, filter(sections.__contains__, _QUESTS), strict=False):
            if quest != due:
                raise sections[quest].refused(f"{due} is missing")
            self._add_quest(quest, sections[quest])

    def _has_side(self, is_evil: bool, deal: Outcome, seat: int) -> bool:
        return self._game.is_evil(state_of(deal).seats[seat]) == is_evil

    def _add_quest(self, quest: str, entry: Entry) -> None:
        if self.state.board.phase == "lady":
            raise entry.refused(
                "the Lady came first: end the quest before with `lady: {Bob: good}`"
            )
        parts = entry.sections("team", "fails", "lady")
        if not parts.keys() >= {"team", "fails"}:
            raise entry.refused("give its team and fail cards, as in {team: [Ann, Bob], fails: 0}")
        team, stage = self._players.some(parts["team"]), self._game.stages[self.state.board.stage]
        if len(team) != stage.size:
            raise parts["team"].refused(f"{quest} takes {stage.size} players, not {len(team)}")
        counts = {str(count): count for count in range(stage.size + 1)} | {"none": 0}
        fails = parts["fails"].meaning(counts, "a number of fail cards")
        sent, cards = Message.about("send", *team), f"{fails} fail card{'s' * (fails != 1)}"
        words = f"{named(sent, self._players)} play {cards} on {quest}"
        self._add_turn(entry, words, sent, self._game.played(stage, fails), must_name=())
        if "lady" in parts:
            self._add_lady(parts["lady"])

    def _add_lady(self, entry: Entry) -> None:
        if self.state.board.phase != "lady":
            raise entry.refused(
                f"the Lady is used with game.lady=true, after quests {listed(map(str, LADY_AFTER))}"
            )
        players, holder = self._players, self._holder
        if len(reports := players.each(entry)) != 1 or holder is None:
            raise entry.refused("give whom her holder examined and what he said: {Bob: good}")
        [(self._holder, side)] = reports.items()
        examined = Message.about("examine", self._holder)
        if not self._game.allows(self.state, GOOD, examined):
            raise side.refused(f"{players[self._holder]} has held the Lady, and cannot be examined")
        verdict = ACCUSE if side.meaning(_IS_EVIL, "a side") else CLEAR
        words = f"{players[holder]}, with the Lady, calls {players[self._holder]} {side.text}"
        self._add_turn(side, words, examined, verdict, must_name=(self._holder,))

    def _add_turn(
        self, entry: Entry, words: str, move: Message, reply: Message, must_name: tuple[int, ...]
    ) -> None:
        later = self._after(self._after(self.state, GOOD, move), EVIL, reply)
        if isinstance(later, bool) or later.board.phase == "naming":
            raise entry.refused("the quests are over with this one, so good has no move left")
        self.state = later
        self._facts.append(Fact(entry.line, words, tuple(move.seats), turn=len(self._turns)))
        self._turns.append(Turn("", must_name, partial(self._play, move, reply)))

    def _play(
        self, move: Message, reply: Message, state: State, seating: Seating, facts: Sequence[Fact]
    ) -> Iterator[State]:
        """Without its fact, a turn only moves the score or the Lady on."""
        asked = self._after(state, GOOD, moved(move, seating))
        assert isinstance(asked, State)
        if not facts or self._game.allows(asked, EVIL, reply):
            later = self._after(asked, EVIL, reply)
            assert isinstance(later, State)
            yield later

    def _after(self, state: State | bool, who: int, answer: Message) -> State | bool:
        assert isinstance(state, State)
        return self._game.step(state, {who: answer})[0].state


def _holds_the_lady(deal: Outcome, seat: int) -> bool:
    return seat in deal.public.seats
