"""Compiles specs, and runs their tests in C and in the interpreter."""

from functools import cache
from pathlib import Path

import pytest
from pairc.emit.parts import parts_of
from pairc.evaluate import Exponents, Interpreter, RealCurve, run_test
from pairc.kernels import backends_here
from pairc.lower.compilation import Options, compile_program
from pairc.semantics import load, load_text
from pairc.specs.search import find_spec
from pairc.toolchain import runner
from pairc.toolchain.compilers import Toolchain
from support.engines import NATIVE

SEED = bytes(range(32))


def backend_case(backend, *others, exhaustive=False):
    lacking = pytest.mark.skipif(backend not in backends_here(), reason=f"the processor cannot run {backend}")
    return pytest.param(backend, *others, marks=[lacking, *[pytest.mark.exhaustive] * exhaustive])


EVERY_BACKEND = [backend_case(name) for name in NATIVE]


def compiled(spec, **options):
    """`spec` is a text, a path, or the name of a shipped example. No lock is obeyed."""
    chosen = Options(**options)
    if isinstance(spec, Path) or "\n" not in spec:
        return compile_program(load(find_spec(str(spec)), chosen.settings), chosen)
    return compile_program(load_text(spec, settings=chosen.settings), chosen)


def toolchain(*flags, compiler=None):
    return Toolchain.from_environment(*flags, compiler=compiler)


def run_in_c(compilation, backend=None, tools=None, seed=SEED, tests=(), launcher=()):
    """The outcome of the spec's tests, each run with keys prepared and without."""
    program = runner.test_program(compilation, tools or toolchain())
    command = [*launcher, program, "--transcript", "--seed", seed.hex(), *tests]
    outcome = runner.run_tests(compilation.program, command, {"PAIRC_BACKEND": backend} if backend else {})
    assert not outcome.failed, "\n".join(failure.render() for failure in outcome.failed.values())
    assert outcome.passed == list(tests or compilation.program.tests)
    assert outcome.backend == (backend or outcome.backend)
    return outcome


def reference_transcripts(compilation, seed=SEED):
    """What the textbook interpreter gives for the spec as it is written."""
    program, algebra = compilation.written, RealCurve(compilation.curve)
    return {name: run_test(Interpreter(program, algebra), test, seed) for name, test in program.tests.items()}


def transcript_on_exponents(compilation, program, test):
    """What one of the compilation's programs gives for a test as it is written."""
    return run_test(Interpreter(program, Exponents(compilation.curve)), compilation.written.tests[test], SEED)


@cache
def _reference(spec, curve):
    return reference_transcripts(compiled(spec, curve=curve))


def assert_same_bytes(spec, levels=(0, 2), backends=(None,), curve=None, **running):
    """The main test: the interpreter and the C give the same bytes from one seed."""
    expected = _reference(spec, curve)
    for level in levels:
        compilation = compiled(spec, curve=curve, level=level)
        for backend in backends:
            assert run_in_c(compilation, backend, **running).transcripts == expected, (
                f"-O{level} on {backend}"
            )


def user_program(main, *compilations, tools=None):
    """Links a C program, which includes "include/NAME.h", with each scheme's library."""
    tools, sources, archives, libraries = tools or toolchain(), {"main.c": main}, [], set()
    for compilation in compilations:
        parts = parts_of(compilation)
        sources |= parts.headers | parts.library
        archives += runner.runtime_archives(compilation.curve, tools)
        libraries |= set(parts.libraries)
    return tools.program(sources, archives, sorted(libraries))
