"""Checks both sides' strategies in a game between a mediator and evil, by best responses.

Each side relabels the seats at random before it follows its strategy, so the other loses nothing
by treating alike all histories that differ only in the seats' names. Whatever a strategy leaves
out counts against it. `solver.certificate` describes the format.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from math import ceil, floor
from typing import Annotated, Any, get_args

import msgspec

from ..contract import collector_paused
from ..game import GOOD, SEATS, End, Game, assumptions_of, game_for
from ..mediator.bare import Bare, read_bare
from ..mediator.opening import Root, openings_of
from ..mediator.plain import plain_moves_of
from ..mediator.rulebook import (
    LOST,
    WON,
    Belief,
    Number,
    Worlds,
    in_lowest_terms,
    read_part,
    rulebook_of,
    tally,
)
from ..mediator.symmetry import Line, Script
from .games import read_game
from .reading import Rejected, read_fraction, require_keys

BY_HABIT, START = range(2)
"""Two histories of evil."""
DOOM = {(LOST, ""): 1}
"""What comes of a move that has no outcomes."""


class _Options(msgspec.Struct):
    """The keys that may be missing."""

    low_game: str | None = None
    high_game: str | None = None
    bare: Bare = ()
    most_liars: Annotated[int, msgspec.Meta(ge=0, le=len(SEATS))] = len(SEATS)


def check(certificate: dict[str, Any], game: Game | None = None) -> str:
    """A game that is not built in must be given."""
    keys = ("kind", "format", "rules", "low", "high", "conventions", "mediator", "evil")
    require_keys(certificate, *keys, optional=_Options.__struct_fields__)
    if repr(certificate["format"]) != "2":
        raise Rejected(f"its format is {certificate['format']}, and this checker reads format 2")
    try:
        msgspec.convert(certificate, _Options)
    except msgspec.ValidationError as error:
        raise Rejected(f"it is malformed: {error}") from error
    game, setup = read_game(certificate["rules"]) if game is None else (game, repr(game))
    for end in get_args(End):
        if (name := certificate.get(f"{end}_game")) not in (None, *game.simpler_games(end)):
            raise Rejected(f"its {end}_game is {name}, which is not known to bound this game")
    value = in_fractions(*proved_bounds(game, certificate))
    return statement(setup, value, assumptions_of(game, certificate))


def proved_bounds(game: Game, certificate: dict[str, Any]) -> tuple[Fraction, Fraction]:
    with collector_paused():
        return proved_low(game, certificate), proved_high(game, certificate)


def proved_low(game: Game, certificate: dict[str, Any]) -> Fraction:
    stated, low = read_fraction(certificate["low"]), Fraction(0)
    if certificate["mediator"] is not None:
        bare = read_bare(certificate)
        floor = _Floor(_game_for(game, "low", certificate))
        low = floor.of(certificate["conventions"], certificate["mediator"], bare)
    if low < stated:
        raise Rejected(f"the mediator's strategy is sure of only {low}, not {certificate['low']}")
    return low


def proved_high(game: Game, certificate: dict[str, Any]) -> Fraction:
    stated, high = read_fraction(certificate["high"]), game.ceiling
    if certificate["evil"] is not None:
        ceiling = _Ceiling(_game_for(game, "high", certificate), certificate["evil"])
        high = min(high, ceiling.value(certificate.get("most_liars", len(SEATS))))
    if high > stated:
        raise Rejected(f"evil's strategy concedes {high}, more than {certificate['high']}")
    return high


def _game_for(game: Game, end: End, certificate: dict[str, Any]) -> Game:
    """A certificate only names a simpler game. What that game is follows from the rules."""
    if (found := game_for(game, end, certificate.get(f"{end}_game"))) is None:
        raise Rejected("it has a strategy for evil, who cannot plot as one in this game")
    return found


def in_fractions(low: Fraction, high: Fraction) -> str:
    """But a bound that is too long to read is rounded outwards."""
    least, most = (
        end if end.denominator < 10**9 else in_decimals(end, outwards)
        for end, outwards in ((low, floor), (high, ceil))
    )
    return f"exactly {low}" if low == high else f"between {least} and {most}"


def in_decimals(chance: Fraction, rounding: Callable[[Fraction], int]) -> str:
    whole, millionths = divmod(rounding(chance * 10**6), 10**6)
    return f"{whole}.{millionths:06}"


def statement(setup: str, value: str, assumptions: Iterable[str]) -> str:
    ifs = "".join(f", if {assumption}" for assumption in assumptions)
    return f"In {setup}, optimal play with private messages wins for good with chance {value}{ifs}."


class _Floor:
    """What the mediator's plans win against evil's best response."""

    def __init__(self, game: Game) -> None:
        self._game, self._rulebook = game, rulebook_of(game)
        self._children: list[dict[Line, int]] = [{}]
        self._wins: list[Number] = [0]
        """For each history of evil, the chance that good wins right there."""

    def of(self, conventions: Mapping[str, int], playbooks: list[Any], bare: Bare) -> Fraction:
        openings, total = openings_of(self._game), _total(list(conventions.values()))
        arrivals = [[Counter[Belief]() for _ in playbook["plans"]] for playbook in playbooks]
        links = {}
        for playbook, waiting in zip(playbooks, arrivals, strict=True):
            require_keys(playbook, "openings", "plans")
            for convention, by_key in playbook["openings"].items():
                links |= {(convention, key): (link, waiting) for key, link in by_key.items()}
        for agreed, roots in openings.roots(openings.all(bare=bare)).items():
            share = Fraction(conventions.get(convention := ",".join(agreed), 0), total)
            for key, root in roots.items():
                self._arrive(self._worlds(root), share, *links.get((convention, key), (None, [])))
        for playbook, waiting in zip(playbooks, arrivals, strict=True):
            while waiting:
                self._follow_plan(playbook["plans"][len(waiting) - 1], waiting.pop(), waiting)
        return Fraction(self._least(0))

    def _worlds(self, root: Root) -> Worlds:
        worlds = tally()
        for (script, colouring, state), weight in root.worlds.items():
            worlds[self._after(0, script), self._rulebook.number(colouring, state)] += weight
        return worlds

    def _follow_plan(self, plan: list[Any], beliefs: Counter[Belief], waiting: list) -> None:
        total = _total([weight for weight, _, _ in plan])
        for weight, move, links in plan:
            parts = list(filter(None, move.split(",")))
            asked = [read_part(part)[0] for part in parts]
            orders = {part for part, who in zip(parts, asked, strict=True) if who != GOOD}
            if len(set(asked)) < len(asked):
                raise Rejected(f"the move {move} gives somebody two orders")
            for belief, inflow in beliefs.items():
                # Evil sees the orders that it is sent, and a made-up one could blur its sight.
                if orders and orders.difference(*self._rulebook.menus(belief[0][1])):
                    raise Rejected(f"the move {move} gives an order that nobody could be given")
                flow, won, seen = Fraction(inflow * weight, total), tally(), defaultdict(tally)
                for history, situation, share in belief:
                    for script, later, heard, chance in self._rulebook.advance(situation, move):
                        past = self._after(history, script)
                        if later == WON:
                            won[past] += share * chance
                        elif later != LOST:
                            seen[heard][past, later] += share * chance
                for past, share in won.items():
                    self._wins[past] += flow * share
                for heard, worlds in seen.items():
                    self._arrive(worlds, flow, links.get(heard), waiting)

    def _arrive(self, worlds: Worlds, flow: Fraction, link: Any, waiting: list) -> None:
        """Pass a flow on to the plan that a link names. With no plan, only a sure win counts."""
        rulebook, situations = self._rulebook, [situation for _, situation in worlds]
        if link is not None and situations[0] not in (WON, LOST):
            plan, letters = link
            seats = rulebook.seats(situations[0])
            if not 0 <= plan < len(waiting) or sorted(letters) != list(SEATS[:seats]):
                raise Rejected(f"the link {link} names no earlier plan, or no order of the seats")
            order = tuple(map(SEATS.index, letters))
            scale, shares = in_lowest_terms(worlds.values())
            belief = (
                (past, rulebook.reordered(at, order), share)
                for (past, at), share in zip(worlds, shares, strict=True)
            )
            waiting[plan][tuple(sorted(belief))] += flow * scale
        elif _is_sure_win(self._game, situations):
            for (history, _), share in worlds.items():
                self._wins[history] += flow * share

    def _after(self, history: int, script: Script) -> int:
        for line in script:
            history = self._children[history].setdefault(line, len(self._wins))
            if history == len(self._wins):
                self._children.append({})
                self._wins.append(0)
        return history

    def _least(self, history: int) -> Number:
        """Good's wins from here on, in all relabellings of a history, if evil plays best."""
        later = [(line.size, self._least(child)) for line, child in self._children[history].items()]
        options = [Fraction(wins, size) for size, wins in later if size]
        seen = sum(wins for size, wins in later if not size)
        return self._wins[history] + seen + min(options, default=0)


class _Ceiling:
    """One less what evil's strategy wins against the mediator's best response.

    Where its tree ends, evil forgets all that it has seen. Such worlds have the history `BY_HABIT`
    and no colours, and the chance of evil's choices is in their weights, so many beliefs are one.
    """

    def __init__(self, game: Game, tree: dict[str, Any]) -> None:
        self._game, self._rulebook = game, rulebook_of(game)
        self._histories: list[tuple[Number, dict[str, Any]]] = [(1, {}), (1, tree)]
        """The chance of evil's choices in each, and the rest of its strategy."""
        self._children: dict[tuple[int, Line], int | None] = {}
        self._known: dict[Belief, Number] = {}

    def value(self, most_liars: int) -> Fraction:
        """An opening with more liars counts as a win for good."""
        openings = openings_of(self._game)
        listed = openings.all(most_liars)
        played = (each for each in listed if self._after(START, openings.script(each)))
        by_convention = openings.roots(played).values()
        return 1 - Fraction(min(sum(map(self._loss_at, each.values())) for each in by_convention))

    def _loss_at(self, root: Root) -> Number:
        worlds = tally()
        for (script, colouring, state), weight in root.worlds.items():
            situation = self._rulebook.number(colouring, state)
            self._enter(worlds, self._after(START, script), situation, weight)
        if (situation := next(iter(worlds))[1]) == LOST:
            return sum(self._histories[past][0] * weight for (past, _), weight in worlds.items())
        return 0 if situation == WON else self._least_loss(worlds)

    def _enter(self, worlds: dict, history: int, situation: int, weight: Number) -> None:
        chance, tree = self._histories[history]
        if tree or situation in (WON, LOST):
            worlds[history, situation] += weight
        else:
            worlds[BY_HABIT, self._rulebook.uncoloured(situation)] += weight * chance

    def _least_loss(self, worlds: Worlds) -> Number:
        belief, _, scale = self._rulebook.standard(worlds)
        if (loss := self._known.get(belief)) is None:
            is_sure = _is_sure_win(self._game, [situation for _, situation, _ in belief])
            loss = self._known[belief] = 0 if is_sure else self._best_response(belief)
        return loss if scale == 1 else loss * scale

    def _best_response(self, belief: Belief) -> Number:
        """No loss is negative, so a move is dropped once a part of its loss is too much."""
        rulebook = self._rulebook
        unit, masses = in_lowest_terms([self._histories[past][0] * n for past, _, n in belief])
        hopeless = [rulebook.hopeless(situation) for _, situation, _ in belief]
        given_up = {
            move: sum([mass for moves, mass in zip(hopeless, masses, strict=True) if move in moves])
            for move in rulebook.all_moves(belief)
        }
        least = unit * sum(masses)
        for move in sorted(given_up, key=given_up.__getitem__):
            if (loss := unit * given_up[move]) >= least:
                break
            others = zip(belief, hopeless, strict=True)
            lost, sights = self._try([world for world, moves in others if move not in moves], move)
            loss += lost
            for worlds in sights:
                if loss >= least:
                    break
                loss += self._least_loss(worlds)
            least = min(least, loss)
        return least

    def _try(self, worlds: Iterable[tuple], move: str) -> tuple[Number, Iterable[Worlds]]:
        """What a move loses at once, and the worlds after each sight."""
        rulebook, lost, seen = self._rulebook, tally(), defaultdict(tally)
        for history, situation, weight in worlds:
            if history == BY_HABIT:
                for (later, heard), chance in (rulebook.outcomes(situation, move) or DOOM).items():
                    if later == LOST:
                        lost[BY_HABIT] += weight * chance
                    elif later != WON and chance:
                        seen[heard][BY_HABIT, later] += weight * chance
                continue
            if not (steps := rulebook.advance(situation, move)):
                lost[history] += weight
            for script, later, heard, chance in steps:
                if later != WON and (past := self._after(history, script)) is not None:
                    if later == LOST:
                        lost[past] += weight * chance
                    else:
                        self._enter(seen[heard], past, later, weight * chance)
        return sum(
            [self._histories[past][0] * share for past, share in lost.items()]
        ), seen.values()

    def _after(self, history: int, script: Script) -> Any:
        """None if evil never plays so."""
        for line in script:
            if (history, line) not in self._children:
                self._children[history, line] = self._child(history, line)
            if (child := self._children[history, line]) is None:
                return None
            history = child
        return history

    def _child(self, history: int, line: Line) -> int | None:
        chance, tree = self._histories[history]
        if not line.size:
            self._histories.append((chance, tree.get(line.key, {})))
        elif not tree and line.odds:
            self._histories.append((Fraction(chance, line.odds), {}))
        elif line.key in tree:
            weight, rest = tree[line.key]
            total = _total([weight for weight, _ in tree.values()])
            self._histories.append((chance * Fraction(weight, total * line.size), rest))
        else:
            return None
        return len(self._histories) - 1


def _is_sure_win(game: Game, situations: list[int]) -> bool:
    if situations[0] in (WON, LOST):
        return situations[0] == WON
    return plain_moves_of(game).wins_for_sure(situations)


def _total(weights: list[Any]) -> int:
    if not all(type(weight) is int and weight > 0 for weight in weights):
        raise Rejected(f"the weights {weights} are not all positive integers")
    return sum(weights)
