#include "ballistics/wounds.h"

#include "ballistics/soft_effects.h"
#include "base/memory.h"
#include "cuts/cuts.h"

/* In triangles under a plane, as cuts count their work. A wound that takes more is paid off over the next ticks. */
enum { WORK_PER_TICK = 16384, WORK_OF_A_WOUND = 1024, WORK_OF_A_PARTICLE = 4 };

#define GOLDEN_RATIO 1.618033988749895
#define ICOSAHEDRON_VOLUME 17.453559924999299 /* with corners at (0, ±1, ±φ) */

static double cube_root(double x) {
    double root = sqrt(sqrt(x));
    for (int round = 0; round < 24; round++) root = sqrt(sqrt(x * root));
    return root;
}

/* An icosahedron around the point that is hit, so half of it lies under a flat face. */
kerf_shape *kerf_wound_tool(const kerf_wound *wound) {
    double scale = real_min(cube_root(2 * wound->power * wound->volume / ICOSAHEDRON_VOLUME), KERF_MAX_SIZE / 4);
    if (wound->type != KERF_WOUND_CARVE || scale < KERF_MIN_SIZE) return NULL;
    kerf_vec3 corners[12];
    for (size_t i = 0; i < 4; i++) {
        double one = i & 1 ? scale : -scale, golden = GOLDEN_RATIO * (i & 2 ? scale : -scale);
        corners[3 * i] = vec3(0, one, golden);
        corners[3 * i + 1] = vec3(one, golden, 0);
        corners[3 * i + 2] = vec3(golden, 0, one);
    }
    kerf_shape *tool = NULL;
    kerf_shape_hull(corners, KERF_COUNT_OF(corners), &tool, NULL);
    return tool;
}

/* A soft body takes one at a time, since it doesn't hold still for those that wait. */
void kerf_note_wound(kerf_world *world, kerf_injury injury) {
    struct kerf_ballistics *ballistics = world->ballistics;
    if (ballistics->injuries.count == KERF_MAX_WAITING_WOUNDS) return;
    for (size_t i = kerf_soft_entity_with(world, injury.body) ? ballistics->injuries.count : 0; i--;)
        if (ballistics->injuries.items[i].body == injury.body) return;
    kerf_array_push(ballistics->injuries, injury);
}

void kerf_inherit_wounds(kerf_world *world, const kerf_succession *succession) {
    const kerf_body *bodies = world->dynamics.bodies.items, *parent = &bodies[succession->parent];
    for (size_t i = 0; i < world->ballistics->injuries.count && succession->piece_count; i++) {
        kerf_injury *injury = &world->ballistics->injuries.items[i];
        if (injury->body != parent->id) continue;
        kerf_vec3 point = pose_apply(kerf_body_pose(parent), injury->local);
        const kerf_body *heir = &bodies[kerf_succession_heir(world, succession, point)];
        injury->body = heir->id;
        injury->local = pose_unapply(kerf_body_pose(heir), point);
    }
}

static size_t count_caps(const kerf_shape *shape, uint64_t *triangles) {
    size_t caps = 0;
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        for (size_t i = 0; i < part->solid_count; i++) {
            const kerf_mesh *mesh = &part->solids[i]->mesh;
            for (size_t k = 0; k < mesh->triangle_count; k++) caps += mesh->faces[k] >= KERF_FIRST_CAP;
            *triangles += kerf_solid_triangle_count(part->solids[i]);
        }
    }
    return caps;
}

/* Each crater is turned its own way, so that those in one spot share no face. */
static kerf_quat turn_of(kerf_id projectile) {
    uint64_t bits = kerf_hash_u64(0, projectile);
    double parts[4];
    for (size_t k = 0; k < 4; k++) parts[k] = (uint16_t)(bits >> 16 * k) - 32767.5;
    return (kerf_quat){parts[0], parts[1], parts[2], parts[3]};
}

/* Returns its work. */
static uint64_t inflict(kerf_world *world, kerf_injury injury) {
    const kerf_weapon *weapon = world->ballistics->weapons.items[injury.weapon];
    kerf_soft_entity *soft = kerf_soft_entity_with(world, injury.body);
    if (soft) {
        uint64_t work = WORK_OF_A_WOUND + WORK_OF_A_PARTICLE * (uint64_t)soft->body.particles.count;
        kerf_soft_wound(world, soft, weapon, injury.local);
        return work;
    }
    uint32_t slot = kerf_directory_slot(&world->directory, injury.body);
    if (slot == KERF_NONE) return 0;
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    uint64_t triangles = 0;
    size_t caps = count_caps(body->shape, &triangles);
    if (weapon->def.wound.type == KERF_WOUND_SEVER) {
        kerf_sever_at(world, slot, injury.local, weapon->def.wound.power);
    } else if (caps > KERF_MAX_WOUND_TRIANGLES) {
        kerf_block_cut(world, injury.body, 0, "too_large");
        return triangles / 16;
    } else if (weapon->tool) {
        kerf_carve_def carve = kerf_carve_def_default();
        carve.shape = weapon->tool;
        carve.position = pose_apply(kerf_body_pose(body), injury.local);
        carve.rotation = turn_of(injury.projectile);
        carve.target = injury.body;
        carve.power = weapon->def.wound.power;
        kerf_world_carve(world, &carve, NULL);
    }
    return WORK_OF_A_WOUND + 2 * triangles;
}

/* The list is read in place, since a wound that parts a body changes those after it. */
void kerf_inflict_wounds(kerf_world *world) {
    struct kerf_ballistics *ballistics = world->ballistics;
    size_t done = 0;
    for (; done < ballistics->injuries.count && ballistics->wound_work < WORK_PER_TICK; done++)
        ballistics->wound_work += inflict(world, ballistics->injuries.items[done]);
    ballistics->wound_work = ballistics->wound_work > WORK_PER_TICK ? ballistics->wound_work - WORK_PER_TICK : 0;
    ballistics->injuries.count -= done;
    if (done)
        memmove(ballistics->injuries.items, ballistics->injuries.items + done,
                ballistics->injuries.count * sizeof(kerf_injury));
}
