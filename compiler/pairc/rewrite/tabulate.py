"""What each row of a matrix product would compute alike, for each index of its inner sum, is listed once."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, substitute
from pairc.rewrite.entries import reads_entries
from pairc.rewrite.factors import collected, opened


def tabulate_columns(node: n.Expr) -> Iterator[n.Expr]:
    """[prod(e(a[i][k], f(k)) for k) for i] = { t = [f(k) for k]; [prod(e(a[i][k], t[k]) for k) for i] }"""
    if not (isinstance(node, n.Collect) and _surely_repeats(node.loop)):
        return
    statements, factors = opened(node.body)
    ranges = {let.var: let.value for let in statements if let.var and _is_known_range(let.value)}
    for at, factor in enumerate(factors):
        if not isinstance(inner := substitute(factor, ranges), n.Prod) or inner.loop.condition:
            continue
        loop = inner.loop
        for part in _arguments(inner.body):
            if _is_known_range(loop.source) and part.free - node.free == {loop.key}:
                table = duplicate(collected(loop, part))
                var = build.variable("table", table)
                reading = _replaced(inner, part, build.entry(var, loop.key))
                product = build.product([*factors[:at], reading, *factors[at + 1 :]], node.body.type)
                yield build.block([n.Let(var, table)], replace(node, body=build.block(statements, product)))


def _surely_repeats(loop: n.Loop) -> bool:
    match loop:
        case n.Loop(source=n.Apply(Op.RANGE, (n.Const(int(count)),)), condition=None):
            return count > 1
    return False


def _is_known_range(value: n.Expr) -> bool:
    return isinstance(value, n.Apply) and value.op is Op.RANGE and isinstance(value.args[0], n.Const)


def _arguments(product: n.Expr) -> Iterator[n.Expr]:
    """Those of its pairings that are products of entries, and cannot fail."""
    for factor in opened(product)[1]:
        for part in (factor.a, factor.b) if isinstance(factor, n.Pair) else ():
            is_work = isinstance(part, n.Prod | n.Mul | n.Pow)
            if is_work and reads_entries(part) and not (part.can_fail or part.reads_verdict):
                yield part


def _replaced(node: n.Node, old: n.Expr, new: n.Expr) -> n.Expr:
    return new if node is old else cast(n.Expr, node.map(lambda child: _replaced(child, old, new)))
