"""Arguments that several subcommands share."""

import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence

from ...tasks.contract import Refused
from ..config.request import Request, read_request, read_settings
from ..config.settings import Cluster, Settings


def add_config_dir(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config-dir", "-cd", metavar="DIR", help="a folder of your own configs (default: ./conf)"
    )


def add_overrides(parser: ArgumentParser) -> None:
    """What `run` takes."""
    parser.add_argument("words", nargs="*", metavar="KEY=VALUE", help="overrides, as in Hydra")
    parser.add_argument("--multirun", "-m", action="store_true", help="allow sweeps in overrides")
    parser.add_argument("--config-name", "-cn", "--config-path", "-cp", dest="root", help=SUPPRESS)
    add_config_dir(parser)


def request_from(arguments: Namespace) -> Request:
    if arguments.root:
        raise Refused(
            "--config-name and --config-path are not used: give your file as experiment=NAME or "
            "experiment=PATH.yaml, and its folder as --config-dir"
        )
    return read_request(
        arguments.words, multirun=arguments.multirun, config_dir=arguments.config_dir
    )


def add_settings(parser: ArgumentParser, names: str = "") -> None:
    """`names` says which plain words may stand beside settings such as `store=`."""
    parser.add_argument("words", nargs="*", metavar=f"{names} store=DIR".strip())
    add_config_dir(parser)


def settings_from(
    arguments: Namespace, *, least: int = 0, most: int = 0, also: Sequence[str] = ()
) -> tuple[list[str], Settings]:
    """The plain words, of which there must be `least` to `most`, and the settings."""
    settings = [word for word in arguments.words if re.match(r"\+*[\w.]+=", word)]
    names = [word for word in arguments.words if word not in settings]
    if not least <= len(names) <= most:
        problem = f"{names[most]} is one word too many" if names[most:] else "a word is missing"
        raise Refused(f"{problem}; see `perfectplay {arguments.typed[0]} --help`")
    return names, read_settings(settings, arguments.config_dir, also)


def imply_remote(arguments: Namespace) -> None:
    """For the commands about jobs, an address needs no `cluster=remote` beside it."""
    if any(word.lstrip("+").startswith("cluster.address=") for word in arguments.words):
        arguments.words.insert(0, "cluster=remote")


def add_job(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="JOB cluster.address=URL")
    add_config_dir(parser)


def job_from(arguments: Namespace, *, least: int) -> tuple[list[str], Cluster]:
    """The job's id, if one is given, and its cluster."""
    imply_remote(arguments)
    ids, settings = settings_from(arguments, least=least, most=1)
    return ids, settings.cluster
