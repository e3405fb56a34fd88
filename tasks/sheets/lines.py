"""A side's cases as lines of a sheet: what it sees, what it does then, and how that ends."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from .cases import Case
from .moments import Kind
from .outline import Branch, Twig, percent
from .phrases import Narrator
from .walk import Ending

STRAY, LATER, SURE = 0.4, 0.7, 0.2
"""In choosing what to show, these weigh each turn that evil's plan avoids, each further turn, and
what follows once the win is sure."""


class CaseLine:
    """A sight with only one choice to follow shares its line with that choice."""

    def __init__(self, case: Case, narrator: Narrator) -> None:
        self.case, self._before = case, narrator

    @property
    def chance(self) -> float | None:
        return self.case.chance

    @property
    def interest(self) -> float:
        case = self.case
        share = case.chance or case.stray_chance * STRAY
        return share if case.is_choice else share * (SURE if case.follows_sure_win else LATER)

    @property
    def is_lottery(self) -> bool:
        return not self._last.case.is_choice

    @property
    def words(self) -> str:
        """Of the case alone."""
        return self._told[0]

    def words_of(self, *kinds: Kind) -> str:
        return self._before.tell([told for told in self.case.moments if told.kind in kinds])[0]

    @cached_property
    def _told(self) -> tuple[str, Narrator]:
        return self._before.tell(self.case.moments)

    @cached_property
    def under(self) -> list[Self]:
        return [type(self)(case, self._told[1]) for case in self.case.cases]

    @property
    def _next(self) -> Self | None:
        """What is sure to follow, and needs no line of its own."""
        if len(self.under) != 1 or self.case.endings or self.case.parent is None:
            return None
        return None if self.case.is_choice and self.under[0].words else self.under[0]

    @property
    def _last(self) -> Self:
        return self._next._last if self._next else self

    @property
    def text(self) -> str:
        if self.case.is_choice:
            then = f", then {self._next.text}" if self._next else ""
            return self.words + then + self._verdict()
        then = self._next.text if self._next else "draw lots"
        return f"{self.words} -> {then}" if self.words else then

    @property
    def branches(self) -> Sequence[Branch]:
        return self._last._under_and_endings

    @cached_property
    def _under_and_endings(self) -> Sequence[Branch]:
        if self._ends_here:
            return self.under
        shares = {ending: share for ending in Ending if (share := self._share(ending))}
        endings = (Twig(self._ending(it), (), share, share * LATER) for it, share in shares.items())
        return sorted([*self.under, *endings], key=lambda each: -round(each.chance or 0, 12))

    @property
    def _ends_here(self) -> bool:
        """Whether this choice is the last in all the games that have a chance."""
        goes_on = any(case.mass.planned for case in self.case.cases)
        return self.case.parent is not None and self.case.is_choice and not goes_on

    def _share(self, ending: Ending) -> float:
        mass = self.case.endings.get(ending)
        return mass.planned / self.case.mass.planned if mass and mass.planned else 0

    def _ending(self, ending: Ending) -> str:
        wording = self._before.wording
        return f"a win for {wording.good if ending is Ending.GOOD_WINS else wording.evil}"

    def _verdict(self) -> str:
        case = self.case
        win = Ending.GOOD_WINS if case.walk.of_good else Ending.EVIL_WINS
        if case.follows_sure_win:
            return ""
        if case.is_sure_win:
            return ": a sure win"
        if self._ends_here and case.mass.planned:
            return f": wins {percent(self._share(win))}"
        return ""


class OpeningLine(CaseLine):
    """The tree ends with good's first move, or evil's claims, so no game is walked beyond them."""

    @property
    def _is_leaf(self) -> bool:
        return any(told.kind in (Kind.ORDERS, Kind.FALSE_CLAIMS) for told in self.case.moments)

    @property
    def _next(self) -> Self | None:
        return None if self._is_leaf else super()._next

    @property
    def branches(self) -> Sequence[Branch]:
        return () if self._last._is_leaf else super().branches

    def _verdict(self) -> str:
        return ""
