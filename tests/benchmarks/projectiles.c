/* Rifle bullets with drag cross a cube of air, in which boxes and rocks tumble and fall. Each comes in through one side
 * and is aimed at the opposite one, so all stay among the bodies. Those that hit or expire are replaced. */
#include "base/counts.h"
#include "base/memory.h"
#include "base/pool.h"
#include "bench.h"
#include "kerf/ballistics.h"
#include "rays.h"
#include "support/random.h"

#include <stdatomic.h>
#include <stdio.h>

enum {
    BODIES = 1000,
    PROJECTILES = 100000,
    WARM_UP_TICKS = 30,
    TICKS = 60,
    FLIGHT_TICKS = 15,
    SEGMENTS_PER_TASK = 256
};

#define SIDE 200.0 /* metres; a bullet covers 198 in its flight */

typedef struct range {
    kerf_world *world;
    void *peer; /* or NULL */
    kerf_pool *pool;
    size_t count;
    random_stream random;
    kerf_projectile *listed;
    bench_segment *segments;
    atomic_size_t peer_hits;
} range;

/* For one tick, on average. */
typedef struct timing {
    double step, firing, hashing, rays; /* ms */
    double hits, peer_hits;
} timing;

static void scatter_bodies(bench_bodies *bodies, random_stream *random) {
    kerf_array_push(*bodies, (bench_body){.fixed = true, .size = {2 * SIDE, 2, 2 * SIDE}, .position.y = -1});
    for (int i = 0; i < BODIES; i++) {
        bench_body body = {.hull = i % 2, .size = random_vector(random, 1, 3)};
        body.position = vec3_add(random_vector(random, 2, SIDE), vec3(-SIDE / 2, 0, -SIDE / 2));
        for (int k = 0; k < BENCH_HULL_POINTS; k++) body.points[k] = vec3_scale(random_direction(random), 1.6);
        kerf_array_push(*bodies, body);
    }
}

static bool open_range(range *r, kerf_execution execution, bool with_peer) {
    bench_bodies bodies = {0};
    scatter_bodies(&bodies, &r->random);
    r->world = bench_kerf.create(bodies.items, bodies.count, execution);
#ifdef KERF_BENCH_JOLT
    if (with_peer) r->peer = bench_jolt.create(bodies.items, bodies.count, (kerf_execution){.threads = 1});
#endif
    (void)with_peer;
    kerf_array_free(bodies);
    for (kerf_id id = 2; r->world && id <= BODIES + 1; id++) {
        kerf_vec3 velocity = random_vector(&r->random, -5, 5), spin = random_vector(&r->random, -2, 2);
        kerf_body_set(r->world, id, &(kerf_body_change){.velocity = &velocity, .angular_velocity = &spin}, NULL);
    }
    kerf_weapon_def rifle = kerf_weapon_def_default();
    rifle.name = "rifle";
    rifle.speed = 860;
    rifle.drag_model = KERF_DRAG_G7;
    rifle.drag_coefficient = 0.2;
    rifle.lifetime = (double)FLIGHT_TICKS / BENCH_TICK_RATE;
    r->pool = kerf_pool_create(execution.threads);
    r->listed = KERF_NEW(kerf_projectile, r->count);
    r->segments = KERF_NEW(bench_segment, r->count);
    return r->world && kerf_weapon_add(r->world, &rifle, NULL) == KERF_OK;
}

static void close_range(range *r) {
#ifdef KERF_BENCH_JOLT
    if (r->peer) bench_jolt.destroy(r->peer);
#endif
    kerf_world_destroy(r->world);
    kerf_pool_destroy(r->pool);
    free(r->listed);
    free(r->segments);
}

static kerf_vec3 point_on_side(random_stream *random, uint32_t side) {
    kerf_vec3 point = random_vector(random, 0.1, SIDE);
    *(side / 2 == 0 ? &point.x : side / 2 == 1 ? &point.y : &point.z) = side % 2 ? SIDE : 0.1;
    return vec3_add(point, vec3(-SIDE / 2, 0, -SIDE / 2));
}

/* One at a time, so that neighbours in memory have nothing in common. */
static void fire_up_to(range *r, size_t count) {
    while (kerf_projectile_count(r->world) < count) {
        uint32_t side = random_below(&r->random, 6);
        kerf_fire_def fire = {.weapon = "rifle", .origin = point_on_side(&r->random, side)};
        kerf_vec3 direction = vec3_sub(point_on_side(&r->random, side ^ 1), fire.origin);
        fire.direction = &direction;
        kerf_world_fire(r->world, &fire, NULL, NULL);
    }
}

#ifdef KERF_BENCH_JOLT
static void cast_segments(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    range *r = context;
    r->peer_hits += bench_jolt_cast(r->peer, r->segments + first, end - first);
}

/* The casts alone are timed: for the coming tick's segments, against the bodies as they stand. */
static double time_rays(range *r) {
    if (!r->peer) return 0;
    kerf_projectile_list(r->world, r->listed);
    for (size_t i = 0; i < r->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            r->segments[i].from[axis] = (float)vec3_at(r->listed[i].position, axis);
            r->segments[i].along[axis] = (float)(vec3_at(r->listed[i].velocity, axis) / BENCH_TICK_RATE);
        }
    }
    bench_jolt_follow(r->peer, r->world);
    double start = bench_now_ms();
    kerf_pool_run(r->pool, r->count, SEGMENTS_PER_TASK, cast_segments, r);
    return bench_now_ms() - start;
}
#else
static double time_rays(range *r) { return (void)r, 0; }
#endif

static timing time_ticks(range *r, unsigned ticks) {
    for (size_t tick = 1; tick <= WARM_UP_TICKS; tick++) {
        fire_up_to(r, tick < FLIGHT_TICKS ? r->count * tick / FLIGHT_TICKS : r->count);
        kerf_world_step(r->world);
    }
    timing mean = {0};
    for (unsigned tick = 0; tick < ticks; tick++) {
        kerf_world_forget_events(r->world);
        double start = bench_now_ms();
        fire_up_to(r, r->count);
        mean.firing += (bench_now_ms() - start) / ticks;
        mean.rays += time_rays(r) / ticks;
        start = bench_now_ms();
        kerf_world_step(r->world);
        double stepped = bench_now_ms();
        kerf_world_hash(r->world);
        mean.hashing += (bench_now_ms() - stepped) / ticks;
        mean.step += (stepped - start) / ticks;
        for (size_t i = 0; i < kerf_event_count(r->world); i++)
            mean.hits += (kerf_event_at(r->world, i).type == KERF_EVENT_HIT) / (double)ticks;
    }
    mean.peer_hits = (double)r->peer_hits / ticks;
    return mean;
}

static void measure(size_t count, kerf_execution execution, const bench_options *options, bench_tally *tally) {
    timing best = {.step = HUGE_VAL};
    double rays = HUGE_VAL;
    for (unsigned repeat = 0; repeat < options->repeats; repeat++) {
        range r = {.count = count, .random.seed = 1};
        bool opened = open_range(&r, execution, bench_chosen(options->engine, "jolt"));
        timing next = opened ? time_ticks(&r, options->ticks ? options->ticks : TICKS) : best;
        if (next.step < best.step) best = next;
        rays = real_min(rays, next.rays);
        close_range(&r);
    }
    printf("%11zu %7u %7s %8.2f %8.0f %7.2f %7.2f %7.0f", count, (unsigned)execution.threads,
           kerf_simd_name(execution.simd), best.step, 1e6 * best.step / (double)count, best.firing, best.hashing,
           best.hits);
    if (rays > 0) printf(" %9.2f %9.0f %6.1fx", rays, best.peer_hits, rays / best.step);
    putchar('\n');
    fflush(stdout);
    tally->measured++;
    tally->failed += best.hits == 0;
}

void bench_projectiles(const bench_options *options, bench_tally *tally) {
    printf(
        "\nprojectiles: bullets with drag among %d moving bodies. Times are ms a tick. Kerf's step holds the bodies,\n"
        "flight, hits and their events; Jolt's time is its ray casts alone, for the same segments.\n"
        "projectiles threads    path     step  ns each  firing hashing    hits jolt rays jolt hits  ratio\n",
        BODIES);
    size_t middle = options->projectiles ? options->projectiles : PROJECTILES;
    uint32_t most_threads = options->threads ? options->threads : 2;
    for (kerf_simd simd = KERF_SIMD_AUTO; simd < KERF_SIMD_COUNT; simd++) {
        if (!kerf_simd_available(simd) || !bench_chosen(options->simd, kerf_simd_name(simd))) continue;
        bool thorough = simd == KERF_SIMD_AUTO;
        if (thorough && !options->threads) measure(middle, (kerf_execution){1, simd}, options, tally);
        if (thorough && !options->projectiles)
            measure(middle / 4, (kerf_execution){most_threads, simd}, options, tally);
        measure(middle, (kerf_execution){most_threads, simd}, options, tally);
        if (thorough && !options->projectiles)
            measure(middle * 4, (kerf_execution){most_threads, simd}, options, tally);
    }
}
