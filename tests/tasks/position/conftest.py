import pytest

from perfectplay.tasks import avalon, compute, mafia
from perfectplay.tasks.avalon import optimal as optimal_avalon
from perfectplay.tasks.contract import InputFile
from perfectplay.tasks.mafia import optimal as optimal_mafia

NAMES = ["Ann", "Bob", "Cy", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo"]
NAMES += ["Kit", "Lou", "Max", "Ned", "Oz"]


class Asker:
    """It lists the players, unless the text does."""

    names = NAMES

    def file(self, text, players):
        if "players" not in text.lower():
            text = f"players: {', '.join(NAMES[:players])}\n{text}"
        return InputFile("table.yaml", text)

    def task(self, text, **keys):
        position = self.file(text, keys["players"])
        if "mafia" in keys:
            return optimal_mafia.solve(mafia.Village(position=position, **keys))
        return optimal_avalon.solve(avalon.Table(position=position, **keys))

    def __call__(self, text, **keys):
        return compute(self.task(text, **keys))

    def evil(self, text, **keys):
        """The chance of each player who may be evil, with no game solved."""
        fit = self.task(text, **keys).position.fit
        return {name: str(it) for name, it in zip(fit.players, fit.evil_chances, strict=True) if it}


@pytest.fixture
def ask():
    return Asker()
