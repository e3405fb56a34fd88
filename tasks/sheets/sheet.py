"""The page: how to read it, and a tree for each side."""

import math
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..contract import Json, Refused
from ..game import Game, Variant, game_for
from ..position.resumed import Position
from ..strategies import strategies_of
from ..wording import Wording, plain
from .cases import tree
from .lines import CaseLine, OpeningLine
from .outline import WIDTH, Branch, Line, line_of, sublabel, unfold
from .phrases import Narrator
from .resumed import goods_seating
from .walk import Walk

SCREEN = 28
"""Rows for the trees. With the words around them, they fill a screen."""
GOODS_SHARE = 0.65
GOOD_LABEL, EVIL_LABEL = "g", "e"
UNFOLDING = "To unfold a line marked [g1]: perfectplay explain CERTIFICATE --open g1"
OPENING = "The opening, as planned. For the whole game: perfectplay explain CERTIFICATE"


class Part(NamedTuple):
    title: str
    root: Branch
    walk: Walk | None = None
    """None if the tree is worked out already."""

    def unfold(self, label: str, rows: float, steps: float) -> list[Line]:
        walk = self.walk
        return unfold(self.root, label, rows, is_late=lambda: bool(walk and walk.steps > steps))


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
        trees = self._opened(label, rows) if label is not None and self.parts else self.trees(rows)
        pages = (
            "\n".join(
                [textwrap.fill(f"{title}:", WIDTH), *(row for line in lines for row in line.rows())]
            )
            for title, lines in trees.items()
        )
        notes = (
            "\n".join(textwrap.fill(it, WIDTH) for it in note.split("\n")) for note in self.notes
        )
        return "\n\n".join([*notes, *pages])

    def trees(self, rows: float, steps: float = math.inf) -> dict[str, list[Line]]:
        """By title. Each part may walk so many steps. Rows that the first leaves go to the next."""
        trees, share = {}, GOODS_SHARE if len(self.parts) > 1 else 1
        for label, part in self.parts.items():
            trees[part.title] = lines = part.unfold(label, rows * share, steps)
            rows, share = rows - sum(len(list(line.rows())) for line in lines), 1
        return trees

    def _opened(self, label: str, rows: float) -> dict[str, list[Line]]:
        """The lines that lead to a label, and those under it."""
        found = re.fullmatch(r"\[?([a-z])([1-9]\d{0,8}(?:\.[1-9]\d{0,8})*)?]?", label.lower())
        if not found or found[1] not in self.parts:
            sides = " or ".join(self.parts)
            raise Refused(f"{label} is no label: give {sides}, or one in brackets on the sheet")
        (title, branch, _), name = self.parts[found[1]], found[1]
        top = above = Line("", "")
        numbers = [int(number) - 1 for number in (found[2] or "").split(".") if number]
        for number in numbers:
            if number >= len(branch.branches):
                raise Refused(f"{label} is not on this sheet: {name} has {len(branch.branches)}")
            branch, name = branch.branches[number], sublabel(name, number)
            above.lines.append(above := line_of(branch))
        above.lines += unfold(branch, name, rows, len(numbers))
        return {title: top.lines}


def sheet_of(game: Game, certificate: Json, wording: Wording, *, opening: bool = False) -> Sheet:
    """For a certificate of the kind `equilibrium` or `bounds`, which is not checked.

    The `opening` ends with each side's first move. If evil has a plan, it never strays there.
    """
    mediator, evil = strategies_of(game, certificate)
    if mediator is None:
        advice = "a larger task.iterations may find one"
        return Sheet([f"The certificate has no plan for {wording.good}: {advice}."], {})
    if evil is not None and evil.game != mediator.mediated.game:
        evil = None
    low_game = game_for(game, "low", certificate.get("low_game"))
    position = low_game if isinstance(low_game, Position) else None
    played = mediator.mediated.game
    while isinstance(played, Variant):
        played = played.game

    def part(side: str, walk: Walk, *, strays: bool) -> Part:
        line = OpeningLine if opening else CaseLine
        root = line(tree(walk, strays=strays), Narrator(wording.at(played), position))
        seating = walk.of_good and position and goods_seating(position)
        return Part(f"{side.capitalize()}'s plan" + f" ({seating})" * bool(seating), root, walk)

    good, strays = Walk(mediator, evil, of_good=True), evil is None or not opening
    parts = {GOOD_LABEL: part(wording.good, good, strays=strays)}
    if evil is not None:
        parts[EVIL_LABEL] = part(wording.evil, Walk(mediator, evil, of_good=False), strays=False)
    notes = " ".join(_notes(good, wording, certificate, strays=strays))
    notes = f"{OPENING}\n{notes}" if opening else f"{notes}\n{UNFOLDING}"
    return Sheet(list(filter(None, [notes, wording.customs(played)])), parts)


def _notes(walk: Walk, wording: Wording, certificate: Json, *, strays: bool) -> Iterator[str]:
    good, evil = wording.good, wording.evil
    yield (
        f"A trusted mediator decides for {good}; claims, reports and orders are whispered between "
        "him and each player. Players get letters as they come up: B* is anyone who has none yet, "
        "and in a move he is drawn by lot. A line reads: what happens -> what to do."
    )
    if walk.evil is None:
        yield (
            f"This plan is sure of the lower bound. The certificate has none for {evil} in the "
            "same game, so only lots have chances."
        )
    else:
        never = f", and is - if {evil}'s plan never leads there" if strays else ""
        yield f"Its chance is given the line above{never}."
        if certificate["low"] != certificate["high"]:
            yield "These plans prove the bounds, and need not be the best."
    if simpler := certificate.get("low_game"):
        yield f'The plan is that of the simpler game "{plain(simpler)}".'
    if strays and not walk.lists_every_lie:
        liars = walk.most_stray_liars
        yield f"Lines marked - are left out where over {liars} of {evil} claim a role."
