"""A matrix scheme takes no more pairings and multiplications than the same scheme written out by hand."""

from functools import partial

import pytest
from pairc.ir.nodes import Repetition
from pairc.ir.printer import show
from support.reports import work_of_calls
from support.running import compiled, transcript_on_exponents

PRELUDE = """scheme counted
public key Fixed { P, Q: G1[3, 2], R: G2[2, 2], t: GT[3, 2] }
message Fresh { a, b: G1[2], c: G2[2], D: G1[3, 2], E: G2[2, 2], rows: List[G1[2]] }

test once {
    P, Q, D <- G1[3, 2]
    R, E <- G2[2, 2]
    a, b <- G1[2]
    c <- G2[2]
    rows <- G1[2] for i in range(5)
    pk = Fixed { P, Q, R, t: e(P, E) + e(D, R) }
    m = Fresh { a, b, c, D, E, rows }
    A <- Zr[3, 2]
    B <- Zr[2, 2]
    s, u <- Zr[2]
    x <- Zr
    w <- Zr[5]
    f(pk, m, A, B, s, u, x, w)
}

algorithm f(pk: Fixed, m: Fresh, A: Zr[3, 2], B: Zr[2, 2], s, u: Zr[2], x: Zr, w: List[Zr])"""

G, H, T = "generator(G1)", "generator(G2)", "generator(GT)"
ROWS = "for i in range(3)"
DOT = "(row[0] * s[0] + row[1] * s[1])"
COLUMN = "v = [row[0] for row in m.rows]"

CASES = {
    "a lifted matrix times a vector": (
        "G1[3]",
        "return [A]_1 @ s",
        f"return [{G}^(A[i][0] * s[0] + A[i][1] * s[1]) {ROWS}]",
    ),
    "a lifted matrix that is also returned": (
        "(G1[3, 2], G1[3])",
        "P = [A]_1; return P, P @ s",
        f"return [[{G}^y for y in row] for row in A], [{G}^(row[0] * s[0] + row[1] * s[1]) for row in A]",
    ),
    "a matrix times a lifted vector": (
        "G1[3]",
        "return A @ [s]_1",
        f"return [{G}^(A[i][0] * s[0] + A[i][1] * s[1]) {ROWS}]",
    ),
    "a lifted matrix with constants": (
        "G1[3, 2]",
        "L = [[x, 0], [0, s[0]], [1, 1]]; return [L]_1",
        f"return [[{G}^x, identity(G1)], [identity(G1), {G}^s[0]], [{G}, {G}]]",
    ),
    "points times a matrix with constants": (
        "G1[2]",
        "return m.a @ [[1, x], [0, 1]]",
        "return [m.a[0], m.a[0]^x * m.a[1]]",
    ),
    "a sum of lifted vectors": (
        "G1[2]",
        "return [s]_1 + x * [u]_1",
        f"return [{G}^(s[j] + x * u[j]) for j in range(2)]",
    ),
    "a pairing of lifted vectors": (
        "GT",
        "return e([s]_1, [u]_2)",
        f"return {T}^(s[0] * u[0] + s[1] * u[1])",
    ),
    "a pairing of lifted matrices": (
        "GT[3, 2]",
        "return e([A]_1, [B]_2)",
        f"return [[{T}^(A[i][0] * B[0][j] + A[i][1] * B[1][j]) for j in range(2)] {ROWS}]",
    ),
    "a lifted matrix paired with a vector": (
        "GT[3]",
        "return e([A]_1, m.c)",
        f"return [e({G}, m.c[0]^A[i][0] * m.c[1]^A[i][1]) {ROWS}]",
    ),
    "a combination of keys, by name": (
        "G1[3]",
        "W = pk.P + x * pk.Q; return W @ s",
        f"return [prod(pk.P[i][j]^s[j] * pk.Q[i][j]^(x * s[j]) for j in range(2)) {ROWS}]",
    ),
    "a transposed key": (
        "G1[3]",
        "return s @ transpose(pk.P)",
        f"return [pk.P[i][0]^s[0] * pk.P[i][1]^s[1] {ROWS}]",
    ),
    "a chain of products": (
        "G1[3]",
        "return m.D @ B @ s",
        "v = [row[0] * s[0] + row[1] * s[1] for row in B]; return [row[0]^v[0] * row[1]^v[1] for row in m.D]",
    ),
    "a multiple of a product": (
        "G1[3]",
        "return x * (m.D @ s)",
        "return [row[0]^(x * s[0]) * row[1]^(x * s[1]) for row in m.D]",
    ),
    "a product of a multiple": (
        "G1[3]",
        "return x * m.D @ s",
        "return [row[0]^(x * s[0]) * row[1]^(x * s[1]) for row in m.D]",
    ),
    "pairings that share a vector": (
        "GT",
        "return e(m.a, m.c) - e(m.b, m.c)",
        "return e(m.a[0], m.c[0]) * e(m.a[1], m.c[1]) / e(m.b[0], m.c[0]) / e(m.b[1], m.c[1])",
    ),
    "a multiple of a pairing": (
        "GT",
        "return x * e(m.a, m.c)",
        "return (e(m.a[0], m.c[0]) * e(m.a[1], m.c[1]))^x",
    ),
    "a weighted sum of rows": (
        "GT",
        "return e(sum(y * m.rows[i] for i, y in w), m.c)",
        "return prod(e(prod(m.rows[i][j]^y for i, y in w), m.c[j]) for j in range(2))",
    ),
    "a weighted sum of pairings": (
        "GT",
        "return sum(y * e(m.rows[i], m.c) for i, y in w)",
        "return prod((e(m.rows[i][0], m.c[0]) * e(m.rows[i][1], m.c[1]))^y for i, y in w)",
    ),
    "pairings times a vector": (
        "GT[3]",
        "return e(m.D, m.E) @ s",
        f"return [prod((e(m.D[i][0], m.E[0][j]) * e(m.D[i][1], m.E[1][j]))^s[j] for j in range(2)) {ROWS}]",
    ),
    "an equation between matrices": (
        "",
        "require e(pk.P, m.E) + e(m.D, pk.R) == pk.t",
        "; ".join(
            f"require e(pk.P[{i}][0], m.E[0][{j}]) * e(pk.P[{i}][1], m.E[1][{j}]) * "
            f"e(m.D[{i}][0], pk.R[0][{j}]) * e(m.D[{i}][1], pk.R[1][{j}]) == pk.t[{i}][{j}]"
            for i in range(3)
            for j in range(2)
        ),
    ),
    "a test of equality": (
        "Bool",
        "return e(m.D, m.c) == e(pk.P, m.c)",
        f"return len([i {ROWS} if e(m.D[i][0], m.c[0]) * e(m.D[i][1], m.c[1]) != "
        "e(pk.P[i][0], m.c[0]) * e(pk.P[i][1], m.c[1])]) == 0",
    ),
    "a block and an empty one": ("G1[3]", "return ([A]_1 ++ []) @ s", f"return [{G}^{DOT} for row in A]"),
    "lifted blocks": ("G1[5]", "return ([A]_1 ++ [B]_1) @ s", f"return [{G}^{DOT} for row in A ++ B]"),
    "lifted blocks, one of them also returned": (
        "(G1[3, 2], G1[5])",
        "P = [A]_1; Q = [B]_1; return P, (P ++ Q) @ s",
        f"return [A]_1, [{G}^{DOT} for row in A ++ B]",
    ),
    "a lifted block with constants": (
        "G1[4]",
        "L = [0, x]; return ([L]_1 ++ [s]_1) + (m.a ++ m.b)",
        f"return [m.a[0], {G}^x * m.a[1], {G}^s[0] * m.b[0], {G}^s[1] * m.b[1]]",
    ),
    "a lifted block that is repeated": (
        "G1[10]",
        "P = [s]_1; return -concat(P for y in w)",
        "P = [s]_1; return concat([-P[0], -P[1]] for y in w)",
    ),
    "lifted blocks from a loop": (
        "G1[15]",
        "return concat([y * A]_1 for y in w) @ s",
        f"return concat([{G}^(y * {DOT}) for row in A] for y in w)",
    ),
    "lifted blocks side by side": (
        "G1[2]",
        "return [[A[i]]_1 ++ [B[i]]_1 for i in range(2)] @ (s ++ u)",
        f"return [{G}^(A[i] @ s + B[i] @ u) for i in range(2)]",
    ),
    "named blocks side by side": (
        "G1[2]",
        "P = [A]_1; Q = [B]_1; return [P[i] ++ Q[i] for i in range(2)] @ (s ++ u)",
        f"return [{G}^(A[i] @ s + B[i] @ u) for i in range(2)]",
    ),
    "lifted blocks paired with a vector": (
        "GT",
        "return e([s]_1 ++ [u]_1, m.c ++ m.E[0])",
        f"return e({G}, prod(m.c[j]^s[j] * m.E[0][j]^u[j] for j in range(2)))",
    ),
    "a pairing of lifted blocks": (
        "GT",
        "return e([s]_1 ++ [w]_1, [w]_2 ++ [u]_2)",
        f"return {T}^((s ++ w) @ (w ++ u))",
    ),
    "a lifted block above a key": (
        "G1[6]",
        "return ([A]_1 ++ pk.P) @ s",
        f"return [{G}^{DOT} for row in A] ++ [row[0]^s[0] * row[1]^s[1] for row in pk.P]",
    ),
    "a lifted block between others": (
        "G1[9]",
        "return concat([m.D, [A]_1, pk.P]) @ s",
        f"return m.D @ s ++ [{G}^{DOT} for row in A] ++ pk.P @ s",
    ),
    "a vector times mixed blocks": (
        "G1[2]",
        "return w @ (m.D ++ [B]_1)",
        f"return [prod(m.D[i][j]^w[i] {ROWS}) * {G}^(w[3] * B[0][j] + w[4] * B[1][j]) for j in range(2)]",
    ),
    "mixed blocks paired with a lifted vector": (
        "GT",
        "return e(m.a ++ [s]_1, [u ++ s]_2)",
        f"return e(m.a[0]^u[0] * m.a[1]^u[1] * {G}^(s @ s), {H})",
    ),
    "a pairing of mixed blocks": (
        "GT",
        "return e([s]_1 ++ m.a, [u]_2 ++ m.c)",
        f"return {T}^(s @ u) * e(m.a[0], m.c[0]) * e(m.a[1], m.c[1])",
    ),
    "a pairing of mixed blocks that do not line up": (
        "GT",
        "return e([s ++ [x]]_1 ++ m.a[:1], m.c ++ [u]_2)",
        f"return e({G}, m.c[0]^s[0] * m.c[1]^s[1] * {H}^(x * u[0])) * e(m.a[0]^u[1], {H})",
    ),
    "mixed blocks side by side": (
        "G1[3]",
        "return [[A[i]]_1 ++ pk.P[i] for i in range(3)] @ (s ++ u)",
        f"return [{G}^(A[i] @ s) * pk.P[i][0]^u[0] * pk.P[i][1]^u[1] {ROWS}]",
    ),
    "mixed blocks side by side, by transposing": (
        "G1[3]",
        "return transpose(transpose([A]_1) ++ transpose(m.D)) @ (s ++ u)",
        f"return [{G}^(A[i] @ s) * m.D[i][0]^u[0] * m.D[i][1]^u[1] {ROWS}]",
    ),
    "mixed blocks from a loop": (
        "G1[12]",
        "return concat([y * A]_1 ++ m.D for y in u) @ s",
        f"v = m.D @ s; return concat([{G}^(y * {DOT}) for row in A] ++ v for y in u)",
    ),
    "a slice of mixed blocks": (
        "G1[4]",
        "return ([A]_1 ++ m.D)[1:5] @ s",
        f"return [{G}^{DOT} for row in A[1:]] ++ [row[0]^s[0] * row[1]^s[1] for row in m.D[:2]]",
    ),
    "a block that is named outside the loop": (
        "G1[3]",
        "P = [s]_1; return [(P ++ row) @ (u ++ A[i]) for i, row in m.D]",
        f"p = {G}^(s @ u); return [p * row[0]^A[i][0] * row[1]^A[i][1] for i, row in m.D]",
    ),
    "a multiple of a lifted vector with a constant": (
        "G1[2, 2]",
        "v = [1, x]_1; return [v, s[0] * v]",
        f"return [[{G}, {G}^x], [{G}^s[0], {G}^(x * s[0])]]",
    ),
    "a matrix above the identity matrix": (
        "G1[4, 2]",
        "return [B ++ x * eye(2)]_1",
        f"p, o = {G}^x, identity(G1); return [[{G}^y for y in row] for row in B] ++ [[p, o], [o, p]]",
    ),
    "a long vector of constants": (
        "G1[21]",
        f"return [x, {'0, 1, ' * 9}0, 1]_1",
        f"return [{G}^x] ++ concat([identity(G1), {G}] for i in range(10))",
    ),
    "a diagonal matrix": (
        "G1[3]",
        "return m.D @ [[s[i] if i == j else 0 for j in range(2)] for i in range(2)] @ [1, 0]",
        "return [row[0]^s[0] for row in m.D]",
    ),
    "mixed blocks of any length": (
        "G1[6]",
        "return ([[s]_1] ++ m.rows) @ u",
        f"return [{G}^(s @ u)] ++ [row[0]^u[0] * row[1]^u[1] for row in m.rows]",
    ),
    "a pairing of mixed blocks of any length": (
        "GT",
        "return e([w]_1 ++ m.a, [w]_2 ++ m.c)",
        f"return {T}^(w @ w) * e(m.a[0], m.c[0]) * e(m.a[1], m.c[1])",
    ),
    "any number of rows with mixed blocks": (
        "List[G1]",
        "return [[y * s]_1 ++ m.rows[i] for i, y in w] @ (u ++ s)",
        f"return [{G}^(y * (s @ u)) * m.rows[i][0]^s[0] * m.rows[i][1]^s[1] for i, y in w]",
    ),
    "any number of rows with a block from outside": (
        "List[G1]",
        "P = [s]_1; return [P ++ row for row in m.rows] @ (u ++ s)",
        f"p = {G}^(s @ u); return [p * row[0]^s[0] * row[1]^s[1] for row in m.rows]",
    ),
    "any number of mixed blocks": (
        "List[G1]",
        "return concat([y * A]_1 ++ [m.rows[i]] for i, y in w) @ s",
        f"return concat([{G}^(y * {DOT}) for row in A] ++ [m.rows[i] @ s] for i, y in w)",
    ),
    "a slice of mixed blocks of any length": (
        "List[G1]",
        "return ([A]_1 ++ m.rows)[1:] @ s",
        f"return [{G}^{DOT} for row in A[1:]] ++ [row[0]^s[0] * row[1]^s[1] for row in m.rows]",
    ),
    "a sum of any number of lifted vectors": (
        "G1[2]",
        "return sum([y * s]_1 for y in w)",
        f"return [{G}^(sum(w) * y) for y in s]",
    ),
    "a sum of any number of multiples": (
        "G1[2]",
        "return sum(y * m.a + m.rows[i] for i, y in w)",
        "return [m.a[j]^sum(w) * prod(m.rows[i][j] for i in keys(w)) for j in range(2)]",
    ),
    "a sum of any number of multiples of pairings": (
        "GT[3]",
        "return sum(y * e(m.D, m.c) for y in w)",
        "y = sum(w); return ["
        + ", ".join(f"(e(m.D[{i}][0], m.c[0]) * e(m.D[{i}][1], m.c[1]))^y" for i in range(3))
        + "]",
    ),
    "a multiple of a sum of any number of keys": (
        "G1[2]",
        "return x * sum(y * pk.P[0] + m.rows[i] for i, y in w)",
        "return [pk.P[0][j]^(x * sum(w)) * prod(row[j] for row in m.rows)^x for j in range(2)]",
    ),
    "a weighted sum of vectors of pairings": (
        "GT[2]",
        "return sum(y * e(m.rows[i], m.E) for i, y in w)",
        "v = [prod(m.rows[i][j]^y for i, y in w) for j in range(2)]; "
        "return [e(v[0], m.E[0][j]) * e(v[1], m.E[1][j]) for j in range(2)]",
    ),
    "one entry of a product": ("G1", "return (m.D @ s)[0]", "return m.D[0][0]^s[0] * m.D[0][1]^s[1]"),
    "a sum over a set": (
        "G1[3]",
        "return sum([i * w[i] * A]_1 for i in 1..4) @ s",
        f"return [{G}^(sum(i * w[i] for i in 1..4) * {DOT}) for row in A]",
    ),
    "a vector times any number of mixed blocks": (
        "G1[2]",
        "return (w ++ w) @ concat([[y * s]_1, m.rows[i]] for i, y in w)",
        f"v = w ++ w; return [{G}^(s[j] * sum(y * v[2 * i] for i, y in w)) * "
        "prod(row[j]^v[2 * i + 1] for i, row in m.rows) for j in range(2)]",
    ),
    "a key above any number of rows": (
        "List[G1]",
        "return (pk.P ++ m.rows) @ s",
        "return [row[0]^s[0] * row[1]^s[1] for row in pk.P] ++ [row[0]^s[0] * row[1]^s[1] for row in m.rows]",
    ),
    "a negated key": ("G1[3]", "return -pk.P @ s", "return [-(row[0]^s[0] * row[1]^s[1]) for row in pk.P]"),
    "a product that is written twice": (
        "(G1[3], G1[3])",
        "return m.D @ s, x * (m.D @ s)",
        "v = [row[0]^s[0] * row[1]^s[1] for row in m.D]; return v, [P^x for P in v]",
    ),
    "lifted rows by their indices": (
        "G1[2]",
        "return lagrange({1, 2, 3}) @ [[y * s]_1 for y in w]",
        f"return [{G}^(y * (lagrange({{1, 2, 3}}) @ w)) for y in s]",
    ),
    "a choice of a lifted matrix or another": (
        "(G1[3], GT)",
        "return ([A]_1 if len(w) > 2 else m.D) @ s, e(m.a, m.c)",
        f"return [{G}^{DOT} for row in A], e(m.a, m.c)",
    ),
    "a lifted matrix in a record": (
        "G1[3]",
        "q = Fresh { a: [s]_1, b: m.b, c: m.c, D: [A]_1, E: m.E, rows: [] }; return q.D @ s",
        f"return [{G}^{DOT} for row in A]",
    ),
    "a fold over vectors": (
        "G1[2]",
        "return fold(v = m.a, v + y * m.b for y in w)",
        "return [fold(v = m.a[j], v * m.b[j]^y for y in w) for j in range(2)]",
    ),
    "a chain that ends in points": ("G1[3, 2]", "return A @ (B @ m.D[:2])", "return (A @ B) @ m.D[:2]"),
    "a power of several rows of pairings": (
        "GT[3]",
        "return x * e(m.D, m.c)",
        "return [(e(row[0], m.c[0]) * e(row[1], m.c[1]))^x for row in m.D]",
    ),
    "a list with constants that is too long to write out": (
        "G1[101]",
        "return [[x] ++ [0 for i in range(99)] ++ [1]]_1",
        f"return [{G}^x] ++ [identity(G1) for i in range(99)] ++ [{G}]",
    ),
    "any number of zeros times a matrix": (
        "G1[2]",
        "return (x * w ++ [0 for y in w] ++ [1]) @ (m.rows ++ m.rows ++ [m.a])",
        "return [prod(m.rows[i][j]^(x * y) for i, y in w) * m.a[j] for j in range(2)]",
    ),
    "a multiple of an identity matrix of any size": (
        "List[G1[2]]",
        "return x * eye(len(w)) @ m.rows",
        "return [[P^x for P in row] for row in m.rows]",
    ),
    "a matrix of any size above the identity matrix": (
        "List[G1]",
        f"{COLUMN}; return ([w] ++ eye(len(w))) @ v",
        f"{COLUMN}; return [w @ v] ++ v",
    ),
    "mixed blocks of any length in each row": (
        "List[G1]",
        "return [[y * w]_1 ++ m.rows[i] for i, y in w] @ (w ++ s)",
        f"return [{G}^(y * (w @ w)) * m.rows[i][0]^s[0] * m.rows[i][1]^s[1] for i, y in w]",
    ),
    "mixed blocks of any length that do not line up": (
        "GT",
        "return e([w]_1 ++ m.a, m.c ++ [w]_2)",
        f"return e({G}, m.c[0]^w[0] * m.c[1]^w[1] * {H}^(w[2:] @ w[:3])) * e(m.a[0]^w[3] * m.a[1]^w[4], {H})",
    ),
    "a choice in each row": (
        "List[G1]",
        "return [[y * s]_1 if i < 3 else m.rows[i] for i, y in w] @ u",
        f"return [{G}^(y * (s @ u)) if i < 3 else m.rows[i] @ u for i, y in w]",
    ),
    "a choice that is paired": (
        "GT",
        "return e([s]_1 if len(w) > 2 else m.a, m.c)",
        f"return e({G}, m.c[0]^s[0] * m.c[1]^s[1])",
    ),
    "a choice that is read twice": (
        "(G1[3], GT, G1[3])",
        "P = [A]_1 if len(w) > 2 else m.D; return P @ s, e(m.a, m.c), P @ u",
        "return [A @ s]_1, e(m.a, m.c), [A @ u]_1",
    ),
    "lifted rows of a written map": (
        "G1",
        "Z = {i + 1: [y * s]_1 for i, y in w}; return Z[2] @ u",
        f"return {G}^(w[1] * (s @ u))",
    ),
    "lifted rows of any number of records": (
        "List[G1]",
        "qs = [Fresh { a: [y * s]_1, b: m.b, c: m.c, D: m.D, E: m.E, rows: [] } for y in w]; "
        "return [q.a @ u for q in qs]",
        f"return [{G}^(y * (s @ u)) for y in w]",
    ),
    "a fold with a number of steps": (
        "G1[2]",
        "return fold(v = m.a, v + (x + i) * m.b for i in range(len(w) * len(w)))",
        "return [fold(v = m.a[j], v * m.b[j]^(x + i) for i in range(len(w) * len(w))) for j in range(2)]",
    ),
    "a slice of a product, multiplied again": (
        "List[G1]",
        "return (m.rows @ B)[1:] @ s",
        "return m.rows[1:] @ (B @ s)",
    ),
    "a join of products, multiplied again": (
        "List[G1]",
        "return (m.rows @ B ++ m.D) @ s",
        "return m.rows @ (B @ s) ++ m.D @ s",
    ),
    "a short join of products, multiplied twice": (
        "(G1[6], G1[6])",
        "P = m.D @ B ++ m.D; return P @ s, P @ u",
        "return m.D @ (B @ s) ++ m.D @ s, m.D @ (B @ u) ++ m.D @ u",
    ),
    "a sum of multiples of one vector of pairings": (
        "GT[3]",
        "return sum(y * e(m.D, m.c) for y in w)",
        "return sum(w) * e(m.D, m.c)",
    ),
    "a sum with a choice": (
        "G1[2]",
        "return ([s]_1 if len(w) > 2 else m.a) + [u]_1",
        "return [s + u]_1",
    ),
    "a sum with a slice of lifted blocks of any length": (
        "List[G1]",
        "return concat([y * w]_1 for y in w)[20:] + [w]_1",
        "return [w[4] * w + w]_1",
    ),
    "a lifted matrix of any size that is only measured": (
        "G1[2]",
        "L = [y * s for y in w]; return w @ [L]_1 - transpose([L]_1) @ (x * w)",
        f"return [{G}^((1 - x) * (w @ w) * y) for y in s]",
    ),
    "some rows of a lifted matrix": (
        "List[G1[2]]",
        "P = [[y * s for y in w]]_1; return P[:len(w) - 3] ++ [P[len(P) - 1]]",
        "return [[w[i] * s]_1 for i in [0, 1, 4]]",
    ),
    "one row of a product": ("G1[2]", "return (m.rows @ B)[len(w) - 2]", "return m.rows[3] @ B"),
    "a multiple of any length that no step changes": (
        "List[List[G1]]",
        f"{COLUMN}; return [x * v + y * [row[1] for row in m.rows] for y in w]",
        f"{COLUMN}; p = [P^x for P in v]; return [[p[j] * row[1]^y for j, row in m.rows] for y in w]",
    ),
    "a product of any length that no step changes": (
        "List[List[G1]]",
        "return [(m.rows + y * (m.D ++ pk.P[1:])) @ s for y in w]",
        "p = m.rows @ s; return [p + (m.D ++ pk.P[1:]) @ (y * s) for y in w]",
    ),
    "public ones times mixed blocks": (
        "List[G1]",
        "return [[1 / Zr(len(w) - 4) for y in w] for y in w] @ [[y]_1 if i < 3 else m.a[0] for i, y in w]",
        f"v = [{G}^y if i < 3 else m.a[0] for i, y in w]; return [prod(v) for y in w]",
    ),
}
VARIANTS = {
    "a lifted row by its index": ("G1", "P = [A]_1; return P[len(w) - 4] @ s", f"return {G}^(A[1] @ s)"),
    "a lifted row of a matrix that is also returned": (
        "(G1[3, 2], G1)",
        "P = [A]_1; return P, P[len(w) - 4] @ s",
        f"return [A]_1, {G}^(A[1] @ s)",
    ),
    "a lifted row of a map": (
        "G1",
        "Z = [[w[i] * s]_1 for i in 1..4]; return Z[2] @ u",
        f"return {G}^(w[2] * (s @ u))",
    ),
    "a choice of lifted matrices": (
        "G1[3]",
        "return ([A]_1 if len(w) > 2 else [x * A]_1) @ s",
        f"return [{G}^{DOT} for row in A]",
    ),
    "a fold over matrices": (
        "G1[3, 2]",
        "return fold(v = m.D, v - y * pk.P for y in w)",
        f"return [[fold(v = m.D[i][j], v / pk.P[i][j]^y for y in w) for j in range(2)] {ROWS}]",
    ),
    "a fold over vectors of pairings": (
        "GT[2]",
        "return fold(v = [0, 0]_T, v + e(row, m.E) for row in m.rows)",
        "return [prod(e(r[0], m.E[0][j]) * e(r[1], m.E[1][j]) for r in m.rows) for j in range(2)]",
    ),
    "a product that is read twice": (
        "(G1[3], G1[3])",
        "P = m.D @ B; return P @ s, P @ u",
        "return m.D @ (B @ s), m.D @ (B @ u)",
    ),
    "a chain that is cheaper as it stands": (
        "G1[3, 2]",
        "return [[1, 0], [0, 1], [1, 1]] @ (B @ m.D[:2])",
        "P = B @ m.D[:2]; return [P[0], P[1], P[0] + P[1]]",
    ),
    "a chain of any number of rows": ("List[G1[2]]", "return m.rows @ B @ B", "return m.rows @ (B @ B)"),
    "a power of any number of rows of pairings": (
        "List[GT]",
        "return x * e(m.rows, m.c)",
        "return [(e(row[0], m.c[0]) * e(row[1], m.c[1]))^x for row in m.rows]",
    ),
}


def compilation_of(result, statements):
    return compiled(f"{PRELUDE} {result and '-> ' + result} {{\n{statements.replace('; ', chr(10))}\n}}\n")


def counts(compilation):
    return work_of_calls(compilation)["f"]


outcome = partial(transcript_on_exponents, test="once")


@pytest.mark.parametrize("name", [*CASES, *(pytest.param(x, marks=pytest.mark.exhaustive) for x in VARIANTS)])
def test_it_costs_no_more_than_by_hand(name):
    result, *versions = (CASES | VARIANTS)[name]
    matrices, by_hand = (compilation_of(result, statements) for statements in versions)
    assert outcome(matrices, matrices.program) == outcome(by_hand, by_hand.written)
    ours, theirs = counts(matrices), counts(by_hand)
    assert all(ours[kind] <= theirs[kind] for kind in ours), (ours, theirs)


@pytest.mark.parametrize(
    "statements",
    [
        f"{COLUMN}; P = [v, v]; return fold(t = v, t + evaluate(w, i) * P[i % 2] "
        "for i in range(len(w) * len(w)))",
        "v = [[evaluate(w, y)]_1 if i < 3 else m.a[0] for i, y in w]; return v ++ [v @ w]",
    ],
)
def test_a_long_computation_is_not_repeated(statements):
    body = compilation_of("List[G1]", statements).rewritten["f"].body
    loops = [node for node in body.walk() if isinstance(node, Repetition) and "evaluate" in show(node)]
    assert len(loops) == 1


def test_one_entry_of_a_long_row_takes_no_list_of_marks():
    statements = f"{COLUMN}; P = [w]_1; return prod((P if i % 3 == 1 else v)[i]^y for i, y in w) * (P @ w)"
    assert "marks" not in show(compilation_of("G1", statements).rewritten["f"].body)


def test_mixed_blocks_that_a_key_decides_are_still_prepared():
    statements = "return e([[Zr(len(pk.P)) / 7]_1 if i == 0 else pk.P[0][0] for i in range(count)], m.c)"
    statements = f"count = len(pk.P[len(pk.Q) % 2:]); {statements}"
    assert counts(compilation_of("GT", statements))["multiplications"] == 0
