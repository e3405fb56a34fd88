"""Run the job in the working directory. A cluster's head calls this after `submit`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..jobs import parcel
from .run import carry_out


def configure(parser: ArgumentParser) -> None:
    pass


def main(arguments: Namespace) -> int:
    return carry_out(*parcel.unpack(Path.cwd()))
