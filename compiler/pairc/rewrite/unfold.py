"""A fold that only adds to its state needs no state, and then all the laws on loops apply to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.types import BYTES, Bytes, Group, List, Type, is_array
from pairc.rewrite.entries import MEASURES
from pairc.rewrite.factors import collected, loop_over, named, opened
from pairc.rewrite.guards import is_unbounded


def fold_to_product(node: n.Expr) -> Iterator[n.Expr]:
    """fold(v = a, v * f(x) for x) = a * prod(f(x) for x)"""
    if not (isinstance(node, n.Fold) and isinstance(node.type, Group)):
        return
    if (body := _added(node.body, node.loop.state)) and (loop := _without_state(node.loop, body)):
        yield n.Mul((node.loop.start, n.Prod(loop, body, type=node.type, span=node.span)), type=node.type)


def fold_to_sum(node: n.Expr) -> Iterator[n.Expr]:
    """fold(v = a, v + f(x) for x) = a + sum(f(x) for x), for vectors or matrices of elements."""
    # The terms are all listed, which must not take much more memory than the input does.
    if not (isinstance(node, n.Fold) and is_array(node.type)) or is_unbounded(node.loop.source):
        return
    state, start = node.loop.state, node.loop.start
    if term := _added(node.body, state):
        # Such a step keeps the lengths of its state, or else fails.
        term = cast(n.Expr, _measuring(term, state, start))
        if loop := _without_state(node.loop, term):
            statements, terms = named("terms", collected(loop, term))
            yield build.block(statements, _summed(start, terms, (), node.type))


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


def _summed(start: n.Expr, terms: n.Expr, indices: Sequence[n.Expr], type: Type) -> n.Expr:
    """`start` times all that the terms hold at these indices."""
    if isinstance(type, List):
        loop = loop_over(start, "start")
        return collected(loop, _summed(loop.item, terms, (*indices, loop.key), type.item))
    loop = loop_over(terms, "term")
    entry = reduce(build.entry, indices, cast(n.Expr, loop.item))
    return n.Mul((start, n.Prod(loop, entry, type=type, span=terms.span)), type=type, span=terms.span)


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
