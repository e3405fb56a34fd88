"""The game up to the first claims: the deal, any silent turns, and evil's first lies.

A good player's claim is all that he has seen and done so far. A lie is any claim that a good
player might make in that seat. Everything here is listed once, up to the names of the seats.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement, product
from math import factorial, lcm, prod
from typing import NamedTuple

from ..game import CLAIMED, SEATS, Game, Message, State
from .bare import UNLESS_NAMED, Bare, Cards, cards_in, taken
from .brief import Brief
from .silence import Convention, Past, Reports, Silence, card_of
from .symmetry import (
    Colouring,
    Line,
    Script,
    arrangements,
    canonical,
    follow,
    inverse,
    moved,
    refine,
    symmetries,
)
from .turns import signed, signer


class Deal(NamedTuple):
    """One way in which the game can go until the time for claims."""

    state: State | bool
    truths: Reports
    needs: Convention


class View(NamedTuple):
    """What evil can know by then, with the deals that it holds possible, and their chances."""

    script: Script
    colouring: Colouring
    public: Message
    cards: dict[int, str]
    """Evil's own."""
    deals: dict[Deal, Fraction]


class Opening(NamedTuple):
    """A view's number, the lies that evil tells, and the cards whose claims are taken bare."""

    view: int
    lies: Reports
    bare: Cards = ()

    @property
    def cards(self) -> list[str]:
        return [card_of(lie) for lie in self.lies]


class Root(NamedTuple):
    """All that the mediator has been told, with each world in which it can be told that."""

    public: Message
    reports: Reports
    worlds: dict[tuple[Script, Colouring, State | bool], Fraction]
    """A world's chance is its weight times that of evil's choices in its script."""


class Openings:
    def __init__(self, game: Game) -> None:
        self.game, self._silence = game, Silence(game)
        self.views = self._views()
        self.conventions: list[Convention] = list(product(*sorted(self._silence.topics.values())))
        self._chance = lru_cache(1 << 12)(lambda weight: Fraction(weight, self._whole))

    def _views(self) -> list[View]:
        views: dict[Script, View] = {}
        seen: dict[tuple, tuple[View, Deal, Fraction]] = {}
        for seats, state, past in self._plays():
            script, colouring = follow("A" * seats, past.events)
            # A choice among options that are all alike is a lot.
            chance = past.chance / prod(
                line.size for line in script if line.size == line.options > 0
            )
            script = tuple(Line(line.key) if line.size == line.options else line for line in script)
            order = tuple(sorted(range(seats), key=colouring.__getitem__))
            places, colouring = inverse(order), "".join(sorted(colouring))
            if (view := views.get(script)) is None:
                public, deals = moved(past.public, places), defaultdict(Fraction)
                cards = {places[seat]: card for seat, card in past.cards.items()}
                view = views[script] = View(script, colouring, public, cards, deals)
            truths = []
            if not isinstance(state, bool):
                truths = sorted(moved(truth, places) for truth in past.truths(state))
                if isinstance(self.game, Brief):
                    cards = ((signer(truth), card_of(truth)) for truth in truths)
                    truths = sorted(signed(seat, Message(card)) for seat, card in cards if card)
                state = State(state.board, tuple(state.seats[seat] for seat in order))
            deal = Deal(state, tuple(truths), past.needs)
            bag = frozenset(Counter(zip(colouring, _columns(deal, seats), strict=True)).items())
            key = script, bag, _rebuilt(deal, ())
            seen[key] = view, deal, chance + (seen[key][2] if key in seen else 0)
        for view, deal, chance in seen.values():
            shuffles = arrangements(view.colouring, _columns(deal, len(view.colouring)))
            for columns in shuffles:
                shuffled = _rebuilt(deal, columns)
                view.deals[shuffled._replace(truths=tuple(sorted(shuffled.truths)))] += (
                    chance / len(shuffles)
                )
        return list(views.values())

    def _plays(self) -> Iterator[tuple[int, State | bool, Past]]:
        deals = list(self.game.deals())
        if sum(deal.chance for deal in deals) != 1:
            raise ValueError("the chances of the deals must be fractions that add up to 1")
        for deal in deals:
            state, past = self._silence.dealt(deal)
            for later, whole in self._silence.plays(state, past):
                yield len(state.seats), later, whole

    def stories(self, view: View) -> dict[int, list[Message]]:
        """For each living evil player, the claims that he may make."""
        # Evil may not have been able to foresee that the game goes on.
        states = (deal.state for deal in view.deals if not isinstance(deal.state, bool))
        state = next(states, None)
        return {} if state is None else self.stories_in(state, view.public)

    def stories_in(self, state: State, public: Message) -> dict[int, list[Message]]:
        seated = (seat for seat, record in enumerate(state.seats) if record is not None)
        stories = {seat: list[Message]() for seat in seated if self.game.is_evil(state.seats[seat])}
        key, colouring = refine("A" * len(state.seats), public)
        for word, by_colour in self._shapes[key]:
            marks: list[str | None] = [None] * len(colouring)
            for colour, mark in by_colour:
                free = (at for at, own in enumerate(colouring) if own == SEATS[colour])
                marks[next(seat for seat in free if marks[seat] is None)] = mark
            for placed in arrangements(colouring, marks):
                story = _message(word, placed)
                stories.get(signer(story), []).append(story)
        return stories

    @cached_property
    def _shapes(self) -> dict[str, list[Message]]:
        """The true claims that go with each public record, with colours in place of seats."""
        shapes = defaultdict(set)
        for view in self.views:
            key, colouring = _in_public(view)
            colours = [SEATS.index(colour) for colour in colouring]
            shapes[key] |= {moved(truth, colours) for deal in view.deals for truth in deal.truths}
        return {key: sorted(found) for key, found in shapes.items()}

    def all(self, most_liars: int = len(SEATS), bare: Bare = ()) -> Iterator[Opening]:
        """One of each kind. To repeat a public claim does not count as a lie."""
        [truths, *others] = {cards_in(deal.truths) for view in self.views for deal in view.deals}
        if bare and others:
            raise ValueError("the cards that are claimed do not tell the mediator which are lies")
        bare_among = dict(bare)
        for number, view in enumerate(self.views):
            stories, wanted = self.stories(view), defaultdict(set)
            cards = sorted({card_of(story) for told in stories.values() for story in told})
            repeated = tuple(card_of(stories[seat][0]) for seat in _bound(view))
            for liars in range(min(most_liars, len(stories) - len(repeated)) + 1):
                for new in combinations_with_replacement(cards, liars):
                    lied = tuple(sorted(repeated + new))
                    wanted[bare_among.get(tuple(sorted(truths + lied)), ())].add(lied)
            for unread, lied in wanted.items():
                found = _lies(view, stories, lied, unread)
                yield from (Opening(number, lies, unread) for lies in found)

    def liars(self, opening: Opening) -> int:
        """With any whom evil has made to claim without a choice of their own."""
        view = self.views[opening.view]
        has_chosen = any(line.size for line in view.script)
        made = (self._claimants[opening.view] - min(self._claimants)) * has_chosen
        return len(opening.lies) - len(_bound(view)) + made

    @cached_property
    def _claimants(self) -> list[int]:
        return [max(len(deal.truths) for deal in view.deals) for view in self.views]

    def size(self, most_liars: int = len(SEATS)) -> int:
        """About how many pairs of an opening and a deal there are."""
        pairs = 0
        for view in self.views:
            by_liars = [1]
            for told in self.stories(view).values():
                by_liars = [
                    a + len(told) * b for a, b in zip([*by_liars, 0], [0, *by_liars], strict=True)
                ]
            kinds = sum(
                -(-count // symmetries(view.colouring)) for count in by_liars[: most_liars + 1]
            )
            pairs += kinds * len(view.deals)
        return pairs

    def script(self, opening: Opening) -> Script:
        view = self.views[opening.view]
        key, colourings = canonical(view.colouring, opening.lies)
        size = symmetries(view.colouring) // symmetries(colourings[0])
        return *view.script, Line(key, size)

    def profiles(self, opening: Opening) -> set[str]:
        """The keys of the roots that an opening can lead to."""
        view = self.views[opening.view]
        return {_profile(view, deal, opening)[0] for deal in view.deals}

    def roots(self, openings: Iterable[Opening]) -> dict[Convention, dict[str, Root]]:
        """Under each convention, the roots that these openings lead to, by their keys."""
        bags: dict[tuple, int] = defaultdict(int)
        told: dict[str, tuple[Colouring, Message, Reports]] = {}
        for opening in openings:
            view, script = self.views[opening.view], self.script(opening)
            evils = canonical(view.colouring, opening.lies).colourings
            for deal, chance in view.deals.items():
                key, colourings = _profile(view, deal, opening)
                weight = chance.numerator * self._whole // chance.denominator
                weight = weight * script[-1].size // (len(evils) * len(colourings))
                reports = taken(deal.truths + opening.lies, opening.bare)
                board, seats = self._start(deal, reports, len(view.colouring))
                for colouring in colourings:
                    if key not in told:
                        told[key] = _framed(colouring, view.public, reports, seats)
                    for evil in evils:
                        bag = frozenset(Counter(zip(colouring, evil, seats, strict=True)).items())
                        bags[key, deal.needs, script, board, bag] += weight
        found = {each: defaultdict(lambda: defaultdict(int)) for each in self.conventions}
        for (key, needs, script, board, bag), weight in bags.items():
            worlds = _shuffled(told[key][0], board, bag)
            for convention in filter(set(needs).issubset, found):
                for evil, state in worlds:
                    found[convention][key][script, evil, state] += weight // len(worlds)
        return {
            convention: {
                key: Root(*told[key][1:], {at: self._chance(n) for at, n in weights.items()})
                for key, weights in by_key.items()
            }
            for convention, by_key in found.items()
        }

    @cached_property
    def _whole(self) -> int:
        """A denominator for all weights, which is quicker than fractions.

        A deal's chance is split three times, each among relabellings whose number divides seats!.
        """
        chances = (chance for view in self.views for chance in view.deals.values())
        seats = max(len(view.colouring) for view in self.views)
        return lcm(*{chance.denominator for chance in chances}) * factorial(seats) ** 3

    def _start(self, deal: Deal, reports: Reports, seats: int) -> tuple[tuple | bool, tuple]:
        if isinstance(deal.state, bool):
            return deal.state, (None,) * seats
        board, records = self._silence.broken(deal.state, reports)
        return (board,), records


openings_of = lru_cache(maxsize=2)(Openings)


def _bound(view: View) -> list[int]:
    """The evil players who have claimed a card in public."""
    return [at for at, mark in view.public.marks if at in view.cards and mark.endswith(CLAIMED)]


def _lies(
    view: View, stories: Mapping[int, Sequence[Message]], wanted: Collection[Cards], bare: Cards
) -> Iterable[Reports]:
    """The kinds of lies that claim one of the wanted lists of cards, as far as they are read."""
    most = max(map(len, wanted))
    begun = {
        some for cards in wanted for size in range(most) for some in combinations(cards, size + 1)
    }
    never_read = tuple(card for card in bare if not card.endswith(UNLESS_NAMED))
    # Until all have spoken, each evil seat keeps a name of its own.
    named = refine(view.colouring, Message.marking("", {at: str(at) for at in stories}))[1]
    bound = _bound(view)
    found: list[Reports] = list(product(*(stories[seat] for seat in bound)))
    free = (stories[seat] for seat in stories if seat not in bound)
    for told in (dict.fromkeys(taken(each, never_read)) for each in free):
        longer = [(*lies, story) for lies in found if len(lies) < most for story in told]
        kinds = {canonical(named, lies).key: lies for lies in longer if cards_in(lies) in begun}
        found += kinds.values()
    # A lie that is bare beside the true claims of all the deals at once is bare in each.
    truths = {truth for deal in view.deals for truth in deal.truths} if bare != never_read else ()
    complete = (
        taken([*lies, *truths], bare)[: len(lies)] for lies in found if cards_in(lies) in wanted
    )
    return {canonical(view.colouring, lies).key: lies for lies in complete}.values()


def _in_public(view: View) -> tuple[str, Colouring]:
    return refine("A" * len(view.colouring), view.public)


def _profile(view: View, deal: Deal, opening: Opening) -> tuple[str, list[Colouring]]:
    key, colouring = _in_public(view)
    if isinstance(deal.state, bool):
        return f"{key};{'won' if deal.state else 'lost'}", [colouring]
    reports, colourings = canonical(colouring, taken(deal.truths + opening.lies, opening.bare))
    return f"{key};{reports}", colourings


def root_order(colouring: Colouring, reports: Reports, left: Sequence[int]) -> tuple[int, ...]:
    """The order that reads best: claimants, then the seats that they name, then the rest."""
    claimants = {signer(report) for report in reports}
    looks = [(at in left, at not in claimants, colour) for at, colour in enumerate(colouring)]
    return tuple(sorted(range(len(looks)), key=looks.__getitem__))


def _framed(
    colouring: Colouring, public: Message, reports: Reports, seats: Sequence[object]
) -> tuple[Colouring, Message, Reports]:
    order = root_order(colouring, reports, [at for at, seat in enumerate(seats) if seat is None])
    places = inverse(order)
    reports = tuple(sorted((moved(report, places) for report in reports), key=signer))
    return "".join(colouring[seat] for seat in order), moved(public, places), reports


def _shuffled(
    colouring: Colouring, board: tuple | bool, bag: frozenset
) -> list[tuple[Colouring, State | bool]]:
    """Evil's colouring and the state, for each way to seat a bag. Those who have left are last."""
    if isinstance(board, bool):
        return [("", board)]
    by_colour = defaultdict(list)
    for (colour, evil, record), count in bag:
        by_colour[colour] += [(evil, record)] * count
    for alike in by_colour.values():
        if len(alike) > 1:
            alike.sort(key=repr)  # A set's order differs from process to process.
    columns = [by_colour[colour].pop() for colour in colouring]
    seated = sum(record is not None for _, record in columns)
    shuffles = (
        zip(*each, strict=True) for each in arrangements(colouring[:seated], columns[:seated])
    )
    return [("".join(evil), State(board[0], seats)) for evil, seats in shuffles]


def _columns(deal: Deal, seats: int) -> list[tuple]:
    """For each seat, its record and the mark that each true claim puts on it."""
    records = (None,) * seats if isinstance(deal.state, bool) else deal.state.seats
    marks = [dict(truth.marks) for truth in deal.truths]
    return [(records[seat], *(each.get(seat) for each in marks)) for seat in range(seats)]


def _rebuilt(deal: Deal, columns: Sequence[tuple]) -> Deal:
    """The inverse of `_columns`."""
    state = deal.state
    if not isinstance(state, bool):
        state = State(state.board, tuple(column[0] for column in columns))
    truths = (
        _message(truth.word, [column[row] for column in columns])
        for row, truth in enumerate(deal.truths, start=1)
    )
    return Deal(state, tuple(truths), deal.needs)


def _message(word: str, marks: Sequence[str | None]) -> Message:
    return Message(word, tuple((seat, mark) for seat, mark in enumerate(marks) if mark is not None))
