"""Random formulas on vectors and matrices, each with the same written out entry by entry."""

import itertools
import random
import re
from typing import NamedTuple

PRELUDE = """scheme twins
public key Fixed { P: G1[3, 2], Q: G1[2, 2], R: G2[2, 2], p: G1[2] }
message Fresh {
    a: G1[2], b: G1[3], c: G2[2], d: G2[3], D: G1[3, 2], E: G2[2, 2], F: G2[2, 3]
    spare_G1: G1[90], spare_G2: G2[90]
}

test once {
    P, D <- G1[3, 2]
    Q <- G1[2, 2]
    R, E <- G2[2, 2]
    F <- G2[2, 3]
    p, a <- G1[2]
    b <- G1[3]
    c <- G2[2]
    d <- G2[3]
    A <- Zr[3, 2]
    B <- Zr[2, 2]
    s, u <- Zr[2]
    v <- Zr[3]
    x, y <- Zr
    spare_G1 <- G1[90]
    spare_G2 <- G2[90]
    z <- Zr[90]
    f(Fixed { P, Q, R, p }, Fresh { a, b, c, d, D, E, F, spare_G1, spare_G2 }, z, A, B, s, u, v, x, y)
}

algorithm f(pk: Fixed, m: Fresh, z: Zr[90], A: Zr[3, 2], B: Zr[2, 2], s, u: Zr[2], v: Zr[3], x, y: Zr)"""

_GIVEN = {
    "Zr": {(): "x y", (2,): "s u", (3,): "v", (3, 2): "A", (2, 2): "B"},
    "G1": {(2,): "pk.p m.a", (3,): "m.b", (3, 2): "pk.P m.D", (2, 2): "pk.Q"},
    "G2": {(2,): "m.c", (3,): "m.d", (2, 2): "pk.R m.E", (2, 3): "m.F"},
    "GT": {},
}


class Value(NamedTuple):
    text: str
    entries: dict
    """The text of each, by its indices."""


def _indices(shape):
    return [(i, *rest) for i in range(shape[0]) for rest in _indices(shape[1:])] if shape else [()]


def _listed(entries, shape, at=()):
    if not shape:
        return entries[at]
    return f"[{', '.join(_listed(entries, shape[1:], (*at, i)) for i in range(shape[0]))}]"


class _Twins:
    """By hand, each entry of each intermediate value has a statement."""

    def __init__(self, seed, hides):
        self.rng, self.hides = random.Random(seed), hides
        self.spares = itertools.count()
        self.with_matrices, self.by_hand, self.named = [], [], []

    def value(self, kind, shape, depth):
        rng = self.rng
        if (known := [x for *its, x in self.named if its == [kind, shape]]) and rng.random() < 0.5:
            return rng.choice(known)
        if depth <= 0 and not (self.hides and kind != "Zr" and rng.random() < 0.4):
            return self._given(kind, shape)
        ways = [self._sum, self._multiple, self._product, self._product]
        ways += [self._lifted] * 2 * (kind != "Zr") + [self._paired] * 4 * (kind == "GT")
        ways += [self._transposed] * (len(shape) == 2) + [self._sliced] * bool(shape)
        ways += [self._joined] * 2 * (shape[:1] > (1,))
        if self.hides and shape:
            ways += [self._chosen, self._stored, self._stored] + [self._joined] * 2 * (shape[0] > 1)
        ways = ways if depth > 0 else [self._lifted]
        text, entry = rng.choice(ways)(
            kind, shape, lambda *what: self.value(*what, depth - rng.randint(1, 2))
        )
        value = Value(f"({text})", {at: self._stated(self.by_hand, entry(*at)) for at in _indices(shape)})
        if rng.random() < 0.3:
            value = value._replace(text=self._stated(self.with_matrices, text))
            self.named.append((kind, shape, value))
        return value

    def _stated(self, statements, text):
        statements.append(f"t{len(statements)} = {text}")
        return f"t{len(statements) - 1}"

    def _given(self, kind, shape):
        if names := _GIVEN[kind].get(shape):
            name = self.rng.choice(names.split())
            return Value(name, {at: name + "".join(f"[{i}]" for i in at) for at in _indices(shape)})
        if kind == "GT":
            return self.value(kind, shape, 1)
        entries = {at: self._spare(kind) for at in _indices(shape)}
        return Value(_listed(entries, shape), entries)

    def _spare(self, kind):
        if kind == "Zr" and self.rng.random() < 0.25:
            return f"Zr({self.rng.randint(0, 1)})"
        return f"{'z' if kind == 'Zr' else 'm.spare_' + kind}[{next(self.spares) % 90}]"

    def _sum(self, kind, shape, of):
        a, b, sign = of(kind, shape), of(kind, shape), self.rng.choice("+-")
        return f"{a.text} {sign} {b.text}", lambda *at: f"{a.entries[at]} {sign} {b.entries[at]}"

    def _multiple(self, kind, shape, of):
        x, a = of("Zr", ()), of(kind, shape)
        return f"{x.text} * {a.text}", lambda *at: f"{x.entries[()]} * {a.entries[at]}"

    def _lifted(self, kind, shape, of):
        a = of("Zr", shape)
        return f"[{a.text}]_{kind[1]}", lambda *at: f"generator({kind})^{a.entries[at]}"

    def _product(self, kind, shape, of):
        return self._contracted(self.rng.sample([kind, "Zr"], 2), shape, of, "{} @ {}", "{} * {}")

    def _paired(self, kind, shape, of):
        return self._contracted(["G1", "G2"], shape, of, "e({}, {})", "e({}, {})")

    def _contracted(self, kinds, shape, of, whole, term):
        inner, cut = self.rng.randint(2, 3), self.rng.randint(len(shape) == 2, min(1, len(shape)))
        a, b = of(kinds[0], (*shape[:cut], inner)), of(kinds[1], (inner, *shape[cut:]))
        return whole.format(a.text, b.text), lambda *at: " + ".join(
            term.format(a.entries[*at[:cut], k], b.entries[k, *at[cut:]]) for k in range(inner)
        )

    def _transposed(self, kind, shape, of):
        a = of(kind, shape[::-1])
        return f"transpose({a.text})", lambda i, j: a.entries[j, i]

    def _sliced(self, kind, shape, of):
        a = of(kind, (shape[0] + 1, *shape[1:]))
        return f"{a.text}[1:]", lambda i, *rest: a.entries[i + 1, *rest]

    def _chosen(self, kind, shape, of):
        a, b, at = of(kind, shape), of(kind, shape), self.rng.randint(0, 1)
        whole = f"{a.text} if len(v) == {3 + at} else {b.text}"
        return whole, lambda *indices: (a, b)[at].entries[indices]

    def _stored(self, kind, shape, of):
        a, b, i = of(kind, shape), of(kind, shape), f"i{next(self.spares)}"
        forms = [
            f"{{{i} + 1: {a.text} if {i} == 1 else {b.text} for {i} in range(2)}}[2]",
            f"[{b.text}, {a.text}][len(s) - 1]",
            f"[{i} for {i} in {a.text}]",
            f"concat([{i}] for {i} in {a.text})",
            f"values([{i} for k{i}, {i} in {a.text} ++ {b.text} if k{i} < {shape[0]}])",
        ]
        return self.rng.choice(forms), lambda *at: a.entries[at]

    def _joined(self, kind, shape, of):
        cut = self.rng.randint(1, shape[0] - 1)
        a, b = of(kind, (cut, *shape[1:])), of(kind, (shape[0] - cut, *shape[1:]))
        return (
            f"{a.text} ++ {b.text}",
            lambda i, *at: a.entries[i, *at] if i < cut else b.entries[i - cut, *at],
        )


def twin_specs(seed, hides=False):
    """With matrices, and by hand. If it `hides`, the first has no lengths, and moves its rows about."""
    twins = _Twins(seed, hides)
    kinds = [twins.rng.choice(["G1", "G1", "G2", "GT"]) for _ in range(2)]
    shapes = [twins.rng.choice([(), (2,), (2,), (3,), (2, 2), (3, 2)]) for _ in kinds]
    values = [
        twins.value(kind, shape, twins.rng.randint(2, 3) + hides)
        for kind, shape in zip(kinds, shapes, strict=True)
    ]
    types = ", ".join(
        kind + str(list(shape)) * bool(shape) for kind, shape in zip(kinds, shapes, strict=True)
    )
    results = (
        [value.text for value in values],
        [_listed(x.entries, shape) for x, shape in zip(values, shapes, strict=True)],
    )
    specs = [
        f"{PRELUDE} -> ({types}) {{\n"
        + "".join(f"    {line}\n" for line in [*statements, f"return {', '.join(result)}"])
        + "}\n"
        for statements, result in zip([twins.with_matrices, twins.by_hand], results, strict=True)
    ]
    return _without_lengths(specs[0]) if hides else specs[0], specs[1]


def _without_lengths(spec):
    """Its declarations have plain lists, so that only the call knows how long each is."""
    spec = re.sub(r": (\w+)\[\d+, \d+\]", r": List[List[\1]]", spec)
    return re.sub(r": (\w+)\[\d+\]", r": List[\1]", spec)
