"""A project's example program: the calls that one of the spec's tests makes, through the header alone.

The interpreter works out whatever is known before any call. A statement that computes on a call's
result is left out, with all that depends on it, so what remains succeeds whenever the test does.
An algorithm that this leaves uncalled is then called once, with arguments from a run of the whole test.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from pairc.emit.caller import Caller, Inexpressible, Variable
from pairc.emit.rendering import file_names, render
from pairc.emit.signatures import results_of
from pairc.evaluate import Environment, Exponents, Failure, Interpreter, RealCurve, Value
from pairc.evaluate.failures import FalseAssertion
from pairc.evaluate.values import entries
from pairc.ir import nodes as n
from pairc.ir.diagnostics import SpecError
from pairc.ir.names import ascii_name
from pairc.ir.ops import DECODINGS, Op
from pairc.ir.types import BOOL, NOTHING, ZR, Bytes, Collection, Named, Tuple
from pairc.lower.compilation import Compilation

_BLIND_TO_ITEMS = (Op.LIST, Op.COUNT, Op.KEYS, Op.SUBLIST, Op.JOIN, Op.ENTRY, Op.INDEX)
_MOST_REPLAYED = 1000
"""Powers, pairings and hashes that a replay may compute. In Python each takes milliseconds."""


def example_program(compilation: Compilation) -> str:
    for test, body in _candidates(compilation):
        walk = _Walk(compilation)
        for find_calls in (walk.follow, walk.replay_the_rest):
            with suppress(Inexpressible, Failure, FalseAssertion, SpecError):
                find_calls(body)
        if walk.called:
            source = test
            break
    else:
        source, walk = "", _Walk(compilation)
    walk.store_and_load()
    return render("example.c.j2", compilation, test=source, lines=walk.caller.finish())


def _candidates(compilation: Compilation) -> Iterator[tuple[str, n.Expr]]:
    """The best first. The last calls each algorithm that needs no argument."""
    program, nothing = compilation.written, n.MakeRecord((), type=NOTHING)
    yield from ((name, test.body) for name, test in program.tests.items())
    plain = (each for each in program.algorithms.values() if not each.parameters)
    calls = tuple(n.Let(None, n.Call(each.name, (), nothing, type=each.result)) for each in plain)
    yield "", n.Block(calls, nothing, type=NOTHING)


def _meant_to_succeed(node: n.Node) -> set[str]:
    """The algorithms of such calls."""
    failing = {part for each in node.walk() if isinstance(each, n.Fails) for part in each.walk()}
    return {each.algorithm for each in node.walk() if isinstance(each, n.Call) and each not in failing}


class _Finished(Exception):
    """A replay has found all its calls, or has computed enough."""


class _Replay(Interpreter):
    """Runs a test on the real curve, and shows the first call of each wanted algorithm."""

    def __init__(
        self, walk: Interpreter, wanted: set[str], show: Callable[[str, list[Value]], Value]
    ) -> None:
        super().__init__(walk.program, RealCurve(walk.curve))
        self._wanted, self._show, self._computed = wanted, show, 0

    def evaluate(self, node: n.Expr, env: Environment) -> Value:
        self._computed += isinstance(node, n.Pow | n.Pair | n.Hash)
        if not self._wanted or self._computed > _MOST_REPLAYED:
            raise _Finished
        return isinstance(node, n.Fails) or super().evaluate(node, env)

    def call(self, algorithm_name: str, args: Sequence[Value], seed: bytes) -> Value:
        if algorithm_name in self._wanted:
            self._wanted.remove(algorithm_name)
            with suppress(Inexpressible):
                self._show(algorithm_name, list(args))
        return super().call(algorithm_name, args, seed)


class _Walk(Interpreter):
    def __init__(self, compilation: Compilation) -> None:
        super().__init__(compilation.written, Exponents(compilation.curve))
        self.caller, self.called = Caller(compilation, file_names(compilation)), set[str]()
        self._draws: dict[Variable, int] = {}
        self._records: list[Variable] = []
        self._prepared = self._has_fixed = False

    def follow(self, body: n.Expr) -> None:
        self.evaluate(body, Environment(bytes(32)))

    def replay_the_rest(self, body: n.Expr) -> None:
        """For arguments that the header cannot make, as when a test writes a proof for a mere verifier."""

        def show(name: str, args: list[Value]) -> None:
            self.caller.line("/* The test computes these arguments itself. They are from one run of it. */")
            self._call(name, args)

        with suppress(_Finished):
            _Replay(self, _meant_to_succeed(body) - self.called, show).evaluate(body, Environment(bytes(32)))

    def evaluate(self, node: n.Expr, env: Environment) -> Value:
        match node:
            case n.Var() if node in env.values:
                return env.values[node]
            case n.Block():
                for statement in node.statements:
                    self._run(statement, env)
                return self.evaluate(node.result, env)
            case n.Call(name, args):
                return self._call(name, [self.evaluate(arg, env) for arg in args])
            case n.Sample(seed=None, type=Bytes() as type):
                return self.caller.stand_in(type)
            case n.Sample(seed=None):
                self._draws[scalar := Variable(ZR)] = self._sample(node, env)
                return scalar
            case n.Pow(n.Generator(), n.Sample(seed=None)):
                return Variable(node.type)
            case n.Field(record, name):
                return self._field(self.evaluate(record, env), name)
            case n.MakeRecord(values, type=Named(name) as type):
                given = zip(self.program.records[name].fields, values, strict=True)
                inputs = [(field.name, field.type, self.evaluate(value, env)) for field, value in given]
                return self.caller.call(f"{self.caller.stem(name)}_new", [type], inputs)[0]
            case n.Assert(condition):
                return self._expect(condition, env)
            case n.Apply(_, args):
                return self._operate(node, [self.evaluate(arg, env) for arg in args], env)
            case n.Equal(left, right, compared):
                return self.equal(
                    compared, *self._fixed([self.evaluate(side, env) for side in (left, right)])
                )
            case n.If(condition, then, otherwise):
                return self.evaluate(then if self._known(condition, env) else otherwise, env)
            case n.Const() | n.MakeRecord() | n.Collect() | n.Each():
                return super().evaluate(node, env)
        raise Inexpressible

    def _run(self, statement: n.Let, env: Environment) -> None:
        try:
            value = self.evaluate(statement.value, env)
        except Inexpressible:
            if statement.var:
                env.values.pop(statement.var, None)  # an earlier round of a loop may have bound it
            return
        if statement.var:
            env.values[statement.var] = value
            if isinstance(value, Variable):
                value.stem = value.stem or statement.var.name

    def _known(self, node: n.Expr, env: Environment) -> Value:
        if isinstance(value := self.evaluate(node, env), Variable):
            raise Inexpressible
        return value

    def _rounds(self, loop: n.Loop, env: Environment) -> Iterator[Value]:
        for key, item in entries(self._known(loop.source, env)):
            env.values[loop.key], env.values[loop.item] = key, item
            if loop.condition is None or self._known(loop.condition, env):
                yield key

    def _operate(self, node: n.Apply, args: list[Value], env: Environment) -> Value:
        if node.op in (Op.INDEX, Op.ENTRY) and isinstance(args[0], Variable):
            return self.caller.entry(args[0], args[1])
        only_moves = node.op in _BLIND_TO_ITEMS and not any(isinstance(arg, Variable) for arg in args)
        if node.op in DECODINGS:
            raise Inexpressible
        return self._attempt(node, args if node.op is Op.LIST or only_moves else self._fixed(args), env)

    def _fixed(self, values: list[Value]) -> list[Value]:
        """To compute on. A random scalar that the program has not yet drawn becomes a literal for good."""
        literals: dict[Variable, str] = {}

        def known(value: Value) -> Value:
            match value:
                case Variable() if value in self._draws:
                    literals[value] = self.caller.item("scalar", ZR, self._draws[value])
                    if value.code in ("", literals[value]):
                        return self._draws[value]
                case dict():
                    return {key: known(part) for key, part in value.items()}
                case list() | tuple():
                    return type(value)(map(known, value))
            if isinstance(value, Variable):
                raise Inexpressible
            return value

        fixed = [known(value) for value in values]
        if literals and not self._has_fixed:
            self._has_fixed = True
            self.caller.line("/* Where the test computes on random scalars, fixed ones stand for them. */")
        for scalar, literal in literals.items():
            scalar.code = literal
        return fixed

    def _call(self, name: str, args: list[Value]) -> Value:
        algorithm = self.program.algorithms[name]
        inputs = [
            (each.var.name, each.type, arg) for each, arg in zip(algorithm.parameters, args, strict=True)
        ]
        made = self.caller.call(ascii_name(name), results_of(algorithm.result), inputs)
        self.called.add(name)
        self._records += [each for each in made if isinstance(each.type, Named)]
        if not self._prepared and (key := self._first("key")):
            self._prepared = True
            self.caller.line("/* Optional, for a key that is used often: the same results, faster. */")
            self.caller.call(f"{self.caller.stem(str(key.type))}_prepare", [], [("key", key.type, key)])
        self.caller.line("")
        return tuple(made) if isinstance(algorithm.result, Tuple) else made[0]

    def _first(self, kind: str) -> Variable | None:
        return next(
            (each for each in self._records if self.program.records[str(each.type)].kind == kind), None
        )

    def _field(self, holder: Value, name: str | int) -> Value:
        if isinstance(name, int):
            return holder[name]
        record = self.program.records[holder.type.name]
        getter = f"{record.stem}_get_{ascii_name(name)}"
        return self.caller.call(getter, [record.field(name).type], [("self", holder.type, holder)])[0]

    def _expect(self, condition: n.Expr, env: Environment) -> Value:
        match condition:
            case n.If(first, second, n.Const(False)):
                self._expect(first, env)
                self._expect(second, env)
            case n.Equal(left, right, compared):
                a, b = self.evaluate(left, env), self.evaluate(right, env)
                if isinstance(a, Variable) and not isinstance(compared, Collection):
                    self.caller.line(f"EXPECT({self.caller.same(a, b)});")
            case _:
                if isinstance(holds := self.evaluate(condition, env), Variable):
                    self.caller.line(f"EXPECT({self.caller.item('holds', BOOL, holds)});")
        return ()

    def store_and_load(self) -> None:
        """A message if there is one, and else any record."""
        if not (record := self._first("message") or next(iter(self._records), None)):
            return
        caller, stem = self.caller, self.caller.stem(str(record.type))
        function, data, size = f"{caller.prefix}_{stem}", caller.name("encoded"), caller.name("size")
        copy = caller.name("decoded")
        for line in (
            "",
            "/* To store or send a record. Decoding checks everything, so the bytes may be anyone's. */",
            f"size_t {size} = {function}_encoded_size({record.code});",
            f"uint8_t *{data} = malloc({size});",
            f"CHECK({function}_encode({data}, {size}, {record.code}));",
            f"{function} *{copy};",
            f"CHECK({function}_decode(&{copy}, {data}, {size}));",
            f'printf("{function} takes %zu bytes\\n", {size});',
            f"{function}_free({copy});",
            f"free({data});",
        ):
            caller.line(line)
