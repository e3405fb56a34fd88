"""Mafia between a mediator and evil, with every seat named."""

import re
from itertools import combinations, permutations, product
from typing import NamedTuple

from .tree import Play, Tree

COPS = ("cop", "insane_cop", "naive_cop", "paranoid_cop")
MAFIA = ("goon", "godfather", "roleblocker", "rolecop", "don", "flagbearer")
TOWN_BLOCKERS = ("escort", "jailkeeper")
ATTACKERS = ("vigilante", "serial_killer")
AIMING = (
    *(*COPS, *TOWN_BLOCKERS, *ATTACKERS, "doctor", "bodyguard", "tracker", "watcher"),
    *("friendly_neighbour", "roleblocker", "rolecop", "don"),
)
LEARNING = (*COPS, "tracker", "watcher", "medium", "rolecop", "don")
MODIFIER = "one_shot_|two_shot_|odd_night_|even_night_|macho_|lover_"
REST = None


class Role(NamedTuple):
    base: str
    modifiers: tuple = ()

    @classmethod
    def named(cls, name):
        return cls(re.sub(MODIFIER, "", name), tuple(sorted(re.findall(MODIFIER, name))))

    @property
    def card(self):
        shown = "cop" if self.base in COPS else {"miller": "townsperson"}.get(self.base, self.base)
        return self._replace(base=shown)

    @property
    def side(self):
        return (
            "mafia" if self.base in MAFIA else "killer" if self.base == "serial_killer" else "town"
        )

    @property
    def looks_guilty(self):
        return self.base == "miller" or (self.side != "town" and self.base != "godfather")

    @property
    def shots(self):
        return 1 if "one_shot_" in self.modifiers else 2 if "two_shot_" in self.modifiers else None

    @property
    def may_rest(self):
        return self.base in ATTACKERS or self.shots is not None


class Rules(NamedTuple):
    players: int
    mafia: int
    roles: tuple = ()
    lists: tuple = ()
    start: str = "day"
    mafia_wins: str = "parity"
    lynch: str = "forced"
    kill: str = "forced"
    flip: str = "role"
    nightless: bool = False
    peaceful_nights: tuple = ()
    white_flag: bool = False
    lynches_to_win: int | None = None
    self_kill: bool = False
    self_shield: bool = False
    repeat_shield: bool = True
    head_start: bool = False
    early_claims: bool = True


class World(NamedTuple):
    roles: tuple
    evil: tuple
    alive: tuple
    claims: tuple | None = None
    """The card that each seat has claimed, once claims are made."""
    agreed: tuple = ()
    """What the town has agreed to use before that."""
    stories: tuple = ()
    """What each good seat will tell when he claims."""
    orders: tuple = ()
    """For each night so far, what each seat was to do for the town."""
    deeds: tuple = ()
    """The same for evil's own abilities."""
    torn_vests: tuple = ()
    lynched: int | None = None
    """Today."""
    mafia_lynched: int = 0
    must_lynch: bool = False
    at_dawn: int | None = None
    """How many lived at the last dawn."""


def subsets(seats):
    return [each for size in range(len(seats) + 1) for each in combinations(seats, size)]


def without(seats, *gone):
    return tuple(seat for seat in seats if seat not in gone)


def doing(world, acts, *bases):
    return {seat: target for seat, target in acts.items() if world.roles[seat].base in bases}


class Mafia(Tree):
    """The possessed plots with the mafia if `possessed_plots`, and else plays as plain town."""

    def __init__(self, most_plays, possessed_plots=True, **rules):
        super().__init__(most_plays)
        self.rules = Rules(**rules)
        self.seats = tuple(range(self.rules.players))
        self.plotters = ("possessed",) if possessed_plots else ()
        self.casts = [self.cast(drawn) for drawn in self.rules.lists or [()]]
        roles = {role for cast in self.casts for role in cast}
        self.town_cards = sorted({self.card(role) for role in roles if not self.is_evil(role)})
        self.greetings = any(role.base == "friendly_neighbour" for role in roles)
        self.late = self.rules.start == "night" and not self.rules.early_claims
        self.deal(most_plays)

    def cast(self, drawn):
        roles = [Role.named(name) for name in (*self.rules.roles, *drawn)]
        roles += [Role("goon")] * (self.rules.mafia - sum(role.side == "mafia" for role in roles))
        return roles + [Role("townsperson")] * (self.rules.players - len(roles))

    def is_evil(self, role):
        return role.side != "town" or role.base in self.plotters

    def card(self, role):
        return Role("townsperson") if role.base == "possessed" else role.card

    def deal(self, most_plays):
        """Each deal gets its share of the plays, so that a large game is given up at the first."""
        for agreeing, agreed in (agreements := self.good_picks(Play(), self.agreements())):
            for listed, cast in agreeing.draw(self.casts):
                for dealt, roles in listed.draw(sorted(set(permutations(cast)))):
                    evil = tuple(seat for seat in self.seats if self.is_evil(roles[seat]))
                    known = [
                        (seat, role) for seat, role in enumerate(roles) if "child" in role.base
                    ]
                    dealt = dealt.tell_evil(*((seat, roles[seat]) for seat in evil))
                    world = World(roles, evil, self.seats, agreed=agreed)
                    sights = product(*(self.first_sights(world, seat) for seat in self.seats))
                    for play, seen in dealt.tell_all(*known).draw(sights):
                        self.plays_left = most_plays * play.chance / len(agreements)
                        self.begin(play, world._replace(stories=seen))

    def agreements(self):
        """Before any claim, a choice for each card and number of things that it lets one do."""
        choices = []
        for card in self.town_cards if self.late else ():
            if card.base == "witch":
                choices.append([((card, 3), use) for use in (REST, "cure", "poison")])
                choices.append([((card, 2), use) for use in (REST, "poison")])
            elif card.may_rest or card.base == "hunter":
                choices.append([((card, 2), use) for use in (REST, "use")])
        return product(*choices)

    def first_sights(self, world, seat):
        others = without(self.seats, seat)
        if world.roles[seat].base == "mason":
            return [tuple(other for other in others if world.roles[other].base == "mason")]
        if world.roles[seat].base in COPS and self.rules.head_start:
            town = [other for other in others if world.roles[other].side == "town"]
            return [(other,) for other in town if world.roles[other].base != "possessed"] or [()]
        return [()]

    def false_sights(self, card, seat):
        others = without(self.seats, seat)
        if card.base == "cop" and self.rules.head_start:
            return [(), *((other,) for other in others)]
        return subsets(others) if card.base == "mason" else [()]

    def begin(self, play, world):
        if self.late:
            self.night(play, world)
            return
        for claimed in self.claim(play, world, lambda card, seat: [()], {}):
            (self.day if self.rules.start == "day" else self.night)(*claimed)

    def claim(self, play, world, false_nights, true_nights):
        """The living tell their cards, their first sights, and any night that has passed."""
        liars = [seat for seat in world.alive if seat in world.evil]
        lies = [
            [
                (card, sight, night)
                for card in self.town_cards
                for sight in self.false_sights(card, seat)
                for night in false_nights(card, seat)
            ]
            for seat in liars
        ]
        told = {
            seat: (self.card(world.roles[seat]), world.stories[seat], true_nights.get(seat, ()))
            for seat in world.alive
        }
        for lied, chosen in self.evil_picks(play, product(*lies)):
            told |= zip(liars, chosen, strict=True)
            claims = tuple(told[seat][0] if seat in told else None for seat in self.seats)
            orders = {seat: night[0] for seat, (_, _, night) in told.items() if night}
            claimed = world._replace(claims=claims, orders=(orders,) if self.late else ())
            yield lied.tell_good(*told.items()), claimed

    def day(self, play, world):
        may_skip = self.rules.lynch == "optional" and not world.must_lynch
        world = world._replace(at_dawn=len(world.alive))
        for chosen, seat in self.good_picks(play, [*world.alive, *[REST] * may_skip]):
            if seat is REST:
                self.night(chosen.tell_all("no lynch"), world._replace(lynched=None))
                continue
            count = world.mafia_lynched + (world.roles[seat].side == "mafia")
            lynched = world._replace(lynched=seat, mafia_lynched=count)
            for after in self.die(chosen.tell_all("lynch", seat), lynched, {seat: "lynch"}):
                self.night(*after)

    def die(self, play, world, causes):
        """Show some deaths, and follow their triggers. Yields the games that go on."""
        lovers = [seat for seat in world.alive if "lover_" in world.roles[seat].modifiers]
        if any(seat in causes for seat in lovers):
            causes = dict.fromkeys(lovers, "grief") | causes
        world, armed = world._replace(alive=without(world.alive, *causes)), []
        won = world.mafia_lynched == self.rules.lynches_to_win
        for seat, cause in sorted(causes.items()):
            role = world.roles[seat]
            shoots = {"hunter": cause != "poison", "vengeful": cause == "lynch"}.get(role.base)
            shown = {"role": role.card, "side": role.side, "none": None}[self.rules.flip]
            play = play.tell_all(seat, role.card if shoots else shown, bool(shoots))
            armed += [role] if shoots else []
            won |= (role.base, cause) == ("flagbearer", "lynch")
        sides = [world.roles[seat].side for seat in world.alive]
        won |= sides.count("mafia") <= self.rules.white_flag and "killer" not in sides
        if won or "town" not in sides:
            self.end(play, good_wins="town" in sides)
        elif not armed:
            yield play, world
        else:
            aims = [REST, *world.alive]
            if world.claims is None:
                shots = play.draw(product(*(self.agreed(world, card, aims) for card in armed)))
            else:
                shots = self.good_picks(play, product(aims, repeat=len(armed)))
            for shot, targets in shots:
                hit = dict.fromkeys(without(targets, REST), "shot")
                yield from self.die(shot.tell_all("shots", *targets), world, hit)

    def is_peaceful(self, world):
        return self.rules.nightless or len(world.deeds) + 1 in self.rules.peaceful_nights

    def is_awake(self, world, role, used):
        asleep = "odd_night_" if len(world.deeds) % 2 else "even_night_"
        if asleep in role.modifiers or (
            role.base in (*ATTACKERS, "witch") and self.is_peaceful(world)
        ):
            return False
        if role.base in ("doctor", "bodyguard") and self.rules.nightless:
            return False
        if role.base == "medium" and world.lynched is None:
            return False
        return role.shots is None or sum(each is not REST for each in used) < role.shots

    def targets(self, world, seat, role, nights):
        """What `seat` may do tonight as `role`, given what he did on the earlier `nights`."""
        used = [night.get(seat) for night in nights]
        if role.base not in (*AIMING, "medium") or not self.is_awake(world, role, used):
            return [REST]
        seats = without(world.alive, seat)
        if role.side == "mafia":
            seats = [other for other in seats if world.roles[other].side != "mafia"]
        if role.base == "doctor":
            seats = world.alive if self.rules.self_shield else seats
            seats = seats if self.rules.repeat_shield else without(seats, *used[-1:])
        if role.base == "medium":
            seats = [world.lynched]
        return [*seats, *[REST] * (role.may_rest or not seats)]

    def potions(self, world, seat, card, victim):
        used = [night[seat] for night in world.orders if night.get(seat)]
        cures = [victim] * (victim is not REST and (victim != seat or self.rules.self_shield))
        options = [("cure", each) for each in cures]
        options += [("poison", each) for each in without(world.alive, seat)]
        return [REST, *(each for each in options if each[0] not in dict(used))]

    def agreed(self, world, card, options):
        """Those of the options that the town's agreement allows."""
        uses = [
            each[0] if isinstance(each, tuple) else "use" if each != REST else REST
            for each in options
        ]
        if len(set(uses)) == 1:
            return options
        chosen = dict(world.agreed)[card, len(set(uses))]
        return [option for option, use in zip(options, uses, strict=True) if use == chosen]

    def order(self, play, world, options):
        """Each claimant gets one of his `options`. Before the claims he draws one himself."""
        if world.claims is None:
            drawn = (
                self.agreed(world, self.card(world.roles[seat]), each)
                for seat, each in options.items()
            )
            chosen = play.draw(product(*drawn))
        else:
            chosen = self.good_picks(play, product(*options.values()))
        for ordered, targets in chosen:
            orders = dict(zip(options, targets, strict=True))
            overheard = [(seat, orders[seat]) for seat in world.evil if seat in orders]
            yield ordered.tell_evil(*overheard), orders

    def night(self, play, world):
        if world.claims is None:
            good = without(world.alive, *world.evil)
            cards = {seat: self.card(world.roles[seat]) for seat in good}
        else:
            cards = {seat: world.claims[seat] for seat in world.alive}
        options = {seat: self.targets(world, seat, cards[seat], world.orders) for seat in cards}
        evil = [seat for seat in world.evil if seat in world.alive]
        abilities = [self.targets(world, seat, world.roles[seat], world.deeds) for seat in evil]
        for ordered, orders in self.order(play, world, options):
            plans = product(self.kills(world), *abilities)
            for planned, (kill, *targets) in self.evil_picks(ordered, plans):
                deeds = dict(zip(evil, targets, strict=True))
                for brewed, potions, told in self.brew(planned, world, cards, kill[1]):
                    self.resolve(brewed, world, cards, orders | potions, deeds, kill, told)

    def kills(self, world):
        """Pairs of carrier and victim."""
        mafia = [seat for seat in world.alive if world.roles[seat].side == "mafia"]
        if self.is_peaceful(world) or not mafia:
            return [(REST, REST)]
        victims = world.alive if self.rules.self_kill else without(world.alive, *mafia)
        kills = [pair for pair in product(mafia, victims) if pair[0] != pair[1]]
        return kills + [(REST, REST)] * (self.rules.kill == "optional")

    def brew(self, play, world, cards, victim):
        """Each witch hears of the victim, and tells the mediator if claims have been made."""
        witches = [seat for seat, card in cards.items() if card.base == "witch"]
        told = {seat: victim for seat in witches if self.is_awake(world, cards[seat], ())}
        liars = [seat for seat in told if seat in world.evil]
        for lied, lies in self.evil_picks(play, product([REST, *world.alive], repeat=len(liars))):
            told = told | dict(zip(liars, lies, strict=True))
            lied = lied if world.claims is None else lied.tell_good(*told.items())
            options = {seat: self.potions(world, seat, cards[seat], told[seat]) for seat in told}
            for ordered, potions in self.order(lied, world, options):
                yield ordered, potions, told

    def resolve(self, play, world, cards, orders, deeds, kill, told):
        acts = {seat: orders[seat] for seat in orders if seat not in world.evil} | deeds
        acts = {seat: target for seat, target in acts.items() if target is not REST}
        done, blocked = self.unblocked(world, acts)
        potions = doing(world, done, "witch")
        attacked = set(doing(world, done, *ATTACKERS).values())
        visits = {*doing(world, done, *AIMING).items()}
        visits |= {(seat, target) for seat, (_, target) in potions.items()}
        if kill[0] is not REST and kill[0] not in blocked:
            attacked.add(kill[1])
            visits.add(kill)

        shielded = {*doing(world, done, "doctor", "jailkeeper").values()}
        shielded |= {target for potion, target in potions.values() if potion == "cure"}
        fallen, torn = [], world.torn_vests
        for target in attacked:
            if target in shielded and "macho_" not in world.roles[target].modifiers:
                continue
            if guards := [seat for seat in doing(world, done, "bodyguard") if done[seat] == target]:
                fallen.append(guards)
            elif world.roles[target].base == "bulletproof" and target not in torn:
                torn += (target,)
            else:
                fallen.append([target])
        poisoned = {target: "poison" for potion, target in potions.values() if potion == "poison"}

        news, greetings = {}, sorted(doing(world, done, "friendly_neighbour").items())
        for seat in world.alive:
            found = None
            if seat in doing(world, acts, *LEARNING):
                found = (
                    self.result(world, seat, acts[seat], visits) if seat in done else "no result"
                )
            news[seat] = found, tuple(guest for guest, host in greetings if host == seat)
        later = world._replace(
            orders=(*world.orders, orders), deeds=(*world.deeds, deeds), torn_vests=torn
        )
        for struck, dead in play.tell_all("night").draw(product(*fallen)):
            for shown, after in self.die(struck, later, dict.fromkeys(dead, "attack") | poisoned):
                self.dawn(shown, world, after, cards, told, news)

    def unblocked(self, world, acts):
        """The acts that take place, and the players who are blocked."""
        blocks, towns = doing(world, acts, "roleblocker"), doing(world, acts, *TOWN_BLOCKERS)
        first = {seat for seat in blocks if blocks[seat] in towns}
        blocked = {blocks[seat] for seat in first}
        second = towns.keys() - blocked
        blocked |= {towns[seat] for seat in second}
        blocked |= {blocks[seat] for seat in blocks.keys() - blocked}
        return {seat: acts[seat] for seat in acts if seat not in blocked - first - second}, blocked

    def dawn(self, play, dusk, world, cards, told, news):
        if self.has_lost(world):
            self.end(play, good_wins=False)
            return
        good, orders = without(world.alive, *world.evil), world.orders[-1]
        liars = without(world.alive, *good)
        play = play.tell_evil(*(news[seat] for seat in liars))
        world = world._replace(must_lynch=len(world.alive) == world.at_dawn)
        if world.claims is None:
            nights = {seat: (orders[seat], told.get(seat), news[seat]) for seat in good}
            for claimed in self.claim(play, world, self.false_nights(dusk), nights):
                self.day(*claimed)
            return
        lies = [self.false_news(dusk, seat, cards[seat], orders[seat]) for seat in liars]
        for lied, chosen in self.evil_picks(play, product(*lies)):
            reports = news | dict(zip(liars, chosen, strict=True))
            self.day(lied.tell_good(*(reports[seat] for seat in world.alive)), world)

    def result(self, world, seat, target, visits):
        role = world.roles[target]
        return {
            "cop": role.looks_guilty,
            "insane_cop": not role.looks_guilty,
            "naive_cop": False,
            "paranoid_cop": True,
            "medium": role.looks_guilty,
            "rolecop": role.card,
            "don": role.base in COPS,
            "tracker": tuple(sorted(host for guest, host in visits if guest == target)),
            "watcher": tuple(
                sorted(guest for guest, host in visits if host == target and guest != seat)
            ),
        }[world.roles[seat].base]

    def false_news(self, world, seat, card, target):
        if target is REST or card.base not in LEARNING:
            found = [None]
        elif card.base in ("cop", "medium"):
            found = [False, True, "no result"]
        else:
            seats = without(world.alive, seat) if card.base == "watcher" else world.alive
            found = [*subsets(seats), "no result"]
        return list(product(found, subsets(without(world.alive, seat)) if self.greetings else [()]))

    def false_nights(self, world):
        def nights(card, seat):
            if card.base == "witch" and self.is_awake(world, card, ()):
                choices = {
                    victim: self.potions(world, seat, card, victim)
                    for victim in (REST, *world.alive)
                }
            else:
                choices = {None: self.targets(world, seat, card, ())}
            return [
                (target, victim, news)
                for victim, targets in choices.items()
                for target in targets
                for news in self.false_news(world, seat, card, target)
            ]

        return nights

    def has_lost(self, world):
        living = [world.roles[seat] for seat in world.alive]
        sides = [role.side for role in living]
        lead = 2 * max(sides.count("mafia"), sides.count("killer")) - len(living)
        plain = {self.card(role).base == "townsperson" for role in living if role.side == "town"}
        wiped_out = self.rules.mafia_wins == "wipe_out" and len(plain) < 2
        return wiped_out or lead >= (self.rules.mafia_wins == "majority")
