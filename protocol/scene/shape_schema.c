/* The tables of shapes and of a compound's parts. */
#include "scene/shape.h"

#include "base/error.h"

#include <stdio.h>

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_shape_spec, __VA_ARGS__)
#define COUNTED(key, kind, ...) KERF_COUNTED_ROW(key, kind, kerf_shape_spec, __VA_ARGS__)
#define LENGTH .presence = KERF_REQUIRED, .low = KERF_MIN_SIZE, .high = KERF_MAX_SIZE

static const kerf_field box[] = {ROW("size", EXTENT, size, "Full lengths", LENGTH)};

static const kerf_field sphere[] = {ROW("radius", NUMBER, radius, "Metres", LENGTH)};

static const kerf_field upright[] = {
    ROW("radius", NUMBER, radius, "Metres", LENGTH),
    ROW("height", NUMBER, height, "From end to end, along y", LENGTH),
};

static const kerf_field hull[] = {
    COUNTED("points", POINTS, mesh.vertices, mesh.vertex_count, "Not all in one plane", .presence = KERF_REQUIRED,
            .low = 4, .high = KERF_MAX_HULL_POINTS),
};

static const kerf_field mesh[] = {
    ROW("file", TEXT, file, "OBJ, STL or glTF", .presence = KERF_OPTIONAL, .high = KERF_MAX_PATH_BYTES),
    ROW("content", BYTES, content, "The [file's own bytes](meshes.md#sending-a-file); `file` is then only its name",
        .presence = KERF_OPTIONAL),
    COUNTED("vertices", POINTS, mesh.vertices, mesh.vertex_count, "With `triangles`, in place of a file",
            .presence = KERF_OPTIONAL, .low = 3, .high = KERF_MAX_VERTICES),
    COUNTED("triangles", TRIANGLES, mesh.triangles, mesh.triangle_count,
            "Vertex indices from 0, counter-clockwise from outside", .presence = KERF_OPTIONAL, .low = 1,
            .high = KERF_MAX_TRIANGLES),
    ROW("uvs", GRID, uvs, "[u, v] for each of the `vertices`; repeat a vertex to make a seam",
        .presence = KERF_OPTIONAL, .high = KERF_MAX_VERTICES),
    ROW("scale", EXTENT, size, "Multiplies the vertices", .fallback = {1, 1, 1}, .low = 1e-9, .high = 1e9),
    ROW("fit", NUMBER, fit, "Metres: then centres it on the origin, and gives its longest side this length",
        .presence = KERF_OPTIONAL, .low = KERF_MIN_SIZE, .high = KERF_MAX_SIZE),
    ROW("thickness", NUMBER, mesh.thickness, "Metres: makes every open surface a sheet, and patches no hole",
        .presence = KERF_OPTIONAL, .low = KERF_MIN_SIZE, .high = KERF_MAX_SIZE),
};

static const kerf_field heightfield[] = {
    ROW("heights", GRID, heights, "Rows follow each other along +z; each holds its heights along +x",
        .presence = KERF_REQUIRED, .low = 2, .high = KERF_MAX_TRIANGLES),
    ROW("size", PAIR, span, "Full lengths along x and z", LENGTH),
    ROW("holes", GRID, holes, "Cells to leave out, each as [row, column] from 0", .presence = KERF_OPTIONAL,
        .high = KERF_MAX_TRIANGLES),
};

static const kerf_field compound[] = {
    COUNTED("parts", LIST, parts, part_count, "They move as one", .presence = KERF_REQUIRED, .low = 1,
            .high = KERF_MAX_PARTS, .schema = &kerf_part_schema),
};

const char *const kerf_csg_op_names[] = {
    [KERF_CSG_SUBTRACT] = "subtract", [KERF_CSG_INTERSECT] = "intersect", [KERF_CSG_UNION] = "union", NULL};

static const kerf_schema operand_schema;

#define OPERAND .presence = KERF_BOXED, .otherwise = "required", .schema = &operand_schema

static const kerf_field csg[] = {
    ROW("op", CHOICE, op, "What is done to `a` with `b`", .choices = kerf_csg_op_names),
    ROW("a", OBJECT, operands[0],
        "Any solid, as a [part](#part), or as a shape with a part's other keys beside its `type`", OPERAND),
    ROW("b", OBJECT, operands[1], "The same. The result has the names and materials of `a`", OPERAND),
};

static kerf_status check_csg(const void *object, kerf_error *error) {
    const kerf_shape_spec *spec = object;
    for (size_t i = 0; i < 2; i++) {
        if (!spec->operands[i]) return kerf_fail(error, KERF_INVALID, i ? "b" : "a", "is required");
        if (spec->operands[i]->shape.type == KERF_SPEC_HEIGHTFIELD)
            return kerf_fail(error, KERF_INVALID, i ? "b" : "a", "a heightfield is level geometry, and no solid");
    }
    return KERF_OK;
}

static kerf_status check_mesh(const void *object, kerf_error *error) {
    const kerf_shape_spec *spec = object;
    const kerf_mesh_def *def = &spec->mesh;
    if (spec->file ? def->vertices || def->triangles : !def->vertices || !def->triangles)
        return kerf_fail(error, KERF_INVALID, "", "a mesh needs either a file, or vertices and triangles");
    if (spec->content && !spec->file)
        return kerf_fail(error, KERF_INVALID, "content", "needs a file's name beside it, which gives the format");
    if (spec->uvs.rows && spec->file) return kerf_fail(error, KERF_INVALID, "uvs", "a file brings its own");
    if (spec->uvs.rows && spec->uvs.columns != 2) return kerf_fail(error, KERF_INVALID, "uvs[0]", "must be [u, v]");
    if (spec->uvs.rows && spec->uvs.rows != def->vertex_count)
        return kerf_fail(error, KERF_INVALID, "uvs", "must hold one for each of the %zu vertices, not %u",
                         def->vertex_count, spec->uvs.rows);
    for (size_t i = 0; def->triangles && i < 3 * def->triangle_count; i++) {
        if (def->triangles[i] < def->vertex_count) continue;
        char place[64];
        snprintf(place, sizeof place, "triangles[%zu][%zu]", i / 3, i % 3);
        return kerf_fail(error, KERF_INVALID, place, "names vertex %u, but the vertices are 0 to %zu",
                         def->triangles[i], def->vertex_count - 1);
    }
    return KERF_OK;
}

static kerf_status check_heights(const kerf_grid *heights, kerf_error *error) {
    if (heights->columns < 2)
        return kerf_fail(error, KERF_INVALID, "heights[0]", "must hold at least 2, not %u", heights->columns);
    for (size_t i = 0; i < (size_t)heights->rows * heights->columns; i++) {
        if (kerf_check_range(heights->values[i], -KERF_MAX_SIZE / 2, KERF_MAX_SIZE / 2, "", error) == KERF_OK) continue;
        kerf_error_within(error, "heights[%zu][%zu]", i / heights->columns, i % heights->columns);
        return KERF_INVALID;
    }
    return KERF_OK;
}

static kerf_status check_heightfield(const void *object, kerf_error *error) {
    const kerf_shape_spec *spec = object;
    const kerf_grid *heights = &spec->heights, *holes = &spec->holes;
    KERF_TRY(check_heights(heights, error));
    if (holes->rows && holes->columns != 2) return kerf_fail(error, KERF_INVALID, "holes[0]", "must be [row, column]");
    for (size_t i = 0; i < 2 * (size_t)holes->rows; i++) {
        uint32_t last = (i % 2 ? heights->columns : heights->rows) - 2;
        double index = holes->values[i];
        if (index >= 0 && index <= last && index == floor(index)) continue;
        char place[64];
        snprintf(place, sizeof place, "holes[%zu][%zu]", i / 2, i % 2);
        return kerf_fail(error, KERF_INVALID, place, "must be a whole number from 0 to %u, not %g", last, index);
    }
    return KERF_OK;
}

static const kerf_schema shapes[] = {
    [KERF_SPEC_BOX] = {"box", "centred on the body's origin.", KERF_FIELDS(box)},
    [KERF_SPEC_SPHERE] = {"sphere", "centred on the body's origin.", KERF_FIELDS(sphere)},
    [KERF_SPEC_CAPSULE] = {"capsule", "its height includes the round ends.", KERF_FIELDS(upright)},
    [KERF_SPEC_CYLINDER] = {"cylinder", "centred on the body's origin.", KERF_FIELDS(upright)},
    [KERF_SPEC_HULL] = {"hull", "the convex hull of some points.", KERF_FIELDS(hull)},
    [KERF_SPEC_MESH] = {"mesh", "triangles, concave or not. It keeps its file's origin.", KERF_FIELDS(mesh),
                        .check = check_mesh},
    [KERF_SPEC_HEIGHTFIELD] = {"heightfield",
                               "level geometry over a grid that is centred on the body's origin in x and z.",
                               KERF_FIELDS(heightfield), .check = check_heightfield},
    [KERF_SPEC_COMPOUND] = {"compound", "several shapes in one body.", KERF_FIELDS(compound)},
    [KERF_SPEC_CSG] = {"csg", "one solid made of two.", KERF_FIELDS(csg), .check = check_csg},
};

const kerf_schema kerf_shape_schema = {.name = "shape", .size = sizeof(kerf_shape_spec), KERF_VARIANTS(shapes)};

static const kerf_field part[] = {
    KERF_ROW("shape", OBJECT, kerf_part_spec, shape, "Any shape", .presence = KERF_REQUIRED,
             .schema = &kerf_shape_schema),
    KERF_POSITION_ROW(kerf_part_spec, def.position, "In the compound's frame"),
    KERF_ROW("rotation", ROTATION, kerf_part_spec, def.rotation, "In the compound's frame", .fallback = {0, 0, 0, 1}),
    KERF_NAME_ROW(kerf_part_spec, def.name, "The game's own"),
    KERF_ROW("material", REFERENCE, kerf_part_spec, material, "Of this part alone", .presence = KERF_BOXED,
             .otherwise = "the body's", .schema = &kerf_material_schema),
};

const kerf_schema kerf_part_schema = {.name = "part", .size = sizeof(kerf_part_spec), KERF_FIELDS(part)};

/* A shape with all of a part's keys but the first, or else a part. */
static const kerf_schema operand_schema = {.name = "shape",
                                           .size = sizeof(kerf_part_spec),
                                           .fields = part + 1,
                                           .field_count = KERF_COUNT_OF(part) - 1,
                                           .untyped = &kerf_part_schema,
                                           KERF_VARIANTS(shapes)};
