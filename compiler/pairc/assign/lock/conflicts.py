"""Where a build departs from what an earlier one promised, in the spec's own lines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pairc.assign.lock.headers import changed, guessed, has_its_fields
from pairc.assign.lock.meaning import Meaning, meaning_of
from pairc.assign.lock.promise import Promise
from pairc.assign.lock.samples import lost_labels, renamings
from pairc.assign.slots import slots_of, with_assignment
from pairc.curves import Curve
from pairc.evaluate.headers import declarations
from pairc.ir.diagnostics import Diagnostic, Label
from pairc.ir.program import Algorithm, Program
from pairc.ir.source import Span
from pairc.ir.types import Named, Tuple, innermost
from pairc.syntax import parse, tree


@dataclass(frozen=True)
class Conflict:
    text: str
    span: Span | None = None


def conflicts(old: Promise, new: Promise, source: Program, curve: Curve) -> list[Conflict]:
    found = [*_groups(old, new, source), *_headers(old, new, source, curve), *_samples(old, new, source)]
    program = with_assignment(source, new.assignment)
    edits = {
        name: _edits_beyond_names(old, new, name, program, curve)
        for name in source.algorithms
        if name in old.meanings
    }
    if not found:
        found = [conflict for each in edits.values() for conflict in each]
    elif edited := [name for name, each in edits.items() if each]:
        # Most likely they follow from the above, so their lines would mislead.
        found.append(Conflict(f"these algorithms do not compute what they did: {_listed(edited)}"))
    gone = [name for name in old.labels | old.meanings if name not in source.algorithms]
    return found + [Conflict(f"the algorithm `{name}` is gone") for name in gone]


def diagnostic(message: str, found: list[Conflict], source: Program, help: str = "") -> Diagnostic:
    labels = [Label(each.span, each.text) for each in found if each.span]
    labels.sort(key=lambda label: label.span.source is not source.source)
    if labels and labels[0].span.source is not source.source:
        labels += [Label(use.span, "used here") for use in _declared(source, tree.Use)]
    return Diagnostic(message, tuple(labels), help, tuple(each.text for each in found if not each.span))


def has_curve_line(source: Program) -> bool:
    return bool(_declared(source, tree.Curve))


def curve_line(source: Program) -> Span:
    """Or the first line, if the spec leaves its curve to the default."""
    return [*_declared(source, tree.Curve), *_declared(source, tree.Scheme)][0].span


def _declared(source: Program, *kinds: type[tree.Declaration]) -> list[tree.Declaration]:
    return [each for each in parse(source.source).declarations if isinstance(each, kinds)]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _groups(old: Promise, new: Promise, source: Program) -> Iterator[Conflict]:
    for slot in slots_of(source):
        was, now = old.assignment.get(slot.name), new.assignment[slot.name]
        if was not in (None, now):
            yield Conflict(f"`{slot.name}` was in {was}, and would now be in {now}", slot.span)


def _headers(old: Promise, new: Promise, source: Program, curve: Curve) -> Iterator[Conflict]:
    lost = [name for name, locked in old.fingerprints.items() if new.fingerprints.get(name) != locked]
    yield from (Conflict(f"the record `{name}` is gone") for name in lost if name not in source.records)
    if moved := [name for name in lost if name in source.records]:
        if not any(_groups(old, new, source)):
            yield from _causes(old, moved, with_assignment(source, new.assignment), curve)
        yield Conflict(f"these records get new headers, so stored ones no longer open: {_listed(moved)}")


def _causes(old: Promise, moved: list[str], program: Program, curve: Curve) -> Iterator[Conflict]:
    described = old.described or guessed(program, curve, old.fingerprints)
    own = _declared(program, tree.Constant, tree.Hash, tree.Record, tree.Use)
    if not described:
        yield from (Conflict("this may have changed", each.span) for each in own)
        yield Conflict("a constant, a hash or a field has changed; this lock file is too old to say which")
        return

    reshaped = [
        name
        for name in moved
        if not has_its_fields(program, curve, name, described[name], old.fingerprints[name])
    ]
    for name in reshaped:
        record = program.records[name]
        if not any(innermost(field.type) == Named(held) for field in record.fields for held in reshaped):
            yield Conflict(f"the record `{name}`: its fields have changed", record.span)

    now, spans = declarations(program, curve), {each.name.text: each.span for each in own}
    for name, was in {name: described[r][name] for r in moved for name in changed(described[r], now)}.items():
        match name.split():
            case "const", constant:
                values = f"was {was.split()[-1]}, and is now {now[name].split()[-1]}"
                yield Conflict(f"the constant `{constant}` {values}", spans.get(constant.partition(".")[0]))
            case "hash", oracle:
                text = f"the hash `{oracle}` has other parameters, or another result, tag or function"
                yield Conflict(text, program.oracles[oracle].span)


def _samples(old: Promise, new: Promise, source: Program) -> Iterator[Conflict]:
    for name, algorithm in source.algorithms.items():
        if lost := lost_labels(name, old.labels.get(name, []), new.labels.get(name, [])):
            yield Conflict(f"the sample `{lost[0]}` is gone or renamed", algorithm.span)


def _edits_beyond_names(
    old: Promise, new: Promise, name: str, program: Program, curve: Curve
) -> list[Conflict]:
    """None if the algorithm is the same under the old names of its samples."""
    algorithm, was = program.algorithms[name], old.meanings[name]
    for old_names in renamings(name, old.labels.get(name, []), new.labels.get(name, [])):
        if not any(_edits(was, meaning_of(program, algorithm, curve.hash_bits, old_names), algorithm)):
            return []
    return list(_edits(was, new.meanings[name], algorithm))


def _edits(old: Meaning, new: Meaning, algorithm: Algorithm) -> Iterator[Conflict]:
    name = algorithm.name
    results = [part for part, value in old.results.items() if new.results.get(part) != value]
    lost_checks = set(old.checks) - set(new.checks)
    if not results and not lost_checks:
        return
    calls = [
        (new.spans[call], oracle)
        for oracle, now in new.hashes.items()
        if set(was := old.hashes.get(oracle, ())) - set(now)
        for call in now
        if call not in was and call in new.spans
    ]
    if calls:
        # The hashes stand in the order of their first calls, so this is nearest to the edit.
        yield Conflict(f"`{name}` now gives `{calls[0][1]}` other arguments", calls[0][0])
    if results:
        parts = ", ".join(_result_name(algorithm, part) for part in results)
        span = new.spans.get(new.results.get(results[0], ""), algorithm.span)
        yield Conflict(f"`{name}` now computes {parts} differently", span)
    else:
        added = [new.spans[check] for check in new.checks if check not in old.checks and check in new.spans]
        span = added[0] if len(added) == 1 else algorithm.span
        yield Conflict(f"a check that `{name}` made has changed or is gone", span)


def _result_name(algorithm: Algorithm, part: str) -> str:
    results = algorithm.result.items if isinstance(algorithm.result, Tuple) else ()
    holders = {"return": algorithm.result} | {f"return.{i}": type for i, type in enumerate(results)}
    holder, _, field = part.rpartition(".")
    if isinstance(record := holders.get(holder), Named):
        return f"`{record}.{field}`"
    return "its result" if part == "return" else f"`{algorithm.name}.{part}`"
