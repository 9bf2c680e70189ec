"""What to precompute for each key."""

from collections import Counter
from dataclasses import dataclass

from pairc.cost.operations import Capabilities, charges
from pairc.cost.prices import Prices, Work
from pairc.ir import nodes as n
from pairc.ir.facts import GENERATOR, facts
from pairc.ir.products import Power, Product, terms
from pairc.ir.program import Program
from pairc.ir.types import GT, Collection, Group, Named, Type, innermost


@dataclass(frozen=True)
class Preparation:
    """For each element at this path: a table in one group or, without one, stored lines."""

    path: tuple[str, ...]
    table: Group | None
    for_sums: bool = False
    """The elements are public, and summed with public scalars. A long list gets shifted copies instead."""

    @property
    def is_hoisted(self) -> bool:
        return n.is_label(self.path)


def preparations(program: Program, capabilities: Capabilities) -> dict[str, list[Preparation]]:
    """For each key, from the most time saved for its memory to the least. The program is placed."""
    prices, price = capabilities.prices, capabilities.prices.of
    savings: dict[str, Counter[Preparation]] = {name: Counter() for name in program.records}
    for algorithm in program.algorithms.values():
        summed = _in_public_sums(algorithm.body)
        for charge in charges(algorithm.body, capabilities):
            match charge.node:
                case n.Pow(fixed) if charge.work is Work.FIXED_POWER:
                    saved = {
                        group: price(Work.POWER, group)
                        + price(Work.SQUARINGS, group)
                        - price(Work.FIXED_POWER, group)
                        for group in charge.group.copies
                    }
                    gains: list[tuple[Group | None, int]] = list(saved.items())
                case n.Pair(a, b) if charge.work is Work.FIXED_PAIRING:
                    fixed = prices.left_first(a, b)[0]
                    gains = [(None, price(Work.PAIRING, GT) - price(Work.FIXED_PAIRING, GT))]
                case _:
                    continue
            for origin in sorted(facts(fixed).origins - {GENERATOR}, key=lambda at: (at.key, at.path)):
                for table, gain in gains:
                    step = Preparation(origin.path, table)
                    if charge.node in summed and _may_be_many(program, origin.key, step):
                        step = Preparation(origin.path, table, for_sums=True)
                    savings[origin.key][step] += charge.times * gain // _memory(table, prices)

    def rank(key: str, step: Preparation) -> tuple[int, bool, int]:
        # An element that stands alone serves every call, and one of many serves few.
        depth = 0 if step.is_hoisted else _depth(program, Named(key), step.path)
        return depth, not step.for_sums, -savings[key][step]

    return {key: sorted(steps, key=lambda step: rank(key, step)) for key, steps in savings.items() if steps}


def _in_public_sums(body: n.Block) -> set[n.Expr]:
    """The powers of public points by public scalars that a loop brings into one product."""
    return {
        term.value
        for node in body.walk()
        if isinstance(node, Product) and node.type is not GT
        for term, looped in terms(node.parts)
        if looped and isinstance(term, Power) and term.public and not term.value.base.is_secret
    }


def _may_be_many(program: Program, key: str, step: Preparation) -> bool:
    return step.is_hoisted or _depth(program, Named(key), step.path) > 0


def _memory(table: Group | None, prices: Prices) -> int:
    """A rough size, which decides only what comes first within a budget."""
    return 4 * prices.size(table) if table else 1


def _depth(program: Program, type: Type, path: tuple[str, ...]) -> int:
    """How many of the path's fields are collections."""
    if not path:
        return 0
    assert isinstance(type, Named)
    field = program.records[type.name].field(path[0]).type
    return isinstance(field, Collection) + _depth(program, innermost(field), path[1:])
