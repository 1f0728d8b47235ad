/* Plain snapshots, and the descriptions that lead up to them. */
#ifndef KERF_MESSAGES_SNAPSHOT_H
#define KERF_MESSAGES_SNAPSHOT_H

#include "messages/catalog.h"
#include "schema/schema.h"

/* What a subscriber is owed. Those who are owed the same get the same bytes. */
typedef struct kerf_viewpoint {
    kerf_format format;
    uint64_t since; /* the tick after its last snapshot, or 0 */
    bool full;
} kerf_viewpoint;

extern const kerf_schema kerf_description_schema, kerf_joint_description_schema;

/* Appends the `shape`, `material`, `bodies` and `joints` messages that are new to the subscriber, then a `snapshot`.
 * The catalog must be up to date. */
void kerf_write_snapshot(kerf_bytes *out, kerf_viewpoint viewpoint, const kerf_catalog *catalog,
                         const kerf_world *world);

#endif
