#include "stock.h"

#include "base/memory.h"
#include "mesh.h"

static size_t size_of(const kerf_stocked *item) {
    size_t size = sizeof *item + kerf_text_size(item->material) +
                  item->packed.vertices.capacity * sizeof(kerf_packed_vertex) +
                  item->packed.triangles.capacity * sizeof(kerf_packed_triangle);
    const kerf_client_mesh *mesh = item->mesh;
    if (!mesh) return size;
    for (size_t i = 0; i < mesh->group_count; i++)
        size += sizeof(kerf_client_group) + kerf_text_size(mesh->groups[i]->part) +
                kerf_text_size(mesh->groups[i]->material) + kerf_text_size(mesh->groups[i]->look);
    return size + mesh->vertex_count * 5 * sizeof(double) + mesh->cap_count * sizeof(uint32_t) +
           mesh->triangle_count * (4 * sizeof(uint32_t) + 3 * sizeof(kerf_vec3));
}

void kerf_stock_add(kerf_stock *stock, kerf_id_map *shelf, uint64_t id, kerf_stocked item) {
    item.references = 1;
    item.serial = ++stock->added;
    item.size = size_of(&item);
    for (size_t i = 0; item.mesh && i < item.mesh->vertex_count; i++)
        item.radius = real_max(item.radius, vec3_length(item.mesh->vertices[i]));
    stock->size += item.size;
    kerf_id_slot *slot = kerf_id_map_add(shelf, id);
    kerf_stock_release(stock, slot->pointer);
    slot->pointer = kerf_duplicate(&item, 1, sizeof item);
}

void kerf_stock_drop(kerf_stock *stock, kerf_id_map *shelf, uint64_t id) {
    kerf_stock_release(stock, kerf_id_map_get(shelf, id));
    kerf_id_map_remove(shelf, id);
}

void kerf_stock_drop_all(kerf_stock *stock) {
    kerf_id_map *shelves[] = {&stock->shapes, &stock->materials};
    for (size_t i = 0; i < KERF_COUNT_OF(shelves); i++) {
        for (size_t k = 0; k < shelves[i]->capacity; k++) kerf_stock_release(stock, shelves[i]->slots[k].pointer);
        kerf_id_map_free(shelves[i]);
    }
}

kerf_stocked *kerf_stock_use(const kerf_id_map *shelf, uint64_t id) {
    kerf_stocked *item = kerf_id_map_get(shelf, id);
    if (item) item->references++;
    return item;
}

void kerf_stock_release(kerf_stock *stock, kerf_stocked *item) {
    if (!item || --item->references) return;
    stock->size -= item->size;
    free(item->material);
    if (item->mesh) kerf_client_mesh_free(item->mesh);
    kerf_packed_mesh_free(&item->packed);
    free(item);
}
