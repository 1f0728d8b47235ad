/* What a client sends: a command, a query, or a request about its connection or room. */
#ifndef KERF_MESSAGES_REQUEST_H
#define KERF_MESSAGES_REQUEST_H

#include "broadcast/interest.h"
#include "messages/inspection.h"
#include "messages/query.h"
#include "scene/command.h"

#define KERF_DEFAULT_ROOM "default"
#define KERF_MAX_ROOM_NAME_BYTES 64
#define KERF_ROOM_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
#define KERF_MAX_STEP_TICKS 1000000
#define KERF_MIN_CLOCK_SPEED 0.01
#define KERF_MAX_CLOCK_SPEED 16
#define KERF_MAX_MARK_SLOTS 2048

typedef enum kerf_request_type {
    KERF_REQUEST_HELLO,
    KERF_REQUEST_PING,
    KERF_REQUEST_SUBSCRIBE,
    KERF_REQUEST_SET_INTEREST,
    KERF_REQUEST_GET_STATE,
    KERF_REQUEST_PAUSE,
    KERF_REQUEST_PLAY,
    KERF_REQUEST_STEP,
    KERF_REQUEST_SPEED,
    KERF_REQUEST_SEEK,
    KERF_REQUEST_GET_MARKS,
    KERF_REQUEST_GET_CLOUDS,
    KERF_REQUEST_LIST_SCENES,
    KERF_REQUEST_LOAD_SCENE,
    KERF_REQUEST_INSPECT,
    KERF_REQUEST_CREATE_ROOM,
    KERF_REQUEST_CLOSE_ROOM,
    KERF_REQUEST_LIST_ROOMS,
    KERF_REQUEST_GOODBYE,
    KERF_REQUEST_QUERY, /* these two have tables of their own */
    KERF_REQUEST_COMMAND
} kerf_request_type;

typedef struct kerf_hello {
    uint32_t protocol;
    const char *room, *token, *resume;
    const uint32_t *role; /* a kerf_role, or NULL */
} kerf_hello;

typedef struct kerf_marks_spec {
    const uint64_t *from, *to; /* ticks, or NULL */
    uint32_t slots;
} kerf_marks_spec;

typedef struct kerf_request_spec {
    kerf_request_type type;
    union {
        kerf_hello hello;
        struct {
            const char *name;
            const kerf_value *scene;
            const bool *paused;
            uint32_t threads;
            const struct kerf_address *node;
        } room;                      /* to create, close or load a scene into */
        kerf_subscription subscribe; /* of `set_interest` too */
        bool meshes;
        uint32_t ticks;
        double speed;
        uint64_t tick; /* to seek */
        kerf_marks_spec marks;
        kerf_inspect inspect;
        kerf_query query;
        kerf_command command;
    };
} kerf_request_spec;

/* A zeroed one is empty. Free its document. */
typedef struct kerf_request {
    kerf_document document; /* without `req` and `seq` */
    const kerf_value *req;  /* for the reply to repeat, or NULL */
    uint64_t seq;           /* the client's own number for it, or 0 */
    kerf_request_spec spec;
} kerf_request;

extern const kerf_schema kerf_request_schema;

/* Decodes and checks a message. After a failure, `req` and `seq` are still set if they could be read. */
kerf_status kerf_request_read(kerf_request *request, kerf_format format, const void *bytes, size_t size,
                              kerf_error *error);
/* Leaves it only its `req`, `seq` and type. Its document goes to `document`, or with NULL is freed. */
void kerf_request_shed(kerf_request *request, kerf_document *document);
/* Builds the shapes of a command or a query. It touches no world, so any thread may do it. */
kerf_status kerf_request_prepare(kerf_request *request, const kerf_loader *loader, kerf_error *error);
/* Whether that may take long. */
bool kerf_request_is_slow(const kerf_request *request);

#endif
