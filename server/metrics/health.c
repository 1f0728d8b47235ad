#include "metrics/health.h"

#include "wire/writer.h"

static bool is_joining(const kerf_condition *condition) {
    return condition->in_fleet && !condition->fleet.member && !condition->rooms;
}

/* A server that is only degraded still serves its other rooms, so it must not be restarted for that. */
static const char *status_of(const kerf_condition *condition) {
    if (condition->stopping) return "stopping";
    if (condition->stalled) return "stalled";
    if (is_joining(condition)) return "joining";
    if (condition->in_fleet && (!condition->fleet.reachable || condition->fleet.unfenced)) return "degraded";
    return condition->overloaded || condition->unrecorded || condition->full ? "degraded" : "ok";
}

bool kerf_write_health(kerf_bytes *out, const kerf_condition *condition) {
    kerf_writer writer = kerf_writer_start(out, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    kerf_put_text(kerf_key(&writer, "status"), status_of(condition));
    kerf_put_integer(kerf_key(&writer, "clients"), condition->clients);
    kerf_put_bool(kerf_key(&writer, "full"), condition->full);
    kerf_put_integer(kerf_key(&writer, "rooms"), condition->rooms);
    kerf_put_integer(kerf_key(&writer, "overloaded_rooms"), condition->overloaded);
    kerf_put_integer(kerf_key(&writer, "stalled_rooms"), condition->stalled);
    kerf_put_integer(kerf_key(&writer, "failed_recordings"), condition->unrecorded);
    if (condition->in_fleet) {
        kerf_put_bool(kerf_key(&writer, "directory"), condition->fleet.reachable);
        kerf_put_integer(kerf_key(&writer, "nodes"), condition->fleet.nodes);
    }
    kerf_close(&writer);
    kerf_write_u8(out, '\n');
    return !condition->stopping && !condition->stalled && !is_joining(condition);
}
