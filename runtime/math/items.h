/* Batches with one item in each lane. Between kernels the items lie apart, in the packed form of
 * the back end that takes batches, so any of them can meet in a block. Limbs have one lane, and
 * their items are canonical. */
#ifndef PAIRC_MATH_ITEMS_H
#define PAIRC_MATH_ITEMS_H

#include "arrays.h"
#include "description.h"
#include "inverse.h"

#define MOST_ITEM_SIZE (3 * FQ_SIZE)
#define MOST_BLOCK_WORDS (HAS_RNS ? MOST_LANES * RNS_WORDS / 2 : FP_LIMBS)
#define MOST_ITEMS (HAS_RNS ? MOST_LANES : 1)

/* A block on the stack that is large enough for any back end. */
#define LOCAL_BLOCK(name, size) _Alignas(64) word name[(size)*MOST_BLOCK_WORDS]

static inline const backend *in_lanes(void) {
    const backend *b = arithmetic();
    return HAS_RNS && b->batch ? b->batch : b;
}

static inline size_t item_words(size_t size) { return size * in_lanes()->packed_words; }

static inline word *take_items(pairc_arena *arena, size_t count, size_t size) {
    return pairc_arena_take(arena, count, item_words(size) * sizeof(word));
}

/* Lanes come in powers of two. */
static inline size_t whole_blocks(size_t count) {
    return (count + in_lanes()->items - 1) & ~(in_lanes()->items - 1);
}

static inline size_t blocks_of(size_t count) {
    count = whole_blocks(count);
    for (size_t lanes = in_lanes()->items; lanes > 1; lanes /= 2) count /= 2;
    return count;
}

static inline word *block_at(const word *blocks, size_t offset) {
    return (word *)blocks + offset * in_lanes()->words;
}

static inline word *take_blocks(pairc_arena *arena, size_t count, size_t size) {
    return pairc_arena_take(arena, count, size * in_lanes()->words * sizeof(word));
}

static inline void run_blocks(kernel_id id, word *out, const word *a, const word *b, size_t count) {
    PAIRC_BOUND(id < KERNELS && in_lanes()->kernels[id]);
    in_lanes()->kernels[id](out, a, b, count);
}

/* The first items of an array, which are `stride` elements apart. Spare lanes repeat the last. */
static void point_at(word **items, const word *array, size_t stride, size_t count) {
    for (size_t lane = 0; lane < in_lanes()->items; lane++)
        items[lane] = (word *)array + smaller(lane, count - 1) * item_words(stride);
}

static void gather_items(word *block, const word *array, size_t size, size_t stride, size_t count) {
    word *items[MOST_ITEMS];
    point_at(items, array, stride, count);
    in_lanes()->gather(block, (const word *const *)items, size);
}

static void scatter_items(word *array, const word *block, size_t size, size_t stride,
                          size_t count) {
    word *items[MOST_ITEMS];
    point_at(items, array, stride, count);
    in_lanes()->scatter(items, block, size);
}

/* A kernel on arrays of items, through two blocks. Its operands have one size, and `b` may be NULL.
 */
static void run_items(word *blocks, kernel_id id, word *out, size_t out_size, const word *a,
                      const word *b, size_t size, size_t count) {
    size_t lanes = in_lanes()->items;
    if (lanes == 1) {
        run_blocks(id, out, a, b, count);
        return;
    }
    word *second = block_at(blocks, MOST_ITEM_SIZE);
    for (size_t i = 0; i < count; i += lanes) {
        gather_items(blocks, a + i * item_words(size), size, size, count - i);
        if (b) gather_items(second, b + i * item_words(size), size, size, count - i);
        run_blocks(id, blocks, blocks, second, 1);
        scatter_items(out + i * item_words(out_size), blocks, out_size, out_size, count - i);
    }
}

static void import_items(word *block, word *out, const word *canonical, size_t size, size_t count) {
    const backend *b = in_lanes();
    word padded[MOST_ITEMS * MOST_ITEM_SIZE * FP_LIMBS];
    size_t limbs = size * FP_LIMBS;
    for (size_t i = 0; i < count; i += b->items) {
        for (size_t lane = 0; lane < b->items; lane++)
            memcpy(padded + lane * limbs, canonical + smaller(i + lane, count - 1) * limbs,
                   limbs * sizeof(word));
        b->from_canonical(block, padded, size);
        scatter_items(out + i * item_words(size), block, size, size, count - i);
    }
}

static void export_items(word *block, word *canonical, const word *in, size_t size, size_t count) {
    const backend *b = in_lanes();
    word padded[MOST_ITEMS * MOST_ITEM_SIZE * FP_LIMBS];
    size_t limbs = size * FP_LIMBS;
    for (size_t i = 0; i < count; i += b->items) {
        gather_items(block, in + i * item_words(size), size, size, count - i);
        b->to_canonical(padded, block, size);
        memcpy(canonical + i * limbs, padded, smaller(b->items, count - i) * limbs * sizeof(word));
    }
}

/* The lanes of one block share an inversion on limbs. False if any is 0. Their product starts from
 * 1, so it is below p even if a lane is not. */
static pairc_mask invert_lanes(word *block) {
    const backend *b = in_lanes();
    word values[MOST_ITEMS][FP_LIMBS], inverses[MOST_ITEMS][FP_LIMBS], all[FP_LIMBS];
    kernel *multiply = on_limbs()->kernels[FP_MUL];
    size_t lanes = smaller(b->items, MOST_ITEMS);
    b->to_canonical(*values, block, 1);
    memcpy(all, on_limbs()->one, sizeof all);
    for (size_t lane = 0; lane < lanes; lane++) {
        memcpy(inverses[lane], all, sizeof all);
        multiply(all, values[lane], all, 1);
    }
    pairc_mask is_unit = ~limbs_are_zero(all, FP_LIMBS);
    modular_invert(all, all, &fp_modulus);
    for (size_t lane = lanes; lane--;) {
        multiply(inverses[lane], inverses[lane], all, 1);
        multiply(all, values[lane], all, 1);
    }
    b->from_canonical(block, *inverses, 1);
    return is_unit;
}

/* Montgomery's trick, on at least one block. False, with no inverses, if any lane is 0. On limbs,
 * what goes in and comes out may be up to 2p. */
static pairc_mask invert_blocks(word *inverses, const word *a, size_t count) {
    size_t words = in_lanes()->words;
    kernel *multiply = in_lanes()->kernels[FP_MUL_IN_CHAIN];
    /* Each block first holds the product of those before it, and block 0 the product of all. */
    memcpy(inverses + (count > 1) * words, a, words * sizeof *a);
    for (size_t i = 1; i < count; i++)
        multiply(inverses + (i + 1 < count ? i + 1 : 0) * words, inverses + i * words,
                 a + i * words, 1);
    pairc_mask is_unit = invert_lanes(inverses);
    for (size_t i = count; --i;) {
        multiply(inverses + i * words, inverses + i * words, inverses, 1);
        multiply(inverses, inverses, a + i * words, 1);
    }
    return is_unit;
}

#endif
