/* Saves that are damaged, cut short or from another version. */
#include "base/bytes.h"
#include "support/check.h"
#include "support/figures.h"

static kerf_bytes small_save(void) {
    random_stream random = {.seed = 1};
    kerf_world *world = world_on_earth();
    add(world, floor_def());
    for (int i = 0; i < 6; i++) {
        kerf_body_def def = body_at(i % 2 ? dumbbell_shape(0.5) : rock_shape(&random, 0.5), 0.1 * i, 0.5 + 0.8 * i, 0);
        def.name = i ? NULL : "first";
        add(world, def);
    }
    join(world, limited(joint_at(KERF_JOINT_HINGE, 6, 7, vec3(0.5, 4, 0), vec3(0, 0, 1)), -1, 1));
    run(world, 50);
    kerf_bytes save = {0};
    save.items = kerf_world_save(world, &save.count);
    save.capacity = save.count;
    kerf_world_destroy(world);
    return save;
}

/* Puts the closing hash right, as if the bytes had been written so. */
static void reseal(kerf_bytes *save) {
    save->count -= 8;
    kerf_write_u64(save, kerf_hash_bytes(0, save->items, save->count));
}

static kerf_status try_restore(const kerf_bytes *save, size_t size) {
    kerf_world *world = NULL;
    kerf_error error;
    kerf_status status = kerf_world_restore(save->items, size, (kerf_execution){0}, &world, &error);
    assert_true(status == KERF_OK ? world != NULL : world == NULL && error.message[0]);
    if (world) run(world, 2);
    kerf_world_destroy(world);
    return status;
}

TEST(any_flipped_bit_or_lost_tail_is_refused) {
    kerf_bytes save = small_save();
    assert_ok(try_restore(&save, save.count));
    for (size_t at = 0; at < save.count; at += 7) {
        assert_int_equal(try_restore(&save, at), KERF_CORRUPT);
        save.items[at] ^= (uint8_t)(1 << at % 8);
        assert_int_equal(try_restore(&save, save.count), KERF_CORRUPT);
        save.items[at] ^= (uint8_t)(1 << at % 8);
    }
    kerf_array_free(save);
}

TEST(another_simulation_version_is_named) {
    kerf_bytes save = small_save();
    save.items[12]++;
    reseal(&save);
    assert_int_equal(try_restore(&save, save.count), KERF_UNSUPPORTED);
    kerf_array_free(save);
}

TEST(a_save_of_another_version_is_recovered_from_its_lasting_part) {
    kerf_bytes save = small_save();
    kerf_world *same = NULL, *other = NULL;
    bool exact = false;
    assert_ok(kerf_world_recover(save.items, save.count, (kerf_execution){0}, &same, &exact, NULL));
    assert_true(exact);
    save.items[12]++;
    reseal(&save);
    assert_ok(kerf_world_recover(save.items, save.count, (kerf_execution){0}, &other, &exact, NULL));
    assert_false(exact);
    assert_true(kerf_world_hash(same) == kerf_world_hash(other));
    assert_int_equal(kerf_joint_count(other), 1);
    assert_int_equal(kerf_body_find(other, "first"), 2);
    kerf_world_destroy(same);
    kerf_world_destroy(other);
    kerf_array_free(save);
}

TEST(nonsense_under_a_sound_hash_is_refused_or_runs) {
    random_stream random = {.seed = 2};
    kerf_bytes save = small_save();
    int refused = 0;
    for (int trial = 0; trial < 3000; trial++) {
        size_t at = 16 + random_below(&random, save.count - 24);
        uint8_t sound = save.items[at];
        save.items[at] = (uint8_t)random_bits(&random);
        reseal(&save);
        kerf_status status = try_restore(&save, save.count);
        assert_true(status == KERF_OK || status == KERF_CORRUPT);
        refused += status == KERF_CORRUPT;
        save.items[at] = sound;
    }
    assert_true(refused > 0);
    kerf_array_free(save);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_flipped_bit_or_lost_tail_is_refused),
        cmocka_unit_test(another_simulation_version_is_named),
        cmocka_unit_test(a_save_of_another_version_is_recovered_from_its_lasting_part),
        cmocka_unit_test(nonsense_under_a_sound_hash_is_refused_or_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
