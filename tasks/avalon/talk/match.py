"""A tree played seat by seat through the referee."""

from dataclasses import dataclass
from functools import lru_cache, partial

from .. import referee
from ..matches import Refereed, send_guesses
from ..referee import Agenda, Note, Said, Say, View
from ..rules import Seats, Table, letters, members
from ..strategies.three_guesses import Patient
from .notation import read_shared
from .tree import Question, Tree

COIN = "yes (1) or no (2)"


def agenda(table: Table, tree: Tree) -> Agenda:
    answers = ""
    while isinstance(node := tree[answers], Question):
        if node.speaker is None:
            yes = (yield referee.Lottery(COIN, [float(node.servant), float(1 - node.servant)])) == 0
        else:
            yes = (yield Say(f"question {len(answers) + 1}", node.speaker, about=answers)) is True
        answers += "y" if yes else "n"
    lots = list(node)
    drawn = 0
    if len(lots) > 1:
        drawn = yield referee.Lottery("the guesses", [float(node[lot]) for lot in lots])
    yield Note(f"The guesses are {', '.join(map(letters, lots[drawn]))}.")
    yield from send_guesses(table, lots[drawn])


class Good(referee.Player):
    def __init__(self, tree: Tree, view: View) -> None:
        super().__init__(view)
        self.tree = tree

    def say(self, turn: Say) -> bool:
        question = self.tree[turn.about]
        assert isinstance(question, Question)
        chance = question.servant
        if self.view.role == "merlin":
            chance = question.merlin[self.view.table.everyone & ~self.view.sees]
        return self.view.coins.random() < float(chance)


class Foresight:
    """What evil can work out about a tree, knowing the good set.

    It shares no code with `win_chance`, so that games against it test that value.
    """

    def __init__(self, tree: Tree, good: Seats) -> None:
        self.tree, self.good = tree, good
        self.best_answer: dict[str, bool] = {}
        self.likeliest_merlin: dict[str, int] = {}
        self._good_wins("", dict.fromkeys(members(good), 1.0))

    def _good_wins(self, answers: str, likelihood: dict[int, float]) -> float:
        node = self.tree[answers]
        if not isinstance(node, Question):
            self.likeliest_merlin[answers] = named = max(likelihood, key=likelihood.__getitem__)
            passing = sum(node[lot] for lot in node if any(not team & ~self.good for team in lot))
            unnamed = 0.0
            for seat in likelihood:  # `sum` rounds floats differently from Python 3.12 on.
                unnamed += likelihood[seat] * (seat != named)
            return passing * unnamed
        if node.speaker is not None and node.speaker not in likelihood:
            yes, no = (self._good_wins(answers + answer, likelihood) for answer in "yn")
            self.best_answer[answers] = yes < no
            return min(yes, no)
        chances = dict.fromkeys(likelihood, float(node.servant))
        if node.speaker is not None:
            chances[node.speaker] = float(node.merlin[self.good])
        yes = {seat: likelihood[seat] * chances[seat] for seat in likelihood}
        no = {seat: likelihood[seat] * (1 - chances[seat]) for seat in likelihood}
        return self._good_wins(answers + "y", yes) + self._good_wins(answers + "n", no)


class Best(Patient):
    """Gives the answers that hurt most, and names the likeliest Merlin."""

    def __init__(self, match: "TreeMatch", view: View) -> None:
        super().__init__(view)
        self.foresight = _foresight(match, self.good)

    def say(self, turn: Say) -> bool:
        return self.foresight.best_answer[turn.about]

    def name_merlin(self, good: Seats) -> int:
        answers = ""
        for turn, words in (event for event in self.view.public if isinstance(event, Said)):
            if isinstance(turn, Say):
                answers += "y" if words else "n"
            elif turn.topic == COIN:
                answers += "yn"[words]
        return self.foresight.likeliest_merlin[answers]


class Mimic(Best):
    """Answers like a servant, and names the likeliest Merlin."""

    def say(self, turn: Say) -> bool:
        return Good(self.foresight.tree, self.view).say(turn)


class Careless(referee.Evil):
    """Answers by a fair coin, fails every quest, and names Merlin at random."""

    def __init__(self, match: "TreeMatch", view: View) -> None:
        super().__init__(view)

    def say(self, turn: Say) -> bool:
        return self.view.coins.random() < 0.5


OPPONENTS = {"best": Best, "mimic": Mimic, "random": Careless}


@dataclass(frozen=True)
class TreeMatch(Refereed):
    """A tree, as text, against a named opponent."""

    table: Table
    text: str
    opponent: str
    kind = "avalon_talk_games"
    version = 1

    def play(self, seed: int) -> referee.Playthrough:
        tree = read_shared(self.text, self.table)
        good, evil = partial(Good, tree), partial(OPPONENTS[self.opponent], self)
        return referee.play(self.table, agenda(self.table, tree), good, evil, seed)


@lru_cache(maxsize=1024)
def _foresight(match: TreeMatch, good: Seats) -> Foresight:
    return Foresight(read_shared(match.text, match.table), good)
