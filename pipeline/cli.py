"""The `perfectplay` command. Each subcommand is a module of `commands`, loaded when it is used."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from . import interrupts
from .commands.printing import prepare_streams, tolerating_closed
from .redaction import scrub

BAD_INPUT = 2

COMMANDS = {
    "run": "compute a point, a sweep or an experiment",
    "list": "list the games, setups, strategies, tasks and experiments, and which go together",
    "sweeps": "list the sweeps of a store",
    "report": "turn a sweep, or two, into an HTML file with figures and tables",
    "reproduce": "recompute a run from its saved config, and compare every number",
    "verify": "check a certificate",
    "explain": "say how both sides play in a certificate, as a sheet to follow",
    "export": "write a certificate's game for Gambit and OpenSpiel",
    "ui": "open the MLflow UI on a store",
    "sync": "bring MLflow up to date with a store",
    "submit": "send a sweep to a Ray cluster as a job, and disconnect",
    "status": "say how submitted sweeps are doing",
    "logs": "print or follow what a submitted sweep says",
    "stop": "stop a submitted sweep, and keep what it has finished",
    "job": "what a cluster runs for `submit`",
}

log = logging.getLogger("perfectplay")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        log.error("%s; see `%s --help`", message, self.prog)
        self.exit(BAD_INPUT)


class _Stderr(logging.Handler):
    """Looks up the stream for each message, since the progress bar replaces it."""

    def __init__(self, typed: list[str]) -> None:
        super().__init__()
        self._typed = typed  # A refusal may quote any word, even one that was typed by mistake.

    def emit(self, record: logging.LogRecord) -> None:
        label = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        with tolerating_closed(sys.stderr):
            print(scrub(label + record.getMessage(), self._typed), file=sys.stderr)


def main(words: Sequence[str] | None = None) -> int:
    """0 when done, 1 if something failed, 2 for bad input, and 130 if interrupted."""
    interrupts.listen()
    prepare_streams()
    typed, status = list(sys.argv[1:] if words is None else words), 0
    log.handlers, log.propagate = [_Stderr(typed)], False
    log.setLevel(logging.INFO)
    try:
        with interrupts.undisguised(), tolerating_closed(sys.stdout):
            status = _dispatch(typed)
    except KeyboardInterrupt:
        resumes = " What was finished is stored, and the same command resumes."
        log.info("Interrupted.%s", resumes if typed[:1] in (["run"], ["job"]) else "")
        return interrupts.INTERRUPTED
    return status


def _dispatch(words: list[str]) -> int:
    name = _top_parser().parse_args(words[:1] or ["--help"]).command
    command = import_module(f".commands.{name}", __package__)
    parser = _Parser(
        prog=f"perfectplay {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.configure(parser)
    arguments = parser.parse_intermixed_args(words[1:], argparse.Namespace(typed=words))

    from ..analysis.location import StoreError
    from ..analysis.views import ViewError
    from ..tasks.contract import Refused

    try:
        with interrupts.undisguised():
            return command.main(arguments)
    except (Refused, StoreError, ViewError) as refusal:
        log.error("%s", refusal)
        return BAD_INPUT
    except BrokenPipeError:
        raise
    except OSError as error:
        log.error("%s. What was stored is safe: mend the cause, and run the command again.", error)
        return 1


def _top_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="perfectplay",
        description="Computes, proves and simulates perfect play in hidden-role games.",
        epilog="Start with `perfectplay run game=mafia game.players=9 game.mafia=2`.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"perfectplay {version('perfectplay')}")
        parser.exit()
