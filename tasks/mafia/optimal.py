"""Optimal play in Mafia, by the cheapest method that gives the game's value."""

from dataclasses import replace
from functools import partial

from ..contract import Refused, Task
from ..sampling import Sample
from ..sheets.task import Explained
from ..solver.budget import DEFAULT_BUDGET, Budget
from . import mediated
from .roles import TOWNSPERSON, Role
from .rules import Mafia
from .strategies import no_roles
from .strategies.balancing import fair_count
from .village import OPTIONS, Setup, Village
from .wording import MafiaWording

ROUGHLY = Budget(gap=0.02)
"""Enough to tell one count of mafia from the next."""


def solve(game: Village, task: Budget = DEFAULT_BUDGET) -> Task:
    found = value(game, task)
    return found if as_plain_game(game) else Explained(found, Mafia(game), MafiaWording())


def value(game: Village, task: Budget) -> Task:
    """With no sheet."""
    if plain := as_plain_game(game):
        return no_roles.Solution(plain, "game")
    return mediated.equilibrium(game, task)


def simulate(game: Village, task: Sample, seed: int) -> Task:
    if plain := as_plain_game(game):
        return no_roles.simulation(plain, task, seed, "game")
    raise Refused(
        f"{' '.join(game.role_keys()) or 'with these options'}: optimal play is solved, and not "
        "sampled; use task=solve, task=balance without task.games, or strategy=random"
    )


def balance(game: Setup, task: Sample, seed: int) -> Task:
    return fair_count(
        game,
        partial(value, task=ROUGHLY),
        lambda village, seed: simulate(village, task, seed),
        task,
        seed,
    )


def as_plain_game(game: Village) -> Village | None:
    """The same game without roles, if it has none that could ever make a difference.

    >>> as_plain_game(Village(players=15, roleblockers=1)) == Village(players=15)
    True
    """
    if not game.unsupported(*OPTIONS):
        return game
    if game.mafia_wins == "wipe_out" or not all(map(_is_idle, game.possible_roles)):
        return None
    plain = replace(game.without_roles(), flip="role")
    return None if plain.unsupported(*OPTIONS) else plain


def _is_idle(role: Role) -> bool:
    """Against a town of plain cards there is nobody to block, to find or to deceive."""
    if role.death != "none" or role.lover or role.known_to != "nobody":
        return False
    if role.side == "town":
        return role.shown_as == TOWNSPERSON.name and not role.vests
    return role.side == "mafia" and role.ability != "attack"
