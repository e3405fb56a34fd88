"""The page: how to read it, and a tree for each side."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..contract import Json, Refused
from ..game import Game, Variant
from ..position.resumed import Position
from ..strategies import strategies_of
from ..wording import Wording, plain
from .cases import tree
from .lines import CaseLine
from .moments import Story
from .outline import WIDTH, Branch, Line, line_of, sublabel, unfold
from .phrases import Narrator
from .resumed import goods_seating

SCREEN = 28
"""Rows for the trees. With the words around them, they fill a screen."""
GOODS_SHARE = 0.65
GOOD_LABEL, EVIL_LABEL = "g", "e"
UNFOLDING = "To unfold a line marked [g1]: perfectplay explain CERTIFICATE --open g1"


class Part(NamedTuple):
    title: str
    root: Branch


@dataclass(frozen=True)
class Sheet:
    notes: Sequence[str]
    """Paragraphs that say how to read it."""
    parts: Mapping[str, Part]
    """By their labels, the good side's first."""

    def headed(self, heading: str) -> "Sheet":
        return replace(self, notes=[heading, *self.notes])

    def text(self, rows: float = SCREEN, label: str | None = None) -> str:
        """The likeliest lines that fit in so many rows: of all parts, or of what a label names."""
        trees = self.trees(rows) if label is None else self._opened(label, rows)
        pages = (
            "\n".join([f"{title}:", *(row for line in lines for row in line.rows())])
            for title, lines in trees.items()
        )
        notes = (
            "\n".join(textwrap.fill(it, WIDTH) for it in note.split("\n")) for note in self.notes
        )
        return "\n\n".join([*notes, *pages])

    def trees(self, rows: float = SCREEN) -> dict[str, list[Line]]:
        """By title. Rows that the first part leaves go to the second."""
        trees, share = {}, GOODS_SHARE if len(self.parts) > 1 else 1
        for label, (title, root) in self.parts.items():
            trees[title] = unfold(root, label, rows * share)
            rows, share = rows - sum(len(list(line.rows())) for line in trees[title]), 1
        return trees

    def _opened(self, label: str, rows: float) -> dict[str, list[Line]]:
        """The lines that lead to a label, and those under it."""
        found = re.fullmatch(r"\[?([a-z])([1-9]\d{0,8}(?:\.[1-9]\d{0,8})*)?]?", label.lower())
        if not found or found[1] not in self.parts:
            sides = " or ".join(self.parts)
            raise Refused(f"{label} is no label: give {sides}, or one in brackets on the sheet")
        (title, branch), name = self.parts[found[1]], found[1]
        top = above = Line("", "")
        numbers = [int(number) - 1 for number in (found[2] or "").split(".") if number]
        for number in numbers:
            if number >= len(branch.branches):
                raise Refused(f"{label} is not on this sheet: {name} has {len(branch.branches)}")
            branch, name = branch.branches[number], sublabel(name, number)
            above.lines.append(above := line_of(branch))
        above.lines += unfold(branch, name, rows, len(numbers))
        return {title: top.lines}


def sheet_of(game: Game, certificate: Json, wording: Wording) -> Sheet:
    """For a certificate of the kind `equilibrium` or `bounds`, which is not checked."""
    mediator, evil = strategies_of(game, certificate)
    if mediator is None:
        advice = "a larger task.iterations may find one"
        return Sheet([f"The certificate has no plan for {wording.good}: {advice}."], {})
    if evil is not None and evil.game != mediator.mediated.game:
        evil = None
    position = game if isinstance(game, Position) else None
    good = Story(mediator, evil, of_good=True)
    roots = {GOOD_LABEL: (wording.good, tree(good, strays=True))}
    if evil is not None:
        roots[EVIL_LABEL] = wording.evil, tree(Story(mediator, evil, of_good=False), strays=False)
    parts = {
        label: Part(f"{side.capitalize()}'s plan", CaseLine(root, Narrator(wording, position)))
        for label, (side, root) in roots.items()
    }
    notes, played = " ".join(_notes(good, wording, certificate)), mediator.mediated.game
    while isinstance(played, Variant):
        played = played.game
    seating = position and goods_seating(position)
    seating = seating and f"In {wording.good}'s plan, {seating}."
    paragraphs = f"{notes}\n{UNFOLDING}", wording.customs(played), seating
    return Sheet(list(filter(None, paragraphs)), parts)


def _notes(story: Story, wording: Wording, certificate: Json) -> Iterator[str]:
    good, evil = wording.good, wording.evil
    yield (
        f"A trusted mediator decides for {good}; claims, reports and orders are whispered between "
        "him and each player. Players get letters as they come up: B* is anyone who has none yet, "
        "and in a move he is drawn by lot. A line reads: what happens -> what to do."
    )
    if story.evil is None:
        yield (
            f"This plan is sure of the lower bound. The certificate has none for {evil} in the "
            "same game, so only lots have chances."
        )
    else:
        yield f"Its chance is given the line above, and is - if {evil}'s plan never leads there."
        if certificate["low"] != certificate["high"]:
            yield "These plans prove the bounds, and need not be the best."
    if simpler := certificate.get("low_game"):
        yield f'The plan is that of the simpler game "{plain(simpler)}".'
    if not story.lists_every_lie:
        liars = story.most_stray_liars
        yield f"Lines marked - are left out where over {liars} of {evil} claim a role."
