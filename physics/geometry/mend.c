#include "geometry/mend.h"

#include "base/disjoint_sets.h"
#include "geometry/edges.h"
#include "geometry/holes.h"
#include "geometry/normals.h"
#include "geometry/shells.h"
#include "geometry/source.h"

/* A surface whose holes have more than this part of its own area is a sheet. A half sphere's hole has 0.5.
 * The exception is a low box without its bottom, most of whose rim stands at 60 degrees or more to the hole. */
#define GREATEST_HOLE_SHARE 0.75
#define STEEP_COSINE (-0.5)
#define LEAST_STEEP_SHARE 0.9
/* One whose holes have over the first part is a sheet too, if patching leaves over the second inside out. */
#define HARMLESS_HOLE_SHARE 0.1
#define GREATEST_INVERTED_SHARE 0.12

/* A sheet's thickness is a part of its model's longest side, but at most a part of its own, and at least some hairs. */
#define THICKNESS_OF_MODEL 0.005
#define THICKNESS_OF_SHEET 0.05
#define THICKNESS_IN_HAIRS 10.0
/* A sheet comes apart at a sharper fold than this, and a vertex moves at most twice as far as a face. */
#define FOLD_COSINE (-0.5)
#define LEAST_SLANT 0.5

enum { PROBES = 48, MOST_HOLES_AT_A_VERTEX = 256 /* more would take quadratic time to patch */ };

static bool is_in_tatters(const kerf_mesh *shell, kerf_border border, kerf_arena *arena) {
    uint32_t *holes = KERF_ARENA_ZEROED(arena, uint32_t, shell->vertex_count);
    for (size_t i = 0; i < border.count; i++) {
        if (++holes[border.links[i].from] > MOST_HOLES_AT_A_VERTEX) return true;
    }
    return false;
}

/* Patches that pass through a wavy surface, such as a curtain, leave lobes with nothing behind their triangles. */
static bool has_inverted_lobes(const kerf_mesh *solid, double hair) {
    double step = kerf_mesh_area(solid) / PROBES, passed = step / 2, sign = kerf_mesh_volume(solid) > 0 ? 1 : -1;
    size_t inverted = 0;
    for (size_t i = 0; i < solid->triangle_count; i++) {
        kerf_triangle t = mesh_triangle(solid, i);
        kerf_vec3 normal = triangle_normal(t);
        passed += vec3_length(normal) / 2;
        if (passed < step) continue;
        kerf_vec3 inner = vec3_lerp(t.a, vec3_lerp(t.b, t.c, 0.47), 0.63);
        bool empty = sign * kerf_mesh_winding(solid, vec3_add_scaled(inner, vec3_normalize(normal), -sign * hair)) <= 0;
        size_t probes = (size_t)(passed / step);
        passed -= (double)probes * step;
        inverted += empty ? probes : 0;
    }
    return (double)inverted > GREATEST_INVERTED_SHARE * PROBES;
}

static bool has_steep_rim(const kerf_mesh *solid) {
    kerf_arena scratch = {0};
    kerf_edges edges = kerf_mesh_edges(solid, &scratch);
    double length = 0, steep = 0;
    for (const kerf_edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        uint32_t a = edge->corners[0], b = edge->corners[1];
        if ((solid->faces[a / 3] < KERF_FIRST_PATCH) == (solid->faces[b / 3] < KERF_FIRST_PATCH)) continue;
        double own =
            vec3_distance(solid->vertices[solid->triangles[a]], solid->vertices[solid->triangles[next_corner(a)]]);
        length += own;
        steep += kerf_edge_cosine(solid, edge) >= STEEP_COSINE ? own : 0;
    }
    kerf_arena_free(&scratch);
    return steep >= LEAST_STEEP_SHARE * length;
}

static bool is_sensible(const kerf_mesh *solid, double own_area, double hair) {
    double hole_share = kerf_mesh_area(solid) / own_area - 1;
    if (hole_share >= 1 || fabs(kerf_mesh_volume(solid)) <= hair * own_area) return false;
    if (hole_share > GREATEST_HOLE_SHARE && !has_steep_rim(solid)) return false;
    return hole_share <= HARMLESS_HOLE_SHARE || !has_inverted_lobes(solid, hair);
}

/* Parts a surface where over two triangles meet, and at its folds, so that each sheet has two clear sides. */
static kerf_mended part_sheets(const kerf_mesh *shell, kerf_arena *arena) {
    uint32_t count = 3 * shell->triangle_count;
    kerf_arena scratch = {0};
    kerf_mesh parted = *shell;
    parted.triangles = kerf_mesh_normals(shell, FOLD_COSINE, &scratch).of_corner;
    parted.vertices = KERF_ARENA_NEW(&scratch, kerf_vec3, count);
    parted.vertex_count = count;
    uint32_t *sets = kerf_sets_make(&scratch, count);
    for (uint32_t i = 0; i < count; i++) {
        parted.vertices[i] = shell->vertices[shell->triangles[i]];
        kerf_sets_join(sets, parted.triangles[i], parted.triangles[next_corner(i)]);
    }
    kerf_mended sheets = {.sheets = true};
    const uint32_t *groups = kerf_number_sets(&parted, sets, &sheets.count, &scratch);
    sheets.items = kerf_mesh_separate(&parted, groups, sheets.count, arena);
    kerf_arena_free(&scratch);
    return sheets;
}

/* For each vertex, the step that moves the faces around it forwards by about 1. */
static kerf_vec3 *find_steps(const kerf_mesh *sheet, kerf_arena *arena) {
    kerf_vec3 *steps = KERF_ARENA_ZEROED(arena, kerf_vec3, sheet->vertex_count);
    double *angles = KERF_ARENA_ZEROED(arena, double, sheet->vertex_count);
    for (uint32_t corner = 0; corner < 3 * sheet->triangle_count; corner++) {
        kerf_vec3 share = kerf_corner_normal(sheet, corner);
        steps[sheet->triangles[corner]] = vec3_add(steps[sheet->triangles[corner]], share);
        angles[sheet->triangles[corner]] += vec3_length(share);
    }
    for (size_t i = 0; i < sheet->vertex_count; i++) {
        double slant = angles[i] > 0 ? vec3_length(steps[i]) / angles[i] : 1;
        steps[i] = vec3_scale(vec3_normalize(steps[i]), 1 / real_max(slant, LEAST_SLANT));
    }
    return steps;
}

/* The sheet moves half the thickness forwards, and a copy as far backwards; a band joins their borders. The back names
 * the same source triangles, so that it shows the same texture. */
static kerf_mesh thickened(const kerf_mesh *sheet, double thickness, kerf_arena *arena) {
    uint32_t count = sheet->vertex_count;
    kerf_border b = kerf_find_border(sheet, arena);
    kerf_mesh mesh = kerf_mesh_reserve(2 * (size_t)count, 2 * ((size_t)sheet->triangle_count + b.count), arena);
    kerf_mesh_append(&mesh, sheet);
    for (size_t i = 0; i < sheet->triangle_count; i++) {
        const uint32_t *c = sheet->triangles + 3 * i;
        mesh_add_triangle(&mesh, count + c[0], count + c[2], count + c[1], face_variant(sheet->faces[i], 1));
    }
    const kerf_vec3 *steps = find_steps(sheet, arena);
    for (size_t i = 0; i < count; i++) {
        mesh.vertices[i] = vec3_add_scaled(sheet->vertices[i], steps[i], thickness / 2);
        mesh.vertices[mesh.vertex_count++] = vec3_add_scaled(sheet->vertices[i], steps[i], -thickness / 2);
    }
    for (const kerf_link *link = b.links; link < b.links + b.count; link++) {
        mesh_add_patch(&mesh, link->from, link->to, count + link->to);
        mesh_add_patch(&mesh, link->from, count + link->to, count + link->from);
    }
    return mesh;
}

static double longest_side(const kerf_mesh *mesh) {
    return bounds_longest(kerf_points_bounds(mesh->vertices, mesh->vertex_count));
}

static bool has_area(const kerf_mesh *mesh, double hair) {
    return kerf_mesh_area(mesh) > hair * (hair + longest_side(mesh));
}

static kerf_mended thicken_sheets(const kerf_mesh *shell, kerf_mending how, kerf_repairs *repairs, kerf_arena *arena) {
    double thickness = real_min(THICKNESS_OF_MODEL * how.size, THICKNESS_OF_SHEET * longest_side(shell));
    thickness = real_max(how.thickness > 0 ? how.thickness : thickness, THICKNESS_IN_HAIRS * how.hair);
    kerf_mended sheets = part_sheets(shell, arena);
    uint32_t kept = 0;
    for (size_t i = 0; i < sheets.count; i++) {
        const kerf_mesh *sheet = &sheets.items[i];
        kerf_mesh solid = thickened(sheet, thickness, arena);
        if (has_area(sheet, how.hair) && kerf_mesh_volume(&solid) > how.hair * kerf_mesh_area(sheet))
            sheets.items[kept++] = solid;
        else
            repairs->dropped_triangles += sheet->triangle_count;
    }
    repairs->thickened_sheets += sheets.count = kept;
    return sheets;
}

/* One side of a sheet that was modelled with two. */
static kerf_mesh one_side(const kerf_mesh *shell, kerf_arena *arena) {
    kerf_vec3 largest = VEC3_ZERO;
    for (size_t i = 0; i < shell->triangle_count; i++) {
        kerf_vec3 normal = triangle_normal(mesh_triangle(shell, i));
        if (vec3_length_squared(normal) > vec3_length_squared(largest)) largest = normal;
    }
    /* Off true, so that a fold at a right angle still has a side that faces it. */
    kerf_vec3 facing = vec3_add(vec3_normalize(largest), vec3(0.011, 0.017, 0.023));
    uint32_t *groups = KERF_ARENA_NEW(arena, uint32_t, shell->triangle_count);
    for (size_t i = 0; i < shell->triangle_count; i++) {
        groups[i] = vec3_dot(triangle_normal(mesh_triangle(shell, i)), facing) > 0 ? 0 : KERF_NONE;
    }
    return *kerf_mesh_separate(shell, groups, 1, arena);
}

kerf_mended kerf_mend_shell(kerf_mesh *shell, kerf_mending how, kerf_repairs *repairs, kerf_arena *arena) {
    if (!has_area(shell, how.hair)) {
        repairs->dropped_triangles += shell->triangle_count;
        return (kerf_mended){0};
    }
    double area = kerf_mesh_area(shell);
    kerf_border border = kerf_find_border(shell, arena);
    if (!border.count) {
        if (fabs(kerf_mesh_volume(shell)) > how.hair * area) return (kerf_mended){shell, 1, false};
        kerf_mesh side = one_side(shell, arena);
        repairs->dropped_triangles += shell->triangle_count - side.triangle_count;
        return thicken_sheets(&side, how, repairs, arena);
    }
    if (how.thickness > 0 || is_in_tatters(shell, border, arena)) return thicken_sheets(shell, how, repairs, arena);
    uint32_t hole_count;
    kerf_mesh solid = kerf_patch_holes(shell, border, &hole_count, arena);
    if (!is_sensible(&solid, area, how.hair)) return thicken_sheets(shell, how, repairs, arena);
    repairs->patched_holes += hole_count;
    *shell = solid;
    return (kerf_mended){shell, 1, false};
}
