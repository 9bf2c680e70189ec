"""A lock notices each edit that changes what an algorithm computes, and lets the others through."""

import json
import re
from hashlib import sha256
from pathlib import Path

import pytest
from pairc import curves
from pairc.assign.lock.meaning import meaning_of
from pairc.evaluate import Exponents, Failure, Interpreter, encode_value
from pairc.ir.diagnostics import SpecError
from pairc.semantics import load_text
from support.locking import build, edit

SPEC = """scheme toy
hash H(Bytes, Bytes) -> Zr
hash Coins(Zr) -> Bytes[32]
secret key Key { x, y: Zr }
message Mark { a: G1, b: G2, parts: List[Zr] }

function blind(x: Zr) -> Zr {
    u <- Zr
    return x * u
}

function masked(x: Zr) -> Zr {
    v = blind(x)
    return v + 1
}

algorithm keygen() -> Key {
    x <- Zr
    y = masked(x)
    return Key { x, y }
}

algorithm tag(key: Key, public m: Bytes, public id: Bytes, public ns: List[Int]) -> Mark {
    h = H(m, id)
    t = masked(h) using Coins(key.x)
    w = key.x * h + key.y - t if len(ns) < 1000 else key.y / h
    parts = [sum(n * k * i for k in ns if k != n) + h for i, n in ns]
    return Mark { a: generator(G1)^w * generator(G1)^t, b: generator(G2)^key.x, parts }
}

algorithm verify(key: Key, public m: Bytes, public id: Bytes, tag: Mark) {
    require len(m) < 100 and len(id) < 200
    require p != key.y for p in tag.parts
    require e(tag.a, generator(G2)) == e(generator(G1), tag.b)^H(m, id) * generator(GT)^key.y
}
"""

CHANGES = [
    ("H(m, id)", "H(id, m)", "`tag` now gives `H` other arguments"),
    ("^H(m, id)", "^H(id, m)", "`verify` now gives `H` other arguments"),
    ("tag(key: Key, public m: Bytes, public id", "tag(key: Key, public id: Bytes, public m", "`Mark.a`"),
    ("h + key.y - t", "h - key.y - t", "`tag` now computes `Mark.a` differently"),
    ("else key.y / h", "else key.x / h", "`Mark.a`"),
    ("< 1000", "<= 1000", "`Mark.a`"),
    ("if k != n", "if k < n", "`Mark.parts`"),
    ("n * k * i", "k * k * i", "`Mark.parts`"),
    ("v + 1", "v + 2", "`keygen` now computes `Key.y` differently"),
    ("Key { x, y }", "Key { x: y, y: x }", "`Key.x`, `Key.y`"),
    (" using Coins(key.x)", " using Coins(key.y)", "`Coins` other arguments"),
    (
        "v = blind(x)\n    return v",
        "z = blind(x)\n    return z",
        "the sample `toy.masked/blind:v#0/u` is gone",
    ),
    ("u <- Zr\n    return x * u", "z <- Zr\n    return x * z", "the sample `toy.masked/blind:v#0/u` is gone"),
    (
        "x <- Zr\n    y = masked(x)",
        "z <- Zr\n    x = z + 1\n    y = masked(x)",
        "`keygen` now computes `Key.x`",
    ),
    ("x <- Zr\n    y = masked(x)", "x = Zr(5)\n    y = masked(x)", "the sample `keygen/x` is gone"),
    ("< 200", "< 20", "a check that `verify` made has changed"),
    ("p != key.y for p in tag.parts", "p != key.y for p in tag.parts[1:]", "a check that `verify` made"),
    ("    require p != key.y for p in tag.parts\n", "", "a check that `verify` made"),
    ("algorithm verify", "algorithm accept", "the algorithm `verify` is gone"),
]

HARMLESS = {
    "comments and layout": ("    h = H(m, id)\n", "\n    # The digest.\n    h=H( m,\n id, )\n"),
    "a renamed local": ("parts = [", "zs = [", "parts }", "parts: zs }"),
    "a renamed sample": (
        "x <- Zr\n    y = masked(x)",
        "z <- Zr\n    y = masked(z)",
        "{ x, y }",
        "{ x: z, y }",
    ),
    "a renamed loop variable": ("p != key.y for p", "q != key.y for q"),
    "a renamed parameter": (" id", " who", "(id)", "(who)"),
    "a renamed result of a helper": ("y = masked(x)", "z = masked(x)", "Key { x, y }", "Key { x, y: z }"),
    "a new test": ("algorithm keygen", "test runs { _ = keygen() }\nalgorithm keygen"),
    "a new algorithm": ("algorithm keygen", "algorithm f(x: Zr) -> Zr { return blind(x) }\nalgorithm keygen"),
    "a new guard": (
        "    h = H(m, id)\n",
        "    require len(m) > 0\n    h = H(m, id)\n    require h != H(id, m)\n",
    ),
    "a guard in a helper": ("    u <- Zr\n", "    require x != 0\n    u <- Zr\n"),
    "a guard that samples": ("    x <- Zr\n", "    require blind(2) != 0\n    x <- Zr\n"),
    "a guard within a guard": ("100 and", "100 and len(m) > 0 and"),
    "a guard in two": ("100 and len", "100\n    require len"),
    "a parameter for a guard": ("tag: Mark) {", "tag: Mark, n: Int) {\n    require n > 0"),
    "terms in another order": ("key.x * h + key.y - t", "key.y - (t - h * key.x)"),
    "powers merged": ("generator(G1)^w * generator(G1)^t", "(t + w) * generator(G1)"),
    "an exponent moved": ("e(generator(G1), tag.b)^H(m, id)", "e(tag.b^H(m, id), generator(G1))"),
    "a new helper": (
        "h = H(m, id)",
        "h = digest(id, m)",
        "algorithm keygen",
        "function digest(a, b: Bytes) -> Zr { return H(b, a) }\nalgorithm keygen",
    ),
}


@pytest.fixture(scope="module")
def lock(tmp_path_factory):
    (spec := tmp_path_factory.mktemp("toy") / "toy.pair").write_text(SPEC)
    return build(spec, level=0).lock.path.read_bytes()


@pytest.fixture
def spec(tmp_path, lock):
    (tmp_path / "toy.lock").write_bytes(lock)
    (tmp_path / "toy.pair").write_text(SPEC)
    return tmp_path / "toy.pair"


@pytest.mark.parametrize(("old", "new", "cause"), CHANGES)
def test_a_change_is_named_and_relocking_keeps_the_headers(spec, lock, old, new, cause):
    edit(spec, old, new)
    with pytest.raises(SpecError, match=re.escape(cause)):
        build(spec, level=0)
    assert spec.with_suffix(".lock").read_bytes() == lock
    built = build(spec, relock=True, level=0)
    assert cause in built.given_up.render()
    assert built.compilation.promise.fingerprints == json.loads(lock)["curves"]["bls12_381"]["fingerprints"]


@pytest.mark.parametrize("edits", HARMLESS.values(), ids=HARMLESS)
def test_a_harmless_edit_builds(spec, edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        edit(spec, old, new)
    assert build(spec, level=0).given_up is None


def test_an_edit_to_a_used_spec_shows_both_files(spec):
    outer = spec.with_name("outer.pair")
    outer.write_text("scheme outer\nuse toy\nalgorithm f() -> Zr {\n    return keygen().y\n}\n")
    build(outer)
    edit(spec, "v + 1", "v + 2")
    with pytest.raises(SpecError, match=r"outer.pair:4:12\n.*\n.*`f` now computes its result differently"):
        build(outer)


def test_whatever_changes_the_interpreter_s_bytes_changes_the_meaning():
    algebra = Exponents(curves.load("bls12_381"))

    def both(text):
        program = load_text(text)
        interpreter, tag = Interpreter(program, algebra), program.algorithms["tag"]
        key = interpreter.call("keygen", [], bytes(32))
        made = interpreter.call("tag", [key, b"m", b"id", [2, 3, 7]], bytes(32))
        meanings = [meaning_of(program, each) for each in program.algorithms.values()]
        return encode_value(program, algebra, tag.result, made), meanings

    text, changed = SPEC.partition("algorithm verify")[0], 0
    data, meanings = both(text)
    kinds = [["x", "y", "u"], ["h", "t", "w"], ["n", "k", "i"], ["m", "id"], ["+", "-", "*", "/"]]
    for token in re.finditer(r"\w+|[+*/-]", text):
        for other in next((kind for kind in kinds if token[0] in kind), ()):
            try:
                found = both(text[: token.start()] + other + text[token.end() :])
            except (SpecError, Failure):
                continue
            if found[0] != data:
                assert found[1] != meanings, (token, other)
                changed += 1
    assert changed >= 40


def test_the_meaning_of_every_construct_is_permanent():
    """Users' lock files hold these. If this fails, mend the compiler and leave the digests alone."""
    program = load_text(Path(__file__).with_name("constructs.pair").read_text(encoding="utf-8"))
    found = {name: meaning_of(program, algorithm) for name, algorithm in program.algorithms.items()}
    assert {
        name: sha256(repr((m.results, m.checks)).encode()).hexdigest()[:8] for name, m in found.items()
    } == {
        "scalars": "6a59a9ed",
        "integers": "979cb21b",
        "groups": "2d769785",
        "bytes": "736eddce",
        "collections": "fca5492a",
        "policies": "016333da",
        "samples": "5288cfa1",
        "checks": "a5649e42",
    }
