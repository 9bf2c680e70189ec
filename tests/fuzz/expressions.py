"""Random expressions of a given type, as text. They lean towards the shapes that the laws match."""

import re
from contextlib import contextmanager

from fuzz.vocabulary import (
    EITHER,
    GROUPS,
    LEFT,
    NAMES,
    POINTS,
    RIGHT,
    SEED,
    STRINGS,
    WORD,
    Collection,
    Record,
    Scope,
    always_public,
    fits,
    list_of,
    map_of,
    set_of,
)

# In a form, <T> is a new expression of type T; <T=x> is one that stands wherever <T=x> does; <T!> is a
# public one; and `@` is the wanted type. A form under a weight of RISKY may well fail.
RISKY = None
_HOLE = re.compile(r"<([A-Za-z@][\w\[\]]*|@)(!?)(=\w)?>")
_ALIASES = {
    "L": LEFT,
    "R": RIGHT,
    "Names": set_of("Bytes"),
    "Points": set_of("Int"),
    "Scalars": list_of("Zr"),
    "Lefts": list_of(LEFT),
    "Rights": list_of(RIGHT),
    "Ints": list_of("Int"),
}

_IN_ANY_GROUP = [
    (10, "<@> * <@>"),
    (4, "<@> / <@>"),
    (10, "<@>^<Zr>"),
    (2, "<@>^-<Zr>"),
    (2, "<@=a>^<Zr> * <@> / <@=a>^<Zr>"),
    (2, "<@>^<Zr=x> * <@>^<Zr=x>"),
    (2, "(<@> / <@>^<Zr>)^<Zr>"),
    (1, "<@>^-1"),
]
_ADDITIVE = [(1, "<@> + <@>"), (1, "-<@> - <Zr> * <@>")]
_FORMS = {
    **dict.fromkeys(POINTS, _IN_ANY_GROUP + _ADDITIVE),
    "GT": [
        *_IN_ANY_GROUP,
        (16, "e(<L>, <R>)"),
        (6, "e(<R>, <L>)^<Zr>"),
        (4, "e(<L>, <R=k>) * e(<R=k>, <L>)"),
        (4, "e(<L=k>, <R>)^<Zr> / e(<L=k>, <R>)"),
        (3, "e(<L>^<Zr>, <R>^<Zr>)"),
    ],
    "Zr": [
        (4, "<Zr> + <Zr>"),
        (3, "<Zr> - <Zr>"),
        (4, "<Zr> * <Zr>"),
        (2, "-<Zr>"),
        (2, "<Zr> / (<Zr> + 77)"),
        (1, "<Zr>^3"),
        (1, "(<Zr> + 77)^<Int>"),
        (2, "Zr(<Int>)"),
        (0.5, "Zr(<Bytes>)"),
        (0.5, "nonzero_scalar(<Bytes> ++ <Bytes[32]>)"),
        (1, "sum(<Scalars>)"),
        (1, "prod(<Scalars>)"),
        (1, "bits(<Bytes[2]>)[3]"),
        (0.5, "decode(Zr, encode(<Zr>))"),
        (0.5, "decode(Zr, [<Bytes[32]>, <Bytes[32]>, <Bytes[32]> >> 3])"),
        (RISKY, "1 / <Zr>"),
        (RISKY, "1 / (<Zr=x> - <Zr=x>)"),
        (RISKY, "decode(Zr, <Bytes[32]>)"),
    ],
    "Int": [
        (2, "<Int> + <Int>"),
        (2, "<Int> - <Int>"),
        (1, "<Int> * <Int>"),
        (1, "<Int> // -2"),
        (1, "<Int> % 3"),
        (1, "(<Int> << 2) >> <Int> % 3"),
        (1, "min(<Int>, <Int>, 2)"),
        (1, "max(<Ints> ++ [1])"),
        (1, "sum(<Ints>)"),
        (1, "len(<Bytes>)"),
        (1, "len(<Names>)"),
        (1, "columns(<Policy>)"),
        (RISKY, "<Int> // <Int> + <Int> % <Int>"),
        (RISKY, "(<Int> + 9223372036854775806) % 3"),
        (RISKY, "min(<Points>)"),
    ],
    "Bool": [
        (3, "<Int> < <Int>"),
        (1, "<Int> >= <Int>"),
        (2, "<Zr> != <Zr>"),
        (3, "<GT> == <GT>"),
        (1, "<L> == <L>"),
        (2, "<Bool> and <Bool>"),
        (2, "<Bool> or <Bool>"),
        (1, "not <Bool>"),
        (1, "<Bytes> <= <Bytes>"),
        (1, "<Bytes!> in <Names>"),
        (1, "<Int> not in <Points>"),
    ],
    "Bytes": [
        (2, "<Bytes> ++ <Bytes>"),
        (1, "<Bytes[32]>[3:9]"),
        (1, "<Bytes=b> xor <Bytes=b>"),
        (1, "encode(<Zr>)"),
        (1, "encode(<L>)"),
        (0.5, "encode(<R> * identity(G2))"),
        (0.5, "encode(<GT>)"),
        (0.5, "encode_uncompressed(<L>)"),
        (0.5, "encode(decode_uncompressed(G2, encode_uncompressed(<R> * identity(G2))))"),
        (0.5, "shake256(<Bytes>, <Int> % 200)"),
        (0.5, "hkdf(<Bytes>, <Bytes>, <Bytes>, <Int> % 70)"),
        (RISKY, "shake256(<Bytes>, len(range(<Int> % 9)) - 1)"),  # A constant -1 would not compile.
        (1, "seal(<Bytes[32]>, <Bytes>)"),
        (2, "open(<Bytes[32]=k>, seal(<Bytes[32]=k>, <Bytes>))"),
        (RISKY, "open(<Bytes[32]>, seal(<Bytes[32]>, <Bytes>))"),
        (RISKY, "(<Bytes> ++ be(1, max(1, <Int> % 3)))[<Int>:]"),
    ],
    SEED: [
        (3, "sha256(<Bytes>)"),
        (1, "sha512(<Bytes>)[9:41]"),
        (0.5, "keccak256(<Bytes>)"),
        (0.5, "sm3(<Bytes>)"),
        (0.5, "hmac(<Bytes>, <Bytes>)"),
        (0.5, "shake256(<Bytes>, 32)"),
        (1, "<@> xor <@>"),
    ],
    WORD: [(1, "be(<Int> % 999, 2)"), (1, "<@> xor <@>"), (1, "<@> << <Int> % 19"), (RISKY, "le(<Int>, 2)")],
    "Policy": [(1, 'threshold(1, <Names> ++ {"other"})'), (RISKY, "threshold(<Int>, <Names>)")],
    set_of("Bytes"): [(1, "attributes(<Int> % 4)"), (1, "expand(<@>)"), (RISKY, "<@> ++ <@>")],
    set_of("Int"): [(2, "0..<Int> % 3"), (1, "keys(<Scalars>)"), (RISKY, "take(<Int>, <@>)")],
    list_of("Int"): [(2, "range(<Int> % 4)"), (1, "occurrence(<Policy>)")],
    list_of("Zr"): [(1, "bits(<Bytes[2]>)[5:8]"), (1, "polynomial(<@>)"), (1, "quotient(<@>, [<Zr>])")],
    map_of("Int", "Zr"): [
        (3, "recover(<Policy>, attributes(3))"),
        (1, "lagrange(<Points>)"),
        (1, "matrix(<Policy>)[0]"),
        (RISKY, "recover(<Policy>, <Names>)"),
    ],
}
_SECRET_FORMS = {list_of("Zr"): [(3, "share(<Policy>, <Zr>)")]}
_LIST_FORMS = [(1, "<@> ++ <@>"), (0.5, "<@>[0:0]"), (RISKY, "<@>[1:]")]

_TRUTHS = [
    (3, "e(<L=a>^<Zr=x>, <R=b>) == e(<L=a>, <R=b>^<Zr=x>)"),
    (3, "e(<L=a> * <L=c>, <R=b>) == e(<L=a>, <R=b>) * e(<R=b>, <L=c>)"),
    (2, "e(<L=a>, <R=b> / <R=c>) * e(<L=a>, <R=c>) == e(<L=a>, <R=b>)"),
    (2, "<GT=a> * <GT=b> == <GT=b> * <GT=a>"),
    (1, "<GT=a> / <GT=a> == identity(GT)"),
    (1, "<L=a>^2 == <L=a> * <L=a>"),
    (1, "<R=a>^<Zr=x> / <R=a> == <R=a>^(<Zr=x> - 1)"),
    (1, "<Zr> != 77"),
    (RISKY, "<GT> == <GT>"),
    (RISKY, "e(<L>, <R=k>) == e(<L>, <R=k>)"),
    (RISKY, "<Bool>"),
    # These two are false, yet their product is true.
    (RISKY, "<GT=a> == <GT=b> and <GT=b> == <GT=a>"),
]

_LITERALS = {
    "Zr": ["Zr(0)", "Zr(1)", "Zr(1)", "Zr(-1)", "Zr(2)", "Zr(-5)", "18446744073709551629", "(2^200 + 1)"],
    "Int": ["0", "1", "1", "2", "3", "(-1)", "size"],
    "Bool": ["true", "true", "false"],
    "Bytes": STRINGS,
    SEED: ['sha256("")', "0x" + "f1" * 32],
    WORD: ['"*/"', "0x00ff", "0xA5C3"],
    "Policy": ["threshold(1, attributes(1))", "threshold(2, attributes(3))"],
}


class Expressions:
    def __init__(self, rng):
        self.rng = rng
        self.sides = rng.choice(["symmetric", "named", "mixed", "mixed"])
        self.risk = rng.choice([0.03, 0.1, 0.3])
        self.records, self.hashes, self.helpers = [], [], []
        self.begin()

    def begin(self):
        """Starts on another body, or the fields of another record."""
        self.scope, self.numbered = Scope(), 0
        self.unused = self.rng.sample(NAMES, self.rng.choice([0, 4, 12]))

    def name(self):
        self.numbered += 1
        return self.unused.pop() if self.unused and self.chance(0.6) else f"v{self.numbered}"

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, weighted):
        weights = [self.risk if weight is RISKY else weight for weight, _ in weighted]
        return self.rng.choices([choice for _, choice in weighted], weights)[0]

    def type(self, stored=False, depth=2):
        """Only what is `stored`, in a record or by a helper, can be in both groups."""
        either = 6 if stored and self.sides != "named" else 0
        plain = [(8, LEFT), (6, RIGHT), (either, EITHER), (7, "GT"), (8, "Zr"), (1, "Int"), (1, "Bool")]
        rare = [(1, each) for each in ("Bytes", SEED, WORD, "Policy", set_of("Bytes"), set_of("Int"))]
        deep = [(7, "List"), (3, "Map")] if depth else []
        chosen = self.pick([*plain, *rare, *deep, *((1, record) for record in self.records)])
        if chosen in ("List", "Map"):
            key = "Int" if chosen == "List" else self.rng.choice(["Int", "Bytes"])
            return Collection(chosen, key, self.type(stored, depth - 1))
        return chosen

    def spelt(self, type):
        if isinstance(type, Collection):
            parts = [type.key] * (type.kind == "Map") + [self.spelt(type.item)]
            return f"{type.kind}[{', '.join(parts)}]"
        if type in POINTS:
            hidden = (
                type == EITHER or self.sides == "symmetric" or (self.sides == "mixed" and self.chance(0.7))
            )
            return "G" if hidden else "G1" if type == LEFT else "G2"
        return type.name if isinstance(type, Record) else type

    def of(self, type, depth, public=False):
        """An operand: it binds as tightly as a name."""
        public = public or always_public(type)
        known = self.scope.find(type, public)
        if depth <= 0 or (known and self.chance(0.25)):
            if self.scope.keys and self.chance(0.4) and (item := self._item(type, public)):
                return item
            if known and self.chance(0.93):
                return self.rng.choice(known[-3:] if self.chance(0.4) else known)
            return self._literal(type, public)
        text = f"({self._compound(type, depth - 1, public)})"
        if len(text) < 80 and not isinstance(type, Record):
            self.scope.add(text, type, public)
        return text

    def truth(self, depth, public=False):
        """A condition that usually holds."""
        text = self.fill(self.pick(_TRUTHS), None, depth, public)
        return f"{text} and {self.truth(depth, public)}" if self.chance(0.2) else text

    def fill(self, form, wanted, depth, public):
        repeated = {}

        def operand(hole):
            type = wanted if hole[1] == "@" else _ALIASES.get(hole[1], hole[1])
            if not hole[3] or hole[0] not in repeated:
                repeated[hole[0]] = self.of(type, depth - self.chance(0.4), public or bool(hole[2]))
            return repeated[hole[0]]

        return _HOLE.sub(operand, form)

    def call(self, routine, depth, public=False):
        arguments = [self.of(each.type, depth, public or each.public) for each in routine.parameters]
        return f"{routine.name}({', '.join(arguments)})"

    def helper_call(self, helper, depth):
        text = self.call(helper, depth)
        return f"{text} using {self.of(SEED, 0)}" if self.chance(0.25) else text

    @contextmanager
    def loop(self, public=False, like=None):
        """Gives a `for` clause, whose names hold inside. It makes a collection `like` the one given."""
        sources = [
            each
            for each in self.scope.known
            if isinstance(each.type, Collection)
            and (each.public or not public)
            and (
                like is None
                or (each.type.key == like.key and (like.kind == "Map" or each.type.kind == "List"))
            )
        ]
        if sources and self.chance(0.75):
            text, type, public = self.rng.choice(sources)
        else:
            options = [list_of("Int"), list_of("Zr"), set_of("Int"), set_of("Bytes"), map_of("Int", "Zr")]
            options = [each for each in options if like is None or each.key == like.key]
            type = self.rng.choice(options[:2] if like and like.kind == "List" else options)
            text = self.of(type, 1, public)
        if type.kind == "List" and like is None and self.chance(0.1):
            text, type, public = self.of("Policy", 0), list_of("Bytes"), True
        outer, self.scope = self.scope, self.scope.inner()
        key, item = self.name(), self.name()
        self.scope.add(key, type.key, True)
        self.scope.add(item, type.item, public)
        self.scope.keys.append((key, type.key))
        must_filter = like and like.kind == "Map" and type.kind == "List"
        filtered = must_filter or (not (like and like.kind == "List") and self.chance(0.2))
        yield f"for {key}, {item} in {text}" + (f" if {self.of('Bool', 1, True)}" if filtered else "")
        self.scope = outer

    def _literal(self, type, public):
        if type in GROUPS:
            return f"{self.pick([(3, 'generator'), (1, 'identity')])}({self.spelt(type)})"
        if isinstance(type, Collection | Record):
            return self._listed(type, 0, public)
        return self.rng.choice(_LITERALS[type])

    def _listed(self, type, depth, public):
        if isinstance(type, Record):
            fields = (f"{name}: {self.of(held, depth, public)}" for name, held in type.fields)
            return f"({type.name} {{ {', '.join(fields)} }})"
        items = [self.of(type.item, depth, public) for _ in range(self.pick([(1, 1), (1, 2), (2, 3)]))]
        if type.kind == "Map":
            keys = [str(i) if type.key == "Int" else f'"attribute{i}"' for i in range(len(items))]
            items = [f"{key}: {item}" for key, item in reversed(list(zip(keys, items, strict=True)))]
        return f"[{', '.join(items)}]" if type.kind == "List" else f"{{{', '.join(items)}}}"

    def _item(self, type, public):
        """Of a collection in scope, under the key of a loop if there is one."""
        options = []
        for text, held, known_public in self.scope.known:
            if isinstance(held, Collection) and held.kind != "Set" and (known_public or not public):
                keys = [key for key, kind in self.scope.keys if kind == held.key]
                key = self.rng.choice(keys) if keys else "0" if held.key == "Int" else '"attribute0"'
                inside = Scope()
                inside.add(f"{text}[{key}]", held.item, True)
                options += [(text, key, found) for found in inside.find(type, False)]
        if not options:
            return None
        text, key, found = self.rng.choice(options)
        if self.chance(self.risk + 0.2 * bool(self.scope.keys)):
            return found
        return f"({found} if {key} in keys({text}) else {self._literal(type, public)})"

    def _compound(self, type, depth, public):
        forms = _FORMS.get(type, []) + ([] if public else _SECRET_FORMS.get(type, []))
        hashes = [each for each in self.hashes if fits(each.results[0], type)]
        helpers = [each for each in self.helpers if len(each.results) == 1 and fits(each.results[0], type)]
        collection = isinstance(type, Collection)
        if collection and type.kind == "List":
            forms = forms + _LIST_FORMS
        way = self.pick(
            [
                (20 * bool(forms), "form"),
                (3 * bool(hashes), "hash"),
                (4 * bool(helpers and not public), "helper"),
                ((6 if type in GROUPS else 1) * (type in (*GROUPS, "Zr", "Int")), "fold"),
                (30 * (collection and type.kind != "Set"), "collect"),
                (5 * isinstance(type, Collection | Record), "list"),
                (1, "if"),
                (0.8 * (type in (*GROUPS, "Zr", "Bool", SEED, WORD)) or RISKY, "select"),
                ((3 if public else 0.7) * (not always_public(type)), "reveal"),
                (1, "item"),
                (1.5 * (type == "Bool"), "compare"),
                (0.4 * (type in (LEFT, RIGHT, "GT")), "decode"),
            ]
        )
        match way:
            case "form":
                return self.fill(self.pick(forms), type, depth, public)
            case "hash":
                return self.call(self.rng.choice(hashes), depth - 1, public)
            case "helper":
                return self.helper_call(self.rng.choice(helpers), depth - 1)
            case "fold":
                return self._fold(type, depth, public)
            case "collect":
                with self.loop(public, type) as clause:
                    return f"[{self.of(type.item, depth + 1, public)} {clause}]"
            case "list":
                return self._listed(type, depth, public)
            case "if":
                return self.fill("<@> if <Bool!> else <@>", type, depth, public)
            case "select":
                other = "<@>" if type != "Bytes" else "<@=a>"
                return self.fill(f"select(<Bool>, <@=a>, {other})", type, depth, public)
            case "reveal":
                return f"reveal({self.of(type, depth)})"
            case "compare":
                return self.fill("<@=a> == " + self.rng.choice(["<@=a>", "<@>"]), self.type(), depth, public)
            case "decode":
                group = {LEFT: "G1" if self.sides == "named" else "G", RIGHT: "G2", "GT": "GT"}[type]
                return f"decode({group}, encode({self.of(type, depth, public)} * identity({group})))"
        return self._item(type, public) or self.of(type, depth, public)

    def _fold(self, type, depth, public):
        name = "prod" if type == "GT" else "sum" if type == "Int" else self.rng.choice(["prod", "sum"])
        with self.loop(public) as clause:
            if self.chance(0.15):
                with self.loop(public) as second:
                    return f"{name}({self.of(type, depth, public)} {clause} {second})"
            return f"{name}({self.of(type, max(1, depth), public)} {clause})"
