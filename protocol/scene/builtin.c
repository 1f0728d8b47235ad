#include "scene/builtin.h"

#include "scene/builtin/parts.h"

#include <string.h>

const kerf_builtin kerf_builtins[] = {
    {"demo", "a melon on a stump, among more things to cut", kerf_put_demo_scene},
    {"pyramid", "55 crates stand in a pyramid", kerf_put_pyramid_scene},
    {"rubble", "300 rocks pour into a heap", kerf_put_rubble_scene},
    {"slicing", "a script cuts a melon, a ring, a pillar and an anvil", kerf_put_slicing_scene},
    {"fruit", "swipes cut tossed fruit, spare one bomb and set off another", kerf_put_fruit_scene},
    {"tower", "slabs slide on to a tower, and their overhangs are trimmed and fall", kerf_put_tower_scene},
    {"laser", "a laser burns through boulders, and gouges a stump", kerf_put_laser_scene},
    {"dismemberment", "an animated figure is cut apart in slow motion", kerf_put_dismemberment_scene},
    {"ship", "a torch strips a ship's shell at its cut points, and hits a fuel line", kerf_put_ship_scene},
    {"ragdoll", "a jointed figure tumbles down some stairs", kerf_put_ragdoll_scene},
    {"rope_bridge", "planks on ropes bear a crate across a gap", kerf_put_rope_bridge_scene},
    {"course", "a character takes steps, a platform, a slope, a wall and crates to its goal", kerf_put_course_scene},
    {"car", "a script drives a car over hills", kerf_put_car_scene},
    {"glider", "a glider banks, levels out and glides down to a field", kerf_put_glider_scene},
    {"flag", "a flag flutters in the wind", kerf_put_flag_scene},
    {"curtain", "a script slashes a curtain three times", kerf_put_curtain_scene},
    {"jelly", "a jelly drops, wobbles and is sliced in eight", kerf_put_jelly_scene},
    {"guard_rail", "a car hits a guard rail, which stays bent", kerf_put_guard_rail_scene},
    {"log_bridge", "two logs sag under a block of stone", kerf_put_log_bridge_scene},
    {"wing", "a wing droops, then bends up as the wind rises", kerf_put_wing_scene},
    {"range", "a rifle in a cross wind out to 900 m, a shotgun's pattern, and a shot through planks",
     kerf_put_range_scene},
    {"grenades", "grenades are lobbed over a wall, at crates and a row of fuel barrels", kerf_put_grenades_scene},
    {"crossbow", "bolts miss, lead and home on a moving cart", kerf_put_crossbow_scene},
    {"blast", "a great blast fells towers, and its cloud lifts cartons and a sheet", kerf_put_blast_scene},
    {0},
};

bool kerf_builtin_write(const char *name, kerf_bytes *json) {
    for (const kerf_builtin *scene = kerf_builtins; scene->name; scene++) {
        if (strcmp(scene->name, name) != 0) continue;
        kerf_writer writer = kerf_writer_start(json, KERF_FORMAT_JSON);
        kerf_open_map(&writer);
        kerf_put_text(kerf_key(&writer, "name"), name);
        scene->put_members(&writer);
        kerf_close(&writer);
        return true;
    }
    return false;
}
