/* Turns tables into the Markdown of the reference docs. */
#include "schema/schema.h"

#include "wire/number.h"

#include <float.h>
#include <string.h>

static const char *const type_names[KERF_FIELD_TYPE_COUNT] = {
    [KERF_FIELD_BOOL] = "true or false",
    [KERF_FIELD_VERDICT] = "true or false",
    [KERF_FIELD_INT] = "integer",
    [KERF_FIELD_SIZE] = "integer",
    [KERF_FIELD_U32] = "integer",
    [KERF_FIELD_U64] = "integer",
    [KERF_FIELD_NUMBER] = "number",
    [KERF_FIELD_PAIR] = "two numbers",
    [KERF_FIELD_VECTOR] = "[x, y, z]",
    [KERF_FIELD_DIRECTION] = "[x, y, z], not zero",
    [KERF_FIELD_EXTENT] = "[x, y, z] or one number",
    [KERF_FIELD_ROTATION] = "[x, y, z, w]",
    [KERF_FIELD_TEXT] = "text",
    [KERF_FIELD_CHOICE] = "",
    [KERF_FIELD_FLAGS] = "list of ",
    [KERF_FIELD_TARGET] = "id or name",
    [KERF_FIELD_COLOR] = "colour",
    [KERF_FIELD_JSON] = "any JSON",
    [KERF_FIELD_VALUE] = "object or name",
    [KERF_FIELD_BYTES] = "bytes, or base64 text",
    [KERF_FIELD_HASH] = "16 hex digits",
    [KERF_FIELD_IDS] = "list of integers",
    [KERF_FIELD_TEXTS] = "list of texts",
    [KERF_FIELD_NUMBERS] = "list of numbers",
    [KERF_FIELD_GRID] = "list of lists of numbers",
    [KERF_FIELD_POINTS] = "list of [x, y, z]",
    [KERF_FIELD_TRIANGLES] = "list of [a, b, c]",
    [KERF_FIELD_SEGMENTS] = "list of [a, b]",
    [KERF_FIELD_OBJECT] = "",
    [KERF_FIELD_REFERENCE] = "name or ",
    [KERF_FIELD_LIST] = "list of ",
    [KERF_FIELD_DICTIONARY] = "name to ",
};

kerf_field_type kerf_field_outward_type(const kerf_field *field) {
    if (field->schema && field->type == KERF_FIELD_JSON) return KERF_FIELD_OBJECT;
    return field->schema && field->type == KERF_FIELD_VALUE ? KERF_FIELD_REFERENCE : field->type;
}

bool kerf_field_is_list(const kerf_field *field) {
    switch (field->type) {
    case KERF_FIELD_FLAGS:
    case KERF_FIELD_IDS:
    case KERF_FIELD_TEXTS:
    case KERF_FIELD_NUMBERS:
    case KERF_FIELD_GRID:
    case KERF_FIELD_POINTS:
    case KERF_FIELD_TRIANGLES:
    case KERF_FIELD_SEGMENTS:
    case KERF_FIELD_LIST: return true;
    default: return field->type == KERF_FIELD_TARGET && field->count_offset;
    }
}

static void add(kerf_bytes *out, const char *text) { kerf_write_bytes(out, text, strlen(text)); }

static void add_code(kerf_bytes *out, const char *text) {
    add(out, "`");
    add(out, text);
    add(out, "`");
}

static void add_words(kerf_bytes *out, const char *const *words) {
    for (size_t i = 0; words[i]; i++) {
        if (i) add(out, ", ");
        add_code(out, words[i]);
    }
}

/* Large powers of ten are shortened, as in 1e9. */
static void add_number(kerf_bytes *out, double number) {
    char text[KERF_NUMBER_BYTES];
    size_t length = kerf_print_number(number, text);
    if (length > 5 && text[0] == '1' && strspn(text + 1, "0") == length - 1) {
        add(out, "1e");
        kerf_print_integer(length - 1, text);
    }
    add(out, number == KERF_MAX_EXACT_INTEGER ? "2^53 − 1" : text);
}

static void add_range(kerf_bytes *out, const kerf_field *field) {
    if (field->high == 0) return;
    if (field->high == DBL_MAX) {
        add(out, "from ");
        add_number(out, field->low);
        return;
    }
    bool text = field->type == KERF_FIELD_TEXT || field->type == KERF_FIELD_JSON;
    if (text || field->type == KERF_FIELD_VECTOR) {
        add(out, text ? "up to " : "±");
    } else if (field->low != field->high) {
        add_number(out, field->low);
        add(out, " to ");
    }
    add_number(out, field->high);
    if (text) add(out, " bytes");
    if (field->count_offset || field->type == KERF_FIELD_GRID) add(out, " items");
}

static void add_default(kerf_bytes *out, const kerf_field *field) {
    bool vector = field->type == KERF_FIELD_VECTOR || field->type == KERF_FIELD_DIRECTION;
    size_t count = field->type == KERF_FIELD_ROTATION ? 4 : vector ? 3 : 1;
    if (field->presence == KERF_REQUIRED) {
        add(out, "required");
    } else if (field->presence != KERF_DEFAULTED || field->schema) {
        add(out, field->otherwise ? field->otherwise : "");
    } else if (field->type == KERF_FIELD_BOOL) {
        add(out, field->fallback[0] != 0 ? "true" : "false");
    } else if (field->type == KERF_FIELD_CHOICE) {
        add_code(out, field->choices[(size_t)field->fallback[0]]);
    } else {
        for (size_t i = 0; i < count; i++) {
            add(out, i ? ", " : count > 1 ? "[" : "");
            add_number(out, field->fallback[i]);
        }
        if (count > 1) add(out, "]");
    }
}

static void add_row(kerf_bytes *out, const kerf_field *field, bool output) {
    add(out, "| ");
    add_code(out, field->name);
    add(out, " | ");
    bool targets = field->type == KERF_FIELD_TARGET && kerf_field_is_list(field);
    add(out, targets ? "list of ids or names" : type_names[kerf_field_outward_type(field)]);
    if (field->choices) add_words(out, field->choices);
    if (field->schema) add(out, field->schema->name);
    if (!output) {
        add(out, " | ");
        add_default(out, field);
        add(out, " | ");
        add_range(out, field);
    }
    add(out, " | ");
    add(out, field->meaning);
    add(out, " |\n");
}

static void add_sentence(kerf_bytes *out, const char *label, void (*add_value)(kerf_bytes *, const kerf_field *),
                         const kerf_field *field) {
    size_t start = out->count;
    add(out, label);
    add_value(out, field);
    if (out->count == start + strlen(label))
        out->count = start;
    else
        add(out, ".");
}

void kerf_field_describe(const kerf_field *field, bool output, kerf_bytes *markdown) {
    add(markdown, field->meaning);
    add(markdown, ".");
    if (output) return;
    if (field->presence != KERF_REQUIRED) add_sentence(markdown, " Default: ", add_default, field);
    add_sentence(markdown, " Range: ", add_range, field);
}

void kerf_schema_describe(const kerf_schema *schema, bool output, kerf_bytes *markdown) {
    if (schema->meaning) {
        add(markdown, "\n**");
        add_code(markdown, schema->name);
        add(markdown, "**: ");
        add(markdown, schema->meaning);
        add(markdown, "\n");
    }
    if (schema->field_count)
        add(markdown, output ? "\n| Key | Type | Meaning |\n|---|---|---|\n"
                             : "\n| Key | Type | Default | Range | Meaning |\n|---|---|---|---|---|\n");
    for (size_t i = 0; i < schema->field_count; i++) add_row(markdown, &schema->fields[i], output);
    for (size_t i = 0; i < schema->variant_count; i++) kerf_schema_describe(&schema->variants[i], output, markdown);
    if (schema->unsupported) {
        add(markdown, schema->variants ? "\nTypes refused as unsupported: " : "\nRefused as unsupported: ");
        add_words(markdown, schema->unsupported);
        add(markdown, ".\n");
    }
}
