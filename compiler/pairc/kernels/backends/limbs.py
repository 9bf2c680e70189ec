"""Lowers a kernel to a machine with one accumulator, for Montgomery arithmetic on n limbs, R = 2^(64 n).

Inputs and outputs are x R mod p, in [0, p) unless a kernel has slack. The accumulator has 2n limbs and a
top one. Products fill it, and wide sums are exact, in two's complement. Narrow values sit in its upper half,
which is where a Montgomery reduction leaves them and what adds one to a wide sum. An instruction set
implements the few operations below, and may ignore the top limb wherever a step is not `long`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from math import inf
from typing import Literal

from pairc.kernels.backends.ranges import BoundError, Range
from pairc.kernels.kernel import Kernel
from pairc.kernels.values import Constant, Input, Product, Reduced, Sum, Value


class Op(Enum):
    MULTIPLY = "multiply"
    SQUARE = "square"
    CLEAR = "clear"
    LOAD = "load"
    ADD = "add"
    SUBTRACT = "subtract"
    DOUBLE = "double"
    STORE = "store"
    MONTGOMERY = "montgomery"
    """Wide to narrow: T becomes (T + q p) / R, with q < R."""
    SHRINK = "shrink"
    """Subtracts an estimated multiple of p, which leaves less than 2p."""
    CONDITIONAL_SUBTRACT = "conditional_subtract"
    """Subtracts p unless that borrows."""


_ADDITIONS = {Op.SHRINK: 5, Op.CONDITIONAL_SUBTRACT: 3}
"""What these cost, in narrow additions."""


@dataclass(frozen=True)
class MemoryOperand:
    area: Literal["out", "a", "b", "stack", "constants"]
    offset: int
    """In limbs."""


@dataclass(frozen=True)
class Step:
    op: Op
    wide: bool
    locations: tuple[MemoryOperand, ...] = ()
    long: bool = False


@dataclass(frozen=True)
class Counts:
    multiplications: int
    """Unreduced, squares included."""
    reductions: int
    additions: int


@dataclass(frozen=True)
class Program:
    kernel: Kernel
    steps: tuple[Step, ...]
    stack: int
    """In limbs."""
    largest_sum: int
    limits: tuple[int, int]
    """On its inputs and its outputs."""

    @property
    def counts(self) -> Counts:
        ops = Counter(step.op for step in self.steps)
        additions = ops[Op.ADD] + ops[Op.SUBTRACT] + ops[Op.DOUBLE]
        return Counts(ops[Op.MULTIPLY] + ops[Op.SQUARE], ops[Op.MONTGOMERY], additions)

    @property
    def summary(self) -> str:
        counts, sums = self.counts, self.largest_sum // self.kernel.p**2 + 1
        p = self.kernel.p
        taken, given = (f"{'<' if limit % p else '<='} {-(-limit // p)}p" for limit in self.limits)
        bounds = f"in {taken}, {f'sums < {sums}p^2, ' * bool(counts.reductions)}out {given}"
        return f"{bounds}; {counts.multiplications} mul, {counts.reductions} red, {counts.additions} add"


class Limbs:
    """A field's parameters, and the constants that its kernels share."""

    def __init__(self, p: int) -> None:
        self.p, self.count = p, -(-p.bit_length() // 64)
        self.radix = 1 << 64 * self.count
        self.limit = p - 1
        """On the inputs and outputs of kernels."""
        self.constants: list[int] = []
        self._constant_limbs = 0
        self._locations: dict[tuple[int, bool], MemoryOperand] = {}

    @property
    def has_spare_bit(self) -> bool:
        return 2 * self.p < self.radix

    @property
    def negated_inverse(self) -> int:
        return -pow(self.p, -1, 1 << 64) % (1 << 64)

    @property
    def shift(self) -> int:
        """SHRINK takes t = floor(v / 2^shift), which starts on a limb or in the middle of one."""
        return (self.p.bit_length() - 2) // 32 * 32

    @property
    def reciprocal(self) -> int:
        """SHRINK's quotient is floor(t * this / 2^64)."""
        return (1 << self.shift + 64) // self.p

    def slack(self, asked: int) -> int:
        """It pays only where the product of two such inputs still reduces to less than 2p."""
        return asked if asked**2 * self.p <= self.radix else 1

    def leading(self, limbs: Sequence[str]) -> Sequence[str]:
        """The one or two that hold t."""
        return limbs[self.shift // 64 : (self.shift + 63) // 64 + 1]

    def can_shrink(self, high: int) -> bool:
        """v / p < (t + 1) (reciprocal + 1) / 2^64, so the quotient is short by under 2 if this holds."""
        return (high >> self.shift) + self.reciprocal + 1 < 1 << 64

    def split(self, number: int, count: int | None = None) -> list[int]:
        return [number >> 64 * i & (1 << 64) - 1 for i in range(count or self.count)]

    def constant(self, number: int, wide: bool) -> MemoryOperand:
        if (number, wide) not in self._locations:
            count = 2 * self.count + 1 if wide else self.count
            self._locations[number, wide] = MemoryOperand("constants", self._constant_limbs)
            self.constants += self.split(number, count)
            self._constant_limbs += count
        return self._locations[number, wide]

    def lower(self, kernel: Kernel) -> Program:
        """A result that stays inside may skip its last subtraction, but the sums that it goes into grow.
        So a few bounds on such results are tried."""
        is_layered = any(isinstance(v, Reduced) and v not in kernel.outputs for v in kernel.values)
        bounds = [0, 4 * self.p // 3, 2 * self.p - 1] if is_layered and self.slack(2) == 2 else [0]

        def work(loose: int) -> float:
            try:
                steps = _Lowering(Limbs(self.p), kernel, loose).program().steps
            except BoundError:
                return inf
            return sum(_ADDITIONS.get(step.op, 1 + step.wide) + step.long / 2 for step in steps)

        return _Lowering(self, kernel, min(bounds, key=work) if bounds[1:] else 0).program()


@dataclass(frozen=True)
class _Term:
    scale: int
    location: MemoryOperand | Product
    """A product that nothing else needs is computed straight into the accumulator."""
    wide: bool


class _Lowering:
    def __init__(self, limbs: Limbs, kernel: Kernel, loose: int) -> None:
        self.limbs, self.kernel, self.p, self.loose = limbs, kernel, limbs.p, loose
        self.uses = Counter(part for value in kernel.values for part in set(value.parts))
        self.steps: list[Step] = []
        self.locations: dict[Value, MemoryOperand] = {}
        self.ranges: dict[Value, Range] = {}
        self.sizes: list[bool] = []  # whether each temporary is wide; a stack location indexes this at first
        self.largest_sum = 0
        *self.most_in, self.most_out = (max(limbs.limit, limbs.slack(n) * self.p - 1) for n in kernel.slack)
        self.addends = {part for value in kernel.values if isinstance(value, Sum) for part in value.parts}

    def program(self) -> Program:
        for position, value in enumerate(self.kernel.outputs):
            if value:
                self.load(self.location(value), wide=False)
                self.emit(Op.STORE, False, MemoryOperand("out", position * self.limbs.count))
                if self.ranges[value].high > self.most_out:
                    raise BoundError(f"an output of {self.kernel.name} is too large")
        # One width for the whole kernel, since stored wide values are in two's complement.
        long = self.largest_sum + self.limbs.radix * self.p >= self.limbs.radix**2
        steps = [replace(step, long=long) if step.wide else step for step in self.steps]
        steps, stack = self.allocate(_without_dead_stores(self.safe_in_place(steps)))
        return Program(self.kernel, tuple(steps), stack, self.largest_sum, (max(self.most_in), self.most_out))

    def emit(self, op: Op, wide: bool, *locations: MemoryOperand, long: bool = False) -> None:
        self.steps.append(Step(op, wide, locations, long))

    def holds(self, location: MemoryOperand | Product) -> bool:
        return bool(self.steps) and self.steps[-1].op is Op.STORE and self.steps[-1].locations[0] == location

    def load(self, location: MemoryOperand, wide: bool, long: bool = False) -> None:
        if not self.holds(location) or long:
            self.emit(Op.LOAD, wide, location, long=long)

    def temporary(self, wide: bool) -> MemoryOperand:
        self.sizes.append(wide)
        return MemoryOperand("stack", len(self.sizes) - 1)

    def location(self, value: Value) -> MemoryOperand:
        """Computes the value if need be. A narrow one is stored in [0, R)."""
        if value in self.locations:
            return self.locations[value]
        match value:
            case Input():
                self.ranges[value] = Range.up_to(self.most_in[value.operand], value)
                location = MemoryOperand("b" if value.operand else "a", value.position * self.limbs.count)
            case Constant():
                number = value.number * self.limbs.radix % self.p
                self.ranges[value], location = (
                    Range.of_number(number),
                    self.limbs.constant(number, False),
                )
            case _:
                self.ranges[value] = self.compute(value)
                location = self.temporary(value.wide)
                self.emit(Op.STORE, value.wide, location)
        self.locations[value] = location
        return location

    def compute(self, value: Value) -> Range:
        """Leaves it in the accumulator."""
        if isinstance(value, Product):
            self.prepare(value)
            self.multiply(value)
            return self.ranges[value]
        if isinstance(value, Reduced):
            high = self.add_up(self.terms(value.value, 1), value.value.wide, positive=True).high
            if value.value.wide:
                self.largest_sum = max(self.largest_sum, high)
                self.emit(Op.MONTGOMERY, True)
                high = (high + (self.limbs.radix - 1) * self.p) // self.limbs.radix
        else:
            assert isinstance(value, Sum)
            total = self.add_up(self.opened(value, 1), value.wide, positive=not value.wide)
            if value.wide or self.stays_unreduced(value, total.high):
                return total
            high = total.high
        if high >= 2 * self.p:
            if not self.limbs.can_shrink(high):
                raise BoundError(f"{self.kernel.name} has a sum that is too large to reduce")
            self.emit(Op.SHRINK, False, long=high >= self.limbs.radix)
        if self.p <= high <= (self.most_out if value in self.kernel.outputs else self.loose):
            return Range.up_to(high, value)
        if high >= self.p:
            self.emit(Op.CONDITIONAL_SUBTRACT, False, long=min(high, 2 * self.p) >= self.limbs.radix)
        return Range.up_to(self.p - 1, value)

    def stays_unreduced(self, value: Sum, high: int) -> bool:
        """With one spare bit, a conditional subtraction now saves shrinking each sum that it goes into."""
        overflows_later = value in self.addends and high < 2 * self.p and 2 * high >= self.limbs.radix
        return high < self.limbs.radix and not overflows_later

    def prepare(self, product: Product) -> None:
        self.location(product.a)
        self.location(product.b)
        self.ranges[product] = self.ranges[product.a].times(self.ranges[product.b])

    def multiply(self, product: Product) -> None:
        locations = dict.fromkeys(self.locations[part] for part in product.parts)
        self.emit(Op.MULTIPLY if len(locations) == 2 else Op.SQUARE, True, *locations)

    def opened(self, value: Sum, scale: int) -> Counter[Value]:
        total: Counter[Value] = Counter()
        for inner, part in value.terms:
            total.update(
                self.terms(part, scale * inner, shared=self.uses[value] > 1 and len(value.terms) == 1)
            )
        return total

    def terms(self, value: Value, scale: int, shared: bool = False) -> Counter[Value]:
        """Opens the sums that would only be stored to be read once."""
        if isinstance(value, Sum):
            once = self.uses[value] == 1 and not shared and scale.bit_count() == 1
            if once or len(value.terms) == 1:
                return self.opened(value, scale)
        return Counter({value: scale})

    def add_up(self, scales: Counter[Value], wide: bool, positive: bool) -> Range:
        """Horner's rule on the bits of the scales. `positive` adds a multiple of p to make the sum so."""
        scaled = [(scale, value) for value, scale in scales.items() if scale]
        top = max((abs(scale).bit_length() for scale, _ in scaled), default=1) - 1
        lone = [v for s, v in scaled if isinstance(v, Product) and s == 1 << top and self.uses[v] == 1]
        direct = next((value for value in reversed(lone) if value not in self.locations), None)
        terms = [
            _Term(scale, self.location(value), value.wide) for scale, value in scaled if value is not direct
        ]
        if direct:
            self.prepare(direct)
            terms.insert(0, _Term(1 << top, direct, True))
        shift = {False: self.limbs.radix if wide else 1, True: 1}
        total = Range.of_sum(
            [(1, Range.of_number(0)), *((s * shift[v.wide], self.ranges[v]) for s, v in scaled)]
        )
        if positive and total.low < 0:
            offset = -(total.low // self.p) * self.p
            most = offset if wide else self.limbs.radix - 1  # a narrow constant has no top limb
            pieces = [min(most, offset - done) for done in range(0, offset, most)]
            terms += [_Term(1, self.limbs.constant(piece, wide), wide) for piece in pieces]
            total = Range.of_sum([(1, total), (1, Range.of_number(offset))])
        self.horner(terms, top, wide, long=not wide and total.high >= self.limbs.radix)
        return total

    def horner(self, terms: list[_Term], top: int, wide: bool, long: bool) -> None:
        openers = [term for term in terms if term.scale >> top == 1 and term.wide == wide]
        first = max(
            openers, key=lambda t: (isinstance(t.location, Product), self.holds(t.location)), default=None
        )
        if first is None:
            self.emit(Op.CLEAR, wide, long=long)
        elif isinstance(first.location, Product):
            self.multiply(first.location)
        else:
            self.load(first.location, wide, long)
        for bit in reversed(range(top + 1)):
            for term in terms:
                if abs(term.scale) >> bit & 1 and not (term is first and bit == top):
                    assert isinstance(term.location, MemoryOperand)
                    # A narrow term of a wide sum always carries into the top limb, in case that is in use.
                    op = Op.ADD if term.scale > 0 else Op.SUBTRACT
                    self.emit(op, term.wide, term.location, long=long or wide)
            if bit:
                self.emit(Op.DOUBLE, wide, long=long)

    def safe_in_place(self, steps: list[Step]) -> list[Step]:
        """Holds back each output that would overwrite an input which is still to be read."""
        last_read = {
            p.offset: i for i, step in enumerate(steps) for p in step.locations if p.area in ("a", "b")
        }
        now, later = [], []
        for index, step in enumerate(steps):
            if (
                step.op is Op.STORE
                and step.locations[0].area == "out"
                and last_read.get(step.locations[0].offset, 0) > index
            ):
                held = (self.temporary(False),)
                later += [Step(Op.LOAD, False, held), step]
                step = replace(step, locations=held)
            now.append(step)
        return now + later

    def allocate(self, steps: list[Step]) -> tuple[list[Step], int]:
        """Gives each temporary an offset, reusing those that are dead."""
        last = {location: index for index, step in enumerate(steps) for location in step.locations}
        free: dict[bool, list[int]] = {False: [], True: []}
        offsets: dict[MemoryOperand, int] = {}
        stack, located = 0, []
        for index, step in enumerate(steps):
            for location in (location for location in step.locations if location.area == "stack"):
                wide = self.sizes[location.offset]
                if location not in offsets:
                    if not free[wide]:
                        free[wide].append(stack)
                        stack += 2 * self.limbs.count + 1 if wide else self.limbs.count
                    offsets[location] = free[wide].pop()
                if last[location] == index:
                    free[wide].append(offsets[location])
            locations = tuple(
                MemoryOperand("stack", offsets[p]) if p in offsets else p for p in step.locations
            )
            located.append(replace(step, locations=locations))
        return located, stack


def _without_dead_stores(steps: list[Step]) -> list[Step]:
    read = {location for step in steps if step.op is not Op.STORE for location in step.locations}
    return [
        s for s in steps if s.op is not Op.STORE or s.locations[0].area == "out" or s.locations[0] in read
    ]
