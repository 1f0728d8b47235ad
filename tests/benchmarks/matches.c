/* What a match costs a real server: recorded rooms of 16 players on loopback, who run, shoot and cut among 300 props.
 * The figures come from the server's own metrics. */
#include "base/memory.h"
#include "bench.h"
#include "network/listener.h"
#include "player.h"
#include "served.h"
#include "simulation/profile.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PLAYERS = 16, SPOTS = 10, STACK = 3, PROPS = SPOTS * SPOTS * STACK, COVERS = 16, PATH_BYTES = 64 };
enum { SHIFTS = 4 }; /* in a frame, since players' clocks are not in step */
#define LONGEST_STALL_MS 500.0

/* ---- The scene: a walled yard of 80 m with cover, and heaps of a barrel and two crates ---- */

static const char settings[] =
    "'debris':{'max_count':300},'contact_threshold':50,'materials':{'wood':{'density':150}},"
    "'weapons':{'rifle':{'speed':800,'mass':0.004,'spread':0.01,'drag':{'model':'G7','bc':0.15}}},"
    "'players':{'character':{'shape':{'type':'capsule','radius':0.3,'height':1.8},'character':{}},"
    "'commands':['move','fire','cut'],'weapons':{'rifle':{'interval':0.1}},'interest_radius':40,'reach':5,"
    "'muzzle_reach':3,'spawn_points':[";

static void write_wall(FILE *file, kerf_vec3 at, kerf_vec3 size) {
    fprintf(file, "{'motion':'static','position':[%g,%g,%g],'shape':{'type':'box','size':[%g,%g,%g]}},", at.x, at.y,
            at.z, size.x, size.y, size.z);
}

static void write_scene(FILE *file) {
    fprintf(file, "{%s", settings);
    for (int i = 0; i < PLAYERS; i++) fprintf(file, "%s[%d,1,%d]", i ? "," : "", i % 4 * 16 - 24, i / 4 * 16 - 24);
    fprintf(file, "]},'bodies':[");
    write_wall(file, vec3(0, -1, 0), vec3(84, 2, 84));
    for (int side = -41; side <= 41; side += 82) {
        write_wall(file, vec3(side, 3, 0), vec3(2, 6, 84));
        write_wall(file, vec3(0, 3, side), vec3(84, 6, 2));
    }
    for (int i = 0; i < COVERS; i++) {
        int column = i % 4, row = i / 4;
        write_wall(file, vec3(16 * column - 24, 1, 16 * row - 28), vec3(4, 2, 0.4));
    }
    for (int i = 0; i < PROPS; i++) {
        int column = i / STACK % SPOTS, row = i / STACK / SPOTS, place = i % STACK;
        fprintf(file, "%s{'material':'wood','position':[%g,%g,%d],'shape':{'type':%s}}", i ? "," : "",
                8.0 * column - 36 + (place == 0), place == 2 ? 1.2 : 0.4, 8 * row - 34,
                place ? "'box','size':0.8" : "'cylinder','radius':0.3,'height':0.8");
    }
    fprintf(file, "]}");
}

static bool create_room(kerf_client *admin, const char *name) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    fprintf(file, "{'type':'create_room','room':'%s','scene':", name);
    write_scene(file);
    fprintf(file, "}");
    fclose(file);
    bench_requote(text);
    kerf_request_id request;
    kerf_error error;
    bool made = kerf_client_send_json(admin, text, &request, &error) == KERF_OK &&
                kerf_client_await(admin, request, 60, NULL, &error) == KERF_OK;
    if (!made) fprintf(stderr, "%s: %s\n", error.place, error.message);
    free(text);
    return made;
}

/* ---- The run ---- */

typedef struct tournament {
    uint16_t port;
    char folder[PATH_BYTES]; /* of the recordings */
    size_t rooms, player_count;
    player *players;
    player_tally tally;
    reading bare, empty[2], full[2];
    double recorded_bytes;
} tournament;

static double folder_bytes(const char *path, bool removing) {
    double bytes = 0;
    DIR *folder = opendir(path);
    if (!folder) return NAN;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat facts;
        if (fstatat(dirfd(folder), entry->d_name, &facts, 0) != 0 || !S_ISREG(facts.st_mode)) continue;
        bytes += (double)facts.st_size;
        if (removing) unlinkat(dirfd(folder), entry->d_name, 0);
    }
    closedir(folder);
    return bytes;
}

static void name_room(char name[PATH_BYTES], size_t index) { snprintf(name, PATH_BYTES, "match-%zu", index); }

/* The server's own room is paused, so that only the matches tick. */
static bool open_rooms(tournament *t) {
    kerf_client_def def = kerf_client_def_default();
    def.port = t->port;
    def.connect_timeout = 30;
    kerf_client *admin = NULL;
    kerf_request_id request;
    bool sound = kerf_client_connect(&def, &admin, NULL) == KERF_OK &&
                 kerf_client_send_json(admin, "{\"type\":\"pause\"}", &request, NULL) == KERF_OK &&
                 kerf_client_await(admin, request, 60, NULL, NULL) == KERF_OK;
    take_reading(t->port, &t->bare);
    for (size_t i = 0; sound && i < t->rooms; i++) {
        char name[PATH_BYTES];
        name_room(name, i);
        sound = create_room(admin, name);
    }
    kerf_client_close(admin);
    return sound;
}

static bool seat_players(tournament *t) {
    for (size_t i = 0; i < t->player_count; i++) {
        char name[PATH_BYTES];
        name_room(name, i / PLAYERS);
        t->players[i].random.seed = i + 1;
        if (!player_join(&t->players[i], t->port, name)) return false;
    }
    return true;
}

/* As a game does, it makes up the frames of a short stall. */
static bool play(tournament *t, double seconds) {
    double next = bench_now_ms(), end = next + 1e3 * seconds, pause = 1e3 / (PLAYER_FRAMES_A_SECOND * SHIFTS);
    for (size_t shift = 0; next < end; shift++) {
        for (size_t i = shift % SHIFTS; i < t->player_count; i += SHIFTS)
            if (!player_play_frame(&t->players[i], &t->tally)) return false;
        next = fmax(next + pause, bench_now_ms() - LONGEST_STALL_MS);
        double spare = next - bench_now_ms();
        if (spare > 0) rest(spare / 1e3);
    }
    return true;
}

static bool measure(tournament *t, double seconds) {
    if (!open_rooms(t)) return false;
    for (size_t i = 0; i < 2; i++) {
        rest(fmin(seconds / 10, 2));
        take_reading(t->port, &t->empty[i]);
    }
    if (!seat_players(t) || !play(t, fmin(seconds / 2, 30))) return false;
    t->tally = (player_tally){0};
    t->recorded_bytes = -folder_bytes(t->folder, false);
    take_reading(t->port, &t->full[0]);
    if (!play(t, seconds)) return false;
    take_reading(t->port, &t->full[1]);
    t->recorded_bytes += folder_bytes(t->folder, false);
    return true;
}

static void report_phases(const tournament *t) {
    const reading *from = &t->full[0], *to = &t->full[1];
    printf("  ms of a tick by phase   ");
    for (int phase = 0; phase < KERF_TICK_PHASES; phase++) {
        char opening[PATH_BYTES];
        snprintf(opening, sizeof opening, "_total{phase=\"%s\"} ", kerf_tick_phase_name(phase));
        double ms = 1e3 * (number_after(to->page, opening) - number_after(from->page, opening)) /
                    (VALUE(to, "tick_seconds_count") - VALUE(from, "tick_seconds_count"));
        if (ms >= 0.01) printf(" %s %.2f", kerf_tick_phase_name(phase), ms);
    }
    printf("\n");
}

static void report(const tournament *t) {
    const reading *from = &t->full[0], *to = &t->full[1];
    double rooms = (double)t->rooms, players = (double)t->player_count, seconds = to->seconds - from->seconds;
    double core = RATE(from, to, "cpu_seconds_total") / rooms, each = 1 / (players * seconds);
    printf("\nmatches: %zu recorded rooms of %d players and %d props, for %.0f s\n", t->rooms, PLAYERS, PROPS, seconds);
    printf("  a player, each second    %.0f moves, %.2f shots, %.2f hits, %.2f cuts, %.2f of its goal; %.3f refused\n",
           t->tally.moves * each, t->tally.shots * each, t->tally.hits * each, t->tally.cuts * each,
           t->tally.bodies_cut * each, t->tally.refusals * each);
    printf("  a room                   %.1f ticks a second, and %.0f bodies at the end\n",
           RATE(from, to, "tick_seconds_count") / rooms, VALUE(to, "bodies") / rooms);
    printf("  tick lateness            median <= %g ms, 99th percentile <= %g ms\n",
           quantile(from, to, "tick_lateness_seconds", 0.5), quantile(from, to, "tick_lateness_seconds", 0.99));
    report_phases(t);
    printf("  processor for a room     %.2f%% of a core; %.2f%% with no player\n", 100 * core,
           100 * RATE(&t->empty[0], &t->empty[1], "cpu_seconds_total") / rooms);
    printf("  processor for a player   %.2f ms a second, with its share of the room: %.0f players to a core\n",
           1e3 * core / PLAYERS, PLAYERS / core);
    printf("  kB a second for a player %.1f down and %.1f up, without TCP's and IP's headers\n",
           RATE(from, to, "sent_bytes_total") / 1e3 / players, RATE(from, to, "received_bytes_total") / 1e3 / players);
    printf("  MB of memory for a room  %.1f, beside the server's own %.1f\n",
           (VALUE(to, "resident_bytes") - VALUE(&t->bare, "resident_bytes")) / 1e6 / rooms,
           VALUE(&t->bare, "resident_bytes") / 1e6);
    printf("  recording of a room      %.1f kB a second\n", t->recorded_bytes / 1e3 / rooms / seconds);
    if (fmin(t->tally.moves * each, RATE(from, to, "tick_seconds_count") / rooms) < 0.95 * PLAYER_FRAMES_A_SECOND)
        printf("  The machine did not keep up, so these are too low: try fewer --rooms.\n");
}

void bench_matches(const bench_options *options, bench_tally *tally) {
    tournament *t = KERF_NEW(tournament, 1);
    char scene[2 * PATH_BYTES], line[PAGE_BYTES];
    t->rooms = options->rooms;
    t->player_count = t->rooms * PLAYERS;
    t->players = KERF_NEW(player, t->player_count);
    snprintf(t->folder, sizeof t->folder, "%s/kerf-bench-XXXXXX", P_tmpdir);
    bool made = mkdtemp(t->folder) != NULL;
    snprintf(scene, sizeof scene, "%s/empty.json", t->folder);
    FILE *file = made ? fopen(scene, "w") : NULL;
    if (file) fputs("{}", file);
    if (file) fclose(file);
    kerf_allow_more_sockets();
    fflush(stdout);
    child server = child_start((const char *[]){"kerf", "serve", scene, "--port", "0", "--threads", "1", "--record",
                                                t->folder, "--log-level", "warning", NULL});
    t->port = child_port(server);
    bool measured = t->port && measure(t, options->seconds);
    if (measured) report(t);
    for (size_t i = 0; i < t->player_count; i++) kerf_client_close(t->players[i].client);
    ++*(child_stop(server, line) && measured ? &tally->measured : &tally->failed);
    if (made) folder_bytes(t->folder, true);
    if (made) rmdir(t->folder);
    free(t->players);
    free(t);
}
