"""Writing both sides' strategies down exactly.

A certificate of `kind: equilibrium`, format 2, is JSON with no floats. It holds the setup as
`rules`, the bounds `low` and `high` as fractions in text, and:

    conventions   a weight for each agreement on whether abilities are used before any claim
    mediator      playbooks. Their `openings` map a convention and the claims' key to a link, and
                  each of their `plans` is a list of [weight, move, {what is heard: link}]
    evil          a tree of keys: `key: tree` at a sight, and `key: [weight, tree]` at a choice

A side with no strategy has null. These keys may be missing:

    low_game      the name of one of `Game.simpler_games`, in which the mediator plays
    high_game     the same for evil
    bare          pairs: the cards claimed, and those whose claims are taken without their seats
    most_liars    in any opening that evil plays

Seats are A, B, C and so on, without the dead. A message is a word and the seats that it marks, as
in `dies B:cop`, and a move joins its parts with commas. A link [plan, "CAB"] goes on with that
earlier plan, with the living seats in that order. Where there is no link, the checker looks for a
way to win whatever evil does. Evil's keys are those of `mediator.symmetry`. It draws a key by
weight, and then one of the options with that key; in an empty tree, any of its `Game.habits`.
"""

from collections import defaultdict
from math import gcd
from typing import TypeAlias

from ..contract import Json
from ..game import SEATS
from ..mediator.rulebook import LOST, WON, Belief, Worlds
from .histories import START
from .sequence_form import Weights
from .settled import Settled

Written: TypeAlias = dict[int, int | None]
"""The number of each decision's plan, if it needs one."""


class Playbook:
    """The mediator's strategy in several components. Plans that are the same are listed once."""

    def __init__(self) -> None:
        self.conventions: dict[str, int] = {}
        self._openings: dict[str, dict[str, Json]] = defaultdict(dict)
        self._plans: dict[tuple, int] = {}

    def add(self, settled: Settled) -> None:
        self.conventions, written = settled.conventions, {}
        for convention in self.conventions:
            for key, (_, worlds) in settled.beliefs.roots[convention].items():
                if found := self._link(settled, worlds, written):
                    self._openings[convention][key] = found

    def _link(self, settled: Settled, worlds: Worlds, written: Written) -> tuple[int, str] | None:
        """The plan for a belief, with the order in which that plan takes the seats."""
        if next(iter(worlds))[1] in (WON, LOST):
            return None
        belief, order, _ = settled.beliefs.rulebook.standard(worlds)
        decision = settled.beliefs.numbers[belief]
        if decision not in written:
            written[decision] = self._write(settled, belief, written)
        if (plan := written[decision]) is None:
            return None
        return plan, "".join(SEATS[seat] for seat in order)

    def _write(self, settled: Settled, belief: Belief, written: Written) -> int | None:
        plan = []
        for move, weight in settled.options(settled.beliefs.numbers[belief]).items():
            seen = settled.beliefs.after(belief, move)[1].items()
            links = [(heard, self._link(settled, worlds, written)) for heard, worlds in seen]
            plan.append((weight, move, tuple(pair for pair in links if pair[1])))
        return self._plans.setdefault(tuple(plan), len(self._plans)) if plan else None

    def json(self) -> Json:
        plans = [
            [(weight, move, dict(links)) for weight, move, links in plan] for plan in self._plans
        ]
        return {"openings": self._openings, "plans": plans}


def evil_tree(settled: Settled, evil: Weights) -> Json:
    """Evil's strategy, but for the choices that it never meets or makes by habit."""
    histories = settled.beliefs.evil
    ranks, sizes = settled.layout.sequences.tolist(), settled.form.sizes.tolist()
    children = defaultdict(dict)
    for key, by_parent in histories.children.items():
        for parent, child in by_parent.items():
            children[parent][key] = child

    def write(history: int, *, has_opened: bool) -> Json:
        after = children.get(history, {})
        if all(histories.sequence[at] == histories.sequence[history] for at in after.values()):
            trees = {key: write(child, has_opened=has_opened) for key, child in after.items()}
            return {key: tree for key, tree in trees.items() if tree}
        actions = {key: ranks[histories.sequence[child]] for key, child in after.items()}
        shared = gcd(*(evil[action] for action in actions.values()))
        opens = not settled.beliefs.opened.isdisjoint(after.values())
        tree = {
            key: [evil[action] // shared, write(after[key], has_opened=has_opened or opens)]
            for key, action in actions.items()
            if evil[action]
        }
        total = sum(evil[action] for action in actions.values())
        by_habit = all(
            evil[action] * odds == total * sizes[action]
            for key, action in actions.items()
            if (odds := histories.odds[histories.sequence[after[key]]])
        )
        return (
            {} if has_opened and by_habit and not any(rest for _, rest in tree.values()) else tree
        )

    return write(START, has_opened=False)
