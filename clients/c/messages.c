/* The fields of replies and events, and those that states share with plain snapshots. */
#include "messages.h"

#include "base/error.h"
#include "base/memory.h"
#include "mesh.h"
#include "message_fields.h"
#include "soft_bodies.h"
#include "weapons.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HASH_DIGITS 16

const char *const kerf_client_motion_names[3] = {
    [KERF_DYNAMIC] = "dynamic", [KERF_STATIC] = "static", [KERF_KINEMATIC] = "kinematic"};

const char *const kerf_client_joint_names[KERF_JOINT_GRAB + 1] = {"ball",     "hinge", "slider", "fixed",
                                                                  "distance", "wheel", "grab"};

static const char *copy_text(kerf_message_reader *in, const kerf_value *map, const char *key) {
    const char *text = kerf_value_text(kerf_value_get(map, key));
    return text ? kerf_arena_text(in->arena, text, strlen(text)) : NULL;
}

kerf_client_welcome kerf_message_read_welcome(kerf_message_reader *in, const kerf_value *map) {
    const char *room = field_text(in, map, "room"), *role = field_text(in, map, "role");
    kerf_client_welcome welcome = {
        .client = field_integer(in, map, "client"),
        .room = kerf_arena_text(in->arena, room, strlen(room)),
        .role = kerf_arena_text(in->arena, role, strlen(role)),
        .tick = field_integer(in, map, "tick"),
        .tick_rate = (uint32_t)as_integer(in, kerf_value_get(map, "tick_rate"), UINT32_MAX, "tick_rate"),
        .simulation_version = (uint32_t)as_integer(in, kerf_value_get(map, "simulation"), UINT32_MAX, "simulation")};
    expect(in, welcome.tick_rate > 0 && welcome.tick_rate <= KERF_MAX_TICK_RATE, "tick_rate");
    welcome.resume = copy_text(in, map, "resume");
    welcome.character = copy_text(in, map, "character");
    welcome.resumed = optional_bool(in, map, "resumed");
    const kerf_value *recording = kerf_value_get(map, "recording");
    welcome.playback = recording != NULL;
    welcome.first_tick = optional_integer(in, recording, "first_tick");
    welcome.last_tick = optional_integer(in, recording, "last_tick");
    return welcome;
}

kerf_motion kerf_message_read_motion(kerf_message_reader *in, const kerf_value *map) {
    const char *name = field_text(in, map, "motion");
    for (size_t i = 0; i < KERF_COUNT_OF(kerf_client_motion_names); i++)
        if (strcmp(name, kerf_client_motion_names[i]) == 0) return (kerf_motion)i;
    expect(in, false, "motion");
    return KERF_STATIC;
}

const kerf_character_state *kerf_message_read_character(kerf_message_reader *in, const kerf_value *body) {
    const kerf_value *map = kerf_value_get(body, "character");
    if (!map) return NULL;
    kerf_character_state *character = KERF_ARENA_NEW(in->arena, kerf_character_state, 1);
    character->position = field_vec3(in, body, "position");
    character->rotation = field_quat(in, body, "rotation");
    character->velocity = field_vec3(in, map, "velocity");
    character->ground_velocity = field_vec3(in, map, "ground_velocity");
    character->ground_normal = field_vec3(in, map, "ground_normal");
    character->ground = optional_integer(in, map, "ground");
    character->grounded = field_bool(in, map, "grounded");
    character->sequence = (uint32_t)as_integer(in, kerf_value_get(map, "sequence"), 0x1p32, "sequence");
    return character;
}

static const kerf_wheel_state *read_wheel(kerf_message_reader *in, const kerf_value *map) {
    kerf_wheel_state *wheel = KERF_ARENA_ZEROED(in->arena, kerf_wheel_state, 1);
    wheel->index = (size_t)field_integer(in, map, "index");
    wheel->position = field_vec3(in, map, "position");
    wheel->rotation = field_quat(in, map, "rotation");
    wheel->radius = field_number(in, map, "radius");
    wheel->ground = optional_integer(in, map, "ground");
    wheel->slip = field_number(in, map, "slip");
    wheel->slip_angle = field_number(in, map, "slip_angle");
    if (!kerf_value_get(map, "load")) return wheel; /* of a snapshot */
    wheel->compression = field_number(in, map, "compression");
    wheel->steer_angle = field_number(in, map, "steer_angle");
    wheel->spin = field_number(in, map, "spin");
    wheel->point = field_vec3(in, map, "point");
    wheel->normal = field_vec3(in, map, "normal");
    wheel->load = field_number(in, map, "load");
    return wheel;
}

const kerf_client_vehicle *kerf_message_read_vehicle(kerf_message_reader *in, const kerf_value *body) {
    const kerf_value *map = kerf_value_get(body, "vehicle");
    if (!map) return NULL;
    kerf_value list = field_list(in, map, "wheels");
    const kerf_wheel_state **wheels = KERF_ARENA_NEW(in->arena, const kerf_wheel_state *, list.count);
    for (size_t i = 0; i < list.count && !in->fault; i++) wheels[i] = read_wheel(in, &list.items[i]);
    kerf_client_vehicle *vehicle = KERF_ARENA_NEW(in->arena, kerf_client_vehicle, 1);
    vehicle->wheels = wheels;
    vehicle->state.wheel_count = list.count;
    vehicle->state.speed = field_number(in, map, "speed");
    vehicle->state.engine_speed = field_number(in, map, "engine_speed");
    vehicle->state.gear = (int)real_clamp(field_number(in, map, "gear"), INT_MIN, INT_MAX);
    vehicle->state.steer_angle = field_number(in, map, "steer_angle");
    return vehicle;
}

/* NULL for a type that only a later server knows. */
static const kerf_joint_state *read_joint(kerf_message_reader *in, const kerf_value *map) {
    const char *name = field_text(in, map, "type");
    size_t type = 0;
    while (type < KERF_COUNT_OF(kerf_client_joint_names) && strcmp(name, kerf_client_joint_names[type]) != 0) type++;
    if (type == KERF_COUNT_OF(kerf_client_joint_names)) return NULL;
    kerf_joint_state *joint = KERF_ARENA_ZEROED(in->arena, kerf_joint_state, 1);
    joint->id = field_integer(in, map, "id");
    joint->name = kerf_value_text(kerf_value_get(map, "name"));
    joint->type = (kerf_joint_type)type;
    joint->a = optional_integer(in, map, "a");
    joint->b = field_integer(in, map, "b");
    joint->anchor_a = field_vec3(in, map, "anchor_a");
    joint->anchor_b = field_vec3(in, map, "anchor_b");
    joint->coordinate = field_number(in, map, "coordinate");
    joint->force = field_vec3(in, map, "force");
    joint->torque = field_vec3(in, map, "torque");
    return joint;
}

static void read_joints(kerf_message_reader *in, const kerf_value *map, kerf_client_state *state) {
    kerf_value list = field_list(in, map, "joints");
    const kerf_joint_state **joints = KERF_ARENA_NEW(in->arena, const kerf_joint_state *, list.count);
    for (size_t i = 0; i < list.count && !in->fault; i++) {
        const kerf_joint_state *joint = read_joint(in, &list.items[i]);
        if (joint) joints[state->joint_count++] = joint;
    }
    state->joints = joints;
}

static const kerf_client_body_state *read_body(kerf_message_reader *in, const kerf_value *map) {
    const kerf_value *mesh = kerf_value_get(map, "mesh");
    kerf_client_body_state *body = KERF_ARENA_NEW(in->arena, kerf_client_body_state, 1);
    body->id = field_integer(in, map, "id");
    body->name = kerf_value_text(kerf_value_get(map, "name"));
    body->motion = kerf_message_read_motion(in, map);
    body->position = field_vec3(in, map, "position");
    body->rotation = field_quat(in, map, "rotation");
    body->velocity = field_vec3(in, map, "velocity");
    body->angular_velocity = field_vec3(in, map, "angular_velocity");
    body->center = field_vec3(in, map, "center");
    body->mass = field_number(in, map, "mass");
    body->volume = field_number(in, map, "volume");
    body->awake = field_bool(in, map, "awake");
    body->data = optional_json(in, map, "data");
    body->mesh = mesh ? kerf_message_read_mesh(in, mesh) : NULL;
    body->sensor = optional_bool(in, map, "sensor");
    body->character = kerf_message_read_character(in, map);
    body->vehicle = kerf_message_read_vehicle(in, map);
    return body;
}

static const kerf_client_state *read_state(kerf_message_reader *in, const kerf_value *map) {
    const char *hash = field_text(in, map, "hash");
    expect(in, strspn(hash, "0123456789abcdef") == HASH_DIGITS && !hash[HASH_DIGITS], "hash");
    kerf_value list = field_list(in, map, "bodies");
    const kerf_client_body_state **bodies = KERF_ARENA_NEW(in->arena, const kerf_client_body_state *, list.count);
    for (size_t i = 0; i < list.count && !in->fault; i++) bodies[i] = read_body(in, &list.items[i]);
    kerf_client_state *state = KERF_ARENA_NEW(in->arena, kerf_client_state, 1);
    *state = (kerf_client_state){.hash = strtoull(hash, NULL, 16), .bodies = bodies, .body_count = list.count};
    read_joints(in, map, state);
    state->projectiles = kerf_message_read_projectiles(in, map, &state->projectile_count);
    kerf_message_read_soft_bodies(in, map, state);
    return state;
}

static void read_sections(kerf_message_reader *in, const kerf_value *map, kerf_client_event *event) {
    kerf_value list = field_list(in, map, "sections");
    kerf_section *sections = KERF_ARENA_NEW(in->arena, kerf_section, list.count);
    for (size_t i = 0; i < list.count; i++) {
        kerf_value names = field_list(in, &list.items[i], "parts");
        const char **parts = KERF_ARENA_NEW(in->arena, const char *, names.count);
        sections[i] = (kerf_section){.parts = parts};
        sections[i].bodies = field_ids(in, &list.items[i], "bodies", &sections[i].body_count);
        for (size_t k = 0; k < names.count; k++) {
            const char *name = kerf_value_text(&names.items[k]);
            if (name) parts[sections[i].part_count++] = name;
        }
    }
    event->sections = sections;
    event->section_count = list.count;
}

static const kerf_client_event *read_event(kerf_message_reader *in, const kerf_value *map) {
    kerf_client_event *event = KERF_ARENA_NEW(in->arena, kerf_client_event, 1);
    event->name = field_text(in, map, "event");
    /* An event of a later server may use these keys in its own way, and must not end the connection. */
    kerf_message_reader lenient = {.arena = in->arena};
    event->body = field_integer(&lenient, map, kerf_value_get(map, "body") ? "body" : "id");
    event->reason = kerf_value_text(kerf_value_get(map, "reason"));
    event->pieces = field_ids(strcmp(event->name, "cut") == 0 ? in : &lenient, map, "pieces", &event->piece_count);
    event->other = field_integer(&lenient, map, "other");
    event->cutter = field_integer(&lenient, map, "cutter");
    event->sensor = field_integer(&lenient, map, "sensor");
    event->joint = field_integer(&lenient, map, "joint");
    event->point = field_vec3(&lenient, map, "point");
    event->normal = field_vec3(&lenient, map, "normal");
    event->impulse = field_number(&lenient, map, "impulse");
    event->part = kerf_value_text(kerf_value_get(map, "part"));
    event->kind = kerf_value_text(kerf_value_get(map, "kind"));
    read_sections(&lenient, map, event);
    kerf_message_read_shot(in->arena, map, event);
    return event;
}

static void read_ok(kerf_message_reader *in, const kerf_value *map, kerf_client_message *message) {
    message->id = optional_integer(in, map, "id");
    message->unrecorded = optional_bool(in, map, "unrecorded");
    message->warning = kerf_value_text(kerf_value_get(map, "warning"));
    kerf_value list = field_list(in, map, "hits");
    const kerf_query_hit **hits = KERF_ARENA_NEW(in->arena, const kerf_query_hit *, list.count);
    for (size_t i = 0; i < list.count && !in->fault; i++) {
        const kerf_value *item = &list.items[i];
        kerf_query_hit *hit = KERF_ARENA_NEW(in->arena, kerf_query_hit, 1);
        hit->body = field_integer(in, item, "body");
        hit->part = kerf_value_text(kerf_value_get(item, "part"));
        hit->point = field_vec3(in, item, "point");
        hit->normal = field_vec3(in, item, "normal");
        hit->distance = field_number(in, item, "distance");
        hit->depth = field_number(in, item, "depth");
        hits[message->hit_count++] = hit;
    }
    message->hits = hits;
    kerf_message_read_forecast(in, map, message);
}

static const kerf_error *read_error(kerf_message_reader *in, const kerf_value *map, const char *code) {
    /* The statuses that tell of this side's connection are never the server's to give. */
    static const kerf_status statuses[] = {KERF_INVALID,   KERF_NOT_FOUND,    KERF_CONFLICT,
                                           KERF_TOO_LARGE, KERF_UNSUPPORTED,  KERF_UNAUTHORIZED,
                                           KERF_FORBIDDEN, KERF_RATE_LIMITED, KERF_UNAVAILABLE};
    kerf_status status = KERF_REFUSED;
    for (size_t i = 0; i < KERF_COUNT_OF(statuses); i++)
        if (strcmp(code, kerf_status_name(statuses[i])) == 0) status = statuses[i];
    kerf_error *error = KERF_ARENA_NEW(in->arena, kerf_error, 1);
    const char *place = kerf_value_text(kerf_value_get(map, "place"));
    kerf_error_set(error, status, place ? place : "", "%s", field_text(in, map, "message"));
    return error;
}

bool kerf_message_read(kerf_message_reader *in, const char *type, const kerf_value *map, kerf_client_message *message) {
    static const char *const types[] = {[KERF_CLIENT_OK] = "ok",
                                        [KERF_CLIENT_ERROR] = "error",
                                        [KERF_CLIENT_STATE] = "state",
                                        [KERF_CLIENT_EVENT] = "event",
                                        [KERF_CLIENT_SNAPSHOT] = "snapshot"};
    size_t index = 0;
    while (index < KERF_COUNT_OF(types) && strcmp(type, types[index]) != 0) index++;
    if (index == KERF_COUNT_OF(types)) return false;

    *message = (kerf_client_message){.type = (kerf_client_message_type)index,
                                     .request = optional_integer(in, map, "req"),
                                     .tick = optional_integer(in, map, "tick"),
                                     .time_scale = kerf_value_number(kerf_value_get(map, "time_scale"), 1)};
    switch (message->type) {
    case KERF_CLIENT_OK: read_ok(in, map, message); break;
    case KERF_CLIENT_ERROR:
        message->code = field_text(in, map, "code");
        message->error = read_error(in, map, message->code);
        break;
    case KERF_CLIENT_STATE: message->state = read_state(in, map); break;
    case KERF_CLIENT_EVENT: message->event = read_event(in, map); break;
    case KERF_CLIENT_SNAPSHOT: /* the mirror reads the rest */
        message->jumped = optional_bool(in, map, "jumped");
        message->skipped = kerf_value_get(map, "missed") != NULL;
        message->missed_events = optional_integer(in, kerf_value_get(map, "missed"), "events");
        break;
    default: break;
    }
    return true;
}
