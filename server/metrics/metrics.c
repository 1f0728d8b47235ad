#include "metrics/metrics.h"

#include "log.h"
#include "wire/frames.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <uv.h>

typedef struct page {
    kerf_bytes *out;
    const char *name; /* of the metric in hand */
} page;

/* ---- The format ---- */

__attribute__((format(printf, 2, 3))) static void print(page *on, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    /* A game that the server is a part of may have chosen decimal commas. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), games = uselocale(plain);
    size_t length = (size_t)vsnprintf(line, sizeof line, format, arguments);
    uselocale(games);
    if (plain) freelocale(plain);
    va_end(arguments);
    kerf_write_bytes(on->out, line, length < sizeof line ? length : sizeof line - 1);
}

static void begin(page *on, const char *name, const char *type, const char *help) {
    on->name = name;
    print(on, "# HELP kerf_%s %s.\n# TYPE kerf_%s %s\n", name, help, name, type);
}

static void sample(page *on, const char *suffix, double value) {
    print(on, "kerf_%s%s %.15g\n", on->name, suffix, value);
}

static void labelled(page *on, const char *label, const char *word, uint64_t value) {
    print(on, "kerf_%s{%s=\"%s\"} %.0f\n", on->name, label, word, (double)value);
}

static void counter(page *on, const char *name, double value, const char *help) {
    begin(on, name, "counter", help);
    sample(on, "", value);
}

static void gauge(page *on, const char *name, uint64_t value, const char *help) {
    begin(on, name, "gauge", help);
    sample(on, "", (double)value);
}

static double seconds(uint64_t time) { return (double)time / (double)KERF_SECOND; }

static void histogram(page *on, const char *name, const kerf_histogram *times, const char *help) {
    begin(on, name, "histogram", help);
    uint64_t so_far = 0;
    for (size_t i = 0; i < KERF_HISTOGRAM_BOUNDS; i++) {
        so_far += times->buckets[i];
        print(on, "kerf_%s_bucket{le=\"%g\"} %.0f\n", name, seconds(kerf_histogram_bounds[i]), (double)so_far);
    }
    sample(on, "_bucket{le=\"+Inf\"}", (double)times->count);
    sample(on, "_sum", seconds(times->sum));
    sample(on, "_count", (double)times->count);
}

/* ---- The metrics ---- */

static void write_rooms(page *on, const kerf_condition *condition, const kerf_counters *counters) {
    gauge(on, "rooms", condition->rooms, "Open rooms");
    gauge(on, "paused_rooms", condition->paused, "Rooms that are paused");
    gauge(on, "overloaded_rooms", condition->overloaded, "Rooms that can't keep their tick rate");
    gauge(on, "stalled_rooms", condition->stalled, "Rooms that are stuck in one turn");
    gauge(on, "failed_recordings", condition->unrecorded, "Rooms whose recording has failed");
    gauge(on, "bodies", condition->bodies, "Bodies in all rooms");
    histogram(on, "tick_seconds", &counters->tick_time, "Time of a room's tick, with its commands and snapshots");
    histogram(on, "tick_lateness_seconds", &counters->tick_lateness, "From when a tick was due until it began");
    begin(on, "phase_seconds_total", "counter", "Time of the rooms' ticks, by phase");
    for (int phase = 0; phase < KERF_TICK_PHASES; phase++)
        print(on, "kerf_%s{phase=\"%s\"} %.15g\n", on->name, kerf_tick_phase_name(phase),
              seconds(counters->phase_times[phase]));
    counter(on, "lost_seconds_total", seconds(counters->lost_time), "Time that overloaded rooms gave up");
}

static void write_clients(page *on, const kerf_counters *counters) {
    gauge(on, "clients", counters->clients, "Admitted clients that are connected");
    counter(on, "admissions_total", (double)counters->admissions, "Welcomes");
    counter(on, "resumptions_total", (double)counters->resumptions, "Welcomes of clients that came back");
    counter(on, "timeouts_total", (double)counters->timeouts, "Clients dropped for their silence");
    counter(on, "requests_total", (double)counters->requests, "Messages from clients");
    counter(on, "received_bytes_total", (double)counters->bytes_in, "Bytes of messages from clients");
    counter(on, "sent_bytes_total", (double)counters->bytes_out, "Bytes of messages to clients");
    begin(on, "refusals_total", "counter", "Errors sent to clients, by their code");
    for (int status = KERF_OK + 1; status < KERF_STATUS_COUNT; status++)
        if (status != KERF_DISCONNECTED && status != KERF_TIMED_OUT && status != KERF_REFUSED) /* a client's own */
            labelled(on, "code", kerf_status_name((kerf_status)status), counters->refusals[status]);
}

static void write_sockets(page *on, const kerf_traffic *traffic) {
    static const char *const carriers[KERF_CARRIER_COUNT] = {"tcp", "http", "websocket"};
    static const char *const drops[KERF_DROP_COUNT] = {"full", "deadline"};
    begin(on, "connections", "gauge", "Open connections");
    for (size_t i = 0; i < KERF_CARRIER_COUNT; i++) labelled(on, "transport", carriers[i], traffic->open[i]);
    counter(on, "accepted_connections_total", (double)traffic->accepted, "Connections accepted");
    begin(on, "dropped_connections_total", "counter", "Connections that the server cut off");
    for (size_t i = 0; i < KERF_DROP_COUNT; i++) labelled(on, "reason", drops[i], traffic->drops[i]);
    begin(on, "http_responses_total", "counter", "HTTP responses, by their status");
    for (int status = 0; status < KERF_HTTP_STATUS_COUNT; status++) {
        char code[8];
        snprintf(code, sizeof code, "%u", kerf_http_code((kerf_http_status)status));
        labelled(on, "code", code, traffic->responses[status]);
    }
}

static void write_fleet(page *on, const kerf_fleet_condition *fleet) {
    static const char *const causes[KERF_ARRIVAL_COUNT] = {"new", "moved", "resumed"};
    gauge(on, "directory_up", fleet->reachable, "Whether the directory has answered the last heartbeat");
    counter(on, "directory_failures_total", (double)fleet->failures, "Heartbeats that have failed");
    gauge(on, "fleet_nodes", fleet->nodes, "Nodes with a lease, as last heard");
    gauge(on, "fleet_waiting_rooms", fleet->waiting, "Rooms of the fleet that have no node, as last heard");
    gauge(on, "fleet_quarantined_rooms", fleet->quarantined, "Those of them that are kept from killing more nodes");
    gauge(on, "held_rooms", fleet->held, "Rooms that stand still until the directory is back");
    begin(on, "load", "gauge", "Processors that the rooms' ticks take");
    sample(on, "", fleet->load);
    counter(on, "redirects_total", (double)fleet->redirects, "Clients sent on to another node");
    begin(on, "room_arrivals_total", "counter", "Rooms that the node has taken on");
    for (size_t i = 0; i < KERF_ARRIVAL_COUNT; i++) labelled(on, "cause", causes[i], fleet->arrivals[i]);
    histogram(on, "handover_seconds", &fleet->handover_time,
              "From a room's last turn here until its clients are sent on");
    counter(on, "fenced_total", (double)fleet->fenced, "Tries at a room whose lock another process held");
    counter(on, "lost_rooms_total", (double)fleet->lost, "Rooms that the node has found to be lost");
}

static void write_process(page *on) {
    uv_rusage_t usage = {0};
    size_t resident = 0;
    uv_getrusage(&usage);
    uv_resident_set_memory(&resident);
    counter(on, "cpu_seconds_total",
            (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
            "Processor time of the process, user and system");
    gauge(on, "resident_bytes", resident, "Memory of the process");
    counter(on, "dropped_log_lines_total", (double)kerf_log_dropped_lines(), "Lines lost to a slow reader of the log");
    begin(on, "build_info", "gauge", "The versions of the program, its protocol and its simulation");
    print(on, "kerf_build_info{version=\"%s\",protocol=\"%d\",simulation=\"%d\"} 1\n", KERF_VERSION,
          KERF_PROTOCOL_VERSION, KERF_SIMULATION_VERSION);
}

void kerf_write_metrics(kerf_bytes *out, const kerf_condition *condition, const kerf_counters *counters,
                        const kerf_traffic *traffic) {
    page on = {out, ""};
    write_rooms(&on, condition, counters);
    write_clients(&on, counters);
    write_sockets(&on, traffic);
    if (condition->in_fleet) write_fleet(&on, &condition->fleet);
    write_process(&on);
}
