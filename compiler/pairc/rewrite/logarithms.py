"""Lifted blocks are joined in the exponent, so that the whole has one formula for its entries."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.facts import FULL_BITS, facts, is_fixed
from pairc.ir.ops import Op
from pairc.ir.scope import is_atom
from pairc.ir.types import INT, ZR, G, Group, List, innermost, is_array, with_innermost
from pairc.rewrite.entries import MEASURES, entry_path
from pairc.rewrite.factors import collected


class Lifted(NamedTuple):
    """The powers of one fixed `base`, by the scalars that `logarithms` binds to `var`."""

    base: n.Expr
    var: n.Var
    logarithms: n.Expr

    def statements(self, let: n.Let) -> list[n.Let]:
        """In place of `let`. The first has all that can fail."""
        powers = _powers(self.base, self.var, let.value)
        return [n.Let(self.var, self.logarithms, span=let.span), replace(let, value=powers)]


def join_logarithms(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = [g^a[i] for i] ++ [g^b[i] for i]; f(x) } = { z = a ++ b; x = [g^y for y in z]; f(x) }"""
    if not (isinstance(node, n.Block) and (joins := joined_operands(node))):
        return
    known = lifted_variables(node)
    for var in (let.var for let in joins if let.var in known):
        chosen = {var}
        for other in reversed(known):
            if any(known[other].var in known[each].logarithms.free for each in chosen):
                chosen.add(other)
        # A block that is also needed elsewhere must not be computed a second time, as part of the whole.
        if all(_reads(block, node) == 1 for block in chosen - {var}) or _is_only_raised(var, node):
            statements = [
                new
                for let in node.statements
                for new in (known[let.var].statements(let) if let.var in chosen else [let])
            ]
            twins = {each: known[each].var for each in chosen}
            yield cast(n.Expr, _measuring(replace(node, statements=tuple(statements)), twins))


def joined_operands(block: n.Block) -> list[n.Let]:
    """The statements that join or slice lists of elements, for an operation on matrices to read."""
    joins = [let for let in block.statements if _holds_elements(let.value) and any(map(_joins, let.walk()))]
    entries = (part for part in block.walk() if isinstance(part, n.Apply) and part.op is Op.ENTRY)
    operands = {entry.args[0] for entry in entries} if joins else set()
    for let in reversed(joins):
        match let.value:
            case n.Apply(Op.SUBLIST, (whole, *_)) if let.var in operands:
                operands.add(whole)
    return [let for let in joins if let.var in operands]


def lifted_variables(block: n.Block) -> dict[n.Var, Lifted]:
    known: dict[n.Var, Lifted] = {}
    for let in block.statements:
        if let.var and let.var.type == let.value.type and (found := lifted(let.value, known)):
            known[let.var] = found
    return known


def lifted(value: n.Expr, known: Mapping[n.Var, Lifted]) -> Lifted | None:
    """None unless each entry is a power of the same fixed base. A short exponent is better left apart."""
    bases: set[n.Expr | None] = set()

    def logarithms(part: n.Expr) -> n.Expr:
        scalars = with_innermost(part.type, ZR)
        match part:
            case n.Pow(base, exponent) if facts(exponent).likely_bits == FULL_BITS:
                bases.add(base)
                return exponent
            case n.Var() if part in known:
                bases.add(known[part].base)
                return known[part].var
            case n.Apply(Op.JOIN | Op.JOIN_ALL | Op.LIST, args):
                return replace(part, args=tuple(map(logarithms, args)), type=scalars)
            case n.Apply(Op.INDEX | Op.ENTRY | Op.SUBLIST, (items, *indices)) if is_array(items.type):
                return replace(part, args=(logarithms(items), *indices), type=scalars)
            case n.Collect(_, body):
                return replace(part, body=logarithms(body), type=scalars)
            case n.Block(_, result):
                return replace(part, result=logarithms(result), type=scalars)
        bases.add(None)
        return part

    if not _holds_elements(value) or value.reads_verdict:
        return None
    exponents = logarithms(value)
    base = bases.pop() if len(bases) == 1 else None
    if not (base and is_atom(base) and is_fixed(base) and base.free <= value.free):
        return None
    # A declared group must go on constraining whatever is made from the value.
    groups = {innermost(part.type) for part in value.walk() if isinstance(part, n.Expr)}
    if {group for group in groups if isinstance(group, Group)} - {G, base.type}:
        return None
    return Lifted(base, build.variable("logarithms", exponents), exponents)


def _holds_elements(value: n.Expr) -> bool:
    return is_array(value.type) and isinstance(innermost(value.type), Group)


def _joins(node: n.Node) -> bool:
    return (
        isinstance(node, n.Apply) and node.op in (Op.JOIN, Op.JOIN_ALL, Op.SUBLIST) and _holds_elements(node)
    )


def _powers(base: n.Expr, exponents: n.Expr, like: n.Expr) -> n.Expr:
    if not isinstance(exponents.type, List):
        return n.Pow(base, exponents, type=innermost(like.type), span=like.span)
    item = n.Var("logarithm", exponents.is_secret, known=facts(exponents), type=exponents.type.item)
    loop = n.Loop(n.Var("i", False, type=INT), item, exponents, span=like.span)
    return collected(loop, _powers(base, item, like))


def _reads(var: n.Var, node: n.Node) -> int:
    """One in a loop counts as two."""
    match node:
        case n.Var():
            return int(node == var)
        case n.Let(_, value):
            return _reads(var, value)
    times = 2 if isinstance(node, n.Repetition) else 1
    return times * sum(_reads(var, child) for child in node.children if var in child.free)


def _is_only_raised(var: n.Var, node: n.Node) -> bool:
    match node:
        case n.Var():
            return node != var
        case n.Pow(base, rest) | n.Apply(Op.SAME_WIDTH, (base, rest)) if entry_path(base)[0] == var:
            return _is_only_raised(var, rest)
        case n.Apply(op, (items,)) if op in MEASURES and items == var:
            return True
    return all(_is_only_raised(var, child) for child in node.children if var in child.free)


def _measuring(node: n.Node, twins: Mapping[n.Var, n.Var]) -> n.Node:
    """With the lengths of each variable taken from its twin, which has its shape."""
    match node:
        case n.Precomputed():
            return node
        case n.Apply(op, (n.Var() as items, *rest)) if op in MEASURES and items in twins:
            node = replace(node, args=(twins[items], *rest))
    return node.map(lambda child: child if child.free.isdisjoint(twins) else _measuring(child, twins))
