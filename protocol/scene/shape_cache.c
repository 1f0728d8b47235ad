#include "scene/shape_cache.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { WEIGHT_OF_A_SHAPE = 32 };

typedef struct entry {
    kerf_shape *shape;
    kerf_repairs repairs;
} entry;

struct kerf_shape_cache {
    pthread_mutex_t lock;
    kerf_lookup shapes;
    size_t weight;
};

static void release_all(kerf_lookup *shapes) {
    for (size_t i = 0; i < shapes->capacity; i++) {
        entry *cached = shapes->slots[i].value;
        if (cached) kerf_shape_release(cached->shape);
        free(cached);
    }
    kerf_lookup_free(shapes);
}

kerf_shape_cache *kerf_shape_cache_create(void) {
    kerf_shape_cache *cache = KERF_NEW(kerf_shape_cache, 1);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void kerf_shape_cache_destroy(kerf_shape_cache *cache) {
    if (!cache) return;
    release_all(&cache->shapes);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

kerf_shape *kerf_shape_cache_find(kerf_shape_cache *cache, kerf_digest key, kerf_repairs *repairs) {
    pthread_mutex_lock(&cache->lock);
    const entry *cached = kerf_lookup_find(&cache->shapes, key);
    kerf_shape *shape = cached ? kerf_shape_retain(cached->shape) : NULL;
    if (cached) *repairs = cached->repairs;
    pthread_mutex_unlock(&cache->lock);
    return shape;
}

void kerf_shape_cache_add(kerf_shape_cache *cache, kerf_digest key, const kerf_shape *shape,
                          const kerf_repairs *repairs, size_t elements) {
    kerf_lookup dropped = {0};
    pthread_mutex_lock(&cache->lock);
    if (cache->weight > KERF_SHAPE_CACHE_WEIGHT) {
        dropped = cache->shapes;
        cache->shapes = (kerf_lookup){0};
        cache->weight = 0;
    }
    if (!kerf_lookup_find(&cache->shapes, key)) {
        kerf_lookup_add(&cache->shapes, key,
                        kerf_duplicate(&(entry){kerf_shape_retain(shape), *repairs}, 1, sizeof(entry)));
        cache->weight += WEIGHT_OF_A_SHAPE + elements;
    }
    pthread_mutex_unlock(&cache->lock);
    release_all(&dropped);
}
