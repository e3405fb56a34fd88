"""An equilibrium for people: what evil claims, and what the good side does first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ..contract import Json
from ..game import GOOD, SEATS, Message
from ..mediator.opening import Opening, Root, View, openings_of
from ..mediator.rulebook import LOST, WON, Worlds, moved_move, read_part
from ..mediator.turns import SIGNATURE, signer
from .beliefs import SURE_WIN
from .component import Settled
from .sequence_form import Weights

MOST_LINES = 12
"""Of each printed table. The side tables hold every row."""
COLUMNS = {
    "evil_claims": ("scene", "claims", "chance"),
    "first_moves": ("scene", "reports", "reports_chance", "move", "chance"),
}


def in_words(settled: Settled, evil: Weights) -> Json:
    """For each scene, its chance, and rows of what evil claims and the mediator hears and does."""
    beliefs, form = settled.beliefs, settled.form
    ranks, flows = beliefs.evil.ranks(), form.evil.exact_flows(evil)
    openings = openings_of(beliefs.game)
    by_history = {beliefs.history(openings.script(each)): each for each in beliefs.openings}
    scenes: dict[str, Any] = defaultdict(lambda: (defaultdict(Fraction), []))
    for convention, weight in settled.conventions.items():
        for root, worlds in beliefs.roots[convention].values():
            if next(iter(worlds))[1] in (WON, LOST):
                continue
            agreed = [each.split(" ") for each in filter(None, convention.split(","))]
            events = [f"the {card} is to {choice.rpartition('=')[2]}" for card, choice in agreed]
            claims, heard = scenes["; ".join([*events, *_story(root.public, names=False)])]
            mass = Fraction(0)
            for (history, _), share in worlds.items():
                action = ranks[beliefs.evil.sequence[history]]
                chance = share * flows[action] / int(form.plays[action])
                chance *= Fraction(weight, sum(settled.conventions.values()))
                opening = by_history[history]
                claims[_lies(openings.views[opening.view], opening)] += chance
                mass += chance
            if mass:
                heard.append((mass, _reports(root), _first_moves(settled, worlds)))
    found = {}
    for scene, (claims, heard) in scenes.items():
        if whole := sum(claims.values()):
            ranked = sorted(claims.items(), key=lambda pair: -pair[1])
            found[scene] = {
                "chance": float(whole),
                "claims": [(words, float(chance / whole)) for words, chance in ranked if chance],
                "first_moves": [
                    (reports, float(mass / whole), *move)
                    for mass, reports, moves in sorted(heard, key=lambda row: -row[0])
                    for move in moves
                ],
            }
    return found


def _first_moves(settled: Settled, worlds: Worlds) -> list[tuple[str, float]]:
    belief, order, _ = settled.beliefs.rulebook.standard(worlds)
    decision = settled.beliefs.numbers[belief]
    if not (options := settled.options(decision)):
        return [("win for certain" if decision == SURE_WIN else "anything", 1.0)]
    total = sum(options.values())
    ranked = sorted(options.items(), key=lambda pair: -pair[1])
    return [(_move(moved_move(move, order)), weight / total) for move, weight in ranked]


def _move(move: str) -> str:
    parts = []
    for who, answer in map(read_part, filter(None, move.split(","))):
        verb = answer.word if who == GOOD else f"{SEATS[who]} is to {answer.word}"
        parts.append(f"{verb} {''.join(SEATS[seat] for seat in answer.seats)}".strip())
    return ", ".join(parts) or "do nothing"


def _reports(root: Root) -> str:
    told = []
    for report in root.reports:
        card, *story = _story(report, names=True, keep_first=True)
        told.append(
            f"{SEATS[signer(report)]} claims {card}" + f" ({', '.join(story)})" * bool(story)
        )
    return ", ".join(told) or "no claims"


def _lies(view: View, opening: Opening) -> str:
    told = []
    for lie in opening.lies:
        liar, card = _plain(view.cards[signer(lie)]), _plain(lie.word.split("/")[0]) or "no role"
        named = [view.cards.get(seat, "good") for seat in lie.seats if seat != signer(lie)]
        naming = f", naming {' and '.join(sorted(map(_plain, named)))}" * bool(named)
        story = [_plain(word) for word in lie.word.split("/")[1:] if word]
        told.append(f"{liar} claims {card}" + f" ({', '.join(story)})" * bool(story) + naming)
    return "; ".join(sorted(told)) or "nobody claims a role"


def _story(log: Message, *, names: bool, keep_first: bool = False) -> Iterator[str]:
    """Each word of a log, with the seats that it marks, or with their marks alone."""
    for place, word in enumerate(log.word.split("/")):
        marked = []
        for seat, marks in log.marks:
            first, *later = marks.removeprefix(SIGNATURE).split("/")
            own = [mark[1:] for mark in later if mark[:1] == str(place)] if place else [first]
            if own and own != ["-"] and (place or first or not later):
                marked.append(SEATS[seat] if names else _plain(own[0]) or "someone")
        if names:
            naming = "".join(marked)
            words = f"{_plain(word)}{' naming' * (not place and bool(naming))} {naming}".strip()
        else:
            words = f"{' and '.join(marked)} {word or 'is known'}" if marked else _plain(word)
        if words or (keep_first and not place):
            yield words or "no role"


def _plain(word: str) -> str:
    return word.partition("#")[0].replace("_", " ")


def summarise(
    scenes: dict[str, Json], notes: Sequence[str]
) -> tuple[str, dict[str, dict[str, list[Any]]]]:
    """The text and the side tables."""
    paragraphs = []
    rows: dict[str, list[tuple]] = {table: [] for table in COLUMNS}
    for name, found in sorted(scenes.items(), key=lambda scene: -scene[1]["chance"]):
        rows["evil_claims"] += [(name, *row) for row in found["claims"]]
        rows["first_moves"] += [(name, *row) for row in found["first_moves"]]
        if name:
            paragraphs.append(f"If {name} before the claims ({found['chance']:.1%}):")
        paragraphs += [_claims_table(found["claims"]), _moves_table(found["first_moves"])]
    if scenes:
        paragraphs.append(
            "This is one equilibrium of several. A move stands for all those like it, drawn by lot."
        )
    tables = {
        table: {column: [row[place] for row in rows[table]] for place, column in enumerate(columns)}
        for table, columns in COLUMNS.items()
    }
    return "\n\n".join([*paragraphs, *notes]), tables if scenes else {}


def _claims_table(claims: Sequence[tuple[str, float]]) -> str:
    return _table("What evil claims:", [f"{share:7.1%}  {words}" for words, share in claims])


def _moves_table(moves: Sequence[tuple[str, float, str, float]]) -> str:
    lines, last = [], None
    for reports, heard, move, share in moves:
        if reports != last:
            lines.append(f"{heard:7.1%}  of games: {reports}")
        lines.append(f"{share:16.1%}  {move}")
        last = reports
    return _table("What the good side hears in private, and does first:", lines)


def _table(title: str, lines: Sequence[str]) -> str:
    more = ["         ... (the side tables hold the rest)"] * (len(lines) > MOST_LINES)
    return "\n".join([title, *lines[:MOST_LINES], *more])
