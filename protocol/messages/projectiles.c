#include "messages/projectiles.h"

#include "base/error.h"
#include "messages/reply.h"
#include "scene/command.h"
#include "wire/frames.h"

#define PROJECTILE(kind, ...) KERF_MEMBER_ROW(kind, kerf_projectile, __VA_ARGS__)

static const kerf_field projectile_fields[] = {
    PROJECTILE(U64, id, "No body has the same"),
    PROJECTILE(TEXT, weapon, "Its name"),
    PROJECTILE(U64, shooter, "As in the `fire`", .presence = KERF_OPTIONAL),
    PROJECTILE(VECTOR, position, "Of its centre"),
    PROJECTILE(VECTOR, velocity, "m/s"),
};

const kerf_schema kerf_projectile_schema = {.name = "projectile", KERF_FIELDS(projectile_fields)};

void kerf_put_projectiles(kerf_writer *writer, const kerf_world *world, size_t max_bytes) {
    size_t count = kerf_projectile_count(world), start = writer->out->count, done = 0;
    kerf_projectile *projectiles = count ? kerf_reallocate(NULL, count, sizeof *projectiles) : NULL;
    if (count) kerf_projectile_list(world, projectiles);
    kerf_open_list(kerf_key(writer, "projectiles"));
    for (; done < count && writer->out->count - start <= max_bytes; done++)
        kerf_put_object(writer, &kerf_projectile_schema, &projectiles[done]);
    kerf_close(writer);
    if (done < count) kerf_put_integer(kerf_key(writer, "more_projectiles"), count - done);
    free(projectiles);
}

/* ---- The arc ---- */

static const kerf_field arc_fields[] = {
    KERF_FIRE_ROWS(kerf_arc_query, fire, target),
    KERF_ROW("points", U32, kerf_arc_query, point_count, "How many points of the arc to give", .fallback = {32},
             .high = KERF_MAX_ARC_POINTS),
};

static kerf_status check_arc(const void *object, kerf_error *error) {
    const kerf_arc_query *query = object;
    return kerf_fire_spec_check(&query->fire, query->target, error);
}

static const kerf_schema arc_variants[] = {
    {"arc", "foretells a shot without firing it. It is refused as that `fire` would be.", KERF_FIELDS(arc_fields),
     .check = check_arc},
};

const kerf_schema kerf_arc_query_schema = {
    .name = "arc", .size = sizeof(kerf_arc_query), KERF_VARIANTS(arc_variants), .sibling = &kerf_command_schema};

typedef struct answer {
    kerf_forecast forecast;
    kerf_vec3 *points;
    size_t point_count;
} answer;

#define FORECAST(kind, member, ...) KERF_ROW(#member, kind, answer, forecast.member, __VA_ARGS__)

static const kerf_field forecast_fields[] = {
    FORECAST(VECTOR, direction, "To fire in, of unit length"),
    FORECAST(NUMBER, time,
             "Seconds until it reaches its goal or, for a `direction`, until it first hits or its life ends"),
    FORECAST(BOOL, clear, "Nothing is in the way before the goal; for a `direction`, it hits nothing"),
    FORECAST(BOOL, in_time, "`time` is before its fuse or its lifetime ends"),
    FORECAST(U64, body, "What it hits first, up to its goal, if anything", .presence = KERF_OPTIONAL),
    FORECAST(VECTOR, point, "Where it does, or else where the arc ends"),
    FORECAST(VECTOR, normal, "Out of that body, or zeros"),
    FORECAST(NUMBER, hit_time, "Seconds until that hit, or 0"),
    KERF_COUNTED_ROW("points", POINTS, answer, points, point_count, "The arc, at even times from 0 to `time`"),
};

const kerf_schema kerf_forecast_schema = {.name = "forecast", KERF_FIELDS(forecast_fields)};

kerf_status kerf_write_forecast(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_arc_query *query,
                                const kerf_world *world, kerf_error *error) {
    kerf_id ignored[KERF_MAX_SPARED];
    kerf_fire_def def;
    KERF_TRY(kerf_fire_spec_resolve(&query->fire, query->target, world, ignored, &def, error));
    answer found = {.points = KERF_NEW(kerf_vec3, query->point_count), .point_count = query->point_count};
    kerf_status status = kerf_world_forecast(world, &def, &found.forecast, found.points, found.point_count, error);
    if (status == KERF_OK) {
        kerf_writer writer = kerf_reply_open(out, format, kerf_ok_schema.name, req);
        kerf_put_fields(&writer, &kerf_ok_schema, &(kerf_ok){.tick = kerf_world_tick(world)});
        kerf_put_fields(&writer, &kerf_forecast_schema, &found);
        kerf_message_close(&writer);
    }
    free(found.points);
    return status;
}
