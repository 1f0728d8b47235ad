#include "base/material.h"

#include "base/error.h"
#include "base/memory.h"

#include <float.h>

kerf_material kerf_material_default(void) {
    return (kerf_material){.density = 1000, .friction = 0.6, .hardness = 1, .axis = {0, 1, 0}, .cap_size = 1};
}

kerf_status kerf_material_check(const kerf_material *material, kerf_error *error) {
    KERF_TRY(kerf_check_range(material->density, KERF_MIN_DENSITY, KERF_MAX_DENSITY, "material.density", error));
    KERF_TRY(kerf_check_range(material->friction, 0, KERF_MAX_FRICTION, "material.friction", error));
    KERF_TRY(kerf_check_range(material->restitution, 0, 1, "material.restitution", error));
    KERF_TRY(kerf_check_range(material->hardness, 0, DBL_MAX, "material.hardness", error));
    KERF_TRY(kerf_check_range(material->rolling_resistance, 0, 1, "material.rolling_resistance", error));
    KERF_TRY(kerf_check_vector(material->axis, KERF_MAX_COORDINATE, "material.axis", error));
    if (material->cap_size != 0)
        KERF_TRY(kerf_check_range(material->cap_size, KERF_MIN_SIZE, KERF_MAX_SIZE, "material.cap_size", error));
    return kerf_check_text(material->appearance, KERF_MAX_TEXT_BYTES, "material.appearance", error);
}

kerf_material kerf_material_copy(const kerf_material *material) {
    kerf_material copy = *material;
    copy.appearance = kerf_duplicate_text(material->appearance);
    return copy;
}

void kerf_material_free(kerf_material *material) {
    free((char *)material->appearance);
    material->appearance = NULL;
}

void kerf_material_write(kerf_bytes *out, const kerf_material *material) {
    kerf_write_f64(out, material->density);
    kerf_write_f64(out, material->friction);
    kerf_write_f64(out, material->restitution);
    kerf_write_f64(out, material->hardness);
    kerf_write_f64(out, material->rolling_resistance);
    kerf_write_vec3(out, material->axis);
    kerf_write_f64(out, material->cap_size);
    kerf_write_text(out, material->appearance);
}

kerf_material kerf_material_read(kerf_reader *in) {
    kerf_material material;
    material.density = kerf_read_f64(in);
    material.friction = kerf_read_f64(in);
    material.restitution = kerf_read_f64(in);
    material.hardness = kerf_read_f64(in);
    material.rolling_resistance = kerf_read_f64(in);
    material.axis = kerf_read_vec3(in);
    material.cap_size = kerf_read_f64(in);
    material.appearance = kerf_read_text(in);
    kerf_read_expect(in, kerf_material_check(&material, NULL) == KERF_OK);
    return material;
}
