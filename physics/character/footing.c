#include "character/footing.h"

enum { MAX_SLIPS = 4 };

/* All in metres. */
#define SETTLED 1e-4   /* a capsule this near to the ground keeps every bit of its position */
#define OVER_EDGE 4e-3 /* how far in from an edge its top is probed */
#define OFF_EDGE 0.05  /* and how far out, the floor below */
#define ABOVE_EDGE 0.03
#define PROGRESS 1e-6

/* The capsule's round foot meets a stair's edge at a steep angle. It can stand there if the edge has ground on top of
 * it, and more no further than a step below. The bump gets the normal of the top. */
static bool stands_on_stair(const kerf_space *space, kerf_bump *bump) {
    kerf_vec3 outwards = vec3_normalize(vec3_flat(bump->normal));
    kerf_vec3 above = vec3_add_scaled(bump->point, VEC3_UP, ABOVE_EDGE);
    kerf_bump top, below;
    if (!kerf_space_probe(space, vec3_add_scaled(above, outwards, -OVER_EDGE), 2 * ABOVE_EDGE, &top) || top.time == 0 ||
        !kerf_is_walkable(space, top.normal))
        return false;
    double depth = ABOVE_EDGE + kerf_stick_depth(space, OFF_EDGE);
    if (!kerf_space_probe(space, vec3_add_scaled(above, outwards, OFF_EDGE), depth, &below) ||
        !kerf_is_walkable(space, below.normal))
        return false;
    bump->normal = top.normal;
    return true;
}

/* A capsule that only leans on an edge still stands on the floor, and its steps count from there. */
static bool is_on_floor(const kerf_space *space, kerf_vec3 at, kerf_vec3 way) {
    kerf_bump floor;
    return way.y < 0 && kerf_space_cast(space, at, way, 0, -3 * SETTLED / way.y, &floor) &&
           kerf_is_walkable(space, floor.normal);
}

/* It slips down what is steep until what it has met holds it up, as even the two sides of a gully may. */
kerf_stance kerf_find_footing(const kerf_space *space, kerf_vec3 position, double drop) {
    kerf_bump bumps[MAX_SLIPS];
    kerf_vec3 at = position, way = VEC3_DOWN;
    for (size_t i = 0; i < MAX_SLIPS && kerf_space_cast(space, at, way, 0, drop, &bumps[i]); i++) {
        kerf_bump ground = bumps[i];
        at = vec3_add_scaled(at, way, ground.time);
        drop -= ground.time;
        if (!kerf_is_walkable(space, ground.normal)) {
            way = kerf_deflect(VEC3_DOWN, bumps, i + 1);
            if (is_on_floor(space, at, way)) {
                drop = real_max(drop, -3 * SETTLED / way.y);
                continue;
            }
            if (!stands_on_stair(space, &ground)) ground.normal = vec3_normalize(vec3_sub(way, VEC3_DOWN));
        }
        if (kerf_is_walkable(space, ground.normal))
            return (kerf_stance){vec3_distance(at, position) < SETTLED ? position : at, ground};
    }
    return (kerf_stance){.position = position};
}

static bool met_wall(const kerf_space *space, const kerf_slide *slide) {
    for (size_t i = 0; i < slide->bump_count; i++)
        if (!kerf_is_walkable(space, slide->bumps[i].normal)) return true;
    return false;
}

static bool is_ahead(kerf_vec3 a, kerf_vec3 b, kerf_vec3 path) {
    return vec3_dot(vec3_sub(a, b), vec3_normalize(path)) > PROGRESS;
}

/* A stride that is blocked is tried again from a step higher. That counts if it gets further, and comes down on ground
 * that is no more than a step above the old. */
kerf_stance kerf_take_stride(const kerf_space *space, const kerf_stance *from, kerf_vec3 path, kerf_slide *slide) {
    double depth = kerf_stick_depth(space, vec3_length(path));
    kerf_slide_along(space, from->position, path, 1, slide);
    if (from->ground.neighbor && met_wall(space, slide)) {
        kerf_bump ceiling;
        kerf_slide raised;
        kerf_space_cast(space, from->position, VEC3_UP, 0, space->step_height, &ceiling);
        kerf_slide_along(space, vec3_add_scaled(from->position, VEC3_UP, ceiling.time), path, 1, &raised);
        kerf_stance stepped = {0};
        if (is_ahead(raised.position, slide->position, path))
            stepped = kerf_find_footing(space, raised.position, ceiling.time + depth);
        if (stepped.ground.neighbor && is_ahead(stepped.position, slide->position, path) &&
            stepped.ground.point.y - from->ground.point.y <= space->step_height + PROGRESS) {
            *slide = raised;
            return stepped;
        }
    }
    if (!from->ground.neighbor) return (kerf_stance){.position = slide->position};
    return kerf_find_footing(space, slide->position, depth + real_max(slide->position.y - from->position.y, 0));
}
