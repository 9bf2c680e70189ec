"""Which types stand for which, and the nodes that turn one into another."""

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.diagnostics import SpecError, error
from pairc.ir.ops import Op
from pairc.semantics.bindings import Binder, apply, block, span_of
from pairc.semantics.constants import INT_RANGE
from pairc.semantics.fitting import fitted
from pairc.semantics.problems import count, quote
from pairc.syntax.policy.errors import PolicyError
from pairc.syntax.policy.parser import parse
from pairc.syntax.tokens import span_in_literal

ROWS = t.List(t.BYTES)


def common_type(a: t.Type, b: t.Type) -> t.Type | None:
    """The type that values of both convert to without a check of length."""
    match a, b:
        case _ if a == b:
            return a
        case t.Bytes(), t.Bytes():
            return t.BYTES
        case (t.G, t.G1 | t.G2) | (t.INT, t.ZR) | (t.Bytes(), t.POLICY):
            return b
        case (t.G1 | t.G2, t.G) | (t.ZR, t.INT) | (t.POLICY, t.Bytes()):
            return a
        case (t.POLICY, t.List(t.Bytes())) | (t.List(t.Bytes()), t.POLICY):
            return ROWS
        case t.List(left), t.List(right):
            item = common_type(left, right)
            return item and t.List(item)
        case t.Map(key, left), t.Map(other_key, right) if key == other_key:
            item = common_type(left, right)
            return item and t.Map(key, item)
        case t.Tuple(lefts), t.Tuple(rights) if len(lefts) == len(rights):
            items = tuple(filter(None, map(common_type, lefts, rights)))
            return t.Tuple(items) if len(items) == len(lefts) else None
    return None


def stands_for(have: t.Type, want: t.Type) -> bool:
    """Whether no node is needed to convert."""
    match have, want:
        case (t.Bytes(), t.Bytes(None)) | (t.G, t.G1 | t.G2) | (t.G1 | t.G2, t.G):
            return True
        case t.List(item), t.List(wanted):
            return stands_for(item, wanted)
        case t.Map(key, item), t.Map(wanted_key, wanted):
            return key == wanted_key and stands_for(item, wanted)
        case t.Tuple(haves), t.Tuple(wants):
            return len(haves) == len(wants) and all(map(stands_for, haves, wants))
    return have == want


def convert(binder: Binder, value: ir.Expr, want: t.Type, role: str) -> ir.Expr:
    """`role` names what the value is for, as in "`id` of `encrypt`"."""
    if converted := _convert(binder, value, t.unsized(want), role):
        return fitted(binder, converted, want, role)
    raise mismatch(value, want, role)


def mismatch(value: ir.Expr, want: t.Type | str, role: str) -> SpecError:
    wanted = want if isinstance(want, str) else describe(want)
    message = f"{role} must be {wanted}, but {quote(span_of(value))} is {describe(value.type)}"
    return error(message, value.span, help="" if isinstance(want, str) else _advice(value, want))


def describe(type: t.Type) -> str:
    if isinstance(type, t.Tuple):
        return f"{count(len(type.items), 'value')} {type}" if type.items else "nothing"
    return str(type)


def as_collection(value: ir.Expr, role: str) -> tuple[ir.Expr, t.Collection]:
    if value.type is t.POLICY:
        return apply(Op.ROWS, ROWS, span_of(value), value), ROWS
    if not isinstance(value.type, t.Collection):
        if value.type is t.INT:
            advice = "`range(n)` counts from 0 to n - 1, and `1..n` from 1 to n"
            raise error(f"{role} must be a collection, but this is Int", value.span, help=advice)
        raise mismatch(value, "a list, set, map or policy", role)
    return value, value.type


def known_length(value: ir.Expr) -> int | None:
    if isinstance(value, ir.Const) and isinstance(value.value, bytes):
        return len(value.value)
    return value.type.length if isinstance(value.type, t.Bytes) else None


def _convert(binder: Binder, value: ir.Expr, want: t.Type, role: str) -> ir.Expr | None:
    span = span_of(value)
    match value.type, want:
        case _ if stands_for(value.type, want):
            return value
        case t.INT, t.ZR if isinstance(value, ir.Const):
            return ir.Const(value.value, type=t.ZR, span=span)
        case t.INT, t.ZR:
            return apply(Op.ZR_OF_INT, t.ZR, span, value)
        case t.Bytes(), t.Bytes() if known_length(value) is None:
            return apply(Op.FIT, want, span, value)
        case t.Bytes(), t.POLICY:
            _check_literal_policy(value)
            return apply(Op.PARSE_POLICY, want, span, binder.need_public(value, "a policy is always public"))
        case t.POLICY, t.List(t.Bytes()):
            return _convert(binder, as_collection(value, role)[0], want, role)
        case (t.List() | t.Map() as have, t.List() | t.Map()) if (
            type(have) is type(want) and have.key == want.key
        ):
            loop = binder.loop(value, span)
            item = _convert(binder, loop.item, want.item, role)
            return item and ir.Collect(loop, item, type=want, span=span)
        case t.Tuple(haves), t.Tuple(wants) if len(haves) == len(wants):
            statements: list[ir.Let] = []
            items = zip(components(binder, value, statements), wants, strict=True)
            values = tuple(
                convert(binder, item, type, f"value {at} of {role}")
                for at, (item, type) in enumerate(items, 1)
            )
            return block(statements, ir.MakeRecord(values, type=want, span=span), span)
    return None


def _check_literal_policy(value: ir.Expr) -> None:
    if isinstance(value, ir.Const) and isinstance(value.value, bytes):
        try:
            parse(value.value)
        except PolicyError as problem:
            where = span_in_literal(span_of(value), problem.offset)
            raise error("this is not a policy", where, problem.reason) from None


def components(binder: Binder, value: ir.Expr, statements: list[ir.Let]) -> tuple[ir.Expr, ...]:
    """The items of a tuple, which may be read after `statements`."""
    assert isinstance(value.type, t.Tuple)
    if isinstance(value, ir.MakeRecord):
        return value.values
    whole = binder.once("results", value, statements)
    return tuple(ir.Field(whole, at, type=item, span=value.span) for at, item in enumerate(value.type.items))


def _is_power_of_two(value: ir.Expr) -> bool:
    match value:
        case ir.Apply(Op.ZR_POWER, (ir.Const(2), _)):
            return True
    return False


def _advice(value: ir.Expr, want: t.Type) -> str:
    match value.type, want:
        case t.ZR, t.INT if isinstance(value, ir.Const) and value.value not in INT_RANGE:
            return "this number does not fit the 64 bits of an Int"
        case t.ZR, t.INT if _is_power_of_two(value):
            return "`^` gives a Zr; as an Int, 2^n is `1 << n`"
        case t.ZR, t.INT if isinstance(value, ir.Apply | ir.Const) and not value.is_secret:
            return "a Zr never becomes an Int; `/` and `^` give Zr, and `//` divides an Int"
        case (t.G1, t.G2) | (t.G2, t.G1):
            return "nothing maps between G1 and G2; declare both `G` to let the compiler choose"
        case t.Bytes(), t.ZR:
            return "declare a `hash H(Bytes) -> Zr`, or use `decode(Zr, ...)`; `Zr(...)` reads any bytes"
        case t.Bytes(), t.G | t.G1 | t.G2:
            return f"declare a `hash H(Bytes) -> {want}`, or use `decode({want}, ...)`"
        case t.ZR | t.Group(), t.Bytes():
            return "`encode(...)` gives its bytes, and a `hash` can take it as it is"
        case t.INT, t.Bytes():
            return "`be(n, width)` gives the bytes of an Int"
        case t.ZR | t.INT, t.Group():
            return f"the neutral element is `identity({want})`, and a power is `generator({want})^x`"
        case t.Map(), t.List():
            return (
                "a `for` over a set or a map, or with an `if`, gives a map; over `range(n)` it gives a list"
            )
        case t.List(), t.Map():
            return "a `for` over a list gives a list; over a set such as `0..n - 1` it gives a map"
        case t.Map(), t.Set():
            return "`keys(...)` gives the keys of a map"
        case t.List(), t.Set():
            return 'a set is written in braces, `{"a", "b"}`, or as `1..n`'
        case t.Bytes(), t.Set():
            return 'a set of one is written `{"a"}`'
        case _, t.BOOL:
            return "compare it, with `==` or `!=`"
    return ""
