/* Integers in the 8 lanes of `ifma`, on the real instructions or their reference implementation. */
#ifndef PAIRC_MATH_VECTORS_IFMA_H
#define PAIRC_MATH_VECTORS_IFMA_H

#define LANES 8

#if defined(PAIRC_IFMA_TWIN)
#include "vectors_reference.h"
#else
#include "vectors_avx512.h"
#endif

TARGETED INLINE lanes all(word a) { return broadcast(&a); }

/* A product of whole lanes is slow, so small scales do without. */
TARGETED INLINE lanes times(lanes a, word scale) {
    return scale == 1   ? a
           : scale == 2 ? add(a, a)
           : scale == 3 ? add(a, add(a, a))
           : scale == 4 ? shift_left(a, 2)
                        : multiply(a, all(scale));
}

TARGETED INLINE lanes add_multiple(lanes sum, lanes a, int scale) {
    return scale < 0 ? subtract(sum, times(a, (word)-scale)) : add(sum, times(a, (word)scale));
}

#endif
