/* Goes over JSON before cJSON does, which accepts more than the standard, has no bound on what it allocates, and
 * can't say what is wrong with a text. */
#include "wire/decode.h"

#include "base/error.h"
#include "wire/utf8.h"

#include <stdio.h>
#include <string.h>

enum { END = -1, MAX_NUMBER_BYTES = 63 /* cJSON's own buffer */ };

typedef struct checker {
    const char *text;
    size_t size, at;
    size_t values, max_values, numbers;
    kerf_long_integers *longs;
    kerf_error *error;
} checker;

static int peek(const checker *json) { return json->at < json->size ? (uint8_t)json->text[json->at] : END; }

static bool starts_with(const checker *json, const char *word) {
    return strlen(word) <= json->size - json->at && memcmp(json->text + json->at, word, strlen(word)) == 0;
}

static bool take(checker *json, const char *word) {
    if (peek(json) != word[0] || !starts_with(json, word)) return false;
    json->at += strlen(word);
    return true;
}

static void skip_space(checker *json) {
    for (int c = peek(json); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = peek(json)) json->at++;
}

/* Columns count characters. A line ends with LF, CR LF or a lone CR. */
static kerf_status fail_at(const checker *json, size_t at, kerf_status status, const char *cause) {
    size_t line = 1, column = 1;
    for (size_t i = 0; i < at; i++) {
        char c = json->text[i];
        if (c == '\n' || (c == '\r' && (i + 1 == json->size || json->text[i + 1] != '\n'))) {
            line++;
            column = 1;
        } else if ((c & 0xc0) != 0x80) {
            column++;
        }
    }
    char place[64];
    snprintf(place, sizeof place, "line %zu, column %zu", line, column);
    return kerf_fail(json->error, status, place, "%s", cause);
}

static kerf_status fail(const checker *json, const char *cause) { return fail_at(json, json->at, KERF_INVALID, cause); }

/* Names the habit behind a mistake, where it is a common one. */
static kerf_status unexpected(const checker *json, const char *wanted) {
    int c = peek(json);
    if (starts_with(json, "//") || starts_with(json, "/*") || c == '#') return fail(json, "JSON allows no comments");
    if (c == '\'' || starts_with(json, "“") || starts_with(json, "”"))
        return fail(json, "JSON puts text in straight double quotes (\")");
    if (starts_with(json, "NaN") || starts_with(json, "Infinity"))
        return fail(json, "numbers must be finite: JSON has no NaN or Infinity");
    if (starts_with(json, "True") || starts_with(json, "False") || starts_with(json, "None"))
        return fail(json, "JSON spells its constants true, false and null");
    if (starts_with(json, "\xc2\xa0"))
        return fail(json, "found a no-break space, which JSON does not take for a space");
    char cause[160];
    if (c == END)
        snprintf(cause, sizeof cause, "expected %s, but the text ends", wanted);
    else if (c > ' ' && c < 0x7f)
        snprintf(cause, sizeof cause, "expected %s, not '%c'", wanted, c);
    else
        snprintf(cause, sizeof cause, "expected %s, not the byte 0x%02x", wanted, (unsigned)c);
    return fail(json, cause);
}

/* The value of the four hexadecimal digits after "\u", or -1. */
static int take_code_unit(checker *json) {
    if (!take(json, "\\u")) return -1;
    int unit = 0;
    for (int i = 0; i < 4; i++, json->at++) {
        int c = peek(json), letter = c | 0x20;
        if (c >= '0' && c <= '9')
            unit = 16 * unit + c - '0';
        else if (letter >= 'a' && letter <= 'f')
            unit = 16 * unit + letter - 'a' + 10;
        else
            return -1;
    }
    return unit;
}

static kerf_status check_escape(checker *json) {
    size_t start = json->at;
    if (start + 1 < json->size && json->text[start + 1] && strchr("\"\\/bfnrt", json->text[start + 1])) {
        json->at += 2;
        return KERF_OK;
    }
    int unit = take_code_unit(json);
    if (unit < 0)
        return fail_at(json, start, KERF_INVALID, "unknown escape: write a backslash as \\\\, or / in a path");
    if (unit == 0) return fail_at(json, start, KERF_INVALID, "text must not hold \\u0000");
    if (unit < 0xd800 || unit > 0xdfff) return KERF_OK;
    int second = unit < 0xdc00 ? take_code_unit(json) : -1;
    if (second >= 0xdc00 && second <= 0xdfff) return KERF_OK;
    return fail_at(json, start, KERF_INVALID, "half of a surrogate pair stands alone");
}

static kerf_status check_string(checker *json) {
    size_t start = json->at++;
    for (int c = peek(json); c != '"'; c = peek(json)) {
        if (c == END || c == '\n' || c == '\r') return fail_at(json, start, KERF_INVALID, "this quote is not closed");
        if (c < ' ') return fail(json, "a tab or other control character in text must be escaped");
        if (c == '\\') {
            KERF_TRY(check_escape(json));
            continue;
        }
        size_t width = kerf_utf8_width(json->text + json->at, json->size - json->at);
        if (!width) return fail(json, "the text is not UTF-8; save it in that encoding");
        json->at += width;
    }
    json->at++;
    return KERF_OK;
}

static bool take_digits(checker *json) {
    size_t start = json->at;
    while (peek(json) >= '0' && peek(json) <= '9') json->at++;
    return json->at > start;
}

static void note_long_integer(checker *json, size_t first_digit, bool negative) {
    uint64_t magnitude = 0;
    for (size_t i = first_digit; i < json->at; i++) {
        uint64_t digit = (uint64_t)(json->text[i] - '0');
        if (magnitude > (UINT64_MAX - digit) / 10) return;
        magnitude = 10 * magnitude + digit;
    }
    kerf_value value = kerf_value_integer(magnitude, negative);
    if (value.kind == KERF_VALUE_LONG && (!negative || magnitude <= (uint64_t)1 << 63))
        kerf_array_push(*json->longs, (kerf_long_integer){json->numbers, value});
}

static kerf_status check_number(checker *json) {
    size_t start = json->at;
    bool negative = take(json, "-");
    size_t first_digit = json->at;
    if (!take_digits(json)) return unexpected(json, "a digit");
    if (json->text[first_digit] == '0' && json->at > first_digit + 1)
        return fail_at(json, first_digit, KERF_INVALID, "a number must not have leading zeros");
    size_t whole_end = json->at;
    if (take(json, ".") && !take_digits(json)) return unexpected(json, "a digit after the point");
    if (take(json, "e") || take(json, "E")) {
        if (!take(json, "+")) take(json, "-");
        if (!take_digits(json)) return unexpected(json, "a digit in the exponent");
    }
    if (json->at - start > MAX_NUMBER_BYTES)
        return fail_at(json, start, KERF_TOO_LARGE, "a number is longer than the limit of 63 characters");
    if (json->at == whole_end) note_long_integer(json, first_digit, negative);
    json->numbers++;
    return KERF_OK;
}

static kerf_status check_value(checker *json, int depth);

static kerf_status check_key(checker *json) {
    if (peek(json) != '"') return unexpected(json, "a key in double quotes");
    KERF_TRY(check_string(json));
    skip_space(json);
    return take(json, ":") ? KERF_OK : unexpected(json, "a colon");
}

static kerf_status check_container(checker *json, int depth) {
    if (depth == KERF_MAX_DEPTH) return fail_at(json, json->at, KERF_TOO_LARGE, "nests deeper than the limit of 32");
    bool object = json->text[json->at++] == '{';
    const char *close = object ? "}" : "]";
    skip_space(json);
    while (!take(json, close)) {
        if (object) KERF_TRY(check_key(json));
        KERF_TRY(check_value(json, depth + 1));
        skip_space(json);
        if (take(json, close)) break;
        size_t comma = json->at;
        if (!take(json, ",")) return unexpected(json, object ? "a comma or }" : "a comma or ]");
        skip_space(json);
        if (peek(json) == close[0]) return fail_at(json, comma, KERF_INVALID, "JSON allows no trailing comma");
    }
    return KERF_OK;
}

static kerf_status check_value(checker *json, int depth) {
    if (++json->values > json->max_values)
        return kerf_fail(json->error, KERF_TOO_LARGE, "", "holds more than the limit of %zu values", json->max_values);
    skip_space(json);
    int c = peek(json);
    if (c == '{' || c == '[') return check_container(json, depth);
    if (c == '"') return check_string(json);
    if (c == '-' || (c >= '0' && c <= '9')) return check_number(json);
    if (c == '.') return fail(json, "a number needs a digit before its point");
    return take(json, "true") || take(json, "false") || take(json, "null") ? KERF_OK : unexpected(json, "a value");
}

kerf_status kerf_json_check(const char *text, size_t size, size_t max_values, kerf_long_integers *longs,
                            kerf_error *error) {
    checker json = {.text = text, .size = size, .max_values = max_values, .longs = longs, .error = error};
    KERF_TRY(check_value(&json, 0));
    skip_space(&json);
    return peek(&json) == END ? KERF_OK : unexpected(&json, "nothing more");
}
