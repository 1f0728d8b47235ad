#include "scene/material.h"

#include "base/error.h"
#include "scene/painting.h"
#include "schema/suggest.h"

#include <string.h>

#define ROW(key, kind, ...) KERF_ROW(key, kind, kerf_material_spec, __VA_ARGS__)

static const kerf_field choice_fields[] = {
    KERF_MEMBER_ROW(NUMBER, kerf_cap_choice, max_angle,
                    "Between the cut's normal and the `axis`: 0 is a cut across it, and π/2 one along it",
                    .presence = KERF_REQUIRED, .high = 1.6),
    KERF_MEMBER_ROW(JSON, kerf_cap_choice, cap, "As a material's", .presence = KERF_REQUIRED,
                    .high = KERF_MAX_CAP_BYTES),
};

const kerf_schema kerf_cap_choice_schema = {
    .name = "cap choice", .size = sizeof(kerf_cap_choice), KERF_FIELDS(choice_fields)};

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
    ROW("skin", JSON, skin, "How to draw its outside, beyond its colour: a name, or the game's own object",
        .presence = KERF_OPTIONAL, .high = KERF_MAX_CAP_BYTES),
    ROW("axis", VECTOR, physical.axis, "Its grain, in the frame of the body or part; upright in a cap's UVs",
        .fallback = {0, 1, 0}, .high = KERF_MAX_COORDINATE),
    ROW("cap_size", NUMBER, physical.cap_size, "Metres that a cap's texture spans", .fallback = {1},
        .low = KERF_MIN_SIZE, .high = KERF_MAX_SIZE),
    ROW("cap", JSON, cap, "How to draw the faces that cuts make: a colour, a material's name, or the game's own object",
        .presence = KERF_OPTIONAL, .high = KERF_MAX_CAP_BYTES),
    KERF_COUNTED_ROW("cap_by_angle", LIST, kerf_material_spec, choices, choice_count,
                     "The first that fits a cut takes the place of `cap`", .presence = KERF_OPTIONAL,
                     .high = KERF_MAX_CAP_CHOICES, .schema = &kerf_cap_choice_schema),
};

static kerf_status check_material(const void *object, kerf_error *error) {
    const kerf_material_spec *spec = object;
    if (vec3_is_zero(spec->physical.axis)) return kerf_fail(error, KERF_INVALID, "axis", "must not be zero");
    for (size_t i = 1; i < spec->choice_count; i++) {
        if (spec->choices[i].max_angle > spec->choices[i - 1].max_angle) continue;
        kerf_error_set(error, KERF_INVALID, "max_angle", "must be larger than the one before, or no cut would fit it");
        kerf_error_within(error, "cap_by_angle[%zu]", i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

const kerf_schema kerf_material_schema = {
    .name = "material", .size = sizeof(kerf_material_spec), KERF_FIELDS(fields), .check = check_material};

/* The last row is part of the appearance, and is written from that. */
static const kerf_schema written_schema = {.fields = fields, .field_count = KERF_COUNT_OF(fields) - 1};

static const kerf_material_spec *find(kerf_materials named, const char *name) {
    for (size_t i = 0; i < named.count && name; i++)
        if (strcmp(named.items[i].name, name) == 0) return &named.items[i];
    return NULL;
}

static void put_name_and_color(kerf_writer *writer, const kerf_material_spec *spec) {
    if (spec->name) kerf_put_text(kerf_key(writer, "name"), spec->name);
    if (spec->color) kerf_put_json(kerf_key(writer, "color"), spec->color);
}

/* Clients hear of no material that no body has, so a cap that names one brings its colour along. */
static void put_cap(kerf_writer *writer, const char *json, kerf_materials named, kerf_arena *arena) {
    kerf_value cap = kerf_look_decode(json, arena);
    const kerf_material_spec *inside = find(named, kerf_value_text(&cap));
    kerf_key(writer, "cap");
    if (!inside) {
        kerf_put_value(writer, &cap);
        return;
    }
    kerf_open_map(writer);
    put_name_and_color(writer, inside);
    kerf_close(writer);
}

static const char *close_json(kerf_writer *writer, kerf_arena *arena) {
    kerf_close(writer);
    const char *text = kerf_arena_text(arena, (const char *)writer->out->items, writer->out->count);
    kerf_array_free(*writer->out);
    return text;
}

static const char *appearance_of(const kerf_material_spec *spec, kerf_materials named, kerf_arena *arena) {
    if (!spec->name && !spec->color && !spec->skin && !spec->cap && !spec->choice_count) return NULL;
    kerf_bytes json = {0};
    kerf_writer writer = kerf_writer_start(&json, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    put_name_and_color(&writer, spec);
    if (spec->skin) kerf_put_json(kerf_key(&writer, "skin"), spec->skin);
    if (spec->cap) put_cap(&writer, spec->cap, named, arena);
    if (spec->choice_count) kerf_open_list(kerf_key(&writer, "cap_by_angle"));
    for (size_t i = 0; i < spec->choice_count; i++) {
        kerf_open_map(&writer);
        kerf_put_number(kerf_key(&writer, "max_angle"), spec->choices[i].max_angle);
        put_cap(&writer, spec->choices[i].cap, named, arena);
        kerf_close(&writer);
    }
    if (spec->choice_count) kerf_close(&writer);
    return close_json(&writer, arena);
}

void kerf_materials_prepare(kerf_materials materials, kerf_arena *arena) {
    for (size_t i = 0; i < materials.count; i++)
        materials.items[i].physical.appearance = appearance_of(&materials.items[i], materials, arena);
}

kerf_status kerf_material_resolve(const kerf_material_spec *spec, kerf_materials named, kerf_arena *arena,
                                  kerf_material *material, kerf_error *error) {
    if (!spec->name) {
        *material = spec->physical;
        material->appearance = appearance_of(spec, named, arena);
        return KERF_OK;
    }
    const kerf_material_spec *found = find(named, spec->name);
    if (found) {
        *material = found->physical;
        return KERF_OK;
    }
    kerf_suggestion suggestion = {.word = spec->name};
    for (size_t i = 0; i < named.count; i++) kerf_suggestion_consider(&suggestion, named.items[i].name);
    return kerf_suggestion_fail(&suggestion, "material", "material", error);
}

void kerf_put_material(kerf_writer *writer, const kerf_material *material) {
    kerf_put_fields(writer, &written_schema, &(kerf_material_spec){.physical = *material});
    kerf_arena arena = {0};
    kerf_value looks = kerf_look_decode(material->appearance, &arena);
    for (uint32_t i = 0; looks.kind == KERF_VALUE_MAP && i < looks.count; i++)
        kerf_put_value(kerf_key(writer, looks.members[i].key), &looks.members[i].value);
    kerf_arena_free(&arena);
}

const char *kerf_material_to_json(const kerf_material *material, kerf_arena *arena) {
    kerf_bytes json = {0};
    kerf_writer writer = kerf_writer_start(&json, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    kerf_put_material(&writer, material);
    return close_json(&writer, arena);
}
