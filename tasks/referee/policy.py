"""A policy: a class of the user's own that plays one side.

>>> class LynchTheFirst:
...     def choose(self, view):
...         return view.moves[0]
"""

import traceback
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf
from numbers import Rational, Real
from pathlib import PurePath
from typing import Any, Protocol, TypeAlias

from ..contract import Refused
from ..game import NOTHING, Message
from ..mediator.turns import Move
from ..strategies import Mind
from .dice import Dice
from .moderator import News, Question
from .story import Asked, Story

Answer: TypeAlias = Message | str | Iterable[Message | str] | Mapping[Any, Fraction | float]
"""A move or its text; some of these, to draw from by lot; or a weight for each."""


@dataclass(frozen=True)
class View(Asked):
    """What a policy is shown."""

    moves: Sequence[Message]
    story: Story = field(compare=False, repr=False)

    @cached_property
    def options(self) -> dict[str, Message]:
        """The moves by their text."""
        return {self.story.option(self, move): move for move in self.moves}

    @property
    def text(self) -> str:
        """The same in the players' words, as a prompt for a language model."""
        return self.story.prompt(self, self.options)


class Policy(Protocol):
    """It is made anew for each decision, as the view holds all that it may remember."""

    def choose(self, view: View) -> Answer: ...


class Following:
    """The side that follows a policy. Its gist is its history."""

    def __init__(self, policy: type[Policy], story: Story, *, is_exact: bool = False) -> None:
        """For an exact result, it must be a function of the view."""
        self._policy, self._story = policy, story
        self._weights = lru_cache(1 << 16)(self._repeatable) if is_exact else self._ask

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        return mind._replace(gist=self._story.observed(mind.gist or (), news))

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        move, history = {}, mind.gist or ()
        for who, menu in question.menus.items():
            seat = who if who >= 0 else None
            view = View(history, question.kind, question.phase, seat, tuple(menu), self._story)
            move[who] = menu[0] if len(menu) == 1 else dice.draw_from(self._weights(view))
            history = self._story.observed(history, self._own(question, {who: move[who]}))
        return move, mind._replace(gist=history)

    def _own(self, question: Question, move: Move) -> News:
        said = {who: message for who, message in move.items() if message != NOTHING}
        match question.kind:
            case "convention":
                return News("agreed", said)
            case "claim":
                return News("claims", said)
            case "report":
                return News("reports", said, phase=question.phase)
        return News(
            "answers" if self._story.side == "evil" else "orders", move, phase=question.phase
        )

    def pauses(self, mind: Mind) -> Mind:
        return mind

    def _repeatable(self, view: View) -> dict[Message, Any]:
        if (weights := self._ask(view)) != self._ask(view):
            raise Refused(
                f"{self._policy.__name__}.choose gave two answers to one view: return the moves "
                "that it draws from, and leave the draw to the referee"
            )
        return weights

    def _ask(self, view: View) -> dict[Message, Any]:
        try:
            answers = _weighed(self._policy().choose(view))
        except Exception as error:  # A sweep keeps no traceback, so the message must say where.
            raise Refused(f"{self._policy.__name__} {_failure(error)}") from error
        weights: dict[Message, Any] = dict.fromkeys(view.moves, 0)
        for answer, weight in answers:
            if not isinstance(weight, Real) or not 0 <= float(weight) < inf:
                raise self._refusal(f"the weight {weight!r}", view)
            weights[self._move(answer, view)] += (
                weight if isinstance(weight, Rational) else float(weight)
            )
        if not any(weights.values()):
            raise self._refusal("no move", view)
        return {move: weight for move, weight in weights.items() if weight}

    def _move(self, answer: object, view: View) -> Message:
        if isinstance(answer, Message) and answer in view.moves:
            return answer
        if isinstance(answer, str):
            by_text = {_bare(text): move for text, move in view.options.items()}
            if _bare(answer) in by_text:
                return by_text[_bare(answer)]
        raise self._refusal(repr(str(answer) if isinstance(answer, Message) else answer), view)

    def _refusal(self, answer: str, view: View) -> Refused:
        return Refused(
            f"{self._policy.__name__}.choose gave {answer:.200}: return one of view.moves or its "
            f"text, a list of them, or a dict of weights. Here: {'; '.join(view.options):.400}"
        )


def _weighed(answer: Answer) -> list[tuple[Any, Any]]:
    if isinstance(answer, Mapping):
        return list(answer.items())
    is_one = isinstance(answer, Message | str) or not isinstance(answer, Iterable)
    return [(each, 1) for each in ([answer] if is_one else answer)]


def _failure(error: Exception) -> str:
    """With the last line that was run of the policy's own file."""
    frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename != __file__]
    own = [it for it in frames if it.filename == frames[0].filename]
    where = f" at line {own[-1].lineno} of {PurePath(own[-1].filename).name}" if own else ""
    return f"raised {type(error).__name__}{where}: {error}"


def _bare(text: str) -> str:
    """As a language model might write it: in any case, with a bullet, quotes or a full stop."""
    return " ".join(text.lower().split()).strip("-*`'\". ")
