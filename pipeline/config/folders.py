"""The built-in configs and a user's own, in the order that Hydra's defaults lists give them."""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

# Hydra's public `compose` needs the process's one GlobalHydra, which a calling program may hold,
# and does not say which file a key came from. pyproject.toml caps Hydra for these imports.
from hydra._internal.config_repository import ConfigRepository
from hydra._internal.config_search_path_impl import ConfigSearchPathImpl
from hydra._internal.defaults_list import create_defaults_list
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult, ConfigSource
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from ...tasks.contract import Refused, typed
from .convert import refusing_in, suggest
from .files import flatten, is_yaml, parse_yaml, read_text
from .spec import CHOICES, is_free_column, is_parameter

BUILT_IN = Path(__file__).parents[2] / "conf"
CHOSEN = (*CHOICES, "cluster", "tracking")
"""The groups of which a config has one option, or for `setup` at most one."""

_ADVICE = {
    "Could not (find|override|load)|Multiple values|more than once": (
        "a choice under `defaults` is written `- override /game: avalon`, and "
        "`perfectplay list` shows the choices"
    ),
    "recursion": "a file must not include itself",
}
"""What to do about Hydra's complaints."""
_UNREADABLE = (HydraException, OmegaConfBaseException, ValueError, RecursionError, AssertionError)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Document:
    """What one file says."""

    file: Path
    group: str
    contents: dict[str, Any]

    @property
    def is_trusted(self) -> bool:
        """Whether tests have shown that its keys suit all that it can be combined with."""
        return self.file.is_relative_to(BUILT_IN) and self.group != "setup"

    @property
    def values(self) -> dict[str, Any]:
        """By dotted key."""
        with refusing_in(self.file):
            return flatten(self.contents)


@dataclass(frozen=True)
class Folders:
    """Every config file by its name, such as `game/mafia`. A user's replaces a built-in one."""

    files: dict[str, Path]
    own: Path | None
    _parsed: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    _composed: dict[tuple[str, ...], list[Document]] = field(default_factory=dict)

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

    def keys_named(self, name: str) -> list[str]:
        """The dotted keys that end in this name, such as `task.games`."""
        groups = {each.partition("/")[0] for each in self.files if name in self._keys(each)}
        return [f"{group}.{name}" for group in CHOSEN if group in groups]

    def read(self, name: str) -> tuple[str, dict[str, Any]]:
        """A file's text and its contents."""
        if name not in self._parsed:
            text = read_text(self.files[name])
            self._parsed[name] = text, parse_yaml(text, self.files[name])
        return self._parsed[name]

    def defaults(self, chosen: Mapping[str, Any]) -> dict[str, Any]:
        """The config for these options of the groups, by dotted key."""
        return {key: value for each in self.documents(chosen) for key, value in each.values.items()}

    def documents(self, chosen: Mapping[str, Any]) -> list[Document]:
        """The files for these options of the groups. A later one overrides an earlier one."""
        chosen = {group: each for group, each in chosen.items() if (group, each) != ("setup", None)}
        for group, option in chosen.items():
            self._check_choice(group, option)
        words = tuple(f"{group}='{option}'" for group, option in sorted(chosen.items()))
        if words not in self._composed:
            placed, choices = self._compose(words, " ".join(words).replace("'", ""))
            names = {f"{group}.name": choices[group] for group in CHOSEN if choices[group]}
            documents = [self._document(name, package) for name, package, _ in placed]
            for document in documents:
                _check_group(document)
            self._composed[words] = [Document(self.files["config"], "config", names), *documents]
        return self._composed[words]

    def experiment(self, name: str) -> list[Document]:
        """An experiment and those that it builds on, with each choice as a key: `game: avalon`."""
        file, option = Path(name).expanduser(), name.rpartition(".")[0] if is_yaml(name) else name
        folders = self
        if is_yaml(name) and (file.is_file() or f"experiment/{option}" not in self.files):
            folders, option = replace(self, files=self.files | {"experiment/_": file}), "_"
        folders._check_choice("experiment", option)
        placed, choices = folders._compose(
            [f"experiment@_global_='{option}'"], f"experiment={name}"
        )
        documents = []
        for each, package, parent in placed:
            if each.startswith("experiment/"):
                documents.append(folders._with_choices(each, package, choices))
            elif parent.startswith("experiment/"):
                group, _, option = each.partition("/")
                raise Refused(f"{folders.files[parent]}: write `- override /{group}: {option}`")
        return documents

    def _keys(self, name: str) -> Collection[str]:
        return self.read(name)[1] if name.startswith(CHOSEN) and "setup/" not in name else ()

    def _check_choice(self, group: str, option: Any) -> None:
        if isinstance(option, list):
            raise Refused(f"{group}={typed(option)}: give one, or put the list under `sweep`")
        if f"{group}/{option}" not in self.files:
            known = suggest(typed(option), self.choices(group))
            raise Refused(f"{group}={typed(option)} is unknown; {known}")

    def _document(self, name: str, package: str) -> Document:
        group, (_, written) = name.partition("/")[0], self.read(name)
        if not written and group in ("setup", "experiment"):
            raise Refused(f"{self.files[name]} is empty: give keys, as in `game: {{players: 7}}`")
        contents = {key: value for key, value in written.items() if key != "defaults"}
        return Document(self.files[name], group, {package: contents} if package else contents)

    def _with_choices(self, name: str, package: str, choices: Mapping[str, Any]) -> Document:
        document = self._document(name, package)
        entries = self.read(name)[1].get("defaults") or []
        keys = [key for entry in entries if isinstance(entry, dict) for key in entry]
        contents = dict(document.contents)
        for group in filter(CHOSEN.__contains__, (re.split("[ /]", key)[-1] for key in keys)):
            section = contents.pop(group, None)
            if isinstance(section, dict):
                contents[f"+{group}"] = section  # The same key, once it is flattened.
            elif section not in (None, choices[group]):
                raise Refused(f"{document.file}: {group} is given twice: keep one")
            contents = {group: choices[group]} | contents
        return replace(document, contents=contents)

    def _compose(
        self, words: Sequence[str], asked: str
    ) -> tuple[list[tuple[str, str, str]], dict[str, Any]]:
        """Each file's name, package and parent, and each group's option."""
        repository = ConfigRepository(ConfigSearchPathImpl())
        repository.sources = [_Source(self)]
        try:
            overrides = OverridesParser.create().parse_overrides(list(words))
            found = create_defaults_list(repository, "config", overrides, False, False)
        except Refused:
            raise
        except _UNREADABLE as error:
            reason = " ".join(re.split(r"\n\n|full_key:|Config search", str(error))[0].split())
            advice = [text for sign, text in _ADVICE.items() if re.search(sign, reason)]
            reason = "; ".join([reason.rstrip("."), *advice])
            raise Refused(f"the config for {asked} cannot be read: {reason}") from error
        placed = [
            (_name(each.config_path), each.package or "", _name(each.parent))
            for each in found.defaults
        ]
        return placed, found.overrides.known_choices


def _check_group(document: Document) -> None:
    """Refuse the keys that nothing would read from a file of this group."""
    group = document.group
    for key in document.values if group != "config" else []:
        if group == "setup":
            if not (key.startswith("game.") or is_free_column(key)) or key == "game.name":
                raise Refused(
                    f"{document.file}: {key} is not a key of a setup; give the game's, as in "
                    "`game: {players: 7}`, and another game as `defaults: [override /game: avalon]`"
                )
        elif key in CHOSEN or not (
            key.startswith(f"{group}.") or (group in CHOICES and is_parameter(key))
        ):
            raise Refused(f"{document.file}: {key} is not a key of a {group}")


def _name(config_path: str | None) -> str:
    return re.sub(r"\.ya?ml$", "", config_path or "")


class _Source(ConfigSource):
    """Shows Hydra the header and the defaults list of each file that it asks for."""

    def __init__(self, folders: Folders) -> None:
        super().__init__("perfectplay", "file://")
        self._folders = folders

    @staticmethod
    def scheme() -> str:
        return "file"

    def available(self) -> bool:
        return True

    def is_group(self, config_path: str) -> bool:
        return config_path in (*CHOSEN, "experiment") or bool(self._folders.choices(config_path))

    def is_config(self, config_path: str) -> bool:
        return _name(config_path) in self._folders.files

    def load_config(self, config_path: str) -> ConfigResult:
        text, contents = self._folders.read(_name(config_path))
        config = OmegaConf.create({"defaults": contents.get("defaults") or []})
        # A setup holds keys of `game`, so it needs no header to say so.
        header = "# @package _global_" if config_path.startswith("setup/") else text
        return ConfigResult(self.provider, self.path, config, self._get_header_dict(header))

    def list(self, config_path: str, results_filter: object) -> list[str]:
        return self._folders.choices(config_path)
