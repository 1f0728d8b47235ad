/* Checks an STL file, binary or text, and leaves a binary one. */
#include "import/mesh_text.h"
#include "import/model.h"

#include <string.h>

#define TITLE_BYTES 80
#define HEADER_BYTES 84
#define FACET_BYTES 50

typedef struct stl_reader {
    kerf_mesh_text text;
    kerf_model *model;
    KERF_ARRAY(kerf_vec3) corners;
} stl_reader;

/* The layout of the words into lines is free. */
static bool next_word(kerf_mesh_text *text) {
    while (!kerf_mesh_text_word(text))
        if (!kerf_mesh_text_next_line(text)) return false;
    return true;
}

static kerf_status need_word(kerf_mesh_text *text, kerf_error *error) {
    if (next_word(text)) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "", "line %zu: the file is cut short: it ends before \"endsolid\"",
                     text->line);
}

static kerf_status read_vertex(stl_reader *stl, kerf_error *error) {
    double numbers[3] = {0};
    for (int i = 0; i < 3; i++) {
        KERF_TRY(need_word(&stl->text, error));
        KERF_TRY(kerf_mesh_text_number(&stl->text, &numbers[i], error));
    }
    kerf_array_push(stl->corners, vec3(numbers[0], numbers[1], numbers[2]));
    return KERF_OK;
}

static kerf_status read_facet(stl_reader *stl, kerf_error *error) {
    kerf_mesh_text *text = &stl->text;
    /* The normal follows from the corners. Exporters leave it out, or write NaN for a thin facet. */
    for (int words = 0; !kerf_mesh_text_is(text, "vertex"); words++) {
        if (words > 6) return kerf_mesh_text_refuse(text, "stands where a facet's first \"vertex\" should", error);
        KERF_TRY(need_word(text, error));
    }
    for (int i = 0; i < 3; i++) {
        if (!kerf_mesh_text_is(text, "vertex"))
            return kerf_mesh_text_refuse(text, "stands where \"vertex\" should: a facet has 3, of 3 numbers", error);
        KERF_TRY(read_vertex(stl, error));
        KERF_TRY(need_word(text, error));
    }
    if (!kerf_mesh_text_is(text, "endloop"))
        return kerf_mesh_text_refuse(text, "stands where \"endloop\" should: a facet has 3 vertices", error);
    KERF_TRY(need_word(text, error));
    if (!kerf_mesh_text_is(text, "endfacet"))
        return kerf_mesh_text_refuse(text, "stands where \"endfacet\" should", error);
    return kerf_model_count(stl->model, 1, 3, error);
}

/* A name runs to the end of its line, unless the whole solid is on that line. */
static void skip_name(kerf_mesh_text *text) {
    kerf_mesh_text before = *text;
    while (*text->at != '\n' && kerf_mesh_text_word(text)) {
        kerf_mesh_text after = *text;
        if (kerf_mesh_text_is(text, "facet") && kerf_mesh_text_word(&after) && kerf_mesh_text_is(&after, "normal")) {
            *text = before;
            return;
        }
        before = *text;
    }
}

static bool ends_solid(const kerf_mesh_text *text) {
    kerf_mesh_text after = *text;
    if (kerf_mesh_text_is(text, "end")) return kerf_mesh_text_word(&after) && kerf_mesh_text_is(&after, "solid");
    return kerf_mesh_text_is(text, "endsolid");
}

static kerf_status read_solids(stl_reader *stl, kerf_error *error) {
    kerf_mesh_text *text = &stl->text;
    while (next_word(text)) {
        /* A facet stands here where the line that ended one solid went on to the next. */
        bool facet_follows = stl->corners.count > 0 && kerf_mesh_text_is(text, "facet");
        if (!facet_follows && !kerf_mesh_text_is(text, "solid"))
            return kerf_mesh_text_refuse(text, "stands where an STL mesh has \"solid\"", error);
        if (!facet_follows) {
            skip_name(text);
            KERF_TRY(need_word(text, error));
        }
        while (!ends_solid(text)) {
            if (!kerf_mesh_text_is(text, "facet"))
                return kerf_mesh_text_refuse(text, "stands where \"facet\" or \"endsolid\" should", error);
            KERF_TRY(read_facet(stl, error));
            KERF_TRY(need_word(text, error));
        }
        skip_name(text);
    }
    return KERF_OK;
}

static void write_header(kerf_model *model, kerf_affine transform) {
    static const uint8_t title[TITLE_BYTES];
    kerf_write_bytes(&model->document, title, sizeof title);
    kerf_write_u32(&model->document, (uint32_t)model->triangle_count);
    kerf_array_push(model->placements, (kerf_placement){0, model->triangle_count, transform});
    model->name = "model.stl";
}

static kerf_status tidy_text(kerf_mesh_text text, kerf_model *model, kerf_error *error) {
    stl_reader stl = {.text = text, .model = model};
    kerf_status status = read_solids(&stl, error);
    if (status == KERF_OK) {
        write_header(model, kerf_model_recentre(stl.corners.items, stl.corners.count));
        for (size_t i = 0; i < stl.corners.count; i++) {
            if (i % 3 == 0) kerf_write_vec3f(&model->document, (vec3f){0, 0, 0});
            kerf_write_vec3f(&model->document, vec3_narrow(stl.corners.items[i]));
            if (i % 3 == 2) kerf_write_bytes(&model->document, "\0", 2);
        }
    }
    kerf_array_free(stl.corners);
    return status;
}

/* Exporters pad files with zeros, or add a line break. More than that would be facets that the count leaves out. */
static bool is_padding(const uint8_t *bytes, size_t size) {
    if (size < FACET_BYTES) return true;
    for (size_t i = 0; i < size; i++)
        if (bytes[i]) return false;
    return true;
}

static kerf_status tidy_binary(const kerf_bytes *content, uint32_t facets, kerf_model *model, kerf_error *error) {
    if (content->count < HEADER_BYTES)
        return kerf_fail(error, KERF_INVALID, "", "is not an STL mesh, or is cut short within its header");
    size_t room = (content->count - HEADER_BYTES) / FACET_BYTES, size = (size_t)facets * FACET_BYTES;
    if (facets > room || !is_padding(content->items + HEADER_BYTES + size, content->count - HEADER_BYTES - size))
        return kerf_fail(error, KERF_INVALID, "",
                         "is not an STL mesh, or is %s: its header counts %u triangles, but it holds %zu",
                         facets > room ? "cut short" : "damaged", facets, room);
    KERF_TRY(kerf_model_count(model, facets, 3 * (size_t)facets, error));
    write_header(model, affine_identity());
    kerf_write_bytes(&model->document, content->items + HEADER_BYTES, size);
    return KERF_OK;
}

kerf_status kerf_tidy_stl(kerf_bytes *content, kerf_model *model, kerf_error *error) {
    kerf_reader in = {.bytes = content->items, .size = content->count};
    kerf_read_bytes(&in, TITLE_BYTES);
    uint32_t facets = kerf_read_u32(&in);
    /* A binary file's title may start with "solid" too, so the size tells them apart. */
    bool sized_as_binary = content->count == HEADER_BYTES + (uint64_t)facets * FACET_BYTES;
    kerf_mesh_text text;
    if (!sized_as_binary && kerf_mesh_text_open(content, &text)) return tidy_text(text, model, error);
    return tidy_binary(content, facets, model, error);
}
