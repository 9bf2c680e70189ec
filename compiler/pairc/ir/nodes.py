"""Expression trees. Nodes compare by structure, whatever their spans.

Helpers are inlined, and a sample is a function of its label, so an expression has no effect but
failure. Operands are evaluated from left to right, each once. When a call has several reasons to
fail, any of them may be reported. Groups are multiplicative, and a quotient is `Mul(a, Inv(b))`.

There are no nodes for conversions that change nothing: `Bytes[n]` stands wherever `Bytes` may,
and `G` wherever `G1` or `G2` may and the reverse, inside collections and tuples too.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

from pairc.ir.ops import Op
from pairc.ir.source import Span
from pairc.ir.types import Type, always_public

_PART_NAMES: dict[type, tuple[str, ...]] = {}


def _part_names(node: Node) -> tuple[str, ...]:
    if type(node) not in _PART_NAMES:
        _PART_NAMES[type(node)] = tuple(part.name for part in fields(node) if part.name != "span")
    return _PART_NAMES[type(node)]


@dataclass(frozen=True, eq=False)
class Node:
    span: Span | None = field(default=None, kw_only=True, repr=False)

    @cached_property
    def _parts(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in _part_names(self)])

    @cached_property
    def _hash(self) -> int:
        return hash((type(self), self._parts))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and type(other) is type(self)
            and self._hash == other._hash
            and self._parts == other._parts
        )

    @cached_property
    def children(self) -> tuple[Node, ...]:
        """In the order of evaluation, with the variables that a node binds."""
        parts = (part if isinstance(part, tuple) else (part,) for part in self._parts)
        return tuple([child for part in parts for child in part if isinstance(child, Node)])

    @property
    def attributes(self) -> tuple[Any, ...]:
        """What tells it from another node of its class with the same children."""
        return tuple(part for part in self._parts if not isinstance(part, Node | tuple))

    def map(self, change: Callable[[Any], Node]) -> Self:
        """This node with each child changed; the same object if none did."""
        changes: dict[str, Any] = {}
        for name, part in zip(_part_names(self), self._parts, strict=True):
            if isinstance(part, Node):
                if (new := change(part)) is not part:
                    changes[name] = new
            elif isinstance(part, tuple):
                items = [change(item) for item in part]
                if any(new is not old for new, old in zip(items, part, strict=True)):
                    changes[name] = tuple(items)
        return replace(self, **changes) if changes else self

    def walk(self) -> Iterator[Node]:
        """This node and all beneath it, parents first."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    @cached_property
    def free(self) -> frozenset[Var]:
        """The variables that it reads and does not bind."""
        match self:
            case Var():
                return frozenset([self])
            case Let(_, value):
                return value.free
            case Loop(_, _, source, condition):
                before = source.free | self.start.free if isinstance(self, Carry) else source.free
                return before | condition.free.difference(self.bound) if condition else before
            case Repetition(loop, body):
                return loop.free | body.free.difference(loop.bound)
        read = frozenset[Var]().union(*[child.free for child in self.children])
        return read - {let.var for let in self.statements} if isinstance(self, Block) else read

    @cached_property
    def can_fail(self) -> bool:
        if isinstance(self, Require | Assert | Call) or (isinstance(self, Apply) and self.op.can_fail):
            return True
        return any(child.can_fail for child in self.children)

    @cached_property
    def remembers(self) -> bool:
        return isinstance(self, Remember) or any(child.remembers for child in self.children)

    @cached_property
    def reads_verdict(self) -> bool:
        """Whether its value depends on which secret checks came before it."""
        if isinstance(self, Apply) and self.op in (Op.REVEAL, Op.OPEN):
            return True
        return any(child.reads_verdict for child in self.children)


@dataclass(frozen=True)
class Origin:
    """The fields that lead from a key to a value, through any collections on the way."""

    key: str
    path: tuple[str, ...] = ()


def is_label(path: tuple[str, ...]) -> bool:
    """The path of a hoisted value is its label alone, which starts with `#`."""
    return any(step.startswith("#") for step in path)


@dataclass(frozen=True)
class Facts:
    """What is known of a value before the call, or of each item if it is a collection."""

    origins: frozenset[Origin] = frozenset()
    """If there are any, the value is fixed: it is always one of these."""
    is_bit: bool = False
    """The scalar is sure to be 0 or 1, so that a power by it is a selection."""
    likely_bits: int = 256
    """A guess at a scalar's length, less its sign. It steers costs, and never selects code."""


@dataclass(frozen=True, eq=False)
class Expr(Node):
    type: Type = field(kw_only=True)

    @cached_property
    def is_secret(self) -> bool:
        """Means nothing inside a test, where all is public."""
        match self:
            case _ if always_public(self.type):
                return False
            case Var(secret=secret):
                return secret
            case Sample():
                return not isinstance(self, Weight)
            case Apply(Op.REVEAL | Op.CONTAINS) | Field(public=True):
                return False
            case Block(_, value) | Collect(_, value) | Prod(_, value) | Precomputed(value) | Once(value):
                return value.is_secret
            case Fold(loop) | Scan(loop):
                return loop.state.secret
        return any(isinstance(child, Expr) and child.is_secret for child in self.children)


@dataclass(frozen=True, eq=False)
class Var(Expr):
    """Bound in one place. `secret` is that of what it is bound to."""

    name: str
    secret: bool
    serial: int = field(default_factory=itertools.count().__next__)
    known: Facts = Facts()


@dataclass(frozen=True, eq=False)
class Const(Expr):
    """An Int, a Bool, Bytes, or a Zr as any integer."""

    value: int | bool | bytes


@dataclass(frozen=True, eq=False)
class Sample(Expr):
    """A non-zero Zr, or Bytes[n]. A random group element is a power of the generator.

    `label` has one `[]` for each of the loop `keys`. Without a `seed` it uses the call's own.
    """

    label: str
    keys: tuple[Expr, ...] = ()
    seed: Expr | None = None


@dataclass(frozen=True, eq=False)
class Weight(Sample):
    """A public 128-bit scalar for a batch of equations. It always derives from the call's own seed."""


@dataclass(frozen=True, eq=False)
class Apply(Expr):
    op: Op
    args: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Hash(Expr):
    """A call of `Program.oracles[oracle]`."""

    oracle: str
    args: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Equal(Expr):
    """`compared` is a type that both sides have."""

    left: Expr
    right: Expr
    compared: Type


@dataclass(frozen=True, eq=False)
class MakeRecord(Expr):
    """A record, with its fields in the order of their declaration, or a tuple."""

    values: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Field(Expr):
    """A record's field by name, or a tuple's by position."""

    record: Expr
    name: str | int
    public: bool = False
    """As it is declared, whatever the record is."""


@dataclass(frozen=True, eq=False)
class Identity(Expr):
    pass


@dataclass(frozen=True, eq=False)
class Generator(Expr):
    pass


@dataclass(frozen=True, eq=False)
class Mul(Expr):
    factors: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Inv(Expr):
    value: Expr


@dataclass(frozen=True, eq=False)
class Pow(Expr):
    """A group element to a Zr."""

    base: Expr
    exponent: Expr


@dataclass(frozen=True, eq=False)
class Pair(Expr):
    """Symmetric until it is `placed`; from then on `a` is read in G1 and `b` in G2."""

    a: Expr
    b: Expr
    placed: bool = False


@dataclass(frozen=True, eq=False)
class Precomputed(Expr):
    """Equal to `value`, which is evaluated only if it was not computed before the call."""

    value: Expr


@dataclass(frozen=True, eq=False)
class Hoisted(Precomputed):
    """Computed when `key` is prepared. The key alone decides every variable that the value reads."""

    key: Expr
    label: str


@dataclass(frozen=True, eq=False)
class Early(Precomputed):
    """Computed by the offline half, and found by its site and by some public Ints or Bytes."""

    site: int
    coordinates: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Remember(Expr):
    """In an offline half: evaluates `early` and keeps its value. Gives nothing."""

    early: Early


@dataclass(frozen=True, eq=False)
class Unset(Expr):
    """What a statement binds a cell to: room for a value that is not yet computed."""


@dataclass(frozen=True, eq=False)
class Once(Expr):
    """Equal to `value`, which is evaluated only if `cell` is still unset, and is then kept there."""

    value: Expr
    cell: Var


@dataclass(frozen=True, eq=False)
class Loop(Node):
    """`for key, item in source if condition`, in key order. A set's items are its keys."""

    key: Var
    item: Var
    source: Expr
    condition: Expr | None = None

    @property
    def bound(self) -> tuple[Var, ...]:
        return self.key, self.item


@dataclass(frozen=True, eq=False)
class Carry(Loop):
    """A loop whose `state` is at first `start`, an atom, and then what the body last gave.

    The state is secret if either of those is.
    """

    state: Var = field(kw_only=True)
    start: Expr = field(kw_only=True)

    @property
    def bound(self) -> tuple[Var, ...]:
        return self.key, self.item, self.state


@dataclass(frozen=True, eq=False)
class Repetition(Expr):
    loop: Loop
    body: Expr


@dataclass(frozen=True, eq=False)
class Collect(Repetition):
    """`body` under each key: a list from an unfiltered list, and otherwise a map."""


@dataclass(frozen=True, eq=False)
class Prod(Repetition):
    """The product of a group element for each key."""


@dataclass(frozen=True, eq=False)
class Each(Repetition):
    """Evaluates `body` for each key, for the sake of its failures, and gives nothing."""


@dataclass(frozen=True, eq=False)
class Fold(Repetition):
    """The last state."""

    loop: Carry


@dataclass(frozen=True, eq=False)
class Scan(Repetition):
    """The list of the states after each step."""

    loop: Carry


@dataclass(frozen=True, eq=False)
class If(Expr):
    """Evaluates one branch. The condition is public."""

    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, eq=False)
class Require(Expr):
    """Gives nothing. A false condition is rejected: at once if public, at the call's end if secret."""

    condition: Expr
    message: str = ""
    """For the caller, if the condition is public."""


@dataclass(frozen=True, eq=False)
class Let(Node):
    """A statement. Without a variable, the value is evaluated for the sake of its failures."""

    var: Var | None
    value: Expr


@dataclass(frozen=True, eq=False)
class Block(Expr):
    statements: tuple[Let, ...]
    result: Expr


@dataclass(frozen=True, eq=False)
class Call(Expr):
    """In a test: a call of an exported algorithm, to which the random source gives `seed`."""

    algorithm: str
    args: tuple[Expr, ...]
    seed: Expr


@dataclass(frozen=True, eq=False)
class Fails(Expr):
    """In a test or an offline half: whether evaluating `attempt` fails."""

    attempt: Expr


@dataclass(frozen=True, eq=False)
class Assert(Expr):
    """In a test: gives nothing, and ends the test unless the condition holds."""

    condition: Expr
