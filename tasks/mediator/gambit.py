"""The mediator's game with every seat named, in Gambit's extensive form, which OpenSpiel reads too.

The game is first unfolded with equal subtrees shared, so its size is known before any of it is
written. What is chosen at once for several seats is chosen seat by seat, unseen by the other side.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from math import factorial, prod
from typing import NamedTuple, TypeAlias

from ..contract import Refused
from ..game import SEATS, Game, Message, Outcome, Questions, State
from .opening import Openings, openings_of
from .silence import Convention, Draw, Past, Silence
from .symmetry import arrangements
from .turns import SIGNATURE, Mediated, Move, signed, without_claims

MOST_NODES = 3_000_000
_NO_CLAIM, _BARE = Message("no_claim"), SIGNATURE + "-"
BY_CHANCE, BY_MEDIATOR, BY_EVIL = range(3)
"""The last two are the players' numbers in the file."""


class Node(NamedTuple):
    mover: int
    branches: list["Branch"]
    size: int


class Branch(NamedTuple):
    label: str
    tree: "Tree"
    chance: Fraction | int = 1
    heard: str = ""
    """What the mediator learns on the way."""
    seen: str = ""
    """What evil does."""


Tree: TypeAlias = Node | bool


def efg(game: Game, title: str = "") -> Iterator[str]:
    """The lines of the file. The mediator's expected payoff is good's chance of winning."""
    # Listing the lies takes long in a large game, which is too large even without them.
    _Unfolding(game, openings=None).measure()
    unfolding = _Unfolding(game, openings_of(game))
    unfolding.measure()
    return _lines(unfolding.root(), title)


class _Unfolding:
    def __init__(self, game: Game, openings: Openings | None) -> None:
        self._game, self._openings = game, openings
        self._mediated, self._silence = Mediated(game), Silence(game)
        self._conventions = openings.conventions if openings else [()]
        self._room = MOST_NODES
        self._turn = cache(self._turn)

    def measure(self) -> None:
        """All seatings of a deal have trees of one size, so one is enough to refuse a game."""
        left = MOST_NODES
        for deal in self._game.deals():
            ways = count_seatings(deal)
            for agreed in self._conventions:
                self._room = left // ways
                left -= ways * self._node(BY_CHANCE, [self._dealt(deal, agreed)]).size
        self._room = 2 * MOST_NODES

    def root(self) -> Node:
        def deals(agreed: Convention) -> Iterator[Branch]:
            return (
                self._dealt(each, agreed) for deal in self._game.deals() for each in seatings(deal)
            )

        agreements = (
            Branch(", ".join(agreed), self._node(BY_CHANCE, deals(agreed)))
            for agreed in self._conventions
        )
        return self._node(BY_MEDIATOR, agreements)

    def _dealt(self, deal: Outcome, agreed: Convention) -> Branch:
        state, past = self._silence.dealt(deal)
        label = _text(signed(seat, news) for seat, news in sorted(deal.private.items()))
        tree = self._silent_turn(state, past, agreed)
        return Branch(label, tree, deal.chance, seen=_text(past.events[0].messages))

    def _silent_turn(self, state: State | bool, past: Past, agreed: Convention) -> Tree:
        if isinstance(state, bool):
            return state
        if not self._game.is_silent(state):
            return self._claims(state, past)
        questions = self._game.questions(state)

        def drawn(draw: Draw) -> Branch:
            def then(outcome: Outcome) -> Tree:
                later = self._silence.after(state, past, draw, outcome)
                return self._silent_turn(outcome.state, later, agreed)

            label = _text(signed(seat, answer) for seat, answer in draw.answers.items())
            return Branch(label, self._step(state, questions, draw.answers, then), draw.chance)

        draws = self._silence.draws(state, questions, past)
        allowed = (draw for draw in draws if not self._openings or draw.needs.issubset(agreed))
        return self._node(BY_CHANCE, map(drawn, allowed))

    def _claims(self, state: State, past: Past) -> Tree:
        stories = self._openings.stories_in(state, past.public) if self._openings else {}

        def then(lies: Sequence[Message]) -> Tree:
            reports = (*past.truths(state), *(lie for lie in lies if lie != _NO_CLAIM))
            later = self._turn(self._silence.broken(state, reports))
            return self._told(later, heard=_text([past.public, *sorted(reports)]))

        return self._choose(BY_EVIL, [[_NO_CLAIM, *each] for each in stories.values()], then)

    def _turn(self, state: State) -> Tree:
        mediated, plain = self._mediated, without_claims(state)
        menus, questions = mediated.menus(state), self._game.questions(plain)

        def then(picks: Sequence[Message]) -> Tree:
            move = dict(zip(menus, picks, strict=True))
            if (obeyed := mediated.obeyed(state, questions, move)) is None:
                return False
            step = self._step(
                plain, questions, obeyed, lambda outcome: self._reports(state, outcome)
            )
            return self._told(step, seen=_text(mediated.overheard(plain, move)))

        return self._choose(BY_MEDIATOR, list(menus.values()), then)

    def _step(
        self, state: State, questions: Questions, obeyed: Move, then: Callable[[Outcome], Tree]
    ) -> Tree:
        """Evil's answers, and what the rules make of them all."""
        asked = [who for who in questions if who not in obeyed]

        def branch(outcome: Outcome) -> Branch:
            seen = _text(self._mediated.seen_by_evil(state, outcome).messages)
            return Branch(str(outcome.public), then(outcome), outcome.chance, seen=seen)

        def answered(picks: Sequence[Message]) -> Tree:
            answers = {**obeyed, **dict(zip(asked, picks, strict=True))}
            return self._node(BY_CHANCE, map(branch, self._mediated.outcomes(state, answers)))

        return self._choose(BY_EVIL, [questions[who] for who in asked], answered)

    def _reports(self, before: State, outcome: Outcome) -> Tree:
        if isinstance(hearing := self._mediated.hearing(before, outcome), bool):
            return hearing

        def then(lies: Sequence[Message]) -> Tree:
            heard = _text([outcome.public, *sorted([*hearing.truths, *lies])])
            return self._told(self._turn(hearing.state), heard=heard)

        return self._choose(BY_EVIL, hearing.stories, then)

    def _choose(
        self,
        mover: int,
        menus: Sequence[Sequence[Message]],
        then: Callable[[Sequence[Message]], Tree],
        picks: tuple[Message, ...] = (),
    ) -> Tree:
        if len(picks) == len(menus):
            return then(picks)
        branches = (
            Branch(_words(pick), self._choose(mover, menus, then, (*picks, pick)))
            for pick in menus[len(picks)]
        )
        return self._node(mover, branches)

    def _told(self, tree: Tree, *, heard: str = "", seen: str = "") -> Node:
        return self._node(BY_CHANCE, [Branch("", tree, heard=heard, seen=seen)])

    def _node(self, mover: int, branches: Iterable[Branch]) -> Node:
        """One with a single branch is not written, and not counted."""
        found, size = [], 0
        for branch in branches:
            found.append(branch)
            size += 1 if isinstance(branch.tree, bool) else branch.tree.size
            if size > self._room:
                raise Refused(
                    f"with every seat named, its game has over {MOST_NODES:,} nodes, which is too "
                    "large to export; take fewer players or roles"
                )
        return Node(mover, found, size + (len(found) > 1))


def _text(messages: Iterable[Message]) -> str:
    return ", ".join(map(_words, messages))


@lru_cache(maxsize=1 << 12)
def _words(message: Message) -> str:
    """With a signature in front.

    >>> _words(signed(1, Message.about("check", 0))), _words(signed(1, Message.about("shield", 1)))
    ('B: check A', 'B: shield B')
    """
    signers = [SEATS[seat] + ": " for seat, mark in message.marks if mark.startswith(SIGNATURE)]
    marks = {at: mark.removeprefix(SIGNATURE) for at, mark in message.marks if mark != _BARE}
    return "".join(signers) + str(Message.marking(message.word, marks))


def _messages(deal: Outcome) -> list[Message]:
    return [deal.public, *deal.private.values()]


def _columns(deal: Outcome) -> list[tuple]:
    """For each seat, its record, what it is told, and the marks that it bears in every message."""
    assert isinstance(deal.state, State)
    marks = [dict(message.marks) for message in _messages(deal)]
    rows = {seat: row for row, seat in enumerate(deal.private, start=1)}
    # Seats that are told the same may swap without a difference.
    told = {seat: _messages(deal).index(_messages(deal)[row], 1) for seat, row in rows.items()}
    return [
        (record, told.get(seat), *(each.get(seat) for each in marks))
        for seat, record in enumerate(deal.state.seats)
    ]


def count_seatings(deal: Outcome) -> int:
    columns = _columns(deal)
    return factorial(len(columns)) // prod(map(factorial, Counter(columns).values()))


def seatings(deal: Outcome) -> Iterator[Outcome]:
    """The deal after each shuffle of its seats."""
    assert isinstance(deal.state, State)
    columns = _columns(deal)
    for seating in (shuffles := arrangements("A" * len(columns), columns)):
        records, told, *marks = zip(*seating, strict=True)
        messages = [
            Message.marking(old.word, {at: mark for at, mark in enumerate(row) if mark is not None})
            for old, row in zip(_messages(deal), marks, strict=True)
        ]
        private = {seat: messages[row] for seat, row in enumerate(told) if row is not None}
        state = State(deal.state.board, records)
        yield Outcome(state, messages[0], private, Fraction(deal.chance, len(shuffles)))


def _lines(root: Node, title: str) -> Iterator[str]:
    yield f'EFG 2 R {_quoted(title)} {{ "Mediator" "Evil" }}\n""\n\n'
    information_sets: dict[int, dict[str, int]] = {BY_MEDIATOR: {}, BY_EVIL: {}}
    lotteries = count(1)
    # A side's past is its last choice, and all that it has learnt since.
    waiting: list[tuple[Tree, str, str]] = [(root, "", "")]
    while waiting:
        tree, heard, seen = waiting.pop()
        if isinstance(tree, bool):
            yield 't "" 1 "Good wins" { 1, -1 }\n' if tree else 't "" 2 "Evil wins" { 0, 0 }\n'
            continue
        mover, branches, _ = tree
        number = 0
        if len(branches) > 1 and mover == BY_CHANCE:
            # OpenSpiel tells branches apart by their labels alone.
            numbered = enumerate(branches, start=1)
            lots = " ".join(f"{_quoted(f'{at}. {lot.label}')} {lot.chance}" for at, lot in numbered)
            yield f'c "" {next(lotteries)} "" {{ {lots} }} 0\n'
        elif len(branches) > 1:
            known = information_sets[mover]
            number = known.setdefault(heard if mover == BY_MEDIATOR else seen, len(known) + 1)
            actions = " ".join([_quoted(each.label) for each in branches])
            yield f'p "" {mover} {number} "" {{ {actions} }} 0\n'
        for each in reversed(branches):
            choice = number and f"{number} {each.label}"
            mediators = choice if choice and mover == BY_MEDIATOR else heard
            evils = choice if choice and mover == BY_EVIL else seen
            waiting.append((each.tree, _longer(mediators, each.heard), _longer(evils, each.seen)))


def _longer(past: str, news: str) -> str:
    return f"{past};{news}" if news else past


def _quoted(text: str) -> str:
    return '"' + text.replace('"', "'").replace("\\", "/") + '"'
