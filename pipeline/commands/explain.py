"""Say how both sides play, as a sheet that a moderator can follow.

CERTIFICATE is a path or an s3:// address, as the `certificate` column gives it. The likeliest lines
come first. A line that is folded ends in a label, such as [g1.2] for good or [e1] for evil.
Nothing is checked: `perfectplay verify` does that.
"""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ...analysis.text.wording import printable
from ...tasks.contract import Refused
from ...tasks.explain import SCREEN, explain
from .arguments import add_settings, settings_from
from .verify import read_certificate


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "CERTIFICATE")
    parser.add_argument(
        "--open", metavar="LABEL", help="unfold this line; g or e alone gives one side the page"
    )
    parser.add_argument(
        "--lines",
        metavar="N",
        type=_lines,
        default=SCREEN,
        help=f"about how many to print, or `all`, which a large game never finishes ({SCREEN})",
    )


def _lines(text: str) -> float:
    if text == "all":
        return math.inf
    if not text.isdecimal() or not float(text):
        raise ArgumentTypeError(f"give a whole number from 1, or all, and not {text}")
    return float(text)


def main(arguments: Namespace) -> int:
    (address,), _ = settings_from(arguments, least=1, most=1)
    certificate = read_certificate(address)
    try:
        sheet = explain(certificate, lines=arguments.lines, label=arguments.open)
    except Refused as flaw:
        raise Refused(f"{address} cannot be explained: {flaw}") from flaw
    print(printable(sheet))
    return 0
