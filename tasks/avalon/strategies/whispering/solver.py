"""The kernels of the claim game, with boards and strategies in their Python forms."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ....jit import Function, interpreted
from ...rules import Seats, letters
from . import growth, search, worlds
from .boards import ANYONE, NOT_HIS, OTHERWISE, Board, Strategy

VERDICTS = {search.COVERED: "covered", search.TALK: "talk", search.OPEN: "open"}
MOST_INTERPRETED_PLAYERS, MOST_INTERPRETED_EVIL = 9, 3
"""Python solves all boards of such a table in a tenth of a second. Compiling takes five seconds."""

spelt = cache(letters)


def unpack(packed: str, claims: int) -> worlds.Integers:
    """A row for each board. In shards a claim is four hexadecimal digits."""
    return np.frombuffer(bytes.fromhex(packed), ">u2").astype(np.int64).reshape(-1, claims)


def grow(parents: worlds.Integers, players: int) -> str:
    """The closed boards of one more claim that stem from these, packed."""
    children = _quickest(growth.children, parents[0], players)
    found = (np.array(children(parent, players), ">u2") for parent in parents)
    return "".join(claims.tobytes().hex() for claims in found)


def is_closed(board: Sequence[Seats]) -> bool:
    return _quickest(worlds.is_closed, board, max(board).bit_length())(np.array(board))


def solve(board: Board, players: int, sizes: Sequence[int]) -> tuple[str, Strategy]:
    """The verdict on a closed board, and a winning strategy unless it is open."""
    win = _quickest(search.solve, board, players)
    verdict, tokens = win(np.array(board), players, np.array(sizes))
    return VERDICTS[verdict], _read(iter(tokens), board)


def verdicts(boards: worlds.Integers, players: int, sizes: Sequence[int]) -> list[str]:
    win, guess_sizes = _quickest(search.solve, boards[0], players), np.array(sizes)
    return [VERDICTS[win(board, players, guess_sizes)[0]] for board in boards]


def _quickest(kernel: Function, board: Sequence[Seats], players: int) -> Function:
    evil = players - int(board[0]).bit_count()
    is_small = players <= MOST_INTERPRETED_PLAYERS and evil <= MOST_INTERPRETED_EVIL
    return interpreted(kernel) if is_small else kernel


def _read(tokens: Iterator[tuple[int, int]], board: Board) -> Strategy:
    strategy: Strategy = []
    for tag, value in tokens:
        if tag == search.GUESS:
            strategy.append(spelt(int(value)))
            continue
        if tag == search.ASK:
            strategy.append(_read_question(tokens, board, player=int(value)))
        break
    return strategy


def _read_question(tokens: Iterator[tuple[int, int]], board: Board, player: int) -> dict:
    question: dict[str, str | Strategy] = {"ask": spelt(1 << player)}
    views: set[str] = set()
    for tag, world in tokens:
        if tag == search.END:
            break
        if tag == search.VIEW:
            views.add(_view(board, player, int(world)))
        else:
            question[" ".join(sorted(views)) or OTHERWISE] = _read(tokens, board)
            views = set()
    return question


def _view(board: Board, player: int, world: int) -> str:
    true, view = world & worlds.FIELD, ""
    for number, claim in enumerate(board):
        world >>= worlds.FIELD_BITS
        if number == true:
            view += ANYONE
        else:
            view += spelt(1 << (world & worlds.FIELD)) if claim >> player & 1 else NOT_HIS
    return view
