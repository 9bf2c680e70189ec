"""A whole spec: its records, oracles, algorithms and tests."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pairc.ir.hashes import HashFunction, usual_function
from pairc.ir.names import snake_name
from pairc.ir.nodes import Block, Expr, Field, Var
from pairc.ir.source import Source, Span
from pairc.ir.types import ZR, Collection, G, Group, Named, Tuple, Type, innermost


@dataclass(frozen=True)
class RecordField:
    name: str
    type: Type
    span: Span
    mark: str = ""
    """`nonzero`, `zeroable` or none."""
    public: bool = False
    """Whatever its record is."""


EACH = "[]"


@dataclass(frozen=True)
class Guard:
    """A part of a record that must not be 0, the identity, all zero bytes or empty, as suits its type."""

    path: tuple[str, ...]
    """The record's name, and then a field's name or EACH for each step."""
    type: Type

    @property
    def reason(self) -> str:
        name = ".".join(self.path).replace(f".{EACH}", "[...]")
        if isinstance(self.type, Collection):
            return f"{name} is empty"
        zero = "the identity" if isinstance(self.type, Group) else "0" if self.type is ZR else "all zeros"
        return f"{name} is {zero}"


@dataclass(frozen=True)
class Record:
    """A "part" is the spec's plain `record`; it counts as secret where nothing holds it."""

    name: str
    kind: Literal["key", "message", "part"]
    secret: bool
    fields: tuple[RecordField, ...]
    span: Span
    comment: str = ""
    guards: tuple[Guard, ...] = ()
    """An algorithm rejects an argument that fails one. They include those of the records that it holds."""
    suffix: str = ""
    """Keeps its names in C apart from those of the algorithms."""

    @property
    def stem(self) -> str:
        """Of its type and its functions in C."""
        return snake_name(self.name) + self.suffix

    def field(self, name: str | int) -> RecordField:
        return next(field for field in self.fields if field.name == name)


def records_in(records: Mapping[str, Record], types: Iterable[Type]) -> Iterator[Record]:
    """Each record that values of these types hold, at any depth, once."""
    pending, seen = list(types), set[str]()
    while pending:
        match innermost(pending.pop()):
            case Tuple(items):
                pending += items
            case Named(name) if name not in seen:
                seen.add(name)
                pending += (field.type for field in records[name].fields)
                yield records[name]


@dataclass(frozen=True)
class Oracle:
    """`scheme` is the spec that declares it, which `use` can make another than the program's."""

    name: str
    parameters: tuple[Type, ...]
    result: Type
    scheme: str
    domain: bytes | None
    span: Span
    function: HashFunction | None = None

    def runs_on(self, hash_bits: int) -> HashFunction:
        """On a curve with this k of RFC 9380."""
        return self.function or usual_function(hash_bits)

    def unusual_function(self, hash_bits: int) -> list[str]:
        """What headers and locks add for it. Naming the usual one changes neither."""
        function = self.runs_on(hash_bits)
        return [] if function is usual_function(hash_bits) else [function.word]

    def tag(self, curve: str) -> bytes:
        """The domain separation tag of RFC 9380."""
        return self.domain or f"PAIRC-V1-{self.scheme}-{curve}-{self.name}".encode()


@dataclass(frozen=True)
class AttributeUse:
    """What an algorithm does with sets whose items are read as attributes."""

    universe: bool
    """No key or ciphertext holds them all, so a name may have several numbers."""
    expanded: bool


@dataclass(frozen=True)
class Parameter:
    """`type` is that of `var`, until assignment replaces its `G`."""

    var: Var
    type: Type
    fresh: bool = False
    attributes: AttributeUse | None = None
    tested_later: bool = False
    """Its points take their subgroup test from the Miller loop."""


@dataclass(frozen=True)
class Algorithm:
    """`comment` is the comment directly above it in the spec."""

    name: str
    parameters: tuple[Parameter, ...]
    result: Type
    body: Block
    span: Span
    comment: str = ""


@dataclass(frozen=True)
class SpecTest:
    """A `test` of the spec. Its sizes are already constants in its body."""

    name: str
    sizes: Mapping[str, int]
    body: Block
    span: Span


@dataclass(frozen=True)
class Game(SpecTest):
    """A test that binds a variable to each value after `give`, `hidden` and `forge`, at that value's span.

    What is forged is written as a sample. `either(a, b)` is `b if world else a`, and the body binds `world`.
    """

    broken: bool
    given: tuple[Var, ...]
    hidden: tuple[Var, ...]
    forged: tuple[Var, ...]
    world: Var | None


@dataclass(frozen=True)
class Term:
    """`weight * time(algorithm)` or `weight * size(Record)`."""

    measure: Literal["time", "size"]
    subject: str
    weight: int = 1


Objective = tuple[tuple[Term, ...], ...]
"""Sums of terms, the most important first."""


@dataclass(frozen=True)
class Program:
    """Mappings run in the order of declaration, but a record comes after those that it holds.

    Assignment replaces each `G` of the interface: in fields, oracles, parameters and results, and
    `encoded_group`, which is where `encode` and `decode` find every `G` value.
    """

    name: str
    source: Source
    curve: str
    constants: Mapping[str, int | Expr]
    """An Int is a number. Any other is an expression that reads no variable."""
    records: Mapping[str, Record]
    oracles: Mapping[str, Oracle]
    algorithms: Mapping[str, Algorithm]
    tests: Mapping[str, SpecTest]
    objective: Objective = ()
    encoded_group: Group = G
    comment: str = ""
    asymmetric: Span | None = None
    """Where this spec, or one that it uses, asks for an asymmetric pairing."""
    compares: bool = True
    """False if no key holds the ranges that a comparison needs, so that such a policy is refused."""
    games: Mapping[str, Game] = dataclasses.field(default_factory=dict)

    def position(self, field: Field) -> int:
        """Among the values of its record or tuple."""
        if not isinstance(field.record.type, Named):
            return int(field.name)
        record = self.records[field.record.type.name]
        return record.fields.index(record.field(field.name))
