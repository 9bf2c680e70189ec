"""The names of values inside one body."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.diagnostics import SpecError, error
from pairc.ir.scope import duplicate
from pairc.ir.source import Span
from pairc.semantics import constants
from pairc.semantics.matrices import TRANSPOSING
from pairc.semantics.modules import Module
from pairc.semantics.operators import number
from pairc.semantics.problems import sound, suggestion, twice
from pairc.semantics.written_types import SIMPLE, read_type
from pairc.syntax import tree

UNUSED = "_"


Local = ir.Expr | tree.ListOf | tree.SetOf
"""An atom, or the empty collection that starts a fold whose type is still to be found."""


class Scope:
    """A name means a value, the size of a test, or None if its definition has a mistake."""

    def __init__(self, module: Module, body: tree.Body) -> None:
        self._module, self._body = module, body
        self._meanings: dict[str, Local | int | None] = {}
        self._places: dict[str, Span] = {}

    def define(self, name: tree.Name, meaning: ir.Var | int | None) -> None:
        if name.text == UNUSED:
            return
        if first := self._places.get(name.text):
            advice = f"every name is bound once; call this one `{name.text}'`, for example"
            self._module.shared.problems.add(
                twice(f"`{name.text}` is already bound", name.span, first, advice)
            )
            meaning = None
        self._meanings[name.text] = meaning
        self._places.setdefault(name.text, name.span)

    @contextmanager
    def locally(self, meanings: Mapping[str, Local]) -> Iterator[None]:
        """The names of a `for` clause, which hide any others."""
        hidden = {name: self._meanings[name] for name in meanings if name in self._meanings}
        self._meanings.update(meanings)
        try:
            yield
        finally:
            for name in meanings:
                del self._meanings[name]
            self._meanings.update(hidden)

    def untyped(self, node: tree.Expr) -> tree.ListOf | tree.SetOf | None:
        """The empty collection that it names, if it does."""
        meaning = self._meanings.get(node.text) if isinstance(node, tree.Name) else None
        return meaning if isinstance(meaning, tree.Expr) else None

    def value(self, name: tree.Name) -> ir.Expr:
        if name.text in self._meanings:
            meaning = sound(self._meanings[name.text])
            assert not isinstance(meaning, tree.Expr)
            return (
                number(meaning, name.span) if isinstance(meaning, int) else replace(meaning, span=name.span)
            )
        if owner := self._module.owner_of_constant(name):
            constant = sound(owner.constants[name.text])
            if isinstance(constant, int):
                return number(constant, name.span)
            return replace(duplicate(constant), span=name.span)
        raise self._unknown(name)

    def type(self, node: tree.Expr) -> t.Type:
        return read_type(node, self._module.records, self._constant)

    def known(self, node: tree.Expr) -> int | None:
        """Its value, if a type could have it for a size, and it calls nothing that a spec declares."""
        callees = {part.callee.text for part, _ in tree.walk(node) if isinstance(part, tree.Call)}
        if not callees.isdisjoint(self._module.callable_names()):
            return None
        try:
            return constants.evaluate(node, self._constant)
        except SpecError:
            return None

    def _constant(self, name: tree.Name) -> int:
        if name.text not in self._meanings:
            return self._module.constant(name)
        meaning = sound(self._meanings[name.text])
        if not isinstance(meaning, int):
            advice = "a type may use a `const`, or a size of its test"
            raise error(f"`{name.text}` is not known at compile time", name.span, help=advice)
        return meaning

    def _unknown(self, name: tree.Name) -> SpecError:
        return error(f"nothing is named `{name.text}` here", name.span, help=self._advice(name.text))

    def _advice(self, name: str) -> str:
        shared = self._module.shared
        for statement in self._body.statements:
            if isinstance(statement, tree.Bind | tree.Draw) and any(n.text == name for n in statement.names):
                return f"it is bound on line {statement.span.line}, and can be used only after that"
        if any(
            isinstance(each, tree.Constant) and each.name.text == name
            for each in self._module.spec.declarations
        ):
            return "a constant follows the constants that it reads"
        for holder, meaning in self._meanings.items():
            type = meaning.type if isinstance(meaning, ir.Var) else None
            if isinstance(type, t.Named) and name in shared.fields[type.name]:
                return f"did you mean `{holder}.{name}`?"
        if name in SIMPLE or name in self._module.records:
            return f"`{name}` is a type" + (f"; a sample is written `x <- {name}`" if name in SIMPLE else "")
        if name in self._module.callables:
            return f"`{name}` is a function: call it, as in `{name}(...)`"
        if name == "T":
            return TRANSPOSING
        otherwise = "a group's standard generator is `generator(G)`" if name in ("g", "g1", "g2") else ""
        return suggestion(name, [*self._meanings, *self._module.constants, "true", "false"], otherwise)
