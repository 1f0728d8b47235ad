/* Requests on their way out. */
#include "client.h"

#include "base/error.h"

#include <inttypes.h>
#include <string.h>

kerf_status kerf_client_report_failure(const kerf_client *client, kerf_error *error) {
    if (error) *error = client->failure;
    return client->failure.status;
}

bool kerf_client_can_resume(const kerf_client *client) {
    return client->def.reconnect_timeout > 0 && client->welcome.resume;
}

kerf_writer kerf_client_open_request(kerf_client *client, const char *type) {
    client->draft.count = 0;
    client->draft_role = strcmp(type, "subscribe") == 0      ? KERF_SUBSCRIBES
                         : strcmp(type, "set_interest") == 0 ? KERF_SETS_INTEREST
                                                             : KERF_PASSES;
    return kerf_message_open(&client->draft, KERF_FORMAT_MSGPACK, type);
}

static void close_draft(kerf_writer *writer, kerf_request_id number) {
    kerf_put_integer(kerf_key(writer, "req"), number);
    kerf_message_close(writer);
}

static void send_draft(kerf_client *client) {
    kerf_write_bytes(&client->link.outgoing, client->draft.items, client->draft.count);
    kerf_link_flush(&client->link);
}

void kerf_client_send_own(kerf_client *client, kerf_writer *writer, kerf_request_id number) {
    close_draft(writer, number);
    send_draft(client);
}

kerf_status kerf_client_send_request(kerf_client *client, kerf_writer *writer, kerf_request_id *request,
                                     kerf_error *error) {
    if (client->failure.status != KERF_OK) return kerf_client_report_failure(client, error);
    kerf_request_id number = client->last_request + 1;
    bool kept = !client->welcome.room || kerf_client_can_resume(client);
    if (kept) kerf_put_integer(kerf_key(writer, "seq"), number); /* so that sending it again does no harm */
    close_draft(writer, number);
    size_t size = client->draft.count;
    size_t waiting = kept ? client->backlog.size : client->link.outgoing.count - client->link.sent;
    if (size > KERF_MAX_REQUEST_BYTES) {
        kerf_array_free(client->draft);
        return kerf_fail(error, KERF_TOO_LARGE, "", "a request may take %zu MiB", KERF_MAX_REQUEST_BYTES >> 20);
    }
    /* The server would hang up on it. Its length does not count. */
    if (client->max_request_bytes && size - sizeof(uint32_t) > client->max_request_bytes)
        return kerf_fail(error, KERF_TOO_LARGE, "", "this client's requests may take %" PRIu64 " bytes",
                         client->max_request_bytes);
    if (waiting + size > KERF_MAX_CLIENT_QUEUE_BYTES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "the queue is full: the server is not taking requests so fast");
    if (kept) kerf_client_backlog_add(&client->backlog, number, client->draft_role, client->draft.items, size);
    if (client->phase == KERF_CLIENT_ADMITTED) send_draft(client);
    client->last_request = number;
    if (request) *request = number;
    return KERF_OK;
}
