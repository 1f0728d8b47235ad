/* A 64-bit hash of values, the same on every platform. It detects accidents, and is no defence against forgery.
 * The mixer is the finalizer of SplitMix64 (Steele, Lea and Flood, 2014). */
#ifndef KERF_BASE_HASH_H
#define KERF_BASE_HASH_H

#include "math/vector.h"

#include <string.h>

static inline uint32_t kerf_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t kerf_double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Each function folds one more value into `hash`, which may start at 0. */
static inline uint64_t kerf_hash_u64(uint64_t hash, uint64_t value) {
    uint64_t x = (hash ^ value) + 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* Half the work, for long runs of values. Finish with kerf_hash_u64. */
static inline uint64_t kerf_hash_stir(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static inline uint64_t kerf_float_pair(float high, float low) {
    return (uint64_t)kerf_float_bits(high) << 32 | kerf_float_bits(low);
}

static inline uint64_t kerf_hash_f64(uint64_t hash, double value) {
    return kerf_hash_u64(hash, kerf_double_bits(value));
}

static inline uint64_t kerf_hash_vec3(uint64_t hash, kerf_vec3 v) {
    return kerf_hash_f64(kerf_hash_f64(kerf_hash_f64(hash, v.x), v.y), v.z);
}

static inline uint64_t kerf_hash_quat(uint64_t hash, kerf_quat q) {
    return kerf_hash_f64(kerf_hash_vec3(hash, quat_vector(q)), q.w);
}

static inline uint32_t kerf_load_u32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* Saves are sealed with it, so it never changes. */
static inline uint64_t kerf_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    size_t done = 0;
    for (; size - done >= 8; done += 8)
        hash = kerf_hash_u64(hash, kerf_load_u32(at + done) | (uint64_t)kerf_load_u32(at + done + 4) << 32);
    uint64_t tail = 0;
    for (size_t i = 0; done + i < size; i++) tail |= (uint64_t)at[done + i] << (8 * i);
    return kerf_hash_u64(done < size ? kerf_hash_u64(hash, tail) : hash, size);
}

#endif
