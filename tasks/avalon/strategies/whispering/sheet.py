"""A certificate of the whispering theorem as a sheet: what good does on each board."""

from collections.abc import Sequence

from ....contract import Json
from ....sheets.outline import Twig
from ....sheets.sheet import GOOD_LABEL, UNFOLDING, Part, Sheet
from ....wording import listed
from ...wording import GUESS

_CLAIMING = (
    "Merlin whispers the list of all good players to each of them, and evil players may whisper "
    "false lists. Those on each list compare it in whispers, and the lists that stand are read out "
    "without their authors{}. Strike out any that cannot be the true one, and give the players "
    "letters so that the rest match a line below. Evil may bring about any line, and good passes "
    "three quests on each, so none has a chance."
)
_ONE_CLAIM = ", with the secrets that hold each player to one list"


def sheet_of_boards(certificate: Json) -> Sheet:
    boards = [
        _line(f"the lists are {' '.join(board.split())}", strategy, board.split(), interest=1)
        for board, strategy in certificate["boards"].items()
    ]
    claiming = _CLAIMING.format(_ONE_CLAIM * (certificate["protocol"] == "one_claim"))
    lady = " Use the Lady at random, and pay her no heed." * certificate["table"].get("lady", False)
    sending = f"Each team {GUESS}{lady} Evil can only guess who Merlin is."
    notes = [f"{claiming}\n{UNFOLDING}", sending]
    return Sheet(notes, {GOOD_LABEL: Part("Good's plan", Twig("", boards))})


def _line(case: str, strategy: Json, claims: Sequence[str], interest: float) -> Twig:
    guesses = [move for move in strategy if isinstance(move, str)]
    steps, answers = [f"send {', then '.join(guesses)}"] * bool(guesses), []
    for question in strategy[len(guesses) :]:
        asked = question["ask"]
        steps.append(f"ask {asked} which of these is the first to hold")
        answers = [
            _line(_answer(asked, answer, claims), later, claims, interest)
            for answer, later in sorted(question.items(), key=lambda each: each[0] == "else")
            if answer != "ask"
        ]
    return Twig(f"{case} -> {', then '.join(steps) or 'any team'}", answers, None, interest)


def _answer(asked: str, answer: str, claims: Sequence[str]) -> str:
    """
    >>> _answer("B", "C?- ?D-", ["ABC", "ABD", "CDE"])
    'B had ABC from C, or ABD from D'
    """
    if answer == "else":
        return "anything else"
    views = (
        listed(f"{claim} from {by}" for claim, by in zip(claims, view, strict=True) if by.isalpha())
        for view in answer.split()
    )
    return f"{asked} had {', or '.join(views)}"
