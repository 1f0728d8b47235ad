/* The world's wheeled vehicles: their life, their part in a step, and what callers can read of them. */
#include "vehicles/vehicles.h"

#include "base/error.h"
#include "base/memory.h"
#include "kerf/aero.h"
#include "math/angles.h"
#include "math/float_mode.h"
#include "vehicles/riders.h"
#include "vehicles/vehicle.h"

struct kerf_vehicles {
    kerf_riders all;
};

static void start(kerf_world *world) { world->vehicles = KERF_NEW(struct kerf_vehicles, 1); }

static void stop(kerf_world *world) {
    kerf_riders_free(&world->vehicles->all);
    free(world->vehicles);
}

static kerf_status check(const kerf_world *world, const kerf_body_def *def, kerf_error *error) {
    (void)world;
    if (!def->vehicle) return KERF_OK;
    if (def->motion == KERF_STATIC || def->sensor || def->character)
        return kerf_fail(error, KERF_INVALID, "vehicle", "a static body, a sensor or a character can't have wheels");
    kerf_status status = kerf_vehicle_check(def->vehicle, error);
    if (status != KERF_OK) kerf_error_within(error, "vehicle");
    return status;
}

static bool is_aircraft(const kerf_aero_def *aero) {
    for (size_t i = 0; aero && i < aero->wing_count; i++)
        if (aero->wings[i].controls.pitch != 0) return true;
    return aero && aero->thruster_count;
}

static void attach(kerf_world *world, uint32_t slot, const kerf_body_def *def) {
    if (!def->vehicle) return;
    kerf_vehicle *vehicle = kerf_vehicle_make(def->vehicle, kerf_body_in(world, slot), is_aircraft(def->aero));
    kerf_riders_add(&world->vehicles->all, world, slot, vehicle);
}

/* The largest piece has the engine. */
static kerf_vehicle *share_of(const kerf_world *world, const kerf_succession *succession, const kerf_vehicle *whole,
                              uint32_t piece) {
    kerf_vehicle *vehicle = kerf_vehicle_allocate(whole->wheel_count), room = *vehicle;
    *vehicle = *whole;
    vehicle->wheels = room.wheels;
    vehicle->grounds = room.grounds;
    vehicle->wheel_count = 0;
    bool has_engine = piece == kerf_largest_piece(world, succession);
    KERF_EACH_WHEEL (original, whole) {
        kerf_wheel wheel = *original;
        if (!has_engine) wheel.drive_share = 0;
        if (kerf_piece_takes(world, succession, piece, &wheel.def.position))
            vehicle->wheels[vehicle->wheel_count++] = wheel;
    }
    return vehicle;
}

static void inherit(kerf_world *world, const kerf_succession *succession) {
    const kerf_vehicle *whole = kerf_riders_find(&world->vehicles->all, kerf_body_in(world, succession->parent)->id);
    for (size_t i = 0; whole && i < succession->piece_count; i++) {
        kerf_vehicle *vehicle = share_of(world, succession, whole, succession->pieces[i]);
        if (vehicle->wheel_count) {
            kerf_riders_add(&world->vehicles->all, world, succession->pieces[i], vehicle);
            kerf_controls_fit(world, succession->pieces[i]);
        } else {
            free(vehicle);
        }
    }
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_riders_remove(&world->vehicles->all, kerf_body_in(world, slot)->id);
}

static void reshape(kerf_world *world, const kerf_succession *succession) {
    const kerf_vehicle *whole = kerf_riders_find(&world->vehicles->all, kerf_body_in(world, succession->parent)->id);
    if (!whole) return;
    kerf_vehicle *vehicle = share_of(world, succession, whole, succession->parent);
    forget(world, succession->parent);
    if (vehicle->wheel_count)
        kerf_riders_add(&world->vehicles->all, world, succession->parent, vehicle);
    else
        free(vehicle);
}

enum { SAVED_WHEEL = 64, SAVED_GEARS = 65 };

static void write_vehicle(const void *item, kerf_bytes *out) {
    const kerf_vehicle *vehicle = item;
    KERF_EACH_WHEEL (wheel, vehicle) {
        KERF_WRITE_RECORD (out, SAVED_WHEEL) {
            kerf_fields_write(kerf_wheel_def_fields, &wheel->def, out);
            kerf_fields_write(kerf_wheel_layout_fields, wheel, out);
            kerf_fields_write(kerf_wheel_state_fields, wheel, out);
        }
    }
    KERF_WRITE_ROWS (out, SAVED_GEARS)
        for (uint32_t i = 0; i < vehicle->gear_count; i++) kerf_write_f64(out, vehicle->gears[i]);
    kerf_fields_write(kerf_vehicle_def_fields, &vehicle->def, out);
    kerf_fields_write(kerf_vehicle_state_fields, vehicle, out);
}

static void *read_vehicle(const kerf_body *body, kerf_reader *in) {
    (void)body;
    uint32_t wheels = kerf_records_ahead(in, SAVED_WHEEL);
    kerf_vehicle *vehicle =
        kerf_vehicle_allocate(kerf_read_expect(in, wheels && wheels <= KERF_MAX_WHEELS) ? wheels : 0);
    KERF_READ_EACH (in, SAVED_WHEEL) {
        kerf_wheel *wheel = &vehicle->wheels[vehicle->wheel_count++];
        kerf_fields_read(kerf_wheel_def_fields, &wheel->def, in);
        kerf_fields_read(kerf_wheel_layout_fields, wheel, in);
        kerf_fields_read(kerf_wheel_state_fields, wheel, in);
    }
    KERF_READ_ROWS (in, SAVED_GEARS)
        while (kerf_rows_left(in, sizeof(double)) && vehicle->gear_count < KERF_MAX_GEARS)
            vehicle->gears[vehicle->gear_count++] = kerf_read_f64(in);
    kerf_fields_read(kerf_vehicle_def_fields, &vehicle->def, in);
    kerf_fields_read(kerf_vehicle_state_fields, vehicle, in);
    kerf_read_expect(in, kerf_gears_check(vehicle->gears, vehicle->gear_count, NULL) == KERF_OK &&
                             (!vehicle->gear || vehicle->gear < vehicle->gear_count));
    return vehicle;
}

static uint64_t hash_vehicle(const void *item, uint64_t hash) {
    const kerf_vehicle *vehicle = item;
    KERF_EACH_WHEEL (wheel, vehicle) hash = kerf_fields_hash(kerf_wheel_state_fields, wheel, hash);
    return kerf_fields_hash(kerf_vehicle_state_fields, vehicle, hash);
}

static void write_all(const kerf_world *world, kerf_bytes *out) {
    kerf_riders_write(&world->vehicles->all, KERF_SAVED_VEHICLE, write_vehicle, out);
}

static void read_all(kerf_world *world, kerf_reader *in) {
    kerf_riders_read(&world->vehicles->all, world, KERF_SAVED_VEHICLE, read_vehicle, in);
}

static uint64_t hash_all(const kerf_world *world) { return kerf_riders_hash(&world->vehicles->all, hash_vehicle); }

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_riders_copy(&to->vehicles->all, &from->vehicles->all, kerf_vehicle_copy);
}

const kerf_extension kerf_vehicles_extension = {.start = start,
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

static bool is_disturbed(const kerf_world *world, const kerf_vehicle *vehicle) {
    KERF_EACH_WHEEL (wheel, vehicle) {
        if (!wheel->ground) continue;
        uint32_t slot = kerf_directory_slot(&world->directory, wheel->ground);
        if (slot == KERF_NONE) return true;
        const kerf_body *ground = kerf_body_in(world, slot);
        if (kerf_body_is_awake(ground) || ground->moved_tick > world->dynamics.tick) return true;
    }
    return false;
}

static bool is_working(const kerf_vehicle *vehicle) {
    if (vehicle->steer_angle != vehicle->input.steer * vehicle->def.steer_angle) return true;
    KERF_EACH_WHEEL (wheel, vehicle)
        if (wheel->drive_share > 0 && vehicle->input.throttle != 0) return true;
    return false;
}

static void list_grounds(kerf_dynamics *dynamics, kerf_vehicle *vehicle, void (*drive)(void *, kerf_driven *)) {
    for (kerf_ground *ground = vehicle->grounds; ground < vehicle->grounds + vehicle->ground_count; ground++)
        if (ground->dynamic) kerf_array_push(dynamics->drivers, (kerf_driver){ground->slot, drive, ground});
}

static void list_drivers(kerf_dynamics *dynamics, uint32_t slot, kerf_vehicle *vehicle) {
    list_grounds(dynamics, vehicle, kerf_ground_observe);
    kerf_array_push(dynamics->drivers, (kerf_driver){slot, kerf_vehicle_drive, vehicle});
    list_grounds(dynamics, vehicle, kerf_ground_react);
    for (uint32_t i = 0; i < vehicle->ground_count; i++)
        kerf_array_push(dynamics->footholds, (kerf_foothold){slot, vehicle->grounds[i].slot});
}

/* Returns whether it woke anything. */
static bool activate(kerf_dynamics *dynamics, uint32_t slot, kerf_vehicle *vehicle) {
    size_t awake = dynamics->awake.count;
    kerf_wake(dynamics, slot);
    vehicle->active = true;
    kerf_work_controls(vehicle, dynamics->tick_time);
    kerf_find_wheel_contacts(dynamics, slot, vehicle);
    for (uint32_t i = 0; i < vehicle->ground_count; i++)
        if (vehicle->grounds[i].dynamic) kerf_wake(dynamics, vehicle->grounds[i].slot);
    KERF_EACH_WHEEL (wheel, vehicle) {
        wheel->partner = NULL;
        KERF_EACH_WHEEL (other, vehicle)
            if (other->index == wheel->opposite) wheel->partner = other;
    }
    return dynamics->awake.count > awake;
}

static void come_to_rest(kerf_vehicle *vehicle) {
    vehicle->speed = 0;
    KERF_EACH_WHEEL (wheel, vehicle) wheel->spin = wheel->slip = wheel->side_slip = 0;
}

void kerf_prepare_vehicles(kerf_world *world) {
    const kerf_riders *all = &world->vehicles->all;
    KERF_EACH_RIDER (rider, *all) {
        kerf_vehicle *vehicle = rider->item;
        vehicle->body = kerf_body_in(world, rider->slot);
        vehicle->input = kerf_controls_of(world, rider->id);
        vehicle->active = false;
        if (vehicle->body->motion == KERF_DYNAMIC && is_working(vehicle)) kerf_keep_awake(world, rider->slot);
    }
    /* One vehicle may wake the ground of another, or be its ground. */
    for (bool woke = true; woke;) {
        woke = false;
        KERF_EACH_RIDER (rider, *all) {
            kerf_vehicle *vehicle = rider->item;
            if (vehicle->active || vehicle->body->motion != KERF_DYNAMIC) continue;
            if (kerf_body_is_awake(vehicle->body) || is_disturbed(world, vehicle))
                woke |= activate(&world->dynamics, rider->slot, vehicle);
        }
    }
    KERF_EACH_RIDER (rider, *all) {
        kerf_vehicle *vehicle = rider->item;
        if (vehicle->active)
            list_drivers(&world->dynamics, rider->slot, vehicle);
        else
            come_to_rest(vehicle);
    }
}

/* ---- State ---- */

KERF_IN_FLOAT_MODE static bool get_vehicle(const kerf_world *world, kerf_id id, kerf_vehicle_state *state) {
    const kerf_vehicle *vehicle = kerf_riders_find(&world->vehicles->all, id);
    if (!vehicle) return false;
    *state = (kerf_vehicle_state){.wheel_count = vehicle->wheel_count,
                                  .speed = vehicle->speed,
                                  .engine_speed = kerf_engine_speed(vehicle),
                                  .gear = vehicle->reversing ? -1 : (int)vehicle->gear + 1,
                                  .steer_angle = vehicle->steer_angle};
    return true;
}

bool kerf_vehicle_get(const kerf_world *world, kerf_id id, kerf_vehicle_state *state) {
    KERF_RETURN_IN_FLOAT_MODE(bool, get_vehicle(world, id, state));
}

KERF_IN_FLOAT_MODE static bool get_wheel(const kerf_world *world, kerf_id id, size_t index, kerf_wheel_state *state) {
    const kerf_vehicle *vehicle = kerf_riders_find(&world->vehicles->all, id);
    if (!vehicle || index >= vehicle->wheel_count) return false;
    const kerf_wheel *wheel = &vehicle->wheels[index];
    double angle = kerf_wheel_steer_angle(vehicle, wheel);
    kerf_pose local = {
        vec3_add_scaled(wheel->def.position, vehicle->def.up, wheel->compression),
        quat_multiply(quat_about(vehicle->def.up, -angle), quat_about(kerf_vehicle_right(vehicle), -wheel->rolled))};
    kerf_pose pose =
        pose_multiply(kerf_body_pose(kerf_body_in(world, kerf_directory_slot(&world->directory, id))), local);
    *state = (kerf_wheel_state){.index = wheel->index,
                                .position = pose.position,
                                .rotation = pose.rotation,
                                .radius = wheel->def.radius,
                                .compression = wheel->compression,
                                .steer_angle = angle,
                                .spin = wheel->spin};
    if (wheel->load <= 0) return true;
    state->ground = wheel->ground;
    state->point = vec3_add_scaled(pose.position, wheel->normal, -wheel->def.radius);
    state->normal = wheel->normal;
    state->load = wheel->load;
    state->slip = wheel->slip;
    state->slip_angle = kerf_atan2(wheel->side_slip, 1);
    return true;
}

bool kerf_wheel_get(const kerf_world *world, kerf_id id, size_t wheel, kerf_wheel_state *state) {
    KERF_RETURN_IN_FLOAT_MODE(bool, get_wheel(world, id, wheel, state));
}
