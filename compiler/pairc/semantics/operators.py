"""What each operator means for the types of its operands."""

from pairc.ir import nodes as ir
from pairc.ir import types as t
from pairc.ir.diagnostics import SpecError, error
from pairc.ir.ops import Op
from pairc.ir.source import Span
from pairc.semantics import constants, gathering
from pairc.semantics.bindings import Binder, apply, span_of
from pairc.semantics.conversions import common_type, convert, describe, known_length, mismatch
from pairc.semantics.written_types import MAX_LENGTH

_INT_OPS = {
    "+": Op.INT_ADD,
    "-": Op.INT_SUB,
    "*": Op.INT_MUL,
    "//": Op.INT_DIV,
    "%": Op.INT_MOD,
    "<<": Op.INT_SHIFT_LEFT,
    ">>": Op.INT_SHIFT_RIGHT,
    "min": Op.MIN,
    "max": Op.MAX,
}
_ZR_OPS = {"+": Op.ZR_ADD, "-": Op.ZR_SUB, "*": Op.ZR_MUL, "/": Op.ZR_MUL}
_NUMBERS = (t.INT, t.ZR)
_SIDES = "a value in G1 never meets one in G2, except in `e`; declare them `G` to let the compiler choose"


def number(value: int, span: Span) -> ir.Expr:
    """One that is too large for an Int can only be meant as a Zr."""
    return ir.Const(value, type=t.INT if value in constants.INT_RANGE else t.ZR, span=span)


def constant_of(value: ir.Expr) -> int | None:
    return value.value if isinstance(value, ir.Const) and type(value.value) is int else None


def bytes_of_length(length: int | None) -> t.Bytes:
    return t.Bytes(length if length and 0 < length <= MAX_LENGTH else None)


def binary(binder: Binder, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    match operator:
        case "and" | "or":
            return _logical(binder, operator, left, right, span)
        case "==" | "!=":
            equal = _equal(binder, left, right, span)
            return equal if operator == "==" else apply(Op.NOT, t.BOOL, span, equal)
        case "in" | "not in":
            contains = _contains(binder, left, right, span)
            return contains if operator == "in" else apply(Op.NOT, t.BOOL, span, contains)
        case "<" | "<=" | ">" | ">=":
            return _order(binder, operator, left, right, span)
        case "<<" | ">>":
            return _shift(binder, operator, left, right, span)
        case "..":
            ends = [convert(binder, end, t.INT, "each end of `..`") for end in (left, right)]
            return apply(Op.INTERVAL, t.Set(t.INT), span, *ends)
        case "xor":
            return _xor(binder, left, right, span)
        case "++":
            return _join(binder, left, right, span)
        case "-" if isinstance(left.type, t.Set) and left.type == right.type:
            return gathering.difference(binder, left, right, span)
    if left.type in _NUMBERS and right.type in _NUMBERS:
        return arithmetic(binder, operator, left, right, span)
    return _in_group(binder, operator, left, right, span)


def arithmetic(binder: Binder, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    in_zr = operator == "/" or (operator in _ZR_OPS and t.ZR in (left.type, right.type))
    role = f"each {'argument' if operator.isalpha() else 'side'} of `{operator}`"
    left, right = (convert(binder, side, t.ZR if in_zr else t.INT, role) for side in (left, right))
    if in_zr:
        if operator == "/":
            if constant_of(left) == 1:
                return apply(Op.ZR_INVERT, t.ZR, span, right)
            right = apply(Op.ZR_INVERT, t.ZR, span_of(right), right)
        return apply(_ZR_OPS[operator], t.ZR, span, left, right)
    a, b = constant_of(left), constant_of(right)
    if a is not None and b is not None and (folded := constants.fold(operator, a, b)) is not None:
        return number(folded, span)
    return apply(_INT_OPS[operator], t.INT, span, left, right)


def negative(binder: Binder, value: ir.Expr, span: Span) -> ir.Expr:
    if value.type is t.INT:
        return arithmetic(binder, "-", number(0, span), value, span)
    if value.type is t.ZR:
        return apply(Op.ZR_NEG, t.ZR, span, value)
    if isinstance(value.type, t.Group):
        return ir.Inv(value, type=value.type, span=span)
    raise error(f"`-` cannot negate {value.type}", span)


def power(binder: Binder, base: ir.Expr, exponent: ir.Expr, span: Span) -> ir.Expr:
    if isinstance(base.type, t.Group):
        return ir.Pow(base, convert(binder, exponent, t.ZR, "an exponent"), type=base.type, span=span)
    if base.type not in _NUMBERS:
        advice = "`xor` is the exclusive or" if isinstance(base.type, t.Bytes) else ""
        raise error(f"{base.type} cannot be raised to a power", base.span, help=advice)
    base = convert(binder, base, t.ZR, "a base")
    return apply(Op.ZR_POWER, t.ZR, span, base, convert(binder, exponent, t.INT, "the power of a number"))


def pairing(a: ir.Expr, b: ir.Expr, span: Span) -> ir.Expr:
    for argument in (a, b):
        if not t.is_source_group(argument.type):
            raise mismatch(argument, "G, G1 or G2", "each argument of `e`")
    if a.type == b.type != t.G:
        advice = "declare them `G` to let the compiler place them"
        raise error(f"`e` pairs G1 with G2, but both of these are in {a.type}", span, help=advice)
    return ir.Pair(a, b, type=t.GT, span=span)


def _in_group(binder: Binder, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    for multiplier, element in ((left, right), (right, left)):
        if operator == "*" and multiplier.type in _NUMBERS and isinstance(element.type, t.Group):
            return power(binder, element, multiplier, span)
    group = common_type(left.type, right.type)
    if not isinstance(group, t.Group) or operator not in _ZR_OPS:
        raise _no_meaning(operator, left, right, span)
    if operator in ("/", "-"):
        right = ir.Inv(right, type=right.type, span=right.span)
    return ir.Mul((left, right), type=group, span=span)


def _logical(binder: Binder, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    left, right = (convert(binder, side, t.BOOL, f"each side of `{operator}`") for side in (left, right))
    if binder.is_secret(left):
        return apply(Op.AND if operator == "and" else Op.OR, t.BOOL, span, left, right)
    settled = ir.Const(operator == "or", type=t.BOOL, span=left.span)
    then, otherwise = (right, settled) if operator == "and" else (settled, right)
    return ir.If(left, then, otherwise, type=t.BOOL, span=span)


def _equal(binder: Binder, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    compared = common_type(left.type, right.type)
    if compared is None:
        advice = _SIDES if {left.type, right.type} == {t.G1, t.G2} else "both sides need the same type"
        if isinstance(left.type, t.Group) and right.type is t.INT:
            advice = f"the neutral element is `identity({left.type})`"
        raise error(f"{left.type} cannot be compared with {right.type}", span, help=advice)
    left, right = (convert(binder, side, compared, "each side") for side in (left, right))
    return ir.Equal(left, right, compared, type=t.BOOL, span=span)


def _order(binder: Binder, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    of_bytes = isinstance(left.type, t.Bytes)
    type = t.BYTES if of_bytes else t.INT
    sides = [convert(binder, side, type, f"each side of `{operator}`") for side in (left, right)]
    less, at_most = (Op.BYTES_LESS, Op.BYTES_AT_MOST) if of_bytes else (Op.LESS, Op.AT_MOST)
    op = at_most if operator.endswith("=") else less
    return apply(op, t.BOOL, span, *(sides if operator.startswith("<") else reversed(sides)))


def _shift(binder: Binder, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    bits = convert(binder, right, t.INT, f"the right side of `{operator}`")
    if left.type is t.INT:
        return arithmetic(binder, operator, left, bits, span)
    if not isinstance(left.type, t.Bytes):
        raise mismatch(left, "Int or Bytes", f"the left side of `{operator}`")
    op = Op.SHIFT_LEFT if operator == "<<" else Op.SHIFT_RIGHT
    return apply(op, bytes_of_length(known_length(left)), span, left, bits)


def _contains(binder: Binder, key: ir.Expr, collection: ir.Expr, span: Span) -> ir.Expr:
    if not isinstance(collection.type, t.Set | t.Map):
        listed = isinstance(collection.type, t.List) or collection.type is t.POLICY
        advice = "test an index with `i < len(xs)`, and a value with `len([y for y in xs if y == x]) > 0`"
        message = f"`in` tests the keys of a set or a map, but this is {collection.type}"
        raise error(message, collection.span, help=advice if listed else "")
    key = convert(binder, key, collection.type.key, f"a key of {collection.type}")
    return apply(Op.CONTAINS, t.BOOL, span, collection, binder.need_public(key, "`in` needs a public key"))


def _xor(binder: Binder, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    a, b = (known_length(convert(binder, side, t.BYTES, "each side of `xor`")) for side in (left, right))
    if a is not None and b is not None and a != b:
        raise error(f"`xor` needs equal lengths, but these have {a} and {b} bytes", span)
    return apply(Op.XOR, bytes_of_length(a or b), span, left, right)


def _join(binder: Binder, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    joined = common_type(left.type, right.type)
    if isinstance(joined, t.Bytes):
        a, b = known_length(left), known_length(right)
        return apply(Op.CONCAT, bytes_of_length(None if a is None or b is None else a + b), span, left, right)
    if not isinstance(joined, t.Collection):
        raise _no_meaning("++", left, right, span)
    return apply(
        Op.JOIN, joined, span, *[convert(binder, side, joined, "each side") for side in (left, right)]
    )


def _no_meaning(operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> SpecError:
    advice = ""
    match left.type, operator, right.type:
        case (t.Bytes(), "++", _) | (_, "++", t.Bytes()):
            advice = "`encode(x)` gives the bytes of a scalar or group element, and `be(n, width)` of an Int"
        case (t.G1, _, t.G2) | (t.G2, _, t.G1):
            advice = _SIDES
        case (t.List() | t.Map(), "-", t.Set()) | (t.Set(), "-", t.List() | t.Map()):
            advice = "`-` takes two sets: `keys(xs)` is one, and so is `{x for x in xs}`"
        case (t.INT, "-", t.Set()) | (t.Set(), "-", t.INT | t.Bytes()):
            advice = "`-` takes two sets, as in `S - {x}`, and binds more tightly than `..`: `(1..n) - S`"
        case (t.List(), "++", _) | (_, "++", t.List()):
            advice = "`++` joins lists of one type, so a single entry or row needs brackets: `[[1]_1] ++ m`"
        case (t.Group(), "+" | "-", t.ZR | t.INT) | (t.ZR | t.INT, "+" | "-", t.Group()):
            advice = "`[x]_1`, `[x]_2` and `[x]_T` lift a scalar, a vector or a matrix into a group"
        case t.Group(), "/", t.ZR | t.INT:
            advice = "a root is `g^(1 / x)`, or `(1 / x) * P`"
        case (t.List(), "+" | "-", t.ZR | t.INT | t.Group()) | (
            t.ZR | t.INT | t.Group(),
            "+" | "-",
            t.List(),
        ):
            advice = "only vectors or matrices of one shape can be added; `++` joins lists, as in `xs ++ [x]`"
        case t.ZR | t.INT, "/", t.Group():
            advice = "an inverse is `g^-1`"
        case (t.GT, _, t.Group()) | (t.Group(), _, t.GT):
            advice = "only `e(a, b)` takes values into GT"
        case t.Bytes() | t.List() | t.Set() | t.Map(), "+", _:
            advice = "`++` joins bytes and collections"
    return error(
        f"`{operator}` has no meaning for {describe(left.type)} and {describe(right.type)}", span, help=advice
    )
