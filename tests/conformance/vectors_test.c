/* The C client's decoder against the committed vectors, and against fresh ones from today's encoder and solver.
 * With KERF_UPDATE_VECTORS set, the fresh ones take the others' place. */
#include "c/feed.h"
#include "conformance/studio.h"
#include "support/closeness.h"
#include "support/scratch.h"
#include "wire/frames.h"

#include <glob.h>
#include <sys/stat.h>

static const kerf_value *get(const kerf_value *map, const char *key) { return kerf_value_get(map, key); }
static double number(const kerf_value *map, const char *key) { return kerf_value_number(get(map, key), 0); }
static kerf_id whole(const kerf_value *map, const char *key) { return (kerf_id)number(map, key); }
static kerf_vec3 vector(const kerf_value *v) {
    return vec3(v->items[0].number, v->items[1].number, v->items[2].number);
}

static void check_pose(kerf_vec3 position, kerf_quat rotation, const kerf_value *want) {
    kerf_vec3 axis = vector(get(want, "rotation"));
    assert_place_is_close(position, vector(get(want, "position")));
    assert_turn_is_close(rotation, ((kerf_quat){axis.x, axis.y, axis.z, get(want, "rotation")->items[3].number}));
}

static void check_character(const kerf_character_state *character, const kerf_value *want) {
    assert_int_equal(character->sequence, whole(want, "sequence"));
    assert_int_equal(character->grounded, get(want, "grounded")->truth);
    assert_int_equal(character->ground, whole(want, "ground"));
    assert_vec3_near(character->velocity, vector(get(want, "velocity")), 0.001);
    assert_vec3_near(character->ground_normal, vector(get(want, "ground_normal")), 0.001);
    assert_vec3_near(character->ground_velocity, vector(get(want, "ground_velocity")), 0.001);
}

static void check_vehicle(const kerf_client_vehicle *vehicle, const kerf_value *want) {
    assert_near(vehicle->state.speed, number(want, "speed"), 0.001);
    assert_near(vehicle->state.engine_speed, number(want, "engine_speed"), 0.25);
    assert_near(vehicle->state.gear, number(want, "gear"), 0);
    assert_near(vehicle->state.steer_angle, number(want, "steer_angle"), 0.001);
    assert_int_equal(vehicle->state.wheel_count, get(want, "wheels")->count);
    for (size_t i = 0; i < vehicle->state.wheel_count; i++) {
        const kerf_wheel_state *wheel = vehicle->wheels[i];
        const kerf_value *its = &get(want, "wheels")->items[i];
        check_pose(wheel->position, wheel->rotation, its);
        assert_int_equal(wheel->index, whole(its, "index"));
        assert_int_equal(wheel->ground, whole(its, "ground"));
        assert_near(wheel->radius, number(its, "radius"), 0.001);
        assert_near(wheel->slip, number(its, "slip"), 0.01);
        assert_near(wheel->slip_angle, number(its, "slip_angle"), 0.01);
    }
}

static void check_entity(const kerf_portrait *shown, const kerf_value *want) {
    if (shown->kind == KERF_ENTITY_BODY) {
        check_pose(shown->body.position, shown->body.rotation, want);
        assert_true(!shown->body.character == !get(want, "character") && !shown->body.vehicle == !get(want, "vehicle"));
        if (shown->body.character) check_character(shown->body.character, get(want, "character"));
        if (shown->body.vehicle) check_vehicle(shown->body.vehicle, get(want, "vehicle"));
    } else if (shown->kind == KERF_ENTITY_SOFT_BODY) {
        assert_int_equal(shown->soft.particle_count, get(want, "positions")->count);
        for (size_t i = 0; i < shown->soft.particle_count; i++)
            assert_place_is_close(shown->soft.positions[i], vector(&get(want, "positions")->items[i]));
    } else {
        assert_place_is_close(shown->projectile.position, vector(get(want, "position")));
        assert_vec3_near(shown->projectile.velocity, vector(get(want, "velocity")), 1. / 32);
        assert_string_equal(shown->projectile.weapon, get(want, "weapon")->text);
        assert_int_equal(shown->projectile.shooter, whole(want, "shooter"));
    }
}

static void check_picture(const kerf_mirror *mirror, const kerf_value *want) {
    static const char *const kinds[] = {"bodies", "soft_bodies", "projectiles"};
    assert_int_equal(mirror->tick, whole(want, "tick"));
    for (int kind = 0; kind < KERF_ENTITY_KIND_COUNT; kind++) {
        const kerf_value *list = get(want, kinds[kind]);
        assert_int_equal(mirror->lists[kind].count, list->count);
        for (size_t i = 0; i < list->count; i++) {
            assert_int_equal(mirror->lists[kind].items[i]->id, whole(&list->items[i], "id"));
            check_entity(&mirror->lists[kind].items[i]->profile, &list->items[i]);
        }
    }
}

static void check_shape(const kerf_mirror *mirror, const kerf_value *want) {
    const kerf_stocked *shape = kerf_id_map_get(&mirror->stock.shapes, whole(want, "id"));
    assert_non_null(shape);
    const kerf_client_mesh *mesh = shape->mesh;
    assert_int_equal(mesh->triangle_count, get(want, "triangles")->count);
    assert_int_equal(mesh->cap_count, get(want, "caps")->count);
    for (size_t i = 0; i < mesh->cap_count; i++) assert_near(mesh->caps[i], get(want, "caps")->items[i].number, 0);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        size_t own = mesh->triangles[i], its = (size_t)get(want, "triangles")->items[i / 3].items[i % 3].number;
        const kerf_value *weights = &get(want, "barycentrics")->items[i / 3];
        assert_vec3_near(mesh->vertices[own], vector(&get(want, "vertices")->items[its]), 0.00025);
        for (size_t k = 0; k < 2; k++)
            assert_near(mesh->uvs[2 * own + k], get(want, "uvs")->items[its].items[k].number, 4e-5);
        assert_near((int32_t)mesh->sources[i / 3], get(want, "sources")->items[i / 3].number, 0);
        assert_vec3_near(mesh->barycentrics[i],
                         weights->count ? vector(&weights->items[i % 3]) : vec3(i % 3 == 0, i % 3 == 1, i % 3 == 2),
                         1e-4);
    }
}

/* ---- Files ---- */

static kerf_frames open_frames(const char *path, kerf_format format) {
    size_t size = 0;
    const char *bytes = scratch_read(path, &size);
    kerf_frames frames = {.format = format, .max_bytes = SIZE_MAX};
    kerf_frames_feed(&frames, bytes, size);
    return frames;
}

static bool next_message(kerf_frames *frames, kerf_value *message) {
    kerf_frame frame;
    assert_ok(kerf_frames_next(frames, &frame, NULL));
    if (frame.bytes)
        assert_ok(kerf_decode(frame.format, frame.bytes, frame.size, SIZE_MAX, &scratch_arena, message, NULL));
    return frame.bytes;
}

static bool is_taken(kerf_feed *feed, const kerf_value *message) {
    kerf_message_reader in = {.arena = &scratch_arena};
    kerf_feed_message(feed, &in, get(message, "type")->text, message);
    return !in.fault;
}

static void check_sound(const char *path) {
    kerf_feed feed = {.max_bytes = (size_t)1 << 28};
    kerf_frames sent = open_frames(path, KERF_FORMAT_MSGPACK);
    kerf_frames expected = open_frames(scratch_text("%.*sjsonl", (int)strlen(path) - 6, path), KERF_FORMAT_JSON);
    kerf_value message = {0}, want = {0};
    while (next_message(&sent, &message)) {
        const char *type = get(&message, "type")->text;
        assert_true(is_taken(&feed, &message));
        if (strcmp(type, "shape") != 0 && strcmp(type, "snapshot") != 0) continue;
        assert_true(next_message(&expected, &want));
        assert_string_equal(type, get(&want, "type")->text);
        (strcmp(type, "shape") == 0 ? check_shape : check_picture)(&feed.mirror, &want);
    }
    assert_false(next_message(&expected, &want));
    kerf_frames_free(&sent);
    kerf_frames_free(&expected);
    kerf_feed_free(&feed);
}

static void check_refused(const char *path) {
    kerf_feed feed = {.max_bytes = (size_t)1 << 28};
    kerf_frames sent = open_frames(path, KERF_FORMAT_MSGPACK);
    bool taken = true;
    for (kerf_value message = {0}; next_message(&sent, &message); taken = is_taken(&feed, &message)) assert_true(taken);
    assert_false(taken);
    kerf_frames_free(&sent);
    kerf_feed_free(&feed);
}

/* Returns how many there were. */
static size_t check_folder(const char *folder, void (*check)(const char *path)) {
    glob_t found;
    assert_int_equal(glob(scratch_text("%s/*.frames", folder), 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        check(found.gl_pathv[i]);
    }
    globfree(&found);
    return count;
}

static size_t check_vectors(const char *folder) {
    return check_folder(folder, check_sound) + check_folder(scratch_text("%s/refused", folder), check_refused);
}

TEST(the_c_decoder_passes_fresh_vectors_and_the_committed_ones) {
    const char *folder = getenv("KERF_UPDATE_VECTORS") ? VECTORS_FOLDER : scratch_path("vectors");
    mkdir(folder, 0777);
    mkdir(scratch_text("%s/refused", folder), 0777);
    make_staged_vectors(folder);
    make_simulated_vectors(folder);
    make_refused_vectors(scratch_text("%s/refused", folder));
    size_t fresh = check_vectors(folder);
    assert_int_equal(check_vectors(VECTORS_FOLDER), fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_c_decoder_passes_fresh_vectors_and_the_committed_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
