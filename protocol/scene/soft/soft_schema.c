/* The tables of soft bodies. */
#include "scene/soft/soft_body.h"

#include "base/error.h"

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_soft_spec, __VA_ARGS__)
#define COUNTED(key, kind, ...) KERF_COUNTED_ROW(key, kind, kerf_soft_spec, __VA_ARGS__)
#define STIFFNESS(member, ...) ROW(#member, NUMBER, def.member, __VA_ARGS__, .high = KERF_MAX_STIFFNESS)
#define STRAIN(member, meaning)                                                                                        \
    ROW(#member, NUMBER, def.member, meaning, .presence = KERF_OPTIONAL, .otherwise = "never", .high = KERF_MAX_STRAIN)
#define SUITED(member, meaning, unset, limit)                                                                          \
    ROW(#member, NUMBER, member, meaning, .presence = KERF_BOXED, .otherwise = (unset), .high = (limit))
#define TRIANGLES_ROW(meaning)                                                                                         \
    COUNTED("triangles", TRIANGLES, shape.mesh.triangles, shape.mesh.triangle_count, meaning,                          \
            .presence = KERF_OPTIONAL, .low = 1, .high = KERF_MAX_SOFT_ELEMENTS)
#define SHEET_ROWS                                                                                                     \
    STIFFNESS(stretch, "N/m: tension across a metre, over the strain. 0 barely stretches at any mass"),                \
        STIFFNESS(shear, "N/m. 0 is a thousandth of the stretch"),                                                     \
        SUITED(bending, "N·m. 0 is limp", "1e-4 for each kg/m²", KERF_MAX_STIFFNESS)
#define BULK_ROWS                                                                                                      \
    ROW("shape", OBJECT, shape, "A closed one", .presence = KERF_REQUIRED, .schema = &kerf_shape_schema),              \
        ROW("resolution", U32, resolution, "Cells along its longest side", .presence = KERF_OPTIONAL,                  \
            .otherwise = "to suit its shape", .low = 1, .high = KERF_MAX_SOFT_RESOLUTION)
#define SELECTION_ROWS                                                                                                 \
    KERF_COUNTED_ROW("particles", NUMBERS, kerf_selection_spec, particles.items, particles.count, "Their indices",     \
                     .presence = KERF_OPTIONAL, .high = KERF_MAX_PARTICLES),                                           \
        KERF_MEMBER_ROW(VECTOR, kerf_selection_spec, center, "Of a box in the world", .high = KERF_MAX_COORDINATE),    \
        KERF_MEMBER_ROW(EXTENT, kerf_selection_spec, size, "Its full lengths. The particles in it are taken too",      \
                        .presence = KERF_OPTIONAL, .otherwise = "no box", .high = KERF_MAX_COORDINATE)

static bool is_index(double number) { return number >= 0 && number <= UINT32_MAX && number == floor(number); }

static kerf_status check_indices(kerf_number_list list, const char *place, kerf_error *error) {
    for (size_t i = 0; i < list.count; i++) {
        if (is_index(list.items[i])) continue;
        kerf_error_set(error, KERF_INVALID, "", "must be a particle's index, from 0, not %g", list.items[i]);
        kerf_error_within(error, "%s[%zu]", place, i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

static kerf_status check_selection(const void *object, kerf_error *error) {
    const kerf_selection_spec *selection = object;
    if (selection->particles.count || !vec3_is_zero(selection->size))
        return check_indices(selection->particles, "particles", error);
    return kerf_fail(error, KERF_INVALID, "", "needs particles, or the center and size of a box");
}

static const kerf_field selection[] = {SELECTION_ROWS};

const kerf_schema kerf_selection_schema = {
    .name = "selection", .size = sizeof(kerf_selection_spec), KERF_FIELDS(selection), .check = check_selection};

static const kerf_field attachment[] = {
    SELECTION_ROWS,
    KERF_MEMBER_ROW(TARGET, kerf_attachment_spec, body, "A rigid body that carries them, and feels their pull",
                    .presence = KERF_OPTIONAL, .otherwise = "the world"),
};

const kerf_schema kerf_attachment_schema = {
    .name = "attachment", .size = sizeof(kerf_attachment_spec), KERF_FIELDS(attachment), .check = check_selection};

static const kerf_field cloth[] = {
    ROW("size", PAIR, size, "Of a grid in its own x-z plane, around its origin", .presence = KERF_BOXED,
        .low = KERF_MIN_SIZE, .high = KERF_MAX_SOFT_SIZE),
    ROW("resolution", PAIR, counts, "[nx, nz]. Particle `j * nx + i` is number i along +x and number j along +z",
        .presence = KERF_BOXED, .otherwise = "[16, 16]", .low = 2, .high = KERF_MAX_PARTICLES),
    COUNTED("vertices", POINTS, shape.mesh.vertices, shape.mesh.vertex_count,
            "In place of a grid. Each becomes the particle with its index", .presence = KERF_OPTIONAL, .low = 3,
            .high = KERF_MAX_PARTICLES),
    TRIANGLES_ROW("Of those vertices"),
    ROW("uvs", GRID, uvs, "[u, v] for each of them", .presence = KERF_OPTIONAL, .high = KERF_MAX_PARTICLES),
    ROW("file", TEXT, shape.file, "In place of either: OBJ, STL or glTF, whose equal vertices are welded",
        .presence = KERF_OPTIONAL, .high = KERF_MAX_PATH_BYTES),
    ROW("scale", EXTENT, shape.size, "Multiplies the vertices", .fallback = {1, 1, 1}, .low = 1e-9, .high = 1e9),
    SHEET_ROWS,
};

static const kerf_field balloon[] = {
    BULK_ROWS,
    STIFFNESS(pressure, "Pa above the air outside, at the shape's own volume"),
    SHEET_ROWS,
};

static const kerf_field rope[] = {
    ROW("from", VECTOR, from, "Particle 0, in its own frame", .presence = KERF_REQUIRED, .high = KERF_MAX_COORDINATE),
    ROW("to", VECTOR, to, "The last particle", .presence = KERF_REQUIRED, .high = KERF_MAX_COORDINATE),
    ROW("segments", U32, resolution, "One fewer than the particles", .fallback = {20}, .low = 1,
        .high = KERF_MAX_PARTICLES - 1),
    ROW("length", NUMBER, length, "Metres. A slack rope starts in a sag", .presence = KERF_OPTIONAL,
        .otherwise = "from `from` to `to`", .low = KERF_MIN_SIZE, .high = KERF_MAX_SOFT_SIZE),
    STIFFNESS(stretch, "N: tension over the strain. 0 barely stretches at any mass"),
    SUITED(bending, "N·m²", "0", KERF_MAX_STIFFNESS),
};

static const kerf_field solid[] = {
    BULK_ROWS,
    STIFFNESS(youngs_modulus, "Pa", .fallback = {1e5}, .low = KERF_MIN_MODULUS),
    ROW("poisson", NUMBER, def.poisson, "Near 0.5, it keeps its volume", .fallback = {0.3}, .high = KERF_MAX_POISSON),
    STRAIN(yield_strain, "Strain past it stays; the rest springs back"),
};

static const kerf_field frame[] = {
    COUNTED("nodes", POINTS, shape.mesh.vertices, shape.mesh.vertex_count, "Each becomes the particle with its index",
            .presence = KERF_REQUIRED, .low = 2, .high = KERF_MAX_PARTICLES),
    ROW("beams", GRID, beams,
        "Each is [a, b] of its nodes, and may go on with its own `stiffness`, `yield_strain` and `tear_strain`",
        .presence = KERF_REQUIRED, .low = 1, .high = KERF_MAX_SOFT_ELEMENTS),
    ROW("stiffness", NUMBER, stiffness, "N/m of each beam. 0 is as stiff as can be", .high = KERF_MAX_STIFFNESS),
    STRAIN(yield_strain, "Strain past it stays in a beam"),
    TRIANGLES_ROW("Panels that collide in place of the beams, and bear no load"),
    COUNTED("weights", NUMBERS, weights.items, weights.count, "Each node's share of the mass, on any scale",
            .presence = KERF_OPTIONAL, .otherwise = "equal", .low = 2, .high = KERF_MAX_PARTICLES),
};

static kerf_status check_cloth(const void *object, kerf_error *error) {
    const kerf_soft_spec *spec = object;
    const kerf_mesh_def *mesh = &spec->shape.mesh;
    bool listed = mesh->vertices || mesh->triangles;
    if ((spec->size != NULL) + (spec->shape.file != NULL) + listed != 1 || !mesh->vertices != !mesh->triangles)
        return kerf_fail(error, KERF_INVALID, "", "cloth needs either a size, or vertices and triangles, or a file");
    if (spec->counts && !spec->size) return kerf_fail(error, KERF_INVALID, "resolution", "is for a grid, with a size");
    if (spec->counts && !(is_index(spec->counts[0]) && is_index(spec->counts[1])))
        return kerf_fail(error, KERF_INVALID, "resolution", "must be two whole numbers");
    if (spec->uvs.rows && (spec->uvs.rows != mesh->vertex_count || spec->uvs.columns != 2))
        return kerf_fail(error, KERF_INVALID, "uvs", "must be one [u, v] for each of the %zu vertices",
                         mesh->vertex_count);
    return KERF_OK;
}

static kerf_status check_frame(const void *object, kerf_error *error) {
    const kerf_soft_spec *spec = object;
    const kerf_grid *beams = &spec->beams;
    if (beams->columns < 2 || beams->columns > 5)
        return kerf_fail(error, KERF_INVALID, "beams[0]", "must hold 2 to 5 numbers, not %u", beams->columns);
    for (size_t i = 0; i < beams->rows; i++) {
        if (check_indices((kerf_number_list){beams->values + i * beams->columns, 2}, "", error) == KERF_OK) continue;
        kerf_error_within(error, "beams[%zu]", i);
        return KERF_INVALID;
    }
    if (!spec->weights.count || spec->weights.count == spec->shape.mesh.vertex_count) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "weights", "holds %zu, but there are %zu nodes", spec->weights.count,
                     spec->shape.mesh.vertex_count);
}

static const kerf_schema types[] = {
    [KERF_SOFT_CLOTH] = {"cloth", "a sheet, from a grid or any triangles.", KERF_FIELDS(cloth), .check = check_cloth},
    [KERF_SOFT_BALLOON] = {"balloon", "a skin around a gas. Once it bursts, it is cloth.", KERF_FIELDS(balloon)},
    [KERF_SOFT_ROPE] = {"rope", "a chain of segments, as thick to each side as its `thickness`.", KERF_FIELDS(rope)},
    [KERF_SOFT_SOLID] = {"solid", "a shape filled with tetrahedra.", KERF_FIELDS(solid)},
    [KERF_SOFT_FRAME] = {"frame", "nodes joined by beams, which turn freely at their ends.", KERF_FIELDS(frame),
                         .check = check_frame},
};

static const kerf_field common[] = {
    KERF_NAME_ROW(kerf_soft_spec, def.name, "Unique among bodies and joints"),
    KERF_POSITION_ROW(kerf_soft_spec, def.position, "Of its own frame"),
    ROW("rotation", ROTATION, def.rotation, "A quaternion, of any length but 0", .fallback = {0, 0, 0, 1}),
    ROW("velocity", VECTOR, def.velocity, "m/s", .high = KERF_MAX_SPEED),
    ROW("angular_velocity", VECTOR, def.angular_velocity, "rad/s, about its centre of mass",
        .high = KERF_MAX_ANGULAR_SPEED),
    ROW("mass", NUMBER, def.mass, "kg, pinned particles included", .fallback = {1}, .low = KERF_MIN_MASS,
        .high = KERF_MAX_MASS),
    ROW("material", REFERENCE, material, "For its friction, hardness and look", .presence = KERF_BOXED,
        .schema = &kerf_material_schema),
    ROW("thickness", NUMBER, def.thickness, "Metres that particles rest from what they touch", .fallback = {0.01},
        .low = KERF_MIN_SIZE, .high = KERF_MAX_SOFT_THICKNESS),
    COUNTED("pins", NUMBERS, pins.items, pins.count, "Indices of particles that stay where they are",
            .presence = KERF_OPTIONAL, .high = KERF_MAX_PARTICLES),
    KERF_ATTACHMENTS_ROW(kerf_soft_spec, attachments, "Fix particles to rigid bodies, or pin all in a box"),
    ROW("self_collision", BOOL, def.self_collision, "Whether it collides with itself"),
    STRAIN(tear_strain, "Past it cloth tears, a rope or a beam snaps, a solid cracks and a balloon bursts"),
    SUITED(damping, "1/s, of all but its rigid motion", "1 for cloth and rope, else 4", KERF_MAX_DAMPING),
    SUITED(drag, "Coefficient of the air's force, face on", "cloth 1.28, rope 1.2, balloon 0.7, else 0",
           KERF_MAX_AIR_COEFFICIENT),
    SUITED(lift, "The same at a grazing angle; a thin wing has up to 6.28", "as `drag`", KERF_MAX_AIR_COEFFICIENT),
    ROW("layers", U32, def.layers, "A bit mask", .fallback = {1}, .high = UINT32_MAX),
    ROW("collides_with", U32, def.collides_with, "As a body's", .fallback = {UINT32_MAX}, .high = UINT32_MAX),
    ROW("cuttable", BOOL, def.cuttable, "Whether cuts part it", .fallback = {1}),
    ROW("data", JSON, def.data, "The game's own: handed to clients, and inherited by pieces", .presence = KERF_OPTIONAL,
        .high = KERF_MAX_TEXT_BYTES),
};

static kerf_status check_pins(const void *object, kerf_error *error) {
    return check_indices(((const kerf_soft_spec *)object)->pins, "pins", error);
}

const kerf_schema kerf_soft_body_schema = {.name = "soft body",
                                           .size = sizeof(kerf_soft_spec),
                                           KERF_FIELDS(common),
                                           KERF_VARIANTS(types),
                                           .check = check_pins};
