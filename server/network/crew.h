/* Threads that do jobs for a libuv loop. A long job does not count towards the crew's size: another thread is started
 * in its place, so that short jobs never wait behind long ones. All but a job's `work` runs on the loop's thread. */
#ifndef KERF_NETWORK_CREW_H
#define KERF_NETWORK_CREW_H

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

typedef struct kerf_crew kerf_crew;

typedef struct kerf_job {
    void (*work)(struct kerf_job *job);
    void (*finish)(struct kerf_job *job);
    void *data;
    uint64_t began, ended; /* of its work, by uv_hrtime */
    struct kerf_job *next;
} kerf_job;

/* It starts threads as they are needed: `size` for short jobs, and never more than `max_size` in all. */
kerf_crew *kerf_crew_create(uv_loop_t *loop, uint32_t size, uint32_t max_size);
/* Jobs begin in the order given. */
void kerf_crew_submit(kerf_crew *crew, kerf_job *job);
/* Whether every job has been finished. */
bool kerf_crew_is_idle(const kerf_crew *crew);
/* It must be idle. The loop frees it. NULL is allowed. */
void kerf_crew_destroy(kerf_crew *crew);

#endif
