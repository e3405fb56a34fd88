"""What a hidden-role game is: its rules, and nothing else.

A game is played in turns. In each, some questions are answered at once, and a step leads to the
next state, with chance, and tells everyone what he sees. The referee, the mediator's game and so
the solver and its checker all run on this.

A state is a bag of seat records. The rules treat all seats alike and no record names another seat,
so algorithms are free to relabel the seats.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from string import ascii_uppercase
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeAlias, get_args

SEATS = ascii_uppercase
GOOD, EVIL = -1, -2
"""Who is asked, where a side decides as one. Anybody else is a seat's number."""


class State(NamedTuple):
    board: Any
    """Whatever belongs to no seat."""
    seats: tuple[Any, ...]
    """A record for each seat, or None once he has left the game. These may be dropped.

    The board and the records are text, numbers and tuples of them.
    """


class Message(NamedTuple):
    """Anything that is said, chosen or seen: a word, and marks on some seats.

    Words and marks hold no space, comma or colon.

    >>> str(Message.about("lynch", 2)), str(Message.marking("dies", {1: "cop"}))
    ('lynch C', 'dies B:cop')
    >>> Message.parse("dies B:cop")
    Message(word='dies', marks=((1, 'cop'),))
    """

    word: str
    marks: tuple[tuple[int, str], ...] = ()
    """In the order of the seats."""

    @classmethod
    def about(cls, word: str, *seats: int) -> Self:
        return cls(word, tuple([(seat, "") for seat in sorted(seats)]))

    @classmethod
    def marking(cls, word: str, marks: Mapping[int, str]) -> Self:
        return cls(word, tuple(sorted(marks.items())))

    @classmethod
    def parse(cls, text: str) -> Self:
        word, *marks = text.split(" ")
        return cls.marking(word, {SEATS.index(mark[0]): mark[2:] for mark in marks})

    @property
    def seats(self) -> list[int]:
        return [seat for seat, _ in self.marks]

    def __str__(self) -> str:
        marks = (f"{SEATS[seat]}:{mark}" if mark else SEATS[seat] for seat, mark in self.marks)
        return " ".join([self.word, *marks])


NOTHING = Message("")
REST = Message("rest")
"""The answer of one who may do nothing."""

CLAIMED = "!"
"""Ends a public mark of the deal on one who has claimed a card. To take that back would only give
him away, so evil never does."""

Questions: TypeAlias = Mapping[int, Sequence[Message]]
"""The answers that each seat or side may give."""
Aim: TypeAlias = Literal["evil", "good", "unknown"]
End: TypeAlias = Literal["low", "high"]


class Outcome(NamedTuple):
    """One way in which a deal or a turn can go."""

    state: State | bool
    """The next state, or whether good has won."""
    public: Message = NOTHING
    private: Mapping[int, Message] = {}
    """What single seats learn. In a deal its word is the seat's card; a plain card is left out.

    Evil players know one another even without cards. After the claims, `GOOD` may learn something
    as one side, but only in a game that stands for an upper bound: no referee passes it on.
    """
    chance: Fraction | int = 1


class Game(ABC):
    """The rules, as a frozen dataclass of JSON values. Evil is one team that shares all it knows.

    Whoever is asked a question must be able to tell what his answers are from what he has seen,
    and evil players who are asked or told something must have different cards.
    """

    aims: ClassVar[Mapping[str, Aim]] = {}
    """Whom an answer with this word is meant for. Solvers look there first; no value changes."""
    calm: ClassVar[float] = 0
    """How far a search for good's moves blurs evil's last choice, lest it only dodge the present
    one. Such a search tries every move. No value changes.
    """

    @abstractmethod
    def deals(self) -> Iterable[Outcome]:
        """The ways in which the game can start. The seats are then shuffled."""

    @abstractmethod
    def is_evil(self, record: Hashable) -> bool: ...

    @abstractmethod
    def questions(self, state: State) -> Questions: ...

    @abstractmethod
    def step(self, state: State, answers: Mapping[int, Message]) -> Iterable[Outcome]: ...

    def allows(self, state: State, who: int, answer: Message) -> bool:
        """A game may allow answers beyond those listed, if none of them is better."""
        return answer in self.questions(state)[who]

    def habits(self, state: State, who: int) -> Sequence[Message]:
        """The answers among which evil draws where it has no plan.

        Upper bounds rest on these being some of its answers, picked by what evil knows and with
        all seats treated alike. Which they are then changes only the solver's speed.
        """
        return self.questions(state)[who]

    @property
    def most_sure_states(self) -> float:
        """Solvers look for a sure win only where good holds at most so many states possible."""
        return inf

    @property
    def active_cards(self) -> frozenset[str]:
        """The good cards whose holders are ever asked or told anything after the deal."""
        return frozenset()

    def might_be_asked(self, state: State, seat: int, card: str) -> Sequence[Message]:
        """Every answer that this seat might have, for all that others know, if he held `card`."""
        return ()

    def might_learn(self, state: State, seat: int, card: str) -> Sequence[Message]:
        """Everything that he might learn in this turn, if he held `card`."""
        return (NOTHING,)

    def is_silent(self, state: State) -> bool:
        """Whether the time for claims is yet to come. Until then, good aims at random."""
        return False

    def phase(self, board: Any) -> str:
        """What kind of turn this is, as all players know."""
        return ""

    def upper_game(self) -> "Game | None":
        """A game worth at least as much as the real one, if evil cannot really act as one team."""
        return self

    def simpler_games(self, end: End) -> "Mapping[str, Game]":
        """By name, games that are worth no more to good (`low`), or no less (`high`).

        Where this game is too large, a certificate may prove that end of its bounds in one of them.
        """
        return {}

    @property
    def core(self) -> "Game | None":
        """A part of this game, small enough to build: the same deals, and fewer answers for good.

        Solvers try good's strategies for it first. No value changes.
        """
        return None

    @property
    def ceiling(self) -> Fraction:
        """The most that good can win against an evil side that needs no strategy."""
        return Fraction(1)

    @property
    def assumptions(self) -> Sequence[str]:
        """What the value under optimal play rests on, besides the rules and private messages."""
        return ()


@dataclass(frozen=True)
class Variant(Game):
    """Has the rules of `game`, but for those that a subclass changes."""

    game: Game

    @property
    def aims(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.game.aims

    @property
    def calm(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.game.calm

    @property
    def active_cards(self) -> frozenset[str]:
        return self.game.active_cards

    @property
    def most_sure_states(self) -> float:
        return self.game.most_sure_states

    def deals(self) -> Iterable[Outcome]:
        return self.game.deals()

    def is_evil(self, record: Hashable) -> bool:
        return self.game.is_evil(record)

    def questions(self, state: State) -> Questions:
        return self.game.questions(state)

    def step(self, state: State, answers: Mapping[int, Message]) -> Iterable[Outcome]:
        return self.game.step(state, answers)

    def allows(self, state: State, who: int, answer: Message) -> bool:
        return self.game.allows(state, who, answer)

    def habits(self, state: State, who: int) -> Sequence[Message]:
        return self.game.habits(state, who)

    def might_be_asked(self, state: State, seat: int, card: str) -> Sequence[Message]:
        return self.game.might_be_asked(state, seat, card)

    def might_learn(self, state: State, seat: int, card: str) -> Sequence[Message]:
        return self.game.might_learn(state, seat, card)

    def is_silent(self, state: State) -> bool:
        return self.game.is_silent(state)

    def phase(self, board: Any) -> str:
        return self.game.phase(board)


def game_for(game: Game, end: End, name: str | None) -> Game | None:
    """The game in which one end of the bounds is proved, given the name of a simpler one or not."""
    if name is not None:
        return game.simpler_games(end)[name]
    return game if end == "low" else game.upper_game()


def assumptions_of(game: Game, certificate: Mapping[str, Any]) -> list[str]:
    """The game's own, and those of the simpler games that a certificate names."""
    named = ((end, certificate.get(f"{end}_game")) for end in get_args(End))
    games = [game, *(game.simpler_games(end)[name] for end, name in named if name)]
    return list(dict.fromkeys(assumption for each in games for assumption in each.assumptions))
