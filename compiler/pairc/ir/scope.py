"""Moving expressions between scopes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, cast

from pairc.ir.nodes import (
    Apply,
    Block,
    Carry,
    Const,
    Expr,
    Field,
    Generator,
    Identity,
    Let,
    Loop,
    Node,
    Precomputed,
    Repetition,
    Var,
)
from pairc.ir.ops import Op

N = TypeVar("N", bound=Node)


def substitute(node: N, values: Mapping[Var, Expr]) -> N:
    """The node with each free variable of `values` replaced. An atom takes the variable's span."""

    def visit(inner: Node) -> Node:
        if not any(var in values for var in inner.free):
            return inner
        if not isinstance(inner, Var):
            return inner.map(visit)
        value = values[inner]
        return replace(value, span=inner.span) if is_atom(value) else value

    return cast(N, visit(node))


def replaced(node: N, values: Mapping[Expr, Expr]) -> N:
    """The node with each of these expressions replaced, but not inside what is precomputed."""
    if isinstance(node, Expr) and node in values:
        return cast(N, values[node])
    if isinstance(node, Precomputed) or not values:
        return node
    return node.map(lambda child: replaced(child, values))


def binders(node: Node) -> list[Var]:
    """Every variable that is bound inside the node."""
    bound: list[Var] = []
    for inner in node.walk():
        if isinstance(inner, Let) and inner.var:
            bound.append(inner.var)
        elif isinstance(inner, Loop):
            bound += inner.bound
    return bound


def duplicate(node: N) -> N:
    """A copy that binds a new variable at each place, so that it can stand beside the original."""
    renamed: dict[Var, Var] = {}

    def bind(var: Var) -> Var:
        renamed[var] = Var(var.name, var.secret, known=var.known, type=var.type, span=var.span)
        return renamed[var]

    def visit(inner: Any) -> Any:
        match inner:
            case Var():
                return replace(renamed[inner], span=inner.span) if inner in renamed else inner
            case Let(Var() as var, value):
                return replace(inner, value=visit(value), var=bind(var))
            case Loop(key, item, source, condition):
                loop = replace(inner, source=visit(source), key=bind(key), item=bind(item))
                if isinstance(loop, Carry):
                    loop = replace(loop, start=visit(loop.start), state=bind(loop.state))
                return replace(loop, condition=condition and visit(condition))
        # A copy may stand inside another copy of itself, whose variables are still to be read.
        outer = dict(renamed) if isinstance(inner, Block | Repetition) else {}
        copy = replace(inner.map(visit))
        renamed.update(outer)
        return copy

    return cast(N, visit(node))


def nameless(node: N, *parameters: Var) -> N:
    """Equal for nodes that differ only in the variables that they bind, and in these."""
    numbered = enumerate([*parameters, *binders(node)], 1)
    return replaced(node, {var: replace(var, name="", serial=-at) for at, var in numbered})


def is_atom(expr: Expr) -> bool:
    """Whether it costs nothing and cannot fail, so that it may be repeated, moved or dropped."""
    match expr:
        case Field(record, _) | Apply(Op.ROWS, (record,)):
            return is_atom(record)
        case Apply(Op.ENTRY, operands):
            return all(map(is_atom, operands))
    return isinstance(expr, Var | Const | Identity | Generator)


def commute(a: Node, b: Node) -> bool:
    """Whether the two may be evaluated in either order."""
    return not ((a.reads_verdict and b.can_fail) or (b.reads_verdict and a.can_fail))


def needed(statements: Iterable[Let], result: Node, keep_failures: bool = True) -> list[Let]:
    """The statements that the result depends on and, unless another copy has them, those with an effect."""
    live, kept = set(result.free), []
    for let in reversed(list(statements)):
        if let.var in live or (keep_failures and (let.can_fail or let.remembers)):
            live |= let.free
            kept.append(let)
    return kept[::-1]
