"""Lowers a kernel to layers of flat sums of products in the RNS, and proves their bounds.

A product costs a twelfth of a reduction, so each reduction gets a sum of its own, and two of them share
only the products that they start with. The sums of a layer are independent, and are reduced side by side.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import gcd, prod
from typing import NamedTuple, TypeVar

from pairc.kernels.backends.lanes import Lanes
from pairc.kernels.backends.ranges import BoundError
from pairc.kernels.backends.rns import LIMIT
from pairc.kernels.kernel import Kernel
from pairc.kernels.values import Constant, Input, Product, Reduced, Sum, Value

Form = tuple[tuple[int, Value], ...]
"""A combination of inputs, constants and the results of earlier layers."""


class Term(NamedTuple):
    sign: int
    """-1 only where the lanes are signed."""
    a: Form
    b: Form


class Fork(NamedTuple):
    """One or two sums, by their positions in the layer. Each has the shared terms, and then its own."""

    shared: list[Term]
    own: dict[int, list[Term]]


class Layer(NamedTuple):
    results: list[Value]
    forks: list[Fork]


@dataclass(frozen=True)
class Program:
    kernel: Kernel
    layers: list[Layer]
    outputs: list[Form | None]
    folded: set[Form]
    """Those whose lanes must be brought back to size before use."""
    largest: int
    """Of the integers that it outputs."""

    @property
    def products(self) -> int:
        forks = [fork for layer in self.layers for fork in layer.forks]
        return sum(len(terms) for fork in forks for terms in (fork.shared, *fork.own.values()))

    @property
    def reductions(self) -> int:
        return sum(len(layer.results) for layer in self.layers)

    @property
    def summary(self) -> str:
        bounds = f"|in| <= {LIMIT}p, |out| <= {-(-10 * self.largest // self.kernel.p) / 10}p"
        return f"{bounds}; {self.products} mul, {self.reductions} red"


def lower(lanes: Lanes, kernel: Kernel) -> Program:
    """A formula may ask to reduce a mere multiple, which is skipped if the bounds hold without."""
    try:
        return _Lowering(lanes, kernel, reduces_multiples=False).program()
    except BoundError:
        return _Lowering(lanes, kernel, reduces_multiples=True).program()


def stages(lanes: Lanes, form: Form) -> tuple[int, Form, Form] | None:
    """A form too large for the lanes is fold(radix * fold(high) + low). Gives radix, high and low."""
    if lanes.fits(scale for scale, _ in form):
        return None
    for radix in (16, 8, 4, 2):
        high = [(round(scale / radix), value) for scale, value in form]
        low = [(scale - radix * s, value) for (scale, value), (s, _) in zip(form, high, strict=True)]
        if lanes.fits([radix, *(scale for scale, _ in low)]):
            return radix, tuple(term for term in high if term[0]), tuple(term for term in low if term[0])
    raise BoundError("an operand has too many terms for its lanes")


def _form(scales: Counter[Value]) -> Form:
    return tuple((scales[value], value) for value in sorted(scales, key=lambda v: v.serial) if scales[value])


def _scaled(scale: int, form: Form) -> Form:
    return tuple((scale * inner, value) for inner, value in form)


def _forks(sums: Sequence[list[Term]]) -> Iterator[Fork]:
    """Each sum goes with the later one that has most terms in common, if both have others too."""
    waiting = {position: Counter(terms) for position, terms in enumerate(sums)}
    while waiting:
        first = next(iter(waiting))
        members, shared = {first: (terms := waiting.pop(first))}, Counter[Term]()
        common = {
            at: both for at, its in waiting.items() if (both := terms & its) and both not in (terms, its)
        }
        if common:
            partner = max(common, key=lambda at: common[at].total())
            members[partner], shared = waiting.pop(partner), common[partner]
        yield Fork(_in_order(shared), {at: _in_order(terms - shared) for at, terms in members.items()})


def _in_order(terms: Counter[Term]) -> list[Term]:
    """A positive one starts a sum more cheaply."""
    return sorted(terms.elements(), key=lambda term: -term.sign)


_Leaf = TypeVar("_Leaf", bound=Hashable)


def _partial_bounds(
    terms: Sequence[Term], leaves: Callable[[Form], Iterable[tuple[int, _Leaf]]], most: Callable[[_Leaf], int]
) -> Iterator[int]:
    """On the sum after each term. It is multiplied out, so that what cancels does not count."""
    scales: Counter[frozenset[_Leaf]] = Counter()
    for sign, a, b in terms:
        for (s, x), (t, y) in product(leaves(a), leaves(b)):
            scales[frozenset((x, y))] += sign * s * t
        yield sum(abs(scale) * prod(map(most, pair)) ** (2 // len(pair)) for pair, scale in scales.items())


class _Lowering:
    def __init__(self, lanes: Lanes, kernel: Kernel, reduces_multiples: bool) -> None:
        self.reduces_multiples = reduces_multiples
        self.lanes, self.system, self.kernel = lanes, lanes.system, kernel
        self.flat: dict[Value, Counter[Value]] = {}
        self.sums: dict[Value, list[Term]] = {}
        self.terms: dict[tuple[int, Value], Term] = {}
        self.depth: dict[Value, int] = {}
        self.magnitudes: dict[Value, int] = {}
        self.forms: set[Form] = set()
        self.folded: set[Form] = set()

    def program(self) -> Program:
        for value in self.kernel.values:
            self.flat[value] = self.flatten(value)
        outputs = [_form(self.flat[value]) if value else None for value in self.kernel.outputs]
        largest = max(self.magnitude(form) for form in outputs if form is not None)
        if largest > LIMIT * self.system.p:
            raise BoundError(f"an output of {self.kernel.name} is too large")
        self.folded |= {form for form in self.forms if self.lane_bound(form) > self.lanes.multiplicand}
        self.folded |= {form for form in outputs if form and self.lane_bound(form) > self.lanes.bound}

        # What only the output needs waits for the last layer, which can then write it in place.
        needed = {value for form in self.forms for _, value in form}
        deepest = max(self.depth.values(), default=0)
        order = dict.fromkeys([*(v for form in outputs for _, v in form or () if v in self.sums), *self.sums])
        layers = []
        for depth in range(1, deepest + 1):
            results = [v for v in order if (self.depth[v] if v in needed else deepest) == depth]
            layers.append(Layer(results, list(_forks([self.sums[result] for result in results]))))
        forks = [fork for layer in layers for fork in layer.forks]
        self.fold_to_fit([fork.shared + own for fork in forks for own in fork.own.values()])
        return Program(self.kernel, layers, outputs, self.folded, largest)

    def flatten(self, value: Value) -> Counter[Value]:
        if isinstance(value, Sum):
            total: Counter[Value] = Counter()
            for scale, part in value.terms:
                total.update({leaf: scale * inner for leaf, inner in self.flat[part].items()})
            return total
        if isinstance(value, Reduced):
            form = _form(self.flat[value.value])
            is_copy = sum(abs(scale) for scale, _ in form) == 1
            if not value.value.wide and (is_copy or not self.reduces_multiples):
                return self.flat[value.value]
            self.add_sum(value, form)
        return Counter({value: 1})

    def add_sum(self, result: Value, parts: Form) -> None:
        for part in parts:
            if part not in self.terms:
                self.terms[part] = self.signed(*self.product(*part))
        terms = self.sums[result] = [self.terms[part] for part in parts]
        forms = [form for term in terms for form in (term.a, term.b)]
        self.forms.update(forms)
        self.depth[result] = 1 + max(self.depth.get(value, 0) for form in forms for _, value in form)
        *_, total = _partial_bounds(terms, lambda form: form, self.magnitude_of)
        self.magnitudes[result] = self.system.reduced_bound(total)

    def fold_to_fit(self, sums: Sequence[Sequence[Term]]) -> None:
        """Each fold starts the checks again, as a folded form no longer cancels in other sums."""
        while overflowing := next((terms for terms in sums if not self.fits(terms)), None):
            widest = max((form for term in overflowing for form in (term.a, term.b)), key=self.lane_bound)
            if self.lane_bound(widest) <= self.lanes.bound:
                raise BoundError(f"a sum in {self.kernel.name} has too many products")
            self.folded.add(widest)

    def fits(self, terms: Sequence[Term]) -> bool:
        def leaves(form: Form) -> list[tuple[int, Form]]:
            if self.lanes.is_signed and not self.is_folded(form):
                return [(scale, ((1, value),)) for scale, value in form]
            return [(1, form)]

        totals = list(_partial_bounds(terms, leaves, self.lane_bound))
        return self.lanes.holds(max(totals), len(terms)) and self.lanes.can_reduce(totals[-1], len(terms))

    def signed(self, a: Form, b: Form) -> Term:
        """Signed lanes subtract a product as cheaply as they add it, so each form starts positive."""
        s, t = (-1 if self.lanes.is_signed and form[0][0] < 0 else 1 for form in (a, b))
        return Term(s * t, _scaled(s, a), _scaled(t, b))

    def product(self, scale: int, term: Value) -> tuple[Form, Form]:
        """The scale goes into a constant, or else is shared between the operands in the cheapest way."""
        constant = term.trace.constant
        if not isinstance(term, Product):
            return ((1, term),), ((1, constant(scale)),)
        a, b = (_form(self.flat[part]) for part in term.parts)
        for fixed, other in ((term.a, b), (term.b, a)):
            if isinstance(fixed, Constant):
                common = gcd(*(inner for inner, _ in other))
                return tuple((s // common, v) for s, v in other), (
                    (1, constant(scale * common * fixed.number)),
                )

        def cost(pair: tuple[Form, Form]) -> tuple[bool, int, int]:
            widest = max(self.lanes.linear([s for s, _ in form])[1] for form in pair)
            new = sum(f not in self.forms and [s for s, _ in f] != [1] for f in self.signed(*pair)[1:])
            return widest > self.lanes.unfolded, new, widest

        shares = [sign * d for d in range(1, abs(scale) + 1) if scale % d == 0 for sign in (1, -1)]
        return min(((_scaled(d, a), _scaled(scale // d, b)) for d in shares), key=cost)

    def is_folded(self, form: Form) -> bool:
        return form in self.folded or stages(self.lanes, form) is not None

    def lane_bound(self, form: Form) -> int:
        return self.lanes.bound if self.is_folded(form) else self.lanes.linear([s for s, _ in form])[1]

    def magnitude(self, form: Form) -> int:
        return sum(abs(scale) * self.magnitude_of(value) for scale, value in form)

    def magnitude_of(self, value: Value) -> int:
        if isinstance(value, Constant):
            return abs(self.system.integer(value.number))
        return LIMIT * self.system.p if isinstance(value, Input) else self.magnitudes[value]
