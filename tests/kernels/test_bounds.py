"""Each compiled kernel against its formula on integers, at the edges of what its bounds allow."""

import ctypes as c
import functools
import itertools
import random
from array import array
from math import prod

import pytest
from pairc import curves, kernels
from pairc.curves import search, writing
from pairc.kernels import formulas
from pairc.kernels.backends import batch, rns, sums
from pairc.kernels.backends.limbs import Limbs
from pairc.kernels.formulas.cyclotomic import ON_LIMBS_ONLY
from pairc.kernels.kernel import operand, trace
from pairc.kernels.tower import Tower
from pairc.kernels.vector_sources import vector_sources
from support.engines import NATIVE, VARIANTS, aligned, each_engine, library, struct

IN_LANES = [name for name, backend in kernels.BACKENDS.items() if backend.lanes]

Kernel = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t)
Convert = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_size_t)


@functools.cache
def traced(curve, karatsuba=True):
    return formulas.kernels(curve, karatsuba, kernels.best_merged_lines(curve))


class OnLimbs:
    """A pool holds elements as (bytes, value); each operand is drawn from one pool."""

    def __init__(self, curve):
        self.p, self.size, self.slack = curve.p, 8 * Limbs(curve.p).count, Limbs(curve.p).slack
        self.unit = pow(256, -self.size, self.p)

    def element(self, integer):
        return integer.to_bytes(self.size, "little"), integer * self.unit % self.p

    def pools(self, rng):
        all_ones = (1 << self.p.bit_length() - 1) - 1
        yield [self.element(x) for x in (0, self.p - 1)]
        yield [self.element(x) for x in (1, all_ones)]
        yield [self.element(rng.randrange(self.p)) for _ in range(2)]

    def slack_pool(self, slack):
        return [self.element(x) for x in ((self.slack(slack) - 1) * self.p, self.slack(slack) * self.p - 1)]

    def value(self, data, slack=1):
        assert int.from_bytes(data, "little") < self.slack(slack) * self.p
        return int.from_bytes(data, "little") * self.unit % self.p


class OnResidues:
    size = 128

    def __init__(self, curve, backend):
        self.p, self.system, self.signed = curve.p, rns.System(curve.p), backend == "avx2"
        self.bound, self.limit = kernels.BACKENDS[backend].lanes(self.system).bound, rns.LIMIT * curve.p
        self.array, self.unit = (
            (c.c_double if self.signed else c.c_uint64) * 16,
            pow(self.system.m, -1, self.p),
        )
        self.weights = [
            self.system.n // n * pow(self.system.n // n, -1, n) * self.system.m
            for n in self.system.second[: self.system.size]
        ]

    def element(self, sign, chosen):
        """An X near sign * limit, with these lanes."""
        system, modulus = self.system, prod(self.system.moduli[i] for i in chosen)
        x = sum(
            lane * (rest := modulus // system.moduli[i]) * pow(rest * system.factors[i], -1, system.moduli[i])
            for i, lane in chosen.items()
        )
        x = sign * (self.limit - (self.limit - sign * x) % modulus)
        lanes = [
            rns.centred(r, m) if self.signed else r
            for r, m in zip(system.lanes(x), system.moduli, strict=True)
        ]
        return bytes(
            self.array(*(chosen.get(i, lane) for i, lane in enumerate(lanes)))
        ), x * self.unit % self.p

    def worst_remainders(self, rng):
        """Lanes whose product is just under an odd multiple of 2^49, which fills the low half of a sum."""
        while True:
            a = rng.getrandbits(48) | 1
            if (b := (2**49 - 1) * pow(a, -1, 2**50) % 2**50) < 2**48:
                return a, b

    def pools(self, rng):
        lowest = -self.bound if self.signed else 0
        for start in (0, 8):
            lanes = range(start, start + self.system.size - 1)
            yield [
                self.element(1, dict.fromkeys(lanes, self.bound)),
                self.element(-1, dict.fromkeys(lanes, lowest)),
            ]
        for _ in range(2):
            pairs = {i: self.worst_remainders(rng) for i in range(8, 7 + self.system.size)}
            yield [self.element(1, {i: pair[k] for i, pair in pairs.items()}) for k in (0, 1)]

    def slack_pool(self, slack):
        return [self.element(sign, {8: 0}) for sign in (1, -1)]

    def value(self, data, slack=1):
        system, lanes = self.system, [int(lane) for lane in self.array.from_buffer_copy(data)]
        x = rns.centred(sum(b * weight for b, weight in zip(lanes[8:], self.weights, strict=False)), system.n)
        assert abs(x) <= self.limit and max(map(abs, lanes)) <= self.bound
        assert [lane % m for lane, m in zip(lanes, system.moduli, strict=True)] == system.lanes(x)
        return x * self.unit % self.p


# A family, the bits of p, and which of the curves that the search finds.
FRESH = {"no_spare_bit": ("bn", 256, 1), "large_non_residues": ("bn", 160, 0), "widest": ("bn", 381, 1)}
FRESH_ENGINES = [
    pytest.param((name, variant), id=f"{name}-{variant}", marks=pytest.mark.exhaustive)
    for name in FRESH
    for variant in NATIVE
]


@pytest.fixture(scope="module")
def source_of(tmp_path_factory):
    """What curves.load takes."""

    @functools.cache
    def source(name):
        if name not in FRESH:
            return name
        family, bits, index = FRESH[name]
        path = tmp_path_factory.mktemp("curves") / f"{name}.toml"
        path.write_text(writing.to_text(next(itertools.islice(search.in_family(family, bits), index, None))))
        return str(path)

    return source


@pytest.fixture(params=each_engine() + FRESH_ENGINES)
def compiled(request, source_of):
    name, variant = source_of(request.param[0]), request.param[1]
    curve = curves.load(name)
    backend = VARIANTS[variant][0]
    layout = struct(
        words=c.c_size_t,
        one=c.c_void_p,
        kernels=Kernel * (len(traced(curve)) + 1),
        from_canonical=Convert,
        to_canonical=Convert,
    )
    form = OnResidues(curve, backend) if backend in IN_LANES else OnLimbs(curve)
    return curve, layout.in_dll(library(name, variant), f"pairc_{curve.name}_{backend}"), form


def buffer(data):
    out = aligned(len(data))
    out.raw = data
    return out


def operands_to_try(shapes, pools, rng):
    """Real and imaginary parts at each corner, where the sums of a tower peak; then random corners."""
    for each in pools:
        for corner in itertools.product(*(pool for pool in each[: len(shapes)] for _ in range(2))):
            yield [[corner[2 * k + i % 2] for i in range(shape.size)] for k, shape in enumerate(shapes)]
        for _ in range(3):
            yield [rng.choices(pool, k=shape.size) for pool, shape in zip(each, shapes, strict=False)]


def test_kernels_at_their_bounds(compiled):
    (curve, table, form), rng, size = compiled, random.Random(7), compiled[2].size
    pools = list(form.pools(rng))
    for function, kernel in zip(table.kernels[1:], traced(curve).values(), strict=True):
        if not function:
            assert isinstance(form, OnResidues)
            assert kernel.name in ON_LIMBS_ONLY or kernel.name not in traced(curve, karatsuba=False)
            continue
        loosest = [form.slack_pool(slack) for slack in kernel.slack]
        for operands in operands_to_try(kernel.operands, [*([pool] * 2 for pool in pools), loosest], rng):
            inputs = [buffer(b"".join(data for data, _ in elements)) for elements in operands]
            out = aligned(size * len(kernel.outputs))
            function(out, inputs[0], inputs[-1], 1)
            found = [form.value(out.raw[i : i + size], kernel.slack.out) for i in range(0, len(out), size)]
            assert found == kernel(*([value for _, value in elements] for elements in operands)), kernel.name


def test_batches_and_outputs_in_place(compiled):
    (curve, table, form), rng, size = compiled, random.Random(8), compiled[2].size
    pool, count = [element for pool in form.pools(rng) for element in pool], 27
    for function, kernel in zip(table.kernels[1:], traced(curve).values(), strict=True):
        if not function or None in kernel.outputs:
            continue
        lengths, width = (
            [x.stride * (count - 1) + x.size for x in kernel.operands],
            size * len(kernel.outputs),
        )
        data = [b"".join(element for element, _ in rng.choices(pool, k=length)) for length in lengths]
        wanted = b""
        for i in range(count):
            inputs, out = (
                [
                    buffer(d[i * x.stride * size :][: x.size * size])
                    for d, x in zip(data, kernel.operands, strict=True)
                ],
                aligned(width),
            )
            function(out, inputs[0], inputs[-1], 1)
            wanted += out.raw
        for target in (
            None,
            *(k for k, x in enumerate(kernel.operands) if x.stride == x.size == len(kernel.outputs)),
        ):
            inputs = [buffer(d) for d in data]
            out = aligned(count * width) if target is None else inputs[target]
            function(out, inputs[0], inputs[-1], count)
            assert out.raw == wanted, kernel.name


def test_conversions(compiled):
    curve, table, form = compiled
    rng, limbs = random.Random(9), OnLimbs(curve)
    for data, value in (element for pool in form.pools(rng) for element in pool):
        out = aligned(limbs.size)
        table.to_canonical(out, buffer(data), 1)
        assert limbs.value(out.raw) == value
    for data, value in (element for pool in limbs.pools(rng) for element in pool):
        out = aligned(form.size)
        table.from_canonical(out, buffer(data), 1)
        assert form.value(out.raw) == value


class InDigits:
    """A block holds one element for each lane. An element is its digits."""

    def __init__(self, curve, backend):
        self.digits, self.p = kernels.BACKENDS[backend].batches(curve.p), curve.p
        self.code = "d" if self.digits.is_signed else "Q"

    def integer(self, element):
        return sum(int(digit) << self.digits.bits * i for i, digit in enumerate(element))

    def value(self, element):
        return self.integer(element) * pow(self.digits.radix, -1, self.p) % self.p

    def edges(self, rng):
        """The ends of the range, and each lower digit at either end of its own."""
        digits, (low, high) = self.digits, self.digits.limits
        found = [digits.split(x) for x in (low, high, 0, rng.randrange(low, high))]
        largest = digits.carried(low, high).digits[0] - (not digits.is_signed)
        for end, sign in itertools.product((low, high), (1, -1) if digits.is_signed else (1,)):
            element = digits.split(end * 7 // 8)
            kept = self.p.bit_length() // digits.bits - (self.p.bit_length() % digits.bits < 6)
            found.append([sign * largest] * kept + element[kept:])
        assert all(low <= self.integer(element) <= high for element in found)
        return found

    def blocks(self, lanes):
        words = [
            x for elements in zip(*lanes, strict=True) for row in zip(*elements, strict=True) for x in row
        ]
        return buffer(array(self.code, words).tobytes())

    def lane(self, blocks, index):
        words, count = array(self.code, blocks.raw)[index :: self.digits.lanes], self.digits.count
        return [words[i : i + count] for i in range(0, len(words), count)]


@pytest.mark.parametrize(
    "case", [case for case in each_engine() + FRESH_ENGINES if case.id.endswith((*IN_LANES, "reference"))]
)
def test_kernels_with_an_item_in_each_lane_at_their_bounds(case, source_of):
    name, backend, rng = source_of(case[0]), VARIANTS[case[1]][0], random.Random(10)
    curve = curves.load(name)
    form = InDigits(curve, backend)
    digits, edges = form.digits, form.edges(rng)
    layout = struct(words=c.c_size_t, one=c.c_void_p, kernels=Kernel * (len(traced(curve)) + 1))
    table = layout.in_dll(library(name, case[1]), f"pairc_{curve.name}_{backend}_batch")
    present = [(f, kernel) for f, kernel in zip(table.kernels[1:], traced(curve).values(), strict=True) if f]
    assert len(present) >= 20
    bound = digits.carried(*digits.limits)
    for (function, kernel), _ in itertools.product(present, range(48 // digits.lanes)):
        pools = [rng.sample(edges, 2) for _ in range(digits.lanes)]
        lanes = [[rng.choices(pool, k=shape.size) for shape in kernel.operands] for pool in pools]
        inputs = [form.blocks(operands) for operands in zip(*lanes, strict=True)]
        out, in_place = (aligned(8 * table.words * n) for n in (len(kernel.outputs), 3 * curve.k))
        function(out, inputs[0], inputs[-1], 1)
        for index, operands in enumerate(lanes):
            found = form.lane(out, index)
            assert all(bound.low <= form.integer(element) <= bound.high for element in found)
            assert all(abs(x) <= most for xs in found for x, most in zip(xs, bound.digits, strict=True))
            wanted = kernel(*([form.value(element) for element in operand] for operand in operands))
            assert [form.value(element) for element in found] == wanted, kernel.name
        in_place.raw = inputs[0].raw
        function(in_place, in_place, inputs[-1], 1)
        assert in_place.raw[: len(out)] == out.raw, kernel.name


@pytest.mark.parametrize("backend", IN_LANES)
def test_a_sum_beyond_the_digits_is_lightened_or_refused(backend):
    curve = curves.load("bls12_381")
    fp, writer = Tower(curve, True).fp, batch.Writer(kernels.BACKENDS[backend].batches(curve.p))
    assert writer.lower(trace("scaled", lambda a, b: 64 * (64 * a) + b, fp, fp)).summary.endswith(
        "1 mul, 1 red"
    )
    with pytest.raises(ValueError, match="long: a sum has too many terms"):
        writer.lower(
            trace("long", lambda a: sum(a[i] + a[i + 1] for i in range(0, 300, 2)), operand(*[fp] * 300))
        )


@pytest.mark.parametrize("backend", IN_LANES)
def test_a_formula_beyond_the_bounds_is_refused(backend):
    curve = curves.load("bls12_381")
    tower, lanes = Tower(curve, False), kernels.BACKENDS[backend].lanes(rns.System(curve.p))
    with pytest.raises(ValueError, match="output of large is too large"):
        sums.lower(lanes, trace("large", lambda a, b: (20 * a) * (20 * b), tower.fp, tower.fp))
    long = operand(*[tower.fp] * 150)
    with pytest.raises(ValueError, match="too many products"):
        sums.lower(
            lanes, trace("long", lambda a, b: sum(x * y for x, y in zip(a, b, strict=True)), long, long)
        )


@pytest.mark.parametrize("scales", [[60], [-45, 9], [64, -64, 63, 1], [4096, -999], [3] * 12])
def test_each_stage_of_a_large_operand_fits_its_lanes(scales):
    lanes = kernels.BACKENDS["avx2"].lanes(rns.System(curves.load("bls12_381").p))
    form, weight, total = tuple((scale, name) for name, scale in enumerate(scales)), 1, [0] * len(scales)
    assert not lanes.fits(scales)
    while form:
        radix, high, low = sums.stages(lanes, form) or (0, (), form)
        assert (radix + sum(abs(scale) for scale, _ in low)) * lanes.bound <= 2**53
        for scale, name in low:
            total[name] += weight * scale
        form, weight = high, weight * radix
    assert total == scales


def test_a_curve_has_the_vector_back_ends_that_can_be_proved(monkeypatch):
    assert kernels.backends_of(curves.load("bls12_377")) == NATIVE
    for name in ("bls24_509", "mnt6_160"):
        assert kernels.backends_of(curves.load(name)) == ("portable", "adx")
    monkeypatch.setattr(sums, "LIMIT", 2)
    assert vector_sources.__wrapped__(curves.load("bls12_377"), 1) == {}


@pytest.mark.parametrize("backend", IN_LANES)
def test_a_back_end_that_the_curve_lacks_is_refused(backend, monkeypatch):
    monkeypatch.setenv("PAIRC_BACKEND", backend)
    entry = library.__wrapped__("mnt6_160", "portable").pairc_mnt6_160_engine
    entry.restype = c.c_void_p
    assert entry() is None
