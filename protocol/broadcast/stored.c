#include "broadcast/stored.h"

#include "messages/mesh.h"

kerf_stored *kerf_stored_retain(kerf_stored *stored) {
    stored->references++;
    return stored;
}

void kerf_stored_release(kerf_stored *stored) {
    if (!stored || --stored->references) return;
    kerf_array_free(stored->facts);
    kerf_packed_mesh_free(&stored->mesh);
    free(stored);
}

static kerf_coat read_coat(const kerf_value *group, kerf_arena *arena) {
    const kerf_value *look = kerf_value_get(group, "look"), *material = kerf_value_get(group, "material");
    kerf_material *own = material ? KERF_ARENA_NEW(arena, kerf_material, 1) : NULL;
    if (own) {
        *own = kerf_material_default();
        own->appearance = kerf_value_to_json(material, arena);
    }
    return (kerf_coat){.first = (size_t)kerf_value_whole(kerf_value_get(group, "first")),
                       .count = (size_t)kerf_value_whole(kerf_value_get(group, "count")),
                       .part = kerf_value_text(kerf_value_get(group, "part")),
                       .material = own,
                       .cap = kerf_value_is_true(kerf_value_get(group, "cap")),
                       .uvs_from_top = kerf_value_is_true(kerf_value_get(group, "uvs_from_top")),
                       .look = look && look->kind == KERF_VALUE_MAP ? kerf_value_to_json(look, arena) : NULL};
}

kerf_painting kerf_stored_paint(const kerf_stored *shape) {
    kerf_painting painting = {0};
    kerf_arena *arena = &painting.arena;
    kerf_value facts = kerf_unpack(&shape->facts, arena), groups = kerf_value_list(kerf_value_get(&facts, "groups"));
    painting.coat_count = groups.count;
    painting.coats = KERF_ARENA_NEW(arena, kerf_coat, groups.count);
    size_t *seams = KERF_ARENA_NEW(arena, size_t, groups.count);
    for (size_t i = 0; i < groups.count; i++) {
        painting.coats[i] = read_coat(&groups.items[i], arena);
        seams[i] = painting.coats[i].first;
    }
    painting.drawing = KERF_ARENA_NEW(arena, kerf_drawing, 1);
    *painting.drawing = kerf_packed_mesh_draw(&shape->mesh, shape->frame, seams, groups.count, arena);
    painting.order = KERF_ARENA_NEW(arena, uint32_t, shape->mesh.triangles.count);
    for (uint32_t i = 0; i < shape->mesh.triangles.count; i++) painting.order[i] = i;
    return painting;
}

void kerf_put_stored_mesh(kerf_writer *writer, const kerf_stored *shape) {
    kerf_painting painting = kerf_stored_paint(shape);
    kerf_value facts = kerf_unpack(&shape->facts, &painting.arena);
    kerf_put_triangles(writer, &painting);
    kerf_put_value(kerf_key(writer, "groups"), kerf_value_get(&facts, "groups"));
    kerf_arena_free(&painting.arena);
}
