"""A few seeded seconds of libFuzzer in all, or PAIRC_FUZZ_SECONDS."""

import os

import pytest
from pairc.audit.fuzzing import build_fuzzer, fuzz
from support.auditing import SCALARS, library, planted
from support.running import toolchain

pytestmark = pytest.mark.needs("libfuzzer")

# Each kind of value, in each kind of collection. No test makes an `Unused`.
SHAPES = """scheme shapes
record Inner { n: Int, flag: Bool, tag: Bytes[3] }
record Unused { flag: Bool }
message Shapes {
    rows: List[List[Inner]], names: Set[Bytes], numbers: Set[Int], rules: Map[Int, Policy], z: Map[Bytes, Zr]
}
algorithm make(rule: Policy) -> Shapes {
    inner = Inner { n: -1, flag: true, tag: "abc" }
    z <- Zr for name in {"", "a", "ab"}
    rows = [[inner, inner], [inner]]
    return Shapes { rows, names: keys(z), numbers: {-1, 2}, rules: [rule for i in {3, 4}], z }
}
algorithm read(s: Shapes) -> Int {
    return s.rows[1][0].n + len(recover(s.rules[3], expand(s.names)))
}
test t {
    assert read(make("a or 2 of (b, c, level > 3)")) == 0
}
"""
SPECS = {"shapes": SHAPES, "waters11_file": "waters11_file", "fabeo_file": "fabeo_file"}
# The planted faults take the rest.
SECONDS = max(int(os.environ.get("PAIRC_FUZZ_SECONDS", 9)) // len(SPECS), 1)


def fuzzed(library, seconds):
    return fuzz(library, build_fuzzer(library, toolchain()), seconds)


@pytest.mark.parametrize("name", SPECS)
def test_no_input_breaks_a_decoder(name):
    subject = library(SPECS[name], **({} if name == "shapes" else {"n": 2}))
    result = fuzzed(subject, SECONDS)
    assert not result.findings, result.findings[0].render()
    assert len(result.targets) == 6 + 2 * len(subject.compilation.program.records)
    for target, attempts in result.targets.items():
        assert attempts.accepted or "unused" in target, f"{target} was given no real encoding"


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        ("scheme/reader.c", "*bytes.data >> 1", "0", "what it decodes encodes to other bytes"),
        ("scheme/reader.c", "if (len > rest->len)", "if (len > rest->len + 1)", "heap-buffer-overflow"),
        (
            "scheme/reader.c",
            "        return length <= rest->len;",
            "        return length <= rest->len || pairc_arena_take(&(pairc_arena){0}, 2 << 20, 1);",
            "more memory than the input could fill",
        ),
        ("policy/recover.c", "points[count++] = x;", "points[count++] = x + 1;", "`policy`: its shares give"),
    ],
    ids=["two encodings", "overrun", "allocation", "policy"],
)
def test_a_planted_fault_is_found(path, old, new, message):
    [finding] = fuzzed(planted(library(SCALARS), f"runtime/{path}", old, new), 120).findings
    assert message in finding.message and finding.input and finding.places
