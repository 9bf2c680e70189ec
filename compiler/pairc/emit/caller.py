"""The statements of a C program that sees only a generated header, as a user would write them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pairc.emit.interface import sampled_types
from pairc.emit.signatures import Signatures
from pairc.emit.spelling import Names, declaration, string
from pairc.evaluate import Element, Form, RealCurve, RecordValue, Value, encode_value
from pairc.evaluate.values import items
from pairc.ir.names import ascii_name, snake_name
from pairc.ir.types import BOOL, BYTES, INT, POLICY, ZR, Bytes, Collection, List, Map, Named, Type
from pairc.lower.compilation import Compilation
from pairc.syntax.policy.spelling import spell_policy

_MOST_LINES = 300
_MOST_ITEMS = 100
_LONGEST_LITERAL = 4000  # C11 promises strings of 4,095 bytes
_LONGEST_UNNAMED = 64
_BYTES_TO_A_LINE = 24
_LARGEST_ON_STACK = 4096
_NAME = re.compile("\0([0-9]+)\0")
_TAKEN = ("check", "exit", "free", "malloc", "memcmp", "memcpy", "printf", "fprintf")


class Inexpressible(Exception):
    """It takes more than the header offers, or more room than an example should."""


@dataclass(eq=False)
class Variable:
    """A value that only the running program knows."""

    type: Type
    code: str = ""
    """Of the C type that it has in a collection. A random value has none until it is first used."""
    stem: str = ""
    """The spec's name for it."""

    def member(self, name: str) -> str:
        return f"{self.code[1:]}->{name}" if self.code.startswith("*") else f"{self.code}.{name}"


class Caller:
    """Any other value is one of the interpreter's, and becomes a literal."""

    def __init__(self, compilation: Compilation, outer: Names) -> None:
        self.signatures, self.prefix = Signatures(compilation.program), ascii_name(compilation.program.name)
        self._compilation, self._names = compilation, Names(_TAKEN, outer)
        self._lines: list[str] = []
        self._releases: list[str] = []
        self._declared: list[tuple[str, Variable | None]] = []
        self._arrays: dict[tuple[object, ...], str] = {}

    def line(self, text: str) -> None:
        self._lines.append(text)

    def finish(self) -> list[str]:
        """Names are chosen last, since a result is bound to the spec's name only after its call."""
        names = [self._claim(held.stem if held and held.stem else stem) for stem, held in self._declared]
        uses = Counter(_NAME.findall("".join(self._lines)))
        unused = [f"(void)\0{index}\0;" for index, count in uses.items() if count == 1]
        lines = [*self._lines, "", *unused, *reversed(self._releases)]
        return [_NAME.sub(lambda found: names[int(found[1])], line) for line in lines]

    def _claim(self, stem: str) -> str:
        # The macros of the C library are in capitals.
        stem = ascii_name(stem) if len(stem) < 3 else ascii_name(stem).lower()
        return self._names.claim(f"my_{stem}" if stem.startswith(f"{self.prefix.lower()}_") else stem)

    def stem(self, record: str) -> str:
        return self.signatures.program.records[record].stem

    def name(self, stem: str, variable: Variable | None = None) -> str:
        self._declared.append((stem, variable))
        return f"\0{len(self._declared) - 1}\0"

    def call(
        self, function: str, results: Sequence[Type], inputs: Sequence[tuple[str, Type, Value]] = ()
    ) -> list[Variable]:
        if len(self._lines) > _MOST_LINES:
            raise Inexpressible
        arguments = [text for each in inputs for text in self._arguments(*each)]
        made = [Variable(type) for type in results]
        outputs = [self._output(variable) for variable in made]
        self.line(f"CHECK({self.prefix}_{function}({', '.join(outputs + arguments)}));")
        return made

    def _output(self, variable: Variable) -> str:
        type = variable.type
        name = variable.code = self.name(
            snake_name(type.name) if isinstance(type, Named) else "result", variable
        )
        if size := self.signatures.fixed_size(type):
            self.line(f"{_storage(type)}uint8_t {name}[{size}];")
            return name
        c_type = self.signatures.item(type)[0].removeprefix("const ")
        if isinstance(type, Bytes | Collection):
            c_type, variable.code = f"{c_type} *", f"*{name}"
        self.line(f"{declaration(c_type, name)};")
        if type not in (INT, BOOL):
            free = f"{self.prefix}_{self.stem(type.name)}_free" if isinstance(type, Named) else "pairc_free"
            self._releases.append(f"{free}({name});")
        return f"&{name}"

    def stand_in(self, type: Bytes) -> Variable:
        """For random bytes, of which the header has no source."""
        variable, text = Variable(type), f"{len(self._declared)}: stands for random bytes"
        variable.code, shown = self.name("bytes", variable), text[: (type.length or 1) - 1]
        self.line(f"static const uint8_t {variable.code}[{type.length}] = {string(shown)};")
        return variable

    def entry(self, collection: Variable, key: Value) -> Variable:
        type, count = collection.type, collection.member("count")
        if not isinstance(type, List | Map) or type.key is not INT:
            raise Inexpressible
        at = self.item("key", INT, key)
        if isinstance(type, Map):
            stem, at = at, self.name("at")
            self.line(f"size_t {at} = 0;")
            self.line(f"while ({at} < {count} && {collection.member('keys')}[{at}] != {stem}) {at}++;")
        self.line(f"EXPECT({count} > (size_t){at});")
        array, size = collection.member("items"), self.signatures.fixed_size(type.item)
        return Variable(type.item, f"{array} + {at} * ({size})" if size else f"{array}[{at}]")

    def same(self, a: Variable, b: Value) -> str:
        if a.type in (INT, BOOL):
            return f"{a.code} == {self.item('expected', a.type, b)}"
        if size := self.signatures.fixed_size(a.type):
            return f"memcmp({self.item('given', a.type, a)}, {self.item('expected', a.type, b)}, {size}) == 0"
        if not isinstance(a.type, Bytes):
            raise Inexpressible
        data, length = self._arguments("expected", a.type, b)
        return f"{a.member('len')} == {length} && memcmp({a.member('data')}, {data}, {length}) == 0"

    def _arguments(self, stem: str, type: Type, value: Value) -> list[str]:
        if isinstance(type, Collection):
            array, count, *keys = self._members(stem, type, value)
            return [*keys, array, count]
        if not isinstance(type, Bytes) or type.length:
            return [self.item(stem, type, value)]
        if not isinstance(value, Variable):
            return [self._data(stem, value), str(len(value))]
        size = self.signatures.fixed_size(value.type)
        return [value.code, size] if size else [value.member("data"), value.member("len")]

    def item(self, stem: str, type: Type, value: Value) -> str:
        """An expression or, for Bytes and collections, an initialiser."""
        if isinstance(type, Collection):
            return f"{{{', '.join(self._members(stem, type, value))}}}"
        if isinstance(type, Bytes) and not type.length:
            return f"{{{', '.join(self._arguments(stem, type, value))}}}"
        if isinstance(value, Variable):
            if not value.code and type in sampled_types(self._compilation.program):
                value.type = type
                self.line(f"CHECK({self.prefix}_{str(type).lower()}_random({self._output(value)}));")
            if value.type != type or not value.code:
                raise Inexpressible
            return value.code
        if isinstance(value, Element):
            return self._data(stem, self._encoded(type, value, Form.STANDARD))
        if isinstance(value, RecordValue):
            stored = (f"{stem}_bytes", BYTES, self._encoded(type, value, Form.STORED))
            return self.call(f"{self.stem(value.name)}_decode_raw", [type], [stored])[0].code
        if type is POLICY:
            return _literal(spell_policy(value).encode(), "")
        if type is ZR:
            value = value.to_bytes(self._compilation.curve.sizes.scalar, "big")
        if isinstance(value, bytes):
            return self._data(stem, value)
        return "INT64_MIN" if value == -(2**63) else str(value).lower()

    def _data(self, stem: str, data: bytes) -> str:
        """Long data is declared once, under a name."""
        if not _LONGEST_UNNAMED < len(data) <= _LONGEST_LITERAL:
            return _literal(data)
        if (data,) not in self._arrays:
            name = self._arrays[data,] = self.name(stem)
            rows = (string(data[at : at + _BYTES_TO_A_LINE]) for at in range(0, len(data), _BYTES_TO_A_LINE))
            self.line("\n        ".join([f"static const uint8_t {name}[] =", *rows]) + ";")
        return self._arrays[data,]

    def _encoded(self, type: Type, value: Value, form: Form) -> bytes:
        return encode_value(self._compilation.written, RealCurve(self._compilation.curve), type, value, form)

    def _members(self, stem: str, type: Collection, value: Value) -> list[str]:
        """Its items, their count and, for a map, its keys."""
        if isinstance(value, Variable):
            if value.type != type:
                raise Inexpressible
            return [value.member(name) for name in ("items", "count", "keys")[: 2 + isinstance(type, Map)]]
        members = [self._array(stem, type.item, items(value)), str(len(value))]
        return members + (
            [self._array(f"{stem}_keys", type.key, list(value))] if isinstance(type, Map) else []
        )

    def _array(self, stem: str, type: Type, values: list[Value]) -> str:
        if len(values) > _MOST_ITEMS:
            raise Inexpressible
        codes = [self.item(stem, type, value) for value in values]
        if not codes:
            return "NULL"
        if (type, *codes) not in self._arrays:
            name = self._arrays[type, *codes] = self.name(stem)
            if size := self.signatures.fixed_size(type):
                self.line(f"static uint8_t {name}[{len(codes)}][{size}];")
                for index, code in enumerate(codes):
                    self.line(f"memcpy({name}[{index}], {code}, sizeof {name}[0]);")
                self._arrays[type, *codes] = f"(const uint8_t *){name}"
            else:
                self.line(f"{self.signatures.array(type, name).replace(f'*{name}', name)}[] = {{")
                for code in codes:
                    self.line(f"    {code},")
                self.line("};")
        return self._arrays[type, *codes]


def _storage(type: Type) -> str:
    return "static " if isinstance(type, Bytes) and (type.length or 0) > _LARGEST_ON_STACK else ""


def _literal(data: bytes, cast: str = "(const uint8_t *)") -> str:
    if len(data) > _LONGEST_LITERAL:
        raise Inexpressible
    return cast + string(data)
