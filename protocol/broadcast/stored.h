/* A shape or a material as a recording keeps it: all that its message says, and nothing that a world could use. */
#ifndef KERF_BROADCAST_STORED_H
#define KERF_BROADCAST_STORED_H

#include "math/bounds.h"
#include "packed/mesh.h"
#include "scene/painting.h"
#include "wire/writer.h"

/* One thread at a time may hold references. */
typedef struct kerf_stored {
    size_t references;
    uint64_t key, parent;  /* its recording's numbers for it, and for the shape that it is coded from or 0 */
    kerf_bytes facts;      /* a MessagePack map: its message's keys, less the id and the mesh */
    kerf_packed_mesh mesh; /* empty in a material */
    kerf_mesh_frame frame;
    kerf_bounds bounds;
    double volume;
} kerf_stored;

static inline bool kerf_stored_is_shape(const kerf_stored *stored) { return stored->mesh.triangles.count > 0; }

kerf_stored *kerf_stored_retain(kerf_stored *stored);
/* NULL is allowed. */
void kerf_stored_release(kerf_stored *stored);

/* Of a shape whose `groups` cover its triangles. Its coats have no `model`, and their materials only an `appearance`.
 * All of it lies in its arena: free that alone. */
kerf_painting kerf_stored_paint(const kerf_stored *shape);
/* Writes what kerf_put_mesh does. */
void kerf_put_stored_mesh(kerf_writer *writer, const kerf_stored *shape);

#endif
