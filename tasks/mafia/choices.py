"""Who is asked what in Mafia, and what the holder of a card might be asked or told."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, combinations

from ..game import EVIL, GOOD, NOTHING, REST, Message, Questions, State
from .night import BLOCKING
from .roles import TOWNSPERSON, Role
from .state import Board, Player, living_in, seated, victim_of
from .village import Village


@dataclass(frozen=True)
class Choices:
    village: Village
    roles: Mapping[str, Role]

    def questions(self, state: State) -> Questions:
        if state.board.phase == "day":
            lynches = [_aimed("lynch", seat) for seat in living_in(state)]
            return {GOOD: lynches + [REST] * self.may_skip(state.board)}
        asked = self.of_seats(state)
        if state.board.phase == "night" and (victims := self.victims(state)):
            kills = [kill(at, by) for at in victims for by in self.carriers(state, at) or [None]]
            asked[EVIL] = kills + [REST] * self.may_spare
        return asked

    def may_skip(self, board: Board) -> bool:
        return self.village.lynch == "optional" and not board.must_lynch

    @property
    def may_spare(self) -> bool:
        return self.village.kill == "optional"

    def victims(self, state: State) -> list[int]:
        """Whom the mafia may attack tonight."""
        mafia, others = self._mafia_and_others(state)
        if not mafia or self._is_peaceful(state.board):
            return []
        return sorted(mafia + others) if self.village.self_kill and len(mafia) > 1 else others

    def carriers(self, state: State, victim: int) -> list[int]:
        """Who may carry out the kill. None is named where it makes no difference."""
        mafia = self._mafia_and_others(state)[0] if self.carrier_matters else []
        return [seat for seat in mafia if seat != victim]

    def _mafia_and_others(self, state: State) -> tuple[list[int], list[int]]:
        mafia, others = [], []
        for seat, player in enumerate(state.seats):
            if player and not player.fate:
                (mafia if self.roles[player.role].side == "mafia" else others).append(seat)
        return mafia, others

    def of_seats(self, state: State) -> dict[int, list[Message]]:
        """The questions to single players, at any time but the lynch."""
        return {
            seat: options
            for seat, player in enumerate(state.seats)
            if player
            and (player.fate or self.roles[player.role].ability != "none")
            and (options := self._options(state, seat, self.roles[player.role], player))
        }

    def _options(self, state: State, seat: int, role: Role, player: Player) -> list[Message]:
        """What he may do with a role, and none if he is not asked."""
        board, village = state.board, self.village
        if board.phase.startswith("revenge"):
            if player.fate != "avenging":
                return []
            return [REST, *(Message.about("shoot", at) for at in self._targets(state, seat, role))]
        phase = "witch" if role.ability == "potions" else "night"
        if board.phase != phase or player.fate or not self._wakes(board, role):
            return []
        if role.ability == "potions":
            victim = victim_of(seated(state))
            may_cure = victim is not None and (victim != seat or village.self_shield)
            poisons = [Message.about("poison", at) for at in self._targets(state, seat, role)]
            potions = [Message("cure")] * may_cure + poisons
            return [REST, *(potion for potion in potions if potion.word not in player.spent)]
        if role.shots is not None and player.spent.count("shot") >= role.shots:
            return []
        if role.ability == "seance":
            uses = [Message("seance")]
        else:
            # After a night, only shields that may not be repeated are still marked.
            targets = self._targets(state, seat, role)
            if barred := {number for _, number in player.acts}:
                targets = [at for at in targets if barred.isdisjoint(state.seats[at].target_of)]
            uses = [_aimed(role.ability, at) for at in targets]
        may_rest = role.ability == "attack" or role.shots is not None or not uses
        return [REST] * may_rest + uses

    def _targets(self, state: State, seat: int, role: Role) -> list[int]:
        if role.side == "mafia":
            return self._mafia_and_others(state)[1]
        himself = role.ability == "shield" and self.village.self_shield
        return [at for at in living_in(state) if at != seat or himself]

    def _wakes(self, board: Board, role: Role) -> bool:
        if role.nights not in ("all", "odd" if board.night % 2 else "even"):
            return False
        if role.ability in ("attack", "potions"):
            return not self._is_peaceful(board)
        is_idle = self.village.nightless and role.ability in ("shield", "guard")
        return role.ability != "none" and not is_idle

    def _is_peaceful(self, board: Board) -> bool:
        return self.village.nightless or board.night in self.village.peaceful_nights

    @cached_property
    def carrier_matters(self) -> bool:
        seeing = (*BLOCKING, "track", "watch")
        return any(
            role.ability in seeing and (role.side == "town" or role.ability == "watch")
            for role in self.roles.values()
        )

    def is_witch(self, board: Board, role: Role) -> bool:
        return role.ability == "potions" and self._wakes(board, role)

    def might_be_asked(self, state: State, seat: int, card: str) -> Sequence[Message]:
        player, role = state.seats[seat], self.roles[card or TOWNSPERSON.name]
        if player.fate and self.roles[player.role].shown_as != card:
            return ()
        options = self._options(state, seat, role, Player(role.name, fate=player.fate))
        if options and role.ability == "potions":
            return [REST, Message("cure"), *(each for each in options if each.word == "poison")]
        may_be_barred = role.ability == "shield" and not self.village.repeat_shield
        return [REST, *options] if may_be_barred and len(options) == 1 else options

    def might_learn(self, state: State, seat: int, card: str) -> Sequence[Message]:
        board, role = state.board, self.roles[card or TOWNSPERSON.name]
        present = list(seated(state))
        if board.phase == "night" and self.is_witch(board, role):
            return [Message.about("attacked", *named) for named in _subsets(present, 1)]
        if board.phase != "dawn" or state.seats[seat].fate:
            return (NOTHING,)
        others = [other for other in present if other != seat]
        wakes = self._wakes(board, role)
        results: list[tuple[str, Sequence[int]]] = []
        if wakes and role.ability in ("check", "seance"):
            results = [("guilty", ()), ("innocent", ())]
        elif wakes and role.ability == "track":
            most = 1 + any(
                each.side == "mafia" and each.ability != "none" for each in self.roles.values()
            )
            results = [("visited", named) for named in _subsets(present, most)]
        elif wakes and role.ability == "watch":
            results = [("visitors", named) for named in _subsets(others, self._most_with_abilities)]
        if results and self.village.may_have(*BLOCKING):
            results.append(("no_result", ()))
        if not results or role.shots or role.ability == "seance":
            results.append(("", ()))
        greeters = _subsets(others, self._most_with("greet"))
        return [news(*result, friends) for friends in greeters for result in results]

    @property
    def _most_with_abilities(self) -> int:
        return self._most_with(*{role.ability for role in self.roles.values()} - {"none"})

    def _most_with(self, *abilities: str) -> int:
        """In any one list."""
        return max(
            sum(count for role, count in cards.items() if role.ability in abilities)
            for cards in self.village.special_cards
        )


def kill(victim: int, carrier: int | None) -> Message:
    if carrier is None:
        return _aimed("kill", victim)
    return Message.marking("kill", {victim: "", carrier: "by"})


_aimed = cache(Message.about)


def news(word: str, named: Iterable[int], friends: Iterable[int]) -> Message:
    """A night's result, and the friendly neighbours who called."""
    marks = dict.fromkeys(named, "")
    marks |= {friend: "named_friend" if friend in marks else "friend" for friend in friends}
    return Message.marking(word, marks)


def _subsets(seats: Sequence[int], most: int) -> Iterator[tuple[int, ...]]:
    return chain.from_iterable(combinations(seats, size) for size in range(most + 1))
