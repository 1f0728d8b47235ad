/* Times the load and the cut of a torus, at several sizes. */
#include "base/error.h"
#include "base/memory.h"
#include "bench.h"
#include "import/mesh_import.h"
#include "math/vector.h"
#include "support/torus.h"

#include <unistd.h>

#define MAX_CUT_TICKS 60

typedef struct mesh_times {
    double read_ms, prepare_ms, cut_ms;
    size_t pieces;
    double volume_error; /* of the pieces together, as a share of the whole */
} mesh_times;

static kerf_status time_load(const char *path, kerf_shape **shape, mesh_times *best, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_mesh_def mesh = {0};
    double start = bench_now_ms();
    kerf_status status = kerf_mesh_import(path, NULL, &arena, &mesh, error);
    double read = bench_now_ms();
    if (status == KERF_OK) status = kerf_shape_mesh(&mesh, shape, error);
    best->prepare_ms = real_min(best->prepare_ms, bench_now_ms() - read);
    best->read_ms = real_min(best->read_ms, read - start);
    kerf_arena_free(&arena);
    return status;
}

/* From the command to the end of the first step that has the pieces, their contacts included. */
static kerf_status time_cut(kerf_world *world, const kerf_shape *shape, mesh_times *best, kerf_error *error) {
    kerf_body_def body = kerf_body_def_default();
    body.shape = shape;
    KERF_TRY(kerf_body_spawn(world, &body, NULL, error));
    kerf_world_step(world);

    kerf_cut_def cut = kerf_cut_def_default();
    cut.normal = vec3(1, 0.3, 0.2);
    double start = bench_now_ms();
    KERF_TRY(kerf_world_cut(world, &cut, error));
    for (int tick = 0; tick == 0 || (tick < MAX_CUT_TICKS && kerf_body_count(world) == 1); tick++)
        kerf_world_step(world);
    best->cut_ms = real_min(best->cut_ms, bench_now_ms() - start);

    double volume = 0;
    kerf_body_state piece;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &piece);) volume += piece.volume;
    best->volume_error = fabs(volume / kerf_shape_volume(shape) - 1);
    best->pieces = kerf_body_count(world);
    return best->pieces > 1 ? KERF_OK : kerf_fail(error, KERF_INVALID, "", "the torus was not cut");
}

static kerf_status run_once(const char *path, mesh_times *best, kerf_error *error) {
    kerf_shape *shape = NULL;
    kerf_world *world = NULL;
    kerf_world_def def = kerf_world_def_default();
    KERF_TRY(time_load(path, &shape, best, error));
    kerf_status status = kerf_world_create(&def, (kerf_execution){0}, &world, error);
    if (status == KERF_OK) status = time_cut(world, shape, best, error);
    kerf_world_destroy(world);
    kerf_shape_release(shape);
    return status;
}

/* A number of sides that makes the quads nearly square, and divides them evenly if it can. */
static unsigned choose_sides(unsigned quads) {
    unsigned sides = 3;
    for (unsigned tried = 4; tried * tried * TORUS_RADIUS <= quads * TORUS_TUBE_RADIUS; tried++)
        if (quads % tried == 0 || tried > 2 * sides) sides = tried;
    return sides;
}

static bool measure(const char *path, unsigned triangles, unsigned repeats) {
    unsigned sides = choose_sides(triangles / 2), rings = triangles / 2 / sides;
    mesh_times best = {.read_ms = HUGE_VAL, .prepare_ms = HUGE_VAL, .cut_ms = HUGE_VAL};
    kerf_error error = {.message = "its file can't be written"};
    bool sound = torus_write_obj(path, rings, sides);
    for (unsigned i = 0; sound && i < repeats; i++) sound = run_once(path, &best, &error) == KERF_OK;
    remove(path);
    printf("%9u", 2 * rings * sides);
    if (sound)
        printf(" %12.2f %11.2f %9.2f %7zu %13.1e\n", best.read_ms, best.prepare_ms, best.cut_ms, best.pieces,
               best.volume_error);
    else
        printf("  failed: %s\n", error.message);
    return sound;
}

void bench_meshes(const bench_options *options, bench_tally *tally) {
    static const unsigned sizes[] = {1000, 10000, 100000};
    char folder[] = "/tmp/kerf-bench-XXXXXX", path[sizeof folder + 16];
    if (!mkdtemp(folder)) {
        perror(folder);
        tally->failed++;
        return;
    }
    snprintf(path, sizeof path, "%s/torus.obj", folder);
    printf("\nmeshes: a torus, on one thread, best of %u\n", options->repeats);
    printf("triangles  read OBJ ms  prepare ms    cut ms  pieces  volume error\n");
    for (size_t i = 0; i < (options->triangles ? 1 : KERF_COUNT_OF(sizes)); i++) {
        tally->failed += !measure(path, options->triangles ? options->triangles : sizes[i], options->repeats);
        tally->measured++;
    }
    rmdir(folder);
}
