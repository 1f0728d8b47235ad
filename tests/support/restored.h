/* Swaps a world for the one that its save gives. */
#ifndef KERF_TESTS_RESTORED_H
#define KERF_TESTS_RESTORED_H

#include "support/check.h"
#include "support/worlds.h"

static inline void assert_same_saves(const kerf_world *a, const kerf_world *b) {
    size_t sizes[2];
    void *saves[2] = {kerf_world_save(a, &sizes[0]), kerf_world_save(b, &sizes[1])};
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(saves[0], saves[1], sizes[0]);
    assert_true(kerf_world_hash(a) == kerf_world_hash(b));
    kerf_save_free(saves[0]);
    kerf_save_free(saves[1]);
}

static inline kerf_world *twin_of(const kerf_world *world, kerf_execution execution) {
    size_t size;
    void *save = kerf_world_save(world, &size);
    kerf_world *twin = NULL;
    assert_ok(kerf_world_restore(save, size, execution, &twin, NULL));
    kerf_save_free(save);
    assert_same_saves(world, twin);
    return twin;
}

static inline kerf_world *restored(kerf_world *world) {
    kerf_world *twin = twin_of(world, kerf_world_execution(world));
    kerf_world_destroy(world);
    return twin;
}

#endif
