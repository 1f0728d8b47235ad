/* A steady world allocates nothing. The linker sends the library's calls for memory through the counters here. */
#include "support/check.h"
#include "support/figures.h"
#include "support/machines.h"
#include "support/softs.h"
#include "support/walkers.h"

#include <malloc.h>

static size_t allocations;

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size), *__wrap_calloc(size_t count, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

/* A block that is large enough already is only used again. */
void *__wrap_realloc(void *block, size_t size) {
    allocations += size > malloc_usable_size(block);
    return __real_realloc(block, size);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */

/* All of it stays awake, and goes on as it is. */
static kerf_world *steady_world(void) {
    kerf_world_def def = kerf_world_def_default();
    def.sleep = false;
    def.history = 0.25;
    def.contact_threshold = 1e4;
    def.air.wind = vec3(5, 0, 0);
    kerf_world *world = world_from(def);
    add(world, floor_def());
    for (int i = 0; i < 6; i++) add(world, body_at(i < 5 ? cube_shape(1) : dumbbell_shape(0.5), 0, i + 0.5, 0));
    add(world, sensor_at(cube_shape(2), 0, 1, 0));
    kerf_id bob = add(world, body_at(ball_shape(0.25), 11, 5, 0));
    join(world, joint_at(KERF_JOINT_HINGE, 0, bob, vec3(10, 5, 0), vec3(0, 0, 1)));
    walk(world, add_walker(world, -10, 0, 0), 0, 1);
    add_driving_car(world, vec3(40, 0, 40));
    kerf_soft_body_def flag = sheet_at(1, 5, vec3(0, 3, -10));
    flag.pins = (uint32_t[]){0, 20};
    flag.pin_count = 2;
    add_soft(world, flag);
    add_soft(world, jelly_at(cube_shape(0.5), 2, vec3(5, 0.26, -10)));
    kerf_weapon_def rifle = kerf_weapon_def_default();
    rifle.name = "rifle";
    assert_ok(kerf_weapon_add(world, &rifle, NULL));
    assert_ok(kerf_world_fire(
        world, &(kerf_fire_def){.weapon = "rifle", .origin = {0, 9, 0}, .direction = &(kerf_vec3){0, 1, 0}}, NULL,
        NULL));
    return world;
}

static size_t allocations_of_steps(kerf_world *world, int ticks) {
    size_t before = allocations;
    for (int tick = 0; tick < ticks; tick++) {
        kerf_world_step(world);
        kerf_world_hash(world);
    }
    return allocations - before;
}

TEST(a_steady_step_and_its_hash_allocate_nothing) {
    kerf_world *world = steady_world();
    assert_true(allocations_of_steps(world, 120) > 0);
    assert_int_equal(allocations_of_steps(world, 240), 0);
    kerf_world_destroy(world);
}

static size_t allocations_of_rollbacks(kerf_world *world, kerf_checkpoint *const ring[4], int ticks) {
    size_t before = allocations;
    for (int tick = 0; tick < ticks; tick++) {
        uint64_t now = kerf_world_tick(world);
        kerf_checkpoint_take(ring[now % 4], world);
        if (tick > 4 && tick % 5 == 0)
            kerf_world_roll_back(world, ring[(now - 2) % 4]);
        else
            kerf_world_step(world);
    }
    return allocations - before;
}

TEST(nor_do_checkpoints_and_rollbacks) {
    kerf_world *world = steady_world();
    kerf_checkpoint *ring[4];
    for (size_t i = 0; i < 4; i++) ring[i] = kerf_checkpoint_create();
    run(world, 120);
    assert_true(allocations_of_rollbacks(world, ring, 120) > 0);
    assert_int_equal(allocations_of_rollbacks(world, ring, 120), 0);
    for (size_t i = 0; i < 4; i++) kerf_checkpoint_destroy(ring[i]);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_step_and_its_hash_allocate_nothing),
        cmocka_unit_test(nor_do_checkpoints_and_rollbacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
