/* Threads that share out a range of work. The caller is worker 0, and never waits for a thread that has not joined
 * in, so more threads than cores cost little. */
#ifndef KERF_BASE_POOL_H
#define KERF_BASE_POOL_H

#include <stddef.h>
#include <stdint.h>

typedef struct kerf_pool kerf_pool;

/* Does the items from `first` up to `end`. Its results must not depend on how the range is split, or on the worker. */
typedef void kerf_task(void *context, size_t first, size_t end, uint32_t worker);

/* NULL, which is a pool of the caller alone, for one thread or where the platform has none. */
kerf_pool *kerf_pool_create(uint32_t threads);
void kerf_pool_destroy(kerf_pool *pool);
/* It may be less than was asked for. */
uint32_t kerf_pool_size(const kerf_pool *pool);

/* Returns when all `count` items are done. `grain` is the fewest that are worth handing to another thread. */
void kerf_pool_run(kerf_pool *pool, size_t count, size_t grain, kerf_task *task, void *context);

#endif
