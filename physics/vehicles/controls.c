#include "vehicles/controls.h"

#include "base/error.h"
#include "base/memory.h"
#include "math/float_mode.h"
#include "vehicles/riders.h"

struct kerf_controls {
    kerf_riders inputs;
};

#define INPUT(number, field, low) KERF_DATUM(number, kerf_drive_input, field, REAL, low, 1)

static const kerf_datum input_fields[] = {INPUT(1, throttle, -1), INPUT(2, brake, 0),  INPUT(3, steer, -1),
                                          INPUT(4, handbrake, 0), INPUT(5, pitch, -1), INPUT(6, roll, -1),
                                          INPUT(7, yaw, -1),      INPUT(8, flaps, 0),  {0}};

void kerf_controls_fit(kerf_world *world, uint32_t slot) {
    if (!kerf_riders_find(&world->controls->inputs, kerf_body_in(world, slot)->id))
        kerf_riders_add(&world->controls->inputs, world, slot, KERF_NEW(kerf_drive_input, 1));
}

bool kerf_body_controls(const kerf_world *world, kerf_id id, kerf_drive_input *input) {
    const kerf_drive_input *held = kerf_riders_find(&world->controls->inputs, id);
    if (held) *input = *held;
    return held;
}

kerf_drive_input kerf_controls_of(const kerf_world *world, kerf_id id) {
    kerf_drive_input input = {0};
    kerf_body_controls(world, id, &input);
    return input;
}

static uint64_t hash_input(const void *input, uint64_t hash) { return kerf_fields_hash(input_fields, input, hash); }

/* A game sends the same input in every tick, and that must not keep a parked car awake. */
KERF_IN_FLOAT_MODE static kerf_status drive(kerf_world *world, kerf_id id, const kerf_drive_input *input,
                                            kerf_error *error) {
    uint32_t slot;
    KERF_TRY(kerf_world_find_slot(world, id, &slot, error));
    kerf_drive_input *held = kerf_riders_find(&world->controls->inputs, id);
    if (!held) return kerf_fail(error, KERF_INVALID, "target", "only a body with \"vehicle\" or \"aero\" has controls");
    KERF_TRY(kerf_fields_check(input_fields, input, error));
    if (hash_input(held, 0) == hash_input(input, 0)) return KERF_OK;
    *held = *input;
    if (kerf_body_in(world, slot)->motion == KERF_DYNAMIC)
        kerf_keep_awake(world, slot);
    else
        kerf_wake_touching(&world->dynamics, slot);
    return KERF_OK;
}

kerf_status kerf_body_drive(kerf_world *world, kerf_id id, const kerf_drive_input *input, kerf_error *error) {
    KERF_RETURN_IN_FLOAT_MODE(kerf_status, drive(world, id, input, error));
}

static void start(kerf_world *world) { world->controls = KERF_NEW(struct kerf_controls, 1); }

static void stop(kerf_world *world) {
    kerf_riders_free(&world->controls->inputs);
    free(world->controls);
}

static void attach(kerf_world *world, uint32_t slot, const kerf_body_def *def) {
    if (def->vehicle || def->aero) kerf_controls_fit(world, slot);
}

static void inherit(kerf_world *world, const kerf_succession *succession) {
    kerf_riders *inputs = &world->controls->inputs;
    const kerf_drive_input *held = kerf_riders_find(inputs, kerf_body_in(world, succession->parent)->id);
    uint32_t heir = held ? kerf_largest_piece(world, succession) : KERF_NONE;
    if (heir != KERF_NONE) kerf_riders_add(inputs, world, heir, kerf_duplicate(held, 1, sizeof *held));
}

static void forget(kerf_world *world, uint32_t slot) {
    kerf_riders_remove(&world->controls->inputs, kerf_body_in(world, slot)->id);
}

static void write_input(const void *input, kerf_bytes *out) { kerf_fields_write(input_fields, input, out); }

static void *read_input(const kerf_body *body, kerf_reader *in) {
    (void)body;
    kerf_drive_input *input = KERF_NEW(kerf_drive_input, 1);
    kerf_fields_read(input_fields, input, in);
    return input;
}

static void write_all(const kerf_world *world, kerf_bytes *out) {
    kerf_riders_write(&world->controls->inputs, KERF_SAVED_CONTROLS, write_input, out);
}

static void read_all(kerf_world *world, kerf_reader *in) {
    kerf_riders_read(&world->controls->inputs, world, KERF_SAVED_CONTROLS, read_input, in);
}

static uint64_t hash_all(const kerf_world *world) { return kerf_riders_hash(&world->controls->inputs, hash_input); }

static void *copy_input(void *block, const void *input) {
    return kerf_duplicate_into(block, input, sizeof(kerf_drive_input));
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_riders_copy(&to->controls->inputs, &from->controls->inputs, copy_input);
}

const kerf_extension kerf_controls_extension = {.start = start,
                                                .stop = stop,
                                                .copy = copy,
                                                .attach = attach,
                                                .inherit = inherit,
                                                .forget = forget,
                                                .write = write_all,
                                                .read = read_all,
                                                .hash = hash_all};
