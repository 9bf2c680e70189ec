"""Which terms take a method for long sums, and their time. It follows runtime/math/long_products.h."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from pairc.cost.timings import Timings
from pairc.cost.trace import Power, Product
from pairc.curves import Curve
from pairc.ir.types import G1, G2, GT, Group

_LEAST_SHIFTED, _LEAST_SECRET = 8, 64
_LEAST_BUCKETED = {G1: 16, G2: 8, GT: 32}
_WIDEST_DIGIT, _CACHED_BUCKETS = 16, 16384
_WORDS_IN_LANES = 8
_LINE_BYTES = 64

_FULL_BITS = 256
# These two are as runtime/tools/calibration/workloads.c has them.
_CALIBRATED_TERMS = (32, 512)
_SHIFTED_POINTS = 128
_ADDITIONS_FOR_A_TERM = 3
"""About what it costs to gather a term, split its scalar and convert its base."""


def shift_width(points: int) -> int:
    """The bits between the shifted copies of a list."""
    return min(5 + 2 * points.bit_length() // 3, _WIDEST_DIGIT)


def shifted_bytes(curve: Curve, backend: str, group: Group, points: int) -> int:
    """For each point of a list."""
    parts, bits, words = _layout(curve, backend, group)
    copies = parts * _ceiling(bits, shift_width(points))
    return _LINE_BYTES * (1 + _ceiling(8 * copies * words, _LINE_BYTES))


@cache
def _layout(curve: Curve, backend: str, group: Group) -> tuple[int, int, int]:
    """The parts of a split scalar, the bits of each, and the words of an affine point."""
    from pairc.kernels import BACKENDS, constants  # only a key with a long list pays for the import

    name = "g1" if group is G1 or curve.symmetric else "g2"
    split = constants.splittings(curve)[name]
    words = _WORDS_IN_LANES if BACKENDS[backend].lanes else _ceiling(curve.p.bit_length(), 64)
    return len(split.basis), split.bits, 2 * getattr(curve, name).field.degree * words


def shifting_time(group: Group, timings: Timings) -> float:
    """To make one point's copies."""
    return timings.time(f"shiftings.{group}", _SHIFTED_POINTS) / _SHIFTED_POINTS


def without_long_sums(product: Product, group: Group, timings: Timings) -> tuple[Product, float]:
    """What is left of the product once those are taken out, and the time that they take."""
    total = 0.0
    secret = Power(has_table=False)
    if group is not GT and (count := product.powers.count(secret)) >= _LEAST_SECRET:
        product = Product(product.plain + 1, tuple(power for power in product.powers if power != secret))
        total += timings.time(f"long_secret_terms.{group}", count)
    for width in sorted({0, *(power.shift_width for power in product.powers)}, reverse=True):
        taken = [power for power in product.powers if _suits(power, group, width)]
        if len(taken) >= (_LEAST_SHIFTED if width else _LEAST_BUCKETED[group]):
            rest = tuple(power for power in product.powers if not _suits(power, group, width))
            product = Product(product.plain + 1, rest)
            total += _time(taken, group, width, timings)
    return product, total


def _suits(power: Power, group: Group, width: int) -> bool:
    public = power.public_bits is not None and (power.public_base or group is GT)
    return public and not power.has_table and width in (0, power.shift_width)


def _time(powers: Sequence[Power], group: Group, width: int, timings: Timings) -> float:
    """Linear in the additions, through the two sums that were measured. What those leave is Horner's rule."""
    part_bits = _FULL_BITS // (2 if group is G1 else 4)  # as on most curves: only ratios matter
    name = f"{'shifted' if width else 'bucket'}_terms.{group}"
    (few, quick), (many, slow) = (
        (_additions({_FULL_BITS: n}, part_bits, width and shift_width(n)), timings.time(name, n))
        for n in _CALIBRATED_TERMS
    )
    each = max(slow - quick, 0) / (many - few)
    lengths = Counter(min(power.public_bits or _FULL_BITS, _FULL_BITS) for power in powers)
    chain = 1 if width else min(max(lengths) / part_bits, 1)
    return each * _additions(lengths, part_bits, width) + max(quick - each * few, 0) * chain


def _additions(lengths: Mapping[int, int], part_bits: int, shifted_by: int) -> float:
    """Given how many scalars have each length."""

    def digits(width: int) -> int:
        return sum(
            count * (bits // part_bits * _ceiling(part_bits, width) + _ceiling(bits % part_bits, width))
            for bits, count in lengths.items()
        )

    if shifted_by:
        # Where most buckets stay empty, each digit is added about twice more as they are folded.
        least = digits(shifted_by) + min(1 << shifted_by - 1, 2 * digits(shifted_by))
    else:
        longest = min(max(lengths), part_bits)
        buckets = {width: _ceiling(longest, width) << width - 1 for width in range(2, _WIDEST_DIGIT + 1)}
        least = min(digits(w) + count + max(count - _CACHED_BUCKETS, 0) for w, count in buckets.items())
    return least + _ADDITIONS_FOR_A_TERM * sum(lengths.values())


def _ceiling(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)
