/* The lines of the Miller loop, stored for a fixed point.
 *
 * Where MERGED_LINES is 1, each step's line is stored as l0 and l2, with l3 = 1. Otherwise the
 * lines of a segment of the loop are stored as one product, with the squarings between them done in
 * advance (Costello and Stebila, 2010). It has a coefficient for each weight up to TOP_WEIGHT
 * but 1.
 */
#ifndef PAIRC_MATH_LINES_H
#define PAIRC_MATH_LINES_H

#include "walks.h"

enum { SEGMENT_TERMS = MERGED_LINES == 1 ? 2 : TOP_WEIGHT, MONOMIALS = TOP_WEIGHT - 1 };

typedef struct {
    pairc_mask at_infinity;
    _Alignas(64) word segments[];
} stored_lines;

#define STORED_BYTES(degree, words)                                                                \
    (sizeof(stored_lines) + sizeof(word) * SEGMENTS * SEGMENT_TERMS * (degree) * (words))
#define LINES_BYTES(words) STORED_BYTES(LEFT_ID == PAIRC_G1 ? 1 : FQ_SIZE, words)

/* The powers of xi go into whichever lie in Fq: the coefficients, or else the monomials. */
static inline bool scales_coefficients(const miller_loop *loop) {
    return own_size(loop) == FQ_SIZE;
}

static word *weight_factors(pairc_arena *arena, const miller_loop *loop) {
    word *factors = take(arena, TOP_WEIGHT, FQ_SIZE);
    if (factors) from_canonical(factors, loop->weight_factors, TOP_WEIGHT * FQ_SIZE);
    return factors;
}

/* l0, l2 and l3 of every step. At (1, 1), a line's terms are its coefficients. */
static pairc_status trace_lines(pairc_arena *arena, const miller_loop *loop, word *lines,
                                const word *canonical) {
    size_t own = own_size(loop), other = other_size(loop);
    walks w;
    word *ones = take(arena, 2, other);
    if (!ones) return PAIRC_NO_MEMORY;
    for (size_t i = 0; i < 2; i++) set_unit(at(ones, i * other), other, 0);
    PAIRC_TRY(open_walks(arena, &w, loop, ones, 1, false));
    add_walk(&w, canonical);
    for (size_t step = 0; step < MILLER_STEPS; step++, lines = at(lines, 3 * own)) {
        projective_step(&w, miller_steps[step], 0, 1);
        copy(lines, latest_line(&w, 0), own);
        gather(at(lines, own), at(latest_line(&w, 0), own), own, FQ_SIZE, 2);
    }
    return PAIRC_OK;
}

static pairc_status store_monic(pairc_arena *arena, const miller_loop *loop, word *out,
                                const word *lines) {
    size_t own = own_size(loop);
    word *inverses = take(arena, MILLER_STEPS, own);
    if (!inverses) return PAIRC_NO_MEMORY;
    gather(inverses, at(lines, 2 * own), own, 3 * own, MILLER_STEPS);
    PAIRC_TRY(invert(arena, inverses, own, MILLER_STEPS));
    run(loop->monic_line, out, lines, inverses, MILLER_STEPS);
    return PAIRC_OK;
}

/* A polynomial has room for the weights -3 to TOP_WEIGHT + 3, so that a product needs no edge
 * cases.
 */
enum { WEIGHT_0 = 3, POLYNOMIAL = TOP_WEIGHT + 7 };

/* The product of the lines of these steps, each squared by the doublings after it. `room` holds two
 * polynomials. */
static word *merge(const miller_loop *loop, word *room, const word *lines, size_t first,
                   size_t last) {
    size_t own = own_size(loop), weight = 0, times = 1;
    word *product = room, *spare = at(room, POLYNOMIAL * own);
    set_unit(room, 2 * POLYNOMIAL * own, WEIGHT_0 * own);
    for (size_t step = last + 1; step-- > first;) {
        for (size_t i = 0; i < times; i++) {
            word *grown = spare;
            weight += 3;
            run(loop->merged_grow, at(grown, WEIGHT_0 * own), product, at(lines, step * 3 * own),
                weight / 2 + 1);
            spare = product, product = grown;
        }
        if (!miller_steps[step].sign) times *= 2;
    }
    word *closed = at(product, (WEIGHT_0 + 1) * own); /* the gap at weight 1 */
    copy(closed, at(product, WEIGHT_0 * own), own);
    return closed;
}

static pairc_status store_merged(pairc_arena *arena, const miller_loop *loop, word *out,
                                 const word *lines) {
    size_t own = own_size(loop);
    word *room = take(arena, 2, POLYNOMIAL * own), *factors = weight_factors(arena, loop);
    if (!room || !factors) return PAIRC_NO_MEMORY;
    for (size_t step = 0, first = 0; step < MILLER_STEPS; step++) {
        if (!miller_steps[step].ends_segment) continue;
        word *product = merge(loop, room, lines, first, step);
        if (scales_coefficients(loop))
            run(FQ_MUL, out, product, factors, TOP_WEIGHT);
        else
            copy(out, product, TOP_WEIGHT * own);
        out = at(out, TOP_WEIGHT * own), first = step + 1;
    }
    return PAIRC_OK;
}

static pairc_status store_lines(pairc_arena *arena, const miller_loop *loop, stored_lines *out,
                                const word *canonical) {
    word *lines = take(arena, MILLER_STEPS, 3 * own_size(loop));
    if (!lines) return PAIRC_NO_MEMORY;
    PAIRC_TRY(trace_lines(arena, loop, lines, canonical));
    out->at_infinity = is_at_infinity(own_group(loop), canonical);
    return (MERGED_LINES == 1 ? store_monic : store_merged)(arena, loop, out->segments, lines);
}

static pairc_status build_lines(pairc_arena *arena, stored_lines *out, const word *canonical) {
    return store_lines(arena, &left_loop, out, canonical);
}

#endif
