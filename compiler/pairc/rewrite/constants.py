"""Operations whose result follows from the constants among their operands."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pairc.evaluate import Failure
from pairc.evaluate.operations import operations
from pairc.ir import build
from pairc.ir import nodes as n
from pairc.ir.ops import Op
from pairc.ir.types import BOOL, INT, ZR
from pairc.rewrite.factors import in_type

_ON_INTS = operations(r=1)
"""Only those on Ints and Bools are taken from it, which do not depend on r."""


def fold_constants(node: n.Expr) -> Iterator[n.Expr]:
    """a^0 = 1, a^1 = a and e(1, b) = 1"""
    if (new := folded(node)) != node:
        yield new


def folded(node: n.Expr) -> n.Expr:
    """The node itself if nothing follows. An operand that can fail is never dropped."""
    match node:
        case n.If(n.Const(holds), then, otherwise):
            return in_type(then if holds else otherwise, node.type)
        case n.Require(n.Const(True)):
            return build.nothing(node.span)
        case n.Equal(n.Const(a), n.Const(b)) if node.compared is INT:
            return _constant(a == b, node)
        case n.Apply() if node.type is ZR:
            return _scalar(node)
        case n.Apply(op, args) if node.type in (INT, BOOL) and op in _ON_INTS:
            values = [arg.value for arg in args if isinstance(arg, n.Const) and arg.type in (INT, BOOL)]
            with suppress(Failure):
                return _constant(_ON_INTS[op](*values), node) if len(values) == len(args) else node
    return _element(node)


def _scalar(node: n.Apply) -> n.Expr:
    match node.op, node.args:
        case Op.ZR_OF_INT, (n.Const(int(number)),):
            return _constant(number, node)
        case Op.ZR_NEG, (n.Const(int(number)),):
            return _constant(-number, node)
        case (Op.ZR_MUL, (n.Const(0), _) | (_, n.Const(0))) if not node.can_fail:
            return _constant(0, node)
        case (Op.ZR_MUL, (n.Const(1), x) | (x, n.Const(1))) | (Op.ZR_ADD, (n.Const(0), x)):
            return x
        case Op.ZR_ADD | Op.ZR_SUB, (x, n.Const(0)):
            return x
        case Op.ZR_SUB, (n.Const(0), x):
            return _scalar(replace(node, op=Op.ZR_NEG, args=(x,)))
        case Op.ZR_SUM, (n.Apply(Op.LIST, terms) as listed,):
            terms = tuple(term for term in terms if term != _constant(0, node))
            if len(terms) > 1:
                return replace(node, args=(replace(listed, args=terms),))
            return terms[0] if terms else _constant(0, node)
    return node


def _element(node: n.Expr) -> n.Expr:
    match node:
        case n.Pow(base, n.Const(1)):
            return in_type(base, node.type)
        case n.Pow(base, n.Const(-1)):
            return build.inverse(base, node.type)
        case n.Pow(_, n.Const(0)) | n.Pow(n.Identity()) | n.Inv(n.Identity()) if not node.can_fail:
            return n.Identity(type=node.type, span=node.span)
        case n.Pair(n.Identity()) | n.Pair(_, n.Identity()) if not node.can_fail:
            return n.Identity(type=node.type, span=node.span)
        case n.Prod(_, n.Identity()) if not node.can_fail:
            return n.Identity(type=node.type, span=node.span)
        case n.Mul(factors):
            factors = tuple(factor for factor in factors if not isinstance(factor, n.Identity))
            if len(factors) > 1:
                return replace(node, factors=factors)
            return in_type(factors[0], node.type) if factors else n.Identity(type=node.type, span=node.span)
    return node


def _constant(value: int, like: n.Expr) -> n.Expr:
    return n.Const(value, type=like.type, span=like.span)
