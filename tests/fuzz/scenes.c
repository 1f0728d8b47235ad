/* Invented scenes: each is refused with a cause, or runs and stays sound. */
#include "invent.h"
#include "kerf/soft.h"
#include "support/effort.h"
#include "support/staging.h"
#include "targets.h"

enum { TICKS = 10, MAX_KEYS = 32, MANY_PARTICLES = 200 };

void fuzz_show(const kerf_value *value) {
    if (getenv("KERF_FUZZ_SHOW")) fprintf(stderr, "%s\n", kerf_value_to_json(value, &scratch_arena));
}

void fuzz_check_world(const kerf_world *world) {
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
        assert_true(isfinite(vec3_length(body.position) + vec3_length(body.velocity) +
                             vec3_length(body.angular_velocity) + body.rotation.w + body.mass));
    size_t size = 0;
    void *save = kerf_world_save(world, &size);
    kerf_world *restored = NULL;
    kerf_error error;
    if (kerf_world_restore(save, size, (kerf_execution){0}, &restored, &error) != KERF_OK)
        fail_msg("its save is refused: %s", error.message);
    assert_int_equal(kerf_world_hash(restored), kerf_world_hash(world));
    kerf_world_destroy(restored);
    kerf_save_free(save);
}

static kerf_value joined(kerf_value first, kerf_value second) {
    kerf_value *items = KERF_ARENA_NEW(&scratch_arena, kerf_value, first.count + second.count);
    for (size_t i = 0; i < first.count; i++) items[i] = first.items[i];
    for (size_t i = 0; i < second.count; i++) items[first.count + i] = second.items[i];
    return (kerf_value){.kind = KERF_VALUE_LIST, .count = first.count + second.count, .items = items};
}

/* Adds to one of the scene's lists, or replaces any other key. */
static void change_a_key(fuzz_dice *dice, kerf_member *members, uint32_t *count) {
    const kerf_field *field;
    do field = &kerf_scene_schema.fields[roll(dice, kerf_scene_schema.field_count)];
    while (!field->schema && !dice->failed && !one_in(dice, 3));
    kerf_value value = fuzz_invent_field(dice, field, &scratch_arena);
    uint32_t at = 0;
    while (at < *count && strcmp(members[at].key, field->name) != 0) at++;
    if (at < *count && field->type == KERF_FIELD_LIST) value = joined(members[at].value, value);
    members[at] = (kerf_member){field->name, value};
    *count += at == *count;
}

/* A cloth that is thicker than it is wide touches itself everywhere, and a sanitizer takes seconds over each tick. */
static int ticks_for(const kerf_world *world) {
    size_t particles = 0;
    kerf_soft_body_state body;
    for (size_t cursor = 0; kerf_soft_body_next(world, &cursor, &body);) particles += body.particle_count;
    return particles > MANY_PARTICLES ? TICKS / ROUNDS_PER_SAMPLE : TICKS;
}

bool fuzz_scenes(fuzz_dice *dice) {
    kerf_value scene;
    assert_ok(kerf_decode(KERF_FORMAT_JSON, scratch_json(fuzz_furnished_scene), strlen(fuzz_furnished_scene), SIZE_MAX,
                          &scratch_arena, &scene, NULL));
    kerf_member members[MAX_KEYS];
    scene.members = memcpy(members, scene.members, scene.count * sizeof *members);
    for (size_t left = 1 + roll(dice, 4); left; left--) change_a_key(dice, members, &scene.count);
    fuzz_show(&scene);
    kerf_bytes json = {0};
    kerf_writer writer = kerf_writer_start(&json, KERF_FORMAT_JSON);
    kerf_put_value(&writer, &scene);
    if (one_in(dice, 16)) damage(dice, &json);

    kerf_stage stage = {0};
    kerf_error error = {0};
    bool loaded = kerf_stage_read(&stage, json.items, json.count, (kerf_execution){0}, &error) == KERF_OK;
    assert_true(loaded || error.message[0]);
    for (int left = loaded ? ticks_for(stage.simulation.world) : 0; left; left--) step_with(&stage.simulation, NULL);
    if (loaded) fuzz_check_world(stage.simulation.world);
    kerf_stage_free(&stage);
    kerf_array_free(json);
    return loaded;
}
