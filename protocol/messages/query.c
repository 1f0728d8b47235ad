#include "messages/query.h"

#include "base/error.h"
#include "messages/reply.h"
#include "scene/command.h"
#include "wire/frames.h"

#include <float.h>

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_query, __VA_ARGS__)
#define SHAPE_ROWS(where)                                                                                              \
    ROW("shape", OBJECT, shape, "Any but a heightfield", .presence = KERF_REQUIRED, .schema = &kerf_shape_schema),     \
        KERF_POSITION_ROW(kerf_query, def.position, where),                                                            \
        ROW("rotation", ROTATION, def.rotation, "Of the shape", .fallback = {0, 0, 0, 1})
#define PATH_ROWS                                                                                                      \
    ROW("direction", DIRECTION, def.direction, "Of any length", .presence = KERF_REQUIRED),                            \
        ROW("max_distance", NUMBER, def.max_distance, "Metres", .fallback = {KERF_MAX_QUERY_DISTANCE},                 \
            .high = DBL_MAX)

static const kerf_field raycast[] = {
    ROW("origin", VECTOR, def.position, "In the world", .presence = KERF_REQUIRED, .high = KERF_MAX_COORDINATE),
    PATH_ROWS,
};

static const kerf_field sweep[] = {SHAPE_ROWS("Where the shape starts"), PATH_ROWS};
static const kerf_field overlap[] = {SHAPE_ROWS("Of the shape")};

static const kerf_schema queries[] = {
    [KERF_QUERY_RAYCAST] = {"raycast", "finds the bodies along a ray.", KERF_FIELDS(raycast)},
    [KERF_QUERY_SWEEP] = {"sweep", "finds those in the way of a shape that moves without turning.", KERF_FIELDS(sweep)},
    [KERF_QUERY_OVERLAP] = {"overlap", "finds those that a shape overlaps, deepest first.", KERF_FIELDS(overlap)},
};

static const kerf_field common[] = {
    ROW("layers", U32, def.filter.layers, "Only bodies in one of these are found", .fallback = {UINT32_MAX},
        .high = UINT32_MAX),
    ROW("ignore", TARGET, ignore, "A body to leave out, if it is there", .presence = KERF_OPTIONAL),
    ROW("sensors", BOOL, def.filter.sensors, "Whether sensors are found too"),
    ROW("max_hits", U32, max_hits, "Only the nearest so many are given; fewer are faster", .fallback = {1024}, .low = 1,
        .high = KERF_MAX_QUERY_HITS),
};

const kerf_schema kerf_query_schema = {.name = "query",
                                       .size = sizeof(kerf_query),
                                       KERF_FIELDS(common),
                                       KERF_VARIANTS(queries),
                                       .sibling = &kerf_arc_query_schema};

#define HIT(kind, ...) KERF_MEMBER_ROW(kind, kerf_query_hit, __VA_ARGS__)

static const kerf_field hit_fields[] = {
    HIT(U64, body, "The body that was found"),
    HIT(TEXT, part, "The name of the compound's part, if it has one", .presence = KERF_OPTIONAL),
    HIT(VECTOR, point, "On the body, in the world"),
    HIT(VECTOR, normal, "Out of the body, of unit length"),
    HIT(NUMBER, distance, "Metres travelled; 0 for what overlaps from the start"),
    HIT(NUMBER, depth, "Metres by which a shape overlaps from the start"),
};

const kerf_schema kerf_hit_schema = {.name = "hit", KERF_FIELDS(hit_fields)};

static bool has_shape(const kerf_query *query) {
    return query->type == KERF_QUERY_SWEEP || query->type == KERF_QUERY_OVERLAP;
}

kerf_status kerf_query_prepare(kerf_query *query, const kerf_loader *loader, kerf_document *document,
                               kerf_error *error) {
    if (!has_shape(query)) return KERF_OK;
    kerf_status status = kerf_shape_build(&query->shape, false, loader, document, &query->def.shape, error);
    return kerf_document_within(document, 0, status, error, "shape");
}

bool kerf_query_is_slow(const kerf_query *query) { return has_shape(query) && !kerf_shape_is_primitive(&query->shape); }

static kerf_status find_hits(const kerf_query *query, const kerf_world *world, kerf_query_hit *hits, size_t *count,
                             kerf_error *error) {
    kerf_sweep_def def = query->def;
    def.filter.ignore = query->ignore.name ? kerf_body_find(world, query->ignore.name) : query->ignore.id;
    if (query->type == KERF_QUERY_RAYCAST) {
        kerf_ray_def ray = {
            .origin = def.position, .direction = def.direction, .max_distance = def.max_distance, .filter = def.filter};
        return kerf_world_raycast(world, &ray, hits, query->max_hits, count, error);
    }
    if (query->type == KERF_QUERY_SWEEP) return kerf_world_sweep(world, &def, hits, query->max_hits, count, error);
    kerf_overlap_def place = {
        .shape = def.shape, .position = def.position, .rotation = def.rotation, .filter = def.filter};
    return kerf_world_overlap(world, &place, hits, query->max_hits, count, error);
}

kerf_status kerf_write_hits(kerf_bytes *out, kerf_format format, const kerf_value *req, const kerf_query *query,
                            const kerf_world *world, kerf_error *error) {
    if (query->type == KERF_QUERY_ARC) return kerf_write_forecast(out, format, req, &query->arc, world, error);
    kerf_query_hit *hits = kerf_reallocate(NULL, query->max_hits, sizeof *hits);
    size_t count = 0;
    kerf_status status = find_hits(query, world, hits, &count, error);
    if (status == KERF_OK) {
        kerf_writer writer = kerf_reply_open(out, format, kerf_ok_schema.name, req);
        kerf_put_fields(&writer, &kerf_ok_schema, &(kerf_ok){.tick = kerf_world_tick(world)});
        kerf_open_list(kerf_key(&writer, "hits"));
        for (size_t i = 0; i < count; i++) kerf_put_object(&writer, &kerf_hit_schema, &hits[i]);
        kerf_close(&writer);
        kerf_message_close(&writer);
    }
    free(hits);
    return status;
}
