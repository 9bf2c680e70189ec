"""A product seen as its factors, which is how several laws read it."""

from dataclasses import dataclass, replace
from typing import cast

from pairc.ir import build
from pairc.ir.nodes import (
    Apply,
    Block,
    Collect,
    Const,
    Expr,
    Hash,
    Identity,
    If,
    Inv,
    Let,
    Loop,
    Mul,
    Node,
    Pair,
    Pow,
    Prod,
    Var,
)
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, is_atom
from pairc.ir.types import BOOL, INT, Collection, Group, List, Map, Type
from pairc.ir.work import Unit
from pairc.rewrite.tidy import interchangeable

PRODUCTS = (Mul, Inv, Pow, Pair, Prod)

LARGEST_PRODUCT = 600
"""In nodes. No law joins products past it: the search would grow much faster than the gain."""


@dataclass(frozen=True)
class Factor:
    """base^exponent, or its inverse."""

    base: Expr
    exponent: Expr | None = None
    inverted: bool = False

    @staticmethod
    def of(expr: Expr) -> "Factor":
        inverted = isinstance(expr, Inv)
        inner = expr.value if isinstance(expr, Inv) else expr
        if isinstance(inner, Pow):
            return Factor(inner.base, inner.exponent, inverted)
        return Factor(inner, None, inverted)

    def on(self, base: Expr, group: Type) -> Expr:
        """The same power of another base."""
        power = build.power(base, self.exponent, group) if self.exponent else base
        return build.inverse(power, group) if self.inverted else power


def opened(expr: Expr) -> tuple[tuple[Let, ...], tuple[Expr, ...]]:
    """The statements before a product, and its factors."""
    statements, result = (expr.statements, expr.result) if isinstance(expr, Block) else ((), expr)
    return statements, result.factors if isinstance(result, Mul) else (result,)


def leaves(expr: Expr) -> list[Expr]:
    """What a product is made of, through any inverses, loops, conditions and statements."""
    match expr:
        case Mul(factors):
            return [leaf for factor in factors for leaf in leaves(factor)]
        case Inv(inner) | Prod(_, inner) | Block(_, inner):
            return leaves(inner)
        case If(_, then, otherwise):
            return leaves(then) + leaves(otherwise)
    return [expr]


def size(node: Node) -> int:
    return sum(1 for _ in node.walk())


def only_copies(node: Node) -> bool:
    """Whether it is an operation that just lays out items or bytes."""
    return isinstance(node, Apply) and node.op.cost.work(*(1 for _ in node.args)).keys() <= {
        Unit.ITEM,
        Unit.BYTE,
    }


def is_known_range(value: Expr) -> bool:
    return isinstance(value, Apply) and value.op is Op.RANGE and isinstance(value.args[0], Const)


def works_in_a_group(node: Node) -> bool:
    return any(isinstance(x, (*PRODUCTS, Hash)) and isinstance(x.type, Group) for x in node.walk())


def has_pairings(expr: Expr) -> bool:
    return any(isinstance(x, Pair) or (isinstance(x, Pow) and has_pairings(x.base)) for x in leaves(expr))


def is_product(expr: Expr) -> bool:
    """Or a choice between products that have pairings."""
    return isinstance(expr, PRODUCTS) or (isinstance(expr, If) and has_pairings(expr))


def named(name: str, value: Expr) -> tuple[list[Let], Expr]:
    """An atom for the value, and the statement that it needs, if any."""
    if is_atom(value):
        return [], value
    var = build.variable(name, value)
    return [Let(var, value, span=value.span)], var


def named_in(statements: list[Let], name: str, value: Expr) -> Expr:
    """An atom for the value. Appends the statement that it needs, if any."""
    binding, atom = named(name, value)
    statements += binding
    return atom


def in_type(value: Expr, type: Type) -> Expr:
    """`G` and `G1` stand for each other only through a variable, since a declared group is a constraint."""
    var = replace(build.variable("declared", value), type=type)
    return value if interchangeable(var, value) else build.block([Let(var, value, span=value.span)], var)


def with_named_source(loop: Loop) -> tuple[list[Let], Loop]:
    statements, source = named("source", loop.source)
    return statements, replace(loop, source=source)


def with_items_named(loop: Loop) -> tuple[list[Let], Loop]:
    """The same iterations without a filter, so that they can be counted, or run twice."""
    if loop.condition:
        loop = replace(loop, source=duplicate(collected(loop, loop.item)), condition=None)
    return with_named_source(loop)


def loop_over(items: Expr, name: str) -> Loop:
    assert isinstance(items.type, Collection)
    item = replace(build.variable(name, items), type=items.type.item)
    return Loop(Var("i", False, type=items.type.key), item, items, span=items.span)


def by_keys(loop: Loop, source: Expr) -> Loop:
    """A loop over the keys of `source`, for a body that reads no item."""
    if isinstance(source.type, List):
        source = Apply(Op.RANGE, (Apply(Op.COUNT, (source,), type=INT),), type=List(INT))
    item = Var("item", source.is_secret, type=cast(Collection, source.type).item)
    return replace(loop, item=item, source=source)


def collected(loop: Loop, body: Expr) -> Expr:
    listed = isinstance(loop.source.type, List) and not loop.condition
    return Collect(
        loop, body, type=List(body.type) if listed else Map(loop.key.type, body.type), span=loop.span
    )


def unless_empty(loop: Loop, element: Expr) -> Expr:
    """The element if the loop runs at all, and otherwise the identity. The loop has its items named."""
    runs = Apply(Op.LESS, (Const(0, type=INT), Apply(Op.COUNT, (loop.source,), type=INT)), type=BOOL)
    return If(runs, element, Identity(type=element.type), type=element.type, span=element.span)


def raised(expr: Expr, exponent: Expr, group: Type) -> Expr:
    """expr^exponent, with the exponent, an atom, on each factor."""
    match expr:
        case Mul(factors):
            return replace(expr, factors=tuple(raised(x, exponent, group) for x in factors), type=group)
        case Inv(value):
            return replace(expr, value=raised(value, exponent, group), type=group)
        case Prod(_, body):
            return replace(expr, body=raised(body, exponent, group), type=group)
        case Block(_, result):
            return replace(expr, result=raised(result, exponent, group), type=group)
        case If(_, then, otherwise):
            then, otherwise = (raised(x, exponent, group) for x in (then, otherwise))
            return replace(expr, then=then, otherwise=otherwise, type=group)
        case Identity():
            return replace(expr, type=group)
        case Pow(base, inner):
            return build.power(base, build.scalar(Op.ZR_MUL, inner, exponent), group)
    return build.power(expr, exponent, group)
