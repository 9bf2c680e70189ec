"""Joined blocks keep their values and their failures, at any lengths."""

import itertools
from functools import partial

import pytest
from pairc.evaluate import Exponents, Interpreter, run_test
from pairc.ir.diagnostics import SpecError
from pairc.ir.printer import show
from support.running import SEED, compiled

MATRICES = ("[]", "[[2, 3]]", "[[5, 7], [11, 13]]", "[[17], [19, 23]]")
VECTORS = ("[]", "[29, 31]", "[37, 41, 43]")
LIFTED = "[[generator(G1)^y for y in row] for row in A]"
exhaustive = partial(pytest.param, marks=pytest.mark.exhaustive)


@pytest.mark.parametrize(
    "expression",
    [
        "([A]_1 ++ [B]_1) @ s",
        "s @ concat([[A]_1, [B]_1])",
        "([A]_1 ++ P) @ s",
        f"s @ (P ++ {LIFTED} ++ P)",
        "transpose(transpose(P ++ [A]_1)) @ s",
        "[([A[0]]_1 ++ [B[1]]_1) @ s]",
        "[([A[0]]_1 ++ P[0]) @ s]",
        "([A]_1 ++ [B]_1)[1:3] @ s",
        "[row ++ [B]_1[1] for row in P] @ (s ++ s)",
        "([[1 / (s[0] - 29), s[1]]_1] ++ P) @ [0, 1]",
        "([s]_1 ++ P[0]) + (P[0] ++ [s]_1)",
        "([s]_1 ++ P[0]) + ([s]_1 ++ P[1])",
        "([A]_1 ++ P)[1:3] @ s",
        "(P ++ [A]_1 ++ P)[len(A) - 1:len(s)] @ [1, 2]",
        "[([1, 0]_1 ++ P[0]) @ (s ++ s)]",
        "[[[row[0]]_1, P[i][1]] for i, row in A] @ s",
        "sum([[1 / (y - 37)]_1, P[i][0]^y] for i, y in s if i != 1)",
        "concat([[y, 0]_1, [P[i][0], P[i][1]]] for i, y in s) @ A[0]",
        "(s ++ s) @ concat([[y, 0]_1, [P[i][0], P[i][1]]] for i, y in s)",
        "[[A]_1[len(B)] @ s]",
        "[[row]_1 if i == 1 else P[i] for i, row in A] @ s",
        "[[row]_1 ++ P[i] for i, row in A] @ (s ++ [0, 1])",
        "[(s[:1] ++ [0 for row in A] ++ [-1]) @ concat(P)]",
        "(P @ A)[1:] @ s",
        "(P @ s)[len(A):] ++ [[s]_1[len(B)]]",
        "concat([s[0] * P[0] + y * P[1] for y in s])",
        exhaustive("concat([(P + y * [A]_1) @ s for y in s])"),
        exhaustive("[[[1 / (y - 37)]_1] ++ P[0] for y in s] @ (A[0] ++ [3])"),
        exhaustive("[{len(row): [row]_1 for row in A}[2] @ s]"),
        exhaustive("[t @ s for t in [[row]_1 for row in A] ++ P] ++ concat([A]_1)"),
        exhaustive("(s[0] * eye(len(A)) ++ B) @ concat(P)"),
        exhaustive("(A @ P ++ P) @ s"),
        exhaustive("(transpose(P) @ A)[len(s) - 2:] @ s"),
        exhaustive("fold(v = P[0], v + (s[i] + 1) * P[1] for i in range(len(A) * len(A) - 1))"),
        exhaustive("([A]_1 if len(s) > 2 else [B]_1) @ s"),
        exhaustive("([A]_1 if len(A) > 1 else P) @ s"),
        exhaustive("fold(v = P[0], v + y * [A[0]]_1 for y in s)"),
        exhaustive("concat(fold(v = P, v - y * [A]_1 for i, y in s if i != 1))"),
        exhaustive("concat(A @ ([[1, s[0]], [s[1], 5]] @ P))"),
    ],
)
def test_the_optimiser_changes_no_outcome(expression):
    cases = itertools.product(MATRICES, MATRICES, VECTORS)
    tests = "".join(f"test t{at} {{\nrun({A}, {B}, {s})\n}}\n" for at, (A, B, s) in enumerate(cases))
    compilation = compiled(f"""scheme blocks
algorithm f(A, B: List[List[Zr]], P: List[List[G1]], s: List[Zr]) -> List[G1] {{
    return {expression}
}}
function run(A, B: List[List[Zr]], s: List[Zr]) -> List[G1] {{
    return f(A, B, [[generator(G1)^(y + 1) for y in row] for row in B], s)
}}
{tests}""")

    def outcomes(program):
        for test in compilation.written.tests.values():
            try:
                yield run_test(Interpreter(program, Exponents(compilation.curve)), test, SEED)
            except SpecError:
                yield None

    expected = list(outcomes(compilation.written))
    assert None in expected and any(expected)
    assert list(outcomes(compilation.program)) == expected


def test_a_missing_row_is_noticed_before_all_rows_are_hashed():
    compilation = compiled("""scheme rows
hash H(Bytes) -> Zr
algorithm f(names: Set[Bytes], rows: Map[Bytes, Zr[2]]) -> G1[2] {
    return sum(H(name) * [rows[name]]_1 for name in names)
}""")
    text = show(compilation.rewritten["f"].body)
    assert "generator(G1)^sum(" in text and text.index("rows[name]") < text.index("H(name)")
