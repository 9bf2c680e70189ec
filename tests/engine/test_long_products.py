"""The methods for long products, against one power of the generator by the sum of the logarithms."""

import pytest
from pairc.kernels import constants
from support.engines import Term

LENGTH = 48
"""Enough terms for buckets, even after a third have gone elsewhere."""


class Sums:
    """Builds products from pairs of a base's logarithm and an exponent."""

    def __init__(self, engine, name, shifted):
        self.group, self.r, self.shifted = getattr(engine, name), engine.curve.r, shifted
        self.split = constants.splittings(engine.curve)["g1" if name == "g1" else "g2"]

    def terms(self, pairs):
        logs = list({log % self.r: None for log, _ in pairs})
        table = self.group.table(self.group.generator)
        made = self.group.products(*([Term(self.group.generator, log, table)] for log in logs))
        bases = [dict(zip(logs, made, strict=True))[log % self.r] for log, _ in pairs]
        shifts = self.group.shifts(bases) if self.shifted else [None] * len(bases)
        return [
            Term(base, exponent, public=True, public_base=True, shifts=copies)
            for base, (_, exponent), copies in zip(bases, pairs, shifts, strict=True)
        ]

    def check(self, *lists):
        wanted = [self.group.power(sum(log * exponent for log, exponent in pairs)) for pairs in lists]
        assert self.group.products(*map(self.terms, lists)) == wanted


@pytest.fixture(params=["g1", "g2", "gt", "g1 shifted", "g2 shifted"])
def sums(request, engine):
    name, *shifted = request.param.split()
    return Sums(engine, name, bool(shifted))


def test_edge_scalars(sums, rng):
    r, eigenvalue = sums.r, sums.split.eigenvalue
    edges = [0, 1, -1, 2, r // 2, r // 2 + 1, sums.split.bound, -sums.split.bound, 2**64, 2**128 - 1]
    edges += [eigenvalue**n + d for n in (1, 2) for d in (-1, 0, 1)]
    # Each is the largest digit of some width, or the one that first carries.
    edges += [sign * 2**bits + d for bits in range(2, 10) for sign in (1, -1) for d in (0, 1)]
    logs = [rng.randrange(r) for _ in range(3)]
    sums.check([(logs[i % 3], exponent) for i, exponent in enumerate(edges)])


@pytest.mark.parametrize("bits", [100, 128, 174, 176])
def test_short_scalars_among_others(sums, bits, rng):
    """They may stay whole, and then set the number of windows."""
    exponents = [rng.getrandbits(bits) for _ in range(LENGTH)]
    exponents[1:6] = [2**bits - 1, 2**bits, 2 ** (bits + 20), -(2**bits), rng.randrange(sums.r)]
    pairs = [(rng.randrange(1, 9), exponent) for exponent in exponents]
    terms, signs = sums.terms(pairs), [rng.choice((1, -1)) for _ in pairs]
    for term, sign in zip(terms, signs, strict=True):
        term.inverted = sign < 0
    total = sum(sign * log * exponent for sign, (log, exponent) in zip(signs, pairs, strict=True))
    assert sums.group.products(terms) == [sums.group.power(total)]


def test_equal_opposite_and_trivial_points_meet_in_buckets(sums, rng):
    """With one exponent the bases meet in the buckets, and with small ones the buckets' sums meet later."""
    k, eigenvalue = rng.randrange(sums.r), sums.split.eigenvalue
    logs = [0, 1, -1, 2, -2, eigenvalue, -eigenvalue]
    sums.check(
        [(rng.choice(logs), k) for _ in range(LENGTH)],
        [(1 - i % 2 * 2, k) for i in range(LENGTH)],
        [(0, k)] * LENGTH,
        [(1, 0)] * LENGTH,
        [(rng.choice(logs), rng.randrange(-40, 40)) for _ in range(LENGTH)],
    )


def test_other_terms_share_the_product(sums, rng):
    pairs = [(rng.randrange(1, 9), rng.getrandbits(rng.choice([8, 128]))) for _ in range(LENGTH)]
    terms = sums.terms(pairs)
    for term in terms:
        term.inverted = rng.random() < 0.5
    terms[0].public = terms[0].public_base = terms[1].public_base = False
    terms[0].shifts = terms[1].shifts = terms[2].shifts = None
    terms[3].table, terms[4].exponent = sums.group.table(terms[3].base), None
    total = sum(
        log * (1 if term.exponent is None else term.exponent) * (-1 if term.inverted else 1)
        for (log, _), term in zip(pairs, terms, strict=True)
    )
    assert sums.group.products([], terms)[1] == sums.group.power(total)


@pytest.mark.parametrize("shifted", [False, True])
def test_many_blocks_and_batches(bls, shifted, rng):
    sums = Sums(bls, "g1", shifted)
    logs = [rng.randrange(sums.r) for _ in range(40)]
    sums.check([(rng.choice(logs), rng.randrange(sums.r)) for _ in range(600)])


def test_lists_that_were_shifted_apart_and_bare_points_make_one_sum(bls, rng):
    sums, bare = Sums(bls, "g1", shifted=True), Sums(bls, "g1", shifted=False)
    lists = [[(rng.randrange(9), rng.randrange(sums.r)) for _ in range(n)] for n in (3, 10, 70, 33)]
    terms = [*sums.terms(lists[0]), *sums.terms(lists[1]), *sums.terms(lists[2]), *bare.terms(lists[3])]
    rng.shuffle(terms)
    total = sum(log * exponent for pairs in lists for log, exponent in pairs)
    assert bls.g1.products(terms) == [bls.g1.power(total)]


@pytest.mark.parametrize("name", ["g1", "g2"])
def test_secret_scalars(engine, name, rng):
    """Equal terms follow each other in each running sum, and then their opposites do."""
    sums = Sums(engine, name, shifted=False)
    k, eigenvalue = rng.randrange(sums.r), sums.split.eigenvalue
    edges = [0, 1, -1, 2, sums.r // 2, sums.split.bound, eigenvalue, eigenvalue + 1, -eigenvalue, 2**128]
    cancelling = [(1, k)] * 16 + [(-1, k)] * 16 + [(0, k), (1, 0)] * 16
    mixed = cancelling[8:] + [(rng.choice([0, 1, -1, k]), exponent) for exponent in edges] + [(k, k)]
    for pairs in (cancelling, mixed):
        inverted = [pairs is mixed and rng.random() < 0.5 for _ in pairs]
        terms = [
            Term(term.base, -term.exponent if flag else term.exponent, inverted=flag)
            for term, flag in zip(sums.terms(pairs), inverted, strict=True)
        ]
        assert sums.group.products(terms) == [sums.group.power(sum(log * e for log, e in pairs))]


@pytest.mark.exhaustive
@pytest.mark.parametrize("shifted", [False, True])
def test_the_widest_digits(bn, shifted, rng):
    sums = Sums(bn, "g1", shifted)
    logs = [rng.randrange(sums.r) for _ in range(50)]
    bits = 254 if shifted else 15
    sums.check([(rng.choice(logs), rng.getrandbits(bits)) for _ in range(2**16)])
