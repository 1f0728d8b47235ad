/* Works out a shape's UVs, groups and barycentric corners from its parts' sources. */
#include "kerf/drawing.h"

#include "base/memory.h"
#include "base/sort.h"
#include "geometry/facets.h"
#include "geometry/shape.h"
#include "math/angles.h"
#include "math/float_mode.h"

#define UV_STEPS 1e7        /* rounding to these makes neighbours agree, and prints short */
#define LEVEL_STEEPNESS 3.0 /* level geometry with no UVs gets them from above, up to this slope */

enum { SEARCHED_COPIES = 8 }; /* of a vertex, for one with the same UV */

typedef struct painter {
    KERF_ARRAY(kerf_vec3) vertices, barycentrics;
    KERF_ARRAY(double) uvs;
    KERF_ARRAY(kerf_drawing_group) groups;
    kerf_indices triangles, sources;
    kerf_indices older;   /* for each vertex, the copy before it, or KERF_NONE */
    size_t grouped;       /* triangles, before the group that is being made */
    uint32_t group_start; /* its first vertex */
    kerf_arena scratch;

    const kerf_part *part;
    const kerf_material *material; /* the part's, or else the body's */
    kerf_mesh model;               /* empty if the part has no source */
    const kerf_solid *primitive;   /* that the model is the facets of, or NULL */
    kerf_vec3 center, high;        /* of the model's bounds; the second only of a primitive's */
    kerf_drawing_model whole;
    bool level;
} painter;

/* One of the part's meshes. */
typedef struct canvas {
    kerf_mesh mesh;
    uint32_t *newest; /* for each of its vertices, the last copy, or KERF_NONE */
} canvas;

static double rounded(double coordinate) { return floor(coordinate * UV_STEPS + 0.5) / UV_STEPS; }

static uint32_t copy_vertex(painter *p, const canvas *from, uint32_t vertex, kerf_uv uv) {
    uv = (kerf_uv){rounded(uv.u), rounded(uv.v)};
    uint32_t copy = from->newest[vertex];
    for (int i = 0; i < SEARCHED_COPIES && copy != KERF_NONE && copy >= p->group_start; i++) {
        if (p->uvs.items[2 * (size_t)copy] == uv.u && p->uvs.items[2 * (size_t)copy + 1] == uv.v) return copy;
        copy = p->older.items[copy];
    }
    kerf_array_push(p->older, from->newest[vertex]);
    from->newest[vertex] = (uint32_t)p->vertices.count;
    kerf_array_push(p->vertices, pose_apply(p->part->pose, from->mesh.vertices[vertex]));
    kerf_array_push(p->uvs, uv.u);
    kerf_array_push(p->uvs, uv.v);
    return from->newest[vertex];
}

/* Of the corners of one of the model's triangles. False if it has none. */
static bool find_model_uvs(const painter *p, size_t source, kerf_uv uvs[3]) {
    if (p->primitive) {
        kerf_facet_uvs(p->primitive, &p->model, p->high, source, uvs);
        return true;
    }
    const double *given = p->part->source->uvs;
    for (size_t k = 0; given && k < 3; k++) {
        const double *uv = given + 2 * (size_t)p->model.triangles[3 * source + k];
        uvs[k] = (kerf_uv){uv[0], uv[1]};
    }
    return given != NULL;
}

static kerf_uv blended_uv(const kerf_uv uvs[3], kerf_vec3 weights) {
    return (kerf_uv){vec3_dot(weights, vec3(uvs[0].u, uvs[1].u, uvs[2].u)),
                     vec3_dot(weights, vec3(uvs[0].v, uvs[1].v, uvs[2].v))};
}

/* `projection` gives the UVs unless the model does. */
static void add_triangle(painter *p, const canvas *from, size_t triangle, const kerf_projection *projection) {
    uint32_t face = from->mesh.faces[triangle], source = face_source(face);
    bool known = face < KERF_FIRST_PATCH && source < p->model.triangle_count;
    kerf_uv uvs[3] = {{0}};
    bool mapped = known && find_model_uvs(p, source, uvs);
    for (size_t k = 0; k < 3; k++) {
        uint32_t vertex = from->mesh.triangles[3 * triangle + k];
        kerf_vec3 point = from->mesh.vertices[vertex], weights = vec3(k == 0, k == 1, k == 2);
        if (known && !p->level) weights = kerf_barycentric(mesh_triangle(&p->model, source), point);
        kerf_uv uv = mapped ? blended_uv(uvs, weights) : project_uv(projection, point);
        uint32_t copy = copy_vertex(p, from, vertex, uv);
        kerf_array_push(p->triangles, copy);
        kerf_array_push(p->barycentrics, weights);
    }
    kerf_array_push(p->sources, kerf_part_source(p->part, face));
}

static kerf_drawing_model model_of(const kerf_shape *shape, const kerf_part *part) {
    static const kerf_model_type types[] = {[KERF_SOLID_BOX] = KERF_MODEL_BOX,
                                            [KERF_SOLID_SPHERE] = KERF_MODEL_SPHERE,
                                            [KERF_SOLID_CAPSULE] = KERF_MODEL_CAPSULE,
                                            [KERF_SOLID_CYLINDER] = KERF_MODEL_CYLINDER};
    const kerf_source *source = part->source;
    return (kerf_drawing_model){.type = source && source->primitive ? types[source->primitive->kind] : KERF_MODEL_MESH,
                                .center =
                                    source ? pose_apply(part->pose, source->center) : bounds_center(shape->bounds),
                                .size = vec3_scale(source ? source->half : bounds_half(shape->bounds), 2),
                                .rotation = source ? part->pose.rotation : QUAT_IDENTITY};
}

/* Of the triangles since the last group, if there are any. */
static void end_group(painter *p, kerf_drawing_group group) {
    group.first_triangle = p->grouped;
    group.triangle_count = p->sources.count - group.first_triangle;
    group.part = p->part->name;
    group.material = p->part->material;
    group.model = p->whole;
    if (group.triangle_count) kerf_array_push(p->groups, group);
    p->grouped = p->sources.count;
    p->group_start = (uint32_t)p->vertices.count;
}

static void add_outside(painter *p, const canvas *from) {
    for (size_t i = 0; i < from->mesh.triangle_count; i++) {
        if (from->mesh.faces[i] >= KERF_FIRST_CAP) continue;
        kerf_vec3 normal = triangle_normal(mesh_triangle(&from->mesh, i));
        if (p->level) normal.y *= LEVEL_STEEPNESS;
        kerf_projection projection = kerf_box_projection(p->center, normal);
        add_triangle(p, from, i, &projection);
    }
}

static void add_cap(painter *p, const canvas *from, const kerf_keyed *triangles, size_t count) {
    kerf_vec3 normal = VEC3_ZERO, axis = vec3_normalize(p->material->axis);
    if (vec3_is_zero(axis)) axis = vec3(0, 1, 0);
    for (size_t i = 0; i < count; i++) {
        kerf_vec3 own = triangle_normal(mesh_triangle(&from->mesh, triangles[i].index));
        normal = vec3_add_scaled(normal, own, vec3_dot(normal, own) < 0 ? -1 : 1);
    }
    normal = vec3_normalize(normal);
    double size = p->material->cap_size > 0 ? p->material->cap_size : 1;
    kerf_projection projection = kerf_cap_projection(p->center, normal, axis, size);
    for (size_t i = 0; i < count; i++) add_triangle(p, from, triangles[i].index, &projection);
    double angle = kerf_atan2(vec3_length(vec3_cross(normal, axis)), fabs(vec3_dot(normal, axis)));
    end_group(p, (kerf_drawing_group){.cap = true, .angle = angle});
}

static void add_caps(painter *p, const canvas *from) {
    kerf_keyed *caps = KERF_ARENA_NEW(&p->scratch, kerf_keyed, from->mesh.triangle_count);
    size_t count = 0;
    for (uint32_t i = 0; i < from->mesh.triangle_count; i++) {
        if (from->mesh.faces[i] >= KERF_FIRST_CAP) caps[count++] = (kerf_keyed){from->mesh.faces[i], i};
    }
    kerf_sort(caps, count, &p->scratch);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && caps[end].key == caps[first].key) end++;
        add_cap(p, from, caps + first, end - first);
    }
}

static void take_up_source(painter *p, const kerf_source *source) {
    p->model = source ? source->mesh : (kerf_mesh){0};
    p->center = source ? source->center : VEC3_ZERO;
    p->primitive = source ? source->primitive : NULL;
    if (!p->primitive) return;
    p->model = kerf_facet_primitive(source->primitive, &p->scratch);
    p->high = kerf_points_bounds(p->model.vertices, p->model.vertex_count).high;
}

/* About as much as the mesh will take, so that the lists seldom grow. */
static void make_room(painter *p, const kerf_mesh *mesh) {
    size_t triangles = p->sources.count + mesh->triangle_count, vertices = p->vertices.count + 3 * mesh->vertex_count;
    kerf_array_reserve(p->sources, triangles);
    kerf_array_reserve(p->triangles, 3 * triangles);
    kerf_array_reserve(p->barycentrics, 3 * triangles);
    kerf_array_reserve(p->vertices, vertices);
    kerf_array_reserve(p->older, vertices);
    kerf_array_reserve(p->uvs, 2 * vertices);
}

static void add_part(painter *p, const kerf_shape *shape, const kerf_part *part) {
    kerf_arena_reset(&p->scratch);
    p->part = part;
    p->whole = model_of(shape, part);
    take_up_source(p, part->source);
    size_t count = shape->level ? 1 : part->solid_count;
    canvas *canvases = KERF_ARENA_NEW(&p->scratch, canvas, count);
    for (size_t i = 0; i < count; i++) {
        kerf_mesh mesh = shape->level ? kerf_level_mesh(shape->level) : kerf_solid_mesh(part->solids[i], &p->scratch);
        canvases[i] = (canvas){mesh, KERF_ARENA_NEW(&p->scratch, uint32_t, mesh.vertex_count)};
        memset(canvases[i].newest, 0xff, mesh.vertex_count * sizeof(uint32_t));
        make_room(p, &mesh);
        add_outside(p, &canvases[i]);
    }
    end_group(p, (kerf_drawing_group){.uvs_from_top = part->source && part->source->uvs_from_top});
    for (size_t i = 0; i < count; i++) add_caps(p, &canvases[i]);
}

KERF_IN_FLOAT_MODE static kerf_drawing *make_drawing(const kerf_shape *shape, const kerf_material *material) {
    painter p = {.level = shape->level != NULL};
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        p.material = part->material ? part->material : material;
        add_part(&p, shape, part);
    }
    kerf_arena_free(&p.scratch);
    kerf_array_free(p.older);
    kerf_drawing drawing = {.vertices = p.vertices.items,
                            .uvs = p.uvs.items,
                            .vertex_count = p.vertices.count,
                            .triangles = p.triangles.items,
                            .sources = p.sources.items,
                            .barycentrics = p.barycentrics.items,
                            .triangle_count = p.sources.count,
                            .groups = p.groups.items,
                            .group_count = p.groups.count};
    return kerf_duplicate(&drawing, 1, sizeof drawing);
}

kerf_drawing *kerf_shape_drawing(const kerf_shape *shape, const kerf_material *material) {
    kerf_material standard = kerf_material_default();
    kerf_float_mode mode = kerf_float_mode_enter();
    kerf_drawing *drawing = make_drawing(shape, material ? material : &standard);
    kerf_float_mode_leave(mode);
    return drawing;
}

void kerf_drawing_free(kerf_drawing *drawing) {
    if (!drawing) return;
    free(drawing->vertices);
    free(drawing->uvs);
    free(drawing->triangles);
    free(drawing->sources);
    free(drawing->barycentrics);
    free(drawing->groups);
    free(drawing);
}
