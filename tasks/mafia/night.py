"""What comes of a night's choices: who is blocked, who dies, and what each player learns."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from .roles import Role

BLOCKING, SHIELDING = ("block", "jail"), ("shield", "jail", "cure")
ATTACKS = ("kill", "attack")
LEARNING = ("check", "track", "watch", "seance", "read_card", "find_cop")


class Act(NamedTuple):
    """One use of an ability, or the mafia's kill. A seance has no target."""

    word: str
    actor: int | None
    """None for a kill whose carrier makes no difference."""
    target: int | None


class Toll(NamedTuple):
    deaths: dict[int, str]
    """With their causes."""
    vests_spent: list[int]


class Night:
    def __init__(self, roles: Mapping[int, Role], acts: list[Act]) -> None:
        self.roles, self.acts = roles, acts
        blocks = [act for act in acts if act.word in BLOCKING]
        self.done = self._despite(blocks) if blocks else acts
        """The acts that no block stops."""

    def _despite(self, blocks: list[Act]) -> list[Act]:
        """First come the mafia's blocks on the town's blockers; then the town's, which do not
        cancel one another; and then the mafia's others.
        """
        towns = [act for act in blocks if act.actor is not None and not self._is_enemy(act.actor)]
        blockers = {act.actor for act in towns}
        first = [act for act in blocks if act not in towns and act.target in blockers]
        blocked = {act.target for act in first}
        second = [act for act in towns if act.actor not in blocked]
        blocked |= {act.target for act in second} - blockers
        third = [act for act in blocks if act not in towns + first and act.actor not in blocked]
        blocked |= {act.target for act in third}
        others = [act for act in self.acts if act not in blocks and act.actor not in blocked]
        return first + second + third + others

    def tolls(self, vests: Mapping[int, int]) -> Iterator[Toll]:
        """Equally likely ones: of several bodyguards, any may be the one to die."""
        shielded = {at for at in self._targets(*SHIELDING) if not self.roles[at].macho}
        guards = {
            victim: [act.actor for act in self.done if act[::2] == ("guard", victim)]
            for victim in self._targets(*ATTACKS) - shielded
        }
        exposed = [victim for victim in guards if not guards[victim]]
        spent = [victim for victim in exposed if vests[victim]]
        for fallen in product(*filter(None, guards.values())):
            killed = (set(exposed) - set(spent)).union(fallen)
            deaths = {seat: "killed" for seat in killed if seat is not None}
            yield Toll(deaths | dict.fromkeys(self._targets("poison"), "poisoned"), spent)

    def result(self, act: Act, lynched: Role | None) -> tuple[str, set[int]]:
        """What an act tells its actor: a word, and the seats that it names."""
        assert act.actor is not None
        role = self.roles[act.actor]
        target = lynched if act.target is None else self.roles[act.target]
        if act.word not in LEARNING or target is None:
            return "", set()
        if act not in self.done:
            return "no_result", set()
        match act.word:
            case "track":
                visits = {other.target for other in self.done if other.actor == act.target}
                return "visited", {seat for seat in visits if seat is not None}
            case "watch":
                visitors = {other.actor for other in self.done if other.target == act.target}
                return "visitors", {seat for seat in visitors - {act.actor} if seat is not None}
            case "read_card":
                return target.shown_as, set()
            case "find_cop":
                return "cop" if target.ability == "check" else "no_cop", set()
        return "guilty" if role.finds_guilty(target) else "innocent", set()

    def greeters(self, seat: int) -> list[int]:
        greetings = (act for act in self.done if act[::2] == ("greet", seat))
        return [act.actor for act in greetings if act.actor is not None]

    def _targets(self, *words: str) -> set[int]:
        return {act.target for act in self.done if act.word in words and act.target is not None}

    def _is_enemy(self, seat: int) -> bool:
        return self.roles[seat].is_enemy
