"""A tree played seat by seat through the referee."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from .. import referee
from ..agenda import Agenda, Lottery, Note, Said, Say
from ..matches import Refereed, send_guesses
from ..players import Evil, Player, View
from ..rules import Seats, Table, letters, members, seats
from ..strategies.three_guesses import Patient
from .notation import read_shared
from .scenes import Scene, Voice, seers_at
from .tree import Question, Tree, as_played

COIN = "yes (1) or no (2)"


def agenda(table: Table, tree: Tree) -> Agenda:
    answers = ""
    while isinstance(node := tree[answers], Question):
        if node.speaker is None:
            yes = (yield Lottery(COIN, [float(node.servant), float(1 - node.servant)])) == 0
        else:
            yes = (yield Say(f"question {len(answers) + 1}", node.speaker, about=answers)) is True
        answers += "y" if yes else "n"
    lots = list(node)
    drawn = 0
    if len(lots) > 1:
        drawn = yield Lottery("the guesses", [float(node[lot]) for lot in lots])
    yield Note(f"The guesses are {', '.join(map(letters, lots[drawn]))}.")
    yield from send_guesses(table, lots[drawn])


class Good(Player):
    def __init__(self, tree: Tree, view: View) -> None:
        super().__init__(view)
        self.tree = tree

    def say(self, turn: Say) -> bool:
        question, view = self.tree[turn.about], self.view
        assert isinstance(question, Question)
        sight = view.table.everyone & ~view.sees if view.role == "merlin" else view.sees
        return view.coins.random() < float(question.chance(Voice(view.role, sight)))


class Foresight:
    """What evil can work out about a tree, knowing the scene.

    It shares no arithmetic with `win_chance`, so that games against it test that value.
    """

    def __init__(self, tree: Tree, scene: Scene) -> None:
        self.tree, self.scene, self.deals = tree, scene, scene.deals()
        self.best_answer: dict[str, bool] = {}
        self.likeliest_merlin: dict[str, int] = {}
        self._good_wins("", [1.0] * len(self.deals))

    def _good_wins(self, answers: str, likelihoods: list[float]) -> float:
        node, good = self.tree[answers], self.scene.good
        if not isinstance(node, Question):
            as_merlin = dict.fromkeys(members(good), 0.0)
            for (merlin, *_), likelihood in zip(self.deals, likelihoods, strict=True):
                as_merlin[merlin] += likelihood
            self.likeliest_merlin[answers] = named = max(as_merlin, key=as_merlin.__getitem__)
            passing = sum(node[lot] for lot in node if any(not team & ~good for team in lot))
            unnamed = 0.0
            for seat in as_merlin:  # `sum` rounds floats differently from Python 3.12 on.
                unnamed += as_merlin[seat] * (seat != named)
            return passing * unnamed
        if (voices := self.scene.voices(node.speaker)) is None:
            yes, no = (self._good_wins(answers + answer, likelihoods) for answer in "yn")
            self.best_answer[answers] = yes < no
            return min(yes, no)
        chances = [float(node.chance(voice)) for voice in voices]
        yes = [each * chance for each, chance in zip(likelihoods, chances, strict=True)]
        no = [each * (1 - chance) for each, chance in zip(likelihoods, chances, strict=True)]
        return self._good_wins(answers + "y", yes) + self._good_wins(answers + "n", no)


class Plot:
    """The evil players of one game, once they have shown each other their cards."""

    def __init__(self, match: "TreeMatch") -> None:
        self.match = match
        self.cards: dict[int, str] = {}

    @cached_property
    def foresight(self) -> Foresight:
        table = _as_played(self.match)
        mordreds, morgana = (
            seats(seat for seat, card in self.cards.items() if card == role)
            for role in ("mordred", "morgana")
        )
        good, seers = table.everyone & ~seats(self.cards), seers_at(table)
        return _foresight(self.match, Scene(good, mordreds, morgana * ("percival" in seers), seers))


class Mimic(Patient):
    """Answers like a servant, and names the likeliest Merlin. It plots only for the shot."""

    def __init__(self, plot: Plot, view: View) -> None:
        super().__init__(view)
        self.plot = plot
        plot.cards[view.seat] = view.role

    def say(self, turn: Say) -> bool:
        return Good(self.plot.match.tree, self.view).say(turn)

    def name_merlin(self, good: Seats) -> int:
        answers = ""
        for turn, words in (event for event in self.view.public if isinstance(event, Said)):
            if isinstance(turn, Say):
                answers += "y" if words else "n"
            elif turn.topic == COIN:
                answers += "yn"[words]
        return self.plot.foresight.likeliest_merlin[answers]


class Best(Mimic):
    """Gives the answers that hurt most, and names the likeliest Merlin."""

    def say(self, turn: Say) -> bool:
        return self.plot.foresight.best_answer[turn.about]


class Careless(Evil):
    """Answers by a fair coin, fails every quest, and names Merlin at random."""

    def __init__(self, plot: Plot, view: View) -> None:
        super().__init__(view)

    def say(self, turn: Say) -> bool:
        return self.view.coins.random() < 0.5


OPPONENTS = {"best": Best, "mimic": Mimic, "random": Careless}


def opponents(table: Table) -> list[str]:
    """The best answers depend on who is evil, which Oberon does not know."""
    return [name for name in OPPONENTS if name != "best" or "oberon" not in table.roles]


@dataclass(frozen=True)
class TreeMatch(Refereed):
    """A tree, as text, against a named opponent."""

    table: Table
    text: str
    opponent: str
    kind = "avalon_talk_games"
    version = 1

    @property
    def tree(self) -> Tree:
        return read_shared(self.text, self.table)

    def play(self, seed: int) -> referee.Playthrough:
        tree = self.tree
        good, evil = partial(Good, tree), partial(OPPONENTS[self.opponent], Plot(self))
        return referee.play(self.table, agenda(self.table, tree), good, evil, seed)


@lru_cache(maxsize=8)
def _as_played(match: TreeMatch) -> Table:
    return as_played(match.table, match.tree)


@lru_cache(maxsize=1024)
def _foresight(match: TreeMatch, scene: Scene) -> Foresight:
    return Foresight(match.tree, scene)
