/* What a node tells the directory, and what it makes of the reply. scripts/heartbeat.lua is the other side. */
#include "base/error.h"
#include "fleet/node.h"
#include "room/refusal.h"

#include <inttypes.h>

enum { LEAST_LOAD = 2000 }; /* as in scripts/placement.lua */

/* ---- Telling ---- */

/* To the directory, a room runs here until its lock is free. */
static const char *word_for(const kerf_tenancy *tenancy) {
    switch (tenancy->state) {
    case KERF_OPENING: return "opening";
    case KERF_READY: return "ready";
    case KERF_GIVEN: return "given";
    case KERF_ENDED: return "ended";
    case KERF_FAILED: return "failed";
    default: return tenancy->ran && !tenancy->evicted ? "running" : "opening";
    }
}

static void measure(kerf_tenancy *tenancy, uint64_t now) {
    uint64_t spent = tenancy->room->counters.tick_time.sum, span = now - tenancy->measured_at;
    if (now < tenancy->measured_at + KERF_SECOND) return;
    uint64_t load = (uint64_t)(1e6 * (double)(spent - tenancy->measured_time) / (double)span);
    tenancy->load = tenancy->measured_time ? (tenancy->load + load) / 2 : load;
    tenancy->measured_at = now;
    tenancy->measured_time = spent;
}

static kerf_listed_room describe(const kerf_tenancy *tenancy) {
    if (tenancy->room) return kerf_room_describe(tenancy->room);
    if (tenancy->state != KERF_READY) return (kerf_listed_room){.tick = tenancy->tick};
    const kerf_world *world = tenancy->stage->simulation.world;
    return (kerf_listed_room){.tick = kerf_world_tick(world),
                              .tick_rate = kerf_world_settings(world).tick_rate,
                              .bodies = kerf_body_count(world),
                              .paused = tenancy->paused};
}

static bool is_stuck(const kerf_tenancy *tenancy) {
    const kerf_room *room = tenancy->room;
    return room && room->in_turn && room->deadline && room->lobby->now > room->deadline + tenancy->fleet->lease;
}

static void write_tenancy(kerf_writer *writer, const kerf_tenancy *tenancy) {
    kerf_listed_room facts = describe(tenancy);
    kerf_open_map(writer);
    kerf_put_text(kerf_key(writer, "room"), tenancy->name);
    kerf_put_text(kerf_key(writer, "state"), word_for(tenancy));
    kerf_put_integer(kerf_key(writer, "epoch"), tenancy->epoch);
    kerf_put_integer(kerf_key(writer, "load"), tenancy->load);
    kerf_put_integer(kerf_key(writer, "tick"), facts.tick);
    kerf_put_integer(kerf_key(writer, "tick_rate"), facts.tick_rate);
    kerf_put_integer(kerf_key(writer, "clients"), facts.clients);
    kerf_put_integer(kerf_key(writer, "bodies"), facts.bodies);
    if (facts.paused) kerf_put_bool(kerf_key(writer, "paused"), true);
    if (facts.overloaded) kerf_put_bool(kerf_key(writer, "overloaded"), true);
    if (is_stuck(tenancy)) kerf_put_bool(kerf_key(writer, "stuck"), true);
    if (tenancy->unrecorded) kerf_put_bool(kerf_key(writer, "unrecorded"), true);
    if (tenancy->state == KERF_ENDED && tenancy->ran) kerf_put_bool(kerf_key(writer, "ran"), true);
    if (tenancy->state == KERF_GIVEN && tenancy->crate.count)
        kerf_put_text(kerf_key(writer, "crate"), tenancy->crate_id);
    if (tenancy->state == KERF_FAILED) kerf_put_error(writer, &tenancy->error);
    kerf_close(writer);
}

static void write_tenancies(kerf_writer *writer, const kerf_fleet *fleet, bool whole) {
    uint64_t load = 0, count = 0;
    kerf_put_bool(kerf_key(writer, "whole"), whole);
    kerf_open_list(kerf_key(writer, "rooms"));
    for (size_t i = 0; i < fleet->tenancies.count; i++) {
        kerf_tenancy *tenancy = fleet->tenancies.items[i];
        if (tenancy->state == KERF_RUNNING) measure(tenancy, fleet->lobby->now);
        if (whole || tenancy->state != KERF_RUNNING) write_tenancy(writer, tenancy);
        if (tenancy->state > KERF_RUNNING) continue;
        load += tenancy->load > LEAST_LOAD ? tenancy->load : LEAST_LOAD;
        count++;
    }
    kerf_close(writer);
    kerf_put_integer(kerf_key(writer, "load"), load);
    kerf_put_integer(kerf_key(writer, "count"), count);
}

static kerf_bytes write_heartbeat(kerf_fleet *fleet, bool gone) {
    const kerf_service_def *def = &fleet->lobby->settings.def;
    kerf_bytes request = {0};
    kerf_writer writer = kerf_fleet_request(fleet, &request, "heartbeat");
    kerf_put_integer(kerf_key(&writer, "beat"), ++fleet->beat);
    kerf_put_integer(kerf_key(&writer, "born"), fleet->born);
    kerf_put_integer(kerf_key(&writer, "founded"), fleet->founded);
    kerf_put_text(kerf_key(&writer, "secret"), fleet->secret);
    kerf_put_text(kerf_key(&writer, "folder"), fleet->folder);
    kerf_put_bool(kerf_key(&writer, "first"), fleet->fence.record && !fleet->fence.was_in_use);
    kerf_endpoint_write(&fleet->endpoint, kerf_key(&writer, "address"));
    kerf_put_integer(kerf_key(&writer, "workers"), fleet->workers);
    kerf_put_integer(kerf_key(&writer, "capacity"), def->limits.rooms);
    kerf_put_bool(kerf_key(&writer, "draining"), fleet->draining);
    kerf_put_bool(kerf_key(&writer, "gone"), gone);
    write_tenancies(&writer, fleet, fleet->whole_due || gone);
    fleet->whole_due = false;
    kerf_open_list(kerf_key(&writer, "found"));
    for (size_t i = 0; i < fleet->found.count; i++) kerf_put_text(&writer, fleet->found.items[i].text);
    kerf_close(&writer);
    kerf_close(&writer);
    fleet->found_told = fleet->found.count;
    fleet->sent_at = uv_hrtime();
    return request;
}

/* ---- Rooms that the directory may have forgotten ---- */

typedef struct survey {
    kerf_job job;
    kerf_fleet *fleet;
    uint64_t since;
    kerf_room_names rooms;
} survey;

static void run_survey(kerf_job *job) {
    survey *self = job->data;
    kerf_fence_survey(&self->fleet->fence, self->since, &self->rooms);
}

static void end_survey(kerf_job *job) {
    survey *self = job->data;
    kerf_fleet *fleet = self->fleet;
    for (size_t i = 0; i < self->rooms.count; i++) kerf_array_push(fleet->found, self->rooms.items[i]);
    fleet->hurried |= self->rooms.count > 0;
    fleet->surveying = false;
    kerf_array_free(self->rooms);
    free(self);
}

/* A node may have died while the directory was away, or lost what it held. Stamps tell this fleet's rooms from those
 * that an earlier one has left in the folder. */
static void survey_if_due(kerf_fleet *fleet) {
    if (!fleet->survey_due || fleet->surveying || !fleet->fence.record) return;
    fleet->survey_due = false;
    fleet->surveying = true;
    survey *self = KERF_NEW(survey, 1);
    *self = (survey){.job = {.work = run_survey, .finish = end_survey, .data = self},
                     .fleet = fleet,
                     .since = fleet->lobby->settings.def.resume || !fleet->founded ? 1 : fleet->founded};
    kerf_crew_submit(fleet->chores, &self->job);
}

/* ---- Hearing ---- */

static void hear_verdict(kerf_fleet *fleet, const kerf_value *verdict) {
    kerf_tenancy *tenancy = kerf_tenancy_find(fleet, kerf_text_at(verdict, "room"));
    if (!tenancy || !kerf_text_is(verdict, "state", word_for(tenancy))) return;
    bool yours = kerf_text_is(verdict, "verdict", "yours");
    if (yours) tenancy->epoch = kerf_whole_at(verdict, "epoch");
    kerf_endpoint taker;
    switch (tenancy->state) {
    case KERF_READY: (yours ? kerf_arrival_confirm : kerf_arrival_cancel)(tenancy); break;
    case KERF_RUNNING:
        if (!yours) kerf_departure_evict(tenancy);
        break;
    case KERF_GIVEN:
        if (kerf_text_is(verdict, "verdict", "again"))
            kerf_departure_repeat(tenancy);
        else
            kerf_departure_conclude(tenancy,
                                    kerf_endpoint_read(&taker, kerf_value_get(verdict, "address")) ? &taker : NULL);
        break;
    case KERF_ENDED:
    case KERF_FAILED:
        kerf_tenancy_remove(tenancy);
        fleet->hurried = true; /* its name may have been offered again */
        break;
    default: break;
    }
}

static void hear_closing(kerf_fleet *fleet, const kerf_value *name) {
    kerf_tenancy *tenancy = kerf_value_text(name) ? kerf_tenancy_find(fleet, name->text) : NULL;
    if (tenancy && tenancy->state == KERF_RUNNING) kerf_departure_close(tenancy);
}

static void hear_news(kerf_fleet *fleet, const kerf_value *news) {
    kerf_endpoint node;
    char text[KERF_ENDPOINT_TEXT_BYTES];
    if (kerf_endpoint_read(&node, kerf_value_get(news, "address"))) {
        kerf_log_about(KERF_LOG_WARNING,
                       (kerf_log_topic){.event = "node_lost", .peer = kerf_endpoint_text(&node, text)},
                       "a node has fallen silent, and counts as dead");
    } else if (kerf_text_is(news, "event", "room_quarantined")) {
        const char *room = kerf_text_at(news, "room");
        kerf_log_about(KERF_LOG_ERROR, (kerf_log_topic){.event = "room_quarantined", .room = room},
                       "%" PRIu64 " nodes in a row have died with this room, so it %s; its recording is kept",
                       kerf_whole_at(news, "deaths"),
                       strcmp(room, KERF_DEFAULT_ROOM) == 0 ? "starts anew" : "is put in quarantine");
    } else if (kerf_text_is(news, "event", "room_lost")) {
        fleet->counts.lost++;
        kerf_log_about(KERF_LOG_ERROR, (kerf_log_topic){.event = "room_lost", .room = kerf_text_at(news, "room")},
                       "its node is gone, and no other has a recording or checkpoint of it");
    }
}

static kerf_status check_reply(const kerf_call *call, kerf_error *error) {
    *error = call->error;
    KERF_TRY(error->status);
    kerf_endpoint other = {0};
    char text[KERF_ENDPOINT_TEXT_BYTES];
    kerf_endpoint_read(&other, kerf_value_get(&call->reply, "address"));
    if (kerf_text_is(&call->reply, "refused", "secret"))
        return kerf_fail(error, KERF_UNAUTHORIZED, "",
                         "the node at %s has another secret; give all nodes the same one, or this one another --fleet",
                         kerf_endpoint_text(&other, text));
    if (kerf_text_is(&call->reply, "refused", "full"))
        return kerf_fail(error, KERF_UNAUTHORIZED, "", "the fleet is at its limit of %d nodes", KERF_MAX_NODES);
    return kerf_whole_at(&call->reply, "born") ? KERF_OK
                                               : kerf_fail(error, KERF_UNAVAILABLE, "", "its reply makes no sense");
}

/* The first failure of a kind is logged; a refusal at the start is the caller's to tell. */
static void hear_failure(kerf_fleet *fleet, const kerf_error *failure) {
    char text[KERF_ENDPOINT_TEXT_BYTES];
    bool refused = failure->status == KERF_UNAUTHORIZED;
    if (failure->status != fleet->trouble.status && !(refused && fleet->beat == 1))
        kerf_log_about(refused ? KERF_LOG_ERROR : KERF_LOG_WARNING, (kerf_log_topic){.event = "directory_lost"},
                       "can't use the directory at %s: %s; running rooms go on, and the node keeps trying",
                       kerf_endpoint_text(&fleet->directory.login.endpoint, text), failure->message);
    fleet->trouble = *failure;
    fleet->agency.reachable = fleet->hurried = false;
    fleet->whole_due = true;
    fleet->counts.failures++;
}

static void renew(kerf_fleet *fleet, uint64_t born, uint64_t founded) {
    char text[KERF_ENDPOINT_TEXT_BYTES];
    if (!fleet->born)
        kerf_log_about(KERF_LOG_NOTE, (kerf_log_topic){.event = "fleet_joined"}, "joined the fleet as %s",
                       kerf_endpoint_text(&fleet->endpoint, text));
    else if (born != fleet->born || !fleet->agency.reachable)
        kerf_log_about(KERF_LOG_NOTE, (kerf_log_topic){.event = "directory_back"}, "the directory is back%s",
                       born != fleet->born ? " empty, and has been told of this node's rooms" : "");
    fleet->survey_due |= fleet->born && (born != fleet->born || !fleet->agency.reachable);
    fleet->survey_due |= founded < fleet->founded;
    fleet->founded = founded;
    fleet->born = born;
    fleet->renewed_at = fleet->sent_at;
    fleet->trouble = (kerf_error){0};
    fleet->agency.reachable = true;
    fleet->found.count -= fleet->found_told;
    if (fleet->found.count)
        memmove(fleet->found.items, fleet->found.items + fleet->found_told,
                fleet->found.count * sizeof *fleet->found.items);
}

/* If the room `default` must ever start anew here, its scene is read again. */
static void spend_first_stage(kerf_fleet *fleet) {
    kerf_array_push(fleet->lobby->spent, fleet->first_stage);
    fleet->first_stage = NULL;
}

static void hear_each(kerf_fleet *fleet, const kerf_value *reply, const char *key,
                      void (*hear)(kerf_fleet *fleet, const kerf_value *item)) {
    kerf_value list = kerf_list_at(reply, key);
    for (size_t i = 0; i < list.count; i++) hear(fleet, &list.items[i]);
}

static void hear_reply(void *context, kerf_call *call) {
    kerf_fleet *fleet = context;
    kerf_error failure;
    fleet->beating = false;
    fleet->lobby->now = uv_hrtime();
    if (check_reply(call, &failure) != KERF_OK) {
        hear_failure(fleet, &failure);
        return;
    }
    if (fleet->closed) return;
    const kerf_value *reply = &call->reply;
    renew(fleet, kerf_whole_at(reply, "born"), kerf_whole_at(reply, "founded"));
    if (kerf_truth_at(reply, "wants_whole")) fleet->hurried = fleet->whole_due = true;
    fleet->counts.waiting = kerf_whole_at(reply, "waiting");
    fleet->counts.quarantined = kerf_whole_at(reply, "quarantined");
    kerf_peers_update(fleet, kerf_list_at(reply, "nodes"));
    hear_each(fleet, reply, "verdicts", hear_verdict);
    hear_each(fleet, reply, "closings", hear_closing);
    hear_each(fleet, reply, "offers", kerf_arrival_begin);
    if (fleet->first_stage && kerf_truth_at(reply, "has_default")) spend_first_stage(fleet);
    hear_each(fleet, reply, "answers", kerf_errands_hear);
    hear_each(fleet, reply, "news", hear_news);
    kerf_departures_review(fleet);
    kerf_errands_review(fleet);
    survey_if_due(fleet);
}

void kerf_heartbeat_send(kerf_fleet *fleet) {
    fleet->hurried = false;
    fleet->beating = true;
    kerf_bytes request = write_heartbeat(fleet, false);
    kerf_liaison_ask(&fleet->directory, &request, hear_reply, fleet);
}

void kerf_heartbeat_join(kerf_fleet *fleet) {
    kerf_bytes request = write_heartbeat(fleet, false);
    kerf_liaison_ask_now(&fleet->directory, &request, hear_reply, fleet);
}

static void hear_farewell(void *fleet, kerf_call *call) { hear_each(fleet, &call->reply, "news", hear_news); }

void kerf_heartbeat_leave(kerf_fleet *fleet) {
    kerf_bytes request = write_heartbeat(fleet, true);
    kerf_liaison_ask_now(&fleet->directory, &request, hear_farewell, fleet);
}
