/* Times each engine's steps on a scene, and prints them beside what became of the bodies. */
#include "base/counts.h"
#include "base/memory.h"
#include "bench.h"
#include "math/vector.h"

#include <stdio.h>

static const bench_engine *const engines[] = {
    &bench_kerf,
#ifdef KERF_BENCH_BOX3D
    &bench_box3d,
#endif
#ifdef KERF_BENCH_JOLT
    &bench_jolt,
#endif
#ifdef KERF_BENCH_BULLET
    &bench_bullet,
#endif
};

typedef struct trial {
    const bench_engine *engine;
    kerf_execution execution;
    bool failed;
    double tick_ms, worst_tick_ms; /* of the fastest run */
    double top_sag, mean_height;
} trial;

typedef KERF_ARRAY(trial) trial_list;

static size_t count_particles(const bench_bodies *bodies) {
    size_t count = 0;
    for (size_t i = 0; i < bodies->count; i++) count += (size_t)bodies->items[i].weave * bodies->items[i].weave;
    return count;
}

static bool can_run(const bench_engine *engine, const bench_bodies *bodies) {
    unsigned needs = 0;
    for (const bench_body *body = bodies->items; body < bodies->items + bodies->count; body++)
        needs |= (body->weave ? BENCH_CLOTH : 0U) | (body->ground || body->loose ? BENCH_ALL_RIGID : 0U);
    return !(needs & ~engine->abilities);
}

static void plan_trials(const bench_scene *scene, const bench_options *options, const bench_bodies *bodies,
                        uint32_t threads, trial_list *trials) {
    for (size_t i = 0; i < KERF_COUNT_OF(engines); i++) {
        const bench_engine *engine = engines[i];
        if (!bench_chosen(options->engine, engine->name) || (threads > 1 && !engine->threaded)) continue;
        if (!can_run(engine, bodies)) continue;
        bool each_path = engine->has_simd_paths && (options->simd ? strcmp(options->simd, "auto") != 0 : !scene->weave);
        if (!each_path) kerf_array_push(*trials, (trial){.engine = engine, .execution = {threads, KERF_SIMD_AUTO}});
        for (kerf_simd simd = KERF_SIMD_SCALAR; each_path && simd < KERF_SIMD_COUNT; simd++)
            if (kerf_simd_available(simd) && bench_chosen(options->simd, kerf_simd_name(simd)))
                kerf_array_push(*trials, (trial){.engine = engine, .execution = {threads, simd}});
    }
}

static void measure_heights(trial *run, const void *world, const bench_bodies *bodies) {
    double top = -HUGE_VAL, sum = 0, count = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        if (bodies->items[i].fixed) continue;
        double start = bodies->items[i].position.y, height = run->engine->height(world, i);
        if (start > top) run->top_sag = start - height;
        top = real_max(top, start);
        sum += height;
        count++;
    }
    run->mean_height = sum / count;
    run->failed |= !isfinite(sum);
}

static void run_once(trial *run, const bench_bodies *bodies, unsigned ticks) {
    void *world = run->engine->create(bodies->items, bodies->count, run->execution);
    run->failed |= !world;
    if (!world) return;
    double total = 0, worst = 0;
    for (unsigned tick = 0; tick < ticks; tick++) {
        double start = bench_now_ms();
        run->failed |= !run->engine->step(world);
        double took = bench_now_ms() - start;
        total += took;
        worst = real_max(worst, took);
    }
    if (run->tick_ms == 0 || total / ticks < run->tick_ms) {
        run->tick_ms = total / ticks;
        run->worst_tick_ms = worst;
    }
    measure_heights(run, world, bodies);
    run->engine->destroy(world);
}

/* A path is held against the scalar one, and a peer against the widest path that ran: the last. */
static const trial *find_baseline(const trial_list *trials, const trial *run) {
    const trial *baseline = NULL;
    for (size_t i = 0; i < trials->count; i++) {
        const trial *other = &trials->items[i];
        if (other->engine != &bench_kerf || other->failed || other->execution.threads != run->execution.threads)
            continue;
        if (run->engine != &bench_kerf || other->execution.simd == KERF_SIMD_SCALAR) baseline = other;
    }
    return baseline;
}

static void print_trial(const bench_scene *scene, size_t particles, const trial *run, const trial *baseline) {
    const char *path = run->engine->has_simd_paths ? kerf_simd_name(run->execution.simd) : "";
    printf("%-7s %-7s %7u", run->engine->name, path, run->execution.threads);
    if (run->failed) {
        printf("  failed\n");
        return;
    }
    char sag[32] = "", speed[64] = "";
    if (scene->stands) snprintf(sag, sizeof sag, "%.4f", run->top_sag);
    if (particles) snprintf(sag, sizeof sag, "%.1f", 1e6 * run->tick_ms / (double)particles);
    if (baseline)
        snprintf(speed, sizeof speed, "%5.2f x kerf %s", baseline->tick_ms / run->tick_ms,
                 kerf_simd_name(baseline->execution.simd));
    printf(" %9.3f %9.3f %11s %15.4f  %s\n", run->tick_ms, run->worst_tick_ms, sag, run->mean_height, speed);
}

static void print_heading(const bench_scene *scene, const bench_bodies *bodies, unsigned ticks,
                          const bench_options *options) {
    size_t particles = count_particles(bodies);
    printf("\n%s: %zu bodies, %u ticks, best of %u\n", scene->name, bodies->count, ticks, options->repeats);
    for (size_t i = 0; i < KERF_COUNT_OF(engines); i++)
        if (bench_chosen(options->engine, engines[i]->name) && can_run(engines[i], bodies))
            printf("  %s: %s\n", engines[i]->name, engines[i]->settings);
    printf("engine  simd    threads   ms/tick  worst ms %11s  mean height, m  speed\n",
           particles ? "ns/particle" : "top sag, m");
    fflush(stdout);
}

void bench_steps(const bench_scene *scene, const bench_options *options, bench_tally *tally) {
    trial_list trials = {0};
    bench_bodies bodies = {0};
    scene->build(scene, &bodies);
    size_t particles = count_particles(&bodies);
    plan_trials(scene, options, &bodies, options->threads ? options->threads : 1, &trials);
    if (!options->threads) plan_trials(scene, options, &bodies, 2, &trials);
    unsigned ticks = options->ticks ? options->ticks : scene->ticks;
    if (trials.count) print_heading(scene, &bodies, ticks, options);
    /* The repeats take turns, so that a busy spell of the machine does not fall on one engine. */
    for (unsigned repeat = 0; repeat < options->repeats; repeat++)
        for (size_t i = 0; i < trials.count; i++) run_once(&trials.items[i], &bodies, ticks);
    for (size_t i = 0; i < trials.count; i++) {
        print_trial(scene, particles, &trials.items[i], find_baseline(&trials, &trials.items[i]));
        tally->measured++;
        tally->failed += trials.items[i].failed;
    }
    kerf_array_free(bodies);
    kerf_array_free(trials);
}
