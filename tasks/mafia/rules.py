"""The rules of Mafia, for any roles and options.

A round is a day, on which the town lynches, and a night, in which all choose at once. Deaths are
shown, and then whatever they trigger follows. At dawn the living get their results, and the mafia's
win is tested.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, ClassVar, Literal

from ..game import EVIL, GOOD, NOTHING, REST, Aim, Game, Message, Outcome, Questions, State
from .cards import is_plain
from .choices import Choices, news
from .night import Act, Night
from .roles import GOON, TOWNSPERSON, Role, find_role
from .state import (
    AVENGING,
    KILL,
    Board,
    Player,
    Players,
    having_spent,
    living_in,
    seated,
    victim_of,
    with_players,
)
from .village import Setup, Village

__all__ = ["Mafia", "Setup", "Village"]  # Users' strategies may import a setup from here.


@dataclass(frozen=True)
class Mafia(Game):
    village: Village
    in_league: bool = True
    """The possessed plots with the mafia. If not, he plays as a plain townsperson would."""

    aims: ClassVar[Mapping[str, Aim]] = {
        **dict.fromkeys(("lynch", "attack", "poison", "shoot", "block"), "evil"),
        **dict.fromkeys(("shield", "guard"), "good"),
        **dict.fromkeys(("check", "track"), "unknown"),
    }

    @cached_property
    def roles(self) -> dict[str, Role]:
        """All that may be dealt, and their cards."""
        dealt = [TOWNSPERSON, GOON, *self.village.possible_roles]
        cards = [find_role(role.shown_as, self.village.define) for role in dealt]
        return {role.name: role for role in (*dealt, *cards)}

    @cached_property
    def _abilities(self) -> set[str]:
        return {role.ability for role in self.roles.values()}

    @cached_property
    def _witches(self) -> list[Role]:
        return [role for role in self.roles.values() if role.ability == "potions"]

    def is_evil(self, record: Any) -> bool:
        role = self.roles[record.role]
        return role.is_enemy or (role.side == "possessed" and self.in_league)

    @property
    def assumptions(self) -> Sequence[str]:
        return self.village.assumptions

    def upper_game(self) -> Game | None:
        sides = {role.side for role in self.roles.values()}
        if "killer" in sides:
            return None
        return replace(self, in_league=False) if "possessed" in sides else self

    # The deal

    def deals(self) -> Iterator[Outcome]:
        casts = self.village.casts
        for cast in casts:
            roles = list(cast.elements())
            hints = self.head_starts(roles)
            chance = Fraction(1, len(casts) * prod(map(len, hints)))
            for cleared in product(*hints):
                yield self.deal(roles, cleared)._replace(chance=chance)

    def head_starts(self, roles: Sequence[Role]) -> list[list[int | None]]:
        """For each seat, whom he may be shown before the game, with equal chances."""
        town: list[int | None] = [seat for seat, role in enumerate(roles) if role.side == "town"]
        return [
            [other for other in town if other != seat] or [None]
            if self.village.head_start and role.side == "town" and role.ability == "check"
            else [None]
            for seat, role in enumerate(roles)
        ]

    def deal(self, roles: Sequence[Role], cleared: Sequence[int | None]) -> Outcome:
        """The start with these roles in their seats, and whom each is shown as a head start."""
        village, players, public, private = self.village, [], {}, {}
        counts, numbered = Counter(role.name for role in roles), Counter[str]()
        for seat, role in enumerate(roles):
            player = Player(role.name)
            is_called = role.ability != "none" or role.death != "none" or "greet" in self._abilities
            if is_called and self.is_evil(player) and counts[role.name] > 1:
                numbered[role.name] += 1
                player = player._replace(number=numbered[role.name])
            players.append(player)
            marks = {} if (hint := cleared[seat]) is None else {hint: "town"}
            if role.known_to == "peers":
                peers = (at for at, other in enumerate(roles) if other.known_to == "peers")
                marks |= {peer: "peer" for peer in peers if peer != seat}
            if role.known_to == "everybody":
                public[seat] = role.shown_as
            card = self._card(player)
            if card and (role.known_to != "everybody" or card in self.active_cards):
                private[seat] = Message.marking(card, marks)
        board = Board(
            village.start,
            is_silent=village.start == "night" and not village.early_claims,
            is_first_day=any(
                role.death == "shoots_if_lynched_first" for role in self.roles.values()
            ),
        )
        return Outcome(State(board, tuple(players)), Message.marking("", public), private)

    def _card(self, player: Player) -> str:
        role = self.roles[player.role]
        if not self.is_evil(player) and (role.side != "town" or role.shown_as == TOWNSPERSON.name):
            return ""
        return f"{role.shown_as}#{player.number}" if player.number else role.shown_as

    def is_silent(self, state: State) -> bool:
        return state.board.is_silent

    def phase(self, board: Any) -> str:
        """The `night` is the turn in which its deaths are shown. Before a witch's it is `dusk`."""
        if board.phase == "night" and any(self.choices.is_witch(board, it) for it in self._witches):
            return "dusk"
        return "night" if board.phase == "witch" else board.phase

    # The questions

    @cached_property
    def choices(self) -> Choices:
        return Choices(self.village, self.roles)

    def questions(self, state: State) -> Questions:
        return self.choices.questions(state)

    def might_be_asked(self, state: State, seat: int, card: str) -> Sequence[Message]:
        return self.choices.might_be_asked(state, seat, card)

    def might_learn(self, state: State, seat: int, card: str) -> Sequence[Message]:
        return self.choices.might_learn(state, seat, card)

    @cached_property
    def active_cards(self) -> frozenset[str]:  # pyright: ignore[reportIncompatibleMethodOverride]
        town = [role for role in self.roles.values() if role.side == "town"]
        if self.village.may_have("greet"):
            return frozenset(self._card(Player(role.name)) for role in town)
        return frozenset(
            role.shown_as for role in town if (role.ability, role.death) != ("none",) * 2
        )

    # The steps

    def step(self, state: State, answers: Mapping[int, Message]) -> Iterable[Outcome]:
        board, players = state.board, seated(state)
        match board.phase:
            case "day":
                return [self._lynch(state, players, answers[GOOD])]
            case "night":
                return self._night(state, players, answers)
            case "witch":
                return self._resolve(state, self._booked(players, answers))
            case "dawn":
                return [self._dawn(state, players)]
        shot = {at: "shot" for answer in answers.values() for at in answer.seats}
        players |= {seat: players[seat]._replace(fate="dead") for seat in answers}
        return [self._bury(state, players, shot)]

    def _lynch(self, state: State, players: Players, answer: Message) -> Outcome:
        board = state.board._replace(must_lynch=answer == REST)
        for seat in answer.seats:
            role = self.roles[players[seat].role]
            if "seance" in self._abilities:
                board = board._replace(lynched=role.name)
            if self.village.lynches_to_win and role.side == "mafia":
                board = board._replace(mafia_lynched=board.mafia_lynched + 1)
        return self._bury(
            State(board, state.seats), players, dict.fromkeys(answer.seats, "lynched")
        )

    def _night(
        self, state: State, players: Players, answers: Mapping[int, Message]
    ) -> Iterable[Outcome]:
        players |= {at: each._replace(acts=(), target_of=()) for at, each in _busy(players).items()}
        players = self._booked(players, answers)
        if not any(self.choices.is_witch(state.board, role) for role in self._witches):
            return self._resolve(state, players)
        victim = Message.about("attacked", *(at for at in players if at == victim_of(players)))
        witches = (
            at for at in players if self.choices.is_witch(state.board, self._role(players, at))
        )
        later = with_players(state, state.board._replace(phase="witch"), players)
        return [Outcome(later, private=dict.fromkeys(witches, victim))]

    def _booked(self, players: Players, answers: Mapping[int, Message]) -> Players:
        """The players, marked with the acts that they have chosen."""
        players = dict(players)
        number = max((number for each in players.values() for _, number in each.acts), default=KILL)
        # Numbered by their actors' records, equal nights get equal marks.
        for who, answer in sorted(answers.items(), key=lambda each: players.get(each[0], ())):
            if answer == REST:
                continue
            if who == EVIL:
                act = "kill", KILL
                actors = [seat for seat, mark in answer.marks if mark]
            else:
                act, actors = (answer.word, number := number + 1), [who]
                if answer.word in ("cure", "poison") or self._role(players, who).shots:
                    used = answer.word if answer.word in ("cure", "poison") else "shot"
                    players[who] = having_spent(players[who], used)
            targets = [seat for seat, mark in answer.marks if not mark]
            for seat in actors:
                players[seat] = players[seat]._replace(acts=(*players[seat].acts, act))
            for seat in [victim_of(players)] if answer.word == "cure" else targets:
                assert seat is not None
                players[seat] = players[seat]._replace(target_of=(*players[seat].target_of, act[1]))
        return players

    def night_of(self, players: Players) -> Night:
        players = _busy(players)
        targets = {number: seat for seat, each in players.items() for number in each.target_of}
        acts = [
            Act(word, seat, targets.get(number))
            for seat, player in players.items()
            for word, number in player.acts
        ]
        if KILL in targets and not self.choices.carrier_matters:
            acts.append(Act("kill", None, targets[KILL]))
        return Night({seat: self.roles[each.role] for seat, each in players.items()}, acts)

    def _resolve(self, state: State, players: Players) -> Iterator[Outcome]:
        night = self.night_of(players)
        vests = {
            at: each.vests - players[at].spent.count("vest") for at, each in night.roles.items()
        }
        tolls = list(night.tolls(vests))
        for deaths, spent in tolls:
            after = players | {seat: having_spent(players[seat], "vest") for seat in spent}
            outcome = self._bury(state, after, deaths)
            yield outcome._replace(chance=Fraction(1, len(tolls))) if len(tolls) > 1 else outcome

    def _bury(self, state: State, players: Players, deaths: dict[int, str]) -> Outcome:
        """Show these deaths, and go on to whatever they trigger."""
        board, shown = state.board, {}
        if any(self._role(players, seat).lover for seat in deaths):
            lovers = (
                at for at in players if self._role(players, at).lover and not players[at].fate
            )
            deaths = dict.fromkeys(lovers, "grief") | deaths
        for seat, cause in deaths.items():
            role = self._role(players, seat)
            avenges = self._avenges(board, role, cause)
            players[seat] = players[seat]._replace(fate="avenging" if avenges else "dead")
            flips = {"role": role.shown_as, "side": role.side_shown, "none": ""}
            shown[seat] = role.shown_as + AVENGING if avenges else flips[self.village.flip]
        public = Message.marking("dies" if deaths else "", shown)
        if deaths and (winner := self._winner(board, players, deaths)) is not None:
            return Outcome(winner, public)

        by_day = board.phase in ("day", "revenge_by_day")
        if board.must_lynch and deaths:
            board = board._replace(must_lynch=False)
        if any(players[seat].fate == "avenging" for seat in deaths):
            board = board._replace(phase="revenge_by_day" if by_day else "revenge_by_night")
        elif by_day:
            board = board._replace(phase="night", is_first_day=False)
            players = {seat: player for seat, player in players.items() if not player.fate}
        else:
            board = board._replace(phase="dawn")
        return Outcome(with_players(state, board, players), public)

    def _avenges(self, board: Board, role: Role, cause: str) -> bool:
        lynched = cause == "lynched"
        return {
            "shoots": cause != "poisoned",
            "shoots_if_lynched": lynched,
            "shoots_if_lynched_first": lynched and board.is_first_day,
        }.get(role.death, False)

    def _winner(self, board: Board, players: Players, deaths: Mapping[int, str]) -> bool | None:
        """Whether the town has won, if these deaths end the game."""
        roles = self.roles
        alive = [roles[each.role].side for each in players.values() if not each.fate]
        if "town" not in alive and "possessed" not in alive:
            return False
        lynched = [self._role(players, seat) for seat in deaths if deaths[seat] == "lynched"]
        has_won = (
            (self.village.mafia_have_lost(alive.count("mafia")) and "killer" not in alive)
            or any(role.death == "town_wins_if_lynched" for role in lynched)
            or board.mafia_lynched == self.village.lynches_to_win
        )
        return True if has_won else None

    def _dawn(self, state: State, players: Players) -> Outcome:
        board, village, living = state.board, self.village, living_in(state)
        if self.winner_at_dawn([self.roles[player.role] for player in living.values()]):
            return Outcome(False)
        players = _busy(players)
        night, private = self.night_of(players), {}
        busy = {seat: player for seat, player in players.items() if seat in living}
        results = {
            act.actor: night.result(act, self.roles.get(board.lynched))
            for act in night.acts
            if act.actor in living and act.word != "kill"
        }
        for seat in busy:
            word, named = results.get(seat, ("", ()))
            if (message := news(word, named, night.greeters(seat))) != NOTHING:
                private[seat] = message
        shields = {
            number
            for player in busy.values()
            for word, number in player.acts
            if word == "shield" and not village.repeat_shield
        } & {number for player in busy.values() for number in player.target_of}
        rested = living | {
            seat: player._replace(
                acts=tuple(act for act in player.acts if act[1] in shields),
                target_of=tuple(number for number in player.target_of if number in shields),
            )
            for seat, player in busy.items()
        }
        board = board._replace(
            phase="day", night=self._after(board.night), lynched="", is_silent=False
        )
        return Outcome(with_players(state, board, rested), private=private)

    def winner_at_dawn(self, living: Sequence[Role]) -> Literal["mafia", "killer"] | None:
        """The enemy of the town, if any, who wins at a dawn that these players see."""
        alive = [role.side for role in living]
        for side in ("mafia", "killer"):
            if self.village.mafia_have_won(len(living), alive.count(side)):
                return side
        kinds = (is_plain(role) for role in living if not role.is_enemy)
        is_wiped_out = self.village.mafia_wins == "wipe_out" and len(set(kinds)) < 2
        return ("mafia" if "mafia" in alive else "killer") if is_wiped_out else None

    def _after(self, night: int) -> int:
        last = max(self.village.peaceful_nights, default=0) + self._period
        return night + 1 if night < last else night + 1 - self._period

    @cached_property
    def _period(self) -> int:
        return 1 + any(role.nights != "all" for role in self.roles.values())

    def _role(self, players: Players, seat: int) -> Role:
        return self.roles[players[seat].role]


def _busy(players: Players) -> Players:
    """Those who act or are acted on."""
    return {seat: player for seat, player in players.items() if player.acts or player.target_of}
