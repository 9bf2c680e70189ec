/* Lanes of AVX2 and FMA: signed integers in doubles, modulo m just below 2^49. The high half of a
 * sum starts at a multiple of m near 1.5 * 2^102, so it keeps the multiples of 2^50. */
#ifndef PAIRC_MATH_LANES_AVX2_H
#define PAIRC_MATH_LANES_AVX2_H

#include "vectors_avx2.h"

#define LANE_FIELDS MODE_FIELDS, .lone_chains = FP_LIMBS > 4 ? 2 : 3, .batch = &NAMED(avx2_batch)

enum { MODULUS, START, MODULUS_OVER_2_49, RECIPROCAL }; /* the rows of per_lane */

TARGETED INLINE lanes fold(lanes a, size_t s) {
    return minus_product(a, rounded(a, 0x1.8p101), load(per_lane[MODULUS_OVER_2_49] + s));
}

TARGETED INLINE wide begin(size_t s) { return (wide){load(per_lane[START] + s), zeros()}; }

TARGETED INLINE wide first_product(lanes a, lanes b, size_t s) {
    lanes start = begin(s).high, high = plus_product(start, a, b);
    return (wide){high, plus_product(subtract(start, high), a, b)};
}

TARGETED INLINE wide subtract_product(wide w, lanes a, lanes b) {
    lanes high = minus_product(w.high, a, b);
    return (wide){high, add(w.low, minus_product(subtract(w.high, high), a, b))};
}

TARGETED INLINE wide carry(wide w) {
    lanes high = add(w.high, w.low);
    return (wide){high, add(w.low, subtract(w.high, high))};
}

/* high / m is above 2^53, so the product below is an integer already. */
TARGETED INLINE lanes narrow(wide w, size_t s) {
    lanes quotient = multiply(w.high, load(per_lane[RECIPROCAL] + s));
    return fold(add(minus_product(w.high, quotient, load(per_lane[MODULUS] + s)), w.low), s);
}

/* kappa in every lane. */
TARGETED INLINE lanes overflow(const word *b) {
    lanes sum = multiply(load(b), load(fractions[0]));
    sum = plus_product(sum, load(b + LANES), load(fractions[0] + LANES));
    sum = add(sum, _mm256_permute2f128_pd(sum, sum, 1));
    return rounded(add(sum, _mm256_permute_pd(sum, 5)), 0x1.8p52);
}

TARGETED INLINE lanes of_integer(word digit) {
    digit += INTEGER_BITS;
    return subtract(broadcast(&digit), _mm256_set1_pd(0x1.8p52));
}

TARGETED INLINE int64_t integer_of(word lane) {
    lanes shifted = add(broadcast(&lane), _mm256_set1_pd(0x1.8p52));
    return _mm_cvtsi128_si64(_mm256_castsi256_si128(_mm256_castpd_si256(shifted))) - INTEGER_BITS;
}

#endif
