import random
from dataclasses import replace

import pytest
from pairc import curves, kernels
from pairc.evaluate import textbook
from pairc.evaluate.textbook.encoding import decode_numbers
from pairc.kernels import constants, formulas
from pairc.kernels.chains import Law, chain
from support.engines import each_curve


@pytest.fixture(params=each_curve())
def curve(request):
    return curves.load(request.param)


def test_karatsuba_and_schoolbook_agree(curve):
    rng = random.Random(1)
    one, other = (
        formulas.kernels(curve, karatsuba, kernels.best_merged_lines(curve)) for karatsuba in (True, False)
    )
    assert all("affine" in name for name in set(one) - set(other))
    for name, kernel in other.items():
        operands = [[rng.randrange(curve.p) for _ in range(shape.size)] for shape in kernel.operands]
        if name == "gt_square" and curve.twist_degree == 2:  # it relies on the norm being 1
            gt = textbook.groups(curve).gt
            operands = [decode_numbers(gt.encode(gt.generator), curve.k, curve.sizes.fp, curve.p)]
        assert kernel(*operands) == one[name](*operands), name


def test_split_scalars_add_up_and_stay_within_their_bound(curve):
    rng, r = random.Random(2), curve.r
    for name, split in constants.splittings(curve).items():
        eigenvalue, dimensions, largest = (
            curve.eigenvalue if name == "g1" else curve.p % r,
            len(split.basis),
            0,
        )
        for k in (0, 1, r - 1, r // 2, *(rng.randrange(r) for _ in range(500))):
            shares = [k * m + (1 << split.shift - 1) >> split.shift for m in split.multipliers]
            parts = [
                k * (i == 0) - sum(s * row[i] for s, row in zip(shares, split.basis, strict=True))
                for i in range(dimensions)
            ]
            assert sum(part * eigenvalue**i for i, part in enumerate(parts)) % r == k
            largest = max(largest, *map(abs, parts))
        assert split.bound // 3 < largest <= split.bound
        assert split.bits <= r.bit_length() // dimensions + 3


@pytest.mark.parametrize("invert", [None, "invert"])
def test_chains_keep_their_registers_apart(invert):
    rng = random.Random(3)
    operations = {"mul": lambda a, b: a + b, "square": lambda a, b: 2 * a, "invert": lambda a, b: -a}
    for exponent in (*range(1, 40), *(rng.getrandbits(n) | 1 << n for n in range(6, 400, 17))):
        built = chain(Law("mul", "square", invert), lambda x, e=exponent: [x**e * x, x**e])
        registers = {0: 1}
        for step in built.steps:
            value = registers[step.a]
            for _ in range(step.times):
                value = operations[step.kernel](value, registers[step.b])
            registers[step.out] = value
        assert [registers[0], *(registers[i] for i in built.results)] == [1, exponent + 1, exponent]


def test_operation_counts_are_near_the_record():
    """Aranha, Barreto, Longa and Ricardini (SAC 2013) count 10,113 products and 4,960 reductions."""
    curve = curves.load("bn254_nogami")
    counts = kernels.pairing_counts(curve, "adx")
    assert 0.9 < counts.multiplications / 10_113 <= 1.05 and 0.9 < counts.reductions / 4_960 <= 1.05
    for backend, multiplications in (("adx", 54), ("ifma", 108)):
        product = kernels.kernel_counts(curve, backend)["full_mul"]
        assert (product.multiplications, product.reductions) == (multiplications, 12)


@pytest.mark.parametrize("depth", [0, 5])
def test_refuses_a_depth_of_merging_out_of_range(depth):
    with pytest.raises(ValueError, match="1 to 4"):
        kernels.curve_sources(curves.load("bn254"), depth)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"p": 2**127 - 1}, "p has 127 bits, and must have 158 to 2048"),
        ({"p": 2**2203 - 1}, "p has 2203 bits"),
        ({"r": 2**521 - 1}, "r has 521 bits, and must have 158 to 511"),
        ({"p": 2**1279 - 1, "k": 24}, "fit the stack"),
        ({"p": 3 * 2**189 + 1}, "too near a power of 2"),
    ],
)
def test_refuses_a_curve_beyond_its_limits(change, complaint):
    with pytest.raises(ValueError, match=complaint):
        kernels.curve_sources(replace(curves.load("bn254"), **change))


def test_serves_every_shipped_curve(curve):
    kernels.check_curve(curve)
