"""The operations that depend on nothing but their operands and r."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial, reduce
from typing import Literal

from pairc.evaluate import cipher, digests, interpolation, matrices, policy, polynomials
from pairc.evaluate.failures import Failure, Rejection
from pairc.evaluate.values import Value, entries, items, set_of
from pairc.ir.hashes import HashFunction
from pairc.ir.ops import Op, Status
from pairc.ir.work import Unit


def operations(r: int, compares: bool = True) -> dict[Op, Callable[..., Value]]:
    return {
        Op.ZR_ADD: lambda a, b: (a + b) % r,
        Op.ZR_SUB: lambda a, b: (a - b) % r,
        Op.ZR_MUL: lambda a, b: a * b % r,
        Op.ZR_NEG: lambda a: -a % r,
        Op.ZR_INVERT: lambda a: _power(a, -1, r),
        Op.ZR_INVERT_ALL: lambda xs: _inverses(xs, r),
        Op.ZR_POWER: lambda a, n: _power(a, n, r),
        Op.ZR_OF_INT: lambda n: n % r,
        Op.ZR_OF_BYTES: lambda data: int.from_bytes(data) % r,
        Op.NONZERO_SCALAR: lambda data: int.from_bytes(data) % (r - 1) + 1,
        Op.ZR_SUM: lambda xs: sum(items(xs)) % r,
        Op.ZR_PRODUCT: lambda xs: reduce(lambda a, b: a * b % r, items(xs), 1),
        Op.POLYNOMIAL: lambda roots: polynomials.from_roots(items(roots), r),
        Op.QUOTIENT: lambda f, roots: polynomials.quotient(f, items(roots), r),
        Op.EVALUATE: lambda f, z: polynomials.evaluate(f, z, r),
        Op.BARYCENTRIC_WEIGHTS: lambda points: interpolation.barycentric_weights(points, r),
        Op.INTERPOLATE: lambda points, weights, z: interpolation.coefficients(points, weights, z, r),
        Op.SAME_LENGTH: matrices.same_length,
        Op.SAME_WIDTH: matrices.same_width,
        Op.WIDTH: matrices.width,
        Op.DETERMINANT: lambda matrix: matrices.determinant(matrix, r),
        Op.INVERSE: lambda matrix: matrices.inverse(matrix, r),
        Op.INT_ADD: lambda a, b: _fitting(a + b),
        Op.INT_SUB: lambda a, b: _fitting(a - b),
        Op.INT_MUL: lambda a, b: _fitting(a * b),
        Op.INT_DIV: lambda a, b: _fitting(a // _divisor(b)),
        Op.INT_MOD: lambda a, b: a % _divisor(b),
        Op.INT_SUM: lambda xs: reduce(lambda a, b: _fitting(a + b), items(xs), 0),
        Op.INT_SHIFT_LEFT: _doubled,
        Op.INT_SHIFT_RIGHT: lambda a, bits: a >> _count(bits),
        Op.MIN: min,
        Op.MAX: max,
        Op.LEAST: lambda xs: _index(sorted(items(xs)), 0),
        Op.GREATEST: lambda xs: _index(sorted(items(xs), reverse=True), 0),
        Op.LESS: operator.lt,
        Op.AT_MOST: operator.le,
        Op.NOT: operator.not_,
        Op.AND: lambda a, b: a and b,
        Op.OR: lambda a, b: a or b,
        Op.XOR: _xor,
        Op.CONCAT: operator.add,
        Op.CONCAT_ALL: lambda parts: b"".join(items(parts)),
        Op.SLICE: lambda data, i, j: _slice(data, i, j, Status.BAD_LENGTH),
        Op.SHIFT_LEFT: lambda data, bits: _shifted(operator.lshift, data, bits),
        Op.SHIFT_RIGHT: lambda data, bits: _shifted(operator.rshift, data, bits),
        Op.BYTES_LESS: operator.lt,
        Op.BYTES_AT_MOST: operator.le,
        Op.LENGTH: len,
        **{Op[function.name]: partial(digests.digest, function) for function in HashFunction},
        Op.HMAC: digests.hmac,
        Op.HKDF: digests.hkdf,
        Op.BITS: lambda data: [byte >> bit & 1 for byte in data for bit in reversed(range(8))],
        Op.BIG_ENDIAN: lambda n, width: _digits(n, width, "big"),
        Op.LITTLE_ENDIAN: lambda n, width: _digits(n, width, "little"),
        Op.SEAL: cipher.seal,
        Op.LIST: lambda *xs: list(xs),
        Op.SET: lambda *keys: set_of(keys),
        Op.MAP: lambda *parts: _map(zip(parts[0::2], parts[1::2], strict=True)),
        Op.SET_OF: lambda keys: set_of(items(keys)),
        Op.MAP_OF: lambda keys, values: _map(zip(items(keys), items(values), strict=True)),
        Op.VALUES: items,
        Op.JOIN_ALL: lambda lists: [item for part in items(lists) for item in part],
        Op.RANGE: lambda n: list(range(n)),
        Op.INTERVAL: lambda first, last: set_of(range(first, last + 1)),
        Op.INDEX: _index,
        Op.CONTAINS: _contains,
        Op.KEYS: lambda xs: set_of(key for key, _ in entries(xs)),
        Op.COUNT: len,
        Op.SUBLIST: lambda xs, i, j: _slice(xs, i, j, Status.MISSING_KEY),
        Op.JOIN: lambda a, b: a + b if isinstance(a, list) else _map([*a.items(), *b.items()]),
        Op.TAKE: lambda k, keys: set_of(_slice(list(keys), 0, k, Status.MISSING_KEY)),
        Op.PARSE_POLICY: lambda text: _policy(policy.parse, text, compares),
        Op.ROWS: _rows,
        Op.COLUMNS: lambda formula: formula.columns,
        Op.SHARE: lambda formula, secret, others: policy.share(formula, [secret, *items(others)], r),
        Op.RECOVER: lambda formula, attributes: _recover(formula, attributes, r),
        Op.MATRIX: lambda formula: [_map(row.items()) for row in policy.matrix(formula, r)],
        Op.OCCURRENCE: policy.occurrence,
        Op.EXPAND: _expand,
        Op.LAGRANGE: lambda points: _map(policy.lagrange(items(points), r).items()),
        Op.THRESHOLD: lambda k, attributes: _policy(policy.threshold, k, items(attributes)),
        Op.AFFORD: lambda count, _: count,
        Op.ATTRIBUTES: lambda n: set_of(b"attribute%d" % i for i in range(n)),
    }


def size_of(value: Value) -> int:
    """As an operation's declared cost takes it. A scalar is a number too, but no cost reads its size."""
    if isinstance(value, policy.Policy):
        return len(value.attributes)
    return value if isinstance(value, int) else len(value) if isinstance(value, bytes | list | dict) else 1


def work_of(op: Op, args: Sequence[Value]) -> Mapping[Unit, float]:
    if op in (Op.CONCAT_ALL, Op.JOIN_ALL):
        return op.cost.work(sum(map(len, items(args[0]))))
    return op.cost.work(*map(size_of, args))


def show(key: int | bytes) -> str:
    """As a spec would spell it, but cut short."""
    if isinstance(key, int):
        return str(key)
    text = key.decode(errors="replace")
    if text.isprintable() and "\ufffd" not in text:
        return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'
    return f"0x{key.hex()}" if len(key) <= 8 else f"0x{key[:4].hex()}..."


def _inverses(scalars: Value, r: int) -> Value:
    invertible = all(items(scalars))
    inverses = {key: pow(x, -1, r) if invertible else 0 for key, x in entries(scalars)}
    result = list(inverses.values()) if isinstance(scalars, list) else inverses
    if not invertible:
        raise Rejection("0 has no inverse", result)
    return result


def _power(base: int, exponent: int, r: int) -> int:
    if base == 0 and exponent < 0:
        raise Rejection("division by zero", 0)
    return pow(base, exponent, r)


def _fitting(n: int) -> int:
    if not -(1 << 63) <= n < 1 << 63:
        raise Failure(Status.OVERFLOW, reason=f"{n} does not fit in 64 bits")
    return n


def _divisor(n: int) -> int:
    if n == 0:
        raise Failure(Status.REJECTED, reason="division by zero")
    return n


def _count(bits: int) -> int:
    if bits < 0:
        raise Failure(Status.OVERFLOW, reason=f"a shift cannot be by {bits} bits")
    return bits


def _doubled(n: int, bits: int) -> int:
    if n and bits >= 64:
        raise Failure(Status.OVERFLOW, reason=f"{n} << {bits} does not fit in 64 bits")
    return _fitting(n << min(_count(bits), 64))


def _shifted(shift: Callable[[int, int], int], data: bytes, bits: int) -> bytes:
    width = 8 * len(data)
    return (shift(int.from_bytes(data), min(_count(bits), width)) & ((1 << width) - 1)).to_bytes(len(data))


def _xor(a: bytes, b: bytes) -> bytes:
    if len(a) != len(b):
        raise Failure(Status.BAD_LENGTH, reason=f"the lengths are {len(a)} and {len(b)}")
    return (int.from_bytes(a) ^ int.from_bytes(b)).to_bytes(len(a))


def _slice(sequence: Value, i: int, j: int, status: Status) -> Value:
    if not 0 <= i <= j <= len(sequence):
        raise Failure(status, reason=f"{i}:{j} is not within 0:{len(sequence)}")
    return sequence[i:j]


def _digits(n: int, width: int, order: Literal["big", "little"]) -> bytes:
    if n < 0 or n.bit_length() > 8 * width:
        raise Failure(Status.OVERFLOW, reason=f"{n} does not fit in {width} unsigned bytes")
    return n.to_bytes(width, order)


def _map(pairs: Iterable[tuple[Value, Value]]) -> dict[Value, Value]:
    result = {}
    for key, item in sorted(pairs, key=operator.itemgetter(0)):
        if key in result:
            raise Failure(Status.BAD_ARGUMENT, reason=f"the key {show(key)} is given twice")
        result[key] = item
    return result


def _contains(collection: Value, key: Value) -> bool:
    return key in (collection if isinstance(collection, dict) else range(len(collection)))


def _index(collection: Value, key: Value) -> Value:
    if not _contains(collection, key):
        from_the_end = isinstance(collection, list) and key < 0
        advice = f"; to count from the end of `a`, write `len(a) - {-key}`" if from_the_end else ""
        raise Failure(Status.MISSING_KEY, reason=f"there is no item {show(key)}{advice}")
    return collection[key]


def _policy(make: Callable[..., policy.Policy], *arguments: Value) -> policy.Policy:
    try:
        return make(*arguments)
    except policy.PolicyError as problem:
        raise Failure(Status.BAD_POLICY, reason=str(problem)) from None


@lru_cache(maxsize=8)
def _rows(formula: policy.Policy) -> list[bytes]:
    """Cached, since `policy[i]` asks for all the rows."""
    return list(formula.attributes)


def _recover(formula: policy.Policy, attributes: Value, r: int) -> dict[int, int]:
    if (weights := policy.recover(formula, items(attributes), r)) is None:
        raise Failure(Status.NOT_AUTHORISED, reason=f"the attributes do not satisfy {show(formula.text)}")
    return _map(weights.items())


def _expand(attributes: Value) -> dict[bytes, bytes]:
    try:
        return set_of(policy.expand(items(attributes)))
    except OverflowError as problem:
        raise Failure(Status.OVERFLOW, reason=str(problem)) from None
    except policy.ReservedAttribute as problem:
        raise Failure(Status.BAD_ARGUMENT, reason=str(problem)) from None
