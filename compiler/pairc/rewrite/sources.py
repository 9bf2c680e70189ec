"""Where the entries of a value come from, through any joins, slices, choices, maps and records."""

from collections.abc import Callable, Iterator, Set
from dataclasses import replace
from functools import cache, reduce
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.facts import FULL_BITS, facts, is_fixed
from pairc.ir.ops import Op
from pairc.ir.program import Program
from pairc.ir.scope import is_atom
from pairc.ir.types import BOOL, INT, ZR, Collection, List, Map, Type
from pairc.rewrite.entries import MEASURES
from pairc.rewrite.factors import collected, loop_over

Source = n.Pow | n.Const | None
"""A power of a fixed base; a scalar that is 0, 1 or -1; or None for any other entry."""
Image = Callable[[Source], n.Expr]
"""A scalar for each source."""
Fields = tuple[n.Field, ...]
"""Those still to be read from the records that a value holds, the outermost first."""
_Carried = list[tuple[n.Expr, Fields]]

ZERO = n.Const(0, type=ZR)

_SELECTIONS = (Op.INDEX, Op.ENTRY, Op.SUBLIST, Op.VALUES)
_CARRIERS = {
    **dict.fromkeys([Op.LIST, Op.JOIN, Op.JOIN_ALL, Op.ZR_OF_INT], slice(None)),
    **dict.fromkeys(_SELECTIONS, slice(1)),
    Op.MAP: slice(1, None, 2),
    Op.MAP_OF: slice(1, None),
}
"""The arguments whose entries an operation passes on."""
_IS_ZERO = {Op.ZR_MUL: Op.OR, Op.ZR_NEG: Op.OR, Op.ZR_ADD: Op.AND, Op.ZR_SUB: Op.AND}
"""How that follows from which operands are 0."""


class Sources:
    """The body has nothing precomputed. A loop's item is followed only if its source is an atom."""

    def __init__(self, body: n.Expr, program: Program) -> None:
        self._body, self._program = body, program
        self._values: dict[n.Expr, n.Expr] = {}
        self._loops: dict[n.Expr, n.Loop] = {}
        """By their items."""
        for node in body.walk():
            match node:
                case n.Let(n.Var() as var, value):
                    self._values[var] = value
                case n.Loop(_, item, source) if is_atom(source) and isinstance(source.type, List | Map):
                    self._loops[item] = node
        self._images: dict[n.Var | None, dict[tuple[Image, Fields], n.Let]] = {}
        self.of = cache(self._of)

    def read_apart_from(self, operations: Set[n.Expr]) -> set[Source]:
        """Those whose values are needed by anything else."""
        read = set(self.of(self._body))
        for node in self._body.walk():
            if node not in operations:
                read.update(source for operand in self._read_by(node) for source in self.of(operand))
        return read

    def image(self, value: n.Expr, image: Image, fields: Fields = ()) -> n.Expr:
        """The same collection with other entries. It binds the same variables, and needs `with_images`."""
        type = _image_type(value.type, fields)
        if source := self._source(value):
            return image(source)
        if self.of(value, fields) <= {None} and (type is ZR or self._is_opaque(value, fields)):
            return _filled(value, fields, image(None))
        match value:
            case n.Var() if value in self._values:
                return self._named_image(value, image, fields)
            case n.If(_, then, otherwise):
                then, otherwise = (self.image(branch, image, fields) for branch in (then, otherwise))
                return replace(value, then=then, otherwise=otherwise, type=type)
            case n.Collect(_, body):
                return replace(value, body=self.image(body, image, fields), type=type)
            case n.Block(statements, result):
                result = self.image(result, image, fields)
                return build.block(self.with_images(statements, result, keep=lambda _: False), result)
            case n.Apply(op, args) if op in _IS_ZERO:
                tests = (equal(self.image(arg, image), image(ZERO)) for arg in args if ZERO in self.of(arg))
                is_zero = reduce(lambda a, b: n.Apply(_IS_ZERO[op], (a, b), type=BOOL), tests)
                return n.If(is_zero, image(ZERO), image(None), type=ZR)
            case n.Apply(op, args) if op is not Op.ZR_OF_INT:
                new = list(args)
                new[_CARRIERS[op]] = [self.image(arg, image, fields) for arg in args[_CARRIERS[op]]]
                return replace(value, args=tuple(new), type=type)
            case n.Var():
                loop = self._loops[value]
                return build.item(self.image(loop.source, image, fields), loop.key)
        inner, fields = cast(_Carried, self._carried(value, fields))[0]
        return self.image(inner, image, fields)

    def with_images(
        self, statements: tuple[n.Let, ...], result: n.Expr, keep: Callable[[n.Let], bool]
    ) -> list[n.Let]:
        """Each statement that is needed or kept, and after it the images of its value that are needed."""
        live, found = set(result.free), list[n.Let]()
        for let in reversed(statements):
            for each in (*self._images.get(let.var, {}).values(), let):
                if each.var in live or (each is let and keep(let)):
                    live |= each.free
                    found.append(each)
        return found[::-1]

    def _named_image(self, var: n.Var, image: Image, fields: Fields) -> n.Var:
        images = self._images.setdefault(var, {})
        if (image, fields) not in images:
            value = self.image(self._values[var], image, fields)
            images[image, fields] = n.Let(build.variable(image.__name__, value), value, span=var.span)
        return cast(n.Var, images[image, fields].var)

    def _of(self, value: n.Expr, fields: Fields = ()) -> frozenset[Source]:
        match value:
            case n.Apply(op, args) if op in _IS_ZERO and not value.reads_verdict:
                has_zeros = (any if _IS_ZERO[op] is Op.OR else all)(ZERO in self.of(arg) for arg in args)
                return frozenset([ZERO, None] if has_zeros else [None])
        carried = self._carried(value, fields)
        if carried is None:
            return frozenset([self._source(value)])
        return frozenset[Source]().union(*(self.of(*each) for each in carried))

    def _source(self, value: n.Expr) -> Source:
        match value:
            case n.Const(0 | 1 | -1 as number) if value.type in (ZR, INT):
                return n.Const(number, type=ZR)
            # A short exponent is better left apart.
            case n.Pow(base, exponent) if is_atom(base) and is_fixed(base) and base.free <= self._body.free:
                return value if facts(exponent).likely_bits == FULL_BITS and not value.reads_verdict else None
        return None

    def _carried(self, value: n.Expr, fields: Fields = ()) -> _Carried | None:
        """The values whose entries it passes on. None if it makes its own."""
        match value:
            case n.Block(_, inner) if not value.reads_verdict or value is self._body:
                return [(inner, fields)]
            case _ if value.reads_verdict:
                return None
            case n.Var() if value in self._values:
                return [(self._values[value], fields)]
            case n.Var() if value in self._loops:
                return [(self._loops[value].source, fields)]
            # Marks for a whole list could cost far more than taking a part of it does.
            case n.Apply(Op.INDEX | Op.SUBLIST, (whole, *_)) if {None} < self.of(whole, fields):
                return None
            case n.Field(record):
                return [(record, (value, *fields))]
            case n.MakeRecord(values) if fields:
                return [(values[self._program.position(fields[0])], fields[1:])]
            case n.MakeRecord(values):
                return [(each, ()) for each in values]
            case n.If(_, then, otherwise):
                return [(then, fields), (otherwise, fields)]
            case n.Collect(_, body):
                return [(body, fields)]
            case n.Apply(op, args) if op in _CARRIERS:
                return [(arg, fields) for arg in args[_CARRIERS[op]]]
        return None

    def _is_opaque(self, value: n.Expr, fields: Fields) -> bool:
        """Whether it is, or is selected from, something that makes its own entries."""
        if (carried := self._carried(value, fields)) is None:
            return True
        is_part = isinstance(value, n.Field) or (isinstance(value, n.Apply) and value.op in _SELECTIONS)
        return (is_part or value in self._loops) and self._is_opaque(*carried[0])

    def _read_by(self, node: n.Node) -> Iterator[n.Expr]:
        """The operands that it does more with than to pass them on or to measure them."""
        match node:
            case n.Loop(_, item, source):
                yield from [source] * (item not in self._loops)
                yield from [node.start] if isinstance(node, n.Carry) else []
            case n.Apply(op) if op in (*MEASURES, Op.KEYS, Op.CONTAINS):
                pass
            case n.Expr() if self._carried(node) is None:
                yield from (child for child in node.children if isinstance(child, n.Expr))


def equal(a: n.Expr, b: n.Expr) -> n.Expr:
    return n.Equal(a, b, ZR, type=BOOL)


def _image_type(type: Type, fields: Fields) -> Type:
    if isinstance(type, Collection):
        item = _image_type(type.item, fields)
        return List(item) if isinstance(type, List) else Map(type.key, item)
    return _image_type(fields[0].type, fields[1:]) if fields else ZR


def _filled(value: n.Expr, fields: Fields, scalar: n.Expr) -> n.Expr:
    if _image_type(value.type, fields) is ZR:
        return scalar
    if isinstance(value.type, Collection):
        loop = loop_over(value, "item")
        return collected(loop, _filled(loop.item, fields, scalar))
    return _filled(replace(fields[0], record=value), fields[1:], scalar)
