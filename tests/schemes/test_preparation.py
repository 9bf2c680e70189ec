"""Preparing a key respects the spec's guards and its own budget, and reports know what it holds."""

import pytest
from pairc.cost.trace import Counts
from support.counting import counted_calls, counted_run
from support.reports import report_on
from support.running import compiled, toolchain

GUARDS = """scheme guards
hash H(Int) -> G1
function small(n: Int) { require n <= 4 }
function hashes(n: Int) -> G1 { return prod(H(j) for j in range(n)) }

public key RequiredKey { n: Int }
algorithm required(k: RequiredKey, public m: Bytes, s: Zr) -> G1 {
    require len(m) > 0 and k.n <= 4
    return hashes(k.n)^s
}
public key HelpedKey { n: Int }
algorithm helped(k: HelpedKey, s: Zr) -> G1 {
    small(k.n)
    return hashes(k.n)^s
}
public key BranchedKey { n: Int }
algorithm branched(k: BranchedKey, public m: Bytes, s: Zr) -> G1 {
    return generator(G1)^s if k.n > 4 or len(m) == 0 else hashes(k.n)^s
}
public key FilteredKey { n: Int }
algorithm filtered(k: FilteredKey, xs: List[Zr]) -> Map[Int, G1] {
    return [hashes(k.n)^x for x in xs if k.n <= 4]
}
public key LoopedKey { ns: List[Int] }
algorithm looped(k: LoopedKey, s: Zr) -> G1 {
    require n <= 4 for n in k.ns
    return hashes(k.ns[1])^s
}
test small_keys {
    assert required(RequiredKey { n: 3 }, "m", 1) == helped(HelpedKey { n: 3 }, 1)
    assert branched(BranchedKey { n: 3 }, "m", 1) == looped(LoopedKey { ns: [1, 3] }, 1)
    assert len(filtered(FilteredKey { n: 3 }, [2])) == 1
}
test large_keys {
    assert fails required(RequiredKey { n: 500 }, "m", 1)
    assert fails helped(HelpedKey { n: 500 }, 1)
    assert branched(BranchedKey { n: 500 }, "m", 1) == generator(G1)
    assert fails looped(LoopedKey { ns: [1, 500] }, 1)
    assert len(filtered(FilteredKey { n: 500 }, [2])) == 0
}
"""

# Only a call can tell that these keys ask for too much.
UNGUARDED = """scheme unguarded
hash H(Int) -> G1
hash S(Int) -> Zr
public key LongKey { n: Int }
algorithm long(k: LongKey, xs: List[Zr]) -> G1 {
    require len(xs) == k.n
    return prod(H(j) for j in range(k.n))^xs[0]
}
public key SquareKey { n: Int }
algorithm square(k: SquareKey, xs: List[Zr]) -> Zr {
    require len(xs) == k.n
    return sum(S(i * j) for i in range(k.n) for j in range(k.n)) * xs[0]
}
public key KeptKey { n: Int }
algorithm kept(k: KeptKey, xs: List[Zr]) -> List[G1] {
    require len(xs) == k.n
    hs = [H(j) for j in range(k.n)]
    return [hs[j]^x for j, x in xs]
}
public key RootsKey { n: Int }
algorithm roots(k: RootsKey, xs: List[Zr]) -> Zr {
    require len(xs) == k.n
    return polynomial([Zr(j) for j in range(k.n)])[1] * xs[0]
}
test t {
    assert fails long(LongKey { n: 1 << 40 }, [1])
    assert fails long(LongKey { n: 200000 }, [1])
    assert fails square(SquareKey { n: 100000 }, [1])
    assert fails kept(KeptKey { n: 20000 }, [1])
    assert fails roots(RootsKey { n: 10000 }, [1])
}
"""

# The hoisted bytes take 27 MB of the budget, and what is left has room for only some of the lines.
CROWDED = """scheme crowded
public key K { qs: List[G2], width: Int }
algorithm f(k: K, ps: List[G1], public at: Int) -> (GT, Bytes) {
    pad = sha256("a") ++ be(0, k.width)
    return prod(e(p, k.qs[i]) for i, p in ps), pad[at:at + 1]
}
test t(n = 100) {
    qs <- G2 for i in range(n)
    ps <- G1 for i in range(n)
    a, b = f(K { qs, width: 440000 }, ps, 0)
    assert a != identity(GT)
}
"""


def preparations(spec):
    calls = counted_run(compiled(spec), toolchain())[1]
    return {test: [call for call in made if call.part == "prepare"] for test, made in calls.items()}


def test_a_key_that_the_spec_turns_away_is_not_worked_on():
    prepared = preparations(GUARDS)
    assert len({call.name for call in prepared["large_keys"]}) == 5
    assert {call.trace.counts().hashes_to_groups for call in prepared["large_keys"]} == {0}
    assert min(call.trace.counts().hashes_to_groups for call in prepared["small_keys"]) >= 3


def test_preparation_stops_before_it_overspends():
    calls = preparations(UNGUARDED)["t"]
    assert len({call.name for call in calls}) == 4
    for call in calls:
        assert (call.status, call.trace.counts()) == (0, Counts()), call.name
        assert call.peak_bytes < 8 << 20 and call.hashed_bytes < 1 << 20, call.name
        assert call.scalar_products < 100000, call.name


def test_a_report_spends_the_budget_as_the_runtime_does():
    compilation = compiled(CROWDED)
    counted, reported = counted_calls(compilation, toolchain())["f", "whole"], report_on(compilation)
    assert 0 < counted.fixed_argument_pairings < counted.pairings == 100
    assert reported.algorithms["f"].fixed_argument_pairings == counted.fixed_argument_pairings
    assert f"for {counted.fixed_argument_pairings} of 100" in reported.records["K"].prepared[-1]


@pytest.mark.parametrize("n", [3, 500])
def test_a_report_shows_only_what_a_key_keeps(n):
    spec = GUARDS[: GUARDS.index("test ")] + f'test t {{ x = branched(BranchedKey {{ n: {n} }}, "m", 2) }}\n'
    assert ("not kept" in report_on(compiled(spec)).records["BranchedKey"].prepared[0]) == (n == 500)


def test_what_several_algorithms_hoist_alike_is_prepared_once():
    compilation = compiled("""
        scheme alike
        hash H(Int) -> G1
        public key A { n: Int, g: G1, h: G2 }
        public key B { n: Int }
        function base(k: A) -> GT { return e(k.g * prod(H(j) for j in range(k.n)), k.h) }
        algorithm first(k: A, s: Zr) -> (GT, G1) { return base(k)^s, H(-1)^s }
        algorithm second(a, b: A, s: Zr) -> (GT, GT) { return base(a)^s, base(b)^(s + 1) }
        algorithm guarded(k: A, s: Zr) -> GT {
            require k.n < 3
            return base(k)^s
        }
        algorithm other(k: B, s: Zr) -> G1 { return H(-1)^(s + k.n) }
        test t {
            g <- G1
            h <- G2
            s <- Zr
            a, b = A { n: 2, g, h }, A { n: 3, g, h }
            x, p = first(a, s)
            y, z = second(a, b, s)
            assert x == y and x == guarded(a, s) and p == other(B { n: 0 }, s)
            assert z == e(g * H(0) * H(1) * H(2), h)^(s + 1)
        }
    """)
    assert {key: len(values) for key, values in compilation.hoisted.items()} == {"A": 3, "B": 1}
    calls = counted_calls(compilation, toolchain())
    assert calls["second", "whole"] == Counts(fixed_base_exponentiations=2)


def test_a_hoisted_empty_product_is_still_left_out_of_pairings():
    compilation = compiled("""
        scheme empty
        public key Key { gs: List[G1], g: G1 }
        algorithm f(k: Key, hs: List[G2]) -> List[GT] { return [e(prod(k.gs), h) for h in hs] }
        test t {
            h <- G2 for i in range(5)
            f(Key { gs: [], g: generator(G1) }, h)
        }
    """)
    assert compilation.hoisted["Key"]
    _, calls = counted_run(compilation, toolchain())
    assert {call.trace.counts().pairings for call in calls["t"]} == {0}


@pytest.mark.parametrize(
    "body",
    [
        # The constant is kept with the first key, and the second key's value reads it.
        "c = H(0)\n return c^(s + a.n) * prod(u * c for u in b.us)^s",
        # The list is kept in a group, though its items are written with none.
        "hs = [u if j == 0 else H(j) for j, u in b.us]\n return hs[0]^s * hs[1]^(s + 1)",
    ],
)
def test_hoisted_values_are_prepared_wherever_they_were_written(body):
    compilation = compiled(f"""
        scheme kept
        hash H(Int) -> G
        public key A {{ n: Int }}
        public key B {{ us: List[G] }}
        algorithm f(a: A, b: B, s: Zr) -> G {{
            {body}
        }}
        test t {{
            us <- G for i in range(2)
            f(A {{ n: 2 }}, B {{ us }}, 3)
        }}
    """)
    outcome, calls = counted_run(compilation, toolchain())
    prepared = next(call for call in calls["t"] if (call.part, call.run) == ("whole", "prepared"))
    assert outcome.passed and not prepared.trace.hashes
