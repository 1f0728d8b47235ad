/* A real server and its bots, as two processes on loopback. The figures come from the server's own metrics. */
#include "base/memory.h"
#include "bench.h"
#include "support/random.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 10, BODIES = SIDE * SIDE * SIDE, PAGE_BYTES = 16384, MEMORY_PARTS = 5 };
#define MEAN_STAY "20" /* seconds */
#define DECODERS                                                                                                       \
    "25" /* if all the bots unpacked every body, they would leave a small machine no core for the server               \
          */

/* ---- The scene: boxes that tumble and bounce in a closed hall, with no gravity or friction to bring them to rest ----
 */

static void write_scene(FILE *file) {
    fprintf(file, "{\"sleep\":false,\"gravity\":[0,0,0],\"materials\":{\"lively\":{\"restitution\":1,\"friction\":0}},"
                  "\"bodies\":[");
    for (int wall = 0; wall < 6; wall++) {
        int place[3] = {0}, size[3] = {34, 34, 34};
        place[wall / 2] = wall % 2 ? 16 : -16;
        size[wall / 2] = 2;
        fprintf(file,
                "%s{\"motion\":\"static\",\"position\":[%d,%d,%d],\"shape\":{\"type\":\"box\",\"size\":[%d,%d,%d]}}",
                wall ? "," : "", place[0], place[1], place[2], size[0], size[1], size[2]);
    }
    random_stream random = {.seed = 1};
    for (int i = 0; i < BODIES; i++) {
        int column = i % SIDE, row = i / SIDE % SIDE, layer = i / (SIDE * SIDE);
        kerf_vec3 velocity = random_vector(&random, -3, 3);
        kerf_vec3 spin = random_vector(&random, -3, 3);
        fprintf(file,
                ",{\"position\":[%d,%d,%d],\"velocity\":[%g,%g,%g],\"angular_velocity\":[%g,%g,%g],"
                "\"material\":\"lively\",\"shape\":{\"type\":\"box\",\"size\":0.6}}",
                3 * column - 13, 3 * layer - 13, 3 * row - 13, velocity.x, velocity.y, velocity.z, spin.x, spin.y,
                spin.z);
    }
    fprintf(file, "]}");
}

/* ---- The processes ---- */

typedef struct child {
    pid_t id;
    FILE *out;
} child;

static child start(const char *const *command) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return (child){0};
    pid_t id = fork();
    if (id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (char **from = environ, **to = environ; (*to = *from); from++) to += strncmp(*from, "KERF_", 5) != 0;
        if (dup2(ends[1], STDOUT_FILENO) >= 0) execv(KERF_PROGRAM, (char *const *)command);
        _exit(127);
    }
    close(ends[1]);
    return (child){id, fdopen(ends[0], "r")};
}

/* Returns whether it exited with 0. `line` gets what it had left to say. */
static bool stop(child running, char line[PAGE_BYTES]) {
    if (running.id <= 0) return false;
    kill(running.id, SIGTERM);
    line[fread(line, 1, PAGE_BYTES - 1, running.out)] = '\0';
    fclose(running.out);
    int status = -1;
    waitpid(running.id, &status, 0);
    return status == 0;
}

static void rest(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * fmod(seconds, 1))}, NULL);
}

/* ---- The metrics ---- */

typedef struct reading {
    double seconds;
    char page[PAGE_BYTES];
} reading;

static void take_reading(uint16_t port, reading *into) {
    static const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ssize_t size = 0;
    if (connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
        send(connection, request, sizeof request - 1, MSG_NOSIGNAL) > 0)
        size = recv(connection, into->page, PAGE_BYTES - 1, MSG_WAITALL);
    into->page[size > 0 ? size : 0] = '\0';
    into->seconds = bench_now_ms() / 1e3;
    if (connection >= 0) close(connection);
}

static double number_after(const char *text, const char *opening) {
    const char *found = strstr(text, opening);
    return found ? strtod(found + strlen(opening), NULL) : (double)NAN;
}

#define VALUE(from, name) number_after((from)->page, "\nkerf_" name " ")
#define RATE(from, to, name) ((VALUE(to, name) - VALUE(from, name)) / ((to)->seconds - (from)->seconds))

/* The bound, in milliseconds, of the bucket that holds the quantile of what was counted between two readings. */
static double quantile(const reading *from, const reading *to, const char *name, double share) {
    char opening[96];
    snprintf(opening, sizeof opening, "\nkerf_%s_count ", name);
    double wanted = share * (number_after(to->page, opening) - number_after(from->page, opening));
    size_t length = (size_t)snprintf(opening, sizeof opening, "\nkerf_%s_bucket{le=\"", name);
    const char *before = strstr(from->page, opening), *after = strstr(to->page, opening);
    for (; before && after; before = strstr(before + 1, opening), after = strstr(after + 1, opening))
        if (number_after(after, "} ") - number_after(before, "} ") >= wanted) return 1e3 * strtod(after + length, NULL);
    return NAN;
}

/* ---- The run ---- */

typedef struct findings {
    reading idle[2], loaded[2];
    double mean_clients, peak_mib[MEMORY_PARTS];
} findings;

static void soak(uint16_t port, unsigned seconds, findings *found) {
    unsigned samples = MEMORY_PARTS * ((seconds + MEMORY_PARTS - 1) / MEMORY_PARTS);
    take_reading(port, &found->loaded[0]);
    for (unsigned i = 0; i < samples; i++) {
        rest((double)seconds / samples);
        take_reading(port, &found->loaded[1]);
        double *peak = &found->peak_mib[MEMORY_PARTS * i / samples];
        *peak = fmax(*peak, VALUE(&found->loaded[1], "resident_bytes") / (1 << 20));
        found->mean_clients += VALUE(&found->loaded[1], "clients") / samples;
    }
}

static void report(const findings *found, const char *summary) {
    const reading *from = &found->loaded[0], *to = &found->loaded[1];
    double alone = RATE(&found->idle[0], &found->idle[1], "cpu_seconds_total"),
           loaded = RATE(from, to, "cpu_seconds_total");
    printf("\nserver: %.0f clients watch %d bodies at 20 Hz for %.0f s, and %.1f a second come and go\n",
           found->mean_clients, BODIES, to->seconds - from->seconds, RATE(from, to, "admissions_total"));
    printf("  ticks a second         %.2f\n", RATE(from, to, "tick_seconds_count"));
    printf("  tick lateness          median <= %g ms, 99th percentile <= %g ms\n",
           quantile(from, to, "tick_lateness_seconds", 0.5), quantile(from, to, "tick_lateness_seconds", 0.99));
    printf("  tick time              median <= %g ms, 99th percentile <= %g ms\n",
           quantile(from, to, "tick_seconds", 0.5), quantile(from, to, "tick_seconds", 0.99));
    printf("  server's processor     %.1f%% of a core; %.1f%% with no client\n", 100 * loaded, 100 * alone);
    printf("  for each client        %.0f us and %.1f kB a second\n", 1e6 * (loaded - alone) / found->mean_clients,
           RATE(from, to, "sent_bytes_total") / 1e3 / found->mean_clients);
    printf("  peak MiB in each fifth");
    for (size_t i = 0; i < MEMORY_PARTS; i++) printf(" %.1f", found->peak_mib[i]);
    double bot_seconds = number_after(summary, "\"seconds\":");
    printf("\n  bots                   " DECODERS
           " unpack %.0f bodies a snapshot; %.0f%% of a core; 99th percentile of pings "
           "%g ms\n",
           number_after(summary, "\"entities\":") / number_after(summary, "\"decoded\":"),
           100 * number_after(summary, "\"cpu_seconds\":") / bot_seconds, number_after(summary, "\"ping_p99_ms\":"));
}

static bool measure(uint16_t port, const bench_options *options) {
    char port_text[8], clients[16], summary[PAGE_BYTES] = "";
    snprintf(port_text, sizeof port_text, "%u", port);
    snprintf(clients, sizeof clients, "%u", options->clients);
    double settling = fmin(options->seconds / 5.0, 10);
    findings *found = KERF_NEW(findings, 1);
    for (size_t i = 0; i < 2; i++) {
        rest(settling);
        take_reading(port, &found->idle[i]);
    }
    child bots = start((const char *[]){"kerf", "bots", "--port", port_text, "--watchers", clients, "--stay", MEAN_STAY,
                                        "--decoders", DECODERS, "--seconds", "1000000", NULL});
    rest(settling);
    soak(port, options->seconds, found);
    bool sound = stop(bots, summary);
    if (summary[0]) report(found, summary);
    free(found);
    return sound;
}

void bench_server(const bench_options *options, bench_tally *tally) {
    char path[] = "/tmp/kerf-bench-XXXXXX", line[PAGE_BYTES] = "", threads[16];
    int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file) write_scene(file);
    if (file) fclose(file);
    snprintf(threads, sizeof threads, "%u", options->threads ? options->threads : 1);
    fflush(stdout);
    child server = start(
        (const char *[]){"kerf", "serve", path, "--port", "0", "--threads", threads, "--log-level", "warning", NULL});
    bool listening = server.out && fgets(line, sizeof line, server.out) && strchr(line, ':');
    unlink(path);
    bool measured = listening && measure((uint16_t)number_after(line, ":"), options);
    ++*(stop(server, line) && measured ? &tally->measured : &tally->failed);
}
