#include "room/grips.h"

#include <inttypes.h>
#include <stdio.h>

void kerf_grips_review(kerf_grips *grips) {
    for (size_t i = 0; i < grips->count; i++) grips->items[i].orphaned = grips->items[i].client->closed;
}

static void forget(kerf_grips *grips, size_t index) {
    kerf_mailbox_release(grips->items[index].client);
    grips->items[index] = grips->items[--grips->count];
}

void kerf_grips_free(kerf_grips *grips) {
    while (grips->count) forget(grips, 0);
    kerf_array_free(*grips);
}

static kerf_id id_of(const kerf_world *world, kerf_target target) {
    if (!target.name) return target.id;
    kerf_id rigid = kerf_body_find(world, target.name);
    return rigid ? rigid : kerf_soft_body_find(world, target.name);
}

static kerf_id find_grab(const kerf_world *world, const kerf_command *command) {
    kerf_id body = id_of(world, command->target), holder = id_of(world, command->grab.holder);
    kerf_joint_state joint;
    for (size_t cursor = 0; kerf_joint_next(world, &cursor, &joint);)
        if (joint.type == KERF_JOINT_GRAB && joint.a == holder && joint.b == body) return joint.id;
    return 0;
}

void kerf_grips_note(kerf_grips *grips, const kerf_world *world, const kerf_command *command, kerf_mailbox *client) {
    for (size_t i = 0; command->type == KERF_COMMAND_BATCH && i < command->batch.count; i++)
        kerf_grips_note(grips, world, &command->batch.commands[i], client);
    if (command->type != KERF_COMMAND_GRAB || !(command->grab.while_connected || grips->count)) return;
    kerf_id joint = find_grab(world, command);
    for (size_t i = grips->count; i-- > 0;)
        if (grips->items[i].joint == joint) forget(grips, i); /* the latest to move it has it */
    if (joint && command->grab.while_connected)
        kerf_array_push(*grips, (kerf_grip){.joint = joint, .client = kerf_mailbox_retain(client)});
}

kerf_letter *kerf_letter_of_release(const kerf_joint_state *grab, const kerf_loader *loader) {
    char holder[40] = "", json[128];
    if (grab->a) snprintf(holder, sizeof holder, ",\"holder\":%" PRIu64, grab->a);
    int length = snprintf(json, sizeof json, "{\"type\":\"release\",\"target\":%" PRIu64 "%s}", grab->b, holder);
    return kerf_letter_of_command(json, (size_t)length, NULL, loader);
}

void kerf_grips_release_orphans(kerf_grips *grips, const kerf_world *world, const kerf_loader *loader,
                                kerf_letters *due) {
    for (size_t i = grips->count; i-- > 0;) {
        kerf_joint_state joint;
        if (!kerf_joint_get(world, grips->items[i].joint, &joint))
            forget(grips, i);
        else if (grips->items[i].orphaned)
            kerf_array_push(*due, kerf_letter_of_release(&joint, loader));
    }
}
