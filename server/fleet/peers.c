/* What a node knows of the others: where they are, whether they take rooms, and whether they really share its folder.
 */
#include "base/hash.h"
#include "fleet/node.h"
#include "http/origins.h"

#include <stdio.h>

enum { MAX_ACQUAINTANCES = 1024 };

static kerf_peer *find_peer(kerf_peer *peers, size_t count, const char *id) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(peers[i].id, id) == 0) return &peers[i];
    return NULL;
}

static void warn(const kerf_peer *peer, kerf_log_level level, const char *event, const char *message) {
    char text[KERF_ENDPOINT_TEXT_BYTES];
    kerf_log_about(level, (kerf_log_topic){.event = event, .peer = kerf_endpoint_text(&peer->endpoint, text)}, "%s",
                   message);
}

/* ---- The folder ---- */

typedef struct sighting {
    kerf_job job;
    kerf_fleet *fleet;
    char id[KERF_MAX_ID_BYTES + 1];
    bool seen;
} sighting;

static void look(kerf_job *job) {
    sighting *self = job->data;
    self->seen = kerf_fence_sees(&self->fleet->fence, self->id);
}

static void end_looking(kerf_job *job) {
    sighting *self = job->data;
    kerf_peer *peer = find_peer(self->fleet->peers.items, self->fleet->peers.count, self->id);
    if (peer) peer->sighting = self->seen ? KERF_SEEN : KERF_MISSED;
    free(self);
}

/* A lock that is missing may only mean that its node has just died. It is a fault once that node is heard again. */
static void check_locks(kerf_fleet *fleet, kerf_peer *peer) {
    if (peer->sighting == KERF_UNSEEN) {
        peer->sighting = KERF_LOOKING;
        sighting *self = KERF_NEW(sighting, 1);
        *self = (sighting){.job = {.work = look, .finish = end_looking, .data = self}, .fleet = fleet};
        memcpy(self->id, peer->id, sizeof self->id);
        kerf_crew_submit(fleet->chores, &self->job);
    } else if (peer->sighting == KERF_MISSED && !peer->missed_beat) {
        peer->missed_beat = peer->beat;
    } else if (peer->sighting == KERF_MISSED && peer->beat > peer->missed_beat + 1) {
        warn(peer, KERF_LOG_ERROR, "fence_broken",
             "that node's lock doesn't show in the --record folder: it has a copy of it, or locks don't reach between "
             "machines; this node now treats the folder as its own, and resumes no other's rooms");
        memcpy(fleet->folder, fleet->id, sizeof fleet->folder);
        fleet->hurried = fleet->whole_due = true;
    }
}

/* ---- Coming and going ---- */

static void become_acquainted(kerf_fleet *fleet, const kerf_endpoint *endpoint) {
    size_t count = fleet->acquaintances.count;
    for (size_t i = 0; i < count; i++)
        if (kerf_endpoint_is_same(&fleet->acquaintances.items[i], endpoint)) return;
    if (count == MAX_ACQUAINTANCES)
        memmove(fleet->acquaintances.items, fleet->acquaintances.items + 1,
                --fleet->acquaintances.count * sizeof *endpoint);
    kerf_array_push(fleet->acquaintances, *endpoint);
}

static void review(kerf_fleet *fleet, kerf_peer *peer, const char *folder) {
    peer->shares = folder[0] && strcmp(folder, fleet->folder) == 0;
    if (peer->shares) check_locks(fleet, peer);
    if (peer->warned) return;
    if (strcmp(folder, fleet->folder) != 0) {
        peer->warned = true;
        warn(peer, KERF_LOG_WARNING, "folder_unshared",
             "that node doesn't share this one's --record folder, so neither can resume the other's rooms after a "
             "crash");
    } else if (kerf_endpoint_is_same(&peer->endpoint, &fleet->endpoint) && peer->beat > peer->first_beat + 1) {
        peer->warned = true;
        warn(peer, KERF_LOG_ERROR, "address_shared", "another node advertises this one's address; give each its own");
    }
}

/* Each node starts elsewhere in the list, so that the clients of one that dies spread over the rest. */
static void suggest(kerf_fleet *fleet) {
    size_t count = 0, start = (size_t)strtoull(fleet->id + 8, NULL, 16);
    fleet->agency.nodes_digest = 0;
    for (size_t i = 0; i < fleet->peers.count && count < KERF_MAX_WELCOME_NODES; i++) {
        const kerf_peer *peer = &fleet->peers.items[(start + i) % fleet->peers.count];
        if (peer->draining || kerf_endpoint_is_same(&peer->endpoint, &fleet->endpoint)) continue;
        fleet->suggested[count++] = kerf_endpoint_address(&peer->endpoint);
        fleet->agency.nodes_digest += kerf_hash_bytes(0, peer->id, strlen(peer->id));
    }
    fleet->agency.nodes = fleet->suggested;
    fleet->agency.node_count = count;
}

void kerf_peers_update(kerf_fleet *fleet, kerf_value nodes) {
    kerf_peer *before = fleet->peers.items;
    size_t before_count = fleet->peers.count;
    fleet->peers.items = NULL;
    fleet->peers.count = fleet->peers.capacity = 0;
    for (size_t i = 0; i < nodes.count && i < KERF_MAX_NODES; i++) {
        const kerf_value *node = &nodes.items[i];
        const char *id = kerf_text_at(node, "node");
        const kerf_peer *known = find_peer(before, before_count, id);
        kerf_peer peer = known ? *known : (kerf_peer){.first_beat = kerf_whole_at(node, "beat")};
        if (!kerf_is_name(id, KERF_MAX_ID_BYTES) ||
            !kerf_endpoint_read(&peer.endpoint, kerf_value_get(node, "address")))
            continue;
        snprintf(peer.id, sizeof peer.id, "%s", id);
        peer.beat = kerf_whole_at(node, "beat");
        peer.draining = kerf_truth_at(node, "draining");
        peer.takes = !peer.draining && !kerf_truth_at(node, "full");
        if (!known) become_acquainted(fleet, &peer.endpoint);
        review(fleet, &peer, kerf_text_at(node, "folder"));
        kerf_array_push(fleet->peers, peer);
    }
    free(before);
    suggest(fleet);
}

bool kerf_peers_take(const kerf_fleet *fleet, bool sharing) {
    for (size_t i = 0; i < fleet->peers.count; i++)
        if (fleet->peers.items[i].takes && (fleet->peers.items[i].shares || !sharing)) return true;
    return false;
}

/* ---- Their pages ---- */

static bool serves_origin(const kerf_endpoint *node, const char *origin) {
    char host[KERF_MAX_URL_BYTES + 8];
    kerf_endpoint_text(node, host);
    if (node->port == 80) *strrchr(host, ':') = '\0';
    if (kerf_origin_allowed(NULL, origin, host)) return true;
    if (!node->url[0]) return false;
    const char *authority = strstr(node->url, "://") + 3; /* ws becomes http, and wss https */
    snprintf(host, sizeof host, "http%.*s", (int)((size_t)(authority - node->url) - 2 + strcspn(authority, "/?")),
             node->url + 2);
    return kerf_origin_allowed(host, origin, "");
}

bool kerf_fleet_knows_origin(const kerf_fleet *fleet, const char *origin) {
    for (size_t i = 0; i < fleet->acquaintances.count; i++)
        if (serves_origin(&fleet->acquaintances.items[i], origin)) return true;
    return serves_origin(&fleet->endpoint, origin);
}
