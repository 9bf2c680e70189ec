"""What each row of a matrix product would compute alike, for each index of its inner sum, is listed once."""

from collections.abc import Iterator
from dataclasses import replace

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, replaced, substitute
from pairc.rewrite.entries import reads_entries
from pairc.rewrite.factors import Factor, collected, opened


def tabulate_columns(node: n.Expr) -> Iterator[n.Expr]:
    """[prod(e(a[i][k], f(k)) for k) for i] = { t = [f(k) for k]; [prod(e(a[i][k], t[k]) for k) for i] }"""
    if not isinstance(node, n.Collect):
        return
    statements, factors = opened(node.body)
    ranges = {let.var: let.value for let in statements if let.var and _is_known_range(let.value)}
    for at, factor in enumerate(factors):
        if not isinstance(inner := substitute(factor, ranges), n.Prod) or inner.loop.condition:
            continue
        loop = inner.loop
        for old, new, part in _arguments(inner.body):
            if _is_known_range(loop.source) and part.free - node.free == {loop.key}:
                table = duplicate(collected(loop, part))
                var = build.variable("table", table)
                reading = replaced(inner, {old: replaced(new, {part: build.entry(var, loop.key)})})
                product = build.product([*factors[:at], reading, *factors[at + 1 :]], node.body.type)
                yield build.block([n.Let(var, table)], replace(node, body=build.block(statements, product)))


def _is_known_range(value: n.Expr) -> bool:
    return isinstance(value, n.Apply) and value.op is Op.RANGE and isinstance(value.args[0], n.Const)


def _arguments(product: n.Expr) -> Iterator[tuple[n.Expr, n.Expr, n.Expr]]:
    """A factor, an equal one, and an argument of that which is a product of entries and cannot fail."""
    for factor in opened(product)[1]:
        for equal, part in _with_each_argument(factor):
            is_work = isinstance(Factor.of(part).base, n.Prod | n.Mul) or Factor.of(part).exponent
            if is_work and reads_entries(part) and not (part.can_fail or part.reads_verdict):
                yield factor, equal, part


def _with_each_argument(factor: n.Expr) -> Iterator[tuple[n.Expr, n.Expr]]:
    """A pairing's exponent may go to either."""
    view = Factor.of(factor)
    if isinstance(pair := view.base, n.Pair):
        a, b = (view.on(side, side.type) for side in (pair.a, pair.b))
        yield from [(replace(pair, a=a), a), (replace(pair, b=b), b)]
