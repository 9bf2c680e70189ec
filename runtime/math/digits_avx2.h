/* Fp in 4 lanes of AVX2 and FMA: signed digits of 48 bits, in doubles. */
#ifndef PAIRC_MATH_DIGITS_AVX2_H
#define PAIRC_MATH_DIGITS_AVX2_H

#include "vectors_avx2.h"

#define DIGIT_BITS 48
#define BLOCK_COST 29
#define INVERSION_COST 180
#define BASE 0x1p48
#define START 0x1.8p100     /* its last place is worth BASE */
#define FOLDED (DIGITS - 1) /* R is BASE to this power */

/* That are summed side by side: enough to hide the latency of an FMA, and to fill the registers. */
#define PRODUCT_COLUMNS 5
#define REDUCTION_COLUMNS 4

/* Where digit i of a product is. The top one comes first, so that the second half starts at R. */
#define WIDE(i) (((i) + 1) % (2 * DIGITS) * LANES)

/* add_product with b in memory, where its load stands in for a copy of the high half. Left to
 * itself GCC keeps b in a register and spills the sums, and clang takes one column at a time. */
TARGETED INLINE wide add_stored_product(wide w, lanes a, const word *b) {
    lanes high;
    __asm__ volatile("{vmovupd %4, %0|vmovupd %0, %4}\n\t"
                     "vfmadd213pd {%1, %3, %0|%0, %3, %1}\n\t"
                     "vsubpd {%0, %1, %1|%1, %1, %0}\n\t"
                     "vfmadd231pd {%4, %3, %1|%1, %3, %4}\n\t"
                     "vaddpd {%1, %2, %2|%2, %2, %1}"
                     : "=&x"(high), "+&x"(w.high), "+x"(w.low)
                     : "x"(a), "m"(*(const __m256d_u *)b));
    return (wide){high, w.low};
}

TARGETED INLINE wide first_stored_product(lanes a, const word *b) {
    wide w;
    __asm__ volatile("{vmovupd %4, %0|vmovupd %0, %4}\n\t"
                     "vfmadd213pd {%2, %3, %0|%0, %3, %2}\n\t"
                     "vsubpd {%0, %2, %1|%1, %2, %0}\n\t"
                     "vfmadd231pd {%4, %3, %1|%1, %3, %4}"
                     : "=&x"(w.high), "=&x"(w.low)
                     : "x"(all(START)), "x"(a), "m"(*(const __m256d_u *)b));
    return w;
}

/* A digit, with the high half of the column below. */
TARGETED INLINE lanes with_high(lanes low, lanes high) {
    return plus_product(low, subtract(high, all(START)), all(1 / BASE));
}

/* Leaves the remainder in the digit. */
TARGETED INLINE lanes take_carry(lanes *digit) {
    lanes over = subtract(plus_product(all(0x1.8p52), *digit, all(1 / BASE)), all(0x1.8p52));
    *digit = minus_product(*digit, over, all(BASE));
    return over;
}

/* The products a[i] b[j] where i + j is in each column. A square takes only i <= j, and b is 2a. */
TARGETED INLINE void add_columns(word *out, const word *a, const word *b, bool is_square) {
    lanes below = zeros();
    UNROLLED for (size_t first = 0; first < 2 * DIGITS - 1; first += PRODUCT_COLUMNS) {
        wide w[PRODUCT_COLUMNS] = {0};
        UNROLLED for (size_t i = 0; i < DIGITS; i++) {
            UNROLLED for (size_t k = 0; k < PRODUCT_COLUMNS; k++) {
                size_t j = first + k - i;
                if (j >= DIGITS || (is_square && j < i)) continue;
                lanes x = load(a + i * LANES);
                const word *y = (is_square && j == i ? a : b) + j * LANES;
                w[k] = i == 0 || j == DIGITS - 1 ? first_stored_product(x, y)
                                                 : add_stored_product(w[k], x, y);
            }
        }
        UNROLLED for (size_t k = 0; k < PRODUCT_COLUMNS; k++) {
            if (first + k >= 2 * DIGITS - 1) continue;
            store(out + WIDE(first + k), first + k ? with_high(w[k].low, below) : w[k].low);
            below = w[k].high;
        }
    }
    store(out + WIDE(2 * DIGITS - 1), multiply(subtract(below, all(START)), all(1 / BASE)));
}

TARGETED OUT_OF_LINE void product(word *restrict out, const word *a, const word *b) {
    add_columns(out, a, b, false);
}

TARGETED OUT_OF_LINE void square(word *restrict out, const word *a) {
    _Alignas(32) word twice[DIGITS * LANES];
    UNROLLED for (size_t i = 1; i < DIGITS; i++)
        store(twice + i * LANES, times(load(a + i * LANES), 2));
    add_columns(out, a, twice, true);
}

/* A digit's remainder, plus the carry of the one below, which its own then replaces. No carry waits
 * for another, so a digit may end a little above half the base. */
TARGETED INLINE lanes carried(lanes digit, lanes *over, size_t i, size_t count) {
    lanes from_below = *over;
    if (i + 1 < count) *over = take_carry(&digit);
    return i ? add(digit, from_below) : digit;
}

TARGETED INLINE void store_carried(word *out, lanes *t, bool shrinks) {
    if (shrinks) {
        lanes top = plus_product(t[DIGITS - 1], t[DIGITS - 2], all(1 / BASE));
        lanes q = subtract(plus_product(all(0x1.8p52), top, all(TOP_OVER_P)), all(0x1.8p52));
        UNROLLED for (size_t i = 0; i < DIGITS; i++) t[i] =
            minus_product(t[i], q, load(p_digits + i * LANES));
    }
    lanes over = zeros();
    UNROLLED for (size_t i = 0; i < DIGITS; i++)
        store(out + i * LANES, carried(t[i], &over, i, DIGITS));
}

TARGETED OUT_OF_LINE void carry_wide(word *out, const word *in) {
    lanes over = zeros();
    UNROLLED for (size_t i = 0; i < 2 * DIGITS; i++)
        store(out + WIDE(i), carried(load(in + WIDE(i)), &over, i, 2 * DIGITS));
}

/* Montgomery's rounds would each wait for the one before. Instead each digit below R is multiplied
 * by its weight over R mod p. The same sum in floating point gives the multiple of p to subtract,
 * as in Barrett's method, so no column waits for another. */
TARGETED OUT_OF_LINE void reduce(word *restrict out, const word *in) {
    _Alignas(32) word rows[DIGITS * LANES];
    lanes top = load(in + WIDE(2 * DIGITS - 1)), over = zeros(), below = zeros();
    lanes shares[2] = {zeros(), multiply(load(in + WIDE(2 * DIGITS - 2)), all(TOP_OVER_P))};
    UNROLLED for (size_t i = 0; i < FOLDED; i++) {
        lanes digit = carried(load(in + WIDE(i)), &over, i, DIGITS);
        shares[i % 2] = plus_product(shares[i % 2], digit, load(weights_over_p + i * LANES));
        store(rows + i * LANES, digit);
    }
    lanes quotient = plus_product(add(shares[0], shares[1]), top, all(TOP_OVER_P * BASE));
    store(rows + FOLDED * LANES, rounded(quotient, 0x1.8p52));

    UNROLLED for (size_t first = 0; first < DIGITS; first += REDUCTION_COLUMNS) {
        wide w[REDUCTION_COLUMNS] = {0};
        UNROLLED for (size_t i = 0; i < DIGITS; i++) {
            const word *by = i < FOLDED ? weights + i * DIGITS * LANES : negated_p;
            lanes row = load(rows + i * LANES);
            UNROLLED for (size_t k = 0; k < REDUCTION_COLUMNS; k++) {
                if (first + k >= DIGITS) continue;
                if (!i) w[k] = (wide){all(START), load(in + WIDE(FOLDED + first + k))};
                w[k] = add_stored_product(w[k], row, by + (first + k) * LANES);
            }
        }
        UNROLLED for (size_t k = 0; k < REDUCTION_COLUMNS; k++) {
            if (first + k >= DIGITS) continue;
            lanes digit = first + k ? with_high(w[k].low, below) : add(w[k].low, over);
            below = w[k].high;
            /* All but a little cancels above the top digit. */
            if (first + k + 1 == DIGITS)
                digit = add(digit, plus_product(subtract(below, all(START)), top, all(BASE)));
            store(out + (first + k) * LANES, carried(digit, &over, first + k, DIGITS));
        }
    }
}

TARGETED INLINE lanes blend(lanes a, lanes in, lanes mask) {
    return _mm256_or_pd(_mm256_andnot_pd(mask, a), _mm256_and_pd(mask, in));
}

TARGETED static void negate_lanes_if(word *block, size_t size, const pairc_mask *negate) {
    __m256i signs = _mm256_slli_epi64(_mm256_castpd_si256(load(negate)), 63);
    for (size_t i = 0; i < size * DIGITS; i++, block += LANES)
        store(block, _mm256_castsi256_pd(_mm256_castpd_si256(load(block)) ^ signs));
}

TARGETED INLINE void transpose(lanes *rows) {
    lanes even[2], odd[2];
    UNROLLED for (size_t i = 0; i < 2; i++) {
        even[i] = _mm256_unpacklo_pd(rows[2 * i], rows[2 * i + 1]);
        odd[i] = _mm256_unpackhi_pd(rows[2 * i], rows[2 * i + 1]);
    }
    rows[0] = _mm256_permute2f128_pd(even[0], even[1], 0x20);
    rows[1] = _mm256_permute2f128_pd(odd[0], odd[1], 0x20);
    rows[2] = _mm256_permute2f128_pd(even[0], even[1], 0x31);
    rows[3] = _mm256_permute2f128_pd(odd[0], odd[1], 0x31);
}

/* From and to integers in two's complement, below 2^51 in magnitude. */
TARGETED INLINE lanes of_integers(lanes a) {
    __m256i bits = _mm256_add_epi64(_mm256_castpd_si256(a), _mm256_set1_epi64x(INTEGER_BITS));
    return subtract(_mm256_castsi256_pd(bits), all(0x1.8p52));
}

TARGETED INLINE lanes integers_of(lanes a) {
    __m256i bits = _mm256_castpd_si256(add(a, all(0x1.8p52)));
    return _mm256_castsi256_pd(_mm256_sub_epi64(bits, _mm256_set1_epi64x(INTEGER_BITS)));
}

/* Of a reduced number, which is within p of 0, those that lie in [0, 2p). */
TARGETED INLINE lanes positive_digit(lanes a, size_t i) {
    return integers_of(add(a, load(p_digits + i * LANES)));
}

#endif
