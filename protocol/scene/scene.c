#include "scene/scene.h"

#include "base/error.h"
#include "scene/names.h"

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_scene_spec, __VA_ARGS__)
#define COUNTED(key, kind, ...) KERF_COUNTED_ROW(key, kind, kerf_scene_spec, __VA_ARGS__, .presence = KERF_OPTIONAL)

static const kerf_field debris[] = {
    KERF_ROW("min_volume", NUMBER, kerf_debris, min_volume, "m³; smaller pieces vanish", .fallback = {1e-6},
             .high = 1e9),
    KERF_ROW("lifetime", NUMBER, kerf_debris, lifetime, "Seconds; 0 is for ever", .high = 1e9),
    KERF_ROW("max_count", U32, kerf_debris, max_count, "Past it, the smallest go", .fallback = {4096},
             .high = KERF_MAX_BODIES),
};

const kerf_schema kerf_debris_schema = {.name = "debris", .size = sizeof(kerf_debris), KERF_FIELDS(debris)};

static const kerf_field air[] = {
    KERF_MEMBER_ROW(NUMBER, kerf_air, density, "kg/m³; 0 is a vacuum", .fallback = {1.225},
                    .high = KERF_MAX_AIR_DENSITY),
    KERF_MEMBER_ROW(NUMBER, kerf_air, speed_of_sound, "m/s", .fallback = {340.294}, .low = 1, .high = KERF_MAX_SPEED),
    KERF_MEMBER_ROW(VECTOR, kerf_air, wind, "m/s", .high = KERF_MAX_SPEED),
};

const kerf_schema kerf_air_schema = {.name = "air", .size = sizeof(kerf_air), KERF_FIELDS(air)};

static const kerf_field fields[] = {
    ROW("$schema", TEXT, json_schema, "Where an [editor](#in-an-editor) finds the JSON Schema; Kerf does not look",
        .presence = KERF_OPTIONAL, .high = KERF_MAX_PATH_BYTES),
    ROW("version", U32, version, "Of the scene format", .fallback = {1}, .low = 1, .high = KERF_SCENE_VERSION),
    ROW("name", TEXT, name, "What clients are told that the scene is called", .presence = KERF_OPTIONAL,
        .high = KERF_MAX_NAME_BYTES),
    ROW("tick_rate", U32, world.tick_rate, "Steps a second", .fallback = {60}, .low = 1, .high = KERF_MAX_TICK_RATE),
    ROW("time_scale", NUMBER, world.time_scale, "Simulated seconds in each real one: below 1 is slow motion",
        .fallback = {1}, .low = KERF_MIN_TIME_SCALE, .high = KERF_MAX_TIME_SCALE),
    ROW("history", NUMBER, world.history, "Real seconds that a `seen_tick` may reach back", .fallback = {1},
        .high = KERF_MAX_HISTORY),
    ROW("substeps", U32, world.substeps, "Of the solver, in each step", .fallback = {4}, .low = 1,
        .high = KERF_MAX_SUBSTEPS),
    ROW("seed", U64, world.seed, "Of the world's random numbers", .fallback = {1}, .high = KERF_MAX_EXACT_INTEGER),
    ROW("gravity", VECTOR, world.gravity, "m/s²", .fallback = {0, -9.81, 0}, .high = KERF_MAX_GRAVITY),
    ROW("sleep", BOOL, world.sleep, "Whether bodies at rest stop costing time", .fallback = {1}),
    ROW("contact_threshold", NUMBER, world.contact_threshold,
        "N·s that a blow must pass to raise `contact`; 0 raises none", .high = 1e15),
    ROW("air", OBJECT, world.air, "What bodies with `aero` move through", .schema = &kerf_air_schema),
    ROW("debris", OBJECT, world.debris, "What becomes of the pieces of cuts", .schema = &kerf_debris_schema),
    COUNTED("materials", DICTIONARY, materials.items, materials.count, "For bodies to name, spawned ones too",
            .high = KERF_MAX_MATERIALS, .schema = &kerf_material_schema),
    COUNTED("bodies", LIST, bodies, body_count, "They get the ids 1, 2, 3 and so on", .high = KERF_MAX_BODIES,
            .schema = &kerf_body_schema),
    COUNTED("joints", LIST, joints, joint_count, "Their ids follow those of the bodies", .high = KERF_MAX_JOINTS,
            .schema = &kerf_joint_schema),
    COUNTED("soft_bodies", LIST, soft_bodies, soft_body_count, "Their ids follow those of the joints",
            .high = KERF_MAX_SOFT_BODIES, .schema = &kerf_soft_body_schema),
    COUNTED("weapons", DICTIONARY, weapons.items, weapons.count, "For `fire` to name", .high = KERF_MAX_WEAPONS,
            .schema = &kerf_weapon_schema),
    ROW("players", OBJECT, players, "What a joining player gets, and may do", .presence = KERF_BOXED,
        .otherwise = "a player only reads", .schema = &kerf_players_schema),
    COUNTED("script", LIST, script, script_count, "Those of one tick apply in the order given",
            .high = KERF_MAX_SCRIPT_COMMANDS, .schema = &kerf_command_schema),
};

static kerf_status check_scene(const void *object, kerf_error *error) {
    const kerf_materials *materials = &((const kerf_scene_spec *)object)->materials;
    for (size_t i = 0; i < materials->count; i++)
        if (kerf_check_text(materials->items[i].name, KERF_MAX_NAME_BYTES, "", NULL) != KERF_OK)
            return kerf_fail(error, KERF_TOO_LARGE, "materials",
                             "the name \"%.40s…\" is longer than the limit of %d bytes", materials->items[i].name,
                             KERF_MAX_NAME_BYTES);
    return KERF_OK;
}

const kerf_schema kerf_scene_schema = {
    .name = "scene", .size = sizeof(kerf_scene_spec), KERF_FIELDS(fields), .check = check_scene};

static bool script_adds_weapon(const kerf_command *command) {
    for (size_t i = 0; command->type == KERF_COMMAND_BATCH && i < command->batch.count; i++)
        if (command->batch.commands[i].type == KERF_COMMAND_ADD_WEAPON) return true;
    return command->type == KERF_COMMAND_ADD_WEAPON;
}

kerf_status kerf_scene_read(kerf_scene *scene, kerf_mesh_source meshes, kerf_error *error) {
    kerf_scene_spec *spec = &scene->spec;
    kerf_arena *arena = &scene->document.arena;
    KERF_TRY(kerf_schema_read(&kerf_scene_schema, &scene->document.value, arena, spec, error));
    kerf_materials_prepare(spec->materials, arena);
    scene->loader = (kerf_loader){kerf_shape_cache_create(), meshes, spec->materials, spec->world, spec->players};
    if (spec->players) KERF_TRY(kerf_players_prepare(spec->players, &scene->loader, &scene->document, error));

    bool adds_weapons = false; /* if so, a shot's weapon is looked for only when its tick comes */
    for (size_t i = 0; i < spec->script_count; i++) adds_weapons |= script_adds_weapon(&spec->script[i]);
    scene->script_order = KERF_ARENA_NEW(arena, kerf_keyed, spec->script_count);
    for (uint32_t i = 0; i < spec->script_count; i++) {
        kerf_command *command = &spec->script[i];
        scene->script_order[i] = (kerf_keyed){command->tick ? *command->tick : 0, i};
        size_t warned = scene->document.warnings.count;
        kerf_status status = kerf_command_prepare(command, &scene->loader, &scene->document, error);
        if (command->type == KERF_COMMAND_FIRE && !adds_weapons)
            status = kerf_weapons_check_name(spec->weapons, command->fire.def.weapon, error);
        KERF_TRY(kerf_document_within(&scene->document, warned, status, error, "script[%u]", i));
    }
    kerf_sort(scene->script_order, spec->script_count, arena);
    return KERF_OK;
}

static kerf_status populate(kerf_scene *scene, kerf_world *world, kerf_error *error) {
    KERF_TRY(kerf_weapons_add(scene->spec.weapons, world, error));
    for (size_t i = 0; i < scene->spec.body_count; i++) {
        kerf_body_spec *body = &scene->spec.bodies[i];
        size_t warned = scene->document.warnings.count;
        kerf_status status = kerf_body_prepare(body, &scene->loader, &scene->document, error);
        if (status == KERF_OK) status = kerf_body_spec_spawn(body, world, NULL, error);
        KERF_TRY(kerf_document_within(&scene->document, warned, status, error, "bodies[%zu]", i));
    }
    for (size_t i = 0; i < scene->spec.joint_count; i++) {
        kerf_status status = kerf_joint_spec_spawn(&scene->spec.joints[i], world, NULL, error);
        if (status == KERF_OK) continue;
        kerf_error_within(error, "joints[%zu]", i);
        return status;
    }
    for (size_t i = 0; i < scene->spec.soft_body_count; i++) {
        kerf_soft_spec *body = &scene->spec.soft_bodies[i];
        size_t warned = scene->document.warnings.count;
        kerf_status status = kerf_soft_spec_prepare(body, &scene->loader, &scene->document, error);
        if (status == KERF_OK) status = kerf_soft_spec_spawn(body, world, NULL, error);
        KERF_TRY(kerf_document_within(&scene->document, warned, status, error, "soft_bodies[%zu]", i));
    }
    kerf_world_forget_events(world);
    return KERF_OK;
}

kerf_status kerf_scene_create_world(kerf_scene *scene, kerf_execution execution, kerf_world **world,
                                    kerf_error *error) {
    KERF_TRY(kerf_scene_check_names(scene, error));
    KERF_TRY(kerf_world_create(&scene->spec.world, execution, world, error));
    kerf_status status = populate(scene, *world, error);
    if (status == KERF_OK) return KERF_OK;
    kerf_world_destroy(*world);
    *world = NULL;
    return status;
}

void kerf_scene_free(kerf_scene *scene) {
    kerf_document_free(&scene->document);
    kerf_shape_cache_destroy(scene->loader.cache);
    *scene = (kerf_scene){0};
}
