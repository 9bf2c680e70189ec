"""What vectors and matrices mean, and which mistakes are found at compile time."""

import random

import pytest
import sympy
from pairc.evaluate import Exponents, Failure, run_test
from pairc.evaluate.codec import decode_value, encode_value
from pairc.evaluate.textbook import BadEncoding
from pairc.ir.ops import Status
from pairc.ir.types import ZR, List
from pairc.syntax.formatter import format_text
from support.frontend import compiled, sole_mistake
from support.interpreting import CURVE, SEED, interpreter_of

VALUES = """
A <- Zr[3, 2]
B <- Zr[2, 2]
s, u <- Zr[2]
x <- Zr
P, Q <- G1
X, Y <- GT
"""


def run(statements):
    text = f"test it {{{VALUES}{statements}\n}}"
    compiled(text)
    interpreter = interpreter_of(text)
    run_test(interpreter, interpreter.program.tests["it"], SEED)


@pytest.mark.parametrize(
    "equation",
    [
        "[[1, 2], [3, 4]] @ [[5, 6], [7, 8]] == [[19, 22], [43, 50]]",
        "[[1, 2], [3, 4]] @ [5, 6] == [17, 39] and [5, 6] @ [[1, 2], [3, 4]] == [23, 34]",
        "[1, 2] @ [3, 4] == 11 and 2 + [1] @ [3] * 4 == 14",
        "[1, 2] + [3, 4] - [1, 1] == [3, 5] and -[1, 2] == [-1, -2] and [2, 4] / 2 == [1, 2]",
        "3 * [x] == [3 * x] and [x] * x == [x * x] and 2 * [x, 1] == [2 * x, 2]",
        "[[x] ++ s]_1 == [x, s[0], s[1]]_1 and [s[len(s) - 1 - i] for i in range(len(s))] == [s[1], s[0]]",
        "[A[2 * i] for i in range((len(A) + 1) // 2)] == [A[0], A[2]] and s[:1 << 1] == s",
        "x * A == A * x and (x * A)[2][1] == x * A[2][1]",
        "[x]_1 == generator(G1)^x and [x]₂ == generator(G2)^x and [x]ₜ == [x]_T and [x]_G == [x]_1",
        "[A]_1 @ s == [A @ s]_1 and s @ [B]_2 == [s @ B]_2 and A @ [B]_T == [A @ B]_T",
        "[s[0], s[1]]_1 == [s]_1 and [y for y in s]_1 == [s]_1 and [[x]]_1 == [[x]_1]",
        "e([s]_1, [u]_2) == [s @ u]_T and e([A]_2, [B]_1) == [A @ B]_T and e([s]_1, [B]_2) == [s @ B]_T",
        "e([x]_1, [s]_2) == [x * s]_T and generator(G1)^A == [A]_1 and [A]_1^x == [x * A]_1",
        "s * P == [s[0] * P, s[1] * P] and x * {1: s} == {1: x * s}",
        "{1: x} @ A == x * A[1] and {1: x, 2: 3} @ {1: P, 2: Q, 3: Q} == x * P + 3 * Q",
        'recover("a and b", {"a", "b"}) @ (matrix("a and b") @ [s]_1) == [s[0]]_1',
        "transpose(A)[1, 2] == A[2][1] and transpose(s) == s",
        'transpose([["a", "b"]]) == [["a"], ["b"]] and transpose([[1], [2]])[0][1] // 2 == 1',
        "inverse(B) @ B == eye(2) and det(B) == B[0][0] * B[1][1] - B[0][1] * B[1][0]",
        "sum(c * row for c, row in B) == B[1] and sum([B, B]) == 2 * B",
        "sum(B for i in 1..0) == 0 * B and sum(i * [s]_1 for i in 1..2 for j in 1..2) == [6 * s]_1",
        "P * x == P^x and P * Q * x == (P * Q)^x and P * Q * x * Q == (P * Q)^x * Q",
        "X + Y == X * Y and x * X - Y * 2 == X^x / Y^2 and -X == X^-1 and sum([X, Y]) == X * Y",
    ],
)
def test_it_holds(equation):
    run(f"assert {equation}")


def test_a_matrix_draws_what_its_loops_would():
    def drawn(sample):
        text = f"algorithm f(n: Int) -> List[List[Zr]] {{\n{sample}\nreturn A\n}}"
        return interpreter_of(text).call("f", [3], SEED)

    assert drawn("A <- Zr[n + 1, 2]") == drawn("A <- Zr for i in range(n + 1) for j in range(2)")
    assert drawn("A, B <- Zr[i] for i in range(n)") == drawn("A <- Zr for i in range(n) for j in range(i)")


@pytest.mark.parametrize("seed", range(4))
def test_elimination_agrees_with_sympy(seed):
    """Entries from -1 to 1 make zero pivots and singular matrices common."""
    interpreter = interpreter_of(
        "algorithm d(A: List[List[Zr]]) -> Zr { return det(A) }\n"
        "algorithm i(A: List[List[Zr]]) -> List[List[Zr]] { return inverse(A) }"
    )
    pick, r = random.Random(seed), CURVE.r
    for size in (1, 2, 3, 3, 4, 5):
        matrix = sympy.Matrix(size, size, lambda *_: pick.randint(-1, 1))
        rows = [[int(x) % r for x in row] for row in matrix.tolist()]
        assert interpreter.call("d", [rows], SEED) == matrix.det() % r
        if matrix.det():
            assert interpreter.call("i", [rows], SEED) == matrix.inv_mod(r).tolist()
        else:
            with pytest.raises(Failure) as caught:
                interpreter.call("i", [rows], SEED)
            assert caught.value.status == Status.REJECTED


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("y = B @ A", "the lengths do not fit in `@` of a 2 x 2 matrix and a 3 x 2 matrix"),
        ("y = (A @ s) + u", "`+` of a vector of 3 and a vector of 2"),
        ("y = e([A @ s]_1, [u ++ s]_2)", "`e` of a vector of 3 and a vector of 4"),
        ("y = A + s", "`+` has no meaning for a 3 x 2 matrix and a vector of 2"),
        ("y = [A]_1 @ [s]_2", "at most one side of `@` can be in a group"),
        ("y = e([s]_1, [u]_1)", "both of these are in G1"),
        ("y = e([s]_1, u)", "each argument of `e` must be in G, G1 or G2"),
        ("y = A * B", "`A @ B` is the matrix product"),
        ("y = x @ s", "`@` needs a vector or a matrix, but `x` is Zr"),
        ('y = {"a": x} @ s', "the right side of `@` must be a list or map of scalars"),
        ("y = s @ {0: x}", "`values(...)` lists its items"),
        ("y = s[0, 1]", "what is indexed must be a list"),
        ("y = e([A]_1, [A]_2)", "`e` of a 3 x 2 matrix and a 3 x 2 matrix"),
        ("y = [1]_1 ++ [s]_1", "a single entry or row needs brackets"),
        ("y = A ++ s", "a single entry or row needs brackets"),
        ("y = [A]_1 + A", "lift a scalar, a vector or a matrix"),
        ("y = [B, B] @ s", "`A ++ B` puts A above B"),
        ("y = (B | B)", "`++` to join vectors or rows"),
        ("y = A[:, 0]", "a column is `transpose(A)[j]`"),
        ("y = A[0, :]", "a slice takes whole rows"),
        ("y = A[0:2, 0:1]", "a slice takes whole rows"),
        ("y = s ⊗ u", "`concat(x * b for x in a)`"),
        ("y = Bᵀ", "a transpose is `transpose(A)`"),
        ("y = B.T", "a transpose is `transpose(A)`"),
        ("y = s + x", "only vectors or matrices of one shape can be added"),
        ("y = sum([true] for i in 1..2)", "`sum` has no meaning for List[Bool]"),
        ('y = sum([[[threshold(1, {"a"})]]])', "`sum` has no meaning for List[List[Policy]]"),
        ("y = B^-1", "an inverse is `inverse(A)`"),
        ("y = B^T", "a transpose is `transpose(A)`"),
        ("T = x\ny = B^T", "a transpose is `transpose(A)`"),
        ("T = s\ny = [B]_1^T", "a transpose is `transpose(A)`"),
        ("y = s ++ [0] * len(s)", "`[0 for i in range(n)]`, and a multiple of a vector is `n * [x]`"),
        ("y = [P] * 3", "`*` does not repeat a list"),
        ("y = 2 * len(s) * ([0])", "`*` does not repeat a list"),
        ("y = [0] * (2^3 - len(s))", "`*` does not repeat a list"),
        ("y = [1] * 2^len(s)", "`*` does not repeat a list"),
        ('y = ["a"] * 3', "`*` does not repeat a list"),
        ("y = s[:2^len(u)]", "2^n is `1 << n`"),
        ("y <- G1[2^len(u)]", "2^n is `1 << n`"),
        ("y = reverse(s)", "`[a[len(a) - 1 - i] for i in range(len(a))]`"),
        ("y = [v * w for v, w in zip(s, u)]", "`[x * b[i] for i, x in a]`"),
        ("y = s[::2]", "a slice has no step"),
        ("y = s[1:2:-1]", "a slice has no step"),
        ("y = [x, s]_1", "`[[x] ++ a]_1`"),
        ("v, w = s", "`u, v = s[0], s[1]`"),
        ("y = inverse(A)", "`inverse` needs a square matrix, but this is 3 x 2"),
        ("y = [P]_1", "must be a scalar, or a vector or matrix of scalars"),
        ("y = [x]_3", "the subscript `_3` names no group"),
        ("y = s[0]_1", "a subscript follows brackets of its own"),
        ("y <- Zr[1, 2, 3]", "a vector has one size, and a matrix two"),
        ("y <- Zr[2][2]", "a matrix is `Zr[m, n]`"),
        ("y <- Zr^2", "a vector is sampled by `s <- Zr[k]`"),
        ("y <- Zr[1 - 2]", "a size must be from 0"),
        ("y <- Zr[x]", "a size must be Int"),
        (
            "y = pair(A[0] ++ [x])",
            "`v` of `pair` must be Zr[2], but `A[0] ++ [x]` has 3 items where 2 are needed",
        ),
        ("y = A @ transpose([pair(s)]) @ s", "a 3 x 1 matrix and a vector of 2"),
        ("y = R { M: [A]_1 }", "`R.M` must be G1[2, 2], but `[A]_1` has 3 items"),
    ],
)
def test_a_mistake_is_explained(statement, message):
    declarations = "record R { M: G1[2, 2] }\nfunction pair(v: Zr[2]) -> Zr[2] { return v }\n"
    assert message in sole_mistake(f"{declarations}test it {{{VALUES}{statement}\n}}")[0]


def test_the_entries_keep_their_secrecy():
    text = "algorithm f(A: Zr[2, 2], public v: Zr[2]) -> Int {{ return 1 if {} == 0 else 2 }}"
    assert "`A` is secret" in sole_mistake(text.format("det(A)"))[0]
    assert "`v @ inverse(A)` is secret" in sole_mistake(text.format("v @ inverse(A) @ v"))[0]
    compiled(text.format("v @ eye(len(A)) @ v"))


def test_arguments_and_encodings_are_checked():
    interpreter = interpreter_of("algorithm f(A: Zr[1, 2]) -> Zr { return A[0][0] }")
    with pytest.raises(Failure) as caught:
        interpreter.call("f", [[[1, 2, 3]]], SEED)
    assert caught.value.status == Status.BAD_LENGTH

    codec = interpreter.program, Exponents(CURVE)
    assert decode_value(*codec, List(ZR, 2), encode_value(*codec, List(ZR), [5, 6])) == [5, 6]
    with pytest.raises(BadEncoding):
        decode_value(*codec, List(ZR, 2), encode_value(*codec, List(ZR), [5]))


def test_a_specs_own_function_hides_a_built_in():
    interpreter = interpreter_of(
        "function det(x: Zr) -> Zr { return x }\nalgorithm f() -> Zr { return det(3) }"
    )
    assert interpreter.call("f", [], SEED) == 3


def test_a_specs_own_function_hides_a_built_in_in_a_size():
    interpreter = interpreter_of(
        "function min(a, b: Int) -> Int { return 3 }\nalgorithm f() -> Int { return len(eye(min(1, 2))) }"
    )
    assert interpreter.call("f", [], SEED) == 3


def test_the_formatter_keeps_a_subscript_in_place():
    tidy = "scheme s\nfunction f(A: Zr[2, 2]) -> G1[2] {\n    return [A]₁[0] - [A]_1 @\n        -A[1]\n}\n"
    assert format_text("scheme s\nfunction f(A:Zr[2,2])->G1[2]{\nreturn [ A ]₁ [0]-[A]_1@\n- A[1]\n}") == tidy
