"""A kernel is one formula, traced. It maps arrays of one or two operands to an array of results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pairc.kernels.tower import Level
from pairc.kernels.values import Constant, Element, Input, Product, Reduced, Sum, Value

Result = Element | None | Sequence["Result"]
"""None leaves one coordinate of the output as it was."""


@dataclass(frozen=True)
class Operand:
    fields: tuple[Level, ...]
    stride: int
    """Coordinates from one item to the next. 0 shares one item, and less than the size slides a window."""

    @property
    def size(self) -> int:
        return sum(level.size for level in self.fields)


def operand(*fields: Level, stride: int | None = None) -> Operand:
    return Operand(fields, sum(level.size for level in fields) if stride is None else stride)


class Slack(NamedTuple):
    """On limbs, each operand and the output is below this multiple of p."""

    a: int = 1
    b: int = 1
    out: int = 1


NO_SLACK = Slack()


@dataclass(frozen=True)
class Kernel:
    name: str
    p: int
    operands: tuple[Operand, ...]
    outputs: tuple[Value | None, ...]
    slack: Slack = NO_SLACK

    @cached_property
    def values(self) -> list[Value]:
        """All that the outputs need, each after its parts."""
        found: set[Value] = set()
        waiting = [value for value in self.outputs if value]
        while waiting:
            if (value := waiting.pop()) not in found:
                found.add(value)
                waiting += value.parts
        return sorted(found, key=lambda value: value.serial)

    @property
    def unread(self) -> list[str]:
        """Those of the parameters a and b that it ignores."""
        read = {value.operand for value in self.values if isinstance(value, Input)}
        return [name for index, name in enumerate("ab") if index not in read]

    def __call__(self, *operands: Sequence[int]) -> list[int]:
        """Runs it on integers. A coordinate that it does not write is 0."""
        known: dict[Value, int] = {}
        for value in self.values:
            match value:
                case Input():
                    known[value] = operands[value.operand][value.position]
                case Constant():
                    known[value] = value.number
                case Sum():
                    known[value] = sum(scale * known[part] for scale, part in value.terms)
                case Product():
                    known[value] = known[value.a] * known[value.b]
                case Reduced():
                    known[value] = known[value.value] % self.p
        return [known[value] % self.p if value else 0 for value in self.outputs]


def trace(
    name: str, formula: Callable[..., Result], *operands: Operand | Level, slack: Slack = NO_SLACK
) -> Kernel:
    """The formula gets an element for a level, and a list of them for an Operand."""
    shapes = tuple(shape if isinstance(shape, Operand) else operand(shape) for shape in operands)
    graph = shapes[0].fields[0].tower.trace
    arguments: list[Any] = []
    for index, shape in enumerate(shapes):
        inputs = iter([graph.node(Input, index, position) for position in range(shape.size)])
        elements = [level.of([next(inputs) for _ in range(level.size)]) for level in shape.fields]
        arguments.append(elements if isinstance(operands[index], Operand) else elements[0])
    outputs = tuple(value and value.reduced() for value in _flatten(formula(*arguments)))
    return Kernel(name, graph.p, shapes, outputs, slack)


def _flatten(result: Result) -> Iterable[Value | None]:
    if result is None:
        return [None]
    if isinstance(result, Element):
        return result.coordinates()
    return [value for part in result for value in _flatten(part)]
