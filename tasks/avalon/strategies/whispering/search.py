"""Kernels that win the claim game on one board, or find that it cannot be won for certain.

Good asks players for their safe answers and makes three guesses in turn. Winning with some worlds
left implies winning with fewer, and a safe answer only rules worlds out, so asking never hurts.
"""

from typing import NamedTuple

import numpy as np

from ....jit import kernel
from ...guesses import GUESSES
from .worlds import FIELD, NO_LIMIT, Integers, field_of, first, size, true_claim, worlds_of

GUESS, ASK, VIEW, ANSWER, END = range(5)
"""A strategy is written as (tag, value) pairs:

    strategy = (GUESS team)* [ASK player ((VIEW world)* ANSWER strategy)+] END

A player gives the answer that lists a world with his view, and otherwise the last one.
"""
Tokens = list[tuple[int, int]]

COVERED, TALK, OPEN = range(3)
NONE = -1
USELESS = NO_LIMIT + 1
"""The doubt of a question that is not worth asking."""


class Puzzle(NamedTuple):
    """A board, and what guesses can do on it. Sets of claims are integers, like sets of seats."""

    board: Integers
    players: int
    sizes: Integers
    shared: Integers
    """By set of claims: the players who are in all of them."""
    tests: Integers
    """By guess: the largest sets of claims that it can test at once, then `NONE`."""
    cover: Integers
    """By guesses made and claims live: the next test of a win without asking, or `NONE`."""


@kernel
def solve(board: Integers, players: int, sizes: Integers) -> tuple[int, Tokens]:
    """The verdict on a closed board, and a winning strategy unless it is open."""
    puzzle = _puzzle(board, players, sizes)
    tokens = [(END, 0) for _ in range(0)]
    # Given bare constants, Numba would compile the search once more, just for them.
    made, thorough = np.int64(0).item(), np.bool_(True).item()
    if _cover(puzzle, made, (1 << len(board)) - 1, tokens):
        return COVERED, tokens
    return TALK if _win(puzzle, worlds_of(board), made, thorough, tokens) else OPEN, tokens


@kernel
def _puzzle(board: Integers, players: int, sizes: Integers) -> Puzzle:
    sets = 1 << len(board)
    shared = np.empty(sets, np.int64)
    shared[0] = (1 << players) - 1
    for claims in range(1, sets):
        shared[claims] = shared[claims & claims - 1] & board[first(claims)]

    tests = np.empty((GUESSES, sets + 1), np.int64)
    cover = np.empty((GUESSES + 1, sets), np.int64)
    for live in range(sets):
        cover[GUESSES, live] = NONE if live else 0
    for made in range(GUESSES - 1, -1, -1):
        count = 0
        for claims in range(sets):
            largest = size(shared[claims]) >= sizes[made]
            for more in range(len(board) if largest else 0):
                if not claims >> more & 1 and size(shared[claims | 1 << more]) >= sizes[made]:
                    largest = False
            tests[made, count] = claims
            count += largest
        tests[made, count] = NONE
        for live in range(sets):
            cover[made, live], fewest = NONE, sets
            for number in range(count):
                left = live & ~tests[made, number]
                if cover[made + 1, left] != NONE and size(left) < fewest:
                    cover[made, live], fewest = tests[made, number], size(left)
    return Puzzle(board, players, sizes, shared, tests, cover)


@kernel
def _cover(puzzle: Puzzle, made: int, live: int, tokens: Tokens) -> bool:
    """Win by guesses alone, if that is possible."""
    if puzzle.cover[made, live] == NONE:
        return False
    while live:
        tokens.append((GUESS, _team(puzzle, made, puzzle.cover[made, live])))
        live &= ~puzzle.cover[made, live]
        made += 1
    tokens.append((END, 0))
    return True


@kernel
def _team(puzzle: Puzzle, made: int, test: int) -> int:
    spare = puzzle.shared[test]
    for _ in range(puzzle.sizes[made]):
        spare &= spare - 1
    return puzzle.shared[test] ^ spare


@kernel
def _win(puzzle: Puzzle, worlds: list[int], made: int, thorough: bool, tokens: Tokens) -> bool:
    """Append a strategy that wins in these worlds, or return False and leave `tokens` as it was.

    A thorough search misses no win: it asks for as long as anyone has something to say, and only
    then tries each guess. Its strategies are long, so it first tries a hasty search, which takes
    a question only if guesses alone win after every answer.
    """
    live = _live(worlds)
    if _cover(puzzle, made, live, tokens):
        return True
    if made == GUESSES:
        return False
    if thorough and _win(puzzle, worlds, made, not thorough, tokens):
        return True

    start = len(tokens)
    player, answers = _best_question(puzzle, worlds, made, NO_LIMIT if thorough else 0)
    if player != NONE:
        tokens.append((ASK, player))
        for answer in range(answers.max() + 1):
            if answer < answers.max():
                for number, world in enumerate(worlds):
                    if answers[number] == answer:
                        tokens.append((VIEW, world))
            tokens.append((ANSWER, 0))
            left = [w for n, w in enumerate(worlds) if answers[n] == answer or answers[n] == NONE]
            if not _win(puzzle, left, made, thorough, tokens):
                _truncate(tokens, start)
                return False
        tokens.append((END, 0))
        return True

    for number in range(puzzle.tests.shape[1]):
        test = puzzle.tests[made, number]
        if test == NONE:
            break
        if not _is_outdone(puzzle.tests[made], number, live):
            tokens.append((GUESS, _team(puzzle, made, test)))
            left = [world for world in worlds if not test >> true_claim(world) & 1]
            if _win(puzzle, left, made + 1, thorough, tokens):
                return True
            tokens.pop()
    return False


@kernel
def _best_question(
    puzzle: Puzzle, worlds: list[int], made: int, most_doubt: int
) -> tuple[int, Integers]:
    """The player whose answer leaves the least doubt, and his answer in each world.

    The player is `NONE` if nobody has two answers that leave at most `most_doubt`.
    """
    answers = np.empty(len(worlds), np.int64)
    best, best_answers = NONE, np.empty_like(answers)
    for player in range(puzzle.players):
        doubt = _safe_answers(puzzle, worlds, made, player, most_doubt, answers)
        if doubt <= most_doubt:
            best, most_doubt = player, doubt - 1
            answers, best_answers = best_answers, answers
        if most_doubt < 0:
            break
    return best, best_answers


@kernel
def _safe_answers(
    puzzle: Puzzle, worlds: list[int], made: int, player: int, most_doubt: int, answers: Integers
) -> int:
    """Write a player's answer in each world (`NONE` if he is evil), and return their doubt.

    Worlds in which he can have the same view need the same answer, whoever Merlin is. Beyond that,
    answers are pooled while guesses alone win after them. The doubt sums, over the other answers,
    the square of the worlds left. Past `most_doubt`, or with only one answer, it is `USELESS`.
    """
    his_fields = 0
    for claim in range(len(puzzle.board)):
        his_fields |= (puzzle.board[claim] >> player & 1) * FIELD << field_of(claim)
    honest = np.empty_like(answers)  # The numbers of the worlds in which he is good.
    total = lying = 0
    for number, world in enumerate(worlds):
        answers[number] = NONE
        if puzzle.board[true_claim(world)] >> player & 1:
            honest[total] = number
            total += 1
        else:
            lying |= 1 << true_claim(world)
    if most_doubt == 0 and puzzle.cover[made, lying] == NONE:
        return USELESS

    pools = np.empty_like(answers)  # By answer: the claims that are live after it.
    count = doubt = start = 0
    while start < total and doubt <= most_doubt:
        end, live = _gather_class(worlds, his_fields, honest, start, total)
        live |= lying
        pool = 0
        while pool < count and puzzle.cover[made, pools[pool] | live] == NONE:
            pool += 1
        pools[pool] = live if pool == count else live | pools[pool]
        count = max(count, pool + 1)
        for place in range(start, end):
            answers[honest[place]] = pool
        if puzzle.cover[made, live] == NONE:
            doubt += (end - start + len(worlds) - total) ** 2
        start = end
    return doubt if count > 1 and doubt <= most_doubt else USELESS


@kernel
def _gather_class(
    worlds: list[int], his_fields: int, numbers: Integers, start: int, total: int
) -> tuple[int, int]:
    """Move the worlds linked to `numbers[start]` up behind it. Return their end and true claims.

    A player can have the same view in two worlds if they agree on all his claims but the two true
    ones, since each world's Merlin may be whoever makes that claim in the other.
    """
    end, live = start + 1, 0
    while start < end:
        world = worlds[numbers[start]]
        start += 1
        live |= 1 << true_claim(world)
        fixed = his_fields & ~(FIELD << field_of(true_claim(world)))
        for place in range(end, total):
            other = worlds[numbers[place]]
            if not (world ^ other) & fixed & ~(FIELD << field_of(true_claim(other))):
                numbers[place], numbers[end] = numbers[end], numbers[place]
                end += 1
    return end, live


@kernel
def _is_outdone(tests: Integers, number: int, live: int) -> bool:
    """Whether another test takes in these live claims and more, or is as good and comes first."""
    tested = tests[number] & live
    for other in range(len(tests)):
        if tests[other] == NONE:
            break
        if not tested & ~tests[other] and (tests[other] & live != tested or other < number):
            return True
    return False


@kernel
def _live(worlds: list[int]) -> int:
    live = 0
    for world in worlds:
        live |= 1 << true_claim(world)
    return live


@kernel
def _truncate(tokens: Tokens, length: int) -> None:
    while len(tokens) > length:
        tokens.pop()
