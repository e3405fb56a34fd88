"""A game of Mafia in progress. docs/positions.md describes its file."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from ..contract import Refused
from ..game import REST, Message, Outcome, State
from ..position.history import Fact, History, Seating, Turn, state_of
from ..position.reading import Entry, Players, folded
from ..position.resumed import Position
from ..wording import Wording, listed, named, plain
from .replay import GREETED, LYNCHED, Replay, Told
from .roles import Role, find_role
from .rules import Mafia
from .village import Village
from .wording import MafiaWording

MOST_PLAYERS, MOST_ROUNDS = 50, 50
_SIDES = {
    "town": ("town",),
    "good": ("town",),
    "innocent": ("town",),
    "mafia": ("mafia",),
    "killer": ("killer",),
    "evil": ("mafia", "killer", "possessed"),
}
_VERDICTS = {
    **dict.fromkeys(("guilty", "mafia", "evil", "werewolf"), "guilty"),
    **dict.fromkeys(("innocent", "town", "good", "not guilty"), "innocent"),
    **dict.fromkeys(("no result", "blocked"), "no_result"),
}
_SIGHTS = {"track": "visited", "watch": "visitors"}


@dataclass(frozen=True)
class MafiaPosition(Position):
    game: Mafia

    @classmethod
    def of(cls, village: Village) -> Self:
        assert village.position
        if village.players > MOST_PLAYERS:
            raise Refused(f"game.players={village.players}: a position has at most {MOST_PLAYERS}")
        return cls(Mafia(replace(village, position=None)), village.position)

    def history(self) -> History:
        return _Reader(self.game, Entry.read(self.file)).history()

    @property
    def wording(self) -> Wording:
        return MafiaWording()

    def resumed(self, states: Collection[State]) -> Sequence[State]:
        spent = {state: sum(len(each.spent) for each in state.seats if each) for state in states}
        return sorted((state for state in spent if spent[state] == min(spent.values())), key=repr)

    def recalled(self, record: Any) -> Sequence[str]:
        return [thing for thing in record.spent if thing != "vest"]

    @property
    def assumptions(self) -> Sequence[str]:
        roles = self.game.roles.values()
        forgotten = "what was learnt or done at night and is not in the position is forgotten"
        rests_on = {
            forgotten: any(role.ability != "none" for role in roles),
            "as few shots, potions and vests are spent as the position allows": any(
                role.shots or role.vests or role.ability == "potions" for role in roles
            ),
        }
        further = (words for words in rests_on if rests_on[words] and not self.fit.is_opening)
        return [*super().assumptions, *further]


class _Reader:
    def __init__(self, game: Mafia, file: Entry) -> None:
        self._game, self._village, self._file = game, game.village, file
        self._players = Players.read(file, game.village.players)
        self._replay = Replay(game, file.file)
        halves = ("day", "night") if game.village.start == "day" else ("night", "day")
        self._times = [f"{half} {at}" for at in range(1, MOST_ROUNDS + 1) for half in halves]
        self._turns: list[Turn] = []
        self._facts: list[Fact] = []
        self._died_in: dict[int, int] = {}
        self._lynched_in: dict[int, int] = {}

    def history(self) -> History:
        for key, _ in self._file.pairs():
            if re.fullmatch(r"(day|night)0", folded(key.text)):
                raise key.refused(f"count from 1: this game begins with {self._times[0]}")
        sections = self._file.sections("players", "known", "claims", *self._times)
        self._read_times(sections)
        if "known" in sections:
            for player, what in self._players.each(sections["known"]).items():
                self._add_known(player, what)
        if "claims" in sections:
            for player, claim in self._players.each(sections["claims"]).items():
                self._add_claim(player, claim)
        return History(self._file.file, self._players, self._game, self._turns, self._facts)

    # Deaths

    def _read_times(self, sections: dict[str, Entry]) -> None:
        given = [turn for turn, time in enumerate(self._times) if time in sections]
        is_idle = self._village.nightless and not self._village.has_roles
        for turn, time in enumerate(self._times):
            is_past, is_night = turn <= max(given, default=-1), time.startswith("night")
            if time in sections:
                self._add_time(sections[time])
            elif is_night and (is_idle or (is_past and self._village.nightless)):
                self._add_turn({}, [], f"{time} passes")
            elif is_past:
                raise sections[self._times[given[-1]]].refused(
                    f"{time} is missing, as game.start={self._village.start}; if nobody died in "
                    f"it, write `{time}: nobody`"
                )
            else:
                return

    def _add_time(self, entry: Entry) -> None:
        turn, players = len(self._turns), self._players
        time = self._times[turn]
        causes = ["killed", "died", "shot"]
        causes = [LYNCHED, *causes] if time.startswith("day") else causes
        is_cause = dict.fromkeys(causes, True) | dict.fromkeys(players, False)
        keys = (key for key, _ in entry.pairs() if not entry.is_text and not players.is_nobody(key))
        has_causes = any(key.meaning(is_cause, "a player or a key") for key in keys)
        sections = entry.sections(*causes) if has_causes else {causes[0]: entry}
        deaths, unshown = {}, []
        for cause, section in sections.items():
            if section.is_blank:
                raise section.refused(f"say who died in {time}, or write `nobody`")
            if len(dead := players.each(section)) > 1 and cause == LYNCHED:
                raise section.refused("give one player under `lynched`, and others under `died`")
            for player, shown in dead.items():
                if player in self._died_in:
                    when = self._times[self._died_in[player]]
                    raise shown.refused(f"{players[player]} has already died, in {when}")
                self._died_in[player], deaths[player] = turn, LYNCHED * (cause == LYNCHED)
                if cause == LYNCHED:
                    self._lynched_in[turn] = player
                if not shown.is_blank:
                    self._add_known(player, shown, is_flip=True)
                if self._village.flip != "role" and folded(shown.text) in ("", *_SIDES):
                    unshown.append(player)
        fates = (f"{players[at]} {'is lynched' if deaths[at] else 'dies'}" for at in deaths)
        words = f"line {entry.line}: {listed(fates) or 'nobody dies'} in {time}"
        words += ", and the game goes on"
        self._add_turn(deaths, unshown, words)

    def _add_turn(self, deaths: dict[int, str], unshown: list[int], words: str) -> None:
        told = Told(Message.marking("", deaths), Message.about("", *unshown), ())
        self._turns.append(Turn(words, tuple(deaths), partial(self._play, told)))

    def _play(
        self, told: Told, state: State, seating: Seating, facts: Sequence[Fact]
    ) -> Iterator[State]:
        reports = [
            (fact.players[0], message)
            for fact in facts
            if self._game.roles[state.seats[seating[fact.players[0]]].role].side == "town"
            for message in fact.messages
        ]
        return self._replay.ends(state, told._replace(reports=tuple(reports)).moved(seating))

    # Roles

    def _add_known(self, player: int, what: Entry, *, is_flip: bool = False) -> None:
        if sides := _SIDES.get(folded(what.text)):
            fits = partial(self._has_side, sides, is_flip)
        else:
            card = self._card(what).name
            fits = partial(self._has_card, card)
        words = f"{self._players[player]} {'was' if is_flip else 'is'} {what.text}"
        self._facts.append(Fact(what.line, words, (player,), fits))

    def _has_side(self, sides: Sequence[str], is_flip: bool, deal: Outcome, seat: int) -> bool:
        role = self._role(deal, seat)
        return (role.side_shown if is_flip else role.side) in sides

    def _has_card(self, card: str, deal: Outcome, seat: int) -> bool:
        return self._role(deal, seat).shown_as == card

    def _card(self, entry: Entry) -> Role:
        cards = {role.shown_as: None for role in self._game.roles.values()}
        try:
            role = find_role(entry.text, self._village.define)
        except Refused:
            words = {plain(word): word for word in (*cards, "villager", *_SIDES)}
            role = find_role(entry.meaning(words, "a role in this game"), self._village.define)
        if role.name not in cards:
            raise entry.refused(
                f"no card in this game says {entry.text}; choose from "
                f"{', '.join(map(plain, cards))}, or add the role to game.roles"
            )
        return self._game.roles[role.name]

    def _role(self, deal: Outcome, seat: int) -> Role:
        return self._game.roles[state_of(deal).seats[seat].role]

    # Claims

    def _add_claim(self, player: int, claim: Entry) -> None:
        if self._game.is_silent(state_of(next(self._game.deals()))) and not self._turns:
            raise claim.refused("nobody claims before night 1, as game.early_claims=false")
        nights = [time for time in self._times if time.startswith("night")]
        parts = {"role": claim} if claim.is_text else claim.sections("role", "knows", *nights)
        if "role" not in parts:
            raise claim.refused("say which role is claimed, as in `role: cop`")
        role = parts.pop("role")
        if folded(role.text) in _SIDES:
            raise role.refused(f"{role.text} is a side; claim a role, such as townsperson")
        card, name = self._card(role), self._players[player]
        holds = partial(self._if_town, partial(self._has_card, card.name))
        self._facts.append(Fact(role.line, f"{name} claims {role.text}", (player,), holds))
        if knows := parts.pop("knows", None):
            self._add_sight(player, card, knows)
        for night, report in parts.items():
            self._add_report(player, card, self._times.index(night), report)

    def _if_town(self, fits: Callable[..., bool], deal: Outcome, seat: int, *others: int) -> bool:
        return self._role(deal, seat).side != "town" or fits(deal, seat, *others)

    def _add_sight(self, player: int, card: Role, entry: Entry) -> None:
        if card.known_to != "peers" and not (card.ability == "check" and self._village.head_start):
            raise entry.refused("only a mason, or a cop with game.head_start=true, knows anybody")
        for other in self._players.some(entry):
            words = f"{self._players[player]} claims to know {self._players[other]}"
            self._facts.append(
                Fact(entry.line, words, (player, other), partial(self._if_town, _sees))
            )

    def _add_report(self, player: int, card: Role, turn: int, entry: Entry) -> None:
        players, night = self._players, self._times[turn]
        if turn >= len(self._turns):
            raise entry.refused(f"{night} is yet to come; if it is over, add who died in it")
        if self._died_in.get(player, turn + 1) <= turn:
            raise entry.refused(f"{players[player]} did not live to tell of {night}")
        if entry.is_blank:
            raise entry.refused(f"say what {players[player]} did in {night}, or leave it out")
        messages = tuple(self._messages(card, turn, entry))
        others = dict.fromkeys(seat for message in messages for seat in message.seats)
        for other in others:
            if (died := self._died_in.get(other, turn)) < turn:
                raise entry.refused(f"{players[other]} had died in {self._times[died]}")
        said = (f"{plain(each.word)} {named(each, players)}".strip() for each in messages)
        words = f"{players[player]} says of {night}: {', '.join(said)}"
        self._facts.append(Fact(entry.line, words, (player, *others), turn=turn, messages=messages))

    def _messages(self, card: Role, turn: int, entry: Entry) -> Iterator[Message]:
        """What he did in a night, and what he learnt."""
        players, ability, acts = self._players, card.ability, []
        for key, value in entry.pairs():
            if folded(key.text) == "greetedby":
                yield from (Message.about(GREETED, friend) for friend in players.some(value))
            else:
                acts.append((key, value))
        if not acts:
            return
        (key, value), *others = acts
        if ability == "none":
            raise key.refused(f"a {plain(card.name)} does nothing at night")
        if others:
            raise key.refused("give one player for a night, with any result as in {Bob: guilty}")
        if players.is_nobody(key):
            yield REST
            return
        target = players.one(key)
        if ability == "potions":
            potion = value.meaning({"cure": "cure", "poison": "poison"}, "a potion")
            yield Message.about("attacked" if potion == "cure" else potion, target)
            yield from [Message(potion)] * (potion == "cure")
            return
        if ability == "seance" and self._lynched_in.get(turn - 1) != target:
            raise key.refused(f"a medium asks about the day's lynched player, not {key.text}")
        yield Message(ability) if ability == "seance" else Message.about(ability, target)
        if value.is_blank:
            return
        if ability in ("check", "seance"):
            yield Message(value.meaning(_VERDICTS, "a result"))
        elif ability not in _SIGHTS:
            raise value.refused(f"a {plain(card.name)} learns nothing; give the name alone")
        elif value.is_text and _VERDICTS.get(value.text.lower()) == "no_result":
            yield Message("no_result")
        else:
            yield Message.about(_SIGHTS[ability], *players.some(value))


def _sees(deal: Outcome, seat: int, other: int) -> bool:
    return seat in deal.private and other in deal.private[seat].seats
