"""What each row of a matrix product would compute alike is computed once."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import reduce
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, replaced, substitute
from pairc.rewrite.entries import innermost_formula, reads_entries
from pairc.rewrite.factors import Factor, collected, is_known_range, opened, works_in_a_group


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


def tabulate_invariants(node: n.Expr) -> Iterator[n.Expr]:
    """[[f(j) * g(i, j) for j] for i] = [{ t = [f(j) for j]; [t[j] * g(i, j) for j] } for i]"""
    # The list stays in the loop, below its guards, and once.py keeps it from the first iteration on.
    if not isinstance(node, n.Repetition):
        return
    varying = set(node.loop.bound)
    for part in node.body.walk():
        if isinstance(part, n.Let | n.Loop) and not varying.isdisjoint(part.free):
            varying.update(part.bound if isinstance(part, n.Loop) else filter(None, [part.var]))

    def visit(part: n.Node) -> n.Node:
        if isinstance(part, n.Precomputed):
            return part
        return (isinstance(part, n.Collect) and _with_table(part, varying)) or part.map(visit)

    if (body := visit(node.body)) is not node.body:
        yield replace(node, body=cast(n.Expr, body))


def _with_table(vector: n.Collect, varying: Set[n.Var]) -> n.Expr | None:
    entry, loops, rows = innermost_formula(vector), list[n.Loop](), cast(n.Expr, vector)
    while isinstance(rows, n.Collect) and rows is not entry:
        loops, rows = [*loops, rows.loop], rows.body
    if vector.can_fail or vector.reads_verdict or not all(varying.isdisjoint(x.free) for x in loops):
        return None
    product, rest = _parted(entry, varying)
    if not (product and rest and works_in_a_group(product)):
        return None
    table = duplicate(reduce(lambda body, loop: collected(loop, body), reversed(loops), product))
    var = build.variable("table", table)
    kept = reduce(build.entry, (loop.key for loop in loops), cast(n.Expr, var))
    new = replaced(vector, {entry: n.Mul((kept, rest), type=entry.type, span=entry.span)})
    return build.block([n.Let(var, table, span=vector.span)], new)


def _parted(product: n.Expr, varying: Set[n.Var]) -> tuple[n.Expr | None, n.Expr | None]:
    """The factors that read nothing varying, and the others."""
    match product:
        case _ if varying.isdisjoint(product.free):
            return product, None
        case n.Mul(factors):
            halves = zip(*(_parted(factor, varying) for factor in factors), strict=True)
            same, rest = ([factor for factor in half if factor] for half in halves)
            return (build.product(same, product.type) if same else None), build.product(rest, product.type)
        case n.Prod(loop, body) if varying.isdisjoint(loop.free):
            each, others = _parted(body, varying)
            return each and replace(product, body=each), others and replace(product, body=others)
    return None, product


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
