/* A room under a game's load: 50 cuts a second among 2,000 pieces, with cloth, gunfire, 16 clients and a recording.
 * The clients all join in its first tick, as after a move to another node, and then one is replaced every 2 s. */
#include "bench.h"
#include "blade.h"
#include "room.h"
#include "support/meshes.h"
#include "support/softs.h"
#include "support/strokes.h"

enum { PIECES = 2000, CUTS_A_SECOND = 50, SHOTS_A_SECOND = 80, FLAGS = 4, WARMING_TICKS = 120, JOIN_TICKS = 121 };

#define YARD 15.0 /* metres from its middle to each side */

static const char scene[] =
    "{'air':{'wind':[4,0,1]},'debris':{'max_count':2000},'contact_threshold':20,'weapons':{"
    "'rifle':{'speed':800,'mass':0.004,'spread':0.01,'drag':{'model':'G7','bc':0.15}},"
    "'shotgun':{'speed':380,'mass':0.003,'spread':0.05,'pellets':9,'drag':{'model':'G1','bc':0.03}},"
    "'grenade':{'speed':16,'mass':0.4,'radius':0.04,'bounce':0.3,'fuse':2,'explosion':{'radius':3,'impulse':400}}}}";

static kerf_vec3 in_the_yard(random_stream *random, double height) {
    kerf_vec3 place = random_vector(random, -YARD, YARD);
    return vec3(place.x, height, place.z);
}

/* Crates, balls, logs, rocks and concave rings, each cut across its three axes. */
static void add_pieces(kerf_world *world, random_stream *random) {
    kerf_shape *stock[] = {cube_shape(0.7), ball_shape(0.4), cylinder_shape(0.3, 0.8), rock_shape(random, 0.55),
                           test_mesh_shape(test_mesh_torus(0.35, 0.14, 24, 10))};
    for (size_t i = 0; kerf_body_count(world) < PIECES; i++) {
        size_t row = i / 16 % 16, layer = i / 256;
        kerf_vec3 at = {1.9 * (double)(i % 16) - 14, 0.5 + (double)layer, 1.9 * (double)row - 14};
        add(world, body_at(kerf_shape_retain(stock[i % KERF_COUNT_OF(stock)]), at.x, at.y, at.z));
        for (int axis = 0; axis < 3; axis++)
            slash(world, (kerf_cut_def){0}, at, vec3(axis == 0, axis == 1, axis == 2), 1.3);
    }
    for (size_t i = 0; i < KERF_COUNT_OF(stock); i++) kerf_shape_release(stock[i]);
}

static void add_flags(kerf_world *world) {
    for (int i = 0; i < FLAGS; i++) {
        kerf_soft_body_def flag = sheet_at(2, 24, vec3(8 * i - 12, 4, 0));
        flag.attachments = &(kerf_attachment_def){.selection = {.center = {8 * i - 13, 4, 0}, .size = {0.05, 1, 3}}};
        flag.attachment_count = 1;
        add_soft(world, flag);
    }
}

static kerf_vec3 some_body(const kerf_world *world, random_stream *random) {
    kerf_body_state body = {0};
    size_t cursor = 0;
    for (size_t skipped = 2 + random_below(random, kerf_body_count(world) - 1); skipped--;)
        kerf_body_next(world, &cursor, &body);
    return body.center;
}

static void send_cut(bench_room *room, random_stream *random, kerf_vec3 at) {
    kerf_vec3 c[4];
    square_blade(random, at, 1, c);
    bench_room_send(room, "{'type':'cut','push':0.5,'blade':[[%g,%g,%g],[%g,%g,%g],[%g,%g,%g],[%g,%g,%g]]}", c[0].x,
                    c[0].y, c[0].z, c[1].x, c[1].y, c[1].z, c[2].x, c[2].y, c[2].z, c[3].x, c[3].y, c[3].z);
}

static void send_shot(bench_room *room, random_stream *random, const char *weapon, kerf_vec3 at, uint64_t seen) {
    kerf_vec3 from = in_the_yard(random, 1.7), way = vec3_sub(at, from);
    bench_room_send(room, "{'type':'fire','weapon':'%s','origin':[%g,%g,%g],'direction':[%g,%g,%g],'seen_tick':%.0f}",
                    weapon, from.x, from.y, from.z, way.x, way.y, way.z, (double)seen);
}

static unsigned due_in(uint64_t tick, unsigned rate) { return (unsigned)((tick + 1) * rate / 60 - tick * rate / 60); }

static void send_commands(bench_room *room, random_stream *random) {
    static const char *const stock[] = {"'box','size':[0.7,0.7,0.7]", "'sphere','radius':0.4",
                                        "'cylinder','radius':0.3,'height':0.8"};
    const kerf_world *world = room->stage.simulation.world;
    uint64_t tick = kerf_world_tick(world), seen = tick > 6 ? tick - 6 : 0;
    kerf_vec3 flag = {8.0 * (double)(tick / 120 % FLAGS) - 12.5, 3.2, 0};
    for (unsigned i = due_in(tick, CUTS_A_SECOND); i--;) send_cut(room, random, some_body(world, random));
    if (tick % 120 == 77) send_cut(room, random, flag);
    for (unsigned i = due_in(tick, SHOTS_A_SECOND); i--;)
        send_shot(room, random, "rifle", i ? flag : some_body(world, random), seen);
    if (tick % 30 == 11) send_shot(room, random, "shotgun", some_body(world, random), seen);
    if (tick % 120 == 50) send_shot(room, random, "grenade", in_the_yard(random, 6), seen);
    if (tick % 12 == 5) {
        kerf_vec3 at = in_the_yard(random, 2);
        bench_room_send(room, "{'type':'spawn','body':{'position':[%g,2,%g],'shape':{'type':%s}}}", at.x, at.z,
                        stock[tick / 12 % KERF_COUNT_OF(stock)]);
    }
}

static size_t count_awake(const kerf_world *world) {
    size_t count = 0;
    kerf_body_state body;
    for (size_t cursor = 0; kerf_body_next(world, &cursor, &body);) count += body.awake;
    return count;
}

typedef struct timed_tick {
    double ms, phases[KERF_TICK_PHASES];
} timed_tick;

static timed_tick time_tick(bench_room *room) {
    timed_tick timed = {.ms = bench_room_tick(room)};
    timed.phases[KERF_TICK_CLIENTS] = timed.ms;
    for (int phase = 0; phase < KERF_TICK_CLIENTS; phase++) {
        timed.phases[phase] = (double)room->stage.simulation.phases[phase].last / 1e6;
        timed.phases[KERF_TICK_CLIENTS] -= timed.phases[phase];
    }
    return timed;
}

static int compare_ticks(const void *a, const void *b) {
    double first = ((const timed_tick *)a)->ms, second = ((const timed_tick *)b)->ms;
    return (first > second) - (first < second);
}

static void print_phases(const char *which, const timed_tick *ticks, size_t count) {
    printf("  %s:", which);
    for (int phase = 0; phase < KERF_TICK_PHASES; phase++) {
        double mean = 0;
        for (size_t i = 0; i < count; i++) mean += ticks[i].phases[phase] / (double)count;
        if (mean >= 0.02) printf(" %s %.2f ", kerf_tick_phase_name(phase), mean);
    }
    printf("\n");
}

static void print_times(timed_tick *ticks, size_t count) {
    qsort(ticks, count, sizeof *ticks, compare_ticks);
    size_t slow = count / 100 + 1;
    printf("  ms of processor time for a tick: median %.2f, 99%% %.2f, 99.9%% %.2f, worst %.2f\n", ticks[count / 2].ms,
           ticks[count - slow].ms, ticks[count - count / 1000 - 1].ms, ticks[count - 1].ms);
    print_phases("ms by phase, which need a quiet machine", ticks, count);
    print_phases("in the slowest 1%", ticks + count - slow, slow);
    print_phases("in the slowest", ticks + count - 1, 1);
}

/* Sums over a run. */
typedef struct happenings {
    double cut, hit, awake, bodies, writing_ms, between_ms;
    double longest_between_ms;
    unsigned first_joins, later_joins; /* ticks until all of the first had a snapshot, and the most for a later one */
} happenings;

/* Each run does the same work, so a tick keeps its fastest time: the rest is the machine's doing. */
static happenings run_room(uint32_t threads, timed_tick *times, unsigned ticks, bench_tally *tally) {
    random_stream random = {.seed = 1};
    bench_room *room = bench_room_open(scene, threads);
    kerf_world *world = room->stage.simulation.world;
    add(world, floor_def());
    add_pieces(world, &random);
    add_flags(world);
    run(world, ticks < WARMING_TICKS ? (int)ticks : WARMING_TICKS);
    bench_room_start(room, 0);
    for (size_t i = 0; i < BENCH_MAX_CLIENTS; i++) bench_room_connect(room, i);
    happenings sums = {0};
    for (unsigned tick = 0; tick < ticks; tick++) {
        unsigned joins = tick / JOIN_TICKS, waited = tick % JOIN_TICKS + 1;
        if (joins && waited == 1) bench_room_connect(room, joins % BENCH_MAX_CLIENTS);
        unsigned *longest = joins ? &sums.later_joins : &sums.first_joins;
        if (bench_room_is_joining(room) && waited > *longest) *longest = waited;
        send_commands(room, &random);
        timed_tick timed = time_tick(room);
        if (times[tick].ms == 0 || timed.ms < times[tick].ms) times[tick] = timed;
        sums.cut += (double)count_events(world, KERF_EVENT_CUT);
        sums.hit += (double)count_events(world, KERF_EVENT_HIT);
        if (tick % 20 == 0) sums.awake += 20 * (double)count_awake(world);
        sums.bodies += (double)kerf_body_count(world);
    }
    sums.writing_ms = room->writing_ms;
    sums.between_ms = room->between_ms;
    sums.longest_between_ms = room->longest_between_ms;
    tally->failed += !bench_room_close(room);
    return sums;
}

void bench_load(const bench_options *options, bench_tally *tally) {
    unsigned ticks = options->ticks ? options->ticks : 6000, threads = options->threads ? options->threads : 1;
    timed_tick *times = KERF_NEW(timed_tick, ticks);
    happenings sums = {0};
    for (unsigned repeat = 0; repeat < options->repeats; repeat++) sums = run_room(threads, times, ticks, tally);
    printf("\nload: %u ticks on %u thread%s, with %d clients, each tick's best of %u\n", ticks, threads,
           threads > 1 ? "s" : "", BENCH_MAX_CLIENTS, options->repeats);
    printf("  %.0f bodies, %.0f of them awake; each second, %d blades cut %.0f bodies and %.0f projectiles hit\n",
           sums.bodies / ticks, sums.awake / ticks, CUTS_A_SECOND, 60 * sums.cut / ticks, 60 * sums.hit / ticks);
    print_times(times, ticks);
    printf("  joins take %u ticks for all at once, and at most %u for one; %.2f ms a tick go into turns between ticks, "
           "and the longest takes %.2f\n",
           sums.first_joins, sums.later_joins, sums.between_ms / ticks, sums.longest_between_ms);
    printf("  %.2f ms a tick more to write the recording, off the tick\n", sums.writing_ms / ticks);
    free(times);
    tally->measured++;
}
