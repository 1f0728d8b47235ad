#include "manifold_peer.h"

#include "base/bytes.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool manifold_peer_find(manifold_peer *peer) {
    const char *prefix = getenv("KERF_MANIFOLD"), *home = getenv("HOME");
    if (!prefix && !home) return false;
    snprintf(peer->package, sizeof peer->package, "%s%s/node_modules/manifold-3d", prefix ? prefix : home,
             prefix ? "" : "/manifold");
    return access(peer->package, R_OK) == 0;
}

/* All doubles: four counts, then the planes, the vertices and the triangles. */
static bool write_job(const char *path, const kerf_mesh_def *mesh, const bench_plane *planes, unsigned repeats) {
    kerf_bytes job = {0};
    kerf_write_f64(&job, repeats);
    kerf_write_vec3(&job, (kerf_vec3){BENCH_PLANES, (double)mesh->vertex_count, (double)mesh->triangle_count});
    for (size_t i = 0; i < BENCH_PLANES; i++) {
        kerf_write_vec3(&job, planes[i].normal);
        kerf_write_f64(&job, planes[i].offset);
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) kerf_write_vec3(&job, mesh->vertices[i]);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) kerf_write_f64(&job, mesh->triangles[i]);
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(job.items, 1, job.count, file) == job.count;
    kerf_array_free(job);
    return file && fclose(file) == 0 && written;
}

/* Without its quick first compiler, Node runs optimised code from the start. */
static bool run_node(char *package, char *job, const char *results) {
    char *arguments[] = {"node", "--no-liftoff", KERF_MANIFOLD_SCRIPT, package, job, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, results, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    int status = 0;
    bool started = posix_spawnp(&child, "node", &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return started && waitpid(child, &status, 0) == child && status == 0;
}

static bool read_results(const char *path, manifold_peer *peer, bench_cuts *cuts) {
    FILE *file = fopen(path, "r");
    if (!file) return false;
    char version[32], node[32], line[128];
    bool sound = fgets(line, sizeof line, file) && sscanf(line, "%31s %31s", version, node) == 2;
    if (sound) snprintf(peer->build, sizeof peer->build, "npm's manifold-3d %s: wasm, under Node %s", version, node);
    for (size_t i = 0; sound && i < BENCH_PLANES; i++) {
        char *end = line;
        sound = fgets(line, sizeof line, file) != NULL;
        cuts->ms[i] = strtod(line, &end);
        cuts->front_volume[i] = strtod(end, NULL);
    }
    fclose(file);
    return sound;
}

bool manifold_peer_cut(manifold_peer *peer, const char *folder, const kerf_mesh_def *mesh,
                       const bench_plane planes[BENCH_PLANES], unsigned repeats, bench_cuts *cuts) {
    char job[256], results[256];
    snprintf(job, sizeof job, "%s/job", folder);
    snprintf(results, sizeof results, "%s/results", folder);
    bool sound = write_job(job, mesh, planes, repeats) && run_node(peer->package, job, results) &&
                 read_results(results, peer, cuts);
    remove(job);
    remove(results);
    return sound;
}
