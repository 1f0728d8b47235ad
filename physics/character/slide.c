/* Each surface that is met bounds the velocity by a plane. The nearest velocity within all of them is found exactly, by
 * adding the planes one at a time (Seidel, 1991), so that a corner stops the capsule dead and doesn't toss it about. */
#include "character/slide.h"

#define UPRIGHT 1e-6 /* a normal with a smaller y is a wall's */
/* A wedge that closes on the capsule would shoot it out. Past this many times the wedge's own speed, it crushes. */
#define SQUEEZE 4.0

typedef struct limits {
    kerf_plane planes[2 * KERF_MAX_BUMPS]; /* of velocities */
    size_t count;
} limits;

static void add_limit(limits *l, kerf_vec3 normal, const kerf_neighbor *neighbor) {
    l->planes[l->count++] = (kerf_plane){normal, vec3_dot(normal, neighbor->velocity)};
}

/* Moves a velocity along `way` until it lies in the plane. */
static kerf_vec3 onto(kerf_plane plane, kerf_vec3 velocity, kerf_vec3 way) {
    double rate = vec3_dot(plane.normal, way);
    return fabs(rate) > 1e-14 ? vec3_add_scaled(velocity, way, -plane_distance(plane, velocity) / rate) : velocity;
}

/* False if the planes leave no room. */
static bool keep_within(const limits *l, kerf_vec3 *velocity) {
    const kerf_plane *planes = l->planes;
    const kerf_vec3 wanted = *velocity;
    double fastest = 0;
    for (size_t i = 0; i < l->count; i++) fastest = real_max(fastest, planes[i].offset);
    double scale = vec3_length(wanted) + SQUEEZE * fastest, slack = 1e-9 * scale;
    for (size_t i = 0; i < l->count; i++) {
        if (plane_distance(planes[i], *velocity) >= -slack) continue;
        kerf_vec3 in_plane = *velocity = onto(planes[i], wanted, planes[i].normal);
        for (size_t j = 0; j < i; j++) {
            if (plane_distance(planes[j], *velocity) >= -slack) continue;
            *velocity = onto(planes[j], in_plane, vec3_reject(planes[j].normal, planes[i].normal));
            kerf_vec3 crease = vec3_cross(planes[i].normal, planes[j].normal);
            for (size_t k = 0; k < j; k++)
                if (plane_distance(planes[k], *velocity) < -slack) *velocity = onto(planes[k], *velocity, crease);
        }
    }
    for (size_t i = 0; i < l->count; i++)
        if (plane_distance(planes[i], *velocity) < -1000 * slack) return false;
    return vec3_length(*velocity) <= 1.001 * scale;
}

kerf_vec3 kerf_deflect(kerf_vec3 wanted, const kerf_bump *bumps, size_t count) {
    limits l = {.count = 0};
    for (size_t i = 0; i < count; i++)
        if (!bumps[i].neighbor->passed) add_limit(&l, bumps[i].normal, bumps[i].neighbor);
    return keep_within(&l, &wanted) ? wanted : VEC3_ZERO;
}

/* Walls come first, so that the ground lifts the capsule only for the way that it really goes. */
static bool steer(const kerf_space *space, const kerf_slide *slide, kerf_vec3 *velocity) {
    const kerf_bump *end = slide->bumps + slide->bump_count;
    limits l = {.count = 0};
    bool on_ground = false;
    for (const kerf_bump *bump = slide->bumps; bump < end; bump++) {
        if (bump->neighbor->passed) continue;
        if (kerf_is_walkable(space, bump->normal)) {
            on_ground = true;
            continue;
        }
        add_limit(&l, bump->normal, bump->neighbor);
        if (bump->normal.y > UPRIGHT) add_limit(&l, vec3_normalize(vec3_flat(bump->normal)), bump->neighbor);
    }
    if (!on_ground) return keep_within(&l, velocity);
    double fall = real_min(velocity->y, 0);
    velocity->y -= fall;
    if (!keep_within(&l, velocity)) return false;
    velocity->y += fall;
    for (const kerf_bump *bump = slide->bumps; bump < end; bump++) {
        if (bump->neighbor->passed || !kerf_is_walkable(space, bump->normal)) continue;
        add_limit(&l, bump->normal, bump->neighbor);
        if (plane_distance(l.planes[l.count - 1], *velocity) < 0)
            *velocity = onto(l.planes[l.count - 1], *velocity, VEC3_UP);
    }
    return keep_within(&l, velocity);
}

/* Lets through the neighbour that presses hardest. What stands still is never passed. */
static bool give_way(const kerf_slide *slide) {
    kerf_neighbor *crusher = NULL;
    double fastest = 0;
    for (const kerf_bump *bump = slide->bumps; bump < slide->bumps + slide->bump_count; bump++) {
        double speed = vec3_dot(bump->normal, bump->neighbor->velocity);
        if (bump->neighbor->passed || speed <= fastest) continue;
        fastest = speed;
        crusher = bump->neighbor;
    }
    if (crusher) crusher->passed = true;
    return crusher;
}

void kerf_slide_along(const kerf_space *space, kerf_vec3 from, kerf_vec3 velocity, double duration, kerf_slide *slide) {
    slide->position = from;
    slide->velocity = velocity;
    slide->bump_count = 0;
    for (double now = 0; slide->bump_count < KERF_MAX_BUMPS;) {
        kerf_bump *bump = &slide->bumps[slide->bump_count];
        bool met = kerf_space_cast(space, slide->position, slide->velocity, now, real_max(duration - now, 0), bump);
        slide->position = vec3_add_scaled(slide->position, slide->velocity, bump->time);
        if (!met) return;
        now += bump->time;
        slide->bump_count++;
        for (slide->velocity = velocity; !steer(space, slide, &slide->velocity); slide->velocity = velocity) {
            if (give_way(slide)) continue;
            slide->velocity = VEC3_ZERO;
            return;
        }
    }
}
