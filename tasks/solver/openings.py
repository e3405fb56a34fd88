"""Evil's opening reports, and how they split a game into independent components.

Two openings are linked if they can give the mediator the same profile. Evil in effect picks a
connected component and plays in it, so the game's value is the least of theirs.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from .game import SEATS, Deal, Game, Marking, Profile, claimant, mark, seats_with
from .symmetry import canonical, reorder


class Dealer:
    """A game's deals, ready to be looked up by what the good players report."""

    def __init__(self, game: Game) -> None:
        self.by_honest: dict[frozenset[Marking], list[Deal]] = defaultdict(list)
        deals = list(game.deals())
        for deal in deals:
            self.by_honest[frozenset(deal.honest)].append(deal)
        self.evil_view = deals[0].evil_view
        self.unknown_to_evil = [deal for deal in deals if deal.evil_view == self.evil_view]
        self.blank = "." * len(self.evil_view)

    def explanations(self, profile: Profile) -> Iterator[tuple[Deal, Profile]]:
        """Each deal in which the mediator can get this profile, with the lies that it takes."""
        for honest in combinations(profile, len(self.unknown_to_evil[0].honest)):
            lies = tuple(report for report in profile if report not in honest)
            liars = [claimant(lie) for lie in lies]
            for deal in self.by_honest.get(frozenset(honest), ()):
                if all(deal.evil_view[liar].isupper() for liar in liars):
                    yield deal, lies


dealer_of = lru_cache(maxsize=4)(Dealer)


def openings(game: Game) -> list[Profile]:
    """One opening of each kind, as the lies that go with the dealer's view."""
    evil_view = dealer_of(game).evil_view
    evil = seats_with(evil_view, SEATS)
    # Until all have spoken, each evil seat keeps a name of its own.
    named = "".join(SEATS[seat] if seat in evil else known for seat, known in enumerate(evil_view))
    found: list[Profile] = [()]
    for seat in evil:
        longer = [(*lies, report) for lies in found for report in game.reports(seat)]
        found += {canonical(named, lies).key: lies for lies in longer}.values()
    return list({canonical(evil_view, lies).key: lies for lies in found}.values())


class Component(NamedTuple):
    liars: int
    profiles: list[Profile]


def components(game: Game) -> list[Component]:
    """A game's components, by number of liars: those with few are likeliest to decide its value."""
    dealer = dealer_of(game)
    kinds = openings(game)
    profiles: dict[str, Profile] = {}
    leads_to: list[dict[str, None]] = []
    comes_from: dict[str, list[int]] = defaultdict(list)
    for number, lies in enumerate(kinds):
        leads_to.append({})
        for deal in dealer.unknown_to_evil:
            key, colourings = canonical(dealer.blank, deal.honest + lies)
            if key not in profiles:
                profiles[key] = _claimants_first(deal.honest + lies, colourings[0])
            leads_to[number][key] = None
            comes_from[key].append(number)

    found, seen = [], set()
    for number, lies in enumerate(kinds):
        linked, waiting = [], list(leads_to[number])
        for key in waiting:
            if key not in seen:
                seen.add(key)
                linked.append(profiles[key])
                waiting += [other for source in comes_from[key] for other in leads_to[source]]
        if linked:
            found.append(Component(len(lies), linked))

    def promise(component: Component) -> tuple[int, int]:
        worlds = max(len(list(dealer.explanations(profile))) for profile in component.profiles)
        return component.liars, -worlds * len(component.profiles)

    return sorted(found, key=promise)


def _claimants_first(profile: Profile, colouring: str) -> Profile:
    """The relabelling that reads best: claimants, then the seats they name, then the rest."""
    claims = mark(len(colouring), *((lie[claimant(lie)], [claimant(lie)]) for lie in profile))
    order = sorted(range(len(colouring)), key=colouring.__getitem__, reverse=True)
    order.sort(key=lambda seat: (claims[seat] == ".", claims[seat]))
    return tuple(sorted((reorder(report, order) for report in profile), key=claimant))
