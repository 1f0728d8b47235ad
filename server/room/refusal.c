#include "room/refusal.h"

#include "base/error.h"
#include "room/counters.h"

void kerf_put_error(kerf_writer *writer, const kerf_error *error) {
    kerf_put_text(kerf_key(writer, "code"), kerf_status_name(error->status));
    kerf_put_text(kerf_key(writer, "place"), error->place);
    kerf_put_text(kerf_key(writer, "message"), error->message);
}

static const char *text_at(const kerf_value *map, const char *key) {
    const char *text = kerf_value_text(kerf_value_get(map, key));
    return text ? text : "";
}

void kerf_read_error(const kerf_value *map, kerf_error *error) {
    kerf_status status = KERF_INVALID;
    for (int each = KERF_OK + 1; each < KERF_STATUS_COUNT; each++)
        if (strcmp(kerf_status_name((kerf_status)each), text_at(map, "code")) == 0) status = (kerf_status)each;
    kerf_error_set(error, status, text_at(map, "place"), "%s", text_at(map, "message"));
}
