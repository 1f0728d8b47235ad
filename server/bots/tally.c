#include "bots/tally.h"

#include "wire/frames.h"

#include <time.h>

#define LEAST_PING_MS 0.01
#define GROWTH 1.05

void kerf_tally_ping(kerf_tally *tally, double milliseconds) {
    double bucket = ceil(log(fmax(milliseconds / LEAST_PING_MS, 1)) / log(GROWTH));
    tally->pings[(size_t)fmin(bucket, KERF_PING_BUCKETS - 1)]++;
    tally->ping_count++;
}

static double ping_quantile(const kerf_tally *tally, double share) {
    uint64_t so_far = 0;
    for (int bucket = 0; bucket < KERF_PING_BUCKETS && tally->ping_count; bucket++) {
        so_far += tally->pings[bucket];
        if ((double)so_far >= share * (double)tally->ping_count) return LEAST_PING_MS * pow(GROWTH, bucket);
    }
    return 0;
}

static void put_rounded(kerf_writer *writer, const char *key, double value) {
    kerf_put_number(kerf_key(writer, key), round(100 * value) / 100);
}

#define PUT_COUNT(member) kerf_put_integer(kerf_key(&writer, #member), tally->member)

void kerf_tally_write(const kerf_tally *tally, uint64_t bots, double seconds, kerf_bytes *out) {
    kerf_writer writer = kerf_message_open(out, KERF_FORMAT_JSON, "summary");
    kerf_put_integer(kerf_key(&writer, "bots"), bots);
    put_rounded(&writer, "seconds", seconds);
    PUT_COUNT(joins);
    PUT_COUNT(resumes);
    PUT_COUNT(departures);
    PUT_COUNT(failed);
    PUT_COUNT(lost);
    PUT_COUNT(redirects);
    PUT_COUNT(interruptions);
    put_rounded(&writer, "longest_wait_ms", 1000 * tally->longest_wait);
    PUT_COUNT(errors);
    PUT_COUNT(undecodable);
    PUT_COUNT(commands);
    PUT_COUNT(snapshots);
    PUT_COUNT(decoded);
    PUT_COUNT(entities);
    PUT_COUNT(events);
    PUT_COUNT(bytes);
    put_rounded(&writer, "ping_p50_ms", ping_quantile(tally, 0.5));
    put_rounded(&writer, "ping_p99_ms", ping_quantile(tally, 0.99));
    put_rounded(&writer, "cpu_seconds", (double)clock() / CLOCKS_PER_SEC);
    kerf_message_close(&writer);
}
