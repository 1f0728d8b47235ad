#include "base/error.h"
#include "fleet/node.h"

#include <openssl/hmac.h>
#include <stdio.h>

enum { MILLISECOND = 1000000, BEATS_IN_A_LEASE = 4, MAX_BEAT_MS = 2000 };
/* By then the directory can tell whether another node at this address is only its earlier life. */
enum { FIRST_BEAT_MS = 500 };

/* That a node which must go waits for a directory that is out of reach. */
#define LAST_CALL_PATIENCE (3 * KERF_SECOND)

/* ---- Tenancies ---- */

kerf_tenancy *kerf_tenancy_find(const kerf_fleet *fleet, const char *name) {
    for (size_t i = 0; i < fleet->tenancies.count; i++)
        if (strcmp(fleet->tenancies.items[i]->name, name) == 0) return fleet->tenancies.items[i];
    return NULL;
}

static void free_tenancy(kerf_tenancy *tenancy) {
    kerf_room_release(tenancy->room);
    kerf_array_free(tenancy->crate);
    free(tenancy);
}

void kerf_tenancy_remove(kerf_tenancy *tenancy) {
    kerf_fleet *fleet = tenancy->fleet;
    size_t at = fleet->tenancies.count - 1;
    while (fleet->tenancies.items[at] != tenancy) at--;
    fleet->tenancies.items[at] = fleet->tenancies.items[--fleet->tenancies.count];
    fleet->departures -= tenancy->leaving_since != 0;
    free_tenancy(tenancy);
}

void kerf_tenancy_work(kerf_tenancy *tenancy, void (*work)(kerf_job *job), void (*finish)(kerf_job *job)) {
    tenancy->job = (kerf_job){.work = work, .finish = finish, .data = tenancy};
    kerf_crew_submit(tenancy->fleet->chores, &tenancy->job);
}

void kerf_tenancy_become(kerf_tenancy *tenancy, kerf_tenancy_state state) {
    tenancy->state = state;
    tenancy->fleet->hurried = true;
}

kerf_writer kerf_fleet_request(const kerf_fleet *fleet, kerf_bytes *out, const char *type) {
    kerf_writer writer = kerf_writer_start(out, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    kerf_put_text(kerf_key(&writer, "type"), type);
    kerf_put_text(kerf_key(&writer, "node"), fleet->id);
    kerf_put_integer(kerf_key(&writer, "lease"), fleet->lease / MILLISECOND);
    kerf_put_integer(kerf_key(&writer, "simulation"), KERF_SIMULATION_VERSION);
    return writer;
}

/* ---- Starting ---- */

/* It tells no more about the secret than any token does. */
static void fingerprint(const kerf_secret *secret, char text[KERF_MAX_ID_BYTES + 1]) {
    static const unsigned char subject[] = "a fleet of Kerf";
    unsigned char digest[EVP_MAX_MD_SIZE] = {0};
    if (secret->size) HMAC(EVP_sha256(), secret->bytes, (int)secret->size, subject, sizeof subject, digest, NULL);
    for (size_t i = 0; i < 8; i++) snprintf(text + 2 * i, 3, "%02x", digest[i]);
}

static kerf_status read_settings(kerf_fleet *fleet, const char *bound, kerf_error *error) {
    const kerf_lobby_settings *settings = &fleet->lobby->settings;
    const kerf_service_def *def = &settings->def;
    KERF_TRY(kerf_login_read(&fleet->directory.login, def->directory, def->directory_password_file, error));
    if (def->fleet && !kerf_is_name(def->fleet, KERF_MAX_FLEET_NAME_BYTES))
        return kerf_fail(error, KERF_INVALID, "--fleet", "must be 1 to %d letters, digits, - and _",
                         KERF_MAX_FLEET_NAME_BYTES);
    KERF_TRY(kerf_check_range(def->lease_seconds, 1, KERF_MAX_LEASE_SECONDS, "--lease", error));
    if (settings->admission.made_up)
        return kerf_fail(error, KERF_INVALID, "--directory",
                         "needs one secret for all nodes: set KERF_SECRET or --secret-file");
    KERF_TRY(kerf_endpoint_advertise(&fleet->endpoint, def->advertise, def->advertise_url, bound, error));
    fleet->lease = def->lease_seconds * KERF_SECOND;
    fleet->workers = def->workers ? def->workers : uv_available_parallelism();
    fingerprint(&settings->admission.secret, fleet->secret);
    return KERF_OK;
}

kerf_status kerf_fleet_open(kerf_lobby *lobby, uv_loop_t *loop, kerf_crew *chores, const char *bound, kerf_stage *stage,
                            kerf_fleet **result, kerf_error *error) {
    const kerf_service_def *def = &lobby->settings.def;
    kerf_fleet *fleet = *result = KERF_NEW(kerf_fleet, 1);
    fleet->lobby = lobby;
    fleet->loop = loop;
    fleet->chores = chores;
    fleet->first_stage = stage;
    fleet->scene_digest = kerf_stage_digest(stage);
    kerf_make_id(fleet->id);
    KERF_TRY(read_settings(fleet, bound, error));
    KERF_TRY(kerf_fence_open(&fleet->fence, def->record, fleet->id, error));
    memcpy(fleet->folder, fleet->fence.id, sizeof fleet->folder);
    if (def->resume) kerf_fence_survey(&fleet->fence, 0, &fleet->found);

    fleet->agency = (kerf_agency){.take = kerf_errands_take, .address = kerf_endpoint_address(&fleet->endpoint)};
    lobby->agency = &fleet->agency;
    kerf_liaison_open(&fleet->directory, loop, def->fleet ? def->fleet : KERF_DEFAULT_FLEET);
    uv_timer_init(loop, &fleet->timer);
    fleet->timer.data = fleet;
    fleet->opened = true;
    kerf_heartbeat_join(fleet);
    if (fleet->trouble.status != KERF_UNAUTHORIZED) return KERF_OK;
    return kerf_fail(error, KERF_UNAUTHORIZED, "--directory", "%s", fleet->trouble.message);
}

static void on_timer(uv_timer_t *timer) {
    kerf_fleet *fleet = timer->data;
    fleet->lobby->now = uv_hrtime();
    fleet->hurried = fleet->whole_due = true;
    kerf_departures_review(fleet);
    kerf_errands_review(fleet);
}

void kerf_fleet_start(kerf_fleet *fleet) {
    uint64_t interval = fleet->lease / MILLISECOND / BEATS_IN_A_LEASE;
    if (interval > MAX_BEAT_MS) interval = MAX_BEAT_MS;
    uv_update_time(fleet->loop);
    uv_timer_start(&fleet->timer, on_timer, interval < FIRST_BEAT_MS ? interval : FIRST_BEAT_MS, interval);
    fleet->hurried = true;
}

/* ---- Running ---- */

/* A bell that has failed is listened for again after the next heartbeat that gets through. */
static void on_bell(void *context, kerf_call *call) {
    kerf_fleet *fleet = context;
    fleet->hurried = true;
    if (call->error.status == KERF_OK && !fleet->closed)
        kerf_liaison_listen(&fleet->directory, fleet->id, on_bell, fleet);
    else
        fleet->listening = false;
}

void kerf_fleet_attend(kerf_fleet *fleet) {
    if (!fleet->hurried || fleet->beating || fleet->closed) return;
    if (!fleet->listening && fleet->agency.reachable && fleet->lobby->now - fleet->listened_at > KERF_RETRY_TIME) {
        fleet->listening = true;
        fleet->listened_at = fleet->lobby->now;
        kerf_liaison_listen(&fleet->directory, fleet->id, on_bell, fleet);
    }
    kerf_heartbeat_send(fleet);
}

bool kerf_fleet_drain(kerf_fleet *fleet, bool last_call) {
    if (!fleet->draining || last_call > fleet->last_call) {
        fleet->draining = fleet->hurried = true;
        fleet->last_call = last_call;
        fleet->last_call_at = fleet->lobby->now;
        kerf_departures_review(fleet);
    }
    if (!fleet->tenancies.count && !fleet->errands.count) return true;
    return fleet->last_call && !fleet->agency.reachable && fleet->lobby->now > fleet->last_call_at + LAST_CALL_PATIENCE;
}

kerf_fleet_condition kerf_fleet_examine(const kerf_fleet *fleet) {
    kerf_fleet_condition condition = fleet->counts;
    condition.member = fleet->born && fleet->trouble.status != KERF_UNAUTHORIZED;
    condition.reachable = fleet->agency.reachable;
    condition.nodes = fleet->born ? fleet->peers.count + 1 : 0;
    condition.unfenced = strcmp(fleet->folder, fleet->fence.id) != 0;
    for (size_t i = 0; i < fleet->tenancies.count; i++) {
        const kerf_tenancy *tenancy = fleet->tenancies.items[i];
        if (tenancy->state == KERF_RUNNING) condition.load += (double)tenancy->load / 1e6;
        if (tenancy->state == KERF_RUNNING) condition.held += tenancy->room->held;
    }
    return condition;
}

/* ---- Stopping ---- */

void kerf_fleet_close(kerf_fleet *fleet) {
    if (!fleet || !fleet->opened) return;
    fleet->closed = fleet->draining = true;
    uv_timer_stop(&fleet->timer);
    kerf_liaison_interrupt(&fleet->directory);
    while (!kerf_liaison_is_idle(&fleet->directory) || !kerf_crew_is_idle(fleet->chores))
        uv_run(fleet->loop, UV_RUN_ONCE);
    kerf_liaison_leave_loop(&fleet->directory);
}

void kerf_fleet_destroy(kerf_fleet *fleet) {
    if (!fleet) return;
    for (size_t i = 0; i < fleet->tenancies.count; i++) {
        kerf_tenancy *tenancy = fleet->tenancies.items[i];
        bool closed = tenancy->state == KERF_RUNNING && !kerf_lobby_find(fleet->lobby, tenancy->name);
        kerf_stage_destroy(tenancy->stage);
        kerf_fence_unlock(&fleet->fence, tenancy->name, &tenancy->lock, closed);
        if (closed) tenancy->state = KERF_ENDED;
        if (tenancy->state == KERF_READY) tenancy->state = KERF_OPENING;
    }
    if (fleet->agency.reachable) kerf_heartbeat_leave(fleet);
    for (size_t i = 0; i < fleet->tenancies.count; i++) free_tenancy(fleet->tenancies.items[i]);
    kerf_errands_free(fleet);
    kerf_fence_close(&fleet->fence, fleet->id);
    if (fleet->opened) kerf_liaison_free(&fleet->directory);
    kerf_stage_destroy(fleet->first_stage);
    kerf_array_free(fleet->tenancies);
    kerf_array_free(fleet->found);
    kerf_array_free(fleet->peers);
    kerf_array_free(fleet->acquaintances);
    fleet->lobby->agency = NULL;
    free(fleet);
}
