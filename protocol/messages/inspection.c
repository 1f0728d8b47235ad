#include "messages/inspection.h"

#include "kerf/ballistics.h"
#include "math/angles.h"
#include "messages/reply.h"
#include "wire/frames.h"
#include "world/world.h"

#include <string.h>

enum { CIRCLE_EDGES = 24 };

typedef struct kerf_inspected_contact {
    kerf_vec3 point, normal;
    double force;
} inspected_contact;

typedef struct kerf_inspected_part {
    uint64_t body;
    const kerf_vec3 *edges;
    size_t end_count;
} inspected_part;

/* ---- The tables ---- */

static const kerf_field contact_fields[] = {
    KERF_MEMBER_ROW(VECTOR, inspected_contact, point, "In the world"),
    KERF_MEMBER_ROW(VECTOR, inspected_contact, normal, "Of unit length, out of the level or the larger body"),
    KERF_MEMBER_ROW(NUMBER, inspected_contact, force, "N along it, in the last substep in which it was awake"),
};

static const kerf_field part_fields[] = {
    KERF_MEMBER_ROW(U64, inspected_part, body, "Whose it is"),
    KERF_COUNTED_ROW("edges", POINTS, inspected_part, edges, end_count,
                     "The two ends of each in turn, in the body's frame; a round part has rings"),
};

static const kerf_field tile_fields[] = {
    KERF_MEMBER_ROW(VECTOR, kerf_inspected_tile, center, "In the world"),
    KERF_MEMBER_ROW(NUMBER, kerf_inspected_tile, size, "Metres across"),
    KERF_MEMBER_ROW(U64, kerf_inspected_tile, entities, "How many it holds"),
};

const kerf_schema kerf_inspected_contact_schema = {
    .name = "contact point", .size = sizeof(inspected_contact), KERF_FIELDS(contact_fields)};
const kerf_schema kerf_inspected_part_schema = {
    .name = "collision part", .size = sizeof(inspected_part), KERF_FIELDS(part_fields)};
const kerf_schema kerf_inspected_tile_schema = {
    .name = "tile", .size = sizeof(kerf_inspected_tile), KERF_FIELDS(tile_fields)};

#define LIST_ROW(kind, member, counter, ...)                                                                           \
    KERF_COUNTED_ROW(#member, kind, kerf_inspection, member, counter, __VA_ARGS__, .presence = KERF_OPTIONAL)

static const kerf_field inspection_fields[] = {
    KERF_MEMBER_ROW(NUMBER, kerf_inspection, tick_ms, "The mean time of the last 64 ticks, with their snapshots"),
    KERF_MEMBER_ROW(NUMBER, kerf_inspection, max_tick_ms, "Of the slowest of them"),
    KERF_MEMBER_ROW(U64, kerf_inspection, bodies, "Rigid ones in the room"),
    KERF_MEMBER_ROW(U64, kerf_inspection, awake, "Those of them that are awake"),
    KERF_COUNTED_ROW("weapons", TEXTS, kerf_inspection, weapons, weapon_count, "The names that `fire` takes"),
    LIST_ROW(LIST, contacts, contact_count, "Up to 8,192, between rigid bodies; those that are awake come first",
             .schema = &kerf_inspected_contact_schema),
    LIST_ROW(IDS, asleep, asleep_count, "The dynamic bodies that sleep"),
    LIST_ROW(LIST, parts, part_count, "In the order asked, up to 65,536 edges. A level has none",
             .schema = &kerf_inspected_part_schema),
    LIST_ROW(LIST, tiles, tile_count, "Of the client's interest; none if it has none",
             .schema = &kerf_inspected_tile_schema),
    KERF_MEMBER_ROW(BOOL, kerf_inspection, cut_short, "There, and true, if a list has reached its limit",
                    .presence = KERF_OPTIONAL),
};

const kerf_schema kerf_inspection_schema = {.name = "inspection", KERF_FIELDS(inspection_fields)};

/* ---- Contacts and sleep ---- */

bool kerf_inspect_covers(const kerf_inspect *asked, kerf_vec3 point) {
    return asked->radius == 0 || vec3_distance(point, asked->center) <= asked->radius;
}

static void add_manifold(const kerf_inspect *asked, const kerf_sphere *sight, const kerf_manifold *manifold,
                         kerf_vec3 origin, kerf_inspection *answer) {
    for (uint32_t k = 0; k < manifold->count; k++) {
        kerf_vec3 point = vec3_add(origin, kerf_manifold_point(manifold, k));
        if (manifold->forces[k] <= 0 || !kerf_inspect_covers(asked, point) || !kerf_sphere_holds(sight, point))
            continue;
        answer->cut_short |= answer->contact_count == KERF_MAX_INSPECTED_CONTACTS;
        if (answer->contact_count == KERF_MAX_INSPECTED_CONTACTS) return;
        answer->contacts[answer->contact_count++] =
            (inspected_contact){point, vec3_widen(manifold->normal), manifold->forces[k]};
    }
}

static void find_contacts(const kerf_inspect *asked, const kerf_sphere *sight, const kerf_dynamics *dynamics,
                          kerf_arena *arena, kerf_inspection *answer) {
    answer->contacts = KERF_ARENA_NEW(arena, inspected_contact, KERF_MAX_INSPECTED_CONTACTS);
    for (size_t i = 0; i < dynamics->pairs.count; i++) {
        kerf_pair *pair = &dynamics->pairs.items[i];
        for (size_t m = 0; m < pair->count; m++)
            add_manifold(asked, sight, &kerf_pair_manifolds(pair)[m], dynamics->bodies.items[pair->b].center, answer);
    }
}

static void find_sleepers(const kerf_inspect *asked, const kerf_sphere *sight, const kerf_world *world,
                          kerf_arena *arena, kerf_inspection *answer) {
    answer->asleep = KERF_ARENA_NEW(arena, uint64_t, answer->bodies + 1);
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);)
        if (body.motion == KERF_DYNAMIC && !body.awake && kerf_inspect_covers(asked, body.center) &&
            kerf_sphere_meets_body(sight, &body))
            answer->asleep[answer->asleep_count++] = body.id;
}

/* ---- Collision parts ---- */

typedef KERF_ARRAY(kerf_vec3) edge_ends;

static void add_edge(edge_ends *ends, kerf_vec3 from, kerf_vec3 to) {
    kerf_array_push(*ends, from);
    kerf_array_push(*ends, to);
}

/* From `x` towards `y`, for this many of a circle's edges. */
static void add_arc(edge_ends *ends, kerf_vec3 center, kerf_vec3 x, kerf_vec3 y, int edges) {
    kerf_vec3 from = vec3_add(center, x);
    for (int i = 1; i <= edges; i++) {
        double angle = 2 * KERF_PI * i / CIRCLE_EDGES;
        kerf_vec3 to = vec3_add_scaled(vec3_add_scaled(center, x, kerf_cos(angle)), y, kerf_sin(angle));
        add_edge(ends, from, to);
        from = to;
    }
}

static void add_round_edges(edge_ends *ends, const kerf_convex *convex) {
    bool ball = convex->kind == KERF_CONVEX_SPHERE;
    kerf_vec3 axis = ball ? vec3(0, 1, 0) : convex->axis, x = vec3_scale(vec3_perpendicular(axis), convex->radius);
    kerf_vec3 sides[] = {x, vec3_cross(axis, x)};
    for (int way = -1; way <= 1; way += 2) {
        kerf_vec3 end = vec3_add_scaled(convex->center, axis, ball ? 0 : way * convex->half_length);
        if (!ball || way > 0) add_arc(ends, end, sides[0], sides[1], CIRCLE_EDGES);
        for (int i = 0; i < 2; i++) {
            kerf_vec3 side = vec3_add_scaled(convex->center, sides[i], way);
            if (convex->kind != KERF_CONVEX_CYLINDER)
                add_arc(ends, end, sides[i], vec3_scale(axis, way * convex->radius), CIRCLE_EDGES / 2);
            if (!ball)
                add_edge(ends, vec3_add_scaled(side, axis, -convex->half_length),
                         vec3_add_scaled(side, axis, convex->half_length));
        }
    }
}

/* Two faces share each edge, and run along it in opposite ways. */
static void add_hull_edges(edge_ends *ends, const kerf_convex *convex) {
    const kerf_hull *hull = convex->hull;
    for (const kerf_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint8_t *corners = hull->corners + face->first_corner;
        for (size_t i = 0; i < face->corner_count; i++) {
            uint8_t from = corners[i], to = corners[(i + 1) % face->corner_count];
            if (from < to)
                add_edge(ends, vec3_add(convex->center, vec3_widen(hull->vertices[from])),
                         vec3_add(convex->center, vec3_widen(hull->vertices[to])));
        }
    }
}

static void *keep(kerf_arena *arena, const void *items, size_t count, size_t size) {
    return count ? memcpy(kerf_arena_allocate(arena, count, size), items, count * size) : NULL;
}

static void find_parts(const kerf_inspect *asked, const kerf_sphere *sight, const kerf_world *world, kerf_arena *arena,
                       kerf_inspection *answer) {
    KERF_ARRAY(inspected_part) parts = {0};
    edge_ends ends = {0};
    size_t edge_count = 0;
    for (const kerf_target *target = asked->parts; target < asked->parts + asked->part_count; target++) {
        kerf_body_state body;
        if (!kerf_body_get(world, target->name ? kerf_body_find(world, target->name) : target->id, &body) ||
            !kerf_sphere_meets_body(sight, &body))
            continue;
        for (size_t i = 0; i < body.shape->convex_count && edge_count <= KERF_MAX_INSPECTED_EDGES; i++) {
            const kerf_convex *convex = &body.shape->convexes[i];
            ends.count = 0;
            (convex->kind == KERF_CONVEX_HULL ? add_hull_edges : add_round_edges)(&ends, convex);
            edge_count += ends.count / 2;
            if (edge_count > KERF_MAX_INSPECTED_EDGES) break;
            kerf_array_push(
                parts, (inspected_part){body.id, keep(arena, ends.items, ends.count, sizeof *ends.items), ends.count});
        }
    }
    answer->cut_short |= edge_count > KERF_MAX_INSPECTED_EDGES;
    answer->parts = keep(arena, parts.items, parts.count, sizeof *parts.items);
    answer->part_count = parts.count;
    kerf_array_free(parts);
    kerf_array_free(ends);
}

/* ---- The whole ---- */

static void count_bodies_in_sight(const kerf_world *world, const kerf_sphere *sight, kerf_inspection *answer) {
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) {
        if (!kerf_sphere_meets_body(sight, &body)) continue;
        answer->bodies++;
        answer->awake += body.awake;
    }
}

void kerf_inspect_world(const kerf_inspect *asked, const kerf_world *world, const kerf_sphere *sight, kerf_arena *arena,
                        kerf_inspection *answer) {
    if (sight) {
        count_bodies_in_sight(world, sight, answer);
    } else {
        answer->bodies = kerf_body_count(world);
        answer->awake = world->dynamics.awake.count;
        while (kerf_weapon_at(world, answer->weapon_count)) answer->weapon_count++;
    }
    answer->weapons = KERF_ARENA_NEW(arena, const char *, answer->weapon_count);
    for (size_t i = 0; i < answer->weapon_count; i++) answer->weapons[i] = kerf_weapon_at(world, i)->name;
    if (asked->contacts) find_contacts(asked, sight, &world->dynamics, arena, answer);
    if (asked->sleep) find_sleepers(asked, sight, world, arena, answer);
    if (asked->part_count) find_parts(asked, sight, world, arena, answer);
}

void kerf_write_inspection(kerf_bytes *out, kerf_format format, const kerf_value *req, uint64_t tick,
                           const kerf_inspection *answer) {
    kerf_writer writer = kerf_reply_open(out, format, kerf_ok_schema.name, req);
    kerf_put_fields(&writer, &kerf_ok_schema, &(kerf_ok){.tick = tick});
    kerf_put_fields(&writer, &kerf_inspection_schema, answer);
    kerf_message_close(&writer);
}
