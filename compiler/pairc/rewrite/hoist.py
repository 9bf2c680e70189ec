"""Whatever depends on one key alone is computed when that key is prepared.

The value stays where it is, below its guards, and goes on reading the variables that it read. So a
call with an unprepared key does what the spec says, and no more.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.facts import facts
from pairc.ir.types import BOOL, ZR, Bytes, Group, Named, innermost
from pairc.rewrite.factors import has_pairings, only_copies, size
from pairc.rewrite.guards import may_swell

_LABELS = itertools.count()

_MOST_REPEATED = 600
"""In nodes: of the statements outside a value that its preparation must repeat."""


def hoist(node: n.Expr, as_written: bool = True) -> Iterator[n.Expr]:
    """e(pk.a, pk.b)^s = prepared(e(pk.a, pk.b))^s"""
    hoisted = _Hoister(node, as_written).visit(node, {})
    if hoisted is not node:
        yield cast(n.Expr, hoisted)


def _is_key(var: n.Var) -> bool:
    return isinstance(var.type, Named) and facts(var).origins == {n.Origin(var.type.name)}


def _reads(node: n.Node) -> Counter[n.Var]:
    """A statement's own variable counts too."""
    return Counter(part for part in node.walk() if isinstance(part, n.Var))


class _Hoister:
    def __init__(self, body: n.Expr, as_written: bool) -> None:
        self.body, self.as_written, self.reads = body, as_written, _reads(body)
        self.home = min(filter(_is_key, body.free), key=lambda var: var.serial, default=None)
        """For constants, which depend on no key at all."""
        self.statements: dict[n.Var, n.Let] = {}
        self.keys: dict[n.Var, frozenset[n.Var]] = {}
        """For each variable that `statements` bind, the keys that it depends on."""
        self.absorbed: set[n.Var] = set()
        for let in body.walk():
            match let:
                case n.Let(n.Var() as var, value) if not _is_key(var):
                    if (keys := self._keys_of(value)) is not None:
                        self.statements[var], self.keys[var] = let, keys

    def visit(self, node: n.Node, near: Mapping[n.Var | None, int]) -> n.Node:
        """`near` has the position of each statement of the block around it, unless a loop lies between."""
        match node:
            case n.Precomputed():
                return node
            case n.Expr() if _can_be_kept(node) and node is not self.body:
                keys = self._keys_of(node)
                key = None if keys is None else next(iter(keys), self.home)
                if key and _is_expensive(node) and (hoisted := self._hoisted(node, key, near)):
                    return hoisted
        if isinstance(node, n.Block):
            return self._block(node)
        near = {} if isinstance(node, n.Repetition) else near
        return node.map(lambda child: self.visit(child, near))

    def _block(self, block: n.Block) -> n.Block:
        """From the end, so that a chain of statements becomes one value."""
        near = {let.var: position for position, let in enumerate(block.statements)}
        result = cast(n.Expr, self.visit(block.result, near))
        kept = (let for let in reversed(block.statements) if let.var not in self.absorbed)
        statements = tuple(cast(n.Let, self.visit(let, near)) for let in kept)[::-1]
        unchanged = result is block.result and statements == block.statements
        return block if unchanged else replace(block, statements=statements, result=result)

    def _keys_of(self, expr: n.Expr) -> frozenset[n.Var] | None:
        """At most one; None if it depends on anything else."""
        if expr.reads_verdict or not all(var in self.keys or _is_key(var) for var in expr.free):
            return None
        keys = frozenset[n.Var]().union(*(self.keys.get(var, {var}) for var in expr.free))
        is_random = any(isinstance(part, n.Sample) for part in expr.walk())
        # Preparation pays for a loop by its length, which says nothing of a state that swells.
        return None if len(keys) > 1 or is_random or may_swell(expr) else keys

    def _hoisted(self, expr: n.Expr, key: n.Var, near: Mapping[n.Var | None, int]) -> n.Expr | None:
        # An exponent that a law lifted out would stay in GT, at a loss for each unprepared key of a list.
        if not self.as_written and key not in self.body.free and has_pairings(expr):
            return None
        own = self._read_only_by(expr, near)
        value = build.block((self.statements[var] for var in own), expr)
        if self._repeats_too_much(value):
            return None
        self.absorbed.update(own)
        return n.Hoisted(without_hoisted(value), key, f"#{next(_LABELS)}", type=expr.type, span=expr.span)

    def _read_only_by(self, expr: n.Expr, near: Mapping[n.Var | None, int]) -> list[n.Var]:
        """The statements that a prepared call then skips. One that can fail may guard what follows it."""
        reads, pending, own = _reads(expr), list(expr.free), set[n.Var]()
        while pending:
            var = pending.pop()
            let = self.statements.get(var)
            if let and var in near and not let.can_fail and reads[var] + 1 == self.reads[var]:
                own.add(var)
                reads.update(_reads(let))
                pending += let.free
        return sorted(own, key=near.__getitem__)

    def _repeats_too_much(self, value: n.Expr) -> bool:
        """Without a limit, preparing every link of a chain would take quadratic code."""
        seen, pending, nodes = set(value.free), list(value.free), 0
        while pending and nodes <= _MOST_REPEATED:
            if let := self.statements.get(pending.pop()):
                nodes += size(let)
                pending += let.free - seen
                seen |= let.free
        return nodes > _MOST_REPEATED


def _can_be_kept(expr: n.Expr) -> bool:
    held = innermost(expr.type)
    return held in (ZR, BOOL) or isinstance(held, Group | Bytes)


def _is_expensive(node: n.Node) -> bool:
    match node:
        case n.Precomputed() | n.Pair(n.Generator(), n.Generator()):
            return False
        case n.Pow() | n.Pair() | n.Prod() | n.Fold() | n.Scan() | n.Hash() | n.Mul((_, _, *_)):
            return True
        # Keeping a mere copy would spend the key's budget twice on the same elements.
        case n.Apply(op) if op.cost.is_expensive and not only_copies(node):
            return True
    return any(map(_is_expensive, node.children))


def without_hoisted(expr: n.Expr) -> n.Expr:
    def visit(node: n.Node) -> n.Node:
        return visit(node.value) if isinstance(node, n.Hoisted) else node.map(visit)

    return cast(n.Expr, visit(expr))
