/* What a subscriber asks for, and the part of the world that it is told of. */
#ifndef KERF_BROADCAST_INTEREST_H
#define KERF_BROADCAST_INTEREST_H

#include "math/bounds.h"
#include "schema/schema.h"

typedef enum kerf_encoding { KERF_ENCODING_PACKED, KERF_ENCODING_PLAIN } kerf_encoding;

/* A ball, or the part of it that a camera at its centre sees. A radius of 0 is everywhere. */
typedef struct kerf_interest {
    kerf_vec3 center;
    double radius;
    uint64_t follow;    /* a body whose place is the centre while it lasts, or 0 */
    kerf_quat rotation; /* the camera looks along its own -z */
    double fov, aspect; /* no `fov` is no camera */
    double around;      /* what is within this is seen all around */
} kerf_interest;

typedef struct kerf_subscription {
    kerf_encoding encoding;
    double rate;
    const kerf_interest *interest; /* or NULL */
    double budget;                 /* bytes a second, or 0 */
} kerf_subscription;

extern const kerf_schema kerf_interest_schema;

/* An interest within a player's bound, which is a ball. */
typedef struct kerf_region {
    kerf_interest wanted, bound;
    kerf_vec3 sides[4]; /* the frustum's outward normals */
} kerf_region;

kerf_region kerf_region_of(kerf_interest wanted, kerf_interest bound);
bool kerf_region_is_everywhere(const kerf_region *region);
/* Whether what was found to reach the one still serves for the other. */
bool kerf_region_is_like(const kerf_region *a, const kerf_region *b);
/* What is `held` already gets a margin, so that nothing flickers at the edge. */
bool kerf_region_reaches(const kerf_region *region, kerf_bounds bounds, bool held);
double kerf_region_distance(const kerf_region *region, kerf_bounds bounds);

#endif
