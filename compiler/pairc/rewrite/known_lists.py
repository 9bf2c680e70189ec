"""What is known at compile time of the lists in a body: their lengths, and the items of the short ones."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.program import Algorithm, Program
from pairc.ir.scope import is_atom
from pairc.ir.source import Span
from pairc.ir.types import BOOL, INT, List, Named, Type, is_array
from pairc.rewrite.constants import folded
from pairc.rewrite.factors import in_type
from pairc.semantics.lengths import Lengths

_ON_LISTS = (Op.ENTRY, Op.INDEX, Op.SUBLIST, Op.JOIN, Op.JOIN_ALL, Op.COUNT, Op.WIDTH, Op.SAME_WIDTH)


class DeclaredLengths(Lengths):
    """Those that follow from the declarations of an algorithm's parameters, and of records."""

    def __init__(self, algorithm: Algorithm, program: Program) -> None:
        super().__init__()
        self.program = program
        for parameter in algorithm.parameters:
            self.note(parameter.var, parameter.type)

    def of(self, value: n.Expr) -> Type:
        match value:
            case n.Field(n.Expr(type=Named(record)), name):
                self.note(value, self.program.records[record].field(name).type)
            case n.Precomputed(inner):
                return self.of(inner)
        return super().of(value)

    def learn(self, node: n.Node) -> None:
        """Those of each variable that it binds."""
        for child in node.children:
            self.learn(child)
        match node:
            case n.Let(n.Var() as var, value):
                self.note(var, self.of(value))
            case n.Loop(_, item, source):
                self.note(item, self.item(source))


class KnownLists:
    """A method that takes `statements` appends those that must run before its result is read."""

    def __init__(self, lengths: DeclaredLengths, longest: int) -> None:
        self.lengths, self._longest = lengths, longest
        self._values: dict[n.Expr, n.Expr] = {}

    def value(self, atom: n.Expr) -> n.Expr:
        """What `named` has bound it to, or else itself."""
        return self._values.get(atom, atom)

    def named(
        self, name: str, value: n.Expr, type: Type, statements: list[n.Let], span: Span | None
    ) -> n.Expr:
        """An atom of this type for the value. Each item of a written list or record gets one too."""
        if not is_atom(value := build.unwrapped(value, statements)):
            if items := written_items(value):
                item = cast(List, value.type).item
                value = build.listed(
                    [self.named(name, each, item, statements, span) for each in items], value
                )
            elif isinstance(value, n.MakeRecord):
                value = value.map(lambda part: self.named(name, part, part.type, statements, span))
            var = self.lengths.note(build.variable(name, value), self.lengths.of(value))
            statements.append(n.Let(var, value, span=span))
            self._values[var], value = value, var
        if value.type != type and written_items(self.value(value)):
            return self.named(name, replace(self.value(value), type=type), type, statements, span)
        return self.lengths.note(build.unwrapped(in_type(value, type), statements), self.lengths.of(value))

    def atom(self, value: n.Expr, statements: list[n.Let]) -> n.Expr:
        return self.named("entry", value, value.type, statements, value.span)

    def items(self, atom: n.Expr) -> Sequence[n.Expr] | None:
        """Atoms, if it is a short list whose length is known."""
        match self.value(atom):
            case n.Apply(Op.LIST, items):
                return items if len(items) <= self._longest else None
            case n.Apply(Op.RANGE, (n.Const(int(count)),)):
                return self._numbers(0, count)
            case n.Apply(Op.VALUES, (n.Apply(Op.INTERVAL, (n.Const(int(first)), n.Const(int(last)))),)):
                return self._numbers(first, last + 1)
        length = self.lengths.count(atom) if is_array(atom.type) else None
        indices = None if length is None else self._numbers(0, length)
        return indices and [build.entry(atom, index) for index in indices]

    def _numbers(self, start: int, stop: int) -> list[n.Expr] | None:
        return [build.number(at) for at in range(start, stop)] if stop - start <= self._longest else None

    def blocks(self, atom: n.Expr) -> tuple[n.Expr, int] | None:
        """If it joins any number of equally long blocks: the list of those, and their length."""
        match self.value(atom):
            case n.Apply(Op.JOIN_ALL, (blocks,)) if is_atom(blocks) and is_array(blocks.type):
                length = cast(List, self.lengths.item(blocks)).length
                return (blocks, length) if length else None
        return None

    def result(self, node: n.Expr, statements: list[n.Let]) -> n.Expr:
        """Of an operation on lists or a field, as far as it is known. Any other node stays as it is."""
        if isinstance(node, n.Field) and isinstance(record := self.value(node.record), n.MakeRecord):
            value = record.values[self.lengths.program.position(node)]
            return self.named("field", value, node.type, statements, node.span)
        if isinstance(node, n.Apply) and node.op in _ON_LISTS and isinstance(node.args[0].type, List):
            setup: list[n.Let] = []
            if known := self._result(node, *(self.atom(arg, setup) for arg in node.args)):
                statements += setup
                return known
        return node

    def _result(self, node: n.Apply, whole: n.Expr, *rest: n.Expr) -> n.Expr | None:
        known, items = cast(List, self.lengths.of(whole)), self.items(whole)
        width = known.item.length if isinstance(known.item, List) else None
        match node.op, rest:
            case Op.COUNT, _:
                return self._count(whole)
            case Op.SAME_WIDTH, [n.Const(wanted)] if wanted == width:
                return rest[0]
            case Op.WIDTH | Op.SAME_WIDTH, _ if width is not None:
                first = build.number(width)
                first = folded(replace(node, op=Op.SAME_LENGTH, args=(first, *rest))) if rest else first
                has_rows = folded(n.Apply(Op.LESS, (build.number(0), self._count(whole)), type=BOOL))
                return folded(n.If(has_rows, first, build.number(0), type=INT))
            case Op.ENTRY | Op.INDEX, [n.Const(int(at))] if items and 0 <= at < len(items):
                return replace(items[at], span=node.span)
            case Op.SUBLIST, [n.Const(int(start)), n.Const(int(stop))] if items:
                return build.listed(items[start:stop], node) if 0 <= start <= stop <= len(items) else None
            case Op.JOIN, _:
                return self._joined([whole, *rest], node)
            case Op.JOIN_ALL, _ if items:
                return self._joined(items, node)
            case Op.JOIN_ALL, _ if width and is_array(whole.type):
                return self.lengths.note(replace(node, args=(whole,)), List(cast(List, known.item).item))
        return None

    def _count(self, atom: n.Expr) -> n.Expr:
        if (length := self.lengths.count(atom)) is not None:
            return build.number(length)
        if blocks := self.blocks(atom):
            return n.Apply(Op.INT_MUL, (self._count(blocks[0]), build.number(blocks[1])), type=INT)
        return n.Apply(Op.COUNT, (atom,), type=INT)

    def _joined(self, blocks: Sequence[n.Expr], node: n.Expr) -> n.Expr | None:
        parts = [self.items(block) for block in blocks]
        return None if None in parts else build.listed([x for part in parts for x in part or ()], node)


def written_items(value: n.Expr) -> tuple[n.Expr, ...]:
    return value.args if isinstance(value, n.Apply) and value.op is Op.LIST else ()
