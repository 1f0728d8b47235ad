#include "scene/body.h"

#include "base/error.h"
#include "kerf/cut.h"
#include "scene/target.h"
#include "scene/weapons.h"

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_body_spec, __VA_ARGS__)

const char *const kerf_motion_names[] = {
    [KERF_DYNAMIC] = "dynamic", [KERF_STATIC] = "static", [KERF_KINEMATIC] = "kinematic", NULL};

static const kerf_field hazard[] = {
    KERF_MEMBER_ROW(TEXT, kerf_hazard_def, part, "The name of some of a compound's parts", .presence = KERF_OPTIONAL,
                    .otherwise = "the whole body", .high = KERF_MAX_NAME_BYTES),
    KERF_MEMBER_ROW(TEXT, kerf_hazard_def, kind, "The game's own word for it, which the event repeats",
                    .presence = KERF_OPTIONAL, .high = KERF_MAX_NAME_BYTES),
    KERF_MEMBER_ROW(BOOL, kerf_hazard_def, repeats, "If false, it goes off once"),
    KERF_MEMBER_ROW(OBJECT, kerf_hazard_def, explosion, "In its middle or, if it repeats, where it is damaged",
                    .presence = KERF_OPTIONAL, .otherwise = "none", .schema = &kerf_explosion_schema),
    KERF_MEMBER_ROW(NUMBER, kerf_hazard_def, delay, "Seconds until that", .high = KERF_MAX_FLIGHT_TIME),
};

const kerf_schema kerf_hazard_schema = {.name = "hazard", .size = sizeof(kerf_hazard_def), KERF_FIELDS(hazard)};

static const kerf_field fields[] = {
    KERF_NAME_ROW(kerf_body_spec, def.name, "Unique; commands may use it in place of the id"),
    ROW("motion", CHOICE, def.motion, "A kinematic body keeps the velocity that it is given",
        .choices = kerf_motion_names),
    ROW("shape", OBJECT, shape, "In the body's own frame", .presence = KERF_REQUIRED, .schema = &kerf_shape_schema),
    ROW("material", REFERENCE, material, "One of the scene's `materials`, or its own", .presence = KERF_BOXED,
        .schema = &kerf_material_schema),
    ROW("mass", NUMBER, def.mass, "kg", .presence = KERF_OPTIONAL, .otherwise = "from the density",
        .low = KERF_MIN_MASS, .high = KERF_MAX_MASS),
    KERF_POSITION_ROW(kerf_body_spec, def.position, "Of its origin"),
    ROW("rotation", ROTATION, def.rotation, "A quaternion, of any length but 0", .fallback = {0, 0, 0, 1}),
    ROW("velocity", VECTOR, def.velocity, "Of its centre of mass, in m/s", .high = KERF_MAX_SPEED),
    ROW("angular_velocity", VECTOR, def.angular_velocity, "rad/s", .high = KERF_MAX_ANGULAR_SPEED),
    ROW("linear_damping", NUMBER, def.linear_damping, "1/s", .high = KERF_MAX_DAMPING),
    ROW("angular_damping", NUMBER, def.angular_damping, "1/s", .high = KERF_MAX_DAMPING),
    ROW("layers", U32, def.layers, "A bit mask", .fallback = {1}, .high = UINT32_MAX),
    ROW("collides_with", U32, def.collides_with,
        "Two bodies collide if each is in a layer that the other collides with", .fallback = {UINT32_MAX},
        .high = UINT32_MAX),
    ROW("sensor", BOOL, def.sensor,
        "If true, it collides with nothing, and raises events as bodies enter and leave it"),
    ROW("lock", FLAGS, def.lock, "The world's axes that it can't move along or turn about", .presence = KERF_OPTIONAL,
        .choices = KERF_WORDS("x", "y", "z", "rx", "ry", "rz")),
    ROW("character", OBJECT, def.character, "Makes a capsule walk by `move`", .presence = KERF_BOXED,
        .schema = &kerf_character_schema),
    ROW("vehicle", OBJECT, def.vehicle, "Gives it wheels, for `drive`", .presence = KERF_BOXED,
        .schema = &kerf_vehicle_schema),
    ROW("aero", OBJECT, aero, "Makes it feel the air", .presence = KERF_BOXED, .schema = &kerf_aero_schema),
    ROW("cuttable", BOOL, cuttable, "Whether cuts part it", .presence = KERF_BOXED, .otherwise = "if dynamic"),
    ROW("cut_margin", NUMBER, def.cut_margin, "Metres by which a blade grows for this body; below 0, it shrinks",
        .low = -KERF_MAX_CUT_MARGIN, .high = KERF_MAX_CUT_MARGIN),
    ROW("cut_extend", BOOL, def.cut_extend, "Whether a cut's `extend` counts for it", .fallback = {1}),
    KERF_COUNTED_ROW("hazards", LIST, kerf_body_spec, def.hazards, def.hazard_count,
                     "What goes off when it is cut, carved, hit or blasted", .presence = KERF_OPTIONAL,
                     .high = KERF_MAX_HAZARDS, .schema = &kerf_hazard_schema),
    KERF_COUNTED_ROW("anchors", POINTS, kerf_body_spec, def.anchors, def.anchor_count,
                     "In its own frame: the pieces of a static body that hold one stay static",
                     .presence = KERF_OPTIONAL, .otherwise = "its lowest point", .high = KERF_MAX_ANCHORS),
    ROW("data", JSON, def.data, "The game's own: handed to clients, and inherited by pieces", .presence = KERF_OPTIONAL,
        .high = KERF_MAX_TEXT_BYTES),
};

const kerf_schema kerf_body_schema = {.name = "body", .size = sizeof(kerf_body_spec), KERF_FIELDS(fields)};

kerf_status kerf_body_prepare(kerf_body_spec *spec, const kerf_loader *loader, kerf_document *document,
                              kerf_error *error) {
    kerf_body_def *def = &spec->def;
    def->material = kerf_material_default();
    if (spec->material)
        KERF_TRY(kerf_material_resolve(spec->material, loader->materials, &document->arena, &def->material, error));
    if (spec->cuttable) def->cuttable = *spec->cuttable ? KERF_CUTTABLE_ALWAYS : KERF_CUTTABLE_NEVER;

    bool level = def->motion != KERF_DYNAMIC && def->cuttable != KERF_CUTTABLE_ALWAYS;
    size_t warned = document->warnings.count;
    kerf_status status = kerf_shape_build(&spec->shape, level, loader, document, &def->shape, error);
    return kerf_document_within(document, warned, status, error, "shape");
}

kerf_status kerf_body_spec_spawn(const kerf_body_spec *spec, kerf_world *world, kerf_id *id, kerf_error *error) {
    if (!spec->aero) return kerf_body_spawn(world, &spec->def, id, error);
    kerf_aero_def aero = spec->aero->def;
    KERF_TRY(kerf_target_body(world, spec->aero->controlled_by, "aero.controlled_by", &aero.controlled_by, error));
    kerf_body_def def = spec->def;
    def.aero = &aero;
    return kerf_body_spawn(world, &def, id, error);
}
