"""Where all the chance in a game comes from: the rules', and that of both sides."""

from abc import ABC, abstractmethod
from bisect import bisect
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import TypeAlias, TypeVar

Weights: TypeAlias = Sequence[Fraction | float]
Drawn = TypeVar("Drawn")


class Dice(ABC):
    rows: Sequence[Hashable] = ()
    """If given, all that there is to each seat. Of equal ones, the first stands for all."""

    @abstractmethod
    def roll(self, weights: Weights) -> int:
        """The place of one of two or more weights."""

    def draw(self, options: Sequence[Drawn], weights: Weights | None = None) -> Drawn:
        return (
            options[0] if len(options) == 1 else options[self.roll(weights or [1] * len(options))]
        )

    def draw_from(self, lottery: Mapping[Drawn, Fraction]) -> Drawn:
        return self.draw(list(lottery), list(lottery.values()))

    def pick(self, seats: Sequence[int]) -> int:
        """One of these seats, in a move that is the first since `rows` held."""
        alike: dict[Hashable, list[int]] = {}
        for seat in seats:
            alike.setdefault(self.rows[seat] if self.rows else seat, []).append(seat)
        return self.draw(list(alike.values()), list(map(len, alike.values())))[0]


class Rolling(Dice):
    """Repeats some rolls, and makes the rest at random. It keeps them all, with their `cuts`."""

    def __init__(self, random: Callable[[], float], rolls: Sequence[int] = ()) -> None:
        self._random, self._repeated = random, iter(rolls)
        self.new: list[tuple[list[float], int]] = []

    def roll(self, weights: Weights) -> int:
        if (roll := next(self._repeated, None)) is None:
            *sums, total = accumulate(map(float, weights))
            cuts = [each / total for each in sums]
            self.new.append((cuts, roll := bisect(cuts, self._random())))
        return roll


class _Counting(Dice):
    """Repeats some rolls, and then takes the first of each that is possible."""

    def __init__(self, rolls: tuple[int, ...], chance: Fraction) -> None:
        self._rolls, self._repeated, self.chance = rolls, iter(rolls), chance
        self.others: list[_Counting] = []

    def roll(self, weights: Weights) -> int:
        if (roll := next(self._repeated, None)) is None:
            share = self.chance / sum([Fraction(weight) for weight in weights])
            roll, *others = (at for at, weight in enumerate(weights) if weight)
            for other in others:
                self.others.append(
                    _Counting((*self._rolls, other), share * Fraction(weights[other]))
                )
            self._rolls, self.chance = (*self._rolls, roll), share * Fraction(weights[roll])
        return roll


def every_way(
    play: Callable[[Dice], Drawn], reach: Fraction = Fraction(1)
) -> Iterator[tuple[Drawn, Fraction]]:
    """What a function of the dice gives for each way in which they can fall, and its chance.

    The chances add up to `reach`.

    >>> ways = every_way(lambda dice: dice.draw("ab", [1, 3]) * dice.draw([1, 2]))
    >>> sorted((text, str(chance)) for text, chance in ways)
    [('a', '1/8'), ('aa', '1/8'), ('b', '3/8'), ('bb', '3/8')]
    """
    waiting = [_Counting((), reach)]
    while waiting:
        dice = waiting.pop()
        yield play(dice), dice.chance
        waiting += reversed(dice.others)
