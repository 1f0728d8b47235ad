#include "network/asking.h"

#include "base/error.h"

#include <libwebsockets.h>
#include <stdio.h>

enum { READ_BYTES = 4096, DESCRIPTORS = 8 };

typedef struct errand {
    lws_sorted_usec_list_t deadline; /* first, so that its callback finds the rest */
    struct lws_context *context;
    const kerf_question *question;
    kerf_answer *answer;
    kerf_error *error;
    kerf_status status;
    bool over;
} errand;

/* The first ending counts. Returns what makes the library hang up. */
static int end(errand *self, kerf_status status, const char *cause) {
    if (self->over) return -1;
    self->over = true;
    if (status != KERF_OK) self->status = kerf_fail(self->error, status, "", "%s", cause);
    lws_cancel_service(self->context);
    return -1;
}

static void on_deadline(lws_sorted_usec_list_t *deadline) {
    end((errand *)deadline, KERF_REFUSED, "no answer in time");
}

static int describe_body(const errand *self, struct lws *socket, unsigned char **at, size_t room) {
    static const unsigned char type[] = "application/json";
    unsigned char *limit = *at + room;
    if (!self->question->json) return 0;
    lws_client_http_body_pending(socket, 1);
    lws_callback_on_writable(socket);
    return lws_add_http_header_by_token(socket, WSI_TOKEN_HTTP_CONTENT_TYPE, type, sizeof type - 1, at, limit) ||
           lws_add_http_header_content_length(socket, strlen(self->question->json), at, limit);
}

static int send_body(const errand *self, struct lws *socket) {
    if (!self->question->json) return 0;
    kerf_bytes out = {0};
    kerf_array_resize(out, LWS_PRE);
    kerf_write_bytes(&out, self->question->json, strlen(self->question->json));
    lws_client_http_body_pending(socket, 0);
    int written = lws_write(socket, out.items + LWS_PRE, out.count - LWS_PRE, LWS_WRITE_HTTP_FINAL);
    kerf_array_free(out);
    return written < 0 ? -1 : 0;
}

/* The library then calls back with each piece, less the framing of chunks. */
static int read_more(struct lws *socket) {
    char buffer[LWS_PRE + READ_BYTES], *at = buffer + LWS_PRE;
    return lws_http_client_read(socket, &at, &(int){READ_BYTES}) < 0 ? -1 : 0;
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *unused, void *in, size_t size) {
    (void)unused;
    errand *self = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (!self) return 0;
    switch (reason) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER: return describe_body(self, socket, in, size);
    case LWS_CALLBACK_CLIENT_HTTP_WRITEABLE: return send_body(self, socket);
    case LWS_CALLBACK_ESTABLISHED_CLIENT_HTTP: self->answer->code = lws_http_client_http_response(socket); return 0;
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP: return read_more(socket);
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP_READ:
        if (self->answer->body.count + size > KERF_MAX_ANSWER_BYTES)
            return end(self, KERF_TOO_LARGE, "the answer is too long");
        kerf_write_bytes(&self->answer->body, in, size);
        return 0;
    case LWS_CALLBACK_COMPLETED_CLIENT_HTTP: end(self, KERF_OK, NULL); return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR: return end(self, KERF_REFUSED, "no HTTP server answers");
    case LWS_CALLBACK_CLOSED_CLIENT_HTTP: return end(self, KERF_REFUSED, "the answer broke off");
    default: return 0;
    }
}

/* Each request has a context of its own, so that nothing of one that hung is left for the next. */
static struct lws_context *create_context(void) {
    static const struct lws_protocols protocols[] = {{.name = "asking", .callback = on_event}, {0}};
    struct lws_context_creation_info settings = {.port = CONTEXT_PORT_NO_LISTEN,
                                                 .protocols = protocols,
                                                 .http_proxy_address = "", /* NULL would take it from http_proxy */
                                                 .fd_limit_per_thread = DESCRIPTORS};
    memset(&settings.uid, 0xff, sizeof settings.uid);
    memset(&settings.gid, 0xff, sizeof settings.gid);
    return lws_create_context(&settings);
}

kerf_status kerf_ask(const kerf_question *question, kerf_answer *answer, kerf_error *error) {
    *answer = (kerf_answer){0};
    errand self = {.context = create_context(), .question = question, .answer = answer, .error = error};
    if (!self.context) return kerf_fail(error, KERF_UNSUPPORTED, "", "can't start libwebsockets");
    lws_sul_schedule(self.context, 0, &self.deadline, on_deadline, (lws_usec_t)question->patience_ms * LWS_US_PER_MS);
    struct lws_client_connect_info request = {.context = self.context,
                                              .address = question->address,
                                              .port = question->port,
                                              .host = "localhost",
                                              .protocol = "asking", /* unless it is named, bodies are dropped */
                                              .method = question->method,
                                              .path = question->path,
                                              .ssl_connection = LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
                                              .opaque_user_data = &self};
    if (!lws_client_connect_via_info(&request)) end(&self, KERF_REFUSED, "no HTTP server answers");
    while (!self.over)
        if (lws_service(self.context, 0) < 0) end(&self, KERF_REFUSED, "libwebsockets has failed");
    lws_sul_schedule(self.context, 0, &self.deadline, NULL, LWS_SET_TIMER_USEC_CANCEL);
    lws_context_destroy(self.context);
    return self.status;
}
