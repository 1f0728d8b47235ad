/* Manifold as the cut's peer: npm's manifold-3d, under Node. */
#ifndef KERF_BENCH_MANIFOLD_PEER_H
#define KERF_BENCH_MANIFOLD_PEER_H

#include "kerf/shape.h"

#define BENCH_PLANES 9

typedef struct bench_plane {
    kerf_vec3 normal; /* of unit length */
    double offset;    /* from the origin, along it */
} bench_plane;

/* For each plane: the least processor time that a cut took, and the volume in front of it. */
typedef struct bench_cuts {
    double ms[BENCH_PLANES], front_volume[BENCH_PLANES];
} bench_cuts;

typedef struct manifold_peer {
    char package[4096]; /* its folder */
    char build[128];    /* in words, once it has run */
} manifold_peer;

/* Looks under $KERF_MANIFOLD, or else ~/manifold. */
bool manifold_peer_find(manifold_peer *peer);
/* Making its solid of the mesh is not timed. It keeps two files in `folder` while it runs. */
bool manifold_peer_cut(manifold_peer *peer, const char *folder, const kerf_mesh_def *mesh,
                       const bench_plane planes[BENCH_PLANES], unsigned repeats, bench_cuts *cuts);

#endif
