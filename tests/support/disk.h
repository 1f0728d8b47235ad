/* A disk that fills up, fails and loses power. Link with kerf_test_disk, which routes the system's calls through here,
 * and include this in one file of the program. Rooms resume on several threads, so the calls take turns. */
#ifndef KERF_TESTS_DISK_H
#define KERF_TESTS_DISK_H

#include "support/random.h"
#include "support/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

enum { DISK_FILES = 256 };

static struct {
    size_t room;   /* bytes that may still be written */
    size_t stride; /* the most that one write takes */
    int sync_problem;
    size_t syncs;
    struct disk_file {
        ino_t inode;
        off_t lasting; /* bytes that a power cut would leave */
        bool named;    /* whether it would leave the file's name */
    } files[DISK_FILES];
} disk = {.room = SIZE_MAX, .stride = SIZE_MAX};

static pthread_mutex_t disk_lock = PTHREAD_MUTEX_INITIALIZER;

static inline void disk_mend(void) {
    disk.room = SIZE_MAX;
    disk.sync_problem = 0;
}

static inline void disk_replace(void) {
    disk_mend();
    disk.stride = SIZE_MAX;
    disk.syncs = 0;
    memset(disk.files, 0, sizeof disk.files);
}

static inline struct disk_file *disk_file_of(ino_t inode) {
    struct disk_file *file = disk.files;
    while (file->inode && file->inode != inode && file < disk.files + DISK_FILES - 1) file++;
    file->inode = inode;
    return file;
}

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier,misc-definitions-in-headers): the linker's */
ssize_t __real_write(int file, const void *bytes, size_t size);
ssize_t __wrap_write(int file, const void *bytes, size_t size);
int __wrap_fdatasync(int file);
int __wrap_fsync(int folder);

ssize_t __wrap_write(int file, const void *bytes, size_t size) {
    if (file <= STDERR_FILENO) return __real_write(file, bytes, size);
    pthread_mutex_lock(&disk_lock);
    bool full = !disk.room;
    if (size > disk.stride) size = disk.stride;
    if (size > disk.room) size = disk.room;
    disk.room -= size;
    pthread_mutex_unlock(&disk_lock);
    errno = ENOSPC;
    return full ? -1 : __real_write(file, bytes, size);
}

int __wrap_fdatasync(int file) {
    struct stat facts;
    assert_int_equal(fstat(file, &facts), 0);
    pthread_mutex_lock(&disk_lock);
    disk.syncs++;
    if (!disk.sync_problem) disk_file_of(facts.st_ino)->lasting = facts.st_size;
    pthread_mutex_unlock(&disk_lock);
    errno = disk.sync_problem;
    return disk.sync_problem ? -1 : 0;
}

int __wrap_fsync(int folder) {
    DIR *entries = fdopendir(dup(folder));
    assert_non_null(entries);
    struct stat facts;
    pthread_mutex_lock(&disk_lock);
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fstatat(folder, entry->d_name, &facts, 0) == 0) disk_file_of(facts.st_ino)->named = true;
    pthread_mutex_unlock(&disk_lock);
    return closedir(entries);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier,misc-definitions-in-headers) */

/* Of what was never synchronized, the end may be gone or zeros, and so may any stretch. */
static inline void disk_spoil(int file, struct disk_file *known, off_t size, random_stream *random) {
    off_t kept = known->lasting + random_below(random, (size_t)(size - known->lasting) + 1);
    assert_int_equal(ftruncate(file, kept), 0);
    if (random_below(random, 3) == 0) assert_int_equal(ftruncate(file, size), 0);
    if (random_below(random, 3) == 0 && kept > known->lasting) {
        static const char zeros[64];
        off_t at = known->lasting + random_below(random, (size_t)(kept - known->lasting));
        assert_true(pwrite(file, zeros, 1 + random_below(random, sizeof zeros), at) > 0);
    }
    *known = (struct disk_file){known->inode, lseek(file, 0, SEEK_END), true};
}

/* Does to a folder what a power cut may. With no `random`, it does the worst. */
static inline void disk_cut_power(const char *folder, random_stream *random) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *path = scratch_text("%s/%s", folder, entries[i]->d_name);
        free(entries[i]);
        struct stat facts;
        if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) continue;
        struct disk_file *known = disk_file_of(facts.st_ino);
        int file = open(path, O_WRONLY);
        if (!known->named && (!random || random_below(random, 8) == 0)) {
            assert_int_equal(unlink(path), 0);
            known->lasting = 0;
        } else if (random) {
            disk_spoil(file, known, facts.st_size, random);
        } else {
            assert_int_equal(ftruncate(file, known->lasting), 0);
        }
        close(file);
    }
    if (count >= 0) free((void *)entries);
}

#endif
