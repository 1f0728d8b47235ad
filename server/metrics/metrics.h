/* Metrics in Prometheus's text format. Every label comes from a fixed list, and none holds a user's text. */
#ifndef KERF_METRICS_METRICS_H
#define KERF_METRICS_METRICS_H

#include "metrics/health.h"
#include "metrics/traffic.h"
#include "room/counters.h"

void kerf_write_metrics(kerf_bytes *out, const kerf_condition *condition, const kerf_counters *counters,
                        const kerf_traffic *traffic);

#endif
