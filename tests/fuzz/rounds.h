/* The settings that the seeded fuzzers share. docs/fuzzing.md lists them. */
#ifndef KERF_FUZZ_ROUNDS_H
#define KERF_FUZZ_ROUNDS_H

#include "base/bytes.h"
#include "support/random.h"
#include "support/scratch.h"

static inline uint64_t fuzz_setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static inline kerf_bytes fuzz_seeded_bytes(uint64_t seed, size_t size) {
    random_stream random = {.seed = seed};
    kerf_bytes bytes = {0};
    while (bytes.count < size) kerf_write_u64(&bytes, random_bits(&random));
    return bytes;
}

/* Says which round this is, if there are more than usual, and keeps its input if asked to. */
static inline void fuzz_begin_round(const kerf_bytes *input, size_t kind, uint64_t seed) {
    if (getenv("KERF_FUZZ_ROUNDS")) fprintf(stderr, "seed %llu\r", (unsigned long long)seed);
    const char *folder = getenv("KERF_FUZZ_KEEP");
    if (!folder) return;
    FILE *file = fopen(scratch_text("%s/%zu-%llu", folder, kind, (unsigned long long)seed), "wb");
    assert_true(file && fwrite(input->items, 1, input->count, file) == input->count);
    fclose(file);
}

#endif
