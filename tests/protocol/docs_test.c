/* Keeps the docs' tables and the SDKs' types equal to the schema's. With KERF_UPDATE_DOCS set, it rewrites them. */
#include "broadcast/descriptions.h"
#include "broadcast/snapshot_schema.h"
#include "messages/equipment.h"
#include "messages/event.h"
#include "messages/mesh.h"
#include "messages/reply.h"
#include "messages/request.h"
#include "messages/soft_bodies.h"
#include "messages/state.h"
#include "messages/state_schema.h"
#include "scene/scene.h"
#include "support/scratch.h"
#include "types/sources.h"

static const struct {
    const char *page, *marker;
    const kerf_schema *schema;
    bool output;
} tables[] = {
    {"scenes.md", "scene", &kerf_scene_schema, false},
    {"scenes.md", "debris", &kerf_debris_schema, false},
    {"scenes.md", "material", &kerf_material_schema, false},
    {"scenes.md", "cap_choice", &kerf_cap_choice_schema, false},
    {"scenes.md", "body", &kerf_body_schema, false},
    {"scenes.md", "shape", &kerf_shape_schema, false},
    {"scenes.md", "part", &kerf_part_schema, false},
    {"scenes.md", "hazard", &kerf_hazard_schema, false},
    {"scenes.md", "air", &kerf_air_schema, false},
    {"scenes.md", "joint", &kerf_joint_schema, false},
    {"scenes.md", "motor", &kerf_motor_schema, false},
    {"scenes.md", "spring", &kerf_spring_schema, false},
    {"scenes.md", "character", &kerf_character_schema, false},
    {"scenes.md", "vehicle", &kerf_vehicle_schema, false},
    {"scenes.md", "wheel", &kerf_wheel_schema, false},
    {"scenes.md", "suspension", &kerf_suspension_schema, false},
    {"scenes.md", "tire", &kerf_tire_schema, false},
    {"scenes.md", "engine", &kerf_engine_schema, false},
    {"scenes.md", "aero", &kerf_aero_schema, false},
    {"scenes.md", "wing", &kerf_wing_schema, false},
    {"scenes.md", "thruster", &kerf_thruster_schema, false},
    {"scenes.md", "deflection", &kerf_deflection_schema, false},
    {"scenes.md", "power", &kerf_power_schema, false},
    {"scenes.md", "soft_body", &kerf_soft_body_schema, false},
    {"scenes.md", "attachment", &kerf_attachment_schema, false},
    {"scenes.md", "selection", &kerf_selection_schema, false},
    {"protocol.md", "soft_state", &kerf_soft_state_schema, true},
    {"scenes.md", "posed_part", &kerf_posed_part_schema, false},
    {"server.md", "players", &kerf_players_schema, false},
    {"server.md", "player_weapon", &kerf_player_weapon_schema, false},
    {"scenes.md", "command", &kerf_command_schema, false},
    {"protocol.md", "request", &kerf_request_schema, false},
    {"protocol.md", "query", &kerf_query_schema, false},
    {"protocol.md", "hit", &kerf_hit_schema, true},
    {"protocol.md", "joint_state", &kerf_joint_state_schema, true},
    {"protocol.md", "character_state", &kerf_character_state_schema, true},
    {"protocol.md", "vehicle_state", &kerf_vehicle_state_schema, true},
    {"protocol.md", "wheel_pose", &kerf_wheel_pose_schema, true},
    {"protocol.md", "wheel_state", &kerf_wheel_state_schema, true},
    {"protocol.md", "aero_state", &kerf_aero_state_schema, true},
    {"protocol.md", "wing_state", &kerf_wing_state_schema, true},
    {"protocol.md", "welcome", &kerf_welcome_schema, true},
    {"protocol.md", "ok", &kerf_ok_schema, true},
    {"protocol.md", "listed_room", &kerf_listed_room_schema, true},
    {"playback.md", "played_recording", &kerf_played_recording_schema, true},
    {"playback.md", "mark", &kerf_mark_schema, true},
    {"protocol.md", "listed_scene", &kerf_listed_scene_schema, true},
    {"protocol.md", "standing_cloud", &kerf_standing_cloud_schema, true},
    {"protocol.md", "inspection", &kerf_inspection_schema, true},
    {"protocol.md", "inspected_contact", &kerf_inspected_contact_schema, true},
    {"protocol.md", "inspected_part", &kerf_inspected_part_schema, true},
    {"protocol.md", "inspected_tile", &kerf_inspected_tile_schema, true},
    {"protocol.md", "heartbeat", &kerf_heartbeat_schema, true},
    {"protocol.md", "goodbye", &kerf_goodbye_schema, true},
    {"protocol.md", "address", &kerf_address_schema, true},
    {"protocol.md", "error", &kerf_error_schema, true},
    {"protocol.md", "body", &kerf_body_state_schema, true},
    {"protocol.md", "model", &kerf_model_schema, true},
    {"protocol.md", "mesh", &kerf_mesh_schema, true},
    {"protocol.md", "group", &kerf_group_schema, true},
    {"protocol.md", "description", &kerf_description_schema, true},
    {"protocol.md", "controller", &kerf_controller_schema, true},
    {"protocol.md", "interest", &kerf_interest_schema, false},
    {"protocol.md", "joint_description", &kerf_joint_description_schema, true},
    {"protocol.md", "state", &kerf_state_schema, true},
    {"protocol.md", "state_heading", &kerf_state_heading_schema, true},
    {"protocol.md", "whole_body", &kerf_whole_body_schema, true},
    {"protocol.md", "soft_form", &kerf_soft_form_schema, true},
    {"protocol.md", "soft_cap", &kerf_soft_cap_schema, true},
    {"protocol.md", "whole_soft_body", &kerf_whole_soft_body_schema, true},
    {"protocol.md", "snapshot", &kerf_snapshot_schema, true},
    {"protocol.md", "body_pose", &kerf_body_pose_schema, true},
    {"protocol.md", "soft_pose", &kerf_soft_pose_schema, true},
    {"protocol.md", "shape_message", &kerf_shape_message_schema, true},
    {"protocol.md", "material_message", &kerf_material_message_schema, true},
    {"protocol.md", "bodies_message", &kerf_bodies_message_schema, true},
    {"protocol.md", "soft_body_message", &kerf_soft_body_message_schema, true},
    {"protocol.md", "projectiles_message", &kerf_projectiles_message_schema, true},
    {"protocol.md", "joints_message", &kerf_joints_message_schema, true},
    {"protocol.md", "projectile_description", &kerf_projectile_description_schema, true},
    {"protocol.md", "missed", &kerf_missed_schema, true},
    {"protocol.md", "event", &kerf_event_schema, true},
    {"scenes.md", "weapon", &kerf_weapon_schema, false},
    {"scenes.md", "drag", &kerf_drag_schema, false},
    {"scenes.md", "bloom", &kerf_bloom_schema, false},
    {"scenes.md", "homing", &kerf_homing_schema, false},
    {"scenes.md", "wound", &kerf_wound_schema, false},
    {"scenes.md", "explosion", &kerf_explosion_schema, false},
    {"scenes.md", "cloud_def", &kerf_cloud_def_schema, false},
    {"protocol.md", "arc", &kerf_arc_query_schema, false},
    {"protocol.md", "forecast", &kerf_forecast_schema, true},
    {"protocol.md", "projectile", &kerf_projectile_schema, true},
    {"protocol.md", "cloud", &kerf_cloud_schema, true},
    {"command-line.md", "summary", &kerf_summary_schema, true},
};

static void keep_current(const char *path, const char *current) {
    if (strcmp(current, scratch_read(path, NULL)) == 0) return;
    if (!getenv("KERF_UPDATE_DOCS")) fail_msg("%s is stale: run this test with KERF_UPDATE_DOCS=1", path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(current, file);
    assert_int_equal(fclose(file), 0);
}

TEST(the_docs_tables_are_current) {
    for (size_t i = 0; i < KERF_COUNT_OF(tables); i++) {
        const char *path = scratch_text("%s/%s", DOCS_FOLDER, tables[i].page), *page = scratch_read(path, NULL);
        const char *opening = scratch_text("<!-- generated: %s -->\n", tables[i].marker);
        const char *start = strstr(page, opening), *end = start ? strstr(start, "<!-- end -->") : NULL;
        assert_non_null(end);
        kerf_bytes table = {0};
        kerf_schema_describe(tables[i].schema, tables[i].output, &table);
        const char *current = scratch_text("%.*s%s%.*s\n%s", (int)(start - page), page, opening, (int)table.count,
                                           (const char *)table.items, end);
        kerf_array_free(table);
        keep_current(path, current);
    }
}

TEST(no_two_types_have_one_name) {
    kerf_typebook book = kerf_typebook_build();
    for (size_t i = 0; i < book.types.count; i++)
        for (size_t k = 0; k < i; k++)
            if (strcmp(book.types.items[i]->name, book.types.items[k]->name) == 0)
                fail_msg("two tables give the type %s: change the `name` of one", book.types.items[i]->name);
    kerf_typebook_free(&book);
}

TEST(the_sdks_types_are_current) {
    static const struct {
        const char *path;
        void (*write)(kerf_typebook *book, kerf_bytes *out);
    } sources[] = {
        {"web/src/messages.generated.ts", kerf_write_typescript},
        {"csharp/Runtime/Generated/Messages.g.cs", kerf_write_csharp},
        {"python/src/kerf/messages.py", kerf_write_python_types},
        {"python/src/kerf/_methods.py", kerf_write_python_methods},
    };
    kerf_typebook book = kerf_typebook_build();
    for (size_t i = 0; i < KERF_COUNT_OF(sources); i++) {
        kerf_bytes text = {0};
        sources[i].write(&book, &text);
        keep_current(scratch_text("%s/../clients/%s", DOCS_FOLDER, sources[i].path),
                     scratch_text("%.*s", (int)text.count, (const char *)text.items));
        kerf_array_free(text);
    }
    kerf_typebook_free(&book);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_docs_tables_are_current),
        cmocka_unit_test(no_two_types_have_one_name),
        cmocka_unit_test(the_sdks_types_are_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
