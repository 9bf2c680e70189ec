"""Whatever the spec and however its C is compiled, a call takes under 64 KB of stack and wipes it all."""

from functools import cache

import pytest
from pairc.audit.auditor import Auditor, Library
from pairc.audit.resources import check_wiping
from pairc.emit.runtime import runtime_code, runtime_files, runtime_headers
from pairc.ir.diagnostics import SpecError
from support.running import compiled, reference_transcripts, run_in_c, toolchain


def chain(lines, step="h{next} = sha256(h{i} ++ x)"):
    body = "\n".join(step.format(i=i, next=i + 1) for i in range(lines))
    return f"""scheme chain
algorithm f(x: Bytes) -> Bytes[32] {{
h0 = sha256(x)
{body}
return h{lines}
}}
test t {{ assert f("a") != f("b") }}
"""


def wide(count):
    names = [f"x{i}" for i in range(count)]
    listed, values = ", ".join(names), ", ".join(f"[{i}]" for i in range(count))
    return f"""scheme wide
hash H({", ".join(["List[Zr]"] * count)}) -> Zr
secret key Key {{ {listed}: List[Zr] }}
algorithm f({listed}: List[Zr]) -> (Key, Zr) {{
    r <- Zr
    return Key {{ {listed} }}, r * H({listed})
}}
test t {{
    sk, y = f({values})
    assert sk.x{count - 1} == [{count - 1}] and y != 0
}}
"""


def deep(lists):
    """The deepest policy and an element of GT, under nearly as many lists or records as may be."""
    policies, elements = ("List[" * lists + item + "]" * lists for item in ("Policy", "GT"))
    records = "\n".join(f"message R{i + 1} {{ inner: R{i} }}" for i in range(lists))
    wrapping = "\n".join(f"r{i + 1} = R{i + 1} {{ inner: r{i} }}" for i in range(lists))
    listing = "\n".join(f"p{i + 1} = [p{i}]\nv{i + 1} = [v{i}]" for i in range(lists))
    return f"""scheme deep
hash H(R{lists}, Lists) -> Zr
message R0 {{ p: Policy, v: GT }}
{records}
message Lists {{ p: {policies} }}
algorithm make(p0: Policy, public v0: GT) -> (R{lists}, {policies}, {elements}) {{
r0 = R0 {{ p: p0, v: v0 }}
{wrapping}
{listing}
return r{lists}, p{lists}, v{lists}
}}
algorithm take(r: R{lists}, p: {policies}, public v: {elements}, c: Bool) -> Lists {{
    require H(select(c, r, r), Lists {{ p }}) != 0 and select(c, v, v) == v
    return Lists {{ p }}
}}
test t {{
    r, p, v = make("{"2 of (a, b, c and " * 63 + "n >= 3" + ")" * 63}", generator(GT))
    assert len(take(r, p, v, true).p) == 1
}}
"""


# Loops, branches, cells and an offline half that are each too large for one part.
NESTED = """scheme nested
hash H(Bytes) -> Zr
public key Key { g: G1 }
function long(x: Zr, m: Bytes) -> Zr {
    y0 = x
STEPS
    return y18
}
algorithm setup() -> Key {
    g <- G1
    return Key { g }
}
algorithm f(pk: Key, public ms: List[Bytes], x: Zr) -> (List[G1], Zr) {
    r <- Zr for m in ms
    rows = [
        prod(
            pk.g^long(r[i], "r") * pk.g^(long(x, m) if j == 0 else long(x + j, "x"))
            for j in range(2) if i != j
        )
        for i, m in ms
    ]
    return rows, sum(long(x, m) * long(x, "once") for m in ms if m != "b")
}
test t {
    x <- Zr
    rows, y = f(setup(), ["a", "b", "c"], x)
    assert len(rows) == 3 and y != 0
}
""".replace("STEPS", "\n".join(f"y{i + 1} = y{i} * y{i} + H(m ++ be({i}, 1))" for i in range(18)))

SPECS = {"long": chain(2100), "wide": wide(150), "deep": deep(97), "nested": NESTED}

BUILDS = [
    pytest.param(
        compiler,
        level,
        marks=[pytest.mark.needs(compiler), *[pytest.mark.exhaustive] * (level != "-O0")],
    )
    for compiler in ("gcc", "clang")
    for level in ("-O0", "-O1", "-O2", "-O3", "-Os")
]


@cache
def library(name):
    return Library.of(compiled(SPECS[name], level=2 if name == "nested" else 0))


@pytest.mark.parametrize("name", SPECS)
@pytest.mark.parametrize(("compiler", "level"), BUILDS)
def test_a_call_stays_within_the_stack_that_it_wipes(name, compiler, level):
    """The arithmetic is built as usual, since tests/engine bounds its stack at each level."""
    tools, built = toolchain(level, compiler=compiler), library(name)
    archives = [built.archives(toolchain())[0], tools.archive(runtime_headers() | runtime_code())]
    auditor = Auditor(built, built.link(tools, runtime_files("tools/audit/*"), archives, {}))
    result = check_wiping(auditor, "portable")
    assert result.findings == [] and result.stack_bytes < 64 * 1024


DENSE = {
    "bytes": "h{next} = h{i} xor h0",
    "slices": "h{next} = h{i}[0:32]",
    "samples": "r{i} <- Bytes[32]\nh{next} = h{i} xor r{i}",
    "lists": "h{next} = ([h{i}] ++ [h0])[0]",
    "loops": "h{next} = [y for y in [h{i}]][0]",
    "sums": "h{next} = sha256(encode(sum(decode(Zr, y) * 2 * 3 * 4 + 5 for y in [h{i}])))",
}


@pytest.mark.exhaustive
@pytest.mark.parametrize(("compiler", "level"), BUILDS)
def test_a_frame_is_never_larger_than_the_emitter_reckons(compiler, level):
    """Of each kind of code, the longest that is written as one function, and one that is in parts."""
    tools = toolchain(level, "-Wframe-larger-than=10000", compiler=compiler)
    for parts in densest():
        tools.archive(parts.headers | parts.library)


@cache
def densest():
    def parts(step, lines):
        return Library.of(compiled(chain(lines, step), level=0)).parts

    found = []
    for step in DENSE.values():
        whole, split = 1, 256
        while split - whole > 1 + whole // 16:
            middle = (whole + split) // 2
            in_parts = "pairc_run_part" in parts(step, middle).library["src/chain.c"]
            whole, split = (whole, middle) if in_parts else (middle, split)
        found += [parts(step, whole), parts(step, split)]
    return found


@pytest.mark.parametrize("level", [0, 2])
def test_a_function_in_parts_gives_the_same_bytes(level):
    compilation = compiled(NESTED, level=level)
    assert Library.of(compilation).parts.library["src/nested.c"].count("pairc_run_part") > 5
    assert run_in_c(compilation).transcripts == reference_transcripts(compilation)


def test_depth_is_counted_through_records_and_collections_alike():
    spec = "scheme s\nrecord R0 { x: Zr }\n"
    spec += "".join(f"record R{i + 1} {{ inner: List[R{i}] }}\n" for i in range(49))
    with pytest.raises(SpecError, match="`R50` is nested more deeply than the limit of 100"):
        compiled(spec + "record R50 { inner: List[R49] }")
    with pytest.raises(SpecError, match="the type of this is nested more deeply"):
        compiled(spec + "algorithm f(r: R49) -> Int { return len([[r]]) }")
