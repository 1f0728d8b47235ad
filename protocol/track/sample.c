#include "track/sample.h"

#include "base/error.h"
#include "math/angles.h"
#include "track/entries.h"

#define MAX_CLOCK 1e18

/* The ids of a list that gives each as the step from the one before. They lie in the sample's arena. */
static kerf_ids ids_of(kerf_sample *sample, const char *key) {
    kerf_value steps = kerf_value_list(kerf_value_get(&sample->entry, key));
    kerf_ids ids = {.items = KERF_ARENA_NEW(&sample->arena, kerf_id, steps.count)};
    for (kerf_id id = 0; ids.count < steps.count; ids.items[ids.count++] = id) {
        uint64_t step = kerf_value_whole(&steps.items[ids.count]);
        if (!step || id + step < id) break;
        id += step;
    }
    return ids;
}

static kerf_value descriptions_of(const kerf_sample *sample, unsigned kind) {
    return kerf_value_list(kerf_value_get(&sample->entry, kerf_pictured_lists[kind]));
}

kerf_status kerf_sample_read(kerf_sample *sample, kerf_reader *in, bool whole, uint32_t tick_rate, size_t max_bytes,
                             kerf_error *error) {
    kerf_arena_reset(&sample->arena);
    sample->changes.arena = &sample->arena;
    sample->changes.entities.count = sample->changes.left.count = 0;
    KERF_TRY(kerf_track_entry_read(in, max_bytes, &sample->arena, &sample->entry, error));
    const kerf_value *entry = &sample->entry, *poses = kerf_value_get(entry, "poses");
    uint64_t tick = kerf_value_whole(kerf_value_get(entry, "tick"));
    kerf_track_time time = {tick, tick_rate, kerf_value_number(kerf_value_get(entry, "clock"), (double)tick),
                            kerf_value_number(kerf_value_get(entry, "time_scale"), 1)};
    if (!(time.clock >= 0 && time.clock <= MAX_CLOCK && time.time_scale >= KERF_MIN_TIME_SCALE &&
          time.time_scale <= KERF_MAX_TIME_SCALE))
        return kerf_track_damaged("a sample's time makes no sense", error);
    sample->time = time;
    sample->whole = whole;
    if (whole) kerf_stream_free(&sample->stream);
    if (!poses) return KERF_OK;
    if (poses->kind != KERF_VALUE_BINARY) return kerf_track_damaged("a sample's poses are not binary", error);
    kerf_bits bits = kerf_bits_reader(poses->bytes, poses->count);
    kerf_stream_decode(&sample->stream, &bits, max_bytes, &sample->changes);
    return bits.failed ? kerf_track_damaged("a sample's poses make no sense", error) : KERF_OK;
}

/* ---- Between two samples ---- */

/* The one that will move smoothly to this goal, or NULL. */
static kerf_pictured *mover_of(const kerf_sample *sample, const kerf_picture *picture, const kerf_entity *goal) {
    kerf_pictured *item = kerf_id_map_get(&picture->by_id[goal->kind], goal->id);
    if (!item || item->listed.entity.particle_count != goal->particle_count) return NULL;
    return kerf_id_map_find(&sample->leaping, goal->id) ? NULL : item;
}

static bool will_be_gone(const kerf_sample *sample, kerf_id id) {
    const kerf_id_slot *leap = kerf_id_map_find(&sample->leaping, id);
    return leap && leap->number;
}

static bool follows_closely(const kerf_sample *sample, const kerf_picture *picture) {
    return !sample->whole && sample->time.tick - picture->time.tick <= KERF_MAX_SAMPLE_TICKS;
}

/* Simulated ticks. The time scale may change in the last step before a sample, but in no other. */
static double time_until(const kerf_sample *sample, const kerf_picture *picture) {
    return real_max(sample->time.clock - picture->time.clock, KERF_MIN_TIME_SCALE);
}

static void note_leaps(kerf_sample *sample) {
    kerf_id_map_free(&sample->leaping);
    const kerf_ids lists[] = {ids_of(sample, "gone"), ids_of(sample, "jumped")};
    for (size_t list = 0; list < KERF_COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            kerf_id_map_add(&sample->leaping, lists[list].items[i])->number |= list == 0;
    kerf_value torn = descriptions_of(sample, KERF_ENTITY_SOFT_BODY);
    for (size_t i = 0; i < torn.count; i++) {
        kerf_id id = kerf_value_whole(kerf_value_get(&torn.items[i], "id"));
        if (id) kerf_id_map_add(&sample->leaping, id);
    }
}

void kerf_sample_aim(kerf_sample *sample, kerf_picture *picture) {
    note_leaps(sample);
    bool close = follows_closely(sample, picture);
    size_t kept = 0;
    for (size_t i = 0; i < sample->moving.count; i++) {
        kerf_id id = sample->moving.items[i];
        kerf_pictured *item = kerf_id_map_get(&picture->by_id[KERF_ENTITY_BODY], id);
        if (item && close && will_be_gone(sample, id))
            sample->moving.items[kept++] = id; /* it goes on as it was until then */
        else if (item)
            item->listed.entity.velocity = item->spin = VEC3_ZERO;
    }
    sample->moving.count = kept;
    double rate = picture->time.tick_rate / time_until(sample, picture);
    for (size_t i = 0; close && i < sample->changes.entities.count; i++) {
        const kerf_entity *goal = &sample->changes.entities.items[i];
        kerf_pictured *item = goal->kind == KERF_ENTITY_BODY ? mover_of(sample, picture, goal) : NULL;
        if (!item) continue;
        kerf_pose from = kerf_pictured_pose(item), to = {goal->position, goal->rotation};
        item->listed.entity.velocity =
            vec3_scale(vec3_sub(pose_apply(to, item->center), pose_apply(from, item->center)), rate);
        item->spin = vec3_scale(quat_to_turn(quat_multiply(to.rotation, quat_conjugate(from.rotation))), rate);
        kerf_array_push(sample->moving, goal->id);
    }
}

static void blend_pose(kerf_vec3 *position, kerf_quat *rotation, kerf_pose goal, double share) {
    *position = vec3_lerp(*position, goal.position, share);
    *rotation = quat_blend(*rotation, goal.rotation, share);
}

static void blend(kerf_entity *entity, const kerf_entity *goal, double share) {
    blend_pose(&entity->position, &entity->rotation, (kerf_pose){goal->position, goal->rotation}, share);
    if (goal->kind == KERF_ENTITY_PROJECTILE) entity->velocity = vec3_lerp(entity->velocity, goal->velocity, share);
    kerf_vec3 *particles = (kerf_vec3 *)entity->particles;
    for (size_t i = 0; i < goal->particle_count; i++) particles[i] = vec3_lerp(particles[i], goal->particles[i], share);
    if (!entity->vehicle || !goal->vehicle || entity->vehicle->wheel_count != goal->vehicle->wheel_count) return;
    kerf_wheel_state *wheels = (kerf_wheel_state *)entity->wheels;
    for (size_t i = 0; i < goal->vehicle->wheel_count; i++)
        blend_pose(&wheels[i].position, &wheels[i].rotation,
                   (kerf_pose){goal->wheels[i].position, goal->wheels[i].rotation}, share);
}

void kerf_sample_approach(const kerf_sample *sample, kerf_picture *picture) {
    double share = real_min(picture->time.time_scale / time_until(sample, picture), 1);
    double seconds = picture->time.time_scale / picture->time.tick_rate;
    if (!follows_closely(sample, picture)) return;
    for (size_t i = 0; i < sample->changes.entities.count; i++) {
        const kerf_entity *goal = &sample->changes.entities.items[i];
        kerf_pictured *item = mover_of(sample, picture, goal);
        if (!item) continue;
        blend(&item->listed.entity, goal, share);
        kerf_picture_touch(picture, item);
    }
    for (size_t i = 0; i < sample->moving.count && will_be_gone(sample, sample->moving.items[i]); i++) {
        kerf_pictured *item = kerf_id_map_get(&picture->by_id[KERF_ENTITY_BODY], sample->moving.items[i]);
        kerf_entity *entity = &item->listed.entity;
        entity->position = vec3_add_scaled(entity->position, entity->velocity, seconds);
        entity->rotation =
            quat_normalize(quat_multiply(quat_from_turn(vec3_scale(item->spin, seconds)), entity->rotation));
        kerf_picture_touch(picture, item);
    }
}

/* ---- At a sample ---- */

typedef struct applying {
    kerf_sample *sample;
    kerf_picture *picture;
    kerf_library *library;
    const kerf_track_source *source;
    kerf_error *error;
} applying;

static kerf_status find_stored(const applying *on, const kerf_value *description, bool shape, kerf_stored **stored) {
    uint64_t key = kerf_value_whole(kerf_value_get(description, shape ? "shape" : "material"));
    return kerf_library_find(on->library, on->source, key, shape, stored, on->error);
}

static kerf_status describe(const applying *on, unsigned kind, const kerf_value *description) {
    kerf_picture *picture = on->picture;
    kerf_id id = kerf_value_whole(kerf_value_get(description, "id"));
    kerf_vec3 center = kerf_value_vec3(kerf_value_get(description, "center"));
    if (!id || vec3_largest(vec3_abs(center)) > 2 * KERF_MAX_COORDINATE ||
        (kind == KERF_ENTITY_PROJECTILE && !kerf_value_text(kerf_value_get(description, "weapon"))))
        return kerf_track_damaged("a description makes no sense", on->error);
    kerf_stored *shape = NULL, *material = NULL;
    if (kind == KERF_ENTITY_BODY) KERF_TRY(find_stored(on, description, true, &shape));
    if (kind <= KERF_ENTITY_SOFT_BODY) KERF_TRY(find_stored(on, description, false, &material));

    kerf_pictured *item = kerf_picture_find(picture, id);
    if (item && item->kind != kind) kerf_picture_remove(picture, item);
    item = kerf_picture_see(picture, kind, id);
    kerf_picture_describe(picture, item, description, shape ? kerf_use_stored(&picture->assets, shape) : NULL,
                          material ? kerf_use_stored(&picture->assets, material) : NULL);
    const kerf_value *mass = kerf_value_get(description, "mass");
    item->mass = kerf_value_number(mass ? mass : kerf_value_get(description, "static_mass"), 0);
    item->center = center;
    if (on->sample->whole) item->awake = false;

    uint64_t particle_count = kerf_value_whole(kerf_value_get(description, "particles"));
    if (particle_count > KERF_MAX_PARTICLES) return kerf_track_damaged("a soft body is too large", on->error);
    on->sample->described_bytes += sizeof *item + item->listed.description.encoded[KERF_FORMAT_MSGPACK].count +
                                   (size_t)particle_count * sizeof(kerf_vec3);
    if (on->sample->described_bytes <= on->source->max_bytes) return KERF_OK;
    return kerf_fail(on->error, KERF_TOO_LARGE, "track", "describes more than %zu MiB", on->source->max_bytes >> 20);
}

static bool is_at(const kerf_entity *entity, const kerf_entity *goal) {
    return goal->kind == KERF_ENTITY_BODY && !goal->character && !goal->vehicle && !entity->character &&
           !entity->vehicle && vec3_is_zero(vec3_sub(entity->position, goal->position)) &&
           vec3_is_zero(vec3_sub(quat_vector(entity->rotation), quat_vector(goal->rotation))) &&
           entity->rotation.w == goal->rotation.w;
}

static kerf_status apply_poses(const applying *on) {
    kerf_picture *picture = on->picture;
    for (size_t i = 0; i < on->sample->changes.entities.count; i++) {
        kerf_entity goal = on->sample->changes.entities.items[i];
        kerf_pictured *item = kerf_id_map_get(&picture->by_id[goal.kind], goal.id);
        bool fits = item && (item->listed.seen == picture->sightings ||
                             item->listed.entity.particle_count == goal.particle_count);
        if (!fits) return kerf_track_damaged("what moves has not been described", on->error);
        if (goal.kind == KERF_ENTITY_BODY) goal.velocity = item->listed.entity.velocity;
        if (is_at(&item->listed.entity, &goal)) continue;
        kerf_listed_move(&item->listed, &goal);
        kerf_picture_touch(picture, item);
    }
    kerf_value soft_bodies = descriptions_of(on->sample, KERF_ENTITY_SOFT_BODY);
    for (size_t i = 0; i < soft_bodies.count; i++) {
        const kerf_value *description = &soft_bodies.items[i];
        const kerf_pictured *item = kerf_picture_find(picture, kerf_value_whole(kerf_value_get(description, "id")));
        if (!item || item->listed.entity.particle_count != kerf_value_whole(kerf_value_get(description, "particles")))
            return kerf_track_damaged("a soft body lacks its particles", on->error);
    }
    return KERF_OK;
}

typedef void change(kerf_picture *picture, kerf_pictured *item);

static void wake(kerf_picture *picture, kerf_pictured *item) { kerf_picture_set_awake(picture, item, true); }
static void lull(kerf_picture *picture, kerf_pictured *item) { kerf_picture_set_awake(picture, item, false); }
static void jump(kerf_picture *picture, kerf_pictured *item) { item->jumped = picture->journal.serial; }

static void change_each(const applying *on, const char *key, change *apply) {
    kerf_ids ids = ids_of(on->sample, key);
    for (size_t i = 0; i < ids.count; i++) {
        kerf_pictured *item = kerf_picture_find(on->picture, ids.items[i]);
        if (item) apply(on->picture, item);
    }
}

kerf_status kerf_sample_apply(kerf_sample *sample, kerf_picture *picture, kerf_library *library,
                              const kerf_track_source *source, kerf_error *error) {
    const applying on = {sample, picture, library, source, error};
    picture->time = sample->time;
    picture->sightings++;
    if (sample->whole) sample->described_bytes = 0;
    change_each(&on, "gone", kerf_picture_remove);
    for (unsigned kind = 0; kind < KERF_PICTURED_KIND_COUNT; kind++) {
        kerf_value descriptions = descriptions_of(sample, kind);
        for (size_t i = 0; i < descriptions.count; i++) KERF_TRY(describe(&on, kind, &descriptions.items[i]));
        if (sample->whole) kerf_picture_sweep(picture, kind);
    }
    KERF_TRY(apply_poses(&on));
    change_each(&on, "woke", wake);
    change_each(&on, "slept", lull);
    change_each(&on, "jumped", jump);
    return KERF_OK;
}

void kerf_sample_free(kerf_sample *sample) {
    kerf_changes_free(&sample->changes);
    kerf_arena_free(&sample->arena);
    kerf_stream_free(&sample->stream);
    kerf_id_map_free(&sample->leaping);
    kerf_array_free(sample->moving);
}
