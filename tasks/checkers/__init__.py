"""Independent checks of certificates. They use the rules and the standard library, and no floats.

A certificate is a JSON object whose `kind` names a module here. That module's `check` returns, in
words, what the certificate proves, or raises `Rejected`.
"""

import json
from importlib import import_module

KINDS = ("claims", "equilibrium", "talk")


class Rejected(Exception):
    """The certificate does not prove what it says. The message names the first flaw."""


def verify(certificate: bytes) -> str:
    """What a certificate proves, in words."""
    try:
        contents = json.loads(certificate, parse_float=_no_float, parse_constant=_no_float)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is not JSON: {error}") from error
    if not isinstance(contents, dict) or contents.get("kind") not in KINDS:
        raise Rejected(f"it is not a certificate: its `kind` must be one of {', '.join(KINDS)}")
    try:
        return import_module(f".{contents['kind']}", __name__).check(contents)
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise Rejected(f"it is malformed: {type(error).__name__}: {error}") from error


def _no_float(text: str) -> None:
    raise Rejected(f"it holds the float {text}: certificates hold exact numbers only")
