"""The rules of Avalon. With no roles they are the rules of The Resistance.

Seats are numbered from 0 and named A, B, C, ... A set of seats is an integer with a bit for each.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from string import ascii_uppercase
from typing import TYPE_CHECKING, Annotated, Any, Literal, Optional, TypeAlias, TypeVar

from ..contract import Impossible, InputFile, Refused, added, typed
from .roles import PLAIN, ROLES

Seats: TypeAlias = int
"""A set of seats, with seat `s` as the bit `1 << s`."""

QUESTS = 5
QUESTS_TO_WIN = 3
LADY_AFTER = (2, 3, 4)
"""After so many quests the Lady of the Lake is used, unless the game is over."""
KNOWN_CARDS = "evil players who see each other also know each other's cards"
"""What evil can whisper, and a ceiling on public talk may have to assume."""
MOST_PLAYERS = len(ascii_uppercase)
OFFICIAL = {
    5: (2, (2, 3, 2, 3, 3)),
    6: (2, (2, 3, 4, 3, 4)),
    7: (3, (2, 3, 3, 4, 4)),
    8: (3, (3, 4, 4, 5, 5)),
    9: (3, (3, 4, 4, 5, 5)),
    10: (4, (3, 4, 4, 5, 5)),
}
"""The number of evil players and the quest sizes, by number of players."""


# A derived field may be given as None, and never is None once its table exists.
DERIVE: Any = None
if TYPE_CHECKING:
    Value = TypeVar("Value")
    Derived: TypeAlias = Annotated[Value, "or None"]
else:
    Derived = Optional


@dataclass(frozen=True, kw_only=True)
class Table:
    """A setup. What is left out is taken from the official table for `players`.

    A team needs a strict majority of the votes, and `rejections` rejected teams in a row win for
    evil. Three failed quests win for evil. After three passed quests evil wins by naming Merlin,
    if there is one.

    >>> table = Table(players=7)
    >>> table.evil, table.quests, table.fails
    (3, (2, 3, 3, 4, 4), (1, 1, 1, 2, 1))
    """

    players: int = 5
    evil: Derived[int] = DERIVE
    quests: Derived[tuple[int, ...]] = DERIVE
    """The size of each quest's team."""
    fails: Derived[tuple[int, ...]] = DERIVE
    """How many fail cards it takes to fail each quest."""
    rejections: Derived[int] = DERIVE
    roles: tuple[str, ...] = ("merlin",)
    talk: Literal["private", "public"] = "private"
    lady: bool = added(False)
    """The Lady of the Lake. Her holder learns the side of a player who has never held her, and
    hands her to him. The first holder is drawn by lot.
    """
    position: InputFile | None = added(None)
    """What has happened so far, in a game that is under way."""

    def __post_init__(self) -> None:
        self._derive()
        self._check_quests()
        self._check_roles()
        if self.talk not in ("private", "public"):
            raise Refused(f"game.talk={self.talk}: give private or public")
        if self.lady and self.players <= len(LADY_AFTER):
            raise Impossible(
                f"game.lady=true: she passes through {len(LADY_AFTER) + 1} hands, and "
                f"game.players={self.players}"
            )
        self._check_sides()

    @property
    def good(self) -> int:
        return self.players - self.evil

    @property
    def everyone(self) -> Seats:
        return (1 << self.players) - 1

    @property
    def cards(self) -> tuple[str, ...]:
        """One role for each player, the good ones first. A deal is a shuffle of these.

        >>> Table(roles=("merlin", "mordred")).cards
        ('merlin', 'servant', 'servant', 'mordred', 'minion')
        """
        good = [role for role in self.roles if not ROLES[role].is_evil]
        evil = [role for role in self.roles if ROLES[role].is_evil]
        servants, minions = self.good - len(good), self.evil - len(evil)
        return (*good, *["servant"] * servants, *evil, *["minion"] * minions)

    @property
    def stated(self) -> dict[str, Any]:
        """The setup as a certificate gives it, with the Lady or a position only if it has one."""
        given = asdict(self).items()
        return {key: value for key, value in given if value or key not in ("lady", "position")}

    def refuse_lady(self, who: str) -> None:
        if self.lady:
            raise Refused(
                f"game.lady=true: {who} does not use the Lady of the Lake; leave her out, or use "
                "task=solve with strategy=optimal and game.talk=private"
            )

    def _derive(self) -> None:
        if not 3 <= self.players <= MOST_PLAYERS:
            error = Impossible if 0 < self.players < 3 else Refused
            raise error(f"game.players={self.players}: a table seats 3 to {MOST_PLAYERS} players")
        if self.players not in OFFICIAL and None in (self.evil, self.quests):
            raise Refused(
                f"game.players={self.players}: the official tables are for 5 to 10 players; for "
                "another, give both game.evil and game.quests, as in 'game.quests=[3,4,4,5,5]'"
            )
        evil, quests = OFFICIAL.get(self.players, (0, ()))
        evil = evil if self.evil is None else self.evil
        fails = (1, 1, 1, 2 if self.players >= 7 else 1, 1)
        derived = {
            "evil": evil,
            "quests": quests if self.quests is None else tuple(self.quests),
            "fails": fails if self.fails is None else tuple(self.fails),
            "rejections": max(5, evil + 1) if self.rejections is None else self.rejections,
        }
        for name, value in derived.items():
            object.__setattr__(self, name, value)

    def _check_quests(self) -> None:
        for key, counts in (("quests", self.quests), ("fails", self.fails)):
            if len(counts) != QUESTS or min(counts) < 1:
                raise Refused(f"game.{key}={typed(counts)}: give five numbers, each at least 1")
        if any(fails > size for fails, size in zip(self.fails, self.quests, strict=True)):
            raise Refused(
                f"game.fails={typed(self.fails)}: no quest can need more fail cards than it has "
                f"players, and game.quests={typed(self.quests)}"
            )
        if max(self.quests) > self.players:
            raise Impossible(
                f"game.quests={typed(self.quests)}: a team cannot be larger than the table of "
                f"{self.players} players"
            )

    def _check_roles(self) -> None:
        given = f"game.roles={typed(self.roles)}"
        named = [role.strip().lower() for role in self.roles]
        counts = Counter(role for role in named if role not in PLAIN)
        for role, count in counts.items():
            if role not in ROLES:
                raise Refused(f"{given}: {role} is not one of {', '.join([*ROLES, 'assassin'])}")
            if count > 1 and role != "mordred":
                raise Refused(f"{given}: {role} is there {count} times; only mordred may repeat")
            if role != "oberon" and "merlin" not in counts:
                raise Refused(f"{given}: {role} means nothing without merlin; add merlin")
        evil = sum(ROLES[PLAIN.get(role, role)].is_evil for role in named)
        for side, cards, seats in (
            ("evil", evil, self.evil),
            ("good", len(named) - evil, self.good),
        ):
            if cards > seats >= 1:
                raise Impossible(f"{given}: {cards} {side} roles do not fit {seats} {side} players")
        object.__setattr__(self, "roles", tuple(sorted(counts.elements(), key=list(ROLES).index)))

    def _check_sides(self) -> None:
        most_evil = (self.players - 1) // 2
        if not 1 <= self.evil <= most_evil:
            error = Refused if self.evil < 0 else Impossible
            raise error(
                f"game.evil={self.evil}: {self.players} players have 1 to {most_evil} evil ones, "
                "since good needs a majority to send any team"
            )
        if self.rejections <= self.evil:
            raise Refused(
                f"game.rejections={self.rejections}: give at least {self.evil + 1}, or "
                f"{self.evil} evil leaders in a row could use up the proposals"
            )


def seen_by(seat: int, deal: Sequence[str]) -> Seats:
    """The other seats that a player is shown, given the role in each seat.

    >>> letters(seen_by(0, ("percival", "morgana", "servant", "merlin", "minion")))
    'BD'
    """
    sees = ROLES[deal[seat]].sees
    return sum([1 << other for other, role in enumerate(deal) if role in sees and other != seat])


def good_seats(deal: Sequence[str]) -> Seats:
    return seats(seat for seat, role in enumerate(deal) if not ROLES[role].is_evil)


def seats(numbers: Iterable[int]) -> Seats:
    return sum(1 << seat for seat in set(numbers))


def members(team: Seats) -> tuple[int, ...]:
    return tuple([seat for seat in range(team.bit_length()) if team >> seat & 1])


def teams(among: Seats, size: int) -> list[Seats]:
    """Every team of a size, in alphabetical order.

    >>> [letters(team) for team in teams(0b1011, 2)]
    ['AB', 'AD', 'BD']
    """
    return [sum(team) for team in combinations([1 << seat for seat in members(among)], size)]


def letters(team: Seats) -> str:
    return "".join(ascii_uppercase[seat] for seat in members(team))


def from_letters(word: str) -> Seats:
    """The inverse of `letters`, for capitals in any order."""
    return seats(ascii_uppercase.index(letter) for letter in word)
