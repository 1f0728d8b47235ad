#include "geometry/shells.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "geometry/edges.h"

#include <string.h>

/* Triangles that are joined by edges which no third triangle shares. */
typedef struct sheet {
    uint32_t first, count; /* in `order` */
    double area;
    enum { JOINS_OTHERS, STANDS_ALONE, DROPPED } fate;
} sheet;

typedef struct sorter {
    kerf_mesh *mesh;
    kerf_edges edges;
    uint32_t *order;  /* the triangles, sheet by sheet */
    uint32_t *groups; /* each triangle's sheet, and at last its shell */
    bool *turned;
    sheet *sheets;
    uint32_t sheet_count;
} sorter;

/* Gathers the sheet of a triangle, and marks those to turn so that it faces as most of its area did. */
static sheet grow_sheet(sorter *s, uint32_t seed, uint32_t first) {
    uint32_t end = first;
    double areas[2] = {0, 0};
    s->order[end++] = seed;
    s->groups[seed] = s->sheet_count;
    for (uint32_t at = first; at < end; at++) {
        uint32_t triangle = s->order[at];
        areas[s->turned[triangle]] += vec3_length(triangle_normal(mesh_triangle(s->mesh, triangle)));
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            uint32_t opposite = opposite_corner(&s->edges, corner), other = opposite / 3;
            if (opposite == KERF_NONE || s->groups[other] != KERF_NONE) continue;
            s->groups[other] = s->sheet_count;
            s->turned[other] = s->turned[triangle] != (s->mesh->triangles[opposite] == s->mesh->triangles[corner]);
            s->order[end++] = other;
        }
    }
    for (uint32_t at = first; at < end && areas[1] > areas[0]; at++) s->turned[s->order[at]] ^= true;
    return (sheet){first, end - first, areas[0] + areas[1], JOINS_OTHERS};
}

static void find_sheets(sorter *s, kerf_repairs *repairs, kerf_arena *arena) {
    uint32_t count = s->mesh->triangle_count, placed = 0, turned_count = 0;
    memset(s->groups, 0xff, count * sizeof *s->groups);
    for (uint32_t i = 0; i < count; i++) {
        if (s->groups[i] != KERF_NONE) continue;
        s->sheets[s->sheet_count] = grow_sheet(s, i, placed);
        placed += s->sheets[s->sheet_count++].count;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (s->turned[i]) mesh_flip_triangle(s->mesh, i);
        turned_count += s->turned[i];
    }
    repairs->turned_triangles += turned_count;
    if (turned_count) s->edges = kerf_mesh_edges(s->mesh, arena);
}

static uint32_t sheet_corner(const sorter *s, const sheet *part, uint32_t index) {
    return 3 * s->order[part->first + index / 3] + index % 3;
}

/* A closed sheet stands alone. So does a fin, without which all that it meets is closed; if it has no free edge, it is
 * a wall inside the solid. `own` is zero for every edge, before and after. */
static void judge_sheet(sorter *s, sheet *part, int32_t *own) {
    for (uint32_t i = 0; i < 3 * part->count; i++) {
        uint32_t corner = sheet_corner(s, part, i);
        own[s->edges.of_corner[corner]] += corner_direction(s->mesh, corner);
    }
    bool closed = true, spare = true, has_free_edge = false;
    for (uint32_t i = 0; i < 3 * part->count; i++) {
        uint32_t edge = s->edges.of_corner[sheet_corner(s, part, i)];
        if (!own[edge]) continue;
        closed = false;
        spare &= s->edges.items[edge].surplus == own[edge];
        has_free_edge |= s->edges.items[edge].uses <= 2;
    }
    if (closed || spare) part->fate = closed || has_free_edge ? STANDS_ALONE : DROPPED;
    for (uint32_t i = 0; i < 3 * part->count; i++) {
        uint32_t edge = s->edges.of_corner[sheet_corner(s, part, i)];
        if (spare) s->edges.items[edge].surplus -= own[edge];
        own[edge] = 0;
    }
}

/* Smallest first: where a wall and a side of the solid both look spare, it is the wall that must go. */
static void judge_sheets(sorter *s, kerf_arena *arena) {
    int32_t *own = KERF_ARENA_ZEROED(arena, int32_t, s->edges.count);
    kerf_keyed *by_area = KERF_ARENA_NEW(arena, kerf_keyed, s->sheet_count);
    for (uint32_t i = 0; i < s->sheet_count; i++) by_area[i] = (kerf_keyed){kerf_sort_key(s->sheets[i].area), i};
    kerf_sort(by_area, s->sheet_count, arena);
    for (size_t i = 0; i < s->sheet_count; i++) judge_sheet(s, &s->sheets[by_area[i].index], own);
}

/* Joins the open sheets that share an edge, and leaves each triangle's shell in `groups`. Returns how many. */
static uint32_t number_shells(sorter *s, kerf_repairs *repairs, kerf_arena *arena) {
    uint32_t *sets = kerf_sets_make(arena, s->sheet_count), count = 0;
    uint32_t *sheet_on_edge = KERF_ARENA_NEW(arena, uint32_t, s->edges.count);
    memset(sheet_on_edge, 0xff, s->edges.count * sizeof *sheet_on_edge);
    for (uint32_t corner = 0; corner < 3 * s->mesh->triangle_count; corner++) {
        uint32_t own = s->groups[corner / 3], *other = &sheet_on_edge[s->edges.of_corner[corner]];
        if (s->sheets[own].fate != JOINS_OTHERS) continue;
        if (*other != KERF_NONE) kerf_sets_join(sets, own, *other);
        *other = own;
    }
    uint32_t *numbers = KERF_ARENA_NEW(arena, uint32_t, s->sheet_count);
    for (uint32_t i = 0; i < s->sheet_count; i++) {
        uint32_t root = kerf_sets_root(sets, i);
        numbers[i] = s->sheets[i].fate == DROPPED ? KERF_NONE : root == i ? count++ : numbers[root];
        if (s->sheets[i].fate == DROPPED) repairs->dropped_triangles += s->sheets[i].count;
    }
    for (size_t i = 0; i < s->mesh->triangle_count; i++) s->groups[i] = numbers[s->groups[i]];
    return count;
}

kerf_shells kerf_find_shells(kerf_mesh *mesh, kerf_repairs *repairs, kerf_arena *arena) {
    kerf_arena scratch = {0};
    sorter s = {.mesh = mesh, .edges = kerf_mesh_edges(mesh, &scratch)};
    s.order = KERF_ARENA_NEW(&scratch, uint32_t, mesh->triangle_count);
    s.groups = KERF_ARENA_NEW(&scratch, uint32_t, mesh->triangle_count);
    s.turned = KERF_ARENA_ZEROED(&scratch, bool, mesh->triangle_count);
    s.sheets = KERF_ARENA_NEW(&scratch, sheet, mesh->triangle_count);
    find_sheets(&s, repairs, &scratch);
    judge_sheets(&s, &scratch);
    kerf_shells shells = {.count = number_shells(&s, repairs, &scratch)};
    shells.items = kerf_mesh_separate(mesh, s.groups, shells.count, arena);
    kerf_arena_free(&scratch);
    return shells;
}

uint32_t *kerf_number_sets(const kerf_mesh *mesh, uint32_t *sets, uint32_t *count, kerf_arena *arena) {
    uint32_t *groups = KERF_ARENA_NEW(arena, uint32_t, mesh->triangle_count);
    uint32_t *numbers = KERF_ARENA_ZEROED(arena, uint32_t, mesh->vertex_count); /* from 1 */
    *count = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t *number = &numbers[kerf_sets_root(sets, mesh->triangles[3 * i])];
        if (!*number) *number = ++*count;
        groups[i] = *number - 1;
    }
    return groups;
}
