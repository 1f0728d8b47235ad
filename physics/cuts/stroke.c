#include "cuts/stroke.h"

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

void kerf_stroke_write(kerf_bytes *out, const kerf_stroke *stroke) {
    kerf_write_f64(out, stroke->power);
    kerf_write_f64(out, stroke->push);
    kerf_write_u8(out, kerf_stroke_carves(stroke));
    if (kerf_stroke_carves(stroke)) {
        kerf_write_u8(out, (uint8_t)stroke->tool.op);
        kerf_write_vec3(out, stroke->tool.pose.position);
        kerf_write_quat(out, stroke->tool.pose.rotation);
        kerf_shape_write(out, stroke->tool.shape);
        return;
    }
    const kerf_blade *blade = &stroke->blade;
    kerf_write_vec3(out, blade->plane.normal);
    kerf_write_vec3(out, vec3(blade->plane.offset, blade->reach, blade->width));
    kerf_write_u8(out, (uint8_t)blade->corner_count);
    for (size_t i = 0; i < blade->corner_count; i++) kerf_write_vec3(out, blade->corners[i]);
}

static kerf_vec3 read_near(kerf_reader *in) {
    kerf_vec3 value = kerf_read_vec3(in);
    kerf_read_expect(in, vec3_largest(vec3_abs(value)) <= MAX_DISTANCE);
    return value;
}

static kerf_tool read_tool(kerf_reader *in) {
    uint8_t op = kerf_read_u8(in);
    kerf_tool tool = {.op = kerf_read_expect(in, op <= KERF_CSG_UNION) ? (kerf_csg_op)op : KERF_CSG_SUBTRACT};
    tool.pose.position = read_near(in);
    tool.pose.rotation = kerf_read_quat(in);
    tool.shape = kerf_shape_read(in);
    kerf_read_expect(in, tool.shape && tool.shape->convex_count &&
                             fabs(quat_dot(tool.pose.rotation, tool.pose.rotation) - 1) < 1e-9);
    return tool;
}

static kerf_blade read_blade(kerf_reader *in) {
    kerf_vec3 normal = kerf_read_vec3(in), sizes = read_near(in);
    kerf_blade blade = {.plane = {normal, sizes.x}, .reach = sizes.y, .width = sizes.z};
    uint8_t count = kerf_read_u8(in);
    if (kerf_read_expect(in, (count == 0 || count == 3 || count == 4) && blade.width >= 0 &&
                                 fabs(vec3_length_squared(normal) - 1) < 1e-9))
        while (blade.corner_count < count) blade.corners[blade.corner_count++] = read_near(in);
    return blade;
}

kerf_stroke kerf_stroke_read(kerf_reader *in) {
    kerf_stroke stroke = {.power = kerf_read_f64(in)};
    stroke.push = kerf_read_f64(in);
    kerf_read_expect(in, stroke.push >= 0 && stroke.push <= KERF_MAX_SPEED);
    if (kerf_read_u8(in))
        stroke.tool = read_tool(in);
    else
        stroke.blade = read_blade(in);
    return stroke;
}
