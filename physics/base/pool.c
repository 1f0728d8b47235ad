#define _POSIX_C_SOURCE 200809L
#include "base/pool.h"

#ifdef __wasm__

kerf_pool *kerf_pool_create(uint32_t threads) { return (void)threads, NULL; }
void kerf_pool_destroy(kerf_pool *pool) { (void)pool; }
uint32_t kerf_pool_size(const kerf_pool *pool) { return (void)pool, 1; }

void kerf_pool_run(kerf_pool *pool, size_t count, size_t grain, kerf_task *task, void *context) {
    (void)pool, (void)grain;
    if (count) task(context, 0, count, 0);
}

#else

#include "base/memory.h"
#include "math/float_mode.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

/* A step hands out a job every few microseconds, so a worker spins for a while before it sleeps. */
enum { SPINS_BEFORE_YIELD = 200, SPINS_BEFORE_SLEEP = 2000, CACHE_LINE = 64 };

/* The gate counts the workers inside a job, says whether more may join, and numbers the job. */
#define GATE_INSIDE ((uint64_t)0xff)
#define GATE_OPEN ((uint64_t)0x100)
#define GATE_JOB ((uint64_t)0x200)

/* Each worker starts on the same share of every range, which keeps it in that core's cache, then helps the others. */
typedef struct worker {
    atomic_size_t next;
    size_t end;
    kerf_pool *pool;
    pthread_t thread;
    char apart[CACHE_LINE];
} worker;

struct kerf_pool {
    _Atomic uint64_t gate;
    kerf_task *task;
    void *context;
    size_t grain;
    uint32_t size;
    atomic_uint sleepers;
    atomic_bool stopping;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    worker *workers;
};

static void relax(unsigned spins) {
    if (spins >= SPINS_BEFORE_YIELD) {
        sched_yield();
        return;
    }
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

static void work(kerf_pool *pool, uint32_t self) {
    for (uint32_t k = 0; k < pool->size; k++) {
        worker *owner = &pool->workers[(self + k) % pool->size];
        while (atomic_load_explicit(&owner->next, memory_order_relaxed) < owner->end) {
            size_t first = atomic_fetch_add_explicit(&owner->next, pool->grain, memory_order_relaxed);
            if (first >= owner->end) break;
            pool->task(pool->context, first, owner->end - first > pool->grain ? first + pool->grain : owner->end, self);
        }
    }
}

static bool has_new_job(uint64_t gate, uint64_t last_job) { return (gate & GATE_OPEN) && gate / GATE_JOB != last_job; }

static void sleep_until_job(kerf_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    uint64_t job = pool->gate / GATE_JOB;
    pool->sleepers++;
    while (pool->gate / GATE_JOB == job && !pool->stopping) pthread_cond_wait(&pool->wake, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake_all(kerf_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
}

static void *serve(void *argument) {
    worker *self = argument;
    kerf_pool *pool = self->pool;
    kerf_float_mode_enter();
    uint64_t last_job = 0;
    for (unsigned spins = 0; !pool->stopping; spins++) {
        uint64_t gate = pool->gate;
        if (has_new_job(gate, last_job) && atomic_compare_exchange_weak(&pool->gate, &gate, gate + 1)) {
            work(pool, (uint32_t)(self - pool->workers));
            pool->gate--;
            last_job = gate / GATE_JOB;
            spins = 0;
        } else if (spins < SPINS_BEFORE_SLEEP) {
            relax(spins);
        } else {
            sleep_until_job(pool);
            spins = 0;
        }
    }
    return NULL;
}

kerf_pool *kerf_pool_create(uint32_t threads) {
    if (threads <= 1) return NULL;
    kerf_pool *pool = KERF_NEW(kerf_pool, 1);
    pool->workers = KERF_NEW(worker, threads);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    for (pool->size = 1; pool->size < threads; pool->size++) {
        worker *next = &pool->workers[pool->size];
        next->pool = pool;
        if (pthread_create(&next->thread, NULL, serve, next)) break;
    }
    return pool;
}

void kerf_pool_destroy(kerf_pool *pool) {
    if (!pool) return;
    pool->stopping = true;
    wake_all(pool);
    for (uint32_t i = 1; i < pool->size; i++) pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    free(pool->workers);
    free(pool);
}

uint32_t kerf_pool_size(const kerf_pool *pool) { return pool ? pool->size : 1; }

void kerf_pool_run(kerf_pool *pool, size_t count, size_t grain, kerf_task *task, void *context) {
    if (!pool || count < 2 * grain) {
        if (count) task(context, 0, count, 0);
        return;
    }
    pool->task = task;
    pool->context = context;
    pool->grain = grain;
    for (uint32_t i = 0; i < pool->size; i++) {
        atomic_store_explicit(&pool->workers[i].next, count * i / pool->size, memory_order_relaxed);
        pool->workers[i].end = count * (i + 1) / pool->size;
    }
    pool->gate += GATE_JOB + GATE_OPEN;
    if (pool->sleepers) wake_all(pool);
    work(pool, 0);
    pool->gate -= GATE_OPEN;
    for (unsigned spins = 0; pool->gate & GATE_INSIDE; spins++) relax(spins);
}

#endif
