#include "scene/scene_file.h"

#include "base/error.h"
#include "recording/container.h"
#include "scene/scene.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

kerf_status kerf_scene_file_read(const char *path, kerf_bytes *text, kerf_error *error) {
    enum { PIECE_BYTES = 1 << 16 };
    FILE *file = fopen(path, "rb");
    if (!file) return kerf_fail(error, errno == ENOENT ? KERF_NOT_FOUND : KERF_INVALID, "", "%s", strerror(errno));
    while (text->count <= KERF_MAX_SCENE_BYTES && !feof(file) && !ferror(file)) {
        kerf_array_reserve(*text, text->count + PIECE_BYTES);
        text->count += fread(text->items + text->count, 1, PIECE_BYTES, file);
    }
    int problem = ferror(file) ? errno : 0;
    fclose(file);
    if (problem) return kerf_fail(error, KERF_INVALID, "", "%s", strerror(problem));
    if (text->count <= KERF_MAX_SCENE_BYTES) return KERF_OK;
    return kerf_fail(error, KERF_TOO_LARGE, "", "is larger than the limit of %zu MiB", KERF_MAX_SCENE_BYTES >> 20);
}

/* JSON starts with a byte order mark or with ASCII, so its first bytes show the encoding (RFC 4627). */
static const char *wide_encoding(const uint8_t *text, size_t size) {
    if (size < 2) return NULL;
    bool big = !text[0] || (text[0] == 0xfe && text[1] == 0xff);
    bool little = !text[1] || (text[0] == 0xff && text[1] == 0xfe);
    if (size >= 4 && !text[0] && !text[1]) return "UTF-32BE";
    if (size >= 4 && little && !text[2] && !text[3]) return "UTF-32LE";
    return big ? "UTF-16BE" : little ? "UTF-16LE" : NULL;
}

static kerf_status to_utf8(const char *encoding, const uint8_t *text, size_t size, kerf_bytes *utf8,
                           kerf_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return kerf_fail(error, KERF_UNSUPPORTED, "", "is in %s, which this system can't convert; save it as UTF-8",
                         encoding);
    kerf_array_reserve(*utf8, 2 * size);
    char *in = (char *)text, *out = (char *)utf8->items;
    size_t left = size, room = utf8->capacity;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    utf8->count = utf8->capacity - room;
    if (!left) return KERF_OK;
    return kerf_fail(error, KERF_INVALID, "", "starts like %s, but is broken at byte %zu", encoding, size - left);
}

kerf_status kerf_scene_file_decode(const uint8_t *text, size_t size, kerf_document *document, kerf_error *error) {
    if (!size) return kerf_fail(error, KERF_INVALID, "", "is empty; the least scene is {}");
    if (kerf_container_recognizes(text, size))
        return kerf_fail(error, KERF_INVALID, "", "is a recording, not a scene; kerf replay plays it");
    const char *encoding = wide_encoding(text, size);
    kerf_bytes utf8 = {0};
    kerf_status status = encoding ? to_utf8(encoding, text, size, &utf8, error) : KERF_OK;
    if (status == KERF_OK)
        status = kerf_decode(KERF_FORMAT_JSON, encoding ? utf8.items : text, encoding ? utf8.count : size,
                             KERF_MAX_SCENE_VALUES, &document->arena, &document->value, error);
    kerf_array_free(utf8);
    return status;
}
