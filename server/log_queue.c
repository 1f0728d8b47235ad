#include "log_queue.h"

#include "log.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LAST_WAIT_SECONDS = 2 };

/* Lines gather in one half while the thread writes the other. */
static char halves[2][KERF_MAX_QUEUED_LOG_BYTES];

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t half, size, users;
    uint64_t dropped, confessed;
    bool has_thread;
} queue = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static _Thread_local bool is_writer;

static void write_all(const char *bytes, size_t size) {
    while (size) {
        ssize_t written = write(STDERR_FILENO, bytes, size);
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void *write_queue(void *unused) {
    is_writer = true;
    pthread_mutex_lock(&queue.lock);
    while (queue.users || queue.size) {
        if (!queue.size) {
            pthread_cond_wait(&queue.changed, &queue.lock);
            continue;
        }
        const char *lines = halves[queue.half];
        size_t size = queue.size;
        uint64_t lost = queue.dropped - queue.confessed;
        queue.half ^= 1;
        queue.size = 0;
        queue.confessed = queue.dropped;
        pthread_mutex_unlock(&queue.lock);
        write_all(lines, size);
        if (lost)
            kerf_log_about(KERF_LOG_WARNING, (kerf_log_topic){.event = "log_dropped"},
                           "dropped %" PRIu64 " lines of this log, whose reader fell behind", lost);
        pthread_mutex_lock(&queue.lock);
    }
    queue.has_thread = false;
    pthread_cond_broadcast(&queue.changed);
    pthread_mutex_unlock(&queue.lock);
    return unused;
}

void kerf_log_queue_put(const void *line, size_t size) {
    pthread_mutex_lock(&queue.lock);
    bool queued = queue.has_thread && !is_writer;
    if (queued && size > KERF_MAX_QUEUED_LOG_BYTES - queue.size) {
        queue.dropped++;
    } else if (queued) {
        memcpy(halves[queue.half] + queue.size, line, size);
        queue.size += size;
        pthread_cond_broadcast(&queue.changed);
    }
    pthread_mutex_unlock(&queue.lock);
    if (!queued) write_all(line, size);
}

/* The thread is never joined, since it may be stuck in a write. It takes no signals, SIGPIPE included. */
static bool start_thread(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, write_queue, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) pthread_detach(thread);
    return started;
}

void kerf_log_begin_queueing(void) {
    pthread_mutex_lock(&queue.lock);
    queue.users++;
    if (!queue.has_thread) queue.has_thread = start_thread();
    pthread_mutex_unlock(&queue.lock);
}

void kerf_log_end_queueing(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LAST_WAIT_SECONDS;
    pthread_mutex_lock(&queue.lock);
    queue.users--;
    pthread_cond_broadcast(&queue.changed);
    for (int problem = 0; !problem && !queue.users && queue.has_thread;)
        problem = pthread_cond_timedwait(&queue.changed, &queue.lock, &deadline);
    pthread_mutex_unlock(&queue.lock);
}

uint64_t kerf_log_dropped_lines(void) {
    pthread_mutex_lock(&queue.lock);
    uint64_t dropped = queue.dropped;
    pthread_mutex_unlock(&queue.lock);
    return dropped;
}
