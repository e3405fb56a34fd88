"""The answer to a position: good's chance, who is likely to be evil, and the best move."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from ..contract import Cost, Json, Result, Round, Rounds, Task
from ..game import GOOD, REST, Message, game_for
from ..strategies import Evil, Mediator, strategies_of
from ..wording import listed
from .history import state_of
from .moves import FirstMoves, Lottery, Parts
from .resumed import Position

MOST_CASES, MOST_MOVES = 5, 5
"""That are printed. The side table holds them all."""


@dataclass(frozen=True)
class BestMoves:
    """Gives each case's private claims, its chance, and its moves, both singly and in short."""

    kind = "position_best_moves"
    version = 4

    position: Position
    certificate: str

    def cost(self) -> Cost:
        return Cost(0.1 + len(self.certificate) * 1e-6)

    def run(self) -> Json:
        certificate = json.loads(self.certificate)
        mediator, evil = strategies_of(self.position, certificate)
        played = game_for(self.position, "low", certificate.get("low_game"))
        assert isinstance(played, Position)
        return replace(self, position=played)._cases(mediator, evil) if mediator else []

    def _cases(self, mediator: Mediator, evil: Evil | None) -> Json:
        position = self.position
        if position.is_silent(state_of(position.fit.deals[0])):
            moves = [
                (self._agreed(it), float(share)) for it, share in mediator.conventions().items()
            ]
            return [("", 1.0, moves, moves)]
        return [
            (
                listed(self._claim(*claim) for claim in claims),
                float(chance),
                [(self._move(move), float(share)) for move, share in moves.items()],
                list(self._in_short(moves)),
            )
            for claims, chance, moves in FirstMoves(position, mediator, evil).cases()
        ]

    def _agreed(self, convention: Sequence[str]) -> str:
        rules = self.position.wording.agreement(convention)
        return "; ".join(filter(None, [rules, "all aim at random, as nobody may claim yet"]))

    def _claim(self, seat: int, claim: Message) -> str:
        names, (card, remarks) = self.position.fit.names, self.position.taken_apart(claim)
        words = self.position.wording.dealt(card, names)
        return f"{names[seat]} claims to be {words}" + "".join(f" ({it})" for it in remarks)

    def _move(self, move: Parts, names: Sequence[str] | None = None) -> str:
        own, wording = self.position.fit.names, self.position.wording
        if move == ((GOOD, REST),):
            return wording.rests[GOOD]
        orders = (
            f"{own[who]} is to " * (who != GOOD) + wording.answer(answer, names or own)
            for who, answer in move
        )
        return "; ".join(orders) or "wait, as there is nothing to choose yet"

    def _in_short(self, moves: Lottery) -> Iterator[tuple[str, float]]:
        """Equally likely moves that differ only in the one player whom they name are joined."""
        alike: dict[object, list[tuple[Parts, list[int]]]] = defaultdict(list)
        for move, chance in moves.items():
            named = [seat for _, answer in move for seat in answer.seats]
            words = tuple((who, answer.word, len(answer.marks)) for who, answer in move)
            alike[(words, chance) if len(named) == 1 else move].append((move, named))
        names = self.position.fit.names
        for group in alike.values():
            first = group[0][0]
            if len(group) == 1:
                yield self._move(first), float(moves[first])
            else:
                anyone = listed((names[seat] for _, [seat] in group), "or") + ", by lot"
                yield self._move(first, [anyone] * len(names)), float(moves[first] * len(group))


@dataclass(frozen=True)
class Answer:
    position: Position
    value: Task
    """It solves the position, and gives a certificate."""

    def rounds(self) -> Rounds[Result]:
        result = yield from self.value.rounds()
        (cases,) = yield Round([BestMoves(self.position, result.files["certificate"].decode())])
        fit, chance = self.position.fit, result.chance
        assert chance is not None
        rows = [(*case[:2], *move) for case in cases for move in case[2]]
        tables: dict[str, dict[str, Sequence[Any]]] = {
            "evil_chances": {
                "player": fit.players,
                "is_in_game": [player in fit.names for player in fit.players],
                "evil_chance": list(map(float, fit.evil_chances)),
                "fraction": list(map(str, fit.evil_chances)),
            },
            "best_moves": {
                column: [row[at] for row in rows]
                for at, column in enumerate(("claims", "claims_chance", "move", "chance"))
            },
        }
        paragraphs = [self._suspects(), _advice(cases)]
        if len(cases) > 1 or (cases and cases[0][0]):
            paragraphs += self._alike()
        if chance.low < chance.high:
            paragraphs.append("The value is only bounded. These moves are sure of the lower bound.")
        columns = {**result.columns, "best_move": _likeliest(cases)}
        return replace(result, columns=columns, tables=tables, details="\n\n".join(paragraphs))

    def _suspects(self) -> str:
        fit, lines = self.position.fit, ["Chance of being evil:"]
        chances: list[tuple[Fraction, str]] = [
            (chance, player if player in fit.names else f"{player} (dead)")
            for player, chance in zip(fit.players, fit.evil_chances, strict=True)
            if player in fit.names or 0 < chance < 1
        ]
        for chance, alike in groupby(sorted(chances, key=lambda at: -at[0]), lambda at: at[0]):
            lines.append(f"{float(chance):8.1%}  {', '.join(player for _, player in alike)}")
        return "\n".join(lines)

    def _alike(self) -> list[str]:
        fit, groups = self.position.fit, defaultdict(list)
        marks = dict(fit.deals[0].public.marks)
        for seat, name in enumerate(fit.names):
            groups[marks.get(seat)].append(name)
        found = "; ".join(listed(group) for group in groups.values() if len(group) > 1)
        return [f"These players are alike, so their names may be swapped: {found}."] * bool(found)


def _advice(cases: Json) -> str:
    is_plain = len(cases) == 1 and not cases[0][0]
    lines = ["Best move:" if is_plain else "Best move, once all have claimed a role in private:"]
    for claims, chance, _, moves in cases[:MOST_CASES]:
        if not is_plain:
            lines.append(f"  If {claims or 'nobody claims anything new'} ({chance:.1%}):")
        lines += [
            f"{share:{8 if is_plain else 10}.1%}  {move}" for move, share in moves[:MOST_MOVES]
        ]
        lines += [f"{'':10}{_NO_MOVE}"] * (not moves)
        lines += [f"{'':10}... and {len(moves) - MOST_MOVES} more"] * (len(moves) > MOST_MOVES)
    if len(cases) > MOST_CASES:
        lines.append(f"  ... and {len(cases) - MOST_CASES} more, in the side table best_moves")
    return "\n".join(lines) if cases else f"Best move: {_NO_MOVE}"


def _likeliest(cases: Json) -> str:
    if not cases or not cases[0][3]:
        return _NO_MOVE
    claims, _, _, [(move, share), *others] = cases[0]
    words = f"{move} ({share:.1%} of the time)" if others else move
    return f"if {claims or 'nobody claims anything new'}: {words}" if claims or cases[1:] else words


_NO_MOVE = "none was found that can win"
