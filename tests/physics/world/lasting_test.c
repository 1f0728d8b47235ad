/* The lasting part of saves, against docs/saves.md and a save that an earlier build made.
 *
 * Never make a file in saves/ anew: if one no longer reads, neither do the users' own. `physics.world.lasting FILE`
 * writes a further one, for a release that has added fields. */
#include "keepsake.h"
#include "support/check.h"
#include "support/files.h"

enum { HEAD_BYTES = 16, HASH_BYTES = 8, FIRST_CACHE = 128, LONG_FIELD = 254, RECORD = 255 };

static const char *const kept_saves[] = {KERF_SAVES "/1.save"};

static kerf_bytes save_of(const kerf_world *world) {
    kerf_bytes save = {0};
    save.items = kerf_world_save(world, &save.count);
    save.capacity = save.count;
    return save;
}

/* With some more fields at its end. */
static void restamp(kerf_bytes *save, uint32_t simulation, const char *fields) {
    kerf_store_u32(save->items + 12, simulation);
    save->count -= HASH_BYTES;
    kerf_write_bytes(save, fields, strlen(fields));
    kerf_write_u64(save, kerf_hash_bytes(0, save->items, save->count));
}

static kerf_world *recovered(const kerf_bytes *save) {
    kerf_world *world = NULL;
    bool exact = true;
    assert_ok(kerf_world_recover(save->items, save->count, (kerf_execution){0}, &world, &exact, NULL));
    assert_false(exact);
    return world;
}

/* ---- Reading saves by the specification alone ---- */

typedef struct field {
    uint8_t number, kind;
    kerf_reader content;
} field;

static kerf_reader fields_of(const kerf_bytes *save) {
    return (kerf_reader){.bytes = save->items, .at = HEAD_BYTES, .size = save->count - HASH_BYTES};
}

static bool next_lasting(kerf_reader *in, field *next) {
    while (in->at < in->size) {
        next->number = kerf_read_u8(in);
        next->kind = kerf_read_u8(in);
        size_t size = next->kind >= LONG_FIELD ? kerf_read_u32(in) : next->kind;
        next->content = (kerf_reader){.bytes = kerf_read_bytes(in, size), .size = size};
        assert_false(in->failed);
        if (next->number < FIRST_CACHE) return true;
    }
    return false;
}

/* The second may have more fields. */
static void assert_kept(kerf_reader old, kerf_reader new) {
    for (field was, is = {0}; next_lasting(&old, &was);) {
        do assert_true(next_lasting(&new, &is));
        while (is.number != was.number);
        if (was.kind == RECORD) {
            assert_kept(was.content, is.content);
        } else {
            assert_int_equal(was.content.size, is.content.size);
            assert_memory_equal(was.content.bytes, is.content.bytes, was.content.size);
        }
    }
}

/* ---- The tests ---- */

static void assert_keepsake(const kerf_world *world) {
    assert_int_equal(kerf_world_tick(world), KEEPSAKE_TICKS);
    assert_int_equal(kerf_world_settings(world).seed, 42);
    kerf_body_state crate = state_of(world, kerf_body_find(world, "crate"));
    assert_true(crate.mass == 12 && crate.volume == 1 && crate.material.restitution == 0.25);
    assert_string_equal(crate.data, "{\"loot\":3}");
    assert_vec3_near(crate.position, vec3(0, 0.5, 0), 0.01);
    assert_near(state_of(world, kerf_body_find(world, "arm")).volume, 0.0625, 1e-9);
    kerf_joint_state hinge = joint_state(world, kerf_joint_find(world, "hinge"));
    assert_true(hinge.type == KERF_JOINT_HINGE && hinge.b == kerf_body_find(world, "door") && hinge.motor.speed == 0.5);
    assert_int_equal(walker_state(world, kerf_body_find(world, "walker")).sequence, 7);
    assert_string_equal(kerf_body_hazard(world, kerf_body_find(world, "barrel"), 0)->kind, "fuel");
    assert_int_equal(kerf_soft_body_count(world), 6);
    assert_int_equal(kerf_projectile_count(world), 2 + 1 + 3 + 1 + 1);
    assert_string_equal(kerf_weapon_at(world, 2)->name, "grenade");
}

TEST(each_kept_save_is_read_whole_and_goes_on) {
    for (size_t i = 0; i < sizeof kept_saves / sizeof *kept_saves; i++) {
        kerf_bytes old = read_whole_file(kept_saves[i]);
        restamp(&old, 0, "");
        kerf_world *world = recovered(&old);
        assert_keepsake(world);
        kerf_bytes new = save_of(world);
        assert_kept(fields_of(&old), fields_of(&new));

        kerf_id beads = kerf_body_find(world, "beads"), walker = kerf_body_find(world, "walker");
        double turned = joint_state(world, kerf_joint_find(world, "hinge")).coordinate;
        size_t entries = 0;
        for (int tick = 0; tick < 30; tick++) {
            run(world, 1);
            for (size_t k = 0; k < kerf_event_count(world); k++)
                entries += kerf_event_at(world, k).type == KERF_EVENT_SENSOR_ENTER;
        }
        assert_int_equal(entries, 0);
        assert_false(kerf_body_get(world, beads, &(kerf_body_state){0}));
        assert_near(joint_state(world, kerf_joint_find(world, "hinge")).coordinate - turned, 0.25, 0.01);
        assert_near(state_of(world, walker).velocity.x, 1, 0.01);
        assert_near(state_of(world, kerf_body_find(world, "crate")).position.y, 0.5, 0.01);
        kerf_world_destroy(world);
        kerf_array_free(old);
        kerf_array_free(new);
    }
}

TEST(a_sleeping_stack_stays_up_without_its_contacts_and_sleeps_again) {
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    kerf_id top = 0;
    for (int i = 0; i < 8; i++) top = add(world, body_at(cube_shape(1), 0, i + 0.5, 0));
    run(world, 120);
    kerf_body_state asleep = state_of(world, top);
    assert_false(asleep.awake);
    kerf_bytes save = save_of(world);
    kerf_world_destroy(world);
    restamp(&save, KERF_SIMULATION_VERSION + 1, "");
    world = recovered(&save);
    for (int tick = 0; tick < 120; tick++) {
        run(world, 1);
        assert_vec3_near(state_of(world, top).position, asleep.position, 0.02);
    }
    assert_false(state_of(world, top).awake);
    kerf_world_destroy(world);
    kerf_array_free(save);
}

TEST(an_unknown_cache_is_dropped_and_an_unknown_lasting_field_is_refused) {
    kerf_world *world = world_on_earth();
    kerf_bytes save = save_of(world);
    kerf_world_destroy(world);
    restamp(&save, KERF_SIMULATION_VERSION, "\xf0\x01x");
    kerf_world_destroy(recovered(&save));
    restamp(&save, KERF_SIMULATION_VERSION + 1, "\x70\x01x");
    bool exact;
    assert_int_equal(kerf_world_recover(save.items, save.count, (kerf_execution){0}, &world, &exact, NULL),
                     KERF_UNSUPPORTED);
    kerf_array_free(save);
}

TEST(nonsense_in_a_lasting_part_is_refused_or_runs) {
    kerf_world *world = keepsake_world();
    must(kerf_body_remove(world, kerf_body_find(world, "beads"), NULL));
    kerf_bytes save = save_of(world);
    kerf_world_destroy(world);
    random_stream random = {.seed = 1};
    int refused = 0;
    for (int trial = 0; trial < 200; trial++) {
        size_t at = HEAD_BYTES + random_below(&random, save.count - HEAD_BYTES - HASH_BYTES);
        uint8_t sound = save.items[at];
        save.items[at] = (uint8_t)random_bits(&random);
        restamp(&save, 0, "");
        world = NULL;
        refused += kerf_world_recover(save.items, save.count, (kerf_execution){0}, &world, &(bool){0}, NULL) != KERF_OK;
        if (world) run(world, 1);
        kerf_world_destroy(world);
        save.items[at] = sound;
    }
    assert_in_range(refused, 1, 199);
    kerf_array_free(save);
}

int main(int argc, char **argv) {
    if (argc == 2) {
        kerf_world *world = keepsake_world();
        kerf_bytes save = save_of(world);
        write_whole_file(argv[1], &save);
        kerf_array_free(save);
        kerf_world_destroy(world);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kept_save_is_read_whole_and_goes_on),
        cmocka_unit_test(a_sleeping_stack_stays_up_without_its_contacts_and_sleeps_again),
        cmocka_unit_test(an_unknown_cache_is_dropped_and_an_unknown_lasting_field_is_refused),
        cmocka_unit_test(nonsense_in_a_lasting_part_is_refused_or_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
