"""The equilibrium checker's own statement of Mafia with a mediator."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import Any

from ..contract import Refused
from ..mafia.rules import Village
from .equilibrium_game import LETTERS, Game, State, Step, claimant, marking, shuffles, where
from .reading import read_setup

MAFIA, TOWN = "MR", "cdvt"
VICTIMS = {"c": "a cop dies", "d": "a doctor dies", "t": "a plain townsperson dies"}


def read(rules: dict[str, Any]) -> tuple[str, dict[str, tuple[Fraction, Game]], str]:
    """The setup in words, its scenes with their chances, and a remark on what is proved."""
    village = read_setup(Village, rules)
    parsed, defaults = asdict(village), asdict(Village())
    options = [f"{key}={value}".lower() for key, value in parsed.items() if value != defaults[key]]
    options = [option for option in options if not option.startswith(("players", "mafia="))]
    setup = ", ".join([f"Mafia with {village.players} players, {village.mafia} mafia", *options])
    remark = "".join(f", if {assumption}" for assumption in village.assumptions)
    if village.nightless and village.lynch == "optional":
        raise Refused("a nightless game with an optional lynch could go on for ever")
    if village.serial_killers or village.players > len(LETTERS):
        raise Refused(f"a game has two sides, and at most {len(LETTERS)} players")
    cards = "R" * village.roleblockers + "M" * (village.mafia - village.roleblockers)
    cards += "c" * village.cops + "d" * village.doctors + "v" * village.vigilantes
    cards = cards.ljust(village.players, "t")
    if village.start == "day" or village.early_claims:
        return setup, {"": (Fraction(1), Mafia(village, cards))}, remark
    if village.vigilantes or village.roleblockers or (village.self_shield and village.doctors):
        raise Refused("late claims go with cops, and doctors who shield others, only")
    return setup, _first_nights(village, cards), remark


def _first_nights(village: Village, cards: str) -> dict[str, tuple[Fraction, Game]]:
    """What a night can bring in which everyone acts blindly, but for a win of the mafia."""
    scenes: dict[str, tuple[Fraction, Game]] = {}
    missed, quiet = Fraction(village.players - 2, village.players - 1), Fraction(1)
    for victim, name in VICTIMS.items():
        if victim in cards and not village.nightless:
            left = cards.replace(victim, "", 1)
            chance = Fraction(cards.count(victim), village.town) * missed ** left.count("d")
            quiet -= chance
            if not village.mafia_have_won(len(left), village.mafia):
                scenes[name] = chance, LateClaims(village, left)
    if quiet:
        scenes["nobody dies"] = quiet, LateClaims(village, cards)
    return scenes


class Mafia(Game):
    """A phase is the time of day, and whether the town has let the last chance of a death go by."""

    def __init__(self, village: Village, cards: str) -> None:
        super().__init__()
        self.village, self.cards = village, cards
        self.seats, self.evil = len(cards), village.mafia

    def deals(self) -> Iterator[tuple[str, str, list[str]]]:
        for roles in shuffles(self.cards):
            honest = [marking(self.seats, {at: roles[at].upper()}) for at in where(roles, "cdv")]
            yield roles, _only(roles, where(roles, MAFIA)), honest

    def reports(self, seat: int) -> list[str]:
        return [marking(self.seats, {seat: role.upper()}) for role in "cdv" if role in self.cards]

    def start(self, roles: str, profile: Sequence[str]) -> State:
        claims = marking(self.seats, {claimant(said): said[claimant(said)] for said in profile})
        return (self.village.start, False), (roles, claims)

    def moves(self, states: Sequence[State]) -> list[str]:
        (time, idle), (_, claims, *_) = states[0]
        if time == "night":
            orders = [self._orders(states[0], seat) for seat in range(len(claims))]
            return ["".join(order) for order in product(*orders)]
        lynches = [marking(len(claims), {seat: "x"}) for seat in range(len(claims))]
        return lynches + ["." * len(claims)] * (self.village.lynch == "optional" and not idle)

    def _orders(self, state: State, seat: int) -> str:
        """The seats that a player can be told to visit, and `.` if he may stay at home."""
        _, (_, claims, *shields) = state
        claim = claims[seat]
        if claim == "." or (self.village.nightless and claim != "C"):
            return "."
        targets = set(range(len(claims)))
        if not (claim == "D" and self.village.self_shield):
            targets.remove(seat)
        for shield in shields:
            if shield[seat].isupper():
                targets -= set(where(shield, "xS"))
        return "".join(LETTERS[at] for at in sorted(targets)) + "." * (claim == "V" or not targets)

    def allows(self, state: State, move: str) -> bool:
        if state[0][0] == "day":
            return move in self.moves([state])
        fits = len(move) == len(state[1][0])
        return fits and all(order in self._orders(state, seat) for seat, order in enumerate(move))

    def steps(self, state: State, move: str) -> list[Step]:
        (time, _), markings = state
        if time == "night":
            return list(self._night(state, move))
        dead = where(move, "x")
        shown, outcome = _only(markings[0], dead), self._result(markings[0], dead)
        vigilantes = [seat for seat in where(markings[0], "v") if seat not in dead]
        if outcome is None or (outcome is False and vigilantes):
            outcome = ("night", not dead), markings
        return [Step([([shown], 0)], outcome, shown, dead)]

    def _night(self, state: State, move: str) -> Iterator[Step]:
        (_, idle), (roles, claims, *_) = state
        seats, town, mafia = len(roles), where(roles, TOWN), where(roles, MAFIA)
        visits = {seat: LETTERS.index(move[seat]) for seat in where(move, LETTERS)}
        orders = {}
        for seat in where(claims, LETTERS):
            target = visits.get(seat, -1)
            orders[seat] = marking(
                seats, {target: "x", seat: "S" if target == seat else claims[seat]}
            )
        shields = [orders[seat] for seat in where(claims, "D") if not self.village.repeat_shield]
        attacks = [-1] if self.village.nightless else town
        plots = list(product(attacks, combinations(town, min(roles.count("R"), len(town)))))

        for attacked, blocked in plots:
            plot = dict.fromkeys(blocked, "b") | {attacked: "e" if attacked in blocked else "a"}
            done = [(roles[seat], at) for seat, at in visits.items() if seat not in blocked]
            hit = [seat for seat in range(seats) if seat == attacked or ("v", seat) in done]
            dead = [seat for seat in hit if ("d", seat) not in done]
            events = [
                ([orders[seat] for seat in mafia if seat in orders], 0),
                ([marking(seats, plot)], len(plots)),
                ([_only(roles, dead)], 0),
            ]
            if (result := self._result(roles, dead)) is not None:
                yield Step(events, result)
                continue
            verdicts = {}
            for cop in where(claims, "C"):
                if cop not in dead and (visits[cop] not in dead or self.village.roleblockers):
                    truth = "n" if cop in blocked else "g" if visits[cop] in mafia else "i"
                    lies = "gin" if self.village.roleblockers else "gi"
                    verdicts[cop] = lies if cop in mafia else truth
            dawn = ("day", idle and not dead), (roles, claims, *shields)
            for said in product(*verdicts.values()):
                heard = marking(seats, dict(zip(verdicts, said, strict=True)))
                options = prod(map(len, verdicts.values()))
                told = [([_only(heard, mafia)], options)] * (options > 1)
                yield Step(events + told, dawn, f"{_only(roles, dead)} {heard}", dead)

    def _result(self, roles: str, dead: Sequence[int]) -> bool | None:
        mafia = sum(seat not in dead for seat in where(roles, MAFIA))
        alive = len(roles) - len(dead)
        if self.village.town_has_won(alive, mafia):
            return True
        return False if alive == mafia or self.village.mafia_have_won(alive, mafia) else None


class LateClaims(Mafia):
    """The game from the dawn after a night without orders, with the cards that it has left."""

    def __init__(self, village: Village, cards: str) -> None:
        super().__init__(village, cards)
        self.death = len(cards) < village.players
        self.save = not self.death and not village.nightless

    def deals(self) -> Iterator[tuple[str, str, list[str]]]:
        for roles in shuffles(self.cards):
            mafia, holders = where(roles, MAFIA), where(roles, "cd")
            for targets in product(*(self._targets(seat, roles[seat]) for seat in holders)):
                visits = [
                    (seat, roles[seat], at) for seat, at in zip(holders, targets, strict=True)
                ]
                honest = [self._report(*visit, visit[2] in mafia) for visit in visits]
                shielded = {at for _, role, at in visits if role == "d"}
                for attacked in shielded - set(mafia) if self.save else [-1]:
                    view = dict.fromkeys(mafia, "M") | {attacked: "a"}
                    yield roles, marking(self.seats, view), honest

    def reports(self, seat: int) -> list[str]:
        visits = [
            (role, at) for role in "cd" if role in self.cards for at in self._targets(seat, role)
        ]
        return list({self._report(seat, *visit, guilty) for visit in visits for guilty in (0, 1)})

    def _targets(self, seat: int, role: str) -> list[int]:
        """Equally likely first targets, with -1 for one who is dead or makes no difference."""
        others = [other for other in range(self.seats) if other != seat]
        if role == "c":
            return others + [-1] * self.death
        return others if self.save or (self.death and not self.village.repeat_shield) else [-1]

    def _report(self, seat: int, role: str, target: int, guilty: int) -> str:
        found = "x" if role == "d" else "g" if guilty else "i"
        return marking(self.seats, {target: found, seat: role.upper()})

    def start(self, roles: str, profile: Sequence[str]) -> State:
        shields = [said for said in profile if "D" in said and not self.village.repeat_shield]
        return ("day", False), (*super().start(roles, profile)[1], *shields)


def _only(marks: str, seats: Sequence[int]) -> str:
    return marking(len(marks), {seat: marks[seat] for seat in seats})
