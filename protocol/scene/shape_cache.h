/* Shapes by a digest of their description, so that equal ones are built once and shared. Any thread may use it. */
#ifndef KERF_SCENE_SHAPE_CACHE_H
#define KERF_SCENE_SHAPE_CACHE_H

#include "kerf/shape.h"
#include "scene/lookup.h"

/* The cache starts again when its shapes weigh more than this: one for each point or triangle, and a few each. */
#define KERF_SHAPE_CACHE_WEIGHT 2000000

typedef struct kerf_shape_cache kerf_shape_cache;

kerf_shape_cache *kerf_shape_cache_create(void);
/* NULL is allowed. */
void kerf_shape_cache_destroy(kerf_shape_cache *cache);

/* A new reference to the shape, with what it took to repair it; or NULL. */
kerf_shape *kerf_shape_cache_find(kerf_shape_cache *cache, kerf_digest key, kerf_repairs *repairs);
void kerf_shape_cache_add(kerf_shape_cache *cache, kerf_digest key, const kerf_shape *shape,
                          const kerf_repairs *repairs, size_t elements);

#endif
