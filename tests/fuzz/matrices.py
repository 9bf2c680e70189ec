"""Random specs with vectors, matrices, polynomials and logarithms."""

import random

from fuzz.expressions import RISKY
from fuzz.generator import SpecWriter
from fuzz.vocabulary import EITHER, GROUPS, LEFT, RIGHT, Collection, list_of
from fuzz.workloads import Workload

_ENTRIES = ("Zr", *GROUPS)
_NAMED = {LEFT: "1", RIGHT: "2", "GT": "T"}


def _nested(entry, rank):
    return list_of(_nested(entry, rank - 1)) if rank else entry


def _entry_and_rank(type):
    if isinstance(type, Collection) and type.kind == "List":
        entry, rank = _entry_and_rank(type.item)
        return entry, rank + 1
    return type, 0


class _Forms:
    """A shape has a text for each length. The lengths of an operation's operands agree, but for a slip."""

    def begin(self):
        super().begin()
        self.arrays = []

    def _compound(self, type, depth, public):
        entry, rank = _entry_and_rank(type)
        if entry in _ENTRIES and rank <= 2 and self.chance(0.7 if rank else 0.3):
            return self.array(entry, tuple(self._length() for _ in range(rank)), min(depth + 1, 3), public)
        if type == "Int" and self.chance(0.2):
            base = self.of(self.rng.choice([LEFT, RIGHT, "GT"]), 0, True)
            bound = self.pick([(3, 3), (3, 40), (RISKY, 1)])
            return f"dlog({base}, {base}^({self.of('Int', 0)} % 7 - 3), {bound})"
        return super()._compound(type, depth, public)

    def _length(self):
        lists = [
            each.text for each in self.scope.known if _entry_and_rank(each.type)[1] and len(each.text) < 9
        ]
        known = [(1, "1"), (5, "2"), (2, "3"), (0.3, "0")]
        measured = f"min(9, 1 + len({self.rng.choice(lists)}))" if lists else "max(2, len(0..1))"
        return self.pick([*known, (4, measured)])

    def array(self, entry, shape, depth, public):
        """An operand."""
        if self.chance(self.risk / 8):
            shape = tuple(f"len(0..{length})" for length in shape)
        named = [
            name for name, *kind, is_public in self.arrays if kind == [entry, shape] and is_public >= public
        ]
        if named and self.chance(0.6):
            return self.rng.choice(named)
        if depth <= 0:
            return self._written(entry, shape, public)

        def of(entry, *shape):
            return self.array(entry, shape, depth - 1, public)

        def product(left, right, form):
            inner, cut = self._length(), self.rng.randint(len(shape) == 2, min(1, len(shape)))
            return form.format(of(left, *shape[:cut], inner), of(right, inner, *shape[cut:]))

        ways = [
            (3, lambda: f"{of(entry, *shape)} {self.rng.choice('+-')} {of(entry, *shape)}"),
            (1, lambda: f"-{of(entry, *shape)}"),
            (2, lambda: " * ".join(self.rng.sample([self.of("Zr", 0, public), of(entry, *shape)], 2))),
            (4, lambda: product(*self.rng.sample([entry, "Zr"], 2), "{} @ {}")),
            (8 * (entry == "GT"), lambda: product(*self.rng.sample([LEFT, RIGHT], 2), "e({}, {})")),
            (3 * (entry in GROUPS), lambda: f"[{of('Zr', *shape)}]_{self._subscript(entry)}"),
            (1 * (entry in GROUPS), lambda: f"{of(entry)}^{of('Zr', *shape)}"),
            (2 * (len(shape) == 2), lambda: f"transpose({of(entry, *shape[::-1])})"),
            (1, lambda: self._summed(entry, shape, depth, public)),
            (2 * bool(shape), lambda: self._chosen(of(entry, *shape), of(entry, *shape))),
            (4 * bool(shape), lambda: self._blocks(entry, shape, of)),
            (3 * (entry == "Zr"), lambda: self._of_scalars(shape, of)),
        ]
        return f"({self.pick(ways)()})"

    def _chosen(self, a, b):
        state, index, bit = self.name(), self.name(), f"({self.of('Int', 0)}) % 2"
        forms = [
            f"{a} if {bit} == 0 else {b}",
            f"[{a}, {b}][{bit}]",
            f"fold({state} = {a}, {state} + {index} * {b} for {index} in 1..2)",
        ]
        return self.rng.choice(forms)

    def _blocks(self, entry, shape, of):
        length, *rest = shape
        index, blocks = self.name(), f"{of(entry, '1', *rest)} ++ {of(entry, *shape)}"
        ways = [
            (2, f"({blocks})[1:]"),
            (1, f"({blocks})[:{length}]"),
            (1, f"concat({index} * {of(entry, '1', *rest)} for {index} in range({length}))"),
            (6 * (length == "2"), f"{of(entry, '1', *rest)} ++ {of(entry, '1', *rest)}"),
            (6 * (length == "3"), f"{of(entry, '2', *rest)} ++ {of(entry, '1', *rest)}"),
        ]
        return self.pick(ways)

    def _subscript(self, entry):
        return "T" if entry == "GT" else "G" if entry == EITHER or self.spelt(entry) == "G" else _NAMED[entry]

    def _written(self, entry, shape, public):
        if not shape:
            is_constant = entry == "Zr" and self.chance(0.25)
            return f"Zr({self.rng.randint(-1, 1)})" if is_constant else self.of(entry, 0, public)
        length, *rest = shape
        if length in ("1", "2", "3") and self.chance(0.5):
            return f"[{', '.join(self._written(entry, rest, public) for _ in range(int(length)))}]"
        index = self.name()
        item = self._written(entry, rest, public)
        return f"[{item}{'' if rest else f' * ({index} + 2)'} for {index} in range({length})]"

    def _summed(self, entry, shape, depth, public):
        index = self.name()
        return f"sum({index} * {self.array(entry, shape, depth - 1, public)} for {index} in 1..2)"

    def _of_scalars(self, shape, of):
        n = self._length()
        match shape:
            case ():
                forms = [lambda: f"det({of('Zr', n, n)})", lambda: f"evaluate({of('Zr', n)}, {of('Zr')})"]
                forms.append(lambda: f"root_of_unity({self.pick([(9, 2), (RISKY, 3)])})")
            case (n,):
                distinct = f"[77 * i + x for i, x in {of('Zr', n)}]"
                forms = [lambda: f"lagrange({distinct}, {of('Zr')})"]
                forms += (
                    [lambda: f"{self.rng.choice(['fft', 'ifft'])}({of('Zr', n)})"] * 2 * (n in ("1", "2"))
                )
            case (n, _):
                forms = [lambda: f"inverse({of('Zr', n, n)} + 77 * eye({n})) @ {of('Zr', *shape)}"]
        return self.rng.choice(forms)()

    def _kind(self):
        entries = ["Zr", "Zr", LEFT, RIGHT, "GT"]
        return self.rng.choice(entries), tuple(self._length() for _ in range(self.rng.randint(1, 2)))

    def _named(self, entry, shape, public):
        self.arrays.append((name := self.name(), entry, shape, public))
        self.scope.add(name, _nested(entry, len(shape)), public)
        return name

    def _binding(self):
        if self.chance(0.3):
            return super()._binding()
        (entry, shape), public = self._kind(), self.chance(0.25)
        value = self.array(entry, shape, self.rng.randint(0, 3), public)
        return f"{self._named(entry, shape, public)} = {value}"

    def _sample(self):
        if self.chance(0.4):
            return super()._sample()
        entry, shape = self._kind()
        return f"{self._named(entry, shape, False)} <- {self.spelt(entry)}[{', '.join(shape)}]"

    def truth(self, depth, public=False):
        if self.chance(0.5):
            return super().truth(depth, public)
        rows, inner, columns = (self._length() for _ in range(3))
        a, x, b = (
            self.array(entry, shape, depth, public)
            for entry, shape in [(LEFT, (rows, inner)), ("Zr", (inner, inner)), (RIGHT, (inner, columns))]
        )
        return f"e({a} @ {x}, {b}) == e({a}, {f'transpose({x})' if self.chance(self.risk) else x} @ {b})"


class _Spec(_Forms, SpecWriter):
    pass


class MatrixWorkload(_Forms, Workload):
    def _nest(self):
        return self._binding() if self.chance(0.8) else super()._nest()


def matrix_spec(seed, algorithms=2, calls=3):
    return _Spec(random.Random(seed)).text(algorithms, calls)
