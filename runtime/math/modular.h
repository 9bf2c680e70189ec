/* Limbs, and Montgomery arithmetic modulo p or r, for what happens outside the kernels. */
#ifndef PAIRC_MATH_MODULAR_H
#define PAIRC_MATH_MODULAR_H

#include "backend.h"

#define MOST_LIMBS (FP_LIMBS > ZR_LIMBS ? FP_LIMBS : ZR_LIMBS)

/* Unrolling the rows of a wide product, as well as each row, would only take long to compile. */
#if MOST_LIMBS <= 8
#define UNROLLED_ROWS UNROLLED
#else
#define UNROLLED_ROWS
#endif

/* An odd number below R = 2^(64 limbs). */
typedef struct {
    size_t limbs, bytes, divsteps;
    word negated_inverse; /* -1 / value mod 2^64 */
    word value[MOST_LIMBS], radix_squared[MOST_LIMBS];
} modulus;

/* WebAssembly has the type, but each product is a call. */
#if defined(__SIZEOF_INT128__) && !defined(PAIRC_NO_INT128) && !defined(__wasm__)
#define HAVE_INT128 1
__extension__ typedef unsigned __int128 double_word;

/* The low word of a b + c + *carry, whose high word becomes the carry. */
INLINE word multiply_add(word a, word b, word c, word *carry) {
    double_word sum = (double_word)a * b + c + *carry;
    *carry = (word)(sum >> 64);
    return (word)sum;
}

/* The low word of *carry plus each a[j] b[j stride], whose high word becomes the carry. It must fit
 * in two. GCC keeps this in registers, which it does not for a chain of multiply_add. */
INLINE word add_column(word *carry, const word *a, const word *b, size_t stride, size_t count) {
    double_word sum = *carry;
    UNROLLED for (size_t j = 0; j < count; j++) sum += (double_word)a[j] * b[j * stride];
    *carry = (word)(sum >> 64);
    return (word)sum;
}
#else
#define HAVE_INT128 0

static inline word multiply_add(word a, word b, word c, word *carry) {
    word a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    word low = a0 * b0 + (uint32_t)c + (uint32_t)*carry;
    word middle = a0 * b1 + (low >> 32) + (c >> 32);
    word upper = a1 * b0 + (uint32_t)middle + (*carry >> 32);
    *carry = a1 * b1 + (middle >> 32) + (upper >> 32);
    return upper << 32 | (uint32_t)low;
}

static inline word add_column(word *carry, const word *a, const word *b, size_t stride,
                              size_t count) {
    word low = *carry;
    *carry = 0;
    for (size_t j = 0; j < count; j++) {
        word high = 0;
        low = multiply_add(a[j], b[j * stride], low, &high);
        *carry += high;
    }
    return low;
}
#endif

/* Keeps a copy in words, as a vector load would stall on the stores before it. On a narrower
 * machine the barrier costs more than that. */
INLINE word by_word(word a) { return HAVE_INT128 ? pairc_barrier(a) : a; }

#if HAVE_INT128 && defined(__clang__)
/* These become the processor's chain of carries. GCC's overflow built-ins start as branches. */
INLINE word add_carrying(word a, word b, word *carry) {
    unsigned long long next, sum = __builtin_addcll(a, b, *carry, &next);
    *carry = next;
    return sum;
}

INLINE word subtract_borrowing(word a, word b, word *borrow) {
    unsigned long long next, difference = __builtin_subcll(a, b, *borrow, &next);
    *borrow = next;
    return difference;
}
#elif X86_64 && __GNUC__ >= 7
INLINE word add_carrying(word a, word b, word *carry) {
    unsigned long long sum;
    *carry = __builtin_ia32_addcarryx_u64((unsigned char)*carry, a, b, &sum);
    return sum;
}

INLINE word subtract_borrowing(word a, word b, word *borrow) {
    /* GCC 16 takes 2^31 for an immediate of sbb, since its negation is one, and the assembler
     * refuses it. The test is made at compile time. */
    if (__builtin_constant_p(b) && b == (word)1 << 31) b = pairc_barrier(b);
    unsigned long long difference;
    *borrow = __builtin_ia32_sbb_u64((unsigned char)*borrow, a, b, &difference);
    return difference;
}
#else
/* Carries come from the top bits, as a comparison may compile to a branch. */
INLINE word add_carrying(word a, word b, word *carry) {
    word sum = a + b + *carry;
    *carry = ((a & b) | ((a | b) & ~sum)) >> 63;
    return sum;
}

INLINE word subtract_borrowing(word a, word b, word *borrow) {
    word difference = a - b - *borrow;
    *borrow = ((~a & b) | ((~a | b) & difference)) >> 63;
    return difference;
}
#endif

INLINE word limbs_add(word *out, const word *a, const word *b, size_t n) {
    word carry = 0;
    UNROLLED for (size_t i = 0; i < n; i++) out[i] = add_carrying(a[i], b[i], &carry);
    return carry;
}

INLINE word limbs_subtract(word *out, const word *a, const word *b, size_t n) {
    word borrow = 0;
    UNROLLED for (size_t i = 0; i < n; i++) out[i] = subtract_borrowing(a[i], b[i], &borrow);
    return borrow;
}

/* out += a * factor, and returns the limb above. */
INLINE word limbs_add_row(word *out, const word *a, word factor, size_t n) {
    word carry = 0;
    UNROLLED for (size_t i = 0; i < n; i++) out[i] = multiply_add(a[i], factor, out[i], &carry);
    return carry;
}

INLINE void limbs_move_if(word *out, const word *in, size_t n, pairc_mask take) {
    word kept = pairc_barrier(~take);
    UNROLLED for (size_t i = 0; i < n; i++) out[i] = by_word((out[i] & kept) | (in[i] & take));
}

static inline pairc_mask limbs_are_zero(const word *a, size_t n) {
    word any = 0;
    for (size_t i = 0; i < n; i++) any |= a[i];
    return pairc_mask_of_zero(any);
}

/* Whether 2m < R, so that a number below 2m never carries out. */
INLINE bool has_spare_bit(const modulus *m) { return !(m->value[m->limbs - 1] >> 63); }

/* For checking bounds, so it may branch. */
static inline bool is_reduced_var(const word *a, const modulus *m) {
    size_t i = m->limbs - 1;
    while (i && a[i] == m->value[i]) i--;
    return a[i] < m->value[i];
}

/* a + carry R, from [0, 2m) to [0, m). */
INLINE void conditional_subtract(word *a, word carry, const modulus *m) {
    word less[MOST_LIMBS];
    word borrow = limbs_subtract(less, a, m->value, m->limbs);
    limbs_move_if(a, less, m->limbs,
                  pairc_mask_of_bit(borrow ^ 1 ^ (has_spare_bit(m) ? 0 : carry)));
    PAIRC_BOUND(carry <= !has_spare_bit(m) && is_reduced_var(a, m));
}

INLINE void modular_add(word *out, const word *a, const word *b, const modulus *m) {
    conditional_subtract(out, limbs_add(out, a, b, m->limbs), m);
}

INLINE void modular_subtract(word *out, const word *a, const word *b, const modulus *m) {
    PAIRC_BOUND(is_reduced_var(a, m) && is_reduced_var(b, m));
    word more[MOST_LIMBS];
    word borrow = limbs_subtract(out, a, b, m->limbs);
    limbs_add(more, out, m->value, m->limbs);
    limbs_move_if(out, more, m->limbs, pairc_mask_of_bit(borrow));
}

/* a b / R mod m, for a < m and any b. */
INLINE void modular_multiply(word *out, const word *a, const word *b, const modulus *m) {
    PAIRC_BOUND(is_reduced_var(a, m));
    size_t n = m->limbs;
    word t[2 * MOST_LIMBS] = {0}, carry = 0;
    UNROLLED_ROWS for (size_t i = 0; i < n; i++) {
        word high = limbs_add_row(t + i, a, b[i], n);
        word more = limbs_add_row(t + i, m->value, t[i] * m->negated_inverse, n);
        t[i + n] = has_spare_bit(m) ? high + more : add_carrying(high, more, &carry);
    }
    conditional_subtract(t + n, carry, m);
    UNROLLED for (size_t i = 0; i < n; i++) out[i] = by_word(t[n + i]);
}

/* Fewer than 64 bits of an element of Fp. */
INLINE word bits_at(const word *limbs, size_t first, size_t count) {
    size_t limb = first / 64, shift = first % 64;
    word bits = limb < FP_LIMBS ? limbs[limb] >> shift : 0;
    if (shift + count > 64 && limb + 1 < FP_LIMBS) bits |= limbs[limb + 1] << (64 - shift);
    return bits & (((word)1 << count) - 1);
}

/* Big-endian, with len <= 8 n. */
static inline void limbs_from_bytes(word *out, size_t n, const uint8_t *in, size_t len) {
    PAIRC_BOUND(len <= n * sizeof *out);
    for (size_t i = 0; i < n; i++) {
        word limb = 0;
        if (len >= 8) {
            len -= 8;
            UNROLLED for (size_t k = 0; k < 8; k++) limb |= (word)(in + len)[k] << 8 * (7 - k);
        } else {
            for (; len; len--) limb = limb << 8 | *in++;
        }
        out[i] = limb;
    }
}

static inline void limbs_to_bytes(uint8_t *out, size_t len, const word *in) {
    for (size_t i = 0; i < len; i++) out[len - 1 - i] = (uint8_t)(in[i / 8] >> 8 * (i % 8));
}

#endif
