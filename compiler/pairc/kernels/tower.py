"""Extension fields, one level at a time. Zero coefficients cost nothing, so sparse products come free."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from pairc.curves import Curve, Field
from pairc.kernels.values import Constant, Element, Trace, Value


@dataclass(frozen=True, eq=False)
class Level:
    """below[x] / (x^degree - alpha x - c), or Fp where there is nothing below."""

    tower: Tower
    below: Level | None = None
    degree: int = 1
    wrap: Callable[[Element], Element] = lambda x: x
    """Multiplies by c."""
    alpha: int = 0

    @property
    def size(self) -> int:
        return self.degree * self.below.size if self.below else 1

    @property
    def is_complex(self) -> bool:
        """Whether it is Fp[i] / (i^2 + 1)."""
        return self.size == 2 and self.wrap(self.tower.fp.constant(1)).coordinates()[0].small == -1

    @property
    def steps(self) -> list[Level]:
        """The extensions that lead from Fp to it."""
        return [*self.below.steps, self] if self.below else []

    def folded(self, power: int, a: Element) -> tuple[int, Element]:
        """a x^power with a power below the degree, where that is still one term."""
        return (power - self.degree, self.wrap(a)) if power >= self.degree and not self.alpha else (power, a)

    def __call__(self, *coefficients: Element) -> Extension:
        assert self.below
        return Extension(self, coefficients + (self.below.constant(0),) * (self.degree - len(coefficients)))

    def of(self, coordinates: Sequence[Value]) -> Element:
        if not self.below:
            return coordinates[0]
        size = self.below.size
        return self(*(self.below.of(coordinates[i : i + size]) for i in range(0, self.size, size)))

    def constant(self, *coordinates: int) -> Element:
        padded = coordinates + (0,) * (self.size - len(coordinates))
        return self.of([self.tower.trace.constant(number) for number in padded])


@dataclass(frozen=True, eq=False)
class Extension(Element):
    level: Level
    c: tuple[Element, ...]

    def coordinates(self) -> list[Value]:
        return [value for coefficient in self.c for value in coefficient.coordinates()]

    def reduced(self) -> Extension:
        return self.level(*(x.reduced() for x in self.c))

    def conjugate(self) -> Extension:
        """Of a quadratic extension."""
        low, high = self.c
        return self.level(low, -high)

    def shifted(self) -> Extension:
        """Times x."""
        assert not self.level.alpha
        return self.level(self.level.wrap(self.c[-1]), *self.c[:-1])

    def __add__(self, other: Element | int) -> Element:
        if isinstance(other, Extension) and other.level is self.level:
            return self.level(*(x + y for x, y in zip(self.c, other.c, strict=True)))
        if isinstance(other, Extension) and other.level.size > self.level.size:
            return other + self
        return self.level(self.c[0] + other, *self.c[1:])

    def __mul__(self, other: Element | int) -> Element:
        if not isinstance(other, Extension) or other.level.size < self.level.size:
            return self.level(*(x * other for x in self.c))
        if other.level is not self.level:
            return other * self
        if _is_small(other):
            return self._schoolbook(other)
        if _is_small(self):
            return other._schoolbook(self)
        a, b = self._narrow(), other._narrow()
        return a._karatsuba(b) if self.level.tower.karatsuba else a._schoolbook(b)

    def square(self) -> Extension:
        level, a = self.level, self._narrow().c
        # Where x^2 = -1 the complex method costs no correction, so it also suits a schoolbook back end.
        if level.degree == 2 and (level.tower.karatsuba or level.is_complex):
            both = a[0] * a[1]
            return level((a[0] + a[1]) * (a[0] + level.wrap(a[1])) - (both + level.wrap(both)), 2 * both)
        if level.degree == 3 and level.tower.karatsuba:  # Chung and Hasan, 2007
            outer = [(0, a[0].square()), (1, 2 * (a[0] * a[1])), (3, 2 * (a[1] * a[2])), (4, a[2].square())]
            middle = sum((-term for _, term in outer), (a[0] + a[1] + a[2]).square())
            return self._collect([*outer, (2, middle)])
        terms = [(2 * i, x.square()) for i, x in enumerate(a)]
        for i, j in combinations(range(level.degree), 2):
            power, wrapped = level.folded(i + j, a[j])
            terms.append((power, _in_long_sum(2 * a[i], wrapped)))
        return self._collect(terms)

    def _narrow(self) -> Extension:
        return self.level(*(x.reduced() if any(v.wide for v in x.coordinates()) else x for x in self.c))

    def _schoolbook(self, other: Extension) -> Extension:
        """Wraps the operand and not the product, so each coefficient is one plain sum of products."""
        terms = []
        for (i, x), (j, y) in product(enumerate(self.c), enumerate(other.c)):
            power, wrapped = self.level.folded(i + j, y)
            terms.append((power, _in_long_sum(x, wrapped)))
        return self._collect(terms)

    def _karatsuba(self, other: Extension) -> Extension:
        a, b, tower = self.c, other.c, self.level.tower
        same = [x * y for x, y in zip(a, b, strict=True)]
        terms = [(2 * i, x) for i, x in enumerate(same)]
        for i, j in combinations(range(len(a)), 2):
            terms.append((i + j, tower.cross(a[i], a[j], b[i], b[j], same[i], same[j])))
        return self._collect(terms)

    def _collect(self, terms: list[tuple[int, Element]]) -> Extension:
        """The sum of term * x^power."""
        assert self.level.below
        degree, zero = self.level.degree, self.level.below.constant(0)
        sums = [sum((term for power, term in terms if power == i), zero) for i in range(2 * degree)]
        for i in range(1, degree):
            sums[i] += self.level.alpha * sums[degree + i - 1]
        return self.level(*(sums[i] + self.level.wrap(sums[degree + i]) for i in range(degree)))


def _in_long_sum(x: Element, y: Element) -> Element:
    """x y. In the RNS, both halves of one in Fp2 start with the same product, which makes three in all.
    The additions that this takes pay where each operand meets several others."""
    if not (isinstance(x, Extension) and isinstance(y, Extension) and x.level is y.level):
        return x * y
    level, has_constant = x.level, any(isinstance(v, Constant) for v in x.coordinates() + y.coordinates())
    if level.tower.karatsuba or level.size != 2 or has_constant:
        return x * y
    (x0, x1), (y0, y1) = x._narrow().c, y._narrow().c
    both = (x0 + x1) * y0
    return level(both + x1 * (level.wrap(y1) - y0), both + x0 * (y1 - y0))


def _is_small(x: Element) -> bool:
    return all(value.small is not None for value in x.coordinates())


def is_zero(x: Element) -> bool:
    return all(isinstance(value, Constant) and not value.number for value in x.coordinates())


def coefficients(x: Element) -> tuple[Element, ...]:
    assert isinstance(x, Extension)
    return x.c


def _shifted(x: Element) -> Element:
    assert isinstance(x, Extension)
    return x.shifted()


class Tower:
    """A curve's fields. With `karatsuba` it spends additions to save products, which suits limbs; without,
    every coefficient is a flat sum of products, which suits the RNS."""

    def __init__(self, curve: Curve, karatsuba: bool) -> None:
        self.curve, self.karatsuba, self.trace = curve, karatsuba, Trace(curve.p)
        self.fp = Level(self)
        self.fq = self._level_of(curve.g2.field)
        """The field of the twist."""
        self.xi = self.fq.constant(*curve.xi)
        self.twist_degree = curve.twist_degree
        self.half = Level(self, self.fq, 3, lambda x: x * self.xi) if self.twist_degree == 6 else self.fq
        """Of degree k / 2."""
        self.full = Level(self, self.half, 2, _shifted if self.twist_degree == 6 else lambda x: x * self.xi)
        """Of degree k. It is Fq[w] / (w^d - xi), where d is the twist's degree."""

    def _level_of(self, field: Field) -> Level:
        if not field.below:
            return self.fp
        below = self._level_of(field.below)
        c = below.constant(*field.wrap)
        return Level(self, below, field.step, lambda x: x * c, field.alpha)

    def cross(self, a0: Element, a1: Element, b0: Element, b1: Element, p0: Element, p1: Element) -> Element:
        """a0 b1 + a1 b0, given p0 = a0 b0 and p1 = a1 b1."""
        if self.karatsuba and not any(map(_is_small, (a0, a1, b0, b1))):
            return (a0 + a1) * (b0 + b1) - p0 - p1
        return a0 * b1 + a1 * b0

    def twice_product(self, a: Element, b: Element, aa: Element, bb: Element) -> Element:
        """2 a b, given their squares. In an extension a square is cheaper than a b."""
        if self.karatsuba and isinstance(a, Extension):
            return (a + b).square() - aa - bb
        return (2 * a) * b

    def by_power_of_w(self, f: Element) -> list[Element]:
        """The coefficients in Fq of 1, w, ..., w^(d - 1)."""
        if self.half is self.fq:
            return list(coefficients(f))
        return [coefficients(coefficients(f)[i % 2])[i // 2] for i in range(6)]

    def from_powers_of_w(self, c: Sequence[Element]) -> Element:
        if self.half is self.fq:
            return self.full(*c)
        return self.full(self.half(*c[0::2]), self.half(*c[1::2]))
