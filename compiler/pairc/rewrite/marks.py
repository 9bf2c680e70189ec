"""Where only the call will know which entries are lifted, 0 or 1, a list of public marks tells it.

This is the last resort: it follows an entry through anything that merely moves it, at the price of a branch.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.facts import facts, is_fixed
from pairc.ir.ops import Op
from pairc.ir.program import Program
from pairc.ir.scope import N, duplicate, replaced
from pairc.ir.types import INT, ZR, List, Map
from pairc.rewrite.constants import folded
from pairc.rewrite.driver import Law
from pairc.rewrite.factors import LARGEST_PRODUCT, named, size, with_named_source, works_in_a_group
from pairc.rewrite.guards import computes_at_length
from pairc.rewrite.hoist import without_hoisted
from pairc.rewrite.sources import ZERO, Source, Sources, equal

_UNKNOWN = 2
"""The mark of most entries. That of a known scalar is its value, and each base has a larger one."""


class _TooDear(Exception):
    """Finding a mark or a logarithm would repeat a group operation, or a long computation."""


def law_for(program: Program) -> Law:
    def mark_entries(body: n.Expr) -> Iterator[n.Expr]:
        """x[k]^y = g^(logarithms[k] * y) if x[k] is a power of g, and a^z[k] = 1 if z[k] is 0"""
        body = cast(n.Expr, _with_sources_named(without_hoisted(body)))
        marker = _Marker(body, Sources(body, program))
        if marker.operations:
            with suppress(_TooDear):
                yield duplicate(cast(n.Expr, marker.visit(body)))

    return mark_entries


def _with_sources_named(node: n.Node) -> n.Node:
    match node := node.map(_with_sources_named):
        case n.Repetition(n.Loop(source=n.Apply(Op.RANGE | Op.VALUES, type=List(item)))) if item is INT:
            pass
        case n.Repetition(n.Loop(source=n.Expr(type=List() | Map()))):
            statements, loop = with_named_source(node.loop)
            return build.block(statements, replace(node, loop=loop))
    return node


def logarithms(source: Source) -> n.Expr:
    return source.exponent if isinstance(source, n.Pow) else ZERO


class _Marker:
    def __init__(self, body: n.Expr, sources: Sources) -> None:
        self._sources = sources
        bases = dict.fromkeys(part.base for part in body.walk() if isinstance(part, n.Pow))
        self._mark_of_base = {base: mark for mark, base in enumerate(bases, _UNKNOWN + 1)}
        self._loops_read_by: dict[n.Var, frozenset[n.Var]] = {}
        self.operations = self._innermost(body, frozenset())
        # A power by a logarithm replaces a dearer one. In a pairing it must replace the lifting itself.
        pairings = {each: self._known(each) for each in self.operations if isinstance(each, n.Pair)}
        paired = Counter(source for known in pairings.values() for source in known)
        while True:
            read = sources.read_apart_from(self.operations)
            lifted = {source for source, times in paired.items() if times == 1} - read
            idle = {each for each, known in pairings.items() if not known <= lifted}
            if idle.isdisjoint(self.operations):
                break
            self.operations -= idle
        known = (source for operation in self.operations for source in self._known(operation))
        self._unread = {source for source in known if isinstance(source, n.Pow)} - read

    def marks(self, source: Source) -> n.Expr:
        if isinstance(source, n.Const):
            return source
        return n.Const(self._mark_of_base[source.base] if source else _UNKNOWN, type=ZR)

    def visit(self, node: n.Node) -> n.Node:
        match node:
            case n.Pow(_, exponent) if node in self._unread:
                checks = [n.Let(None, cast(n.Expr, self.visit(exponent)))] * exponent.can_fail
                return build.block(checks, n.Identity(type=node.type, span=node.span))
            case n.Pow(a, b) | n.Pair(a, b) if node in self.operations:
                return self._cases(b, lambda y: self._cases(a, lambda x: _applied(node, x, y)))
            case n.Block():
                block = node.map(self.visit)
                own = set(block.statements)
                statements = self._sources.with_images(block.statements, block.result, keep=own.__contains__)
                return replace(block, statements=tuple(x if x in own else self._copy(x) for x in statements))
        return node.map(self.visit)

    def _cases(self, operand: n.Expr, use: Callable[[n.Expr], n.Expr]) -> n.Expr:
        sources = self._sources.of(operand)
        statements, stored = named("operand", cast(n.Expr, self.visit(operand)))
        forms = {self.marks(source): self._form(source, operand) for source in sources if source}
        if not forms:
            return use(statements[0].value if statements else stored)
        marks = sorted(forms, key=lambda mark: cast(n.Const, mark).value)
        result = use(stored if None in sources else forms[marks.pop()])
        for mark in marks:
            condition = equal(self._copy(self._sources.image(operand, self.marks)), mark)
            result = n.If(condition, use(forms[mark]), result, type=result.type, span=result.span)
        return build.block(statements, result)

    def _form(self, source: n.Pow | n.Const, operand: n.Expr) -> n.Expr:
        if isinstance(source, n.Const):
            return source
        return build.power(source.base, self._copy(self._sources.image(operand, logarithms)), operand.type)

    def _copy(self, image: N) -> N:
        """What it repeats of the body is only measured."""
        image = replaced(image, {source: n.Identity(type=source.type) for source in self._unread})
        if works_in_a_group(image) or computes_at_length(image):
            raise _TooDear
        return image

    def _innermost(self, node: n.Node, loops: frozenset[n.Var]) -> set[n.Expr]:
        """The operations to split. Nested ones would multiply each other's branches."""
        match node:
            case n.Repetition(loop):
                self._loops_read_by |= dict.fromkeys(loop.bound, self._changing(loop.source) | {loop.key})
                loops |= {loop.key}
            case n.Let(n.Var() as var, value):
                self._loops_read_by[var] = self._changing(value)
        inner = set[n.Expr]().union(*(self._innermost(child, loops) for child in node.children))
        if inner or not isinstance(node, n.Pow | n.Pair) or node.reads_verdict:
            return inner
        if isinstance(node, n.Pair):
            lifted = (side for side in (node.a, node.b) if any(self._sources.of(side)))
            if any(self._changing(side) < loops for side in lifted):
                return set()  # An entry that is paired many times is better lifted once.
        return {node} if self._known(node) and size(node) <= LARGEST_PRODUCT else set()

    def _changing(self, value: n.Expr) -> frozenset[n.Var]:
        """The keys of the loops that change it."""
        return frozenset[n.Var]().union(*(self._loops_read_by.get(var, ()) for var in value.free))

    def _known(self, operation: n.Expr) -> set[Source]:
        """The sources that would save work."""
        operands = [x for x in cast(tuple[n.Expr, ...], operation.children) if any(self._sources.of(x))]
        match operation:
            # A public exponent may turn out to be 1, and a power by a bit is only a selection.
            case n.Pow(_, y) if not y.is_secret or facts(y).is_bit:
                return set()
            # What a key holds has its table or its lines.
            case _ if any(is_fixed(x) and x.type is not ZR for x in operands):
                return set()
        return {source for operand in operands for source in self._sources.of(operand) if source}


def _applied(operation: n.Pow | n.Pair, a: n.Expr, b: n.Expr) -> n.Expr:
    if isinstance(operation, n.Pair):
        return build.pairing(a, b, operation)
    return folded(replace(operation, base=a, exponent=b))
