"""The built-in configs and a user's own, composed by Hydra."""

import logging
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml.reader import Reader, ReaderError

from ...tasks.contract import Refused
from .convert import suggest
from .overrides import flatten
from .spec import GROUPS

BUILT_IN = Path(__file__).parents[2] / "conf"
CHOSEN = (*GROUPS, "cluster", "tracking")
"""The groups of which every config has one option."""
LARGEST_FILE = 16 * 2**20

_ADVICE = {
    "Could not (find|override)|Multiple values": (
        "a choice under `defaults` is written `- override /game: avalon`, and "
        "`perfectplay list` shows the choices"
    ),
    "Cannot merge": "give keys with one value each, and put lists of values under `sweep`",
    "recursion": "a file must not include itself",
}
"""What to do about Hydra's complaints."""
_UNREADABLE = (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, RecursionError)

log = logging.getLogger(__name__)


def is_yaml(file: str | Path) -> bool:
    return Path(file).suffix.lower() in (".yaml", ".yml")


def read_text(file: Path) -> str:
    """A user's file, in any encoding that YAML allows, without its byte-order mark."""
    try:
        with file.open("rb") as stream:
            contents = stream.read(LARGEST_FILE + 1)
        if len(contents) > LARGEST_FILE:
            raise Refused(f"{file} is over the limit of {LARGEST_FILE >> 20} MB for an input file")
        return Reader(contents).buffer.strip("\ufeff\0")
    except OSError as error:
        raise Refused(f"{file} cannot be read: {error.strerror}") from error
    except ReaderError as error:
        raise Refused(
            f"{file} is not UTF-8 text (at position {error.position}): save it as UTF-8"
        ) from error


@dataclass(frozen=True)
class Folders:
    """Every config file by its name, such as `game/mafia`. A user's replaces a built-in one."""

    files: dict[str, Path]
    own: Path | None
    _composed: dict[tuple[str, ...], dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def find(cls, config_dir: str | Path | None = None) -> Self:
        """The user's folder is `config_dir`, or else `conf` in the working directory."""
        own = Path(config_dir or "conf").expanduser().resolve()
        if config_dir and not own.is_dir():
            raise Refused(f"--config-dir {config_dir}: there is no such folder")
        folders = [BUILT_IN, own] if own.is_dir() and own != BUILT_IN.resolve() else [BUILT_IN]
        if folders[1:] and (own / "config.yaml").exists():
            log.warning("%s is not read: put your defaults in an experiment", own / "config.yaml")
        files = {
            file.relative_to(folder).with_suffix("").as_posix(): file
            for folder in folders
            for group in (*CHOSEN, "experiment")
            for file in sorted((folder / group).rglob("[!.]*"))
            if is_yaml(file)
        }
        return cls(files | {"config": BUILT_IN / "config.yaml"}, own if folders[1:] else None)

    def choices(self, group: str) -> list[str]:
        return sorted(
            name.removeprefix(f"{group}/") for name in self.files if name.startswith(f"{group}/")
        )

    def defaults(self, chosen: Mapping[str, Any]) -> dict[str, Any]:
        """The config for these options of the groups, by dotted key."""
        for group, option in chosen.items():
            self._check_choice(group, option)
        words = tuple(f"{group}='{option}'" for group, option in sorted(chosen.items()))
        if words not in self._composed:
            config = self._compose(self.files, list(words), " ".join(words).replace("'", ""))
            choices = config.pop("hydra")["runtime"]["choices"]
            names = {f"{group}.name": choices[group] for group in CHOSEN}
            self._composed[words] = names | flatten(config)
        return dict(self._composed[words])

    def experiment(self, name: str) -> dict[str, Any]:
        """Only what an experiment itself says, with each group that it chooses as `group: option`.

        It is composed over empty groups, so that its keys can be told from their defaults.
        """
        files: dict[str, Path | None] = {
            key: file if key.startswith(("config", "experiment/")) else None
            for key, file in self.files.items()
        }
        file, option = Path(name).expanduser(), name.rpartition(".")[0] if is_yaml(name) else name
        if is_yaml(name) and (file.is_file() or f"experiment/{option}" not in files):
            files["experiment/_file_"], option = file, "_file_"
        else:
            self._check_choice("experiment", option)
        config = self._compose(files, [f"experiment@_global_='{option}'"], f"experiment={name}")
        hydra = config.pop("hydra")
        params, sweep = hydra["sweeper"].get("params"), config.get("sweep") or {}
        if params and isinstance(sweep, dict):
            config["sweep"] = params | sweep
        chosen = {group: hydra["runtime"]["choices"][group] for group in CHOSEN}
        for group in CHOSEN:
            section = config.pop(group, None)
            if isinstance(section, dict):
                config |= flatten({group: section})
            elif section is not None:
                chosen[group] = section
        return chosen | config

    def _check_choice(self, group: str, option: Any) -> None:
        if f"{group}/{option}" not in self.files:
            raise Refused(
                f"{group}={option} is unknown; {suggest(str(option), self.choices(group))}"
            )

    @staticmethod
    def _compose(files: Mapping[str, Path | None], words: list[str], asked: str) -> dict[str, Any]:
        with _staged(files) as folder, initialize_config_dir(str(folder), version_base="1.3"):
            try:
                config = compose("config", words, return_hydra_config=True)
            except _UNREADABLE as error:
                reason = " ".join(re.split(r"\n\n|full_key:", str(error))[0].split())
                advice = [text for sign, text in _ADVICE.items() if re.search(sign, reason)]
                reason = "; ".join([reason.rstrip("."), *advice])
                for name, file in files.items():
                    reason = reason.replace(f"{folder}/{name}.yaml", str(file))
                raise Refused(f"the config for {asked} cannot be read: {reason}") from error
        return cast(dict[str, Any], OmegaConf.to_container(config))


@contextmanager
def _staged(files: Mapping[str, Path | None]) -> Iterator[Path]:
    """One folder of clean UTF-8 copies: a byte-order mark would hide a header from Hydra."""
    with tempfile.TemporaryDirectory(prefix="perfectplay-") as name:
        folder = Path(name).resolve()
        for key, file in files.items():
            copy = folder / f"{key}.yaml"
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(read_text(file).encode() if file else b"")
        yield folder
