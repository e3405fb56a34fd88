"""What a side is sure of against the best response to it, by playing the game in every way."""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from functools import partial
from random import Random

from ..game import Game
from ..mediator.gambit import count_seatings, seatings
from ..mediator.turns import Move
from ..strategies import Mind
from .dice import Dice, Rolling, every_way
from .moderator import Moment, News, Question, Referee, Side

PROBES = 100


class _Responder:
    """Tries all its moves. Its gist numbers its history, in which it forgets nothing."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[int, Hashable], int] = {}
        self._before: list[tuple[int, int]] = [(0, 0)]
        """For each history its parent, and among how many options it was chosen, or 0."""

    def _after(self, mind: Mind, event: Hashable, options: int = 0) -> Mind:
        number = self._numbers.setdefault((mind.gist or 0, event), len(self._before))
        if number == len(self._before):
            self._before.append((mind.gist or 0, options))
        return Mind(number, mind.labels)

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        return self._after(mind, news._replace(private=tuple(sorted(news.private.items()))))

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        move = {}
        for who, menu in question.menus.items():
            move[who] = dice.draw(menu)
            mind = self._after(self._after(mind, (who, tuple(menu))), move[who], len(menu))
        return move, mind

    def pauses(self, mind: Mind) -> Mind:
        return mind

    def most(self, wins: dict[int, Fraction]) -> Fraction:
        """Its best chance, given where it wins when it draws each move by lot."""
        best: dict[int, Fraction] = defaultdict(Fraction)
        for history in range(len(self._before) - 1, 0, -1):
            (parent, options), won = self._before[history], wins[history] + best[history]
            if options:
                best[parent] = max(best[parent], options * won)
            else:
                wins[parent] += won
        return wins[0]


class BestResponse:
    """To `side`, which is evil or else good."""

    def __init__(self, game: Game, side: Side, *, is_evil: bool, in_public: bool = False) -> None:
        self._responder, self._is_evil = _Responder(), is_evil
        good, evil = (self._responder, side) if is_evil else (side, self._responder)
        self._referee = Referee(game, good, evil, pauses_in_public=in_public)

    def plays(self) -> float:
        """About how many ways the game can go, by Knuth's random probes (Math. Comp. 29, 1975)."""
        referee, random, total = self._referee, Random(0).random, 0.0
        deals = sum(map(count_seatings, referee.deals)) / len(referee.deals)
        for _ in range(PROBES):
            referee.play(referee.deal(dice := Rolling(random)), dice)
            chance = 1.0
            for cuts, roll in dice.new:
                chance *= [*cuts, 1][roll] - [0, *cuts][roll]
            total += deals / chance
        return total / PROBES

    def good_win_chance(self) -> Fraction:
        referee, wins = self._referee, defaultdict[int, Fraction](Fraction)
        deals = (each for deal in referee.deals for each in seatings(deal))
        waiting = [(partial(referee.open, deal), Fraction(deal.chance)) for deal in deals]
        while waiting:
            reached: dict[Moment, Fraction] = defaultdict(Fraction)
            for play, reach in waiting:
                for moment, chance in every_way(play, reach):
                    if not isinstance(moment.state, bool):
                        reached[moment] += chance
                    elif moment.state == self._is_evil:
                        wins[(moment.good if self._is_evil else moment.evil).gist] += chance
            waiting = [(partial(referee.step, moment), reach) for moment, reach in reached.items()]
        most = self._responder.most(wins)
        return most if self._is_evil else 1 - most
