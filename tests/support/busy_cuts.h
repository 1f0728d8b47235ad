/* The busy world's blades, carves, hazards, figures and slow motion. */
#ifndef KERF_TESTS_BUSY_CUTS_H
#define KERF_TESTS_BUSY_CUTS_H

#include "support/figures.h"
#include "support/strokes.h"

/* A wall, a tumbling ship with a fuel line, and a posed arm. */
static inline void add_busy_cuts(kerf_world *world, kerf_vec3 at) {
    add(world, cuttable(fixed_at(box_shape(2, 2, 0.25), at.x, at.y + 1, at.z)));
    kerf_part_def parts[] = {{.shape = box_shape(2, 0.5, 0.5), .name = "hull"},
                             {.shape = box_shape(1, 0.125, 0.125), .position = {0.5, 0.3125, 0}, .name = "line"}};
    kerf_body_def ship = body_at(compound_of(parts, 2), at.x + 4, at.y + 6, at.z);
    ship.angular_velocity = vec3(0.25, 0.5, 0.125);
    ship.hazards = &(kerf_hazard_def){.part = "line", .kind = "fuel"};
    ship.hazard_count = 1;
    ship.cut_margin = 0.125;
    add(world, ship);
    kerf_id above = 0;
    for (int i = 0; i < 3; i++) {
        kerf_body_def bone = body_at(box_shape(0.25, 0.5, 0.25), at.x - 4, at.y + 3 - 0.5 * i, at.z);
        bone.motion = KERF_KINEMATIC;
        bone.name = i == 1 ? "busy_arm" : NULL;
        kerf_id id = add(world, cuttable(bone));
        kerf_joint_def joint =
            joint_at(KERF_JOINT_BALL, above, id, vec3_add(bone.position, vec3(0, 0.25, 0)), vec3(1, 0, 0));
        joint.hardness = 1;
        if (above) join(world, joint);
        above = id;
    }
}

static inline void handle_busy_cuts(kerf_world *world, uint64_t tick, kerf_vec3 at) {
    if (tick == 12) burn(world, cube_shape(0.5), vec3_add(at, vec3(0.5, 1, 0)));
    if (tick == 14) slash(world, (kerf_cut_def){.width = 0.0625}, vec3_add(at, vec3(0, 1.5, 0)), vec3(0, 1, 0), 3);
    if (tick == 30)
        slash(world, (kerf_cut_def){.push = 0.5, .extend = 0.25, .seen_tick = &(uint64_t){2}},
              vec3_add(at, vec3(4.5, 6, 0)), vec3(1, 0, 0), 0.5);
    if (tick == 40) slash(world, (kerf_cut_def){0}, vec3_add(at, vec3(-4, 2.25, 0)), vec3(0, 1, 0), 1);
    if (tick == 60) slash(world, (kerf_cut_def){0}, vec3_add(at, vec3(-4, 2.5, 0)), vec3(0, 1, 0), 1);
    if (tick == 95 || tick == 105) must(kerf_world_set_time_scale(world, tick == 95 ? 0.25 : 1, NULL));
}

#endif
