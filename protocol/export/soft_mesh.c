#include "export/soft_mesh.h"

#include "geometry/mesh.h"
#include "math/angles.h"

enum { TUBE_SIDES = 10 }; /* enough to be shaded as smooth */

static void add_tube(kerf_mesh *mesh, kerf_vec3 from, kerf_vec3 to, double radius) {
    kerf_vec3 axis = vec3_normalize(vec3_sub(to, from));
    if (vec3_is_zero(axis)) axis = vec3(0, 1, 0);
    kerf_vec3 spoke = vec3_scale(vec3_perpendicular(axis), radius);
    uint32_t first = mesh->vertex_count;
    for (uint32_t side = 0; side < TUBE_SIDES; side++) {
        kerf_vec3 out = quat_rotate(quat_about(axis, 2 * KERF_PI * side / TUBE_SIDES), spoke);
        mesh->vertices[mesh->vertex_count++] = vec3_add(from, out);
        mesh->vertices[mesh->vertex_count++] = vec3_add(to, out);
        uint32_t here = first + 2 * side, next = first + 2 * ((side + 1) % TUBE_SIDES);
        mesh_add_triangle(mesh, here, next, next + 1, 0);
        mesh_add_triangle(mesh, here, next + 1, here + 1, 0);
    }
}

size_t kerf_glb_add_soft_mesh(kerf_glb *glb, const kerf_world *world, const kerf_soft_body_state *body,
                              const char *name, size_t material, kerf_vec3 *origin) {
    kerf_arena arena = {0};
    size_t added = 2 * body->segment_count * TUBE_SIDES;
    kerf_mesh mesh = kerf_mesh_reserve(body->particle_count + added, body->triangle_count + added, &arena);
    kerf_soft_body_particles(world, body->id, mesh.vertices, NULL);
    mesh.vertex_count = (uint32_t)body->particle_count;
    *origin = bounds_center(kerf_points_bounds(mesh.vertices, mesh.vertex_count));
    for (size_t i = 0; i < 3 * body->triangle_count; i += 3)
        mesh_add_triangle(&mesh, body->triangles[i], body->triangles[i + 1], body->triangles[i + 2], 0);
    for (size_t i = 0; i < 2 * body->segment_count; i += 2)
        add_tube(&mesh, mesh.vertices[body->segments[i]], mesh.vertices[body->segments[i + 1]], body->thickness);

    uint32_t *all = KERF_ARENA_NEW(&arena, uint32_t, mesh.triangle_count);
    for (uint32_t i = 0; i < mesh.triangle_count; i++) all[i] = i;
    double *uvs = body->uvs ? KERF_ARENA_NEW(&arena, double, 2 * body->particle_count) : NULL;
    for (size_t i = 0; uvs && i < 2 * body->particle_count; i++) uvs[i] = body->uvs[i];
    kerf_glb_primitive primitive = {.triangles = all, .triangle_count = mesh.triangle_count, .material = material};
    size_t index = kerf_glb_add_mesh(
        glb, &(kerf_glb_mesh){name, mesh.vertices, uvs, mesh.vertex_count, *origin, mesh.triangles, &primitive, 1});
    kerf_arena_free(&arena);
    return index;
}
