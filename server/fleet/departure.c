/* A room that leaves this node: closed, handed to another, or displaced by one that has its name. */
#include "base/error.h"
#include "fleet/node.h"
#include "room/archive.h"
#include "room/farewell.h"

#include <inttypes.h>

/* More at once would make each room's clients wait for the others. */
enum { MOVES_AT_A_TIME = 8 };
/* How long a room waits for its clients' slow requests before it leaves without them. */
#define SETTLING_TIME (2 * KERF_SECOND)

static kerf_log_topic topic(const kerf_tenancy *tenancy, const char *event) {
    return (kerf_log_topic){.event = event, .room = tenancy->name};
}

/* ---- Closing ---- */

static void unlock_for_good(kerf_job *job) {
    kerf_tenancy *tenancy = job->data;
    kerf_fence_unlock(&tenancy->fleet->fence, tenancy->name, &tenancy->lock, true);
}

static void on_unlocked(kerf_job *job) { kerf_tenancy_become(job->data, KERF_ENDED); }

static void end(kerf_tenancy *tenancy) {
    tenancy->tick = tenancy->room->tick;
    tenancy->unrecorded = tenancy->room->turn.simulation->recording_failed;
    kerf_room_release(tenancy->room);
    tenancy->room = NULL;
    tenancy->state = KERF_RELEASING;
    kerf_tenancy_work(tenancy, unlock_for_good, on_unlocked);
}

/* After a `load_scene` the name, and with it the lock, passes to the next room. */
static void follow_closed(kerf_tenancy *tenancy) {
    kerf_lobby *lobby = tenancy->fleet->lobby;
    kerf_room *successor = kerf_lobby_find(lobby, tenancy->name);
    if (successor) {
        kerf_room_release(tenancy->room);
        tenancy->room = kerf_room_retain(successor);
        tenancy->measured_time = 0;
        tenancy->closing = false;
        successor->leaving = tenancy->leaving_since != 0;
    } else if (!kerf_lobby_is_reserved(lobby, tenancy->name)) {
        end(tenancy);
    }
}

void kerf_departure_close(kerf_tenancy *tenancy) {
    if (tenancy->closing || tenancy->room->closed) return;
    tenancy->closing = true;
    kerf_letter *letter = kerf_letter_create(NULL, NULL, 0);
    letter->order.request.spec.type = KERF_REQUEST_CLOSE_ROOM;
    kerf_room_post(tenancy->room, letter);
}

/* ---- Moving ---- */

/* The file of an evicted room may be another node's by now, so nothing more goes into it. */
static void pack(kerf_job *job) {
    kerf_tenancy *tenancy = job->data;
    kerf_room *room = tenancy->room;
    kerf_recorder *recorder = room->turn.simulation->recorder;
    if (tenancy->evicted && recorder)
        kerf_recorder_fail(recorder, &(kerf_error){.status = KERF_CONFLICT, .message = "another node runs its room"});
    if (!tenancy->evicted && !room->recording)
        tenancy->error.status = kerf_room_pack(room, tenancy->by_file, &tenancy->crate, &tenancy->error);
    kerf_fence_unlock(&tenancy->fleet->fence, tenancy->name, &tenancy->lock, false);
}

static void on_stored(void *context, kerf_call *call) {
    kerf_tenancy *tenancy = context;
    tenancy->crate = call->bytes;
    call->bytes = (kerf_bytes){0};
    tenancy->storing = false;
    if (call->error.status == KERF_OK)
        kerf_tenancy_become(tenancy, KERF_GIVEN);
    else if (!tenancy->fleet->closed)
        kerf_log_about(KERF_LOG_WARNING, topic(tenancy, "directory_lost"), "can't store the room's checkpoint: %s",
                       call->error.message);
}

void kerf_departure_repeat(kerf_tenancy *tenancy) {
    tenancy->state = KERF_STORING;
    if (tenancy->fleet->closed) return;
    tenancy->storing = true;
    tenancy->stored_at = tenancy->fleet->lobby->now;
    kerf_liaison_store(&tenancy->fleet->directory, tenancy->crate_id, &tenancy->crate, on_stored, tenancy);
}

static void on_packed(kerf_job *job) {
    kerf_tenancy *tenancy = job->data;
    kerf_room *room = tenancy->room;
    bool failed = tenancy->error.status != KERF_OK, in_file = room->turn.simulation->recorder != NULL;
    if (failed)
        kerf_log_about(KERF_LOG_ERROR, topic(tenancy, in_file ? "room_declined" : "room_lost"), "its checkpoint %s%s",
                       tenancy->error.message, in_file ? "; it can go on only from its recording" : "");
    tenancy->fleet->counts.lost += failed && !in_file;
    if (tenancy->evicted) {
        kerf_room_see_off(room, NULL);
        kerf_tenancy_remove(tenancy);
    } else if (room->recording || (failed && !in_file)) {
        kerf_room_see_off(room, NULL);
        end(tenancy);
    } else if (tenancy->crate.count) {
        kerf_make_id(tenancy->crate_id);
        kerf_departure_repeat(tenancy);
    } else {
        kerf_tenancy_become(tenancy, KERF_GIVEN);
    }
}

static void pack_if_quiet(kerf_tenancy *tenancy) {
    kerf_fleet *fleet = tenancy->fleet;
    uint64_t now = fleet->lobby->now;
    if (!kerf_room_is_quiet(tenancy->room, !tenancy->evicted && now < tenancy->leaving_since + SETTLING_TIME)) return;
    kerf_room_seal(tenancy->room);
    tenancy->state = KERF_PACKING;
    tenancy->sealed_at = now;
    tenancy->by_file = kerf_peers_take(fleet, true) || !kerf_peers_take(fleet, false);
    kerf_tenancy_work(tenancy, pack, on_packed);
}

static void begin_leaving(kerf_tenancy *tenancy) {
    if (tenancy->leaving_since) return;
    tenancy->leaving_since = tenancy->fleet->lobby->now;
    tenancy->fleet->departures++;
    tenancy->room->leaving = true;
    kerf_lobby_stir_room(tenancy->room);
}

void kerf_departure_evict(kerf_tenancy *tenancy) {
    kerf_log_about(KERF_LOG_ERROR, topic(tenancy, "room_evicted"),
                   "another node has opened a room of this name while this one was cut off, so it stops here");
    tenancy->fleet->counts.lost++;
    tenancy->evicted = true;
    begin_leaving(tenancy);
}

/* The room goes on in another file, so this one must not bring it back. */
static void mark_recording(kerf_job *job) { kerf_archive_mark_closed(job->data); }

static void free_marking(kerf_job *job) {
    free(job->data);
    free(job);
}

void kerf_departure_conclude(kerf_tenancy *tenancy, const kerf_endpoint *taker) {
    kerf_fleet *fleet = tenancy->fleet;
    const kerf_simulation *simulation = tenancy->room->turn.simulation;
    if (taker && tenancy->crate.count && simulation->recording_path) {
        kerf_job job = {.work = mark_recording, .finish = free_marking};
        job.data = kerf_duplicate_text(simulation->recording_path);
        kerf_crew_submit(fleet->chores, kerf_duplicate(&job, 1, sizeof job));
    }
    char text[KERF_ENDPOINT_TEXT_BYTES];
    kerf_log_about(KERF_LOG_NOTE, topic(tenancy, "room_moved"),
                   "handed a room at tick %" PRIu64 ", hash %016" PRIx64 ", to %s", tenancy->room->tick,
                   kerf_world_hash(simulation->world),
                   taker ? kerf_endpoint_text(taker, text) : "the next node that can take it");
    kerf_histogram_add(&fleet->counts.handover_time, fleet->lobby->now - tenancy->sealed_at);
    kerf_address address = taker ? kerf_endpoint_address(taker) : (kerf_address){0};
    kerf_room_see_off(tenancy->room, taker ? &address : NULL);
    kerf_tenancy_remove(tenancy);
}

/* ---- Watching over them ---- */

static void advance(kerf_tenancy *tenancy) {
    if (tenancy->state == KERF_RUNNING && tenancy->room->closed) follow_closed(tenancy);
    if (tenancy->state == KERF_RUNNING && !tenancy->room->closed && tenancy->room->leaving) pack_if_quiet(tenancy);
}

void kerf_fleet_notice(kerf_fleet *fleet, kerf_room *room) {
    kerf_tenancy *tenancy = fleet->closed ? NULL : kerf_tenancy_find(fleet, room->name);
    if (tenancy && tenancy->room == room) advance(tenancy);
}

/* A node that has lost both its lease and its recording may have lost its lock too, as on NFS when the network parts.
 * The room then stands still until the directory says that it is still this node's. */
static void hold_if_unfenced(kerf_tenancy *tenancy) {
    const kerf_fleet *fleet = tenancy->fleet;
    kerf_room *room = tenancy->room;
    bool unsure = fleet->lobby->now > fleet->renewed_at + fleet->lease && room->turn.simulation->recording_failed;
    if (unsure == room->held) return;
    kerf_room_hold(room, unsure);
    if (unsure)
        kerf_log_about(KERF_LOG_WARNING, topic(tenancy, "room_held"),
                       "the room waits for the directory, since its recording has failed too");
}

void kerf_departures_review(kerf_fleet *fleet) {
    bool may_move = fleet->draining && fleet->agency.reachable && (fleet->last_call || kerf_peers_take(fleet, false));
    for (size_t i = 0; i < fleet->tenancies.count; i++) {
        kerf_tenancy *tenancy = fleet->tenancies.items[i];
        advance(tenancy);
        if (tenancy->state == KERF_STORING && !tenancy->storing && fleet->agency.reachable &&
            fleet->lobby->now - tenancy->stored_at > KERF_RETRY_TIME)
            kerf_departure_repeat(tenancy);
        if (tenancy->state != KERF_RUNNING || tenancy->room->closed) continue;
        hold_if_unfenced(tenancy);
        if (may_move && fleet->departures < MOVES_AT_A_TIME) begin_leaving(tenancy);
    }
}
