"""Many rounds of a channel: for one secret, and for all the whispers of a game of Avalon."""

from decimal import Context, Decimal
from fractions import Fraction
from math import ceil, comb

from ..avalon.rules import Table
from ..avalon.whispers import claims_bits, one_claim_bits
from .channel import Channel, as_typed

LONGEST_FRACTION = 2_000
"""In bits. A longer one is given as a float."""
HOPELESS = Fraction(1, 10**11)
"""Below this chance for a round, a count of rounds might not fit in a table's 64 bits."""
PROTOCOL_BITS = {"claims": claims_bits, "one_claim": one_claim_bits}

_PRECISE = Context(prec=60)  # Decimals, unlike the C library's logarithms, agree on every machine.


def at_least_once(chance: Fraction, rounds: int) -> Fraction | float:
    """
    >>> at_least_once(Fraction(1, 2), rounds=3)
    Fraction(7, 8)
    """
    if rounds * chance.denominator.bit_length() <= LONGEST_FRACTION or chance.denominator == 1:
        return 1 - (1 - chance) ** rounds
    return float(_PRECISE.subtract(1, _PRECISE.power(_decimal(1 - chance), rounds)))


def rounds_needed(chance: Fraction, risk: Fraction) -> int | None:
    """The fewest rounds that all fail with chance at most `risk`, or None if that is hopeless.

    >>> rounds_needed(Fraction(8, 100), risk=Fraction(1, 100))
    56
    """
    if chance < HOPELESS:
        return None
    ratio = _PRECISE.divide(_PRECISE.ln(_decimal(risk)), _PRECISE.ln(_decimal(1 - chance)))
    # The last digits are rounding, and must not tip a ratio that is a whole number.
    return max(1, ceil(Context(prec=40).plus(ratio)))


def whispering(channel: Channel, protocol: str) -> dict[str, int | float | None]:
    """What it takes to send one round of a protocol's whispers under one-time pads.

    A pad is made piece by piece, each the XOR of the secrets of a fixed number of rounds. That
    number holds the risk that any piece of any good pair fails, by the union bound. Nobody knows
    who is good, so every pair makes its pad.
    """
    bits = PROTOCOL_BITS[protocol](Table(players=channel.players, evil=channel.evil))
    pieces = ceil(Fraction(2 * bits, channel.secret_bits))
    risk = as_typed(channel.risk) / (pieces * comb(channel.good, 2))
    turns = 1 if channel.serves_every_pair else comb(channel.players, 2)
    per_piece = rounds_needed(channel.odds().pair, risk)
    rounds = per_piece and per_piece * pieces * turns
    return {
        "bits_per_pair": bits,
        "whisper_rounds": rounds,
        "whisper_cost": rounds and float(rounds * channel.cost()),
    }


def _decimal(fraction: Fraction) -> Decimal:
    return _PRECISE.divide(fraction.numerator, fraction.denominator)
