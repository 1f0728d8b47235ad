/* Commands: all that ever changes a world. The same ones serve in scripts, on the wire and in recordings. */
#ifndef KERF_SCENE_COMMAND_H
#define KERF_SCENE_COMMAND_H

#include "scene/batch.h"
#include "scene/body.h"
#include "scene/cuts.h"
#include "scene/joint.h"
#include "scene/players.h"
#include "scene/soft/soft_body.h"
#include "scene/weapons.h"

typedef enum kerf_command_type {
    KERF_COMMAND_SPAWN,
    KERF_COMMAND_REMOVE,
    KERF_COMMAND_SET,
    KERF_COMMAND_IMPULSE,
    KERF_COMMAND_CUT,
    KERF_COMMAND_CARVE,
    KERF_COMMAND_FIRE,
    KERF_COMMAND_EXPLODE,
    KERF_COMMAND_MOVE,
    KERF_COMMAND_DRIVE,
    KERF_COMMAND_SET_WIND,
    KERF_COMMAND_SET_TIME_SCALE,
    KERF_COMMAND_POSE,
    KERF_COMMAND_GRAB,
    KERF_COMMAND_RELEASE,
    KERF_COMMAND_BATCH,
    KERF_COMMAND_MESSAGE,
    KERF_COMMAND_JOIN,
    KERF_COMMAND_LEAVE,
    KERF_COMMAND_ADD_WEAPON
} kerf_command_type;

typedef struct kerf_posed_part_spec {
    kerf_target target;
    kerf_posed_part part;
} kerf_posed_part_spec;

typedef struct kerf_command {
    kerf_command_type type;
    const uint64_t *tick; /* or NULL */
    kerf_target target;
    union {
        struct {
            kerf_body_spec *body;
            const kerf_joint_spec *joint;
            kerf_soft_spec *soft_body;
        } spawn; /* one of the three */
        struct {
            kerf_body_change body;
            kerf_joint_controls joint;
            kerf_soft_controls soft;
        } set;
        struct {
            kerf_vec3 amount;
            const kerf_vec3 *point;
        } impulse;
        kerf_cut_spec cut;
        kerf_carve_spec carve;
        kerf_fire_spec fire;
        struct {
            const char *name;
            const kerf_weapon_spec *spec;
        } weapon;
        kerf_explode_spec explode;
        kerf_batch batch;
        struct {
            const char *data, *from;
        } message;
        kerf_passage passage; /* join and leave */
        kerf_move move;
        kerf_drive_input drive;
        kerf_vec3 wind;
        double time_scale;
        struct {
            kerf_pose_def def;
            const kerf_posed_part_spec *parts;
        } pose;
        struct {
            kerf_grab_def def;
            kerf_target holder;
            bool while_connected; /* for a room to heed */
        } grab;                   /* and release */
    };
} kerf_command;

extern const kerf_schema kerf_command_schema, kerf_posed_part_schema;

/* The key of the first change that is given, or NULL. */
const char *kerf_body_change_given(const kerf_body_change *change);

/* Does the work that needs no world, such as building a mesh, so that it need not be done in a tick. */
kerf_status kerf_command_prepare(kerf_command *command, const kerf_loader *loader, kerf_document *document,
                                 kerf_error *error);
/* Whether preparing it may take long. */
bool kerf_command_is_slow(const kerf_command *command);

/* Applies a prepared command, or changes nothing. `id` gets what it made, or 0. */
kerf_status kerf_command_apply(const kerf_command *command, kerf_world *world, kerf_id *id, kerf_error *error);

#endif
