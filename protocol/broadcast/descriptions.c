#include "broadcast/descriptions.h"

#include "messages/soft_bodies.h"
#include "scene/body.h"
#include "scene/joint.h"

#define CONTROLLER(kind, ...) KERF_MEMBER_ROW(kind, kerf_shown_character, __VA_ARGS__)
#define SETTING(key) KERF_ROW(#key, NUMBER, kerf_shown_character, def.key, "As in a scene")

static const kerf_field controller_fields[] = {
    CONTROLLER(NUMBER, radius, "Of its capsule"),
    CONTROLLER(NUMBER, height, "Of its capsule"),
    CONTROLLER(NUMBER, gravity, "m/s² along y"),
    SETTING(step_height),
    SETTING(max_slope),
    SETTING(jump_speed),
    SETTING(acceleration),
    SETTING(air_acceleration),
    SETTING(push_force),
};

const kerf_schema kerf_controller_schema = {
    .name = "controller", .size = sizeof(kerf_shown_character), KERF_FIELDS(controller_fields)};

typedef struct body_view {
    kerf_shown_body body;
    uint64_t shape, material;
    double mass;
} body_view;

#define BODY(key, kind, ...) KERF_ROW(key, kind, body_view, __VA_ARGS__)

static const kerf_field body_fields[] = {
    BODY("id", U64, body.state.id, "The body"),
    BODY("name", TEXT, body.state.name, "If it has one", .presence = KERF_OPTIONAL),
    BODY("motion", CHOICE, body.state.motion, "How it moves", .choices = kerf_motion_names),
    BODY("mass", NUMBER, mass, "kg, unless it is static", .presence = KERF_OPTIONAL),
    BODY("shape", U64, shape, "The id of an earlier `shape`"),
    BODY("material", U64, material, "The id of an earlier `material`"),
    BODY("sensor", BOOL, body.state.sensor, "There, and true, for a sensor", .presence = KERF_OPTIONAL),
    BODY("data", JSON, body.state.data, "If it has any", .presence = KERF_OPTIONAL),
    BODY("layers", U32, body.layers, "Unless that is 1", .presence = KERF_OPTIONAL),
    BODY("collides_with", U32, body.collides_with, "Unless that is all", .presence = KERF_OPTIONAL),
    BODY("controller", OBJECT, body.controller, "Of a character, for [predicting](characters.md#prediction) it",
         .presence = KERF_BOXED, .schema = &kerf_controller_schema),
};

/* The last three rows have conditions of their own. */
static const kerf_schema common_fields = {.fields = body_fields, .field_count = KERF_COUNT_OF(body_fields) - 3};

const kerf_schema kerf_description_schema = {.name = "body description", KERF_FIELDS(body_fields)};

typedef struct joint_view {
    kerf_joint_state state;
    bool spring;
} joint_view;

#define JOINT(kind, key, ...) KERF_ROW(#key, kind, joint_view, state.key, __VA_ARGS__)

static const kerf_field joint_fields[] = {
    JOINT(U64, id, "The joint"),
    JOINT(TEXT, name, "If it has one", .presence = KERF_OPTIONAL),
    JOINT(CHOICE, type, "As in a scene", .choices = KERF_WORDS(KERF_JOINT_NAMES)),
    JOINT(U64, a, "The first body, unless that is the world", .presence = KERF_OPTIONAL),
    JOINT(U64, b, "The second"),
    JOINT(VECTOR, anchor_a, "Its end in the frame of `a`, or of the world"),
    JOINT(VECTOR, anchor_b, "Its end in the frame of `b`"),
    KERF_MEMBER_ROW(BOOL, joint_view, spring, "There, and true, if it has a spring as it is described",
                    .presence = KERF_OPTIONAL),
};

const kerf_schema kerf_joint_description_schema = {.name = "joint description", KERF_FIELDS(joint_fields)};

static kerf_writer rewrite(kerf_description *description, uint64_t serial) {
    kerf_description_free(description);
    description->serial = serial;
    return kerf_writer_start(&description->encoded[KERF_FORMAT_MSGPACK], KERF_FORMAT_MSGPACK);
}

void kerf_describe_body(kerf_listed *listed, const kerf_shown_body *body, uint64_t serial) {
    body_view view = {.body = *body,
                      .shape = listed->shape->id,
                      .material = listed->material->id,
                      .mass = body->state.motion == KERF_STATIC ? 0 : body->state.mass};
    kerf_writer writer = rewrite(&listed->description, serial);
    kerf_open_map(&writer);
    kerf_put_fields(&writer, &common_fields, &view);
    if (body->layers != 1) kerf_put_integer(kerf_key(&writer, "layers"), body->layers);
    if (body->collides_with != UINT32_MAX) kerf_put_integer(kerf_key(&writer, "collides_with"), body->collides_with);
    if (body->controller) kerf_put_object(kerf_key(&writer, "controller"), &kerf_controller_schema, body->controller);
    kerf_close(&writer);
}

void kerf_describe_soft_body(kerf_listed *listed, const kerf_soft_body_state *body, uint64_t serial) {
    kerf_writer writer = rewrite(&listed->description, serial);
    kerf_open_map(&writer);
    kerf_put_soft_description(&writer, body, true);
    kerf_put_integer(kerf_key(&writer, "material"), listed->material->id);
    kerf_close(&writer);
}

void kerf_describe_joint(kerf_listed_joint *listed, const kerf_joint_state *joint, uint64_t serial) {
    kerf_writer writer = rewrite(&listed->description, serial);
    joint_view view = {*joint, joint->spring.frequency > 0 || joint->spring.stiffness > 0};
    kerf_put_object(&writer, &kerf_joint_description_schema, &view);
}

void kerf_describe_as(kerf_listed *listed, const kerf_value *description, uint64_t serial) {
    kerf_writer writer = rewrite(&listed->description, serial);
    kerf_open_map(&writer);
    kerf_put_members(&writer, description, NULL);
    if (listed->shape) kerf_put_integer(kerf_key(&writer, "shape"), listed->shape->id);
    if (listed->material) kerf_put_integer(kerf_key(&writer, "material"), listed->material->id);
    kerf_close(&writer);
}

const kerf_bytes *kerf_description_in(kerf_description *description, kerf_format format) {
    kerf_bytes *encoded = &description->encoded[format];
    if (!encoded->count) {
        kerf_arena arena = {0};
        kerf_value value = kerf_unpack(&description->encoded[KERF_FORMAT_MSGPACK], &arena);
        kerf_writer copy = kerf_writer_start(encoded, format);
        kerf_put_value(&copy, &value);
        kerf_arena_free(&arena);
    }
    return encoded;
}

void kerf_put_description(kerf_writer *writer, kerf_description *description) {
    const kerf_bytes *encoded = kerf_description_in(description, writer->format);
    kerf_put_encoded(writer, encoded->items, encoded->count, 1);
}
