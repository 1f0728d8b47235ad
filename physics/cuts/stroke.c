#include "cuts/stroke.h"

#include "base/fields.h"
#include "base/hash.h"

#include <float.h>

/* Making a body's pieces and their hulls costs about as much as so many triangles, and a boolean twice a split. */
enum { WORK_OF_A_BODY = 512, BURNING_FACTOR = 2 };

#define MAX_DISTANCE (20 * KERF_MAX_COORDINATE)

kerf_stroke kerf_stroke_within(const kerf_stroke *stroke, kerf_pose frame) {
    kerf_stroke seen = *stroke;
    if (kerf_stroke_carves(stroke))
        seen.tool.pose = pose_relative(frame, stroke->tool.pose);
    else
        seen.blade = kerf_blade_within(&stroke->blade, frame);
    return seen;
}

kerf_bounds kerf_stroke_bounds(const kerf_stroke *stroke) {
    if (!kerf_stroke_carves(stroke)) return kerf_blade_bounds(&stroke->blade);
    mat3 turn = mat3_from_quat(stroke->tool.pose.rotation);
    return bounds_placed(stroke->tool.shape->bounds, &turn, stroke->tool.pose.position);
}

bool kerf_stroke_may_meet(const kerf_stroke *stroke, kerf_bounds bounds) {
    if (!kerf_stroke_carves(stroke)) return kerf_blade_may_meet(&stroke->blade, bounds);
    if (stroke->tool.op == KERF_CSG_INTERSECT) return true;
    /* A union takes what only touches. */
    double touch = stroke->tool.op == KERF_CSG_UNION ? 0.01 * vec3_largest(bounds_half(bounds)) : 0;
    return bounds_overlap(kerf_stroke_bounds(stroke), bounds_grown(bounds, touch));
}

/* With no stroke, all of them. */
static uint64_t triangles_met(const kerf_shape *shape, const kerf_stroke *stroke) {
    uint64_t count = 0;
    for (const kerf_part *part = shape->parts; part < shape->parts + shape->part_count; part++)
        for (size_t i = 0; i < part->solid_count; i++)
            if (!stroke || kerf_stroke_may_meet(stroke, kerf_placed_bounds(part, part->solids[i])))
                count += kerf_solid_triangle_count(part->solids[i]);
    return count;
}

uint64_t kerf_stroke_work(const kerf_stroke *stroke, const kerf_shape *shape) {
    uint64_t work = WORK_OF_A_BODY + triangles_met(shape, stroke);
    if (kerf_stroke_carves(stroke)) work += triangles_met(stroke->tool.shape, NULL);
    return kerf_stroke_burns(stroke) ? BURNING_FACTOR * work : work;
}

kerf_cut_result kerf_stroke_run(const kerf_stroke *stroke, const kerf_shape *shape, const kerf_material *material,
                                kerf_arena *scratch) {
    if (kerf_stroke_carves(stroke)) return kerf_shape_carve(shape, &stroke->tool, material, stroke->power, scratch);
    return kerf_shape_cut(shape, &stroke->blade, material, stroke->power, scratch);
}

kerf_stroke kerf_stroke_keep(const kerf_stroke *stroke) {
    if (stroke->tool.shape) kerf_shape_retain(stroke->tool.shape);
    return *stroke;
}

void kerf_stroke_release(const kerf_stroke *stroke) { kerf_shape_release((kerf_shape *)stroke->tool.shape); }

/* ---- In a save ---- */

enum { SAVED_CORNERS = 64, SAVED_TOOL = 65, SAVED_TOOL_SHAPE = 64 };

static const kerf_datum stroke_fields[] = {
    KERF_DATUM(1, kerf_stroke, power, REAL, -DBL_MAX, DBL_MAX),
    KERF_DATUM(2, kerf_stroke, push, REAL, 0, KERF_MAX_SPEED),
    KERF_DATUM(3, kerf_stroke, cutter, INTEGER, 0, 0x1p53),
    {0},
};

static const kerf_datum blade_fields[] = {
    KERF_DATUM(8, kerf_blade, plane.normal, DIRECTION, 0, 0),
    KERF_DATUM(9, kerf_blade, plane.offset, REAL, -MAX_DISTANCE, MAX_DISTANCE),
    KERF_DATUM(10, kerf_blade, reach, REAL, -MAX_DISTANCE, MAX_DISTANCE),
    KERF_DATUM(11, kerf_blade, width, REAL, 0, MAX_DISTANCE),
    {0},
};

static const kerf_datum tool_fields[] = {
    KERF_DATUM(1, kerf_tool, op, INTEGER, 0, KERF_CSG_UNION),
    KERF_DATUM(2, kerf_tool, pose.position, VECTOR, 0, MAX_DISTANCE),
    KERF_DATUM(3, kerf_tool, pose.rotation, ROTATION, 0, 0),
    {0},
};

uint64_t kerf_stroke_hash(const kerf_stroke *stroke) {
    uint64_t hash = kerf_fields_hash(stroke_fields, stroke, 0);
    if (kerf_stroke_carves(stroke))
        return kerf_fields_hash(tool_fields, &stroke->tool, kerf_hash_u64(hash, stroke->tool.shape->hash));
    for (size_t i = 0; i < stroke->blade.corner_count; i++) hash = kerf_hash_vec3(hash, stroke->blade.corners[i]);
    return kerf_fields_hash(blade_fields, &stroke->blade, hash);
}

void kerf_stroke_write(kerf_bytes *out, const kerf_stroke *stroke) {
    kerf_fields_write(stroke_fields, stroke, out);
    if (kerf_stroke_carves(stroke)) {
        KERF_WRITE_RECORD (out, SAVED_TOOL) {
            kerf_fields_write(tool_fields, &stroke->tool, out);
            KERF_WRITE_RECORD (out, SAVED_TOOL_SHAPE) kerf_shape_write(out, stroke->tool.shape);
        }
        return;
    }
    kerf_fields_write(blade_fields, &stroke->blade, out);
    KERF_WRITE_ROWS (out, SAVED_CORNERS)
        for (size_t i = 0; i < stroke->blade.corner_count; i++) kerf_write_vec3(out, stroke->blade.corners[i]);
}

static void read_tool(kerf_reader *in, kerf_tool *tool) {
    kerf_fields_read(tool_fields, tool, in);
    KERF_READ_RECORD (in, SAVED_TOOL_SHAPE) tool->shape = kerf_shape_read(in);
    kerf_read_expect(in, tool->shape && tool->shape->convex_count &&
                             fabs(quat_dot(tool->pose.rotation, tool->pose.rotation) - 1) < 1e-9);
}

static void read_corners(kerf_reader *in, kerf_blade *blade) {
    uint32_t count = kerf_rows_left(in, sizeof(double[3]));
    if (!kerf_read_expect(in, count == 0 || count == 3 || count == 4)) return;
    for (; blade->corner_count < count; blade->corner_count++) {
        kerf_vec3 corner = blade->corners[blade->corner_count] = kerf_read_vec3(in);
        kerf_read_expect(in, vec3_largest(vec3_abs(corner)) <= MAX_DISTANCE);
    }
}

kerf_stroke kerf_stroke_read(kerf_reader *in) {
    kerf_stroke stroke = {0};
    kerf_fields_read(stroke_fields, &stroke, in);
    if (kerf_records_ahead(in, SAVED_TOOL)) {
        KERF_READ_RECORD (in, SAVED_TOOL) read_tool(in, &stroke.tool);
        return stroke;
    }
    kerf_fields_read(blade_fields, &stroke.blade, in);
    kerf_read_expect(in, fabs(vec3_length_squared(stroke.blade.plane.normal) - 1) < 1e-9);
    KERF_READ_ROWS (in, SAVED_CORNERS) read_corners(in, &stroke.blade);
    return stroke;
}
