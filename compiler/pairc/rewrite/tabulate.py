"""What each row of a matrix product would compute alike is computed once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, replaced, substitute
from pairc.rewrite.entries import reads_entries
from pairc.rewrite.factors import Factor, collected, is_known_range, opened


def tabulate_columns(node: n.Expr) -> Iterator[n.Expr]:
    """[prod(e(a[i][k], f(k)) for k) for i] = { t = [f(k) for k]; [prod(e(a[i][k], t[k]) for k) for i] }"""
    if not isinstance(node, n.Collect):
        return
    statements, factors = opened(node.body)
    ranges = {let.var: let.value for let in statements if let.var and is_known_range(let.value)}
    for at, factor in enumerate(factors):
        if not isinstance(inner := substitute(factor, ranges), n.Prod) or inner.loop.condition:
            continue
        loop = inner.loop
        for old, new, part in _arguments(inner.body):
            if is_known_range(loop.source) and part.free - node.free == {loop.key}:
                table = duplicate(collected(loop, part))
                var = build.variable("table", table)
                reading = replaced(inner, {old: replaced(new, {part: build.entry(var, loop.key)})})
                product = build.product([*factors[:at], reading, *factors[at + 1 :]], node.body.type)
                yield build.block([n.Let(var, table)], replace(node, body=build.block(statements, product)))


def share_raised_arguments(node: n.Expr) -> Iterator[n.Expr]:
    """{ e(a, c)^x; e(b, c)^x } = { t = c^x; e(a, t); e(b, t) }"""
    if not isinstance(node, n.Block):
        return
    uses = defaultdict[n.Expr, list[tuple[int, n.Expr, n.Expr]]](list)
    for at, step in enumerate(node.children):
        for factor in _powers_of_pairings(step):
            for equal, part in _with_each_argument(factor):
                if part.free <= step.free and not (part.can_fail or part.reads_verdict):
                    uses[part].append((at, factor, equal))
    for part, places in sorted(uses.items(), key=lambda item: -len(item[1])):
        if len(places) > 1:
            var, first = build.variable("raised", part), places[0][0]
            new = replaced(node, {factor: replaced(equal, {part: var}) for _, factor, equal in places})
            let = n.Let(var, part, span=part.span)
            yield replace(new, statements=(*new.statements[:first], let, *new.statements[first:]))


def _powers_of_pairings(node: n.Node) -> Iterator[n.Expr]:
    """Those that it is sure to evaluate, and once."""
    match node:
        case n.Pow(n.Pair()):
            yield node
        case n.Let() | n.Mul() | n.Inv() | n.MakeRecord() | n.Apply(Op.LIST):
            for child in node.children:
                yield from _powers_of_pairings(child)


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
