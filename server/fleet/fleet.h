/* A server as one node of many. It keeps its lease in the directory, opens the rooms that it is offered, hands its own
 * on when it drains, and sees to its lobby's errands. It belongs to the I/O thread. docs/fleet.md has the design. */
#ifndef KERF_FLEET_FLEET_H
#define KERF_FLEET_FLEET_H

#include "metrics/health.h"
#include "network/crew.h"
#include "room/lobby.h"

#define KERF_DEFAULT_FLEET "kerf"
#define KERF_DEFAULT_LEASE_SECONDS 5
#define KERF_MAX_LEASE_SECONDS 3600

typedef struct kerf_fleet kerf_fleet;

/* Checks the settings, and joins if the directory answers. It fails if that refuses it. `bound` is HOST:PORT. It takes
 * over `stage`, for the room `default` if that should start here. Close and destroy it after a failure too. */
kerf_status kerf_fleet_open(kerf_lobby *lobby, uv_loop_t *loop, kerf_crew *chores, const char *bound, kerf_stage *stage,
                            kerf_fleet **fleet, kerf_error *error);
/* Just before the loop runs. */
void kerf_fleet_start(kerf_fleet *fleet);
/* Each time before the loop waits. */
void kerf_fleet_attend(kerf_fleet *fleet);
/* For a room that has been stirred, and is `closed` or `leaving`. */
void kerf_fleet_notice(kerf_fleet *fleet, kerf_room *room);

/* It takes no more rooms, and hands on those that another node can take. At the `last_call` it lets go of the rest too,
 * for a node to come. Returns whether there is nothing more to wait for. */
bool kerf_fleet_drain(kerf_fleet *fleet, bool last_call);

/* Whether a page's origin is that of a node that is or was in the fleet. */
bool kerf_fleet_knows_origin(const kerf_fleet *fleet, const char *origin);
kerf_fleet_condition kerf_fleet_examine(const kerf_fleet *fleet);

/* Starts nothing more, and turns the loop until its calls have ended. Both allow NULL. */
void kerf_fleet_close(kerf_fleet *fleet);
/* Once the recordings have been ended: lets go of the rooms, and tells the directory, so that others need not wait. */
void kerf_fleet_destroy(kerf_fleet *fleet);

#endif
