/* A room that the directory has offered to this node: its lock, then its world, and once confirmed its place in the
 * lobby. */
#include "base/error.h"
#include "fleet/node.h"
#include "room/archive.h"
#include "room/opening.h"

#include <inttypes.h>
#include <stdio.h>

static kerf_log_topic topic(const kerf_tenancy *tenancy, const char *event) {
    return (kerf_log_topic){.event = event, .room = tenancy->name};
}

/* ---- On a chore's thread ---- */

static kerf_status build_from_file(const kerf_lobby_settings *settings, kerf_tenancy *tenancy, kerf_error *error) {
    if (!settings->def.record) return KERF_OK;
    kerf_archive_listing listing = {0};
    kerf_status status = kerf_archive_list(settings->def.record, tenancy->name, &listing, error);
    if (status == KERF_OK && listing.count)
        status = kerf_archive_resume(settings, listing.items, listing.count, &tenancy->stage, error);
    kerf_array_free(listing);
    return status;
}

static kerf_status build_from_scene(const kerf_lobby_settings *settings, kerf_tenancy *tenancy, kerf_error *error) {
    const kerf_service_def *def = &settings->def;
    if (!tenancy->stage) {
        tenancy->stage = KERF_NEW(kerf_stage, 1);
        KERF_TRY(
            kerf_error_in_file(def->scene, kerf_stage_serve(tenancy->stage, def->scene, def->execution, error), error));
    }
    tenancy->paused = def->paused;
    if (tenancy->stage->screening) return KERF_OK;
    KERF_TRY(kerf_census_check(tenancy->stage->simulation.world, &def->limits, error));
    return kerf_error_in_file(def->record,
                              kerf_opening_record(settings, tenancy->name, tenancy->stage, def->paused, error), error);
}

/* With no stage and no failure, the room is no more. */
static kerf_status build(kerf_tenancy *tenancy, kerf_error *error) {
    const kerf_lobby_settings *settings = &tenancy->fleet->lobby->settings;
    KERF_TRY(kerf_fence_lock(&tenancy->fleet->fence, tenancy->name, tenancy->stamp, &tenancy->lock, error));
    if (tenancy->discard) return kerf_archive_give_up(settings->def.record, tenancy->name, error);
    if (tenancy->source == KERF_FROM_SCENE) return build_from_scene(settings, tenancy, error);
    if (tenancy->source == KERF_FROM_FILE) return build_from_file(settings, tenancy, error);
    if (!tenancy->crate.count)
        return tenancy->cause == KERF_ARRIVAL_NEW ? KERF_OK : build_from_file(settings, tenancy, error);
    tenancy->stage = KERF_NEW(kerf_stage, 1);
    return kerf_archive_unpack(settings, tenancy->name, tenancy->crate.items, tenancy->crate.count, tenancy->stage,
                               error);
}

static void drop_stage(kerf_tenancy *tenancy, bool for_good) {
    kerf_stage_destroy(tenancy->stage);
    tenancy->stage = NULL;
    kerf_fence_unlock(&tenancy->fleet->fence, tenancy->name, &tenancy->lock, for_good);
}

static void open_stage(kerf_job *job) {
    kerf_tenancy *tenancy = job->data;
    kerf_status status = tenancy->error.status = build(tenancy, &tenancy->error);
    kerf_array_free(tenancy->crate);
    if (status != KERF_OK || !tenancy->stage) {
        drop_stage(tenancy, status == KERF_OK || tenancy->cause == KERF_ARRIVAL_NEW);
        return;
    }
    tenancy->paused |= kerf_memoir_clock(&tenancy->stage->notes).paused;
    if (tenancy->cause != KERF_ARRIVAL_NEW && strcmp(tenancy->name, KERF_DEFAULT_ROOM) == 0)
        kerf_stage_warn_if_changed(tenancy->stage, tenancy->fleet->scene_digest,
                                   tenancy->fleet->lobby->settings.def.scene);
}

/* A file that was begun for it holds nothing that the crate or the scene doesn't, and must not come back. */
static void undo_stage(kerf_job *job) {
    kerf_tenancy *tenancy = job->data;
    if (tenancy->cause == KERF_ARRIVAL_NEW) kerf_simulation_stop_recording(&tenancy->stage->simulation, true);
    drop_stage(tenancy, false);
}

/* ---- On the I/O thread ---- */

/* The client of a `create_room` is told nothing of the node's files. */
static void report_failure(kerf_tenancy *tenancy) {
    kerf_error *error = &tenancy->error;
    bool locked = error->status == KERF_CONFLICT;
    if (!locked)
        kerf_log_about(KERF_LOG_ERROR, topic(tenancy, "room_declined"), "can't take a room: %s: %s", error->place,
                       error->message);
    else if (!tenancy->known_locked)
        kerf_log_about(KERF_LOG_WARNING, topic(tenancy, "room_fenced"),
                       "another process still holds the room's lock, so it is left alone; if that is a frozen node, "
                       "end it");
    tenancy->fleet->counts.fenced += locked;
    if (locked)
        kerf_error_set(error, KERF_CONFLICT, "room", "a room is named \"%s\" already", tenancy->name);
    else
        kerf_error_set(error, error->status, "", "the node can't open the room; its log says why");
    kerf_tenancy_become(tenancy, KERF_FAILED);
}

static void on_opened(kerf_job *job) {
    kerf_tenancy *tenancy = job->data;
    if (tenancy->error.status != KERF_OK) {
        report_failure(tenancy);
        return;
    }
    if (!tenancy->stage && tenancy->source == KERF_FROM_CRATE) {
        tenancy->fleet->counts.lost++;
        kerf_log_about(KERF_LOG_ERROR, topic(tenancy, "room_lost"), "the directory has lost the room's checkpoint");
    }
    if (tenancy->discard)
        kerf_log_about(KERF_LOG_NOTE, topic(tenancy, "room_closed"), "closed a room without opening it");
    tenancy->unrecorded = tenancy->stage && tenancy->stage->simulation.recording_failed;
    kerf_tenancy_become(tenancy, tenancy->stage ? KERF_READY : KERF_ENDED);
}

/* If the directory fails, the offer stands, and is heard again. */
static void on_fetched(void *context, kerf_call *call) {
    kerf_tenancy *tenancy = context;
    if (call->error.status != KERF_OK || tenancy->fleet->closed) {
        kerf_tenancy_remove(tenancy);
        return;
    }
    tenancy->crate = call->bytes;
    call->bytes = (kerf_bytes){0};
    kerf_tenancy_work(tenancy, open_stage, on_opened);
}

static kerf_arrival cause_of(const kerf_value *offer) {
    if (kerf_text_is(offer, "cause", "new") || kerf_text_is(offer, "cause", "start")) return KERF_ARRIVAL_NEW;
    return kerf_text_is(offer, "cause", "drain") ? KERF_ARRIVAL_MOVED : KERF_ARRIVAL_RESUMED;
}

void kerf_arrival_begin(kerf_fleet *fleet, const kerf_value *offer) {
    const char *name = kerf_text_at(offer, "room"), *crate = kerf_text_at(offer, "crate");
    if (fleet->draining || !kerf_is_name(name, KERF_MAX_ROOM_NAME_BYTES) || kerf_tenancy_find(fleet, name)) return;
    kerf_tenancy *tenancy = KERF_NEW(kerf_tenancy, 1);
    *tenancy = (kerf_tenancy){.fleet = fleet,
                              .epoch = kerf_whole_at(offer, "epoch"),
                              .cause = cause_of(offer),
                              .load = kerf_whole_at(offer, "load"),
                              .known_locked = kerf_truth_at(offer, "locked"),
                              .discard = kerf_truth_at(offer, "discard"),
                              .lock = -1,
                              .stamp = fleet->founded};
    snprintf(tenancy->name, sizeof tenancy->name, "%s", name);
    kerf_array_push(fleet->tenancies, tenancy);
    if (!tenancy->discard && kerf_text_is(offer, "source", "crate") && kerf_is_name(crate, KERF_MAX_ID_BYTES)) {
        tenancy->source = KERF_FROM_CRATE;
        kerf_liaison_fetch(&fleet->directory, crate, on_fetched, tenancy);
        return;
    }
    tenancy->source = kerf_text_is(offer, "source", "scene") ? KERF_FROM_SCENE : KERF_FROM_FILE;
    if (tenancy->source == KERF_FROM_SCENE && strcmp(name, KERF_DEFAULT_ROOM) == 0) {
        tenancy->stage = fleet->first_stage;
        fleet->first_stage = NULL;
    }
    kerf_tenancy_work(tenancy, open_stage, on_opened);
}

void kerf_arrival_confirm(kerf_tenancy *tenancy) {
    kerf_fleet *fleet = tenancy->fleet;
    tenancy->room = kerf_room_retain(kerf_lobby_open(fleet->lobby, tenancy->name, tenancy->stage, tenancy->paused));
    tenancy->stage = NULL;
    tenancy->state = KERF_RUNNING;
    tenancy->ran = true;
    tenancy->measured_at = fleet->lobby->now;
    fleet->counts.arrivals[tenancy->cause]++;
    if (tenancy->cause == KERF_ARRIVAL_NEW)
        kerf_log_about(KERF_LOG_NOTE, topic(tenancy, "room_opened"), "opened a room");
    else
        kerf_log_about(KERF_LOG_NOTE, topic(tenancy, "room_arrived"),
                       "took a room over at tick %" PRIu64 ", hash %016" PRIx64, tenancy->room->tick,
                       kerf_world_hash(tenancy->room->turn.simulation->world));
}

static void on_undone(kerf_job *job) {
    kerf_tenancy *tenancy = job->data;
    tenancy->fleet->hurried = true;
    kerf_tenancy_remove(tenancy);
}

void kerf_arrival_cancel(kerf_tenancy *tenancy) {
    tenancy->state = KERF_RELEASING;
    kerf_tenancy_work(tenancy, undo_stage, on_undone);
}
