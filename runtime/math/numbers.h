/* Canonical elements of Fp and Zr, as integers and as bytes. */
#ifndef PAIRC_MATH_NUMBERS_H
#define PAIRC_MATH_NUMBERS_H

#include "modular.h"

/* One copy of the product for each modulus, unrolled around its constants. */
OUT_OF_LINE void number_multiply(word *out, const word *a, const word *b, const modulus *m) {
    if (m == &fp_modulus)
        modular_multiply(out, a, b, &fp_modulus);
    else
        modular_multiply(out, a, b, &zr_modulus);
}

/* Any integer below R. */
static void number_from_integer(word *out, const word *integer, const modulus *m) {
    number_multiply(out, m->radix_squared, integer, m);
}

static void number_to_integer(word *integer, const word *a, const modulus *m) {
    static const word one[MOST_LIMBS] = {1};
    number_multiply(integer, a, one, m);
}

static void number_encode(uint8_t *out, const word *a, const modulus *m) {
    word integer[MOST_LIMBS];
    number_to_integer(integer, a, m);
    limbs_to_bytes(out, m->bytes, integer);
}

/* False from the modulus upwards, where it gives the remainder. */
static pairc_mask number_decode(word *out, const uint8_t *in, const modulus *m) {
    word integer[MOST_LIMBS], borrow = 0;
    limbs_from_bytes(integer, m->limbs, in, m->bytes);
    for (size_t i = 0; i < m->limbs; i++) subtract_borrowing(integer[i], m->value[i], &borrow);
    number_from_integer(out, integer, m);
    return pairc_mask_of_bit(borrow);
}

/* Big-endian bytes of any length, by Horner's rule in R. */
INLINE void number_reduce(word *out, const uint8_t *in, size_t len, const modulus *m) {
    size_t whole = 8 * m->limbs, take = len ? (len - 1) % whole + 1 : 0;
    word sum[MOST_LIMBS], piece[MOST_LIMBS] = {0};
    limbs_from_bytes(piece, m->limbs, in, take);
    number_from_integer(sum, piece, m);
    for (; take < len; take += whole) {
        limbs_from_bytes(piece, m->limbs, in + take, whole);
        number_from_integer(piece, piece, m);
        number_from_integer(sum, sum, m);
        modular_add(sum, sum, piece, m);
    }
    memcpy(out, sum, whole);
}

/* Whether a > -a, comparing the highest coefficient first. */
static pairc_mask is_larger(const word *a, size_t degree) {
    pairc_mask larger = PAIRC_FALSE;
    for (size_t i = 0; i < degree; i++, a += FP_LIMBS) {
        word integer[MOST_LIMBS], negated[FP_LIMBS];
        number_to_integer(integer, a, &fp_modulus);
        limbs_subtract(negated, fp_modulus.value, integer, FP_LIMBS);
        word borrow = limbs_subtract(negated, negated, integer, FP_LIMBS);
        larger = pairc_mask_of_bit(borrow) | (larger & limbs_are_zero(a, FP_LIMBS));
    }
    return larger;
}

/* sgn0 of RFC 9380: the parity of the lowest coefficient that is not 0. */
static pairc_mask is_odd(const word *a, size_t degree) {
    pairc_mask odd = PAIRC_FALSE;
    for (size_t i = degree; i--;) {
        word integer[MOST_LIMBS];
        number_to_integer(integer, a + i * FP_LIMBS, &fp_modulus);
        odd = pairc_mask_of_bit(integer[0] & 1) | (odd & limbs_are_zero(integer, FP_LIMBS));
    }
    return odd;
}

#endif
