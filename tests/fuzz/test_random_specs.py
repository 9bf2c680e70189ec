"""Random specs mean the same in the interpreter and at every setting of the compiler."""

import random
from dataclasses import replace

import pytest
from fuzz.generator import random_spec
from fuzz.oracle import (
    check_on_exponents,
    outcomes_in_c,
    outcomes_on_the_curve,
    saved,
    seeds,
    some_passes_off,
)
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.lower.compilation import Options, compile_program
from pairc.rewrite import pipeline
from pairc.rewrite.driver import Rule
from pairc.semantics import load_text
from support.running import toolchain

SANITISED = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


@pytest.mark.parametrize("seed", seeds(quick=12))
def test_rewriting_keeps_the_meaning(seed, tmp_path):
    other = Options(level=seed % 2) if seed % 3 == 0 else some_passes_off(seed)
    check_on_exponents(saved(random_spec(seed), tmp_path), [Options(), other])


@pytest.mark.parametrize("seed", seeds(quick=8, share=4))
def test_rewriting_keeps_the_meaning_on_other_sides(seed, tmp_path):
    curve = random.Random(seed).choice(["cp2_512", "cp8_512", "ss2_1536", "mnt6_160"])
    settings = [replace(options, curve=curve) for options in (Options(), some_passes_off(seed))]
    check_on_exponents(saved(random_spec(f"{curve} {seed}"), tmp_path), settings)


def test_weights_that_lie_far_apart_do_not_mislead_the_solver(tmp_path):
    check_on_exponents(saved(random_spec(1046), tmp_path), [Options()])


def check_in_c(text, seed, settings):
    """The textbook curve is slow, so it judges some of the calls, and the first setting the rest."""
    source, expected = load_text(text), {}
    for options, tools in settings:
        compilation = compile_program(source, options)
        outcomes = outcomes_in_c(compilation, tools)
        assert list(outcomes) == list(source.tests)
        if not expected:
            judged = random.Random(seed).sample(list(source.tests), 3)
            expected = outcomes | outcomes_on_the_curve(compilation, judged)
        assert outcomes == expected, f"with `{' '.join(options.words())}`"


@pytest.mark.parametrize("seed", seeds(quick=1, share=40))
def test_the_c_agrees(seed, tmp_path):
    settings = [(options, toolchain()) for options in (Options(), Options(level=0), some_passes_off(seed))]
    check_in_c(saved(random_spec(seed, algorithms=5), tmp_path), seed, settings)


@pytest.mark.exhaustive
@pytest.mark.parametrize("curve", ["cp2_512", "ss2_1536"])
@pytest.mark.parametrize("seed", seeds(quick=2, share=100))
def test_the_c_agrees_on_other_sides(seed, curve, tmp_path):
    settings = [(Options(curve, level), toolchain()) for level in (2, 0)]
    check_in_c(saved(random_spec(f"{curve} {seed}", algorithms=5), tmp_path), seed, settings)


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", seeds(quick=2, share=100))
def test_the_c_agrees_under_clang_and_sanitizers(seed, tmp_path):
    settings = [(Options(level=1), toolchain(compiler="clang")), (Options(), toolchain(*SANITISED))]
    check_in_c(saved(random_spec(f"sanitised {seed}", algorithms=5), tmp_path), seed, settings)


def forgets_an_inverse(node):
    match node:
        case n.Inv(n.Pair() as pairing):
            yield pairing


def drops_a_failure(node):
    if isinstance(node, n.Each):
        yield n.MakeRecord((), type=node.type)


def merges_samples(node):
    if type(node) is n.Sample and node.keys:
        yield replace(node, keys=())


def reveals_too_soon(node):
    if isinstance(node, n.Block):
        for at, let in enumerate(node.statements[:-1]):
            after = node.statements[at + 1]
            if isinstance(let.value, n.Require) and not let.reads_verdict and after.reads_verdict:
                yield replace(
                    node, statements=(*node.statements[:at], after, let, *node.statements[at + 2 :])
                )


def publishes_a_secret(node):
    match node:
        case n.Pow(_, n.Apply(Op.ZR_ADD) as exponent) if exponent.is_secret:
            var = n.Var("leak", False, type=exponent.type)
            yield n.Block((n.Let(var, exponent),), replace(node, exponent=var), type=node.type)


@pytest.mark.parametrize(
    "law",
    [forgets_an_inverse, merges_samples, publishes_a_secret]
    + [pytest.param(law, marks=pytest.mark.exhaustive) for law in (drops_a_failure, reveals_too_soon)],
)
def test_an_unsound_law_is_caught(law, monkeypatch):
    rewrite, planted = pipeline.rewrite, (Rule("quotients", law, "always"),)
    monkeypatch.setattr(
        pipeline, "rewrite", lambda body, stages, *rest: rewrite(body, (planted, *stages), *rest)
    )
    with pytest.raises(AssertionError):
        for seed in range(200):
            check_on_exponents(random_spec(seed), [Options()])
