"""What the operators mean for vectors and matrices: checks of their lengths, then loops over their entries.

The loops cannot fail, so `rewrite/entries.py` may compute an entry where it is read. Lock files hold the
meaning of these loops, so their form is permanent.
"""

from collections.abc import Callable
from typing import NamedTuple

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.diagnostics import SpecError, error
from pairc.ir.ops import Op
from pairc.ir.source import Span
from pairc.semantics import operators
from pairc.semantics.bindings import Binder, apply, block, collect, span_of
from pairc.semantics.conversions import convert, mismatch
from pairc.semantics.fitting import length_check, width_check
from pairc.semantics.problems import quote

Formula = Callable[..., ir.Expr]
"""An entry, from its indices or from the entries that it is made of."""

TRANSPOSING = "a transpose is `transpose(A)`"
_NUMBERS = (t.INT, t.ZR)


class Array(NamedTuple):
    """A vector or a matrix, in a variable. `shape` has None for a length that only the call will know."""

    value: ir.Expr
    shape: tuple[int | None, ...]

    def __str__(self) -> str:
        match self.shape:
            case (length,):
                return "a vector" if length is None else f"a vector of {length}"
            case (None, None):
                return "a matrix"
        return f"a {' x '.join('?' if length is None else str(length) for length in self.shape)} matrix"


class Steps:
    """The statements of one operation."""

    def __init__(self, binder: Binder, span: Span, name: str) -> None:
        self.binder, self.span, self.name = binder, span, name
        self.statements: list[ir.Let] = []

    def ending_in(self, result: ir.Expr) -> ir.Expr:
        return block(self.statements, result, self.span)

    def once(self, name: str, value: ir.Expr) -> ir.Expr:
        """Ints become scalars."""
        if t.entry_type(value.type) is t.INT:
            value = convert(self.binder, value, t.with_innermost(value.type, t.ZR), "an entry")
        return self.binder.once(name, value, self.statements)

    def array(self, value: ir.Expr) -> Array:
        if not rank(value.type):
            raise _no_array(value, self.name)
        return self.shaped(self.once("vector" if rank(value.type) == 1 else "matrix", value))

    def shaped(self, variable: ir.Expr) -> Array:
        known, shape = self.binder.lengths.of(variable), list[int | None]()
        while isinstance(known, t.List) and len(shape) < 2:
            shape.append(known.length)
            known = known.item
        return Array(variable, tuple(shape))

    def length(self, *sides: tuple[Array, int]) -> ir.Expr:
        """The length that these axes must share: 0 is that of an array's rows, and 1 of its columns."""
        known = {each for array, axis in sides if (each := array.shape[axis]) is not None}
        if len(known) > 1:
            shapes = " and ".join(str(array) for array, _ in sides)
            raise error(f"the lengths do not fit in `{self.name}` of {shapes}", self.span)
        # A matrix without rows does not tell its width, so a number of rows is preferred.
        array, axis = source = min(sides, key=lambda side: side[1])
        if known:
            length = operators.number(min(known), self.span)
        else:
            length = apply(Op.WIDTH if axis else Op.COUNT, t.INT, self.span, array.value)
        for side in sides:
            array, axis = side
            if array.shape[axis] is None and (axis or known or side is not source):
                self.statements.append(
                    (width_check if axis else length_check)(array.value, length, self.span)
                )
        return length

    def loop(self, length: ir.Expr, index: str) -> ir.Loop:
        return self.binder.loop(apply(Op.RANGE, t.List(t.INT), self.span, length), self.span, index)

    def table(self, lengths: list[ir.Expr], formula: Formula) -> ir.Expr:
        """With no lengths, it is one entry."""
        loops = [self.loop(length, index) for length, index in zip(lengths, "ij", strict=False)]
        result = formula(*(loop.key for loop in loops))
        for loop in reversed(loops):
            result = collect(loop, result, self.span)
        return result

    def entry(self, value: ir.Expr, *indices: ir.Expr) -> ir.Expr:
        for index in indices:
            assert isinstance(value.type, t.List)
            op = Op.ENTRY if t.is_array(value.type) else Op.INDEX
            value = apply(op, value.type.item, self.span, value, index)
        return value

    def summed(self, loop: ir.Loop, term: ir.Expr) -> ir.Expr:
        if term.type is t.ZR:
            return apply(Op.ZR_SUM, t.ZR, self.span, collect(loop, term, self.span))
        return ir.Prod(loop, term, type=term.type, span=self.span)


def holds_entries(type: t.Type) -> bool:
    """Whether it is lists or maps, to any depth, of numbers or of group elements."""
    entry = t.entry_type(type)
    return entry != type and (entry in _NUMBERS or isinstance(entry, t.Group))


def binary(binder: Binder, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    """Of any two values."""
    steps, arrays = Steps(binder, span, operator), [holds_entries(side.type) for side in (left, right)]
    if operator == "@":
        return _matrix_product(steps, left, right)
    if operator in ("+", "-") and all(arrays):
        return _sum(steps, left, right)
    if operator in ("*", "/") and any(arrays):
        return _scaled(steps, left, right)
    return operators.binary(binder, operator, left, right, span)


def negative(binder: Binder, value: ir.Expr, span: Span) -> ir.Expr:
    return _entrywise(Steps(binder, span, "-"), lambda x: operators.negative(binder, x, span), value)


def power(binder: Binder, base: ir.Expr, exponent: ir.Expr, span: Span) -> ir.Expr:
    """`g^A` and `A^x` go entry by entry, as the older papers have it."""
    transposing = TRANSPOSING if span_of(exponent).text == "T" else ""
    if holds_entries(base.type) and t.entry_type(base.type) in _NUMBERS:
        advice = transposing or "an inverse is `inverse(A)`, and a square `A @ A`"
        raise error(f"{base.type} cannot be raised to a power", base.span, help=advice)
    if holds_entries(base.type) and holds_entries(exponent.type):
        advice = transposing or "the product of the powers is `P @ x`"
        raise error("`^` takes a vector or a matrix on one side only", span, help=advice)
    if not isinstance(t.entry_type(base.type), t.Group):
        return operators.power(binder, base, exponent, span)
    return _entrywise(
        Steps(binder, span, "^"), lambda g, x: operators.power(binder, g, x, span), base, exponent
    )


def lifted(binder: Binder, group: t.Type, value: ir.Expr, span: Span) -> ir.Expr:
    """`[A]_1` and its kin."""
    if t.entry_type(value.type) not in _NUMBERS:
        raise mismatch(value, "a scalar, or a vector or matrix of scalars", "what stands in `[...]_`")
    generator = ir.Generator(type=group, span=span)
    return _entrywise(
        Steps(binder, span, "[...]"), lambda x: operators.power(binder, generator, x, span), value
    )


def pairing(binder: Binder, a: ir.Expr, b: ir.Expr, span: Span) -> ir.Expr:
    steps = Steps(binder, span, "e")
    for side in (a, b):
        if holds_entries(side.type) and not t.is_source_group(t.entry_type(side.type)):
            raise mismatch(side, "in G, G1 or G2", "each argument of `e`")
    if holds_entries(a.type) and holds_entries(b.type):
        return _contracted(steps, a, b, lambda x, y: operators.pairing(x, y, span))
    return _entrywise(steps, lambda x, y: operators.pairing(x, y, span), a, b)


def total(binder: Binder, terms: ir.Expr, span: Span) -> ir.Expr:
    """The sum of a collection of vectors or matrices."""
    steps = Steps(binder, span, "sum")
    terms = steps.once("terms", terms)
    term = binder.lengths.item(terms)
    assert isinstance(term, t.List)

    def entry(at: ir.Expr) -> ir.Expr:
        loop = binder.loop(terms, span, item="term")
        part = steps.entry(loop.item, at)
        if isinstance(part.type, t.List):
            return total(binder, collect(loop, part, span), span)
        return steps.summed(loop, part)

    return steps.ending_in(steps.table([steps.length((Array(terms, (None, term.length)), 1))], entry))


def rank(type: t.Type) -> int:
    """1 for a vector, 2 for a matrix, and 0 for anything else."""
    match type:
        case _ if not holds_entries(type):
            return 0
        case t.List(t.List(t.Plain() | t.Group())):
            return 2
        case t.List(t.Plain() | t.Group()):
            return 1
    return 0


def _entrywise(steps: Steps, formula: Formula, *operands: ir.Expr) -> ir.Expr:
    """At most one operand is a collection, and the others go with each of its entries."""
    at = next((at for at, operand in enumerate(operands) if holds_entries(operand.type)), None)
    if at is None:
        return formula(*operands)
    named = [steps.once("entries" if holds_entries(each.type) else "factor", each) for each in operands]

    def with_part(part: ir.Expr) -> ir.Expr:
        return _entrywise(
            Steps(steps.binder, steps.span, steps.name), formula, *named[:at], part, *named[at + 1 :]
        )

    if not rank(named[at].type):
        return steps.ending_in(steps.binder.map(named[at], with_part))
    array = steps.shaped(named[at])
    lengths = [steps.length((array, axis)) for axis in range(len(array.shape))]
    return steps.ending_in(
        steps.table(lengths, lambda *indices: with_part(steps.entry(array.value, *indices)))
    )


def _sum(steps: Steps, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    a, b = steps.array(left), steps.array(right)
    if len(a.shape) != len(b.shape):
        raise error(f"`{steps.name}` has no meaning for {a} and {b}", steps.span)

    def entry(*indices: ir.Expr) -> ir.Expr:
        x, y = (steps.entry(side.value, *indices) for side in (a, b))
        return operators.binary(steps.binder, steps.name, x, y, steps.span)

    lengths = [steps.length((a, axis), (b, axis)) for axis in range(len(a.shape))]
    return steps.ending_in(steps.table(lengths, entry))


def _scaled(steps: Steps, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    binder, span = steps.binder, steps.span
    numbers = [t.entry_type(side.type) in _NUMBERS for side in (left, right)]
    fits = any(numbers) if steps.name == "*" else all(numbers) and right.type in _NUMBERS
    if not fits or (holds_entries(left.type) and holds_entries(right.type)):
        advice = "`A @ B` is the matrix product, `x * A` a multiple, and `A + B` adds entries, in a group too"
        raise error(f"`{steps.name}` has no meaning for {left.type} and {right.type}", span, help=advice)
    if steps.name == "/":
        right = operators.binary(binder, "/", operators.number(1, span), right, span)
    return _entrywise(steps, lambda x, y: operators.binary(binder, "*", x, y, span), left, right)


def _matrix_product(steps: Steps, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if all(
        holds_entries(side.type) and isinstance(t.entry_type(side.type), t.Group) for side in (left, right)
    ):
        advice = "`e(A, B)` multiplies them with a pairing for each product"
        raise error("at most one side of `@` can be in a group", steps.span, help=advice)
    if isinstance(left.type.item if isinstance(left.type, t.List) else left.type, t.Map):
        return _sparse_product(steps, left, right)
    return _contracted(steps, left, right, lambda x, y: operators.binary(steps.binder, "*", x, y, steps.span))


def _sparse_product(steps: Steps, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """A map of scalars is a row that is 0 under every other key, as `recover` and `matrix` give them."""
    binder, span = steps.binder, steps.span
    row = left.type.item if isinstance(left.type, t.List) else left.type
    if not (isinstance(row, t.Map) and row.item in _NUMBERS):
        raise _no_array(left, steps.name)
    if not (
        isinstance(right.type, t.List | t.Map) and holds_entries(right.type) and right.type.key == row.key
    ):
        raise mismatch(
            right,
            f"a list or map of scalars, elements or vectors under {row.key} keys",
            "the right side of `@`",
        )
    weights, items = steps.once("weights", left), steps.once("entries", right)
    assert isinstance(items.type, t.List | t.Map)
    item = items.type.item

    def combined(weights: ir.Expr) -> ir.Expr:
        loop = binder.loop(weights, span, item="weight")
        term = binary(binder, "*", loop.item, apply(Op.INDEX, item, span, items, loop.key), span)
        if isinstance(item, t.Map) or (isinstance(item, t.List) and not rank(item)):
            raise _no_array(right, steps.name)
        return total(binder, collect(loop, term, span), span) if rank(item) else steps.summed(loop, term)

    return steps.ending_in(
        binder.map(weights, combined) if isinstance(left.type, t.List) else combined(weights)
    )


def _contracted(steps: Steps, left: ir.Expr, right: ir.Expr, times: Formula) -> ir.Expr:
    """The sums of products along the last axis of `left` and the first of `right`."""
    a, b = steps.array(left), steps.array(right)
    rows = len(a.shape) - 1
    inner = steps.length((a, rows), (b, 0))
    outer = [steps.length((array, axis)) for array, axis in ((a, 0), (b, 1)) if len(array.shape) == 2]

    def entry(*indices: ir.Expr) -> ir.Expr:
        loop = steps.loop(inner, "k")
        x, y = (
            steps.entry(a.value, *indices[:rows], loop.key),
            steps.entry(b.value, loop.key, *indices[rows:]),
        )
        return steps.summed(loop, times(x, y))

    return steps.ending_in(steps.table(outer, entry))


def _no_array(value: ir.Expr, name: str) -> SpecError:
    advice = ""
    if value.type in _NUMBERS or isinstance(value.type, t.Group):
        advice = "a multiple is `x * A`, and a vector of one entry `[x]`"
    elif isinstance(value.type, t.List) and t.is_array(value.type):
        advice = "`A ++ B` puts A above B, and `[A[i] ++ B[i] for i in range(len(A))]` beside it"
    elif isinstance(value.type, t.Map) or (
        isinstance(value.type, t.List) and isinstance(value.type.item, t.Map)
    ):
        advice = "a `for` over a set or with an `if` gives a map, and `values(...)` lists its items"
    message = f"`{name}` needs a vector or a matrix, but {quote(span_of(value))} is {value.type}"
    return error(message, value.span, help=advice)
