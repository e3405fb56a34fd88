"""Town's exact chance, by backward induction over multisets of players.

Nothing depends on a cop's list until he reveals, and he checks uniformly, so the living on it are a
uniform sample of the others. Only its length is kept, and the sample is drawn at the reveal.

Against any mafia the induction gives a lower bound. The mafia are shown the whole multiset, but not
who is who, and take the worst choice for town. A real mafia can tell two others apart only after
aiming at one or hearing him claim, so each such player is EXPOSED: from then on they see all about
him. The rest are alike to them, and aiming at one of those is a uniform draw. A false claim or a
defection gets a mafioso lynched, so they may give up one of their own on any day.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import product
from math import comb, lcm, prod
from typing import NamedTuple, TypeAlias

from ....contract import Refused
from . import model
from .match import MOST_POSITIONS, RoleMatch
from .model import ACTION, CABAL, CHECK, CLAIMED, HIDDEN, LOST, MAFIA, OPEN, RESTING, WON

READY = 1 << 8
"""He has yet to act tonight."""
BLOCKED = 1 << 9
ATTACKED = 1 << 10
EXPOSED = 1 << 11
TALLY = 1 << 12
"""Eight bits from here hold the length of a cop's list, or the number of a doctor who must change
his target."""
LAST_SHIELDED = 1 << 20
"""Bit k from here says that doctor k chose this player last night."""

Bag: TypeAlias = tuple[int, ...]
"""The living, sorted."""


class Position(NamedTuple):
    step: Callable[["Position"], "Choices"]
    stage: int
    wait: int
    """The days before the cop reveals."""
    bag: Bag


Lottery: TypeAlias = list[tuple[Position | bool, int]]
"""What may follow, with its weight. True and False stand for town's win and loss."""
Choices: TypeAlias = list[Lottery]
"""The mafia take the one that is worst for town."""


class Solver:
    """It remembers every position, so further reveal days cost less than the first."""

    def __init__(self, match: RoleMatch, *, against_any: bool) -> None:
        self._rules = model.rules_of(match)
        self._exposed = EXPOSED if against_any else 0
        self._known: dict[Position | bool, Fraction] = {True: Fraction(1), False: Fraction(0)}
        numbered = (
            player + TALLY * number * model.must_change_target(self._rules, player)
            for number, player in enumerate(model.deal(match), start=1)
        )
        self._start = _tidy(_sorted(numbered), HIDDEN, self._rules.first_stage)

    def town_win_chance(self, reveal: int) -> Fraction:
        step = self._dusk if self._rules.starts_at_night else self._dawn
        start, known = Position(step, self._rules.first_stage, reveal, self._start), self._known
        pending: list[tuple[Position, Choices | None]] = [(start, None)]
        while pending:
            position, choices = pending.pop()
            if choices is not None:
                known[position] = min(_average(lottery, known) for lottery in choices)
            elif position not in known:
                if len(known) > 10 * MOST_POSITIONS:  # The estimate that let it in was far off.
                    raise Refused("this game has too many positions to solve; use task=simulate")
                choices = position.step(position)
                pending.append((position, choices))
                following = (after for lottery in choices for after, _ in lottery)
                pending += ((after, None) for after in following if isinstance(after, Position))
        return known[start]

    def _dawn(self, now: Position) -> Choices:
        stage = model.at_dawn(self._rules, now.stage, model.census_of(now.bag), now.wait == 0)
        if stage == LOST:
            return [[(False, 1)]]
        tables = [(now.bag, 1)]
        if now.stage == HIDDEN and stage == CLAIMED:
            tables = self._reveals(now.bag)
        today = Position(self._day, stage, max(now.wait - 1, 0), now.bag)
        return [[(today._replace(bag=_tidy(bag, now.stage, stage)), ways) for bag, ways in tables]]

    def _reveals(self, bag: Bag) -> list[tuple[Bag, int]]:
        """The cops' ranks are dealt at random, so the first one living is any of them alike."""
        kept = -1 if self._rules.lynch_found else ~model.FOUND
        cops = Counter(player for player in bag if player & ACTION == CHECK)
        samples = {cop: comb(len(bag) - 1, _tally(cop)) for cop in cops}
        reveals = []
        for cop, count in cops.items():
            claimant = cop | model.CLAIMANT | self._exposed
            weight = count * lcm(*samples.values()) // samples[cop]
            others = list(Counter(_without(bag, cop)).items())
            for listed, unlisted, ways in _samples(others, _tally(cop)):
                marked = (model.listed(player) & kept for player in listed)
                reveals.append((_sorted([claimant, *marked, *unlisted]), weight * ways))
        return reveals

    def _day(self, now: Position) -> Choices:
        def lynch(player: int) -> Position:
            stage = OPEN if now.stage == RESTING else now.stage
            bag = _replace(now.bag, player, player | ATTACKED)
            return Position(self._noon, stage, now.wait, bag)

        planned: Lottery = [(now._replace(step=self._dusk), 1)]
        if now.stage != RESTING:
            wanted = model.lynch_pool(self._rules, now.stage, model.census_of(now.bag))
            planned = [(lynch(player), count) for player, count in _pool(now.bag, *wanted)]
        spared = {player for player in now.bag if player & MAFIA and self._exposed}
        return [planned, *([(lynch(player), 1)] for player in spared)]

    def _noon(self, now: Position) -> Choices:
        return [self._deaths(now, self._dusk)]

    def _dusk(self, now: Position) -> Choices:
        bag = _sorted(player | READY if player & ACTION else player for player in now.bag)
        night = Position(self._night, now.stage, now.wait, bag)
        if self._rules.nightless or not any(player & MAFIA for player in bag):
            return [[(night, 1)]]
        return self._aim(night, MAFIA | model.ATTACK, _pool(bag, 0, MAFIA))

    def _night(self, now: Position) -> Choices:
        """The next player acts, or else the night ends."""
        waiting = [(player & ACTION, player) for player in now.bag if player & READY]
        if not waiting:
            return [self._deaths(now, self._dawn)]
        action, ready = min(waiting)
        actor, others = ready & ~(READY | BLOCKED), _without(now.bag, ready)
        acts = not ready & BLOCKED and model.acts(self._rules, now.stage, actor)
        pool = []
        if acts and action == CHECK:
            actor += TALLY * (_tally(actor) < len(others))
        elif acts:
            census = model.census_of(now.bag)
            prefer, avoid = model.target_pool(self._rules, now.stage, census, actor)
            himself = (actor,) if model.may_target_himself(self._rules, actor) else ()
            pool = _pool(others + himself, prefer, avoid | _mark_of(actor))
        # Whoever he chose last night is free again.
        bag = _sorted(player & ~_mark_of(actor) for player in (*others, actor))
        then = now._replace(bag=bag)
        return self._aim(then, actor, pool) if pool else [[(then, 1)]]

    def _aim(self, now: Position, actor: int, pool: list[tuple[int, int]]) -> Choices:
        exposed = self._exposed if actor & MAFIA else 0

        def hit(target: int) -> Position:
            after = _affected(target, actor & ACTION) | _mark_of(actor) | exposed
            return Position(now.step, now.stage, now.wait, _replace(now.bag, target, after))

        chosen: Choices = [[(hit(target), 1)] for target, _ in pool if target & exposed]
        drawn: Lottery = [(hit(target), count) for target, count in pool if not target & exposed]
        return [*chosen, drawn] if drawn else chosen

    def _deaths(self, now: Position, step: Callable[[Position], Choices]) -> Lottery:
        bag = tuple(player for player in now.bag if not player & ATTACKED)
        stage = model.after_deaths(self._rules, now.stage, model.census_of(bag))
        if stage in (WON, LOST):
            return [(stage == WON, 1)]
        stale = sum({_mark_of(player) for player in now.bag if player & ATTACKED})
        if stale:
            bag = _sorted(player & ~stale for player in bag)
        if stage != HIDDEN:
            return [(Position(step, stage, 0, _tidy(bag, now.stage, stage)), 1)]
        wait = min(now.wait, len(bag) - 1)  # The game ends before any longer wait does.
        shorter = _with_shorter_lists(bag, deaths=len(now.bag) - len(bag))
        return [(Position(step, stage, wait, bag), ways) for bag, ways in shorter]


def _affected(target: int, action: int) -> int:
    if action == model.BLOCK:
        return target | BLOCKED if target & READY else target
    return target | ATTACKED if action == model.ATTACK else target & ~ATTACKED


def _with_shorter_lists(bag: Bag, deaths: int) -> Iterator[tuple[Bag, int]]:
    """Each cop loses from his list a hypergeometric share of the dead."""
    others = len(bag) + deaths - 1
    rest = [player for player in bag if player & ACTION != CHECK]
    outcomes = [
        [
            (cop - TALLY * lost, ways)
            for lost in range(deaths + 1)
            if (ways := comb(_tally(cop), lost) * comb(others - _tally(cop), deaths - lost))
        ]
        for cop in bag
        if cop & ACTION == CHECK
    ]
    for cops in product(*outcomes):
        yield _sorted([*rest, *(cop for cop, _ in cops)]), prod(ways for _, ways in cops)


def _samples(kinds: list[tuple[int, int]], size: int) -> Iterator[tuple[Bag, Bag, int]]:
    """Each way to take `size` players: those taken, those left, and in how many ways."""
    if not kinds:
        yield (), (), 1
        return
    (player, count), *rest = kinds
    for taken in range(max(0, size - sum(count for _, count in rest)), min(count, size) + 1):
        for more, left, ways in _samples(rest, size - taken):
            more, left = (player,) * taken + more, (player,) * (count - taken) + left
            yield more, left, ways * comb(count, taken)


def _tidy(bag: Bag, before: int, stage: int) -> Bag:
    """Forget what no longer matters in a new stage, so that like positions merge."""

    def plain(player: int) -> int:
        if player & ACTION == CHECK:
            player -= CHECK + TALLY * _tally(player)
        return player if stage <= CABAL else player & ~(model.CLEARED | model.FOUND)

    return bag if stage == before else _sorted(map(plain, bag))


def _tally(player: int) -> int:
    return player % LAST_SHIELDED // TALLY


def _mark_of(player: int) -> int:
    """The flag on this doctor's last target, or 0 if he need not change."""
    number = _tally(player) if player & ACTION == model.SHIELD else 0
    return LAST_SHIELDED << number if number else 0


def _pool(bag: Bag, prefer: int, avoid: int) -> list[tuple[int, int]]:
    pool = [(player, bag.count(player)) for player in set(bag) if not player & avoid]
    return [(player, count) for player, count in pool if player & prefer] or pool


def _average(lottery: Lottery, known: dict[Position | bool, Fraction]) -> Fraction:
    """Over one common denominator, as reducing a fraction costs more than all else."""
    if len(lottery) == 1:
        return known[lottery[0][0]]
    terms = [(weight, *known[after].as_integer_ratio()) for after, weight in lottery]
    common = lcm(*[below for _, _, below in terms])
    total = sum([weight * above * (common // below) for weight, above, below in terms])
    return Fraction(total, common * sum([weight for _, weight in lottery]))


def _without(bag: Bag, player: int) -> Bag:
    at = bag.index(player)
    return bag[:at] + bag[at + 1 :]


def _replace(bag: Bag, old: int, new: int) -> Bag:
    return _sorted((*_without(bag, old), new))


def _sorted(players: Iterable[int]) -> Bag:
    return tuple(sorted(players))
