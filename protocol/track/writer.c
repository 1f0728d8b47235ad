#include "track/writer.h"

#include "recording/recorder.h"
#include "track/encoder.h"
#include "track/sampler.h"

#include <stdatomic.h>

/* A block ends early once its takes hold this much. */
#define MAX_HELD_BYTES ((size_t)32 << 20)

/* A seek point is due once the blocks since the last would take a few times as long to read as it would. These count
 * that time in poses. */
enum { COST_OF_A_BLOCK = 500, COST_OF_A_DESCRIPTION = 25, SEEK_POINT_SPACING = 4, LEAST_SEEK_COST = 20000 };

/* One block's takes. The tick fills it, and the recorder's thread hands it back for another. */
typedef struct reel {
    kerf_track_writer *writer;
    KERF_ARRAY(kerf_take *) takes; /* the first `order.take_count` are complete, and the rest are spare */
    kerf_block_order order;
    kerf_bytes block;
    bool encoded;
} reel;

struct kerf_track_writer {
    atomic_size_t references; /* the tick's, and one for each reel that the recorder has */
    _Atomic(reel *) spare;
    kerf_encoder encoder; /* the recorder's thread's */

    kerf_sampler sampler;
    reel *reel;
    uint64_t first_tick, tick; /* of the reel, and the last added */
    size_t held;
    uint64_t record;    /* the last id */
    uint64_t seek_cost; /* of the blocks since the last seek point */
    bool started, sampled, has_assets;
};

static void free_reel(reel *spent) {
    if (!spent) return;
    for (size_t i = 0; i < spent->takes.count; i++) {
        kerf_take_free(spent->takes.items[i]);
        free(spent->takes.items[i]);
    }
    kerf_array_free(spent->takes);
    free(spent);
}

static void release(kerf_track_writer *writer) {
    if (atomic_fetch_sub(&writer->references, 1) > 1) return;
    free_reel(atomic_load(&writer->spare));
    kerf_encoder_free(&writer->encoder);
    free(writer);
}

kerf_track_writer *kerf_track_writer_create(void) {
    kerf_track_writer *writer = KERF_NEW(kerf_track_writer, 1);
    atomic_init(&writer->references, 1);
    atomic_init(&writer->spare, NULL);
    return writer;
}

/* ---- On the recorder's thread ---- */

static void make_record(void *context, kerf_bytes *bytes) {
    reel *full = context;
    kerf_encode_block(&full->writer->encoder, full->order, &full->block, bytes);
    full->encoded = true;
}

static void make_block(void *context, kerf_bytes *bytes) {
    reel *full = context;
    kerf_track_writer *writer = full->writer;
    if (!full->encoded) make_record(full, bytes);
    kerf_array_free(*bytes);
    *bytes = full->block;
    for (size_t i = 0; i < full->order.take_count; i++) kerf_take_clear(full->takes.items[i]);
    *full = (reel){.writer = writer, .takes = {full->takes.items, full->takes.count, full->takes.capacity}};
    /* Memory that has been used before costs the tick no page faults. */
    free_reel(atomic_exchange(&writer->spare, full));
    release(writer);
}

/* ---- On the tick ---- */

static kerf_take *open_take(kerf_track_writer *writer) {
    if (!writer->reel) writer->reel = atomic_exchange(&writer->spare, NULL);
    if (!writer->reel) writer->reel = KERF_NEW(reel, 1);
    reel *open = writer->reel;
    if (open->order.take_count == open->takes.count) {
        kerf_take *take = KERF_NEW(kerf_take, 1);
        kerf_array_push(open->takes, take);
    }
    return open->takes.items[open->order.take_count];
}

static void sample(kerf_track_writer *writer, const kerf_world *world) {
    kerf_take *take = open_take(writer);
    kerf_sampler_take(&writer->sampler, world, take);
    writer->reel->order.take_count++;
    writer->held += kerf_take_size(take);
    writer->has_assets |= take->has_assets;
    writer->seek_cost += take->poses.count + take->projectiles.count + take->particle_count + take->events.count +
                         COST_OF_A_DESCRIPTION * take->bodies.count;
    writer->sampled = true;
}

static uint64_t cost_of_a_seek_point(const kerf_take *take, const kerf_world *world) {
    uint64_t count = kerf_body_count(world) + kerf_joint_count(world) + take->projectiles.count;
    for (size_t i = 0; i < take->soft_bodies.count; i++) count += take->soft_bodies.items[i].state.particle_count;
    return COST_OF_A_DESCRIPTION * count;
}

static void hand_over(kerf_track_writer *writer, kerf_recorder *recorder, const kerf_world *world) {
    reel *full = writer->reel;
    kerf_block_order *order = &full->order;
    uint64_t spacing = SEEK_POINT_SPACING * cost_of_a_seek_point(full->takes.items[order->take_count - 1], world);
    full->writer = writer;
    order->takes = full->takes.items;
    order->marked = writer->started && (writer->first_tick - 1) % KERF_MARKED_TICKS == 0;
    order->seek_point = !writer->started || order->marked || writer->seek_cost > spacing + LEAST_SEEK_COST;
    kerf_track_block block = {writer->first_tick, writer->tick, order->seek_point};
    writer->seek_cost = order->seek_point ? 0 : writer->seek_cost + COST_OF_A_BLOCK;

    atomic_fetch_add(&writer->references, 1);
    if (writer->has_assets) {
        /* A record's entries name each other, so its id must be known beforehand. An empty one tells the first. */
        if (!writer->record) writer->record = kerf_recorder_track_record(recorder, (kerf_content){0});
        order->record = ++writer->record;
        kerf_recorder_track_record(recorder, (kerf_content){.make = make_record, .context = full});
    }
    kerf_recorder_track_block(recorder, block,
                              (kerf_content){.make = make_block, .context = full, .held = writer->held});
    writer->reel = NULL;
    writer->held = 0;
    writer->started = true;
    writer->has_assets = false;
}

void kerf_track_writer_add(kerf_track_writer *writer, kerf_recorder *recorder, const kerf_world *world,
                           const kerf_error *refusals, size_t refusal_count) {
    writer->tick = kerf_world_tick(world);
    if (!writer->reel) writer->first_tick = writer->tick;
    kerf_take *take = open_take(writer);
    for (size_t i = 0; i < refusal_count; i++)
        kerf_array_push(take->refusals, (kerf_taken_refusal){writer->tick - 1, refusals[i]});
    bool ends = writer->tick % KERF_FLUSH_TICKS == 0;
    writer->sampled = false;
    if (kerf_sampler_watch(&writer->sampler, world, take) || ends) sample(writer, world);
    if (ends || writer->held > MAX_HELD_BYTES) hand_over(writer, recorder, world);
}

void kerf_track_writer_finish(kerf_track_writer *writer, kerf_recorder *recorder, const kerf_world *world) {
    reel *open = writer->reel;
    if (open && !writer->sampled && kerf_world_tick(world) == writer->tick) sample(writer, world);
    if (open && open->order.take_count) {
        writer->tick = open->takes.items[open->order.take_count - 1]->time.tick;
        hand_over(writer, recorder, world);
    }
    free_reel(writer->reel);
    kerf_sampler_free(&writer->sampler);
    release(writer);
}
