"""Strategies for a `reduced` game, played on the five real quests.

Good sends a guess, cut to size or padded, until it fails or until it has passed the quest that its
stage stands for. Evil takes only those quests for guesses, and lets the others pass.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from ..game import EVIL, GOOD, NOTHING, Message, Outcome, State
from ..mediator.turns import Move
from ..referee.dice import Dice
from ..referee.moderator import News, Question, Side
from ..referee.sides import ByLot, Honest
from ..strategies import Mind
from .game import ACCUSE, ASKED, CLEAR, FAIL, HOLDS, LOST, PASS, WON, Avalon, Board
from .lady import SEAT, TRUST, WAIVE, SeatedByEvil
from .oberon import CLAIMS, COIN, WHISPERED, LoneOberon
from .roles import ROLES
from .rules import LADY_AFTER, Table

SENT, OBERON, NAMED, FIRST_HOLDER = "sent", "oberon", "named", "first_holder"
"""A seat's tags: he is in the present guess, he is Oberon, Oberon's claim names him, or the Lady
began with him. Her tokens are tags too."""


class Progress(NamedTuple):
    """The gist of a side."""

    gist: Any = None
    """Of the side that plays the reduced game."""
    stage: int = 0
    quest: int = 0
    is_guessing: bool = False
    """Whether that side waits to hear what comes of a guess."""
    shortcut: str = ""
    """The word of the last one of `WithShortcuts` that good has taken."""


@dataclass(frozen=True)
class AsDealt(Avalon):
    """Evil players are told their very cards, even where a solver takes them for minions."""

    def deal(self, cards: tuple[str, ...], holder: int | None = None) -> Outcome:
        deal = super().deal(cards, holder)
        told = {seat: Message(card) for seat, card in enumerate(cards) if ROLES[card].is_evil}
        return deal._replace(private={**deal.private, **told})


class _OnQuests:
    """A seat's label is that in the reduced game, and its tags."""

    def __init__(self, table: Table, reduced: Avalon, side: Side) -> None:
        self._table, self._reduced, self._side = table, reduced, side

    def _is_stage(self, at: Progress) -> bool:
        """Whether the coming quest is the one that the stage stands for."""
        quest = self._table.quests[at.quest], self._table.fails[at.quest]
        return at.stage not in (WON, LOST) and self._reduced.stages[at.stage][:2] == quest

    def _tell(self, mind: Mind, news: News, dice: Dice) -> Mind:
        return _outer(mind, self._side.sees(_inner(mind), news, dice))

    def _ask(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        move, inner = self._side.chooses(_inner(mind), question, dice)
        return move, _outer(mind, inner)

    def _conclude(self, mind: Mind, news: News, dice: Dice) -> Mind:
        """Tell it what came of its guess."""
        stage, outcome = self._reduced.stages[mind.gist.stage], _outcome(news.public)
        mind = self._tell(
            mind, news if self._reduced.in_full else news._replace(public=outcome), dice
        )
        later = stage.passed if outcome == PASS else stage.failed
        return _with(_tagged(mind, SENT, ()), stage=later, is_guessing=False)

    def pauses(self, mind: Mind) -> Mind:
        return mind if mind.gist.is_guessing else _outer(mind, self._side.pauses(_inner(mind)))


class GoodOnQuests(_OnQuests):
    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        at = mind.gist or Progress()
        if news.kind == "turn" and news.phase == "cards":
            is_decided = self._is_stage(at) and self._reduced.stages[at.stage].passed != WON
            if at.shortcut != TRUST and (is_decided or _outcome(news.public) == FAIL):
                # It hears its guess only now, as no gist may name a seat at a pause.
                sent = News("turn", public=Message.about("send", *_seats(mind, SENT)))
                mind = self._conclude(self._tell(mind, sent, dice), news, dice)
            holder = _seats(mind, FIRST_HOLDER)
            if holder and at.quest + 1 == LADY_AFTER[0] and self._heeds_lady(at):
                mind = self._tell(mind, News("turn", public=Message.about(SEAT, *holder)), dice)
            return _with(mind, quest=at.quest + 1)
        if at.is_guessing or (news.phase in ("lady", "verdict") and not self._heeds_lady(at)):
            return mind
        if news.kind == "claims":
            return self._begin(mind, news, dice)
        if news.phase == "verdict" and news.public.marks and not self._may_stray(at):
            news = news._replace(public=CLEAR)  # He could have said that, and kept his cover.
        return self._tell(mind, news, dice)

    def _begin(self, mind: Mind, news: News, dice: Dice) -> Mind:
        """A simpler game may do without claims or the Lady, or learn only later who holds her."""
        is_late = isinstance(self._reduced, SeatedByEvil)
        heard = news._replace(
            public=news.public if self._reduced.lady and not is_late else NOTHING,
            private=news.private if "merlin" in self._reduced.cards else {},
        )
        mind = self._tell(mind, heard, dice)
        return _tagged(mind, FIRST_HOLDER, news.public.seats) if is_late else mind

    def _may_stray(self, at: Progress) -> bool:
        return self._reduced.is_used_after(at.stage)

    def _heeds_lady(self, at: Progress) -> bool:
        return bool(self._reduced.lady) and not at.shortcut

    def _examine(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        if self._heeds_lady(mind.gist):
            move, mind = self._ask(mind, question, dice)
            if move[GOOD] == WAIVE:
                mind = _with(
                    self._tell(mind, News("turn", public=WAIVE), dice), shortcut=WAIVE.word
                )
            elif move[GOOD].word == TRUST:
                mind = _guessing(mind, move[GOOD])
            else:
                return move, mind
        return ByLot().chooses(mind, question, dice)

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        if question.phase == "lady":
            return self._examine(mind, question, dice)
        if question.phase != "team":
            return self._ask(mind, question, dice)
        if not mind.gist.is_guessing:
            mind = self._guess(mind, dice)
        guess = _seats(mind, SENT)
        size = self._table.quests[mind.gist.quest]
        if size <= len(guess):
            team = dice.draw(list(combinations(guess, size)))
        else:
            others = [seat for seat in range(len(mind.labels)) if seat not in guess]
            team = *guess, *dice.draw(list(combinations(others, size - len(guess))))
        return {GOOD: Message.about("send", *team)}, mind

    def _guess(self, mind: Mind, dice: Dice) -> Mind:
        menus = self._reduced.questions(State(Board(mind.gist.stage), mind.labels))
        move, mind = self._ask(mind, Question("move", menus), dice)
        if isinstance(self._reduced, SeatedByEvil):
            stage = self._reduced.stage_for(mind.gist.stage, move[GOOD])
            if stage != mind.gist.stage:
                mind = _with(mind, stage=stage, shortcut=WAIVE.word)
        return _guessing(mind, move[GOOD])


class EvilOnQuests(_OnQuests):
    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        at = mind.gist or Progress()
        if news.kind == "deal":
            cards = {seat: self._card(told) for seat, told in news.private.items()}
            news = news._replace(private=cards)
        if news.kind != "turn" or news.phase not in ("team", "cards"):
            return self._tell(mind, news, dice)
        if news.phase == "cards":
            return _with(
                self._conclude(mind, news, dice) if at.is_guessing else mind, quest=at.quest + 1
            )
        if self._is_idle(at):
            news = news._replace(public=Message("send"))
        elif not self._is_stage(at):
            return mind
        return _with(self._tell(mind, news, dice), is_guessing=True)

    def _is_idle(self, at: Progress) -> bool:
        """Whether the stage has an empty team, and so stands for a quest that evil lets pass."""
        return at.stage not in (WON, LOST) and not self._reduced.stages[at.stage].size

    def _card(self, card: Message) -> Message:
        """As the reduced game tells it."""
        cards = self._table.cards
        return self._reduced.deal(cards).private[cards.index(card.word)]

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        at = mind.gist
        if question.phase == "verdict" and not self._reduced.is_used_after(at.stage):
            question = question._replace(menus={EVIL: question.menus[EVIL][:2]})
        if question.phase != "cards":
            return self._ask(mind, question, dice)
        fewest = {_outcome(cards): cards for cards in reversed(question.menus[EVIL])}
        if not at.is_guessing:  # Once good has guessed right, there is nothing to lose by failing.
            return {EVIL: fewest.get(FAIL if at.stage == WON else PASS, fewest[PASS])}, mind
        can_fail = FAIL in fewest and not self._is_idle(at)
        answer, mind = self._answer(mind, Board(at.stage, "cards", can_fail), dice)
        return {EVIL: fewest[answer]}, mind

    def _answer(self, mind: Mind, board: Board, dice: Dice) -> tuple[Message, Mind]:
        """To a question of the reduced game that names no seat."""
        state = State(board, ())
        habits = {EVIL: self._reduced.habits(state, EVIL)}
        move, mind = self._ask(
            mind, Question("move", self._reduced.questions(state), "", habits), dice
        )
        return move[EVIL], mind


class EvilWithOberon(EvilOnQuests):
    """The plotters play a `LoneOberon`, and Oberon follows its rule. Neither hears of the other."""

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        if news.kind == "deal":
            plotters = {seat: card for seat, card in news.private.items() if card.word != OBERON}
            mind = super().sees(mind, news._replace(private=plotters), dice)
            mind = _tagged(mind, HOLDS, news.public.seats)
            return _tagged(mind, OBERON, news.private.keys() - plotters)
        if news.kind == "turn" and news.phase == "team":
            mind = _tagged(mind, SENT, news.public.seats)
        elif news.kind == "turn" and news.phase == "lady":
            mind = _tagged(mind, ASKED, news.public.seats)
        elif news.kind == "turn" and news.phase == "verdict":
            mind, news = _tagged(mind, HOLDS, _seats(mind, ASKED)), news._replace(public=WHISPERED)
        elif news.kind == "turn" and news.phase == "cards" and self._ends_guessing(mind, news):
            marks = {seat: tag for tag in (NAMED, OBERON) for seat in _seats(mind, tag)}
            news = news._replace(public=Message.marking(news.public.word, marks))
        return super().sees(mind, news, dice)

    def _ends_guessing(self, mind: Mind, news: News) -> bool:
        has_passed = mind.gist.is_guessing and _outcome(news.public) == PASS
        return has_passed and self._reduced.stages[mind.gist.stage].passed == WON

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        [oberon] = _seats(mind, OBERON)
        if question.kind == "claim":
            claim = NOTHING
            if isinstance(self._reduced, LoneOberon) and self._reduced.may_claim:
                coin, mind = self._answer(mind, COIN, dice)
                mind = self._tell(mind, News("turn"), dice)
                merlins = [each for each in question.menus[oberon] if each.word == "merlin"]
                claim = dice.draw(merlins) if coin == CLAIMS else NOTHING
            lies, mind = self._ask(_tagged(mind, NAMED, claim.seats), question, dice)
            return {**lies, oberon: claim}, mind
        if question.phase == "verdict":
            question = question._replace(menus={EVIL: question.menus[EVIL][:2]})
            if oberon in _seats(mind, HOLDS):
                return ByLot().chooses(mind, question, dice)
        if question.phase != "cards" or not mind.gist.is_guessing:
            return super().chooses(mind, question, dice)
        cards, own = question.menus[EVIL], oberon in _seats(mind, SENT)
        if self._is_idle(mind.gist):
            return {EVIL: cards[0]}, mind
        answer, mind = self._answer(
            mind, Board(mind.gist.stage, "cards", len(cards) - 1 - own), dice
        )
        return {EVIL: cards[int(answer.word) + own]}, mind


class HonestWithTheLady(Honest):
    """Its labels say who is evil, and its gist whether the player who is to be examined is."""

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        if news.kind == "deal":
            return Mind(None, tuple([seat in news.private for seat in range(len(mind.labels))]))
        if news.kind == "turn" and news.phase == "lady":
            return mind._replace(gist=mind.labels[news.public.seats[0]])
        return mind

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        if question.phase == "verdict":
            return {EVIL: ACCUSE if mind.gist else CLEAR}, mind._replace(gist=None)
        return super().chooses(mind, question, dice)


def _guessing(mind: Mind, guess: Message) -> Mind:
    shortcut = TRUST if guess.word == TRUST else mind.gist.shortcut
    return _with(_tagged(mind, SENT, guess.seats), is_guessing=True, shortcut=shortcut)


def _seats(mind: Mind, tag: str) -> list[int]:
    return [seat for seat, (_, *tags) in enumerate(mind.labels) if tag in tags]


def _tagged(mind: Mind, tag: str, seats: Collection[int]) -> Mind:
    """With a tag on these seats alone."""
    labels = (
        (label, *(each for each in tags if each != tag), *[tag] * (seat in seats))
        for seat, (label, *tags) in enumerate(mind.labels)
    )
    return mind._replace(labels=tuple(labels))


def _outcome(cards: Message) -> Message:
    return Message(cards.word.partition("=")[0])


def _inner(mind: Mind) -> Mind:
    if mind.gist is None:
        return mind
    return Mind(mind.gist.gist, tuple([label[0] for label in mind.labels]))


def _outer(before: Mind, inner: Mind) -> Mind:
    tags = (label[1:] if label else () for label in before.labels)
    labels = tuple([(label, *own) for label, own in zip(inner.labels, tags, strict=True)])
    return Mind((before.gist or Progress())._replace(gist=inner.gist), labels)


def _with(mind: Mind, **changes: Any) -> Mind:
    return mind._replace(gist=mind.gist._replace(**changes))
