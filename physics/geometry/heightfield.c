/* A grid of heights as level geometry. Its triangles share their vertices from the start, so nothing is welded. */
#include "base/error.h"
#include "geometry/shape.h"
#include "math/float_mode.h"

#include <inttypes.h>

static kerf_status check_grid(const kerf_heightfield_def *def, kerf_error *error) {
    KERF_TRY(kerf_check_range(def->rows, 2, KERF_MAX_TRIANGLES, "rows", error));
    KERF_TRY(kerf_check_range(def->columns, 2, KERF_MAX_TRIANGLES, "columns", error));
    uint64_t triangles = 2 * (uint64_t)(def->rows - 1) * (def->columns - 1);
    if (triangles > KERF_MAX_TRIANGLES)
        return kerf_fail(error, KERF_TOO_LARGE, "heights", "make %" PRIu64 " triangles; the limit is %d", triangles,
                         KERF_MAX_TRIANGLES);
    KERF_TRY(kerf_check_range(def->size_x, KERF_MIN_SIZE * (def->columns - 1), KERF_MAX_SIZE, "size", error));
    KERF_TRY(kerf_check_range(def->size_z, KERF_MIN_SIZE * (def->rows - 1), KERF_MAX_SIZE, "size", error));
    if (!def->heights) return kerf_fail(error, KERF_INVALID, "heights", "are missing");
    for (size_t i = 0; i < (size_t)def->rows * def->columns; i++) {
        if (kerf_check_range(def->heights[i], -KERF_MAX_SIZE / 2, KERF_MAX_SIZE / 2, "", error) == KERF_OK) continue;
        kerf_error_within(error, "heights[%zu]", i);
        return KERF_INVALID;
    }
    return KERF_OK;
}

static kerf_status mark_holes(const kerf_heightfield_def *def, bool *open, uint32_t cells, kerf_error *error) {
    if (def->hole_count && !def->holes) return kerf_fail(error, KERF_INVALID, "holes", "are missing");
    for (size_t i = 0; i < def->hole_count; i++) {
        if (kerf_check_range(def->holes[i], 0, cells - 1, "", error) != KERF_OK) {
            kerf_error_within(error, "holes[%zu]", i);
            return KERF_INVALID;
        }
        open[def->holes[i]] = true;
    }
    return KERF_OK;
}

KERF_IN_FLOAT_MODE static kerf_status make_heightfield(const kerf_heightfield_def *def, kerf_shape **shape,
                                                       kerf_arena *scratch, kerf_error *error) {
    KERF_TRY(check_grid(def, error));
    uint32_t columns = def->columns, cells = (def->rows - 1) * (columns - 1);
    bool *open = KERF_ARENA_ZEROED(scratch, bool, cells);
    KERF_TRY(mark_holes(def, open, cells, error));

    kerf_mesh mesh = kerf_mesh_reserve((size_t)def->rows * columns, 2 * (size_t)cells, scratch);
    for (uint32_t row = 0; row < def->rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            mesh.vertices[mesh.vertex_count++] =
                vec3(def->size_x * column / (columns - 1) - def->size_x / 2, def->heights[row * columns + column],
                     def->size_z * row / (def->rows - 1) - def->size_z / 2);
        }
    }
    for (uint32_t row = 0; row + 1 < def->rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++) {
            uint32_t first = row * columns + column, cell = first - row;
            if (open[cell]) continue;
            mesh_add_triangle(&mesh, first, first + columns, first + 1, 2 * cell);
            mesh_add_triangle(&mesh, first + 1, first + columns, first + columns + 1, 2 * cell + 1);
        }
    }
    if (!mesh.triangle_count) return kerf_fail(error, KERF_INVALID, "holes", "leave no cell");
    *shape = kerf_shape_level(def->hole_count ? kerf_mesh_separate(&mesh, NULL, 1, scratch) : &mesh, NULL, scratch);
    return KERF_OK;
}

kerf_status kerf_shape_heightfield(const kerf_heightfield_def *def, kerf_shape **shape, kerf_error *error) {
    kerf_float_mode callers = kerf_float_mode_enter();
    kerf_arena scratch = {0};
    kerf_status status = make_heightfield(def, shape, &scratch, error);
    kerf_arena_free(&scratch);
    kerf_float_mode_leave(callers);
    return status;
}
