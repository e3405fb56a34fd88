"""Optimal play when Merlin sees every evil player and may whisper: `claims` or `one_claim`.

The claim game stands in for the casework of Christiano (2018), part III and appendix. `boards`
states the model. `growth` lists the boards and `search` wins them, both through `solver`. `proof`
spreads that work over shards. `players` and `opponents` play it through the referee.

Everyone whispers to everyone at equal length, with filler where he has nothing to say. In this
order, a good player:

1. takes one claim from each claimant, unless it has the wrong size or does not hold them both;
2. drops a set that he has from two claimants;
3. whispers the claimant of each claim to its members, and drops it if a member names another;
4. reports the rest in public, sorted and without claimants.

A world says which claim is true, and gives each other claim an evil claimant from within it. A
board is closed if each of its claims is true in some world; good deletes the others. A player's
view is the claimant of each claim that holds him. An answer about it is safe if, in each world
still possible, it is the same whoever Merlin is. A failed guess rules out the worlds in which its
team is all good. Good wins a board if no world outlasts its third guess, whatever evil answers.
The board is then `covered`, or `talk` if good has to ask; otherwise it is `open`.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

from ....contract import Chance, Result, Rounds
from ...matches import task_for
from ...options import Play, Prove, Simulate
from ...rules import Table
from ...whispers import enough_secrets
from ..three_guesses import ThreeGuesses
from . import games, one_claim, proof


def applies(table: Table) -> bool:
    return "merlin" in table.roles and "mordred" not in table.roles and table.talk == "private"


@dataclass(frozen=True)
class Theorem:
    """The proof by `claims`, or by `one_claim` if only that succeeds."""

    by_claims: proof.Proof

    def rounds(self) -> Rounds[Result]:
        table, task = self.by_claims.table, self.by_claims.task
        result, method = (yield from self.by_claims.rounds()), "claims"
        # Secrets only rule out the boards of more than evil + 1 claims.
        open_boards = result.tables["levels"]["open"]
        secrets_help = any(open_boards) and not any(open_boards[: table.evil + 1])
        if secrets_help and table.players <= one_claim.MOST_PLAYERS:
            by_secrets = one_claim.Proof(table, task, enough_secrets(table))
            result, method = (yield from by_secrets.rounds()), "one_claim"
        return replace(result, columns={"method": method, **result.columns})


def theorem(table: Table, task: Prove | None = None) -> Theorem:
    return Theorem(proof.Proof(table, task or Prove(stop_at_open=True)))


@dataclass(frozen=True)
class Value:
    """The value from the theorem, or bounds on it where a board is open."""

    theorem: Theorem

    def rounds(self) -> Rounds[Result]:
        result = yield from self.theorem.rounds()
        if result.chance is not None:
            return result
        table = self.theorem.by_claims.table
        silent = (yield from ThreeGuesses(table, "strategy").rounds()).chance
        assert silent is not None and silent.fraction is not None
        naming_at_random = 1 - Fraction(1, table.good)
        bounds = Chance.bounded(silent.fraction, naming_at_random, value_of="game", against="any")
        return replace(result, chance=bounds)


@dataclass(frozen=True)
class Games:
    """`simulate` or `play`, with secrets if the theorem needs them."""

    match: games.ClaimsMatch
    task: Simulate | Play
    seed: int

    def __post_init__(self) -> None:
        proof.check_table(self.match.table, "optimal")
        task_for(self.match, self.task, self.seed)  # It refuses too many games.

    def rounds(self) -> Rounds[Result]:
        match, table, method = self.match, self.match.table, "claims"
        if table.players <= one_claim.MOST_PLAYERS:
            method = (yield from theorem(table).rounds()).columns["method"]
        if method == "one_claim":
            match = replace(match, secrets=enough_secrets(table))
        result = yield from task_for(match, self.task, self.seed).rounds()
        return replace(result, columns={"method": method, **result.columns})
