#include "scene/material.h"

#include "base/error.h"
#include "schema/suggest.h"

#include <string.h>

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_material_spec, __VA_ARGS__)

static const kerf_field fields[] = {
    ROW("density", NUMBER, physical.density, "kg/m³", .fallback = {1000}, .low = KERF_MIN_DENSITY,
        .high = KERF_MAX_DENSITY),
    ROW("friction", NUMBER, physical.friction, "Two combine as their geometric mean", .fallback = {0.6},
        .high = KERF_MAX_FRICTION),
    ROW("restitution", NUMBER, physical.restitution, "Two combine as the larger", .high = 1),
    ROW("rolling_resistance", NUMBER, physical.rolling_resistance,
        "The drag on what rolls, as a share of its load; two combine as the larger", .high = 1),
    ROW("hardness", NUMBER, physical.hardness, "A cut needs at least this much `power`", .fallback = {1}, .high = 1e15),
    ROW("color", COLOR, color, "For clients: `\"#rrggbb\"`, `\"#rgb\"` or [r, g, b] from 0 to 1; each may add alpha",
        .presence = KERF_OPTIONAL),
    ROW("cap", JSON, cap, "For clients: how to draw the faces that cuts make, such as a colour",
        .presence = KERF_OPTIONAL, .high = 4096),
};

const kerf_schema kerf_material_schema = {.name = "material", .size = sizeof(kerf_material_spec), KERF_FIELDS(fields)};

static const char *appearance_of(const kerf_material_spec *spec, kerf_arena *arena) {
    if (!spec->name && !spec->color && !spec->cap) return NULL;
    kerf_bytes json = {0};
    kerf_writer writer = kerf_writer_start(&json, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    if (spec->name) kerf_put_text(kerf_key(&writer, "name"), spec->name);
    if (spec->color) kerf_put_json(kerf_key(&writer, "color"), spec->color);
    if (spec->cap) kerf_put_json(kerf_key(&writer, "cap"), spec->cap);
    kerf_close(&writer);
    const char *text = kerf_arena_text(arena, (const char *)json.items, json.count);
    kerf_array_free(json);
    return text;
}

void kerf_materials_prepare(kerf_materials materials, kerf_arena *arena) {
    for (size_t i = 0; i < materials.count; i++)
        materials.items[i].physical.appearance = appearance_of(&materials.items[i], arena);
}

kerf_status kerf_material_resolve(const kerf_material_spec *spec, kerf_materials named, kerf_arena *arena,
                                  kerf_material *material, kerf_error *error) {
    if (!spec->name) {
        *material = spec->physical;
        material->appearance = appearance_of(spec, arena);
        return KERF_OK;
    }
    for (size_t i = 0; i < named.count; i++) {
        if (strcmp(named.items[i].name, spec->name) != 0) continue;
        *material = named.items[i].physical;
        return KERF_OK;
    }
    kerf_suggestion suggestion = {.word = spec->name};
    for (size_t i = 0; i < named.count; i++) kerf_suggestion_consider(&suggestion, named.items[i].name);
    return kerf_suggestion_fail(&suggestion, "material", "material", error);
}

void kerf_put_material(kerf_writer *writer, const kerf_material *material) {
    kerf_put_fields(writer, &kerf_material_schema, &(kerf_material_spec){.physical = *material});
    const char *json = material->appearance;
    kerf_arena arena = {0};
    kerf_value looks;
    if (json && kerf_decode(KERF_FORMAT_JSON, json, strlen(json), SIZE_MAX, &arena, &looks, NULL) == KERF_OK)
        for (uint32_t i = 0; looks.kind == KERF_VALUE_MAP && i < looks.count; i++)
            kerf_put_value(kerf_key(writer, looks.members[i].key), &looks.members[i].value);
    kerf_arena_free(&arena);
}
