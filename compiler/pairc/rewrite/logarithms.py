"""Lifted blocks are joined, sliced and chosen in the exponent, so that the result has a formula too."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.facts import FULL_BITS, facts, is_fixed
from pairc.ir.ops import Op
from pairc.ir.scope import binders, is_atom
from pairc.ir.types import ZR, Collection, G, Group, innermost, with_innermost
from pairc.rewrite.entries import MEASURES, entry_path
from pairc.rewrite.factors import collected, loop_over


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
    if not (isinstance(node, n.Block) and (operands := rearranged_operands(node))):
        return
    known = lifted_variables(node)
    for var in (let.var for let in operands if let.var in known):
        chosen = {var}
        for other in reversed(known):
            if any(known[other].var in known[each].logarithms.free for each in chosen):
                chosen.add(other)
        # A block that is also needed elsewhere must not be computed a second time, as part of the whole.
        if all(_reads(block, node) == 1 for block in chosen - {var}) or _is_only_raised(var, node):
            yield cast(n.Expr, _with_logarithms(node, {each: known[each] for each in chosen}))


def rearranged_operands(block: n.Block) -> list[n.Let]:
    """The statements, at any depth, that join, slice or choose lists of elements for a matrix operation."""
    found = [let for let in _collections(block) if any(map(_rearranges, let.walk()))]
    entries = (part for part in block.walk() if isinstance(part, n.Apply) and part.op is Op.ENTRY)
    operands = {entry.args[0] for entry in entries} if found else set()
    for let in reversed(found):
        match let.value:
            case n.Apply(Op.SUBLIST, (whole, *_)) if let.var in operands:
                operands.add(whole)
    return [let for let in found if let.var in operands]


def lifted_variables(block: n.Block) -> dict[n.Var, Lifted]:
    known: dict[n.Var, Lifted] = {}
    for let in _collections(block):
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
            case n.Apply(Op.INDEX | Op.ENTRY | Op.SUBLIST, (items, *indices)):
                return replace(part, args=(logarithms(items), *indices), type=scalars)
            case n.If(_, then, otherwise):
                return replace(part, then=logarithms(then), otherwise=logarithms(otherwise), type=scalars)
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
    if not (base and is_atom(base) and is_fixed(base) and base.free.isdisjoint(binders(value))):
        return None
    # A declared group must go on constraining whatever is made from the value.
    groups = {innermost(part.type) for part in value.walk() if isinstance(part, n.Expr)}
    if {group for group in groups if isinstance(group, Group)} - {G, base.type}:
        return None
    return Lifted(base, build.variable("logarithms", exponents), exponents)


def _holds_elements(value: n.Expr) -> bool:
    return isinstance(value.type, Collection) and isinstance(innermost(value.type), Group)


def _collections(node: n.Node) -> Iterator[n.Let]:
    """The statements that name collections of elements, parents first."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, n.Let) and _holds_elements(node.value):
            yield node
        if not isinstance(node, n.Precomputed):
            pending += reversed(node.children)


def _rearranges(node: n.Node) -> bool:
    match node:
        case n.If() | n.Apply(Op.JOIN | Op.JOIN_ALL | Op.SUBLIST | Op.INDEX):
            return _holds_elements(node)
    return False


def _powers(base: n.Expr, exponents: n.Expr, like: n.Expr) -> n.Expr:
    if not isinstance(exponents.type, Collection):
        return n.Pow(base, exponents, type=innermost(like.type), span=like.span)
    loop = replace(loop_over(exponents, "logarithm"), span=like.span)
    return collected(loop, _powers(base, loop.item, like))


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
            # A power by a bit is only a selection, and far cheaper than one with a table.
            return not facts(rest).is_bit and _is_only_raised(var, rest)
        case n.Apply(op, (items,)) if op in MEASURES and items == var:
            return True
    return all(_is_only_raised(var, child) for child in node.children if var in child.free)


def _with_logarithms(node: n.Node, chosen: Mapping[n.Var, Lifted]) -> n.Node:
    """Each chosen variable is made from its logarithms, which have its shape and so tell its lengths."""
    match node:
        case n.Precomputed():
            return node
        case n.Apply(op, (n.Var() as items, *rest)) if op in MEASURES and items in chosen:
            node = replace(node, args=(chosen[items].var, *rest))
        case n.Block(statements):
            parts = (chosen[x.var].statements(x) if x.var and x.var in chosen else [x] for x in statements)
            node = replace(node, statements=tuple(chain(*parts)))
    return node.map(lambda child: _with_logarithms(child, chosen))
