"""What is particular to each vector instruction set: its constants, and when its lanes are exact.

The operations that these proofs are about are in runtime/math/lanes_ifma.h and lanes_avx2.h.
"""

import struct
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pairc.kernels.backends.limbs import Limbs
from pairc.kernels.backends.rns import BITS, LANES, System, centred


class Lanes(ABC):
    is_signed: bool
    bound: int
    """On a lane of an element: what `fold` and `narrow` give."""
    multiplicand: int
    """On a lane that is multiplied."""
    unfolded: int
    """On a lane that is folded."""
    terms: int
    """Products that a sum takes between carries, where a carry leaves the room of one."""

    def __init__(self, system: System) -> None:
        self.system = system
        self.gap = (1 << BITS) - min(system.moduli)

    @property
    def final_terms(self) -> int:
        """Products since the last carry that leave room for step 2 of the reduction."""
        return self.terms - self.system.size

    @abstractmethod
    def word(self, lane: int, modulus: int) -> int: ...

    @abstractmethod
    def linear(self, scales: Sequence[int]) -> tuple[int, int]:
        """For a combination of lanes: the multiple of the modulus that it adds, and its bound."""

    @abstractmethod
    def holds(self, total: int, terms: int) -> bool:
        """Whether `narrow` is exact on this many products, whose magnitudes add up to `total`."""

    @abstractmethod
    def tables(self) -> dict[str, list[list[int]]]: ...

    def words(self, lanes: Sequence[int], start: int = 0) -> list[int]:
        return [self.word(lane, m) for lane, m in zip(lanes, self.system.moduli[start:], strict=False)]

    def fits(self, scales: Iterable[int]) -> bool:
        """Whether a combination of lanes can be folded."""
        return self.linear(list(scales))[1] <= self.unfolded

    def can_reduce(self, total: int, terms: int) -> bool:
        return self.holds(total + self.system.size * self.bound**2, terms + self.system.size)

    def _matrices(self, weights: list[int], kappa: int) -> dict[str, list[list[int]]]:
        system = self.system
        rows = system.from_digits(Limbs(system.p).radix)
        assert kappa <= self.multiplicand and len(rows) < self.terms
        assert self.holds((system.size * self.bound + kappa) * self.bound, system.size + 1)
        assert self.can_reduce(len(rows) * self.bound**2, len(rows))
        return {
            "to_second": [self.words(row, LANES) for row in system.to_second()],
            "to_first": [self.words(row) for row in system.to_first(weights)],
            "from_digits": [self.words(row) for row in rows],
        }

    def _padded(self, row: list[int]) -> list[int]:
        return row + [0] * (LANES - len(row))


class Ifma(Lanes):
    """Unsigned lanes. A sum is high 2^52 + low, and 2^49 = gap mod m."""

    is_signed, multiplicand, unfolded, terms = False, (1 << 52) - 1, (1 << 64) - 1, 1000

    def __init__(self, system: System) -> None:
        super().__init__(system)
        self.bound = (1 << BITS) + (self.gap << 64 - BITS)
        assert self.bound - min(system.moduli) < 1 << BITS - 21

    def word(self, lane: int, modulus: int) -> int:
        return lane % modulus

    def linear(self, scales: Sequence[int]) -> tuple[int, int]:
        offset = -(sum(scale for scale in scales if scale < 0) * self.bound // min(self.system.moduli))
        return offset, sum(scale for scale in scales if scale > 0) * self.bound + (offset << BITS)

    def holds(self, total: int, terms: int) -> bool:
        return (terms + 1 << 52) + (total >> 52) * 8 * self.gap <= self.unfolded

    def tables(self) -> dict[str, list[list[int]]]:
        system = self.system
        # kappa, in units of 2^-12. Each of its 8 terms is short by under 2, and |Z / N| < 1/16.
        fractions = [(c << 64) // system.n for c in system.idempotents]
        scaled_kappa = sum(self.bound * fraction >> 52 for fraction in fractions) + (1 << 11)
        assert scaled_kappa < 1 << 64
        gaps = [(1 << BITS) - m for m in system.moduli]
        # The xi_i are unsigned, so Z is moved back to the middle.
        centre = [0] * LANES + system.lanes(-(system.size // 2) * system.p * system.m, 2)[LANES:]
        assert system.size % 2 == 0
        return self._matrices(system.idempotents, scaled_kappa >> 12) | {
            "per_lane": [system.moduli, centre, gaps, [8 * gap for gap in gaps]],
            "fractions": [
                self._padded([f >> 52 for f in fractions]),
                self._padded([f % (1 << 52) for f in fractions]),
            ],
        }


def _double(x: float) -> int:
    return int.from_bytes(struct.pack("<d", x), "little")


class Avx2(Lanes):
    """Signed integers in doubles. A sum is high + low, where high starts at 3 m 2^52 and stays in
    [2^102, 2^54 m), so it is a multiple of 2^50 and each product adds at most 2^49 to low. `narrow` adds
    up to two such units more, and must stay within 2^53."""

    is_signed, multiplicand, unfolded, terms = True, 1 << 53, 1 << 53, 14

    def __init__(self, system: System) -> None:
        super().__init__(system)
        self.bound = (1 << BITS - 1) + 16 * self.gap

    def word(self, lane: int, modulus: int) -> int:
        return _double(centred(lane, modulus))

    def linear(self, scales: Sequence[int]) -> tuple[int, int]:
        return 0, sum(map(abs, scales)) * self.bound

    def holds(self, total: int, terms: int) -> bool:
        return total + (terms + 8 << 50) < (3 * min(self.system.moduli) << 52) - (1 << 102)

    def tables(self) -> dict[str, list[list[int]]]:
        system, moduli = self.system, self.system.moduli
        # high / m is rounded to an even integer, so it is off by 1 and by the error in 1 / m.
        assert all(abs(Fraction(1 / m) - Fraction(1, m)) * 2**103 < Fraction(1, 2) for m in moduli)
        weights = [centred(c, system.n) for c in system.idempotents]
        fractions = [weight / system.n for weight in weights]
        # A term of kappa meets five roundings of 2^-53 at most: as a fraction, a product and in three sums.
        kappa = sum(abs(Fraction(weight, system.n)) for weight in weights) * self.bound
        assert 5 * kappa / (2**53 - 5) + Fraction(1, 16) < Fraction(1, 2)
        rows = [
            moduli,
            [3.0 * m * 2**52 for m in moduli],
            [m / 2**BITS for m in moduli],
            [1 / m for m in moduli],
        ]
        return self._matrices(weights, int(kappa) + 1) | {
            "per_lane": [list(map(_double, row)) for row in rows],
            "fractions": [self._padded(list(map(_double, fractions)))],
        }
