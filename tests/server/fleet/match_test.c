/* Games go on over three nodes while one is drained and another is killed. It prints how long their clients waited.
 * usage: server.fleet.match [--seed N] [--boxes N] [--lease SECONDS] [--ticks N] [--overlap 1] */
#include "match.h"

#include "base/memory.h"

#include <inttypes.h>

enum { NODES = 3, ROOMS = 3, BOTS = 2, FRAME_MICROSECONDS = 16000 };

static struct {
    unsigned seed, lease;
    unsigned boxes;   /* more in the first room, which is then the one that both blows hit */
    unsigned ticks;   /* of play before each blow, and up to as many again by chance */
    unsigned overlap; /* whether the kill comes in the middle of the drain, and may hit the draining node */
} options = {.seed = 1, .lease = 1, .ticks = 15};

typedef struct sample {
    uint64_t tick, hash;
} sample;

static directory store;
static session nodes[NODES];
static match games[ROOMS];
static program bots;
static const char *token;
static random_stream chance;

/* ---- Playing ---- */

static void play_frame(bool acts) {
    for (size_t i = 0; i < ROOMS; i++) match_frame(&games[i], acts);
    usleep(FRAME_MICROSECONDS);
}

#define PLAY_UNTIL(acts, condition)                                                                                    \
    for (int frame = 0; !(condition); frame++) {                                                                       \
        if (frame > 60 * PATIENCE) fail_msg("in vain: " #condition);                                                   \
        play_frame(acts);                                                                                              \
    }

/* Until everyone has seen more ticks, and all who act have had more answers. */
static void play_on(void) {
    uint64_t ticks = options.ticks + random_below(&chance, options.ticks);
    seat before[ROOMS][MATCH_SEATS];
    for (size_t i = 0; i < ROOMS; i++) memcpy(before[i], games[i].seats, sizeof before[i]);
    for (size_t i = 0; i < ROOMS; i++)
        for (size_t k = 0; k < MATCH_SEATS; k++) {
            const seat *own = &games[i].seats[k];
            size_t answers = before[i][k].answers + (k + 1 < MATCH_SEATS ? 5 : 0);
            PLAY_UNTIL(true, !own->away && own->seen >= before[i][k].seen + ticks && own->answers >= answers);
        }
}

/* ---- The fleet, as an operator sees it ---- */

static line operator_in(const session *node, const char *room) {
    return line_join(node->port, scratch_text(",'token':'%s','room':'%s'", token, room));
}

static session *node_of(const session *asked, const match *game) {
    line client = operator_in(asked, game->room);
    line_close(&client);
    size_t i = 0;
    while (i + 1 < NODES && nodes[i].port != client.port) i++;
    return &nodes[i];
}

static sample sample_of(const session *asked, const match *game, bool pauses) {
    line client = operator_in(asked, game->room);
    if (pauses) line_demand(&client, "{'type':'pause'}");
    const kerf_value *state = line_demand(&client, "{'type':'get_state'}");
    line_close(&client);
    return (sample){whole_at(state, "tick"), strtoull(text_at(state, "hash"), NULL, 16)};
}

static bool all_are_in(const session *gone, const session *also_gone) {
    double clients = 0;
    for (const session *node = nodes; node < nodes + NODES; node++)
        if (node != gone && node != also_gone) clients += web_metric(node->port, "kerf_clients");
    return clients == ROOMS * MATCH_SEATS + BOTS;
}

static void open_rooms(void) {
    const char *secret = scratch_write("secret", SECRET);
    char *printed = scratch_text("%s", program_run(KERF("token", "--role", "admin", "--secret-file", secret), 0).out);
    printed[strcspn(printed, "\n")] = '\0';
    token = printed;
    store = directory_open();
    for (size_t i = 0; i < NODES; i++)
        nodes[i] = serving(SERVE(scene_of("{}"), "--threads", "1", "--directory", store.url, "--secret-file", secret,
                                 "--record", scratch_path("matches"), "--lease", scratch_text("%u", options.lease)));
    await_fleet(nodes, NODES);
    line back_end = operator_in(&nodes[0], "default");
    for (size_t i = 0; i < ROOMS; i++) {
        const char *room = scratch_text("match-%zu", i), *scene = match_scene(i ? 0 : options.boxes);
        line_demand(&back_end, scratch_text("{'type':'create_room','room':'%s','scene':%s}", room, scene));
        games[i] = match_join(room, nodes, NODES, token, random_bits(&chance));
    }
    line_close(&back_end);
    bots = program_start(KERF("bots", "--port", scratch_text("%u", nodes[1].port), "--room", games[0].room,
                              "--watchers", scratch_text("%d", BOTS), "--seconds", "3600", "--secret-file", secret));
    PLAY_UNTIL(false, all_are_in(NULL, NULL));
}

/* ---- What came of it ---- */

static void report_waits(const char *blow) {
    double longest = 0, sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < ROOMS; i++)
        for (seat *own = games[i].seats; own < games[i].seats + MATCH_SEATS; own++) {
            count += own->wait > 0;
            sum += own->wait;
            longest = fmax(longest, own->wait);
            own->wait = 0;
        }
    assert_true(count >= MATCH_SEATS);
    print_message("%s: %zu clients had no snapshot for %.0f ms on average, and %.0f ms at most\n", blow, count,
                  1000 * sum / (double)count, 1000 * longest);
}

static void assert_unbroken(const match *game) {
    for (const seat *own = game->seats; own < game->seats + MATCH_SEATS; own++) {
        assert_int_equal(own->jumps, 0);
        assert_int_equal(kerf_client_get_welcome(own->client)->resumed, own->returns > 0);
    }
}

static const char *recording_of(const char *room) { return scratch_path(scratch_text("matches/%s.kerf", room)); }

/* The replay simulates from tick 0, so it has the live room's hash only if no step between was lost or changed. */
static const char *assert_replays_to(const match *game, sample live) {
    const char *tick = scratch_text("%" PRIu64, live.tick);
    const char *lines = program_run(KERF("replay", recording_of(game->room), "--threads", "1", "--to", tick), 0).out;
    assert_contains(lines, scratch_text("\"ticks\":%s,\"hash\":\"%016" PRIx64 "\"", tick, live.hash));
    return lines;
}

static void assert_pictures_agree(const match *game, uint64_t tick) {
    const kerf_client *admin = game->seats[0].client;
    for (const seat *own = game->seats; own < game->seats + MATCH_SEATS; own++) PLAY_UNTIL(false, own->seen == tick);
    for (const seat *own = game->seats + 1; own < game->seats + MATCH_SEATS; own++) {
        assert_int_equal(kerf_client_body_count(own->client), kerf_client_body_count(admin));
        for (size_t i = 0; i < kerf_client_body_count(admin); i++)
            assert_vec3_near(kerf_client_body_at(own->client, i)->position, kerf_client_body_at(admin, i)->position,
                             0.004);
    }
}

static void await_return(const match *game, size_t returns) {
    for (const seat *own = game->seats; own < game->seats + MATCH_SEATS; own++)
        PLAY_UNTIL(true, own->returns >= returns);
    play_on();
}

TEST(games_outlast_a_drain_and_a_death_and_no_acknowledged_command_is_lost) {
    chance.seed = options.seed;
    open_rooms();
    play_on();

    session *drained = node_of(&nodes[0], &games[0]), *killed = &nodes[random_below(&chance, NODES)];
    session *asked = &nodes[(size_t)(drained - nodes + 1) % NODES];
    sample before = sample_of(asked, &games[0], false);
    play_on();
    assert_int_equal(kill(drained->server.id, SIGTERM), 0);
    const match *hit = &games[options.boxes || options.overlap ? 0 : random_below(&chance, ROOMS)];
    size_t returns = 0;
    if (!options.overlap) {
        await_return(&games[0], 1);
        assert_int_equal(program_finish(&drained->server, 0).status, 0);
        report_waits("drain");
        for (size_t i = 0; i < ROOMS; i++) assert_unbroken(&games[i]);
        killed = node_of(asked, hit);
        returns = hit->seats[0].returns;
        play_frame(true);
    }

    usleep(random_below(&chance, FRAME_MICROSECONDS));
    program_finish(&killed->server, SIGKILL);
    await_return(hit, returns + 1);
    if (options.overlap && killed != drained) assert_int_equal(program_finish(&drained->server, 0).status, 0);
    report_waits("death");

    PLAY_UNTIL(true, all_are_in(drained, killed));
    for (asked = nodes; asked == drained || asked == killed;) asked++;
    sample last[ROOMS];
    for (size_t i = 0; i < ROOMS; i++) {
        PLAY_UNTIL(false, match_is_settled(&games[i]));
        last[i] = sample_of(asked, &games[i], true);
        assert_pictures_agree(&games[i], last[i].tick);
    }
    outcome summary = program_finish(&bots, SIGINT);
    if (summary.status || strstr(summary.out, "\"interruptions\":0")) fail_msg("%s%s", summary.out, summary.err);
    for (session *node = nodes; node < nodes + NODES; node++)
        if (node != drained && node != killed) node_stop(node);
    directory_close(&store);

    size_t commands = 0;
    assert_replays_to(&games[0], before);
    assert_verifies("matches/default.kerf");
    for (size_t i = 0; i < ROOMS; i++) {
        assert_verifies(scratch_text("matches/%s.kerf", games[i].room));
        match_assert_recorded(&games[i], assert_replays_to(&games[i], last[i]));
        commands += games[i].deeds.count;
        match_leave(&games[i]);
    }
    print_message("%zu acknowledged spawns, cuts and messages are each recorded once\n", commands);
}

static bool read_option(const char *name, const char *value) {
    static const char *const names[] = {"--seed", "--lease", "--boxes", "--ticks", "--overlap"};
    unsigned *const members[] = {&options.seed, &options.lease, &options.boxes, &options.ticks, &options.overlap};
    for (size_t i = 0; i < KERF_COUNT_OF(names) && value; i++) {
        char *end = NULL;
        if (strcmp(name, names[i]) == 0) *members[i] = (unsigned)strtoul(value, &end, 10);
        if (end) return !*end && options.ticks > 0;
    }
    return false;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i += 2)
        if (!read_option(argv[i], argv[i + 1])) {
            fprintf(stderr, "%s is unknown, or has no fit number after it\n", argv[i]);
            return 2;
        }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_outlast_a_drain_and_a_death_and_no_acknowledged_command_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
