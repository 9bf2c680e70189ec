"""Under Valgrind, with every seed, secret key and secret argument marked as undefined."""

import pytest
from pairc.audit.auditor import Auditor
from pairc.audit.taint import check_taint
from pairc.toolchain.compilers import ToolchainError
from support.auditing import CHOICES, SCALARS, library, planted, taint, tainted, with_planted_code
from support.running import EVERY_BACKEND, toolchain

each_compiler = pytest.mark.parametrize(
    "compiler", ["cc", pytest.param("clang", marks=pytest.mark.exhaustive)]
)


@each_compiler
@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("bb1_file", {"test": "round_trip"}),
        pytest.param("waters11_file", {"test": "all_required", "n": 1}, marks=pytest.mark.exhaustive),
        ("fabeo_file", {"test": "all_required", "n": 2}),
    ],
)
def test_fujisaki_okamoto_decryption_reveals_only_its_verdict(spec, options, compiler):
    result = taint(library(spec, **options), compiler=compiler)
    assert result.findings == []
    assert result.reveals["decrypt"] == result.reveals["decrypt:prepared"] == {"verdict": 1}
    assert result.reveals["encrypt"] == result.reveals["encrypt:online"] == {}


@each_compiler
def test_signatures(compiler):
    result = taint(library("bls", test="one_signature"), compiler=compiler)
    assert result.findings == [] and result.reveals["sign"] == {"verdict": 1}


@pytest.mark.exhaustive
@pytest.mark.parametrize("spec", ["bb1_file", "tlock"])
def test_with_the_calls_that_fail(spec):
    assert taint(library(spec)).findings == []


@pytest.mark.parametrize("compiler", ["cc", pytest.param("clang", marks=pytest.mark.exhaustive)])
def test_choices_on_secrets(compiler):
    result = taint(library(CHOICES), compiler=compiler)
    assert result.findings == []
    assert result.reveals["f"] == {"validity": 1, "reveal": 1, "verdict": 1}


@pytest.mark.parametrize("compiler", ["cc", pytest.param("clang", marks=pytest.mark.exhaustive)])
def test_the_hashes_and_encodings_of_standards(compiler):
    spec = """scheme standard
hash H(Bytes) -> G1 with shake256
algorithm f(m: Bytes) -> (Zr, G1) {
    k = hkdf(m, hmac(m, sha512(m)), sm3(m) ++ keccak256(m), 70)
    return Zr(k) * nonzero_scalar(k), decode_uncompressed(G1, encode_uncompressed(H(shake256(k, 140))))
}
test once {
    _, _ = f(be(1, 150))
}
"""
    result = taint(library(spec), compiler=compiler)
    assert result.findings == [] and result.reveals["f"] == {"verdict": 1}


def test_the_taint_reaches_every_operation():
    """With all released memory declassified, whatever has held a secret reveals it."""
    wipe = "pairc_wipe(block, header.used);"
    telling = planted(
        library(CHOICES), "runtime/base/arena.c", wipe, f"PAIRC_DECLASSIFY(block, header.used); {wipe}"
    )
    result = taint(telling)
    assert [each.places[0].function for each in result.findings] == ["pairc_arena_clear"]
    reveals = result.reveals
    for name in (
        "make",
        "make:online",
        "f",
        "f:prepared",
        "K:encode",
        "K:decode",
        "K:prepare",
        "K:new",
        "G1:random",
    ):
        assert "pairc_arena_clear" in reveals[name], name
    assert "pairc_arena_clear" in reveals["make:offline"]


LEAKS = """static volatile uint64_t sink, table[2], three = 3;
if (x->opaque[0] & 1) sink = 1;
sink = table[x->opaque[1] & 1];
sink = x->opaque[2] / three;
sink = call->batches_done / three + sink;"""


@each_compiler
def test_planted_leaks_are_found_and_placed(compiler):
    leaky = with_planted_code(LEAKS)
    lines, findings = (
        leaky.parts.library["src/scalars.c"].splitlines(),
        taint(leaky, compiler=compiler).findings,
    )
    found = {(each.message, lines[each.places[0].line - 1]) for each in findings}
    # Clang branches to a shorter division where the operands allow it.
    assert found - {("a branch depends on a secret", "sink = x->opaque[2] / three;")} == {
        ("a branch depends on a secret", "if (x->opaque[0] & 1) sink = 1;"),
        ("an address depends on a secret", "sink = table[x->opaque[1] & 1];"),
        ("a division has a secret operand", "sink = x->opaque[2] / three;"),
    }
    for each in findings:
        assert each.places[0].file == "src/scalars.c" and each.backend == "portable"
        assert ":10: return M { y: sk.x + sk.x" in each.statement


def test_a_secret_check_that_fails_early_is_found():
    hasty = planted(library(SCALARS), "src/scalars.c", "PAIRC_SECRET))", "PAIRC_PUBLIC))")
    [finding] = taint(hasty).findings
    assert finding.statement.endswith(":9: require sk.x != 0")


@pytest.mark.parametrize("backend", EVERY_BACKEND)
def test_each_back_end_is_the_one_that_runs(backend):
    assert taint(library(SCALARS), backend).findings == []


def test_no_other_back_end_stands_in():
    with pytest.raises(ToolchainError, match="`adx` does not run under valgrind"):
        check_taint(Auditor.build(library(SCALARS), tainted("clang")), "adx")


@pytest.mark.needs("valgrind")
def test_a_build_that_taints_nothing_does_not_pass():
    with pytest.raises(ToolchainError, match="does not follow what is tainted"):
        check_taint(Auditor.build(library(SCALARS), toolchain()), "portable")
