"""A finished game in words, for a reader who may see every role and whisper."""

from collections import defaultdict
from collections.abc import Iterator

from .agenda import FILLER, Assassination, Examination, Note, Proposal, Quest, Said, Say, Whisper
from .referee import Playthrough
from .rules import QUESTS_TO_WIN, letters


def transcript(game: Playthrough) -> str:
    return "\n".join(_lines(game))


def _lines(game: Playthrough) -> Iterator[str]:
    yield "Roles: " + ", ".join(f"{_name(seat)} {role}" for seat, role in enumerate(game.deal))
    players, whispers = len(game.deal), 0
    for event in game.public:
        match event:
            case Whisper(topic, bits):
                yield f"Everyone whispers {bits} bits to everyone: {topic}."
                yield from _whispered(game, event, whispers)
                whispers += 1
            case Note(text):
                yield text
            case Said(Say(topic, speaker), words):
                yield f"  {_name(speaker)}, on {topic}: {_spoken(words)}"
            case Said(lottery, drawn):
                yield f"A public lottery on {lottery.topic} draws number {drawn + 1}."
            case Proposal(leader, team, approvers, is_approved):
                ayes = approvers.bit_count()
                verdict = "approved" if is_approved else "rejected"
                votes = f"{ayes} to {players - ayes}"
                yield f"  {_name(leader)} proposes {letters(team)}: {verdict} {votes}."
            case Quest(number, team, cards, passed):
                played = f"{cards or 'no'} fail card{'s' * (cards != 1)}"
                verdict = "passes" if passed else "fails"
                yield f"Quest {number + 1} {verdict}: {letters(team)} played {played}."
            case Examination(holder, target, clears):
                verdict = {None: "says nothing", True: "calls him good", False: "calls him evil"}
                yield f"  {_name(holder)} hands the Lady to {_name(target)}, and {verdict[clears]}."
            case Assassination(assassin, target):
                verdict = "wrongly" if game.good_wins else "rightly"
                yield f"Good has passed {QUESTS_TO_WIN} quests."
                yield f"{_name(assassin)} names {_name(target)} as Merlin, {verdict}."
    yield "Good wins." if game.good_wins else "Evil wins."


def _whispered(game: Playthrough, turn: Whisper, number: int) -> Iterator[str]:
    if turn.read is None:
        return
    for sender in range(len(game.deal)):
        listeners: dict[int, int] = defaultdict(int)
        for view in game.views:
            _, messages = view.whispers[number]
            if messages[sender] != FILLER and view.seat != sender:
                listeners[messages[sender]] |= 1 << view.seat
        for message, audience in listeners.items():
            yield f"  {_name(sender)} to {letters(audience)}: {turn.read(message)}"


def _spoken(words: object) -> str:
    if isinstance(words, bool):
        return "yes" if words else "no"
    if isinstance(words, tuple):
        words = " ".join(map(str, words))
    return "nothing" if words in (None, "") else str(words)


def _name(seat: int) -> str:
    return letters(1 << seat)
