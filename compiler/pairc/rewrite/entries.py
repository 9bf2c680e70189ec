"""Lets the other laws see through vectors and matrices, to the formulas of their entries.

A call that reads a missing entry fails a check of lengths, so what the formula gives there does not matter.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.facts import is_fixed
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, is_atom, replaced, substitute
from pairc.ir.types import BOOL, GT, INT, G, Group, List, innermost, is_array
from pairc.rewrite.factors import LARGEST_PRODUCT, by_keys, leaves, named_in, raised, size, works_in_a_group
from pairc.rewrite.guards import is_constant_work
from pairc.rewrite.merge_powers import merge_bases

MEASURES = (Op.COUNT, Op.WIDTH, Op.SAME_WIDTH)
_ZERO = n.Const(0, type=INT)


class _StillNeeded(Exception):
    """The list is read in a way that its formula cannot replace."""


def inline_entries(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = [f(i) for i]; g(x[j]) for j } = { g(f(j)) for j }, where no entry is read twice."""
    if not isinstance(node, n.Block):
        return
    steps: list[n.Node] = [*node.statements, node.result]
    dropped = set()
    for index, let in enumerate(steps):
        if not (isinstance(let, n.Let) and let.var and is_formula(let)):
            continue
        readers = [at for at in range(index + 1, len(steps)) if let.var in steps[at].free]
        try:
            inliner = _Inliner(let.var, let.value)
            steps_without = {at: inliner.visit(steps[at], frozenset()) for at in readers}
        except _StillNeeded:
            continue
        if inliner.reads or works_in_a_group(let):
            dropped.add(index)
            for at, step in steps_without.items():
                steps[at] = step
    if dropped:
        *statements, result = (step for index, step in enumerate(steps) if index not in dropped)
        yield replace(
            node, statements=cast(tuple[n.Let, ...], tuple(statements)), result=cast(n.Expr, result)
        )


def reassociate(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = B @ P; A @ x } = (A @ B) @ P, however often the entries of x are read."""
    if not isinstance(node, n.Block):
        return
    for at, let in enumerate(node.statements):
        if let.var and is_formula(let) and lists_powers(let.value) and not _lists_fixed_powers(let):
            rest = replace(node, statements=node.statements[at + 1 :])
            inliner = _PowerInliner(let.var, let.value)
            with suppress(_StillNeeded):
                rest = cast(n.Block, inliner.visit(rest, frozenset()))
                if inliner.reads:
                    yield replace(rest, statements=(*node.statements[:at], *rest.statements))


def use_known_entries(node: n.Expr) -> Iterator[n.Expr]:
    """{ h = [g^x[i] for i]; h[j]^y } = { h = [g^x[i] for i]; g^(x[j] * y) }, where g is fixed."""
    if not isinstance(node, n.Block):
        return
    powers = {let.var: let.value for let in node.statements if let.var and _lists_fixed_powers(let)}

    def visit(inner: n.Node) -> n.Node:
        if powers.keys().isdisjoint(inner.free) or isinstance(inner, n.Precomputed):
            return inner
        match inner := inner.map(visit):
            case n.Pow(base, y) if power := _known_power(base, powers):
                return replace(inner, base=power.base, exponent=build.scalar(Op.ZR_MUL, power.exponent, y))
            case n.Pair(a, b) if (p := _known_power(a, powers)) and (q := _known_power(b, powers)):
                both = build.scalar(Op.ZR_MUL, p.exponent, q.exponent)
                return n.Pow(replace(inner, a=p.base, b=q.base), both, type=GT, span=inner.span)
        return inner

    if (new := node.map(visit)) is not node:
        yield new


class _Inliner:
    def __init__(self, var: n.Var, formula: n.Expr) -> None:
        self._var, self._formula = var, formula
        self.reads: list[Sequence[n.Expr]] = []
        """The indices of each."""

    def visit(self, node: n.Node, loops: frozenset[n.Expr]) -> n.Node:
        """`loops` has the keys of those between the list and `node`."""
        if self._var not in node.free:
            return node
        match node:
            case n.Var() | n.Precomputed():
                raise _StillNeeded
            case n.Apply(op, (items, *rest)) if op in MEASURES and entry_path(items)[0] == self._var:
                others = [cast(n.Expr, self.visit(arg, loops)) for arg in rest]
                return _measured(node.op, entry_at(self._formula, entry_path(items)[1]), *others)
            case n.Apply(Op.SUBLIST, (items, *ends)) if items == self._var and not (loops or self.reads):
                self.reads.append(())
                ends = [cast(n.Expr, self.visit(end, loops)) for end in ends]
                return _sliced(cast(n.Collect, self._formula), node, ends)
            case n.Apply(Op.ENTRY) if entry_path(node)[0] == self._var:
                return self._entry(entry_path(node)[1], loops)
            case n.Loop(key, _, source):
                return node.map(lambda part: self.visit(part, loops - {key} if part is source else loops))
        inside = loops | {child.key for child in node.children if isinstance(child, n.Loop)}
        return node.map(lambda child: self.visit(child, inside))

    def _entry(self, indices: Sequence[n.Expr], loops: frozenset[n.Expr]) -> n.Expr:
        entry = entry_at(self._formula, indices)
        is_new = all(_differ(indices, earlier) for earlier in self.reads)
        self.reads.append(indices)
        if is_atom(entry):
            return entry
        # Only group operations have anything to gain.
        is_read_once = is_new and loops <= set(indices)
        if not (is_read_once and isinstance(entry.type, Group) and size(entry) <= LARGEST_PRODUCT):
            raise _StillNeeded
        return entry


def measured_by_formula(node: n.Expr, let: n.Let) -> n.Expr | None:
    """A number without the list that `let` binds, if it needs only its lengths and is quickly found."""
    with suppress(_StillNeeded):
        inliner = _Inliner(cast(n.Var, let.var), let.value)
        number = cast(n.Expr, inliner.visit(node, frozenset()))
        if is_constant_work(number) and not (inliner.reads or works_in_a_group(number)):
            return number
    return None


def _differ(a: Sequence[n.Expr], b: Sequence[n.Expr]) -> bool:
    return any(
        isinstance(i, n.Const) and isinstance(j, n.Const) and i != j for i, j in zip(a, b, strict=False)
    )


def _sliced(table: n.Collect, like: n.Apply, ends: Sequence[n.Expr]) -> n.Expr:
    """The formula on the same slice of each list that it reads, all of which are as long as it is."""
    loop, statements = table.loop, list[n.Let]()
    entries = (x for x in table.body.walk() if isinstance(x, n.Apply) and x.op is Op.ENTRY)
    lists = dict.fromkeys(
        x.args[0] for x in entries if x.args[1] == loop.key and x.args[0].free <= table.free
    )
    unindexed = replaced(table.body, {build.entry(x, loop.key): build.entry(x, _ZERO) for x in lists})
    if not (lists and lists_powers(table) and unindexed.free.isdisjoint(loop.bound)):
        raise _StillNeeded
    ends = [named_in(statements, "part", end) for end in ends]
    parts = [named_in(statements, "part", replace(like, args=(x, *ends), type=x.type)) for x in lists]
    moved = {build.entry(x, loop.key): build.entry(y, loop.key) for x, y in zip(lists, parts, strict=True)}
    sliced = replace(table, loop=by_keys(loop, parts[0]), body=replaced(table.body, moved))
    return build.block(statements, duplicate(sliced))


class _PowerInliner(_Inliner):
    """For a list whose entries are only ever raised to powers."""

    def visit(self, node: n.Node, loops: frozenset[n.Expr]) -> n.Node:
        match node:
            case n.Pow(base, y) if entry_path(base)[0] == self._var and is_atom(y):
                self.reads.append(entry_path(base)[1])
                return raised(entry_at(self._formula, entry_path(base)[1]), y, node.type)
            case n.Prod(_, body) if self._var in body.free and not (node.can_fail or node.reads_verdict):
                product = cast(n.Prod, super().visit(node, loops))
                return _over(product.loop, product.body) if size(product) <= LARGEST_PRODUCT else product
        return super().visit(node, loops)

    def _entry(self, indices: Sequence[n.Expr], loops: frozenset[n.Expr]) -> n.Expr:
        raise _StillNeeded


def _over(loop: n.Loop, factor: n.Expr) -> n.Expr:
    """Its product over the loop, which goes inward until it is a sum in an exponent, if it can."""
    match factor:
        case n.Mul() | n.Inv():
            return factor.map(lambda part: _over(loop, part))
        case n.Prod(inner, body) if inner.free.isdisjoint(loop.bound):
            return replace(factor, body=_over(loop, body))
    product = duplicate(n.Prod(loop, factor, type=factor.type, span=factor.span))
    return next(merge_bases(product), product)


def lists_powers(table: n.Expr) -> bool:
    entry = innermost_formula(table)
    return size(entry) <= LARGEST_PRODUCT and any(isinstance(leaf, n.Pow) for leaf in leaves(entry))


def innermost_formula(table: n.Expr) -> n.Expr:
    while isinstance(table, n.Collect) and _is_table(table):
        table = table.body
    return table


def reads_entries(node: n.Node) -> bool:
    """Whether it has an operation on vectors or matrices."""
    return any(isinstance(part, n.Apply) and part.op is Op.ENTRY for part in node.walk())


def is_formula(let: n.Let) -> bool:
    keeps_type = let.var is not None and let.var.type == let.value.type
    return keeps_type and _is_table(let.value) and not (let.can_fail or let.reads_verdict)


def _is_table(value: n.Expr) -> bool:
    """Whether it is a vector or a matrix that has a formula for the item at any index."""
    match value:
        case n.Collect(n.Loop(source=n.Apply(Op.RANGE))):
            return is_array(value.type)
        case n.Collect(n.Loop(source=source)):
            return is_array(value.type) and is_array(source.type) and is_atom(source)
    return False


def entry_path(value: n.Expr) -> tuple[n.Expr, tuple[n.Expr, ...]]:
    """`x[i][j]` is `x`, and `i` and `j`."""
    match value:
        case n.Apply(Op.ENTRY, (items, index)) if is_atom(index):
            root, indices = entry_path(items)
            return root, (*indices, index)
    return value, ()


def entry_at(formula: n.Expr, indices: Sequence[n.Expr]) -> n.Expr:
    for index in indices:
        if isinstance(formula, n.Collect) and _is_table(formula):
            loop = formula.loop
            item = build.entry(loop.source, index) if is_array(loop.source.type) else index
            formula = substitute(formula.body, {loop.key: index, loop.item: item})
        elif is_atom(formula):
            formula = build.entry(formula, index)
        else:
            raise _StillNeeded
    return duplicate(formula)


def _count(items: n.Expr) -> n.Expr:
    match items:
        case n.Collect(loop) if isinstance(items.type, List):
            return _count(loop.source)
        case n.Apply(Op.LIST, listed):
            return n.Const(len(listed), type=INT)
        case n.Apply(Op.RANGE, (n.Const(int(count)),)):
            return n.Const(max(count, 0), type=INT)
        case n.Apply(Op.RANGE, (n.Apply(Op.COUNT | Op.WIDTH) as count,)):
            return duplicate(count)
        case n.Apply(Op.RANGE, (count,)):
            return n.Apply(Op.MAX, (duplicate(count), _ZERO), type=INT)
        case _ if is_atom(items):
            return n.Apply(Op.COUNT, (items,), type=INT)
    raise _StillNeeded


def _measured(op: Op, items: n.Expr, *wanted: n.Expr) -> n.Expr:
    """A length, a width or the check of one, without the entries."""
    if op is Op.COUNT:
        return _count(items)
    if not isinstance(items, n.Collect) or (width := _count(items.body)).free - items.free:
        raise _StillNeeded
    if op is Op.SAME_WIDTH:
        if width == wanted[0] and not width.can_fail:
            return width
        width = n.Apply(Op.SAME_LENGTH, (width, *wanted), type=INT)
    match _count(items):
        case n.Const(count) if count:
            return width
    has_rows = n.Apply(Op.LESS, (_ZERO, _count(items)), type=BOOL)
    return n.If(has_rows, width, _ZERO, type=INT)


def _lists_fixed_powers(let: n.Let) -> bool:
    entry = innermost_formula(let.value)
    if not (let.var and is_formula(let) and isinstance(entry, n.Pow)):
        return False
    # A declared group must go on constraining whatever is made from the value.
    return is_atom(entry.base) and is_fixed(entry.base) and innermost(let.var.type) in (G, entry.base.type)


def _known_power(element: n.Expr, powers: Mapping[n.Var, n.Expr]) -> n.Pow | None:
    root, indices = entry_path(element)
    return (
        cast(n.Pow, entry_at(powers[root], indices)) if isinstance(root, n.Var) and root in powers else None
    )
