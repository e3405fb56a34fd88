import pytest

from perfectplay.tasks.avalon.wording import AvalonWording
from perfectplay.tasks.game import NOTHING, Message
from perfectplay.tasks.mafia.wording import MafiaWording

NAMES = ["Ann", "Bob", "{Cy}"]
MAFIA, AVALON = MafiaWording(), AvalonWording()


@pytest.mark.parametrize(
    ("wording", "answer", "words"),
    [
        (MAFIA, "lynch B", "lynch Bob"),
        (MAFIA, "rest", "do nothing"),
        (MAFIA, "shield C", "protect {Cy}"),
        (MAFIA, "kill A B:by", "send Bob to kill Ann"),
        (AVALON, "send A B C", "send Ann, Bob and {Cy}"),
        (AVALON, "name A", "name Ann as Merlin"),
    ],
)
def test_an_answer_reads_as_an_order(wording, answer, words):
    assert wording.answer(Message.parse(answer), NAMES) == words


@pytest.mark.parametrize(
    ("public", "phase", "words"),
    [
        ("dies B:goon", "day", "Bob is lynched and was a mafioso"),
        ("dies A B", "night", "Ann dies; Bob dies"),
        ("dies A:town", "night", "Ann dies and was town"),
        ("dies A:hunter+shot", "night", "Ann dies and was a hunter, who has a last shot"),
        ("", "day", "nobody is lynched"),
        ("", "dawn", ""),
    ],
)
def test_a_death_says_what_the_flip_shows(public, phase, words):
    assert MAFIA.shown(Message.parse(public), NAMES, phase) == words


@pytest.mark.parametrize(
    ("answer", "news", "words"),
    [
        ("check B", "innocent", "Bob looks innocent"),
        ("seance", "guilty", "the lynched player looks guilty"),
        ("track A", "visited", "Ann visited nobody"),
        ("watch A", "visitors B:named_friend", "Bob visited Ann and Bob is town"),
        ("read_card B", "escort", "Bob is an escort"),
        ("rest", " A:friend", "Ann is town"),
    ],
)
def test_a_result_names_its_target(answer, news, words):
    assert MAFIA.learnt(Message.parse(news), NAMES, Message.parse(answer)) == words


def test_a_holder_who_examines_another_player_is_told_from_one_who_is_asked_to():
    asked, strays = (
        AVALON.shown(Message.parse("examine B"), NAMES, phase) for phase in ("lady", "verdict")
    )
    assert asked == "the Lady's holder is to examine Bob"
    assert strays == "her holder examines Bob instead"


def test_a_card_says_what_its_holder_sees():
    assert MAFIA.dealt(NOTHING, NAMES) == "a townsperson"
    assert MAFIA.dealt(Message.parse("cop A:town"), NAMES) == "a cop who knows Ann to be town"
    assert AVALON.dealt(Message.parse("percival A"), NAMES) == "Percival who sees Ann as Merlin"
