"""The mediator's plain moves, and the positions that they win whatever evil does.

A plain move aims each answer at those whom it is meant for: a lynch at a suspect, a check at a
player in doubt, a team at players who may all be good. The best move may be a decoy instead.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from ..game import GOOD, Game, Message
from .rulebook import LOST, WON, Belief, Menu, Rulebook, part, read_part, rulebook_of

WHOLE_TEAMS, PLAIN, ALL_MOVES = range(3)
"""Ever wider choices of moves. The first names all who may be good together, where it may."""


class PlainMoves:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self._is_sure: dict[Belief, bool] = {}
        self._plain = lru_cache(1 << 16)(self._plain)
        self._is_sure_alone = lru_cache(1 << 19)(self._is_sure_alone)

    def moves(self, belief: Belief, breadth: int, *, decoys: bool = False) -> Sequence[str]:
        """With `decoys`, claimants may get any order, which keeps a false one in the dark."""
        rulebook, first = self._rulebook, belief[0][1]
        if breadth == ALL_MOVES:
            return rulebook.all_moves(belief)
        teams = frozenset([rulebook.evil_seats(situation) for _, situation, _ in belief])
        menus = tuple(
            menu
            if decoys and read_part(menu[0])[0] != GOOD
            else self._whole(first, menu, teams)
            if breadth == WHOLE_TEAMS
            else self._plain(menu, teams)
            for menu in rulebook.menus(first)
        )
        return rulebook.moves(belief, menus)

    def _plain(self, menu: Menu, evil_teams: frozenset[frozenset[int]]) -> Menu:
        suspects, caught = frozenset.union(*evil_teams), frozenset.intersection(*evil_teams)

        def is_plain(answer: Message) -> bool:
            match self._rulebook.game.aims.get(answer.word):
                case "evil":
                    return suspects.issuperset(answer.seats)
                case "unknown":
                    return (suspects - caught).issuperset(answer.seats)
                case "good":
                    return any(evil.isdisjoint(answer.seats) for evil in evil_teams)
            return True

        return tuple([text for text in menu if is_plain(read_part(text)[1])]) or menu

    def _whole(self, situation: int, menu: Menu, teams: frozenset[frozenset[int]]) -> Menu:
        who, answer = read_part(menu[0])
        rulebook = self._rulebook
        if rulebook.game.aims.get(answer.word) != "good" or who != GOOD:
            return self._plain(menu, teams)
        everyone = set(range(rulebook.seats(situation)))
        wholes = sorted(Message.about(answer.word, *everyone - evil) for evil in teams)
        state = rulebook.state(situation)
        allowed = (each for each in wholes if rulebook.mediated.allows(state, each))
        return tuple([part(who, each) for each in allowed]) or self._plain(menu, teams)

    def wins_for_sure(self, situations: Iterable[int]) -> bool:
        situations = dict.fromkeys(map(self._rulebook.uncoloured, situations))
        if len(situations) > self._rulebook.game.most_sure_states:
            return False
        return all(map(self._is_sure_alone, situations)) and self._wins(situations)

    def _is_sure_alone(self, situation: int) -> bool:
        return self._wins([situation])

    def _wins(self, situations: Collection[int]) -> bool:
        known = self._rulebook.standard({(0, situation): 1 for situation in situations})[0]
        if (sure := self._is_sure.get(known)) is None:
            sure = self._is_sure[known] = self.safe_move(known) is not None
        return sure

    def safe_move(self, belief: Belief) -> str | None:
        """One that wins for sure, in a belief with no colours."""
        moves = self.moves(belief, WHOLE_TEAMS)
        return next((move for move in moves if self._is_safe(belief, move)), None)

    def _is_safe(self, belief: Belief, move: str) -> bool:
        seen = defaultdict(dict)
        for _, situation, _ in belief:
            steps = self._rulebook.outcomes(situation, move)
            if not steps or any(later == LOST for later, _ in steps):
                return False
            for later, heard in steps:
                if later != WON:
                    seen[heard][later] = None
        return all(map(self._wins, seen.values()))


_plain_moves_in = lru_cache(maxsize=1)(PlainMoves)


def plain_moves_of(game: Game) -> PlainMoves:
    """Kept by rulebook, since a new one for the same game does not know the old situations."""
    return _plain_moves_in(rulebook_of(game))
