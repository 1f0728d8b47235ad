/* How many processors there really are to use. */
#include "cli/options.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* A container sees all of its host's processors, but may only use its cgroup's share. 0 if there is no quota. */
static uint64_t quota_in_processors(void) {
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
    if (!file) return 0;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    uint64_t quota = rest ? strtoull(line, &rest, 10) : 0;
    uint64_t period = quota ? strtoull(rest, NULL, 10) : 0;
    return !period ? 0 : quota < period ? 1 : quota / period;
}

uint32_t kerf_usable_processors(void) {
    cpu_set_t allowed;
    uint32_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
    uint64_t quota = quota_in_processors();
    return quota && quota < count ? (uint32_t)quota : count;
}
