"""Optimal play in Mafia, by the cheapest method that gives the game's value."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..contract import Task
from ..position.answer import Answer
from ..referee.tasks import OPPONENTS, Exploit, Simulate
from ..sampling import Sample
from ..sheets.task import Explained
from ..solver.budget import DEFAULT_BUDGET, Budget
from . import mediated
from .position import MafiaPosition
from .refereed import refereed
from .roles import TOWNSPERSON, Role
from .rules import Mafia
from .strategies import no_roles
from .strategies.balancing import Gang, fair_count, fair_table
from .village import OPTIONS, Setup, Village
from .wording import MafiaWording

ROUGHLY = Budget(gap=0.02)
"""Enough to tell one count of mafia from the next."""


def solve(game: Village, task: Budget = DEFAULT_BUDGET) -> Task:
    found = value(game, task)
    if game.position:
        return Answer(MafiaPosition.of(game), found)
    return found if as_plain_game(game) else Explained(found, Mafia(game), MafiaWording())


def value(game: Village, task: Budget) -> Task:
    """With no sheet."""
    if plain := as_plain_game(game):
        return no_roles.Solution(plain, "game")
    return mediated.equilibrium(game, task)


def simulate(game: Village, task: Simulate, seed: int) -> Task:
    """Without roles, good wins as often against any opponent."""
    if (plain := as_plain_game(game)) and task.opponent in (None, *OPPONENTS):
        return no_roles.simulation(plain, task, seed, "game")
    return refereed(game, task, seed)


def exploit(game: Village, task: Exploit) -> Task:
    return refereed(game, task)


def balance(game: Setup, task: Sample, seed: int) -> Task:
    return fair_count(game, partial(value, task=ROUGHLY), _sampler(task), task, seed)


def balance_players(game: Gang, task: Sample, seed: int) -> Task:
    return fair_table(game, partial(value, task=ROUGHLY), _sampler(task), task, seed)


def _sampler(task: Sample) -> Callable[[Village, int], Task]:
    each = Simulate(games=task.games, half_width=task.half_width, gap=ROUGHLY.gap)
    return lambda village, seed: simulate(village, each, seed)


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
