"""Of a vector or a matrix that is only sliced or indexed, the other rows are not computed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.scope import binders, duplicate, replaced
from pairc.ir.types import BOOL, INT
from pairc.rewrite.entries import MEASURES, innermost_formula, is_formula, measured_by_formula
from pairc.rewrite.factors import named, named_in


def name_selected(node: n.Expr) -> Iterator[n.Expr]:
    """[f(i) for i][a:b] = { x = [f(i) for i]; x[a:b] }"""
    match node:
        case n.Apply(Op.SUBLIST | Op.INDEX, (n.Collect() as rows, *ends)):
            (let,), var = named("rows", rows)
            if _may_skip(let):
                yield build.block([let], replace(node, args=(var, *ends)))


def skip_unselected(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = [f(i) for i]; x[a:b] } = { x = [f(i) if a <= i < b else 1 for i]; x[a:b] }"""
    if not isinstance(node, n.Block):
        return
    for at, let in enumerate(node.statements):
        if let.var and _may_skip(let):
            later = node.children[at + 1 :]
            first = next((i for i, step in enumerate(later) if let.var in step.free), len(later))
            selections = [x for step in later for x in _selections(let.var, step, is_sure=True)]
            unbound = {var for step in later[first:] for var in binders(step)}
            if new := _skipping(let, selections, unbound):
                rest = node.statements[at + 1 :]
                yield replace(node, statements=(*node.statements[:at], *rest[:first], *new, *rest[first:]))


def _may_skip(let: n.Let) -> bool:
    return is_formula(let) and isinstance(innermost_formula(let.value), n.Pow | n.Mul | n.Prod | n.Pair)


def _selections(var: n.Var, node: n.Node, is_sure: bool) -> Iterator[n.Apply | None]:
    """None for any other read of its entries. Ends that can fail count only where they surely run."""
    if var not in node.free:
        return
    match node:
        case n.Var() | n.Precomputed():
            yield None
        case n.Apply(op, (items, *rest)) if op in MEASURES and items == var:
            yield from (found for arg in rest for found in _selections(var, arg, is_sure))
        case n.Apply(Op.SUBLIST | Op.INDEX, (items, *ends)) if items == var:
            yield node if is_sure or not any(end.can_fail for end in ends) else None
        case _:
            is_sure &= not isinstance(node, n.If | n.Repetition)
            for child in node.children:
                yield from _selections(var, child, is_sure)


def _skipping(let: n.Let, selections: list[n.Apply | None], unbound: set[n.Var]) -> list[n.Let] | None:
    """The ends of the selections, and then the list."""
    rows, statements, tests = cast(n.Collect, let.value), list[n.Let](), list[n.Expr]()
    for selection in selections:
        if selection is None or selection.reads_verdict or not unbound.isdisjoint(selection.free):
            return None
        ends = []
        for end in selection.args[1:]:
            if (number := measured_by_formula(end, let)) is None:
                return None
            ends.append(named_in(statements, "end", duplicate(number)))
        tests.append(_is_within(rows.loop.key, *ends))
    if not tests:
        return None
    entry = innermost_formula(rows)
    is_selected = reduce(lambda a, b: n.Apply(Op.OR, (a, b), type=BOOL), tests)
    skipping = n.If(is_selected, entry, n.Identity(type=entry.type), type=entry.type, span=entry.span)
    return [*statements, replace(let, value=replaced(rows, {entry: skipping}))]


def _is_within(key: n.Expr, start: n.Expr, stop: n.Expr | None = None) -> n.Expr:
    if stop is None:
        return n.Equal(key, start, INT, type=BOOL)
    bounds = n.Apply(Op.AT_MOST, (start, key), type=BOOL), n.Apply(Op.LESS, (key, stop), type=BOOL)
    return n.Apply(Op.AND, bounds, type=BOOL)
