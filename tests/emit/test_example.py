"""The example program that comes with a generated project."""

import re
import subprocess

import pytest
from pairc.emit.example import example_program
from pairc.ir.nodes import Call, Fails
from pairc.specs.search import examples
from support.running import compiled, user_program

NO_TESTS = """scheme bare
secret key Key { x: Zr }
algorithm keygen() -> Key {
    x <- Zr
    return Key { x }
}
"""
NOTHING_TO_CALL = """scheme bare
algorithm double(x: Zr) -> Zr {
    return 2 * x
}
"""
EVERY_SHAPE = """scheme shapes
message Pair { x: Zr, tag: Bytes[2] }
algorithm echo(a: Map[Bytes, List[Int]], b: List[Set[Bytes]], c: Bool) -> (Map[Bytes, List[Int]], Int) {
    return a, len(b)
}
algorithm pairs(xs: List[Zr], p: Pair) -> List[Pair] {
    return [Pair { x: x + p.x, tag: p.tag } for x in xs]
}
algorithm same(p: Policy, xs: List[Zr]) -> (Policy, List[Zr]) {
    return p, xs
}
algorithm is_zero(x: Zr) -> Bool {
    return x == 0
}
test all {
    unused <- Bytes[4]
    free, EOF = echo({"k": [1, -9223372036854775807 - 1]}, [{"a", "*/"}], true)
    again, n = echo(free, [{"b"}], false)
    assert EOF == 1 and n == 1
    r <- Zr
    made = pairs([r, 5], Pair { x: -5, tag: "??" })
    assert is_zero(made[1].x)
    assert made[0].tag == "??"
    policy, xs = same("a or b", [r, 0])
    _, ys = same(policy, xs)
    assert is_zero(ys[1])
    beyond = made[0].x * 2
    assert not is_zero(beyond)
}
"""
COMPUTING = """scheme computing
public key Key { X: G1 }
algorithm keygen(x: Zr) -> Key {
    return Key { X: generator(G1)^x }
}
algorithm size(data: Bytes, shown: Set[Int]) -> Int {
    return len(data) + len(shown)
}
algorithm holds(pk: Key, public square: G1) {
    require square == pk.X^2
}
algorithm never(x: Zr) {
    require x == 0
}
test all(n = 1) {
    x <- Zr
    f <- Zr[3]
    assert size(concat(encode(y) for y in f), {i for i in range(4) if i % 2 == 0}) == 98
    pk = keygen(x)
    assert keygen(f[0]) != pk
    assert fails never(1)
    holds(pk, prod(pk.X^(2 / n) for i in range(n)))
    holds(pk, keygen(x + x).X)
}
"""
SOME = ["bls_threshold", "groth16"]


def run_example(spec):
    compilation = compiled(spec, level=0)
    name, text = compilation.program.name, example_program(compilation)
    program = user_program(text.replace(f'"{name}.h"', f'"include/{name}.h"'), compilation)
    assert f"{name} works" in subprocess.check_output([program], text=True)
    return text


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in SOME else pytest.mark.exhaustive) for name in examples()]
)
def test_it_makes_every_call_of_the_first_test(name):
    text, test = run_example(name), next(iter(compiled(name, level=0).written.tests.values()))
    failing = [node.children[0] for node in test.body.walk() if isinstance(node, Fails)]
    calls = {node.algorithm for node in test.body.walk() if isinstance(node, Call) and node not in failing}
    assert calls and calls <= set(re.findall(rf"CHECK\({name}_(\w+)\(", text))


def test_without_tests_it_calls_what_needs_no_argument():
    assert "bare_keygen(&key)" in run_example(NO_TESTS)
    assert "bare_double" not in run_example(NOTHING_TO_CALL)


def test_it_leaves_out_only_what_the_header_cannot_do():
    text = run_example(EVERY_SHAPE)
    assert [text.count(f"shapes_{name}(") for name in ("echo", "pairs", "same", "is_zero")] == [2, 1, 2, 2]


def test_what_the_header_cannot_compute_comes_from_a_run_of_the_test():
    text = run_example(COMPUTING)
    made = re.findall(r"CHECK\(computing_(size|keygen|zr_random|key_decode_raw|holds|never)\(", text)
    assert made == ["size", "zr_random", "keygen", "keygen", "key_decode_raw", "holds"]
    assert text.count("fixed ones stand for them") == text.count("from one run of it") == 1


def test_it_does_not_run_a_long_test_for_an_argument():
    text = example_program(
        compiled(COMPUTING.replace("n = 1", "n = 5000").replace("^(2 / n)", "^0"), level=0)
    )
    assert "computing_keygen(" in text and "computing_holds(" not in text
