"""The referee. He knows the whole state, and tells each side only what it may see.

Good players tell their side in private what they learn, and do as it says: that side is the
mediator. It cannot tell them from evil players who claim a card. Evil shares all that it knows.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol, TypeVar

from ..game import GOOD, NOTHING, Game, Message, Outcome, Questions, State
from ..mediator.opening import openings_of
from ..mediator.silence import Convention, Past, Silence
from ..mediator.turns import (
    Mediated,
    Move,
    empty_seats,
    signed,
    unsigned,
    with_claims,
    without_claims,
)
from ..strategies import Mind
from .dice import Dice

CACHED = 1 << 16
Held = TypeVar("Held")


class News(NamedTuple):
    """What a side learns at one time."""

    kind: Literal["deal", "agreed", "claims", "orders", "answers", "turn", "reports", "left"]
    private: Mapping[int, Message] = {}
    """What each seat is dealt, claims, is ordered, answers, learns in a turn or reports."""
    public: Message = NOTHING
    """With the claims, it is the log of all that has been shown."""
    phase: str = ""
    """The turn's, which all know."""
    left: tuple[int, ...] = ()
    """The seats that are empty after it."""


class Question(NamedTuple):
    """All that a side must decide at one time."""

    kind: Literal["convention", "claim", "move", "report"]
    menus: Questions
    """A claim or report of `NOTHING` is to keep silent."""
    phase: str = ""
    habits: Mapping[int, Sequence[Message]] = {}
    """What evil's moves are where it has no plan."""
    left: tuple[int, ...] = ()
    """At the claims, the seats that are empty."""


class Side(Protocol):
    """It has no state but its `Mind`, which it is always handed."""

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind: ...

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        """The good side is asked after each pause, even if it has no menu."""
        ...

    def pauses(self, mind: Mind) -> Mind:
        """Before the good side's next move. From here on its gist names no seat, if it can."""
        ...


class Moment(NamedTuple):
    """A game at a pause, or whether good has won it."""

    state: State | bool
    good: Mind
    evil: Mind


class Referee:
    def __init__(
        self, game: Game, good: Side, evil: Side, *, pauses_in_public: bool = False
    ) -> None:
        self.game, self.good, self.evil = game, good, evil
        self.mediated = Mediated(game, pauses_in_public=pauses_in_public)
        self.silence, self.deals = Silence(game), list(game.deals())
        self.menus = lru_cache(CACHED)(self.mediated.menus)
        self.pauses = lru_cache(CACHED)(self.mediated.pauses)
        self.questions = lru_cache(CACHED)(game.questions)
        self.habits = lru_cache(CACHED)(game.habits)
        self.outcomes = lru_cache(CACHED)(self.outcomes)
        self.stories = lru_cache(1 << 10)(self.stories)

    def outcomes(self, state: State, answers: tuple[tuple[int, Message], ...]) -> list[Outcome]:
        return self.mediated.outcomes(state, dict(answers))

    def stories(self, state: State, public: Message) -> Questions:
        stories = openings_of(self.game).stories_in(state, public).items()
        return {seat: [NOTHING, *map(unsigned, told)] for seat, told in stories}

    def deal(self, dice: Dice) -> Outcome:
        """With the seats not yet shuffled."""
        return dice.draw(self.deals, [deal.chance for deal in self.deals])

    def open(self, deal: Outcome, dice: Dice, log: list[News] | None = None) -> Moment:
        """Up to the first claims. A `log` gets all that happens, seen or not."""
        state, past = self.silence.dealt(deal)
        blank = Mind(None, (None,) * len(state.seats))
        return _Sitting(self, Moment(state, blank, blank), dice, log).open(deal, past)

    def step(self, moment: Moment, dice: Dice, log: list[News] | None = None) -> Moment:
        """Up to the next pause."""
        return _Sitting(self, moment, dice, log).step()

    def play(self, deal: Outcome, dice: Dice, log: list[News] | None = None) -> bool:
        """Whether good wins."""
        moment = self.open(deal, dice, log)
        while not isinstance(moment.state, bool):
            moment = self.step(moment, dice, log)
        return moment.state


class _Sitting:
    """The play from one moment to the next."""

    def __init__(
        self, referee: Referee, moment: Moment, dice: Dice, log: list[News] | None
    ) -> None:
        self._referee, self._game, self._dice = referee, referee.game, dice
        self._state, self._good, self._evil = moment
        self._log = [] if log is None else log

    def open(self, deal: Outcome, past: Past) -> Moment:
        state, silence, dice = self._state, self._referee.silence, self._dice
        assert isinstance(state, State)
        cards = dict.fromkeys(past.cards, Message("evil")) | dict(deal.private)
        self._show(News("deal", cards, deal.public), state)
        agreed = self._convention() if self._game.is_silent(state) else ()
        while self._game.is_silent(state):
            draws = silence.draws(state, self._referee.questions(state), past)
            draws = [draw for draw in draws if draw.needs.issubset(agreed)]
            draw = dice.draw(draws, [each.chance for each in draws])
            outcome = self._turn(state, draw.answers)
            if isinstance(outcome.state, bool):
                return self._until(outcome.state)
            state, past = outcome.state, silence.after(state, past, draw, outcome)
        left = empty_seats(state)
        lies = self._ask_evil(
            Question("claim", self._referee.stories(state, past.public), left=left)
        )
        claims = {seat: log for seat, log in past.logs.items() if seat not in left} | _said(lies)
        self._tell_good(News("claims", dict(sorted(claims.items())), past.public, left=left))
        reports = tuple(signed(seat, claim) for seat, claim in claims.items())
        return self._until(silence.broken(state, reports))

    def _convention(self) -> Convention:
        conventions = {Message(",".join(it)): it for it in openings_of(self._game).conventions}
        agreed = self._ask_good(Question("convention", {GOOD: list(conventions)}))
        self._log.append(News("agreed", agreed))
        return conventions[agreed[GOOD]]

    def step(self) -> Moment:
        referee, state = self._referee, self._state
        assert isinstance(state, State)
        plain, phase = without_claims(state), self._game.phase(state.board)
        move = self._ask_good(Question("move", referee.menus(state), phase))
        orders = {seat: order for seat, order in move.items() if seat != GOOD}
        self._log.append(News("orders", move, phase=phase))
        overheard = News("orders", self._of_evil(plain, orders), phase=phase)
        self._evil = referee.evil.sees(self._evil, overheard, self._dice)
        while True:
            outcome = self._turn(plain, self._obeyed(plain, move))
            if isinstance(outcome.state, bool):
                return self._until(outcome.state)
            self._hear_reports(state, plain, outcome)
            state, plain, move = with_claims(outcome.state, state), outcome.state, {}
            if referee.pauses(state):
                return self._until(state)

    def _obeyed(self, state: State, move: Move) -> Move:
        """A good player who may not do as he is told draws among what he may do."""
        return {
            who: move[who]
            if who in move and self._game.allows(state, who, move[who])
            else self._dice.draw(allowed)
            for who, allowed in self._referee.questions(state).items()
            if not self._referee.mediated.is_evil(state, who)
        }

    def _turn(self, state: State, obeyed: Move) -> Outcome:
        referee, phase = self._referee, self._game.phase(state.board)
        menus = {who: menu for who, menu in referee.questions(state).items() if who not in obeyed}
        habits = {who: referee.habits(state, who) for who in menus}
        answers = {**obeyed, **self._ask_evil(Question("move", menus, phase, habits))}
        self._log.append(News("answers", answers, phase=phase))
        outcomes = referee.outcomes(state, tuple(answers.items()))
        outcome = self._dice.draw(outcomes, [each.chance for each in outcomes])
        self._show(News("turn", outcome.private, outcome.public, phase), state)
        return outcome

    def _hear_reports(self, state: State, plain: State, outcome: Outcome) -> None:
        phase, left = self._game.phase(state.board), empty_seats(outcome.state)
        cards = {at: it.card for at, it in enumerate(state.seats) if it and it.card is not None}
        liars = self._of_evil(plain, cards).items()
        stories = {seat: self._game.might_learn(plain, seat, card) for seat, card in liars}
        lies = self._ask_evil(Question("report", stories, phase, stories))
        told = {seat: lies.get(seat) or outcome.private.get(seat, NOTHING) for seat in cards}
        self._tell_good(News("reports", _said(told), phase=phase, left=left))
        self._evil = self._referee.evil.sees(self._evil, News("left", left=left), self._dice)

    def _show(self, news: News, state: State) -> None:
        """Good learns what is private only from claims and reports."""
        referee, dice = self._referee, self._dice
        self._log.append(news)
        self._good = referee.good.sees(self._good, news._replace(private={}), dice)
        seen = news._replace(private=self._of_evil(state, news.private))
        self._evil = referee.evil.sees(self._evil, seen, dice)

    def _tell_good(self, news: News) -> None:
        self._log.append(news)
        self._good = self._referee.good.sees(self._good, news, self._dice)

    def _ask_good(self, question: Question) -> Move:
        move, self._good = self._referee.good.chooses(self._good, question, self._dice)
        return move

    def _ask_evil(self, question: Question) -> Move:
        if not question.menus:
            return {}
        move, self._evil = self._referee.evil.chooses(self._evil, question, self._dice)
        return move

    def _of_evil(self, state: State, by_seat: Mapping[int, Held]) -> dict[int, Held]:
        return {at: it for at, it in by_seat.items() if self._game.is_evil(state.seats[at])}

    def _until(self, state: State | bool) -> Moment:
        if isinstance(state, bool):
            return Moment(state, self._good, self._evil)
        referee = self._referee
        return Moment(state, referee.good.pauses(self._good), referee.evil.pauses(self._evil))


def _said(messages: Move) -> dict[int, Message]:
    return {seat: message for seat, message in messages.items() if message != NOTHING}
