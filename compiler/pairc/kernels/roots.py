"""The numbers behind square roots, for runtime/math/roots.h.

With p - 1 = 2^s m, the power y = a^((m - 1) / 2) has a y^2 = g^e, where g has order 2^s.
So z = y / g^(e // 2) has a z^2 = 1 for a square, and a z^2 = g otherwise. Where s > 1, tables give e a few
bits at a time.
"""

from dataclasses import dataclass, replace

from pairc.curves import Curve, Element, Field
from pairc.kernels.chains import Chain, Law, chain

_WIDTH = 4
"""Of a digit of e. The products go with the square of their number, and each scans 2^width entries."""


def two_adicity(p: int) -> int:
    return ((p - 1) & (1 - p)).bit_length() - 1


def non_square(curve: Curve, field: Field) -> Element:
    """Of an a that is no square, the runtime gives the root of a times this. In an odd degree it is g."""
    if field.degree % 2:
        p = curve.p
        return field.of(pow(Field(p).non_square[0], (p - 1) >> two_adicity(p), p))
    return curve.xi if field == curve.g2.field else curve.g2.field.wrap


def chains(curve: Curve) -> dict[str, Chain]:
    p, law = curve.p, Law("fp_mul_in_chain", "fp_square")
    exponent = p >> two_adicity(p) + 1
    root = chain(law, lambda a: [a**exponent])
    if root.steps[-1].kernel != law.mul:  # only a product can end below p
        root = chain(law, lambda a: [a ** (exponent - 1) * a])
    found = {"fp_root": replace(root, steps=(*root.steps[:-1], replace(root.steps[-1], kernel="fp_mul")))}
    if curve.g2.field.degree == 3:
        # b = a^(p (p + 1) / 2) has a b^2 = norm(a), so (a b)^2 = a norm(a).
        cubic = Law("fq_mul", "fq_square", None, ("fq_frobenius",))
        found["fq_root"] = chain(cubic, lambda a: [(a ** ((p + 1) // 2)).mapped() * a])
    return found


@dataclass(frozen=True)
class Logarithms:
    """e is shifted up to fill whole digits. Row i holds what removes each value of digit i from g^e."""

    width: int
    rows: list[list[int]]


def logarithms(curve: Curve) -> Logarithms:
    p, s, [g] = curve.p, two_adicity(curve.p), non_square(curve, curve.g1.field)
    width = min(s, _WIDTH)
    positions = range(0, s, width) if s > 1 else ()
    return Logarithms(
        width,
        [[pow(g, -(d << position >> -s % width), p) for d in range(1 << width)] for position in positions],
    )
