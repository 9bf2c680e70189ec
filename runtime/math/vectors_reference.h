/* The instructions of vectors_avx512.h in plain C, which any machine and any checker can run. */
#ifndef PAIRC_MATH_VECTORS_REFERENCE_H
#define PAIRC_MATH_VECTORS_REFERENCE_H

#include "modular.h"

/* It compiles ten times sooner with nothing inlined, and only the lanes unrolled. */
#undef INLINE
#undef UNROLLED
#define INLINE OUT_OF_LINE
#define UNROLLED
#define TARGETED
#define MODE_FIELDS .swap_mode = NULL
#define LOW_52 (((word)1 << 52) - 1)

/* This saves a quarter of the time under Valgrind. */
#if defined(__GNUC__)
#define UNROLLED_LANES _Pragma("GCC unroll 8")
#else
#define UNROLLED_LANES
#endif

typedef struct {
    word at[LANES];
} lanes;

#define EACH_LANE(value)                                                                           \
    lanes result;                                                                                  \
    UNROLLED_LANES for (size_t i = 0; i < LANES; i++) result.at[i] = (value);                      \
    return result

static inline word high_52(word a, word b) {
    word high = 0, low = multiply_add(a & LOW_52, b & LOW_52, 0, &high);
    return high << 12 | low >> 52;
}

OUT_OF_LINE lanes load(const word *in) { EACH_LANE(in[i]); }
OUT_OF_LINE void store(word *out, lanes a) { memcpy(out, a.at, sizeof a.at); }
OUT_OF_LINE lanes broadcast(const word *in) { EACH_LANE(*in); }
OUT_OF_LINE lanes zeros(void) { EACH_LANE(0); }
OUT_OF_LINE lanes add(lanes a, lanes b) { EACH_LANE(a.at[i] + b.at[i]); }
OUT_OF_LINE lanes subtract(lanes a, lanes b) { EACH_LANE(a.at[i] - b.at[i]); }
OUT_OF_LINE lanes multiply(lanes a, lanes b) { EACH_LANE(a.at[i] * b.at[i]); }
OUT_OF_LINE lanes shift_right(lanes a, unsigned bits) { EACH_LANE(a.at[i] >> bits); }
OUT_OF_LINE lanes low_bits(lanes a, unsigned bits) { EACH_LANE(a.at[i] & (((word)1 << bits) - 1)); }

OUT_OF_LINE lanes add_low_product(lanes sum, lanes a, lanes b) {
    EACH_LANE(sum.at[i] + (a.at[i] * b.at[i] & LOW_52));
}

OUT_OF_LINE lanes add_high_product(lanes sum, lanes a, lanes b) {
    EACH_LANE(sum.at[i] + high_52(a.at[i], b.at[i]));
}

OUT_OF_LINE lanes signed_carry(lanes a) { EACH_LANE(a.at[i] >> 52 | (0 - (a.at[i] >> 63)) << 12); }

OUT_OF_LINE lanes shift_left(lanes a, unsigned bits) { EACH_LANE(a.at[i] << bits); }

OUT_OF_LINE lanes blend(lanes a, lanes in, lanes mask) {
    EACH_LANE((a.at[i] & ~mask.at[i]) | (in.at[i] & mask.at[i]));
}

OUT_OF_LINE lanes pick(lanes a, lanes b, lanes indices) {
    EACH_LANE((indices.at[i] < LANES ? a.at : b.at)[indices.at[i] % LANES]);
}

OUT_OF_LINE lanes total(lanes a) {
    word sum = 0;
    for (size_t i = 0; i < LANES; i++) sum += a.at[i];
    return broadcast(&sum);
}

#endif
