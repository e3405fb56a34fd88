"""The town's order of business. Whatever is decided here is decided from the public record.

Those who claim to be the cop are lynched in a random order, and a list counts once its sender dies
as a cop. Its first living member names each day's target in sealed notes, among blank ones from
everyone to everyone. In the open vote, a tie lynches the nominee.
"""

from itertools import chain, cycle
from random import Random

from ..parameters import skips_lynch
from ..village import Village
from .events import End, Remark, Seat
from .moderator import Referee
from .opponents import Mafioso
from .players import Player
from .record import Plan, Record, Stage


def play(
    village: Village, plan: Plan, opponent: type[Mafioso], dice: Random, town: type[Player] = Player
) -> Referee:
    """Play one game to its end, and return the referee with his log."""
    referee = Referee(Record(village, plan), opponent, dice, town)
    first_night = [Referee.night] if village.start == "night" else []
    for step in chain(first_night, cycle([Referee.dawn, _day, Referee.night])):
        stage = referee.record.stage
        step(referee)
        if not referee.end:
            _follow_the_cops(referee, stage)
        if referee.end:
            break
    return referee


def _day(referee: Referee) -> None:
    record = referee.record
    chosen = None
    if record.stage == Stage.HIDDEN:
        referee.hear_claims()
    elif record.stage == Stage.CABAL and not record.plan.public:
        chosen = _ask_the_cabal(referee)
    if not referee.end:
        referee.open_vote(_nominee(referee, chosen))


def _ask_the_cabal(referee: Referee) -> Seat | None:
    """The secret vote counts only if its winner has more votes than town's enemies can cast."""
    referee.pass_notes()
    votes = referee.secret_vote().votes
    if votes and votes[0][1] > referee.record.hostile:
        return votes[0][0]
    _give_up(referee, "the cabal is too small to win the secret vote")
    return None


def _nominee(referee: Referee, chosen: Seat | None) -> Seat | None:
    record = referee.record
    if record.waiting:
        seat = record.waiting[0]
        charge = "claim is tested" if seat in record.claims else "defection is punished"
        referee.announce(Remark(f"P{seat}'s {charge}."))
        return seat
    if chosen is not None:
        return chosen
    if _skips(record):
        return None
    if cabal := record.published_cabal:
        return referee.draw_lots(tuple(seat for seat in record.living if seat not in cabal))
    return referee.draw_lots(record.living)


def _skips(record: Record) -> bool:
    """As in the game with no roles, whose reckoning holds while only the mafia kill at night."""
    return (
        record.stage == Stage.OPEN
        and not record.just_skipped
        and not record.able.get("attack")
        and skips_lynch(record.village, len(record.living))
    )


def _follow_the_cops(referee: Referee, before: Stage) -> None:
    record = referee.record
    if before == Stage.HIDDEN and record.stage == Stage.CABAL:
        referee.announce(Remark(f"His card proves P{record.cop}'s list."))
    elif record.stage == Stage.HIDDEN and not record.able.get("check"):
        _give_up(referee, "no cop has lived to pass on his list")


def _give_up(referee: Referee, reason: str) -> None:
    record = referee.record
    if record.plan.play_on:
        record.stage = Stage.OPEN
        referee.announce(Remark(f"Town goes on by lot, as {reason}."))
    else:
        referee.finish(End("mafia" if referee.mafia else "killer", f"town forfeits, as {reason}"))
