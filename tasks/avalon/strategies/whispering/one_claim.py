"""`strategy=one_claim`: secrets keep each evil player to one claim (Christiano 2018, part IV).

Rounds of claims are repeated until at most evil + 1 stand. A lucky evil player may still own two of
them, so the proof is that of `claims`, for the boards of up to evil + 1 claims.

After the claims, everyone whispers secrets to everyone, and then announces a sequence: a claimant
those of his claim's members, and anyone else random ones. A member whose secret is missing drops
the claim. A secret is fresh for each claimant and place, as a reused one would show in Merlin's
announcement. With evil * good * (good - 1) values, a round succeeds at least half the time under
any design. The post's good * evil is enough only because a set that two have claimed is dropped.
`round_success` is exact for our designs, against the claims that fail a round most often.
"""

from dataclasses import dataclass
from fractions import Fraction

from ....contract import Cost, Json, Refused, Result, Round, Rounds, Task
from ...matches import task_for
from ...options import Play, Prove, Simulate
from ...rules import Table, letters
from ...whispers import enough_secrets, one_claim_bits
from .designs import find_design, round_success
from .games import match_for
from .proof import check_table, conclude, survey_boards

MOST_PLAYERS = 10
"""The designs and evil's worst claims are found by search."""
MOST_SECRETS = 10**9


@dataclass(frozen=True, kw_only=True)
class OneClaim:
    secrets: int | None = None
    """How many values a secret can take. By default, enough for half of all rounds to succeed."""

    def secrets_at(self, table: Table) -> int:
        check_table(table, "one_claim")
        if table.players > MOST_PLAYERS:
            raise Refused(
                f"game.players={table.players}: strategy=one_claim takes at most {MOST_PLAYERS}; "
                "try strategy=claims"
            )
        if self.secrets is None:
            return enough_secrets(table)
        if not table.good <= self.secrets <= MOST_SECRETS:
            raise Refused(
                f"strategy.secrets={self.secrets}: give {table.good} to {MOST_SECRETS:,}; with "
                "fewer values than good players, a round is not sure to have a chance"
            )
        return self.secrets


@dataclass(frozen=True)
class Analyse:
    """The shard that finds a design, and how often a round succeeds against the worst evil."""

    players: int
    evil: int
    secrets: int
    kind = "avalon_one_claim_design"
    version = 1

    def cost(self) -> Cost:
        return Cost(3.0 if self.evil > 3 else 0.05)

    def run(self) -> Json:
        design = {
            letters(others): "".join(letters(1 << seat) for seat in sequence)
            for others, sequence in find_design(self.players, self.evil).items()
        }
        success = round_success(self.players, self.evil, self.secrets)
        return {"design": design, "round_success": str(success)}


@dataclass(frozen=True)
class Proof:
    table: Table
    task: Prove
    secrets: int

    def rounds(self) -> Rounds[Result]:
        table = self.table
        [analysed] = yield Round([Analyse(table.players, table.evil, self.secrets)])
        survey = yield from survey_boards(table, self.task, largest=table.evil + 1)
        protocol = {"protocol": "one_claim", "secrets": self.secrets, "design": analysed["design"]}
        columns = {
            "bits_per_pair": one_claim_bits(table, self.secrets),
            "secret_values": self.secrets,
            "round_success": float(Fraction(analysed["round_success"])),
        }
        return conclude(table, survey, protocol, columns)


def solve(game: Table, strategy: OneClaim) -> Task:
    return prove(game, strategy, Prove(stop_at_open=True))


def prove(game: Table, strategy: OneClaim, task: Prove) -> Task:
    return Proof(game, task, strategy.secrets_at(game))


def simulate(game: Table, strategy: OneClaim, task: Simulate, seed: int) -> Task:
    return task_for(match_for(game, task, strategy.secrets_at(game)), task, seed)


def play(game: Table, strategy: OneClaim, task: Play, seed: int) -> Task:
    return task_for(match_for(game, task, strategy.secrets_at(game)), task, seed)
