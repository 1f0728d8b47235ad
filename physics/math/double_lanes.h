/* Doubles side by side, half as many as lanes.h has floats, and under the same rules. */
#ifndef KERF_MATH_DOUBLE_LANES_H
#define KERF_MATH_DOUBLE_LANES_H

#include "math/lanes.h"

#include <string.h>

/* doubles_below and lanes_below give a bit for each lane in which a < b. */
#if defined(KERF_LANES_AVX512)
#define DOUBLE_COUNT 8
typedef double doubles __attribute__((vector_size(64)));
LANES_INLINE unsigned doubles_below(doubles a, doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
LANES_INLINE unsigned lanes_below(lanes a, lanes b) { return lanes_less(a, b); }

#elif defined(KERF_LANES_AVX2)
#define DOUBLE_COUNT 4
typedef double doubles __attribute__((vector_size(32)));
LANES_INLINE unsigned doubles_below(doubles a, doubles b) {
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}
LANES_INLINE unsigned lanes_below(lanes a, lanes b) { return (unsigned)_mm256_movemask_ps(lanes_less(a, b)); }

#elif defined(KERF_LANES_SSE2)
#define DOUBLE_COUNT 2
typedef double doubles __attribute__((vector_size(16)));
LANES_INLINE unsigned doubles_below(doubles a, doubles b) { return (unsigned)_mm_movemask_pd(_mm_cmplt_pd(a, b)); }
LANES_INLINE unsigned lanes_below(lanes a, lanes b) { return (unsigned)_mm_movemask_ps(lanes_less(a, b)); }

#elif defined(KERF_LANES_NEON)
#define DOUBLE_COUNT 2
typedef float64x2_t doubles;
LANES_INLINE doubles doubles_splat(double x) { return vdupq_n_f64(x); }
LANES_INLINE doubles doubles_sqrt(doubles a) { return vsqrtq_f64(a); }
LANES_INLINE doubles doubles_min(doubles a, doubles b) { return vbslq_f64(vcltq_f64(a, b), a, b); }

LANES_INLINE unsigned doubles_below(doubles a, doubles b) {
    static const uint64_t bits[2] = {1, 2};
    return (unsigned)vaddvq_u64(vandq_u64(vcltq_f64(a, b), vld1q_u64(bits)));
}

LANES_INLINE unsigned lanes_below(lanes a, lanes b) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(lanes_less(a, b), vld1q_u32(bits)));
}

#else
#define DOUBLE_COUNT 1
typedef double doubles;
LANES_INLINE doubles doubles_splat(double x) { return x; }
LANES_INLINE doubles doubles_sqrt(doubles a) { return sqrt(a); }
LANES_INLINE doubles doubles_min(doubles a, doubles b) { return a < b ? a : b; }
LANES_INLINE unsigned doubles_below(doubles a, doubles b) { return a < b; }
LANES_INLINE unsigned lanes_below(lanes a, lanes b) { return a < b; }
#endif

#ifdef LANES_X86
LANES_INLINE doubles doubles_splat(double x) { return LANES_X86(set1_pd)(x); }
LANES_INLINE doubles doubles_sqrt(doubles a) { return LANES_X86(sqrt_pd)(a); }
LANES_INLINE doubles doubles_min(doubles a, doubles b) { return LANES_X86(min_pd)(a, b); }
#endif

/* These need no alignment. */
LANES_INLINE lanes lanes_load(const float *from) {
    lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANES_INLINE doubles doubles_load(const double *from) {
    doubles value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANES_INLINE void doubles_store(double *to, doubles value) { memcpy(to, &value, sizeof value); }

typedef struct doubles3 {
    doubles x, y, z;
} doubles3;

LANES_INLINE doubles3 doubles3_add(doubles3 a, doubles3 b) { return (doubles3){a.x + b.x, a.y + b.y, a.z + b.z}; }
LANES_INLINE doubles3 doubles3_sub(doubles3 a, doubles3 b) { return (doubles3){a.x - b.x, a.y - b.y, a.z - b.z}; }
LANES_INLINE doubles3 doubles3_scale(doubles3 a, doubles k) { return (doubles3){a.x * k, a.y * k, a.z * k}; }
LANES_INLINE doubles doubles3_length(doubles3 a) { return doubles_sqrt(a.x * a.x + a.y * a.y + a.z * a.z); }

LANES_INLINE doubles3 doubles3_add_scaled(doubles3 a, doubles3 b, doubles k) {
    return doubles3_add(a, doubles3_scale(b, k));
}

#endif
