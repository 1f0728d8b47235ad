#include "room/counters.h"

const uint64_t kerf_histogram_bounds[KERF_HISTOGRAM_BOUNDS] = {
    100000,  250000,   500000,   1000000,  1500000,  2000000,  3000000,   4000000,   5000000,   6000000,
    8000000, 12000000, 16000000, 24000000, 32000000, 64000000, 125000000, 250000000, 1000000000};

void kerf_histogram_add(kerf_histogram *histogram, uint64_t time) {
    size_t bucket = 0;
    while (bucket < KERF_HISTOGRAM_BOUNDS && time > kerf_histogram_bounds[bucket]) bucket++;
    histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum += time;
    if (time > histogram->max) histogram->max = time;
}
