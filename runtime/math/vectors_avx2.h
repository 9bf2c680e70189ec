/* Exact arithmetic on integers in the doubles of AVX2 and FMA.
 *
 * A sum of products is high + low. High starts near 1.5 times a power of two, so it keeps the
 * multiples of its last place, and a second FMA recovers the rest exactly. The generator proves
 * that every step is exact. Nothing is ever subnormal. Each operation is in assembly, where neither
 * -ffast-math nor contraction can change it. */
#ifndef PAIRC_MATH_VECTORS_AVX2_H
#define PAIRC_MATH_VECTORS_AVX2_H

#include <immintrin.h>

#include "vectors_x86.h"

#define TARGETED __attribute__((target("avx2,fma")))
#define LANES 4
#define LOOKUP_BYTES 32

typedef __m256d lanes;

typedef struct {
    lanes high, low;
} wide;

#if defined(__clang__)
#define SOURCE "x" /* given the choice, clang always goes through memory */
#else
#define SOURCE "xm"
#endif

#define BINARY(name, instruction)                                                                  \
    TARGETED INLINE lanes name(lanes a, lanes b) {                                                 \
        lanes result;                                                                              \
        __asm__(instruction THREE_OPERANDS : "=x"(result) : "x"(a), SOURCE(b));                    \
        return result;                                                                             \
    }

#define FUSED(name, instruction)                                                                   \
    TARGETED INLINE lanes name(lanes c, lanes a, lanes b) {                                        \
        __asm__(instruction THREE_OPERANDS : "+x"(c) : "x"(a), SOURCE(b));                         \
        return c;                                                                                  \
    }

BINARY(add, "vaddpd")
BINARY(subtract, "vsubpd")
BINARY(multiply, "vmulpd")
FUSED(plus_product, "vfmadd231pd")   /* c + a b */
FUSED(minus_product, "vfnmadd231pd") /* c - a b */

TARGETED INLINE lanes load(const word *in) {
    return _mm256_castsi256_pd(_mm256_loadu_si256((const __m256i *)in));
}

TARGETED INLINE void store(word *out, lanes a) {
    WHOLE(a);
    _mm256_storeu_si256((__m256i *)out, _mm256_castpd_si256(a));
}

TARGETED INLINE lanes broadcast(const word *in) {
    return _mm256_castsi256_pd(_mm256_set1_epi64x((long long)*in));
}

TARGETED INLINE lanes all(double a) { return _mm256_set1_pd(a); }

TARGETED INLINE lanes add_multiple(lanes sum, lanes a, int scale) {
    return scale == 1    ? add(sum, a)
           : scale == -1 ? subtract(sum, a)
                         : plus_product(sum, a, all(scale));
}

TARGETED INLINE lanes times(lanes a, int scale) {
    return scale == 2 ? add(a, a) : multiply(a, _mm256_set1_pd(scale));
}

/* To the nearest multiple of 2^-52 times `magic`, which is 1.5 times a power of two. */
TARGETED INLINE lanes rounded(lanes a, double magic) {
    return subtract(add(a, _mm256_set1_pd(magic)), _mm256_set1_pd(magic));
}

TARGETED INLINE lanes zeros(void) { return _mm256_setzero_pd(); }

TARGETED INLINE wide add_product(wide w, lanes a, lanes b) {
    lanes high = plus_product(w.high, a, b);
    return (wide){high, add(w.low, plus_product(subtract(w.high, high), a, b))};
}

/* Beside 1.5 * 2^52, a double's low bits are an integer in two's complement. */
#define INTEGER_BITS 0x4338000000000000

#endif
