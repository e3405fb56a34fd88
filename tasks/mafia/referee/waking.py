"""Putting the rules' questions to the players, and telling them what they learn.

In a classic village the referee is lenient, as the fast paths are. He wakes the roles in turn, so a
blocked player is told so and names nobody, and a cop has his answer at once. Anyone may rest.
"""

from collections.abc import Mapping, Sequence

from ...game import EVIL, NOTHING, REST, Message
from ..choices import kill
from ..night import Act, Night
from ..state import seated
from . import events
from .deck import WAKING_ORDER
from .events import Seat
from .opponents import Mafioso
from .table import Table, legal


def ask(table: Table) -> dict[int, Message]:
    """The answers to any turn but the lynch."""
    state, choices = table.state, table.game.choices
    answers, blocks = {}, []
    if state.board.phase == "night" and (victims := choices.victims(state)):
        answers[EVIL] = _ask_the_mafia(table, victims)
    asked = choices.of_seats(state)
    for seat in sorted(asked, key=lambda seat: WAKING_ORDER[table.roles[seat].ability]):
        if table.deck.is_lenient:
            answers[seat] = _ask_leniently(table, seat, asked[seat], blocks)
        else:
            answers[seat] = _ask(table, seat, asked[seat])
    return answers


def _ask_the_mafia(table: Table, victims: Sequence[Seat]) -> Message:
    choices, mafia = table.game.choices, table.mafia
    boss = table.players[mafia[0]]
    assert isinstance(boss, Mafioso)
    victim = boss.attack(victims)
    if victim is None and choices.may_spare:
        table.tell(events.Remark("The mafia stay at home."), mafia)
        return REST
    victim = legal(victim, victims)
    carriers = choices.carriers(table.state, victim)
    carrier = legal(boss.carrier(carriers), carriers) if carriers else None
    table.tell(events.Attack(victim, carrier), mafia)
    return kill(victim, carrier)


def _ask(table: Table, seat: Seat, options: Sequence[Message]) -> Message:
    """The target is drawn for one who must act and names none, or who cannot choose yet."""
    player = table.players[seat]
    may_rest = table.deck.is_lenient or options[0] == REST
    for use in options[:2]:  # Those without a target come first.
        if not use.marks and use != REST and (player.uses(use.word) or not may_rest):
            table.confide(events.Aim(seat, use.word, None), seat)
            return use
    if not (aims := {use.marks[0][0]: use for use in options if use.marks}):
        return REST
    allowed, word = tuple(aims), next(iter(aims.values())).word
    target = player.shoot(allowed) if word == "shoot" else player.aim(allowed)
    if target is None and may_rest:
        return REST
    if target is None or _aims_blindly(table, seat):
        target = table.dice.choice(allowed)
    table.confide(events.Aim(seat, word, legal(target, aims)), seat)
    return aims[target]


def _aims_blindly(table: Table, seat: Seat) -> bool:
    is_silent = table.game.is_silent(table.state) and not table.deck.is_lenient
    return is_silent and not table.game.is_evil(table.state.seats[seat])


def _ask_leniently(
    table: Table, seat: Seat, options: Sequence[Message], blocks: list[Act]
) -> Message:
    ability = table.roles[seat].ability
    intended = Act(ability, seat, None)
    if (
        any(block.target == seat for block in blocks)
        and intended not in Night(table.roles, [*blocks, intended]).done
    ):
        table.confide(events.Blocked(seat), seat)
        return REST
    answer = _ask(table, seat, options)
    for target in answer.seats:
        act = Act(ability, seat, target)
        if ability == "block":
            blocks.append(act)
        elif ability == "check":
            result, _ = Night(table.roles, [act]).result(act, None)
            table.confide(events.Checked(target, result == "innocent"), seat)
    return answer


def tell_results(table: Table, private: Mapping[int, Message]) -> None:
    """What the step from the table's state shows single players."""
    answers = {}
    if table.state.board.phase == "dawn":
        if table.deck.is_lenient:
            return
        night = table.game.night_of(seated(table.state))
        for actor in dict.fromkeys(act.actor for act in night.acts if act not in night.done):
            table.tell(events.Remark(f"P{actor} was blocked."), ())
        answers = {act.actor: _answer(act) for act in night.acts if act.word != "kill"}
    for seat, news in private.items():
        table.confide(events.Result(seat, news, answers.get(seat, NOTHING)), seat)


def _answer(act: Act) -> Message:
    return Message(act.word) if act.target is None else Message.about(act.word, act.target)
