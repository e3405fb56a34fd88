"""A grid's filter. It sees each point as the table would show it."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...tasks.contract import Impossible, InputFile, Refused
from .constructors import Constructor
from .convert import convert, item_type, options, refusing_in, show, suggest
from .expressions import evaluator, parse
from .files import scalar
from .folders import Folders
from .spec import CHOICES

PointValues: TypeAlias = dict[str, dict[str, Any]]
"""A point's values by group: game, strategy, task, columns, and "" for the seed."""


@dataclass(frozen=True)
class _Operand:
    """A value that a name is compared with, or that is looked for `among` its items."""

    name: str
    value: Any
    among: bool = False


class Filter:
    """A null that a dataclass fills in has its derived value, and `'Night'` means `night`."""

    def __init__(self, text: str, constructor: Constructor, choices: Mapping[str, Any]) -> None:
        self._groups, self._choices = constructor.groups, dict.fromkeys(CHOICES) | dict(choices)
        self._keys, self._annotations = {}, {}
        for key, parameter in constructor.parameters.items():
            group, _, name = key.rpartition(".")
            for each in (key, name, parameter.column):
                self._keys[each], self._annotations[each] = (group, name), parameter.annotation
        self._tree = _Operands(parse("where", text))
        self._holds = evaluator("where", text, self._tree.root, self)
        self._converted: dict[str, Any] = {}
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

    def __getitem__(self, word: str) -> Any:
        if word in self._keys:
            group, name = self._keys[word]
            section = self._section(group)
            value = self._values[group].get(name) if section is None else getattr(section, name)
            return value.name if isinstance(value, InputFile) else value
        if word in self._tree.operands:
            return self._operand(word)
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

    def _operand(self, word: str) -> Any:
        operand = self._tree.operands[word]
        if operand.name not in self._keys:
            held = self[operand.name]
            if isinstance(held, str) and held != operand.value and scalar(held) == operand.value:
                raise Refused(f"where: {operand.name} holds the text {held!r}, which needs quotes")
            return operand.value
        if word not in self._converted:
            self._converted[word] = _convert(operand, self._annotations[operand.name])
        value, (group, name) = self._converted[word], self._keys[operand.name]
        if operand.among and isinstance(items := self[operand.name], tuple):
            return next((each for each in items if str(each).lower() == str(value).lower()), value)
        if not isinstance(value, tuple) or (section := self._section(group)) is None:
            return value
        # The dataclass may put a list in order, as it does with roles.
        with refusing_in("where"):
            try:
                return getattr(type(section)(**self._values[group] | {name: value}), name)
            except Impossible:
                return value


def check_choices(text: str, folders: Folders) -> None:
    """Refuse a comparison with a game, strategy, task or setup that no row could hold."""
    for operand in _Operands(parse("where", text)).operands.values():
        if (group := operand.name) in CHOICES and operand.value is not None and not operand.among:
            configs = (folders.defaults({group: each}) for each in folders.choices(group))
            names = {show(config[f"{group}.name"]) for config in configs}
            if operand.value not in names:
                known = suggest(str(operand.value), names)
                raise Refused(f"where: {group} is never {operand.value!r}; {known}")


class _Operands:
    """Takes the written values out of an expression's comparisons, and leaves names for them."""

    def __init__(self, root: ast.expr) -> None:
        self.root, self.operands = root, dict[str, _Operand]()
        for node in list(ast.walk(root)):
            if isinstance(node, ast.Compare) and len(node.ops) == 1:
                self._rewrite(node)

    def _rewrite(self, node: ast.Compare) -> None:
        left, (operator,), (right,) = node.left, node.ops, node.comparators
        among = isinstance(operator, ast.In | ast.NotIn)
        if not among and not isinstance(operator, ast.Eq | ast.NotEq):
            return
        if isinstance(right, ast.Name):
            node.left = self._named(right.id, left, among=among)
        elif isinstance(left, ast.Name) and not among:
            node.comparators = [self._named(left.id, right)]
        elif isinstance(left, ast.Name) and isinstance(right, ast.Tuple):
            right.elts = [self._named(left.id, each) for each in right.elts]

    def _named(self, name: str, node: ast.expr, *, among: bool = False) -> ast.expr:
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):
            return node
        self.operands[word := f"#{len(self.operands)}"] = _Operand(name, value, among)
        return ast.Name(word)


def _convert(operand: _Operand, annotation: Any) -> Any:
    """As the command line would take it, or refused if the parameter could never equal it."""
    if operand.among:
        annotation = item_type(annotation) or str
    if operand.value is None or InputFile in options(annotation):
        return operand.value
    with refusing_in("where"):
        return convert(operand.name, operand.value, annotation)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
