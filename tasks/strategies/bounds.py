"""The strategies of a `bounds` certificate."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..bounds import named
from ..bounds.habits import Plotter, chances
from ..bounds.hashing import mix_all, name_of
from ..bounds.knowledge import ATTACKS
from ..bounds.knowledge import NOTHING as NO_NOTES
from ..bounds.steps import first_seat, opening_key
from ..bounds.strategies import Controller, Habits
from ..bounds.worlds import CLASS, EVIL, FIRST_SEAT, SEAT, WHO, Codes
from ..contract import Json
from ..game import SEATS, Game, Message
from ..mediator.brief import Brief
from ..mediator.opening import openings_of
from ..mediator.silence import Convention, Reports, card_of
from ..mediator.symmetry import EMPTY, Colouring, Script, arrangements, moved
from ..mediator.turns import SIGNATURE, Event, Mediated, Step, signed, signer, unsigned
from .interface import (
    Choice,
    Evil,
    Heard,
    Mediator,
    Mind,
    by_label,
    labelled,
    roots_of,
    with_places,
)


def read(game: Game, certificate: Json) -> tuple[Mediator | None, Evil | None]:
    upper_game, habits = game.upper_game(), certificate["evil"]
    evil = Habitual(upper_game, Habits.read(habits)) if upper_game and habits else None
    return certificate["mediator"] and Controlled(game, certificate["mediator"]), evil


class Controlled(Mediator):
    """Its gist is a plan and its labels are classes. A choice has its action instead, and each
    label with the seat's place in that action's move, or 0.
    """

    pauses_in_public = True

    def __init__(self, game: Game, written: Json) -> None:
        self.mediated = Mediated(game, pauses_in_public=True)
        self._is_brief = written["is_brief"]
        self._codes = Codes(Brief(game) if self._is_brief else game)
        self._controller = Controller.read(written, self._codes)
        self._links = {name: link for link, name in enumerate(self._controller.links.tolist())}
        self._conventions = openings_of(self._codes.game).conventions

    def conventions(self) -> Mapping[Convention, Fraction]:
        return {self._conventions[action]: chance for action, chance in self._actions(0).items()}

    def _actions(self, plan: int) -> dict[int, Fraction]:
        first, end = self._controller.first[plan : plan + 2].tolist()
        weights = self._controller.weights[first:end].tolist()
        return {at: Fraction(each, sum(weights)) for at, each in enumerate(weights, first) if each}

    def _link(self, action: int, heard: int) -> tuple[int, list[int]] | None:
        """The next plan, and what each class becomes."""
        link = self._links.get(int(mix_all(np.array([action]), np.array([heard]))[0]))
        if link is None:
            return None
        return int(self._controller.plans[link]), self._controller.classes[link].tolist()

    def opening(
        self, convention: Convention, public: Message, reports: Reports, left: Sequence[int]
    ) -> Mapping[Mind, Fraction]:
        if self._is_brief:
            cards = ((signer(report), card_of(report)) for report in reports)
            reports = tuple(signed(seat, Message(card)) for seat, card in cards if card)
        seats = self._codes.seats
        key, roots = roots_of(seats, public, reports, left)
        if (link := self._link(self._conventions.index(convention), name_of(key))) is None:
            return {Mind(None, (None,) * seats): Fraction(1)}
        minds: dict[Mind, Fraction] = defaultdict(Fraction)
        for colouring, order in roots:
            ways = arrangements(colouring, labelled(seats, zip(order, link[1], strict=False)))
            for labels in ways:
                minds[Mind(link[0], labels)] += Fraction(1, len(roots) * len(ways))
        return minds

    def moves(self, mind: Mind) -> Sequence[Choice]:
        if mind.gist is None:
            return []
        seats, choices = by_label(mind), []
        for action, chance in self._actions(mind.gist).items():
            move = self._controller.moves[action].tolist()
            places = {place for part in move for place in (part & SEAT, part >> WHO & SEAT)}
            labels = (
                (seat, (mind.labels[seat], place * (place in places)))
                for place, seat in enumerate(seats, start=1)
            )
            orders = with_places(self._codes.orders(move), seats)
            choices.append(Choice(chance, orders, Mind(action, labelled(len(mind.labels), labels))))
        return choices

    def after(self, mind: Mind, heard: Heard, left: Sequence[int]) -> Mind:
        by_place = {label[1]: seat for seat, label in enumerate(mind.labels) if label and label[1]}
        others = (seat for seat in by_label(mind) if not mind.labels[seat][1])
        places = range(1, len(by_label(mind)) + 1)
        seats = [by_place[place] if place in by_place else next(others) for place in places]
        if self._is_brief:
            heard = tuple((public, *_bare(reports)) for public, *reports in heard)
        step = Step(True, heard=tuple(_among(seats, turn) for turn in heard))
        words = {seat: mind.labels[seat][0] << CLASS for seat in seats}
        move = self._controller.moves[mind.gist].tolist()
        [later] = named.after(self._codes, [0] * FIRST_SEAT, words, move, [step], left, NO_NOTES)
        plan, classes = self._link(mind.gist, later.heard) or (None, ())
        labels = ((seat, classes[word >> CLASS]) for seat, word in later.words.items() if classes)
        return Mind(plan, labelled(len(mind.labels), labels))


def _bare(reports: Sequence[Message]) -> list[Message]:
    """As `Brief` tells them."""
    return [signed(signer(report), Message(report.word)) for report in reports if report.word]


def _among(seats: Sequence[int], messages: Sequence[Message]) -> tuple[Message, ...]:
    places = labelled(len(SEATS), zip(seats, range(len(seats)), strict=True))
    return tuple([moved(message, places) for message in messages])


class Habitual(Evil):
    """Its gist is a world's first columns, and its labels are the seats' words with its notes."""

    pauses_in_public = True

    def __init__(self, game: Game, habits: Habits) -> None:
        super().__init__(game)
        self._codes, self._plotter = Codes(game), Plotter(habits)

    def _weight(self, script: Script) -> int:
        return int(self._plotter.weights(np.array([opening_key(script)]))[0])

    def _lies(self, script: Script) -> Mapping[str, int]:
        return self._all_lies.get(opening_key(script), {})

    @cached_property
    def _all_lies(self) -> dict[int, dict[str, int]]:
        openings, found = openings_of(self.game), defaultdict(dict)
        for script in map(openings.script, self._plotter.lies(openings)):
            found[opening_key(script[:-1])][script[-1].key] = self._weight(script)
        return found

    def _first_mind(self, script: Script, colouring: Colouring, deal: Event) -> Mind:
        evil = {at for told in deal.messages for at, mark in told.marks if mark[:1] == SIGNATURE}
        seated = [seat for seat, colour in enumerate(colouring) if colour != EMPTY]
        seats = [first_seat(at, SEATS.index(colouring[at]), EVIL * (at in evil)) for at in seated]
        words = dict(zip(seated, seats, strict=True))
        return self._mind((0, *[opening_key(script)] * 2), words, len(colouring))

    def _weights(
        self, mind: Mind, events: Sequence[Event], options: Sequence[Event]
    ) -> Sequence[int]:
        later = self._after(mind, [(*events, option) for option in options])
        recalled = self._plotter.weights(np.array([each.key for each in later]))
        noted = self._plotter.weights(np.array([each.habit for each in later]))
        return chances(0 * noted, 0 * noted + 1, recalled, noted)[0].tolist()

    def after(self, mind: Mind, events: Sequence[Event]) -> Mind:
        [later] = self._after(mind, [events])
        return self._mind(later.columns, later.words, len(mind.labels))

    def _after(self, mind: Mind, lines: Sequence[Sequence[Event]]) -> list[named.Later]:
        """The lines differ in their last events alone."""
        words = {seat: word for seat, word in enumerate(mind.labels) if word is not None}
        seats, first = list(words), lines[0][0]
        overhears = not first.options and SIGNATURE in str(first.messages[0])
        orders = _among(seats, first.messages) if overhears else ()
        move = [self._codes.part(signer(order), unsigned(order)) for order in orders]
        steps = []
        for line in lines:
            events = [it._replace(messages=_among(seats, it.messages)) for it in line[overhears:]]
            shown = tuple(it.messages[:1] for it in events if it.messages and not it.options)
            steps.append(Step(True, tuple(events), shown))
        left = {seat for event in lines[0] for seat in event.left}
        return named.after(self._codes, mind.gist, words, move, steps, list(left), ATTACKS)

    def _mind(self, columns: Sequence[int], words: Mapping[int, int], seats: int) -> Mind:
        # In classes of their own, the seats keep their order.
        ordered = (at << CLASS | word % (1 << CLASS) for at, word in enumerate(words.values()))
        [world] = self._plotter.remembered(np.array([[*columns, *ordered]])).tolist()
        notes = (word % (1 << CLASS) for word in world[FIRST_SEAT:])
        return Mind(tuple(world[:FIRST_SEAT]), labelled(seats, zip(words, notes, strict=True)))
