"""Makes variables and loops, each with the secrecy of what it is bound to."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.build import unwrapped
from pairc.ir.ops import Op
from pairc.ir.source import Span
from pairc.semantics.lengths import Lengths
from pairc.semantics.modules import Shared
from pairc.semantics.problems import sound
from pairc.semantics.secrecy import Origin, Secrecy


def span_of(value: ir.Node) -> Span:
    assert value.span
    return value.span


def apply(op: Op, type: t.Type, span: Span, *args: ir.Expr) -> ir.Expr:
    return ir.Apply(op, args, type=type, span=span)


def block(statements: Iterable[ir.Let], result: ir.Expr, span: Span) -> ir.Expr:
    statements = tuple(statements)
    return ir.Block(statements, result, type=result.type, span=span) if statements else result


def read(variable: ir.Var, span: Span) -> ir.Var:
    """The same variable, where it is used."""
    return ir.Var(variable.name, variable.secret, variable.serial, type=variable.type, span=span)


def collect(loop: ir.Loop, body: ir.Expr, span: Span) -> ir.Expr:
    stays_list = isinstance(loop.source.type, t.List) and not loop.condition
    return ir.Collect(
        loop, body, type=t.List(body.type) if stays_list else t.Map(loop.key.type, body.type), span=span
    )


class State(NamedTuple):
    """Of a fold. It is secret if it has an `origin`."""

    type: t.Type
    origin: Origin | None


class Binder(Secrecy):
    """A record is as secret as its most secret field, so the public fields of one that is built in view
    get variables of their own, which reads of those fields then use.
    """

    def __init__(self, shared: Shared, enforced: bool) -> None:
        super().__init__(enforced)
        self.shared, self.lengths = shared, Lengths()
        self.states: dict[Hashable, State | None] = {}
        """As last found for each fold inside the outermost, so that nesting takes no exponential time."""
        self._parts: dict[int, dict[str, ir.Var]] = {}

    def variable(self, name: str, type: t.Type, span: Span, origin: Origin | None) -> ir.Var:
        """Secret if it has an `origin`, unless its type is always public."""
        secret = self.enforced and origin is not None and not t.always_public(type)
        variable = self.lengths.note(ir.Var(name, secret, type=t.unsized(type), span=span), type)
        if origin and secret:
            self.origins[variable.serial] = origin
        return variable

    def bind(
        self,
        name: str,
        value: ir.Expr,
        statements: list[ir.Let],
        type: t.Type | None = None,
        statement: Span | None = None,
        origin: Origin | None = None,
    ) -> ir.Var:
        """Appends the binding to `statements`. With an `origin` it is a step in the path from a secret."""
        span = origin.span if origin and origin.span else span_of(value)
        statement = statement or span
        parts = None
        if self._is_mixed(value):
            value, parts = self._split(name, unwrapped(value, statements), statements, statement)
        cause = Origin(span, origin.remark if origin else "", value) if self.is_secret(value) else None
        variable = self.variable(name, type or self.lengths.of(value), span, cause)
        if parts:
            self._parts[variable.serial] = parts
        statements.append(ir.Let(variable, value, span=statement))
        return variable

    def once(self, name: str, value: ir.Expr, statements: list[ir.Let]) -> ir.Expr:
        """A stand-in for `value` that may be used several times."""
        return value if isinstance(value, ir.Var | ir.Const) else self.bind(name, value, statements)

    def field(self, record: ir.Expr, name: str, type: t.Type, span: Span) -> ir.Expr:
        statements: list[ir.Let] = []
        if self._is_mixed(record):
            record = self.once("record", record, statements)
        if isinstance(record, ir.Var) and (part := self._parts.get(record.serial, {}).get(name)):
            return block(statements, read(part, span), span)
        field = ir.Field(
            record,
            name,
            (str(record.type), name) in self.shared.public_fields,
            type=t.unsized(type),
            span=span,
        )
        return block(statements, self.lengths.note(field, type), span)

    def loop(
        self, source: ir.Expr, span: Span, key: str = "key", item: str = "item", remark: str = ""
    ) -> ir.Loop:
        assert isinstance(source.type, t.Collection)
        origin = Origin(span, remark, source) if self.is_secret(source) else None
        return ir.Loop(
            self.variable(key, source.type.key, span, None),
            self.variable(item, self.lengths.item(source), span, origin),
            source,
            span=span,
        )

    def map(self, source: ir.Expr, change: Callable[[ir.Expr], ir.Expr]) -> ir.Expr:
        loop = self.loop(source, span_of(source))
        return collect(loop, change(loop.item), span_of(source))

    def _is_mixed(self, value: ir.Expr) -> bool:
        if not (isinstance(value.type, t.Named) and self.is_secret(value)):
            return False
        while isinstance(value, ir.Block):
            value = value.result
        if isinstance(value, ir.MakeRecord):
            return any(map(self._is_worth_keeping, value.values))
        return isinstance(value, ir.Var) and value.serial in self._parts

    def _is_worth_keeping(self, part: ir.Expr) -> bool:
        return self._is_mixed(part) if part.is_secret else not t.always_public(part.type)

    def _split(
        self, name: str, record: ir.Expr, statements: list[ir.Let], statement: Span
    ) -> tuple[ir.Expr, dict[str, ir.Var]]:
        if isinstance(record, ir.Var):
            return record, self._parts[record.serial]
        assert isinstance(record, ir.MakeRecord) and isinstance(record.type, t.Named)
        parts, values = {}, []
        for (field, type), value in zip(
            self.shared.fields[record.type.name].items(), record.values, strict=True
        ):
            # All are bound, to keep their order: what `reveal` gives depends on the checks before it.
            part = self.bind(f"{name}_{field}", value, statements, sound(type), statement)
            if self._is_worth_keeping(part):
                parts[field] = part
            values.append(part)
        return ir.MakeRecord(tuple(values), type=record.type, span=record.span), parts
