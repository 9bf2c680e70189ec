"""Short vectors and matrices are written out, so that the other laws see what an author would write by hand.

Each entry gets a name of its own. It then keeps its formula, its table or its constant value, however its
matrix is joined, sliced or transposed.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.program import Algorithm, Program
from pairc.ir.scope import duplicate, is_atom, substitute
from pairc.ir.types import ZR, Group, List, innermost
from pairc.rewrite import tidy
from pairc.rewrite.blocks import over_each_block
from pairc.rewrite.constants import folded
from pairc.rewrite.driver import Law
from pairc.rewrite.factors import size
from pairc.rewrite.known_lists import DeclaredLengths, KnownLists, written_items

_LONGEST = (64, 12, 4)
"""In items. Longer lists keep their loops, and the next limit is tried if a body grows too large."""
_MOST_GROWTH = 6000
"""In nodes."""
_MOST_EFFORT = 2 * _MOST_GROWTH
"""In nodes too, with those of the loops over scalars that were written out in vain."""


class _TooLarge(Exception):
    pass


def law_for(algorithm: Algorithm, program: Program) -> Law:
    def write_out(body: n.Expr) -> Iterator[n.Expr]:
        """[g^y for y in [x, 0] ++ z] = [g^x, 1, g^z[0], g^z[1]], where the lengths are known."""
        longest: int | None = _LONGEST[0]
        while longest:
            writer = _Writer(KnownLists(DeclaredLengths(algorithm, program), longest))
            statements: list[n.Let] = []
            with suppress(_TooLarge):
                result = build.unwrapped(writer.visit(body), statements)
                yield n.Block(tuple(statements), result, type=body.type, span=body.span)
                return
            longest = next((limit for limit in _LONGEST if limit < writer.longest_met), None)

    return write_out


class _Writer:
    def __init__(self, lists: KnownLists) -> None:
        self._lists, self._room, self._effort = lists, _MOST_GROWTH, 0
        self._atoms: dict[n.Expr, n.Expr] = {}
        self.longest_met = 0
        self._loops = 0
        """How many of those around the node at hand remain loops."""

    def visit(self, node: n.Expr) -> n.Expr:
        statements: list[n.Let] = []
        match node:
            case n.Var():
                return replace(self._atoms[node], span=node.span) if node in self._atoms else node
            case n.Block():
                for let in node.statements:
                    self._statement(let, statements)
                result = self.visit(node.result)
            case n.Repetition(loop):
                source = build.unwrapped(self.visit(loop.source), statements)
                result = self._repetition(node, source, statements)
            case n.If(condition):
                result = self._choice(replace(node, condition=self.visit(condition)))
            case _:
                result = self._operation(node.map(self.visit), statements)
        result = build.unwrapped(result, statements)
        return build.block(statements, result)

    def _statement(self, let: n.Let, statements: list[n.Let]) -> None:
        value = build.unwrapped(self.visit(let.value), statements)
        if var := let.var:
            self._atoms[var] = self._lists.named(var.name, value, var.type, statements, let.span)
        else:
            statements.append(replace(let, value=value))

    def _choice(self, node: n.If) -> n.Expr:
        if isinstance(node.condition, n.Const):
            return self.visit(folded(node))
        return replace(node, then=self.visit(node.then), otherwise=self.visit(node.otherwise))

    def _operation(self, node: n.Expr, statements: list[n.Let]) -> n.Expr:
        """Its operands are written out already."""
        node = build.unwrapped(next(tidy.float_statements(node), node), statements)
        if isinstance(node, n.Pow):
            match self._lists.value(node.base):
                case n.Inv(element) if is_atom(element):
                    # The element may have a table, which its inverse has not.
                    return folded(build.inverse(folded(replace(node, base=element)), node.type))
        return folded(self._lists.result(node, statements))

    def _repetition(self, node: n.Repetition, source: n.Expr, statements: list[n.Let]) -> n.Expr:
        loop, setup = node.loop, list[n.Let]()
        if isinstance(source.type, List) and not (loop.condition or isinstance(loop, n.Carry)):
            items = self._lists.items(self._lists.atom(source, setup))
            if items and (unrolled := self._unrolled(node, items, setup)):
                statements += setup
                return unrolled
            if reshaped := self._reshaped(node, source):
                return reshaped
        self._lists.lengths.note(loop.item, self._lists.lengths.item(source))
        self._loops += 1
        loop = loop.map(lambda part: source if part is node.loop.source else self.visit(part))
        node = replace(node, loop=loop, body=self.visit(node.body))
        self._loops -= 1
        return node

    def _reshaped(self, node: n.Repetition, source: n.Expr) -> n.Expr | None:
        """A loop over a range of unknown length, if it can be made of loops whose lengths are known."""
        match node, source:
            case n.Collect(), n.Apply(Op.RANGE, (n.If(has_rows, n.Const() as width, n.Const(0)),)):
                then = self.visit(
                    replace(node, loop=replace(node.loop, source=replace(source, args=(width,))))
                )
                return n.If(has_rows, then, build.listed((), node), type=node.type, span=node.span)
            case n.Collect() | n.Prod() as over_entries, n.Apply(Op.RANGE):
                for whole in sorted(node.free, key=lambda var: var.serial):
                    blocks = self._lists.blocks(self._atoms.get(whole, whole))
                    if blocks and build.entry(whole, node.loop.key) in node.walk():
                        return self.visit(over_each_block(over_entries, whole, *blocks))
        return None

    def _unrolled(
        self, node: n.Repetition, items: Sequence[n.Expr], statements: list[n.Let]
    ) -> n.Expr | None:
        """None for a list of anything but elements, unless it turns out to hold a constant."""
        if innermost(node.type) is ZR and not any(map(self._may_give_constants, (*items, *node.body.walk()))):
            return None
        self.longest_met = max(self.longest_met, len(items))
        room, parts = self._room, []
        for at, item in enumerate(items):
            self._room -= size(node.body)
            self._effort += size(node.body)
            if self._room < 0 or self._effort > _MOST_EFFORT:
                raise _TooLarge
            step = {node.loop.key: build.number(at), node.loop.item: item}
            parts.append(self.visit(duplicate(substitute(node.body, step))))
        if isinstance(node, n.Each):
            for part in parts:
                statements.append(n.Let(None, build.unwrapped(part, statements), span=node.span))
            return build.nothing(node.span)
        if isinstance(node, n.Prod):
            return self._operation(n.Mul(tuple(parts), type=node.type, span=node.span), statements)
        listed = self._operation(build.listed(parts, node), statements)
        if isinstance(innermost(node.type), Group):
            # In a loop the list stays whole, for columns.py to take apart.
            return listed if self._loops else self._lists.atom(listed, statements)
        if self._has_constants(listed):
            return listed
        self._room = room
        return None

    def _may_give_constants(self, part: n.Node) -> bool:
        match part:
            case n.Apply(Op.ZR_OF_INT):
                return True
            case n.Expr() if innermost(part.type) is ZR:
                return self._has_constants(self._atoms.get(part, part))
        return False

    def _has_constants(self, value: n.Expr) -> bool:
        items = written_items(self._lists.value(value))
        return isinstance(value, n.Const) or any(map(self._has_constants, items))
