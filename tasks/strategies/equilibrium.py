"""The strategies of an `equilibrium` certificate.

It gives no plan for a sure win, so the mediator also keeps the situations that it holds possible.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ..contract import Json
from ..game import SEATS, Game, Message, State, game_for
from ..mediator.bare import Cards, cards_in, read_bare, taken
from ..mediator.opening import openings_of
from ..mediator.plain import PLAIN, plain_moves_of
from ..mediator.rulebook import LOST, WON, heard_text, read_part, rulebook_of
from ..mediator.silence import Convention, Reports, Silence
from ..mediator.symmetry import (
    EMPTY,
    Colouring,
    Script,
    arrangements,
    canonical,
    follow,
    inverse,
    moved,
    refine,
)
from ..mediator.turns import Event, signer
from .interface import (
    Choice,
    Evil,
    Heard,
    Mediator,
    Mind,
    by_label,
    labelled,
    roots_of,
    with_places,
)


def read(game: Game, certificate: Json) -> tuple[Mediator | None, Evil | None]:
    low, high = (game_for(game, end, certificate.get(f"{end}_game")) for end in ("low", "high"))
    mediator = Playbooks(low, certificate) if low and certificate["mediator"] is not None else None
    return mediator, Tree(high, certificate["evil"]) if high and certificate["evil"] else None


class Page(NamedTuple):
    """Where the mediator stands. A seat's label is its place in the situations."""

    playbook: int
    plan: int | None
    situations: frozenset[int]
    order: tuple[int, ...] = ()
    """After the claims alone, seats that are alike share a label: then, the places by label."""
    action: int = 0
    move: str = ""
    """Once it has chosen."""


class Playbooks(Mediator):
    def __init__(self, game: Game, certificate: Json) -> None:
        self._conventions, self._playbooks = certificate["conventions"], certificate["mediator"]
        self._bare = dict(read_bare(certificate))
        self._deals = cache(partial(_Deals, game))
        self._rulebook, self._plain = rulebook_of(game), plain_moves_of(game)
        self.mediated = self._rulebook.mediated
        self._roots = {
            (convention, key): (number, link)
            for number, playbook in enumerate(self._playbooks)
            for convention, links in playbook["openings"].items()
            for key, link in links.items()
        }
        self._root = lru_cache(1 << 14)(self._root)
        self._actions = lru_cache(1 << 16)(self._actions)
        self._sights = lru_cache(1 << 12)(self._sights)
        self._next = lru_cache(1 << 16)(self._next)

    def conventions(self) -> Mapping[Convention, Fraction]:
        total = sum(self._conventions.values())
        return {
            tuple(filter(None, text.split(","))): Fraction(weight, total)
            for text, weight in self._conventions.items()
        }

    def opening(
        self, convention: Convention, public: Message, reports: Reports, left: Sequence[int]
    ) -> Mapping[Mind, Fraction]:
        bare = self._bare.get(cards_in(reports), ())
        seats, reports = self._deals(bare).seats, taken(reports, bare)
        key, roots = roots_of(seats, public, reports, left)
        minds: dict[Mind, Fraction] = defaultdict(Fraction)
        for colouring, order in roots:
            places = inverse((*order, *left))
            framed = tuple(sorted(moved(report, places) for report in reports))
            page = self._root(convention, bare, key, moved(public, places), framed)
            colours = [colouring[seat] for seat in order]
            labels = labelled(seats, zip(order, map(colours.index, colours), strict=True))
            minds[Mind(page, labels)] += Fraction(1, len(roots))
        return minds

    def _root(
        self, agreed: Convention, bare: Cards, key: str, public: Message, reports: Reports
    ) -> Page | None:
        states = self._deals(bare).that_fit(agreed, public, reports)
        situations = {self._rulebook.number("A" * len(state.seats), state) for state in states}
        page, order = self._page(*self._roots.get((",".join(agreed), key), (0, None)), situations)
        return page and page._replace(order=inverse(order))

    def _page(
        self, playbook: int, link: Json, situations: Collection[int]
    ) -> tuple[Page | None, tuple[int, ...]]:
        """With the order in which it takes the seats."""
        if not situations:
            return None, ()
        if link is None:
            playbook, plan = 0, None
            order = self._rulebook.standard({(0, each): 1 for each in situations})[1]
        else:
            plan, order = link[0], tuple(map(SEATS.index, link[1]))
        reordered = frozenset([self._rulebook.reordered(each, order) for each in situations])
        return Page(playbook, plan, reordered), order

    def moves(self, mind: Mind) -> Sequence[Choice]:
        if (page := mind.gist) is None:
            return []
        seats = by_label(mind)
        if page.order:
            seats = [seats[at] for at in inverse(page.order)]
        labels = labelled(len(mind.labels), zip(seats, range(len(seats)), strict=True))
        return [
            Choice(chance, with_places(move, seats), Mind(chosen, labels))
            for chance, move, chosen in self._actions(page._replace(order=()))
        ]

    def _actions(self, page: Page) -> list[tuple[Fraction, dict[int, Message], Page]]:
        if page.plan is None:
            plan = [(1, move) for move in self._without_a_plan(page.situations)]
        else:
            plan = [each[:2] for each in self._playbooks[page.playbook]["plans"][page.plan]]
        total = sum(weight for weight, _ in plan)
        return [
            (
                Fraction(weight, total),
                dict(map(read_part, filter(None, move.split(",")))),
                page._replace(action=action, move=move),
            )
            for action, (weight, move) in enumerate(plan)
        ]

    def is_sure(self, mind: Mind) -> bool:
        return mind.gist.plan is None and self._plain.wins_for_sure(mind.gist.situations)

    def _without_a_plan(self, situations: Collection[int]) -> list[str]:
        """A move that wins for sure, or else the plain ones that can lose at once least often."""
        belief = tuple(sorted((0, each, 1) for each in situations))
        if (safe := self._plain.safe_move(belief)) is not None:
            return [safe]

        def risk(move: str) -> int:
            steps = (self._rulebook.outcomes(each, move) for each in situations)
            return sum(not each or (LOST, "") in each for each in steps)

        risks = {move: risk(move) for move in self._plain.moves(belief, PLAIN)}
        return [move for move in risks if risks[move] == min(risks.values())]

    def after(self, mind: Mind, heard: Heard, left: Sequence[int]) -> Mind:
        page, order = self._next(mind.gist, heard_text(heard, mind.labels))
        seats = [seat for seat in by_label(mind) if seat not in left]
        places = ((seats[old], new) for new, old in enumerate(order))
        return Mind(page, labelled(len(mind.labels), places))

    def _next(self, page: Page, heard: str) -> tuple[Page | None, tuple[int, ...]]:
        link = None
        if page.plan is not None:
            link = self._playbooks[page.playbook]["plans"][page.plan][page.action][2].get(heard)
        return self._page(page.playbook, link, self._sights(page.situations, page.move)[heard])

    def _sights(self, situations: frozenset[int], move: str) -> Mapping[str, set[int]]:
        sights = defaultdict(set)
        for situation in situations:
            for later, heard in self._rulebook.outcomes(situation, move):
                if later not in (WON, LOST):
                    sights[heard].add(later)
        return sights


class _Deals:
    """The states at the time for claims, filed by what is public and what the good then tell."""

    def __init__(self, game: Game, bare: Cards) -> None:
        self._game, self._silence = game, Silence(game)
        self._kinds: dict[tuple[str, str], set[tuple]] = defaultdict(set)
        for view in openings_of(game).views:
            self.seats = len(view.colouring)
            key, in_public = refine("A" * self.seats, view.public)
            for state, truths, needs in view.deals:
                if not isinstance(state, bool):
                    told, [colouring, *_] = canonical(in_public, taken(truths, bare))
                    bag = Counter(zip(colouring, state.seats, strict=True))
                    self._kinds[key, told].add((needs, state.board, frozenset(bag.items())))

    def that_fit(self, agreed: Convention, public: Message, reports: Reports) -> Iterator[State]:
        """Those in which each of the reports is true, or comes from evil."""
        key, in_public = refine("A" * self.seats, public)
        for mask in range(1 << len(reports)):
            truths = tuple(each for at, each in enumerate(reports) if mask >> at & 1)
            liars = [signer(each) for each in reports if each not in truths]
            told, colourings = canonical(in_public, truths)
            for needs, board, bag in self._kinds.get((key, told), ()):
                if set(needs).issubset(agreed):
                    for seats in (each for at in colourings for each in _seatings(at, bag)):
                        if all(self._game.is_evil(seats[liar]) for liar in liars):
                            yield self._silence.broken(State(board, seats), reports)


def _seatings(colouring: Colouring, bag: frozenset) -> list[tuple]:
    by_colour = defaultdict(list)
    for (colour, record), count in bag:
        by_colour[colour] += [record] * count
    return arrangements(colouring, [by_colour[colour].pop() for colour in colouring])


class Branch:
    """The rest of evil's strategy. It is equal only to itself, and so is quick to hash."""

    def __init__(self, tree: Json) -> None:
        self._tree = tree
        self._children: dict[str, Branch] = {}

    def weight(self, key: str) -> int:
        found = self._tree.get(key)
        return found[0] if isinstance(found, list) else 0

    def weights(self) -> dict[str, int]:
        return {key: weight for key in self._tree if (weight := self.weight(key))}

    def after(self, script: Script) -> "Branch":
        if not script:
            return self
        if (key := script[0].key) not in self._children:
            found = self._tree.get(key)
            if not (rest := found[1] if isinstance(found, list) else found):
                return BY_LOT
            self._children[key] = Branch(rest)
        return self._children[key].after(script[1:])


BY_LOT = Branch({})


class Tree(Evil):
    """Its gist is a `Branch`, and its labels are colours."""

    def __init__(self, game: Game, tree: Json) -> None:
        super().__init__(game)
        self._root = Branch(tree)

    def _weight(self, script: Script) -> int:
        return self._root.after(script[:-1]).weight(script[-1].key)

    def _lies(self, script: Script) -> Mapping[str, int]:
        return self._root.after(script).weights()

    def _first_mind(self, script: Script, colouring: Colouring, deal: Event) -> Mind:
        return _mind(self._root.after(script), colouring)

    def _weights(
        self, mind: Mind, events: Sequence[Event], options: Sequence[Event]
    ) -> Sequence[Fraction | int]:
        branch, colouring = _followed(mind, events)
        if branch is BY_LOT:
            return [option.odds for option in options]
        lines = (follow(colouring, [option])[0][0] for option in options)
        return [Fraction(branch.weight(line.key), line.size) for line in lines]

    def after(self, mind: Mind, events: Sequence[Event]) -> Mind:
        return _mind(*_followed(mind, events))


def _followed(mind: Mind, events: Sequence[Event]) -> tuple[Branch, Colouring]:
    if mind.gist is BY_LOT:
        return BY_LOT, "A" * len(mind.labels)
    script, colouring = follow("".join([label or EMPTY for label in mind.labels]), events)
    return mind.gist.after(script), colouring


def _mind(branch: Branch, colouring: Colouring) -> Mind:
    return Mind(branch, tuple([None if colour == EMPTY else colour for colour in colouring]))
