/* What recording costs a room, how large its file grows, and how long a seek takes in a short file and a long one. */
#include "bench.h"
#include "room.h"
#include "simulation/playback.h"
#include "support/worlds.h"
#include "track/reader.h"

#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BODIES = 1000, BODIES_FOR_AN_HOUR = 30, MINUTE = 3600, HOUR = 60 * MINUTE, SEEKS = 40, TICKS_IN_TURN = 60 };
enum { FIRST_STIRRED_BOX = 7 }; /* its id: after the floor, the walls and the paddle */

static void append(kerf_bytes *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

static void append(kerf_bytes *text, const char *format, ...) {
    char part[256];
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    kerf_write_bytes(text, part, size);
}

/* Unit boxes in stacks of ten. Still, their step is about the cheapest that touching bodies can have. Stirred by a
 * paddle in a bin, they never stop moving. */
static bench_room *open_boxes(int count, bool stirred, bool recorded) {
    int side = (int)ceil(sqrt(count / 10.0));
    double half = 1.5 * side;
    kerf_bytes scene = {0};
    append(&scene,
           "{'sleep':false,'bodies':[{'motion':'static','position':[0,-1,0],'shape':{'type':'box','size':[99,2,99]}}");
    for (int wall = 0; wall < 4 && stirred; wall++) {
        double place = (wall % 2 ? 1 : -1) * (half + 2);
        append(&scene, ",{'motion':'static','position':[%g,10,%g],'shape':{'type':'box','size':[%d,20,%d]}}",
               wall < 2 ? place : 0, wall < 2 ? 0 : place, wall < 2 ? 2 : 50, wall < 2 ? 50 : 2);
    }
    if (stirred)
        append(&scene,
               ",{'motion':'kinematic','angular_velocity':[0,0.5,0],'position':[0,0.5,0],"
               "'shape':{'type':'box','size':[%g,1,0.4]}}",
               2 * half - 2);
    for (int i = 0; i < count; i++) {
        int column = i / 10 % side, row = i / 10 / side;
        append(&scene, ",{'position':[%d,%g,%d],'shape':{'type':'box','size':[1,1,1]}}", 2 * column - side + 1,
               i % 10 + 0.5 + stirred, 2 * row - side + 1);
    }
    kerf_write_bytes(&scene, "]}", 3);
    bench_room *room = bench_room_open((const char *)scene.items, 1);
    kerf_array_free(scene);
    room->unrecorded = !recorded;
    room->keeps_file = true;
    bench_room_start(room, 1);
    return room;
}

/* Closes the room, and tells where its file is. */
static bool finish(bench_room *room, char path[BENCH_PATH_BYTES]) {
    memcpy(path, room->path, BENCH_PATH_BYTES);
    return bench_room_close(room);
}

/* ---- The cost ---- */

/* Two equal rooms take turns, so that whatever else the machine does slows both. Each has one subscriber, who sends
 * a command in every tick. */
static bool measure_cost(const char *name, bool stirred, unsigned ticks) {
    bench_room *rooms[] = {open_boxes(BODIES, stirred, false), open_boxes(BODIES, stirred, true)};
    double ms[2] = {0}, keyframe_ms = 0;
    rooms[1]->writing_ms = 0;
    for (unsigned first = 0; first < ticks; first += TICKS_IN_TURN) {
        for (int i = 0; i < 2; i++) {
            for (unsigned tick = first; tick < first + TICKS_IN_TURN && tick < ticks; tick++) {
                bench_room_send(rooms[i], "{'type':'message','seq':%u,'data':%u}", tick + 1, tick);
                double taken = bench_room_tick(rooms[i]);
                ms[i] += taken / ticks;
                if ((tick + 1) % KERF_KEYFRAME_TICKS == 0) keyframe_ms += i ? taken : -taken;
            }
        }
    }
    unsigned keyframes = ticks / KERF_KEYFRAME_TICKS;
    double writing_ms = rooms[1]->writing_ms / ticks, megabytes = (double)MINUTE / ticks / 1e6;
    char path[BENCH_PATH_BYTES];
    bool sound = kerf_world_hash(rooms[0]->stage.simulation.world) == kerf_world_hash(rooms[1]->stage.simulation.world);
    sound &= bench_room_close(rooms[0]);
    sound &= finish(rooms[1], path);
    kerf_recording *recording = NULL;
    kerf_inventory held;
    must(kerf_recording_open(path, &recording, NULL));
    must(kerf_recording_inventory(recording, &held, NULL));
    kerf_recording_close(recording);
    unlink(path);
    printf("%-8s %6.3f %9.3f %6.1f%% %9.2f %7.3f %10.2f %10.2f %6.2f %6.2f%s\n", name, ms[0], ms[1],
           100 * (ms[1] / ms[0] - 1), keyframes ? keyframe_ms / keyframes : 0, writing_ms,
           (double)held.bytes * megabytes, (double)held.keyframe_bytes * megabytes,
           (double)held.track_bytes * megabytes, (double)held.step_bytes * megabytes, sound ? "" : "  failed");
    return sound;
}

/* ---- Seeking ---- */

typedef struct seek_times {
    double open, keyframe, tick, track;
    double steps; /* from the keyframe to the tick */
} seek_times;

/* Each part starts from a file that has just been opened. */
static bool seek(const char *path, double share, seek_times *ms) {
    kerf_recording *recording = NULL;
    kerf_simulation simulation = {0};
    double began = bench_processor_ms();
    must(kerf_recording_open(path, &recording, NULL));
    ms->open += (bench_processor_ms() - began) / SEEKS;
    uint64_t tick = (uint64_t)(share * (double)(recording->last_tick - KERF_FLUSH_TICKS));
    must(kerf_playback_start(recording, tick, (kerf_execution){0}, &simulation, NULL));
    ms->keyframe += (bench_processor_ms() - began) / SEEKS;
    ms->steps += (double)(tick - kerf_world_tick(simulation.world)) / SEEKS;
    while (kerf_world_tick(simulation.world) < tick) must(kerf_playback_tick(recording, &simulation, NULL));
    ms->tick += (bench_processor_ms() - began) / SEEKS;
    bool same = kerf_playback_compare(recording, &simulation, false, NULL) == KERF_OK;
    kerf_simulation_free(&simulation);
    kerf_recording_close(recording);

    kerf_track_reader reader;
    began = bench_processor_ms();
    must(kerf_recording_open(path, &recording, NULL));
    must(kerf_track_open_at(&reader, recording, tick, NULL));
    ms->track += (bench_processor_ms() - began) / SEEKS;
    kerf_track_close(&reader);
    kerf_recording_close(recording);
    return same;
}

static bool measure_seeks(unsigned ticks) {
    bench_room *room = open_boxes(BODIES_FOR_AN_HOUR, true, true);
    for (unsigned tick = 0; tick < ticks; tick++) {
        /* Every box is put back twice a minute, so that each minute is as busy as the first. */
        for (int i = 0; i < BODIES_FOR_AN_HOUR && tick % (MINUTE / 2) == 0; i++)
            bench_room_send(room,
                            "{'type':'set','target':%d,'position':[%d,%g,%d],'rotation':[0,0,0,1],"
                            "'velocity':[0,0,0],'angular_velocity':[0,0,0]}",
                            FIRST_STIRRED_BOX + i, i / 10 % 2 * 2 - 1, i % 10 + 1.5, i / 20 * 2 - 1);
        bench_room_tick(room);
    }
    char path[BENCH_PATH_BYTES];
    bool sound = finish(room, path);
    struct stat facts;
    sound &= stat(path, &facts) == 0;
    for (int cut = 0; cut < 2 && sound; cut++) {
        /* That takes the last index too, as a crash does. */
        if (cut) sound &= truncate(path, facts.st_size - (off_t)2 * KERF_CHUNK_HEADER_BYTES) == 0;
        random_stream random = {.seed = 1};
        seek_times ms = {0};
        for (int i = 0; i < SEEKS; i++) sound &= seek(path, (i + random_between(&random, 0, 1)) / SEEKS, &ms);
        printf("%6u %-10s %7.1f %6.3f %9.3f %9.2f %6.0f %6.2f%s\n", ticks, cut ? "cut short" : "finished",
               (double)facts.st_size / 1e6, ms.open, ms.keyframe, ms.tick, ms.steps, ms.track, sound ? "" : "  failed");
    }
    unlink(path);
    return sound;
}

void bench_recording(const bench_options *options, bench_tally *tally) {
    unsigned minute = options->ticks ? options->ticks : MINUTE;
    printf("\nrecording: a room of %d awake boxes, %u ticks; ms of processor time for a tick, and MB for a minute\n",
           BODIES, minute);
    printf("boxes     plain  recorded  slower  keyframe  writer  whole file  keyframes  track  steps\n");
    tally->failed += !measure_cost("still", false, minute);
    tally->failed += !measure_cost("stirred", true, minute);
    tally->measured += 2;
    if (minute < 2 * KERF_FLUSH_TICKS) return;
    printf("\nseeking: %d stirred boxes; mean ms of processor time from opening the file until it is at\n",
           BODIES_FOR_AN_HOUR);
    printf(" ticks file            MB   open  keyframe  any tick  steps  track\n");
    tally->failed += !measure_seeks(minute);
    tally->failed += !measure_seeks(minute * (HOUR / MINUTE));
    tally->measured += 2;
}
