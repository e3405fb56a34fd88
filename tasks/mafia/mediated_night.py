"""A first night on which nobody may claim a role.

Nobody knows anything yet, so cops, doctors and mafia all pick uniformly. Everyone sees who died,
and each outcome starts a game of its own, in which a claim also tells of that night: a cop marks
his target `g` or `i`, and a doctor marks his `x`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from ..solver.game import Deal, Marking, Profile, Report, State, mark, seats_with
from ..solver.solve import Scene
from .mediated_game import DAY, MAFIA, TOWN, MediatedMafia
from .rules import Village

VICTIMS = {"t": "a plain townsperson", "c": "a cop", "d": "a doctor"}


def first_nights(village: Village) -> list[Scene]:
    """The outcomes that leave a game to play."""
    cards = MediatedMafia(village).cards
    unshielded = Fraction(village.players - 2, village.players - 1)
    deaths = {
        role: Fraction(cards.count(role), village.town)
        * unshielded ** (village.doctors - (role == "d"))
        for role in VICTIMS
        if role in cards and not village.nightless
    }
    scenes = [
        Scene(AfterFirstNight(village, victim), chance, f"{VICTIMS[victim]} dies")
        for victim, chance in deaths.items()
        if not village.mafia_have_won(village.players - 1, village.mafia)
    ]
    if quiet := Fraction(1) - sum(deaths.values()):
        scenes.append(Scene(AfterFirstNight(village, ""), quiet, "nobody dies"))
    return scenes


@dataclass(frozen=True)
class AfterFirstNight(MediatedMafia):
    victim: str
    """The role that died, if any did."""

    @property
    def cards(self) -> Marking:
        return super().cards.replace(self.victim, "", 1)

    @property
    def _saved(self) -> bool:
        return not self.victim and not self.village.nightless

    def deals(self) -> Iterator[Deal]:
        for roles, evil_view, _ in super().deals():
            holders = seats_with(roles, "cd")
            truths = [
                [
                    self._report(seat, roles[seat], target, guilty=roles[at] in MAFIA)
                    for target in self._first_targets(seat, roles[seat])
                    for at in target or [seat]
                ]
                for seat in holders
            ]
            for honest in product(*truths):
                if not self._saved:
                    yield Deal(roles, evil_view, honest)
                    continue
                for attacked in seats_with(roles, TOWN):
                    if any(report[attacked] == "x" for report in honest):
                        view = f"{evil_view[:attacked]}a{evil_view[attacked + 1 :]}"
                        yield Deal(roles, view, honest)

    def reports(self, seat: int) -> list[Report]:
        reports = [
            self._report(seat, role, target, guilty=guilty)
            for role in "cd"
            if role in self.cards
            for target in self._first_targets(seat, role)
            for guilty in (False, True)
        ]
        return list(dict.fromkeys(reports))

    def _first_targets(self, seat: int, role: str) -> list[list[int]]:
        """Equally likely targets. One is left out if he has died, or can make no difference."""
        others = [[other] for other in range(len(self.cards)) if other != seat]
        if role == "c":
            return [*others, []] if self.victim else others
        return others if self._saved or (self.victim and not self.village.repeat_shield) else [[]]

    def _report(self, seat: int, role: str, target: list[int], *, guilty: bool) -> Report:
        found = "x" if role == "d" else "g" if guilty else "i"
        return mark(len(self.cards), (role.upper(), [seat]), (found, target))

    def start(self, deal: Deal, profile: Profile) -> State:
        shields = [report for report in profile if "D" in report and not self.village.repeat_shield]
        return State(DAY, (*super().start(deal, profile).markings, *shields))
