"""What `pairc check` warns of: specs that compile and pass their tests, and are probably not safe."""

from collections.abc import Sequence

from pairc.evaluate import Interpreter
from pairc.ir.diagnostics import Diagnostic
from pairc.lint.identities import identity_warnings
from pairc.lint.negative_indices import index_warnings
from pairc.lint.one_use_keys import seal_warnings
from pairc.lint.tags import tag_warnings
from pairc.lint.unguarded import unguarded_warnings
from pairc.lint.unread import unread_warnings
from pairc.lower.caveats import symmetry_caveats
from pairc.lower.compilation import Compilation
from pairc.system import progress


@progress.stage("looking for weaknesses")
def lint(compilation: Compilation, tests: Sequence[Interpreter]) -> list[Diagnostic]:
    """`tests` are as `check_tests` gives them."""
    program, curve = compilation.written, compilation.curve
    advice = "if that breaks the scheme, add the line `pairing asymmetric`"
    found = [
        *(Diagnostic(caveat, help=advice, severity="warning") for caveat in symmetry_caveats(compilation)),
        *tag_warnings(program, curve),
        *index_warnings(program),
        *unread_warnings(program),
        *unguarded_warnings(program, tests),
        *seal_warnings(program),
        *identity_warnings(tests),
    ]
    return list(dict.fromkeys(found))
