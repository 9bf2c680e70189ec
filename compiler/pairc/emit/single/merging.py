"""Merges a project's translation units into one, in which each still has names of its own."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from pairc.emit.age import age_files
from pairc.emit.parts import parts_of
from pairc.emit.rendering import render
from pairc.emit.runtime import Files, age_code
from pairc.emit.single import assembly
from pairc.emit.single.pieces import Piece, Pieces, feature_macros
from pairc.emit.single.tokens import Declarations, declarations, renamed, without_comments, words
from pairc.emit.spelling import Names
from pairc.ir.names import ascii_name
from pairc.lower.compilation import Compilation

# The runtime's part of the generated headers.
_IN_THE_HEADER = ("runtime/pairc.h", "runtime/age/age.h")
# All schemes in a program share these: runtime/base/hooks.h says why.
_SETTINGS = ("pairc_allocator", "pairc_random_source", "pairc_reason")


@dataclass(frozen=True)
class _Read:
    piece: Piece
    declared: Declarations


def single_files(compilation: Compilation, arithmetic: Files) -> Files:
    """NAME.h and NAME.c, given the files of the curve."""
    name, parts = ascii_name(compilation.program.name), parts_of(compilation)
    files = parts.headers | parts.library | parts.runtime | arithmetic
    if streaming := age_files(compilation):
        files |= streaming | age_code(payload=True)
    public = [path for path in files if path.startswith("include/")]
    header = "\n".join(files[path] for path in public).replace(f'#include "{name}.h"\n\n', "")
    exported = set(re.findall(r"(\w+)\(", without_comments(header)))

    pieces = Pieces(files, [*public, *_IN_THE_HEADER], [path for path in files if path.startswith("src/")])
    units = sorted((path for path in files if path.endswith((".c", ".S"))), key=_rank)
    ordered = [piece for path in ["runtime/base/optimised.h", *units] for piece in pieces.of(path)]
    source = render(
        "single.c.j2",
        compilation,
        features=feature_macros(files),
        functions={each: _own_symbol(name, each) for each in sorted(exported) if each.startswith("pairc_")},
        expanding=assembly.EXPANDING,
        pieces=_Merger(name, header, ordered, {*exported, *_SETTINGS}).texts(),
    )
    source = re.sub(rf"(\}}|struct \w+) ({'|'.join(_SETTINGS)});", r"\1 \2 PAIRC_ONE_COPY;", source)
    return {f"{name}.h": header, f"{name}.c": source}


def _own_symbol(scheme: str, symbol: str) -> str:
    return f"pairc_{scheme}__{symbol.removeprefix('pairc_')}"


def _rank(path: str) -> tuple[bool, bool, bool, str]:
    """A spec's names must meet no more macros than in a project, and the system's headers come last.

    Unoptimised GCC keeps this order, and is in the text section after the scheme's functions."""
    return not path.startswith("src/"), not path.endswith(".S"), path.startswith("runtime/base/"), path


class _Merger:
    def __init__(self, scheme: str, header: str, pieces: list[Piece], exported: Collection[str]) -> None:
        self._scheme = scheme
        self._read = [_Read(piece, declarations(_c_of(piece))) for piece in pieces]
        public, used = declarations(header), words(header).union(*(words(each.text) for each in pieces))
        shared = [public, *(each.declared for each in self._read if each.piece.is_shared)]
        self._names = Names(used)
        self._macros = {
            name: each.piece.path
            for each in self._read
            if each.piece.is_shared
            for name in each.declared.macros
        }
        """The header of each shared one."""
        self._shared_types = {name for each in shared for name in each.types}
        self._taken = {*exported, *self._shared_types, *(name for each in shared for name in each.defined)}
        self._own = {*exported, *public.types}

        # Every symbol starts with pairc_ or with the scheme's name. Those that another scheme's file
        # has too get a name of their own, so that either may come from any version of pairc.
        types = self._shared_types.union(*(each.declared.types for each in self._read))
        symbols = {name for name in used if name.startswith("pairc_")} - types - self._own
        self._symbols = {name: _own_symbol(scheme, name) for name in symbols}
        # The scheme `fp` may have an algorithm `modulus`.
        clashing = self._own & {name for each in shared[1:] for name in each.defined | each.types}
        self._yielding = {
            name: self._names.claim(f"shared_{name}") for name in clashing if not name.startswith("pairc_")
        }

    def texts(self) -> list[tuple[str, str]]:
        return [(each.piece.path, self._text(each.piece, each.declared)) for each in self._read]

    def _text(self, piece: Piece, declared: Declarations) -> str:
        names = self._symbols | ({} if piece.path.startswith("src/") else self._yielding)
        if piece.is_shared:
            return renamed(piece.text, names)
        prefix = re.sub(r"\W", "_", PurePosixPath(piece.path).stem) + "_"
        if piece.path.endswith(".S"):
            text = re.sub(r"\bpairc_\w+", lambda found: names.get(found[0], found[0]), piece.text)
            # Link-time optimisation assembles the labels of all schemes together.
            text = assembly.as_c(text, {*self._macros, *declared.macros}, _own_symbol(self._scheme, prefix))
        else:
            names |= self._private_names(piece, declared, prefix)
            text = renamed(piece.text, names)
        # A macro in lower case stands in for one of the system's, which must stay.
        used = {name for name in words(without_comments(piece.text)) if name.isupper()}
        unseen = [name for name in sorted(used & {*self._macros}) if self._macros[name] not in piece.sees]
        hidden = sorted({*unseen, *(declared.macros.keys() & self._macros)})
        return "".join(
            [
                *(f'#pragma push_macro("{name}")\n' for name in hidden),
                *(f"#undef {name}\n" for name in unseen),
                text,
                *(f"#undef {names.get(name, name)}\n" for name in declared.macros),
                *(f'#pragma pop_macro("{name}")\n' for name in hidden),
            ]
        )

    def _private_names(self, piece: Piece, declared: Declarations, prefix: str) -> dict[str, str]:
        """A prefix also keeps them from what the system declares for other files. But a name may be
        the result of `##`, so a file that has one keeps those of its names that are free."""
        private = declared.defined | (declared.types - self._shared_types)
        # A macro with parameters may stand in for a function under `#if`, and is renamed with it.
        private -= {name for name, (parameters, _) in declared.macros.items() if parameters is None}
        private -= self._macros.keys()
        private -= self._own if piece.path.startswith("src/") else set()
        private = {name for name in private if not name.startswith("pairc_")}
        if declared.pastes:
            private, self._taken = private & self._taken, self._taken | private
        return {name: self._names.claim(prefix + name) for name in sorted(private)}


def _c_of(piece: Piece) -> str:
    """Of assembly, only the preprocessor's lines."""
    is_assembly = piece.path.endswith(".S")
    return "\n".join(re.findall(r"(?m)^#(?:\\\n|.)*", piece.text)) if is_assembly else piece.text
