"""Checks a certificate of the whispering theorem, which is JSON with these keys:

    kind, format   "claims" and 1
    table          the keys of the game
    protocol       "claims": any closed board can arise; "one_claim": only up to evil + 1 claims
    boards         a strategy for each closed board up to relabelling, under a key such as "ABC ABD"
    secrets        for one_claim, how many values a secret has
    design         for one_claim, the sequence of each claim that the last player can make, under
                   its other members. Any other claimant swaps names with the last player.

A strategy is a list of moves. A string is a guess, and the last move may be a question:

    ["ABD", {"ask": "B", "CD?-E--": ["EFG", ...], "else": ["CEF", ...]}]

A player's view has a character for each claim of the board's key: its claimant, or `-` if it does
not hold him. An answer is patterns with spaces between, in which `?` matches anything. A good
player gives the first answer that matches his view, or else `else`. An evil one may give any.

Without one of its claims a closed board is still closed. So the list is complete if adding a claim
to a listed board, or to none, always gives one that is listed or not closed.

Here a set of players is a frozenset of letters, and a board is a list of such claims.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, groupby, permutations, product
from typing import Any, NamedTuple, TypeAlias

from ..avalon.guesses import GUESSES, need, quests_for
from ..avalon.rules import Table, letters
from .reading import Rejected, read_setup, require_keys

Team: TypeAlias = frozenset[str]
Board: TypeAlias = Sequence[Team]


class World(NamedTuple):
    good: Team
    """The true claim. Merlin, who made it, may be any of its members."""
    claimants: dict[Team, str]
    """Of the other claims."""


def check(certificate: dict[str, Any]) -> str:
    if repr(certificate["format"]) != "1":
        raise Rejected(f"its format is {certificate['format']}, and this checker reads format 1")
    table = read_setup(Table, certificate["table"])
    if "merlin" not in table.roles or "mordred" in table.roles or table.talk != "private":
        raise Rejected("the proof needs whispering, and a Merlin who sees every evil player")
    if table.players > 15:
        raise Rejected(f"it is for {table.players} players, and this checker takes at most 15")
    protocol, largest = certificate["protocol"], None
    secrets = ("design", "secrets") if protocol != "claims" else ()
    require_keys(certificate, "kind", "format", "table", "protocol", "boards", *secrets)
    if protocol == "one_claim":
        _check_design(table, certificate["design"], certificate["secrets"])
        largest = table.evil + 1
    elif protocol != "claims":
        raise Rejected(f"its protocol is {protocol}, not claims or one_claim")

    boards = []
    for text, strategy in certificate["boards"].items():
        boards.append([_team(table, word, table.good) for word in text.split()])
        try:
            _check_board(table, boards[-1], strategy)
        except Rejected as flaw:
            raise Rejected(f"on the board {text}, {flaw}") from None
    _check_complete(table, boards, largest)
    lady = ", and the Lady of the Lake used at random" * table.lady
    return (
        f"Avalon with {table.players} players, {table.evil} of them evil, quests "
        f"{list(table.quests)} and fails {list(table.fails)}{lady}: whispering by {protocol}, "
        f"good wins all {len(boards):,} closed boards that can arise, and no answer depends on who "
        "Merlin is. So, granted the model of whispered claims, good wins with chance exactly "
        f"{1 - Fraction(1, table.good)}."
    )


def _worlds(board: Board, good: Team) -> Iterator[World]:
    """Each other claim has an evil member as claimant, whose claims share no good player."""

    def extend(claimants: dict[Team, str], rest: Board) -> Iterator[World]:
        if not rest:
            yield World(good, claimants)
            return
        listeners = rest[0] & good
        busy = [who for claim, who in claimants.items() if not listeners.isdisjoint(claim)]
        for claimant in rest[0].difference(good, busy):
            yield from extend({**claimants, rest[0]: claimant}, rest[1:])

    others = [claim for claim in board if claim != good]
    return extend({}, sorted(others, key=lambda claim: len(claim - good)))


def _is_closed(board: Board) -> bool:
    distinct = len(set(board)) == len(board)
    return distinct and all(any(_worlds(board, claim)) for claim in reversed(board))


def _check_board(table: Table, board: Board, strategy: list[Any]) -> None:
    if not board or not _is_closed(board):
        raise Rejected("the claims are not a closed board")
    worlds = [world for claim in board for world in _worlds(board, claim)]
    _check_strategy(table, board, strategy, worlds, guesses_made=0)


def _check_strategy(
    table: Table, board: Board, strategy: list[Any], worlds: list[World], guesses_made: int
) -> None:
    """No world may outlast the strategy. A guess fails in the worlds where it is not all good."""
    for place, move in enumerate(strategy, start=1):
        if isinstance(move, dict):
            if place != len(strategy):
                raise Rejected("moves follow a question instead of its answers")
            for answer, left in _answers(table, board, move, worlds).items():
                _check_strategy(table, board, move[answer], left, guesses_made)
            return
        if guesses_made == GUESSES:
            raise Rejected("good makes a fourth guess")
        guess = _team(table, move, len(move))
        for quest in quests_for(guesses_made):
            if len(guess) < need(table, quest):
                raise Rejected(f"the guess {move} is too small for quest {quest + 1}")
        worlds = [world for world in worlds if not guess <= world.good]
        guesses_made += 1
    if worlds:
        raise Rejected(f"every guess may fail if {_word(worlds[0].good)} are good")


def _answers(
    table: Table, board: Board, question: dict[str, Any], worlds: list[World]
) -> dict[str, list[World]]:
    """The worlds left after each answer. An evil player may give any."""
    [player] = _team(table, question["ask"], 1)
    left: dict[str, list[World]] = {key: [] for key in [*question, "else"] if key != "ask"}
    patterns = [(pattern, key) for key in left if key != "else" for pattern in key.split()]

    def answer(world: World, merlin: str) -> str:
        view = [world.claimants.get(claim, merlin) if player in claim else "-" for claim in board]
        for pattern, key in patterns:
            if all(mark in (seen, "?") for mark, seen in zip(pattern, view, strict=True)):
                return key
        return "else"

    for world in worlds:
        given = set(left)
        if player in world.good:
            given = {answer(world, merlin) for merlin in world.good}
            if len(given) > 1:
                good = _word(world.good)
                raise Rejected(f"{player}'s answer depends on who Merlin is if {good} are good")
        for key in given:
            left[key].append(world)
    return left


def _check_complete(table: Table, boards: list[Board], largest: int | None) -> None:
    """Every closed board is listed, up to relabelling, unless it has more than `largest` claims.

    Without one of its claims a closed board is still closed. So by induction it is enough that each
    closed board made by adding a claim to a listed board, or to the empty one, is listed too.
    """
    players = letters(table.everyone)
    listed = {_shape(players, board) for board in boards}
    if len(listed) < len(boards):
        raise Rejected("two of its boards are the same up to relabelling")
    for board in [[], *boards]:
        if largest is not None and len(board) > largest:
            raise Rejected(f"it lists a board of more than {largest} claims, which cannot arise")
        if len(board) == largest:
            continue
        for claim in _new_claims(players, board, table.good):
            larger = [*board, claim]
            if _is_closed(larger) and _shape(players, larger) not in listed:
                raise Rejected(f"the closed board {' '.join(map(_word, larger))} is missing")


def _new_claims(players: str, board: Board, size: int) -> Iterator[Team]:
    """Players who are in the same claims are interchangeable, so only their first few are taken."""
    alike: dict[tuple[bool, ...], str] = {}
    for player in players:
        claims = tuple(player in claim for claim in board)
        alike[claims] = alike.get(claims, "") + player
    starts = ([group[:count] for count in range(len(group) + 1)] for group in alike.values())
    return (frozenset(word) for word in map("".join, product(*starts)) if len(word) == size)


def _shape(players: str, board: Board) -> tuple[tuple[bool, ...], ...]:
    """Which claims each player is in, with the names forgotten.

    Boards of one shape are relabellings of each other, which is all that soundness needs. Taking
    the least shape over the orders of the claims gives the converse.
    """

    def overlaps(claim: Team) -> list[int]:
        return sorted(len(claim & other) for other in board)

    ties = [
        [[player in claim for player in players] for claim in tied]
        for _, tied in groupby(sorted(board, key=overlaps), key=overlaps)
    ]
    orders = product(*map(permutations, ties))
    return tuple(min(sorted(zip(*chain(*order), strict=True)) for order in orders))


def _check_design(table: Table, design: dict[str, str], secrets: int) -> None:
    """A claimant whose good members all draw different secrets keeps one claim at most.

    So every round has a chance to succeed, and repeating it ends for certain.
    """
    if type(secrets) is not int or secrets < table.good:
        raise Rejected(f"{secrets} secrets are too few for every good player to draw his own")
    others = letters(table.everyone)[:-1]
    claims = ["".join(claim) for claim in combinations(others, table.good - 1)]
    for claim in claims:
        sequence = design.get(claim, "")
        if len(sequence) != (table.good - 1) ** 2 or not set(sequence) <= set(claim):
            raise Rejected(f"the design lacks a proper sequence for the members {claim}")
    for good in map(frozenset, combinations(others, table.good)):
        for one, other in combinations(claims, 2):
            if good.intersection(one, other):
                continue  # That player keeps only one of the two.
            if not any(map(good.issuperset, zip(design[one], design[other], strict=True))):
                raise Rejected(
                    f"the sequences for {one} and {other} never clash if {_word(good)} are good"
                )


def _team(table: Table, word: str, size: int) -> Team:
    team = frozenset(word)
    if not len(word) == len(team) == size or not team <= set(letters(table.everyone)):
        raise Rejected(f"{word} is not a set of {size} of the players")
    return team


def _word(team: Iterable[str]) -> str:
    return "".join(sorted(team))
