"""Builds of a library for the audit's checks. They are expensive, so every test asks for the same few."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from pairc.audit.auditor import Auditor, Library
from pairc.audit.taint import check_taint, tainting
from pairc.emit.runtime import runtime_code, runtime_files, runtime_headers
from pairc.toolchain.arithmetic import curve_files
from support.needs import require
from support.running import compiled, toolchain

# Each kind of secret, and each way to compute on one.
CHOICES = """scheme choices
secret key K { x: Zr, g: G1 }
message M { p: G1, q: G1, ok: Bool }
algorithm make() -> K {
    x <- Zr
    g <- G1
    return K { x, g }
}
algorithm f(sk: K, b: Bytes[1], c: Bool, p: G1) -> M {
    require sk.x != 0 and e(p, generator(G2)) != identity(GT)
    chosen = select(c, sk.g^(1 / sk.x), prod(p^bit for bit in bits(b)))
    return M { p: decode(G1, encode(chosen)), q: p if reveal(c) else sk.g, ok: chosen == p }
}
test t {
    sk = make()
    assert f(sk, "a", true, generator(G1)).q == generator(G1)
    assert fails f(sk, "a", false, identity(G1))
}
"""

# With no group operation, so that faults can be planted and found quickly.
SCALARS = """scheme scalars
secret key K { x: Zr }
message M { y: Zr, ok: Bool, notes: List[Bytes] }
algorithm make() -> K {
    x <- Zr
    return K { x }
}
algorithm double(sk: K) -> M {
    require sk.x != 0
    return M { y: sk.x + sk.x, ok: sk.x == 1, notes: ["a", "bc"] }
}
test t {
    assert not double(make()).ok
}
"""


@cache
def library(spec, curve=None, test=None, level=2, **settings):
    return Library.of(compiled(spec, curve=curve, test=test, level=level, settings=settings))


def tainted(compiler="cc"):
    """The default compiler's has every back end, and the engine's tests share it."""
    require("valgrind")
    if compiler == "cc":
        return tainting(toolchain(), references=True)
    return tainting(toolchain("-DPAIRC_NO_ASM", compiler=compiler), references=False)


def taint(library, backend="portable", compiler="cc"):
    return check_taint(Auditor.build(library, tainted(compiler)), backend)


def planted(library, path, old, new, before=""):
    """With one of its files changed. A file of the runtime is then linked in the place of the archive's."""
    text = (runtime_code() | library.parts.library)[path]
    assert old in text
    changed = library.parts.library | {path: before + text.replace(old, new)}
    return replace(library, parts=replace(library.parts, library=changed))


def with_planted_code(code, curve=None):
    """SCALARS, with C that runs on its secret `x` in the statement that adds."""
    function = f"""#include "../runtime/base/random.h"
#include "../runtime/scheme/algorithm.h"
static const pairc_zr *planted(pairc_call *call, const pairc_zr *x, const pairc_zr *y) {{
{code}
return pairc_zr_add(call, x, y);
}}
"""
    return planted(library(SCALARS, curve), "src/scalars.c", "pairc_zr_add(", "planted(", function)


def driver(name):
    """A check of the tests' own, with what it needs of the audit's."""
    shared = runtime_files(
        "tools/audit/*.h", "tools/audit/survey.c", "tools/audit/operation.c", "tools/audit/heap.c"
    )
    return shared | {name: source(name)}


def tracing(library):
    """A toolchain and archives that count basic blocks: all but those inside the curve's kernels."""
    tools, curve = toolchain("-fsanitize-coverage=trace-pc"), library.compilation.curve
    files = curve_files(curve)
    loops = {path: text for path, text in files.items() if path.endswith((".h", "/engine.c"))}
    return tools, [
        tools.archive(runtime_headers() | loops),
        library.archives(toolchain())[0],
        tools.archive(runtime_headers() | runtime_code()),
        toolchain().archive({"blocks.c": source("blocks.c")}),
    ]


def traced_program(library, files):
    """Of C files with a `main` of their own."""
    (tools, archives), parts = tracing(library), library.parts
    return tools.program(parts.headers | parts.library | files, archives, parts.libraries)


def source(name):
    return (Path(__file__).parents[1] / "audit" / name).read_text()
