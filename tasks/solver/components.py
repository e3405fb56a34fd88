"""How evil's openings split a game into parts that can be solved one by one.

A scene is all that follows one public record of the silent turns, and the game's value is the sum
of theirs. Two openings are linked if they can give the mediator the same claims. If evil knows
only one thing in a scene, or has itself chosen what it knows, it picks a connected component and
plays in it, so the scene's value is the least of theirs.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from ..mediator.opening import Opening, Openings, View
from ..mediator.symmetry import refine

Component = list[Opening]


def scenes(openings: Openings, listed: Iterable[Opening]) -> list[list[Component]]:
    views = openings.views
    if len(openings.conventions) == 1 and all(
        _part_by_choice(*two) for two in combinations(views, 2)
    ):
        return [_components(openings, list(listed))]
    if len(openings.conventions) > 1 or any(line.size for view in views for line in view.script):
        return [[list(listed)]]  # An earlier choice ties the scenes together.
    by_record = defaultdict(list)
    for opening in listed:
        view = views[opening.view]
        by_record[refine("A" * len(view.colouring), view.public)[0]].append(opening)
    return [
        _components(openings, scene) if len({each.view for each in scene}) == 1 else [scene]
        for scene in by_record.values()
    ]


def _part_by_choice(one: View, other: View) -> bool:
    lines = zip(one.script, other.script, strict=False)
    return next((own.size > 0 for own, others in lines if own != others), False)


def _components(openings: Openings, scene: list[Opening]) -> list[Component]:
    leads_to = {opening: openings.profiles(opening) for opening in scene}
    comes_from = defaultdict(list)
    for opening, profiles in leads_to.items():
        for profile in profiles:
            comes_from[profile].append(opening)
    place = {opening: number for number, opening in enumerate(scene)}
    found, seen = [], set()
    for first in scene:
        if first not in seen:
            seen.add(first)
            linked, profiles = [first], 0
            for opening in linked:
                for profile in leads_to[opening] & comes_from.keys():
                    new = [other for other in comes_from.pop(profile) if other not in seen]
                    seen.update(new)
                    linked += new
                    profiles += 1
            in_order = sorted(linked, key=place.__getitem__)
            found.append((_rank(openings, in_order, profiles), in_order))
    return [linked for _, linked in sorted(found, key=lambda each: each[0])]


def _rank(openings: Openings, component: Component, profiles: int) -> tuple[float, int, int]:
    """The likeliest to decide the value come first, and then the rest are easier to dismiss.

    Those have one liar or bare claims, are large, and slander the most good players.
    """
    first, last = component[0], component[-1]
    named = {seat for lie in last.lies for seat in lie.seats}
    slandered = len(named - openings.views[last.view].cards.keys())
    return 1.5 if first.bare else openings.liars(first), -len(component) * profiles, -slandered
