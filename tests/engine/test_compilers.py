"""The library under current compilers and unusual flags, and the modes that it sets in the processor."""

import shlex
import subprocess
from itertools import product
from operator import add, sub
from pathlib import Path

import pytest
from pairc import curves
from pairc.audit.auditor import Auditor
from pairc.audit.resources import check_failures, check_wiping
from pairc.kernels import backends_here, backends_of
from pairc.toolchain.compilers import Toolchain
from support.auditing import SCALARS, library
from support.engines import archives, require_processor, sources
from support.needs import CURRENT_COMPILERS
from support.projects import run
from support.running import assert_same_bytes, compiled, toolchain, user_program

CURVE = "bn254"
MODES = Path(__file__).with_name("modes.c").read_text()
on_x86_64 = pytest.mark.skipif("adx" not in backends_here(), reason="the processor lacks ADX")


def for_arm():
    return toolchain(
        "-static", "-mbranch-protection=standard", compiler=CURRENT_COMPILERS["current-aarch64-gcc"]
    )


def each_curve():
    return [pytest.param(name, marks=[pytest.mark.exhaustive] * (name != CURVE)) for name in curves.names()]


@on_x86_64
@pytest.mark.parametrize("curve", each_curve())
@pytest.mark.parametrize(
    ("compiler", "syntax"),
    [
        pytest.param("current-gcc", "att", marks=pytest.mark.exhaustive),
        ("current-clang", "intel"),
        pytest.param("current-gcc", "intel", marks=pytest.mark.exhaustive),
        pytest.param("current-clang", "att", marks=pytest.mark.exhaustive),
    ],
)
def test_a_current_compiler_in_either_assembly_syntax(compiler, syntax, curve):
    tools = toolchain(f"-masm={syntax}", compiler=CURRENT_COMPILERS[compiler])
    backends = [name for name in backends_of(curves.load(curve)) if name in backends_here()]
    assert_same_bytes("waters11", [2], backends, curve, tools=tools)


@on_x86_64
def test_a_current_gcc_carries_through_constants_at_the_edges_of_an_immediate():
    """Any limb of a modulus reaches `adc` and `sbb` as a constant."""
    edges = [sign * (2**bits + step) % 2**64 for bits in (31, 32) for step in (-1, 0, 1) for sign in (1, -1)]
    steps = {"add_carrying": add, "subtract_borrowing": sub}
    functions, expected = [], []
    for edge, step, order in product(edges, steps, (1, -1)):
        operands = ", ".join([f"{edge}u", "x"][::order])
        functions.append(f"""__attribute__((noipa)) void case{len(functions)}(word x, word y) {{
            word carry = 0, low = {step}(x, y, &carry), high = {step}({operands}, &carry);
            printf("%lu %lu %lu\\n", low, high, carry);
        }}""")
        a, b = [edge, 5][::order]
        exact = steps[step](a << 64 | 5, b << 64 | 2**64 - 1)
        expected.append(f"{exact % 2**64} {(exact >> 64) % 2**64} {abs(exact >> 128)}")
    main = f"""#include <stdio.h>
        #include "{CURVE}/curve.h"
        {" ".join(functions)}
        int main(void) {{ {" ".join(f"case{index}(5, -1);" for index in range(len(functions)))} }}"""
    headers = {path: text for path, text in sources(CURVE).items() if path.endswith(".h")}
    program = toolchain(compiler=CURRENT_COMPILERS["current-gcc"]).program(headers | {"main.c": main})
    assert run(program).splitlines() == expected


@pytest.mark.needs("qemu")
@pytest.mark.parametrize("curve", each_curve())
def test_a_current_gcc_for_aarch64(curve):
    assert_same_bytes(
        "waters11", [2], ["aarch64", "portable"], curve, tools=for_arm(), launcher=["qemu-aarch64"]
    )


def test_every_aarch64_object_allows_the_guarded_control_stack():
    tools = for_arm()
    notes = run(tools.compiler[0].removesuffix("gcc") + "readelf", "--notes", *archives(CURVE, tools))
    assert notes.count("AArch64 feature: BTI, PAC, GCS") == notes.count("File: ") > 0


@pytest.mark.needs("qemu")
def test_a_call_sets_arms_data_independent_timing_where_there_is_one():
    program = user_program(MODES, compiled("bb1", curve=CURVE), tools=for_arm())
    assert set(run("qemu-aarch64", "-cpu", "max", program).splitlines()) == {
        "before 0",
        "inside 1",
        "after 0",
    }
    run("qemu-aarch64", "-cpu", "cortex-a53", program, "blind")


@pytest.mark.needs("qemu")
def test_the_audit_finds_and_checks_aarch64(tmp_path):
    built, emulated = Auditor.build(library(SCALARS, CURVE), for_arm()), tmp_path / "emulated"
    emulated.write_text(f'#!/bin/sh\nexec qemu-aarch64 {shlex.quote(str(built.path))} "$@"\n')
    emulated.chmod(0o700)
    auditor = Auditor(built.library, emulated)
    assert auditor.backends() == ["portable", "aarch64"]
    assert check_wiping(auditor, "aarch64").findings == check_failures(auditor, "aarch64").findings == []


@pytest.mark.parametrize("backend", ["avx2", "ifma"])
def test_vector_products_run_under_intels_mxcsr(backend):
    require_processor(backend)
    printed = run(user_program(MODES, compiled("bb1")), PAIRC_BACKEND=backend).splitlines()
    assert printed[0] == "before 1f80" and "inside 1fbf" in printed and printed[-1] == "after 1f80"


def as_another_build_system_would(compiler, *flags):
    """With no help from pairc's Makefile."""
    return Toolchain.from_environment("-O0", *flags, compiler=compiler)


@on_x86_64
@pytest.mark.needs("binutils")
def test_gcc_optimises_the_kernels_of_a_debug_build():
    files = {path: text for path, text in sources(CURVE).items() if path.endswith((".h", "/avx2.c"))}
    assert "add_product" not in run("nm", as_another_build_system_would("gcc").archive(files))
    assert "add_product" in run("nm", as_another_build_system_would("gcc", "-DPAIRC_DEBUG").archive(files))


@on_x86_64
def test_unoptimised_vector_code_gives_way_to_assembly():
    main = f"""#include <stdio.h>
        #include "engine.h"
        const pairc_engine *pairc_{CURVE}_engine(void);
        int main(void) {{ return puts(pairc_{CURVE}_engine()->backend) < 0; }}"""
    assert run(as_another_build_system_would("clang").program(sources(CURVE) | {"main.c": main})) == "adx\n"


@pytest.mark.parametrize("flags", [("-O0", "-g"), ("-g",)])
def test_pairc_itself_optimises_the_runtime_of_a_debug_build(flags):
    assert Toolchain(("cc",), flags).for_runtime().flags == ("-g", "-O2")


def test_a_debug_build_stops_at_a_broken_bound():
    main = """#include "bn254/curve.h"
        int main(void) {
            word out[MOST_LIMBS], too_large[MOST_LIMBS];
            memset(too_large, 0xff, sizeof too_large);
            modular_add(out, too_large, fp_modulus.value, &fp_modulus);
            return 0;
        }"""
    files = {path: text for path, text in sources(CURVE).items() if path.endswith(".h")} | {"main.c": main}
    run(toolchain().program(files))
    stopped = subprocess.run([toolchain("-DPAIRC_DEBUG").program(files)], capture_output=True, text=True)
    assert stopped.returncode and "broken bound" in stopped.stderr
