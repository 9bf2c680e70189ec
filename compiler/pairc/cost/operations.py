"""Counts the operations that an expression performs, and prices them, without evaluating it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pairc.cost.polynomials import ZERO, Polynomial, any_of, total
from pairc.cost.prices import UNIT_PRICES, Operation, Prices, Work
from pairc.cost.sizes import Position, Sizes
from pairc.ir import nodes as n
from pairc.ir.facts import FULL_BITS, GENERATOR, facts, is_fixed
from pairc.ir.products import Product, Term
from pairc.ir.scope import is_atom
from pairc.ir.types import G1, GT, Collection, Group
from pairc.ir.work import Growth, Size, Unit

_WHOLE = 2 * FULL_BITS // 32
"""A length that no exponent exceeds."""


@dataclass(frozen=True)
class Capabilities:
    """What the count may rely on. The last four anticipate rewrites that are still to come."""

    prices: Prices = Prices()
    tables: bool = False
    lines: bool = False
    prepared: bool = True
    """Otherwise only generators have tables and lines, and each call computes the hoisted values."""
    unit_exponents: bool = False
    """Every public exponent that the caller chooses turns out to be 1."""
    multi_pairing: bool = False
    multi_exp: bool = False
    moved_exponents: bool = False
    kept_invariants: bool = False


@dataclass
class Visits:
    """How often one call evaluated each node, by its `id`."""

    evaluated: Counter[int] = field(default_factory=Counter)
    spared: Counter[int] = field(default_factory=Counter)
    """Powers by a public 0, 1 or -1, and pairings that merged with an earlier one."""


class Charge(NamedTuple):
    node: n.Expr
    product: n.Expr
    """The node whose group the work is done in."""
    work: Work
    group: Group
    runs: Polynomial
    length: int
    """Of a short exponent, in units of 32 bits."""

    @property
    def times(self) -> int:
        return round(self.runs.typical)


def count_operations(
    expr: n.Expr, capabilities: Capabilities, visits: Visits | None = None
) -> Counter[Operation]:
    operations: Counter[Operation] = Counter()
    for charge in charges(expr, capabilities, visits):
        operations[charge.work, charge.group] += charge.times * charge.length
    return +operations


def charges(
    expr: n.Expr, capabilities: Capabilities, visits: Visits | None = None, sizes: Sizes | None = None
) -> list[Charge]:
    """The group operations. Without `visits`, their `times` are those at typical sizes."""
    counter = _Counter(capabilities, sizes or Sizes(), visits)
    counter.visit(expr, Position())
    return counter.charges


def cost(
    expr: n.Expr, capabilities: Capabilities, sizes: Sizes, at: Position, joined: bool = False
) -> Polynomial:
    """The price of all its work. If `joined`, it is a factor whose final exponentiation others pay for."""
    counter = _Counter(capabilities, sizes)
    if joined:
        counter.product(expr, at, joined)
    else:
        counter.visit(expr, at)
    price = capabilities.prices.of
    in_groups = [(each.runs, each.length * price(each.work, each.group)) for each in counter.charges]
    return total(in_groups + counter.other_work)


class _Counter:
    def __init__(self, capabilities: Capabilities, sizes: Sizes, visits: Visits | None = None) -> None:
        self.can, self.sizes, self.visits = capabilities, sizes, visits
        self.charges: list[Charge] = []
        self.other_work: list[tuple[Polynomial, float]] = []
        self.counted: set[tuple[int, Work]] = set()
        self.cells: dict[n.Var, int] = {}

    def charge(
        self,
        node: n.Expr,
        work: Work,
        group: Group,
        runs: Polynomial,
        within: n.Expr | None = None,
        length: int = 1,
    ) -> None:
        # Visits are summed over all the places where one node object stands.
        if self.visits is None or (id(node), work) not in self.counted:
            self.counted.add((id(node), work))
            self.charges.append(Charge(node, within or node, work, group, runs, length))

    def spend(self, work: Mapping[Unit, Size], runs: Polynomial) -> None:
        for unit, amount in work.items():
            if isinstance(amount, Polynomial):
                self.other_work.append((runs * amount, UNIT_PRICES[unit]))
            else:
                self.other_work.append((runs, amount * UNIT_PRICES[unit]))

    def performed(self, node: n.Node, runs: Polynomial, *elements: n.Expr) -> Polynomial:
        """How often the runtime does not skip an operation on these elements."""
        if self.visits is not None:
            return Polynomial.constant(self.visits.evaluated[id(node)] - self.visits.spared[id(node)])
        for element in elements:
            runs *= self.sizes.has_factors(element)
        return runs

    def shared(self, root: n.Expr, runs: Polynomial, counts: Sequence[Polynomial]) -> Polynomial:
        """How often a product does what all of these factors share."""
        if self.visits is None:
            return runs * any_of(counts)
        return Polynomial.constant(min(sum(each.typical for each in counts), self.visits.evaluated[id(root)]))

    def kept(self, node: n.Expr, at: Position) -> Position | None:
        """Where a loop invariant is in effect computed."""
        if not (self.can.kept_invariants and at.loops) or is_atom(node):
            return None
        depth = self.sizes.depth(node, at)
        return at.once_in(depth) if depth < len(at.loops) else None

    def visit(self, node: n.Node, at: Position) -> None:
        if isinstance(node, n.Expr):
            at = self.kept(node, at) or at
        match node:
            case n.Var() | n.Const() | n.Early():
                pass
            case n.Hoisted() if self.can.prepared:
                pass
            case n.Mul() | n.Inv() | n.Pow() | n.Pair() | n.Prod() | Product():
                self.product(node, at)
            case n.Remember(early):
                self.visit(early.value, at)
            case n.Let(n.Var() as cell, n.Unset()):
                self.cells[cell] = len(at.loops)
            case n.Once(value, cell) if cell in self.cells:
                self.visit(value, at.once_in(self.cells[cell]))
            case n.Let(_, value):
                self.visit(value, at)
                self.sizes.learn(node, at)
            case n.Repetition(loop, body):
                inside = self.enter(loop, at)
                self.spend({Unit.ITEM: 1}, inside.runs)
                self.visit(body, inside)
            case n.If():
                for branch, taken in self.branches(node, at):
                    self.visit(branch, taken)
            case _:
                for child in node.children:
                    self.visit(child, at)
                self.operation(node, at.runs)

    def operation(self, node: n.Node, runs: Polynomial) -> None:
        match node:
            case n.Apply(op) if op.cost.growth is Growth.CONSTANT:
                self.spend(op.cost.work(), runs)
            case n.Apply(op) if op.cost.growth is Growth.AS_ASKED:
                self.spend({Unit.ITEM: self.sizes.of(node)}, runs)
            case n.Apply(op, args):
                self.spend(op.cost.work(*map(self.sizes.length, args)), runs)
            case n.Sample():
                self.spend({Unit.HASH: 1, Unit.HASHED_BYTE: self.sizes.of(node)}, runs)
            case n.Equal(left) if isinstance(left.type, Collection):
                self.spend({Unit.ITEM: self.sizes.length(left)}, runs)
            case n.Hash(_, args):
                self.spend({Unit.HASH: 1, Unit.HASHED_BYTE: sum(map(self.sizes.length, args), ZERO)}, runs)
                if isinstance(node.type, Group):
                    self.charge(node, Work.HASH, node.type, self.performed(node, runs))

    def enter(self, loop: n.Loop, at: Position) -> Position:
        self.visit(loop.source, at)
        inside = self.sizes.inside(loop, at)
        if loop.condition:
            self.visit(loop.condition, inside)
        return inside.times(self.sizes.passing(loop))

    def branches(self, node: n.If, at: Position) -> list[tuple[n.Expr, Position]]:
        self.visit(node.condition, at)
        holds, fails = self.sizes.branches(node.condition)
        return [(node.then, at.times(holds)), (node.otherwise, at.times(fails))]

    def factors(self, node: n.Expr, at: Position) -> Iterator[tuple[n.Expr, Position]]:
        match node:
            case _ if self.kept(node, at):
                yield node, at
            case n.Mul(factors):
                for factor in factors:
                    yield from self.factors(factor, at)
            case n.Inv(value) | Term(value):
                yield from self.factors(value, at)
            case n.Prod(loop, body):
                yield from self.factors(body, self.enter(loop, at))
            case n.Block(statements, result):
                for let in statements:
                    self.visit(let, at)
                yield from self.factors(result, at)
            case n.If():
                for branch, taken in self.branches(node, at):
                    yield from self.factors(branch, taken)
            case _:
                yield node, at

    def product(self, root: n.Expr, at: Position, joined: bool = False) -> None:
        assert isinstance(root.type, Group)
        formed, runs = isinstance(root, Product), at.runs
        factors = list(self.factors(root.parts if isinstance(root, Product) else root, at))
        chains: list[tuple[int, Polynomial]] = []
        pairings: list[Polynomial] = []
        for factor, where in factors:
            match None if self.kept(factor, where) else factor:
                case n.Pow(n.Pair() as pair) as power if self.can.moved_exponents and not self.kept(
                    pair, where
                ):
                    base, side = self.destination(pair)
                    self.squarings(factor, side, self.power(power, base, side, where))
                    pairings.append(self.pairing(pair, where))
                case n.Pow(base) as power:
                    self.visit(base, where)
                    chains += self.power(power, base, root.type, where)
                case n.Pair() as pair:
                    pairings.append(self.pairing(pair, where))
                case _:
                    self.visit(factor, where)
                    if joined or len(factors) > 1 or len(where.loops) > len(at.loops):
                        multiplied = self.performed(factor, where.runs, factor)
                        self.charge(factor, Work.MULTIPLY, root.type, multiplied, root)
        if chains and (formed or self.can.multi_exp):
            lengths, counts = zip(*chains, strict=True)
            chains = [(max(lengths), self.shared(root, runs, counts))]
        self.squarings(root, root.type, chains)
        if pairings and not (formed or self.can.multi_pairing):
            self.charge(root, Work.FINAL_EXPONENTIATION, GT, sum(pairings, ZERO))
        elif pairings and not joined:
            self.charge(root, Work.FINAL_EXPONENTIATION, GT, self.shared(root, runs, pairings))

    def power(self, node: n.Pow, base: n.Expr, group: Group, at: Position) -> list[tuple[int, Polynomial]]:
        """Returns the length of the chain of squarings that it needs, if any, and how often."""
        self.visit(node.exponent, at)
        work, length = self.power_work(base, node.exponent)
        runs = self.performed(node, at.runs, base)
        self.charge(node, work, group, runs, length=length)
        if work not in (Work.POWER, Work.SHORT_POWER) or not runs.terms:
            return []
        return [(length if work is Work.SHORT_POWER else _WHOLE, runs)]

    def power_work(self, base: n.Expr, exponent: n.Expr) -> tuple[Work, int]:
        """What one power amounts to, and its length."""
        known = facts(exponent)
        is_unit = self.can.unit_exponents and not (exponent.is_secret or self.sizes.is_random(exponent))
        if known.is_bit or is_unit:
            return Work.MULTIPLY, 1
        if known.likely_bits <= FULL_BITS // 8 and not exponent.is_secret:
            return Work.SHORT_POWER, 1
        if self.can.tables and self.is_prepared(base):
            return Work.FIXED_POWER, 1
        if known.likely_bits < FULL_BITS and not exponent.is_secret:
            return Work.SHORT_POWER, -(-known.likely_bits // 32)
        return Work.POWER, 1

    def is_prepared(self, element: n.Expr) -> bool:
        return is_fixed(element) if self.can.prepared else facts(element).origins == {GENERATOR}

    def squarings(self, node: n.Expr, group: Group, chains: Sequence[tuple[int, Polynomial]]) -> None:
        """A split scalar has no more of them than its parts are long."""
        price = self.can.prices.of
        for length, runs in chains:
            if length * price(Work.SHORT_SQUARINGS, group) < price(Work.SQUARINGS, group):
                self.charge(node, Work.SHORT_SQUARINGS, group, runs, length=length)
            else:
                self.charge(node, Work.SQUARINGS, group, runs)

    def destination(self, pair: n.Pair) -> tuple[n.Expr, Group]:
        """Where a pairing's exponent is likely to go: to G1, unless that would spoil stored lines.

        Before placement a fixed argument will go left, so the other has a table only if both are fixed.
        """
        prices = self.can.prices
        side = prices.right if self.can.lines and any(map(is_fixed, self.left_arguments(pair))) else G1
        if pair.placed:
            return pair.a if side is G1 else pair.b, side
        return pair.a if is_fixed(pair.b) else pair.b, side

    def left_arguments(self, pair: n.Pair) -> list[n.Expr]:
        """Those that the Miller loop may come to run over."""
        prices = self.can.prices
        if pair.placed:
            return [prices.left_first(pair.a, pair.b)[0]]
        return [
            left
            for left, right in ((pair.a, pair.b), (pair.b, pair.a))
            if prices.symmetric or (left.type is not prices.right and right.type is not prices.left)
        ]

    def pairing(self, pair: n.Pair, at: Position) -> Polynomial:
        self.visit(pair.a, at)
        self.visit(pair.b, at)
        runs = self.performed(pair, at.runs, pair.a, pair.b)
        has_lines = self.can.lines and any(map(self.is_prepared, self.left_arguments(pair)))
        self.charge(pair, Work.FIXED_PAIRING if has_lines else Work.PAIRING, GT, runs)
        return runs
