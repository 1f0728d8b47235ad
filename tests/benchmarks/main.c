/* The benchmark's command line. */
#include "base/memory.h"
#include "bench.h"
#include "kerf/ballistics.h"

#include <stdio.h>

static const char usage[] =
    "usage: kerf_bench [OPTION VALUE]...\n"
    "  --scene NAME    large_pyramid, many_pyramids, joint_grid, rubble, hills, drapes, sheet_4k, sheet_16k,\n"
    "                  sheet_62k, sheet_250k, projectiles, meshes, server, matches, rollback, recording, growth\n"
    "                  or load; all by default\n"
    "  --engine NAME   kerf, or box3d, jolt, bullet or manifold where they were found; all by default\n"
    "  --simd PATH     Kerf's: auto, scalar, sse2, avx2, avx512 or neon; each that is available by default\n"
    "  --threads N     1 and 2 by default\n"
    "  --ticks N       in place of the scene's own number\n"
    "  --triangles N   of the mesh; 1000, 10000 and 100000 by default\n"
    "  --clients N     that watch the server; 500 by default\n"
    "  --rooms N       of `matches`, with 16 players in each; 8 by default\n"
    "  --seconds N     for which either is measured; 20 by default, and 600 for a soak\n"
    "  --projectiles N in flight; 25000, 100000 and 400000 by default\n"
    "  --bodies N      the most that `growth` has; 100000 by default\n"
    "  --repeats N     of each run, of which the fastest counts; 1 by default\n";

static bool read_count(const char *text, unsigned long low, unsigned long high, unsigned *count) {
    char *end = NULL;
    unsigned long number = strtoul(text, &end, 10);
    *count = (unsigned)number;
    return !*end && number >= low && number <= high;
}

static bool read_name(const char *text, const char **name) {
    *name = text;
    return true;
}

static bool read_option(const char *name, const char *value, bench_options *options) {
    if (strcmp(name, "--scene") == 0) return read_name(value, &options->scene);
    if (strcmp(name, "--engine") == 0) return read_name(value, &options->engine);
    if (strcmp(name, "--simd") == 0) return read_name(value, &options->simd);
    if (strcmp(name, "--threads") == 0) return read_count(value, 1, KERF_MAX_THREADS, &options->threads);
    if (strcmp(name, "--ticks") == 0) return read_count(value, 1, 1000000, &options->ticks);
    if (strcmp(name, "--triangles") == 0) return read_count(value, 100, KERF_MAX_TRIANGLES, &options->triangles);
    if (strcmp(name, "--clients") == 0) return read_count(value, 1, 4000, &options->clients);
    if (strcmp(name, "--rooms") == 0) return read_count(value, 1, 200, &options->rooms);
    if (strcmp(name, "--seconds") == 0) return read_count(value, 1, 86400, &options->seconds);
    if (strcmp(name, "--projectiles") == 0) return read_count(value, 1000, KERF_MAX_PROJECTILES, &options->projectiles);
    if (strcmp(name, "--bodies") == 0) return read_count(value, 100, KERF_MAX_BODIES / 2, &options->bodies);
    return strcmp(name, "--repeats") == 0 && read_count(value, 1, 1000, &options->repeats);
}

int main(int argc, char **argv) {
    bench_options options = {.repeats = 1, .clients = 500, .seconds = 20, .bodies = 100000, .rooms = 8};
    for (int i = 1; i < argc; i += 2) {
        if (strcmp(argv[i], "--help") == 0) return fputs(usage, stdout) < 0;
        if (i + 1 < argc && read_option(argv[i], argv[i + 1], &options)) continue;
        fprintf(stderr, "kerf_bench: %s is unknown, or its value is missing or out of range\n%s", argv[i], usage);
        return 2;
    }
    bench_tally tally = {0};
    for (size_t i = 0; i < KERF_COUNT_OF(bench_scenes); i++)
        if (bench_chosen(options.scene, bench_scenes[i].name)) bench_steps(&bench_scenes[i], &options, &tally);
    bool cuts = bench_chosen(options.engine, bench_kerf.name) || bench_chosen(options.engine, "manifold");
    if (bench_chosen(options.scene, "meshes") && cuts) bench_meshes(&options, &tally);
    if (bench_chosen(options.scene, "server") && bench_chosen(options.engine, bench_kerf.name))
        bench_server(&options, &tally);
    if (bench_chosen(options.scene, "projectiles") &&
        (bench_chosen(options.engine, bench_kerf.name) || bench_chosen(options.engine, "jolt")))
        bench_projectiles(&options, &tally);
    bool own = bench_chosen(options.engine, bench_kerf.name);
    if (own && bench_chosen(options.scene, "matches")) bench_matches(&options, &tally);
    if (own && bench_chosen(options.scene, "rollback")) bench_rollback(&options, &tally);
    if (own && bench_chosen(options.scene, "recording")) bench_recording(&options, &tally);
    if (own && bench_chosen(options.scene, "growth")) bench_growth(&options, &tally);
    if (own && bench_chosen(options.scene, "load")) bench_load(&options, &tally);
    if (tally.measured || tally.failed) return tally.failed > 0;
    fprintf(stderr, "kerf_bench: no scene, engine and path of this build match\n%s", usage);
    return 2;
}
