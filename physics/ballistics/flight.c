/* Flies all projectiles through a tick, on threads. With enough of them to pay for a sieve, most never leave their
 * lanes; the others, and those that need a closer look, fly one by one, with the same bits. */
#include "ballistics/journey.h"
#include "ballistics/soft_strike.h"
#include "base/sort.h"
#include "dynamics/solver/kernels.h"
#include "queries/nearby.h"
#include "soft/soft_body.h"

/* A sieve pays once a tick has a path for so many bodies. */
enum { BODIES_PER_PATH = 2, LEAST_SIEVED_PATHS = 32, RUNS_PER_TASK = 2 };

/* Up to KERF_SWARM_SIZE of one weapon's projectiles. */
typedef struct run {
    kerf_weapon *weapon;
    const kerf_airflow *air;
    size_t first;
} run;

typedef struct leg {
    struct kerf_ballistics *ballistics;
    kerf_backdrop backdrop;
    kerf_sieve sieve; /* without nodes if there is none */
    kerf_swarm_kernel *kernel;
    run *runs;
    uint32_t index;
    double span;
} leg;

static kerf_swarm_kernel *kernel_for(kerf_simd simd) {
#if defined(__x86_64__)
    if (simd == KERF_SIMD_AVX512) return kerf_swarm_avx512;
    if (simd == KERF_SIMD_AVX2) return kerf_swarm_avx2;
    if (simd == KERF_SIMD_SSE2) return kerf_swarm_sse2;
#elif defined(__aarch64__)
    if (simd == KERF_SIMD_NEON) return kerf_swarm_neon;
#endif
    (void)simd;
    return kerf_swarm_scalar;
}

static void fly_one(const leg *l, const run *r, const kerf_block *block, size_t index, const kerf_suspects *suspects,
                    kerf_findings *findings) {
    kerf_journey journey = {.backdrop = &l->backdrop,
                            .weapon = r->weapon,
                            .air = r->air,
                            .incidents = &findings->incidents,
                            .flyer = kerf_flyer_load(r->weapon, block, index),
                            .leg = l->index,
                            .span = l->span};
    journey.probe = kerf_probe_of(r->weapon, kerf_party_find(l->ballistics, journey.flyer.shot.party));
    journey.probe.suspects = suspects;
    kerf_journey_run(&journey);
    if (journey.over)
        kerf_array_push(findings->gone, (uint64_t)r->weapon->index << 32 | index);
    else
        kerf_flyer_store(r->weapon, index, &journey.flyer);
}

static void fly_run(const leg *l, const run *r, kerf_findings *findings) {
    kerf_weapon *weapon = r->weapon;
    kerf_block *blocks = weapon->blocks.items + r->first / KERF_BLOCK_SIZE;
    size_t count = weapon->shots.count - r->first;
    if (count > KERF_SWARM_SIZE) count = KERF_SWARM_SIZE;
    if (!l->sieve.nodes || weapon->def.turn_rate > 0) {
        for (size_t i = 0; i < count; i++) fly_one(l, r, &blocks[i / KERF_BLOCK_SIZE], r->first + i, NULL, findings);
        return;
    }
    kerf_swarm swarm;
    swarm.air = r->air;
    swarm.sieve = &l->sieve;
    swarm.span = l->span;
    swarm.radius = weapon->ball + 2 * KERF_GRENADE_SKIN;
    swarm.blocks = blocks;
    swarm.count = count;
    l->kernel(&swarm);
    for (size_t k = 0; k < swarm.doubt_count; k++) __builtin_prefetch(&weapon->shots.items[r->first + swarm.doubts[k]]);
    for (size_t k = 0; k < swarm.doubt_count; k++)
        fly_one(l, r, &swarm.before[swarm.doubts[k] / KERF_BLOCK_SIZE], r->first + swarm.doubts[k],
                &swarm.suspects[swarm.doubts[k]], findings);
}

static void fly_runs(void *context, size_t first, size_t end, uint32_t worker) {
    const leg *l = context;
    for (size_t i = first; i < end; i++) fly_run(l, &l->runs[i], &l->ballistics->findings[worker]);
}

static size_t list_runs(leg *l, const kerf_airflow *airs) {
    size_t count = 0;
    for (size_t i = 0; i < l->ballistics->weapons.count; i++) {
        kerf_weapon *weapon = l->ballistics->weapons.items[i];
        for (size_t first = 0; first < weapon->shots.count; first += KERF_SWARM_SIZE)
            l->runs[count++] = (run){weapon, &airs[i], first};
    }
    return count;
}

static kerf_sieve sieve_of(const kerf_backdrop *backdrop, kerf_arena *arena) {
    const kerf_dynamics *dynamics = &backdrop->world->dynamics;
    size_t soft_count = backdrop->world->softs->bodies.count;
    kerf_sieve_item *items = KERF_ARENA_NEW(arena, kerf_sieve_item, dynamics->bodies.count + soft_count);
    size_t count = 0;
    for (uint32_t slot = 0; slot < dynamics->bodies.count; slot++) {
        const kerf_body *body = &dynamics->bodies.items[slot];
        if (!body->id || body->sensor) continue;
        const kerf_mover *mover = kerf_mover_in(backdrop->movers, slot);
        items[count++] = (kerf_sieve_item){mover ? mover->reach : kerf_standing_bounds(body), slot};
    }
    for (uint32_t i = 0; i < soft_count; i++)
        items[count++] = (kerf_sieve_item){kerf_soft_reach(backdrop, i), KERF_SOFT_SUSPECT | i};
    return kerf_sieve_build(items, count, arena);
}

/* From the back, since each that goes is replaced by the last. */
static void drop_gone(struct kerf_ballistics *ballistics, uint32_t worker_count) {
    size_t count = 0;
    for (uint32_t w = 0; w < worker_count; w++) count += ballistics->findings[w].gone.count;
    if (!count) return;
    kerf_keyed *order = KERF_ARENA_NEW(&ballistics->scratch, kerf_keyed, count), *next = order;
    for (kerf_findings *findings = ballistics->findings; findings < ballistics->findings + worker_count; findings++)
        while (findings->gone.count) *next++ = (kerf_keyed){.key = findings->gone.items[--findings->gone.count]};
    kerf_sort(order, count, &ballistics->scratch);
    while (count--)
        kerf_flyer_drop(ballistics, ballistics->weapons.items[order[count].key >> 32], (uint32_t)order[count].key);
}

void kerf_note_departures(kerf_world *world, size_t fitted) {
    if (world->ballistics->projectile_count) kerf_movers_depart(&world->ballistics->movers, world, fitted);
}

static void fly_legs(kerf_world *world) {
    struct kerf_ballistics *ballistics = world->ballistics;
    const kerf_dynamics *dynamics = &world->dynamics;
    kerf_arena *scratch = &ballistics->scratch;
    size_t leg_count = kerf_leg_count(dynamics->tick_time), paths = leg_count * ballistics->projectile_count;
    leg l = {.ballistics = ballistics,
             .backdrop = kerf_backdrop_of_step(&ballistics->movers, world),
             .kernel = kernel_for(dynamics->kernels->simd),
             .runs = KERF_ARENA_NEW(scratch, run,
                                    ballistics->projectile_count / KERF_SWARM_SIZE + ballistics->weapons.count),
             .span = dynamics->tick_time / (double)leg_count};
    if (paths >= LEAST_SIEVED_PATHS && paths * BODIES_PER_PATH >= dynamics->bodies.count)
        l.sieve = sieve_of(&l.backdrop, scratch);
    kerf_airflow *airs = KERF_ARENA_NEW(scratch, kerf_airflow, ballistics->weapons.count);
    for (size_t i = 0; i < ballistics->weapons.count; i++)
        airs[i] = kerf_weapon_airflow(world, ballistics->weapons.items[i]);
    for (; l.index < leg_count; l.index++) {
        kerf_pool_run(dynamics->pool, list_runs(&l, airs), RUNS_PER_TASK, fly_runs, &l);
        drop_gone(ballistics, kerf_pool_size(dynamics->pool));
    }
    kerf_settle_incidents(world, &l.backdrop);
    kerf_movers_clear(&ballistics->movers);
    kerf_arena_reset(scratch);
}

void kerf_fly_projectiles(kerf_world *world) {
    if (world->ballistics->projectile_count) fly_legs(world);
    kerf_age_shooters(world->ballistics, world->dynamics.tick_time);
}
