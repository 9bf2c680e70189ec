"""Which work a check protects, so that no law does that work first."""

from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.types import BYTES, INT, Collection, Group, Named, Tuple
from pairc.ir.work import Growth
from pairc.rewrite.factors import only_copies


def is_constant_work(node: n.Node) -> bool:
    """Whether it is a fixed number of operations, none of which grows with its operands."""
    return not any(map(_grows, node.walk()))


def computes_at_length(node: n.Node) -> bool:
    """Whether one of its values takes work that grows, other than to lay out items."""
    return any(
        isinstance(part, n.Carry) or (_grows(part) and not (isinstance(part, n.Loop) or only_copies(part)))
        for part in node.walk()
    )


def is_unbounded(node: n.Node) -> bool:
    """Whether an Int sets how much it does, so that a few bytes of input may ask for any amount."""
    return may_swell(node) or any(
        isinstance(part, n.Apply)
        and part.op.cost.growth is Growth.AS_ASKED
        and any(arg.type is INT and not _is_a_length(arg) for arg in part.args)
        for part in node.walk()
    )


def may_swell(node: n.Node) -> bool:
    """Whether a loop in it may double its state in each step."""
    return any(
        isinstance(part, n.Fold | n.Scan)
        and (part.loop.state.type == BYTES or isinstance(part.loop.state.type, Collection | Named | Tuple))
        and any(isinstance(x, n.Apply) and x.op.cost.growth >= Growth.ENLARGING for x in part.body.walk())
        for part in node.walk()
    )


def is_long(node: n.Node) -> bool:
    """Whether it may take much longer than reading the call's arguments did."""
    return any(
        isinstance(part, n.Loop) or (isinstance(part, n.Apply) and part.op.cost.growth >= Growth.QUADRATIC)
        for part in node.walk()
    )


def keeps_its_order(expr: n.Expr) -> bool:
    """Whether its operands must be evaluated as they stand, since one may protect or observe another."""
    inner = expr.body if isinstance(expr, n.Repetition) else expr
    return expr.reads_verdict or (inner.can_fail and _checks_a_number(inner) and is_unbounded(inner))


def _grows(node: n.Node) -> bool:
    match node:
        case n.Apply(op):
            return op.cost.growth > Growth.CONSTANT
        case n.Hash(_, args):
            return any(arg.type == BYTES or isinstance(arg.type, Collection | Named) for arg in args)
    return isinstance(node, n.Loop)


def _is_a_length(number: n.Expr) -> bool:
    match number:
        case n.Apply(Op.INT_ADD | Op.INT_SUB, operands):
            return all(map(_is_a_length, operands))
        case n.If(_, then, otherwise):
            return _is_a_length(then) and _is_a_length(otherwise)
    return isinstance(number, n.Const) or (
        isinstance(number, n.Apply) and number.op in (Op.COUNT, Op.LENGTH, Op.WIDTH, Op.COLUMNS)
    )


def _checks_a_number(node: n.Node) -> bool:
    """An equation between group elements bounds nothing, whatever its indices."""
    return any(isinstance(part, n.Require) and not _compares_elements(part.condition) for part in node.walk())


def _compares_elements(condition: n.Expr) -> bool:
    match condition:
        case n.Apply(Op.NOT, (inner,)):
            return _compares_elements(inner)
    return isinstance(condition, n.Equal) and isinstance(condition.compared, Group)
