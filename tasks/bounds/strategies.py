"""The two strategies of a certificate of bounds, and how they are written down.

In `kind: bounds`, format 1, `mediator` is a `Controller` and `evil` is `Habits`. Each array is its
shape and its 64-bit little-endian integers, compressed with zlib, in Base64. Each side also gives
the `work` that the best response may take, so that the check stops where the solver's did.
"""

import zlib
from base64 import b64decode, b64encode
from typing import Any, NamedTuple, Self

import numpy as np

from ..contract import Json
from ..game import SEATS
from .hashing import Ints, mix_all
from .worlds import SEAT, WHO, WORD, Codes

MOST_WEIGHT = 1 << 20
MOST_BYTES = 1 << 31


class Controller(NamedTuple):
    """The mediator's strategy. Plan 0 is the start, and its actions are the conventions."""

    first: Ints
    """Plan p has the actions from `first[p]` up to `first[p + 1]`."""
    weights: Ints
    moves: Ints
    actions: Ints
    heard: Ints
    """A link is an action and what the mediator then hears. Without a link, good has lost."""
    plans: Ints
    """The plan that each link leads to."""
    classes: Ints
    """For each link, what the classes of seats become in that plan."""

    @property
    def links(self) -> Ints:
        return mix_all(self.actions, self.heard)

    def json(self, codes: Codes) -> Json:
        used = np.unique(self.moves[self.moves != 0] >> WORD).tolist()
        arrays = {name: packed(array) for name, array in self._asdict().items()}
        return {"words": sorted(codes.words[code] for code in used), **arrays}

    @classmethod
    def read(cls, written: Json, codes: Codes) -> Self:
        """Kernels check no index, so everything that becomes one is checked here."""
        words = [codes.word(word) for word in written["words"]]
        self = cls(*(unpacked(written[name]) for name in cls._fields))
        first, weights, moves, actions, heard, plans, classes = self
        asked = np.sort(np.where(moves != 0, moves >> WHO & SEAT, -1))
        _require(
            first.ndim == weights.ndim == heard.ndim == 1 and len(first) > 1 and first[0] == 0,
            (first[:-1] <= first[1:]).all() and first[-1] == len(weights) == len(moves),
            moves.ndim == 2 and np.isin(moves[moves != 0] >> WORD, words).all(),
            not ((asked[:, 1:] == asked[:, :-1]) & (asked[:, 1:] >= 0)).any(),
            _within(weights, 0, MOST_WEIGHT) and actions.shape == heard.shape,
            plans.shape == heard.shape and _within(plans, 1, len(first) - 2),
            classes.shape == (len(heard), codes.seats) and _within(classes, 0, codes.seats - 1),
        )
        _require(len(np.unique(self.links)) == len(heard))
        return self


class Habits(NamedTuple):
    """Evil's strategy: the weight of each of its options.

    A choice goes by evil's whole past while it recalls that, or else by its notes on whom it has
    attacked, or else by lot: by the first of these that gives an option any weight. But evil makes
    only the first claims that are listed, and gives up where none of those is.
    """

    most_liars: int
    pasts: Ints
    """Evil recalls its past for as long as that is one of these."""
    keys: Ints
    weights: Ints

    def json(self) -> Json:
        arrays = {name: packed(getattr(self, name)) for name in self._fields[1:]}
        return {"most_liars": self.most_liars, **arrays}

    @classmethod
    def read(cls, written: Json) -> Self:
        self = cls(written["most_liars"], *(unpacked(written[name]) for name in cls._fields[1:]))
        _require(
            type(self.most_liars) is int and 0 <= self.most_liars <= len(SEATS),
            self.pasts.ndim == 1,
            self.keys.shape == self.weights.shape == np.unique(self.keys).shape,
            _within(self.weights, 1, MOST_WEIGHT),
        )
        return self


def _within(values: Ints, least: int, most: int) -> Any:
    return ((values >= least) & (values <= most)).all()


def _require(*conditions: Any) -> None:
    if not all(conditions):
        raise ValueError("the arrays of a strategy do not fit together")


def packed(array: Ints) -> Json:
    squeezed = zlib.compress(array.astype("<i8").tobytes(), 1)
    return [array.shape, b64encode(squeezed).decode()]


def unpacked(written: Json) -> Ints:
    shape, text = written
    try:
        raw = zlib.decompressobj().decompress(b64decode(text), MOST_BYTES)
    except zlib.error as error:
        raise ValueError(f"an array cannot be unpacked: {error}") from error
    return np.frombuffer(raw, "<i8").astype(np.int64).reshape(shape)
