/* The scenes that every engine steps. */
#include "bench.h"
#include "support/random.h"

kerf_vec3 bench_ground_vertex(uint32_t index) {
    uint32_t column = index % (BENCH_GROUND_CELLS + 1), row = index / (BENCH_GROUND_CELLS + 1);
    double x = column - 0.5 * BENCH_GROUND_CELLS, z = row - 0.5 * BENCH_GROUND_CELLS;
    return vec3(x, sin(x / 3) * cos(z / 3) + (x * x + z * z) / 600, z);
}

uint32_t bench_ground_corner(uint32_t index) {
    enum { ROW = BENCH_GROUND_CELLS + 1 };
    static const uint32_t steps[6] = {0, ROW, 1, 1, ROW, ROW + 1};
    return index / 6 + index / 6 / BENCH_GROUND_CELLS + steps[index % 6];
}

kerf_quat bench_rotation(const bench_body *body) {
    return quat_dot(body->rotation, body->rotation) > 0 ? body->rotation : QUAT_IDENTITY;
}

kerf_vec3 bench_anchor(const bench_body *a, const bench_body *b) { return vec3_lerp(a->position, b->position, 0.5); }

static void add_fixed_box(bench_bodies *bodies, kerf_vec3 size, kerf_vec3 position) {
    kerf_array_push(*bodies, (bench_body){.fixed = true, .size = size, .position = position});
}

static void add_floor(bench_bodies *bodies, double width) {
    add_fixed_box(bodies, vec3(width, 2, width), vec3(0, -1, 0));
}

/* A triangular wall of unit boxes, one box thick. */
static void add_pyramid(bench_bodies *bodies, int base, double x, double z) {
    for (int row = 0; row < base; row++)
        for (int i = 0; i < base - row; i++)
            kerf_array_push(*bodies, (bench_body){.size = {1, 1, 1}, .position = {x + i + row / 2.0, row + 0.5, z}});
}

static void build_large_pyramid(const bench_scene *scene, bench_bodies *bodies) {
    (void)scene;
    add_floor(bodies, 800);
    add_pyramid(bodies, 100, -50, 0);
}

static void build_many_pyramids(const bench_scene *scene, bench_bodies *bodies) {
    (void)scene;
    add_floor(bodies, 200);
    for (int i = 0; i < 14; i++)
        for (int k = 0; k < 14; k++) add_pyramid(bodies, 10, 11 * i - 77, 11 * k - 77);
}

/* A net of balls that hangs from its top row. */
static void build_joint_grid(const bench_scene *scene, bench_bodies *bodies) {
    enum { SIDE = 100 };
    (void)scene;
    for (int column = 0; column < SIDE; column++)
        for (int row = 0; row < SIDE; row++)
            kerf_array_push(*bodies, (bench_body){.fixed = !row,
                                                  .loose = true,
                                                  .radius = 0.4,
                                                  .position = {column, -row, 0},
                                                  .joined = {row ? 1 : 0, row && column ? SIDE : 0}});
}

static bench_body rock(random_stream *random) {
    bench_body made = {.hull = true};
    for (int k = 0; k < BENCH_HULL_POINTS; k++) made.points[k] = vec3_scale(random_direction(random), 0.5);
    return made;
}

/* Balls, boxes, capsules and rocks that roll down them. */
static void build_hills(const bench_scene *scene, bench_bodies *bodies) {
    (void)scene;
    kerf_array_push(*bodies, (bench_body){.fixed = true, .ground = true});
    random_stream random = {.seed = 1};
    for (int i = 0; i < 50; i++) {
        for (int k = 0; k < 50; k++) {
            const bench_body kinds[] = {
                {.radius = 0.4}, {.size = {0.8, 0.6, 0.7}}, {.radius = 0.25, .size.y = 1.1}, rock(&random)};
            bench_body body = kinds[(i + k) % 4];
            body.position = vec3(1.4 * i - 35, 7, 1.4 * k - 35);
            body.rotation = random_rotation(&random);
            kerf_array_push(*bodies, body);
        }
    }
}

/* Irregular hulls, as cutting leaves them, poured into a bin. */
static void build_rubble(const bench_scene *scene, bench_bodies *bodies) {
    (void)scene;
    add_floor(bodies, 200);
    for (int side = -9; side <= 9; side += 18) {
        add_fixed_box(bodies, vec3(1, 40, 20), vec3(side, 20, 0));
        add_fixed_box(bodies, vec3(20, 40, 1), vec3(0, 20, side));
    }
    random_stream random = {.seed = 1};
    for (int i = 0; i < 3000; i++) {
        int column = i / 200, layer = i / 10 % 20, row = i % 10;
        bench_body body = rock(&random);
        body.position = vec3(1.1 * column - 7.7, 1 + 1.1 * layer, 1.1 * row - 5);
        kerf_array_push(*bodies, body);
    }
}

/* A cloth falls over a ball that is a fifth as large. */
static void add_drape(bench_bodies *bodies, double side, uint32_t weave, kerf_vec3 center, double drop) {
    kerf_array_push(*bodies, (bench_body){.fixed = true, .radius = side / 5, .position = center});
    center.y += side / 5 + drop;
    kerf_array_push(*bodies, (bench_body){.weave = weave, .size = {side, 0, side}, .position = center});
}

static void build_drapes(const bench_scene *scene, bench_bodies *bodies) {
    (void)scene;
    add_floor(bodies, 200);
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++) add_drape(bodies, 3, 32, vec3(5 * i, 1, 5 * k), 0.4);
}

/* Particles lie 5 cm apart at any size, so these show how the cost grows with their number. */
static void build_sheet(const bench_scene *scene, bench_bodies *bodies) {
    add_floor(bodies, 200);
    add_drape(bodies, 0.05 * (scene->weave - 1), scene->weave, vec3(0, 1, 0), 0.1);
}

const bench_scene bench_scenes[10] = {{"large_pyramid", build_large_pyramid, 200, true, 0},
                                      {"many_pyramids", build_many_pyramids, 100, true, 0},
                                      {"joint_grid", build_joint_grid, 100, false, 0},
                                      {"rubble", build_rubble, 300, false, 0},
                                      {"hills", build_hills, 300, false, 0},
                                      {"drapes", build_drapes, 200, false, 0},
                                      {"sheet_4k", build_sheet, 40, false, 64},
                                      {"sheet_16k", build_sheet, 40, false, 128},
                                      {"sheet_62k", build_sheet, 40, false, 250},
                                      {"sheet_250k", build_sheet, 40, false, 500}};
