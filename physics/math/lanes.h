/* Floats side by side, as many as the instruction set holds. A file that includes this is compiled once for each of
 * KERF_LANES_SCALAR, _SSE2, _AVX2, _AVX512 and _NEON, and every lane of each gives the same bits.
 *
 * + - * / work as they do on float. Data is kept in rows of four floats, one row for each lane:
 * lanes_gather turns the rows into four vectors, and lanes_scatter turns them back. */
#ifndef KERF_MATH_LANES_H
#define KERF_MATH_LANES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Unoptimised or sanitized, a kernel that is one whole function takes minutes to compile. */
#if defined(__OPTIMIZE__) && !defined(KERF_SANITIZED)
#define LANES_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 6")
#else
#define LANES_INLINE static inline
#define UNROLLED
#endif

#if defined(KERF_LANES_AVX512)
#include <immintrin.h>
#define LANE_COUNT 16
#define LANES_X86(name) _mm512_##name
typedef float lanes __attribute__((vector_size(64)));
typedef __mmask16 lanes_mask;

LANES_INLINE lanes_mask lanes_less(lanes a, lanes b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
LANES_INLINE lanes lanes_select(lanes_mask mask, lanes yes, lanes no) { return _mm512_mask_blend_ps(mask, no, yes); }

/* Every fourth row, one in each quarter of the vector. */
LANES_INLINE lanes lanes_load_rows(float *const *rows, size_t at) {
    lanes v = _mm512_castps128_ps512(_mm_loadu_ps(rows[0] + at));
    v = _mm512_insertf32x4(v, _mm_loadu_ps(rows[4] + at), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(rows[8] + at), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps(rows[12] + at), 3);
}

LANES_INLINE void lanes_store_rows(float *const *rows, size_t at, lanes v) {
    _mm_storeu_ps(rows[0] + at, _mm512_castps512_ps128(v));
    _mm_storeu_ps(rows[4] + at, _mm512_extractf32x4_ps(v, 1));
    _mm_storeu_ps(rows[8] + at, _mm512_extractf32x4_ps(v, 2));
    _mm_storeu_ps(rows[12] + at, _mm512_extractf32x4_ps(v, 3));
}

#elif defined(KERF_LANES_AVX2)
#include <immintrin.h>
#define LANE_COUNT 8
#define LANES_X86(name) _mm256_##name
typedef float lanes __attribute__((vector_size(32)));
typedef __m256 lanes_mask;

LANES_INLINE lanes_mask lanes_less(lanes a, lanes b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
LANES_INLINE lanes lanes_select(lanes_mask mask, lanes yes, lanes no) { return _mm256_blendv_ps(no, yes, mask); }

LANES_INLINE lanes lanes_load_rows(float *const *rows, size_t at) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(rows[0] + at)), _mm_loadu_ps(rows[4] + at), 1);
}

LANES_INLINE void lanes_store_rows(float *const *rows, size_t at, lanes v) {
    _mm_storeu_ps(rows[0] + at, _mm256_castps256_ps128(v));
    _mm_storeu_ps(rows[4] + at, _mm256_extractf128_ps(v, 1));
}

#elif defined(KERF_LANES_SSE2)
#include <emmintrin.h>
#define LANE_COUNT 4
#define LANES_X86(name) _mm_##name
typedef float lanes __attribute__((vector_size(16)));
typedef __m128 lanes_mask;

LANES_INLINE lanes_mask lanes_less(lanes a, lanes b) { return _mm_cmplt_ps(a, b); }

LANES_INLINE lanes lanes_select(lanes_mask mask, lanes yes, lanes no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

LANES_INLINE lanes lanes_load_rows(float *const *rows, size_t at) { return _mm_loadu_ps(rows[0] + at); }
LANES_INLINE void lanes_store_rows(float *const *rows, size_t at, lanes v) { _mm_storeu_ps(rows[0] + at, v); }

#elif defined(KERF_LANES_NEON)
#include <arm_neon.h>
#define LANE_COUNT 4
typedef float32x4_t lanes;
typedef uint32x4_t lanes_mask;

LANES_INLINE lanes lanes_splat(float x) { return vdupq_n_f32(x); }
LANES_INLINE lanes lanes_sqrt(lanes a) { return vsqrtq_f32(a); }
LANES_INLINE lanes_mask lanes_less(lanes a, lanes b) { return vcltq_f32(a, b); }
LANES_INLINE lanes lanes_select(lanes_mask mask, lanes yes, lanes no) { return vbslq_f32(mask, yes, no); }
LANES_INLINE lanes lanes_zip_low(lanes a, lanes b) { return vzip1q_f32(a, b); }
LANES_INLINE lanes lanes_zip_high(lanes a, lanes b) { return vzip2q_f32(a, b); }
LANES_INLINE lanes lanes_load_rows(float *const *rows, size_t at) { return vld1q_f32(rows[0] + at); }
LANES_INLINE void lanes_store_rows(float *const *rows, size_t at, lanes v) { vst1q_f32(rows[0] + at, v); }

#else
#include <math.h>
#define LANE_COUNT 1
typedef float lanes;
typedef bool lanes_mask;

LANES_INLINE lanes lanes_splat(float x) { return x; }
LANES_INLINE lanes lanes_sqrt(lanes a) { return sqrtf(a); }
LANES_INLINE lanes_mask lanes_less(lanes a, lanes b) { return a < b; }
LANES_INLINE lanes lanes_select(lanes_mask mask, lanes yes, lanes no) { return mask ? yes : no; }
#endif

#ifdef LANES_X86
LANES_INLINE lanes lanes_splat(float x) { return LANES_X86(set1_ps)(x); }
LANES_INLINE lanes lanes_sqrt(lanes a) { return LANES_X86(sqrt_ps)(a); }
LANES_INLINE lanes lanes_zip_low(lanes a, lanes b) { return LANES_X86(unpacklo_ps)(a, b); }
LANES_INLINE lanes lanes_zip_high(lanes a, lanes b) { return LANES_X86(unpackhi_ps)(a, b); }
/* These instructions are the comparison and selection below, even for zeros of either sign. */
LANES_INLINE lanes lanes_min(lanes a, lanes b) { return LANES_X86(min_ps)(a, b); }
LANES_INLINE lanes lanes_max(lanes a, lanes b) { return LANES_X86(max_ps)(a, b); }
#else
LANES_INLINE lanes lanes_min(lanes a, lanes b) { return lanes_select(lanes_less(a, b), a, b); }
LANES_INLINE lanes lanes_max(lanes a, lanes b) { return lanes_select(lanes_less(b, a), a, b); }
#endif

LANES_INLINE lanes lanes_abs(lanes a) { return lanes_max(a, -a); }

typedef union lanes_each {
    lanes all;
    float each[LANE_COUNT];
} lanes_each;

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

/* A row's four floats: a vector and one more number, or a rotation. */
typedef struct lanes4 {
    lanes3 v;
    lanes w;
} lanes4;

#if LANE_COUNT == 1
LANES_INLINE lanes4 lanes_gather(float *const *rows, size_t at) {
    return (lanes4){{rows[0][at], rows[0][at + 1], rows[0][at + 2]}, rows[0][at + 3]};
}

LANES_INLINE void lanes_scatter(float *const *rows, size_t at, lanes4 a) {
    rows[0][at] = a.v.x;
    rows[0][at + 1] = a.v.y;
    rows[0][at + 2] = a.v.z;
    rows[0][at + 3] = a.w;
}
#else
/* Transposes each block of four by four floats. */
LANES_INLINE lanes4 lanes_transpose(lanes a, lanes b, lanes c, lanes d) {
    lanes ac_low = lanes_zip_low(a, c), ac_high = lanes_zip_high(a, c);
    lanes bd_low = lanes_zip_low(b, d), bd_high = lanes_zip_high(b, d);
    return (lanes4){{lanes_zip_low(ac_low, bd_low), lanes_zip_high(ac_low, bd_low), lanes_zip_low(ac_high, bd_high)},
                    lanes_zip_high(ac_high, bd_high)};
}

LANES_INLINE lanes4 lanes_gather(float *const *rows, size_t at) {
    return lanes_transpose(lanes_load_rows(rows, at), lanes_load_rows(rows + 1, at), lanes_load_rows(rows + 2, at),
                           lanes_load_rows(rows + 3, at));
}

LANES_INLINE void lanes_scatter(float *const *rows, size_t at, lanes4 a) {
    lanes4 turned = lanes_transpose(a.v.x, a.v.y, a.v.z, a.w);
    lanes_store_rows(rows, at, turned.v.x);
    lanes_store_rows(rows + 1, at, turned.v.y);
    lanes_store_rows(rows + 2, at, turned.v.z);
    lanes_store_rows(rows + 3, at, turned.w);
}
#endif

/* The same two, for rows that lie at offsets, in floats, from one address. */
LANES_INLINE lanes4 lanes_gather_at(float *base, const uint32_t *offsets) {
    float *rows[LANE_COUNT];
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANE_COUNT; lane++) rows[lane] = base + offsets[lane];
    return lanes_gather(rows, 0);
}

LANES_INLINE void lanes_scatter_at(float *base, const uint32_t *offsets, lanes4 a) {
    float *rows[LANE_COUNT];
#pragma GCC unroll 16
    for (size_t lane = 0; lane < LANE_COUNT; lane++) rows[lane] = base + offsets[lane];
    lanes_scatter(rows, 0, a);
}

/* Where a field's row starts in a struct made of floats. */
#define LANES_ROW(type, field) (offsetof(type, field) / sizeof(float))

LANES_INLINE lanes3 lanes3_splat(float x, float y, float z) {
    return (lanes3){lanes_splat(x), lanes_splat(y), lanes_splat(z)};
}
LANES_INLINE lanes3 lanes3_add(lanes3 a, lanes3 b) { return (lanes3){a.x + b.x, a.y + b.y, a.z + b.z}; }
LANES_INLINE lanes3 lanes3_sub(lanes3 a, lanes3 b) { return (lanes3){a.x - b.x, a.y - b.y, a.z - b.z}; }
LANES_INLINE lanes3 lanes3_mul(lanes3 a, lanes3 b) { return (lanes3){a.x * b.x, a.y * b.y, a.z * b.z}; }
LANES_INLINE lanes3 lanes3_scale(lanes3 a, lanes k) { return (lanes3){a.x * k, a.y * k, a.z * k}; }
LANES_INLINE lanes3 lanes3_add_scaled(lanes3 a, lanes3 b, lanes k) { return lanes3_add(a, lanes3_scale(b, k)); }
LANES_INLINE lanes lanes3_dot(lanes3 a, lanes3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

LANES_INLINE lanes3 lanes3_cross(lanes3 a, lanes3 b) {
    return (lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANES_INLINE lanes3 lanes3_select(lanes_mask mask, lanes3 yes, lanes3 no) {
    return (lanes3){lanes_select(mask, yes.x, no.x), lanes_select(mask, yes.y, no.y), lanes_select(mask, yes.z, no.z)};
}

/* Turns by b, then by a. */
LANES_INLINE lanes4 lanes4_multiply(lanes4 a, lanes4 b) {
    lanes3 vector = lanes3_add(lanes3_add_scaled(lanes3_scale(b.v, a.w), a.v, b.w), lanes3_cross(a.v, b.v));
    return (lanes4){vector, a.w * b.w - lanes3_dot(a.v, b.v)};
}

LANES_INLINE lanes3 lanes4_rotate(lanes4 q, lanes3 v) {
    lanes3 twice = lanes3_scale(lanes3_cross(q.v, v), lanes_splat(2));
    return lanes3_add(lanes3_add_scaled(v, twice, q.w), lanes3_cross(q.v, twice));
}

#endif
