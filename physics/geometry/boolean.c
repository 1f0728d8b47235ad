/* What is connected to what is decided with the tool moved clear of every coincidence. Then it is moved back, so that
 * the result is exact, and the edges that this shrinks to nothing are closed up. */
#include "geometry/boolean.h"

#include "base/disjoint_sets.h"
#include "base/hash.h"
#include "geometry/clearance.h"
#include "geometry/splice.h"

/* These are in hairs. */
#define CLEARANCE 2.0
#define JITTER 0.2
#define LONGEST_RETURN 64.0 /* a crossing that would go further back is too shallow to be placed better */
#define SHORTEST_EDGE 1.2

enum { ATTEMPTS = 12 };

/* Patches that a tool leaves count on from here, clear of those that repair adds. */
#define FIRST_TOOL_PATCH (KERF_FIRST_PATCH + KERF_FIRST_PATCH / 2)

static double jitter(uint64_t seed) { return JITTER * ((double)(kerf_hash_u64(1, seed) >> 11) * 0x1p-52 - 1); }

static kerf_mesh moved_clear(const kerf_mesh *tool, const kerf_vec3 *ways, double hair, uint64_t attempt,
                             kerf_arena *arena) {
    kerf_mesh moved = *tool;
    moved.vertices = KERF_ARENA_NEW(arena, kerf_vec3, tool->vertex_count);
    double unit = hair * (1 + 0.25 * (double)attempt);
    kerf_vec3 aside = vec3(jitter(3 * attempt), jitter(3 * attempt + 1), jitter(3 * attempt + 2));
    for (size_t i = 0; i < tool->vertex_count; i++)
        moved.vertices[i] = vec3_add_scaled(tool->vertices[i], vec3_add_scaled(aside, ways[i], CLEARANCE), unit);
    return moved;
}

static void move_back(kerf_splice *splice, const kerf_crossings *found, const kerf_mesh *tool, double hair) {
    const kerf_mesh *mesh = found->operands[0].mesh;
    kerf_vec3 *tools = splice->mesh.vertices + mesh->vertex_count, *made = tools + tool->vertex_count;
    memcpy(tools, tool->vertices, tool->vertex_count * sizeof *tools);
    kerf_mesh near[2] = {found->operands[0].near, found->operands[1].near};
    near[1].vertices = tools;
    for (size_t i = 0; i < found->crossings.count; i++) {
        const kerf_crossing *c = &found->crossings.items[i];
        uint32_t ends[2];
        operand_edge_ends(&found->operands[c->side], c->edge, ends);
        kerf_triangle t = mesh_triangle(&near[!c->side], c->triangle);
        kerf_vec3 from = near[c->side].vertices[ends[0]], to = near[c->side].vertices[ends[1]];
        kerf_vec3 normal = triangle_normal(t);
        double start = vec3_dot(normal, vec3_sub(from, t.a)), end = vec3_dot(normal, vec3_sub(to, t.a));
        if (start == end) continue;
        kerf_vec3 exact = vec3_lerp(from, to, real_clamp(start / (start - end), 0, 1));
        if (vec3_distance(exact, made[i]) <= LONGEST_RETURN * hair) made[i] = exact;
    }
}

/* The lowest vertex stands for those that it is joined with, so the mesh's own vertices stay where they are. */
static void close_short_edges(kerf_splice *splice, uint32_t old_count, double hair, kerf_arena *arena) {
    kerf_mesh *mesh = &splice->mesh;
    uint32_t *sets = kerf_sets_make(arena, mesh->vertex_count), count = mesh->triangle_count;
    for (uint32_t corner = 3 * splice->first_trimmed; corner < 3 * count; corner++) {
        uint32_t a = kerf_sets_root(sets, mesh->triangles[corner]);
        uint32_t b = kerf_sets_root(sets, mesh->triangles[next_corner(corner)]);
        if (a < old_count && b < old_count) continue;
        if (vec3_distance(mesh->vertices[a], mesh->vertices[b]) <= SHORTEST_EDGE * hair) kerf_sets_join(sets, a, b);
    }
    uint32_t first_added = splice->first_added;
    mesh->triangle_count = splice->first_trimmed;
    for (uint32_t i = splice->first_trimmed; i < count; i++) {
        const uint32_t *corners = mesh->triangles + 3 * (size_t)i;
        uint32_t a = kerf_sets_root(sets, corners[0]), b = kerf_sets_root(sets, corners[1]);
        uint32_t c = kerf_sets_root(sets, corners[2]);
        if (a != b && b != c && c != a)
            mesh_add_triangle(mesh, a, b, c, mesh->faces[i]);
        else
            splice->first_added -= i < first_added;
    }
}

/* Gives the tool's surfaces face numbers of the mesh's own, and returns their area. */
static double adopt_faces(kerf_splice *splice, const kerf_mesh *old, const kerf_mesh_tool *tool) {
    kerf_mesh *mesh = &splice->mesh;
    double area = 0;
    for (size_t i = splice->first_added; i < mesh->triangle_count; i++) {
        uint32_t number = old->cut_count + mesh->faces[i];
        mesh->faces[i] = tool->patches ? FIRST_TOOL_PATCH + number % (KERF_FIRST_PATCH / 2) : KERF_FIRST_CAP | number;
        area += vec3_length(triangle_normal(mesh_triangle(mesh, i))) / 2;
    }
    mesh->cut_count = old->cut_count + tool->mesh.cut_count;
    return area;
}

static kerf_fragments fragments_of(const kerf_mesh *mesh, double hair, kerf_arena *arena) {
    uint32_t *sets = kerf_sets_make(arena, mesh->vertex_count);
    for (const uint32_t *c = mesh->triangles; c < mesh->triangles + 3 * (size_t)mesh->triangle_count; c += 3) {
        kerf_sets_join(sets, c[0], c[1]);
        kerf_sets_join(sets, c[0], c[2]);
    }
    uint32_t *numbers = KERF_ARENA_ZEROED(arena, uint32_t, mesh->vertex_count), count = 0; /* from 1 */
    uint32_t *shells = KERF_ARENA_NEW(arena, uint32_t, mesh->triangle_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t *number = &numbers[kerf_sets_root(sets, mesh->triangles[3 * i])];
        if (!*number) *number = ++count;
        shells[i] = *number - 1;
    }
    kerf_fragment *items = KERF_ARENA_NEW(arena, kerf_fragment, count);
    const kerf_mesh *separate = kerf_mesh_separate(mesh, shells, count, arena);
    return (kerf_fragments){items, kerf_fragments_of_shells(separate, count, false, hair, items, arena)};
}

static kerf_boolean_outcome finish(const kerf_crossings *found, const kerf_mesh_tool *tool, double hair,
                                   kerf_fragments *fragments, kerf_arena *arena) {
    const kerf_mesh *mesh = found->operands[0].mesh;
    kerf_splice splice = kerf_splice_meshes(found, tool->op, arena);
    if (splice.first_trimmed == mesh->triangle_count && splice.mesh.triangle_count == mesh->triangle_count)
        return KERF_BOOLEAN_SAME;
    if (splice.mesh.triangle_count > KERF_MAX_TRIANGLES) return KERF_BOOLEAN_TOO_LARGE;
    move_back(&splice, found, &tool->mesh, hair);
    close_short_edges(&splice, mesh->vertex_count, hair, arena);
    double area = adopt_faces(&splice, mesh, tool), before = kerf_mesh_volume(mesh), after = 0;
    *fragments = fragments_of(&splice.mesh, hair, arena);
    for (size_t i = 0; i < fragments->count; i++) after += fragments->items[i].volume;
    bool grazed = fragments->count == 1 && fabs(after - before) <= hair * area + 1e-12 * before;
    return grazed ? KERF_BOOLEAN_SAME : KERF_BOOLEAN_CHANGED;
}

kerf_boolean_outcome kerf_mesh_boolean(const kerf_mesh *mesh, const kerf_mesh_tool *tool, double hair,
                                       kerf_fragments *fragments, kerf_arena *arena) {
    const kerf_vec3 *ways = kerf_clear_ways(mesh, &tool->mesh, tool->op, hair, arena);
    kerf_boolean_outcome outcome = KERF_BOOLEAN_TOO_LARGE;
    kerf_crossings_outcome search = KERF_CROSSINGS_IN_DOUBT;
    for (uint64_t attempt = 0; attempt < ATTEMPTS && search == KERF_CROSSINGS_IN_DOUBT; attempt++) {
        kerf_mesh moved = moved_clear(&tool->mesh, ways, hair, attempt, arena);
        kerf_crossings found;
        search = kerf_find_crossings(mesh, &moved, &found, arena);
        if (search == KERF_CROSSINGS_FOUND) outcome = finish(&found, tool, hair, fragments, arena);
        kerf_crossings_free(&found);
    }
    return outcome;
}
