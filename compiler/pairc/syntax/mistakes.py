"""Says in the author's words why a token cannot stand where it does."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import pairwise, takewhile

from pairc.ir.diagnostics import SpecError, error
from pairc.ir.source import Span
from pairc.syntax.layout import FIELD_MARKS, MOVES, OPENING_WORDS, OPERATORS
from pairc.syntax.tokens import RESERVED, Token

_VALUE_STARTS = ("NAME", "NUMBER", "STRING", "TRUTH")
_WANTED = {
    "NUMBER": "a value",
    "NAME": "a name",
    "STRING": "a string",
    "GAME": "`game`",
    "ELSE": "`else`",
    "BEGIN": "`{`",
    "ARROW": "`->` and the type of the result",
    "RPAR": "`)`",
    "RSQB": "`]`",
    "RBRACE": "`}`",
    "_NEWLINE": "the end of the line",
    "$END": "the end of the line",
    "LPAR": "`(`",
    "IN": "`in`",
    "EQUALS": "`=`",
}


def unexpected(tokens: Sequence[Token], at: int, expected: Collection[str]) -> SpecError:
    """`tokens` are those of one declaration, and `at` may be their end."""
    if at == 0:
        return _not_a_declaration(tokens[0])
    previous = tokens[at - 1]
    wanted = next((text for kind, text in _WANTED.items() if kind in expected), "something else")
    if previous.type in ("ARROW", "DRAW") or (previous.type == "COLON" and tokens[0].type == "KIND"):
        wanted = "a type"
    if "DRAW" in expected and "EQUALS" not in expected:
        wanted = "`<-` and the type to forge"
    if at == len(tokens) or tokens[at].type == "_NEWLINE":
        end = Span(previous.span.source, previous.span.end, previous.span.end + 1)
        return error(f"expected {wanted} before the end of the line", end)
    token = tokens[at]
    if previous.type in ("_NEWLINE", "BEGIN") and "RETURN" in expected:
        return _not_a_statement(token, tokens[at + 1 : at + 2])
    for word in (token, previous):
        if word.span.text in RESERVED and _used_as_name(word, token, previous, expected):
            advice = f"choose another, such as `{word.value}_`"
            return error(f"`{word.value}` is a reserved word, and cannot be a name", word.span, help=advice)
    found = {"STRING": "a string", "NUMBER": "a number"}.get(token.type, f"`{token.span.text}`")
    starts_line = tokens[at - 2].type in ("_NEWLINE", "BEGIN")
    advice = _advice(token, previous, starts_line, expected)
    if token.type in ("EQUALS", "COLON") and _innermost_call(tokens[:at]) in ("fold", "scan"):
        advice = "a state is one name without a type, as in `v = Zr(0)`; several values make a record"
    bracketed = _since_open_bracket(tokens[: at + 1])
    if token.type == "COLON" and bracketed.count("COLON") == 2:
        advice = "a slice has no step: `a[::2]` is `[a[2 * i] for i in range((len(a) + 1) // 2)]`"
    if token.type in ("COLON", "_COMMA") and {"COLON", "_COMMA"} <= set(bracketed):
        advice = "a slice takes whole rows, as in `A[:k]`, and a column is `transpose(A)[j]`"
    if tokens[0].type == "HASH" and token.type == "COLON":
        advice = "a hash lists types without names, as in `hash H(Bytes, GT) -> Zr`"
    return error(f"expected {wanted}, but found {found}", token.span, help=advice)


def _innermost_call(tokens: Sequence[Token]) -> str:
    """The word before the last `(` that is still open."""
    callees = [""]
    for before, token in pairwise(tokens):
        if token.type == "LPAR":
            callees.append(before.value)
        elif token.type == "RPAR" and callees[1:]:
            callees.pop()
    return callees[-1]


def _since_open_bracket(tokens: Sequence[Token]) -> list[str]:
    """The kinds of the tokens after the last `[`, if it is still open."""
    kinds = list(takewhile(lambda kind: kind != "LSQB", (token.type for token in reversed(tokens))))
    return kinds if len(kinds) < len(tokens) and "RSQB" not in kinds else []


def _used_as_name(word: Token, token: Token, previous: Token, expected: Collection[str]) -> bool:
    if word is previous:
        return token.type in ("EQUALS", "DRAW") and previous.type != "TRUTH"
    return "NAME" in expected and "NUMBER" not in expected and previous.type != "NAME"


def _advice(token: Token, previous: Token, starts_line: bool, expected: Collection[str]) -> str:
    if previous.type == "NAME" and starts_line and token.type in _VALUE_STARTS:
        if previous.value in MOVES:
            return f"`{previous.value}` is for games: write `game` in place of `test`"
        if close := get_close_matches(previous.value, ["require", "return", "assert", *MOVES], 1):
            return f"did you mean `{close[0]}`?"
        if previous.value in ("let", "var", "const"):
            return "a binding is written `x = ...`"
    if previous.value in FIELD_MARKS and token.type == "NAME":
        return (
            f"`{previous.value}` stands before the type of a record's field, as in `A: {previous.value} G1`"
        )
    if token.type == "SUBSCRIPT":
        return "a subscript follows brackets of its own, as in `[A[i]]_1`, and a product needs its `@` or `*`"
    if token.type == "CARET" and "FOR" in expected and "TIMES" not in expected:
        return "a vector is sampled by `s <- Zr[k]`, and a matrix by `A <- Zr[m, n]`"
    if token.type == "EQUALS":
        return "to compare two values, write `==`"
    if token.type == "DRAW":
        return "a sample is a statement of its own, `x <- Zr`; to compare with a negative, write `x < -1`"
    if token.type == "COLON" and starts_line:
        return "a binding has no type of its own: write `x = ...`"
    if token.type in _VALUE_STARTS and "TIMES" in expected:
        return "an operator or a comma may be missing before it"
    if previous.type == "DRAW" or (token.type in OPERATORS and "FOR" in expected):
        return "`<-` takes a type, as in `x <- Zr`"
    return ""


def _not_a_statement(token: Token, after: Sequence[Token]) -> SpecError:
    if token.span.text in RESERVED and after and after[0].type in ("EQUALS", "DRAW", "_COMMA"):
        return error(f"`{token.value}` is a reserved word, and cannot be a name", token.span)
    advice = "to continue a statement, put the operator at the end of the line before"
    if token.type == "IF":
        advice = "choose a value with `a if condition else b`, or fail with `require condition`"
    elif token.type == "FOR":
        advice = "`for` follows what it repeats, on the same line: `require ... for x in xs`"
    return error(f"a statement cannot start with `{token.span.text}`", token.span, help=advice)


def _not_a_declaration(token: Token) -> SpecError:
    advice = "a spec is made of `scheme`, `hash`, record, `algorithm`, `function`, `test` and `game`"
    if close := get_close_matches(token.value.lower(), OPENING_WORDS, 1):
        advice = f"did you mean `{close[0]}`?"
    elif token.value == "//":
        advice = "a comment starts with `#`"
    found = {"STRING": "a string", "NUMBER": "a number"}.get(token.type, f"`{token.span.text}`")
    return error(f"a declaration cannot start with {found}", token.span, help=advice)
