"""The order of the laws, before and after each value has its group."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

from pairc.cost.operations import Capabilities, charges, cost
from pairc.cost.prices import Prices, Work
from pairc.cost.sizes import Position, Sizes
from pairc.ir import nodes as n
from pairc.ir.facts import with_facts
from pairc.ir.program import Algorithm, Program
from pairc.ir.verify import verify
from pairc.rewrite import (
    batch,
    blocks,
    columns,
    constants,
    distribute,
    entries,
    equations,
    expand_pairings,
    fold_exponents,
    fuse,
    hoist,
    inline,
    list_equations,
    logarithms,
    marks,
    merge_nests,
    merge_pairings,
    merge_powers,
    move_exponents,
    quotients,
    selections,
    share,
    tabulate,
    unfold,
    write_out,
)
from pairc.rewrite.driver import Law, Rewriter, Rule, Step
from pairc.rewrite.factors import size
from pairc.rewrite.known_lists import DeclaredLengths
from pairc.rewrite.passes import Passes
from pairc.system import progress

Stages = tuple[tuple[Rule, ...], ...]

_MOST_NODES_IN_FORMS = 6000
"""Once the written-out forms of an algorithm have had so many in all, no further one is tried."""

_ON_EITHER_SIDE = (
    Rule("quotients", quotients.quotients_to_products, "always"),
    Rule("fold-exponents", fold_exponents.fold_exponents, "no worse"),
    Rule("merge-powers", merge_powers.merge_bases),
    Rule("merge-pairings", merge_pairings.merge_pairings),
    Rule("merge-pairings", merge_pairings.merge_across_loop),
    Rule("merge-pairings", merge_nests.merge_across_nest),
    Rule("expand-pairings", expand_pairings.expand_pairings),
    Rule("distribute", distribute.distribute_powers),
    Rule("merge-pairings", merge_nests.merge_under_powers),
    Rule("merge-powers", merge_powers.merge_exponents),
)

_BRANCHES = Rule("inline", blocks.split_over_branches, "always")
_SHARING = (
    _BRANCHES,  # While each operation still has a block of its own.
    Rule("inline", unfold.fold_to_product, "always"),
    Rule("inline", unfold.fold_to_concat, "always"),
    Rule("cse", share.share_repeats, "always"),
    Rule("cse", share.leave_loops, "no worse"),
    Rule("batch", batch.split_conjunctions, "always"),
    Rule("batch", list_equations.split_list_equations, "always"),
)
_LIFT = Rule("move-exponents", move_exponents.lift_exponents, "always")
_ENTRIES = (
    Rule("inline", logarithms.join_logarithms, "always"),
    Rule("inline", entries.inline_entries, "always"),
    Rule("inline", blocks.split_over_blocks, "always"),
    _BRANCHES,
)
_NESTS = (*_ENTRIES, _LIFT, Rule("merge-pairings", merge_nests.merge_into_g1))
_ALGEBRA = (
    *_ENTRIES,
    Rule("inline", inline.inline_products, "always"),
    Rule("inline", fuse.fuse_loops, "no worse"),
    _LIFT,
    Rule("fold-exponents", fold_exponents.use_known_logarithms, enables=True),
    Rule("fold-exponents", entries.use_known_entries, enables=True),
    *_ON_EITHER_SIDE,
    Rule("cse", tabulate.tabulate_columns),
    Rule("multi-pairing", equations.one_sided_equations),
    Rule("multi-pairing", list_equations.one_sided_list_equations, enables=True),
    Rule("batch", batch.batch_loop, enables=True),
    Rule("batch", batch.batch_statements, enables=True),
)
_BEFORE_WRITING_OUT = (*_ENTRIES, Rule("inline", unfold.fold_to_sum, "always"))
_REASSOCIATE = (
    Rule("distribute", entries.reassociate),
    Rule("inline", blocks.split_over_products, "always"),
    *_ENTRIES,
)
_COLUMNS = Rule("inline", columns.split_columns, "always")
_WRITTEN_OUT = (Rule("inline", constants.fold_constants, "always"), *_ALGEBRA, _COLUMNS)
_SHARING_AGAIN = (
    *_SHARING,
    Rule("cse", share.share_equal_loops, "always"),
    Rule("cse", tabulate.share_raised_arguments),
)
_LAST = (
    Rule("inline", selections.name_selected, "always"),
    Rule("inline", selections.skip_unselected, "always"),
    Rule("cse", tabulate.tabulate_invariants, "always"),
)
"""The algebra would undo these, or would no longer see the formulas that they change."""
BEFORE_PLACEMENT = (_SHARING, _NESTS, _ALGEBRA)

HOIST = Rule("hoist", hoist.hoist, "always")
_LOWER = Rule("move-exponents", move_exponents.lower_exponents, "cheapest")

AFTER_PLACEMENT = (
    _ON_EITHER_SIDE,
    (_LOWER, *_ON_EITHER_SIDE[:2]),
    (
        Rule("distribute", distribute.distribute_powers),
        Rule("cse", share.share_repeats),
    ),
)


class Rewritten(NamedTuple):
    body: n.Block
    steps: list[Step]


def capabilities(passes: Passes, prices: Prices, anticipate: bool) -> Capabilities:
    """With `anticipate`, as if the passes that come last had already run."""
    return Capabilities(
        prices,
        tables="tables" in passes,
        lines="lines" in passes,
        multi_pairing=anticipate and "multi-pairing" in passes,
        multi_exp=anticipate and "multi-exp" in passes,
        moved_exponents=anticipate and "move-exponents" in passes,
        kept_invariants=anticipate and "cse" in passes,
    )


@progress.stage("optimising")
def rewrite(body: n.Block, stages: Stages, passes: Passes, prices: Prices, steps: list[Step]) -> n.Block:
    """Runs each stage until none of its laws applies, and appends what matched to `steps`."""
    counted = capabilities(passes, prices, anticipate=True)
    parameters = body.free
    for stage in stages:
        if stage is _NESTS and not any(isinstance(node, n.Prod) for node in body.walk()):
            continue
        if _LOWER in stage:
            counted = replace(counted, moved_exponents=False)
        body = Rewriter([rule for rule in stage if rule.switch in passes], counted, steps).body(body)
        verify(body, parameters)
    return body


def rewrite_unplaced(algorithm: Algorithm, program: Program, passes: Passes, prices: Prices) -> Rewritten:
    """Vectors and matrices keep their loops, unless their powers and pairings cost less written out."""
    counted = capabilities(passes, prices, anticipate=True)

    def price(form: Rewritten) -> int:
        lengths = DeclaredLengths(algorithm, program)
        lengths.learn(form.body)
        work = charges(form.body, counted, sizes=Sizes(lengths.count))
        return sum(
            x.times * x.length * prices.of(x.work, x.group) for x in work if x.work is not Work.MULTIPLY
        )

    def optimised(form: Rewritten, *stages: tuple[Rule, ...]) -> Rewritten:
        start = replace(algorithm, body=form.body)
        return _in_best_order(start, stages, program, passes, prices, [*form.steps])

    shared = _continued(Rewritten(algorithm.body, []), _SHARING, passes, prices)
    if not ("inline" in passes and entries.reads_entries(algorithm.body)):
        return optimised(shared, _NESTS, _ALGEBRA)
    forms = [optimised(shared, _NESTS, _ALGEBRA, _LAST)]
    if not price(forms[0]):
        return forms[0]
    room = _MOST_NODES_IN_FORMS
    for form in _other_forms(shared, algorithm, program, passes, prices):
        forms.append(optimised(form, _NESTS, _WRITTEN_OUT, _SHARING_AGAIN, _LAST))
        if (room := room - size(form.body)) < 0:
            break
    # The powers of a column may yet merge at run time, which no price shows.
    best = min(forms, key=lambda form: (price(form), not _has_taken(form.steps, _COLUMNS.law)))
    marked = _as_a_whole(marks.law_for(program), best, algorithm, program)
    return optimised(marked, _NESTS, _ALGEBRA, _LAST) if marked else best


def _other_forms(
    loops: Rewritten, algorithm: Algorithm, program: Program, passes: Passes, prices: Prices
) -> Iterator[Rewritten]:
    """What may cost less than the loops as they stand, the likeliest first."""
    # Blocks of unknown length are parted while the others still have their formulas.
    starts = [_continued(loops, _BEFORE_WRITING_OUT, passes, prices)]
    # Its price knows neither the constants among the entries nor what a key will hold, so both are tried.
    reassociated = _continued(starts[0], _REASSOCIATE, passes, prices)
    if _has_taken(reassociated.steps, entries.reassociate):
        starts.insert(0, reassociated)
    for start in starts:
        if not (written := _as_a_whole(write_out.law_for(algorithm, program), start, algorithm, program)):
            yield start
            return
        yield written
        # What entries have in common may be better shared after their powers have merged, or before.
        shared = _continued(written, _SHARING, passes, prices)
        if _has_taken(shared.steps[len(written.steps) :], share.share_repeats):
            yield shared


def _as_a_whole(law: Law, form: Rewritten, algorithm: Algorithm, program: Program) -> Rewritten | None:
    """For a law that takes a whole body, and changes what its variables hold."""
    if not (body := next(law(form.body), None)):
        return None
    steps = [*form.steps, Step(Rule("inline", law, "always"), form.body, body, 0, taken=True)]
    return Rewritten(with_facts(replace(algorithm, body=cast(n.Block, body)), program).body, steps)


def _continued(form: Rewritten, stage: tuple[Rule, ...], passes: Passes, prices: Prices) -> Rewritten:
    steps = [*form.steps]
    return Rewritten(rewrite(form.body, (stage,), passes, prices, steps), steps)


def _has_taken(steps: list[Step], law: Law) -> bool:
    return any(step.taken and step.rule.law is law for step in steps)


def _in_best_order(
    algorithm: Algorithm, stages: Stages, program: Program, passes: Passes, prices: Prices, steps: list[Step]
) -> Rewritten:
    """Hoisting comes last, and may come before the algebra too.

    The algebra can break up what might have been kept, and what is kept can hide pairings that
    would have merged. So both orders are tried, and the cheaper one stands.
    """
    counted = capabilities(passes, prices, anticipate=True)

    def price(order: Rewritten) -> float:
        return cost(order.body, counted, Sizes(), Position()).typical

    def hoisted(body: n.Block, taken: list[Step], as_written: bool = False) -> n.Block:
        if HOIST.switch not in passes or not (new := next(hoist.hoist(body, as_written), None)):
            return body
        taken.append(Step(HOIST, body, new, 0, taken=True))
        return with_facts(replace(algorithm, body=cast(n.Block, new)), program).body

    def finished(body: n.Block, taken: list[Step]) -> Rewritten:
        return Rewritten(hoisted(rewrite(body, stages, passes, prices, taken), taken), taken)

    shared, hoisted_first = algorithm.body, [*steps]
    early = hoisted(shared, hoisted_first, as_written=True)
    best = finished(early, hoisted_first)
    return best if early is shared else min(best, finished(shared, steps), key=price)
