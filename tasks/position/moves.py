"""The good side's first move in a position, which may depend on what is claimed in private."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from ..game import CLAIMED, GOOD, NOTHING, SEATS, Message, Outcome
from ..mediator.opening import openings_of, root_order
from ..mediator.silence import Reports, Silence
from ..mediator.symmetry import arrangements, canonical, moved, refine
from ..mediator.turns import signed, signer
from ..strategies import Evil, Mediator
from ..strategies.interface import unsigned
from .history import state_of
from .resumed import Position

Parts: TypeAlias = tuple[tuple[int, Message], ...]
"""Who does or says what, in order."""
Lottery: TypeAlias = Mapping[Parts, Fraction]


class Case(NamedTuple):
    """It stands for all that differ from it only in players whom the position leaves alike."""

    claims: Parts
    """Those that the position does not foretell. None are given if they make no difference."""
    chance: Fraction
    moves: Lottery


class FirstMoves:
    def __init__(self, position: Position, mediator: Mediator, evil: Evil | None) -> None:
        self._position, self._mediator = position, mediator
        self._evil = evil if evil and evil.game == position else None
        self._deals = position.fit.deals
        self._public = self._deals[0].public
        self._groups = refine("A" * len(position.fit.names), self._public)[1]
        self._sights: dict[str, set[Message]] = defaultdict(set)
        """For each group, what its good players may have to tell."""
        for deal in self._deals:
            for seat, record in enumerate(state_of(deal).seats):
                if not position.is_evil(record):
                    self._sights[self._groups[seat]].add(deal.private.get(seat, NOTHING))

    def cases(self) -> list[Case]:
        """The likeliest first."""
        chances, examples = defaultdict(Fraction), {}
        for deal in self._deals:
            for reports, chance in self._reports(deal):
                key, [colouring, *_] = canonical(self._groups, reports)
                chances[key] += deal.chance * chance
                examples[key] = self._by_first_names(reports, colouring)
        cases = [
            Case(self._news(reports), chances[key], self._moves(reports))
            for key, reports in examples.items()
        ]
        moves = cases[0].moves
        if all(case.moves == moves for case in cases) and _spread(self._groups, moves) == moves:
            return [Case((), Fraction(1), moves)]
        return sorted(cases, key=lambda case: (-case.chance, case.claims))

    def _reports(self, deal: Outcome) -> Iterator[tuple[Reports, Fraction]]:
        """Evil lies as its strategy has it. Without one, it only repeats its public claims."""
        state, past = Silence(self._position).dealt(deal)
        lotteries: Lottery = {(): Fraction(1)}
        if self._evil:
            labels, choices = self._evil.claims(past.events, ())
            lotteries = _spread(labels, {_parts(at.messages): at.chance for at in choices})
        stories = openings_of(self._position).stories_in(state, self._public)
        claimants = (seat for seat, mark in self._public.marks if mark.endswith(CLAIMED))
        repeats = {seat: stories[seat] for seat in claimants if seat in stories}
        for lies, chance in lotteries.items():
            told = repeats | {seat: [signed(seat, lie)] for seat, lie in lies}
            for said in (ways := list(product(*told.values()))):
                reports = sorted((*past.truths(state), *said), key=signer)
                yield tuple(reports), chance / len(ways)

    def _by_first_names(self, reports: Reports, colouring: str) -> Reports:
        """In each group, the first players are the claimants, and then those whom they name."""
        free = {group: [] for group in self._groups}
        for seat, group in enumerate(self._groups):
            free[group].append(seat)
        places = {at: free[self._groups[at]].pop(0) for at in root_order(colouring, reports, ())}
        order = [places[seat] for seat in sorted(places)]
        return tuple(sorted((moved(report, order) for report in reports), key=signer))

    def _news(self, reports: Reports) -> Parts:
        claims = ((signer(report), unsigned(report)) for report in reports)
        is_open = [len(self._sights[group]) > 1 for group in self._groups]
        return tuple((seat, claim) for seat, claim in claims if is_open[seat] or claim.marks)

    def _moves(self, reports: Reports) -> Lottery:
        mediator, found = self._mediator, defaultdict(Fraction)
        for convention, agreed in mediator.conventions().items():
            for mind, chance in mediator.opening(convention, self._public, reports, ()).items():
                colouring = "".join(SEATS[mind.labels.index(label)] for label in mind.labels)
                for choice in mediator.moves(mind):
                    move = {_parts(choice.messages): agreed * chance * choice.chance}
                    for parts, share in _spread(colouring, move).items():
                        found[parts] += share
        return dict(sorted(found.items(), key=lambda each: (-each[1], each[0])))


def _spread(colouring: str, lottery: Lottery) -> Lottery:
    """With the seats of each colour drawn by lot."""
    found = defaultdict(Fraction)
    for parts, chance in lottery.items():
        columns = [
            tuple((seat == who, dict(message.marks).get(seat)) for who, message in parts)
            for seat in range(len(colouring))
        ]
        for shuffled in (shuffles := arrangements(colouring, columns)):
            rows = zip(parts, zip(*shuffled, strict=True), strict=True)
            drawn = sorted(_part(message.word, row) for (_, message), row in rows)
            found[tuple(drawn)] += chance / len(shuffles)
    return found


def _part(word: str, row: Sequence[tuple[bool, str | None]]) -> tuple[int, Message]:
    marks = {seat: mark for seat, (_, mark) in enumerate(row) if mark is not None}
    who = next((seat for seat, (is_his, _) in enumerate(row) if is_his), GOOD)
    return who, Message.marking(word, marks)


def _parts(messages: Mapping[int, Message]) -> Parts:
    return tuple(sorted(messages.items()))
