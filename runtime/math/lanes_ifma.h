/* Lanes of AVX-512 IFMA: unsigned, modulo m = 2^49 - gap. A sum of products is high 2^52 + low.
 * The generator proves that nothing here overflows. */
#ifndef PAIRC_MATH_LANES_IFMA_H
#define PAIRC_MATH_LANES_IFMA_H

#include "vectors_ifma.h"

#define LANE_FIELDS MODE_FIELDS, .lone_chains = FP_LIMBS > 4 ? 1 : 2, .batch = &NAMED(ifma_batch)

enum { MODULUS, START, GAP, GAP_TIMES_8 }; /* the rows of per_lane */

typedef struct {
    lanes high, low;
} wide;

TARGETED INLINE lanes moduli(size_t s, word scale) {
    return times(load(per_lane[MODULUS] + s), scale);
}

TARGETED INLINE lanes fold(lanes a, size_t s) {
    return add_low_product(low_bits(a, 49), shift_right(a, 49), load(per_lane[GAP] + s));
}

TARGETED INLINE wide begin(size_t s) { return (wide){zeros(), load(per_lane[START] + s)}; }

TARGETED INLINE wide add_product(wide w, lanes a, lanes b) {
    return (wide){add_high_product(w.high, a, b), add_low_product(w.low, a, b)};
}

TARGETED INLINE wide first_product(lanes a, lanes b, size_t s) {
    return add_product(begin(s), a, b);
}

/* The low half has room for thousands of products. */
TARGETED INLINE wide carry(wide w) { return w; }

TARGETED INLINE lanes narrow(wide w, size_t s) {
    return fold(add(w.low, multiply(w.high, load(per_lane[GAP_TIMES_8] + s))), s);
}

/* kappa in every lane. The fractions have 64 bits, as 12 + 52, and the sum keeps 12 of them. */
TARGETED INLINE lanes overflow(const word *b) {
    lanes terms =
        add_high_product(multiply(load(b), load(fractions[0])), load(b), load(fractions[1]));
    return shift_right(add(total(terms), all(1 << 11)), 12);
}

TARGETED INLINE lanes of_integer(word digit) { return all(digit); }

INLINE int64_t integer_of(word lane) { return (int64_t)lane; }

#endif
