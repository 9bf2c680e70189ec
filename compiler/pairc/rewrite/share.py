"""What is computed twice, or in each iteration of a loop that it does not depend on, is computed once."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.scope import commute, duplicate, nameless, replaced
from pairc.rewrite.factors import PRODUCTS, has_pairings, only_copies
from pairc.rewrite.guards import is_constant_work


def share_repeats(node: n.Expr) -> Iterator[n.Expr]:
    """{ f(H(x)); g(H(x)) } = { h = H(x); f(h); g(h) }"""
    match node:
        case n.Block():
            shared: n.Expr = _shared(node)
        case n.Repetition(_, body):
            shared = node.map(lambda part: _shared(part) if part is body else part)
        case n.If(condition):
            shared = node.map(lambda part: part if part is condition else _shared(part))
        case _:
            return
    if shared is not node:
        yield shared


def share_equal_loops(node: n.Expr) -> Iterator[n.Expr]:
    """{ f(prod(a[i] for i)); g(prod(a[j] for j)) } = { p = prod(a[i] for i); f(p); g(p) }"""
    first: dict[n.Expr, n.Expr] = {}

    def unified(part: n.Node) -> n.Node:
        if not isinstance(part, n.Repetition):
            return part if isinstance(part, n.Precomputed) else part.map(unified)
        return first.setdefault(nameless(part), part.map(unified))

    if not isinstance(node, n.Block) or (alike := node.map(unified)) == node:
        return
    if (shared := _shared(alike)) is not alike:
        # The copies that remain need variables of their own again.
        yield duplicate(shared)


def _shared(node: n.Expr) -> n.Expr:
    """The same object if nothing is repeated."""
    steps = node.children if isinstance(node, n.Block) else (node,)
    later = Counter(part for step in steps for part in _shareable(step, anywhere=True))
    names: dict[n.Expr, n.Var] = {}
    shared: list[n.Node] = []
    for step in steps:
        # A part is named before the first statement that is sure to evaluate it.
        for part in _shareable(step):
            nameable = part.free <= step.free and commute(part, step)
            if later[part] > 1 and part not in names and nameable:
                whole = isinstance(step, n.Let) and step.value is part and step.var
                value = part.map(lambda child: replaced(child, names))
                names[part] = build.variable(whole.name if whole else "shared", part)
                shared.append(n.Let(names[part], value, span=step.span))
                for inner in list(_shareable(part, anywhere=True))[1:]:
                    later[inner] = 0
        later.subtract(_shareable(step, anywhere=True))
        shared.append(replaced(step, names))
    if not names:
        return node
    statements, result = cast(list[n.Let], shared[:-1]), cast(n.Expr, shared[-1])
    return n.Block(tuple(statements), result, type=node.type, span=node.span)


def leave_loops(node: n.Expr) -> Iterator[n.Expr]:
    """[f(H(x), i) for i] = { h = H(x); [f(h, i) for i] }"""
    # Only what costs little even if the loop never runs. Any other invariant is left to once.py.
    if not isinstance(node, n.Repetition):
        return
    names: dict[n.Expr, n.Var] = {}
    covered: set[int] = set()
    for part in _shareable(node.body):
        if (
            id(part) not in covered
            and part.free <= node.free
            and not part.can_fail
            and is_constant_work(part)
        ):
            names.setdefault(part, build.variable("invariant", part))
            covered.update(map(id, part.walk()))
    if names:
        statements = [n.Let(var, part, span=part.span) for part, var in names.items()]
        yield build.block(statements, replace(node, body=replaced(node.body, names)))


def _shareable(node: n.Node, anywhere: bool = False, in_product: bool = False) -> Iterator[n.Expr]:
    """The expensive parts, parents first: of all the node, or of what it is sure to evaluate."""
    if isinstance(node, n.Expr) and _is_expensive(node, in_product) and _is_movable(node):
        yield node
    children = node.children
    match node:
        case n.Precomputed():
            children = ()
        case n.If(condition) if not anywhere:
            children = (condition,)
        case n.Repetition(loop, body):
            # Listing a loop's keys costs less than the loop, and reads better where it stands.
            children = loop.source.children if only_copies(loop.source) else (loop.source,)
            children += (*filter(None, [loop.condition]), body) if anywhere else ()
    inside = isinstance(node, (*PRODUCTS, n.Equal)) or (in_product and isinstance(node, n.Block | n.If))
    for child in children:
        yield from _shareable(child, anywhere, inside)


def _is_movable(expr: n.Expr) -> bool:
    return not expr.reads_verdict and not any(isinstance(part, n.Sample) for part in expr.walk())


def _is_expensive(expr: n.Expr, in_product: bool) -> bool:
    if isinstance(expr, PRODUCTS):
        # Pairings that left their product would need a final exponentiation of their own.
        return not isinstance(expr, n.Inv) and not (in_product and has_pairings(expr))
    return isinstance(expr, n.Hash) or (isinstance(expr, n.Apply) and expr.op.cost.is_expensive)
