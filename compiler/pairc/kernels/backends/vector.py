"""Layers of sums as C, over the lane operations of runtime/math/rns.h."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from pairc.kernels.backends.lanes import Lanes
from pairc.kernels.backends.sums import Fork, Form, Layer, Program, Term, stages
from pairc.kernels.values import Constant, Input, Value

_IN_FLIGHT = 4
"""Sums that are interleaved, to hide the latency of a multiply-add."""
_MOST_SUMS, _MOST_RESULTS = 24, 48
"""Items are taken a few at a time, so that their sums and intermediate results fit in 12 KB of stack."""

Lines = Iterator[str]


class Writer:
    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        self._constants: dict[int, int] = {1: 0}

    @property
    def constants(self) -> list[list[int]]:
        """The first is 1."""
        system = self.lanes.system
        return [self.lanes.words(system.lanes(system.integer(number))) for number in self._constants]

    def constant(self, number: int) -> str:
        return f"constants[{self._constants.setdefault(number, len(self._constants))}]"

    def body(self, program: Program) -> Lines:
        return _Function(self, program).lines()


def _indented(lines: Iterable[str]) -> Lines:
    return (f"    {line}" for line in lines)


@dataclass
class _Chain:
    """A sum that is being added up."""

    name: str
    pending: int = 0
    """Terms in its low half."""


def _groups(forks: Iterable[Fork]) -> list[list[Fork]]:
    groups: list[list[Fork]] = [[]]
    for fork in forks:
        if sum(len(each.own) for each in (*groups[-1], fork)) > _IN_FLIGHT:
            groups.append([])
        groups[-1].append(fork)
    return groups


class _Function:
    def __init__(self, writer: Writer, program: Program) -> None:
        self.writer, self.lanes, self.program = writer, writer.lanes, program
        layers = [layer.results for layer in program.layers]
        self.in_place = bool(layers) and program.outputs == [((1, value),) for value in layers[-1]]
        self.arrays = [f"layer{depth}" for depth in range(len(layers) - self.in_place)] + [
            "out"
        ] * self.in_place
        self.strides = {"out": len(program.outputs)}
        self.strides |= {
            name: operand.stride for name, operand in zip("ab", program.kernel.operands, strict=False)
        }
        self.homes = {
            v: (array, i)
            for array, layer in zip(self.arrays, layers, strict=True)
            for i, v in enumerate(layer)
        }
        self.names: dict[Form, str] = {}
        self.read: set[str] = set()

    def lines(self) -> Lines:
        program, given = self.program, dict(self.strides)
        yield from (f"(void){name};" for name in program.kernel.unread)
        if not program.layers:
            yield from self.each_slice("count", self.copies())
            return
        widest = max(len(layer.results) for layer in program.layers)
        kept = {
            array: len(layer.results)
            for array, layer in zip(self.arrays, program.layers, strict=True)
            if array != "out"
        }
        self.strides |= kept
        items = max(1, min(_MOST_SUMS // widest, _MOST_RESULTS // max(1, sum(kept.values()))))
        yield f"_Alignas(64) word sums[{items} * {widest} * SUM_WORDS];"
        yield from (f"_Alignas(64) word {array}[{items} * {size} * WORDS];" for array, size in kept.items())
        yield "while (count) {"
        yield f"    size_t n = count < {items} ? count : {items};"
        for array, layer in zip(self.arrays, program.layers, strict=True):
            yield from _indented(self.each_slice("n", self.sums(layer)))
            yield f"    reduce({array}, sums, n * {len(layer.results)});"
        if not self.in_place:
            yield from _indented(self.each_slice("n", self.copies()))
        yield from (f"    {name} += n * {stride} * WORDS;" for name, stride in given.items() if stride)
        yield from ("    count -= n;", "}")

    def each_slice(self, items: str, statements: Lines) -> Lines:
        self.names, self.read = {}, set()
        body = list(statements)
        starts = [f"const word *{x}_i = {x} + i * {self.strides[x]} * WORDS + s;" for x in sorted(self.read)]
        yield f"for (size_t i = 0; i < {items}; i++)"
        yield "    for (size_t s = 0; s < WORDS; s += LANES) {"
        yield from _indented(_indented(starts + body))
        yield "    }"

    def sums(self, layer: Layer) -> Lines:
        yield f"word *sums_i = sums + i * {len(layer.results)} * SUM_WORDS + s;"
        for group in _groups(layer.forks):
            for row in zip_longest(*map(self.rounds, group), fillvalue=list[str]()):
                yield from (line for lines in row for line in lines)

    def rounds(self, fork: Fork) -> Iterator[list[str]]:
        """Each adds one term to each of its sums. Operands are defined as the rounds are asked for."""
        chains = {position: _Chain(f"w{position}") for position in fork.own}
        (first, *others), longest = chains.values(), max(map(len, fork.own.values()))
        for done, term in enumerate(fork.shared):
            yield list(self.add(first, term, len(fork.shared) - done + longest))
        lines = [f"wide {other.name} = {first.name};" for other in others]
        for other in others:
            other.pending = first.pending
        for done in range(longest):
            for position, terms in fork.own.items():
                if done < len(terms):
                    lines += self.add(chains[position], terms[done], len(terms) - done)
            yield lines
            lines = []
        yield [f"keep(sums_i + {position} * SUM_WORDS, {each.name});" for position, each in chains.items()]

    def add(self, to: _Chain, term: Term, left: int) -> Lines:
        """A carry comes when the low half is full, or as soon as one leaves room for the reduction."""
        yield from self.define((term.a, term.b))
        w, operands = to.name, f"{self.name(term.a)}, {self.name(term.b)}"
        routine = "add_product" if term.sign > 0 else "subtract_product"
        if not to.pending:
            start = f"first_product({operands}, s)" if term.sign > 0 else f"{routine}(begin(s), {operands})"
            yield f"wide {w} = {start};"
        else:
            if to.pending == self.lanes.terms or left < self.lanes.final_terms < to.pending + left:
                yield f"{w} = carry({w});"
                to.pending = 1
            yield f"{w} = {routine}({w}, {operands});"
        to.pending += 1

    def copies(self) -> Lines:
        """An output may be an input, so all that come from inputs are read before any is written."""
        outputs = {position: form for position, form in enumerate(self.program.outputs) if form is not None}
        early = [at for at, form in outputs.items() if any(isinstance(value, Input) for _, value in form)]
        yield f"word *out_i = out + i * {self.strides['out']} * WORDS + s;"
        yield from (f"lanes y{at} = {self.expression(outputs[at])};" for at in early)
        for at, form in outputs.items():
            yield f"store(out_i + {at} * WORDS, {f'y{at}' if at in early else self.expression(form)});"

    def define(self, forms: Sequence[Form]) -> Lines:
        for form in forms:
            if form not in self.names and [scale for scale, _ in form] != [1]:
                self.names[form] = f"x{len(self.names)}"
                yield f"lanes {self.names[form]} = {self.expression(form)};"

    def name(self, form: Form) -> str:
        return self.names.get(form) or self.expression(form)

    def expression(self, form: Form, folded: bool = False) -> str:
        terms = []
        folded |= form in self.program.folded
        if staged := stages(self.lanes, form):
            radix, high, form = staged
            terms, folded = [(radix, self.expression(high, folded=True))], True
        terms += [(scale, self.loaded(value)) for scale, value in form]
        offset = self.lanes.linear([scale for scale, _ in terms])[0]
        text = f"moduli(s, {offset})" if offset else ""
        for scale, lanes in sorted(terms, key=lambda term: (term[0] != 1, -term[0])):
            text = f"add_multiple({text}, {lanes}, {scale})" if text else _multiple(scale, lanes)
        return f"fold({text}, s)" if folded else text

    def loaded(self, value: Value) -> str:
        if isinstance(value, Constant):
            return f"load({self.writer.constant(value.number)} + s)"
        array, index = (
            ("ab"[value.operand], value.position) if isinstance(value, Input) else self.homes[value]
        )
        self.read.add(array)
        return f"load({array}_i + {index} * WORDS)"


def _multiple(scale: int, lanes: str) -> str:
    return lanes if scale == 1 else f"times({lanes}, {scale})"
