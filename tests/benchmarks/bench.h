/* The benchmark's scenes, options and kinds of measurement. */
#ifndef KERF_BENCH_BENCH_H
#define KERF_BENCH_BENCH_H

#include "base/array.h"
#include "engine.h"

#include <string.h>
#include <time.h>

typedef KERF_ARRAY(bench_body) bench_bodies;

typedef struct bench_scene {
    const char *name;
    void (*build)(const struct bench_scene *scene, bench_bodies *bodies);
    unsigned ticks;
    bool stands;    /* its bodies should stay where they are, so how far the highest sinks is a measure of quality */
    uint32_t weave; /* for `build`. A scene with one is run on the widest path only, unless another is asked for */
} bench_scene;

extern const bench_scene bench_scenes[10];

/* NULL or 0 leaves a choice open. */
typedef struct bench_options {
    const char *scene, *engine, *simd;
    unsigned threads, ticks, triangles, projectiles, repeats, clients, seconds, bodies, rooms;
} bench_options;

typedef struct bench_tally {
    unsigned measured, failed;
} bench_tally;

void bench_steps(const bench_scene *scene, const bench_options *options, bench_tally *tally);
void bench_server(const bench_options *options, bench_tally *tally);
void bench_matches(const bench_options *options, bench_tally *tally);
void bench_projectiles(const bench_options *options, bench_tally *tally);
void bench_meshes(const bench_options *options, bench_tally *tally);
void bench_recording(const bench_options *options, bench_tally *tally);
void bench_rollback(const bench_options *options, bench_tally *tally);
void bench_growth(const bench_options *options, bench_tally *tally);
void bench_load(const bench_options *options, bench_tally *tally);

static inline bool bench_chosen(const char *choice, const char *name) { return !choice || strcmp(choice, name) == 0; }

/* The benchmarks write JSON with ' for ". */
static inline void bench_requote(char *text) {
    while ((text = strchr(text, '\''))) *text = '"';
}

static inline double bench_clock_ms(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline double bench_now_ms(void) { return bench_clock_ms(CLOCK_MONOTONIC); }
/* Of the calling thread. */
static inline double bench_processor_ms(void) { return bench_clock_ms(CLOCK_THREAD_CPUTIME_ID); }

#endif
