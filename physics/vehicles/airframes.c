/* The world's airframes: their life, their part in a step, and what callers can read of them. */
#include "base/error.h"
#include "base/memory.h"
#include "math/float_mode.h"
#include "soft/solver/solver.h"
#include "vehicles/airframe.h"
#include "vehicles/riders.h"
#include "vehicles/ties.h"
#include "vehicles/vehicles.h"

#define DRIFTING 1e-4 /* m/s downwind: a body that the wind moves this fast stays awake, to gather speed */

struct kerf_airframes {
    kerf_riders frames;
};

static void start(kerf_world *world) { world->airframes = KERF_NEW(struct kerf_airframes, 1); }

static void stop(kerf_world *world) {
    kerf_riders_free(&world->airframes->frames);
    free(world->airframes);
}

static kerf_status check_def(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    if (def->motion == KERF_STATIC) return kerf_fail(error, KERF_INVALID, "", "a static body feels no air");
    kerf_id pilot = def->aero->controlled_by;
    if (pilot && kerf_directory_slot(&world->directory, pilot) == KERF_NONE)
        return kerf_fail(error, KERF_NOT_FOUND, "controlled_by", "there is no body %llu", (unsigned long long)pilot);
    return kerf_aero_check(def->aero, error);
}

static kerf_status check(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    kerf_status status = def->aero ? check_def(world, def, error) : KERF_OK;
    if (status != KERF_OK) kerf_error_within(error, "aero");
    return status;
}

static void attach(kerf_world *world, uint32_t slot, const kerf_body_def *def) {
    if (!def->aero) return;
    kerf_riders_add(&world->airframes->frames, world, slot, kerf_airframe_make(def->aero, kerf_body_in(world, slot)));
    if (def->aero->controlled_by)
        kerf_controls_fit(world, kerf_directory_slot(&world->directory, def->aero->controlled_by));
}

/* An area that was given shrinks as the shape's own does. */
static kerf_airframe *share_of(const kerf_world *world, const kerf_succession *succession, const kerf_airframe *whole,
                               uint32_t piece) {
    kerf_airframe *frame = kerf_airframe_allocate(kerf_body_in(world, piece), whole->wing_count, whole->thruster_count);
    frame->drag = whole->drag;
    frame->area = whole->area * vec3_length(frame->outline) / vec3_length(whole->outline);
    frame->controlled_by = whole->controlled_by;
    kerf_fields_settle(kerf_airframe_fields, frame);
    for (size_t i = 0; i < whole->wing_count; i++) {
        kerf_wing wing = whole->wings[i];
        if (kerf_piece_takes(world, succession, piece, &wing.def.position)) frame->wings[frame->wing_count++] = wing;
    }
    for (size_t i = 0; i < whole->thruster_count; i++) {
        kerf_thruster_def thruster = whole->thrusters[i];
        if (kerf_piece_takes(world, succession, piece, &thruster.position))
            frame->thrusters[frame->thruster_count++] = thruster;
    }
    return frame;
}

static void inherit(kerf_world *world, const kerf_succession *succession) {
    kerf_riders *frames = &world->airframes->frames;
    kerf_id parent = kerf_body_in(world, succession->parent)->id;
    if (!succession->piece_count || !kerf_body_controls(world, parent, &(kerf_drive_input){0})) return;
    kerf_id heir = kerf_body_in(world, kerf_largest_piece(world, succession))->id;
    KERF_EACH_RIDER (rider, *frames) {
        kerf_airframe *follower = rider->item;
        if (follower->controlled_by == parent) follower->controlled_by = heir;
    }
    const kerf_airframe *whole = kerf_riders_find(frames, parent);
    for (size_t i = 0; whole && i < succession->piece_count; i++) {
        uint32_t piece = succession->pieces[i];
        kerf_riders_add(frames, world, piece, share_of(world, succession, whole, piece));
        kerf_controls_fit(world, piece);
    }
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_riders_remove(&world->airframes->frames, kerf_body_in(world, slot)->id);
}

static void reshape(kerf_world *world, const kerf_succession *succession) {
    kerf_riders *frames = &world->airframes->frames;
    const kerf_airframe *whole = kerf_riders_find(frames, kerf_body_in(world, succession->parent)->id);
    if (!whole) return;
    kerf_airframe *frame = share_of(world, succession, whole, succession->parent);
    forget(world, succession->parent);
    kerf_riders_add(frames, world, succession->parent, frame);
}

enum { SAVED_WING = 64, SAVED_THRUSTER = 65, SAVED_WING_INDEX = 64 };

static void write_frame(const void *item, kerf_bytes *out) {
    const kerf_airframe *frame = item;
    for (size_t i = 0; i < frame->wing_count; i++) {
        KERF_WRITE_RECORD (out, SAVED_WING) {
            kerf_fields_write(kerf_wing_fields, &frame->wings[i].def, out);
            kerf_integer_write(out, SAVED_WING_INDEX, frame->wings[i].index);
        }
    }
    for (size_t i = 0; i < frame->thruster_count; i++)
        kerf_table_write(out, SAVED_THRUSTER, kerf_thruster_fields, &frame->thrusters[i]);
    kerf_fields_write(kerf_airframe_fields, frame, out);
}

static void *read_frame(const kerf_body *body, kerf_reader *in) {
    kerf_wing wings[KERF_MAX_WINGS];
    size_t wing_count = 0;
    kerf_read_expect(in, kerf_records_ahead(in, SAVED_WING) <= KERF_MAX_WINGS);
    KERF_READ_EACH (in, SAVED_WING) {
        kerf_fields_read(kerf_wing_fields, &wings[wing_count].def, in);
        wings[wing_count++].index = (uint32_t)kerf_integer_read(in, SAVED_WING_INDEX);
    }
    uint32_t thrusters = kerf_records_ahead(in, SAVED_THRUSTER);
    kerf_airframe *frame =
        kerf_airframe_allocate(body, wing_count, kerf_read_expect(in, thrusters <= KERF_MAX_THRUSTERS) ? thrusters : 0);
    for (; frame->wing_count < wing_count; frame->wing_count++)
        frame->wings[frame->wing_count] = wings[frame->wing_count];
    KERF_READ_EACH (in, SAVED_THRUSTER)
        kerf_fields_read(kerf_thruster_fields, &frame->thrusters[frame->thruster_count++], in);
    kerf_fields_read(kerf_airframe_fields, frame, in);
    return frame;
}

static uint64_t hash_frame(const void *frame, uint64_t hash) {
    return kerf_fields_hash(kerf_airframe_fields, frame, hash);
}

static void write_all(const kerf_world *world, kerf_bytes *out) {
    kerf_riders_write(&world->airframes->frames, KERF_SAVED_AIRFRAME, write_frame, out);
}

static void read_all(kerf_world *world, kerf_reader *in) {
    kerf_riders_read(&world->airframes->frames, world, KERF_SAVED_AIRFRAME, read_frame, in);
}

static uint64_t hash_all(const kerf_world *world) { return kerf_riders_hash(&world->airframes->frames, hash_frame); }

static void *copy_frame(void *block, const void *item) {
    const kerf_airframe *frame = item;
    size_t wing_bytes = frame->wing_count * sizeof *frame->wings,
           thruster_bytes = frame->thruster_count * sizeof *frame->thrusters;
    kerf_airframe *copy = kerf_reallocate(block, 1, sizeof *frame + wing_bytes + thruster_bytes);
    *copy = *frame;
    copy->wings = memcpy(copy + 1, frame->wings, wing_bytes);
    copy->thrusters = memcpy(copy->wings + frame->wing_count, frame->thrusters, thruster_bytes);
    return copy;
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_riders_copy(&to->airframes->frames, &from->airframes->frames, copy_frame);
}

const kerf_extension kerf_airframes_extension = {.start = start,
                                                 .stop = stop,
                                                 .copy = copy,
                                                 .check = check,
                                                 .attach = attach,
                                                 .inherit = inherit,
                                                 .reshape = reshape,
                                                 .forget = forget,
                                                 .write = write_all,
                                                 .read = read_all,
                                                 .hash = hash_all};

/* ---- The step ---- */

static kerf_drive_input input_for(const kerf_world *world, uint32_t slot, const kerf_airframe *frame) {
    if (!frame->wing_count && !frame->thruster_count) return (kerf_drive_input){0};
    if (!frame->controlled_by) return kerf_controls_of(world, kerf_body_in(world, slot)->id);
    uint32_t pilot = kerf_directory_slot(&world->directory, frame->controlled_by);
    if (pilot == KERF_NONE || !kerf_joints_connect(world, slot, pilot)) return (kerf_drive_input){0};
    return kerf_controls_of(world, frame->controlled_by);
}

static bool is_under_way(const kerf_airframe *frame) {
    for (size_t i = 0; i < frame->thruster_count; i++)
        if (kerf_thruster_force(&frame->thrusters[i], &frame->input, frame->air, VEC3_ZERO) != 0) return true;
    kerf_vec3 wind = frame->air->wind;
    return frame->air->density > 0 && vec3_dot(vec3_widen(frame->body->velocity), wind) > DRIFTING * vec3_length(wind);
}

/* Sleepers are listed too, since wheels may yet wake them. */
void kerf_prepare_airframes(kerf_world *world) {
    KERF_EACH_RIDER (rider, world->airframes->frames) {
        kerf_airframe *frame = rider->item;
        frame->body = kerf_body_in(world, rider->slot);
        if (frame->body->motion != KERF_DYNAMIC) continue;
        frame->air = &world->dynamics.settings.air;
        frame->input = input_for(world, rider->slot, frame);
        if (is_under_way(frame)) kerf_keep_awake(world, rider->slot);
        kerf_array_push(world->dynamics.drivers,
                        (kerf_driver){.slot = rider->slot, .drive = kerf_airframe_drive, .context = frame});
    }
}

KERF_IN_FLOAT_MODE static kerf_status set_wind(kerf_world *world, kerf_vec3 wind, kerf_error *error) {
    KERF_TRY(kerf_check_vector(wind, KERF_MAX_SPEED, "wind", error));
    kerf_air *air = &world->dynamics.settings.air;
    if (vec3_is_zero(vec3_sub(wind, air->wind))) return KERF_OK;
    air->wind = wind;
    kerf_soft_feel_wind(world);
    KERF_EACH_RIDER (rider, world->airframes->frames)
        if (kerf_body_in(world, rider->slot)->motion == KERF_DYNAMIC) kerf_keep_awake(world, rider->slot);
    return KERF_OK;
}

kerf_status kerf_world_set_wind(kerf_world *world, kerf_vec3 wind, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, set_wind(world, wind, error));
}

/* ---- State ---- */

/* Of a point of the body, through the air and in the body's frame. */
static kerf_vec3 flow_at(const kerf_body *body, const kerf_air *air, kerf_vec3 point) {
    kerf_vec3 arm = quat_rotate(body->rotation, vec3_sub(point, body->local_center));
    kerf_vec3 velocity = vec3_add(vec3_widen(body->velocity), vec3_cross(vec3_widen(body->spin), arm));
    return quat_unrotate(body->rotation, vec3_sub(velocity, air->wind));
}

KERF_IN_FLOAT_MODE static bool get_aero(const kerf_world *world, kerf_id id, kerf_aero_state *state) {
    const kerf_airframe *frame = kerf_riders_find(&world->airframes->frames, id);
    if (!frame) return false;
    uint32_t slot = kerf_directory_slot(&world->directory, id);
    const kerf_body *body = kerf_body_in(world, slot);
    const kerf_air *air = &world->dynamics.settings.air;
    kerf_drive_input input = input_for(world, slot, frame);
    *state = (kerf_aero_state){.wing_count = frame->wing_count,
                               .thruster_count = frame->thruster_count,
                               .air_velocity = vec3_sub(vec3_widen(body->velocity), air->wind)};
    for (const kerf_thruster_def *each = frame->thrusters; each < frame->thrusters + frame->thruster_count; each++)
        state->thrust += fabs(kerf_thruster_force(each, &input, air, flow_at(body, air, each->position)));
    return true;
}

bool kerf_aero_get(const kerf_world *world, kerf_id id, kerf_aero_state *state) {
    KERF_RETURN_IN_FLOAT_MODE(bool, get_aero(world, id, state));
}

KERF_IN_FLOAT_MODE static bool get_wing(const kerf_world *world, kerf_id id, size_t index, kerf_wing_state *state) {
    const kerf_airframe *frame = kerf_riders_find(&world->airframes->frames, id);
    if (!frame || index >= frame->wing_count) return false;
    uint32_t slot = kerf_directory_slot(&world->directory, id);
    const kerf_wing_def *wing = &frame->wings[index].def;
    const kerf_air *air = &world->dynamics.settings.air;
    kerf_drive_input input = input_for(world, slot, frame);
    kerf_vec3 flow = flow_at(kerf_body_in(world, slot), air, wing->position);
    double deflection = kerf_control_sum(&wing->controls, &input);
    kerf_airfoil foil = kerf_airfoil_meet(wing, deflection, flow);
    kerf_vec3 force = vec3_scale(foil.force, 0.5 * air->density * wing->span * wing->chord);
    kerf_vec3 lifting = vec3_normalize(vec3_cross(vec3_cross(wing->forward, wing->up), flow));
    *state = (kerf_wing_state){.index = frame->wings[index].index,
                               .angle_of_attack = foil.angle_of_attack,
                               .deflection = deflection,
                               .lift = vec3_dot(force, lifting),
                               .drag = -vec3_dot(force, vec3_normalize(flow)),
                               .stalled = fabs(foil.angle_of_attack) > wing->stall_angle};
    return true;
}

bool kerf_wing_get(const kerf_world *world, kerf_id id, size_t wing, kerf_wing_state *state) {
    KERF_RETURN_IN_FLOAT_MODE(bool, get_wing(world, id, wing, state));
}
