/* The world's side of joints: their ids and names, and their comings and goings. */
#ifndef KERF_JOINTS_JOINTS_H
#define KERF_JOINTS_JOINTS_H

#include "world/world.h"

struct kerf_joints {
    kerf_directory directory;
};

extern const kerf_extension kerf_joint_extension;

/* Removes the joints that bore more than their strength in this tick. */
void kerf_break_joints(kerf_world *world);

/* The end for an anchor and a frame that are given in the world. */
kerf_joint_end kerf_joint_end_at(const kerf_world *world, uint32_t slot, kerf_pose place);
/* The way back. */
kerf_pose kerf_joint_end_place(const kerf_world *world, const kerf_joint_end *end);

/* Takes over a joint that has its id, and its name. */
void kerf_joint_install(kerf_world *world, kerf_joint *joint);
/* Raises KERF_EVENT_REMOVED, unless the reason is NULL. */
void kerf_joint_drop(kerf_world *world, uint32_t index, const char *reason);
/* Raises KERF_EVENT_JOINT_BROKEN. */
void kerf_joint_break(kerf_world *world, uint32_t index, const char *reason);

kerf_status kerf_joints_check_room(const kerf_world *world, kerf_error *error);
/* All but the bodies and the name. */
kerf_status kerf_joint_check(const kerf_joint *joint, kerf_error *error);

void kerf_joints_write(const kerf_world *world, kerf_bytes *out);
void kerf_joints_read(kerf_world *world, kerf_reader *in);

#endif
