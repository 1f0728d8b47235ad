/* The busy world, and beside it each feature that it lacks: the scene of the golden hashes. It too is built with exact
 * arithmetic alone, and its commands follow from the tick. */
#ifndef KERF_TESTS_FULL_WORLD_H
#define KERF_TESTS_FULL_WORLD_H

#include "support/busy_world.h"

enum { FULL_SEED = 1, FULL_TICKS = 140, FULL_BEADS = 200 };

static inline kerf_id add_named(kerf_world *world, const char *name, kerf_body_def def) {
    def.name = name;
    return add(world, def);
}

static inline kerf_shape *csg_shape(kerf_csg_op op) {
    kerf_part_def a = {.shape = cube_shape(1), .rotation = QUAT_IDENTITY, .name = "block"};
    kerf_part_def b = {.shape = box_shape(0.5, 2, 0.5), .position = {0.125, 0, 0}, .rotation = {0.25, 0, 0.125, 1}};
    kerf_shape *shape = NULL;
    must(kerf_shape_csg(op, &a, &b, &shape, NULL));
    kerf_shape_release((kerf_shape *)a.shape);
    kerf_shape_release((kerf_shape *)b.shape);
    return shape;
}

/* A mesh with UVs, that has a hole to patch or is a sheet to thicken. */
static inline kerf_shape *open_box_shape(double thickness) {
    test_mesh mesh = test_mesh_box(vec3_splat(-0.25), vec3_splat(0.25));
    kerf_mesh_def def = test_mesh_def(&mesh);
    double *uvs = calloc(def.vertex_count, sizeof(double[2]));
    for (size_t i = 0; i < 2 * def.vertex_count; i++) uvs[i] = vec3_at(def.vertices[i / 2], (int)(i % 2));
    def.uvs = uvs;
    def.uvs_from_top = true;
    def.triangle_count -= 2;
    def.thickness = thickness;
    kerf_shape *shape = NULL;
    must(kerf_shape_mesh(&def, &shape, NULL));
    free(uvs);
    test_mesh_free(&mesh);
    return shape;
}

/* A bar, and a row of balls that count as so many triangles that a cut which nears them all must wait. */
static inline kerf_shape *beads_shape(void) {
    kerf_part_def parts[FULL_BEADS + 1] = {{.shape = box_shape(4, 0.125, 0.125), .position = {0, 0, -1}}};
    kerf_shape *bead = ball_shape(0.5);
    for (int i = 1; i <= FULL_BEADS; i++)
        parts[i] = (kerf_part_def){.shape = kerf_shape_retain(bead), .position = {0, 0, 0.5 * i - 1.25}};
    kerf_shape_release(bead);
    return compound_of(parts, FULL_BEADS + 1);
}

/* Around (70, 0, -70). */
static inline void add_full_shapes(kerf_world *world) {
    double heights[25];
    for (int i = 0; i < 25; i++) heights[i] = 0.25 + 0.125 * (i * 7 % 3);
    kerf_shape *field = NULL;
    must(kerf_shape_heightfield(&(kerf_heightfield_def){5, 5, heights, 10, 10, &(uint32_t){3}, 1}, &field, NULL));
    add(world, fixed_at(field, 70, 0, -70));
    add_named(world, "drilled", body_at(csg_shape(KERF_CSG_SUBTRACT), 68, 1.5, -70));
    add_named(world, "core", body_at(csg_shape(KERF_CSG_INTERSECT), 70, 1.5, -68));
    add_named(world, "spit", body_at(csg_shape(KERF_CSG_UNION), 72, 2, -70));
    add(world, body_at(open_box_shape(0), 70, 1, -72));
    add(world, body_at(open_box_shape(0.03125), 70, 1, -70));
    kerf_material steel = {.density = 8000, .friction = 0.25, .hardness = 5, .appearance = "{\"color\":\"grey\"}"};
    kerf_part_def parts[] = {{.shape = cube_shape(0.5), .name = "head", .material = &steel},
                             {.shape = box_shape(1, 0.125, 0.125), .position = {0.75, 0, 0}, .name = "handle"}};
    add_named(world, "hammer", body_at(compound_of(parts, 2), 68, 1, -68));
    kerf_body_def sign = cuttable(fixed_at(box_shape(0.5, 2, 0.125), 78, 3, -70));
    sign.anchors = &(kerf_vec3){0, 1, 0};
    sign.anchor_count = 1;
    sign.material.appearance = "{\"color\":\"red\"}";
    add_named(world, "sign", sign);
}

static inline void handle_full_shapes(kerf_world *world, uint64_t tick) {
    kerf_id drilled = kerf_body_find(world, "drilled"), core = kerf_body_find(world, "core");
    if (tick == 2) slash(world, (kerf_cut_def){0}, vec3(68, 1, -68), vec3(1, 0, 0), 1);
    if (tick == 4) slash(world, (kerf_cut_def){0}, vec3(78, 3, -70), vec3(0, 1, 0), 1);
    if (tick == 6)
        carve_as(world, (kerf_carve_def){.op = KERF_CSG_UNION, .target = drilled}, cube_shape(0.5),
                 vec3(68.5, 1.5, -70));
    if (tick == 8)
        carve_as(world, (kerf_carve_def){.op = KERF_CSG_INTERSECT, .target = core}, ball_shape(0.375),
                 vec3(70, 1.5, -68));
    const kerf_vec3 triangle[] = {{71, 0.5, -70}, {75, 0.5, -70}, {71, 6, -70}};
    if (tick == 10)
        must(kerf_world_cut(world, &(kerf_cut_def){.blade = triangle, .corner_count = 3, .power = 1, .width = 0.03125},
                            NULL));

    /* More crumbs than the debris may have. */
    if (tick == 12) {
        kerf_body_def sugar = body_at(box_shape(3, 0.0625, 0.0625), 90, 30, -90);
        sugar.collides_with = 0;
        add(world, sugar);
        for (int i = 1; i < 48; i++)
            slash(world, (kerf_cut_def){0}, vec3(88.5 + 0.0625 * i, 30, -90), vec3(1, 0, 0), 1);
    }

    /* Its cuts wait across the tick at which the golden test saves. */
    kerf_cut_def large = {.point = {0.875, 60, 0}, .normal = {1, 1, 0}, .power = 1, .width = 0.03125};
    if (tick == 119) {
        kerf_body_def beads = body_at(beads_shape(), 0, 60, 0);
        beads.collides_with = 0;
        beads.lock = KERF_LOCK_Y;
        large.target = add_named(world, "beads", beads);
        must(kerf_world_cut(world, &large, NULL));
    }
    if (tick == 119) burn(world, cube_shape(0.25), vec3(-1, 60, -1));
    for (kerf_id beads; tick == 132 && (beads = kerf_body_find(world, "beads"));)
        must(kerf_body_remove(world, beads, NULL));
}

/* Around (-70, 0, 70): an aircraft that takes off, a cart on wheel joints, and a character on a turntable. */
static inline void add_full_machines(kerf_world *world) {
    drive(world, add_airplane(world, vec3(-80, 0, 80)), (kerf_drive_input){.throttle = 1, .pitch = 0.25, .flaps = 0.5});
    kerf_id cart = add_named(world, "cart", body_at(box_shape(2, 0.25, 1), -70, 0.5, 60));
    for (int i = 0; i < 4; i++) {
        kerf_vec3 hub = {i % 2 ? -69.25 : -70.75, 0.25, i < 2 ? 59.25 : 60.75};
        kerf_joint_def axle = joint_at(KERF_JOINT_WHEEL, cart,
                                       add(world, body_at(ball_shape(0.25), hub.x, hub.y, hub.z)), hub, vec3(0, 0, 1));
        axle.name = i ? NULL : "axle";
        axle.spring = (kerf_spring){.stiffness = 5e4, .damping = 2e3, .max_force = 1e5};
        axle.motor = (kerf_motor){4, 200};
        axle.break_torque = 1e6;
        axle.collide = i == 3;
        join(world, limited(axle, -0.125, 0.125));
    }
    kerf_body_def turntable = body_at(cylinder_shape(2, 0.5), -60, 0.25, 70);
    turntable.motion = KERF_KINEMATIC;
    turntable.angular_velocity.y = 1;
    add(world, turntable);
    add_walker(world, -59, 0.5, 70);
    add(world, body_at(box_shape(2, 0.25, 2), -55, 0.125, 70));
    walk(world, add_walker(world, -55, 0.25, 70), 0.25, 0);
    kerf_body_def gate = body_at(box_shape(0.25, 4, 4), -62, 2, 70);
    gate.motion = KERF_KINEMATIC;
    gate.sensor = true;
    gate.velocity.x = 3;
    add(world, gate);
}

static inline void handle_full_machines(kerf_world *world, uint64_t tick) {
    kerf_id cart = kerf_body_find(world, "cart"), axle = kerf_joint_find(world, "axle");
    if (tick == 20) must(kerf_joint_set(world, axle, &(kerf_joint_change){.steer = &(double){0.25}}, NULL));
    if (tick == 25) must(kerf_body_grab(world, &(kerf_grab_def){.body = cart, .goal = {-70, 1, 60}}, NULL));
    if (tick == 35) must(kerf_body_release(world, cart, 0, NULL));
    if (tick == 45) must(kerf_world_set_wind(world, vec3(3, 0, 1), NULL));
    if (tick == 55) slash(world, (kerf_cut_def){0}, vec3(-84, 1, 78), vec3(1, 0, 0), 12);
    if (tick == 125) must(kerf_joint_remove(world, axle, NULL));
}

/* Around (40, 0, -80): what is blown up, shot at, and torn. */
static inline void add_full_soft_bodies(kerf_world *world) {
    const kerf_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0.25, 1}, {0.5, 0, 2}};
    kerf_soft_shape *patch = NULL;
    must(kerf_soft_shape_cloth(&(kerf_cloth_def){vertices, 5, (uint32_t[]){0, 2, 1, 1, 2, 3, 2, 4, 3}, 3,
                                                 (double[]){0, 0, 1, 0, 0, 1, 1, 1, 0.5, 2}},
                               &patch, NULL));
    add_soft(world, soft_def_of(patch, vec3(40, 1.25, -80)));
    kerf_soft_body_def folded = sheet_at(1, 6, vec3(40.5, 0.625, -79.5));
    folded.name = "folded";
    folded.data = "7";
    folded.rotation = (kerf_quat){0.625, 0, 0.0625, 0.75};
    folded.self_collision = true;
    add_soft(world, folded);

    kerf_soft_body_def frail[] = {
        rope_between(vec3(44, 2, -80), vec3(46, 2, -80), 6), jelly_at(cube_shape(0.5), 2, vec3(48, 2, -80)),
        balloon_at(ball_shape(0.375), 3, vec3(51, 2, -80)), girder_at(2, 0.02, vec3(54, 2, -80))};
    const char *const names[] = {"rope", "jelly", "balloon", "girder"};
    for (size_t i = 0; i < 4; i++) {
        frail[i].name = names[i];
        frail[i].tear_strain = i < 3 ? 0.25 : 0;
        frail[i].stretch = i % 2 ? 0 : 200;
        frail[i].pins = &(uint32_t){0};
        frail[i].pin_count = 1;
        add_soft(world, frail[i]);
    }
}

static inline void handle_full_soft_bodies(kerf_world *world, uint64_t tick) {
    const char *const names[] = {"rope", "jelly", "balloon", "girder"};
    kerf_selection first = {.particles = &(uint32_t){0}, .particle_count = 1};
    for (size_t i = 0; i < 4; i++) {
        kerf_soft_body_change yank = {.selection = &first, .velocity = &(kerf_vec3){tick == 22 ? -60 : 0, 0, 0}};
        if (tick == 22 || tick == 24) kerf_soft_body_set(world, kerf_soft_body_find(world, names[i]), &yank, NULL);
    }
    kerf_id folded = kerf_soft_body_find(world, "folded");
    if (tick == 5)
        must(kerf_soft_body_set(world, kerf_soft_body_find(world, "balloon"),
                                &(kerf_soft_body_change){.pressure = &(double){80}}, NULL));
    if (tick == 10) must(kerf_soft_body_impulse(world, folded, vec3(0, -0.5, 0.25), NULL, NULL));
    kerf_fire_def shot = kerf_fire_def_default();
    shot.weapon = tick % 2 ? "laser" : "rifle";
    shot.origin = vec3(tick < 16 ? 48 : 40.5, tick < 16 ? 1.75 : 0.25, -75);
    shot.direction = &(kerf_vec3){0, 0, -1};
    if (tick == 14 || tick == 15 || tick == 16) must(kerf_world_fire(world, &shot, NULL, NULL));
    if (tick == 80) must(kerf_world_explode(world, vec3(41, 0.25, -79), &(kerf_blast){3, 5, {.rises = true}}, NULL));
    if (tick == 130 && folded) must(kerf_soft_body_remove(world, folded, NULL));
}

/* More of the same would only cost an emulator time. */
static inline void thin_the_pile(kerf_world *world, kerf_id first, kerf_id end, kerf_id one_in) {
    kerf_body_state body;
    for (kerf_id id = first; id < end; id++)
        if (id % one_in && kerf_body_get(world, id, &body) && body.motion == KERF_DYNAMIC &&
            vec3_length(body.center) < 12)
            must(kerf_body_remove(world, id, NULL));
}

static inline kerf_world *full_world(kerf_execution execution) {
    kerf_world *world = busy_world(FULL_SEED, 4, execution);
    thin_the_pile(world, 3, 51, 3);
    add_full_shapes(world);
    add_full_machines(world);
    add_full_soft_bodies(world);
    return world;
}

static inline void full_step(kerf_world *world) {
    if (kerf_world_tick(world) == 74 || kerf_world_tick(world) == 110) thin_the_pile(world, 3, 2000, 3);
    handle_full_shapes(world, kerf_world_tick(world));
    handle_full_machines(world, kerf_world_tick(world));
    handle_full_soft_bodies(world, kerf_world_tick(world));
    busy_step(world, FULL_SEED);
}

/* The tick's hash and events, with what the three queries find in the pile. */
static inline uint64_t full_hash(const kerf_world *world) {
    kerf_shape *probe = cube_shape(0.5);
    kerf_query_filter all = kerf_ray_def_default().filter;
    kerf_vec3 from = {0.25, 8, 0.125}, down = {0.0625, -1, 0};
    kerf_query_hit hits[3] = {0};
    size_t count;
    must(kerf_world_raycast(world, &(kerf_ray_def){from, down, 20, all}, &hits[0], 1, &count, NULL));
    must(kerf_world_sweep(world, &(kerf_sweep_def){probe, from, QUAT_IDENTITY, down, 20, all}, &hits[1], 1, &count,
                          NULL));
    must(kerf_world_overlap(world, &(kerf_overlap_def){probe, {1, 0.25, 1}, QUAT_IDENTITY, all}, &hits[2], 1, &count,
                            NULL));
    kerf_shape_release(probe);
    uint64_t hash = busy_hash(world);
    for (size_t i = 0; i < 3; i++)
        hash = kerf_hash_vec3(kerf_hash_vec3(kerf_hash_u64(hash, hits[i].body), hits[i].point), hits[i].normal);
    return hash;
}

#endif
