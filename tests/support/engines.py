"""runtime/engine.h through ctypes, for each curve and back end."""

import ctypes as c
import functools
import os
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from unittest import mock

import pytest
from pairc import curves, kernels
from pairc.system import processor
from pairc.system.resources import runtime_sources
from pairc.toolchain.arithmetic import curve_files
from pairc.toolchain.compilers import Toolchain
from pairc.toolchain.runner import runtime_archives

# Plain C with no 128-bit type, as a 32-bit machine would run it, with the reference implementation of `ifma`.
# It checks its bounds as it runs.
PLAIN = ("-DPAIRC_NO_ASM", "-DPAIRC_NO_INT128", kernels.BACKENDS["ifma"].reference_flag, "-DPAIRC_DEBUG")
NATIVE = tuple(name for name, backend in kernels.BACKENDS.items() if backend.is_native)
VARIANTS = {name: (name, ()) for name in NATIVE} | {
    "plain": ("portable", PLAIN),
    "reference": ("ifma", PLAIN),
}
FOR_AARCH64 = ("aarch64-linux-gnu-gcc", "-O1", "-static", "-mbranch-protection=standard")
# The rest are built only by an exhaustive run.
USUAL_CURVES = ("bls12_381", "bn254", "cp2_512", "mnt6_160", "ss2_1536")
TRUE = 2**64 - 1


def marks_of(name, usual=USUAL_CURVES):
    return [pytest.mark.exhaustive] * (name not in usual)


def each_curve(usual=USUAL_CURVES):
    return [pytest.param(name, marks=marks_of(name, usual)) for name in curves.names()]


def each_engine(names=None):
    """Parameters (curve, variant). Unless the run is exhaustive, the slow plain variants run on one curve,
    and `portable` on none of the largest."""

    def is_slow(name, variant):
        if VARIANTS[variant][1]:
            return name != "bls12_381"
        return variant == "portable" and name in ("bls24_509", "ss2_1536")

    return [
        pytest.param(
            (name, variant),
            id=f"{name}-{variant}",
            marks=[pytest.mark.exhaustive] if is_slow(name, variant) else marks_of(name),
        )
        for name in names or curves.names()
        for variant, (backend, _) in VARIANTS.items()
        if backend in kernels.backends_of(curves.load(name))
    ]


def missing_features(variant):
    backend = kernels.BACKENDS.get(variant)
    return backend.features - processor.features() if backend else set()


def require_processor(variant):
    if missing := missing_features(variant):
        pytest.skip(f"the processor lacks {', '.join(sorted(missing))}")


@functools.cache
def sources(name):
    """For a test that compiles them with files of its own."""
    files = {path.removeprefix("runtime/"): text for path, text in curve_files(curves.load(name)).items()}
    return runtime_sources("*.h", "base/*.h", "base/arena.c", "base/secret.c") | files


def archives(name, toolchain, merged_lines=None):
    """The curve's, and then the rest of the runtime. They are the product's, so each is compiled once."""
    return runtime_archives(replace(curves.load(name), merge_lines=merged_lines), toolchain)


@functools.cache
def library(name, variant, flags=(), merged_lines=None):
    """A private copy, since a library chooses its back end once."""
    require_processor(variant)
    toolchain = Toolchain.from_environment(*VARIANTS[variant][1], *flags)
    built = toolchain.shared_object({}, archives(name, toolchain, merged_lines))
    with tempfile.TemporaryDirectory() as folder:
        return c.CDLL(shutil.copy(built, Path(folder) / f"{variant}.so"))


def aligned(size):
    raw = c.create_string_buffer(size + 64)
    return (c.c_char * size).from_buffer(raw, -c.addressof(raw) % 64)


def struct(**fields):
    return type("Struct", (c.Structure,), {"_fields_": list(fields.items())})


def _address(buffer):
    return None if buffer is None else c.cast(buffer, c.c_void_p)


_P, _N = c.c_void_p, c.c_size_t
_Batch = c.CFUNCTYPE(c.c_int, _P, _N)
_Into = c.CFUNCTYPE(c.c_int, _P, _P, _N)
_Unary, _Binary = c.CFUNCTYPE(None, _P, _P), c.CFUNCTYPE(None, _P, _P, _P)
_Scalars = struct(
    encoded_bytes=_N,
    uniform_bytes=_N,
    hash_bits=_N,
    from_int=c.CFUNCTYPE(None, _P, c.c_int64),
    add=_Binary,
    sub=_Binary,
    mul=_Binary,
    invert=_Unary,
    encode=_Unary,
    decode=c.CFUNCTYPE(c.c_uint64, _P, _P),
    reduce=c.CFUNCTYPE(None, _P, _P, _N),
    weight_radix=_P,
)
_Term = struct(
    base=_P, table=_P, exponent=_P, inverted=c.c_bool, public=c.c_bool, public_base=c.c_bool, shifts=_P
)
_Product = struct(out=_P, terms=_P, count=_N)
_Transfer = struct(element=_P, bytes=_P)
_Pair = struct(g1=_P, g2=_P, lines=_P, inverted=c.c_bool)
_Codec = struct(bytes=_N, encode=_Batch, decode=_Into)
_Stored = struct(bytes=_N, build=c.CFUNCTYPE(c.c_int, _P, _P), of_generator=c.CFUNCTYPE(_P, _N))
_Group = struct(
    element_bytes=_N,
    identity=_P,
    generator=_P,
    products=_Batch,
    table=_Stored,
    standard=_Codec,
    stored=_Codec,
    uncompressed=_Codec,
    uniform_bytes=_N,
    from_uniform=_Batch,
    map=_Batch,
    clear=_Batch,
    shifts=struct(bytes=c.CFUNCTYPE(_N, _N), build=_Into),
)
_LateTest = struct(decode=_Into, test=_Into, pair=c.CFUNCTYPE(c.c_int, _P, _P, _P, _N))
_Engine = struct(
    backend=c.c_char_p,
    scalars=c.POINTER(_Scalars),
    groups=c.POINTER(_Group) * 3,
    left=c.c_int,
    lines=_Stored,
    pair=_Into,
    symmetric=c.c_bool,
    late_test=_LateTest,
)


@dataclass
class Term:
    base: bytes
    exponent: int | None = None
    table: object = None
    inverted: bool = False
    public: bool = False
    public_base: bool = False
    shifts: object = None


@dataclass
class Pair:
    g1: bytes
    g2: bytes
    lines: object = None
    inverted: bool = False


def _precompute(kind, element):
    out = aligned(kind.bytes)
    assert kind.build(out, element) == 0
    return out


class Group:
    """Elements are the engine's opaque bytes."""

    def __init__(self, engine, raw):
        self.engine, self.raw, self.size = engine, raw, raw.element_bytes
        self.identity, self.generator = (c.string_at(x, self.size) for x in (raw.identity, raw.generator))

    def table(self, element):
        return _precompute(self.raw.table, element)

    def shifts(self, points):
        """Those of each point of a list."""
        each = self.raw.shifts.bytes(len(points))
        out = aligned(each * len(points))
        assert self.raw.shifts.build(out, (_P * len(points))(*map(_address, points)), len(points)) == 0
        return [(c.c_char * each).from_buffer(out, i * each) for i in range(len(points))]

    def products(self, *products):
        scalars = {
            t.exponent: self.engine.scalar(t.exponent) for p in products for t in p if t.exponent is not None
        }
        arrays = [
            (_Term * len(terms))(
                *(
                    (
                        *map(_address, (t.base, t.table, scalars.get(t.exponent))),
                        t.inverted,
                        t.public,
                        t.public_base,
                        _address(t.shifts),
                    )
                    for t in terms
                )
            )
            for terms in products
        ]
        outs = [c.create_string_buffer(self.size) for _ in products]
        batch = [
            (_address(out), _address(terms), len(terms)) for out, terms in zip(outs, arrays, strict=True)
        ]
        assert self.raw.products((_Product * len(batch))(*batch), len(batch)) == 0
        return [out.raw for out in outs]

    def power(self, exponent, base=None):
        return self.products([Term(base or self.generator, exponent)])[0]

    def encode(self, element, form="standard"):
        return self.encode_all([element], form)[0]

    def encode_all(self, elements, form="standard"):
        codec = getattr(self.raw, form)
        outs = [c.create_string_buffer(b"\xa5" * codec.bytes, codec.bytes) for _ in elements]
        assert codec.encode(*self._transfers(elements, outs)) == 0
        return [out.raw for out in outs]

    def decode(self, data, form="standard"):
        """None for bad bytes."""
        valid, [element] = self.decode_all([data], form)
        assert valid or element == self.identity
        return element if valid else None

    def decode_all(self, items, form="standard"):
        codec, valid = getattr(self.raw, form), c.c_uint64(5)
        assert all(len(item) == codec.bytes for item in items)
        outs = [c.create_string_buffer(b"\xa5" * self.size, self.size) for _ in items]
        assert codec.decode(c.byref(valid), *self._transfers(outs, items)) == 0
        assert valid.value in (0, TRUE)
        return bool(valid.value), [out.raw for out in outs]

    def from_uniform(self, items, cleared=True):
        assert all(len(item) == self.raw.uniform_bytes for item in items)
        outs = [c.create_string_buffer(self.size) for _ in items]
        assert (self.raw.from_uniform if cleared else self.raw.map)(*self._transfers(outs, items)) == 0
        return [out.raw for out in outs]

    def clear(self, points):
        outs = [c.create_string_buffer(point, self.size) for point in points]
        assert self.raw.clear(*self._transfers(outs, [None] * len(outs))) == 0
        return [out.raw for out in outs]

    @staticmethod
    def _transfers(elements, items):
        pairs = [(_address(element), _address(item)) for element, item in zip(elements, items, strict=True)]
        return (_Transfer * len(pairs))(*pairs), len(pairs)


class Engine:
    def __init__(self, name, variant, flags=(), merged_lines=None):
        self.curve, self.library = curves.load(name), library(name, variant, flags, merged_lines)
        entry, backend = getattr(self.library, f"pairc_{self.curve.name}_engine"), VARIANTS[variant][0]
        entry.restype = c.POINTER(_Engine)
        with mock.patch.dict(os.environ, PAIRC_BACKEND=backend):
            self.raw = entry().contents
        assert self.raw.backend.decode() == backend
        self.scalars = self.raw.scalars.contents
        self.g1, self.g2, self.gt = (Group(self, group.contents) for group in self.raw.groups)

    def scalar(self, number):
        out = c.create_string_buffer(b"\xa5" * 64, 64)
        assert self.scalars.decode(out, (number % self.curve.r).to_bytes(self.curve.sizes.scalar)) == TRUE
        return out

    def integer(self, scalar):
        out = c.create_string_buffer(self.curve.sizes.scalar)
        self.scalars.encode(out, scalar)
        assert scalar.raw == self.scalar(int.from_bytes(out.raw)).raw, "not canonical"
        return int.from_bytes(out.raw)

    def lines(self, element):
        return _precompute(self.raw.lines, element)

    def pair(self, *pairs):
        out = c.create_string_buffer(self.gt.size)
        assert self.raw.pair(out, *self._pairs(pairs)) == 0
        return out.raw

    def decode_untested(self, data):
        """None for bytes that are no point of the twist."""
        out, valid = c.create_string_buffer(self.g2.size), c.c_uint64(5)
        assert self.raw.late_test.decode(c.byref(valid), *Group._transfers([out], [data])) == 0
        return out.raw if valid.value == TRUE else None

    def in_subgroup(self, *points):
        valid = c.c_uint64(5)
        assert self.raw.late_test.test(c.byref(valid), *Group._transfers(points, [None] * len(points))) == 0
        return {0: False, TRUE: True}[valid.value]

    def pair_and_test(self, *pairs):
        """None if a point fails."""
        out, valid = c.create_string_buffer(self.gt.size), c.c_uint64(5)
        assert self.raw.late_test.pair(c.byref(valid), out, *self._pairs(pairs)) == 0
        return {0: None, TRUE: out.raw}[valid.value]

    @staticmethod
    def _pairs(pairs):
        batch = [(*map(_address, (pair.g1, pair.g2, pair.lines)), pair.inverted) for pair in pairs]
        return (_Pair * len(batch))(*batch), len(batch)
