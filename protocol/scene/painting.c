#include "scene/painting.h"

#include "math/vector.h"
#include "wire/writer.h"

#include <string.h>

/* So that a cut at just a choice's `max_angle` gets that choice, on both its sides. */
#define ANGLE_SLACK 1e-6

static bool read_hex_color(const char *text, double color[4]) {
    size_t digits = text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0, width = digits < 6 ? 1 : 2;
    if ((digits != 3 && digits != 4 && digits != 6 && digits != 8) || text[digits + 1]) return false;
    color[3] = 1;
    for (size_t k = 0; k < digits / width; k++) {
        const char pair[] = {text[1 + k * width], text[(k + 1) * width], 0};
        color[k] = (double)strtol(pair, NULL, 16) / 255;
    }
    return true;
}

bool kerf_color_read(const kerf_value *value, double color[4]) {
    if (!value) return false;
    if (kerf_value_text(value)) return read_hex_color(value->text, color);
    if (!kerf_value_at(value, 2) || value->count > 4) return false;
    double channels[4] = {1, 1, 1, 1};
    for (size_t k = 0; k < value->count; k++) {
        channels[k] = kerf_value_number(&value->items[k], -1);
        if (channels[k] < 0 || channels[k] > 1) return false;
    }
    memcpy(color, channels, sizeof channels);
    return true;
}

kerf_value kerf_look_decode(const char *json, kerf_arena *arena) {
    kerf_value look;
    bool sound = json && kerf_decode(KERF_FORMAT_JSON, json, strlen(json), SIZE_MAX, arena, &look, NULL) == KERF_OK;
    return sound ? look : (kerf_value){0};
}

const char *kerf_cap_look(const kerf_value *cap, kerf_arena *arena) {
    if (cap && cap->kind == KERF_VALUE_MAP) return kerf_value_to_json(cap, arena);
    bool color = kerf_color_read(cap, (double[4]){0});
    if (!cap || (!color && !kerf_value_text(cap))) return NULL;
    kerf_member member = {color ? "color" : "name", *cap};
    return kerf_value_to_json(&(kerf_value){.kind = KERF_VALUE_MAP, .count = 1, .members = &member}, arena);
}

size_t kerf_cap_choose(const kerf_value *appearance, double angle) {
    const kerf_value *choices = kerf_value_get(appearance, "cap_by_angle");
    size_t index = 0;
    for (const kerf_value *choice; (choice = kerf_value_at(choices, index)) != NULL; index++) {
        if (angle <= kerf_value_number(kerf_value_get(choice, "max_angle"), 0) + ANGLE_SLACK) break;
    }
    return index;
}

const char *kerf_chosen_cap_look(const kerf_value *appearance, size_t index, kerf_arena *arena) {
    const kerf_value *choice = kerf_value_at(kerf_value_get(appearance, "cap_by_angle"), index);
    return kerf_cap_look(kerf_value_get(choice ? choice : appearance, "cap"), arena);
}

/* An empty one after the last, for the triangles of groups like this one. */
static kerf_coat start_coat(const kerf_painting *painting, const kerf_drawing_group *group) {
    const kerf_coat *last = painting->coat_count ? &painting->coats[painting->coat_count - 1] : NULL;
    return (kerf_coat){.first = last ? last->first + last->count : 0,
                       .part = group->part,
                       .material = group->material,
                       .model = &group->model,
                       .cap = group->cap,
                       .uvs_from_top = group->uvs_from_top};
}

static void add_to_coat(kerf_painting *painting, kerf_coat *coat, const kerf_drawing_group *group) {
    for (size_t i = 0; i < group->triangle_count; i++)
        painting->order[coat->first + coat->count++] = (uint32_t)(group->first_triangle + i);
}

/* Makes one coat for each look that one part's caps get. */
static void paint_caps(kerf_painting *painting, const kerf_drawing_group *caps, size_t count,
                       const kerf_material *material) {
    kerf_value appearance = kerf_look_decode(material->appearance, &painting->arena);
    for (size_t index = 0, left = count; left; index++) {
        kerf_coat coat = start_coat(painting, caps);
        for (size_t i = 0; i < count; i++) {
            if (kerf_cap_choose(&appearance, caps[i].angle) != index) continue;
            add_to_coat(painting, &coat, &caps[i]);
            left--;
        }
        if (!coat.count) continue;
        coat.look = kerf_chosen_cap_look(&appearance, index, &painting->arena);
        painting->coats[painting->coat_count++] = coat;
    }
}

bool kerf_models_equal(const kerf_drawing_model *a, const kerf_drawing_model *b) {
    return a->type == b->type && vec3_is_zero(vec3_sub(a->center, b->center)) &&
           vec3_is_zero(vec3_sub(a->size, b->size)) &&
           vec3_is_zero(vec3_sub(quat_vector(a->rotation), quat_vector(b->rotation))) && a->rotation.w == b->rotation.w;
}

static bool is_like(const kerf_drawing_group *a, const kerf_drawing_group *b) {
    return a->cap == b->cap && a->part == b->part && a->material == b->material &&
           kerf_models_equal(&a->model, &b->model);
}

kerf_painting kerf_paint(const kerf_shape *shape, const kerf_material *material) {
    kerf_painting painting = {.drawing = kerf_shape_drawing(shape, material)};
    const kerf_drawing_group *groups = painting.drawing->groups;
    size_t count = painting.drawing->group_count;
    painting.order = KERF_ARENA_NEW(&painting.arena, uint32_t, painting.drawing->triangle_count);
    painting.coats = KERF_ARENA_NEW(&painting.arena, kerf_coat, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        if (groups[first].cap) {
            while (end < count && is_like(&groups[first], &groups[end])) end++;
            const kerf_material *own = groups[first].material;
            paint_caps(&painting, groups + first, end - first, own ? own : material);
        } else {
            kerf_coat coat = start_coat(&painting, &groups[first]);
            add_to_coat(&painting, &coat, &groups[first]);
            painting.coats[painting.coat_count++] = coat;
        }
    }
    return painting;
}

void kerf_painting_free(kerf_painting *painting) {
    kerf_drawing_free(painting->drawing);
    kerf_arena_free(&painting->arena);
}
