/* A small world with a record of every kind in its save, and few fields at zero. The saves in saves/ are of it. */
#ifndef KERF_TESTS_KEEPSAKE_H
#define KERF_TESTS_KEEPSAKE_H

#include "support/full_world.h"

enum { KEEPSAKE_TICKS = 4 };

static inline void add_kept_bodies(kerf_world *world) {
    add_named(world, "floor", floor_def());
    add(world, fixed_at(ground_shape(2, 2, busy_bowl), 0, 0, -10));
    kerf_body_def crate = body_at(cube_shape(1), 0, 0.5, 0);
    crate.mass = 12;
    crate.data = "{\"loot\":3}";
    crate.material = (kerf_material){500, 0.5, 0.25, 2, "{\"color\":\"red\"}", 0.125, {1, 0, 0}, 0.5};
    crate.linear_damping = crate.angular_damping = crate.cut_margin = 0.25;
    crate.lock = KERF_LOCK_RY;
    kerf_id held = add_named(world, "crate", crate);
    add_named(world, "zone", sensor_at(cube_shape(2), 0, 1, 0));
    kerf_id door = add_named(world, "door", body_at(box_shape(1, 2, 0.125), 5.5, 2, 0));
    kerf_joint_def hinge = limited(joint_at(KERF_JOINT_HINGE, 0, door, vec3(5, 2, 0), vec3(0, 1, 0)), -1, 1.5);
    hinge.name = "hinge";
    hinge.motor = (kerf_motor){0.5, 1e4};
    hinge.spring = (kerf_spring){.stiffness = 1, .damping = 1, .target = 0.25, .max_force = 9};
    hinge.break_force = hinge.break_torque = 1e7;
    hinge.hardness = 3;
    hinge.cut_radius = 0.125;
    join(world, hinge);
    kerf_joint_def rod = joint_at(KERF_JOINT_DISTANCE, held, add(world, body_at(ball_shape(0.25), 0, 0.25, 3)),
                                  vec3(0, 0.25, 0), vec3(1, 0, 0));
    rod.anchor_b = vec3(0, 0.25, 3);
    rod.collide = true;
    rod.spring = (kerf_spring){.frequency = 2, .damping_ratio = 1};
    join(world, rod);
    kerf_joint_def wheel = joint_at(KERF_JOINT_WHEEL, 0, add(world, body_at(cylinder_shape(0.5, 0.25), 8, 2, 0)),
                                    vec3(8, 2, 0), vec3(0, 0, 1));
    wheel.steer = 0.25;
    join(world, wheel);
    kerf_body_def arm = cuttable(body_at(open_box_shape(0), -5, 2, 0));
    arm.motion = KERF_KINEMATIC;
    arm.anchors = &(kerf_vec3){0, 0.25, 0};
    arm.anchor_count = 1;
    kerf_id posed = add_named(world, "arm", arm);
    join_by_cone(world, posed, add(world, body_at(cube_shape(0.25), -5, 2.5, 0)), vec3(-5, 2.25, 0), 1, 0.5);
    slash(world, (kerf_cut_def){0}, vec3(-5, 2, 0), vec3(0, 1, 0), 1);
    kerf_pose_def pose = kerf_pose_def_default();
    pose.parts = &(kerf_posed_part){posed, {-5, 3, 0}, QUAT_IDENTITY};
    pose.part_count = 1;
    pose.ticks = 20;
    must(kerf_world_pose(world, &pose, NULL));
    kerf_material iron = {.density = 8000, .hardness = 1};
    kerf_part_def parts[] = {{.shape = csg_shape(KERF_CSG_UNION), .material = &iron},
                             {.shape = capsule_shape(0.25, 1), .position = {2, 0, 0}}};
    kerf_body_def barrel = body_at(compound_of(parts, 2), 12, 2, 0);
    barrel.hazards = &(kerf_hazard_def){"block", "fuel", true, {2, 10, {true, 3, 1, 2}}, 5};
    barrel.hazard_count = 1;
    add_named(world, "barrel", barrel);
}

static inline void add_kept_riders(kerf_world *world) {
    kerf_move move = {.velocity = {1, 0, 0}, .facing = {1, 0, 0}, .sequence = 7};
    kerf_body_def walker = body_at(capsule_shape(WALKER_RADIUS, WALKER_HEIGHT), -10, WALKER_CENTER, 5);
    kerf_character_def character = kerf_character_def_default();
    walker.character = &character;
    must(kerf_character_move(world, add_named(world, "walker", walker), &move, NULL));
    add_driving_car(world, vec3(30, 0, 30));
    drive(world, add_airplane(world, vec3(-30, 0, 30)),
          (kerf_drive_input){1, 0.125, 0.25, 0.125, 0.25, 0.5, -0.5, 0.75});
}

static inline void add_kept_soft_bodies(kerf_world *world) {
    kerf_soft_body_def flag = sheet_at(1, 3, vec3(0, 3, -5));
    flag.name = "flag";
    flag.data = "1";
    flag.pins = (uint32_t[]){0, 2};
    flag.pin_count = 2;
    flag.self_collision = true;
    flag.stretch = 500;
    flag.shear = 5;
    flag.tear_strain = 2;
    add_soft(world, flag);
    kerf_soft_body_def rope = rope_between(vec3(0, 1.25, 0), vec3(0, 1.25, -2), 4);
    rope.attachments =
        &(kerf_attachment_def){{.particles = &(uint32_t){0}, .particle_count = 1}, kerf_body_find(world, "crate")};
    rope.attachment_count = 1;
    slit_along(world, vec3(-0.5, 0, -1.25), vec3(0.5, 0, -1.25),
               (kerf_cut_def){.power = 1, .target = add_soft(world, rope)});
    kerf_soft_body_def jelly = jelly_at(cube_shape(0.5), 1, vec3(3, 0.3, -5));
    jelly.yield_strain = 0.125;
    add_soft(world, jelly);
    add_soft(world, balloon_at(cube_shape(0.5), 1, vec3(5, 0.3, -5)));
    add_soft(world, girder_at(1, 0.5, vec3(8, 0.125, -5)));
}

/* These leave projectiles in flight, a cloud, a charge, and a cut and a carve that wait. */
static inline void stir_keepsake(kerf_world *world) {
    for (int kind = 0; kind < SKIRMISH_WEAPONS; kind++) {
        kerf_weapon_def weapon = skirmish_weapon(kind, 2);
        must(kerf_weapon_add(world, &weapon, NULL));
        kerf_fire_def fire = {.weapon = weapon.name, .origin = {40, 5, -40}, .direction = &(kerf_vec3){0, 1, 0}};
        fire.shooter = kerf_body_find(world, "walker");
        fire.target = weapon.turn_rate > 0 ? kerf_body_find(world, "floor") : 0;
        must(kerf_world_fire(world, &fire, NULL, NULL));
    }
    must(kerf_world_explode(world, vec3(60, 1, -60), &(kerf_blast){2, 5, {.rises = true}}, NULL));
    run(world, KEEPSAKE_TICKS);
    kerf_fire_def shot = {.weapon = "laser", .origin = {12, 2, 5}, .direction = &(kerf_vec3){0, 0, -1}};
    must(kerf_world_fire(world, &shot, NULL, NULL));
    kerf_body_def beads = body_at(beads_shape(), 0, 60, 0);
    beads.collides_with = 0;
    kerf_cut_def cut = {.point = {0.875, 60, 0}, .normal = {1, 1, 0}, .power = 1, .push = 0.5, .width = 0.03125};
    cut.target = add_named(world, "beads", beads);
    must(kerf_world_cut(world, &cut, NULL));
    slash(world, (kerf_cut_def){.extend = 0.0625}, vec3(1.5, 60, -1), vec3(1, 0, 0), 0.25);
    burn(world, cube_shape(0.25), vec3(-1.5, 60, -1));
}

static inline kerf_world *keepsake_world(void) {
    kerf_world_def def = kerf_world_def_default();
    def.seed = 42;
    def.debris.lifetime = 100;
    def.air.wind = vec3(0.5, 0, 0);
    def.contact_threshold = 100;
    kerf_world *world = world_from(def);
    add_kept_bodies(world);
    add_kept_riders(world);
    add_kept_soft_bodies(world);
    stir_keepsake(world);
    return world;
}

#endif
