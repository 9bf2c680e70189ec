"""Turns the statements of one body into a block."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.build import unwrapped
from pairc.ir.diagnostics import error
from pairc.ir.ops import Op
from pairc.ir.source import Span
from pairc.semantics.bindings import apply, block, collect, span_of
from pairc.semantics.conversions import components, describe
from pairc.semantics.expressions import Expressions
from pairc.semantics.gathering import column
from pairc.semantics.labels import LabelPrefix
from pairc.semantics.limits import MAX_MESSAGE_BYTES
from pairc.semantics.modules import Routine
from pairc.semantics.problems import AlreadyReported, count, quote, sound
from pairc.semantics.scope import UNUSED
from pairc.semantics.secrecy import Origin
from pairc.semantics.written_types import as_array
from pairc.syntax import tree


class Statements(Expressions):
    @abstractmethod
    def call(
        self, node: tree.Call | tree.Using, hint: t.Type | None, beforehand: list[ir.Let] | None = None
    ) -> ir.Expr: ...

    def run(self, body: tree.Body, routine: Routine | None, statements: list[ir.Let]) -> ir.Expr:
        """Appends to `statements`, and gives the result. Without a `routine` it is a test."""
        last = body.statements[-1] if body.statements else None
        ending = last if routine and isinstance(last, tree.Return) else None
        for statement in body.statements[:-1] if ending else body.statements:
            names = statement.names if isinstance(statement, tree.Bind | tree.Draw) else ()
            variables: Sequence[ir.Var | None] = [None] * len(names)
            with self.module.shared.problems.caught():
                variables = self._statement(statement, routine, statements)
            for name, variable in zip(names, variables, strict=True):
                self.scope.define(name, variable)
        end = ending.span if ending else Span(body.span.source, body.span.end - 1, body.span.end)
        if routine and ending and ending.value:
            return self._result(ending.value, routine)
        returns = any(isinstance(statement, tree.Return) for statement in body.statements)
        if routine and sound(routine.result) != t.NOTHING:
            if returns and not ending:
                raise AlreadyReported
            message = f"`{routine.name}` must return {describe(sound(routine.result))}"
            raise error(message, end, help="end it with `return ...`")
        return ir.MakeRecord((), type=t.NOTHING, span=end)

    def _result(self, node: tree.Expr, routine: Routine) -> ir.Expr:
        if routine.result != t.NOTHING:
            return self.expect(node, sound(routine.result), f"the result of `{routine.name}`")
        result = self.results(node)
        if result.type != t.NOTHING:
            advice = f"write `-> {result.type}` after its parameters"
            raise error(f"`{routine.name}` does not declare a result", node.span, help=advice)
        return result

    def _statement(
        self, node: tree.Statement, routine: Routine | None, statements: list[ir.Let]
    ) -> list[ir.Var]:
        """Gives the variables that it binds."""
        span = node.span
        if routine and isinstance(node, tree.Assert | tree.AssertFails):
            raise error("`assert` is for tests", span, help="`require` fails a call unless a condition holds")
        match node:
            case tree.Bind():
                return self._name(node, self._values(node, statements), statements)
            case tree.Draw():
                return self._name(node, self._samples(node, statements), statements)
            case tree.Perform(_, call, clauses):
                effect = self._for_each(clauses, span, lambda: self.call(call, None))
            case tree.Require(_, _, clauses):
                effect = self._for_each(clauses, span, lambda: self._require(node))
            case tree.Assert(_, condition, clauses):
                effect = self._for_each(clauses, span, lambda: self._assert(condition, span))
            case tree.AssertFails(_, call, clauses):
                effect = self._for_each(clauses, span, lambda: self._fails(call, span))
                effect = unwrapped(effect, statements)
            case _:
                raise error(
                    "`return` must be the last statement" if routine else "a test returns nothing", span
                )
        statements.append(ir.Let(None, effect, span=span))
        return []

    def _for_each(self, clauses: Sequence[tree.Clause], span: Span, body: Callable[[], ir.Expr]) -> ir.Expr:
        return self.repeat(
            clauses, body, lambda loop, inner, _: ir.Each(loop, inner, type=t.NOTHING, span=span), span
        )

    def _require(self, node: tree.Require) -> ir.Expr:
        condition = self.expect(node.condition, t.BOOL, "a condition")
        message = _message(node.message) if node.message else ""
        if message and node.span.source is self.module.shared.main:
            advice = "or drop the message: a call must not tell which of its secret checks failed"
            self.binder.need_public(condition, "a `require` with a message needs a public condition", advice)
        # A used spec cannot know what its callers keep secret.
        shown = "" if self.binder.is_secret(condition) else message
        return ir.Require(condition, shown, type=t.NOTHING, span=node.span)

    def _assert(self, condition: tree.Expr, span: Span) -> ir.Expr:
        return ir.Assert(self.expect(condition, t.BOOL, "a condition"), type=t.NOTHING, span=span)

    def _fails(self, call: tree.Call | tree.Using, span: Span) -> ir.Expr:
        arguments: list[ir.Let] = []
        fails = ir.Fails(self.call(call, None, arguments), type=t.BOOL, span=call.span)
        bound = [ir.Let(let.var, let.value, span=span) for let in arguments]
        return block(bound, ir.Assert(fails, type=t.NOTHING, span=span), span)

    def _name(
        self, node: tree.Bind | tree.Draw, values: Sequence[ir.Expr], statements: list[ir.Let]
    ) -> list[ir.Var]:
        variables = []
        for name, value in zip(node.names, values, strict=True):
            if name.text in self.module.constants:
                raise error(f"`{name.text}` is a constant", name.span, help="every name is bound once")
            if _depth(value.type) > tree.MAX_NESTING:
                message = (
                    f"the type of `{name.text}` is nested more deeply than the limit of {tree.MAX_NESTING}"
                )
                raise error(message, name.span)
            origin = Origin(name.span, f"`{name.text}` is computed from a secret")
            text = "unused" if name.text == UNUSED else name.text
            variables.append(self.binder.bind(text, value, statements, None, node.span, origin))
        return variables

    def _values(self, node: tree.Bind, statements: list[ir.Let]) -> Sequence[ir.Expr]:
        """One for each name."""
        if len(node.names) == 1:
            return [self.value(node.value)]
        written = tree.bare(node.value)
        if isinstance(written, tree.Comprehension):
            value = self.repeat([written.clause], lambda: self.results(written.body), collect, written.span)
        else:
            value = self.results(written)
        each = value.type.item if isinstance(value.type, t.Collection) else value.type
        given = len(each.items) if isinstance(each, t.Tuple) else 1
        if given != len(node.names):
            message = f"{count(len(node.names), 'name')} stand left of `=`, but {quote(written.span)} gives"
            is_list = isinstance(value.type, t.List) and not isinstance(written, tree.Comprehension)
            advice = "a list is not unpacked: write `u, v = s[0], s[1]`" if is_list else ""
            raise error(f"{message} {count(given, 'value')}", written.span, help=advice)
        assert isinstance(each, t.Tuple)
        if isinstance(value.type, t.Tuple):
            return components(self.binder, unwrapped(value, statements), statements)
        rows = self.binder.bind("results", value, statements, None, node.span)
        return [column(self.binder, rows, at) for at in range(given)]

    def _samples(self, node: tree.Draw, statements: list[ir.Let]) -> Sequence[ir.Expr]:
        (type, sizes), span = as_array(node.type) or (self.scope.type(node.type), ()), node.span
        if not (type is t.ZR or isinstance(type, t.Group) or (isinstance(type, t.Bytes) and type.length)):
            advice = "a sample is Zr, a group or Bytes[n]; several are drawn by `r <- Zr[n]`, or with a `for`"
            raise error(f"{type} cannot be sampled", node.type.span, help=advice)
        if unnamed := next((name for name in node.names if name.text == UNUSED), None):
            raise error("a sample needs a name", unnamed.span)
        if len(node.names) == 1 or sizes or not node.clauses:
            return [self._repeated_sample(name, type, sizes, node) for name in node.names]
        # The clauses are evaluated once, into a collection that has the right keys.
        first, *others = node.clauses
        shape = self.repeat(node.clauses, lambda: self.prefix.keys[-1], collect, span)
        assert isinstance(shape, ir.Collect)
        shape = self.binder.once(
            "shape", shape if others or first.condition else shape.loop.source, statements
        )
        return [self._sample_like(shape, len(node.clauses), self.prefix, name, type) for name in node.names]

    def _repeated_sample(
        self, name: tree.Name, type: t.Type, sizes: Sequence[tree.Expr], node: tree.Draw
    ) -> ir.Expr:
        """`A <- Zr[m, n]` draws what `A <- Zr for i in range(m) for j in range(n)` does."""

        def entries(prefix: LabelPrefix, lengths: Sequence[ir.Expr]) -> ir.Expr:
            if not lengths:
                return _sample(prefix, name, type)
            loop = self.binder.loop(apply(Op.RANGE, t.List(t.INT), node.span, lengths[0]), node.span)
            return collect(loop, entries(prefix.in_loop(loop.key), lengths[1:]), node.span)

        return self.repeat(
            node.clauses, lambda: entries(self.prefix, [*map(self.size, sizes)]), collect, node.span
        )

    def _sample_like(
        self, shape: ir.Expr, depth: int, prefix: LabelPrefix, name: tree.Name, type: t.Type
    ) -> ir.Expr:
        if not depth:
            return _sample(prefix, name, type)
        loop = self.binder.loop(shape, span_of(shape))
        return collect(
            loop, self._sample_like(loop.item, depth - 1, prefix.in_loop(loop.key), name, type), name.span
        )


def _message(literal: tree.Literal) -> str:
    assert isinstance(literal.value, bytes)
    text = literal.value.decode(errors="surrogateescape")
    if not (text.strip() and text.isprintable() and len(literal.value) <= MAX_MESSAGE_BYTES):
        raise error(f"a message is one line of text, of 1 to {MAX_MESSAGE_BYTES} bytes", literal.span)
    return text


def _sample(prefix: LabelPrefix, name: tree.Name, type: t.Type) -> ir.Expr:
    prefix, span = prefix.then(name.text), name.span
    if isinstance(type, t.Group):
        return ir.Pow(ir.Generator(type=type, span=span), prefix.sample(t.ZR, span), type=type, span=span)
    return prefix.sample(type, span)


def _depth(type: t.Type) -> int:
    return 1 + _depth(type.item) if isinstance(type, t.Collection) else 0
