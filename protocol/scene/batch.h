/* Commands that are applied all or none. */
#ifndef KERF_SCENE_BATCH_H
#define KERF_SCENE_BATCH_H

#include "scene/shape.h"

#define KERF_MAX_BATCH_COMMANDS 65536

typedef struct kerf_batch {
    struct kerf_command *commands;
    size_t count;
    uint64_t *ids; /* of what each made; there once it is prepared */
} kerf_batch;

kerf_status kerf_batch_check(const kerf_batch *batch, kerf_error *error);
/* As the same calls for a command. */
kerf_status kerf_batch_prepare(kerf_batch *batch, const kerf_loader *loader, kerf_document *document,
                               kerf_error *error);
bool kerf_batch_is_slow(const kerf_batch *batch);
/* Unless it can tell that none will fail, it first takes a checkpoint to roll back to. */
kerf_status kerf_batch_apply(const kerf_batch *batch, kerf_world *world, kerf_error *error);

#endif
