"""Write the game that a certificate is about in Gambit's format, which OpenSpiel reads too.

CERTIFICATE is a path or an s3:// address, as the `certificate` column gives it. The players are the
good side's mediator, whose expected payoff is its chance of winning, and evil.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...tasks.checkers import Rejected, export
from ...tasks.contract import Refused
from .arguments import add_settings, settings_from
from .verify import read_certificate


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "CERTIFICATE FILE.efg")


def main(arguments: Namespace) -> int:
    (address, name), _ = settings_from(arguments, least=2, most=2)
    if (file := Path(name).expanduser()).suffix.lower() != ".efg":
        raise Refused(f"{name}: give the certificate first, and then a name that ends in .efg")
    certificate = read_certificate(address)
    try:
        lines = export(certificate)
    except (Rejected, Refused) as flaw:
        raise Refused(f"{address} cannot be exported: {flaw}") from flaw
    try:
        with file.open("w", encoding="utf-8") as out:
            out.writelines(lines)
    except OSError as error:
        raise Refused(f"{name} cannot be written: {error}") from error
    print(f"Wrote {file}")
    return 0
