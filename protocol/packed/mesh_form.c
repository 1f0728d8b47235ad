/* From a drawing to whole numbers, and back. */
#include "packed/mesh.h"

#include "geometry/key_map.h"
#include "geometry/mesh.h"
#include "packed/motion.h"

enum { LEAST_PRECISION = 12, STEPS_ACROSS = 16384, MAX_WEIGHT = 8 };

static double steps_of(kerf_mesh_frame frame) { return (double)(UINT64_C(1) << frame.precision); }

kerf_mesh_frame kerf_mesh_frame_for(double extent) {
    kerf_mesh_frame frame = {.precision = LEAST_PRECISION};
    while (frame.precision < KERF_MAX_MESH_PRECISION && extent * steps_of(frame) < STEPS_ACROSS) frame.precision++;
    return frame;
}

static uint32_t add_vertex(kerf_packed_mesh *mesh, kerf_key_map *known, const kerf_drawing *drawing, size_t index,
                           kerf_mesh_frame frame) {
    kerf_packed_vertex vertex;
    kerf_quantize_vec3(vec3_sub(drawing->vertices[index], frame.origin), steps_of(frame), vertex.at);
    for (size_t k = 0; k < 2; k++) vertex.uv[k] = kerf_quantize(drawing->uvs[2 * index + k], KERF_UV_STEPS);
    uint32_t *found = key_map_at(known, kerf_packed_key(&vertex, sizeof vertex));
    if (*found == KERF_NONE || memcmp(&mesh->vertices.items[*found], &vertex, sizeof vertex) != 0) {
        *found = (uint32_t)mesh->vertices.count;
        kerf_array_push(mesh->vertices, vertex);
    }
    return *found;
}

static int32_t weight_steps(double weight) {
    return (int32_t)kerf_quantize(real_clamp(weight, -MAX_WEIGHT, MAX_WEIGHT), KERF_WEIGHT_STEPS);
}

kerf_packed_mesh kerf_packed_mesh_of(const kerf_drawing *drawing, const uint32_t *order, kerf_mesh_frame frame) {
    kerf_packed_mesh mesh = {0};
    kerf_arena scratch = {0};
    kerf_key_map known = key_map_make(drawing->vertex_count, &scratch);
    uint32_t *renamed = KERF_ARENA_NEW(&scratch, uint32_t, drawing->vertex_count);
    for (size_t i = 0; i < drawing->vertex_count; i++) renamed[i] = KERF_NONE;
    kerf_array_reserve(mesh.vertices, drawing->vertex_count);
    kerf_array_resize(mesh.triangles, drawing->triangle_count);
    for (size_t i = 0; i < drawing->triangle_count; i++) {
        kerf_packed_triangle *triangle = &mesh.triangles.items[i];
        triangle->source = drawing->sources[order[i]];
        for (size_t k = 0; k < 3; k++) {
            size_t corner = 3 * (size_t)order[i] + k, vertex = drawing->triangles[corner];
            if (renamed[vertex] == KERF_NONE) renamed[vertex] = add_vertex(&mesh, &known, drawing, vertex, frame);
            triangle->corners[k] = renamed[vertex];
            kerf_vec3 weights =
                triangle->source < KERF_SOURCE_PATCH ? drawing->barycentrics[corner] : vec3(k == 0, k == 1, k == 2);
            triangle->weights[k][0] = weight_steps(weights.y);
            triangle->weights[k][1] = weight_steps(weights.z);
        }
    }
    kerf_arena_free(&scratch);
    return mesh;
}

/* Fills in the drawing's triangles, and counts its vertices. */
static void split_at_seams(const kerf_packed_mesh *mesh, const size_t *seams, size_t seam_count, kerf_drawing *drawing,
                           kerf_arena *arena) {
    size_t *newest = KERF_ARENA_ZEROED(arena, size_t, mesh->vertices.count); /* each one's last copy, plus 1 */
    for (size_t i = 0, seam = 0, first = 0; i < mesh->triangles.count; i++) {
        for (; seam < seam_count && seams[seam] <= i; seam++) first = drawing->vertex_count;
        for (size_t k = 0; k < 3; k++) {
            size_t *copy = &newest[mesh->triangles.items[i].corners[k]];
            if (*copy <= first) *copy = ++drawing->vertex_count;
            drawing->triangles[3 * i + k] = (uint32_t)(*copy - 1);
        }
    }
}

kerf_drawing kerf_packed_mesh_draw(const kerf_packed_mesh *mesh, kerf_mesh_frame frame, const size_t *seams,
                                   size_t seam_count, kerf_arena *arena) {
    kerf_drawing drawing = {.triangle_count = mesh->triangles.count};
    drawing.triangles = KERF_ARENA_NEW(arena, uint32_t, 3 * drawing.triangle_count);
    split_at_seams(mesh, seams, seam_count, &drawing, arena);
    drawing.vertices = KERF_ARENA_NEW(arena, kerf_vec3, drawing.vertex_count);
    drawing.uvs = KERF_ARENA_NEW(arena, double, 2 * drawing.vertex_count);
    drawing.sources = KERF_ARENA_NEW(arena, uint32_t, drawing.triangle_count);
    drawing.barycentrics = KERF_ARENA_NEW(arena, kerf_vec3, 3 * drawing.triangle_count);
    for (size_t corner = 0; corner < 3 * drawing.triangle_count; corner++) {
        const kerf_packed_triangle *triangle = &mesh->triangles.items[corner / 3];
        const kerf_packed_vertex *vertex = &mesh->vertices.items[triangle->corners[corner % 3]];
        size_t copy = drawing.triangles[corner];
        drawing.vertices[copy] = vec3_add(frame.origin, kerf_steps_vec3(vertex->at, steps_of(frame)));
        for (size_t k = 0; k < 2; k++) drawing.uvs[2 * copy + k] = (double)vertex->uv[k] / KERF_UV_STEPS;
        double second = (double)triangle->weights[corner % 3][0] / KERF_WEIGHT_STEPS;
        double third = (double)triangle->weights[corner % 3][1] / KERF_WEIGHT_STEPS;
        drawing.barycentrics[corner] = vec3(1 - second - third, second, third);
        drawing.sources[corner / 3] = triangle->source;
    }
    return drawing;
}

void kerf_packed_mesh_free(kerf_packed_mesh *mesh) {
    kerf_array_free(mesh->vertices);
    kerf_array_free(mesh->triangles);
}
