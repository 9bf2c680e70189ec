"""Random folds, scans and collections mean the same at every setting, and keep the optimiser's promises."""

import pytest
from fuzz.oracle import check_on_exponents, saved, seeds, some_passes_off
from fuzz.promises import affordable_workload, check_promises
from fuzz.states import StatefulWorkload, stateful_spec
from fuzz.test_random_specs import SANITISED, check_in_c
from pairc.lower.compilation import Options
from support.running import toolchain


def test_each_form_is_generated():
    text = "".join(map(stateful_spec, range(12)))
    assert [form for form in ("fold(", "scan(", "concat(", "values(", "({-") if form not in text] == []


@pytest.mark.parametrize("seed", seeds(quick=4))
def test_rewriting_keeps_the_meaning(seed, tmp_path):
    other = Options(level=0) if seed % 2 else some_passes_off(seed)
    check_on_exponents(saved(stateful_spec(seed), tmp_path), [Options(), other])


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", seeds(quick=2, share=40))
def test_the_c_agrees(seed, tmp_path):
    settings = [(Options(), toolchain(*SANITISED)), (Options(level=0), toolchain(compiler="clang"))]
    check_in_c(saved(stateful_spec(seed, algorithms=4), tmp_path), seed, settings)


@pytest.mark.parametrize("seed", seeds(quick=2, share=5))
def test_the_promises_hold(seed, tmp_path):
    check_promises(
        saved(affordable_workload(seed, writer=StatefulWorkload), tmp_path), reported=f"t{seed % 6}"
    )
