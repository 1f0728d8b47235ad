#include "log.h"

#include "base/memory.h"
#include "log_queue.h"
#include "progress.h"
#include "schema/suggest.h"
#include "wire/utf8.h"
#include "wire/writer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MAX_MESSAGE_BYTES = 6000 };

static const char *const level_names[] = {"debug", "info", "warning", "error"};
static atomic_size_t least_level = KERF_LOG_NOTE, as_json;

/* ---- Text ---- */

/* C0 and C1 controls, and bytes that are not UTF-8, have no width. */
static size_t printable_width(const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t width = kerf_utf8_width(text, size);
    bool control = bytes[0] < ' ' || bytes[0] == 0x7f || (width == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0);
    return control ? 0 : width;
}

static void write_escaped(kerf_bytes *line, const char *text) {
    for (size_t at = 0, size = strlen(text); at < size;) {
        size_t width = printable_width(text + at, size - at);
        char escape[5];
        if (width)
            kerf_write_bytes(line, text + at, width);
        else
            kerf_write_bytes(line, escape, (size_t)snprintf(escape, sizeof escape, "\\x%02x", (uint8_t)text[at]));
        at += width ? width : 1;
    }
}

static void write_pair(kerf_bytes *line, const char *key, const char *value) {
    if (!value) return;
    write_escaped(line, key);
    write_escaped(line, value);
}

static void write_text(kerf_bytes *line, kerf_log_level level, kerf_log_topic topic, const char *message) {
    static const char *const openings[] = {"kerf: debug: ", "kerf: ", "kerf: warning: ", "kerf: error: "};
    char client[24];
    snprintf(client, sizeof client, "%" PRIu64, topic.client);
    write_pair(line, openings[level], message);
    write_pair(line, " room=", topic.room);
    write_pair(line, " client=", topic.client ? client : NULL);
    write_pair(line, " peer=", topic.peer);
}

/* ---- JSON ---- */

static void put_time(kerf_writer *writer) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    char text[64];
    size_t length = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + length, sizeof text - length, ".%03dZ", (int)(now.tv_nsec / 1000000));
    kerf_put_text(writer, text);
}

static void write_json(kerf_bytes *line, kerf_log_level level, kerf_log_topic topic, const char *message) {
    kerf_writer writer = kerf_writer_start(line, KERF_FORMAT_JSON);
    kerf_open_map(&writer);
    put_time(kerf_key(&writer, "time"));
    kerf_put_text(kerf_key(&writer, "level"), level_names[level]);
    if (topic.event) kerf_put_text(kerf_key(&writer, "event"), topic.event);
    kerf_put_text(kerf_key(&writer, "message"), message);
    if (topic.room) kerf_put_text(kerf_key(&writer, "room"), topic.room);
    if (topic.client) kerf_put_integer(kerf_key(&writer, "client"), topic.client);
    if (topic.peer) kerf_put_text(kerf_key(&writer, "peer"), topic.peer);
    kerf_close(&writer);
}

/* ---- Logging ---- */

__attribute__((format(printf, 3, 0))) static void log_line(kerf_log_level level, kerf_log_topic topic,
                                                           const char *format, va_list arguments) {
    if (level < least_level) return;
    char message[MAX_MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    kerf_bytes line = {0};
    (as_json ? write_json : write_text)(&line, level, topic, message);
    kerf_write_u8(&line, '\n');
    kerf_progress_erase();
    kerf_log_queue_put(line.items, line.count);
    kerf_array_free(line);
}

void kerf_log(kerf_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line(level, (kerf_log_topic){0}, format, arguments);
    va_end(arguments);
}

void kerf_log_about(kerf_log_level level, kerf_log_topic topic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    log_line(level, topic, format, arguments);
    va_end(arguments);
}

void kerf_log_failure(kerf_log_level level, const char *subject, const kerf_error *error) {
    kerf_log(level, "%s: %s%s%s", subject, error->place, error->place[0] ? ": " : "", error->message);
}

/* ---- Settings ---- */

static kerf_status choose(const char *word, const char *const *words, size_t count, const char *flag,
                          atomic_size_t *setting, kerf_error *error) {
    if (!word) return KERF_OK;
    kerf_suggestion suggestion = {.word = word};
    for (size_t i = 0; i < count; i++) {
        if (strcmp(word, words[i]) == 0) {
            *setting = i;
            return KERF_OK;
        }
        kerf_suggestion_consider(&suggestion, words[i]);
    }
    return kerf_suggestion_fail(&suggestion, "value", flag, error);
}

kerf_status kerf_error_in_file(const char *file, kerf_status status, kerf_error *error) {
    enum { KEPT_BYTES = 150 };
    if (status == KERF_OK || !file) return status;
    size_t length = strlen(file), skipped = length > KEPT_BYTES ? length - KEPT_BYTES : 0;
    kerf_error cause = *error;
    snprintf(error->place, sizeof error->place, "%s%s%s%.100s", skipped ? "…" : "", file + skipped,
             cause.place[0] ? ": " : "", cause.place);
    return status;
}

kerf_status kerf_log_configure(const char *level, const char *format, kerf_error *error) {
    static const char *const formats[] = {"text", "json"};
    kerf_status status = choose(format, formats, KERF_COUNT_OF(formats), "--log-format", &as_json, error);
    if (status != KERF_OK) return status;
    return choose(level, level_names, KERF_COUNT_OF(level_names), "--log-level", &least_level, error);
}
