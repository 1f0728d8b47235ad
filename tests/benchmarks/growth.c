/* How a room's tick and memory grow with its bodies, awake and asleep, with hashing, snapshots and recording on. */
#include "bench.h"
#include "room.h"
#include "support/worlds.h"

#include <malloc.h>

enum { STACK = 4, WARMING_TICKS = 66 };

typedef enum liveliness { AWAKE, ASLEEP, STIRRED } liveliness;

typedef struct cost {
    double tick_ms, worst_ms, writing_ms, bytes;
} cost;

static double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)heap.uordblks + (double)heap.hblkhd;
}

static void add_stacks(kerf_world *world, unsigned count) {
    kerf_shape *cube = cube_shape(1);
    unsigned side = (unsigned)ceil(sqrt(count / (double)STACK));
    add(world, fixed_at(box_shape(4.0 * side + 4, 2, 4.0 * side + 4), 0, -1, 0));
    for (unsigned i = 0; i < count; i++) {
        unsigned stack = i / STACK, row = stack / side;
        add(world, body_at(kerf_shape_retain(cube), 2.0 * (stack % side), i % STACK + 0.5, 2.0 * row));
    }
    kerf_shape_release(cube);
}

/* Twice a second, a box is dropped on a stack. */
static void stir(bench_room *room, unsigned tick) {
    if (tick % 30 == 0)
        bench_room_send(room, "{'type':'spawn','body':{'position':[%u,%d,0],'shape':{'type':'box','size':[1,1,1]}}}",
                        tick / 15 % 20, STACK + 1 + (int)(tick / 300));
}

static cost measure(unsigned count, liveliness kind, unsigned ticks, bench_tally *tally) {
    double empty = heap_bytes();
    bench_room *room = bench_room_open(kind == AWAKE ? "{'sleep':false}" : "{}", 1);
    add_stacks(room->stage.simulation.world, count);
    bench_room_start(room, 1);
    /* Sleepers leave the history a second after they have last moved. */
    for (int tick = 0; tick < (kind == AWAKE ? 1 : 2) * WARMING_TICKS; tick++) bench_room_tick(room);
    cost found = {.writing_ms = -room->writing_ms / ticks};
    for (unsigned tick = 0; tick < ticks; tick++) {
        if (kind == STIRRED) stir(room, tick);
        double took = bench_room_tick(room);
        found.tick_ms += took / ticks;
        found.worst_ms = real_max(found.worst_ms, took);
    }
    found.writing_ms += room->writing_ms / ticks;
    found.bytes = heap_bytes() - empty;
    tally->failed += !bench_room_close(room);
    tally->measured++;
    printf("%7u %-8s %9.3f %9.2f %11.3f %10.3f %11.0f", count, (const char *[]){"awake", "asleep", "stirred"}[kind],
           found.tick_ms, found.worst_ms, found.writing_ms, 1e3 * found.tick_ms / count, found.bytes / count);
    return found;
}

void bench_growth(const bench_options *options, bench_tally *tally) {
    unsigned most = options->bodies, ticks = options->ticks ? options->ticks : 60;
    printf("\ngrowth: stacks of %d boxes in a recorded room with one client, in processor time on one thread\n", STACK);
    printf(" bodies state      ms/tick  worst ms  writing ms    µs/body  bytes/body\n");
    cost few = measure(most / 10, AWAKE, ticks, tally);
    printf("\n");
    cost many = measure(most, AWAKE, ticks, tally);
    printf("  for each body: %.2f x the time, %.2f x the memory\n", many.tick_ms / few.tick_ms / 10,
           many.bytes / few.bytes / 10);
    /* Ten times the ticks take in a keyframe. */
    for (liveliness kind = ASLEEP; kind <= STIRRED; kind++) {
        cost resting = measure(most, kind, 10 * ticks, tally);
        printf("  %.2f%% of the time awake\n", 100 * resting.tick_ms / many.tick_ms);
    }
}
