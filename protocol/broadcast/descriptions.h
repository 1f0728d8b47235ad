/* What a client is told once of each body, soft body and joint. */
#ifndef KERF_BROADCAST_DESCRIPTIONS_H
#define KERF_BROADCAST_DESCRIPTIONS_H

#include "broadcast/listed.h"
#include "kerf/joint.h"
#include "kerf/soft.h"
#include "schema/schema.h"

/* What a client needs to predict a character. */
typedef struct kerf_shown_character {
    kerf_character_def def;
    double radius, height, gravity;
} kerf_shown_character;

typedef struct kerf_shown_body {
    kerf_body_state state; /* its angular velocity, centre, volume, `awake` and `moved_tick` are not read */
    uint32_t layers, collides_with;
    const kerf_shown_character *controller; /* or NULL */
    const kerf_character_state *character;  /* these three are as a kerf_entity's */
    const kerf_vehicle_state *vehicle;
    const kerf_wheel_state *wheels;
} kerf_shown_body;

static inline kerf_entity kerf_shown_entity(const kerf_shown_body *body) {
    return (kerf_entity){.id = body->state.id,
                         .position = body->state.position,
                         .rotation = body->state.rotation,
                         .velocity = body->state.velocity,
                         .character = body->character,
                         .vehicle = body->vehicle,
                         .wheels = body->wheels};
}

extern const kerf_schema kerf_description_schema, kerf_controller_schema, kerf_joint_description_schema;

void kerf_describe_body(kerf_listed *listed, const kerf_shown_body *body, uint64_t serial);
void kerf_describe_soft_body(kerf_listed *listed, const kerf_soft_body_state *body, uint64_t serial);
/* Its anchors are in the frames of its bodies. */
void kerf_describe_joint(kerf_listed_joint *listed, const kerf_joint_state *joint, uint64_t serial);
/* From a description that names no shape or material. */
void kerf_describe_as(kerf_listed *listed, const kerf_value *description, uint64_t serial);

/* Encodes it in that format, unless that has been done. */
const kerf_bytes *kerf_description_in(kerf_description *description, kerf_format format);
/* Writes it as the next value. */
void kerf_put_description(kerf_writer *writer, kerf_description *description);

#endif
