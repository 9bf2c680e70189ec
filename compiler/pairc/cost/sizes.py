"""How large a value is, and how often a loop or a branch runs, as a polynomial."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from pairc.cost.polynomials import ONE, ZERO, Polynomial, Unknown, any_of
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.types import BYTES, INT, POLICY, ZR, Bytes, Collection, innermost

_LARGEST_KNOWN = 1024
"""A larger constant counts as unknown, so that no nest of loops overflows a float."""

_KEEP_SIZE = (
    Op.RANGE,
    Op.COUNT,
    Op.LENGTH,
    Op.KEYS,
    Op.VALUES,
    Op.MAP_OF,
    Op.ROWS,
    Op.SHARE,
    Op.MATRIX,
    Op.OCCURRENCE,
    Op.REVEAL,
    Op.INVERSE,
    Op.FFT,
    Op.IFFT,
    Op.BARYCENTRIC_WEIGHTS,
    Op.INTERPOLATE,
)


class Position(NamedTuple):
    """Where an expression stands."""

    runs: Polynomial = ONE
    """How often a call gets there."""
    loops: tuple[tuple[n.Var, Polynomial], ...] = ()
    """Those around it, from the outermost: each one's key, and how often it starts."""

    def times(self, factor: Polynomial) -> "Position":
        return Position(self.runs * factor, self.loops)

    def once_in(self, depth: int) -> "Position":
        """For a value that is kept from its first use, through all the loops past this many."""
        return Position(self.loops[depth][1] * any_of([self.runs]), self.loops[:depth])


class Sizes:
    """Expressions that differ only in their variables' names get the same unknowns.

    So the two sides of a law can be compared, whatever it has copied or named. An unknown that depends
    on a loop's item stands for its value in any one iteration.
    """

    def __init__(self, length_of: Callable[[n.Expr], int | None] = lambda _: None) -> None:
        """`length_of` may know the lengths of some lists from their declarations."""
        self._length_of = length_of
        self._unknowns: dict[Hashable, Unknown] = {}
        self._of_node: dict[n.Node, Unknown] = {}
        self._of_variable: dict[n.Var, Polynomial] = {}
        self._changes_with: dict[n.Var, frozenset[n.Var]] = {}
        self._random: set[n.Var] = set()

    def learn(self, let: n.Let, position: Position) -> None:
        """Until it has learnt a variable, that is as unknown and as constant as a parameter."""
        if let.var:
            self._changes_with[let.var] = self._loops_read_by(let.value, position)
            self._name_variable(let.var, let.value)
            if let.var not in self._random and self.is_random(let.value):
                self._random.add(let.var)

    def inside(self, loop: n.Loop, position: Position) -> Position:
        """Where the filter stands. The body runs for those items that are `passing`."""
        self._changes_with |= dict.fromkeys(loop.bound, frozenset([loop.key]))
        self._enter(loop)
        if self.is_random(loop.source):
            self._random.add(loop.item)
        return Position(position.runs * self.of(loop.source), (*position.loops, (loop.key, position.runs)))

    def depth(self, expr: n.Expr, position: Position) -> int:
        """How many of the loops around it, from the outermost, it takes to reach the last that changes it."""
        keys = self._loops_read_by(expr, position)
        return max((depth for depth, (key, _) in enumerate(position.loops, 1) if key in keys), default=0)

    def is_random(self, expr: n.Expr) -> bool:
        """Whether it is a scalar, or holds scalars, made from a hash or a sample, and so of full length."""
        return innermost(expr.type) is ZR and any(
            isinstance(part, n.Hash | n.Sample) or part in self._random for part in expr.walk()
        )

    def passing(self, loop: n.Loop) -> Polynomial:
        """Whether an item passes the filter."""
        return self.branches(loop.condition)[0] if loop.condition else ONE

    def of(self, expr: n.Expr) -> Polynomial:
        """In the sense of ir/work.py."""
        if isinstance(expr.type, Bytes) and expr.type.length is not None:
            return Polynomial.constant(expr.type.length)
        if not (isinstance(expr.type, Bytes | Collection) or expr.type in (INT, POLICY)):
            return ONE
        if (length := self._length_of(expr)) is not None and length <= _LARGEST_KNOWN:
            return Polynomial.constant(length)
        match expr:
            case n.Var() if expr in self._of_variable:
                return self._of_variable[expr]
            case n.Const(int(value)) if value <= _LARGEST_KNOWN:
                return Polynomial.constant(value)
            case n.Apply(Op.INTERVAL, (n.Const(int(first)), n.Const(int(last)))):
                return self.of(n.Const(last - first + 1, type=INT))
            case n.Apply(Op.LIST | Op.SET, items):
                return Polynomial.constant(len(items))
            case n.Apply(op, (first, *_)) if op in _KEEP_SIZE:
                return self.of(first)
            case n.Collect(loop) | n.Scan(loop):
                return self.iterations(loop)
            case n.Precomputed(value):
                return self.of(value)
        return Polynomial.size(self._unknown(expr))

    def length(self, expr: n.Expr) -> Polynomial:
        """How much there is of it to read. All Bytes share one unknown, whichever loop comes to hold them."""
        if expr.type == BYTES:
            return Polynomial.size(self._named(BYTES))
        return ONE if expr.type is INT else self.of(expr)

    def iterations(self, loop: n.Loop) -> Polynomial:
        """Of the body, so less those that the filter drops."""
        self._enter(loop)
        return self.of(loop.source) * self.passing(loop)

    def branches(self, condition: n.Expr) -> tuple[Polynomial, Polynomial]:
        """Whether it holds, and whether it does not."""
        unknown = self._unknown(condition)
        holds, fails = Polynomial.condition(unknown), Polynomial.condition(~unknown)
        match condition:
            case n.Apply(Op.NOT, (inner,)):
                fails, holds = self.branches(inner)
            case n.Apply(Op.LESS, (n.Const(0), size)):
                holds = any_of([self.of(size)])
        return holds, fails

    def is_certain(self, condition: n.Expr) -> bool:
        """Whether it says that a collection has items, which it always has."""
        match condition:
            case n.Apply(Op.LESS, (n.Const(0), n.Apply(Op.COUNT, (n.Var() as items,)))):
                return any_of([self.of(items)]) is ONE
        return False

    def has_factors(self, element: n.Expr) -> Polynomial:
        """Whether it is more than an empty product, which the runtime neither raises nor pairs."""
        match element:
            case n.Identity():
                return ZERO
            case n.Mul(factors):
                return any_of(map(self.has_factors, factors))
            case n.Inv(inner) | n.Pow(inner) | n.Block(_, inner):
                return self.has_factors(inner)
            case n.Prod(loop, body):
                return any_of([self.iterations(loop) * self.has_factors(body)])
            case n.If(condition, then, otherwise):
                holds, fails = self.branches(condition)
                return any_of([holds * self.has_factors(then), fails * self.has_factors(otherwise)])
        return ONE

    def _name_variable(self, var: n.Var, value: n.Expr) -> None:
        if var not in self._of_variable:
            self._of_variable[var] = self.of(value)
            self._of_node.setdefault(var, self._unknown(value))

    def _enter(self, loop: n.Loop) -> None:
        for role, var in enumerate(loop.bound):
            if var not in self._of_node:
                self._of_node[var] = self._named((role, self._unknown(loop.source)))

    def _loops_read_by(self, expr: n.Expr, position: Position) -> frozenset[n.Var]:
        if expr.reads_verdict:
            # Any iteration may change the verdict.
            return frozenset(key for key, _ in position.loops)
        return frozenset[n.Var]().union(*(self._changes_with.get(var, ()) for var in expr.free))

    def _unknown(self, node: n.Node) -> Unknown:
        if node not in self._of_node:
            if isinstance(node, n.Loop):
                self._enter(node)
            elif isinstance(node, n.Let) and node.var:
                self._name_variable(node.var, node.value)
            self._of_node[node] = self._spelt_out(node)
        return self._of_node[node]

    def _spelt_out(self, node: n.Node) -> Unknown:
        parts = [self._unknown(child) for child in node.children]
        if isinstance(node, n.Block):
            return parts[-1]
        return self._named((type(node), node.attributes, *parts))

    def _named(self, description: Hashable) -> Unknown:
        return self._unknowns.setdefault(description, len(self._unknowns))
