"""A game of Mafia at one moment: the board, and a record for each seat."""

from typing import Literal, NamedTuple

from ..game import State

Phase = Literal["day", "night", "witch", "revenge_by_day", "revenge_by_night", "dawn"]


class Board(NamedTuple):
    """Whatever makes no difference under a setup's rules keeps its default."""

    phase: Phase
    night: int = 1
    """The coming or present one, or the first that is just like it."""
    is_silent: bool = False
    is_first_day: bool = False
    must_lynch: bool = False
    """Nobody has died since the town last skipped a lynch."""
    mafia_lynched: int = 0
    lynched: str = ""
    """The role of the day's lynched player."""


class Player(NamedTuple):
    role: str
    number: int = 0
    """Tells apart evil players with the same card."""
    spent: tuple[str, ...] = ()
    """The shots, potions and vests that he has used."""
    acts: tuple[tuple[str, int], ...] = ()
    """What he does tonight. Each act has a number, which its target has in `target_of`."""
    target_of: tuple[int, ...] = ()
    fate: str = ""
    """`avenging` while he takes his last shot, and then `dead` until the day or night is over."""


Players = dict[int, Player]
AVENGING = "+shot"
"""Follows the card that a death shows, so that all know who has a last shot and who has not."""
KILL = 0
"""The number of the mafia's kill, among a night's acts."""


def seated(state: State) -> Players:
    return {seat: player for seat, player in enumerate(state.seats) if player is not None}


def living_in(state: State) -> Players:
    return {seat: player for seat, player in enumerate(state.seats) if player and not player.fate}


def victim_of(players: Players) -> int | None:
    return next((seat for seat, player in players.items() if KILL in player.target_of), None)


def having_spent(player: Player, thing: str) -> Player:
    return player._replace(spent=tuple(sorted((*player.spent, thing))))


def with_players(before: State, board: Board, players: Players) -> State:
    return State(board, tuple(map(players.get, range(len(before.seats)))))
