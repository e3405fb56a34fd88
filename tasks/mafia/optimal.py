"""Optimal play in Mafia, by the cheapest method that gives the game's value."""

from ..contract import Task
from ..sampling import Sample
from . import uniform
from .balancing import fair_count
from .rules import OPTIONS, Setup, Village


def solve(game: Village) -> Task:
    game.require("optimal", *OPTIONS)
    return uniform.Solution(game, "game")


def simulate(game: Village, task: Sample, seed: int) -> Task:
    game.require("optimal", *OPTIONS)
    return uniform.simulation(game, task, seed, "game")


def balance(game: Setup, task: Sample, seed: int) -> Task:
    return fair_count(game, solve, lambda village, seed: simulate(village, task, seed), task, seed)
