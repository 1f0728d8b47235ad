#include "comparison/looks.h"

#include "geometry/shape.h"
#include "messages/mesh.h"
#include "messages/soft_bodies.h"
#include "packed/motion.h"
#include "scene/material.h"

#define VERTEX_DISTANCE 0.00025 /* metres, as the track promises */

enum { MAX_LIKENESSES = 1 << 20 };

/* Only these keys count. A release may add others without changing the simulation, and older tracks lack those. */
static const char *const material_keys[] = {"name",     "density",      "friction", "restitution", "rolling_resistance",
                                            "hardness", "color",        "skin",     "axis",        "cap_size",
                                            "cap",      "cap_by_angle", NULL};
static const char *const group_keys[] = {"first", "count", "part", "cap", "look", "uvs_from_top", "model", NULL};
static const char *const soft_keys[] = {"type", "thickness", "triangles", "segments", "uvs", "caps", NULL};

bool kerf_values_are_equal(const kerf_value *a, const kerf_value *b) {
    if (!a || !b) return a == b;
    kerf_bytes both = {0};
    kerf_writer first = kerf_writer_start(&both, KERF_FORMAT_MSGPACK);
    kerf_put_value(&first, a);
    size_t size = both.count;
    kerf_writer second = kerf_writer_start(&both, KERF_FORMAT_MSGPACK);
    kerf_put_value(&second, b);
    bool equal = both.count == 2 * size && memcmp(both.items, both.items + size, size) == 0;
    kerf_array_free(both);
    return equal;
}

static const char *first_unlike(const kerf_value *a, const kerf_value *b, const char *const *keys) {
    while (*keys && kerf_values_are_equal(kerf_value_get(a, *keys), kerf_value_get(b, *keys))) keys++;
    return *keys;
}

/* ---- What the replay would have written ---- */

typedef struct draft {
    kerf_bytes bytes;
    kerf_writer writer;
    kerf_arena arena;
} draft;

static kerf_writer *open_draft(draft *d) {
    d->bytes.count = 0;
    d->writer = kerf_writer_start(&d->bytes, KERF_FORMAT_MSGPACK);
    kerf_open_map(&d->writer);
    return &d->writer;
}

/* The map holds until the draft is next opened. */
static kerf_value close_draft(draft *d) {
    kerf_close(&d->writer);
    return kerf_unpack(&d->bytes, &d->arena);
}

static void free_draft(draft *d) {
    kerf_array_free(d->bytes);
    kerf_arena_free(&d->arena);
}

static bool is_its_material(draft *d, const kerf_asset *shown, const kerf_material *material) {
    kerf_put_material(open_draft(d), material);
    kerf_value truth = close_draft(d), facts = kerf_unpack(&shown->stored->facts, &d->arena);
    return !first_unlike(&facts, &truth, material_keys);
}

static bool are_its_groups(draft *d, const kerf_stored *shown, kerf_painting *painting) {
    kerf_put_groups(open_draft(d), painting);
    kerf_value truth = close_draft(d), facts = kerf_unpack(&shown->facts, &d->arena);
    kerf_value own = kerf_value_list(kerf_value_get(&truth, "groups"));
    kerf_value given = kerf_value_list(kerf_value_get(&facts, "groups"));
    bool same = own.count == given.count;
    for (size_t i = 0; same && i < own.count; i++)
        same = !first_unlike(&own.items[i], &given.items[i], group_keys) &&
               !first_unlike(kerf_value_get(&own.items[i], "material"), kerf_value_get(&given.items[i], "material"),
                             material_keys);
    return same;
}

/* Places are compared in metres, since the track chooses the size of its own steps. */
static const char *fault_of_mesh(const kerf_stored *shown, const kerf_painting *painting) {
    const kerf_drawing *drawing = painting->drawing;
    if (shown->mesh.triangles.count != drawing->triangle_count) return "triangles";
    kerf_packed_mesh truth = kerf_packed_mesh_of(drawing, painting->order, shown->frame);
    double steps = (double)(UINT64_C(1) << shown->frame.precision);
    const char *fault = NULL;
    for (size_t corner = 0; corner < 3 * drawing->triangle_count && !fault; corner++) {
        size_t i = corner / 3, k = corner % 3;
        const kerf_packed_triangle *own = &truth.triangles.items[i], *given = &shown->mesh.triangles.items[i];
        const kerf_packed_vertex *vertex = &shown->mesh.vertices.items[given->corners[k]];
        kerf_vec3 place = drawing->vertices[drawing->triangles[3 * (size_t)painting->order[i] + k]];
        if (!(vec3_distance(vec3_add(shown->frame.origin, kerf_steps_vec3(vertex->at, steps)), place) <=
              VERTEX_DISTANCE))
            fault = "triangles";
        else if (memcmp(vertex->uv, truth.vertices.items[own->corners[k]].uv, sizeof vertex->uv) != 0)
            fault = "uvs";
        else if (own->source != given->source ||
                 memcmp(own->weights[k], given->weights[k], sizeof own->weights[k]) != 0)
            fault = "sources";
    }
    kerf_packed_mesh_free(&truth);
    return fault;
}

static const char *fault_of_shape(draft *d, const kerf_stored *shown, const kerf_body_state *body) {
    kerf_painting painting = kerf_paint(body->shape, &body->material);
    const char *fault = fault_of_mesh(shown, &painting);
    if (!fault && !are_its_groups(d, shown, &painting)) fault = "groups";
    kerf_painting_free(&painting);
    return fault;
}

/* ---- Once for each pair ---- */

static uint64_t digest_of_materials(const kerf_asset *shown, const kerf_material *own) {
    uint64_t digest = kerf_hash_vec3(kerf_hash_u64(0, shown->stored->key), own->axis);
    digest = kerf_hash_vec3(digest, vec3(own->density, own->friction, own->restitution));
    digest = kerf_hash_vec3(digest, vec3(own->hardness, own->rolling_resistance, own->cap_size));
    return own->appearance ? kerf_hash_bytes(digest, own->appearance, strlen(own->appearance)) : digest;
}

/* A pair that differs ends the audit, so it can be noted before it is examined. */
static bool is_new(kerf_likenesses *known, uint64_t digest) {
    if (kerf_id_map_find(known, digest | 1)) return false;
    if (known->count == MAX_LIKENESSES) kerf_id_map_free(known);
    kerf_id_map_add(known, digest | 1);
    return true;
}

const char *kerf_fault_of_looks(kerf_likenesses *known, const kerf_pictured *item, const kerf_body_state *body) {
    const kerf_stored *shape = item->listed.shape->stored;
    uint64_t digest = digest_of_materials(item->listed.material, &body->material);
    if (!is_new(known, kerf_hash_u64(kerf_hash_u64(digest, shape->key), body->shape->hash))) return NULL;
    draft d = {0};
    const char *fault =
        is_its_material(&d, item->listed.material, &body->material) ? fault_of_shape(&d, shape, body) : "material";
    free_draft(&d);
    return fault;
}

const char *kerf_fault_of_soft_looks(kerf_likenesses *known, const kerf_pictured *item,
                                     const kerf_soft_body_state *body) {
    uint64_t digest = kerf_hash_u64(digest_of_materials(item->listed.material, &body->material), body->id);
    if (!is_new(known, kerf_hash_u64(kerf_hash_u64(digest, body->revision), item->listed.description.serial)))
        return NULL;
    draft d = {0};
    const char *fault = "material";
    if (is_its_material(&d, item->listed.material, &body->material)) {
        kerf_put_soft_description(open_draft(&d), body, true);
        kerf_value truth = close_draft(&d), shown = kerf_pictured_description(item, &d.arena);
        fault = first_unlike(&shown, &truth, soft_keys);
    }
    free_draft(&d);
    return fault;
}
