/* A room's real stream, with some messages damaged, for the packed decoder and the C client. */
#include "clients/c/mock_server.h"
#include "harm.h"
#include "invent.h"
#include "packed/snapshot_data.h"
#include "server/table.h"
#include "targets.h"

#include <errno.h>

enum { TICKS = 8, MAX_DECODER_BYTES = 1 << 22 };

typedef struct listeners {
    mock server;
    bool client_failed, harmed;
    kerf_snapshot_decoder decoder;
    size_t read_after_harm;
} listeners;

/* ---- The two readers ---- */

static void decode_packed(listeners *all, const kerf_value *message) {
    const kerf_value *data = kerf_value_get(message, "data"), *full = kerf_value_get(message, "full");
    if (!data || !full || data->kind != KERF_VALUE_BINARY) return;
    void *exact = kerf_duplicate(data->bytes, data->count, 1); /* so that a read past its end shows */
    bool read = kerf_snapshot_decode(&all->decoder, full->kind == KERF_VALUE_BOOL && full->truth, exact, data->count,
                                     &scratch_arena);
    free(exact);
    assert_true((read || all->harmed) && all->decoder.size <= MAX_DECODER_BYTES);
    for (size_t i = 0; read && i < all->decoder.changes.entities.count; i++) {
        const kerf_entity *entity = &all->decoder.changes.entities.items[i];
        assert_true(isfinite(vec3_length(entity->position) + entity->rotation.w));
        for (size_t k = 0; k < entity->particle_count; k++) assert_true(isfinite(vec3_length(entity->particles[k])));
    }
}

/* A game would index its arrays with these. */
static void check_mirror(const kerf_client *client) {
    for (size_t i = 0; i < kerf_client_body_count(client); i++) {
        const kerf_client_body *body = kerf_client_body_at(client, i);
        assert_true(kerf_client_body_find(client, (kerf_client_target){.id = body->id}) == body || !body->id);
        const kerf_client_mesh *mesh = body->mesh;
        if (!mesh) continue;
        for (size_t k = 0; k < 3 * mesh->triangle_count; k++) assert_true(mesh->triangles[k] < mesh->vertex_count);
        for (size_t k = 0; k < mesh->cap_count; k++) assert_true(mesh->caps[k] < mesh->triangle_count);
        for (size_t k = 0; k < mesh->group_count; k++)
            assert_true(mesh->groups[k]->first + mesh->groups[k]->count <= mesh->triangle_count);
    }
}

static void check_frame(const kerf_client_frame *frame) {
    for (size_t i = 0; frame && i < frame->soft_body_count; i++) {
        const kerf_client_soft_body *soft = frame->soft_bodies[i];
        for (size_t k = 0; k < 3 * soft->triangle_count; k++) assert_true(soft->triangles[k] < soft->particle_count);
        for (size_t k = 0; k < 2 * soft->segment_count; k++) assert_true(soft->segments[k] < soft->particle_count);
    }
}

static void poll_client(listeners *all) {
    for (const kerf_client_message *message; !all->client_failed;) {
        kerf_error error;
        all->client_failed = kerf_client_poll(all->server.client, &message, &error) != KERF_OK;
        if (all->client_failed && !all->harmed) fail_msg("a sound stream was refused: %s", error.message);
        if (all->client_failed || !message) return;
        if (message->type != KERF_CLIENT_SNAPSHOT) continue;
        check_mirror(all->server.client);
        check_frame(kerf_client_frame_at(all->server.client, (double)message->tick - 0.5));
        kerf_client_walk(all->server.client, (kerf_client_target){.name = "hero"}, &(kerf_move){.velocity.x = 2}, NULL);
        check_frame(kerf_client_frame_now(all->server.client));
        all->read_after_harm += all->harmed;
    }
}

static void tell_client(listeners *all, const kerf_value *message) {
    kerf_bytes frame = {0};
    kerf_write_u32(&frame, 0);
    kerf_writer writer = kerf_writer_start(&frame, KERF_FORMAT_MSGPACK);
    kerf_put_value(&writer, message);
    memcpy(frame.items, &(uint32_t){htonl((uint32_t)frame.count - 4)}, 4);
    for (size_t at = 0; at < frame.count && !all->client_failed;) {
        ssize_t sent = send(all->server.peer, frame.items + at, frame.count - at, MSG_NOSIGNAL | MSG_DONTWAIT);
        at += sent > 0 ? (size_t)sent : 0;
        all->client_failed = sent < 0 && errno != EAGAIN;
        poll_client(all);
    }
    kerf_array_free(frame);
}

static void connect_client(mock *server) {
    kerf_client_def def = kerf_client_def_default();
    def.connect_timeout = def.silence_timeout = PATIENCE;
    def.reconnect_timeout = 0;
    def.max_mirror_bytes = 16 * (size_t)MAX_DECODER_BYTES;
    *server = mock_open_with(def, frame_of(WELCOME));
    assert_non_null(server->client);
}

bool fuzz_snapshots(fuzz_dice *dice) {
    static const char *const happenings[] = {
        "{'type':'cut','point':[1,0.4,0],'normal':[1,2,0.5]}",
        "{'type':'remove','target':'b'}",
        "{'type':'spawn','soft_body':{'type':'cloth','size':[1,1],'resolution':[3,3],'position':[0,3,0]}}",
        "{'type':'fire','weapon':'a','origin':[0,5,0],'direction':[1,1,0]}",
        "{'type':'drive','target':'car','throttle':1}",
        "{'type':'get_state','meshes':true}"};
    table t;
    table_open(&t, fuzz_furnished_scene, false);
    guest *watcher = guest_join(&t, KERF_FORMAT_MSGPACK);
    guest_say(watcher,
              scratch_text("{'type':'subscribe','rate':60,'encoding':'%s'}", one_in(dice, 4) ? "plain" : "packed"));
    listeners all = {.decoder.max_size = MAX_DECODER_BYTES};
    connect_client(&all.server);
    for (int tick = 0; tick < TICKS; tick++) {
        guest_say(watcher, PICK(dice, happenings));
        table_tick(&t);
        for (kerf_value *message; (message = (kerf_value *)guest_hear(watcher));) {
            bool harmed = one_in(dice, kerf_value_get(message, "data") ? 10 : 24);
            all.harmed |= harmed;
            if (harmed && one_in(dice, 8)) continue;
            if (harmed) harm(dice, message);
            const char *type = kerf_value_text(kerf_value_get(message, "type"));
            if (type && strcmp(type, "snapshot") == 0) decode_packed(&all, message);
            tell_client(&all, message);
        }
    }
    loopback_reset(all.server.peer);
    kerf_client_close(all.server.client);
    kerf_snapshot_decoder_free(&all.decoder);
    table_close(&t);
    return all.read_after_harm > 0;
}
