"""Mafia as a game between a mediator and the mafia.

Everyone first claims a role in private. By day the mediator picks the lynch. At night it gives an
order to each living claimant; the mafia see those sent to them, and attack. After a save all learn
only that nobody died. Then the living claimed cops report, the false ones whatever they like.

A state holds a marking of roles (`c` cop, `d` doctor, `v` vigilante, `t` plain town, `M` mafioso,
`R` roleblocker), one of claims (`C`, `D`, `V`) and, if no shield may be repeated, one for each
claimed doctor's last order. A move by day has `x` on the lynched; by night it has each claimant's
target on his seat.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import log10, prod

from ..solver.game import (
    SEATS,
    Deal,
    Event,
    Marking,
    Profile,
    Report,
    Size,
    State,
    Step,
    claimant,
    listing,
    mark,
    seatings,
    seats_with,
)
from .rules import Village

MAFIA, TOWN = "MR", "cdvt"
NAMES = {"C": "cop", "D": "doctor", "V": "vigilante", "M": "a mafioso", "R": "a roleblocker"}
VERBS = {"C": "checks", "D": "shields", "V": "shoots"}
DAY, NIGHT, NIGHT_AFTER_SKIP, DAY_THAT_MUST_LYNCH = range(4)
PLAIN_MOVES, EARLY_DECOYS, ALL_MOVES = range(3)
"""Plain orders show a false claimant whom the mediator suspects. That costs most at the start."""


@dataclass(frozen=True)
class MediatedMafia:
    village: Village

    breadths = ALL_MOVES + 1
    has_sure_wins = True

    @property
    def size(self) -> Size:
        """Each night multiplies the actions by a power of the living, fitted to solved setups."""
        village = self.village
        first_night = min(village.players, len(SEATS)) - (village.start == "day")
        any_night = range(first_night, 3, -1)
        usual_nights = any_night[::2]  # A save makes the others possible.
        by_usual = 0.4 + 1.3 * village.cops + village.vigilantes + village.roleblockers
        by_any = 1.15 * village.doctors + 0.5 * village.vigilantes
        digits = by_usual * log10(prod(usual_nights)) + by_any * log10(prod(any_night))
        if village.lynch == "optional":  # Skips and saves together repeat even the last nights.
            digits += 1 + 0.9 * village.doctors * log10(prod(range(first_night + 1, 2, -1)))
        digits *= 0.45 if village.mafia == 1 else 1 + 0.1 * (village.mafia - 2)
        return Size(1, round(2.3 * 10 ** min(digits, 99)))

    @property
    def cards(self) -> Marking:
        village = self.village
        mafia = "R" * village.roleblockers + "M" * (village.mafia - village.roleblockers)
        roles = "c" * village.cops + "d" * village.doctors + "v" * village.vigilantes
        return (mafia + roles).ljust(village.players, "t")

    def deals(self) -> Iterator[Deal]:
        for roles in seatings(self.cards):
            holders = seats_with(roles, "cdv")
            honest = tuple(mark(len(roles), (roles[seat].upper(), [seat])) for seat in holders)
            yield Deal(roles, "".join(role if role in MAFIA else "." for role in roles), honest)

    def reports(self, seat: int) -> list[Report]:
        cards = self.cards
        return [mark(len(cards), (role.upper(), [seat])) for role in "cdv" if role in cards]

    def start(self, deal: Deal, profile: Profile) -> State:
        claims = [(report[claimant(report)], [claimant(report)]) for report in profile]
        phase = NIGHT if self.village.start == "night" else DAY
        return State(phase, (deal.roles, mark(len(deal.roles), *claims)))

    def moves(self, states: Sequence[State], breadth: int) -> list[str]:
        phase, (_, claims, *last_shields) = states[0]
        everyone = range(len(claims))
        suspected = Counter(seat for state in states for seat in _mafia(state))
        caught = [seat for seat in everyone if suspected[seat] == len(states)]
        doubted = [seat for seat in everyone if 0 < suspected[seat] < len(states)]
        if phase in (DAY, DAY_THAT_MUST_LYNCH):
            lynched = everyone if breadth == ALL_MOVES else caught + doubted
            # With an even margin a skip costs the town no lynch.
            is_free = (len(claims) + self.village.lead_to_win) % 2 == 0
            skips = phase == DAY and self.village.lynch == "optional"
            skips &= is_free or breadth == ALL_MOVES
            return [mark(len(claims), ("x", [seat])) for seat in lynched] + skips * [_none(claims)]

        free = [seat for seat in everyone if seat not in caught]
        worthwhile = {"C": doubted, "D": free, "V": caught + doubted}
        is_early = len(claims) >= self.village.players - (self.village.start == "day")
        decoys = breadth == ALL_MOVES or (breadth == EARLY_DECOYS and is_early)
        orders = []
        for seat, claim in enumerate(claims):
            targets = self._targets(seat, claims, last_shields)
            if targets and not decoys:
                targets = [target for target in targets if target in worthwhile[claim]] or targets
            may_rest = claim == "V" or not targets
            orders.append([SEATS[target] for target in targets] + ["."] * may_rest)
        return ["".join(order) for order in product(*orders)]

    def _targets(self, seat: int, claims: Marking, last_shields: Sequence[Marking]) -> list[int]:
        claim = claims[seat]
        if claim == "." or (self.village.nightless and claim != "C"):
            return []
        barred = [] if claim == "D" and self.village.self_shield else [seat]
        for order in last_shields:
            if order[seat] in "DS":
                barred += seats_with(order, "xS")
        return [target for target in range(len(claims)) if target not in barred]

    def steps(self, state: State, move: str) -> Iterator[Step]:
        if state.phase in (DAY, DAY_THAT_MUST_LYNCH):
            yield self._day(state, tuple(seats_with(move, "x")))
        else:
            yield from self._night(state, move)

    def _day(self, state: State, dead: tuple[int, ...]) -> Step:
        roles = state.markings[0]
        shown = _shown(roles, dead)
        outcome = self._winner(roles, dead)
        # The mafia win at dawn, but only a vigilante can change anything before then.
        if outcome is None or (not outcome and set(seats_with(roles, "v")) - set(dead)):
            outcome = state._replace(phase=NIGHT if dead else NIGHT_AFTER_SKIP)
        return Step((Event((shown,)),), outcome, shown, dead)

    def _night(self, state: State, move: str) -> Iterator[Step]:
        roles, claims, *_ = state.markings
        seats = len(roles)
        targets = {seat: SEATS.index(order) for seat, order in enumerate(move) if order != "."}
        orders = {
            seat: _order(claims, seat, targets.get(seat)) for seat in seats_with(claims, "CDV")
        }
        overheard = Event(tuple(order for seat, order in orders.items() if roles[seat] in MAFIA))
        markings = (roles, claims)
        if not self.village.repeat_shield:
            markings += tuple(orders[seat] for seat in seats_with(claims, "D"))

        town = seats_with(roles, TOWN)
        attacks = [()] if self.village.nightless else [(seat,) for seat in town]
        blocks = combinations(town, min(roles.count("R"), len(town)))
        for attacked, blocked in product(attacks, blocks):
            both = set(attacked) & set(blocked)
            plot = mark(seats, ("a", attacked), ("b", blocked), ("e", both))
            acts = {seat: at for seat, at in targets.items() if seat not in blocked}
            shot = {at for seat, at in acts.items() if roles[seat] == "v"}
            shielded = {at for seat, at in acts.items() if roles[seat] == "d"}
            dead = tuple(sorted({*attacked, *shot} - shielded))
            shown = _shown(roles, dead)
            events = (overheard, Event((plot,), chosen=True), Event((shown,)))
            if (winner := self._winner(roles, dead)) is not None:
                yield Step(events, winner)
                continue
            stalled = state.phase == NIGHT_AFTER_SKIP and not dead
            dawn = State(DAY_THAT_MUST_LYNCH if stalled else DAY, markings)
            for false, heard in self._verdicts(state, targets, blocked, dead):
                told = (Event((false,), chosen=True),) if false.strip(".") else ()
                yield Step(events + told, dawn, f"{shown} {heard}", dead)

    def _verdicts(
        self, state: State, targets: dict[int, int], blocked: Sequence[int], dead: Sequence[int]
    ) -> Iterator[tuple[Marking, Marking]]:
        """What the false cops may say (guilty, innocent or no result), with what all cops say."""
        roles, claims, *_ = state.markings
        blockers = self.village.roleblockers > 0
        options = []
        for seat, claim in enumerate(claims):
            # A verdict on the dead tells nothing new, and a false one would only expose a liar.
            if claim != "C" or seat in dead or (targets[seat] in dead and not blockers):
                options.append(".")
            elif roles[seat] in MAFIA:
                options.append("gin" if blockers else "gi")
            elif seat in blocked:
                options.append("n")
            else:
                options.append("g" if roles[targets[seat]] in MAFIA else "i")
        for said in product(*options):
            yield mark(len(roles), *((said[seat], [seat]) for seat in _mafia(state))), "".join(said)

    def _winner(self, roles: Marking, dead: Sequence[int]) -> bool | None:
        """Whether the town has won, if the game is over."""
        mafia = len(set(seats_with(roles, MAFIA)) - set(dead))
        if self.village.town_has_won(len(roles) - len(dead), mafia):
            return True
        alive = len(roles) - len(dead)
        return False if alive == mafia or self.village.mafia_have_won(alive, mafia) else None

    def tell_lies(self, evil_view: Marking, lies: Profile) -> str:
        told = [
            f"{NAMES[evil_view[claimant(lie)]]} claims {NAMES[lie[claimant(lie)]]}" for lie in lies
        ]
        return "; ".join(sorted(told)) or "nobody claims a role"

    def tell_reports(self, profile: Profile) -> str:
        told = [
            f"{NAMES[report[claimant(report)]]} {SEATS[claimant(report)]}" for report in profile
        ]
        return ", ".join(told) or "no claims"

    def tell_move(self, profile: Profile, move: str) -> str:
        claims = {claimant(report): report[claimant(report)] for report in profile}
        if "x" in move:
            seat = move.index("x")
            claim = f"a claimed {NAMES[claims[seat]]}" if seat in claims else "who claims no role"
            return f"lynch {SEATS[seat]}, {claim}"
        ordered = [seat for seat in claims if move[seat] != "."]
        orders = [f"{SEATS[seat]} {VERBS[claims[seat]]} {move[seat]}" for seat in ordered]
        return listing(orders) or "do nothing"


def _mafia(state: State) -> list[int]:
    return seats_with(state.markings[0], MAFIA)


def _none(like: Marking) -> Marking:
    return "." * len(like)


def _shown(roles: Marking, dead: Sequence[int]) -> Marking:
    return mark(len(roles), *((roles[seat], [seat]) for seat in dead))


def _order(claims: Marking, seat: int, target: int | None) -> Marking:
    """The claim on its claimant and `x` on his target, or `S` if he is his own."""
    targets = [] if target is None else [target]
    return mark(len(claims), ("x", targets), ("S" if target == seat else claims[seat], [seat]))
