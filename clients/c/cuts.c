/* The requests that cut and carve, and that slow a room down. */
#include "base/error.h"
#include "base/memory.h"
#include "client.h"
#include "fields.h"
#include "weapons.h"

kerf_client_cut_def kerf_client_cut_def_default(void) { return (kerf_client_cut_def){.normal = {0, 1, 0}, .power = 1}; }

kerf_client_carve_def kerf_client_carve_def_default(void) {
    return (kerf_client_carve_def){.shape = kerf_client_body_def_default().shape, .rotation = {0, 0, 0, 1}, .power = 1};
}

static void put_points(kerf_writer *writer, const kerf_vec3 *points, size_t count) {
    kerf_open_list(writer);
    for (size_t i = 0; i < count; i++) kerf_put_vec3(writer, points[i]);
    kerf_close(writer);
}

static void put_hazard(kerf_writer *writer, const kerf_hazard_def *hazard) {
    kerf_open_map(writer);
    if (hazard->part) kerf_put_text(kerf_key(writer, "part"), hazard->part);
    if (hazard->kind) kerf_put_text(kerf_key(writer, "kind"), hazard->kind);
    if (hazard->repeats) kerf_put_bool(kerf_key(writer, "repeats"), true);
    kerf_put_number_unless(writer, "delay", hazard->delay, 0);
    if (hazard->explosion.radius != 0) {
        kerf_open_map(kerf_key(writer, "explosion"));
        kerf_put_blast(writer, &hazard->explosion);
        kerf_close(writer);
    }
    kerf_close(writer);
}

void kerf_put_cutting(kerf_writer *writer, const kerf_client_body_def *body) {
    kerf_put_number_unless(writer, "cut_margin", body->cut_margin, 0);
    if (!body->cut_extend) kerf_put_bool(kerf_key(writer, "cut_extend"), false);
    if (body->anchor_count) put_points(kerf_key(writer, "anchors"), body->anchors, body->anchor_count);
    if (!body->hazard_count) return;
    kerf_open_list(kerf_key(writer, "hazards"));
    for (size_t i = 0; i < body->hazard_count; i++) put_hazard(writer, &body->hazards[i]);
    kerf_close(writer);
}

kerf_status kerf_client_cut(kerf_client *client, const kerf_client_cut_def *def, kerf_request_id *request,
                            kerf_error *error) {
    if (def->corner_count && !def->blade) return kerf_fail(error, KERF_INVALID, "blade", "is counted, but missing");
    kerf_writer writer = kerf_client_open_request(client, "cut");
    kerf_put_target(&writer, "target", def->target);
    if (def->blade) {
        put_points(kerf_key(&writer, "blade"), def->blade, def->corner_count);
    } else {
        kerf_put_vec3(kerf_key(&writer, "point"), def->point);
        kerf_put_vec3(kerf_key(&writer, "normal"), def->normal);
    }
    kerf_put_number_unless(&writer, "power", def->power, 1);
    kerf_put_number_unless(&writer, "push", def->push, 0);
    kerf_put_number_unless(&writer, "extend", def->extend, 0);
    kerf_put_number_unless(&writer, "width", def->width, 0);
    if (def->seen_tick) kerf_put_integer(kerf_key(&writer, "seen_tick"), *def->seen_tick);
    kerf_put_target(&writer, "cutter", def->cutter);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_carve(kerf_client *client, const kerf_client_carve_def *def, kerf_request_id *request,
                              kerf_error *error) {
    static const char *const ops[] = {
        [KERF_CSG_SUBTRACT] = "subtract", [KERF_CSG_INTERSECT] = "intersect", [KERF_CSG_UNION] = "union"};
    if ((size_t)def->op >= KERF_COUNT_OF(ops)) return kerf_fail(error, KERF_INVALID, "op", "is no kerf_csg_op");
    KERF_TRY(kerf_client_check_shape(&def->shape, error));
    kerf_writer writer = kerf_client_open_request(client, "carve");
    kerf_put_target(&writer, "target", def->target);
    kerf_put_text(kerf_key(&writer, "op"), ops[def->op]);
    kerf_put_shape(kerf_key(&writer, "shape"), &def->shape);
    kerf_put_vec3_unless_zero(&writer, "position", def->position);
    kerf_put_quat(kerf_key(&writer, "rotation"), def->rotation);
    kerf_put_number_unless(&writer, "power", def->power, 1);
    if (def->seen_tick) kerf_put_integer(kerf_key(&writer, "seen_tick"), *def->seen_tick);
    kerf_put_target(&writer, "cutter", def->cutter);
    return kerf_client_send_request(client, &writer, request, error);
}

kerf_status kerf_client_set_time_scale(kerf_client *client, double time_scale, kerf_request_id *request,
                                       kerf_error *error) {
    kerf_writer writer = kerf_client_open_request(client, "set_time_scale");
    kerf_put_number(kerf_key(&writer, "time_scale"), time_scale);
    return kerf_client_send_request(client, &writer, request, error);
}
