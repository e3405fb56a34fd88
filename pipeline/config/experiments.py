"""An experiment: its files laid over one another, and then the command line over them all."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...tasks.contract import Refused, typed
from .convert import refusing_in, suggest
from .files import flatten
from .folders import CHOSEN, Document, Folders
from .layers import Given, Layer, read_layer
from .spec import CHOICES, OPTIONS, Values, cannot_be_swept, count, is_parameter

VIEWS = ("table", "figures", "claims")
PLACES = ("store", "cluster", "tracking")
SETTINGS = (*PLACES, "output", "dry_run")
_SECTIONS = ("sweep", "sweeps", *VIEWS)
_KEYS = (*CHOICES, "seed", "columns", "experiment", "name", *OPTIONS, *SETTINGS, *_SECTIONS)


@dataclass
class Experiment:
    """Within a file, a part overrides `sweep`, which overrides the plain keys."""

    folders: Folders
    settings: dict[str, Any] = field(default_factory=dict)
    """The name, the store and such, by dotted key."""
    views: dict[str, Any] = field(default_factory=dict)
    layers: dict[str, Layer] = field(default_factory=lambda: {"": Layer(), "sweep": Layer()})
    """By place: "" for the plain keys, `sweep`, and `sweeps.LABEL` for each part."""
    command_line: Layer = field(default_factory=Layer)

    @property
    def shared(self) -> Layer:
        return self.layers[""] | self.layers["sweep"]

    @property
    def parts(self) -> dict[str, Layer]:
        """By label."""
        places = (place for place in self.layers if place.startswith("sweeps."))
        return {place.removeprefix("sweeps."): self.layers[place] for place in places}

    def read(self, document: Document) -> None:
        """Lay a file over what was read before."""
        file, contents = document.file, dict(document.contents)
        with refusing_in(file):
            sweep = _with_hydras_axes(contents)
            sections = {name: contents.pop(name) for name in _SECTIONS if name in contents}
            plain = self._plain_keys(contents)
            axes = {key: Given([value], file) for key, value in plain.items() if _is_axis(key)}
            self.settings |= {key: value for key, value in plain.items() if key not in axes}
            self.views = _merged(
                self.views, {key: sections[key] for key in VIEWS & sections.keys()}
            )
            self._lay("", Layer(axes))
            parts = sections.get("sweeps", {})
            if not isinstance(parts, dict | None):
                raise Refused("sweeps: give each under a label, as in `sweeps: {small: {...}}`")
            if parts is None:
                self._drop("sweeps")
            places = {f"sweeps.{label}": part for label, part in (parts or {}).items()}
            for place, section in {"sweep": sweep, **places}.items():
                if section is None:
                    self.layers[place] = Layer()
                else:
                    self._lay(place, read_layer(place, section, file, self.folders.choices))

    def override(self, key: str, values: Values) -> None:
        """`KEY=VALUES` on the command line."""
        check_keys([key], self.folders)
        head, *path = key.split(".")
        if _is_axis(key):
            self.command_line |= Layer({key: Given(values)})
        elif head in VIEWS:
            value = single(key, values)
            for step in reversed(path):
                value = {step: value}
            self.views = _merged(self.views, {head: value})
        elif head in _SECTIONS:
            place, inner = self._locate(key)
            if inner in ("", "zip"):
                raise Refused(f"{key}: name a key in it, as in {key}.game.players=5,7")
            pairing = (place, 0) if inner.startswith("zip.") else None
            self._lay(place, Layer({inner.removeprefix("zip."): Given(values, None, pairing)}))
        else:
            self.settings[key] = single(key, values)

    def remove(self, key: str) -> None:
        """`~KEY` on the command line."""
        check_keys([key], self.folders)
        head = key.partition(".")[0]
        if _is_axis(key):
            _check_removal(key, key, [each for one in self.layers.values() for each in one.given])
            self.layers = {place: layer.without([key]) for place, layer in self.layers.items()}
        elif key == "sweeps" and self.parts:
            self._drop(key)
        elif head in ("sweep", "sweeps"):
            self._remove_from(*self._locate(key))
        else:
            section = self.views if head in VIEWS else self.settings
            *steps, last = key.split(".") if head in VIEWS else [key]
            for step in steps:
                section = section[step] if isinstance(section.get(step), dict) else {}
            _check_removal(key, last, section)
            del section[last]

    def _remove_from(self, place: str, key: str) -> None:
        layer, name = self.layers[place], key.removeprefix("zip.")
        paired = [each for each, given in layer.given.items() if given.pairing]
        if not key:
            self._drop(place)
        elif key == "zip" and paired:
            self.layers[place] = layer.without(paired)
        else:
            _check_removal(f"{place}.{key}", name, layer.given)
            self.layers[place] = layer.without([name])

    def _plain_keys(self, contents: dict[str, Any]) -> dict[str, Any]:
        plain = flatten(contents)
        check_keys(plain, self.folders)
        for key in plain:
            if key == "experiment":
                raise Refused("experiment: to build on another one, name it under `defaults`")
            if (head := key.partition(".")[0]) in _SECTIONS:
                raise Refused(f"{key}: in a file, write it indented under `{head}:`")
        empty = [group for group in CHOSEN if group != "setup" and plain.get(group) is None]
        return {key: value for key, value in plain.items() if key not in empty}

    def _lay(self, place: str, layer: Layer) -> None:
        """A key outside the parts also replaces what earlier files gave it further in."""
        if place in ("", "sweep"):
            inner = {name: each.without(layer.given) for name, each in self.layers.items() if name}
            self.layers |= inner
        self.layers[place] = self.layers.get(place, Layer()) | layer

    def _drop(self, place: str) -> None:
        gone = [each for each in self.layers if place in (each, each.partition(".")[0])]
        self.layers = {"sweep": Layer()} | {k: v for k, v in self.layers.items() if k not in gone}

    def _locate(self, key: str) -> tuple[str, str]:
        """The place that a key such as `sweeps.small.game.players` starts with, and the rest."""
        for place in sorted(self.layers, key=len, reverse=True):
            if f"{key}.".startswith(f"{place}."):
                return place, key[len(place) + 1 :]
        label = key.partition(".")[2].partition(".")[0]
        raise Refused(f"{key}: the experiment has no such part; {suggest(label, self.parts)}")


def check_keys(keys: Iterable[str], folders: Folders, known: Sequence[str] = _KEYS) -> None:
    for key in keys:
        head, dot, _ = key.partition(".")
        if key.startswith(("hydra.", "hydra/")):
            raise Refused(f"{key}: use cluster= to launch, store= for results, and --config-dir")
        if key == "columns":
            raise Refused("columns: name each free column, as in columns.published")
        if head == "setup" and dot and head in known:
            raise Refused(f"{key}: a setup's keys are the game's, such as game.players")
        if head not in known or (dot and head not in (*CHOSEN, "columns", *_SECTIONS)):
            meant = folders.keys_named(key) if "game" in known else []
            advice = f"write {' or '.join(meant)}" if meant else suggest(head, known)
            raise Refused(f"{key} is not a key here; {advice}")


def single(key: str, values: Values) -> Any:
    if count(values) == 1:
        return next(iter(values))
    if key.startswith(VIEWS) and isinstance(values, list):
        raise Refused(f"{key} cannot be swept; a list is written '{key}={typed(values)}'")
    raise cannot_be_swept(key)


def _is_axis(key: str) -> bool:
    return is_parameter(key) or key in OPTIONS


def _with_hydras_axes(contents: dict[str, Any]) -> Any:
    """A file's `sweep` section, with what is taken out of its `hydra.sweeper.params`."""
    hydra = flatten({"hydra": contents.pop("hydra", None) or {}})
    prefix, sweep = "hydra.sweeper.params.", contents.get("sweep", {})
    axes = {
        key.removeprefix(prefix): hydra.pop(key) for key in list(hydra) if key.startswith(prefix)
    }
    hydra.pop("hydra.mode", None)
    contents |= hydra
    if twice := axes.keys() & (sweep if isinstance(sweep, dict) else ()):
        raise Refused(f"{min(twice)} is given twice: keep one")
    return axes | (sweep or {}) if axes and isinstance(sweep, dict | None) else sweep


def _merged(earlier: Any, later: Any) -> Any:
    if not (isinstance(earlier, Mapping) and isinstance(later, Mapping)):
        return later
    return {**earlier, **{key: _merged(earlier.get(key), value) for key, value in later.items()}}


def _check_removal(key: str, name: str, given: Collection[str]) -> None:
    if name not in given:
        raise Refused(f"~{key}: the experiment does not set it; {suggest(name, set(given))}")
