"""Checks both sides' strategies in a game between a mediator and evil, by best responses.

Each side relabels the seats at random before it follows its strategy, so the other loses nothing
by treating alike all histories that differ only in the seats' names. Whatever a strategy leaves
out counts against it. docs/equilibrium-certificates.md describes the format.
"""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from typing import Any

from ..contract import Refused
from . import Rejected, equilibrium_avalon, equilibrium_mafia
from .equilibrium_game import LETTERS, Belief, Game, claimant, name_reports, relabel, standard
from .reading import require_keys

GAMES = {"avalon": equilibrium_avalon, "mafia": equilibrium_mafia}


def check(certificate: dict[str, Any]) -> str:
    require_keys(certificate, "kind", "rules", "low", "high", "scenes")
    rules = dict(certificate["rules"])
    try:
        setup, scenes, remark = GAMES[rules.pop("game")].read(rules)
    except Refused as error:
        raise Rejected(f"its rules are refused: {error}") from error
    low = high = Fraction(0)
    gc.disable()  # Beliefs are millions of tuples, and scanning them would double the time.
    try:
        for name, (chance, game) in scenes.items():
            strategies = certificate["scenes"][name]
            roots = _roots(game, strategies["mediator"])
            low += chance * _floor(game, roots, strategies["mediator"])
            high += chance * _ceiling(game, roots, strategies["evil"])
    finally:
        gc.enable()
    if low < Fraction(certificate["low"]):
        raise Rejected(f"the mediator's strategy is sure of only {low}, not {certificate['low']}")
    if high > Fraction(certificate["high"]):
        raise Rejected(f"evil's strategy concedes {high}, more than {certificate['high']}")
    value = f"exactly {low}" if low == high else f"between {low} and {high}"
    return (
        f"In {setup}, optimal play with private messages wins for good with chance {value}{remark}."
    )


@dataclass
class Root:
    """A profile of reports, with every world in which the mediator can be given it."""

    copies: int
    """How many relabellings it has."""
    worlds: list[tuple[tuple[str, int, int], Any]]
    """Evil's opening, as an event whose size counts the deals too, and the situation."""


def _roots(game: Game, playbooks: list[Any]) -> dict[str, Root]:
    """The listed profiles, once it is certain that they are all that there are."""
    deals = defaultdict(list)
    for roles, evil_view, honest in game.deals():
        deals[frozenset(honest)].append((roles, evil_view))
    views = Counter(view for alike in deals.values() for _, view in alike)
    reports = {report for seat in range(game.seats) for report in game.reports(seat)}
    truthful = len(next(iter(deals)))

    roots, kinds, covered = {}, set(), 0
    for text in (text for playbook in playbooks for text in playbook["profiles"]):
        profile = text.split()
        if not reports.issuperset(profile) or len(set(map(claimant, profile))) < len(profile):
            raise Rejected(f"nobody can report {text}")
        kind, colourings, labellings = name_reports("." * game.seats, profile)
        if kind in kinds:
            raise Rejected(f"the reports {text} are listed twice, up to relabelling")
        kinds.add(kind)
        root = roots[text] = Root(labellings // len(colourings), [])
        for honest in combinations(profile, truthful):
            lies = [report for report in profile if report not in honest]
            for roles, view in deals.get(frozenset(honest), ()):
                if all(view[claimant(lie)].isupper() for lie in lies):
                    covered += root.copies
                    key, colourings, labellings = name_reports(view, lies)
                    opening, state = (key, labellings * views[view], 0), game.start(roles, profile)
                    root.worlds += [(opening, (colouring, state)) for colouring in colourings]
    if covered != views.total() * (1 + len(game.reports(0))) ** game.evil:
        raise Rejected("the mediator has no plan for some of the reports that evil can make")
    return roots


@dataclass(eq=False, slots=True)
class History:
    """What evil has seen and done, with the chance that good wins right there."""

    size: int = 0
    """If evil chose the last event: how many options there were just like it."""
    wins: Fraction | int = 0
    children: dict[str, "History"] = field(default_factory=dict)

    def follow(self, events: Any) -> "History":
        history = self
        for key, size, _ in events:
            history = history.children.get(key) or history.children.setdefault(key, History(size))
        return history

    def least(self) -> Fraction | int:
        """Good's wins from here on, in all relabellings of this history, if evil plays best."""
        seen = [child.least() for child in self.children.values() if not child.size]
        options = [
            Fraction(child.least(), child.size) for child in self.children.values() if child.size
        ]
        return self.wins + sum(seen) + min(options, default=0)


def _floor(game: Game, roots: dict[str, Root], playbooks: list[Any]) -> Fraction | int:
    """What the mediator's plans win against evil's best response."""
    start = History()
    for playbook in playbooks:
        plans = playbook["plans"]
        arrivals: list[Counter[Belief]] = [Counter() for _ in plans]
        for text, link in playbook["profiles"].items():
            belief = [(start.follow([opening]), at) for opening, at in roots[text].worlds]
            _arrive(game, belief, roots[text].copies, link, arrivals)
        while arrivals:
            plan = plans[len(arrivals) - 1]
            total = _total([weight for weight, _, _ in plan])
            for belief, inflow in arrivals.pop().items():
                for weight, move, links in plan:
                    flow = Fraction(inflow * weight, total)
                    for observation, later in _play(game, belief, move, flow).items():
                        _arrive(game, later, flow, links.get(observation), arrivals)
    return start.least()


def _play(game: Game, belief: Belief, move: str, flow: Fraction) -> dict[str, list]:
    """Book a move's wins, and return the belief after each observation."""
    if not all(game.allows(state, move) for _, (_, state) in belief):
        raise Rejected(f"the mediator's move {move} is against the rules")
    seen = defaultdict(list)
    for history, situation in belief:
        for events, outcome, observation in game.advance(situation, move):
            later = history.follow(events)
            if outcome is True:
                later.wins += flow
            elif outcome:
                seen[observation].append((later, outcome))
    return seen


def _arrive(game: Game, belief: list, flow: Any, link: Any, arrivals: list[Counter]) -> None:
    """Pass a flow on to the plan that a link names. With no plan, only a sure win counts."""
    if link is not None:
        plan, order = link
        seats = len(belief[0][1][0]) if belief else len(order)
        if not 0 <= plan < len(arrivals) or sorted(order) != list(LETTERS[:seats]):
            raise Rejected(f"the link {link} names no earlier plan, or no order of the seats")
        arrivals[plan][relabel(belief, tuple(map(LETTERS.index, order)))] += flow
    elif belief and game.is_sure_win(belief):
        for history, _ in belief:
            history.wins += flow


@dataclass(eq=False, slots=True)
class Stance:
    """A history of evil, with its chance under evil's strategy and the rest of that strategy."""

    chance: Fraction
    tree: dict[str, Any]
    children: dict[str, "Stance | None"] = field(default_factory=dict)

    def follow(self, events: Any) -> "Stance | None":
        """None if evil never plays so."""
        stance = self
        for key, size, options in events:
            if key not in stance.children:
                stance.children[key] = stance._child(key, size, options)
            if (stance := stance.children[key]) is None:
                break
        return stance

    def _child(self, key: str, size: int, options: int) -> "Stance | None":
        if not size:
            return Stance(self.chance, self.tree.get(key, {}))
        if not self.tree and options:
            return Stance(self.chance / options, {})
        if key not in self.tree:
            return None
        weight, tree = self.tree[key]
        total = _total([weight for weight, _ in self.tree.values()])
        return Stance(self.chance * Fraction(weight, total * size), tree)


def _ceiling(game: Game, roots: dict[str, Root], tree: dict[str, Any]) -> Fraction:
    """One less what evil's strategy wins against the mediator's best response."""
    known: dict[Belief, Fraction | int] = {}

    def least_loss(worlds: list) -> Fraction | int:
        belief = standard(worlds)
        if belief not in known:
            known[belief] = 0 if game.is_sure_win(belief) else min(losses(belief))
        return known[belief]

    def losses(belief: Belief) -> Iterator[Fraction | int]:
        for move in game.moves([state for _, (_, state) in belief]):
            lost, seen = [], defaultdict(list)
            for stance, situation in belief:
                if game.is_hopeless(situation[1], move):
                    lost.append(stance.chance)
                    continue
                for events, outcome, observation in game.advance(situation, move, wins=False):
                    if later := stance.follow(events):
                        if outcome:
                            seen[observation].append((later, outcome))
                        else:
                            lost.append(later.chance)
            yield sum(lost) + sum(map(least_loss, seen.values()))

    start, loss = Stance(Fraction(1), tree), Fraction(0)
    for root in roots.values():
        worlds = [(stance, at) for event, at in root.worlds if (stance := start.follow([event]))]
        loss += root.copies * least_loss(worlds) if worlds else 0
    return 1 - loss


def _total(weights: list[Any]) -> int:
    if not all(type(weight) is int and weight > 0 for weight in weights):
        raise Rejected(f"the weights {weights} are not all positive integers")
    return sum(weights)
