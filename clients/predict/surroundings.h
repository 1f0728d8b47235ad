/* The bodies near a predicted character, and their shapes. */
#ifndef KERF_PREDICT_SURROUNDINGS_H
#define KERF_PREDICT_SURROUNDINGS_H

#include "base/array.h"
#include "kerf/character.h"

/* A primitive, or a mesh's triangles; or neither, if what was given made no sense. */
typedef struct kerf_known_shape {
    double key;
    uint32_t idle; /* snapshots since a body had it */
    kerf_shape *primitive;
    kerf_vec3 *vertices;
    uint32_t *triangles;
    size_t triangle_count;
} kerf_known_shape;

/* The triangles of a body's mesh that lie near a point in its frame. */
typedef struct kerf_mesh_patch {
    kerf_id body;
    double key;
    kerf_vec3 center;
    kerf_shape *shape; /* NULL if there are none */
    uint32_t idle;
} kerf_mesh_patch;

typedef struct kerf_neighbour {
    kerf_obstacle obstacle; /* at the last snapshot, without its shape */
    double key, radius;
} kerf_neighbour;

/* A zeroed one is empty. */
typedef struct kerf_surroundings {
    KERF_ARRAY(kerf_neighbour) neighbours;
    KERF_ARRAY(kerf_known_shape) shapes; /* by rising key */
    KERF_ARRAY(kerf_mesh_patch) patches;
    KERF_ARRAY(kerf_obstacle) obstacles;
    size_t wanted; /* 1 + the index of the shape that has yet to be given, or 0 */
} kerf_surroundings;

/* Forgets the bodies, and the shapes that none has had for a while. */
void kerf_surroundings_clear(kerf_surroundings *surroundings);
/* Returns whether its shape is wanted. */
bool kerf_surroundings_add(kerf_surroundings *surroundings, kerf_neighbour neighbour);
/* The shape that the last body wanted, to be filled in; or NULL. */
kerf_known_shape *kerf_surroundings_take_wanted(kerf_surroundings *surroundings);
/* Call it once all bodies are there. */
void kerf_surroundings_sort(kerf_surroundings *surroundings);
/* Fills `obstacles` with what is within `reach` of a point, `seconds` after the snapshot. Each body is taken to keep
 * its velocities. */
void kerf_surroundings_gather(kerf_surroundings *surroundings, kerf_vec3 point, double reach, double seconds);
void kerf_surroundings_free(kerf_surroundings *surroundings);

#endif
