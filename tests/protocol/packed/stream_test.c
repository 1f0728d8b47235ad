/* Streams of entities, and the snapshots that carry their blocks. */
#include "base/memory.h"
#include "packed/snapshot_data.h"
#include "support/closeness.h"
#include "support/random.h"

enum { ACTORS = 48, WHEELS = 3, PARTICLES = 24 };

typedef struct actor {
    kerf_entity entity;
    bool present;
    kerf_vec3 spin;
    kerf_character_state character;
    kerf_vehicle_state vehicle;
    kerf_wheel_state wheels[WHEELS];
    kerf_vec3 particles[PARTICLES];
} actor;

static void cast(actor *a, kerf_id id, random_stream *random) {
    static const double reaches[] = {1, 1e3, 1e6, 0.999e9};
    double reach = reaches[random_below(random, 4)];
    *a = (actor){.entity = {.id = id, .kind = (kerf_entity_kind)random_below(random, 3)}, .present = true};
    a->entity.position = random_vector(random, -reach, reach);
    a->entity.rotation = random_rotation(random);
    if (a->entity.kind == KERF_ENTITY_SOFT_BODY) {
        a->entity.particles = a->particles;
        a->entity.particle_count = random_below(random, PARTICLES + 1);
    } else if (a->entity.kind == KERF_ENTITY_BODY) {
        a->vehicle.wheel_count = random_below(random, WHEELS + 1);
        a->entity.character = random_below(random, 4) ? NULL : &a->character;
        a->entity.vehicle = random_below(random, 4) ? NULL : &a->vehicle;
        a->entity.wheels = a->wheels;
    }
}

/* It rests, creeps, flies, tumbles by any angle, or is put elsewhere. */
static void act(actor *a, random_stream *random) {
    static const double speeds[] = {0, 0.004, 0.3, 20, 3000};
    kerf_entity *e = &a->entity;
    if (!random_below(random, 6)) {
        double speed = speeds[random_below(random, 5)];
        e->velocity = random_vector(random, -speed, speed);
        a->spin = random_vector(random, -speed / 20, speed / 20);
        a->character = (kerf_character_state){.velocity = e->velocity, .sequence = (uint32_t)random_bits(random)};
        a->vehicle.speed = e->velocity.x;
    }
    e->position = vec3_add_scaled(e->position, e->velocity, 0.05);
    e->rotation = quat_normalize(quat_multiply((kerf_quat){a->spin.x, a->spin.y, a->spin.z, 1}, e->rotation));
    kerf_pose pose = {e->position, e->rotation};
    for (size_t i = 0; i < PARTICLES; i++) a->particles[i] = pose_apply(pose, vec3(0.1 * (double)i, 0, 1));
    for (size_t i = 0; i < WHEELS; i++)
        a->wheels[i] = (kerf_wheel_state){
            .index = i, .position = a->particles[5 * i], .rotation = quat_conjugate(e->rotation), .ground = e->id};
}

static void expect_close(const kerf_entity *shown, const kerf_entity *truth) {
    assert_int_equal(shown->id, truth->id);
    assert_int_equal(shown->kind, truth->kind);
    assert_int_equal(shown->particle_count, truth->particle_count);
    for (size_t i = 0; i < truth->particle_count; i++) assert_place_is_close(shown->particles[i], truth->particles[i]);
    if (truth->kind != KERF_ENTITY_SOFT_BODY) assert_place_is_close(shown->position, truth->position);
    if (truth->kind == KERF_ENTITY_BODY) assert_turn_is_close(shown->rotation, truth->rotation);
    if (truth->kind == KERF_ENTITY_PROJECTILE) assert_vec3_near(shown->velocity, truth->velocity, 0.03);
    if (truth->character) {
        assert_int_equal(shown->character->sequence, truth->character->sequence);
        assert_vec3_near(shown->character->velocity, truth->character->velocity, 0.001);
    }
    if (truth->vehicle) assert_near(shown->vehicle->speed, truth->vehicle->speed, 0.001);
    for (size_t i = 0; truth->vehicle && i < truth->vehicle->wheel_count; i++) {
        assert_place_is_close(shown->wheels[i].position, truth->wheels[i].position);
        assert_turn_is_close(shown->wheels[i].rotation, truth->wheels[i].rotation);
        assert_int_equal(shown->wheels[i].ground, truth->id);
    }
}

/* The next snapshot of a changing cast, as one stream. Returns how many are `present`. */
static size_t play(kerf_stream *stream, actor *actors, random_stream *random, bool keyframe,
                   const kerf_entity **present, kerf_bytes *data) {
    size_t count = 0;
    for (size_t i = 0; i < ACTORS; i++) {
        if (!random_below(random, 30)) cast(&actors[i], 1 + i * i * i * i * i * i * i * i, random);
        if (!random_below(random, 60)) actors[i].present = false;
        if (actors[i].present) act(&actors[i], random);
        if (actors[i].present) present[count++] = &actors[i].entity;
    }
    kerf_bytes block = {0};
    bool any = kerf_stream_encode(stream, present, count, 0.05, &block);
    if (keyframe) block.count = 0;
    if (keyframe) kerf_stream_write_keyframe(stream, &block);
    data->count = 0;
    kerf_snapshot_data_write(data, &(kerf_ids){0}, &(kerf_ids){0}, &(kerf_block){7, keyframe, &block}, any || keyframe);
    kerf_array_free(block);
    return count;
}

TEST(whatever_moves_anywhere_is_followed_closely_from_any_keyframe) {
    random_stream random = {.seed = 1};
    static actor actors[ACTORS];
    const kerf_entity *present[ACTORS];
    kerf_stream stream = {0};
    kerf_snapshot_decoder decoder = {.max_size = 1 << 20};
    kerf_bytes data = {0};
    kerf_arena arena = {0};
    for (int round = 0; round < 1500; round++) {
        size_t count = play(&stream, actors, &random, round % 37 == 0, present, &data);
        assert_true(kerf_snapshot_decode(&decoder, false, data.items, data.count, &arena));
        const kerf_stream *copy = kerf_id_map_get(&decoder.streams, 7);
        assert_int_equal(copy->tracks.count, count);
        assert_int_equal(copy->size, stream.size);
        for (size_t i = 0; i < count; i++) {
            kerf_entity shown = kerf_packed_track_entity(copy->tracks.items[i], &arena);
            expect_close(&shown, present[i]);
        }
        kerf_arena_reset(&arena);
    }
    kerf_arena_free(&arena);
    kerf_array_free(data);
    kerf_snapshot_decoder_free(&decoder);
    kerf_stream_free(&stream);
}

TEST(damaged_data_fails_or_decodes_within_the_limit) {
    random_stream random = {.seed = 2};
    static actor actors[ACTORS];
    const kerf_entity *present[ACTORS];
    kerf_stream stream = {0};
    kerf_snapshot_decoder decoder = {.max_size = 16384};
    kerf_bytes data = {0};
    kerf_arena arena = {0};
    size_t failures = 0;
    bool sound = false;
    for (int round = 0; round < 2000; round++) {
        play(&stream, actors, &random, !sound, present, &data);
        if (round % 4 == 1) data.count = random_below(&random, data.count);
        if (round % 4 == 3) {
            uint8_t *byte = &data.items[random_below(&random, data.count)];
            *byte = (uint8_t)random_bits(&random);
        }
        sound = kerf_snapshot_decode(&decoder, !sound, data.items, data.count, &arena);
        if (round % 4 == 1) assert_false(sound);
        assert_true(decoder.size <= decoder.max_size);
        failures += !sound;
        kerf_arena_reset(&arena);
    }
    assert_between((double)failures, 500, 1900);
    kerf_arena_free(&arena);
    kerf_array_free(data);
    kerf_snapshot_decoder_free(&decoder);
    kerf_stream_free(&stream);
}

TEST(what_stays_within_a_millimetre_costs_nothing) {
    kerf_entity body = {.id = 1, .position = {1, 2, 3}, .rotation = {0, 0, 0, 1}};
    const kerf_entity *present = &body;
    kerf_stream stream = {0};
    kerf_bytes block = {0};
    assert_true(kerf_stream_encode(&stream, &present, 1, 0, &block));
    size_t size = block.count;
    body.position.x += 0.0009;
    assert_false(kerf_stream_encode(&stream, &present, 1, 0, &block));
    assert_int_equal(block.count, size);
    body.position.x += 0.0001;
    assert_true(kerf_stream_encode(&stream, &present, 1, 0, &block));
    kerf_array_free(block);
    kerf_stream_free(&stream);
}

TEST(numbers_have_the_bits_that_the_page_states) {
    kerf_bytes bytes = {0};
    kerf_bits bits = kerf_bits_writer(&bytes);
    kerf_code_number(&bits, 0, 1);  /* 01 */
    kerf_code_number(&bits, 0, 4);  /* 0001 1 */
    kerf_code_signed(&bits, 2, -3); /* 01 01 */
    kerf_bits_align(&bits);
    assert_int_equal(bytes.count, 2);
    assert_memory_equal(bytes.items, ((const uint8_t[]){0x46, 0xa0}), 2);
    kerf_array_free(bytes);
}

TEST(an_id_map_agrees_with_a_plain_table) {
    random_stream random = {.seed = 3};
    uint64_t table[200] = {0};
    kerf_id_map map = {0};
    for (uint64_t round = 1; round < 20000; round++) {
        uint64_t id = 1 + random_below(&random, KERF_COUNT_OF(table) - 1);
        const kerf_id_slot *slot = kerf_id_map_find(&map, id);
        assert_int_equal(slot ? slot->number : 0, table[id]);
        table[id] = random_below(&random, 2) ? round : 0;
        if (table[id])
            kerf_id_map_add(&map, id)->number = round;
        else
            kerf_id_map_remove(&map, id);
    }
    kerf_id_map_free(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_moves_anywhere_is_followed_closely_from_any_keyframe),
        cmocka_unit_test(damaged_data_fails_or_decodes_within_the_limit),
        cmocka_unit_test(what_stays_within_a_millimetre_costs_nothing),
        cmocka_unit_test(numbers_have_the_bits_that_the_page_states),
        cmocka_unit_test(an_id_map_agrees_with_a_plain_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
