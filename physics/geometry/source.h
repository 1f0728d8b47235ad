/* The model that a part was made from, as it was given. It is immutable, and shared by all the model's pieces.
 * A cut never reads it: vertices stay in the model's frame, so a piece's UVs are worked out when it is drawn. */
#ifndef KERF_GEOMETRY_SOURCE_H
#define KERF_GEOMETRY_SOURCE_H

#include "geometry/key_map.h"
#include "geometry/solid.h"
#include "kerf/shape.h"

/* Repair may make several flat faces of one source triangle. Their numbers differ by multiples of this. */
#define KERF_FACE_VARIANT 0x400000U
_Static_assert(KERF_MAX_TRIANGLES <= KERF_FACE_VARIANT, "a variant must not be taken for another triangle");

/* Of a face that is no patch or cap. */
static inline uint32_t face_source(uint32_t face) { return face % KERF_FACE_VARIANT; }
static inline uint32_t face_variant(uint32_t face, uint32_t step) {
    return (face + step * KERF_FACE_VARIANT) % KERF_FIRST_PATCH;
}

typedef struct kerf_source {
    atomic_uint references;
    uint64_t hash;
    kerf_solid *primitive; /* if it is one; then it has no mesh */
    kerf_mesh mesh;        /* without faces */
    double *uvs;           /* u and v for each vertex, or NULL */
    bool uvs_from_top;
    kerf_vec3 center, half; /* of its bounds */
} kerf_source;

kerf_source *kerf_source_of_primitive(kerf_solid *primitive);
/* The definition must have been checked. */
kerf_source *kerf_source_of_mesh(const kerf_mesh_def *def);
/* These allow NULL. */
kerf_source *kerf_source_retain(kerf_source *source);
void kerf_source_release(kerf_source *source);

/* The meshes that a run of bytes has held so far, so that it holds each only once. A zeroed one is empty. */
typedef struct kerf_source_table {
    KERF_ARRAY(kerf_source *) held; /* a reference to each */
    kerf_key_map places;            /* by hash, while writing */
    kerf_arena arena;
} kerf_source_table;

/* Writes nothing for NULL. */
void kerf_source_write(kerf_bytes *out, kerf_source *source, kerf_source_table *table);
/* Gives a reference, or NULL. */
kerf_source *kerf_source_read(kerf_reader *in, kerf_source_table *table);
void kerf_source_table_free(kerf_source_table *table);

#endif
