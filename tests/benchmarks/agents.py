"""Policies that cost next to nothing, so that the referee is what is timed."""


class ByLot:
    def choose(self, view):
        return view.moves


class First:
    def choose(self, view):
        return view.moves[0]
