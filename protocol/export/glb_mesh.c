/* Adds a mesh to a glTF: each primitive with vertices of its own, split where its normals part. */
#include "export/glb.h"

#include "geometry/key_map.h"
#include "geometry/normals.h"

#define SMOOTH_COSINE 0.76 /* just over 40 degrees */
#define FLAT_COSINE 0.99999

/* A primitive's triangles, on copies of only the vertices that they use. */
typedef struct selection {
    kerf_mesh mesh;
    uint32_t *originals; /* of its vertices */
} selection;

static selection select_triangles(const kerf_glb_mesh *mesh, const kerf_glb_primitive *primitive, kerf_arena *arena) {
    size_t count = 3 * primitive->triangle_count;
    selection s = {kerf_mesh_reserve(count, primitive->triangle_count, arena), KERF_ARENA_NEW(arena, uint32_t, count)};
    kerf_key_map copies = key_map_make(count, arena);
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = mesh->corners[3 * (size_t)primitive->triangles[i / 3] + i % 3];
        uint32_t *copy = key_map_at(&copies, vertex);
        if (*copy == KERF_NONE) {
            *copy = s.mesh.vertex_count++;
            s.mesh.vertices[*copy] = vec3_sub(mesh->vertices[vertex], mesh->origin);
            s.originals[*copy] = vertex;
        }
        s.mesh.triangles[i] = *copy;
    }
    s.mesh.triangle_count = (uint32_t)primitive->triangle_count;
    return s;
}

typedef struct attributes {
    float *positions, *normals, *uvs;
    uint32_t count;
    uint32_t *originals; /* the mesh's vertex for each */
} attributes;

static void narrow(float *into, kerf_vec3 vector) {
    for (int k = 0; k < 3; k++) into[k] = (float)vec3_at(vector, k);
}

/* Makes a vertex of each pair of a vertex and a normal, and renumbers the selection's corners by those. */
static attributes shade(const kerf_glb_mesh *mesh, const kerf_glb_primitive *primitive, selection *s,
                        kerf_arena *arena) {
    size_t count = 3 * primitive->triangle_count;
    kerf_normals normals = kerf_mesh_normals(&s->mesh, primitive->flat ? FLAT_COSINE : SMOOTH_COSINE, arena);
    attributes made = {KERF_ARENA_NEW(arena, float, 3 * count), KERF_ARENA_NEW(arena, float, 3 * count),
                       KERF_ARENA_NEW(arena, float, 2 * count), 0, KERF_ARENA_NEW(arena, uint32_t, count)};
    kerf_key_map numbers = key_map_make(count, arena);
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = s->mesh.triangles[i], *number = key_map_at(&numbers, pair_key(vertex, normals.of_corner[i]));
        if (*number == KERF_NONE) *number = made.count++;
        size_t at = s->mesh.triangles[i] = *number;
        narrow(made.positions + 3 * at, s->mesh.vertices[vertex]);
        narrow(made.normals + 3 * at, normals.items[normals.of_corner[i]]);
        made.originals[at] = s->originals[vertex];
        if (!mesh->uvs) continue;
        const double *uv = mesh->uvs + 2 * (size_t)s->originals[vertex];
        made.uvs[2 * at] = (float)uv[0];
        made.uvs[2 * at + 1] = (float)(primitive->uvs_from_top ? uv[1] : 1 - uv[1]);
    }
    return made;
}

/* Its creases stay where the mesh's own are. */
static void put_target(kerf_writer *writer, kerf_glb *glb, const kerf_vec3 *places, kerf_vec3 origin, kerf_mesh shaded,
                       const attributes *made) {
    kerf_arena arena = {0};
    shaded.vertices = KERF_ARENA_NEW(&arena, kerf_vec3, made->count);
    kerf_vec3 *normals = KERF_ARENA_ZEROED(&arena, kerf_vec3, made->count);
    float *moves = KERF_ARENA_NEW(&arena, float, 3 * (size_t)made->count);
    float *turns = KERF_ARENA_NEW(&arena, float, 3 * (size_t)made->count);
    for (size_t i = 0; i < made->count; i++) shaded.vertices[i] = vec3_sub(places[made->originals[i]], origin);
    for (uint32_t i = 0; i < 3 * shaded.triangle_count; i++)
        normals[shaded.triangles[i]] = vec3_add(normals[shaded.triangles[i]], kerf_corner_normal(&shaded, i));
    for (size_t i = 0; i < made->count; i++) {
        narrow(moves + 3 * i, shaded.vertices[i]);
        narrow(turns + 3 * i, vec3_normalize(normals[i]));
        for (size_t k = 3 * i; k < 3 * i + 3; k++) {
            moves[k] -= made->positions[k];
            turns[k] = vec3_is_zero(normals[i]) ? 0 : turns[k] - made->normals[k];
        }
    }
    kerf_open_map(writer);
    kerf_put_integer(kerf_key(writer, "POSITION"), kerf_glb_floats(glb, moves, made->count, 3, KERF_GLB_VERTICES));
    kerf_put_integer(kerf_key(writer, "NORMAL"), kerf_glb_floats(glb, turns, made->count, 3, KERF_GLB_VERTICES));
    kerf_close(writer);
    kerf_arena_free(&arena);
}

static void put_primitive(kerf_writer *writer, kerf_glb *glb, const kerf_glb_mesh *mesh,
                          const kerf_glb_primitive *primitive, kerf_arena *scratch) {
    selection s = select_triangles(mesh, primitive, scratch);
    attributes made = shade(mesh, primitive, &s, scratch);
    kerf_open_map(writer);
    kerf_open_map(kerf_key(writer, "attributes"));
    kerf_put_integer(kerf_key(writer, "POSITION"),
                     kerf_glb_floats(glb, made.positions, made.count, 3, KERF_GLB_VERTICES));
    kerf_put_integer(kerf_key(writer, "NORMAL"), kerf_glb_floats(glb, made.normals, made.count, 3, KERF_GLB_VERTICES));
    if (mesh->uvs)
        kerf_put_integer(kerf_key(writer, "TEXCOORD_0"),
                         kerf_glb_floats(glb, made.uvs, made.count, 2, KERF_GLB_VERTICES));
    kerf_close(writer);
    kerf_put_integer(kerf_key(writer, "indices"),
                     kerf_glb_indices(glb, s.mesh.triangles, 3 * primitive->triangle_count));
    kerf_put_integer(kerf_key(writer, "material"), primitive->material);
    if (mesh->target_count) {
        kerf_open_list(kerf_key(writer, "targets"));
        for (size_t i = 0; i < mesh->target_count; i++)
            put_target(writer, glb, mesh->targets[i], mesh->origin, s.mesh, &made);
        kerf_close(writer);
    }
    if (primitive->part) {
        kerf_open_map(kerf_key(writer, "extras"));
        kerf_put_text(kerf_key(writer, "part"), primitive->part);
        kerf_close(writer);
    }
    kerf_close(writer);
}

size_t kerf_glb_add_mesh(kerf_glb *glb, const kerf_glb_mesh *mesh) {
    size_t index;
    kerf_arena scratch = {0};
    kerf_writer writer = kerf_glb_add(glb, KERF_GLB_MESHES, &index);
    kerf_put_text(kerf_key(&writer, "name"), mesh->name);
    kerf_open_list(kerf_key(&writer, "primitives"));
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        kerf_arena_reset(&scratch);
        put_primitive(&writer, glb, mesh, &mesh->primitives[i], &scratch);
    }
    kerf_close(&writer);
    kerf_close(&writer);
    kerf_arena_free(&scratch);
    return index;
}
