"""`check` warns of an index that is meant to count from the end."""

import pytest
from pairc.ir.diagnostics import SpecError
from support.linting import warnings_of

SPEC = """
const k = 0
algorithm f(a: List[Zr], A: Zr[2, 2], b: Bytes, m: Map[Int, Zr]) {
    y = %s
}
"""


@pytest.mark.parametrize("read", ["a[-2]", "A[0, -2]", "a[:-2]", "a[-2:]", "b[-2:]"])
def test_a_negative_index(read):
    [warning] = warnings_of(SPEC % read)
    assert warning.message == "the index -2 always fails the call"
    assert "`len(a) - 2`" in warning.help and warning.labels[0].span.text == "-2"


@pytest.mark.parametrize("read", ["m[-1]", "a[len(a) - 1]", "a[-1 + 1]", "a[k - 1] if k > 0 else 0"])
def test_an_index_that_may_be_right(read):
    assert warnings_of(SPEC % read) == []


def test_a_test_that_reaches_one_gets_the_same_help():
    with pytest.raises(SpecError, match=r"there is no item -1; .* `len\(a\) - 1`"):
        warnings_of("test t {\nassert [1, 2][-1] == 2\n}")
