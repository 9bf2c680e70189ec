"""A loop over joined or alternative blocks becomes one over each, so that a lifted one shows its formula."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import ne
from typing import NamedTuple, cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.facts import is_fixed
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, replaced, substitute
from pairc.ir.types import BOOL, INT, List, Set
from pairc.rewrite.entries import MEASURES, is_formula, lists_powers
from pairc.rewrite.factors import LARGEST_PRODUCT, collected, loop_over, named, named_in, size
from pairc.rewrite.logarithms import Lifted, lifted, lifted_variables, rearranged_operands

_Test = Callable[[n.Expr, Sequence[n.Expr], Mapping[n.Var, Lifted]], bool]
"""Of a join, its blocks, and the variables that are lifted."""


class _Part(NamedTuple):
    items: n.Expr
    shape: n.Expr
    """The list to measure: itself, or its logarithms."""
    length: n.Expr


def split_over_blocks(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = a ++ b; [f(x[i]) for i] } = [f(a[i]) for i] ++ [f(b[i]) for i], where a or b has a table."""
    return _split(node, _hides_a_table)


def split_over_products(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = B @ P ++ Q; x @ s } = (B @ P) @ s ++ Q @ s"""
    return _split(node, lambda _, parts, __: any(lists_powers(part) for part in parts))


def _split(node: n.Expr, is_wanted: _Test) -> Iterator[n.Expr]:
    if not (isinstance(node, n.Block) and (operands := rearranged_operands(node))):
        return
    known = lifted_variables(node)
    joins = (let for let in node.statements if let in operands and _is_join(let))
    mixed = tuple(let for let in joins if is_wanted(let.value, _blocks(let.value), known))
    # All at once, so that a loop over two of them is split only once, or else each alone.
    for chosen in dict.fromkeys(filter(None, [mixed, *zip(mixed)])):
        statements: list[n.Let] = []
        parts: dict[n.Expr, list[_Part]] = {}
        for let in node.statements:
            if let.var and let in chosen:
                parts[let.var] = [_named_part(block, statements) for block in _blocks(let.value)]
            else:
                statements.append(let)
        new = _Splitter(parts, node).visit(replace(node, statements=tuple(statements)))
        if new.free <= node.free:
            yield cast(n.Expr, new)


def split_over_branches(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = a if c else b; y = f(x) } = { y = f(a) if c else f(b) }, where a or b has a table."""
    if not (isinstance(node, n.Block) and (operands := rearranged_operands(node))):
        return
    known, result = lifted_variables(node), build.variable("result", node.result)
    statements = (*node.statements, n.Let(result, node.result))
    choices = [at for at, let in enumerate(statements) if isinstance(let.value, n.If) and let in operands]
    # No stretch that is copied holds another choice, or the copies would multiply.
    for start, limit in pairwise([*choices, len(statements)]):
        var = statements[start].var
        stop = 1 + max(at for at, let in enumerate(statements) if at == start or var in let.free)
        stretch, rest = statements[start:stop], statements[stop:]
        is_local = all(let.var not in later.free for let in stretch[:-1] for later in rest)
        if start + 1 < stop <= limit and is_local and (split := _in_each_branch(stretch, known)):
            new = (*statements[:start], split, *rest)
            yield replace(node, statements=new[:-1], result=new[-1].value)


def _in_each_branch(stretch: Sequence[n.Let], known: Mapping[n.Var, Lifted]) -> n.Let | None:
    """The last statement, as a choice like the first, with all the others in each branch."""
    first, *between, last = stretch
    choice, reader = cast(n.If, first.value), build.block(between, last.value)
    branches = choice.then, choice.otherwise
    # Pairings in a branch could not merge with those outside, and what is precomputed has one place.
    if size(reader) > LARGEST_PRODUCT or any(isinstance(x, n.Pair | n.Precomputed) for x in reader.walk()):
        return None
    if not _hides_a_table(choice, branches, known):
        return None
    then, otherwise = (duplicate(build.block([replace(first, value=x)], reader)) for x in branches)
    return replace(last, value=replace(choice, then=then, otherwise=otherwise, type=reader.type))


def _is_join(let: n.Let) -> bool:
    blocks = _blocks(let.value)
    return len(blocks) > 1 and let.var is not None and all(block.type == let.var.type for block in blocks)


def _hides_a_table(whole: n.Expr, parts: Sequence[n.Expr], known: Mapping[n.Var, Lifted]) -> bool:
    has_tables = any(is_fixed(part) or not part.free for part in parts) and not is_fixed(whole)
    return has_tables or any(lifted(part, known) for part in parts)


def _blocks(value: n.Expr) -> list[n.Expr]:
    match value:
        case n.Apply(Op.JOIN, sides) | n.Apply(Op.JOIN_ALL, (n.Apply(Op.LIST, sides),)):
            return [block for side in sides for block in _blocks(side)]
        case n.Apply(Op.LIST, ()):
            return []
    return [value]


def _named_part(block: n.Expr, statements: list[n.Let]) -> _Part:
    binding, items = named("block", block)
    shape = items
    if binding and not is_formula(binding[0]) and (powers := lifted(block, {})):
        binding, shape = powers.statements(binding[0]), powers.var
    statements += binding
    match block:
        case n.Collect(n.Loop(source=n.Apply(Op.RANGE, (n.Const(int(count)),)))):
            return _Part(items, shape, build.number(max(count, 0)))
        case n.Collect(n.Loop(source=n.Apply(Op.RANGE, (n.Apply(Op.COUNT, (n.Var(),)) as length,)))):
            return _Part(items, shape, length)
        case n.Apply(Op.LIST, listed):
            return _Part(items, shape, build.number(len(listed)))
    return _Part(items, shape, n.Apply(Op.COUNT, (shape,), type=INT))


class _Splitter:
    """The key of a loop over a range runs over the whole of each list whose entries it selects.

    To keep that true, a loop over one part selects from other lists by its item.
    """

    def __init__(self, parts: Mapping[n.Expr, Sequence[_Part]], block: n.Block) -> None:
        self._parts = parts
        self._lengths: set[n.Expr] = {n.Apply(Op.COUNT, (var,), type=INT) for var in parts}
        for let in block.statements:
            match let.value:
                case n.Apply(Op.SAME_LENGTH, (n.Apply(Op.COUNT, (items,)), wanted)) if items in parts:
                    self._lengths.add(wanted)

    def visit(self, node: n.Node) -> n.Node:
        if node.free.isdisjoint(self._parts) or isinstance(node, n.Precomputed):
            return node
        match node:
            case n.Apply(op, (items, *rest)) if op in MEASURES and items in self._parts:
                return _measured(op, self._parts[items], [cast(n.Expr, self.visit(arg)) for arg in rest])
            case n.Apply(Op.SUBLIST, (items, start, stop)) if items in self._parts:
                return _sliced(
                    node, self._parts[items], *(cast(n.Expr, self.visit(x)) for x in (start, stop))
                )
            case n.Collect() | n.Prod() if (joins := self._joins_read_by(node)) and (
                lengths := self._cuts(node, self._parts[joins[0]])
            ):
                return self._split(node, joins, lengths)
        return node.map(self.visit)

    def _joins_read_by(self, node: n.Repetition) -> list[n.Expr]:
        """Those that are cut where the first is. As the wholes are equally long, one length is implied."""
        inside = set(node.walk())
        read = [var for var in self._parts if build.entry(var, node.loop.key) in inside]
        lengths = [[part.length for part in self._parts[var]] for var in read]
        return [
            var
            for var, own in zip(read, lengths, strict=True)
            if len(own) == len(lengths[0]) and sum(map(ne, own, lengths[0])) <= 1
        ]

    def _cuts(self, node: n.Repetition, parts: Sequence[_Part]) -> list[n.Expr] | None:
        """The lengths of the parts, if the loop runs over them all."""
        lengths = [part.length for part in parts]
        if node.reads_verdict or len(lengths) * size(node) > LARGEST_PRODUCT:
            return None
        match node.loop:
            case n.Loop(source=n.Apply(Op.RANGE, (n.Const(int(count)),)), condition=None) if count > 0:
                fixed = [int(length.value) for length in lengths if isinstance(length, n.Const)]
                if len(fixed) == len(lengths) - 1:
                    left = build.number(max(count - sum(fixed), 0))
                    return [length if isinstance(length, n.Const) else left for length in lengths]
                return lengths
            case n.Loop(source=n.Apply(Op.RANGE, (count,)), condition=None) if count in self._lengths:
                return lengths
        return None

    def _split(self, node: n.Collect | n.Prod, joins: Sequence[n.Expr], lengths: Sequence[n.Expr]) -> n.Expr:
        loop, pieces, start = node.loop, list[n.Expr](), build.number(0)
        body = substitute(node.body, {loop.key: loop.item})
        for at, length in enumerate(lengths):
            entries = {
                build.entry(x, loop.item): build.entry(self._parts[x][at].items, loop.key) for x in joins
            }
            inner = replaced(body, entries)
            end = _sum(start, length)
            source = n.Apply(Op.RANGE, (length,), type=List(INT))
            if loop.item in inner.free:
                indices = n.Apply(Op.INTERVAL, (start, _sum(end, build.number(-1))), type=Set(INT))
                source = n.Apply(Op.VALUES, (indices,), type=List(INT))
            piece = replace(node, loop=replace(loop, source=source), body=cast(n.Expr, self.visit(inner)))
            pieces.append(duplicate(piece))
            start = end
        if isinstance(node, n.Prod):
            return n.Mul(tuple(pieces), type=node.type, span=node.span)
        return _joined(pieces, node)


def _measured(op: Op, parts: Sequence[_Part], wanted: Sequence[n.Expr]) -> n.Expr:
    if op is Op.COUNT:
        return reduce(_sum, (part.length for part in parts))
    *others, last = (n.Apply(op, (part.shape, *map(duplicate, wanted)), type=INT) for part in parts)
    if op is Op.SAME_WIDTH:
        return build.block((n.Let(None, check) for check in others), last)
    width: n.Expr = last
    for part, its_width in reversed(list(zip(parts, others, strict=False))):
        width = n.If(n.Apply(Op.LESS, (build.number(0), part.length), type=BOOL), its_width, width, type=INT)
    return width


def _sliced(node: n.Expr, parts: Sequence[_Part], *ends: n.Expr) -> n.Expr:
    """A join of slices. One of them fails exactly when the slice of the whole does."""
    statements: list[n.Let] = []

    def name(value: n.Expr) -> n.Expr:
        return named_in(statements, "block" if value.type == node.type else "end", value)

    ends, pieces = tuple(map(name, ends)), []
    for part in parts[:-1]:
        inside = [name(n.Apply(Op.MIN, (end, part.length), type=INT)) for end in ends]
        pieces.append(name(n.Apply(Op.SUBLIST, (part.items, *inside), type=node.type, span=node.span)))
        ends = tuple(name(n.Apply(Op.INT_SUB, pair, type=INT)) for pair in zip(ends, inside, strict=True))
    pieces.append(name(n.Apply(Op.SUBLIST, (parts[-1].items, *ends), type=node.type, span=node.span)))
    return build.block(statements, _joined(pieces, node))


def _joined(pieces: Sequence[n.Expr], like: n.Expr) -> n.Expr:
    return reduce(lambda a, b: n.Apply(Op.JOIN, (a, b), type=like.type, span=like.span), pieces)


def over_each_block(node: n.Collect | n.Prod, whole: n.Expr, blocks: n.Expr, length: int) -> n.Expr:
    """A loop over `whole`, which is `concat(blocks)`, as one over those. Each has `length` items."""
    outer = replace(loop_over(blocks, "block"), span=node.span)
    inner = replace(node.loop, source=n.Apply(Op.RANGE, (build.number(length),), type=List(INT)))
    body = substitute(node.body, {inner.key: inner.item})
    body = replaced(body, {build.entry(whole, inner.item): build.entry(outer.item, inner.key)})
    if inner.item in body.free:
        start = n.Apply(Op.INT_MUL, (outer.key, build.number(length)), type=INT)
        binding, index = named("index", _sum(start, inner.key))
        body = build.block(binding, substitute(body, {inner.item: index}))
    each = replace(node, loop=inner, body=body)
    if isinstance(node, n.Prod):
        return replace(node, loop=outer, body=each)
    return n.Apply(Op.JOIN_ALL, (collected(outer, each),), type=node.type, span=node.span)


def _sum(a: n.Expr, b: n.Expr) -> n.Expr:
    if isinstance(a, n.Const) and isinstance(b, n.Const):
        return build.number(int(a.value) + int(b.value))
    return n.Apply(Op.INT_ADD, (a, b), type=INT)
