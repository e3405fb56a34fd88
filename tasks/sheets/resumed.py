"""What a sheet says differently if its game goes on from a position."""

from collections import defaultdict

from ..game import SEATS, Message
from ..position.history import state_of
from ..position.resumed import Position
from ..wording import listed, with_remarks
from .letters import lettered
from .moments import Kind


def seating(position: Position, public: Message) -> str:
    """Who has which letter. The first public message marks each group of players who are alike."""
    fit, letters, names = position.fit, defaultdict(list), defaultdict(list)
    for seat, group in fit.deals[0].public.marks:
        names[group].append(fit.names[seat])
    for seat, group in public.marks:
        letters[group].append(SEATS[seat])
    return "; ".join(
        f"{listed(own)} are {listed(names[group])} in any order"
        if own[1:]
        else f"{own[0]} is {names[group][0]}"
        for group, own in letters.items()
    )


def goods_seating(position: Position) -> str:
    """If it is the same on every line, as nothing comes before it."""
    if not has_begun(position):
        return ""
    blank, public = "A" * len(position.fit.names), position.fit.deals[0].public
    return seating(position, *lettered((blank,), Kind.PAST, (public,))[0].messages)


def has_begun(position: Position) -> bool:
    """If so, a claim holds no silent turn, but may recall the past."""
    return not position.is_silent(state_of(position.fit.deals[0]))


def claim(position: Position, log: Message) -> str:
    card, remarks = position.taken_apart(log)
    return with_remarks(position.wording.claim([card], SEATS), remarks)
