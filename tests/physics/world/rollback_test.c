/* Checkpoints: a world that is rolled back goes on as if nothing had happened since. */
#include "support/full_world.h"
#include "support/restored.h"
#include "world/checkpoint.h"

#include <pthread.h>

enum { RING = 4 };

static uint64_t hash_of_save(void *save, const size_t *size) {
    uint64_t hash = kerf_hash_bytes(0, save, *size);
    kerf_save_free(save);
    return hash;
}

static uint64_t whole_hash(const kerf_world *world) {
    size_t size;
    return hash_of_save(kerf_world_save(world, &size), &size);
}

/* What a game might have predicted wrongly. Its new entities take the ids that the true ones will. */
static void go_astray(kerf_world *world, random_stream *random) {
    kerf_body_def stray = body_at(any_shape(random, 0.5), 0, 2, 0);
    stray.name = "stray";
    stray.material.appearance = "{}";
    kerf_id id = add(world, stray);
    kerf_joint_def leash = joint_at(KERF_JOINT_BALL, 0, id, vec3(0, 3, 0), vec3(0, 1, 0));
    leash.name = "leash";
    join(world, leash);
    add_soft(world, sheet_at(1, 4, vec3(0, 3, 0)));
    kerf_weapon_def weapon = skirmish_weapon(4, 1);
    weapon.name = "stray";
    must(kerf_weapon_add(world, &weapon, NULL));
    kerf_body_remove(world, 1 + random_below(random, id), NULL);
    const kerf_vec3 places[] = {{0, 1, -40}, {-40, 0.5, 39}, {48, 1, -80}, {-60, 1, -60}};
    kerf_vec3 place = places[random_below(random, 4)];
    slash(world, (kerf_cut_def){0}, place, random_direction(random), 6);
    must(kerf_world_set_time_scale(world, 0.5, NULL));
    run(world, 1);
}

TEST(a_world_that_keeps_going_astray_and_rolling_back_matches_one_that_never_does) {
    static uint64_t truth[FULL_TICKS + 1];
    kerf_world *steady = full_world((kerf_execution){0}), *world = full_world((kerf_execution){.threads = 2});
    kerf_checkpoint *ring[RING];
    for (size_t i = 0; i < RING; i++) ring[i] = kerf_checkpoint_create();
    random_stream random = {.seed = 1};
    for (uint64_t tick = 1; tick <= FULL_TICKS; tick++) {
        full_step(steady);
        truth[tick] = full_hash(steady);
        if (tick > RING && (tick % 6 == 0 || tick == 121)) {
            go_astray(world, &random);
            uint64_t back = tick - 1 - random_below(&random, RING - 1);
            assert_int_equal(kerf_checkpoint_tick(ring[back % RING]), back);
            kerf_world_roll_back(world, ring[back % RING]);
            assert_int_equal(full_hash(world), truth[back]);
        }
        while (kerf_world_tick(world) < tick) {
            full_step(world);
            assert_int_equal(full_hash(world), truth[kerf_world_tick(world)]);
            kerf_checkpoint_take(ring[kerf_world_tick(world) % RING], world);
        }
        if (tick % 20) continue;
        assert_same_saves(world, steady);
        steady = restored(steady);
    }
    for (size_t i = 0; i < RING; i++) kerf_checkpoint_destroy(ring[i]);
    kerf_world_destroy(steady);
    kerf_world_destroy(world);
}

typedef struct writing {
    const kerf_checkpoint *checkpoint;
    uint64_t hash;
} writing;

static void *write_checkpoint(void *context) {
    writing *job = context;
    size_t size;
    job->hash = hash_of_save(kerf_checkpoint_save(job->checkpoint, &size), &size);
    return NULL;
}

TEST(a_checkpoint_is_saved_on_another_thread_and_outlives_its_world) {
    kerf_world *world = full_world((kerf_execution){0});
    while (kerf_world_tick(world) < 24) full_step(world);
    kerf_checkpoint *checkpoint = kerf_checkpoint_create();
    kerf_checkpoint_take(checkpoint, world);
    uint64_t expected = whole_hash(world);
    writing job = {checkpoint, 0};
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_checkpoint, &job), 0);
    for (int i = 0; i < 3; i++) full_step(world);
    uint64_t later = whole_hash(world);
    kerf_world_destroy(world);
    assert_int_equal(pthread_join(writer, NULL), 0);
    assert_int_equal(job.hash, expected);

    kerf_world_def def = kerf_world_def_default();
    def.history = 0.25;
    kerf_world *other = world_from(def);
    add(other, body_at(cube_shape(1), 0, 0, 0));
    run(other, 20);
    kerf_world_roll_back(other, checkpoint);
    kerf_checkpoint_destroy(checkpoint);
    for (int i = 0; i < 3; i++) full_step(other);
    assert_int_equal(whole_hash(other), later);
    kerf_world_destroy(other);
}

TEST(rolling_back_shares_the_shapes_and_brings_back_the_events) {
    kerf_world *world = world_in_space();
    kerf_id box = add(world, body_at(cube_shape(1), 0, 0, 0));
    const kerf_shape *shape = state_of(world, box).shape;
    kerf_checkpoint *checkpoint = kerf_checkpoint_create(), *empty = kerf_checkpoint_create();
    kerf_checkpoint_take(checkpoint, world);
    cut_with(world, VEC3_ZERO, vec3(1, 0, 0));
    kerf_world_roll_back(world, checkpoint);
    assert_ptr_equal(state_of(world, box).shape, shape);
    assert_int_equal(kerf_event_count(world), 1);
    assert_int_equal(kerf_event_at(world, 0).type, KERF_EVENT_SPAWNED);
    kerf_world_roll_back(world, empty);
    assert_int_equal(kerf_body_count(world), 0);
    kerf_checkpoint_destroy(checkpoint);
    kerf_checkpoint_destroy(empty);
    kerf_world_destroy(world);
}

TEST(a_checkpoint_that_was_prepared_while_the_world_changed_holds_only_what_is_taken) {
    enum { STEPS = 6 };
    random_stream random = {.seed = 2};
    kerf_world *world = full_world((kerf_execution){0});
    kerf_checkpoint *taken = kerf_checkpoint_create(), *untaken = kerf_checkpoint_create();
    for (int i = 1; i <= STEPS; i++) {
        kerf_checkpoint_prepare(taken, world, (double)i / STEPS);
        kerf_checkpoint_prepare(untaken, world, (double)i / (2 * STEPS));
        if (i == STEPS) go_astray(world, &random);
        if (i < STEPS) full_step(world);
    }
    kerf_checkpoint_take(taken, world);
    size_t size;
    assert_int_equal(hash_of_save(kerf_checkpoint_save(taken, &size), &size), whole_hash(world));
    kerf_world_destroy(world);
    kerf_checkpoint_destroy(taken);
    kerf_checkpoint_destroy(untaken);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_that_keeps_going_astray_and_rolling_back_matches_one_that_never_does),
        cmocka_unit_test(a_checkpoint_is_saved_on_another_thread_and_outlives_its_world),
        cmocka_unit_test(rolling_back_shares_the_shapes_and_brings_back_the_events),
        cmocka_unit_test(a_checkpoint_that_was_prepared_while_the_world_changed_holds_only_what_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
