#include "cutting/section.h"

#include "base/disjoint_sets.h"
#include "geometry/edges.h"
#include "geometry/weld.h"

static bool is_new_cap(const kerf_mesh *mesh, size_t triangle) {
    return mesh->faces[triangle] == (KERF_FIRST_CAP | (mesh->cut_count - 1));
}

/* The two sides have their own vertices, with the same bits. Here they are made one, and no triangle is dropped. */
static kerf_mesh gather_caps(kerf_fragments fragments, kerf_arena *arena) {
    size_t count = 0;
    for (const kerf_fragment *f = fragments.items; f < fragments.items + fragments.count; f++)
        for (size_t i = 0; i < f->mesh.triangle_count; i++) count += is_new_cap(&f->mesh, i);
    kerf_mesh caps = kerf_mesh_reserve(3 * count, count, arena);
    for (uint32_t f = 0; f < fragments.count; f++) {
        const kerf_mesh *mesh = &fragments.items[f].mesh;
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            if (!is_new_cap(mesh, i)) continue;
            mesh_add_triangle(&caps, caps.vertex_count, caps.vertex_count + 1, caps.vertex_count + 2, f);
            for (size_t k = 3 * i; k < 3 * i + 3; k++)
                caps.vertices[caps.vertex_count++] = mesh->vertices[mesh->triangles[k]];
        }
    }
    caps.triangles = kerf_match_equal(&caps, arena);
    return caps;
}

kerf_section kerf_find_section(kerf_fragments fragments, const kerf_swath *swath, kerf_arena *arena) {
    kerf_section s = {.fragments = fragments, .caps = gather_caps(fragments, arena), .all_covered = true};
    uint32_t count = s.caps.triangle_count;
    kerf_edges edges = kerf_mesh_edges(&s.caps, arena);
    s.outlines = kerf_sets_make(arena, count);
    s.whole = KERF_ARENA_ZEROED(arena, bool, count);
    s.uneven = KERF_ARENA_ZEROED(arena, bool, count);
    for (uint32_t corner = 0; corner < 3 * count; corner++)
        kerf_sets_join(s.outlines, corner / 3, edges.items[edges.of_corner[corner]].corners[0] / 3);
    for (uint32_t i = 0; i < count; i++) s.outlines[i] = kerf_sets_root(s.outlines, i);
    for (const kerf_edge *edge = edges.items; edge < edges.items + edges.count; edge++) {
        uint32_t corner = edge->corners[0], outline = s.outlines[corner / 3];
        uint32_t from = s.caps.triangles[corner], to = s.caps.triangles[next_corner(corner)];
        s.uneven[outline] |= edge->surplus && from != to;
        if (!s.whole[outline])
            s.whole[outline] = !kerf_swath_covers_segment(swath, s.caps.vertices[from], s.caps.vertices[to]);
    }
    for (uint32_t i = 0; i < count; i++) {
        s.any_covered |= !s.whole[s.outlines[i]];
        s.all_covered &= !s.whole[s.outlines[i]];
    }
    return s;
}

void kerf_join_uncut(const kerf_section *section, uint32_t *sets, uint32_t first) {
    const uint32_t *fragment_of = section->caps.faces;
    for (size_t i = 0; i < section->caps.triangle_count; i++) {
        uint32_t outline = section->outlines[i];
        if (section->whole[outline]) kerf_sets_join(sets, first + fragment_of[i], first + fragment_of[outline]);
    }
}

/* An outline parts nothing if all its fragments are in one piece. */
static void close_idle_outlines(kerf_section *section, uint32_t *sets, uint32_t first) {
    const uint32_t *fragment_of = section->caps.faces;
    for (size_t i = 0; i < section->caps.triangle_count; i++) {
        uint32_t outline = section->outlines[i];
        if (outline == i) section->whole[i] = true;
        section->whole[outline] &=
            kerf_sets_root(sets, first + fragment_of[i]) == kerf_sets_root(sets, first + fragment_of[outline]);
    }
}

/* Adds a fragment without its closed outlines' caps. Those from behind get a number of their own, since a face's
 * triangles must all face one way. Returns the index of the next fragment's first cap. */
static size_t add_healed(kerf_mesh *mesh, const kerf_fragment *fragment, const kerf_section *section, size_t cap) {
    const kerf_mesh *own = &fragment->mesh;
    uint32_t first = mesh->vertex_count;
    for (size_t i = 0; i < own->vertex_count; i++) mesh->vertices[mesh->vertex_count++] = own->vertices[i];
    for (size_t i = 0; i < own->triangle_count; i++) {
        bool is_cap = is_new_cap(own, i);
        uint32_t outline = is_cap ? section->outlines[cap++] : KERF_NONE;
        if (is_cap && section->whole[outline] && !section->uneven[outline]) continue;
        const uint32_t *c = own->triangles + 3 * i;
        uint32_t face = is_cap && !fragment->in_front ? KERF_FIRST_CAP | own->cut_count : own->faces[i];
        mesh_add_triangle(mesh, first + c[0], first + c[1], first + c[2], face);
    }
    mesh->cut_count = own->cut_count + 1;
    return cap;
}

kerf_fragments kerf_heal_section(kerf_section *section, uint32_t *sets, uint32_t first, uint32_t *homes,
                                 kerf_arena *arena) {
    const kerf_fragment *fragments = section->fragments.items;
    uint32_t count = (uint32_t)section->fragments.count, *groups = kerf_sets_make(arena, count);
    close_idle_outlines(section, sets, first);
    kerf_join_uncut(section, groups, 0);
    kerf_mesh *meshes = KERF_ARENA_ZEROED(arena, kerf_mesh, count);
    for (uint32_t i = 0; i < count; i++) {
        meshes[kerf_sets_root(groups, i)].vertex_count += fragments[i].mesh.vertex_count;
        meshes[kerf_sets_root(groups, i)].triangle_count += fragments[i].mesh.triangle_count;
    }
    kerf_fragments healed = {KERF_ARENA_NEW(arena, kerf_fragment, count), 0};
    for (size_t i = 0, cap = 0; i < count; i++) {
        if (groups[i] == i) meshes[i] = kerf_mesh_reserve(meshes[i].vertex_count, meshes[i].triangle_count, arena);
        cap = add_healed(&meshes[kerf_sets_root(groups, (uint32_t)i)], &fragments[i], section, cap);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (groups[i] != i) continue;
        bool alone = meshes[i].vertex_count == fragments[i].mesh.vertex_count;
        kerf_mesh mesh = alone ? fragments[i].mesh : kerf_weld_equal(meshes[i], arena);
        homes[healed.count] = i;
        healed.items[healed.count++] = kerf_mesh_fragment(&mesh, fragments[i].in_front);
    }
    return healed;
}
