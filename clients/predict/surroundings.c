#include "surroundings.h"

#include "math/angles.h"
#include "math/bounds.h"

#include <stdlib.h>
#include <string.h>

#define PATCH_DRIFT 4.0 /* metres that the character may go before a mesh's nearby triangles are picked again */
#define MAX_IDLE 200    /* snapshots for which what is not used is kept */

static void free_shape(kerf_known_shape *shape) {
    kerf_shape_release(shape->primitive);
    free(shape->vertices);
    free(shape->triangles);
}

static void forget(kerf_surroundings *s, uint32_t most_idle) {
    size_t kept = 0;
    for (size_t i = 0; i < s->shapes.count; i++) {
        if (++s->shapes.items[i].idle > most_idle)
            free_shape(&s->shapes.items[i]);
        else
            s->shapes.items[kept++] = s->shapes.items[i];
    }
    s->shapes.count = kept;
    kept = 0;
    for (size_t i = 0; i < s->patches.count; i++) {
        if (++s->patches.items[i].idle > most_idle)
            kerf_shape_release(s->patches.items[i].shape);
        else
            s->patches.items[kept++] = s->patches.items[i];
    }
    s->patches.count = kept;
    s->neighbours.count = s->wanted = 0;
}

void kerf_surroundings_clear(kerf_surroundings *surroundings) { forget(surroundings, MAX_IDLE); }

void kerf_surroundings_free(kerf_surroundings *surroundings) {
    forget(surroundings, 0);
    kerf_array_free(surroundings->neighbours);
    kerf_array_free(surroundings->shapes);
    kerf_array_free(surroundings->patches);
    kerf_array_free(surroundings->obstacles);
}

/* The index of the shape with that key, or where it belongs. */
static size_t place_of(const kerf_surroundings *s, double key) {
    size_t low = 0, high = s->shapes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (s->shapes.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool kerf_surroundings_add(kerf_surroundings *surroundings, kerf_neighbour neighbour) {
    kerf_surroundings *s = surroundings;
    size_t at = place_of(s, neighbour.key), count = s->shapes.count;
    bool wanted = at == count || s->shapes.items[at].key != neighbour.key;
    if (wanted) {
        kerf_array_resize(s->shapes, count + 1);
        memmove(s->shapes.items + at + 1, s->shapes.items + at, (count - at) * sizeof *s->shapes.items);
        s->shapes.items[at] = (kerf_known_shape){.key = neighbour.key};
    }
    s->shapes.items[at].idle = 0;
    s->wanted = wanted ? at + 1 : 0;
    kerf_array_push(s->neighbours, neighbour);
    return wanted;
}

kerf_known_shape *kerf_surroundings_take_wanted(kerf_surroundings *surroundings) {
    size_t wanted = surroundings->wanted;
    surroundings->wanted = 0;
    return wanted ? &surroundings->shapes.items[wanted - 1] : NULL;
}

static int compare_ids(const void *a, const void *b) {
    kerf_id first = ((const kerf_neighbour *)a)->obstacle.id, second = ((const kerf_neighbour *)b)->obstacle.id;
    return (first > second) - (first < second);
}

void kerf_surroundings_sort(kerf_surroundings *surroundings) {
    const kerf_neighbour *items = surroundings->neighbours.items;
    size_t count = surroundings->neighbours.count, sorted = 1;
    while (sorted < count && items[sorted - 1].obstacle.id < items[sorted].obstacle.id) sorted++;
    if (sorted < count) qsort(surroundings->neighbours.items, count, sizeof *items, compare_ids);
}

/* Only the triangles nearby become a shape, so that a large level costs no frame much. */
static kerf_shape *cut_patch(const kerf_known_shape *mesh, kerf_bounds around) {
    KERF_ARRAY(kerf_vec3) vertices = {0};
    KERF_ARRAY(uint32_t) triangles = {0};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        kerf_bounds bounds = BOUNDS_EMPTY;
        for (size_t k = 0; k < 3; k++) bounds = bounds_with(bounds, mesh->vertices[mesh->triangles[3 * i + k]]);
        for (size_t k = 0; k < 3 && bounds_overlap(bounds, around); k++) {
            kerf_array_push(triangles, (uint32_t)vertices.count);
            kerf_array_push(vertices, mesh->vertices[mesh->triangles[3 * i + k]]);
        }
    }
    kerf_shape *shape = NULL;
    kerf_mesh_def def = {.vertices = vertices.items,
                         .vertex_count = vertices.count,
                         .triangles = triangles.items,
                         .triangle_count = triangles.count / 3,
                         .level = true};
    if (triangles.count) kerf_shape_mesh(&def, &shape, NULL);
    kerf_array_free(vertices);
    kerf_array_free(triangles);
    return shape;
}

static const kerf_shape *shape_near(kerf_surroundings *s, const kerf_neighbour *neighbour, kerf_vec3 local,
                                    double reach) {
    const kerf_known_shape *known = &s->shapes.items[place_of(s, neighbour->key)];
    if (!known->triangle_count) return known->primitive;
    bool whole = neighbour->radius < PATCH_DRIFT;
    kerf_mesh_patch wanted = {.body = whole ? 0 : neighbour->obstacle.id, .key = known->key};
    if (!whole) wanted.center = local;

    size_t at = 0, count = s->patches.count;
    while (at < count && (s->patches.items[at].body != wanted.body || s->patches.items[at].key != wanted.key)) at++;
    if (at == count) kerf_array_push(s->patches, wanted);
    kerf_mesh_patch *patch = &s->patches.items[at];
    if (at == count || vec3_distance(wanted.center, patch->center) > PATCH_DRIFT) {
        kerf_shape_release(patch->shape);
        patch->center = wanted.center;
        patch->shape = cut_patch(known, bounds_around(wanted.center, vec3_splat(PATCH_DRIFT + reach)));
    }
    patch->idle = 0;
    return patch->shape;
}

void kerf_surroundings_gather(kerf_surroundings *surroundings, kerf_vec3 point, double reach, double seconds) {
    surroundings->obstacles.count = 0;
    for (size_t i = 0; i < surroundings->neighbours.count; i++) {
        const kerf_neighbour *neighbour = &surroundings->neighbours.items[i];
        kerf_vec3 position = vec3_add_scaled(neighbour->obstacle.position, neighbour->obstacle.velocity, seconds);
        if (vec3_distance(position, point) > neighbour->radius + reach) continue;
        kerf_obstacle obstacle = neighbour->obstacle;
        double spin = vec3_length(obstacle.angular_velocity);
        obstacle.center = obstacle.position = position;
        if (spin > 0)
            obstacle.rotation = quat_normalize(quat_multiply(
                quat_about(vec3_scale(obstacle.angular_velocity, 1 / spin), spin * seconds), obstacle.rotation));
        kerf_vec3 local = pose_unapply((kerf_pose){obstacle.position, obstacle.rotation}, point);
        obstacle.shape = shape_near(surroundings, neighbour, local, reach);
        if (obstacle.shape) kerf_array_push(surroundings->obstacles, obstacle);
    }
}
