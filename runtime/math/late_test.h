/* The subgroup test of G2, from the Miller loop.
 *
 * The walk of Q ends a step or two short of f(psi) Q, for a polynomial f that takes G2 to the
 * identity. The generator has proved that it takes no other point of the twist there. A walk whose
 * formulas fail is rejected too: no point of order r meets such a sum, in projective steps Z stays
 * 0 from then on, and affine ones take note. */
#ifndef PAIRC_MATH_LATE_TEST_H
#define PAIRC_MATH_LATE_TEST_H

#include "pairing.h"
#include "point_codec.h"

#define CLOSING_STEPS (sizeof closing_steps / sizeof *closing_steps)

static pairc_status decode_untested(pairc_arena *arena, const group *g, pairc_mask *valid,
                                    const pairc_transfer *items, size_t count) {
    return decompress_points(arena, g, valid, items, count, false);
}

static pairc_status test_points(pairc_arena *arena, const group *g, pairc_mask *valid,
                                const pairc_transfer *items, size_t count) {
    word *points = take(arena, count, g->size);
    pairc_mask *in_subgroup = pairc_arena_take(arena, count, sizeof *in_subgroup);
    if (!points || !in_subgroup) return PAIRC_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        import_element(g, at(points, i * g->size), items[i].element);
        in_subgroup[i] = PAIRC_TRUE;
    }
    PAIRC_TRY(test_subgroup(arena, g, in_subgroup, points, count));
    for (size_t i = 0; i < count; i++)
        *valid &= in_subgroup[i] | is_at_infinity(g, items[i].element);
    return PAIRC_OK;
}

/* Where the walks stand, as affine points. Z = 0 gives (0, 0), which is not on the curve. */
static pairc_status find_ends(pairc_arena *arena, word *ends, const walks *w) {
    if (w->is_affine) {
        gather(ends, w->states, LEFT.normal_size, w->state_size, w->count);
        return PAIRC_OK;
    }
    word *points = take(arena, w->count, LEFT.size);
    if (!points) return PAIRC_NO_MEMORY;
    gather(points, w->states, LEFT.size, w->state_size, w->count);
    return normalise(arena, &LEFT, ends, points, w->count);
}

/* Marks each finished walk that the closing steps do not bring to the identity. */
static pairc_status close_walks(pairc_arena *arena, walks *w) {
    for (size_t i = 0; i + 1 < CLOSING_STEPS; i++) {
        if (w->is_affine)
            PAIRC_TRY(affine_step(w, closing_steps[i]));
        else
            projective_step(w, closing_steps[i], 0, w->count);
    }
    word *ends = take(arena, w->count, LEFT.normal_size);
    if (!ends) return PAIRC_NO_MEMORY;
    PAIRC_TRY(find_ends(arena, ends, w));

    miller_step opposite = closing_steps[CLOSING_STEPS - 1];
    opposite.sign = (int8_t)-opposite.sign;
    for (size_t i = 0; i < w->count; i++) {
        LOCAL(wanted, 2 * FQ_SIZE);
        word sides[2][2 * FQ_SIZE * FP_LIMBS];
        find_addend(wanted, w, i, opposite);
        to_canonical(sides[0], wanted, LEFT.normal_size);
        to_canonical(sides[1], at(ends, i * LEFT.normal_size), LEFT.normal_size);
        w->has_failed[i] |= ~pairc_same_bytes(sides[0], sides[1], sizeof *sides);
    }
    return PAIRC_OK;
}

static pairc_status pair_and_test(pairc_arena *arena, pairc_mask *valid, word *out,
                                  const pairc_pair *pairs, size_t count) {
    miller_work work;
    PAIRC_TRY(open_miller(arena, &work, &left_loop, pairs, count));
    pairc_mask *has_failed = pairc_arena_take(arena, work.walks.count, sizeof *has_failed);
    if (!(work.walks.has_failed = has_failed)) return PAIRC_NO_MEMORY;
    PAIRC_TRY(finish_pairing(arena, out, &work));
    PAIRC_TRY(close_walks(arena, &work.walks));
    *valid = PAIRC_TRUE;
    for (size_t i = 0; i < count; i++)
        if (!pairs[i].lines) *valid &= ~*has_failed++ | is_at_infinity(&LEFT, pairs[i].g2);
    return PAIRC_OK;
}

#endif
