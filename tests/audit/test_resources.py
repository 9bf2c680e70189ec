"""Wiping, and running out of memory or randomness."""

import pytest
from pairc.audit.auditor import Auditor
from pairc.audit.fuzzing import sanitized
from pairc.audit.resources import check_failures, check_wiping
from pairc.emit.runtime import runtime_files
from pairc.toolchain.compilers import ToolchainError
from support.auditing import SCALARS, library, planted, with_planted_code
from support.engines import each_curve
from support.needs import require
from support.running import toolchain


def messages(check, library):
    return {each.message for each in check(Auditor.build(library, toolchain()), "portable").findings}


@pytest.mark.parametrize("curve", each_curve(("bls12_381", "ss2_1536")))
def test_a_library_leaves_nothing_behind(curve):
    auditor = Auditor.build(library("fabeo_file", curve, "all_required", n=2), toolchain())
    for backend in auditor.backends():
        result = check_wiping(auditor, backend)
        assert result.findings == [] and 48 * 1024 < result.stack_bytes < 64 * 1024


def failures_under_sanitizers(library, monkeypatch):
    require("libfuzzer")
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    clang, archives = sanitized(library, toolchain())
    auditor = Auditor(library, library.link(clang, runtime_files("tools/audit/*"), archives, {}))
    return check_failures(auditor, auditor.backends()[-1])


@pytest.mark.parametrize(
    ("spec", "test"),
    [
        ("waters11_file", "all_required"),
        *(
            pytest.param(name, None, marks=pytest.mark.exhaustive)
            for name in ("fabeo_file", "bls_threshold", "kzg")
        ),
    ],
)
def test_each_resource_fails_in_turn_under_the_sanitizers(spec, test, monkeypatch):
    result = failures_under_sanitizers(library(spec, test=test, n=2), monkeypatch)
    assert result.findings == [] and result.injected > 100


def test_the_sanitizers_see_a_failure_that_is_not_checked(monkeypatch):
    careless = with_planted_code("*(volatile char *)pairc_take(call, 1, 100000) = 1;")
    with pytest.raises(ToolchainError, match="AddressSanitizer: SEGV"):
        failures_under_sanitizers(careless, monkeypatch)


@pytest.mark.parametrize(("kilobytes", "found"), [(20, 0), (60, 1), (70, 2)])
def test_a_frame_that_outgrows_the_wipe_is_found(kilobytes, found):
    deep = with_planted_code(
        f"volatile uint64_t frame[{kilobytes} * 128];\n"
        "for (size_t i = 0; i < 32; i++) frame[i] = x->opaque[0];\n(void)frame;"
    )
    beginnings = {" ".join(message.split()[:2]) for message in messages(check_wiping, deep)}
    assert beginnings >= set(["`double` leaves", "`double` uses"][:found]) and bool(beginnings) == bool(found)


def test_a_stack_that_is_not_wiped_is_found():
    lazy = planted(library(SCALARS), "runtime/scheme/call.c", "pairc_wipe_stack(", "(void)(")
    assert any(each.startswith("`double` leaves") for each in messages(check_wiping, lazy))


def test_a_heap_that_is_not_wiped_is_found():
    lazy = planted(library(SCALARS), "runtime/base/arena.c", "pairc_wipe(block, header.used);", "")
    assert "`K:decode` releases memory without wiping it" in messages(check_wiping, lazy)


def test_memory_that_is_never_released_is_found():
    leaky = with_planted_code("pairc_arena_take(&(pairc_arena){0}, 1, 1);")
    assert "`double` does not release its memory" in messages(check_wiping, leaky)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "pairc_arena own = {0}; pairc_arena_take(&own, 1, 1); pairc_arena_clear(&own);",
            "`double` does not return the error when allocation",
        ),
        (
            "pairc_arena own = {0}; call->out_of_memory |= !pairc_arena_take(&own, 1, 1);\n"
            "if (pairc_take(call, 1, 100000)) pairc_arena_clear(&own);",
            "`double` does not release its memory when allocation",
        ),
    ],
    ids=["ignored", "leaked"],
)
def test_a_mishandled_allocation_is_found(code, message):
    assert any(each.startswith(message) for each in messages(check_failures, with_planted_code(code)))


def test_an_ignored_failure_of_randomness_is_found():
    deaf = with_planted_code("uint8_t more[32]; if (pairc_random_bytes(more, 32)) more[0] = 0;")
    assert "`double` does not return the error when draw 2 fails" in messages(check_failures, deaf)
