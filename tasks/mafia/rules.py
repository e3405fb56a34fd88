"""The rules of Mafia: who sits at the table, the house rules, and who has won.

A round is a day, with one lynch, and then a night, in which the mafia must attack one player who
is not theirs. Roles are shown on death.
"""

from dataclasses import dataclass, fields
from typing import Literal, get_args

from ..contract import Impossible, Refused

Start = Literal["day", "night"]
MafiaWins = Literal["parity", "majority"]
Lynch = Literal["forced", "optional"]

ROLES = ("cops", "doctors", "vigilantes", "roleblockers", "serial_killers")
OPTIONS = ("start", "mafia_wins", "lynch", "nightless", "white_flag")
ROLE_OPTIONS = ("self_shield", "repeat_shield", "early_claims")
_CHOICES = {"start": get_args(Start), "mafia_wins": get_args(MafiaWins), "lynch": get_args(Lynch)}


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Everything about a game but the number of mafia, which `balance` looks for."""

    players: int = 9
    """Everyone at the table."""
    cops: int = 0
    doctors: int = 0
    vigilantes: int = 0
    roleblockers: int = 0
    """They are among the mafia."""
    serial_killers: int = 0
    """They are neither town nor mafia."""
    start: Start = "day"
    mafia_wins: MafiaWins = "parity"
    lynch: Lynch = "forced"
    nightless: bool = False
    """Nobody is killed at night."""
    white_flag: bool = False
    """The mafia give up when only one of them is left."""
    self_shield: bool = False
    """A doctor may shield himself."""
    repeat_shield: bool = True
    """A doctor may shield the same player on two nights running."""
    early_claims: bool = True
    """With `start="night"`, roles may be claimed before the first night."""

    def __post_init__(self) -> None:
        for key in ("players", *ROLES):
            _check_count(key, getattr(self, key))
        for key, choices in _CHOICES.items():
            if (value := getattr(self, key)) not in choices:
                raise Refused(f"game.{key}={value}: choose {' or '.join(choices)}")

    @property
    def has_roles(self) -> bool:
        return any(getattr(self, role) for role in ROLES)

    @property
    def deaths_per_round(self) -> int:
        """With a lynch, and no role that kills or saves."""
        return 1 if self.nightless else 2

    @property
    def at_first_dawn(self) -> int:
        """How many players see the first day, with no role that kills or saves."""
        return self.players - (self.start == "night" and not self.nightless)

    @property
    def beaten_at(self) -> int:
        """The mafia have lost when no more than this many of them live."""
        return int(self.white_flag)

    @property
    def lead_to_win(self) -> int:
        """The mafia have won when they outnumber all the others by this many."""
        return int(self.mafia_wins == "majority")

    def mafia_have_lost(self, mafia: int) -> bool:
        return mafia <= self.beaten_at

    def mafia_have_won(self, alive: int, mafia: int) -> bool:
        """Whether `mafia` of the `alive` players win at dawn, if they have not lost before it.

        >>> Setup().mafia_have_won(4, 2), Setup(mafia_wins="majority").mafia_have_won(4, 2)
        (True, False)
        """
        return 2 * mafia >= alive + self.lead_to_win

    def town_has_won(self, alive: int, mafia: int) -> bool:
        """Somebody of the town must be left to see it."""
        return self.mafia_have_lost(mafia) and alive > mafia

    @property
    def assumptions(self) -> list[str]:
        """What the value under optimal play rests on, besides the rules and private messages."""
        rests_on = {
            "the town must lynch after a day and a night in which nobody died": (
                self.lynch == "optional" and self.doctors > 0
            ),
            "targets are drawn at random before any claim, with no agreed convention": (
                not self.early_claims and self._matters("early_claims")
            ),
            "the town still has its way when the mafia are half of the table": (
                self.mafia_wins == "majority"
            ),
        }
        return [assumption for assumption, holds in rests_on.items() if holds]

    def mafia_counts(self) -> range:
        """The numbers of mafia that leave a seat for each role, a town and a game to play.

        >>> list(Setup(players=9, white_flag=True).mafia_counts())
        [2, 3, 4]
        """
        others = max(1, self.cops + self.doctors + self.vigilantes) + self.serial_killers
        fewest = max(self.beaten_at + 1, self.roleblockers)
        most = min((self.players + self.lead_to_win - 1) // 2, self.players - others)
        return range(fewest, most + 1)

    def with_mafia(self, mafia: int) -> "Village":
        return Village(mafia=mafia, **{key: getattr(self, key) for key in _DEFAULTS})

    def require(self, strategy: str, *supported: str, **reasons: str) -> None:
        """Refuse each role and option that is in play and that `strategy` does not list.

        A keyword gives the reason why that key is not supported.

        >>> Setup(nightless=True).require("cabal", "cops", nightless="it hides by night")
        Traceback (most recent call last):
        perfectplay.tasks.contract.Refused: game.nightless=true: strategy=cabal does not support \
this, as it hides by night; set game.nightless=false
        """
        for key, default in _DEFAULTS.items():
            value = getattr(self, key)
            if value != default and key not in supported and self._matters(key):
                reason = f", as {reasons[key]}" if key in reasons else ""
                raise Refused(
                    f"game.{key}={str(value).lower()}: strategy={strategy} does not support "
                    f"this{reason}; set game.{key}={str(default).lower()}"
                )

    def _matters(self, key: str) -> bool:
        """Every strategy obeys a rule about a role that nobody has."""
        if key in ("self_shield", "repeat_shield"):
            return self.doctors > 0
        if key == "early_claims":
            return self.start == "night" and self.has_roles
        return key != "players"


@dataclass(frozen=True, kw_only=True)
class Village(Setup):
    """A game that can be played: each role has a seat, and nobody has won yet."""

    mafia: int = 2
    """All of them, with their roleblockers."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_count("mafia", self.mafia)
        if self.mafia not in (counts := self.mafia_counts()):
            remedy = "add players"
            if counts:
                remedy = f"set game.mafia from {counts[0]} to {counts[-1]}"
            raise Impossible(
                f"game.mafia={self.mafia} with game.players={self.players}: "
                f"{self._why_impossible()}; {remedy}"
            )

    @property
    def town(self) -> int:
        """All of them, with their cops, doctors and vigilantes."""
        return self.players - self.mafia - self.serial_killers

    def _why_impossible(self) -> str:
        if self.mafia_have_lost(self.mafia):
            return "the mafia have lost at the start" + " by the white flag" * self.mafia
        if self.mafia_have_won(self.players, self.mafia):
            return f"the mafia have won at the start, by {self.mafia_wins}"
        if self.mafia < self.roleblockers:
            return f"game.roleblockers={self.roleblockers} must be among the mafia"
        roles = (f"game.{role}={count}" for role in ROLES if (count := getattr(self, role)))
        return f"there are too few seats for a town with {', '.join(roles)}"


_DEFAULTS = {field.name: field.default for field in fields(Setup)}


def _check_count(key: str, count: int) -> None:
    if count < 0:
        raise Refused(f"game.{key}={count}: a count cannot be negative")
