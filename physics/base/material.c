#include "base/material.h"

#include "base/error.h"
#include "base/fields.h"
#include "base/shared.h"

#include <float.h>

kerf_material kerf_material_default(void) {
    return (kerf_material){.density = 1000, .friction = 0.6, .hardness = 1, .axis = {0, 1, 0}, .cap_size = 1};
}

#define FIELD(number, member, kind, low, high)                                                                         \
    KERF_NAMED_DATUM(number, "material." #member, kerf_material, member, kind, low, high)

static const kerf_datum material_fields[] = {
    FIELD(1, density, REAL, KERF_MIN_DENSITY, KERF_MAX_DENSITY),
    FIELD(2, friction, REAL, 0, KERF_MAX_FRICTION),
    FIELD(3, restitution, REAL, 0, 1),
    FIELD(4, hardness, REAL, 0, DBL_MAX),
    FIELD(5, rolling_resistance, REAL, 0, 1),
    FIELD(6, axis, VECTOR, 0, KERF_MAX_COORDINATE),
    FIELD(7, cap_size, REAL, 0, KERF_MAX_SIZE),
    FIELD(8, appearance, TEXT, 0, KERF_MAX_TEXT_BYTES),
    {0},
};

kerf_status kerf_material_check(const kerf_material *material, kerf_error *error) {
    if (material->cap_size != 0)
        KERF_TRY(kerf_check_range(material->cap_size, KERF_MIN_SIZE, KERF_MAX_SIZE, "material.cap_size", error));
    return kerf_fields_check(material_fields, material, error);
}

kerf_material kerf_material_copy(const kerf_material *material) {
    kerf_material copy = *material;
    copy.appearance = kerf_shared_text(material->appearance);
    return copy;
}

void kerf_material_free(kerf_material *material) {
    kerf_shared_release(material->appearance);
    material->appearance = NULL;
}

uint64_t kerf_material_hash(uint64_t hash, const kerf_material *material) {
    return kerf_fields_hash(material_fields, material, hash);
}

void kerf_material_write(kerf_bytes *out, const kerf_material *material) {
    kerf_table_write(out, KERF_SAVED_MATERIAL, material_fields, material);
}

kerf_material kerf_material_read(kerf_reader *in) {
    kerf_material material = {0};
    kerf_table_read(in, KERF_SAVED_MATERIAL, material_fields, &material);
    kerf_read_expect(in, material.cap_size == 0 || material.cap_size >= KERF_MIN_SIZE);
    return material;
}
