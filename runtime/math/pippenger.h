/* Long products of powers with public exponents, by Pippenger's method on split scalars.
 *
 * Each signed digit sends its base to the bucket of its magnitude, in the set of its window. The
 * terms are read a block at a time, so a long product needs little memory beside its buckets. */
#ifndef PAIRC_MATH_PIPPENGER_H
#define PAIRC_MATH_PIPPENGER_H

#include "scalars.h"
#include "shifts.h"

#define TERMS_IN_BLOCK 16384
#define IMPORTED_AT_ONCE 16
#define PREFETCHED_TERMS 16
#define SAMPLED_TERMS 8
#define MOST_WHOLE_BITS (64 * PART_LIMBS - WIDEST_DIGIT)
#define CACHED_BUCKETS 16384

typedef struct {
    const pairc_term **terms;
    size_t count;
    size_t width, sets; /* a set has a bucket for each magnitude from 1 to 2^(width - 1) */
    size_t whole_bits;  /* exponents that fit in these, with a sign, are not split */
    buckets buckets;
} bucket_sum;

static size_t bucket_of(const bucket_sum *sum, size_t set, size_t magnitude) {
    return (set << (sum->width - 1)) + magnitude - 1;
}

/* In two's complement, with the sign. 0 has none. */
static size_t part_length_var(const word *part) {
    word sign = 0 - (part[PART_LIMBS - 1] >> 63);
    size_t limb = PART_LIMBS - 1;
    while (limb && part[limb] == sign) limb--;
    if (!limb && !sign && !part[0]) return 0;
    size_t length = 64 * limb + 1;
    for (word rest = part[limb] ^ sign; rest; rest >>= 1) length++;
    return length;
}

/* As the first part alone. False if it takes more than these bits. */
static bool keep_whole_var(split_scalar *out, const pairc_term *term, size_t bits) {
    word k[MOST_LIMBS + PART_LIMBS] = {0};
    number_to_integer(k, term->exponent->opaque, &zr_modulus);
    memset(out, 0, sizeof *out);
    memcpy(out->part[0], k, sizeof out->part[0]);
    if (term->inverted) limbs_subtract(out->part[0], (word[PART_LIMBS]){0}, k, PART_LIMBS);
    return limbs_are_zero(k + PART_LIMBS, MOST_LIMBS) && !(k[PART_LIMBS - 1] >> 63) &&
           part_length_var(k) <= bits;
}

static void split_exponent_var(split_scalar *out, const group *g, const bucket_sum *sum,
                               const pairc_term *term) {
    if (sum->whole_bits && keep_whole_var(out, term, sum->whole_bits)) return;
    pairc_zr exponent = *term->exponent;
    if (term->inverted) zr_subtract(&exponent, &(pairc_zr){{0}}, &exponent);
    split(out, &exponent, g->lattice);
}

static const pairc_term *sampled(const bucket_sum *sum, size_t i) {
    size_t stride = sum->count / SAMPLED_TERMS;
    return sum->terms[i * stride + i % stride];
}

/* On some curves each part of an exponent of half the length is as long as that of any other. */
static size_t best_whole_bits_var(const group *g, const bucket_sum *sum) {
    size_t best = 0;
    for (size_t i = 0; i < SAMPLED_TERMS; i++) {
        split_scalar whole, parts;
        if (!keep_whole_var(&whole, sampled(sum, i), MOST_WHOLE_BITS)) continue;
        split(&parts, sampled(sum, i)->exponent, g->lattice);
        size_t length = part_length_var(whole.part[0]), total = 0;
        for (size_t part = 0; part < g->lattice->dimensions; part++)
            total += part_length_var(parts.part[part]);
        if (length > best && 4 * length < 3 * total) best = length;
    }
    return best;
}

/* The width with the fewest additions, judged by the lengths of a few of the exponents. A bucket
 * takes two at the end, but its first term takes none. Missing the cache costs about one more. */
static size_t best_width_var(const group *g, const bucket_sum *sum) {
    size_t digits[WIDEST_DIGIT + 1] = {0}, longest = 0, best = 0;
    for (size_t i = 0; i < SAMPLED_TERMS; i++) {
        split_scalar parts;
        split_exponent_var(&parts, g, sum, sampled(sum, i));
        for (size_t part = 0; part < g->lattice->dimensions; part++) {
            size_t length = part_length_var(parts.part[part]);
            if (length > longest) longest = length;
            for (size_t width = 2; width <= WIDEST_DIGIT; width++)
                digits[width] += digit_count(length, width);
        }
    }
    uint64_t least = UINT64_MAX;
    for (size_t width = 2; width <= WIDEST_DIGIT; width++) {
        uint64_t count = (uint64_t)digit_count(longest, width) << (width - 1);
        uint64_t additions = (uint64_t)digits[width] * sum->count / SAMPLED_TERMS + count +
                             (count > CACHED_BUCKETS ? count - CACHED_BUCKETS : 0);
        if (additions < least) least = additions, best = width;
    }
    return best;
}

static inline void add_digit_var(bucket_sum *sum, size_t set, signed_digit digit,
                                 const word *element) {
    if (digit.magnitude)
        add_to_bucket_var(&sum->buckets, bucket_of(sum, set, digit.magnitude), element,
                          digit.negative & 1);
}

static void add_shifted_terms_var(const group *g, bucket_sum *sum) {
    size_t words = sum->buckets.words, windows = digit_count(g->lattice->bits, sum->width);
    for (size_t i = 0; i < sum->count; i++) {
        const word *copy = ((const shifted_point *)sum->terms[i]->shifts)->copies;
        split_scalar exponent;
        prefetch(copy, g->lattice->dimensions * windows * words);
        split_exponent_var(&exponent, g, sum, sum->terms[i]);
        for (size_t part = 0; part < g->lattice->dimensions; part++)
            for (size_t window = 0; window < windows; window++, copy += words)
                add_digit_var(sum, 0, digit_at(exponent.part[part], window, sum->width), copy);
    }
}

/* `canonical` holds IMPORTED_AT_ONCE elements. */
static void import_bases(const group *g, word *out, word *canonical, const pairc_term **terms,
                         size_t count) {
    size_t limbs = g->normal_size * FP_LIMBS;
    for (size_t n; count; count -= n, terms += n, out += n * bucket_words(g)) {
        n = smaller(count, IMPORTED_AT_ONCE);
        for (size_t i = n; i < smaller(count, 2 * n); i++) prefetch(terms[i]->base, limbs);
        for (size_t i = 0; i < n; i++)
            memcpy(canonical + i * limbs, terms[i]->base, limbs * sizeof(word));
        if (g->curve)
            affine_import(g, out, canonical, n);
        else
            from_canonical(out, canonical, n * g->size);
    }
}

static void map_bases(const group *g, word *bases, size_t count) {
    if (g->curve)
        affine_endomorphism(g, bases, bases, count);
    else
        run(g->endomorphism, bases, bases, NULL, count);
}

/* Window after window, so that the buckets in use stay in the cache. */
static pairc_status add_terms_var(pairc_arena *arena, const group *g, bucket_sum *sum) {
    size_t most = smaller(sum->count, TERMS_IN_BLOCK), words = sum->buckets.words;
    word *canonical =
        pairc_arena_take(arena, IMPORTED_AT_ONCE * g->normal_size, FP_LIMBS * sizeof(word));
    word *bases = pairc_arena_take(arena, most, words * sizeof(word));
    /* Part after part, as each pass reads only one. */
    word(*exponents)[PART_LIMBS] =
        pairc_arena_take(arena, most * g->lattice->dimensions, sizeof *exponents);
    if (!canonical || !bases || !exponents) return PAIRC_NO_MEMORY;

    for (size_t done = 0, n; done < sum->count; done += n) {
        size_t parts = 1;
        n = smaller(sum->count - done, most);
        import_bases(g, bases, canonical, sum->terms + done, n);
        for (size_t i = 0; i < n; i++) {
            split_scalar exponent;
            split_exponent_var(&exponent, g, sum, sum->terms[done + i]);
            for (size_t part = 0; part < g->lattice->dimensions; part++) {
                memcpy(exponents[part * n + i], exponent.part[part], sizeof *exponents);
                if (part >= parts && !limbs_are_zero(exponent.part[part], PART_LIMBS))
                    parts = part + 1;
            }
        }
        for (size_t part = 0; part < parts; part++) {
            if (part) map_bases(g, bases, n);
            for (size_t set = 0; set < sum->sets; set++)
                for (size_t i = 0; i < n; i++) {
                    if (i + PREFETCHED_TERMS < n)
                        prefetch(bases + (i + PREFETCHED_TERMS) * words, words);
                    add_digit_var(sum, set, digit_at(exponents[part * n + i], set, sum->width),
                                  bases + i * words);
                }
            add_pending_var(&sum->buckets);
        }
    }
    return PAIRC_OK;
}

/* Leaves only the buckets whose magnitudes are powers of 2: m P = 2^i P + (m - 2^i) P, from the
 * highest bit down. Unlike a running sum, the additions of one bit are all independent. */
static void fold_buckets_var(bucket_sum *sum) {
    settle_buckets_var(&sum->buckets);
    for (size_t bit = (size_t)1 << (sum->width - 2); bit > 1; bit /= 2) {
        for (size_t set = 0; set < sum->sets; set++)
            for (size_t rest = 1; rest < bit; rest++)
                share_bucket_var(&sum->buckets, bucket_of(sum, set, bit + rest),
                                 bucket_of(sum, set, bit), bucket_of(sum, set, rest));
        add_pending_var(&sum->buckets);
    }
    settle_buckets_var(&sum->buckets);
}

/* Horner's rule over the folded buckets. */
static void join_buckets_var(const group *g, word *total, const bucket_sum *sum) {
    LOCAL(next, MOST_SIZE);
    bool started = false;
    set_identity(g, total);
    for (size_t bit = sum->sets * sum->width; bit--;) {
        size_t bucket = bucket_of(sum, bit / sum->width, (size_t)1 << bit % sum->width);
        if (started) run(g->square, total, total, NULL, 1);
        if (!read_bucket_var(&sum->buckets, next, bucket)) continue;
        run(g->multiply, total, total, next, 1);
        started = true;
    }
}

/* The terms have shifted copies of this width. For 0, there are SAMPLED_TERMS or more. */
static pairc_status sum_in_buckets_var(pairc_arena *arena, const group *g, word *total,
                                       const pairc_term **terms, size_t count, size_t shifted_by) {
    bucket_sum sum = {.terms = terms, .count = count};
    if (!shifted_by) sum.whole_bits = best_whole_bits_var(g, &sum);
    size_t bits = sum.whole_bits > g->lattice->bits ? sum.whole_bits : g->lattice->bits;
    sum.width = shifted_by ? shifted_by : best_width_var(g, &sum);
    sum.sets = shifted_by ? 1 : digit_count(bits, sum.width);
    PAIRC_TRY(open_buckets(arena, &sum.buckets, g, sum.sets << (sum.width - 1)));
    if (shifted_by)
        add_shifted_terms_var(g, &sum);
    else
        PAIRC_TRY(add_terms_var(arena, g, &sum));
    fold_buckets_var(&sum);
    join_buckets_var(g, total, &sum);
    return PAIRC_OK;
}

#endif
