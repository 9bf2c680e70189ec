"""Python's `a[-1]` and `a[:-1]`, which fail whenever they are reached."""

from collections.abc import Iterator

from pairc.ir import nodes as n
from pairc.ir.diagnostics import Diagnostic, Label
from pairc.ir.ops import Op
from pairc.ir.program import Program
from pairc.ir.types import Map


def index_warnings(program: Program) -> Iterator[Diagnostic]:
    for node in (node for algorithm in program.algorithms.values() for node in algorithm.body.walk()):
        match node:
            case n.Apply(Op.INDEX | Op.SUBLIST | Op.SLICE, (whole, *indices)) if not isinstance(
                whole.type, Map
            ):
                yield from filter(None, map(_warning, indices))


def _warning(index: n.Expr) -> Diagnostic | None:
    # Only a written minus counts: `a[k - 1] if k > 0 else x` is right for a constant k of 0.
    match index:
        case n.Const(int(number), span=span) if number < 0 and span and span.text.startswith("-"):
            return Diagnostic(
                f"the index {number} always fails the call",
                (Label(span),),
                help=f"to count from the end of `a`, write `len(a) - {-number}`",
                severity="warning",
            )
    return None
