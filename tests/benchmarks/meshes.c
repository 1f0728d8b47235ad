/* Times the load and the cut of two meshes, at several sizes, beside manifold's cut. */
#include "base/error.h"
#include "base/memory.h"
#include "bench.h"
#include "import/mesh_import.h"
#include "kerf/cut.h"
#include "manifold_peer.h"
#include "support/random.h"
#include "support/torus.h"

#include <unistd.h>

#define MAX_CUT_TICKS 60
#define GREATEST_DISAGREEMENT 1e-4 /* between the two engines' halves, as a share of the whole volume */

typedef struct mesh_times {
    double read_ms, prepare_ms;
    bench_cuts cuts, steps;
    double volume, volume_error; /* the worst, of a cut's pieces together, as a share of the whole */
} mesh_times;

typedef struct mesh_bench {
    const char *folder, *path;
    unsigned repeats;
    bench_plane planes[BENCH_PLANES];
    manifold_peer *peer; /* or NULL */
} mesh_bench;

static double processor_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Its number of sides makes the quads nearly square, and divides them evenly if it can. */
static test_mesh make_torus(unsigned triangles) {
    unsigned quads = triangles / 2, sides = 3;
    for (unsigned tried = 4; tried * tried * TORUS_RADIUS <= quads * TORUS_TUBE_RADIUS; tried++)
        if (quads % tried == 0 || tried > 2 * sides) sides = tried;
    return test_mesh_torus(TORUS_RADIUS, TORUS_TUBE_RADIUS, quads / sides, sides);
}

/* A concave lump with a rough surface and its triangles in no order, as a scan has them. */
static test_mesh make_boulder(unsigned triangles) {
    uint32_t rings = (uint32_t)lround(sqrt(triangles / 4.0));
    test_mesh mesh = test_mesh_lumpy_ball(1, 0.45, rings, 7);
    random_stream random = {.seed = 2};
    for (size_t i = 0; i < mesh.vertices.count; i++)
        mesh.vertices.items[i] = vec3_scale(mesh.vertices.items[i], 1 + random_between(&random, -0.3, 0.3) / rings);
    for (size_t left = mesh.corners.count / 3; left > 1; left--) {
        uint32_t *last = mesh.corners.items + 3 * (left - 1), held[3];
        uint32_t *other = mesh.corners.items + 3 * (size_t)random_below(&random, left);
        memcpy(held, last, sizeof held);
        memmove(last, other, sizeof held);
        memcpy(other, held, sizeof held);
    }
    return mesh;
}

static kerf_status time_load(const char *path, kerf_shape **shape, mesh_times *best, kerf_error *error) {
    kerf_arena arena = {0};
    kerf_mesh_def mesh = {0};
    double start = processor_ms();
    kerf_status status = kerf_mesh_import(path, NULL, &arena, &mesh, error);
    double read = processor_ms();
    if (status == KERF_OK) status = kerf_shape_mesh(&mesh, shape, error);
    best->prepare_ms = real_min(best->prepare_ms, processor_ms() - read);
    best->read_ms = real_min(best->read_ms, read - start);
    kerf_arena_free(&arena);
    return status;
}

/* The cut runs from the command until the pieces are bodies. The next step finds their contacts. It leaves no body. */
static kerf_status time_cut(kerf_world *world, const kerf_shape *shape, const bench_plane *planes, size_t index,
                            mesh_times *best, kerf_error *error) {
    kerf_body_def body = kerf_body_def_default();
    body.shape = shape;
    KERF_TRY(kerf_body_spawn(world, &body, NULL, error));
    kerf_world_step(world);

    kerf_cut_def cut = kerf_cut_def_default();
    cut.normal = planes[index].normal;
    cut.point = vec3_scale(cut.normal, planes[index].offset);
    double start = processor_ms();
    KERF_TRY(kerf_world_cut(world, &cut, error));
    for (int tick = 0; tick < MAX_CUT_TICKS && kerf_body_count(world) == 1; tick++) kerf_world_step(world);
    double done = processor_ms();
    kerf_world_step(world);
    best->steps.ms[index] = real_min(best->steps.ms[index], processor_ms() - done);
    best->cuts.ms[index] = real_min(best->cuts.ms[index], done - start);
    if (kerf_body_count(world) < 2) return kerf_fail(error, KERF_INVALID, "", "the mesh was not cut");

    double volumes[2] = {0, 0};
    kerf_body_state piece;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &piece); cursor = 0) {
        volumes[vec3_dot(piece.center, cut.normal) > planes[index].offset] += piece.volume;
        KERF_TRY(kerf_body_remove(world, piece.id, error));
    }
    best->cuts.front_volume[index] = volumes[1];
    best->volume = kerf_shape_volume(shape);
    best->volume_error = real_max(best->volume_error, fabs((volumes[0] + volumes[1]) / best->volume - 1));
    return KERF_OK;
}

static kerf_status run_once(const mesh_bench *bench, mesh_times *best, kerf_error *error) {
    kerf_shape *shape = NULL;
    kerf_world *world = NULL;
    kerf_world_def def = kerf_world_def_default();
    def.gravity = VEC3_ZERO;
    KERF_TRY(time_load(bench->path, &shape, best, error));
    kerf_status status = kerf_world_create(&def, (kerf_execution){0}, &world, error);
    /* Like the peer, it makes the first cut once more, to grow its memory. */
    for (size_t i = 0; i <= BENCH_PLANES && status == KERF_OK; i++)
        status = time_cut(world, shape, bench->planes, i % BENCH_PLANES, best, error);
    kerf_world_destroy(world);
    kerf_shape_release(shape);
    return status;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_ms(bench_cuts cuts) {
    qsort(cuts.ms, BENCH_PLANES, sizeof *cuts.ms, compare_numbers);
    return cuts.ms[BENCH_PLANES / 2];
}

static kerf_status run_peer(const mesh_bench *bench, const test_mesh *mesh, const mesh_times *own, kerf_error *error) {
    bench_cuts cuts;
    kerf_mesh_def def = test_mesh_def(mesh);
    if (!manifold_peer_cut(bench->peer, bench->folder, &def, bench->planes, bench->repeats, &cuts))
        return kerf_fail(error, KERF_INVALID, "", "manifold did not run");
    for (size_t i = 0; i < BENCH_PLANES; i++) {
        if (fabs(cuts.front_volume[i] - own->cuts.front_volume[i]) > GREATEST_DISAGREEMENT * own->volume)
            return kerf_fail(error, KERF_INVALID, "", "the engines' halves differ");
    }
    printf(" %12.2f %6.1f", median_ms(cuts), median_ms(cuts) / median_ms(own->cuts));
    return KERF_OK;
}

static kerf_status run_both(const mesh_bench *bench, const test_mesh *mesh, kerf_error *error) {
    mesh_times best = {.read_ms = HUGE_VAL, .prepare_ms = HUGE_VAL};
    for (size_t i = 0; i < BENCH_PLANES; i++) best.cuts.ms[i] = best.steps.ms[i] = HUGE_VAL;
    if (!test_mesh_write_obj(mesh, bench->path)) return kerf_fail(error, KERF_INVALID, "", "its file can't be written");
    for (unsigned i = 0; i < bench->repeats; i++) KERF_TRY(run_once(bench, &best, error));
    printf(" %12.2f %11.2f %13.1e %13.3f %8.3f", best.read_ms, best.prepare_ms, best.volume_error,
           median_ms(best.steps), median_ms(best.cuts));
    return bench->peer ? run_peer(bench, mesh, &best, error) : KERF_OK;
}

/* Frees the mesh. */
static void measure(const mesh_bench *bench, const char *name, test_mesh mesh, bench_tally *tally) {
    kerf_error error;
    printf("%-8s %9zu", name, mesh.corners.count / 3);
    bool failed = run_both(bench, &mesh, &error) != KERF_OK;
    printf("%s%s\n", failed ? "  failed: " : "", failed ? error.message : "");
    fflush(stdout);
    remove(bench->path);
    test_mesh_free(&mesh);
    tally->failed += failed;
    tally->measured++;
}

void bench_meshes(const bench_options *options, bench_tally *tally) {
    static const unsigned sizes[] = {1000, 10000, 100000};
    char folder[] = "/tmp/kerf-bench-XXXXXX", path[sizeof folder + 16];
    if (!mkdtemp(folder)) {
        perror(folder);
        tally->failed++;
        return;
    }
    snprintf(path, sizeof path, "%s/mesh.obj", folder);
    manifold_peer peer = {.build = "not run"};
    mesh_bench bench = {.folder = folder, .path = path, .repeats = options->repeats};
    if (bench_chosen(options->engine, "manifold") && manifold_peer_find(&peer)) bench.peer = &peer;
    random_stream random = {.seed = 1};
    for (size_t i = 0; i < BENCH_PLANES; i++) {
        bench.planes[i].normal = random_direction(&random);
        bench.planes[i].offset = random_between(&random, -0.25, 0.25);
    }

    printf("\nmeshes: processor time on one thread, best of %u; a cut is the median of %d planes\n", options->repeats,
           BENCH_PLANES);
    printf("mesh     triangles  read OBJ ms  prepare ms  volume error  next step ms   cut ms  manifold ms  ratio\n");
    size_t count = options->triangles ? 1 : KERF_COUNT_OF(sizes);
    const unsigned *chosen = options->triangles ? &options->triangles : sizes;
    for (size_t i = 0; i < count; i++) measure(&bench, "torus", make_torus(chosen[i]), tally);
    for (size_t i = 0; i < count; i++) measure(&bench, "boulder", make_boulder(chosen[i]), tally);
    printf("manifold's SplitByPlane: %s\n", peer.build);
    rmdir(folder);
}
