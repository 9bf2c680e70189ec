"""A class for each record of a spec."""

import hmac
import io
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any, ClassVar, Self

from pairc import errors
from pairc.binding.calls import Call, Parameters
from pairc.binding.description import RecordDescription
from pairc.binding.headers import check_header
from pairc.binding.library import POINTER, Library, ffi
from pairc.binding.plans import Plan
from pairc.binding.values import Codec, Codecs, Kept, buffer_of, mistyped, natural
from pairc.ir.names import ascii_name
from pairc.ir.types import BOOL, BYTES, Set


class RecordClass(type):
    """Pickle would look for a class of plain `type` in a module that it can import."""


class Record(metaclass=RecordClass):
    """A record of a spec. Its value never changes, and threads may share it."""

    __slots__ = ("__weakref__", "_handle")
    _handle: Any
    _library: ClassVar[Library]
    _record: ClassVar[RecordDescription]
    _title: ClassVar[str]
    _parameters: ClassVar[Parameters]
    _new: ClassVar[Call]

    def __new__(cls, /, *fields: Any, **named: Any) -> Self:
        return cls._holding(cls._new.consume(cls._parameters.bind(fields, named))[0]._handle)

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview, *, raw: bool = False) -> Self:
        """Checks the header, unless `raw` says that there is none, and every length, range and subgroup."""
        return cls._checked(buffer_of(data, f"`data` of {cls._title}.from_bytes"), raw, cls._title)

    @classmethod
    def from_bytes_many(
        cls, encodings: Iterable[bytes | bytearray | memoryview], *, raw: bool = False
    ) -> list[Self]:
        """As `from_bytes` of each, but all their elements are checked in one batch, which is faster."""
        where = f"`encodings` of {cls._title}.from_bytes_many"
        if isinstance(encodings, str | bytes | bytearray | memoryview) or not isinstance(encodings, Iterable):
            raise mistyped(where, "a list of bytes", encodings)
        views = [buffer_of(each, f"item {index} of {where}") for index, each in enumerate(encodings)]
        decode = cls._function("decode_many_raw" if raw else "decode_many", POINTER, POINTER, "size_t")
        out = ffi.new("void *[]", len(views))
        with ExitStack() as held:
            items = [(held.enter_context(ffi.from_buffer(view)), len(view)) for view in views]
            status = decode(out, ffi.new("pairc_bytes[]", items), len(views))
        # A batch does not tell which record it refused.
        for index, view in enumerate(views if status else ()):
            cls._checked(view, raw, f"{cls._title}, item {index}")
        cls._library.check(status, cls._title)
        return [cls._holding(cls._library.own(pointer)) for pointer in out]

    def to_bytes(self, *, raw: bool = False) -> bytes:
        """As `bytes(self)`. With `raw`, it leaves out the 16-byte header."""
        size = self._size(raw)
        encode = self._function("encode_raw" if raw else "encode", POINTER, "size_t", POINTER)
        # BytesIO hands its buffer over, where `bytes(bytearray)` would copy it.
        stream = io.BytesIO(bytes(size))
        with stream.getbuffer() as view, ffi.from_buffer(view) as target:
            self._library.check(encode(target, size, self._handle), self._title)
        return stream.getvalue()

    def __bytes__(self) -> bytes:
        return self.to_bytes()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return NotImplemented
        return self._record.header == other._record.header and hmac.compare_digest(bytes(self), bytes(other))

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __repr__(self) -> str:
        return f"<{self._title}: {'secret' if self._record.secret else f'{self._size(False)} bytes'}>"

    def __copy__(self) -> Self:
        return self._holding(self._handle)

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    @classmethod
    def _function(cls, name: str, *parameters: str, result: str = "int") -> Any:
        return cls._library.function(f"{cls._record.symbol}_{name}", parameters, result)

    @classmethod
    def _holding(cls, handle: Any) -> Self:
        record = object.__new__(cls)
        record._handle = handle
        return record

    @classmethod
    def _checked(cls, data: memoryview, raw: bool, subject: str) -> Self:
        try:
            return cls._decode(data, raw, subject)
        except errors.WrongFormat as problem:
            raise errors.WrongFormat(f"{problem}; for bytes without a header, pass raw=True") from None

    @classmethod
    def _decode(cls, data: memoryview, raw: bool, subject: str) -> Self:
        if not raw:
            check_header(cls._library.description, cls._record, data, subject)
        decode, out = (
            cls._function("decode_raw" if raw else "decode", POINTER, POINTER, "size_t"),
            ffi.new("void **"),
        )
        with ffi.from_buffer(data) as source:
            cls._library.check(decode(out, source, len(data)), subject)
        return cls._holding(cls._library.own(out[0]))

    @classmethod
    def _copy_of(cls, pointer: Any) -> Any:
        out = ffi.new("void **")
        cls._library.check(cls._function("copy", POINTER, POINTER)(out, pointer), cls._title)
        return cls._library.own(out[0])

    def _size(self, raw: bool) -> int:
        return int(
            self._function("encoded_size_raw" if raw else "encoded_size", POINTER, result="size_t")(
                self._handle
            )
        )


class Key(Record):
    __slots__ = ()

    def prepare(
        self,
        budget: int | None = None,
        *,
        attributes: Iterable[str | bytes] = (),
        policy: str | None = None,
        rows: int = 0,
    ) -> Self:
        """Makes later calls faster, within `budget` bytes or the default budget. Returns this key.

        It also hashes the `attributes`, the names in the `policy` and the numbers of so many `rows`,
        where an algorithm that takes this key would. Other names still work, at the usual speed.
        """
        library, subject = self._library, f"{self._title}.prepare"
        budget = (
            library.description.default_budget
            if budget is None
            else natural(budget, f"`budget` of {subject}")
        )
        places, kept = [f"`{name}` of {subject}" for name in ("rows", "attributes", "policy")], Kept()
        plan = Plan(Codecs(library), places).lower((rows, attributes, policy), kept, subject)
        # C lets no thread use a key that is being prepared. So a copy is prepared and then takes the
        # place of the original, which lives on for as long as a call or a token holds it.
        handle = self._copy_of(self._handle)
        library.check(
            self._function("prepare_for", POINTER, POINTER, "size_t")(handle, plan, budget), self._title
        )
        self._handle = handle
        return self


class PolicyHolder(Record):
    __slots__ = ()
    _satisfied_by: ClassVar[Call]

    def satisfied_by(self, attributes: Any) -> bool:
        """Whether a set of attributes satisfies the policy in this record. It needs no key."""
        return bool(self._satisfied_by.consume([self, attributes])[0])


class RecordCodec(Codec):
    def __init__(self, library: Library, kind: type[Record]) -> None:
        super().__init__(library)
        self.kind = kind

    def native(self, value: Any, where: str) -> Record:
        """The value as a record of this library."""
        wanted = self.kind
        if not isinstance(value, Record):
            hint = f" (see {wanted.__name__}.from_bytes)" if isinstance(value, bytes | bytearray) else ""
            raise mistyped(where, wanted._title + hint, value)
        if value._record is wanted._record:
            return value
        if value._record.header == wanted._record.header:
            # Another build of the same scheme stores the same bytes, but may lay its memory out otherwise.
            return wanted.from_bytes(bytes(value))
        ours, theirs = (each._library.description.curve for each in (wanted, value))
        if value._title != wanted._title:
            raise TypeError(f"{where} must be {wanted._title}, not {value._title}")
        if ours != theirs:
            raise TypeError(f"{where} must be {wanted._title} on {ours}, not on {theirs}")
        raise TypeError(f"{where} is the {wanted._title} of another version of the spec")

    def lower(self, value: Any, kept: Kept, where: str) -> Any:
        handle = self.native(value, where)._handle
        kept.append(handle)
        return handle

    def lift(self, item: Any) -> Record:
        return self.kind._holding(self.kind._copy_of(item))

    def result(self, claimed: Any) -> Record:
        return self.kind._holding(claimed)


_RESERVED = frozenset({*dir(Key), *dir(PolicyHolder), *Record.__annotations__, *PolicyHolder.__annotations__})


def record_class(name: str, record: RecordDescription, codecs: Codecs) -> type[Record]:
    """It also adds the record's codec."""
    library, scheme = codecs.library, codecs.library.description.name
    bases = [base for base, has in ((Key, record.kind == "key"), (PolicyHolder, record.holds_policy)) if has]
    declared = (
        "record" if record.kind == "part" else f"{'secret' if record.secret else 'public'} {record.kind}"
    )
    title = f"{scheme}.{record.name}"
    parameters = Parameters(title, record.fields, name, reserved=_RESERVED)
    members = {
        "__slots__": (),
        "__module__": scheme,
        "__doc__": f"{declared} {record.name}\n\n{record.comment}".strip(),
        "__signature__": parameters.signature,
        "_library": library,
        "_record": record,
        "_title": title,
        "_parameters": parameters,
    }
    kind: Any = RecordClass(name, tuple(bases) or (Record,), members)
    own = codecs.records[record.name] = RecordCodec(library, kind)
    fields = [codecs.of(type) for _, type in record.fields]
    kind._new = Call(
        library, f"{record.symbol}_new", title, list(zip(parameters.places(), fields, strict=True)), [own]
    )
    if record.holds_policy:
        subject = f"{title}.satisfied_by"
        inputs = [("self", own), (f"`attributes` of {subject}", codecs.of(Set(BYTES), attributes=True))]
        kind._satisfied_by = Call(
            library, f"{record.symbol}_satisfied_by", subject, inputs, [codecs.of(BOOL)]
        )

    for (field, held), codec, names in zip(record.fields, fields, parameters.spellings, strict=True):
        get = Call(library, f"{record.symbol}_get_{ascii_name(field)}", title, [("self", own)], [codec])
        for spelling in names:
            setattr(kind, spelling, _field(get, f"{field}: {held}"))
    made: type[Record] = kind
    return made


def _field(get: Call, doc: str) -> property:
    return property(lambda record: get.consume([record])[0], doc=doc)
