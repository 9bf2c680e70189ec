"""Mutated text goes through the whole compiler, and gives C or a SpecError."""

import random
from contextlib import suppress

import pytest
from fuzz.generator import random_spec
from fuzz.oracle import seeds, watchdog
from pairc.emit.parts import parts_of
from pairc.evaluate import check_tests
from pairc.ir.diagnostics import SpecError
from pairc.lower.compilation import Options, compile_program
from pairc.semantics import load_text
from semantics.test_mutations import mutate
from support.frontend import SPECS


def surviving_mutant(rng, text):
    """One that the front end accepts, since its own tests cover the others."""
    for _ in range(2000):
        with suppress(SpecError):
            if (mutant := mutate(rng, text)) != text:
                return mutant, load_text(mutant)
    pytest.fail("the front end refuses every mutant")


@pytest.mark.parametrize("seed", seeds(quick=4, share=3))
def test_no_traceback(seed):
    rng = random.Random(seed)
    text = rng.choice(SPECS).read_text(encoding="utf-8") if seed % 2 else random_spec(seed, 1, 1)
    for _ in range(rng.randint(1, 3)):
        text, source = surviving_mutant(rng, text)
    print(text)
    try:
        with watchdog():
            compilation = compile_program(source, Options(level=rng.choice([0, 2, 2])))
            assert parts_of(compilation).library
            check_tests(compilation.written, compilation.curve)
    except SpecError as problem:
        assert ".pair:" in str(problem)
