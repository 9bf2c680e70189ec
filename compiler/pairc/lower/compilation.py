"""The stages in order: from a checked spec to one whose every operation is chosen."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, cast

from pairc import curves
from pairc.assign.choose import Pin, Unassignable, assign, place_algorithm, place_test
from pairc.assign.copies import Forbidden
from pairc.assign.lock import Lock, Promise, describe, promise_of
from pairc.assign.slots import Assignment, parse_pin, slots_of, with_assignment
from pairc.cost.operations import Capabilities
from pairc.cost.prices import Prices
from pairc.cost.profile import Profile, profile
from pairc.curves import Curve
from pairc.ir.diagnostics import UsageError, error
from pairc.ir.facts import with_facts
from pairc.ir.nodes import Block, Hoisted
from pairc.ir.points import Expectation
from pairc.ir.program import Algorithm, Objective, Program
from pairc.ir.verify import verify, verify_products
from pairc.lower.expectations import expectations
from pairc.lower.hoisted import hoisted_values, with_equal_values_shared
from pairc.lower.offline import Split, has_halves, split
from pairc.lower.options import Options
from pairc.lower.point_hashes import ask_keys, clear_once
from pairc.lower.prepare import Preparation, preparations
from pairc.lower.products import form_products
from pairc.lower.untested import with_late_tests
from pairc.rewrite import pipeline
from pairc.rewrite.driver import Step
from pairc.rewrite.inversions import batch_inversions
from pairc.rewrite.once import compute_once
from pairc.rewrite.passes import Passes, passes_at
from pairc.rewrite.pipeline import AFTER_PLACEMENT, Rewritten
from pairc.security.steering import steer
from pairc.security.verdict import Verdict
from pairc.semantics import parse_objective

if TYPE_CHECKING:
    from pairc.security.referee import Referee

_ALL_PASSES = passes_at(2)


@dataclass(frozen=True)
class Compilation:
    options: Options
    curve: Curve
    objective: Objective
    written: Program
    """As the spec has it, but with the interface assigned: what the reference interpreter runs."""
    rewritten: Mapping[str, Algorithm]
    """Rewritten and placed, and still in plain algebra."""
    program: Program
    """The same with its products formed: what is emitted."""
    seen: Program
    """Fully rewritten but not assigned: what the assignment was solved on."""
    promise: Promise
    lock: Lock | None
    """The one that was obeyed."""
    steps: Mapping[str, list[Step]]
    preparations: Mapping[str, list[Preparation]]
    expectations: Mapping[str, list[Expectation]]
    referee: Callable[[], "Referee"]

    @property
    def assignment(self) -> Assignment:
        return self.promise.assignment

    @property
    def prices(self) -> Prices:
        return Prices.on(self.curve)

    @property
    def capabilities(self) -> Capabilities:
        return pipeline.capabilities(self.options.passes, self.prices, anticipate=False)

    def verdict(self, game: str) -> Verdict:
        """A game is played only when this is asked, or when it may steer the assignment."""
        return self.referee().verdict(self.written.games[game], self.assignment)

    @cached_property
    def hoisted(self) -> Mapping[str, list[Hoisted]]:
        return hoisted_values(self.program, self.curve)

    @cached_property
    def splits(self) -> Mapping[str, Split]:
        """The two halves of each randomised algorithm."""
        randomised = (
            name for name, algorithm in self.written.algorithms.items() if has_halves(self.written, algorithm)
        )
        halves = {name: split(self.program, self.rewritten[name]) for name in randomised}
        formed = partial(_formed, passes=self.options.passes, curve=self.curve, expected=self.expectations)
        return {
            name: replace(each, offline=formed(each.offline), online=formed(each.online))
            for name, each in halves.items()
        }


def compile_program(source: Program, options: Options, lock: Lock | None = None) -> Compilation:
    curve = replace(curve_named(options.curve or source.curve), merge_lines=options.merge_lines)
    if source.asymmetric and curve.symmetric:
        raise error(
            f"{source.name} needs an asymmetric pairing, and {curve.name} is symmetric",
            source.asymmetric,
            help="choose another curve; a copy of the spec without this line, and without the games "
            "that then fall, reads records made on this one",
        )
    if options.test and options.test not in source.tests:
        raise UsageError(f"--test {options.test}: the tests are: {', '.join(source.tests) or 'none'}")
    objective = parse_objective(options.minimize, source) if options.minimize else source.objective
    if lock and curve.name not in lock.curves:
        lock = None

    annotated = replace(
        source, algorithms={name: with_facts(a, source) for name, a in source.algorithms.items()}
    )
    decided = lock if lock and lock.decides(curve.name, objective, bool(options.minimize)) else None
    prices = Prices.on(curve)

    def unplaced(passes: Passes) -> dict[str, Rewritten]:
        return {
            name: pipeline.rewrite_unplaced(a, source, passes, prices)
            for name, a in annotated.algorithms.items()
        }

    fully = unplaced(_ALL_PASSES)
    referee = cache(partial(_referee, source, curve, options))
    seen, assignment = _assignment(annotated, fully, curve, objective, options, decided, referee)
    written = with_assignment(source, assignment)
    minimized = decided.curves[curve.name].minimized if decided else describe(objective)
    promise = promise_of(written, curve, assignment, minimized, lock.curves[curve.name] if lock else None)
    if lock:
        lock.check(source, curve, promise)

    program = with_assignment(annotated, assignment)
    finished = {
        name: _placed(program, program.algorithms[name], each, options.passes, prices)
        for name, each in (fully if options.passes == _ALL_PASSES else unplaced(options.passes)).items()
    }
    steps = {name: each.steps for name, each in finished.items()}
    rewritten = {name: replace(program.algorithms[name], body=each.body) for name, each in finished.items()}
    rewritten = with_equal_values_shared(rewritten)
    if "subgroup-in-loop" in options.passes:
        rewritten = {name: with_late_tests(algorithm, curve) for name, algorithm in rewritten.items()}
    expected = {}
    if "known-hashes" in options.passes:
        expected = expectations(replace(program, algorithms=rewritten), options.passes, prices)
    algorithms = {name: _formed(each, options.passes, curve, expected) for name, each in rewritten.items()}
    placed = (place_test(program, test, prices) for test in program.tests.values())
    tests = {t.name: replace(t, body=form_products(t.body, frozenset(), in_test=True)) for t in placed}
    program = replace(program, algorithms=algorithms, tests=tests)
    prepared = preparations(program, pipeline.capabilities(options.passes, prices, anticipate=False))
    return Compilation(
        options,
        curve,
        objective,
        written,
        rewritten,
        program,
        seen,
        promise,
        lock,
        steps,
        prepared,
        expected,
        referee,
    )


def curve_named(name: str) -> Curve:
    """A shipped one, or a TOML file."""
    try:
        curve = curves.load(name)
    except curves.BadCurve as problem:
        raise UsageError(str(problem)) from None
    if not curve.shipped:
        from pairc.kernels import check_curve  # slow to import, and the shipped ones are tested

        try:
            check_curve(curve)
        except ValueError as problem:
            raise UsageError(f"{name}: {problem}") from None
    return curve


def _referee(source: Program, curve: Curve, options: Options) -> "Referee":
    from pairc.security.referee import Referee  # most compilations play no game

    return Referee(source, curve, options.settings)


def _assignment(
    program: Program,
    fully: Mapping[str, Rewritten],
    curve: Curve,
    objective: Objective,
    options: Options,
    lock: Lock | None,
    referee: Callable[[], "Referee"],
) -> tuple[Program, Assignment]:
    """It sees the fully rewritten program whatever the options are, so that they never change a byte."""
    pins, prices = [], Prices.on(curve)
    for text in options.pins:
        slot, group = parse_pin(program, text)
        pins.append(Pin(slot, group, f"--pin puts `{slot}` in {group}", "drop or change that `--pin`"))
    if lock:
        pins += lock.pins(program, curve.name)

    def solve(seen: Program) -> Assignment:
        capabilities = pipeline.capabilities(_ALL_PASSES, prices, anticipate=True)
        sizes = cache(lambda: profile(seen, curve, options.test))

        def cheapest(forbidden: Forbidden) -> Assignment:
            return assign(seen, objective, pins, sizes, capabilities, forbidden)

        assignment = cheapest(())
        unlocked = assignment.keys() - {pin.slot for pin in pins}
        # Whoever pins a group has taken the choice over, and is told if a game then falls.
        may_steer = program.games and unlocked and not (curve.symmetric or options.pins)
        return steer(referee(), cheapest, assignment) if may_steer else assignment

    rewritten = {name: replace(a, body=fully[name].body) for name, a in program.algorithms.items()}
    seen = replace(program, algorithms=rewritten)
    # Rewriting can tie together values that the spec leaves free, or drop one that it reads or encodes.
    if len(slots_of(seen)) == len(slots_of(program)):
        with suppress(Unassignable):
            assignment = solve(seen)
            _check_as_written(program, assignment, prices)
            return seen, assignment
    return program, solve(program)


def _check_as_written(program: Program, assignment: Assignment, prices: Prices) -> None:
    pins = [Pin(slot, group, "", "") for slot, group in assignment.items()]
    assign(program, (), pins, Profile, Capabilities(prices))


def _placed(
    program: Program, algorithm: Algorithm, unplaced: Rewritten, passes: Passes, prices: Prices
) -> Rewritten:
    """If the assignment does not fit what the laws made of the algorithm, it is placed as written."""
    capabilities = pipeline.capabilities(passes, prices, anticipate=True)
    try:
        placed, steps = (
            place_algorithm(program, replace(algorithm, body=unplaced.body), capabilities),
            [*unplaced.steps],
        )
    except Unassignable:
        placed, steps = place_algorithm(program, algorithm, capabilities), []
    return Rewritten(pipeline.rewrite(placed.body, AFTER_PLACEMENT, passes, prices, steps), steps)


def _formed(
    algorithm: Algorithm, passes: Passes, curve: Curve, expected: Mapping[str, list[Expectation]]
) -> Algorithm:
    body = algorithm.body.map(batch_inversions) if "batch-inversions" in passes else algorithm.body
    body = form_products(compute_once(body) if "cse" in passes else body, passes)
    if oracles := {each.hash.oracle for of_key in expected.values() for each in of_key}:
        body = cast(Block, ask_keys(body, oracles))
    if "clear-once" in passes:
        body = cast(Block, clear_once(body, curve))
    verify(body, (parameter.var for parameter in algorithm.parameters), placed=True)
    verify_products(body)
    return replace(algorithm, body=body)
