/* The points of Miller loops that go side by side, in projective or affine steps.
 *
 * A line is l0 + l2 x + l3 y, where an index is a weight: 2 for each x and 3 for a y. A projective
 * step gives its three terms at the other argument. An affine step gives l0 and l2, with l3 = 1,
 * and all the walks share its inversion. */
#ifndef PAIRC_MATH_WALKS_H
#define PAIRC_MATH_WALKS_H

#include "groups.h"
#include "loops.h"

#define MILLER_STEPS (sizeof miller_steps / sizeof *miller_steps)

static inline const group *own_group(const miller_loop *loop) { return loop->over_g1 ? &g1 : &g2; }
static inline const group *other_group(const miller_loop *loop) {
    return loop->over_g1 ? &g2 : &g1;
}

/* Sizes: of a coordinate of the walking point and of the other, and of a line's terms. */
static inline size_t own_size(const miller_loop *loop) { return loop->over_g1 ? 1 : FQ_SIZE; }
static inline size_t other_size(const miller_loop *loop) { return loop->over_g1 ? FQ_SIZE : 1; }
static inline size_t terms_size(const miller_loop *loop) { return own_size(loop) + 2 * FQ_SIZE; }

/* A state is the running point and then its latest line. */
typedef struct {
    const miller_loop *loop;
    bool is_affine;
    size_t count, state_size;
    word *starts, *others, *states, *operands;
    pairc_mask *has_failed; /* or NULL: whether an affine walk has met a denominator of 0 */
} walks;

/* `others` holds the affine points at which the lines are taken. */
static pairc_status open_walks(pairc_arena *arena, walks *w, const miller_loop *loop, word *others,
                               size_t most, bool is_affine) {
    size_t own = own_size(loop), state_size = is_affine ? 4 * own : 3 * own + terms_size(loop);
    *w = (walks){.loop = loop,
                 .is_affine = is_affine,
                 .state_size = state_size,
                 .starts = take(arena, most, 3 * own),
                 .others = others,
                 .states = take(arena, most, state_size),
                 .operands = take(arena, most, 2 * (own + other_size(loop)))};
    return w->starts && w->states && w->operands ? PAIRC_OK : PAIRC_NO_MEMORY;
}

/* The lines of the identity mean nothing. */
static void add_walk(walks *w, const word *canonical) {
    const group *g = own_group(w->loop);
    word *start = at(w->starts, g->size * w->count);
    word *state = at(w->states, w->state_size * w->count++);
    from_canonical(start, canonical, g->normal_size);
    extend_normal(g, start);
    copy(state, start, g->size);
    invert_var(g, state, MILLER_NEGATIVE);
}

static word *latest_line(const walks *w, size_t index) {
    return at(w->states, index * w->state_size + (w->is_affine ? 2 : 3) * own_size(w->loop));
}

/* The affine point that a step adds. */
static void find_addend(word *out, const walks *w, size_t index, miller_step step) {
    const group *g = own_group(w->loop);
    LOCAL(point, 3 * FQ_SIZE);
    copy(point, at(w->starts, g->size * index), g->size);
    for (size_t k = 0; k < step.power; k++) run(g->endomorphism, point, point, NULL, 1);
    invert_var(g, point, step.sign < 0);
    copy(out, point, g->normal_size);
}

/* Of `count` walks, from `first` on. */
static void projective_step(walks *w, miller_step step, size_t first, size_t count) {
    size_t other = 2 * other_size(w->loop), both = other + 2 * own_size(w->loop);
    word *states = at(w->states, first * w->state_size), *others = at(w->others, first * other);
    if (!step.sign) {
        run(w->loop->line_double, states, states, others, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        copy(at(w->operands, both * i), at(others, other * i), other);
        find_addend(at(w->operands, both * i + other), w, first + i, step);
    }
    run(w->loop->line_add, states, states, w->operands, count);
}

/* No walk of a point of order r meets a denominator of 0, and one that does spoils no other's
 * inverse. */
static pairc_status affine_step(walks *w, miller_step step) {
    const miller_loop *loop = w->loop;
    pairc_arena own = {0};
    for (size_t i = 0; step.sign && i < w->count; i++) find_addend(latest_line(w, i), w, i, step);
    run(step.sign ? loop->chord_run : loop->tangent_run, w->operands, w->states, NULL, w->count);
    for (size_t i = 0; step.sign && w->has_failed && i < w->count; i++)
        w->has_failed[i] |= is_zero(at(w->operands, i * own_size(loop)), own_size(loop));
    PAIRC_TRY(cleared(&own, invert(&own, w->operands, own_size(loop), w->count)));
    run(step.sign ? loop->affine_add : loop->affine_double, w->states, w->states, w->operands,
        w->count);
    return PAIRC_OK;
}

#endif
