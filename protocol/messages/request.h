/* What a client sends: a command, a query, or a request about its connection or room. */
#ifndef KERF_MESSAGES_REQUEST_H
#define KERF_MESSAGES_REQUEST_H

#include "messages/query.h"
#include "scene/command.h"

#define KERF_DEFAULT_ROOM "default"
#define KERF_MAX_STEP_TICKS 1000000

typedef enum kerf_request_type {
    KERF_REQUEST_HELLO,
    KERF_REQUEST_PING,
    KERF_REQUEST_SUBSCRIBE,
    KERF_REQUEST_GET_STATE,
    KERF_REQUEST_PAUSE,
    KERF_REQUEST_PLAY,
    KERF_REQUEST_STEP,
    KERF_REQUEST_QUERY, /* these two have tables of their own */
    KERF_REQUEST_COMMAND
} kerf_request_type;

typedef enum kerf_encoding { KERF_ENCODING_PLAIN, KERF_ENCODING_PACKED } kerf_encoding;

typedef struct kerf_request_spec {
    kerf_request_type type;
    union {
        struct {
            uint32_t protocol;
            const char *room;
        } hello;
        struct {
            kerf_encoding encoding;
            double rate;
        } subscribe;
        bool meshes;
        uint32_t ticks;
        kerf_query query;
        kerf_command command;
    };
} kerf_request_spec;

/* A zeroed one is empty. Free its document. */
typedef struct kerf_request {
    kerf_document document; /* without `req` */
    const kerf_value *req;  /* for the reply to repeat, or NULL */
    kerf_request_spec spec;
} kerf_request;

extern const kerf_schema kerf_request_schema;

/* Decodes and checks a message. After a failure, `req` is still set if it could be read. */
kerf_status kerf_request_read(kerf_request *request, kerf_format format, const void *bytes, size_t size,
                              kerf_error *error);
/* Builds the shapes of a command or a query. It touches no world, so any thread may do it. */
kerf_status kerf_request_prepare(kerf_request *request, const kerf_loader *loader, kerf_error *error);
/* Whether that may take long. */
bool kerf_request_is_slow(const kerf_request *request);

#endif
