/* A real server and its bots, as two processes on loopback. The figures come from the server's own metrics. */
#include "base/memory.h"
#include "bench.h"
#include "served.h"
#include "support/random.h"

#include <math.h>
#include <unistd.h>

enum { SIDE = 10, BODIES = SIDE * SIDE * SIDE, MEMORY_PARTS = 5 };
#define MEAN_STAY "20" /* seconds */
/* If all the bots unpacked every body, they would leave a small machine no core for the server. */
#define DECODERS "25"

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
    child bots = child_start((const char *[]){"kerf", "bots", "--port", port_text, "--watchers", clients, "--stay",
                                              MEAN_STAY, "--decoders", DECODERS, "--seconds", "1000000", NULL});
    rest(settling);
    soak(port, options->seconds, found);
    bool sound = child_stop(bots, summary);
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
    child server = child_start(
        (const char *[]){"kerf", "serve", path, "--port", "0", "--threads", threads, "--log-level", "warning", NULL});
    uint16_t port = child_port(server);
    unlink(path);
    bool measured = port && measure(port, options);
    ++*(child_stop(server, line) && measured ? &tally->measured : &tally->failed);
}
