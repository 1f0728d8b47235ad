/* Checks a Wavefront OBJ file line by line, and keeps its vertices, UVs and faces. */
#include "base/memory.h"
#include "import/mesh_text.h"
#include "import/model.h"
#include "kerf/shape.h"

#include <string.h>

typedef struct obj_reader {
    kerf_mesh_text text;
    kerf_model *model;
    KERF_ARRAY(kerf_vec3) vertices;
    KERF_ARRAY(double) uvs;
    KERF_ARRAY(uint32_t) corner_uvs; /* from 1, or 0 for none */
    kerf_bytes faces;                /* as text */
    size_t face_count;
    /* A face may name a vertex that comes later, so the highest index is checked at the end. */
    size_t highest_index, highest_line;
} obj_reader;

/* The format's statements that add nothing to a surface of polygons, and those that exporters add. */
static const char *const ignored_statements[] = {
    "vn",  "vp",         "g",         "o",      "s",      "usemtl", "mtllib", "l",    "p",        "mg",   "usemap",
    "lod", "maplib",     "bevel",     "ctech",  "stech",  "cstype", "deg",    "bmat", "c_interp", "step", "d_interp",
    "end", "shadow_obj", "trace_obj", "curv",   "curv2",  "parm",   "sp",     "con",  "vc",       "vw",   "fc",
    "t",   "newmtl",     "group",     "object", "smooth", "vx",     "vy",     "vb",   "ext"};

static kerf_status read_vertex(obj_reader *obj, kerf_error *error) {
    double numbers[3] = {0}, extra = 0;
    size_t count = 0;
    for (; kerf_mesh_text_word(&obj->text); count++) /* a weight or a colour may follow the position */
        KERF_TRY(kerf_mesh_text_number(&obj->text, count < 3 ? &numbers[count] : &extra, error));
    if (count < 3)
        return kerf_fail(error, KERF_INVALID, "", "line %zu: a vertex needs 3 numbers, but has %zu", obj->text.line,
                         count);
    if (obj->vertices.count == KERF_MAX_VERTICES) return kerf_model_count(obj->model, 0, KERF_MAX_VERTICES + 1, error);
    kerf_array_push(obj->vertices, vec3(numbers[0], numbers[1], numbers[2]));
    return KERF_OK;
}

/* A v that is left out is 0, and so is what is no number. */
static kerf_status read_uv(obj_reader *obj, kerf_error *error) {
    if (obj->uvs.count == 2 * (size_t)KERF_MAX_VERTICES)
        return kerf_fail(error, KERF_TOO_LARGE, "", "has more than %d UVs", KERF_MAX_VERTICES);
    for (size_t k = 0; k < 2; k++) {
        double number = 0;
        bool sound = kerf_mesh_text_word(&obj->text) && kerf_mesh_text_number(&obj->text, &number, NULL) == KERF_OK;
        kerf_array_push(obj->uvs, sound ? usable_uv(number) : 0);
    }
    while (kerf_mesh_text_word(&obj->text)) continue;
    return KERF_OK;
}

/* Tools that strip a file's UVs may leave the indices, so one out of range only means none. */
static void read_corner_uv(obj_reader *obj, const char *after_vertex) {
    bool given = after_vertex + 1 < obj->text.at;
    long long index = given ? strtoll(after_vertex + 1, NULL, 10) : 0;
    if (index < 0) index += (long long)obj->uvs.count / 2 + 1;
    kerf_array_push(obj->corner_uvs, index > 0 && index <= KERF_MAX_VERTICES ? (uint32_t)index : 0);
}

static void look_up_uvs(obj_reader *obj) {
    kerf_model *model = obj->model;
    for (size_t i = 0; i < obj->corner_uvs.count && obj->uvs.count; i++) {
        size_t index = obj->corner_uvs.items[i];
        bool known = index && index <= obj->uvs.count / 2;
        model->has_uvs |= known;
        for (size_t k = 0; k < 2; k++)
            kerf_array_push(model->corner_uvs, known ? obj->uvs.items[2 * index - 2 + k] : 0);
    }
}

/* A corner is "vertex/uv/normal". */
static kerf_status read_corner(obj_reader *obj, kerf_error *error) {
    const kerf_mesh_text *text = &obj->text;
    char *end = NULL;
    long long index = strtoll(text->word, &end, 10);
    if (end == text->word || (end != text->at && (*end != '/' || end + strspn(end, "0123456789/+-") != text->at)))
        return kerf_mesh_text_refuse(text, "is not a vertex index", error);
    if (index == 0) return kerf_mesh_text_refuse(text, "is out of range: vertices count from 1", error);
    if (index < 0) index += (long long)obj->vertices.count + 1;
    if (index < 1) return kerf_mesh_text_refuse(text, "is out of range: it counts back past the first vertex", error);
    if (index > KERF_MAX_VERTICES) return kerf_mesh_text_refuse(text, "is out of range", error);
    if ((size_t)index > obj->highest_index) {
        obj->highest_index = (size_t)index;
        obj->highest_line = text->line;
    }
    kerf_model_print(&obj->faces, " %lld", index);
    read_corner_uv(obj, end);
    return KERF_OK;
}

static kerf_status read_face(obj_reader *obj, kerf_error *error) {
    size_t start = obj->faces.count, corners = 0;
    kerf_write_u8(&obj->faces, 'f');
    for (; kerf_mesh_text_word(&obj->text); corners++) {
        if (corners == KERF_MAX_FACE_CORNERS)
            return kerf_fail(error, KERF_TOO_LARGE, "", "line %zu: a face has more than %d corners", obj->text.line,
                             KERF_MAX_FACE_CORNERS);
        KERF_TRY(read_corner(obj, error));
    }
    /* Some exporters write a loose edge as a face. Where the file ends in mid-line, it was cut short instead. */
    if (corners == 2 && *obj->text.at) {
        obj->faces.count = start;
        obj->corner_uvs.count -= corners;
        return KERF_OK;
    }
    if (corners < 3)
        return kerf_fail(error, KERF_INVALID, "", "line %zu: a face needs 3 corners, but has %zu%s", obj->text.line,
                         corners, *obj->text.at ? "" : "; the file may be cut short");
    kerf_write_u8(&obj->faces, '\n');
    obj->face_count++;
    return kerf_model_count(obj->model, corners - 2, corners, error);
}

/* A backslash at the end of a line carries a statement on, unless it belongs to a name or a path. */
static void skip_statement(kerf_mesh_text *text) {
    if (kerf_mesh_text_is(text, "mtllib") || kerf_mesh_text_is(text, "usemtl")) return;
    if (kerf_mesh_text_is(text, "o") || kerf_mesh_text_is(text, "g")) return;
    while (kerf_mesh_text_word(text)) continue;
}

static kerf_status read_line(obj_reader *obj, kerf_error *error) {
    kerf_mesh_text *text = &obj->text;
    if (!kerf_mesh_text_word(text)) return KERF_OK;
    if (kerf_mesh_text_is(text, "v")) return read_vertex(obj, error);
    if (kerf_mesh_text_is(text, "vt")) return read_uv(obj, error);
    if (kerf_mesh_text_is(text, "f") || kerf_mesh_text_is(text, "fo")) return read_face(obj, error);
    if (kerf_mesh_text_is(text, "surf"))
        return kerf_mesh_text_refuse(text, "is a free-form surface: export the model as polygons", error);
    for (size_t i = 0; i < KERF_COUNT_OF(ignored_statements); i++) {
        if (!kerf_mesh_text_is(text, ignored_statements[i])) continue;
        skip_statement(text);
        return KERF_OK;
    }
    return kerf_mesh_text_refuse(text, "is not an OBJ statement", error);
}

static kerf_status read_obj(obj_reader *obj, kerf_error *error) {
    do {
        KERF_TRY(read_line(obj, error));
    } while (kerf_mesh_text_next_line(&obj->text));
    if (obj->highest_index > obj->vertices.count)
        return kerf_fail(error, KERF_INVALID, "", "line %zu: vertex %zu is out of range: the file has %zu",
                         obj->highest_line, obj->highest_index, obj->vertices.count);

    look_up_uvs(obj);
    kerf_model *model = obj->model;
    kerf_affine transform = kerf_model_recentre(obj->vertices.items, obj->vertices.count);
    for (size_t i = 0; i < obj->vertices.count; i++) {
        kerf_vec3 v = obj->vertices.items[i];
        kerf_model_print(&model->document, "v %lld %lld %lld\n", (long long)v.x, (long long)v.y, (long long)v.z);
    }
    if (obj->face_count) kerf_write_bytes(&model->document, obj->faces.items, obj->faces.count);
    kerf_array_push(model->placements, (kerf_placement){0, obj->face_count, transform});
    model->name = "model.obj";
    return KERF_OK;
}

kerf_status kerf_tidy_obj(kerf_bytes *content, kerf_model *model, kerf_error *error) {
    obj_reader obj = {.model = model};
    if (!kerf_mesh_text_open(content, &obj.text))
        return kerf_fail(error, KERF_INVALID, "", "is not an OBJ mesh: it holds binary data, not text");
    kerf_status status = read_obj(&obj, error);
    kerf_array_free(obj.vertices);
    kerf_array_free(obj.uvs);
    kerf_array_free(obj.corner_uvs);
    kerf_array_free(obj.faces);
    return status;
}
