"""Random formulas on matrices give what the same by hand gives, and take no longer."""

import pytest
from fuzz.oracle import check_on_exponents, saved, seeds
from fuzz.twins import twin_specs
from pairc.lower.compilation import Options
from support.reports import analysis_of
from support.running import compiled, transcript_on_exponents


def outcome(compilation):
    return transcript_on_exponents(compilation, compilation.program, "once")


@pytest.mark.parametrize("seed", seeds(quick=4, share=2))
def test_it_takes_no_longer_than_by_hand(seed, tmp_path):
    """By the predicted time, since a law may trade a pairing for powers, or one power for two with tables."""
    with_matrices, by_hand = twin_specs(seed)
    ours, theirs = compiled(saved(with_matrices, tmp_path)), compiled(by_hand)
    assert outcome(ours) == outcome(theirs)
    assert analysis_of(ours, "adx").time("f") <= 1.1 * analysis_of(theirs, "adx").time("f")


@pytest.mark.parametrize("seed", seeds(quick=2, share=4))
def test_hidden_entries_keep_their_values(seed, tmp_path):
    with_matrices, by_hand = twin_specs(seed, hides=True)
    ours = check_on_exponents(saved(with_matrices, tmp_path), [Options()])
    assert outcome(ours) == outcome(compiled(by_hand, level=0))
