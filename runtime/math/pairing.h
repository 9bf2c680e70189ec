/* The pairing of many pairs: they share the squarings and the final exponentiation. */
#ifndef PAIRC_MATH_PAIRING_H
#define PAIRC_MATH_PAIRING_H

#include "chains.h"
#include "lines.h"

/* The pairs that walk come first, and then those with stored lines.
 *
 * A pair with the identity on either side is trivial. A power of w takes the place of each of its
 * lines, and the final exponentiation removes that. */
typedef struct {
    walks walks;
    size_t count;
    pairc_mask *is_trivial;
    word *others;          /* the arguments at which the lines are taken */
    const word **segments; /* the next of each stored pair */
    word *monomials;       /* of each stored pair's other argument, where lines are merged */
} miller_work;

/* -DPAIRC_AFFINE_FROM=1 forces affine steps, and -DPAIRC_AFFINE_FROM=SIZE_MAX projective ones. */
#ifndef PAIRC_AFFINE_FROM
#define PAIRC_AFFINE_FROM loop->affine_from[arithmetic()->words == FP_LIMBS]
#endif

static word *other_of(const miller_work *work, size_t index) {
    return at(work->others, 2 * other_size(work->walks.loop) * index);
}

/* For lines with l3 = 1: (x, y) becomes (1 / y, x / y), or (0, 0) in a trivial pair. */
static pairc_status divide_by_y(pairc_arena *arena, miller_work *work, size_t first, size_t end) {
    const miller_loop *loop = work->walks.loop;
    size_t size = other_size(loop), count = end - first;
    if (!count) return PAIRC_OK;
    word *points = other_of(work, first), *y = take(arena, count, size),
         *zero = take(arena, 1, size);
    if (!y || !zero) return PAIRC_NO_MEMORY;
    gather(y, at(points, size), size, 2 * size, count);
    PAIRC_TRY(invert(arena, y, size, count));
    for (size_t i = 0; i < count; i++)
        move_if(at(y, i * size), zero, size, work->is_trivial[first + i]);
    run(loop->monic_point, points, points, y, count);
    return PAIRC_OK;
}

static pairc_status find_monomials(pairc_arena *arena, miller_work *work) {
    const miller_loop *loop = work->walks.loop;
    size_t stored = work->count - work->walks.count, size = MONOMIALS * other_size(loop);
    if (!(work->monomials = take(arena, stored, size))) return PAIRC_NO_MEMORY;
    run(loop->merged_monomials, work->monomials, other_of(work, work->walks.count), NULL, stored);
    if (scales_coefficients(loop)) return PAIRC_OK;
    word *factors = weight_factors(arena, loop);
    if (!factors) return PAIRC_NO_MEMORY;
    for (word *each = work->monomials; stored--; each = at(each, size))
        run(FQ_MUL, each, each, at(factors, FQ_SIZE), MONOMIALS);
    return PAIRC_OK;
}

static pairc_status open_miller(pairc_arena *arena, miller_work *work, const miller_loop *loop,
                                const pairc_pair *pairs, size_t count) {
    const group *own = own_group(loop), *other = other_group(loop);
    size_t walking = 0, stored = 0;
    for (size_t i = 0; i < count; i++) walking += pairs[i].lines == NULL;
    *work = (miller_work){.count = count,
                          .is_trivial = pairc_arena_take(arena, count, sizeof(pairc_mask)),
                          .others = take(arena, count, other->normal_size),
                          .segments = pairc_arena_take(arena, count, sizeof(word *))};
    if (!work->is_trivial || !work->others || !work->segments) return PAIRC_NO_MEMORY;
    bool is_affine = !PAIRC_IS_SMALL && walking >= (PAIRC_AFFINE_FROM);
    PAIRC_TRY(open_walks(arena, &work->walks, loop, work->others, walking, is_affine));

    for (size_t i = 0; i < count; i++) {
        const pairc_pair *pair = &pairs[i];
        const stored_lines *lines = pair->lines;
        const word *start = loop->over_g1 ? pair->g1 : pair->g2;
        const word *point = loop->over_g1 ? pair->g2 : pair->g1;
        size_t index = lines ? walking + stored++ : work->walks.count;
        if (lines)
            work->segments[index] = lines->segments;
        else
            add_walk(&work->walks, start);
        work->is_trivial[index] = is_at_infinity(other, point) |
                                  (lines ? lines->at_infinity : is_at_infinity(own, start));
        from_canonical(other_of(work, index), point, other->normal_size);
        invert_var(other, other_of(work, index), pair->inverted);
    }
    if (PAIRC_IS_SMALL) return PAIRC_OK; /* the rest serves affine steps and stored lines */
    PAIRC_TRY(
        divide_by_y(arena, work, is_affine ? 0 : walking, MERGED_LINES > 1 ? walking : count));
    return MERGED_LINES > 1 ? find_monomials(arena, work) : PAIRC_OK;
}

static void multiply_by_monic(word *f, const miller_work *work, size_t index, const word *line) {
    LOCAL(value, 2 * FQ_SIZE);
    run(work->walks.loop->monic_evaluate, value, line, other_of(work, index), 1);
    run(work->walks.loop->monic_mul, f, f, value, 1);
}

/* That step together, so that their lines are still in the first cache when they are used. */
#define CACHED_WALKS 4

static pairc_status multiply_by_walks(word *f, miller_work *work, miller_step step,
                                      const word *one) {
    walks *w = &work->walks;
    if (!w->count) return PAIRC_OK;
    if (!PAIRC_IS_SMALL && w->is_affine) {
        PAIRC_TRY(affine_step(w, step));
        for (size_t i = 0; i < w->count; i++) multiply_by_monic(f, work, i, latest_line(w, i));
        return PAIRC_OK;
    }
    for (size_t i = 0; i < w->count; i++) {
        if (i % CACHED_WALKS == 0) projective_step(w, step, i, smaller(CACHED_WALKS, w->count - i));
        move_if(latest_line(w, i), one, terms_size(w->loop), work->is_trivial[i]);
        run(w->loop->line_mul, f, f, latest_line(w, i), 1);
    }
    return PAIRC_OK;
}

/* Beyond this many, the stored pairs outgrow the second cache, and each is fetched an iteration
 * ahead. */
#define CACHED_PAIRS 32

static void prefetch_segment(const miller_work *work, size_t index) {
    const char *segment = (const char *)work->segments[index];
    size_t bytes = bytes_of(SEGMENT_TERMS * own_size(work->walks.loop));
    for (size_t done = 0; done < bytes; done += 64) PREFETCH(segment + done);
}

static void multiply_by_stored(word *f, miller_work *work, const word *one) {
    const miller_loop *loop = work->walks.loop;
    const word *monomials = work->monomials;
    for (size_t i = work->walks.count; i < work->count; i++) {
        const word *segment = work->segments[i];
        work->segments[i] = at(segment, SEGMENT_TERMS * own_size(loop));
        if (work->count - work->walks.count > CACHED_PAIRS && i + 1 < work->count)
            prefetch_segment(work, i + 1);
        if (MERGED_LINES == 1) {
            multiply_by_monic(f, work, i, segment);
            continue;
        }
        LOCAL(value, FULL_SIZE);
        run(loop->merged_evaluate, value, segment, monomials, 1);
        monomials = at(monomials, MONOMIALS * other_size(loop));
        move_if(value, one, FULL_SIZE, work->is_trivial[i]);
        run(FULL_MUL, f, f, value, 1);
    }
}

/* The product of all the Miller functions of all the loops, to the power p^(k/2) - 1. */
static pairc_status unitary_product(pairc_arena *arena, word *f, miller_work *works, size_t loops) {
    word *one = take(arena, 1, MOST_SIZE); /* in Fp^k, and as a line's terms */
    if (!one) return PAIRC_NO_MEMORY;
    set_unit(one, MOST_SIZE, 0);
    copy(f, one, FULL_SIZE);
    bool started = false;
    for (const miller_step *step = miller_steps; step < miller_steps + MILLER_STEPS; step++) {
        if (started && !step->sign) run(FULL_SQUARE, f, f, NULL, 1);
        for (miller_work *work = works; work < works + loops; work++) {
            PAIRC_TRY(multiply_by_walks(f, work, *step, one));
            if (!PAIRC_IS_SMALL && step->ends_segment) multiply_by_stored(f, work, one);
            if (step->ends_segment ? work->count : work->walks.count) started = true;
        }
    }
    run(FULL_CONJUGATE, f, f, NULL, 1);
    return make_unitary(arena, f, 1);
}

static pairc_status finish_pairing(pairc_arena *arena, word *out, miller_work *work) {
    word *f = take(arena, 1, FULL_SIZE), *results[2];
    if (!f) return PAIRC_NO_MEMORY;
    PAIRC_TRY(unitary_product(arena, f, work, 1));
    PAIRC_TRY(follow(arena, results, GT_CHAIN(gt_final), f, FULL_SIZE, 1));
    to_canonical(out, results[0], FULL_SIZE);
    return PAIRC_OK;
}

static pairc_status pair_all(pairc_arena *arena, word *out, const pairc_pair *pairs, size_t count) {
    miller_work work;
    PAIRC_TRY(open_miller(arena, &work, &left_loop, pairs, count));
    return finish_pairing(arena, out, &work);
}

#endif
