"""Check a certificate, with a checker that shares only the rules with the solver.

FILE is a path or an s3:// address, as the `certificate` column gives it. The exit status is 0 if
the certificate holds, and 1 if it is rejected.
"""

from argparse import ArgumentParser, Namespace

from ...analysis.location import Location
from ...tasks.checkers import Rejected, verify
from ...tasks.contract import Refused
from .arguments import add_settings, settings_from


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "FILE")


def read_certificate(address: str) -> bytes:
    try:
        return Location.parse(address).read()
    except OSError as error:
        raise Refused(f"{address} cannot be read: give a row's `certificate` ({error})") from error


def main(arguments: Namespace) -> int:
    (address,), _ = settings_from(arguments, least=1, most=1)
    certificate = read_certificate(address)
    try:
        print(f"Verified: {verify(certificate)}")
    except Rejected as flaw:
        print(f"Rejected: {flaw}")
        return 1
    return 0
