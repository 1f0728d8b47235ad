#include "geometry/edges.h"

static uint32_t edge_end(const kerf_mesh *mesh, uint32_t corner, bool higher) {
    uint32_t from = mesh->triangles[corner], to = mesh->triangles[next_corner(corner)];
    return (from < to) == higher ? to : from;
}

/* Corners are bucketed by their edge's lower vertex; within a bucket, the higher one tells the edges apart. */
static uint32_t number_edges(const kerf_mesh *mesh, uint32_t *of_corner) {
    kerf_arena scratch = {0};
    uint32_t corner_count = 3 * mesh->triangle_count, count = 0;
    uint32_t *ends = KERF_ARENA_ZEROED(&scratch, uint32_t, mesh->vertex_count + 1);
    uint32_t *latest = KERF_ARENA_ZEROED(&scratch, uint32_t, mesh->vertex_count); /* edge to each vertex, from 1 */
    uint32_t *sorted = KERF_ARENA_NEW(&scratch, uint32_t, corner_count);
    for (uint32_t corner = 0; corner < corner_count; corner++) ends[edge_end(mesh, corner, false) + 1]++;
    for (size_t i = 0; i < mesh->vertex_count; i++) ends[i + 1] += ends[i];
    for (uint32_t corner = 0; corner < corner_count; corner++) sorted[ends[edge_end(mesh, corner, false)]++] = corner;
    for (size_t vertex = 0, at = 0; vertex < mesh->vertex_count; vertex++) {
        for (uint32_t before = count; at < ends[vertex]; at++) {
            uint32_t *edge = &latest[edge_end(mesh, sorted[at], true)];
            if (*edge <= before) *edge = ++count;
            of_corner[sorted[at]] = *edge - 1;
        }
    }
    kerf_arena_free(&scratch);
    return count;
}

kerf_edges kerf_mesh_edges(const kerf_mesh *mesh, kerf_arena *arena) {
    kerf_edges edges = {.of_corner = KERF_ARENA_NEW(arena, uint32_t, 3 * mesh->triangle_count)};
    edges.count = number_edges(mesh, edges.of_corner);
    edges.items = KERF_ARENA_ZEROED(arena, kerf_edge, edges.count);
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        kerf_edge *edge = &edges.items[edges.of_corner[corner]];
        if (edge->uses < 2) edge->corners[edge->uses] = corner;
        edge->uses++;
        edge->surplus += corner_direction(mesh, corner);
    }
    return edges;
}

bool kerf_edges_are_closed(const kerf_edges *edges) {
    for (size_t i = 0; i < edges->count; i++) {
        if (edges->items[i].surplus) return false;
    }
    return true;
}
