/* A world with every feature in it, and commands to keep it busy. It is built with nothing but exact arithmetic, so it
 * is the same on every platform. */
#ifndef KERF_TESTS_BUSY_WORLD_H
#define KERF_TESTS_BUSY_WORLD_H

#include "support/busy_cuts.h"
#include "support/figures.h"
#include "support/machines.h"
#include "support/meshes.h"
#include "support/rough_art.h"
#include "support/skirmish.h"
#include "support/softs.h"
#include "support/walkers.h"

static inline double busy_bowl(double x, double z) { return (x * x + z * z) / 40; }

static inline void add_busy_pile(kerf_world *world, random_stream *random) {
    add(world, fixed_at(ground_shape(16, 12, busy_bowl), 0, 0.01, 0));
    for (int i = 0; i < 48; i++) {
        int layer = i / 16, row = i / 4 % 4;
        kerf_body_def def = body_at(any_shape(random, 0.5), 1.2 * (i % 4) - 2, 1.5 + 1.2 * layer, 1.2 * row - 2);
        def.rotation = random_rotation(random);
        def.material.restitution = i % 5 ? 0 : 0.6;
        def.material.density = i % 7 ? 1000 : 60000;
        def.material.rolling_resistance = i % 4 ? 0 : 0.05;
        def.lock = i % 11 ? 0 : KERF_LOCK_Z | KERF_LOCK_RX | KERF_LOCK_RY;
        def.angular_damping = i % 3;
        add(world, def);
    }
    kerf_body_def ring = body_at(test_mesh_shape(test_mesh_torus(0.8, 0.25, 12, 6)), 0, 6, 0);
    ring.name = "ring";
    ring.data = "{\"team\":2}";
    add(world, ring);
    add(world, body_at(rough_art_shape(), -0.5, 7, -0.5));
}

/* An island large enough for threads to share, and one with more contacts on a body than there are colours. */
static inline void add_busy_stacks(kerf_world *world, int wall_base) {
    kerf_shape *cube = cube_shape(0.5);
    for (int row = 0; row < wall_base; row++)
        for (int i = 0; i < wall_base - row; i++)
            add(world, body_at(kerf_shape_retain(cube), 0.5 * i + 0.25 * row - 10, 0.25 + 0.5 * row, 30));
    add(world, body_at(box_shape(7, 0.2, 7), 30, 0.1, 0));
    for (int x = -4; x <= 4; x++)
        for (int z = -4; z <= 4; z++) add(world, body_at(kerf_shape_retain(cube), 30 + 0.7 * x, 0.46, 0.7 * z));
    kerf_shape_release(cube);
}

/* A ragdoll, and a chain with every kind of joint in it that hangs from a hit box. */
static inline void add_busy_joints(kerf_world *world) {
    add_ragdoll(world, vec3(0.3, 5, 1));
    kerf_body_def hook = body_at(ball_shape(0.1), 0, 6, -3);
    hook.motion = KERF_KINEMATIC;
    hook.name = "hook";
    kerf_id above = add(world, hook);
    for (int i = 0; i < 12; i++) {
        kerf_id link = add(world, body_at(box_shape(0.3, 0.1, 0.1), 0.4 * (i + 1), 6, -3));
        kerf_joint_def def =
            joint_at((kerf_joint_type)(i % 6), above, link, vec3(0.4 * i + 0.2, 6, -3), vec3(0.2, 0.1, 1));
        def.anchor_b = vec3(0.4 * i + 0.3, 6, -3);
        def.break_force = i == 8 ? 150 : 0;
        if (def.type != KERF_JOINT_FIXED && i < 6) def.spring = (kerf_spring){.frequency = 3, .damping_ratio = 0.5};
        if (def.type == KERF_JOINT_HINGE) def.motor = (kerf_motor){1, 5};
        join(world, def.type == KERF_JOINT_SLIDER ? limited(def, -0.1, 0.1) : def);
        above = link;
    }
}

static inline void handle_busy_joints(kerf_world *world, uint64_t tick, kerf_id target, kerf_vec3 point) {
    kerf_posed_part hook = {kerf_body_find(world, "hook"), vec3_add(point, vec3(0, 6, -3)), {0.1 * point.x, 0.2, 0, 1}};
    kerf_pose_def pose = kerf_pose_def_default();
    pose.parts = &hook;
    pose.part_count = 1;
    pose.ticks = 15;
    if (tick % 20 == 5) kerf_world_pose(world, &pose, NULL);
    if (tick == 130) kerf_body_set(world, hook.body, &(kerf_body_change){.motion = &(kerf_motion){KERF_DYNAMIC}}, NULL);
    if (tick % 29 == 2) kerf_body_grab(world, &(kerf_grab_def){.body = target, .goal = {point.x, 2, point.z}}, NULL);
}

static inline kerf_world *busy_world(uint64_t seed, int wall_base, kerf_execution execution) {
    random_stream random = {.seed = seed};
    kerf_world_def def = kerf_world_def_default();
    def.debris = (kerf_debris){.min_volume = 1e-4, .lifetime = 1.5, .max_count = 40};
    def.contact_threshold = 50;
    kerf_world *world = NULL;
    must(kerf_world_create(&def, execution, &world, NULL));
    add(world, floor_def());
    add_busy_pile(world, &random);
    add_busy_stacks(world, wall_base);
    add_busy_joints(world);
    add_busy_cuts(world, vec3(-60, 0, -60));
    add_walker_course(world, vec3(-40, 3, 0));
    add_driving_car(world, vec3(-40, 0, 40));
    add_glider(world, vec3(60, 20, 60));

    kerf_body_def paddle = body_at(box_shape(5, 0.6, 0.2), 0, 0.6, 0),
                  pillar = fixed_at(cylinder_shape(0.4, 4), 0, 2, -12);
    paddle.motion = KERF_KINEMATIC;
    paddle.angular_velocity.y = 1.5;
    pillar.cuttable = KERF_CUTTABLE_ALWAYS;
    add(world, paddle);
    add(world, pillar);
    add_skirmish(world, 90);
    add_busy_soft_bodies(world);
    kerf_world_forget_events(world);
    return world;
}

/* Applies this tick's commands, which follow from the seed and the tick alone, and steps. Some are refused. */
static inline void busy_step(kerf_world *world, uint64_t seed) {
    uint64_t tick = kerf_world_tick(world);
    random_stream random = {.seed = kerf_hash_u64(seed, tick)};
    kerf_id target = 3 + random_below(&random, 48);
    kerf_vec3 point = random_vector(&random, -1, 1), direction = random_direction(&random);
    kerf_cut_def cut = kerf_cut_def_default();
    cut.point = vec3(point.x, 1 + 0.3 * point.y, point.z);
    cut.normal = direction;
    cut.push = 0.2;
    if (tick % 40 == 25) must(kerf_world_cut(world, &cut, NULL));
    if (tick == 50)
        must(kerf_world_cut(
            world,
            &(kerf_cut_def){
                .point = {0, 6, 0}, .normal = {1, 0, 0}, .target = kerf_body_find(world, "ring"), .power = 1},
            NULL));
    if (tick % 13 == 3) kerf_body_impulse(world, target, vec3_scale(direction, 300), &point, NULL);
    if (tick % 31 == 7)
        kerf_body_set(world, target, &(kerf_body_change){.position = &(kerf_vec3){point.x, 4, point.z}}, NULL);
    if (tick % 47 == 11) kerf_body_remove(world, target, NULL);
    if (tick % 17 == 9) {
        kerf_body_def shot = body_at(any_shape(&random, 0.15), (tick % 2 ? 0 : 30) + point.x, 7, point.z);
        shot.velocity = vec3_add_scaled(vec3(0, -150, 0), direction, 20);
        shot.material.restitution = 0.3;
        add(world, shot);
    }
    handle_busy_joints(world, tick, target, point);
    fire_in_skirmish(world, &random, target);
    handle_busy_cuts(world, tick, vec3(-60, 0, -60));
    handle_busy_soft_bodies(world, tick);
    kerf_world_step(world);
}

/* The tick's hash, with its events. */
static inline uint64_t busy_hash(const kerf_world *world) {
    uint64_t hash = kerf_world_hash(world);
    for (size_t i = 0; i < kerf_event_count(world); i++) {
        kerf_event event = kerf_event_at(world, i);
        hash = kerf_hash_u64(kerf_hash_u64(kerf_hash_u64(hash, event.type), event.body), event.other);
        hash = kerf_hash_f64(kerf_hash_vec3(hash, event.point), event.impulse);
    }
    return hash;
}

#endif
