"""What is whispered in a round of `claims` or `one_claim`, and how it is packed into bits."""

from collections.abc import Iterable, Mapping

from .agenda import Whisper
from .rules import Seats, Table, letters

CLAIM = "who is good"
CLAIMANTS = "who made each claim"
SECRETS = "secrets"


def claim_turn(table: Table) -> Whisper:
    return Whisper(CLAIM, table.players, read=letters)


def claimants_turn(table: Table) -> Whisper:
    """A good player holds at most Merlin's claim and one from each evil player."""
    return Whisper(CLAIMANTS, (table.evil + 1) * _entry_bits(table))


def secrets_turn(secrets: int, length: int) -> Whisper:
    return Whisper(SECRETS, (secrets**length - 1).bit_length())


def enough_secrets(table: Table) -> int:
    """With this many values for a secret, a round succeeds at least half the time.

    Each evil player has at most `good` claims, and so `good * (good - 1) / 2` pairs of them, and
    keeps both of a pair only if two secrets happen to be equal.
    """
    return table.evil * table.good * (table.good - 1)


def sequence_length(table: Table) -> int:
    return (table.good - 1) ** 2


def claims_bits(table: Table) -> int:
    """What each player whispers to each other player under `claims`, filler included.

    >>> claims_bits(Table(players=7))
    47
    """
    return claim_turn(table).bits + claimants_turn(table).bits


def one_claim_bits(table: Table, secrets: int | None = None) -> int:
    """The same for one round of `one_claim`.

    >>> one_claim_bits(Table(players=5))
    44
    """
    turn = secrets_turn(secrets or enough_secrets(table), sequence_length(table))
    return claims_bits(table) + turn.bits


def pack_claimants(table: Table, claimants: Mapping[Seats, int]) -> int:
    entries = (claimants[claim] << table.players | claim for claim in sorted(claimants))
    return pack(entries, 1 << _entry_bits(table))


def unpack_claimants(table: Table, message: int) -> list[tuple[Seats, int]]:
    entries = unpack(message, 1 << _entry_bits(table), table.evil + 1)
    return [(entry & table.everyone, entry >> table.players) for entry in entries if entry]


def pack(digits: Iterable[int], base: int) -> int:
    return sum(digit * base**place for place, digit in enumerate(digits))


def unpack(message: int, base: int, length: int) -> tuple[int, ...]:
    """
    >>> unpack(pack([3, 0, 11], base=12), base=12, length=3)
    (3, 0, 11)
    """
    return tuple(message // base**place % base for place in range(length))


def _entry_bits(table: Table) -> int:
    return table.players + (table.players - 1).bit_length()
