#include "scene/upload.h"

#include "base/error.h"
#include "base/memory.h"
#include "import/base64.h"
#include "import/mesh_import.h"

static kerf_status import(const char *name, const kerf_value *content, kerf_mesh_file *file, kerf_error *error) {
    kerf_bytes bytes = {0};
    if (content->kind == KERF_VALUE_BINARY) {
        kerf_write_bytes(&bytes, content->bytes, content->count);
    } else if (!kerf_base64_read(content->text, &bytes)) {
        kerf_array_free(bytes);
        return kerf_fail(error, KERF_INVALID, "", "is not in base64");
    }
    return kerf_mesh_import_bytes(name, bytes, &file->arena, &file->mesh, error);
}

kerf_status kerf_upload_take(kerf_document *document, const char *name, kerf_value *content, kerf_error *error) {
    if (content->kind == KERF_VALUE_NULL) return KERF_OK;
    kerf_mesh_file *file = KERF_NEW(kerf_mesh_file, 1);
    kerf_array_push(document->own_meshes, file);
    kerf_error cause = {0};
    kerf_status status = import(name, content, file, &cause);
    if (status != KERF_OK)
        return kerf_fail(error, status, "", "%.200s: %s%s%s", name, cause.place, cause.place[0] ? ": " : "",
                         cause.message);
    kerf_mesh_file_identify(file);
    const kerf_mesh_file *known;
    if (kerf_document_mesh(document, (kerf_mesh_source){0}, name, &known, NULL) != KERF_OK)
        kerf_array_push(document->meshes, (kerf_mesh_use){name, file});
    else if (known->id != file->id)
        return kerf_fail(error, KERF_CONFLICT, "", "%.200s: another mesh has this name already", name);
    *content = (kerf_value){.kind = KERF_VALUE_NULL};
    return KERF_OK;
}
