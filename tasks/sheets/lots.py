"""All the ways in which a lot among like seats can fall."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ..strategies.interface import Choice, by_lot


def lots(
    labels: Sequence[Hashable], choice: Choice, looks: Sequence[Hashable]
) -> Iterator[tuple[float, Choice]]:
    """What `by_lot` can give, and how likely. One seat stands for all with the same looks."""
    waiting = [_Draw((), float(choice.chance), looks)]
    while waiting:
        draw = waiting.pop()
        drawn = by_lot(labels, choice, draw.pick)
        waiting += draw.others
        yield draw.chance, drawn


class _Draw:
    """Repeats some picks, then takes the first kind of seat, and notes the draws that differ."""

    def __init__(self, picks: Sequence[int], chance: float, looks: Sequence[Hashable]) -> None:
        self.chance, self.others = chance, list[_Draw]()
        self._picks, self._made, self._looks = list(picks), 0, looks

    def pick(self, seats: list[int]) -> int:
        if self._made == len(self._picks):
            alike = defaultdict(list)
            for seat in seats:
                alike[self._looks[seat]].append(seat)
            first, *rest = alike.values()
            for each in rest:
                chance = self.chance * len(each) / len(seats)
                self.others.append(_Draw([*self._picks, each[0]], chance, self._looks))
            self.chance *= len(first) / len(seats)
            self._picks.append(first[0])
        self._made += 1
        return self._picks[self._made - 1]
