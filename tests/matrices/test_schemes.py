"""Each scheme has its algorithms as its paper prints them, and beside them with scalars as `NAME_by_hand`."""

from pathlib import Path

import pytest
from pairc.evaluate import Exponents, Interpreter, run_test
from support.reports import work_of_calls
from support.running import SEED, assert_same_bytes, compiled

SCHEMES = {spec.stem: spec for spec in sorted(Path(__file__).with_name("schemes").glob("*.pair"))}
QUICK = [("bkp14", 1), ("sgp18", 1)]


@pytest.mark.parametrize(
    ("name", "k"),
    [
        pytest.param(name, k, marks=[pytest.mark.exhaustive] * ((name, k) not in QUICK))
        for name in SCHEMES
        for k in (1, 2)
    ],
)
def test_it_costs_no_more_than_by_hand(name, k):
    compilation = compiled(SCHEMES[name], settings={"k": k})
    for test in compilation.written.tests.values():
        run_test(Interpreter(compilation.program, Exponents(compilation.curve)), test, SEED)
    work = work_of_calls(compilation)
    twins = [twin for twin in work if twin.endswith("_by_hand")]
    assert twins
    for twin in twins:
        ours, theirs = work[twin.removesuffix("_by_hand")], work[twin]
        assert all(ours[kind] <= theirs[kind] for kind in ours), (twin, ours, theirs)


@pytest.mark.exhaustive
def test_groth_sahai_costs_no_more_than_by_hand():
    """The bounds are the pairings and multiplications of the same proof written with scalars."""
    text = (Path(__file__).parents[1] / "forms" / "papers" / "gs.pair").read_text(encoding="utf-8")
    work = work_of_calls(compiled(text.replace("m = 2, n = 3", "m = 4, n = 4")))
    for name, by_hand in {"setup": (0, 6), "prove": (0, 80), "verify": (18, 81)}.items():
        assert work[name]["pairings"] <= by_hand[0] and work[name]["multiplications"] <= by_hand[1], name


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", SCHEMES)
def test_the_c_agrees_with_the_interpreter(name):
    assert_same_bytes(SCHEMES[name], levels=(2,))
