#include "network/crew.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { LONG_JOB_NS = 3000000, REVIEW_MS = 3, STACK_BYTES = 8 << 20 };

typedef struct job_list {
    kerf_job *first, *last;
    size_t count;
} job_list;

typedef struct worker {
    kerf_crew *crew;
    uv_thread_t thread;
    uint64_t busy_since; /* or 0 */
} worker;

struct kerf_crew {
    uv_async_t bell;
    uv_timer_t review_timer;
    uint32_t size, max_size, open_handles;
    size_t unfinished;

    pthread_mutex_t lock; /* over all below */
    pthread_cond_t wake;
    job_list waiting, done;
    worker *workers;
    uint32_t worker_count, busy_count;
    bool leaving;
};

static void append(job_list *list, kerf_job *job) {
    job->next = NULL;
    *(list->count++ ? &list->last->next : &list->first) = job;
    list->last = job;
}

static void labour(void *argument) {
    worker *self = argument;
    kerf_crew *crew = self->crew;
    pthread_mutex_lock(&crew->lock);
    while (!crew->leaving) {
        if (!crew->waiting.count) {
            pthread_cond_wait(&crew->wake, &crew->lock);
            continue;
        }
        kerf_job *job = crew->waiting.first;
        crew->waiting.first = job->next;
        crew->waiting.count--;
        crew->busy_count++;
        job->began = self->busy_since = uv_hrtime();
        pthread_mutex_unlock(&crew->lock);
        job->work(job);
        job->ended = uv_hrtime();
        pthread_mutex_lock(&crew->lock);
        crew->busy_count--;
        self->busy_since = 0;
        append(&crew->done, job);
        if (crew->done.count > 1) continue;
        pthread_mutex_unlock(&crew->lock);
        uv_async_send(&crew->bell);
        pthread_mutex_lock(&crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

static void on_review_timer(uv_timer_t *timer);

/* With the lock held: finds a thread for a job that waits, unless the crew's size is at work on short ones. */
static void review(kerf_crew *crew) {
    if (!crew->waiting.count) return;
    if (!uv_is_active((uv_handle_t *)&crew->review_timer))
        uv_timer_start(&crew->review_timer, on_review_timer, REVIEW_MS, 0);
    uint64_t now = uv_hrtime();
    uint32_t brisk = 0;
    for (uint32_t i = 0; i < crew->worker_count; i++)
        brisk += crew->workers[i].busy_since && now - crew->workers[i].busy_since < LONG_JOB_NS;
    for (size_t i = 0; i < crew->waiting.count && brisk + i < crew->size; i++) {
        if (crew->busy_count + i < crew->worker_count) {
            pthread_cond_signal(&crew->wake);
        } else if (crew->worker_count < crew->max_size) {
            worker *hired = &crew->workers[crew->worker_count];
            *hired = (worker){.crew = crew};
            uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
            if (uv_thread_create_ex(&hired->thread, &options, labour, hired) == 0) crew->worker_count++;
        }
    }
}

static void on_review_timer(uv_timer_t *timer) {
    kerf_crew *crew = timer->data;
    pthread_mutex_lock(&crew->lock);
    review(crew);
    pthread_mutex_unlock(&crew->lock);
}

static void on_bell(uv_async_t *bell) {
    kerf_crew *crew = bell->data;
    pthread_mutex_lock(&crew->lock);
    kerf_job *job = crew->done.first;
    crew->done = (job_list){0};
    pthread_mutex_unlock(&crew->lock);
    while (job) {
        kerf_job *next = job->next;
        crew->unfinished--;
        job->finish(job);
        job = next;
    }
}

kerf_crew *kerf_crew_create(uv_loop_t *loop, uint32_t size, uint32_t max_size) {
    kerf_crew *crew = KERF_NEW(kerf_crew, 1);
    *crew = (kerf_crew){.size = size, .max_size = max_size, .open_handles = 2, .workers = KERF_NEW(worker, max_size)};
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->wake, NULL);
    uv_async_init(loop, &crew->bell, on_bell);
    uv_timer_init(loop, &crew->review_timer);
    crew->bell.data = crew->review_timer.data = crew;
    return crew;
}

void kerf_crew_submit(kerf_crew *crew, kerf_job *job) {
    crew->unfinished++;
    pthread_mutex_lock(&crew->lock);
    append(&crew->waiting, job);
    if (crew->waiting.count <= crew->size) review(crew);
    pthread_mutex_unlock(&crew->lock);
}

bool kerf_crew_is_idle(const kerf_crew *crew) { return !crew->unfinished; }

static void on_closed(uv_handle_t *handle) {
    kerf_crew *crew = handle->data;
    if (--crew->open_handles) return;
    pthread_cond_destroy(&crew->wake);
    pthread_mutex_destroy(&crew->lock);
    free(crew->workers);
    free(crew);
}

void kerf_crew_destroy(kerf_crew *crew) {
    if (!crew) return;
    pthread_mutex_lock(&crew->lock);
    crew->leaving = true;
    pthread_cond_broadcast(&crew->wake);
    pthread_mutex_unlock(&crew->lock);
    for (uint32_t i = 0; i < crew->worker_count; i++) uv_thread_join(&crew->workers[i].thread);
    uv_close((uv_handle_t *)&crew->bell, on_closed);
    uv_close((uv_handle_t *)&crew->review_timer, on_closed);
}
