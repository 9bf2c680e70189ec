"""Any number of written rows become one list for each column, so that each column has its own formula."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.scope import duplicate, is_atom, needed, replaced, substitute
from pairc.ir.types import NOTHING, Group, List, innermost, is_array
from pairc.rewrite.factors import by_keys, collected, named, with_items_named
from pairc.rewrite.guards import is_unbounded
from pairc.rewrite.known_lists import written_items


def split_columns(node: n.Expr) -> Iterator[n.Expr]:
    """{ x = [[f(i), g(i)] for i]; h(x[j][0]) } = { a = [f(i) for i]; h(a[j]) }"""
    if not isinstance(node, n.Block):
        return
    for at, let in enumerate(node.statements):
        if not (let.var and isinstance(rows := let.value, n.Collect)):
            continue
        if let.var.type != rows.type or not _may_split(rows.body):
            continue
        lists = _Lists(rows.loop, node.statements[:at])
        row = lists.without_statements(rows.body)
        # These only rearrange the lists, so any that is never read can go.
        copies: list[n.Let] = []
        columns = [lists.column(entry, copies) for entry in written_items(row)]
        copies.append(replace(let, value=lists.over(row)))
        reader = _Reader(let.var, lists.loop.source, columns)
        rest = cast(n.Block, reader.visit(replace(node, statements=node.statements[at + 1 :])))
        if reader.has_read:
            made = (*lists.checks_first(), *needed(copies, rest, keep_failures=False))
            yield replace(rest, statements=(*node.statements[:at], *made, *rest.statements))


def _may_split(body: n.Expr) -> bool:
    """Each statement will run for all rows before the next does, so none may guard or observe another."""
    row = body.result if isinstance(body, n.Block) else body
    if not (_is_written(row) and isinstance(innermost(row.type), Group)):
        return False
    kept = (part for part in body.walk() if isinstance(part, n.Precomputed))
    return (
        all(List(entry.type) == row.type for entry in written_items(row))
        and all(part.free <= body.free for part in kept)
        and not (body.reads_verdict or is_unbounded(body))
    )


def _is_written(value: n.Expr) -> bool:
    return bool(written_items(value)) and is_array(value.type)


class _Lists:
    """Takes the body of a loop apart, into a list of the values of each step."""

    def __init__(self, loop: n.Loop, earlier: Sequence[n.Let]) -> None:
        self.statements, self.loop = with_items_named(loop)
        self._list_of: dict[n.Expr, n.Expr] = {}
        """By the expression that reads its current item."""
        self._checks: list[n.Let] = []
        """The statements that can fail, other than by reading those lists."""
        for let in earlier:
            match let.value:
                case n.Collect(n.Loop(_, _, source, None)) if let.var and source == self.loop.source:
                    self._list_of[build.item(let.var, loop.key)] = let.var

    def without_statements(self, body: n.Expr) -> n.Expr:
        values: dict[n.Var, n.Expr] = {}
        for let in body.statements if isinstance(body, n.Block) else ():
            value = substitute(let.value, values)
            if let.var and let.var.type == value.type:
                values[let.var] = self._listed(value)
            elif let.var:
                values[let.var] = self._listed(build.block([replace(let, value=value)], let.var))
            else:
                check = build.block([replace(let, value=value)], build.nothing())
                self._add(replace(let, value=duplicate(n.Each(self.loop, check, type=NOTHING))), check)
        return self._listed(substitute(body.result if isinstance(body, n.Block) else body, values))

    def checks_first(self) -> list[n.Let]:
        """A row that fails should not wait for the work on all later ones."""
        first = {x for let in self._checks for x in (let, *needed(self.statements, let, keep_failures=False))}
        return sorted(self.statements, key=lambda let: let not in first)

    def column(self, entry: n.Expr, copies: list[n.Let]) -> n.Expr:
        if entry in self._list_of:
            return self._list_of[entry]
        binding, column = named("column", self.over(entry))
        copies += binding
        return column

    def over(self, value: n.Expr) -> n.Expr:
        """Over a range where that will do, which makes it a formula for entries.py."""
        loop = self.loop
        if isinstance(loop.source.type, List) and loop.item not in value.free:
            loop = by_keys(loop, loop.source)
        return duplicate(collected(loop, value))

    def _listed(self, value: n.Expr) -> n.Expr:
        """What reads the value, or each entry of a written one, from a list."""
        if _is_written(value):
            return value.map(self._listed)
        if value in self._list_of or (is_atom(value) and value.free.isdisjoint(self.loop.bound)):
            return value
        if isinstance(value, n.Mul | n.Inv | n.Pow | n.Pair):
            value = self._formula(value)
        (let,), items = named("column", self.over(value))
        self._add(let, value)
        self._list_of[reading := build.item(items, self.loop.key)] = items
        return reading

    def _add(self, let: n.Let, step: n.Expr) -> None:
        self.statements.append(let)
        if replaced(step, self._list_of).can_fail:
            self._checks.append(let)

    def _formula(self, part: n.Expr) -> n.Expr:
        if isinstance(part, n.Mul | n.Inv | n.Pow | n.Pair):
            return part.map(self._formula)
        return self._listed(part) if part.can_fail or not part.free.isdisjoint(self.loop.bound) else part


class _Reader:
    """Reads the columns in place of the rows of `var`, which has the keys of `source`."""

    def __init__(self, var: n.Var, source: n.Expr, columns: Sequence[n.Expr]) -> None:
        self._var, self._source, self._columns = var, source, columns
        self._keys: dict[n.Expr, n.Expr] = {}
        """Of the item of each loop over the rows."""
        self.has_read = False

    def visit(self, node: n.Node) -> n.Node:
        if isinstance(node, n.Precomputed) or node.free.isdisjoint([self._var, *self._keys]):
            return node
        match node:
            case n.Apply(Op.COUNT, (items,)) if items == self._var:
                return replace(node, args=(self._source,))
            case n.Apply(Op.ENTRY, (n.Apply(Op.ENTRY, (items, key)), _)) if items == self._var:
                return (
                    build.item(column, cast(n.Expr, self.visit(key)))
                    if (column := self._column(node))
                    else node
                )
            case n.Apply(Op.ENTRY, (row, _)) if row in self._keys and (column := self._column(node)):
                return build.item(column, self._keys[row])
            case n.Collect(loop) | n.Prod(loop) if loop.source == self._var and not loop.condition:
                return self._over_rows(node)
        return node.map(self.visit)

    def _over_rows(self, node: n.Collect | n.Prod) -> n.Expr:
        loop = node.loop
        match node.body:
            case n.Apply(Op.ENTRY, (row, _)) if row == loop.item and (column := self._column(node.body)):
                item = build.variable("entry", build.item(column, loop.key))
                whole = replace(node, loop=replace(loop, item=item, source=column), body=item)
                return column if isinstance(node, n.Collect) else whole
        self._keys[loop.item] = loop.key
        body = cast(n.Expr, self.visit(node.body))
        return replace(node, loop=loop if loop.item in body.free else by_keys(loop, self._source), body=body)

    def _column(self, entry: n.Apply) -> n.Expr | None:
        match entry.args[1]:
            case n.Const(int(at)) if 0 <= at < len(self._columns):
                self.has_read = True
                return self._columns[at]
        return None
