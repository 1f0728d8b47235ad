#include "comparison/track_audit.h"

#include "base/error.h"
#include "broadcast/roll_call.h"
#include "comparison/states.h"
#include "messages/event.h"

#include <inttypes.h>
#include <string.h>

#define ROUNDING 1e-6 /* of a mass or a volume */

enum { FRAME_BYTES = 4 };

typedef struct look {
    kerf_track_reader *reader;
    kerf_likenesses *likenesses;
    const kerf_world *world;
    bool first; /* of the ticks in a row */
    kerf_arena arena;
    kerf_error *error;
} look;

static kerf_status differs(const look *on, const char *field, const char *owner, uint64_t number) {
    return kerf_fail(on->error, KERF_CONFLICT, "",
                     "the track differs from the replay at tick %" PRIu64 ", in the %s of %s %" PRIu64,
                     kerf_world_tick(on->world), field, owner, number);
}

static kerf_status compare_count(const look *on, const char *list, size_t shown, size_t count) {
    if (shown == count) return KERF_OK;
    return kerf_fail(on->error, KERF_CONFLICT, "",
                     "the track differs from the replay at tick %" PRIu64 ": it has %zu %s, and not %zu",
                     kerf_world_tick(on->world), shown, list, count);
}

static kerf_status compare_census(const look *on, unsigned kind, size_t count) {
    return compare_count(on, kerf_pictured_lists[kind], on->reader->picture.by_id[kind].count, count);
}

static const kerf_pictured *shown_as(const look *on, unsigned kind, kerf_id id) {
    return kerf_id_map_get(&on->reader->picture.by_id[kind], id);
}

static bool is_near(kerf_vec3 a, kerf_vec3 b) { return vec3_distance(a, b) <= KERF_TRACK_DISTANCE; }
static bool is_about(double a, double b) { return fabs(a - b) <= ROUNDING * fabs(b); }

/* A name can only change with the description. */
static bool is_named(look *on, const kerf_pictured *item, const char *name) {
    if (!on->first && item->listed.description.serial != on->reader->picture.journal.serial) return true;
    kerf_arena_reset(&on->arena);
    kerf_value description = kerf_pictured_description(item, &on->arena);
    const char *shown = kerf_value_text(kerf_value_get(&description, "name"));
    return strcmp(shown ? shown : "", name ? name : "") == 0;
}

/* ---- Entities: each of these gives the first field that differs, or NULL ---- */

static const char *fault_of_body(look *on, const kerf_body_state *body) {
    const kerf_pictured *item = shown_as(on, KERF_ENTITY_BODY, body->id);
    if (!item) return "existence";
    if (!is_named(on, item, body->name)) return "name";
    if (!is_about(item->mass, body->mass)) return "mass";
    if (!is_about(kerf_asset_volume(item->listed.shape), body->volume)) return "volume";
    const char *fault = kerf_fault_of_looks(on->likenesses, item, body);
    if (fault || !on->reader->sampled) return fault;
    if (!is_near(item->listed.entity.position, body->position)) return "position";
    double alike = fabs(quat_dot(item->listed.entity.rotation, body->rotation));
    return alike >= 1 - KERF_TRACK_ANGLE * KERF_TRACK_ANGLE / 8 ? NULL : "rotation";
}

static const char *fault_of_soft_body(look *on, const kerf_soft_body_state *body) {
    const kerf_pictured *item = shown_as(on, KERF_ENTITY_SOFT_BODY, body->id);
    if (!item) return "existence";
    if (!is_named(on, item, body->name)) return "name";
    const char *fault = kerf_fault_of_soft_looks(on->likenesses, item, body);
    if (fault || !on->reader->sampled) return fault;
    if (item->listed.entity.particle_count != body->particle_count) return "positions";
    kerf_arena_reset(&on->arena);
    kerf_vec3 *particles = KERF_ARENA_NEW(&on->arena, kerf_vec3, body->particle_count);
    kerf_soft_body_particles(on->world, body->id, particles, NULL);
    for (size_t i = 0; i < body->particle_count; i++)
        if (!is_near(item->listed.entity.particles[i], particles[i])) return "positions";
    return NULL;
}

static kerf_status compare_bodies(look *on) {
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(on->world, &cursor, &body);) {
        const char *field = fault_of_body(on, &body);
        if (field) return differs(on, field, "body", body.id);
    }
    return compare_census(on, KERF_ENTITY_BODY, kerf_body_count(on->world));
}

static kerf_status compare_soft_bodies(look *on) {
    kerf_soft_body_state body;
    for (size_t cursor = 0; kerf_soft_body_next(on->world, &cursor, &body);) {
        const char *field = fault_of_soft_body(on, &body);
        if (field) return differs(on, field, "soft body", body.id);
    }
    return compare_census(on, KERF_ENTITY_SOFT_BODY, kerf_soft_body_count(on->world));
}

static kerf_status compare_joints(const look *on) {
    size_t count = 0;
    kerf_joint_state joint;
    for (size_t cursor = 0; kerf_show_next_joint(on->world, &cursor, &joint); count++)
        if (!shown_as(on, KERF_PICTURED_JOINT, joint.id)) return differs(on, "existence", "joint", joint.id);
    return compare_census(on, KERF_PICTURED_JOINT, count);
}

static kerf_status compare_projectiles(look *on) {
    size_t count = kerf_projectile_count(on->world);
    kerf_projectile *projectiles = KERF_ARENA_NEW(&on->arena, kerf_projectile, count + 1);
    if (count) kerf_projectile_list(on->world, projectiles);
    for (size_t i = 0; i < count; i++) {
        const kerf_pictured *item = shown_as(on, KERF_ENTITY_PROJECTILE, projectiles[i].id);
        if (!item || !is_near(item->listed.entity.position, projectiles[i].position))
            return differs(on, item ? "position" : "existence", "projectile", projectiles[i].id);
    }
    return compare_census(on, KERF_ENTITY_PROJECTILE, count);
}

/* ---- Events ---- */

/* Only the keys that both have count, since a release may add some without changing the simulation. */
static const char *fault_of_event(look *on, const kerf_value *shown, kerf_event event) {
    if (!kerf_value_get(shown, "event")) return "event";
    kerf_bytes message = {0};
    kerf_write_event(&message, KERF_FORMAT_MSGPACK, event);
    kerf_arena_reset(&on->arena);
    kerf_value truth =
        kerf_unpack(&(kerf_bytes){message.items + FRAME_BYTES, message.count - FRAME_BYTES, 0}, &on->arena);
    kerf_array_free(message);
    for (size_t i = 0; truth.kind == KERF_VALUE_MAP && i < truth.count; i++) {
        const kerf_value *value = kerf_value_get(shown, truth.members[i].key);
        if (value && !kerf_values_are_equal(value, &truth.members[i].value)) return truth.members[i].key;
    }
    return NULL;
}

static kerf_status compare_events(look *on) {
    const kerf_value *shown = &on->reader->events;
    size_t count = kerf_event_count(on->world);
    KERF_TRY(compare_count(on, "events", shown->count, count));
    for (size_t i = 0; i < count; i++) {
        const char *field = fault_of_event(on, &shown->items[i], kerf_event_at(on->world, i));
        if (field) return differs(on, field, "its event", i + 1);
    }
    return KERF_OK;
}

/* ---- A tick ---- */

static kerf_status compare(look *on) {
    KERF_TRY(compare_bodies(on));
    KERF_TRY(compare_soft_bodies(on));
    KERF_TRY(compare_joints(on));
    if (on->reader->sampled) KERF_TRY(compare_projectiles(on));
    return on->first ? KERF_OK : compare_events(on); /* a keyframe has no events */
}

/* Fails with KERF_NOT_FOUND where the track has nothing. */
static kerf_status reach(kerf_track_audit *audit, kerf_recording *recording, uint64_t tick, kerf_error *error) {
    kerf_track_reader *reader = &audit->reader;
    if (!audit->opened) {
        audit->opened = true;
        KERF_TRY(kerf_track_open_at(reader, recording, tick, error));
    } else if (tick <= reader->source.last_tick) {
        KERF_TRY(kerf_track_advance(reader, error));
    }
    return tick > reader->source.last_tick || kerf_track_is_in_a_gap(reader) ? KERF_NOT_FOUND : KERF_OK;
}

kerf_status kerf_track_audit_tick(kerf_track_audit *audit, kerf_recording *recording, const kerf_world *world,
                                  kerf_error *error) {
    uint64_t tick = kerf_world_tick(world);
    look on = {.reader = &audit->reader,
               .likenesses = &audit->likenesses,
               .world = world,
               .first = !audit->opened,
               .error = error};
    kerf_status status = reach(audit, recording, tick, error);
    if (status == KERF_NOT_FOUND) {
        if (!audit->untracked++) audit->first_untracked = tick;
        return KERF_OK;
    }
    KERF_TRY(status);
    /* Where two segments meet, the track may show the world of either. */
    if (tick > recording->first_tick &&
        kerf_chunk_find(&recording->chunks, KERF_CHUNK_SEGMENT, tick).before.key == tick)
        return KERF_OK;
    status = compare(&on);
    kerf_arena_free(&on.arena);
    return status;
}

void kerf_track_audit_free(kerf_track_audit *audit) {
    kerf_track_close(&audit->reader);
    kerf_id_map_free(&audit->likenesses);
}
