/* Fp in 8 lanes of IFMA: unsigned digits of 52 bits. Those of a sum are signed. R is 2^(52 DIGITS).
 */
#ifndef PAIRC_MATH_DIGITS_IFMA_H
#define PAIRC_MATH_DIGITS_IFMA_H

#include "modular.h"
#include "vectors_ifma.h"

#define DIGIT_BITS 52
#define BLOCK_COST 40
#define INVERSION_COST 300

#define EACH(i, from, to) UNROLLED for (size_t i = from; i < to; i++)

#define ADD_PRODUCT(t, column, a, b)                                                               \
    (t[column] = add_low_product(t[column], a, b),                                                 \
     t[(column) + 1] = add_high_product(t[(column) + 1], a, b))

TARGETED OUT_OF_LINE void product(word *restrict out, const word *a, const word *b) {
    lanes t[2 * DIGITS];
    EACH(i, 0, 2 * DIGITS) t[i] = zeros();
    EACH(i, 0, DIGITS) {
        EACH(j, 0, DIGITS) ADD_PRODUCT(t, i + j, load(b + i * LANES), load(a + j * LANES));
    }
    EACH(i, 0, 2 * DIGITS) store(out + i * LANES, t[i]);
}

TARGETED OUT_OF_LINE void square(word *restrict out, const word *a) {
    lanes t[2 * DIGITS];
    EACH(i, 0, 2 * DIGITS) t[i] = zeros();
    EACH(i, 0, DIGITS) {
        EACH(j, i + 1, DIGITS) ADD_PRODUCT(t, i + j, load(a + i * LANES), load(a + j * LANES));
    }
    EACH(i, 0, 2 * DIGITS) t[i] = add(t[i], t[i]);
    EACH(i, 0, DIGITS) ADD_PRODUCT(t, 2 * i, load(a + i * LANES), load(a + i * LANES));
    EACH(i, 0, 2 * DIGITS) store(out + i * LANES, t[i]);
}

TARGETED INLINE void propagate(lanes *t) {
    EACH(i, 1, DIGITS) {
        t[i] = add(t[i], signed_carry(t[i - 1]));
        t[i - 1] = low_bits(t[i - 1], DIGIT_BITS);
    }
}

TARGETED INLINE void store_carried(word *out, lanes *t, bool shrinks) {
    propagate(t);
    if (shrinks) {
        lanes leading = zeros(); /* the number over 2^SHRINK_SHIFT */
        EACH(i, SHRINK_SHIFT / DIGIT_BITS, DIGITS) {
            unsigned first = DIGIT_BITS * (unsigned)i;
            if (first <= SHRINK_SHIFT)
                leading = shift_right(t[i], SHRINK_SHIFT - first);
            else if (first < SHRINK_SHIFT + DIGIT_BITS)
                leading = add(leading, shift_left(t[i], first - SHRINK_SHIFT));
        }
        lanes q = add_high_product(zeros(), leading, all(RECIPROCAL));
        EACH(i, 0, DIGITS) t[i] = subtract(t[i], multiply(q, load(p_digits + i * LANES)));
        propagate(t);
    }
    EACH(i, 0, DIGITS) store(out + i * LANES, t[i]);
}

/* Each round's q waits for the one before, so what the next digit needs comes first, side by side.
 */
TARGETED OUT_OF_LINE void reduce_in_lanes(word *out, const word *in, bool shrinks) {
    lanes t[2 * DIGITS];
    EACH(i, 0, 2 * DIGITS) t[i] = load(in + i * LANES);
    EACH(i, 0, DIGITS) {
        lanes q = add_low_product(zeros(), t[i], broadcast(&fp_modulus.negated_inverse));
        /* The low half of q p[0] would round this digit up to a multiple of 2^52. */
        lanes over = signed_carry(add(t[i], all(((word)1 << DIGIT_BITS) - 1)));
        lanes high = add_high_product(zeros(), q, load(p_digits));
        EACH(j, 1, DIGITS) ADD_PRODUCT(t, i + j, q, load(p_digits + j * LANES));
        t[i + 1] = add(t[i + 1], add(high, over));
    }
    store_carried(out, t + DIGITS, shrinks);
}

#define reduce(out, in) reduce_in_lanes(out, in, false)
#define reduce_and_shrink(out, in) reduce_in_lanes(out, in, true)

/* As the limit on a kernel's inputs, which is a multiple of p, less the number. */
TARGETED static void negate_lanes_if(word *block, size_t size, const pairc_mask *negate) {
    for (; size; size--, block += DIGITS * LANES) {
        lanes t[DIGITS];
        EACH(i, 0, DIGITS) {
            lanes digit = load(block + i * LANES);
            t[i] = blend(digit, subtract(load(limit + i * LANES), digit), load(negate));
        }
        store_carried(block, t, false);
    }
}

/* Three perfect shuffles. */
TARGETED INLINE void transpose(lanes *rows) {
    static const word zips[2][LANES] = {{0, 8, 1, 9, 2, 10, 3, 11}, {4, 12, 5, 13, 6, 14, 7, 15}};
    EACH(round, 0, 3) {
        lanes zipped[LANES];
        EACH(i, 0, LANES) zipped[i] = pick(rows[i / 2], rows[LANES / 2 + i / 2], load(zips[i % 2]));
        EACH(i, 0, LANES) rows[i] = zipped[i];
    }
}

TARGETED INLINE lanes of_integers(lanes a) { return a; }

/* A reduced number lies in [0, 2p) already. */
TARGETED INLINE lanes positive_digit(lanes a, size_t i) { return (void)i, a; }

#endif
