"""Positions against brute force: their values, and the deals that fit them."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import permutations, product
from random import Random

import pytest

from perfectplay.tasks import avalon, mafia
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.contract import InputFile, Refused
from perfectplay.tasks.game import GOOD, SEATS
from perfectplay.tasks.mafia import rules
from perfectplay.tasks.mafia.position import MafiaPosition
from perfectplay.tasks.mafia.roles import ROLES

from .avalon import EVIL, Avalon
from .mafia import Mafia, World
from .test_avalon import slow
from .test_mafia import random_setup
from .tree import Play, Tree


def file(players, text):
    return InputFile("table.yaml", f"players: {', '.join(SEATS[:players])}\n{text}")


class MafiaFrom(Mafia):
    """The deals that a test lets through, at a dawn that the first `alive` seats see."""

    def __init__(self, alive, fits, **keys):
        self.alive, self.fits = tuple(range(alive)), fits
        super().__init__(10**6, **keys)

    def deal(self, most_plays):
        deals = sorted(set(permutations(self.casts[0])))
        for dealt, roles in Play().draw(at for at in deals if self.fits(*(it.base for it in at))):
            evil = tuple(seat for seat in self.seats if self.is_evil(roles[seat]))
            world = World(roles, evil, self.alive)
            [sights] = product(*(self.first_sights(world, seat) for seat in self.seats))
            told = dealt.tell_evil(*((seat, roles[seat]) for seat in evil))
            self.begin(told, world._replace(stories=sights))


@pytest.mark.parametrize(
    ("keys", "text", "alive", "fits"),
    [
        slow(
            {"players": 5, "mafia": 2, "roles": ("cop",)},
            "claims: {A: cop}",
            5,
            lambda a, *_: a in ("cop", "goon"),
        ),
        (
            {"players": 4, "mafia": 1, "roles": ("cop", "doctor")},
            "claims: {A: doctor, B: townsperson}",
            4,
            lambda a, b, *_: a in ("doctor", "goon") and b in ("townsperson", "goon"),
        ),
        slow(
            {"players": 7, "mafia": 2, "roles": ("cop",)},
            """day 1: G (villager)
night 1: F (villager)
claims: {A: {role: cop, night 1: {B: guilty}}, C: {role: cop, night 1: {D: innocent}}}""",
            5,
            lambda a, b, c, d, e, f, g: (
                f == g == "townsperson"
                and (a == "goon" or (a, b) == ("cop", "goon"))
                and (c == "goon" or (c == "cop" and d != "goon"))
            ),
        ),
        (  # Only the mafia know whether the dead claimant was theirs.
            {"players": 6, "mafia": 2, "roles": ("cop",), "flip": "none"},
            "day 1: F\nnight 1: E\nclaims: {F: cop}",
            4,
            lambda a, b, c, d, e, f: (
                f in ("cop", "goon") and e != "goon" and (a, b, c, d).count("goon") == 1
            ),
        ),
        (
            {"players": 5, "mafia": 1, "roles": ("cop", "vigilante"), "flip": "none"},
            "day 1: E\nnight 1: D\nclaims: {A: {role: cop, night 1: {D: innocent}}}",
            3,
            lambda a, b, c, d, e: a in ("cop", "goon") and "goon" not in (d, e),
        ),
    ],
)
def test_a_position_of_mafia_has_the_value_that_brute_force_finds(keys, text, alive, fits):
    result = mafia.solve(mafia.Village(**keys, position=file(keys["players"], text)))
    assert result.chance.win_chance == pytest.approx(MafiaFrom(alive, fits, **keys).value())
    assert f"exactly {result.chance.fraction}," in verify(result.files["certificate"])


class AvalonFrom(Avalon):
    def __init__(self, cards, quests, history):
        Tree.__init__(self, 10**6)
        self.seats, self.quests, self.fails = range(len(cards)), quests, (1,) * 5
        deals = [
            deal
            for deal in sorted(set(permutations(cards)))
            if all(sum(deal[SEATS.index(at)] in EVIL for at in team) >= n for team, n in history)
        ]
        failed = sum(count > 0 for _, count in history)
        self.deal(deals, passed=len(history) - failed, failed=failed)


@pytest.mark.parametrize(
    ("cards", "quests", "history"),
    [
        ("servant servant servant minion minion", (2, 3, 2, 3, 3), [("AB", 0), ("ABC", 1)]),
        ("merlin servant servant mordred", (2, 3, 2, 3, 3), [("AB", 1), ("ACD", 0)]),
        slow("merlin percival servant morgana", (3, 2, 3, 3, 2), [("ABC", 1), ("AD", 0)]),
        slow(
            "merlin servant servant minion minion",
            (2, 3, 2, 3, 3),
            [("AB", 1), ("ACD", 1), ("BC", 0)],
        ),
    ],
)
def test_a_position_of_avalon_has_the_value_that_brute_force_finds(cards, quests, history):
    cards = tuple(cards.split())
    lines = (
        f"quest {at}: {{team: [{', '.join(team)}], fails: {count}}}"
        for at, (team, count) in enumerate(history, start=1)
    )
    evil, position = sum(card in EVIL for card in cards), file(len(cards), "\n".join(lines))
    table = avalon.Table(
        players=len(cards), evil=evil, roles=cards, quests=quests, position=position
    )
    result = avalon.solve(table)
    assert result.chance.win_chance == pytest.approx(AvalonFrom(cards, quests, history).value())
    assert f"exactly {result.chance.fraction}," in verify(result.files["certificate"])


def courses(game, state, lot=None):
    """Every way through a day or night, or one by lot: the end, and all that was said and seen."""
    questions = game.questions(state)
    menus = [[lot.choice(each)] if lot else each for each in questions.values()]
    for picks in product(*menus):
        answers = dict(zip(questions, picks, strict=True))
        for later, public, private, _ in game.step(state, answers):
            log = [("all", public), *private.items()]
            log += answers.items() if "revenge" not in state.board.phase else []
            if not isinstance(later, bool) and later.board.phase in ("day", "night"):
                yield later, log
            elif not isinstance(later, bool):
                yield from ((end, log + rest) for end, rest in courses(game, later, lot))


def deaths(log):
    return {seat: shown for who, message in log if who == "all" for seat, shown in message.marks}


def lynched(log):
    return [seat for who, message in log if who == GOOD for seat in message.seats]


def report(log, seat):
    """What a player can put in a file of his night, if anything."""
    own = [message for who, message in log if who == seat]
    acts = [each for each in own if each.word in ("check", "track", "watch", "shield", "attack")]
    acts += [each for each in own if each.word in ("block", "jail", "guard", "greet", "poison")]
    results = ("guilty", "innocent", "no_result", "visited", "visitors", "poison")
    said = [
        each.word
        if not each.word.startswith("visit")
        else f"[{','.join(SEATS[at] for at, mark in each.marks if mark != 'friend')}]"
        for each in own
        if each.word in results
    ]
    return acts and f"{{{SEATS[acts[0].seats[0]]}: {''.join(said)}}}"


def random_past(lot, role):
    """A game with one round played by lot, and two claims that are true unless evil makes them."""
    while True:
        keys = random_setup(lot, role, [(5, 1), (6, 1)])
        with suppress(Refused, StopIteration):
            keys |= {"lists": (), "head_start": False, "nightless": False}
            game = rules.Mafia(mafia.Village(**keys))
            roles = list(game.village.casts[0].elements())
            lot.shuffle(roles)
            state, logs = game.deal(roles, [None] * len(roles)).state, []
            for _ in range(2):
                state, log = next(courses(game, state, lot))
                logs.append(log)
            if len(set(permutations(roles))) <= 120 and "innocent_child" not in str(keys):
                return keys, game, roles, logs


@pytest.mark.parametrize("role", [role for role in ROLES if role != "innocent_child"])
def test_the_deals_that_fit_are_those_that_trying_every_night_finds(role):
    keys, game, roles, logs = random_past(lot := Random(role), role)
    halves = ("day", "night") if keys["start"] == "day" else ("night", "day")
    night, lines = halves.index("night"), []
    for half, log in zip(halves, logs, strict=True):
        shown = {at: mark.removesuffix("+shot") for at, mark in deaths(log).items()}
        listed = {cause: [] for cause in ("lynched", "died")[half == "night" :]}
        for seat, mark in shown.items():
            listed["lynched" if seat in lynched(log) else "died"].append(f"{SEATS[seat]}: {mark}")
        parts = (f"{cause}: {{{', '.join(each)}}}" for cause, each in listed.items())
        lines.append(f"{half} 1: {{{', '.join(parts)}}}")
    dead = [seat for log in logs[: night + 1] for seat in deaths(log)]
    town = [at for at, each in enumerate(roles) if each.side == "town" and at not in dead]
    speakers = sorted(town, key=lambda at: (not report(logs[night], at), lot.random()))[:2]
    claims = {at: (roles[at].shown_as, report(logs[night], at)) for at in speakers}
    lines += ["claims:"]
    for seat, (card, story) in claims.items():
        told = f", night 1: {story}" if story else ""
        lines.append(f"  {SEATS[seat]}: {{role: {card}{told}}}")

    def fits(dealt):
        honest = [seat for seat in claims if dealt[seat].side == "town"]
        states = [game.deal(dealt, [None] * len(dealt)).state]
        if any(dealt[seat].shown_as != claims[seat][0] for seat in honest):
            return False
        for turn, told in enumerate(logs):
            stories = [(at, claims[at][1]) for at in honest if claims[at][1] and turn == night]
            states = {
                end
                for state in states
                for end, log in courses(game, state)
                if (deaths(log), lynched(log)) == (deaths(told), lynched(told))
                and all(report(log, seat) == story for seat, story in stories)
            }
        return bool(states)

    fitting = list(filter(fits, set(permutations(roles))))
    evil = Counter(at for dealt in fitting for at, each in enumerate(dealt) if each.side != "town")
    position = MafiaPosition.of(mafia.Village(**keys, position=file(len(roles), "\n".join(lines))))
    assert tuple(roles) in fitting
    assert position.fit.evil_chances == [
        Fraction(evil[at], len(fitting)) for at in range(len(roles))
    ]
