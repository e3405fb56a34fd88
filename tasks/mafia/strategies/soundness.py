"""The setups in which the cabal's plan means what it says."""

from ...contract import Refused
from ..parameters import Cabal
from ..roles import Role
from ..village import Setup


def check_cabal(game: Setup, strategy: Cabal) -> None:
    """A cop's death must prove his list, and the list must clear nobody but town."""
    if game.flip != "role":
        raise Refused(
            f"game.flip={game.flip}: strategy=cabal needs a cop's death to show his card, which "
            "proves his list; set game.flip=role, or use strategy=random"
        )
    for role in game.possible_roles:
        if flaw := _flaw(game, role):
            raise Refused(
                f"{' '.join(game.role_keys())}: strategy=cabal does not take {role.name}, as "
                f"{flaw}; use strategy=random"
            )
    if not game.may_have("check"):
        raise Refused(
            "game.cops=0: strategy=cabal needs a cop; set game.cops=1, or use strategy=random"
        )
    if game.lynch == "optional" and not strategy.play_on:
        raise Refused(
            "game.lynch=optional: strategy=cabal lynches every day unless strategy.play_on=true "
            "leaves a game without lists; set that, or game.lynch=forced"
        )


def _flaw(game: Setup, role: Role) -> str | None:
    if role.side != "town" and not role.looks_guilty:
        return "a cop would clear him for the cabal"
    if role.ability != "check":
        return None
    if role.side != "town" or role.sanity != "sane" or role.card:
        return "a dead cop's card would no longer prove his list"
    if len({cards[role] for cards in game.special_cards}) > 1:
        return "only some lists have him, and the cops must know whose turn it is"
    return None
