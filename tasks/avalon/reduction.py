"""The shortest game that is known to have the value of a table's five quests.

A game of guesses has that value if each side can play the quests as if they were the guesses.

Good sends a random team from inside its guess, padded at random where one fail card is not enough,
and moves on when a quest fails. Only a guess that holds an evil player can fail, and evil sees no
more than the guess, so evil can do nothing that it could not do in the game of guesses.

Evil takes one quest for each guess, and passes all the others, whose teams it ignores. Those tell
good nothing, so good can do nothing that it could not do in the game of guesses.

Whether the quests' sizes allow both is checked for each table, over every course of the game.
"""

from dataclasses import replace

from .game import LOST, SCORES, WON, Avalon, Stage, five_quests
from .guesses import GUESSES, guess_sizes_in_turn, need
from .lady import WithLady
from .oberon import WithOberon
from .rules import QUESTS_TO_WIN, Table

Stages = tuple[Stage, ...]

SIX_PLAYER_STAGES = (
    Stage(3, 1, passed=1, failed=3),
    Stage(4, 1, passed=WON, failed=2),
    Stage(3, 1, passed=WON, failed=4),
    Stage(4, 1, passed=WON, failed=4),
    Stage(4, 1, passed=WON, failed=LOST),
)
"""Quest 2; then guesses of 4, 3 and 4 if it passes, and of 4 and 4 if it fails."""


def reduced(table: Table) -> Avalon:
    """Three guesses in turn, where that is enough.

    >>> [stage.size for stage in reduced(Table(players=7)).stages]
    [3, 3, 4]
    """
    return rest_of(table, won=0, lost=0)[0]


def rest_of(table: Table, won: int, lost: int) -> tuple[Avalon, int]:
    """The same for the quests that are left at a score, and the stage to begin at."""
    stage = SCORES.index((won, lost))
    if table.lady:  # To fail early keeps her from good, so no quest can be left out.
        game, without = Avalon.at(table), rest_of(replace(table, lady=False), won, lost)[0]
        return WithLady(game.cards, game.stages, game.lady, without_lady=without), stage
    kind = WithOberon if "oberon" in table.roles else Avalon
    for stages in three_guesses(guess_sizes_in_turn(table, won, lost)), SIX_PLAYER_STAGES:
        if good_follows(table, stages, 0, won, lost) and evil_follows(table, stages, 0, won, lost):
            return kind(table.cards, stages), 0
    return kind(table.cards, five_quests(table)), stage


def three_guesses(sizes: tuple[int, ...]) -> Stages:
    guesses = zip(sizes, (*range(1, len(sizes)), LOST), strict=True)
    return tuple(Stage(size, 1, WON, failed) for size, failed in guesses)


def good_follows(table: Table, stages: Stages, stage: int = 0, won: int = 0, lost: int = 0) -> bool:
    """Whether every guess is large enough for its quests, and three fails use up the guesses."""
    if won == QUESTS_TO_WIN or stage == LOST:
        return True
    size, _, passed, failed = stages[stage]
    return (
        lost < GUESSES
        and size >= need(table, won + lost)
        and good_follows(table, stages, failed, won, lost + 1)
        and any(good_follows(table, stages, at, won + 1, lost) for at in {stage, passed} - {WON})
    )


def evil_follows(table: Table, stages: Stages, stage: int = 0, won: int = 0, lost: int = 0) -> bool:
    """Whether every guess has a quest just like it, and to fail the last is to fail the third."""
    if stage == WON or lost == GUESSES:
        return True
    if stage == LOST or won == QUESTS_TO_WIN:
        return False
    size, fails, passed, failed = stages[stage]
    takes_this_quest = (
        (table.quests[won + lost], table.fails[won + lost]) == (size, fails)
        and evil_follows(table, stages, passed, won + 1, lost)
        and evil_follows(table, stages, failed, won, lost + 1)
    )
    return takes_this_quest or evil_follows(table, stages, stage, won + 1, lost)
