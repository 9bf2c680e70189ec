"""Gives each expression its type and its IR."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.diagnostics import error
from pairc.ir.ops import Op
from pairc.ir.source import Span
from pairc.semantics import gathering, matrices, operators
from pairc.semantics.bindings import Binder, apply, block, collect, span_of
from pairc.semantics.conversions import as_collection, common_type, convert, describe, mismatch
from pairc.semantics.labels import LabelPrefix
from pairc.semantics.modules import Module
from pairc.semantics.problems import count, listed, quote, sound, suggestion, twice
from pairc.semantics.scope import UNUSED, Local, Scope
from pairc.semantics.written_types import SIMPLE, checked_size
from pairc.syntax import tree

Wrap = Callable[[ir.Loop, ir.Expr, Span], ir.Expr]

# A longer chain of operators is cut into statements, so that no tree is deep.
_LONGEST_CHAIN = 32


class Expressions(ABC):
    """A `hint` is the type that the context expects. It types empty literals, and converts nothing else."""

    def __init__(self, binder: Binder, module: Module, body: tree.Body, prefix: LabelPrefix) -> None:
        self.binder, self.module, self.prefix = binder, module, prefix
        self.scope = Scope(module, body)

    @abstractmethod
    def call(self, node: tree.Call | tree.Using, hint: t.Type | None) -> ir.Expr: ...

    def expect(self, node: tree.Expr, want: t.Type, role: str) -> ir.Expr:
        return convert(self.binder, self.results(node, t.unsized(want)), want, role)

    def size(self, node: tree.Expr) -> ir.Expr:
        """Of a vector or a matrix."""
        size = self.whole_number(node, "a size")
        checked_size(operators.constant_of(size) or 0, node)
        return size

    def whole_number(self, node: tree.Expr, role: str) -> ir.Expr:
        """An Int, which may be written `2^k` if it is known at compile time."""
        known = self.scope.known(node)
        return self.expect(node, t.INT, role) if known is None else operators.number(known, node.span)

    def value(self, node: tree.Expr, hint: t.Type | None = None) -> ir.Expr:
        return _single(self.results(node, hint))

    def results(self, node: tree.Expr, hint: t.Type | None = None) -> ir.Expr:
        """May give a tuple, or nothing."""
        span = node.span
        match node:
            case tree.Name() if empty := self.scope.untyped(node):
                guess = t.List(t.INT) if isinstance(empty, tree.ListOf) else t.Map(t.INT, t.INT)
                return _empty(empty, hint if isinstance(hint, t.Collection) else guess)
            case tree.Name():
                return self.scope.value(node)
            case tree.Chain():
                return self._chain(node, hint)
            case tree.Attribute():
                return self._attribute(node)
            case tree.Call() | tree.Using():
                return self.call(node, hint)
            case tree.Literal(_, bool(truth)):
                return ir.Const(truth, type=t.BOOL, span=span)
            case tree.Literal(_, bytes(data)):
                return ir.Const(data, type=operators.bytes_of_length(len(data)), span=span)
            case tree.Literal(_, int(number)):
                return operators.number(number, span)
            case tree.Parentheses(_, inner):
                return self.results(inner, hint)
            case tree.Power():
                base = self.value(node.base)
                exponent = self.value(node.exponent, t.ZR if isinstance(base.type, t.Group) else None)
                return matrices.power(self.binder, base, exponent, span)
            case tree.Lift(_, value, group):
                return matrices.lifted(self.binder, SIMPLE[group], self.value(value, _scalars(value)), span)
            case tree.Prefix(_, "not", operand):
                return apply(Op.NOT, t.BOOL, span, self.expect(operand, t.BOOL, "what follows `not`"))
            case tree.Prefix(_, _, tree.Literal(_, int(number))) if not isinstance(number, bool):
                return operators.number(-number, span)
            case tree.Prefix(_, _, operand):
                return matrices.negative(self.binder, self.value(operand), span)
            case tree.Choice():
                condition = self.expect(node.condition, t.BOOL, "a condition")
                advice = "`select(condition, a, b)` takes a secret one"
                self.binder.need_public(condition, "`if` needs a public condition", advice)
                then, otherwise, type = self.either(node.then, node.otherwise, hint)
                return ir.If(condition, then, otherwise, type=type, span=span)
            case tree.Index():
                return self._index(node)
            case tree.Slice():
                return self._slice(node)
            case tree.Several(_, items):
                fits = isinstance(hint, t.Tuple) and len(hint.items) == len(items)
                hints = hint.items if fits and isinstance(hint, t.Tuple) else (None,) * len(items)
                values = tuple([self.value(item, each) for item, each in zip(items, hints, strict=True)])
                return ir.MakeRecord(values, type=t.Tuple(tuple(each.type for each in values)), span=span)
            case tree.RecordOf():
                return self._record(node)
            case tree.ListOf(_, []) | tree.SetOf(_, []):
                return _empty(node, hint)
            case tree.ListOf(_, items):
                advice = "`++` puts an entry before a vector, as in `[x] ++ a` and `[[x] ++ a]_1`"
                listed_items, type = self._alike(items, _item_of(hint), "the items of a list", advice)
                return apply(Op.LIST, t.List(type), span, *map(_single, listed_items))
            case tree.SetOf(_, items):
                keys, type = self._keys(items, "set")
                return apply(Op.SET, t.Set(type), span, *keys)
            case tree.MapOf():
                keys, key_type = self._keys(node.keys, "map")
                mapped, type = self._alike(node.items, _item_of(hint), "the values of a map")
                pairs = [
                    part for key, item in zip(keys, mapped, strict=True) for part in (key, _single(item))
                ]
                return apply(Op.MAP, t.Map(key_type, type), span, *pairs)
            case tree.Comprehension(_, body, clause):
                return self.repeat([clause], lambda: self._item(body, _item_of(hint)), collect, span)
            case tree.Start():
                raise error(
                    "only the built-in `fold` and `scan` take a `=`", span, help="to compare, write `==`"
                )
            case tree.KeyedComprehension():
                return self._keyed(node, hint)
        advice = (
            "write `[... for x in xs]`; `sum`, `prod`, `min`, `max`, `concat`, `fold` and `scan` need none"
        )
        raise error("this `for` needs brackets of its own", span, help=advice)

    def either(self, a: tree.Expr, b: tree.Expr, hint: t.Type | None) -> tuple[ir.Expr, ir.Expr, t.Type]:
        (first, second), type = self._alike([a, b], hint, "the two choices")
        return first, second, type

    def repeat(
        self,
        clauses: Sequence[tree.Clause],
        body: Callable[[], ir.Expr],
        wrap: Wrap,
        span: Span,
        state: Mapping[str, Local] | None = None,
    ) -> ir.Expr:
        """Translates `body` inside the clauses, and wraps it in a loop for each. They also name `state`."""
        if not clauses:
            return body()
        clause, outside = clauses[0], self.prefix
        key, item = clause.key.text if clause.key else UNUSED, clause.item.text
        if key == item != UNUSED:
            raise error(f"the key and the value are both named `{item}`", clause.item.span)
        source, _ = as_collection(self.value(clause.source), "what follows `in`")
        names = ("key" if key == UNUSED else key, "item" if item == UNUSED else item)
        loop = self.binder.loop(source, clause.span, *names, f"`{item}` comes from a secret collection")
        meanings = {name: var for name, var in [(key, loop.key), (item, loop.item)] if name != UNUSED}
        self.prefix = outside.in_loop(loop.key)
        try:
            with self.scope.locally({**(state or {}), **meanings}):
                if clause.condition:
                    condition = self.expect(clause.condition, t.BOOL, "a filter")
                    self.binder.need_public(condition, "an `if` filter needs a public condition")
                    loop = replace(loop, condition=condition)
                return wrap(loop, self.repeat(clauses[1:], body, wrap, span), span)
        finally:
            self.prefix = outside

    def _keyed(self, node: tree.KeyedComprehension, hint: t.Type | None) -> ir.Expr:
        def entry() -> ir.Expr:
            (key,), _ = self._keys([node.key], "map" if node.item else "set")
            if not node.item:
                return key
            item = self._item(node.item, _item_of(hint))
            return ir.MakeRecord((key, item), type=t.Tuple((key.type, item.type)), span=node.span)

        entries = self.repeat(node.clauses, entry, collect, node.span)
        for _ in node.clauses[1:]:
            entries = gathering.flattened(self.binder, entries, node.span)
        return (
            gathering.map_of(self.binder, entries, node.span)
            if node.item
            else gathering.set_of(entries, node.span)
        )

    def _item(self, node: tree.Expr, hint: t.Type | None) -> ir.Expr:
        item = self.value(node, hint)
        return convert(self.binder, item, t.ZR, "an item") if (item.type, hint) == (t.INT, t.ZR) else item

    def _siblings(
        self, nodes: Sequence[tree.Expr], hint: t.Type | None, lend: Callable[[list[ir.Expr]], t.Type | None]
    ) -> list[ir.Expr]:
        """Those that have a type of their own come first, and from them `lend` finds the others a hint."""
        untyped = [_needs_hint(node) or self.scope.untyped(tree.bare(node)) for node in nodes]
        typed = {at: self.results(node, hint) for at, node in enumerate(nodes) if not untyped[at]}
        lent = lend(list(typed.values()))
        return [typed.get(at) or self.results(node, lent) for at, node in enumerate(nodes)]

    def _alike(
        self, nodes: Sequence[tree.Expr], hint: t.Type | None, what: str, if_uneven: str = ""
    ) -> tuple[list[ir.Expr], t.Type]:
        values = self._siblings(nodes, hint, lambda typed: typed[0].type if typed else hint)
        type = values[0].type
        for value in values[1:]:
            common = common_type(type, value.type)
            if common is None:
                message = f"{what} need one type, but are {describe(type)} and {describe(value.type)}"
                is_uneven = matrices.rank(type) != matrices.rank(value.type)
                raise error(message, value.span, help=if_uneven if is_uneven else "")
            type = common
        if hint and common_type(type, hint) == hint:
            type = hint
        return [convert(self.binder, value, type, what) for value in values], type

    def _keys(self, nodes: Sequence[tree.Expr], holder: str) -> tuple[list[ir.Expr], t.Type]:
        keys, type = self._alike(nodes, None, f"the keys of a {holder}")
        if type is not t.INT and not isinstance(type, t.Bytes):
            raise error(f"the keys of a {holder} are Int or Bytes, not {describe(type)}", keys[0].span)
        seen: dict[ir.Expr, ir.Expr] = {}
        for key in keys:
            self.binder.need_public(key, f"the keys of a {holder} are always public")
            if holder == "map" and isinstance(key, ir.Const) and seen.setdefault(key, key) is not key:
                raise twice("this map has the same key twice", span_of(key), span_of(seen[key]))
        return keys, t.INT if type is t.INT else t.BYTES

    def _chain(self, node: tree.Chain, hint: t.Type | None) -> ir.Expr:
        first = node.operators[0]
        operands = self._siblings(
            node.operands, hint if first == "++" else None, lambda typed: _lend(first, typed, hint)
        )
        left, *others = map(_single, operands)
        statements: list[ir.Let] = []
        factors: list[ir.Expr] = []
        for at, (operator, right) in enumerate(zip(node.operators, others, strict=True), 1):
            span = Span(node.span.source, node.span.start, node.operands[at].span.end)
            if operator == "*":
                _refuse_repetition(node.operands[0] if at == 1 else None, node.operands[at], right, span)
            if factors and not isinstance(right.type, t.Group):
                left, factors = ir.Mul(tuple(factors), type=left.type, span=left.span), []
            left = matrices.binary(self.binder, operator, left, right, span)
            if isinstance(left, ir.Mul):
                # From here on only the type of the product so far matters.
                factors += left.factors[1:] if factors else left.factors
                left = ir.Identity(type=left.type, span=span)
            elif at % _LONGEST_CHAIN == 0 and at < len(others):
                left = self.binder.once("partial", left, statements)
        if factors:
            left = ir.Mul(tuple(factors), type=left.type, span=node.span)
        return block(statements, left, node.span)

    def _attribute(self, node: tree.Attribute) -> ir.Expr:
        record = self.value(node.record)
        if not isinstance(record.type, t.Named):
            advice = "index it first, as in `xs[i].name`" if self.module.shared.record_in(record.type) else ""
            advice = advice or (matrices.TRANSPOSING if node.name.text == "T" else "")
            raise error(
                f"{quote(node.record.span)} is {record.type}, which has no fields",
                node.name.span,
                help=advice,
            )
        return self.binder.field(
            record, node.name.text, self._field_type(record.type.name, node.name), node.span
        )

    def _field_type(self, record: str, name: tree.Name) -> t.Type:
        fields = self.module.shared.fields[record]
        if name.text not in fields:
            advice = suggestion(name.text, fields, f"its fields are {listed(fields)}")
            raise error(f"`{record}` has no field `{name.text}`", name.span, help=advice)
        return sound(fields[name.text])

    def _record(self, node: tree.RecordOf) -> ir.Expr:
        record = node.record.text
        if record not in self.module.records:
            advice = suggestion(record, sorted(self.module.records))
            raise error(f"there is no record `{record}`", node.record.span, help=advice)
        given: dict[str, ir.Expr] = {}
        for name, value in zip(node.names, node.values, strict=True):
            if name.text in given:
                raise twice(f"the field `{name.text}` is given twice", name.span, span_of(given[name.text]))
            given[name.text] = self.expect(value, self._field_type(record, name), f"`{record}.{name.text}`")
            if (record, name.text) in self.module.shared.public_fields:
                self.binder.need_public(given[name.text], f"`{record}.{name.text}` is public")
        fields = self.module.shared.fields[record]
        if missing := [name for name in fields if name not in given]:
            raise error(
                f"this `{record}` lacks {listed(missing)}", node.span, help="every field needs a value"
            )
        return ir.MakeRecord(tuple(given[name] for name in fields), type=t.Named(record), span=node.span)

    def _index(self, node: tree.Index) -> ir.Expr:
        """`A[i, j]` is `A[i][j]`."""
        value = self.value(node.base)
        for key in tree.items_of(node.key) or (node.key,):
            value = self._item_under(value, key, node.span)
        return value

    def _item_under(self, base: ir.Expr, index: tree.Expr, span: Span) -> ir.Expr:
        if isinstance(base.type, t.Bytes | t.Set):
            advice = "`x in xs` tests a set" if isinstance(base.type, t.Set) else "one byte is `b[i:i + 1]`"
            raise error(f"{base.type} cannot be indexed", span, help=advice)
        if base.type is not t.POLICY and not isinstance(base.type, t.Collection):
            raise mismatch(base, "a list, map or policy", "what is indexed")
        base, type = as_collection(base, "what is indexed")
        key = self.expect(index, type.key, f"an index into {type}")
        self.binder.need_public(key, "an index must be public")
        return apply(Op.INDEX, type.item, span, base, key)

    def _slice(self, node: tree.Slice) -> ir.Expr:
        base, span = self.value(node.base), node.span
        if base.type is t.POLICY:
            base, _ = as_collection(base, "what is sliced")
        if not isinstance(base.type, t.Bytes | t.List):
            raise mismatch(base, "Bytes or a list", "what is sliced")
        statements: list[ir.Let] = []
        start = (
            self.expect(node.start, t.INT, "the start of a slice")
            if node.start
            else operators.number(0, span)
        )
        if node.stop:
            stop = self.expect(node.stop, t.INT, "the end of a slice")
        else:
            base = self.binder.once("whole", base, statements)
            stop = length_of(base, span)
        if isinstance(base.type, t.List):
            return block(statements, apply(Op.SUBLIST, base.type, span, base, start, stop), span)
        i, j = operators.constant_of(start), operators.constant_of(stop)
        type = operators.bytes_of_length(None if i is None or j is None else j - i)
        return block(statements, apply(Op.SLICE, type, span, base, start, stop), span)


def length_of(value: ir.Expr, span: Span) -> ir.Expr:
    if not isinstance(value.type, t.Bytes):
        if value.type is not t.POLICY and not isinstance(value.type, t.Collection):
            raise mismatch(value, "Bytes, a collection or a policy", "the argument of `len`")
        return apply(Op.COUNT, t.INT, span, as_collection(value, "it")[0])
    if value.type.length and not value.can_fail:
        return operators.number(value.type.length, span)
    return apply(Op.LENGTH, t.INT, span, value)


def _single(value: ir.Expr) -> ir.Expr:
    if isinstance(value.type, t.Tuple):
        given = count(len(value.type.items), "value")
        message = f"one value is needed here, but {quote(span_of(value))} gives {given}"
        advice = "give each a name, as in `x, y = f(...)`, or put them in a record"
        raise error(message, value.span, help=advice if value.type.items else "")
    return value


def _refuse_repetition(left: tree.Expr | None, right: tree.Expr, times: ir.Expr, span: Span) -> None:
    """Python's `[x] * n` would be a multiple of a vector here. None stands for a product of several."""

    def only_item(node: tree.Expr | None) -> str | None:
        listed = node and tree.bare(node)
        return (
            listed.items[0].span.text if isinstance(listed, tree.ListOf) and len(listed.items) == 1 else None
        )

    power = tree.bare(right)
    is_count = times.type is t.INT or (isinstance(power, tree.Power) and power.base.span.text == "2")
    if (only_item(left) and is_count) or "0" in (only_item(left), only_item(right)):
        advice = "n zeros are `[0 for i in range(n)]`, and a multiple of a vector is `n * [x]`"
        raise error("`*` does not repeat a list", span, help=advice)


def _item_of(hint: t.Type | None) -> t.Type | None:
    return hint.item if isinstance(hint, t.Collection) else None


def _scalars(node: tree.Expr) -> t.Type:
    """The hint for what stands in `[...]_1`."""
    return t.List(t.ZR) if isinstance(tree.bare(node), tree.ListOf | tree.Comprehension) else t.ZR


def _needs_hint(node: tree.Expr) -> bool:
    match tree.bare(node):
        case tree.ListOf(_, items) | tree.SetOf(_, items) | tree.MapOf(_, _, items):
            return all(map(_needs_hint, items))
        case tree.Call(_, None, tree.Name(_, "select"), [_, tree.Literal(), tree.Literal()]):
            return True
        case tree.Call(_, None, tree.Name(_, "sum" | "prod"), [tree.ListOf(_, [])]):
            return True
    return False


def _lend(operator: str, typed: list[ir.Expr], hint: t.Type | None) -> t.Type | None:
    """The hint for an operand, from the others in its chain."""
    if not typed:
        return hint
    types = [operand.type for operand in typed]
    if operator in ("in", "not in"):
        return t.Set(t.INT if types[0] is t.INT else t.BYTES)
    if operator == "@":
        return t.List(t.ZR)
    if matrices.holds_entries(types[0]) and operator in ("+", "-", "*", "/"):
        return t.ZR if operator in ("*", "/") else types[0]
    if operator in ("+", "-", "*", "/") and (t.ZR in (hint, *types) or isinstance(types[-1], t.Group)):
        return t.ZR
    return types[0]


def _empty(node: tree.Expr, hint: t.Type | None) -> ir.Expr:
    match node, hint:
        case tree.ListOf(), t.List():
            return apply(Op.LIST, hint, node.span)
        case tree.SetOf(), t.Set():
            return apply(Op.SET, hint, node.span)
        case _, t.Map():
            return apply(Op.MAP, hint, node.span)
        case _, None:
            advice = (
                "write it where its type is known: as an argument, a field or a result, or beside another"
            )
            raise error("the type of this empty collection is not known", node.span, help=advice)
    advice = "an empty list is `[]`, and an empty set or map is `{}`"
    raise error(
        f"{hint} is needed here, but this is `{node.span.text[0]}{node.span.text[-1]}`",
        node.span,
        help=advice,
    )
