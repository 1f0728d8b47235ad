/* A shape's drawing in whole numbers, and its code: alone, or as ranges kept from a parent and new triangles. */
#ifndef KERF_PACKED_MESH_H
#define KERF_PACKED_MESH_H

#include "base/arena.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "kerf/drawing.h"

#define KERF_UV_STEPS 16384
#define KERF_WEIGHT_STEPS 16384
#define KERF_MAX_MESH_PRECISION 40

/* A vertex stands at `origin` + its steps / 2^`precision`. A piece keeps its parent's steps, and moves the origin. */
typedef struct kerf_mesh_frame {
    kerf_vec3 origin;
    uint32_t precision;
} kerf_mesh_frame;

typedef struct kerf_packed_vertex {
    int64_t at[3], uv[2];
} kerf_packed_vertex;

typedef struct kerf_packed_triangle {
    uint32_t corners[3];
    uint32_t source;       /* as kerf_drawing has it */
    int32_t weights[3][2]; /* for each corner, of the source's second and third */
} kerf_packed_triangle;

/* For a key map, of a vertex, its place or a triangle: each is a few whole words. It is never stored. */
static inline uint64_t kerf_packed_key(const void *item, size_t size) {
    uint64_t key = 0, word;
    for (size_t at = 0; at < size; at += sizeof word) {
        memcpy(&word, (const char *)item + at, sizeof word);
        key = kerf_hash_stir(key, word);
    }
    return key;
}

/* Its vertices are distinct, and in the order in which the triangles first use them. A zeroed one is empty. */
typedef struct kerf_packed_mesh {
    KERF_ARRAY(kerf_packed_vertex) vertices;
    KERF_ARRAY(kerf_packed_triangle) triangles;
} kerf_packed_mesh;

/* ---- mesh_form.c ---- */

/* Steps of at most 0.25 mm, and at least 16,384 of them across the extent. */
kerf_mesh_frame kerf_mesh_frame_for(double extent);
/* `order` lists the drawing's triangles. */
kerf_packed_mesh kerf_packed_mesh_of(const kerf_drawing *drawing, const uint32_t *order, kerf_mesh_frame frame);
/* In the arena, without groups. No vertex is shared across one of the rising triangle indices in `seams`. */
kerf_drawing kerf_packed_mesh_draw(const kerf_packed_mesh *mesh, kerf_mesh_frame frame, const size_t *seams,
                                   size_t seam_count, kerf_arena *arena);
void kerf_packed_mesh_free(kerf_packed_mesh *mesh);

/* ---- mesh_code.c ---- */

/* `parent` may be NULL. */
void kerf_packed_mesh_write(kerf_bytes *out, const kerf_packed_mesh *mesh, const kerf_packed_mesh *parent);
/* False, with the mesh left empty, if the data is damaged or has more than `max_triangles`. */
bool kerf_packed_mesh_read(const void *data, size_t size, const kerf_packed_mesh *parent, size_t max_triangles,
                           kerf_packed_mesh *mesh);

#endif
