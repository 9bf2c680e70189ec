"""Translates algorithms, functions and tests, and the calls between them.

Each body is first translated alone, with a stand-in for the result of every helper. That finds each
mistake once, and measures the body, so that nothing is inlined until it is known to fit the limits.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.diagnostics import SpecError, error
from pairc.ir.program import Oracle
from pairc.ir.source import Span
from pairc.semantics.arguments import Arguments
from pairc.semantics.bindings import Binder, block
from pairc.semantics.builtins import BUILTINS
from pairc.semantics.labels import LabelPrefix, Site, call_sites
from pairc.semantics.limits import Inlining
from pairc.semantics.modules import Formal, Module, Routine
from pairc.semantics.problems import sound, suggestion
from pairc.semantics.secrecy import Origin
from pairc.semantics.statements import Statements
from pairc.syntax import tree

_NO_FUNCTIONS = {
    "either": "`either` stands in a `game` itself; pass its value to whatever needs it",
    **dict.fromkeys(
        ["reverse", "reversed"], "a list backwards is `[a[len(a) - 1 - i] for i in range(len(a))]`"
    ),
    **dict.fromkeys(
        ["zip", "enumerate"], "`for i, x in a` also gives the index, as in `[x * b[i] for i, x in a]`"
    ),
}


@dataclass
class Translation:
    """The work on one outermost body. Unless it `inlines`, it notes its calls of helpers in `deferred`."""

    binder: Binder
    sites: dict[tree.Body, dict[tree.Call, Site]]
    inlines: bool
    tested: Module | None = None
    deferred: list[Inlining] = field(default_factory=list)

    def routine(self, routine: Routine) -> tuple[list[ir.Var], ir.Block]:
        """Its parameters, and its body."""
        parameters = [self._parameter(routine, formal) for formal in routine.parameters]
        statements: list[ir.Let] = []
        result = self.run(routine, parameters, LabelPrefix(routine.name), statements)
        body = ir.Block(tuple(statements), result, type=result.type, span=routine.syntax.body.span)
        return [sound(parameter) for parameter in parameters], body

    def run(
        self, routine: Routine, parameters: list[ir.Var | None], prefix: LabelPrefix, statements: list[ir.Let]
    ) -> ir.Expr:
        body = Body(self, routine.module, routine.syntax.body, routine, prefix)
        for formal, parameter in zip(routine.parameters, parameters, strict=True):
            body.scope.define(formal.name, parameter)
        return body.run(routine.syntax.body, routine, statements)

    def _parameter(self, routine: Routine, formal: Formal) -> ir.Var | None:
        if formal.type is None:
            return None
        name, record, origin = formal.name, self.binder.shared.record_in(formal.type), None
        if record and record.kind != "part":
            if record.secret:
                advice = "if anyone may know it, mark its field `public`, or publish it with `reveal(...)`"
                origin = Origin(name.span, f"`{record.name}` is a secret {record.kind}", help=advice)
        elif routine.syntax.is_algorithm and not formal.public:
            advice = f"if anyone may know it, declare `public {name.text}: {formal.type}`"
            origin = Origin(name.span, "parameters are secret by default", help=advice)
        return self.binder.variable(name.text, formal.type, name.span, origin)


class Body(Statements):
    def __init__(
        self, work: Translation, module: Module, body: tree.Body, routine: Routine | None, prefix: LabelPrefix
    ) -> None:
        super().__init__(work.binder, module, body, prefix)
        if body not in work.sites:
            work.sites[body] = call_sites(body)
        self._work, self._routine, self._sites = work, routine, work.sites[body]

    def call(
        self, node: tree.Call | tree.Using, hint: t.Type | None, beforehand: list[ir.Let] | None = None
    ) -> ir.Expr:
        call = node.call if isinstance(node, tree.Using) else node
        callee = self.module.callee(call, self._routine)
        if callee is None and call.callee.text not in BUILTINS:
            raise self._unknown(call.callee)
        args = Arguments(self, call, self.prefix.then(self._sites[call].step), hint, beforehand)
        statements: list[ir.Let] = []
        if isinstance(node, tree.Using):
            if not (isinstance(callee, Routine) or (callee is None and args.name == "share")):
                raise error(f"`{args.name}` samples nothing, so `using` has no meaning for it", node.span)
            seed = self.binder.bind("seed", args.outside(self._seed(node.seed)), statements, t.SEED)
            # Two specs may each have a routine of this name, and one seed must not give them one secret.
            step = f"{callee.module.name}.{args.name}" if isinstance(callee, Routine) else args.name
            args.prefix = LabelPrefix(step, seed=seed)
        if isinstance(callee, Routine):
            return self._call_routine(callee, args, statements, node.span)
        return block(statements, _hash(callee, args) if callee else BUILTINS[args.name](args), node.span)

    def _seed(self, node: tree.Expr) -> ir.Expr:
        if isinstance(node, tree.Chain) and node.operators[0] in ("==", "!="):
            advice = "`using` binds loosest, so put the call in parentheses: `(f(x) using seed) == y`"
            raise error("the seed after `using` is this whole comparison", node.span, help=advice)
        return self.expect(node, t.SEED, "the seed after `using`")

    def _call_routine(
        self, callee: Routine, args: Arguments, statements: list[ir.Let], span: Span
    ) -> ir.Expr:
        work, formals = self._work, callee.parameters
        args.need(len(formals), ", ".join(f"{formal.name.text}: {sound(formal.type)}" for formal in formals))
        values = [args.expect(at, sound(formal.type), formal.name.text) for at, formal in enumerate(formals)]
        declared = sound(callee.result)
        type = t.unsized(declared)
        if callee.module is work.tested and callee.syntax.is_algorithm and not args.prefix.seed:
            call = ir.Call(callee.name, tuple(values), args.prefix.sample(t.SEED, span), type=type, span=span)
            return self.binder.lengths.note(call, declared)
        parameters: list[ir.Var | None] = []
        for formal, value in zip(formals, values, strict=True):
            name = formal.name.text
            if formal.public:
                self.binder.need_public(value, f"`{name}` of `{callee.name}` is public")
            origin = Origin(value.span, f"a secret is passed as `{name}` of `{callee.name}`")
            parameters.append(self.binder.bind(name, value, statements, formal.type, span, origin))
        if work.inlines:
            result = self._as_declared(
                work.run(callee, parameters, args.prefix, statements), type, statements
            )
        else:
            work.deferred.append(Inlining(callee.syntax, self._sites[args.call].depth, span))
            result = self.binder.variable("result", type, span, None)
        return self.binder.lengths.note(ir.Block(tuple(statements), result, type=type, span=span), declared)

    def _as_declared(self, result: ir.Expr, type: t.Type, statements: list[ir.Let]) -> ir.Expr:
        """A variable of the declared type pins a `G` to the group that the helper names."""
        if result.type == type:
            return result
        if isinstance(result, ir.MakeRecord) and isinstance(type, t.Tuple):
            pairs = zip(result.values, type.items, strict=True)
            values = tuple(self.binder.bind("result", value, statements, item) for value, item in pairs)
            return ir.MakeRecord(values, type=type, span=result.span)
        return self.binder.bind("result", result, statements, type)

    def _unknown(self, name: tree.Name) -> SpecError:
        advice = suggestion(name.text, [*self.module.callable_names(), *BUILTINS])
        if name.text in self.module.records:
            advice = f"a record is built with braces: `{name.text} {{ field: value }}`"
        elif owner := next((used for used in self.module.used.values() if name.text in used.callables), None):
            advice = f"`use` brings in the algorithms of {owner.name}, but not its functions"
        elif name.text in _NO_FUNCTIONS:
            advice = _NO_FUNCTIONS[name.text]
        elif not advice and name.text.startswith("H"):
            advice = f"declare a hash first, as in `hash {name.text}(Bytes) -> Zr`"
        return error(f"there is no function `{name.text}`", name.span, help=advice)


def _hash(oracle: Oracle, args: Arguments) -> ir.Expr:
    args.need(len(oracle.parameters), ", ".join(map(str, oracle.parameters)))
    values = tuple([args.expect(at, type) for at, type in enumerate(oracle.parameters)])
    return ir.Hash(oracle.name, values, type=oracle.result, span=args.span)
