"""How preparing a key computes its hoisted values.

A key may come from a stranger, and a few of its bytes can ask for any amount of work. So a value
that has loops is computed only if the key passes the checks that a call makes before it reaches the
value, and each loop is paid for from the budget before it starts. A value that is given up is left
for the calls that need it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import cast

from pairc.cost.contents import stored_size
from pairc.cost.memory import VALUE_EXPANSION
from pairc.curves import Curve
from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.program import Algorithm, Program
from pairc.ir.scope import duplicate, nameless
from pairc.ir.types import INT, Collection, Type, innermost
from pairc.ir.verify import verify
from pairc.ir.work import Growth
from pairc.lower.guards import decided_by, guarded_hoists
from pairc.rewrite.hoist import without_hoisted

_ITERATION_BYTES = 256
"""About what the runtime takes to queue one group operation."""
_ITEM_BYTES = 32
"""Of a range, or of anything else whose length an Int sets."""


def with_equal_values_shared(algorithms: Mapping[str, Algorithm]) -> dict[str, Algorithm]:
    """What several algorithms hoist alike, and after the same checks, gets one label and is prepared once."""
    meanings = defaultdict[str, set[Hashable]](set)
    for algorithm in algorithms.values():
        for node, passed in guarded_hoists(algorithm.body):
            key = cast(n.Var, node.key)
            checks = [let for let in decided_by(key, passed) if not let.var]
            value = without_hoisted(_closed(node, passed, checks))
            meanings[node.label].add((key.type, node.type, nameless(_relabelled(value, lambda _: ""), key)))
    first: dict[frozenset[Hashable], str] = {}
    labels = {label: first.setdefault(frozenset(each), label) for label, each in meanings.items()}
    if len(first) == len(labels):
        return dict(algorithms)
    return {
        name: replace(each, body=cast(n.Block, _relabelled(each.body, lambda old: labels.get(old, old))))
        for name, each in algorithms.items()
    }


def _relabelled(node: n.Node, new: Callable[[str], str]) -> n.Node:
    match node:
        case n.Hoisted(label=label):
            node = replace(node, label=new(label))
        case n.Var(known=known) if any(n.is_label(at.path) for at in known.origins):
            origins = (
                replace(at, path=(new(at.path[0]),)) if n.is_label(at.path) else at for at in known.origins
            )
            return replace(node, known=replace(known, origins=frozenset(origins)))
    return node.map(lambda child: _relabelled(child, new))


def hoisted_values(program: Program, curve: Curve) -> dict[str, list[n.Hoisted]]:
    """By key, as preparation evaluates them. A value that was copied and placed in two ways stands twice."""
    uses: dict[tuple[str, Type], list[tuple[n.Hoisted, list[n.Let]]]] = {}
    for algorithm in program.algorithms.values():
        for node, passed in guarded_hoists(algorithm.body):
            uses.setdefault((node.label, node.type), []).append((node, passed))

    found: dict[str, list[n.Hoisted]] = {}
    for (node, passed), *later in uses.values():
        others = [other for each, other in later if each.key == node.key]
        value = _closed(node, passed, [])
        if _metered_inside(value) is not value:
            decided = decided_by(cast(n.Var, node.key), passed)
            checks = [let for let in decided if not let.var and all(let in other for other in others)]
            item_bytes = VALUE_EXPANSION * stored_size(program, curve, innermost(node.type), None)
            value = _metered(_closed(node, passed, checks), item_bytes)
        node = replace(node, value=duplicate(value))
        verify(node.value, [cast(n.Var, node.key)], placed=True)
        found.setdefault(str(node.key.type), []).append(node)
    return found


def _closed(node: n.Hoisted, passed: list[n.Let], checks: list[n.Let]) -> n.Expr:
    """The value after those checks, and after the bindings that it and they read."""

    def own(part: n.Node) -> n.Node:
        """A constant may have been given to another key."""
        return own(part.value) if isinstance(part, n.Hoisted) and part.key != node.key else part.map(own)

    live, kept = set(node.value.free), []
    for let in reversed(passed):
        if (let.var in live and let.var != node.key) or let in checks:
            kept.append(let.map(own))
            live |= kept[-1].free
    return build.block(reversed(kept), node.value)


def _metered(value: n.Expr, item_bytes: int) -> n.Expr:
    """A collection that is to be kept pays in advance for keeping its items, at `item_bytes` each."""
    match value:
        case n.Block(_, result):
            return value.map(
                lambda part: _metered(part, item_bytes) if part is result else _metered_inside(part)
            )
        case n.Collect(loop, body) if not loop.condition:
            each = (
                _ITERATION_BYTES if isinstance(body.type, Collection) else max(_ITERATION_BYTES, item_bytes)
            )
            return replace(value, loop=_paid_for(loop, each), body=_metered(body, item_bytes))
    return cast(n.Expr, _metered_inside(value))


def _metered_inside(node: n.Node) -> n.Node:
    if isinstance(node, n.Loop):
        return _paid_for(node, _ITERATION_BYTES)
    node = node.map(_metered_inside)
    if not (isinstance(node, n.Apply) and node.op.cost.growth >= Growth.QUADRATIC):
        return node
    lets = [n.Let(build.variable("operand", arg), arg) for arg in node.args]
    args = [cast(n.Var, let.var) for let in lets]
    if node.op.cost.growth is Growth.QUADRATIC:
        payment = _payment(_count(args[0]), _count(args[-1]))
    else:
        length = n.Apply(Op.INT_SUB, (args[1], args[0]), type=INT) if node.op is Op.INTERVAL else args[-1]
        payment = _payment(length, n.Const(_ITEM_BYTES, type=INT))
    return build.block([*lets, payment], replace(node, args=tuple(args)))


def _paid_for(loop: n.Loop, bytes_each: int) -> n.Loop:
    loop = loop.map(_metered_inside)
    source = build.variable("source", loop.source)
    lets = [n.Let(source, loop.source), _payment(_count(source), n.Const(bytes_each, type=INT))]
    return replace(loop, source=build.block(lets, source))


def _count(collection: n.Expr) -> n.Expr:
    return n.Apply(Op.COUNT, (collection,), type=INT)


def _payment(count: n.Expr, bytes_each: n.Expr) -> n.Let:
    return n.Let(None, n.Apply(Op.AFFORD, (count, bytes_each), type=INT))
