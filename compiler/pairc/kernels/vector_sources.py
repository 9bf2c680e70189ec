"""The files of the back ends in vector lanes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any

from pairc.curves import Curve
from pairc.kernels import formulas
from pairc.kernels.backends import batch, rns, sums, vector
from pairc.kernels.backends.declared import BACKENDS
from pairc.kernels.backends.digits import Digits
from pairc.kernels.backends.lanes import Lanes
from pairc.kernels.backends.limbs import Limbs
from pairc.kernels.backends.ranges import BoundError
from pairc.kernels.formulas.cyclotomic import ON_LIMBS_ONLY
from pairc.kernels.kernel import Kernel
from pairc.kernels.rendering import render

_IN_BATCHES = re.compile(r"fp_(negate|square|mul.*)|g[12]_(?!map_|equation$|affine$|jacobian_compare$).*")
"""Square roots and the group laws. The rest is too little of a batch's work to repay its conversions."""


@cache
def vector_sources(curve: Curve, merged_lines: int) -> dict[str, str]:
    """Of each vector back end whose bounds can be proved."""
    if not rns.suits(curve):
        return {}
    system, limbs = rns.System(curve.p), Limbs(curve.p)
    flat = [k for k in formulas.kernels(curve, False, merged_lines).values() if k.name not in ON_LIMBS_ONLY]
    batched = [
        k for k in formulas.kernels(curve, True, merged_lines).values() if _IN_BATCHES.fullmatch(k.name)
    ]
    files = {}
    for name, backend in BACKENDS.items():
        if not backend.lanes:
            continue
        with suppress(BoundError):
            found = {f"{name}.c": ("rns.c", _in_rns(backend.lanes(system), limbs, flat))}
            if backend.batches:
                found[f"{name}_batch.c"] = "batch.c", _in_batches(backend.batches(curve.p), limbs, batched)
            for file, (template, context) in found.items():
                files[file] = render(template, curve_name=curve.name, backend=name, **context)
    return files


def _in_rns(lanes: Lanes, limbs: Limbs, kernels: Iterable[Kernel]) -> dict[str, Any]:
    system, writer = lanes.system, vector.Writer(lanes)
    programs = [sums.lower(lanes, kernel) for kernel in kernels]
    bodies = [(program, list(writer.body(program))) for program in programs]
    return {
        "programs": bodies,
        "size": system.size,
        "tables": lanes.tables() | {"constants": writer.constants},
        "second_base": system.second,
        "export_fractions": [(c << 64) // system.n for c in system.idempotents],
        "export_weights": [limb for weight in system.to_limbs(limbs.radix) for limb in limbs.split(weight)],
    }


def _in_batches(digits: Digits, limbs: Limbs, kernels: Iterable[Kernel]) -> dict[str, Any]:
    writer, p = batch.Writer(digits), limbs.p
    programs = [writer.lower(kernel) for kernel in kernels]
    numbers = {
        "one": digits.radix,
        "radix_in": digits.radix**2 * pow(limbs.radix, -1, p),
        "radix_out": limbs.radix,
    }
    return {
        "programs": programs,
        "macros": {"DIGITS": digits.count} | digits.macros(),
        "tables": digits.tables()
        | {name: digits.words(digits.residue(number)) for name, number in numbers.items()}
        | {"constants": writer.constants},
    }
