#include "room.h"

#include "bench.h"
#include "room/limits.h"
#include "room/receipts.h"
#include "support/worlds.h"

#include <stdarg.h>
#include <unistd.h>

bench_room *bench_room_open(const char *scene, uint32_t threads) {
    bench_room *room = KERF_NEW(bench_room, 1);
    char *text = kerf_duplicate_text(scene);
    bench_requote(text);
    kerf_error error;
    kerf_status status =
        kerf_stage_read(&room->stage, text, strlen(text), (kerf_execution){.threads = threads}, &error);
    if (status != KERF_OK) fprintf(stderr, "%s: %s\n", error.place, error.message);
    must(status);
    free(text);
    return room;
}

static void tell(kerf_session *client, char *line) {
    bench_requote(line);
    kerf_session_receive(client, line, strlen(line));
    kerf_session_receive(client, "\n", 1);
}

static void serve(kerf_session *client) {
    for (kerf_session_advance(client); client->slow || kerf_session_has_more(client); kerf_session_advance(client)) {
        if (!client->slow) continue;
        kerf_session_do_slow_work(client);
        kerf_session_finish_slow_work(client);
    }
    kerf_mailbox_sent(client->mailbox, &client->mailbox->queue);
}

/* What the server's loop does between turns. */
static void serve_clients(bench_room *room) {
    serve(&room->director);
    for (size_t i = 0; i < room->client_count; i++) serve(&room->clients[i]);
}

static double take_turn(bench_room *room, bool tick_due) {
    serve_clients(room);
    double began = bench_processor_ms();
    kerf_room_begin_turn(&room->room, tick_due);
    kerf_room_run_turn(&room->room);
    kerf_room_end_turn(&room->room, 0, 0);
    double ended = bench_processor_ms();
    while (kerf_room_begin_writing(&room->room) || room->room.withheld.count) {
        kerf_simulation_write(&room->stage.simulation);
        kerf_room_end_writing(&room->room);
    }
    room->writing_ms += bench_processor_ms() - ended;
    serve_clients(room);
    return ended - began;
}

void bench_room_start(bench_room *room, size_t clients) {
    snprintf(room->path, sizeof room->path, "%s/kerf_bench_%d.kerf", P_tmpdir, (int)getpid());
    kerf_world_forget_events(room->stage.simulation.world);
    if (!room->unrecorded)
        must(kerf_simulation_record_as(&room->stage.simulation, &(kerf_recorder_def){.path = room->path, .live = true},
                                       NULL));
    if (!room->keeps_file) unlink(room->path);
    room->lobby.settings = (kerf_lobby_settings){.def = kerf_service_def_default(), .admission.open = true};
    kerf_room_start(&room->room, &room->lobby, KERF_DEFAULT_ROOM, &room->stage.simulation, false);
    kerf_session_start(&room->director, &room->lobby);
    bench_room_send(room, "{'type':'hello','protocol':1}");
    for (size_t i = 0; i < clients; i++) bench_room_connect(room, i);
    do take_turn(room, false);
    while (bench_room_is_joining(room));
}

void bench_room_connect(bench_room *room, size_t index) {
    kerf_session *client = &room->clients[index];
    if (index < room->client_count)
        kerf_session_free(client);
    else
        room->client_count = index + 1;
    char line[160] = "{'type':'hello','protocol':1}\n{'type':'subscribe'}";
    if (index % 2) snprintf(line + strlen(line) - 1, 80, ",'interest':{'center':[%zu,0,0],'radius':15}}", index);
    kerf_session_start(client, &room->lobby);
    tell(client, line);
    serve(client);
}

bool bench_room_is_joining(const bench_room *room) {
    for (size_t i = 0; i < room->client_count; i++)
        if (room->clients[i].mailbox->unanswered) return true;
    return false;
}

void bench_room_send(bench_room *room, const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tell(&room->director, line);
}

double bench_room_tick(bench_room *room) {
    double took = take_turn(room, true);
    for (double spent = took; spent < 1e3 / room->room.tick_rate && kerf_room_has_work(&room->room);) {
        double more = take_turn(room, false);
        spent += more;
        room->between_ms += more;
        room->longest_between_ms = real_max(room->longest_between_ms, more);
    }
    return took;
}

bool bench_room_close(bench_room *room) {
    while (bench_room_is_joining(room)) bench_room_tick(room);
    bool sound =
        !room->stage.simulation.recording_failed && room->room.turn.audience.subscribers.count == room->client_count;
    for (int status = KERF_OK + 1; status < KERF_STATUS_COUNT; status++)
        sound &= !room->lobby.counters.refusals[status];
    for (size_t i = 0; i < room->client_count; i++) kerf_session_free(&room->clients[i]);
    kerf_session_free(&room->director);
    kerf_lobby_free(&room->lobby);
    kerf_stage_free(&room->stage);
    free(room);
    return sound;
}
