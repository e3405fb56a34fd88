"""A setup of Mafia: who sits at the table, and the house rules."""

from collections import Counter
from dataclasses import dataclass, fields, replace
from functools import cache
from operator import attrgetter
from typing import Any, Literal, get_args, get_origin

from ..contract import Impossible, InputFile, Refused, added, refuse_position, typed
from .cards import COUNTED, by_side, in_one_form, is_plain, special_cards
from .roles import GOON, TOWNSPERSON, Role

OPTIONS = ("start", "mafia_wins", "lynch", "nightless", "white_flag")
ROLE_OPTIONS = ("self_shield", "repeat_shield", "early_claims")
CLASSIC = (*COUNTED, *OPTIONS, *ROLE_OPTIONS)
"""The keys that the fast paths may implement."""


@dataclass(frozen=True, kw_only=True)
class Setup:
    """Everything about a game but the number of mafia, which `balance` looks for.

    A setup has one form however it was written:

    >>> Setup(roles=("Godfather", "seer")) == Setup(cops=1, lists=(("godfather",),))
    True
    """

    players: int = 9
    """Everyone at the table."""
    cops: int = 0
    doctors: int = 0
    vigilantes: int = 0
    roleblockers: int = 0
    """They are among the mafia."""
    serial_killers: int = 0
    """They are neither town nor mafia."""
    roles: tuple[str, ...] = added(())
    """Further special cards, of any side."""
    lists: tuple[tuple[str, ...], ...] = added(())
    """One of these is drawn in secret, and its cards are dealt too."""
    define: tuple[Role, ...] = added(())
    """Roles of the user's own."""
    start: Literal["day", "night"] = "day"
    mafia_wins: Literal["parity", "majority", "wipe_out"] = "parity"
    lynch: Literal["forced", "optional"] = "forced"
    kill: Literal["forced", "optional"] = added("forced")
    flip: Literal["role", "side", "none"] = added("role")
    """What a death shows."""
    nightless: bool = False
    """Nobody is attacked at night."""
    peaceful_nights: tuple[int, ...] = added(())
    """The same for single nights, counted from 1."""
    white_flag: bool = False
    """The mafia give up when only one of them is left."""
    lynches_to_win: int | None = added(None)
    """The town also wins once it has lynched this many mafia."""
    self_kill: bool = added(False)
    """The mafia may attack their own."""
    self_shield: bool = False
    """A doctor may shield himself."""
    repeat_shield: bool = True
    """A doctor may shield the same player on two nights running."""
    head_start: bool = added(False)
    """Each cop is shown one other player of the town before the game."""
    early_claims: bool = True
    """With `start="night"`, roles may be claimed before the first night."""
    position: InputFile | None = added(None)
    """What has happened so far, in a game that is under way."""

    def __post_init__(self) -> None:
        if min(self.players, *_counts(self)) < 0:
            for key in ("players", *COUNTED):
                _check_count(key, getattr(self, key))
        for key, choices in _CHOICES.items():
            if (value := getattr(self, key)) not in choices:
                if str(value).lower() not in choices:
                    raise Refused(f"game.{key}={value}: choose {' or '.join(choices)}")
                self._put(key, value.lower())
        if self.lynches_to_win is not None and self.lynches_to_win < 1:
            raise Refused(f"game.lynches_to_win={self.lynches_to_win}: give at least 1, or null")
        if self.peaceful_nights != ():
            self._put("peaceful_nights", nights := tuple(sorted(set(self.peaceful_nights))))
            if min(nights, default=1) < 1:
                raise Refused(f"game.peaceful_nights={typed(nights)}: count from 1")
        if not self.roles == self.lists == self.define == ():
            common, lists = in_one_form(self.roles, self.lists, self.define)
            for key, name in COUNTED.items():
                self._put(key, getattr(self, key) + common.pop(name, 0))
            self._put("roles", tuple(sorted(common.elements())))
            self._put("lists", lists)
            self._put("define", tuple(sorted(self.define, key=lambda role: role.name)))

    def _put(self, key: str, value: Any) -> None:
        object.__setattr__(self, key, value)

    @property
    def special_cards(self) -> list[Counter[Role]]:
        """For each list that may be drawn, all the cards but the plain ones."""
        return special_cards(_counts(self), self.roles, self.lists, self.define)

    @property
    def possible_roles(self) -> list[Role]:
        return list(dict.fromkeys(role for cards in self.special_cards for role in cards))

    @property
    def has_roles(self) -> bool:
        return bool(self.roles or self.lists) or any(_counts(self))

    @property
    def is_classic(self) -> bool:
        return not self.unsupported(*CLASSIC)

    def may_have(self, *abilities: str) -> bool:
        return any(role.ability in abilities for role in self.possible_roles)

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

    @property
    def assumptions(self) -> list[str]:
        """What the value under optimal play rests on, besides the rules and private messages."""
        roles = self.possible_roles if self.has_roles else []
        saving = ("shield", "jail", "block", "potions")
        may_spare = any(
            role.vests or (role.side == "town" and role.ability in saving) for role in roles
        )
        sides = {role.side for role in roles}
        may_rest = self.kill == "optional" or "killer" in sides
        has_peace = bool(self.peaceful_nights) or (self.nightless and self.has_roles)
        rests_on = {
            "the town must lynch after a day and a night in which nobody died": (
                self.lynch == "optional" and (may_spare or may_rest or has_peace)
            ),
            "targets are drawn at random before any claim, with no agreed convention": (
                not self.early_claims and self._matters("early_claims")
            ),
            "the town still has its way when the mafia are half of the table": (
                self.mafia_wins == "majority"
            ),
            "the town still has its way when those who want it to lose could outvote it": (
                not sides.isdisjoint(("possessed", "killer"))
            ),
            "the witch can confer in private before she chooses": bool(roles)
            and self.may_have("potions"),
        }
        return [assumption for assumption, holds in rests_on.items() if holds]

    def mafia_counts(self) -> range:
        """The numbers of mafia that leave a seat for each role, a town and a game to play.

        >>> list(Setup(players=9, white_flag=True).mafia_counts())
        [2, 3, 4]
        """
        fewest, most = self.beaten_at + 1, (self.players + self.lead_to_win - 1) // 2
        for cards in self.special_cards if self.has_roles else []:
            town, mafia, others = by_side(cards)
            if self.mafia_wins == "wipe_out" and not any(map(is_plain, cards)):
                town += 1
            fewest, most = max(fewest, mafia), min(most, self.players - max(1, town) - others)
        return range(fewest, most + 1)

    def with_mafia(self, mafia: int) -> "Village":
        return Village(mafia=mafia, **{key: getattr(self, key) for key in _DEFAULTS})

    def role_keys(self) -> list[str]:
        """The roles, as they are typed."""
        keys = (key for key in (*COUNTED, "roles", "lists") if getattr(self, key))
        return [f"game.{key}={typed(getattr(self, key))}" for key in keys]

    def unsupported(self, *supported: str) -> list[str]:
        """The keys of the other roles and options that are in play."""
        others, values, defaults = _keys_besides(supported)
        if values(self) == defaults and self.mafia_wins != "wipe_out":
            return []
        keys = [k for k in others if getattr(self, k) != _DEFAULTS[k] and self._matters(k)]
        if self.mafia_wins == "wipe_out" and "wipe_out" not in supported:
            keys.append("mafia_wins")
        return keys

    def require(self, strategy: str, *supported: str, **reasons: str) -> None:
        """Refuse each role and option that is in play and that `strategy` does not list.

        `mafia_wins=wipe_out` is listed as `wipe_out`. A keyword gives the reason why that key is
        not supported.

        >>> Setup(nightless=True).require("cabal", "cops", nightless="it hides by night")
        Traceback (most recent call last):
        perfectplay.tasks.contract.Refused: game.nightless=true: strategy=cabal does not support \
this, as it hides by night; set game.nightless=false
        """
        refuse_position(self.position, f"strategy={strategy}")
        for key in self.unsupported(*supported):
            reason = f", as {reasons[key]}" if key in reasons else ""
            raise Refused(
                f"game.{key}={typed(getattr(self, key))}: strategy={strategy} does not support "
                f"this{reason}; set game.{key}={typed(_DEFAULTS[key])}"
            )

    def _matters(self, key: str) -> bool:
        """Every strategy obeys a rule about a role that nobody has."""
        match key:
            case "self_shield":
                return self.may_have("shield", "potions")
            case "repeat_shield":
                return self.may_have("shield")
            case "head_start":
                return self.may_have("check")
            case "early_claims":
                return self.start == "night" and self.has_roles
            case "kill" | "self_kill" | "peaceful_nights":
                return not self.nightless
        return True


@dataclass(frozen=True, kw_only=True)
class Village(Setup):
    """A game that can be played: each role has a seat, and nobody has won yet."""

    mafia: int = 2
    """All of them, with their special cards."""

    def __post_init__(self) -> None:
        counted, roles, lists = _counts(self), self.roles, self.lists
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
        if self.has_roles or self.mafia_wins == "wipe_out":
            for cards in self.special_cards:
                self._check_cards(cards)
        if roles or lists:  # As written, with the plain cards that a setup's one form leaves out.
            lists = tuple(map(tuple, lists))
            for cards in special_cards(counted, tuple(roles), lists, self.define):
                self._check_seats(cards)

    @property
    def town(self) -> int:
        """All of them, with their special cards, where the only others are serial killers."""
        return self.players - self.mafia - self.serial_killers

    @property
    def casts(self) -> list[Counter[Role]]:
        """For each list that may be drawn, how many players have each role.

        >>> [cast] = Village(roles=("don", "doctor")).casts
        >>> {role.name: count for role, count in cast.items()}
        {'townsperson': 6, 'goon': 1, 'doctor': 1, 'don': 1}
        """
        casts = []
        for cards in self.special_cards:
            goons = self.mafia - by_side(cards)[1]
            plain = Counter({TOWNSPERSON: self.players - cards.total() - goons, GOON: goons})
            casts.append(plain + cards)
        return casts

    def without_roles(self) -> "Village":
        """The same table and house rules, with plain cards only."""
        keys = (*COUNTED, "roles", "lists", "define")
        mafia_wins = "parity" if self.mafia_wins == "wipe_out" else self.mafia_wins
        return replace(self, mafia_wins=mafia_wins, **{key: _DEFAULTS[key] for key in keys})

    def _check_cards(self, cards: Counter[Role]) -> None:
        roles = " ".join(self.role_keys()) or "game.roles=[]"
        killers = sum(count for role, count in cards.items() if role.side == "killer")
        if killers and self.white_flag:
            raise Refused(
                f"game.white_flag=true with {roles}: the flag would give town the game while a "
                "killer lives; set game.white_flag=false, or leave him out"
            )
        if self.mafia_have_won(self.players, killers):
            raise Impossible(
                f"{roles} with game.players={self.players}: town has lost at the start; add players"
            )
        if sum(count for role, count in cards.items() if role.lover) == 1:
            raise Refused(f"{roles}: a lover needs another to die with")
        has_town_role = any(role.side == "town" and not is_plain(role) for role in cards)
        if self.mafia_wins == "wipe_out" and not has_town_role:
            raise Impossible(
                f"game.mafia_wins=wipe_out with {roles}: the mafia have won at the start, as the "
                "town has no role; add one"
            )

    def _check_seats(self, cards: Counter[Role]) -> None:
        mafia = by_side(cards)[1]
        if mafia > self.mafia or cards.total() - mafia > self.players - self.mafia:
            raise Impossible(
                f"game.mafia={self.mafia} with game.players={self.players}: the roles name "
                f"{mafia} of the mafia and {cards.total() - mafia} others; give them all a seat"
            )

    def _why_impossible(self) -> str:
        if self.mafia_have_lost(self.mafia):
            return "the mafia have lost at the start" + " by the white flag" * self.mafia
        if self.mafia_have_won(self.players, self.mafia):
            return f"the mafia have won at the start, by {self.mafia_wins}"
        roles = ", ".join(self.role_keys())
        if any(by_side(cards)[1] > self.mafia for cards in self.special_cards):
            return f"the mafia's cards in {roles} must be among the mafia"
        return f"there are too few seats for a town with {roles}"


_DEFAULTS = {field.name: field.default for field in fields(Setup)}
_counts = attrgetter(*COUNTED)
_CHOICES = {
    field.name: get_args(field.type) for field in fields(Setup) if get_origin(field.type) is Literal
}


@cache
def _keys_besides(supported: tuple[str, ...]) -> tuple[list[str], Any, Any]:
    """With a getter of them all and its defaults, since each point of a sweep asks twice."""
    keys = [key for key in _DEFAULTS if key not in (*supported, "players", "define")]
    return keys, attrgetter(*keys), attrgetter(*keys)(Setup())


def _check_count(key: str, count: int) -> None:
    if count < 0:
        raise Refused(f"game.{key}={count}: a count cannot be negative")
