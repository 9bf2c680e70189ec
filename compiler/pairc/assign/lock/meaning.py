"""What an algorithm computes, as its value at one generic point: "Meanings" in docs/formats/projects.md.

Every value is a number modulo a prime, and a group element is its logarithm. Arithmetic is carried out, so
formulas that are equal as polynomials get one number. Every other operation is a hash of its notation and
operands. The names of samples tell them apart. Other names, layout and the order of statements play no part,
and neither do tests or the optimiser.

Users' lock files hold these numbers, so they are permanent.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from math import prod

from pairc.ir import nodes as n
from pairc.ir.ops import DECODINGS, ENCODINGS, Op, Status
from pairc.ir.program import Algorithm, Program
from pairc.ir.source import Span
from pairc.ir.types import BOOL, G, Named, Set, Tuple, Type, unsized

_PRIME = (1 << 128) - 159
_REFUSALS = {Status.REJECTED, Status.NOT_AUTHORISED}


@dataclass(frozen=True)
class Meaning:
    results: dict[str, str]
    """By their names, as `return`, `return.c1` or `return.0.h`."""
    checks: list[str]
    """Each condition under which a call is refused."""
    hashes: dict[str, list[str]]
    """The calls of each hash. They only help to say what has changed."""
    spans: dict[str, Span] = field(default_factory=dict, compare=False)
    """Where each of these is computed."""


def meaning_of(
    program: Program, algorithm: Algorithm, hash_bits: int = 128, old_names: Mapping[str, str] | None = None
) -> Meaning:
    """`program` has its interface assigned, and its bodies as they were written. `old_names` gives samples,
    by their labels, the names that they once had."""
    run = _GenericCall(program, algorithm, hash_bits, old_names or {})
    result = run.value(algorithm.body)
    spans = {}

    def noted(value: int, *more: object) -> str:
        text = f"{_opaque(value, *more):032x}"[-16:]
        if span := run.spans.get(value):
            spans[text] = span
        return text

    results = {
        name: noted(value, _kind(type)) for name, value, type in run.parts("return", result, algorithm.result)
    }
    hashes = {name: sorted(map(noted, calls)) for name, calls in run.hashes.items()}
    return Meaning(results, sorted(map(noted, run.checks)), hashes, spans)


def sample_name(label: str) -> str:
    return label.rpartition("/")[2]


def _opaque(*parts: object) -> int:
    return int.from_bytes(sha256(" ".join(map(str, parts)).encode()).digest()) % _PRIME


def _kind(type: Type) -> str:
    return re.sub(r"\[\d+\]| ", "", str(unsized(type)))


class _GenericCall:
    def __init__(
        self, program: Program, algorithm: Algorithm, hash_bits: int, old_names: Mapping[str, str]
    ) -> None:
        self.checks: set[int] = set()
        self.hashes: dict[str, set[int]] = {}
        self.spans: dict[int, Span] = {}
        self._program, self._hash_bits, self._old_names = program, hash_bits, old_names
        self._variables: dict[n.Var, int] = {}
        self._fields: dict[int, dict[str | int, int]] = {}
        self._conjuncts: dict[int, tuple[int, int]] = {}
        self._ranks: list[dict[str, dict[str, int]]] = [{}]
        """Of the labels with each name. A check ranks its samples apart, so a new one disturbs no other."""
        self._reached = 1
        """Whether the expression at hand is evaluated at all, and in which loops."""
        self._depth = 0

        # By rank among those of one type, so that a parameter which only a new check reads changes nothing.
        earlier: list[str] = []
        for parameter in algorithm.parameters:
            kind = _kind(parameter.type)
            self._variables[parameter.var] = _opaque("parameter", kind, earlier.count(kind))
            earlier.append(kind)

    def parts(self, name: str, value: int, type: Type) -> Iterator[tuple[str, int, Type]]:
        if isinstance(type, Tuple):
            for index, item in enumerate(type.items):
                yield from self.parts(f"{name}.{index}", self._field(value, index), item)
        elif isinstance(type, Named):
            for each in self._program.records[type.name].fields:
                yield f"{name}.{each.name}", self._field(value, each.name), each.type
        else:
            yield name, value, type

    def value(self, node: n.Expr) -> int:
        value = self._value(node) % _PRIME
        known, own = self.spans.get(value), self._program.source
        if node.span and (not known or (known.source is not own and node.span.source is own)):
            self.spans[value] = node.span
        return value

    def _value(self, node: n.Expr) -> int:
        value = self.value
        match node:
            case n.Var():
                return self._variables[node]
            case n.Const(constant):
                return _opaque("bytes", constant.hex()) if isinstance(constant, bytes) else int(constant)
            case n.Identity():
                return 0
            case n.Generator():
                return 1
            case n.Mul(factors):
                return sum(map(value, factors))
            case n.Inv(element):
                return -value(element)
            case n.Pow(a, b) | n.Pair(a, b):
                return value(a) * value(b)
            case n.Equal(left, right):
                return _opaque("==", pow(value(left) - value(right), 2, _PRIME))
            case n.Apply(_, args):
                return self._applied(node, [value(arg) for arg in args])
            case n.Hash(name, args):
                return self._hash(name, [value(arg) for arg in args])
            case n.Sample():
                return self._sample(node)
            case n.MakeRecord(values):
                return self._record(node.type, [value(each) for each in values])
            case n.Field(record, name):
                return self._field(value(record), name)
            case n.If(condition, then, otherwise):
                holds = value(condition)
                return self._chosen(holds, self._if(holds, then), self._if(1 - holds, otherwise), node.type)
            case n.Collect(loop, body) | n.Prod(loop, body) | n.Each(loop, body):
                return self._repeated(loop, body, "prod" if isinstance(node, n.Prod) else "for")
            case n.Fold(loop, body) | n.Scan(loop, body):
                return self._carried(loop, body, "fold" if isinstance(node, n.Fold) else "scan")
            case n.Require(condition):
                self._require(value(condition))
                return 0
            case n.Block(statements, result):
                for let in statements:
                    if let.var:
                        self._variables[let.var] = value(let.value)
                    else:
                        self._ranks.append({})
                        value(let.value)
                        self._ranks.pop()
                return value(result)
        raise TypeError(f"no generic value for {type(node).__name__}")

    def _applied(self, node: n.Apply, args: list[int]) -> int:
        match node.op, args:
            case Op.ZR_ADD | Op.INT_ADD, (a, b):
                return a + b
            case Op.ZR_SUB | Op.INT_SUB, (a, b):
                return a - b
            case Op.ZR_MUL | Op.INT_MUL, _:
                return prod(args)
            case Op.ZR_NEG, (a,):
                return -a
            case Op.ZR_INVERT, (a,):
                return pow(a, _PRIME - 2, _PRIME)
            case Op.ZR_POWER, (a, _):
                return self._power(a, node.args[1], args[1])
            case Op.ZR_OF_INT | Op.FIT | Op.REVEAL, (a,):
                return a
            case Op.NOT, (a,):
                return 1 - a
            case Op.AND, (a, b):
                return self._chosen(a, b, 0, BOOL)
            case Op.OR, (a, b):
                return self._chosen(a, 1, b, BOOL)
            case Op.SELECT, (holds, a, b):
                return self._chosen(holds, a, b, node.type)
            case Op.XOR | Op.SET, _:
                result = _opaque(node.op.notation, *sorted(args))
            case op, _ if op in ENCODINGS + DECODINGS:
                type = node.args[0].type if op in ENCODINGS else node.type
                result = _opaque(node.op.notation, self._program.encoded_group if type is G else type, *args)
            case _:
                result = _opaque(node.op.notation, *args)
        if _REFUSALS.intersection(node.op.fails):
            self.checks.add(result)
        return result

    @staticmethod
    def _power(base: int, written: n.Expr, exponent: int) -> int:
        if isinstance(written, n.Const) and base:
            return pow(base, int(written.value), _PRIME)
        return _opaque("^", base, exponent)

    def _hash(self, name: str, args: list[int]) -> int:
        oracle = self._program.oracles[name]
        tag = oracle.domain.hex() if oracle.domain else f"{oracle.scheme}.{name}"
        function = oracle.unusual_function(self._hash_bits)
        result = _opaque("hash", *function, tag, *map(unsized, oracle.parameters), oracle.result, *args)
        self.hashes.setdefault(name, set()).add(result)
        return result

    def _sample(self, node: n.Sample) -> int:
        keys = [self.value(key) for key in node.keys]
        if node.seed:
            return _opaque("using", self.value(node.seed), node.label, node.type, *keys)
        # The call's own seed is never seen again, so it matters only which samples are the same.
        name = self._old_names.get(node.label) or sample_name(node.label)
        ranks = self._ranks[-1].setdefault(name, {})
        rank = ranks.setdefault(node.label, len(ranks))
        return _opaque("sample", name, len(self._ranks), rank, node.type, *keys)

    def _record(self, type: Type, values: list[int]) -> int:
        record = _opaque("record", *values)
        fields = self._program.records[type.name].fields if isinstance(type, Named) else None
        names = [each.name for each in fields] if fields else range(len(values))
        self._fields.setdefault(record, {}).update(zip(names, values, strict=True))
        return record

    def _field(self, record: int, name: str | int) -> int:
        known = self._fields.get(record, {}).get(name)
        return _opaque("field", record, name) if known is None else known

    def _if(self, holds: int, branch: n.Expr) -> int:
        outer, self._reached = self._reached, self._reached * holds % _PRIME
        value = self.value(branch)
        self._reached = outer
        return value

    def _chosen(self, holds: int, then: int, otherwise: int, type: Type) -> int:
        value = (holds * then + (1 - holds) * otherwise) % _PRIME
        if type is BOOL and not otherwise and value not in (holds, then):
            self._conjuncts.setdefault(value, (holds, then))
        return value

    def _repeated(self, loop: n.Loop, body: n.Expr, how: str) -> int:
        """One iteration, whose key is as generic as a parameter, stands for all."""
        source, outer = self.value(loop.source), self._reached
        key = _opaque("key", self._depth)
        item = key if isinstance(loop.source.type, Set) else _opaque(Op.INDEX.notation, source, key)
        self._variables[loop.key], self._variables[loop.item] = key, item
        self._depth, self._reached = self._depth + 1, outer * _opaque("in", key, source) % _PRIME
        holds = self.value(loop.condition) if loop.condition else 1
        each = self._if(holds, body)
        self._depth, self._reached = self._depth - 1, outer
        return source if (how, holds, each) == ("for", 1, item) else _opaque(how, key, source, holds, each)

    def _carried(self, loop: n.Carry, body: n.Expr, how: str) -> int:
        """The state is generic too. What a check in the loop sees depends on the start and on the step."""
        start, outer = self.value(loop.start), self.checks
        self._variables[loop.state], self.checks = _opaque("state", self._depth), set()
        whole = _opaque("from", start, self._repeated(loop, body, "step"))
        for check in self.checks:
            outer.add(carried := _opaque("while", whole, check))
            if span := self.spans.get(check):
                self.spans[carried] = span
        self.checks = outer
        return _opaque(how, whole)

    def _require(self, condition: int) -> None:
        """Each side of an `and` is a check of its own, so that another may join them."""
        pending, seen = [condition], {condition}
        for each in pending:
            if parts := self._conjuncts.get(each):
                pending += set(parts) - seen
                seen.update(parts)
            elif each != 1:
                self.checks.add(check := _opaque("require", self._reached, each))
                if span := self.spans.get(each):
                    self.spans[check] = span
