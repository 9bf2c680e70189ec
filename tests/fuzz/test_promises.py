"""On random specs the optimiser changes no byte and does no harm, and the report's counts are true."""

import pytest
from fuzz.oracle import saved, seeds
from fuzz.promises import affordable_workload, check_promises
from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.scope import duplicate
from pairc.ir.types import Group
from pairc.rewrite import pipeline


def check(seed, folder):
    check_promises(saved(affordable_workload(seed), folder), reported=f"t{seed % 6}")


@pytest.mark.parametrize("seed", seeds(quick=6))
def test_the_promises_hold(seed, tmp_path):
    check(seed, tmp_path)


def forgets_an_exponent(node):
    match node:
        case n.Pow(base, n.Apply()):
            return base
    return node


def computes_loops_thrice(node):
    if isinstance(node, n.Prod) and isinstance(node.type, Group):
        return build.block([n.Let(None, duplicate(node)) for _ in range(2)], node)
    return node


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        (forgets_an_exponent, "test t"),
        pytest.param(computes_loops_thrice, "harm", marks=pytest.mark.exhaustive),
    ],
)
def test_a_planted_rewrite_is_caught(fault, finding, monkeypatch, tmp_path):
    rewrite = pipeline.rewrite

    def everywhere(node):
        return fault(node.map(everywhere))

    def with_the_fault(body, stages, passes, *rest):
        body = rewrite(body, stages, passes, *rest)
        return everywhere(body) if passes and stages is pipeline.AFTER_PLACEMENT else body

    monkeypatch.setattr(pipeline, "rewrite", with_the_fault)
    with pytest.raises(AssertionError, match=finding):
        for seed in range(20):
            check(seed, tmp_path)
