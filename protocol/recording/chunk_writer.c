#include "recording/chunk_writer.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void kerf_chunk_writer_fail(kerf_chunk_writer *writer, int problem) {
    if (problem && writer->failure.status == KERF_OK)
        kerf_error_set(&writer->failure, KERF_INVALID, "", "can't write the recording: %s", strerror(problem));
}

/* ---- Opening ---- */

kerf_status kerf_recording_lock(int file, kerf_error *error) {
    if (flock(file, LOCK_EX | LOCK_NB) == 0) return KERF_OK;
    if (errno == EWOULDBLOCK) return kerf_fail(error, KERF_CONFLICT, "", "is being written by another process");
    return kerf_fail(error, KERF_UNSUPPORTED, "", "can't be locked: %s", strerror(errno));
}

/* What can't be synchronized, such as a pipe, says so with EINVAL. */
static int problem_of_sync(int result) { return result == 0 || errno == EINVAL ? 0 : errno; }

int kerf_sync_entry(const char *path) {
    char *copy = kerf_duplicate_text(path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int problem = folder < 0 ? errno : problem_of_sync(fsync(folder));
    if (folder >= 0) close(folder);
    free(copy);
    return problem;
}

static bool holds_something_else(const char *path) {
    uint8_t start[KERF_FILE_HEADER_BYTES];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return true;
    ssize_t size = read(file, start, sizeof start);
    close(file);
    return size < 0 || !kerf_container_recognizes(start, (size_t)size);
}

static kerf_status take_file(kerf_chunk_writer *writer, const char *path, kerf_error *error) {
    struct stat facts;
    if (fstat(writer->file, &facts) != 0 || !S_ISREG(facts.st_mode)) return KERF_OK;
    kerf_status locked = kerf_recording_lock(writer->file, error);
    if (locked == KERF_CONFLICT) return locked; /* where nothing can be locked, nothing can be resumed either */
    if (!facts.st_size) return KERF_OK;
    if (holds_something_else(path))
        return kerf_fail(error, KERF_CONFLICT, "", "exists and is not a recording, so it won't be written over");
    if (ftruncate(writer->file, 0) != 0) kerf_chunk_writer_fail(writer, errno);
    return KERF_OK;
}

kerf_status kerf_chunk_writer_create(kerf_chunk_writer *writer, const char *path, bool replace, uint64_t salt,
                                     kerf_error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (replace ? 0 : O_EXCL), 0666), problem = errno;
    *writer = (kerf_chunk_writer){.file = file, .salt = salt};
    if (file < 0 && problem != ENOSPC && problem != EDQUOT)
        return kerf_fail(error, problem == EEXIST ? KERF_CONFLICT : KERF_INVALID, "", "can't create the recording: %s",
                         strerror(problem));
    if (file < 0) kerf_chunk_writer_fail(writer, problem);
    kerf_container_write_header(&writer->waiting, salt);
    kerf_status status = take_file(writer, path, error);
    if (status != KERF_OK) kerf_chunk_writer_close(writer);
    return status;
}

void kerf_chunk_writer_fill(kerf_chunk_writer *writer, int file, uint64_t salt) {
    *writer = (kerf_chunk_writer){.file = fcntl(file, F_DUPFD_CLOEXEC, 0), .salt = salt};
    if (writer->file < 0) kerf_chunk_writer_fail(writer, errno);
    kerf_container_write_header(&writer->waiting, salt);
}

void kerf_chunk_writer_continue(kerf_chunk_writer *writer, const kerf_chunk_reader *reader) {
    int file = fcntl(reader->file, F_DUPFD_CLOEXEC, 0);
    *writer = (kerf_chunk_writer){.file = file, .salt = reader->salt, .written = reader->end};
    /* Were the cut not on the disk first, a power cut could join new chunks to what is left of the old. */
    bool torn = reader->end < reader->size;
    if (file < 0 || (torn && (ftruncate(file, (off_t)reader->end) != 0 || fdatasync(file) != 0)) ||
        lseek(file, (off_t)reader->end, SEEK_SET) < 0)
        kerf_chunk_writer_fail(writer, errno);
    kerf_span_copy(&writer->span, &reader->tail);
}

/* ---- Writing ---- */

static uint64_t end_of(const kerf_chunk_writer *writer) { return writer->written + writer->waiting.count; }

void kerf_chunk_writer_add_index(kerf_chunk_writer *writer) {
    if (writer->failure.status != KERF_OK || !writer->span.added) return;
    kerf_chunk index = {.offset = end_of(writer), .key = writer->span.number, .tag = KERF_CHUNK_INDEX};
    kerf_bytes payload = {0};
    kerf_span_write(&writer->span, &payload);
    kerf_chunk_write(&writer->waiting, writer->salt, index, payload.items, payload.count, &writer->failure);
    kerf_array_free(payload);
    kerf_span_advance(&writer->span, index.offset);
}

void kerf_chunk_writer_add(kerf_chunk_writer *writer, kerf_chunk chunk, const void *payload, size_t size) {
    if (writer->failure.status != KERF_OK) return;
    chunk.offset = end_of(writer);
    if (!kerf_span_add(&writer->span, chunk))
        kerf_error_set(&writer->failure, KERF_INVALID, "", "can't write the recording: a chunk is out of order");
    else
        kerf_chunk_write(&writer->waiting, writer->salt, chunk, payload, size, &writer->failure);
    if (chunk.tag == KERF_CHUNK_STOP || chunk.tag == KERF_CHUNK_END) return;
    if (writer->span.added < KERF_SPAN_CHUNKS && end_of(writer) - kerf_span_start(&writer->span) < KERF_SPAN_BYTES)
        return;
    kerf_chunk_writer_add_index(writer);
    kerf_chunk_writer_flush(writer, false);
}

void kerf_chunk_writer_flush(kerf_chunk_writer *writer, bool sync) {
    for (size_t done = 0; done < writer->waiting.count && writer->failure.status == KERF_OK;) {
        ssize_t size = write(writer->file, writer->waiting.items + done, writer->waiting.count - done);
        if (size > 0)
            done += (size_t)size;
        else if (size == 0 || errno != EINTR)
            kerf_chunk_writer_fail(writer, size ? errno : ENOSPC);
    }
    writer->written += writer->waiting.count;
    kerf_array_free(writer->waiting);
    if (sync && writer->failure.status == KERF_OK)
        kerf_chunk_writer_fail(writer, problem_of_sync(fdatasync(writer->file)));
}

void kerf_chunk_writer_close(kerf_chunk_writer *writer) {
    if (writer->file >= 0 && close(writer->file) != 0) kerf_chunk_writer_fail(writer, errno);
    writer->file = -1;
    kerf_array_free(writer->waiting);
    kerf_span_free(&writer->span);
}
