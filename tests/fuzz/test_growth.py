"""The compiler's work, counted in function calls, grows in step with the spec."""

import cProfile
import pstats
import re

import pytest
from pairc.emit.parts import parts_of
from pairc.lower.compilation import Options, compile_program
from pairc.semantics import load_text
from pairc.specs.search import examples

STEPS = {
    "equations": 'require e(H(m ++ "{i}"), k.g) == e(p0, k.h)^{i}\np{next} = p{i}',
    "reveals": "require e(p0, b) == k.y and e(p0, k.h) == k.y\np{next} = p{i} if reveal(x != {i}) else p0",
    "product": 'q{i} = H(m ++ "{i}")\np{next} = p{i} * q{i}^x / q{i}^(x * x)',
    "powers": "p{next} = (p{i} * k.g)^(x + {i})",
}


def long_algorithm(step, count):
    lines = "\n".join(step.format(i=i, next=i + 1) for i in range(count))
    return f"""scheme long
        hash H(Bytes) -> G
        public key Key {{ g, h: G, y: GT }}
        algorithm f(k: Key, p0, b: G, x: Zr, public m: Bytes) -> GT {{
            {lines}
            return e(p{count}, b)
        }}"""


def copies_of(text, count):
    """One spec that declares everything `count` times."""
    head = r"(?m)^(?:scheme|curve|minimize) .*$"
    declared = re.findall(
        r"(?m)^(?:[a-z]+ )?(?:key|message|record|hash|algorithm|function|test|game|const) (\w+)", text
    )
    body, names = re.sub(head, "", text), rf"\b({'|'.join(declared)})\b"
    return "\n".join(["scheme copies", *(re.sub(names, rf"\1_copy{i}", body) for i in range(count))])


def largest_example():
    texts = (path.read_text(encoding="utf-8") for path in examples().values())
    return max((text for text in texts if "\nuse " not in text), key=len)


def calls(text):
    with cProfile.Profile() as profile:
        parts_of(compile_program(load_text(text), Options()))
    return pstats.Stats(profile).total_calls


@pytest.fixture(scope="module", autouse=True)
def imports_done():
    calls(long_algorithm(STEPS["equations"], 1))


@pytest.mark.exhaustive
def test_ten_times_the_largest_example():
    text = largest_example()
    assert calls(copies_of(text, 10)) < 12 * calls(copies_of(text, 1))


@pytest.mark.parametrize(
    ("kind", "count"),
    [
        ("reveals", 8),
        *(
            pytest.param(kind, 80, marks=pytest.mark.exhaustive)
            for kind in ("equations", "product", "powers")
        ),
    ],
)
def test_an_algorithm_three_times_as_long(kind, count):
    assert calls(long_algorithm(STEPS[kind], 3 * count)) < 4.5 * calls(long_algorithm(STEPS[kind], count))


def wide_product(count):
    factors = " * ".join(f"e(ps[{i}], qs[{i // 2}])^(x + {i})" for i in range(count))
    return f"scheme wide\nalgorithm f(ps: List[G1], qs: List[G2], x: Zr) -> GT {{ return {factors} }}"


def chain_from_a_key(count):
    links = "\n".join(f"x{i + 1} = sha256(x{i})" for i in range(count))
    return f"""scheme chain
        public key K {{ x: Bytes[32] }}
        algorithm f(k: K) -> Bytes[32] {{
            x0 = k.x
            {links}
            return x{count}
        }}"""


@pytest.mark.parametrize("spec", [wide_product, chain_from_a_key])
def test_an_expression_three_times_as_long(spec):
    assert calls(spec(90)) < 4 * calls(spec(30))


def nested_sums(count):
    return f"""scheme nest
        const n = {count}
        algorithm f(P: G1[n], x: Zr) -> G1 {{
            return P @ [sum(sum(x * (i + j + k + 2) for k in range(n)) for j in range(n)) for i in range(n)]
        }}"""


@pytest.mark.exhaustive
def test_loops_over_scalars_are_written_out_in_vain_only_for_so_long():
    assert calls(nested_sums(60)) < 2 * calls(nested_sums(20))
