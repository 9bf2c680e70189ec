/* The instructions that `ifma` uses. vectors_reference.h has the same in plain C. */
#ifndef PAIRC_MATH_VECTORS_AVX512_H
#define PAIRC_MATH_VECTORS_AVX512_H

#include <immintrin.h>

#include "vectors_x86.h"

#define TARGETED __attribute__((target("avx512f,avx512dq,avx512ifma")))
#define LOOKUP_BYTES 64

typedef __m512i lanes;

TARGETED INLINE lanes load(const word *in) { return _mm512_loadu_si512(in); }
TARGETED INLINE lanes broadcast(const word *in) { return _mm512_set1_epi64((long long)*in); }
TARGETED INLINE lanes zeros(void) { return _mm512_setzero_si512(); }
TARGETED INLINE lanes add(lanes a, lanes b) { return _mm512_add_epi64(a, b); }
TARGETED INLINE lanes subtract(lanes a, lanes b) { return _mm512_sub_epi64(a, b); }
TARGETED INLINE lanes multiply(lanes a, lanes b) { return _mm512_mullo_epi64(a, b); }
TARGETED INLINE lanes shift_right(lanes a, unsigned bits) { return _mm512_srli_epi64(a, bits); }

TARGETED INLINE void store(word *out, lanes a) {
    WHOLE(a);
    _mm512_storeu_si512(out, a);
}

TARGETED INLINE lanes low_bits(lanes a, unsigned bits) {
    return _mm512_and_si512(a, _mm512_set1_epi64((1LL << bits) - 1));
}

/* In assembly, so that the compiler keeps independent sums interleaved. */
#if defined(__clang__)
#define SOURCE "v" /* given the choice, clang always goes through memory */
#else
#define SOURCE "vm"
#endif

TARGETED INLINE lanes add_low_product(lanes sum, lanes a, lanes b) {
    __asm__("vpmadd52luq" THREE_OPERANDS : "+v"(sum) : "v"(a), SOURCE(b));
    return sum;
}

TARGETED INLINE lanes add_high_product(lanes sum, lanes a, lanes b) {
    __asm__("vpmadd52huq" THREE_OPERANDS : "+v"(sum) : "v"(a), SOURCE(b));
    return sum;
}

TARGETED INLINE lanes signed_carry(lanes a) { return _mm512_srai_epi64(a, 52); }

TARGETED INLINE lanes shift_left(lanes a, unsigned bits) { return _mm512_slli_epi64(a, bits); }

/* The bits of `in` where the mask has ones, and those of `a` elsewhere. */
TARGETED INLINE lanes blend(lanes a, lanes in, lanes mask) {
    return _mm512_ternarylogic_epi64(mask, in, a, 0xca);
}

/* Lane i is lane indices[i] of a and b, side by side. */
TARGETED INLINE lanes pick(lanes a, lanes b, lanes indices) {
    return _mm512_permutex2var_epi64(a, indices, b);
}

/* The sum of the lanes, in each of them. */
TARGETED INLINE lanes total(lanes a) {
    a = add(a, _mm512_shuffle_i64x2(a, a, 0x4e));
    a = add(a, _mm512_shuffle_i64x2(a, a, 0xb1));
    return add(a, _mm512_shuffle_epi32(a, _MM_PERM_BADC));
}

#endif
