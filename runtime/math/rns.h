/* The residue number system (RNS), in two bases of 8 lanes: reduction, and conversion.
 * docs/internals/kernels.md has the four steps. A lanes_*.h comes first. */
#ifndef PAIRC_MATH_RNS_H
#define PAIRC_MATH_RNS_H

#define WORDS RNS_WORDS
#include "lookup.h"
#include "modular.h"

#define BASE (WORDS / 2)       /* lanes in a base */
#define VECTORS (BASE / LANES) /* and the vectors that they fill */
#define GROUP (4 / VECTORS)    /* elements that are reduced together, to hide the latency */
#define DIGITS (sizeof from_digits / sizeof *from_digits)

#define SUM_WORDS (2 * WORDS) /* a sum of products waits as its high half and then its low half */

TARGETED INLINE void keep(word *sum, wide w) {
    store(sum, w.high);
    store(sum + WORDS, w.low);
}

TARGETED INLINE wide kept(const word *sum) { return (wide){load(sum), load(sum + WORDS)}; }

/* Adds a matrix times one base of each element, from this row on. */
TARGETED INLINE void extend(wide w[][VECTORS], const word *from, const word matrix[][BASE],
                            size_t first, size_t n) {
#if defined(__GNUC__)
    /* Keeps the digits and the matrix in memory, where reading them leaves the vector units free.
     */
    __asm__ volatile("" : "+r"(matrix) : : "memory");
#endif
    UNROLLED for (size_t row = first; row < MODULI; row++) {
        UNROLLED for (size_t i = 0; i < n; i++) {
            lanes digit = broadcast(from + i * WORDS + row);
            UNROLLED for (size_t v = 0; v < VECTORS; v++) {
                w[i][v] = add_product(w[i][v], digit, load(matrix[row] + v * LANES));
            }
        }
    }
}

TARGETED INLINE void fill_second_base(word *out, const word *sums, size_t n) {
    wide w[GROUP][VECTORS];
    UNROLLED for (size_t i = 0; i < n; i++) {
        UNROLLED for (size_t v = 0; v < VECTORS; v++) w[i][v] =
            kept(sums + i * SUM_WORDS + BASE + v * LANES);
    }
    extend(w, out, to_second, 0, n);
    UNROLLED for (size_t i = 0; i < n; i++) {
        UNROLLED for (size_t v = 0; v < VECTORS; v++) {
            store(out + i * WORDS + BASE + v * LANES, narrow(w[i][v], BASE + v * LANES));
        }
    }
}

TARGETED INLINE void fill_first_base(word *out, size_t n) {
    wide w[GROUP][VECTORS];
    lanes kappa[GROUP];
    UNROLLED for (size_t i = 0; i < n; i++) {
        kappa[i] = overflow(out + i * WORDS + BASE);
        UNROLLED for (size_t v = 0; v < VECTORS; v++) w[i][v] = first_product(
            broadcast(out + i * WORDS + BASE), load(to_first[0] + v * LANES), v * LANES);
    }
    extend(w, out + BASE, to_first, 1, n);
    UNROLLED for (size_t i = 0; i < n; i++) {
        UNROLLED for (size_t v = 0; v < VECTORS; v++) {
            w[i][v] = add_product(w[i][v], kappa[i], load(to_first[MODULI] + v * LANES));
            store(out + i * WORDS + v * LANES, narrow(w[i][v], v * LANES));
        }
    }
}

TARGETED OUT_OF_LINE void fill_first_bases(word *out, size_t count) {
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) fill_first_base(out + i * WORDS, GROUP);
    for (; i < count; i++) fill_first_base(out + i * WORDS, 1);
}

/* Each step runs over all the sums before the next, so that one's latency hides behind others. */
TARGETED OUT_OF_LINE void reduce(word *out, const word *sums, size_t count) {
    size_t i;
    for (i = 0; i < count; i++) {
        UNROLLED for (size_t s = 0; s < BASE; s += LANES) {
            store(out + i * WORDS + s, narrow(kept(sums + i * SUM_WORDS + s), s));
        }
    }
    for (i = 0; i + GROUP <= count; i += GROUP)
        fill_second_base(out + i * WORDS, sums + i * SUM_WORDS, GROUP);
    for (; i < count; i++) fill_second_base(out + i * WORDS, sums + i * SUM_WORDS, 1);
    fill_first_bases(out, count);
}

/* The second base alone fixes an element, so tables hold no more, and are half as long to scan. */
static void pack(word *out, const word *in, size_t size) {
    for (size_t i = 0; i < size; i++)
        memcpy(out + i * BASE, in + i * WORDS + BASE, BASE * sizeof *out);
}

TARGETED static void unpack(word *out, const word *in, size_t size) {
    for (size_t i = 0; i < size; i++) {
        UNROLLED for (size_t s = 0; s < BASE; s += LANES)
            store(out + i * WORDS + BASE + s, load(in + i * BASE + s));
    }
    fill_first_bases(out, size);
}

TARGETED static void from_canonical(word *out, const word *in, size_t size) {
    _Alignas(64) word sums[12 * SUM_WORDS];
    for (size_t n; size; size -= n, out += n * WORDS) {
        n = size < 12 ? size : 12;
        for (size_t i = 0; i < n; i++, in += FP_LIMBS)
            for (size_t s = 0; s < WORDS; s += LANES) {
                wide w = begin(s);
                UNROLLED for (size_t k = 0; k < DIGITS; k++) {
                    w = add_product(w, of_integer(bits_at(in, 48 * k, 48)),
                                    load(from_digits[k] + s));
                }
                keep(sums + i * SUM_WORDS + s, carry(w));
            }
        reduce(out, sums, n);
    }
}

/* Step 3 in limbs, mod p. The sum is below 2^55 p, so one round of Montgomery's leaves under 2p. */
TARGETED static void to_canonical(word *out, const word *in, size_t size) {
    for (; size; size--, in += WORDS, out += FP_LIMBS) {
        word rows[MODULI + 1], sum[FP_LIMBS + 1], carry = 0;
        UNROLLED for (size_t j = 0; j < MODULI; j++) rows[j] =
            (word)integer_of(in[BASE + j]) + second_base[j];
        rows[MODULI] = (word)1 << 63; /* kappa, rounded */
        add_column(rows + MODULI, rows, export_fractions, 1, MODULI);
        sum[FP_LIMBS] = 0;
        for (size_t i = 0; i < FP_LIMBS; i++)
            sum[i] = add_column(sum + FP_LIMBS, rows, export_weights + i, FP_LIMBS, MODULI + 1);
        word q = sum[0] * fp_modulus.negated_inverse;
        word high = limbs_add_row(sum, fp_modulus.value, q, FP_LIMBS);
        sum[FP_LIMBS] = add_carrying(sum[FP_LIMBS], high, &carry);
        conditional_subtract(sum + 1, carry, &fp_modulus);
        memcpy(out, sum + 1, FP_LIMBS * sizeof *out);
    }
}

#define RNS_BACKEND                                                                                \
    .words = WORDS, .from_canonical = from_canonical, .to_canonical = to_canonical,                \
    .lookup = lookup, .move_if = move_if, .packed_words = BASE, .pack = pack, .unpack = unpack,    \
    LANE_FIELDS

#endif
