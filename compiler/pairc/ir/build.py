"""Constructors that work out a node's type."""

from collections.abc import Iterable

from pairc.ir.facts import facts
from pairc.ir.nodes import Apply, Block, Const, Expr, Inv, Let, MakeRecord, Mul, Pair, Pow, Var
from pairc.ir.ops import Op
from pairc.ir.source import Span
from pairc.ir.types import GT, INT, NOTHING, ZR, List, Map, Type, is_array


def variable(name: str, value: Expr) -> Var:
    """A new variable that can be bound to `value`."""
    return Var(name, value.is_secret, known=facts(value), type=value.type, span=value.span)


def nothing(span: Span | None = None) -> Expr:
    return MakeRecord((), type=NOTHING, span=span)


def block(statements: Iterable[Let], result: Expr) -> Expr:
    statements = tuple(statements)
    return Block(statements, result, type=result.type, span=result.span) if statements else result


def unwrapped(value: Expr, statements: list[Let]) -> Expr:
    """Moves the statements of a block to the enclosing `statements`, and gives its result."""
    while isinstance(value, Block):
        statements += value.statements
        value = value.result
    return value


def number(value: int) -> Expr:
    return Const(value, type=INT)


def listed(items: Iterable[Expr], like: Expr) -> Expr:
    return Apply(Op.LIST, tuple(items), type=like.type, span=like.span)


def product(factors: Iterable[Expr], group: Type) -> Expr:
    factors = tuple(factors)
    return factors[0] if len(factors) == 1 else Mul(factors, type=group)


def inverse(value: Expr, group: Type) -> Expr:
    return Inv(value, type=group, span=value.span)


def power(base: Expr, exponent: Expr, group: Type) -> Expr:
    return Pow(base, exponent, type=group, span=base.span)


def pairing(a: Expr, b: Expr, like: Pair) -> Pair:
    return Pair(a, b, like.placed, type=GT, span=like.span)


def entry(items: Expr, index: Expr) -> Expr:
    assert isinstance(items.type, List)
    return Apply(Op.ENTRY, (items, index), type=items.type.item, span=items.span)


def item(items: Expr, key: Expr) -> Apply:
    """Under a key that is sure to be there."""
    assert isinstance(items.type, List | Map)
    op = Op.ENTRY if is_array(items.type) else Op.INDEX
    return Apply(op, (items, key), type=items.type.item, span=items.span)


def scalar(op: Op, *args: Expr) -> Expr:
    return Apply(op, args, type=ZR, span=args[0].span)
