/* What one subscriber has been told of a catalog, and so what its next snapshot must hold. */
#ifndef KERF_BROADCAST_VIEWER_H
#define KERF_BROADCAST_VIEWER_H

#include "broadcast/snapshot.h"

/* Zero it, and then tune it. */
typedef struct kerf_viewer {
    /* Its owner may change these at any time. */
    kerf_region region;
    double budget;          /* bytes a second, or 0 */
    bool lost;              /* whether it has missed a snapshot, so that the next is a full one */
    bool jumped;            /* whether the catalog's time has leapt, so that the next is a full one that says so */
    uint64_t missed_events; /* since its last snapshot */

    kerf_taste taste;
    bool fresh;            /* whether it has had no snapshot since it was tuned */
    uint64_t serial, tick; /* of its last snapshot */
    double expected;       /* of that one's bytes, as far as they were paid for */
    kerf_views views;
    kerf_id_map entities, joints;  /* the serial of each one's description */
    kerf_id_map shapes, materials; /* the kerf_asset_form that each went in */
    bool patient; /* whether another snapshot follows soon, so that a new tile may wait for its shapes */
    bool owed;    /* whether one did, in the last */
} kerf_viewer;

/* Its next snapshot is a full one. It is not told again what it knows. */
void kerf_viewer_tune(kerf_viewer *viewer, kerf_catalog *catalog, kerf_taste taste);
/* Makes the messages of the shapes and bodies in its region that it lacks, as far as the assets' allowance goes.
 * Returns whether all are there, and then counts the `entities` in its sight. */
bool kerf_viewer_prepare(const kerf_viewer *viewer, kerf_catalog *catalog, size_t *entities);
/* Plans its snapshot of the catalog as that stands, and counts it as sent. */
void kerf_viewer_plan(kerf_viewer *viewer, kerf_catalog *catalog, kerf_plan *plan);
/* Charges its budget with the true size of what was planned. */
void kerf_viewer_pay(kerf_viewer *viewer, size_t bytes);
void kerf_viewer_free(kerf_viewer *viewer, kerf_catalog *catalog);

#endif
