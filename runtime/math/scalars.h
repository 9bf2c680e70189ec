/* Zr, in Montgomery's form, and its elements as short signed digits. */
#ifndef PAIRC_MATH_SCALARS_H
#define PAIRC_MATH_SCALARS_H

#include "../engine.h"
#include "description.h"
#include "inverse.h"
#include "numbers.h"

_Static_assert(ZR_LIMBS * sizeof(word) <= sizeof(pairc_zr), "r is too large for pairc_zr");

static void zr_set(pairc_zr *out, const word *limbs) {
    UNROLLED for (size_t i = 0; i < ZR_LIMBS; i++) out->opaque[i] = by_word(limbs[i]);
    memset(out->opaque + ZR_LIMBS, 0, sizeof *out - ZR_LIMBS * sizeof *limbs);
}

static void zr_add(pairc_zr *out, const pairc_zr *a, const pairc_zr *b) {
    word sum[MOST_LIMBS];
    modular_add(sum, a->opaque, b->opaque, &zr_modulus);
    zr_set(out, sum);
}

static void zr_subtract(pairc_zr *out, const pairc_zr *a, const pairc_zr *b) {
    word difference[MOST_LIMBS];
    modular_subtract(difference, a->opaque, b->opaque, &zr_modulus);
    zr_set(out, difference);
}

static void zr_multiply(pairc_zr *out, const pairc_zr *a, const pairc_zr *b) {
    word product[MOST_LIMBS];
    number_multiply(product, a->opaque, b->opaque, &zr_modulus);
    zr_set(out, product);
}

static void zr_invert(pairc_zr *out, const pairc_zr *a) {
    word inverse[MOST_LIMBS];
    modular_invert(inverse, a->opaque, &zr_modulus);
    zr_set(out, inverse);
}

static void zr_from_int(pairc_zr *out, int64_t n) {
    /* n = its bits, less 2^64 if the top one is set. */
    word value[MOST_LIMBS] = {(word)n}, excess[MOST_LIMBS] = {0, (word)n >> 63};
    modular_subtract(value, value, excess, &zr_modulus);
    number_from_integer(value, value, &zr_modulus);
    zr_set(out, value);
}

static void zr_encode(uint8_t *out, const pairc_zr *a) {
    number_encode(out, a->opaque, &zr_modulus);
}

static pairc_mask zr_decode(pairc_zr *out, const uint8_t *in) {
    word value[MOST_LIMBS];
    pairc_mask valid = number_decode(value, in, &zr_modulus);
    for (size_t i = 0; i < ZR_LIMBS; i++) value[i] &= valid;
    zr_set(out, value);
    return valid;
}

static void zr_reduce(pairc_zr *out, const uint8_t *in, size_t len) {
    word value[MOST_LIMBS];
    number_reduce(value, in, len, &zr_modulus);
    zr_set(out, value);
}

static const pairc_scalars scalars = {
    .encoded_bytes = ZR_BYTES,
    .uniform_bytes = SCALAR_UNIFORM_BYTES,
    .hash_bits = HASH_BITS,
    .from_int = zr_from_int,
    .add = zr_add,
    .sub = zr_subtract,
    .mul = zr_multiply,
    .invert = zr_invert,
    .encode = zr_encode,
    .decode = zr_decode,
    .reduce = zr_reduce,
    .weight_radix = &zr_weight_radix,
};

typedef struct {
    word part[MOST_PARTS][PART_LIMBS];
} split_scalar;

/* Whether every bit from the sign upwards is the same. */
static inline bool fits_var(const word *part, size_t bits) {
    for (size_t i = bits - 1; i < 64 * PART_LIMBS; i++)
        if ((part[i / 64] >> i % 64 & 1) != part[PART_LIMBS - 1] >> 63) return false;
    return true;
}

/* The parts are short, so only the low limbs of each term matter. */
static void split(split_scalar *out, const pairc_zr *scalar, const splitting *lattice) {
    word k[MOST_LIMBS + PART_LIMBS] = {0};
    number_to_integer(k, scalar->opaque, &zr_modulus);
    memset(out, 0, sizeof *out);
    memcpy(out->part[0], k, sizeof out->part[0]);
    for (size_t j = 0; j < lattice->dimensions; j++) {
        word product[SHARE_LIMBS + ZR_LIMBS + PART_LIMBS] = {[SHARE_LIMBS - 1] = (word)1 << 63};
        word *share = product + SHARE_LIMBS;
        for (size_t i = 0; i < ZR_LIMBS; i++)
            share[i] = limbs_add_row(product + i, lattice->multipliers[j], k[i], SHARE_LIMBS);
        for (size_t d = 0; d < lattice->dimensions; d++) {
            UNROLLED for (size_t i = 0; i < PART_LIMBS; i++) {
                limbs_add_row(out->part[d] + i, lattice->negated_basis[j][d], share[i],
                              PART_LIMBS - i);
            }
        }
    }
    for (size_t d = 0; d < lattice->dimensions; d++)
        PAIRC_BOUND(fits_var(out->part[d], lattice->bits));
}

typedef struct {
    uint32_t magnitude; /* up to 2^(width - 1) */
    pairc_mask negative;
} signed_digit;

/* Booth's recoding: a window's value in two's complement, plus the bit below it. */
static signed_digit digit_at(const word *part, size_t window, size_t width) {
    word bits = part[0] << 1;
    if (window) {
        size_t limb = (window * width - 1) / 64, shift = (window * width - 1) % 64;
        bits = part[limb] >> shift;
        if (shift + width >= 64) bits |= part[limb + 1] << (64 - shift);
    }
    pairc_mask negative = pairc_mask_of_bit(bits >> width & 1);
    word magnitude = (((bits ^ negative) & (((word)1 << width) - 1)) + 1) >> 1;
    return (signed_digit){(uint32_t)magnitude, negative};
}

typedef struct {
    uint32_t index; /* the magnitude is twice this, plus 1 */
    uint8_t is_negative;
} odd_digit;

/* A digit of 2 half + 1. With its sign bit flipped the half is unsigned, and w bits of it, b, stand
 * for 2b + 1 - 2^w. */
INLINE odd_digit odd_digit_at(const word *half, size_t first, size_t width, bool has_sign) {
    word bits = half[first / 64] >> first % 64;
    if (first % 64 + width > 64) bits |= half[first / 64 + 1] << (64 - first % 64);
    pairc_mask negative = pairc_mask_of_bit((bits >> (width - 1) & 1) ^ !has_sign);
    word magnitude = (bits ^ negative) & (((word)1 << (width - 1)) - 1);
    return (odd_digit){(uint32_t)magnitude, (uint8_t)(negative & 1)};
}

#endif
