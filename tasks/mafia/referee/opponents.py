"""The ways in which the mafia can play."""

from collections.abc import Sequence

from .events import Findings, Order, Seat, Seats
from .players import Player, Post


class Mafioso(Player):
    """By day he passes for a townsperson. At night he attacks at random."""

    def attack(self, allowed: Sequence[Seat]) -> Seat | None:
        """The first living one chooses for all. None keeps them at home, if the rules allow it."""
        if cabal := self.record.published_cabal:
            allowed = [seat for seat in allowed if seat in cabal] or allowed
        if self.record.village.self_kill:
            allowed = sorted(set(allowed).difference(self.partners))
        return self.dice.choice(allowed)

    def carrier(self, allowed: Sequence[Seat]) -> Seat:
        """Who carries out the kill, where he could be seen or stopped."""
        return self.dice.choice(allowed)

    @property
    def team(self) -> Seats:
        return tuple(seat for seat in self.partners if seat not in self.record.dead)

    @property
    def mark(self) -> Seat:
        """A player whom all the mafia can pick on without a word."""
        team = set(self.partners)
        return next(seat for seat in self.record.living if seat not in team)

    @property
    def is_expendable(self) -> bool:
        """He is the one whom the team gives up, if it can spare one."""
        team = self.team
        return self.seat == team[0] and not self.record.village.mafia_have_lost(len(team) - 1)


class FalseClaimer(Mafioso):
    """On the day when the cop is due, one of them claims too, with a list that clears the team."""

    def claims_cop(self) -> bool:
        return self.record.day - 1 == self.record.plan.due and self.is_expendable

    def findings(self) -> Findings:
        others = (seat for seat in self.record.living if seat not in self.partners)
        framed, *dupes = others
        return Findings(cleared=(*self.team[1:], *dupes[:2]), found=(framed,))


class Hijacker(Mafioso):
    """They forge the leader's orders, and vote as a block in the secret vote."""

    def post_order(self) -> Post:
        return self.covered(self.record.living, Order(self.mark))

    def ballot(self) -> Seat | None:
        return self.mark


class Defector(Mafioso):
    """They vote against the lynch of one of their own."""

    def vote(self, nominee: Seat | None) -> Seat | None:
        return self.mark if nominee in self.partners and nominee != self.seat else nominee


class Rigger(Mafioso):
    """They pick numbers that would draw a townsperson, if all the others said zero."""

    def number(self, size: int) -> int:
        return self.record.living.index(self.mark) % size if self.seat == self.team[0] else 0


OPPONENTS: dict[str, type[Mafioso]] = {
    "random": Mafioso,
    "honest": Mafioso,
    "false_claim": FalseClaimer,
    "hijack": Hijacker,
    "defect": Defector,
    "rig": Rigger,
}
