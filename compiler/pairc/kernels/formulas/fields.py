"""Products, inverses and Frobenius maps in the tower."""

from collections.abc import Iterator
from functools import cache

from pairc import curves
from pairc.kernels.kernel import Kernel, Slack, trace
from pairc.kernels.tower import Extension, Tower, coefficients
from pairc.kernels.values import Element


def kernels(tower: Tower) -> Iterator[Kernel]:
    fp, fq, half, full = tower.fp, tower.fq, tower.half, tower.full
    yield trace("fp_negate", lambda a: -a, fp)
    # A chain of products needs its last subtraction only at its end. Squares serve only those of roots.
    yield trace("fp_square", lambda a: a.square(), fp, slack=Slack(a=2, out=2))
    yield trace("fp_mul_in_chain", lambda a, b: a * b, fp, fp, slack=Slack(2, 2, 2))
    yield trace("fp_mul", lambda a, b: a * b, fp, fp, slack=Slack(2, 2))
    yield trace("fq_mul", lambda a, b: a * b, fq, fq)
    yield trace("half_mul", lambda a, b: a * b, half, half)
    yield trace("full_mul", lambda a, b: a * b, full, full)
    yield trace("gt_mul_torus", lambda f, c: f * full(c, half.constant(1)), full, half)
    yield trace("full_square", lambda a: a.square(), full)
    yield trace("full_conjugate", lambda a: a.conjugate(), full)
    yield trace("full_frobenius", lambda a: frobenius(tower, a, 1), full)
    yield trace("full_norm", norm, full)

    # Each inverse is given the inverse of the norm, one level down.
    for level in half.steps:
        assert level.below
        yield trace(f"fp{level.size}_norm", norm, level)
        yield trace(f"fp{level.size}_invert", lambda a, of_norm: adjugate(a) * of_norm, level, level.below)


@cache
def frobenius_factor(curve: curves.Curve, power: int) -> curves.Element:
    """w^(p^power - 1)"""
    field = curve.g2.field
    if power == 1:
        return field.power(curve.xi, (curve.p - 1) // curve.twist_degree)
    return field.mul(field.conjugate(frobenius_factor(curve, power - 1)), frobenius_factor(curve, 1))


def frobenius_in_fq(tower: Tower, a: Element, power: int, factor: curves.Element) -> Element:
    """a^(p^power) times the factor."""
    field, fq = tower.curve.g2.field, tower.fq
    if fq.size <= 2:
        return (a.conjugate() if power % 2 else a) * fq.constant(*factor)
    # The map is linear over Fp, and the image of each coordinate is sparse.
    total = fq.constant(0)
    for index, coordinate in enumerate(a.coordinates()):
        image = field.of(*[0] * index, 1)
        for _ in range(power % fq.size):
            image = field.conjugate(image)
        total += fq.constant(*field.mul(image, factor)) * coordinate
    return total


def frobenius(tower: Tower, f: Element, power: int) -> Element:
    field, factor = tower.curve.g2.field, frobenius_factor(tower.curve, power)
    return tower.from_powers_of_w(
        [
            frobenius_in_fq(tower, c, power, field.power(factor, i))
            for i, c in enumerate(tower.by_power_of_w(f))
        ]
    )


def norm(a: Element) -> Element:
    """To the level below."""
    assert isinstance(a, Extension)
    if a.level.degree == 2:
        return a.c[0].square() - a.level.wrap(a.c[1].square())
    return coefficients(a * adjugate(a))[0]


def norm_to_fp(a: Element) -> Element:
    return norm_to_fp(norm(a)) if isinstance(a, Extension) else a


def adjugate(a: Element) -> Element:
    """The product of its other conjugates over the level below."""
    assert isinstance(a, Extension)
    if a.level.degree == 2:
        return a.conjugate()
    (a0, a1, a2), wrap, alpha = a.c, a.level.wrap, a.level.alpha
    s = a0 + alpha * a2
    return a.level(
        s.square() - a1 * (wrap(a2) + alpha * a1), wrap(a2.square()) - a0 * a1, a1.square() - s * a2
    )


def inverse(a: Element, of_norm: Element) -> Element:
    """Given the inverse of its norm to Fp."""
    return adjugate(a) * inverse(norm(a), of_norm) if isinstance(a, Extension) else of_norm
