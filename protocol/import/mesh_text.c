/* Encodings, line ends, words and numbers of text meshes. */
#include "import/mesh_text.h"

#include "import/model.h"

#include <langinfo.h>
#include <string.h>
#include <strings.h>

#define MAX_NUMBER_BYTES 400
#define MAX_QUOTED_BYTES 40
#define END_OF_DOS_TEXT 0x1A

typedef struct encoding {
    size_t width;    /* bytes in a code unit */
    size_t low_byte; /* its place in the unit */
} encoding;

static encoding find_encoding(const kerf_bytes *content) {
    const uint8_t *bytes = content->items;
    if (content->count >= 2 && bytes[0] == 0xFF && bytes[1] == 0xFE) return (encoding){2, 0};
    if (content->count >= 2 && bytes[0] == 0xFE && bytes[1] == 0xFF) return (encoding){2, 1};
    return (encoding){1, 0};
}

/* Only names and comments hold other than ASCII, so any such unit may stand for another. */
static uint8_t unit_at(const kerf_bytes *content, encoding form, size_t index) {
    if (index >= content->count / form.width) return 0;
    const uint8_t *unit = content->items + index * form.width;
    if (form.width == 1 || unit[1 - form.low_byte] == 0) return unit[form.low_byte];
    return unit[1 - form.low_byte] == 0xFE && unit[form.low_byte] == 0xFF ? ' ' : '?';
}

/* How many units at `index` make a UTF-8 byte order mark, or a no-break space. Joined files hold marks anywhere. */
static size_t blank_sequence(const kerf_bytes *content, encoding form, size_t index) {
    uint8_t first = unit_at(content, form, index);
    if (first < 0x80) return 0;
    uint8_t second = unit_at(content, form, index + 1);
    if (first == 0xEF && second == 0xBB && unit_at(content, form, index + 2) == 0xBF) return 3;
    return first == 0xC2 && second == 0xA0 ? 2 : first == 0xA0;
}

bool kerf_mesh_text_open(kerf_bytes *content, kerf_mesh_text *text) {
    encoding form = find_encoding(content);
    size_t units = content->count / form.width, length = 0;
    while (units > 0 &&
           (unit_at(content, form, units - 1) == 0 || unit_at(content, form, units - 1) == END_OF_DOS_TEXT))
        units--;
    for (size_t i = 0; i < units; i++)
        if (unit_at(content, form, i) == 0) return false;

    for (size_t i = 0; i < units; i++) {
        uint8_t unit = unit_at(content, form, i);
        size_t blank = blank_sequence(content, form, i);
        if (unit == '\r' && unit_at(content, form, i + 1) == '\n') continue;
        if (blank) i += blank - 1;
        if (blank || unit == '\t' || unit == '\f' || unit == '\v') unit = ' ';
        content->items[length++] = unit == '\r' ? '\n' : unit;
    }
    content->count = length;
    kerf_write_u8(content, 0);
    content->count = length;
    *text = (kerf_mesh_text){.at = (const char *)content->items, .line = 1, .word = ""};
    return true;
}

/* The line break that a backslash at `at` cancels, or NULL. */
static const char *joined_break(const char *at) {
    if (*at != '\\') return NULL;
    const char *after = at + 1 + strspn(at + 1, " ");
    return *after == '\n' ? after : NULL;
}

bool kerf_mesh_text_word(kerf_mesh_text *text) {
    for (;;) {
        while (*text->at == ' ') text->at++;
        const char *line_break = joined_break(text->at);
        if (!line_break) break;
        text->at = line_break + 1;
        text->line++;
    }
    text->word = text->at;
    while (*text->at && *text->at != ' ' && *text->at != '\n' && *text->at != '#' && !joined_break(text->at))
        text->at++;
    text->length = (size_t)(text->at - text->word);
    return text->length > 0;
}

bool kerf_mesh_text_next_line(kerf_mesh_text *text) {
    while (*text->at && *text->at != '\n') text->at++;
    if (!*text->at) return false;
    text->at++;
    text->line++;
    return true;
}

bool kerf_mesh_text_is(const kerf_mesh_text *text, const char *word) {
    return strlen(word) == text->length && strncasecmp(text->word, word, text->length) == 0;
}

kerf_status kerf_mesh_text_number(const kerf_mesh_text *text, double *number, kerf_error *error) {
    char digits[MAX_NUMBER_BYTES + 1], *end = NULL;
    if (text->length > MAX_NUMBER_BYTES) return kerf_mesh_text_refuse(text, "is too long for a number", error);
    memcpy(digits, text->word, text->length);
    digits[text->length] = 0;
    /* Some exporters follow their machine's language, and write a decimal comma. None groups thousands.
     * strtod follows the language of the game that the server may be a part of. */
    char *point = strpbrk(digits, ".,");
    if (point) *point = nl_langinfo(RADIXCHAR)[0];
    *number = strtod(digits, &end);
    /* Old Windows libraries print NaN as 1.#QNAN, which must not pass for 1 and a comment. */
    bool windows_nan = point && end == point + 1 && *text->at == '#';
    if (*end || windows_nan || digits[strspn(digits, "0123456789+-.,eE")])
        return kerf_mesh_text_refuse(text, "is not a finite number", error);
    if (fabs(*number) > KERF_MAX_MESH_COORDINATE) return kerf_mesh_text_refuse(text, "is too large a number", error);
    return KERF_OK;
}

kerf_status kerf_mesh_text_refuse(const kerf_mesh_text *text, const char *complaint, kerf_error *error) {
    char quoted[MAX_QUOTED_BYTES + 1] = "";
    for (size_t i = 0; i < text->length && i < MAX_QUOTED_BYTES; i++) {
        quoted[i] = text->word[i];
        if (quoted[i] < ' ' || quoted[i] > '~') quoted[i] = '?';
    }
    return kerf_fail(error, KERF_INVALID, "", "line %zu: \"%s\" %s", text->line, quoted, complaint);
}
