#include "export/soft_mesh.h"

#include "geometry/mesh.h"
#include "math/angles.h"
#include "scene/material.h"

#define MAX_UV 1e9

enum { TUBE_SIDES = 10 }; /* enough to be shaded as smooth */

static const uint32_t *read_indices(const kerf_value *rows, size_t width, size_t particle_count, kerf_arena *arena,
                                    size_t *count) {
    kerf_value list = kerf_value_list(rows);
    uint32_t *indices = KERF_ARENA_NEW(arena, uint32_t, list.count * width);
    *count = 0;
    for (size_t i = 0; i < list.count; i++) {
        bool sound = true;
        for (size_t k = 0; k < width; k++) {
            uint64_t index = kerf_value_whole(kerf_value_at(&list.items[i], k));
            indices[*count * width + k] = (uint32_t)index;
            sound &= index < particle_count;
        }
        *count += sound;
    }
    return indices;
}

static void read_linings(kerf_soft_form *form, kerf_value caps, kerf_arena *arena) {
    form->lining_count = caps.count <= KERF_MAX_CAP_CHOICES + 1 ? caps.count : 0;
    form->linings = KERF_ARENA_ZEROED(arena, kerf_soft_lining, form->lining_count);
    form->coats = KERF_ARENA_ZEROED(arena, uint8_t, form->triangle_count);
    for (size_t i = 0; i < form->lining_count; i++) {
        const kerf_value *look = kerf_value_get(&caps.items[i], "look");
        if (look && look->kind == KERF_VALUE_MAP) form->linings[i].look = kerf_value_to_json(look, arena);
        kerf_value triangles = kerf_value_list(kerf_value_get(&caps.items[i], "triangles"));
        for (size_t k = 0; k < triangles.count; k++) {
            uint64_t triangle = kerf_value_whole(&triangles.items[k]);
            if (triangle < form->triangle_count) form->coats[triangle] = (uint8_t)(i + 1);
        }
    }
}

kerf_soft_form kerf_soft_form_of(const kerf_value *description, size_t particle_count, kerf_arena *arena) {
    double thickness = kerf_value_number(kerf_value_get(description, "thickness"), 0);
    kerf_soft_form form = {.particle_count = particle_count,
                           .thickness = thickness > 0 ? real_min(thickness, KERF_MAX_SIZE) : 0};
    form.triangles =
        read_indices(kerf_value_get(description, "triangles"), 3, particle_count, arena, &form.triangle_count);
    form.segments =
        read_indices(kerf_value_get(description, "segments"), 2, particle_count, arena, &form.segment_count);
    read_linings(&form, kerf_value_list(kerf_value_get(description, "caps")), arena);
    kerf_value pairs = kerf_value_list(kerf_value_get(description, "uvs"));
    if (pairs.count != particle_count || form.segment_count) return form;
    double *uvs = KERF_ARENA_NEW(arena, double, 2 * particle_count);
    for (size_t i = 0; i < 2 * particle_count; i++) {
        double uv = kerf_value_number(kerf_value_at(&pairs.items[i / 2], i % 2), 0);
        uvs[i] = fabs(uv) < MAX_UV ? uv : 0;
    }
    form.uvs = uvs;
    return form;
}

size_t kerf_soft_form_vertices(const kerf_soft_form *form) {
    return (form->triangle_count ? form->particle_count : 0) + 2 * form->segment_count * TUBE_SIDES;
}

static kerf_vec3 axis_of(const kerf_vec3 *particles, const uint32_t segment[2]) {
    kerf_vec3 axis = vec3_normalize(vec3_sub(particles[segment[1]], particles[segment[0]]));
    return vec3_is_zero(axis) ? vec3(0, 1, 0) : axis;
}

/* Each tube's first spoke is carried on from the key before, so that it doesn't twist as they are blended. */
static kerf_vec3 *place_vertices(const kerf_soft_form *form, const float *key, kerf_vec3 *spokes, kerf_arena *arena) {
    kerf_vec3 *vertices = KERF_ARENA_NEW(arena, kerf_vec3, form->particle_count + 2 * form->segment_count * TUBE_SIDES);
    kerf_vec3 *next = vertices;
    for (size_t i = 0; i < form->particle_count; i++) *next++ = vec3(key[3 * i], key[3 * i + 1], key[3 * i + 2]);
    for (size_t i = 0; i < form->segment_count; i++) {
        const uint32_t *segment = form->segments + 2 * i;
        kerf_vec3 axis = axis_of(vertices, segment), spoke = vec3_reject(spokes[i], axis);
        spokes[i] = vec3_length(spoke) > 1e-3 ? vec3_normalize(spoke) : vec3_perpendicular(axis);
        for (uint32_t side = 0; side < TUBE_SIDES; side++) {
            kerf_vec3 out = quat_rotate(quat_about(axis, 2 * KERF_PI * side / TUBE_SIDES), spokes[i]);
            for (size_t end = 0; end < 2; end++)
                *next++ = vec3_add_scaled(vertices[segment[end]], out, form->thickness);
        }
    }
    return vertices;
}

static kerf_mesh join_vertices(const kerf_soft_form *form, kerf_arena *arena) {
    kerf_mesh mesh = kerf_mesh_reserve(0, form->triangle_count + 2 * form->segment_count * TUBE_SIDES, arena);
    for (size_t i = 0; i < 3 * form->triangle_count; i += 3)
        mesh_add_triangle(&mesh, form->triangles[i], form->triangles[i + 1], form->triangles[i + 2], 0);
    uint32_t first = (uint32_t)form->particle_count;
    for (size_t i = 0; i < form->segment_count; i++, first += 2 * TUBE_SIDES) {
        for (uint32_t side = 0; side < TUBE_SIDES; side++) {
            uint32_t here = first + 2 * side, next = first + 2 * ((side + 1) % TUBE_SIDES);
            mesh_add_triangle(&mesh, here, next, next + 1, 0);
            mesh_add_triangle(&mesh, here, next + 1, here + 1, 0);
        }
    }
    mesh.vertex_count = first;
    return mesh;
}

/* Sorts so many triangles, the tubes' included, by their material. Returns how many primitives that makes. */
static size_t list_primitives(const kerf_soft_form *form, uint32_t total, size_t material,
                              kerf_glb_primitive *primitives, kerf_arena *arena) {
    uint32_t *next = KERF_ARENA_NEW(arena, uint32_t, total);
    size_t count = 0;
    for (size_t coat = 0; coat <= form->lining_count; coat++) {
        const uint32_t *first = next;
        for (uint32_t i = 0; i < total; i++)
            if ((i < form->triangle_count ? form->coats[i] : 0) == coat) *next++ = i;
        if (next == first) continue;
        primitives[count++] = (kerf_glb_primitive){.triangles = first,
                                                   .triangle_count = (size_t)(next - first),
                                                   .material = coat ? form->linings[coat - 1].material : material};
    }
    return count;
}

size_t kerf_glb_add_soft_mesh(kerf_glb *glb, const kerf_soft_form *form, const kerf_curve *curve, size_t first,
                              size_t last, const char *name, size_t material) {
    kerf_arena arena = {0};
    kerf_vec3 *spokes = KERF_ARENA_ZEROED(&arena, kerf_vec3, form->segment_count);
    const kerf_vec3 **poses = KERF_ARENA_NEW(&arena, const kerf_vec3 *, last - first + 1);
    for (size_t key = first; key <= last; key++)
        poses[key - first] = place_vertices(form, kerf_curve_key(curve, key), spokes, &arena);
    kerf_mesh joined = join_vertices(form, &arena);
    kerf_glb_primitive *primitives = KERF_ARENA_NEW(&arena, kerf_glb_primitive, form->lining_count + 1);
    size_t primitive_count = list_primitives(form, joined.triangle_count, material, primitives, &arena);
    size_t index = kerf_glb_add_mesh(glb, &(kerf_glb_mesh){.name = name,
                                                           .vertices = poses[last - first],
                                                           .uvs = form->uvs,
                                                           .vertex_count = joined.vertex_count,
                                                           .corners = joined.triangles,
                                                           .primitives = primitives,
                                                           .primitive_count = primitive_count,
                                                           .targets = poses,
                                                           .target_count = last - first});
    kerf_arena_free(&arena);
    return index;
}
