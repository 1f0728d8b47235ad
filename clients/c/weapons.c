/* Shots, explosions and forecasts, and the projectiles that the server tells of. */
#include "weapons.h"

#include "base/error.h"
#include "client.h"
#include "fields.h"
#include "message_fields.h"

/* ---- Requests ---- */

kerf_client_fire_def kerf_client_fire_def_default(void) { return (kerf_client_fire_def){0}; }

static kerf_status check_shot(const kerf_client_fire_def *def, kerf_error *error) {
    if (!def->weapon) return kerf_fail(error, KERF_INVALID, "weapon", "is required");
    if (def->ignore_count && !def->ignore)
        return kerf_fail(error, KERF_INVALID, "ignore", "counts bodies, but points to none");
    return KERF_OK;
}

static kerf_writer open_shot(kerf_client *client, const char *type, const kerf_client_fire_def *def) {
    kerf_writer writer = kerf_client_open_request(client, type);
    kerf_put_text(kerf_key(&writer, "weapon"), def->weapon);
    kerf_put_vec3(kerf_key(&writer, "origin"), def->origin);
    if (def->direction) kerf_put_vec3(kerf_key(&writer, "direction"), *def->direction);
    if (def->at) kerf_put_vec3(kerf_key(&writer, "at"), *def->at);
    kerf_put_target(&writer, "target", def->target);
    if (def->arc == KERF_ARC_HIGH) kerf_put_text(kerf_key(&writer, "arc"), "high");
    kerf_put_number_unless(&writer, "speed", def->speed, 0);
    kerf_put_vec3_unless_zero(&writer, "velocity", def->velocity);
    kerf_put_target(&writer, "shooter", def->shooter);
    if (!def->ignore_count) return writer;
    kerf_open_list(kerf_key(&writer, "ignore"));
    for (const kerf_client_target *body = def->ignore; body < def->ignore + def->ignore_count; body++) {
        if (body->name)
            kerf_put_text(&writer, body->name);
        else
            kerf_put_integer(&writer, body->id);
    }
    kerf_close(&writer);
    return writer;
}

kerf_status kerf_client_fire(kerf_client *client, const kerf_client_fire_def *def, kerf_request_id *request,
                             kerf_error *error) {
    KERF_TRY(check_shot(def, error));
    kerf_writer writer = open_shot(client, "fire", def);
    if (def->seen_tick) kerf_put_integer(kerf_key(&writer, "seen_tick"), *def->seen_tick);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_arc(kerf_client *client, const kerf_client_fire_def *def, uint32_t point_count,
                            kerf_request_id *request, kerf_error *error) {
    KERF_TRY(check_shot(def, error));
    kerf_writer writer = open_shot(client, "arc", def);
    kerf_put_integer(kerf_key(&writer, "points"), point_count);
    return kerf_client_send_request(client, &writer, request, error);
}

void kerf_put_blast(kerf_writer *writer, const kerf_blast *blast) {
    kerf_put_number(kerf_key(writer, "radius"), blast->radius);
    kerf_put_number(kerf_key(writer, "impulse"), blast->impulse);
    if (!blast->cloud.rises) return;
    kerf_put_bool(kerf_key(writer, "cloud"), true);
    kerf_open_map(kerf_key(writer, "cloud_size"));
    kerf_put_number_unless(writer, "height", blast->cloud.height, 0);
    kerf_put_number_unless(writer, "radius", blast->cloud.radius, 0);
    kerf_put_number_unless(writer, "duration", blast->cloud.duration, 0);
    kerf_close(writer);
}

kerf_status kerf_client_explode(kerf_client *client, kerf_vec3 position, const kerf_blast *blast,
                                kerf_request_id *request, kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "explode");
    kerf_put_vec3(kerf_key(&writer, "position"), position);
    kerf_put_blast(&writer, blast);
    return kerf_client_send_request(client, &writer, request, error);
}

/* ---- Messages ---- */

const kerf_projectile *const *kerf_message_read_projectiles(kerf_message_reader *in, const kerf_value *map,
                                                            size_t *count) {
    kerf_value list = field_list(in, map, "projectiles");
    const kerf_projectile **projectiles = KERF_ARENA_NEW(in->arena, const kerf_projectile *, list.count);
    for (*count = 0; *count < list.count && !in->fault; ++*count) {
        const kerf_value *item = &list.items[*count];
        kerf_projectile *projectile = KERF_ARENA_NEW(in->arena, kerf_projectile, 1);
        projectile->id = field_integer(in, item, "id");
        projectile->weapon = field_text(in, item, "weapon");
        projectile->shooter = optional_integer(in, item, "shooter");
        projectile->position = field_vec3(in, item, "position");
        projectile->velocity = field_vec3(in, item, "velocity");
        projectiles[*count] = projectile;
    }
    return projectiles;
}

/* NULL unless it is whole, and one that can be drawn. */
static const kerf_cloud *read_cloud(kerf_arena *arena, const kerf_value *map) {
    kerf_message_reader in = {.arena = arena};
    kerf_cloud *cloud = KERF_ARENA_NEW(arena, kerf_cloud, 1);
    cloud->position = field_vec3(&in, map, "position");
    cloud->up = field_vec3(&in, map, "up");
    cloud->drift = field_vec3(&in, map, "drift");
    cloud->height = field_number(&in, map, "height");
    cloud->radius = field_number(&in, map, "radius");
    cloud->duration = field_number(&in, map, "duration");
    cloud->seed = (uint32_t)as_integer(&in, kerf_value_get(map, "seed"), 0x1p32, "seed");
    return !in.fault && cloud->radius > 0 && cloud->duration > 0 ? cloud : NULL;
}

void kerf_message_read_shot(kerf_arena *arena, const kerf_value *map, kerf_client_event *event) {
    kerf_message_reader lenient = {.arena = arena};
    const kerf_value *cloud = kerf_value_get(map, "cloud");
    if (kerf_value_get(map, "origin")) event->point = field_vec3(&lenient, map, "origin");
    if (kerf_value_get(map, "position")) event->point = field_vec3(&lenient, map, "position");
    event->projectile = field_integer(&lenient, map, "projectile");
    event->shooter = field_integer(&lenient, map, "shooter");
    event->weapon = kerf_value_text(kerf_value_get(map, "weapon"));
    event->velocity = field_vec3(&lenient, map, "velocity");
    event->radius = field_number(&lenient, map, "radius");
    event->exposure = field_number(&lenient, map, "exposure");
    event->seed = (uint32_t)as_integer(&lenient, kerf_value_get(map, "seed"), 0x1p32, "seed");
    event->cloud = cloud ? read_cloud(arena, cloud) : NULL;
}

void kerf_message_read_forecast(kerf_message_reader *in, const kerf_value *map, kerf_client_message *message) {
    if (!kerf_value_get(map, "in_time")) return;
    kerf_forecast *forecast = KERF_ARENA_NEW(in->arena, kerf_forecast, 1);
    forecast->direction = field_vec3(in, map, "direction");
    forecast->time = field_number(in, map, "time");
    forecast->clear = field_bool(in, map, "clear");
    forecast->in_time = field_bool(in, map, "in_time");
    forecast->body = optional_integer(in, map, "body");
    forecast->point = field_vec3(in, map, "point");
    forecast->normal = field_vec3(in, map, "normal");
    forecast->hit_time = field_number(in, map, "hit_time");
    kerf_value list = field_list(in, map, "points");
    kerf_vec3 *points = KERF_ARENA_NEW(in->arena, kerf_vec3, list.count);
    for (size_t i = 0; i < list.count; i++) points[i] = as_vec3(in, &list.items[i], "points");
    message->forecast = forecast;
    message->arc = points;
    message->arc_count = list.count;
}

/* ---- The mirror ---- */
