/* The same bits on any path and after any restore, and what is refused. */
#include "base/counts.h"
#include "range.h"
#include "support/effort.h"
#include "support/skirmish.h"

enum { TICKS = 130, BODIES = 30 };

static kerf_world *battlefield(kerf_execution execution, int bystanders) {
    random_stream random = {.seed = 1};
    kerf_world_def def = kerf_world_def_default();
    def.air.wind = vec3(3, 0, -2);
    def.history = 0.1;
    kerf_world *world = NULL;
    must(kerf_world_create(&def, execution, &world, NULL));
    add(world, floor_def());
    for (int i = 0; i < BODIES; i++) {
        kerf_body_def body = body_at(any_shape(&random, 0.5), i % 4 - 2.0, 0.6 + floor(i / 16.0), i / 4 % 4 - 2.0);
        body.name = i == 3 ? "hook" : NULL;
        add(world, body);
    }
    add_skirmish(world, 700);
    kerf_shape *far = cube_shape(1);
    for (int i = 0; i < bystanders; i++) add(world, fixed_at(kerf_shape_retain(far), 2.0 * i, -1000, 0));
    kerf_shape_release(far);
    return world;
}

static uint64_t fight(kerf_world *world, size_t counts[]) {
    random_stream random = {.seed = kerf_world_tick(world)};
    fire_in_skirmish(world, &random, 2 + random_below(&random, BODIES));
    kerf_world_step(world);
    uint64_t hash = kerf_world_hash(world);
    for (size_t i = 0; i < kerf_event_count(world); i++) {
        kerf_event event = kerf_event_at(world, i);
        hash = kerf_hash_vec3(kerf_hash_u64(kerf_hash_u64(hash, event.body), event.projectile), event.point);
        if (counts) counts[event.type]++;
    }
    return hash;
}

static kerf_world *restored(kerf_world *world, kerf_execution execution) {
    size_t size, again_size;
    void *save = kerf_world_save(world, &size);
    kerf_world_destroy(world);
    assert_ok(kerf_world_restore(save, size, execution, &world, NULL));
    void *again = kerf_world_save(world, &again_size);
    assert_true(again_size == size && memcmp(save, again, size) == 0);
    kerf_save_free(save);
    kerf_save_free(again);
    return world;
}

TEST(every_path_thread_count_and_restore_gives_the_same_bits) {
    uint64_t hashes[TICKS];
    size_t counts[64] = {0};
    kerf_world *world = battlefield((kerf_execution){.simd = KERF_SIMD_SCALAR}, 0);
    for (int tick = 0; tick < TICKS; tick++) hashes[tick] = fight(world, counts);
    kerf_world_destroy(world);
    assert_true(counts[KERF_EVENT_HIT] > 1000 && counts[KERF_EVENT_EXPLOSION] > 6 && counts[KERF_EVENT_BLASTED] > 10 &&
                counts[KERF_EVENT_CARVED] && counts[KERF_EVENT_HAZARD]);
    for (kerf_simd simd = KERF_SIMD_SCALAR; simd < KERF_SIMD_COUNT; simd++) {
        if (!kerf_simd_available(simd)) continue;
        kerf_execution execution = {.threads = simd, .simd = simd};
        world = battlefield(execution, 0);
        for (int tick = 0; tick < TICKS; tick++) {
            assert_int_equal(fight(world, NULL), hashes[tick]);
            if (tick % 7 == (int)simd) world = restored(world, execution);
        }
        kerf_world_destroy(world);
    }
}

/* Among so many more bodies, no sieve is built, and every projectile flies on its own. */
TEST(projectiles_in_lanes_go_as_those_that_fly_one_by_one) {
    skip_if_seeking_races();
    kerf_world *worlds[] = {battlefield((kerf_execution){0}, 0), battlefield((kerf_execution){0}, 3000)};
    kerf_projectile *lists[2];
    for (size_t k = 0; k < 2; k++) {
        fire_with(worlds[k],
                  (kerf_fire_def){.weapon = "shotgun", .origin = {6, 2, 0}, .direction = &(kerf_vec3){-1, -0.1, 0}});
        fire_with(worlds[k],
                  (kerf_fire_def){.weapon = "grenade", .origin = {4, 0.5, 0}, .direction = &(kerf_vec3){-1, 0, 0}});
        run(worlds[k], 20);
        lists[k] = KERF_NEW(kerf_projectile, kerf_projectile_count(worlds[k]));
        kerf_projectile_list(worlds[k], lists[k]);
    }
    assert_between((double)kerf_projectile_count(worlds[0]), 100, 600);
    assert_int_equal(kerf_projectile_count(worlds[0]), kerf_projectile_count(worlds[1]));
    for (size_t i = 0; i < kerf_projectile_count(worlds[0]); i++)
        assert_memory_equal(&lists[0][i].position, &lists[1][i].position, 2 * sizeof(kerf_vec3));
    for (size_t k = 0; k < 2; k++) {
        free(lists[k]);
        kerf_world_destroy(worlds[k]);
    }
}

TEST(a_damaged_save_is_refused_or_runs_on) {
    skip_if_seeking_races();
    random_stream random = {.seed = 2};
    kerf_world *world = world_on_earth();
    kerf_body_def shooter = fixed_at(ball_shape(0.1), 6, 2, 0);
    shooter.name = "hook";
    add(world, shooter);
    kerf_id target = add(world, fixed_at(cube_shape(1), 0, 1, 0));
    add_skirmish(world, 2);
    for (int tick = 0; tick < 38; tick++) {
        fire_in_skirmish(world, &random, target);
        kerf_world_step(world);
    }
    size_t size, refused = 0;
    uint8_t *save = kerf_world_save(world, &size);
    kerf_world_destroy(world);
    for (int round = 0; round < 1500; round++) {
        uint8_t *damaged = kerf_duplicate(save, size, 1);
        damaged[size / 4 + random_below(&random, size - size / 4 - 8)] ^= (uint8_t)(1 + random_below(&random, 255));
        uint64_t hash = kerf_hash_bytes(0, damaged, size - 8);
        for (size_t k = 0; k < 8; k++) damaged[size - 8 + k] = (uint8_t)(hash >> 8 * k);
        if (kerf_world_restore(damaged, size, (kerf_execution){0}, &world, NULL) == KERF_OK) {
            run(world, 3);
            kerf_world_destroy(world);
        } else {
            refused++;
        }
        free(damaged);
    }
    assert_between((double)refused, 200, 1400);
    kerf_save_free(save);
}

static void expect_refusal(kerf_world *world, kerf_fire_def def, kerf_status status, const char *place,
                           const char *cause) {
    kerf_error error = {0};
    uint64_t hash = kerf_world_hash(world);
    if (!def.weapon) def.weapon = "gun";
    assert_int_equal(kerf_world_fire(world, &def, NULL, &error), status);
    assert_string_equal(error.place, place);
    if (!strstr(error.message, cause)) fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    assert_int_equal(kerf_world_hash(world), hash);
}

TEST(a_bad_shot_is_refused_with_its_place_and_cause) {
    skip_if_seeking_races();
    kerf_weapon_def def = weapon_of(100);
    def.pellets = KERF_MAX_PELLETS;
    def.plane = KERF_PLANE_XY;
    kerf_world *world = armed(world_on_earth(), def);
    const kerf_vec3 x = {1, 0, 0};
    expect_refusal(world, (kerf_fire_def){.weapon = "bow", .direction = &x}, KERF_NOT_FOUND, "weapon", "\"bow\"");
    expect_refusal(world, (kerf_fire_def){0}, KERF_INVALID, "", "needs a direction");
    expect_refusal(world, (kerf_fire_def){.direction = &VEC3_ZERO}, KERF_INVALID, "direction", "zero");
    expect_refusal(world, (kerf_fire_def){.direction = &(kerf_vec3){0, 0, 1}}, KERF_INVALID, "direction", "plane");
    expect_refusal(world, (kerf_fire_def){.direction = &x, .origin.y = NAN}, KERF_INVALID, "origin", "finite");
    expect_refusal(world, (kerf_fire_def){.direction = &x, .at = &x}, KERF_INVALID, "at", "direction");
    expect_refusal(world, (kerf_fire_def){.direction = &x, .target = 1}, KERF_INVALID, "target", "homing");
    expect_refusal(world, (kerf_fire_def){.target = 9}, KERF_NOT_FOUND, "target", "9");
    expect_refusal(world, (kerf_fire_def){.direction = &x, .shooter = 9}, KERF_NOT_FOUND, "shooter", "9");
    expect_refusal(world, (kerf_fire_def){.at = &VEC3_ZERO}, KERF_INVALID, "at", "origin");
    expect_refusal(world, (kerf_fire_def){.at = &(kerf_vec3){1100, 0, 0}}, KERF_INVALID, "at", "out of range");
    expect_refusal(world, (kerf_fire_def){.at = &x, .arc = KERF_ARC_HIGH}, KERF_INVALID, "at", "takes 20.4 s");
    expect_refusal(world, (kerf_fire_def){.direction = &x, .seen_tick = &(uint64_t){1}}, KERF_INVALID, "seen_tick",
                   "to come");
    kerf_id last = 0;
    for (size_t i = 0; i < KERF_MAX_PROJECTILES / KERF_MAX_PELLETS; i++) last = fire(world, VEC3_ZERO, x);
    expect_refusal(world, (kerf_fire_def){.direction = &x}, KERF_TOO_LARGE, "weapon", "too many projectiles");
    assert_ok(kerf_projectile_remove(world, last, NULL));
    assert_int_equal(kerf_projectile_remove(world, last, NULL), KERF_NOT_FOUND);
    assert_int_equal(kerf_weapon_add(world, &def, NULL), KERF_CONFLICT);
    kerf_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_thread_count_and_restore_gives_the_same_bits),
        cmocka_unit_test(projectiles_in_lanes_go_as_those_that_fly_one_by_one),
        cmocka_unit_test(a_damaged_save_is_refused_or_runs_on),
        cmocka_unit_test(a_bad_shot_is_refused_with_its_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
