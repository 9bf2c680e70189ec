"""Splits a spec into words, literals and symbols, whichever way they are spelt."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from pairc.ir.diagnostics import SpecError, error
from pairc.ir.source import Source, Span
from pairc.syntax.text import character_name

MAX_NAME_LENGTH = 128


@dataclass(slots=True)
class Token:
    """`type` is a terminal of the grammar, COMMENT or BAD, and `value` the standard spelling."""

    type: str
    value: str
    span: Span
    data: bytes = b""
    problem: SpecError | None = None


RESERVED = {
    **{word: word.upper() for word in ("require", "return", "assert")},
    **{word: word.upper() for word in ("and", "or", "not", "in", "if", "else", "for", "using")},
    "xor": "JOIN",
    "true": "TRUTH",
    "false": "TRUTH",
}
SYMBOLS = {
    **dict.fromkeys(["==", "!=", "<=", ">=", "<", ">"], "COMPARE"),
    **dict.fromkeys(["*", "/", "//", "%", "@"], "TIMES"),
    **dict.fromkeys(["<<", ">>"], "SHIFT"),
    **{"(": "LPAR", ")": "RPAR", "[": "LSQB", "]": "RSQB", "{": "LBRACE", "}": "RBRACE"},
    **{"<-": "DRAW", "->": "ARROW", "=": "EQUALS", ",": "_COMMA", ":": "COLON", ".": "DOT"},
    **{"+": "PLUS", "-": "MINUS", "^": "CARET", "++": "JOIN", "..": "THROUGH"},
}
PASTED = {
    spelling: standard
    for standard, spellings in {
        "<-": "←⟵",
        "->": "→⟶",
        "*": "·×⋅∙∗",
        "-": "−–‐‑",
        "xor": "⊕",
        "!=": "≠",
        "<=": "≤⩽",
        ">=": "≥⩾",
        "++": "‖∥",
        "<<": "≪",
        ">>": "≫",
        "in": "∈",
        "and": "∧",
        "or": "∨",
        "not": "¬",
    }.items()
    for spelling in spellings
}
_ADVICE = {
    "**": "a power is written `g^x`",
    "&&": "write `and`",
    "&": "write `and`",
    "||": "write `++` to join bytes, or `or` between conditions",
    "|": "write `or` between conditions, `len(x)` for a length, or `++` to join vectors or rows",
    "!": "write `not`",
    ":=": "write `=`",
    ";": "a statement ends with its line, and lists separate with commas",
    "$": "a sample is written `x <- Zr`",
    "\\": "a line that ends in an operator goes on by itself, and a sample is never 0",
    "∉": "write `not in`",
    **dict.fromkeys("ᵀ⊤", "a transpose is `transpose(A)`"),
    "⊗": "the tensor product of two vectors is `concat(x * b for x in a)`",
    "⟨": "an inner product is `a @ b`",
    "∏": "write `prod(... for x in xs)`",
    "∑": "write `sum(... for x in xs)`",
    **dict.fromkeys("'‘’`", 'text goes in double quotes: "alice"'),
    **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿⁱ", "a power is written `g^2`"),
}
SUBSCRIPTS = {"1": "G1", "2": "G2", "T": "GT", "G": "G"}
"""What may follow `[A]_`, and the group that it names."""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "“": '"', "”": '"'}
_PRIMES = str.maketrans({"′": "'", "’": "'", "″": "''", "‴": "'''"})

# A word character, or an accent, but not a superscript: `g²` must not read as the name `g2`.
_LETTER = r"(?:[^\W²³¹\u02b0-\u02ff\u1d2c-\u1d61\u1d9b-\u1dbf\u2070-\u207f]|[\u0300-\u036f])"
STRING = r'"(?:[^"“”\\\n]|\\.|“[^"“”\n]*”)*+["“”]|[“”„](?:[^"“”\\\n]|\\.)*+["“”]'
_OPERATORS = sorted([*SYMBOLS, *PASTED, *_ADVICE], key=len, reverse=True)
_TOKEN = re.compile(
    rf"""(?P<space>(?:[^\S\n]|[\u200b-\u200f\u2060\ufeff])+)
      | (?P<newline>\n)
      | (?P<comment>\#.*)
      | (?P<subscript>(?<=\])[_₀-ₜ]{_LETTER}*)
      | (?P<number>[0-9]{_LETTER}*(?:\.[0-9]+)?)
      | (?P<word>{_LETTER}+['′’″‴]*)
      | (?P<string>{STRING})
      | (?P<unclosed>["“”„].*)
      | (?P<symbol>{"|".join(map(re.escape, _OPERATORS))}|.)""",
    re.VERBOSE,
)


def scan(source: Source) -> Iterator[Token]:
    """Every token, with comments and line ends. What cannot be read becomes a BAD token."""
    for found in _TOKEN.finditer(source.text):
        if found.lastgroup != "space":
            span = Span(source, *found.span())
            try:
                yield _READERS[str(found.lastgroup)](found[0], span)
            except SpecError as problem:
                yield Token("BAD", found[0], span, problem=problem)


def _word(text: str, span: Span) -> Token:
    if len(text) > MAX_NAME_LENGTH:
        raise error(f"this name is longer than the limit of {MAX_NAME_LENGTH} characters", span)
    if not text.isascii():
        # Subscripts, mathematical italics and variant Greek letters become the plain ones.
        text = unicodedata.normalize("NFKC", text.translate(_PRIMES))
        for character in text:
            script = unicodedata.name(character, "").partition(" ")[0]
            if script not in ("LATIN", "GREEK", "COMBINING", "DIGIT", "LOW", "APOSTROPHE"):
                advice = "names are made of Latin and Greek letters, digits and `_`"
                raise error(f"a name cannot hold the {character_name(character)}", span, help=advice)
        if not (text[0].isalpha() or text[0] == "_"):
            raise error("a name starts with a letter", span)
    return Token(RESERVED.get(text, "NAME"), text, span)


def _subscript(text: str, span: Span) -> Token:
    # Unicode has no capital subscripts.
    plain = unicodedata.normalize("NFKC", text.replace("ₜ", "T")).removeprefix("_")
    if plain not in SUBSCRIPTS:
        advice = "write `[A]_1`, `[A]_2`, `[A]_T` or `[A]_G`; an index is `A[i]`"
        raise error(f"the subscript `{text}` names no group", span, help=advice)
    return Token("SUBSCRIPT", SUBSCRIPTS[plain], span)


def _number(text: str, span: Span) -> Token:
    if re.fullmatch("[0-9]+(_[0-9]+)*", text):
        return Token("NUMBER", text.replace("_", ""), span)
    if re.fullmatch("0[xX][0-9a-fA-F]+", text):
        if len(text) % 2:
            advice = "`0x...` is Bytes, with two digits to a byte; a number is written in decimal"
            raise error("these bytes have an odd number of hexadecimal digits", span, help=advice)
        return Token("STRING", text, span, bytes.fromhex(text[2:]))
    if "." in text:
        raise error("numbers are whole", span, help="a fraction in Zr is written `1 / 2`")
    if text.startswith(("0x", "0X")):
        raise error("`0x` must be followed by hexadecimal digits alone", span)
    raise error("this is neither a number nor a name", span, help="a product needs its sign: `2 * x`")


def _string(text: str, span: Span) -> Token:
    return Token("STRING", text, span, b"".join(data for data, _ in _pieces(span)))


def span_in_literal(span: Span, offset: int) -> Span:
    """What spells byte `offset` of a string, or its closing quote; all of `span` if that is no string."""
    found = _TOKEN.fullmatch(span.text)
    if not found or found.lastgroup != "string":
        return span
    for data, where in _pieces(span):
        if offset < len(data):
            plain = len(data) == len(where.text)
            return Span(span.source, where.start + offset, where.start + offset + 1) if plain else where
        offset -= len(data)
    return Span(span.source, span.end - 1, span.end)


def _pieces(span: Span) -> Iterator[tuple[bytes, Span]]:
    """The bytes of each escape, run of ASCII or other character in a string."""
    for piece in re.finditer(r"\\x[0-9a-fA-F]{2}|\\.|[ -\[\]-~]+|.", span.text[1:-1]):
        part = piece[0]
        where = Span(span.source, span.start + 1 + piece.start(), span.start + 1 + piece.end())
        if part[0] != "\\":
            if not part.isascii() and unicodedata.category(part) in ("Zs", "Cf"):
                escaped = "".join(f"\\x{byte:02x}" for byte in part.encode())
                advice = f"retype it; if these bytes are meant, write `{escaped}`"
                raise error(f"this string holds the invisible {character_name(part)}", where, help=advice)
            yield part.encode(), where
        elif len(part) == 4:
            yield bytes.fromhex(part[2:]), where
        elif part[1] in _ESCAPES:
            yield _ESCAPES[part[1]].encode(), where
        else:
            advice = r"the escapes are \", \\, \n, \r, \t, and \x with two hexadecimal digits"
            raise error("this is not an escape", where, help=advice)


def _unclosed(text: str, span: Span) -> Token:
    raise error("this string is never closed", span, help='end it with `"` on the same line')


def _symbol(text: str, span: Span) -> Token:
    standard = PASTED.get(text, text)
    if kind := SYMBOLS.get(standard) or RESERVED.get(standard):
        return Token(kind, standard, span)
    plain = unicodedata.normalize("NFKC", text)
    advice = _ADVICE.get(text, f"write `{plain}`" if plain in SYMBOLS else "")
    shown = f"`{text}`" if text.isascii() else f"the {character_name(text)}"
    raise error(f"{shown} has no meaning in a spec", span, help=advice)


_READERS = {
    "newline": lambda text, span: Token("_NEWLINE", text, span),
    "comment": lambda text, span: Token("COMMENT", text, span),
    "subscript": _subscript,
    "number": _number,
    "word": _word,
    "string": _string,
    "unclosed": _unclosed,
    "symbol": _symbol,
}
