"""A grid's filter. It sees each point as the table would show it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...tasks.contract import Impossible, InputFile, Refused, typed
from .constructors import Constructor
from .convert import convert, item_type, options, refusing_in, suggest
from .expressions import evaluator, parse
from .files import scalar
from .folders import Folders
from .spec import CHOICES

PointValues: TypeAlias = dict[str, dict[str, Any]]
"""A point's values by group: game, strategy, task, columns, and "" for the seed."""


@dataclass(frozen=True)
class _Test:
    """Whether a name equals one of these values, or has the value `among` its items."""

    name: str
    values: list[Any]
    among: bool


class Filter:
    """A null that a dataclass fills in has its derived value, and `'Night'` means `night`."""

    def __init__(self, text: str, constructor: Constructor, choices: Mapping[str, Any]) -> None:
        self._groups, self._choices = constructor.groups, dict.fromkeys(CHOICES) | dict(choices)
        self._keys, self._annotations = {}, {}
        for key, parameter in constructor.parameters.items():
            group, _, name = key.rpartition(".")
            for each in (key, name, parameter.column):
                self._keys[each], self._annotations[each] = (group, name), parameter.annotation
        self._tree = _Tests(parse("where", text))
        self._holds = evaluator("where", text, self._tree.root, self)
        self._converted: dict[str, list[Any]] = {}
        self._doubts: dict[str, Refused | None] = {}
        self._values: PointValues = {}
        self.sections: dict[str, Any] = {}
        """The dataclasses that were built for the last point, with None for any that refused."""

    def __call__(self, values: PointValues) -> bool:
        self._values, self.sections = values, {}
        try:
            return bool(self._holds())
        except Refused as refusal:
            # A point that cannot be built has no derived values, and its own refusal says why.
            if isinstance(refusal.__cause__, TypeError) and None in self.sections.values():
                return True
            raise

    def finish(self) -> None:
        """Refuse an item that was looked for and that no point could have held, as if misspelt."""
        for refusal in filter(None, self._doubts.values()):
            raise refusal

    def __getitem__(self, word: str) -> Any:
        if word in self._keys:
            group, name = self._keys[word]
            section = self._section(group)
            value = self._values[group].get(name) if section is None else getattr(section, name)
            return value.name if isinstance(value, InputFile) else value
        if word in self._tree.tests:
            return self._passes(word)
        free = self._values["columns"]
        if (name := word.removeprefix("columns.")) in free:
            return _tuples(free[name])
        if word in self._choices:
            return self._choices[word]
        known = {*(name for _, name in self._keys.values()), *free, *self._choices}
        raise Refused(f"where: {word} is no parameter (text needs quotes); {suggest(word, known)}")

    def _section(self, group: str) -> Any:
        """The group's dataclass, or None if it refuses this point's values."""
        if group and group not in self.sections:
            try:
                self.sections[group] = self._groups[group](**self._values[group])
            except Exception:  # If the point passes, planning meets this again and reports it.
                self.sections[group] = None
        return self.sections.get(group)

    def _passes(self, word: str) -> bool:
        test = self._tree.tests[word]
        held, values = self[test.name], test.values
        if test.name not in self._keys:
            if isinstance(held, str) and held not in values and scalar(held) in values:
                raise Refused(f"where: {test.name} holds the text {held!r}, which needs quotes")
            return _has(held, values[0]) if test.among else held in values
        if word not in self._converted:
            self._converted[word] = _convert(test, self._annotations[test.name])
        values, (group, name) = self._converted[word], self._keys[test.name]
        if test.among:
            return self._holds_item(word, group, name, values[0])
        return any(
            self._is_same_with(group, name, each) if isinstance(each, tuple) else each == held
            for each in values
        )

    def _holds_item(self, word: str, group: str, name: str, item: Any) -> bool:
        """A dataclass may rename an item or move it to another field, as it does with a seer."""
        written = self._values[group].get(name)
        holds = _has(self[f"{group}.{name}"], item) or _has(written, item)
        if holds or not isinstance(written, tuple):
            self._doubts[word] = None
            return holds
        for at in range(len(written) + 1):  # In the place of each item, and then after the last.
            try:
                holds = self._is_same_with(group, name, (*written[:at], item, *written[at + 1 :]))
                self._doubts[word] = None
            except Refused as refusal:
                self._doubts.setdefault(word, refusal)
            if holds and at < len(written):
                return True
        return False

    def _is_same_with(self, group: str, name: str, items: tuple[Any, ...]) -> bool:
        """Whether these items would give the same point, in whatever form it keeps them."""
        if (section := self._section(group)) is None:
            return items == self._values[group].get(name)
        with refusing_in("where"):
            try:
                return type(section)(**self._values[group] | {name: items}) == section
            except Impossible:
                return False


def check_choices(text: str, folders: Folders) -> None:
    """Refuse a comparison with a game, strategy, task or setup that no row could hold."""
    for test in _Tests(parse("where", text)).tests.values():
        if (group := test.name) in CHOICES and not test.among:
            configs = (folders.defaults({group: each}) for each in folders.choices(group))
            names = [typed(config[f"{group}.name"]) for config in configs]
            for value in test.values:
                if value is not None and value not in names:
                    known = suggest(str(value), set(names))
                    raise Refused(f"where: {group} is never {value!r}; {known}")


class _Tests(ast.NodeTransformer):
    """Takes each comparison of a name with written values out of an expression, for a new name."""

    def __init__(self, root: ast.expr) -> None:
        self.tests: dict[str, _Test] = {}
        self.root = self.visit(root)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        match node.left, *node.ops, *node.comparators:
            case ast.Name(name), ast.In() | ast.NotIn(), ast.Tuple(values):
                among = False
            case value, ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn() as sign, ast.Name(name):
                values, among = [value], isinstance(sign, ast.In | ast.NotIn)
            case ast.Name(name), ast.Eq() | ast.NotEq(), value:
                values, among = [value], False
            case _:
                return self.generic_visit(node)
        try:
            test = _Test(name, list(map(ast.literal_eval, values)), among)
        except (ValueError, TypeError):
            return self.generic_visit(node)
        self.tests[word := f"#{len(self.tests)}"] = test
        is_negated = isinstance(node.ops[0], ast.NotEq | ast.NotIn)
        return ast.UnaryOp(ast.Not(), ast.Name(word)) if is_negated else ast.Name(word)


def _convert(test: _Test, annotation: Any) -> list[Any]:
    """As the command line would take them, or refused if the parameter could never equal one."""
    if test.among:
        annotation = item_type(annotation) or str
    if InputFile in options(annotation):
        return test.values
    with refusing_in("where"):
        return [
            each if each is None else convert(test.name, each, annotation) for each in test.values
        ]


def _has(held: Any, value: Any) -> bool:
    if isinstance(held, tuple):
        return typed(value).lower() in [typed(each).lower() for each in held]
    return held is not None and typed(value) in typed(held)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
