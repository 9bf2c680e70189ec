"""A fold that only adds to its state needs no state, and then all the laws on loops apply to it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, needed
from pairc.ir.types import BYTES, NOTHING, Bytes, Group, List, is_array
from pairc.rewrite.entries import MEASURES, entry_at, innermost_formula
from pairc.rewrite.factors import (
    collected,
    loop_over,
    named,
    opened,
    with_items_named,
    works_in_a_group,
)
from pairc.rewrite.guards import is_constant_work, is_unbounded


def fold_to_product(node: n.Expr) -> Iterator[n.Expr]:
    """fold(v = a, v * f(x) for x) = a * prod(f(x) for x)"""
    if not (isinstance(node, n.Fold) and isinstance(node.type, Group)):
        return
    if (body := _added(node.body, node.loop.state)) and (loop := _without_state(node.loop, body)):
        yield n.Mul((node.loop.start, n.Prod(loop, body, type=node.type, span=node.span)), type=node.type)


def fold_to_sum(node: n.Expr) -> Iterator[n.Expr]:
    """fold(v = a, v + f(x) for x) = a + sum(f(x) for x), for vectors or matrices of elements."""
    if not (isinstance(node, n.Fold) and is_array(node.type)):
        return
    state, start = node.loop.state, node.loop.start
    if not (term := _added(node.body, state)):
        return
    # Such a step keeps the lengths of its state, or else fails.
    term = cast(n.Expr, _measuring(term, state, start))
    if not (loop := _without_state(node.loop, term)):
        return
    # A list of all the terms must not take much more memory than the input does.
    if not is_unbounded(loop.source):
        statements, terms = named("terms", collected(loop, term))
        each = loop_over(terms, "term")
        yield build.block(statements, _summed(start, each, each.item))
    elif _may_repeat(term):
        statements, loop = with_items_named(loop)
        checks = n.Each(loop, build.block(opened(term)[0], build.nothing()), type=NOTHING)
        yield duplicate(build.block([*statements, n.Let(None, checks)], _summed(start, loop, term)))


def fold_to_concat(node: n.Expr) -> Iterator[n.Expr]:
    """fold(v = a, v ++ f(x) for x) = a ++ concat(f(x) for x)"""
    if not (isinstance(node, n.Fold) and (node.type == BYTES or isinstance(node.type, List))):
        return
    statements, (result, *_) = opened(node.body)
    part = _appended(result, node.loop.state)
    # The parts are all listed, which must not take much more memory than the result or the input does.
    if part and (_is_nonempty(part) or not is_unbounded(node.loop.source)):
        body = build.block(statements, part)
        if loop := _without_state(node.loop, body):
            join, join_all = (Op.CONCAT, Op.CONCAT_ALL) if node.type == BYTES else (Op.JOIN, Op.JOIN_ALL)
            parts = n.Apply(join_all, (collected(loop, body),), type=node.type, span=node.span)
            yield n.Apply(join, (node.loop.start, parts), type=node.type)


def _added(step: n.Expr, state: n.Expr) -> n.Expr | None:
    """Of state * a, a. Of a vector or a matrix, that for each entry."""
    statements, factors = opened(step)
    match factors:
        case [n.Collect(n.Loop(key, _, n.Apply(Op.RANGE), None), body) as table] if is_array(state.type):
            entry = _added(body, build.entry(state, key))
            return entry and build.block(statements, collected(table.loop, entry))
    others = [factor for factor in factors if factor != state]
    if not (others and len(others) == len(factors) - 1):
        return None
    return build.block(statements, n.Mul(tuple(others), type=state.type) if others[1:] else others[0])


def _measuring(node: n.Node, state: n.Var, start: n.Expr) -> n.Node:
    match node:
        case n.Apply(op, (items, *rest)) if op in MEASURES and items == state:
            node = replace(node, args=(start, *rest))
    return node.map(lambda child: _measuring(child, state, start) if state in child.free else child)


def _may_repeat(term: n.Expr) -> bool:
    """Whether it is a formula for the entries, after statements that cost little beside one of those."""
    statements, (table,) = opened(term)
    if isinstance(innermost_formula(table).type, List) or table.can_fail or term.reads_verdict:
        return False
    repeated = needed(statements, table, keep_failures=False)
    return all(map(is_constant_work, repeated)) and not any(map(works_in_a_group, statements))


def _summed(start: n.Expr, steps: n.Loop, term: n.Expr) -> n.Expr:
    """Each entry of `start`, times that of the term in each step."""
    statements, (table, *_) = opened(term)
    if isinstance(start.type, List):
        loop = loop_over(start, "start")
        entry = entry_at(table, [loop.key])
        entry = build.block(needed(statements, entry, keep_failures=False), entry)
        return collected(loop, _summed(loop.item, steps, entry))
    product = n.Prod(steps, term, type=start.type, span=steps.span)
    return n.Mul((start, product), type=start.type, span=steps.span)


def _without_state(carry: n.Carry, body: n.Expr) -> n.Loop | None:
    loop = n.Loop(carry.key, carry.item, carry.source, carry.condition, span=carry.span)
    return None if carry.state in loop.free | body.free else loop


def _appended(value: n.Expr, state: n.Var) -> n.Expr | None:
    """Of state ++ a ++ b, a ++ b."""
    match value:
        case n.Apply(Op.CONCAT | Op.JOIN, (left, right)):
            if left == state:
                return right
            earlier = _appended(left, state)
            return earlier and replace(value, args=(earlier, right))
    return None


def _is_nonempty(part: n.Expr) -> bool:
    match part:
        case n.Apply(Op.CONCAT | Op.JOIN, sides):
            return any(map(_is_nonempty, sides))
        case n.Apply(Op.LIST | Op.ENCODE, args):
            return bool(args)
    return isinstance(part.type, Bytes) and bool(part.type.length)
