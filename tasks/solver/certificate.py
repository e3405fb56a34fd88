"""Writing strategies down: exactly for a certificate, and in words for people.

docs/equilibrium-certificates.md describes the exact form.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from math import gcd

from ..contract import Json
from .beliefs import SURE_WIN, Beliefs
from .component import Settled
from .game import SEATS
from .rulebook import Belief, relabelled
from .sequence_form import Weights


class Playbook:
    """The mediator's strategy in several components. Plans that are the same are listed once."""

    def __init__(self) -> None:
        self._profiles: dict[str, Json] = {}
        self._plans: dict[tuple, int] = {}

    def add(self, settled: Settled) -> None:
        beliefs, written = settled.beliefs, {}

        def link(worlds: Iterable) -> tuple[int, str] | None:
            """The plan for a belief, with the order in which that plan takes the seats."""
            belief, order = relabelled(worlds)
            decision = beliefs.numbers[belief]
            if decision not in written:
                written[decision] = write(belief, _options(settled, decision))
            if written[decision] is None:
                return None
            return written[decision], "".join(SEATS[seat] for seat in order)

        def write(belief: Belief, options: dict[str, int]) -> int | None:
            plan = []
            for move, weight in options.items():
                links = [
                    (seen, link(later)) for seen, later in beliefs.after(belief, move)[1].items()
                ]
                plan.append((weight, move, tuple(pair for pair in links if pair[1])))
            return self._plans.setdefault(tuple(plan), len(self._plans)) if plan else None

        for profile, belief in beliefs.roots.items():
            self._profiles[" ".join(profile)] = link(belief)

    def json(self) -> Json:
        plans = [
            [(weight, move, dict(links)) for weight, move, links in plan] for plan in self._plans
        ]
        return {"profiles": self._profiles, "plans": plans}


def _options(settled: Settled, decision: int) -> dict[str, int]:
    """The moves that the mediator makes at a decision, with their weights in lowest terms."""
    if decision < 0:
        return {}
    actions = range(*settled.form.mediator.first[decision : decision + 2])
    weights = {settled.beliefs.moves[action]: settled.mediator[action] for action in actions}
    shared = gcd(*weights.values())
    return {move: weight // shared for move, weight in weights.items() if weight}


def evil_tree(settled: Settled, evil: Weights) -> Json:
    """Evil's strategy, but for the choices that it never meets or makes uniformly."""
    histories = settled.beliefs.evil
    ranks, sizes = histories.ranks().tolist(), settled.form.sizes.tolist()
    children = defaultdict(dict)
    for (parent, key), child in histories.children.items():
        children[parent][key] = child

    def write(history: int) -> Json:
        after = children.get(history, {})
        if all(
            histories.sequence[child] == histories.sequence[history] for child in after.values()
        ):
            return {key: tree for key, child in after.items() if (tree := write(child))}
        actions = {key: ranks[histories.sequence[child]] for key, child in after.items()}
        shared = gcd(*(evil[action] for action in actions.values()))
        tree = {
            key: [evil[action] // shared, write(after[key])]
            for key, action in actions.items()
            if evil[action]
        }
        uniform = len({Fraction(evil[action], sizes[action]) for action in actions.values()}) == 1
        return {} if history and uniform and not any(later for _, later in tree.values()) else tree

    return write(0)


def in_words(settled: Settled, evil: Weights) -> Json:
    """Rows of what evil claims, and of what the mediator hears and does first, with chances."""
    beliefs, form = settled.beliefs, settled.form
    game, ranks = beliefs.game, beliefs.evil.ranks()
    openings = {sequence: int(ranks[sequence]) for sequence in beliefs.evil.openings}
    total = sum(evil[action] for action in openings.values())
    claims: dict[str, Fraction] = defaultdict(Fraction)
    for sequence, action in openings.items():
        claims[game.tell_lies(*beliefs.evil.openings[sequence])] += Fraction(evil[action], total)

    heard = {}
    for (profile, belief), copies in zip(beliefs.roots.items(), beliefs.copies, strict=True):
        actions = [openings[beliefs.evil.sequence[history]] for history, _ in belief]
        heard[profile] = copies * sum(Fraction(evil[at], int(form.sizes[at])) for at in actions)
    first_moves = [
        (game.tell_reports(profile), str(mass / sum(heard.values())), move, str(chance))
        for profile, mass in sorted(heard.items(), key=lambda pair: -pair[1])
        if mass
        for move, chance in _first_moves(settled, beliefs, profile)
    ]
    ranked = sorted(claims.items(), key=lambda pair: -pair[1])
    return {
        "claims": [(words, str(chance)) for words, chance in ranked if chance],
        "first_moves": first_moves,
    }


def _first_moves(
    settled: Settled, beliefs: Beliefs, profile: tuple[str, ...]
) -> list[tuple[str, Fraction]]:
    belief, order = relabelled(beliefs.roots[profile])
    decision = beliefs.numbers[belief]
    if not (options := _options(settled, decision)):
        return [("win for certain" if decision == SURE_WIN else "anything", Fraction(1))]
    total = sum(options.values())
    return [
        (beliefs.game.tell_move(profile, _in_seats(move, order)), Fraction(weight, total))
        for move, weight in sorted(options.items(), key=lambda pair: -pair[1])
    ]


def _in_seats(move: str, order: tuple[int, ...]) -> str:
    """A move for reordered seats, as it reads for the original ones."""
    names = str.maketrans({SEATS[place]: SEATS[seat] for place, seat in enumerate(order)})
    return "".join(move[order.index(seat)] for seat in range(len(order))).translate(names)
