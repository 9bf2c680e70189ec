"""Points of y^2 = x^3 + a x + b.

Projective points (X / Z, Y / Z) have complete formulas, which give (0, 0, 0) for two points that
differ by one of order 2, and are right otherwise. Jacobian points
(X / Z^2, Y / Z^3) are faster but not complete: an exceptional sum gets Z = 0, which then stays. They serve
the subgroup test, where a point of the prime-order subgroup meets no exception, and the clearing of
cofactors, where only a point whose result is the identity can meet one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd

from pairc import curves
from pairc.kernels.formulas.fields import frobenius_factor, frobenius_in_fq, inverse, norm_to_fp
from pairc.kernels.kernel import Kernel, Slack, operand, trace
from pairc.kernels.tower import Level, Tower
from pairc.kernels.values import Element

Coordinates = list[Element]
_PAIRS = ((0, 1), (1, 2), (0, 2))


def distinct_groups(curve: curves.Curve) -> dict[str, curves.Group]:
    return {"g1": curve.g1} if curve.symmetric else {"g1": curve.g1, "g2": curve.g2}


def dimensions(curve: curves.Curve, name: str) -> int:
    """The degree of the group's endomorphism over the integers. That of G2 and GT has order k."""
    if name == "g1":
        return 2 if curve.eigenvalue else 1
    return sum(gcd(n, curve.k) == 1 for n in range(curve.k))


@dataclass(frozen=True)
class Points:
    name: str
    field: Level
    group: curves.Group

    @property
    def tower(self) -> Tower:
        return self.field.tower

    @property
    def a(self) -> Element:
        return self.field.constant(*self.group.a)

    @property
    def b(self) -> Element:
        return self.field.constant(*self.group.b)

    def kernels(self) -> Iterator[Kernel]:
        f = self.field
        point = operand(f, f, f)
        yield trace(f"{self.name}_equation", self.equation, f)
        yield trace(f"{self.name}_negate", lambda p: [p[0], -p[1], p[2]], point)
        if dimensions(self.tower.curve, self.name) > 1:
            yield trace(f"{self.name}_endomorphism", self.endomorphism, point)
        yield trace(f"{self.name}_affine", lambda p, over_z: [p[0] * over_z, p[1] * over_z], point, f)
        yield trace(f"{self.name}_double", self.twice, point)
        yield trace(f"{self.name}_add", self.add, point, point)
        if self.tower.karatsuba:  # a back end in the RNS has one item in each lane for these
            yield from self._on_affine_points()
        yield trace(f"{self.name}_to_jacobian", lambda p: [p[0] * p[2], p[1] * p[2].square(), p[2]], point)
        yield trace(f"{self.name}_from_jacobian", lambda p: [p[0] * p[2], p[1], p[2] * p[2].square()], point)
        yield trace(f"{self.name}_jacobian_double", self.jacobian_double, point)
        yield trace(f"{self.name}_jacobian_add", jacobian_add, point, point)
        yield trace(f"{self.name}_jacobian_compare", jacobian_compare, point, point)

    def _on_affine_points(self) -> Iterator[Kernel]:
        """A slope is cut where the runtime inverts: it takes the inverse of its run's norm to Fp."""
        f, fp, name, one = self.field, self.tower.fp, self.name, self.field.constant(1)
        affine, point, pair = operand(f, f), operand(f, f, f), operand(f, f, f, f)
        yield trace(
            f"{name}_affine_chord_run", lambda pq: norm_to_fp(pq[2] - pq[0]), pair, slack=Slack(out=2)
        )
        yield trace(f"{name}_affine_chord", chord, pair, fp, slack=Slack(b=2))
        yield trace(f"{name}_affine_tangent_run", lambda p: norm_to_fp(2 * p[1]), affine, slack=Slack(out=2))
        yield trace(f"{name}_affine_tangent", self.tangent, affine, fp, slack=Slack(b=2))
        if dimensions(self.tower.curve, name) > 1:
            yield trace(f"{name}_affine_endomorphism", lambda p: self.endomorphism([*p, one])[:2], affine)
        yield trace(f"{name}_add_affine", lambda p, q: self.add(p, [*q, one]), point, affine)
        yield trace(f"{name}_add_affines", lambda p, q: self.add([*p, one], [*q, one]), affine, affine)
        yield trace(f"{name}_jacobian_add_affine", lambda p, q: jacobian_add(p, [*q, one]), point, affine)

    def tangent(self, p: Coordinates, of_norm: Element) -> Coordinates:
        return _third_point(p, p[0], (3 * p[0].square() + self.a) * inverse(2 * p[1], of_norm))

    def equation(self, x: Element) -> Element:
        return x.square() * x + self.a * x + self.b

    def endomorphism(self, p: Coordinates) -> Coordinates:
        """In either kind of coordinates. It multiplies G1 by the family's eigenvalue, and G2 by p."""
        (x, y, z), curve = p, self.tower.curve
        if self.name == "g1":
            return [x * cube_root_of_one(curve), y, z]
        field, factor = self.group.field, frobenius_factor(curve, 1)
        if curve.twist == "M":
            factor = field.div(field.of(1), factor)
        factors = (field.power(factor, n) for n in (2, 3, 0))
        return [frobenius_in_fq(self.tower, c, 1, scale) for c, scale in zip(p, factors, strict=True)]

    def twice(self, p: Coordinates) -> Coordinates:
        if not any(self.group.a):
            return self.double(p)[0]
        same = [c.square() for c in p]
        xy, yz, xz = (self.tower.twice_product(p[i], p[j], same[i], same[j]) for i, j in _PAIRS)
        return [*self._second_layer(same, xy, yz, xz)[:2], (4 * same[1].reduced()) * yz.reduced()]

    def double(self, p: Coordinates) -> tuple[Coordinates, Element, Element]:
        """For a = 0 (Costello, Lange and Naehrig, 2010). Also gives Y^2 - 3b Z^2 and 2YZ, for the tangent."""
        x, y, z = p
        y_squared, z_squared = y.square(), z.square()
        yy, l0 = (2 * y_squared).reduced(), (y_squared - z_squared * (3 * self.b)).reduced()
        yz = self.tower.twice_product(y, z, y_squared, z_squared).reduced()
        return [((2 * x) * y) * (3 * l0 - yy), yy.square() - 3 * l0.square(), (2 * yy) * yz], l0, yz

    def jacobian_double(self, p: Coordinates) -> Coordinates:
        """Limbs gain from adding after a reduction, and the RNS from having fewer layers."""
        x, y, z = p
        slope, yy = (3 * x.square()).reduced(), (2 * y.square()).reduced()
        xyy = (2 * x) * yy
        if self.tower.karatsuba:
            slope, xyy = 3 * x.square().reduced(), xyy.reduced()
        if self.group.a == self.group.field.of(-3):
            zz = z.square().reduced()
            slope = (3 * ((x - zz) * (x + zz))).reduced()
        elif any(self.group.a):
            slope = (3 * x.square() + self.a * z.square().square()).reduced()
        x3 = slope.square() - 2 * xyy
        run = xyy - (x3.reduced() if self.tower.karatsuba else x3)
        return [x3, slope * run - 2 * yy.square(), (2 * y) * z]

    def add(self, p: Coordinates, q: Coordinates) -> Coordinates:
        """Renes, Costello and Batina, 2016, as two layers of sums of products."""
        same = [a * b for a, b in zip(p, q, strict=True)]
        crossed = (self.tower.cross(p[i], p[j], q[i], q[j], same[i], same[j]) for i, j in _PAIRS)
        return self._second_layer(same, *crossed)

    def _second_layer(self, same: Coordinates, xy: Element, yz: Element, xz: Element) -> Coordinates:
        """From X1 X2, Y1 Y2 and Z1 Z2, and the three sums like X1 Y2 + X2 Y1."""
        (xx, yy, zz), a, b = same, self.a, 3 * self.b
        if any(self.group.a):  # each is needed twice or more
            xx, zz, xz = xx.reduced(), zz.reduced(), xz.reduced()
        slope, shift = (3 * xx + a * zz).reduced(), (zz * b + a * xz).reduced()
        mixed, xy, yz, yy = (
            (xz * b + a * xx - (a * a) * zz).reduced(),
            xy.reduced(),
            yz.reduced(),
            yy.reduced(),
        )
        plus, minus = yy + shift, yy - shift
        return [xy * minus - yz * mixed, plus * minus + slope * mixed, yz * plus + slope * xy]


def cube_root_of_one(curve: curves.Curve) -> int:
    """The one for which (root x, y) is the family's eigenvalue times (x, y)."""
    generator = curve.g1.generator
    image = curve.g1.multiply(curve.eigenvalue, generator)
    assert image and image[1] == generator[1]
    return curve.g1.field.div(image[0], generator[0])[0]


def chord(pq: Coordinates, of_norm: Element) -> Coordinates:
    """The sum of two affine points whose x differ."""
    x, y, other_x, other_y = pq
    return _third_point([x, y], other_x, (other_y - y) * inverse(other_x - x, of_norm))


def _third_point(p: Coordinates, other_x: Element, slope: Element) -> Coordinates:
    slope = slope.reduced()
    x = (slope.square() - p[0] - other_x).reduced()
    return [x, slope * (p[0] - x) - p[1]]


def _over_one_denominator(p: Coordinates, q: Coordinates) -> tuple[Element, Element, Element, Element]:
    """p's X and Y over the denominator Z1 Z2, and what q's exceed them by."""
    pzz, qzz = p[2].square(), q[2].square()
    x, y = p[0] * qzz, (p[1] * q[2]) * qzz
    return x, y, q[0] * pzz - x, (q[1] * p[2]) * pzz - y


def jacobian_add(p: Coordinates, q: Coordinates) -> Coordinates:
    x, y, run, rise = (value.reduced() for value in _over_one_denominator(p, q))
    cube, scaled = run.square() * run, run.square() * x
    x3 = rise.square() - cube - 2 * scaled
    return [x3, rise * (scaled - x3) - y * cube, (p[2] * q[2]) * run]


def jacobian_compare(p: Coordinates, q: Coordinates) -> Coordinates:
    """(0, 0, not 0) exactly when the points are equal and met no exception."""
    return [*_over_one_denominator(p, q)[2:], p[2] * q[2]]
