"""Avalon between a mediator and evil, quest by quest, with every seat named."""

from itertools import combinations, permutations, product

from .tree import Play, Tree

EVIL = ("minion", "mordred", "morgana")
SEES = {"merlin": ("minion", "morgana"), "percival": ("merlin", "morgana"), "servant": ()}


class Avalon(Tree):
    def __init__(self, most_plays, cards, quests, fails=(1, 1, 1, 1, 1)):
        super().__init__(most_plays)
        self.seats, self.quests, self.fails = range(len(cards)), quests, fails
        self.deal(sorted(set(permutations(cards))), passed=0, failed=0)

    def deal(self, deals, passed, failed):
        for dealt, deal in Play().draw(deals):
            evil = [seat for seat in self.seats if deal[seat] in EVIL]
            dealt = dealt.tell_evil(*((seat, deal[seat]) for seat in evil))
            lies = [
                sorted({self.report(other, seat) for other in deals if other[seat] not in EVIL})
                for seat in evil
            ]
            for lied, chosen in self.evil_picks(dealt, product(*lies)):
                told = dict(zip(evil, chosen, strict=True))
                reports = [told.get(seat) or self.report(deal, seat) for seat in self.seats]
                self.quest(lied.tell_good(*reports), deal, passed, failed)

    def report(self, deal, seat):
        return deal[seat], tuple(other for other in self.seats if deal[other] in SEES[deal[seat]])

    def quest(self, play, deal, passed, failed):
        if failed == 3 or (passed == 3 and "merlin" not in deal):
            return self.end(play, good_wins=passed == 3)
        if passed == 3:
            good = [seat for seat in self.seats if deal[seat] not in EVIL]
            for named, seat in self.evil_picks(play, good):
                self.end(named, good_wins=deal[seat] != "merlin")
            return None
        for played, fails in self.send(play, deal, passed + failed):
            self.quest(played, deal, passed + (not fails), failed + fails)
        return None

    def send(self, play, deal, number):
        for sent, team in self.good_picks(play, combinations(self.seats, self.quests[number])):
            spies = sum(deal[seat] in EVIL for seat in team)
            options = [False, True] if spies >= self.fails[number] else [False]
            for played, fails in self.evil_picks(sent.tell_all(team), options):
                yield played.tell_all(fails), fails
