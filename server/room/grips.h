/* The grabs that were asked for `while_connected`, and whose connections they end with. */
#ifndef KERF_ROOM_GRIPS_H
#define KERF_ROOM_GRIPS_H

#include "room/letter.h"

typedef struct kerf_grip {
    kerf_id joint; /* which passes to a piece if its body is cut */
    kerf_mailbox *client;
    bool orphaned;
} kerf_grip;

typedef KERF_ARRAY(kerf_grip) kerf_grips;

/* ---- On the I/O thread, between turns ---- */

/* Notes which have lost their client. */
void kerf_grips_review(kerf_grips *grips);
void kerf_grips_free(kerf_grips *grips);

/* ---- In a turn ---- */

/* After the step that has applied a client's command. */
void kerf_grips_note(kerf_grips *grips, const kerf_world *world, const kerf_command *command, kerf_mailbox *client);
/* Before a step: adds a `release` for each that has lost its client, and forgets those that are gone. */
void kerf_grips_release_orphans(kerf_grips *grips, const kerf_world *world, const kerf_loader *loader,
                                kerf_letters *due);
/* The server's own `release` of a grab. */
kerf_letter *kerf_letter_of_release(const kerf_joint_state *grab, const kerf_loader *loader);

#endif
