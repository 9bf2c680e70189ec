"""What would help. Every hint comes from compiling the spec with other options."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from pairc.assign.slots import Assignment, field_slot
from pairc.cost.contents import elements_of
from pairc.ir import nodes as n
from pairc.ir.diagnostics import SpecError
from pairc.ir.facts import GENERATOR, facts, is_fixed
from pairc.ir.program import Program
from pairc.ir.types import BOTH, G2
from pairc.lower.compilation import compile_program
from pairc.lower.games import lost_games
from pairc.lower.options import Options
from pairc.report.analysis import Analysis
from pairc.report.model import Hint
from pairc.report.records import encoded_bytes, in_both_groups
from pairc.report.words import listing

_WORTH_TELLING = 1.1
_MOST_CHANGES = 3
_NODES_TO_RECOMPILE = 1000
"""With the default number of trials, about a second's work."""

_Measure = tuple[str, str]
"""`time` and an algorithm, or `size` and a record."""


def hints(analysis: Analysis, source: Program, trials: int | None = None) -> list[Hint]:
    """Compiles at most `trials` times: by default, the fewer the larger the spec."""
    compilation, options = analysis.compilation, analysis.compilation.options
    if trials is None:
        nodes = sum(1 for each in source.algorithms.values() for _ in each.body.walk())
        trials = min(5, max(2, _NODES_TO_RECOMPILE // max(nodes, 1)))
    seen, found = [(options.passes, compilation.assignment)], []
    for words, other in list(_candidates(analysis))[:trials]:
        try:
            tried = compile_program(
                source, other, None if other.passes == options.passes else compilation.lock
            )
        except SpecError:
            continue
        if (other.passes, tried.assignment) not in seen and not lost_games(compilation, tried.assignment):
            seen.append((other.passes, tried.assignment))
            if hint := _hint(words, analysis, analysis.of(tried)):
                found.append(hint)
    return found


def _candidates(analysis: Analysis) -> Iterator[tuple[list[str], Options]]:
    """The likeliest first."""
    compilation = analysis.compilation
    program, options = compilation.program, compilation.options
    if options.passes != Options().passes:
        yield ["-O2"], replace(options, level=2, disabled=frozenset())
    if not compilation.assignment or compilation.curve.symmetric:
        return

    def works_in_g2(name: str) -> bool:
        trace = analysis.trace(name)
        groups = [*(batch.group for batch in trace.batches), *(group for group, _ in trace.hashes)]
        return G2 in groups or any(each.plain for each in trace.pairings)

    large = [name for name, r in program.records.items() if r.kind != "part" and _in_g2(analysis, name)]
    large.sort(key=lambda name: (program.records[name].kind != "message", -encoded_bytes(analysis, name)))
    slow = list(filter(works_in_g2, reversed(list(program.algorithms))))
    pinned = {pin.partition("=")[0].strip() for pin in options.pins}
    slots = [
        *_fixed_on_the_right(analysis),
        *(slot for slot, g in reversed(list(compilation.assignment.items())) if g is BOTH),
    ]
    kinds = (
        [["--minimize", f"size({name})"] for name in large],
        [["--minimize", f"time({name})"] for name in slow],
        [
            ["--pin", f"{slot}={compilation.prices.left}"]
            for slot in dict.fromkeys(slots)
            if slot not in pinned
        ],
    )
    for flag, value in filter(None, chain(*zip_longest(*kinds))):
        changed = (
            replace(options, pins=(*options.pins, value))
            if flag == "--pin"
            else replace(options, minimize=value)
        )
        yield [flag, value], changed


def _in_g2(analysis: Analysis, record: str) -> list[str]:
    """Its slots that the assignment put there."""
    compilation = analysis.compilation
    paths = elements_of(compilation.program, record, None)
    slots = (field_slot(compilation.program, record, path)[0] for path in paths)
    return [slot for slot in slots if compilation.assignment.get(slot) in (G2, BOTH)]


def _fixed_on_the_right(analysis: Analysis) -> Iterator[str]:
    """Slots that would have stored lines in the other group."""
    compilation, sides = analysis.compilation, analysis.compilation.prices
    for algorithm in compilation.program.algorithms.values():
        for node in algorithm.body.walk():
            if not isinstance(node, n.Pair):
                continue
            left, right = sides.left_first(node.a, node.b)
            if not is_fixed(left):
                for key, path in sorted((at.key, at.path) for at in facts(right).origins - {GENERATOR}):
                    slot = "" if n.is_label(path) else field_slot(compilation.program, key, path)[0]
                    if compilation.assignment.get(slot) is sides.right:
                        yield slot


def _measures(analysis: Analysis) -> dict[_Measure, float]:
    program = analysis.compilation.program
    sizes = {
        ("size", name): float(encoded_bytes(analysis, name))
        for name, r in program.records.items()
        if r.kind != "part"
    }
    return sizes | {("time", name): analysis.time(name) for name in program.algorithms}


def changes(
    now: Analysis, then: Analysis, least: float, asked: Sequence[str] = ()
) -> tuple[list[str], list[str]]:
    """The gains and the losses, in words. What was `asked` for comes first, and then the largest change."""
    old, new = _measures(now), _measures(then)

    def change(measure: _Measure) -> str:
        kind, name = measure
        low, high = sorted((old[measure], new[measure]))
        adjective = {"size": ("smaller", "larger"), "time": ("faster", "slower")}[kind][
            new[measure] > old[measure]
        ]
        estimated = now.why_estimated(name) if kind == "time" else now.why_record_estimated(name)
        return f"{name} {high / low:.1f} times {adjective}{' (estimated)' * bool(estimated)}"

    ranked = sorted(
        old, key=lambda m: (f"{m[0]}({m[1]})" not in asked, -max(old[m] / new[m], new[m] / old[m]))
    )
    gains = [change(measure) for measure in ranked if old[measure] >= least * new[measure]]
    return gains, [change(measure) for measure in ranked if new[measure] >= least * old[measure]]


def moves(before: Assignment, after: Assignment) -> str:
    moved: dict[str, list[str]] = {}
    for slot in before:
        if before[slot] is not after[slot]:
            moved.setdefault("both groups" if after[slot] is BOTH else str(after[slot]), []).append(slot)
    return " and ".join(f"{listing(slots, most=3)} in {group}" for group, slots in sorted(moved.items()))


def _hint(words: list[str], now: Analysis, then: Analysis) -> Hint | None:
    gains, losses = changes(now, then, _WORTH_TELLING, words)
    twice = [bool(in_both_groups(each.compilation.program)) for each in (now, then)]
    single = ["every value live in one group"] * (twice == [True, False])
    if not gains and not single:
        return None
    cause = moves(now.compilation.assignment, then.compilation.assignment)
    subject = f"Putting {cause}" if cause else "Using every pass"
    price = f"But it makes {listing(losses)}." if losses else ""
    return Hint(words, f"{subject} makes {listing(gains[:_MOST_CHANGES] + single)}.", price)
