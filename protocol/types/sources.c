#include "types/sources.h"

#include <stdarg.h>
#include <stdio.h>

void kerf_emit(kerf_bytes *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    kerf_array_reserve(*out, out->count + length + 1);
    va_start(arguments, format);
    vsnprintf((char *)out->items + out->count, length + 1, format, arguments);
    va_end(arguments);
    out->count += length;
}

void kerf_emit_type(kerf_bytes *out, const char *pattern, const kerf_type_member *member, const char *between) {
    for (; *pattern; pattern++) {
        if (*pattern == '@')
            kerf_emit(out, "%s", kerf_member_type_name(member));
        else if (*pattern != '?')
            kerf_write_u8(out, (uint8_t)*pattern);
        else
            for (size_t i = 0; member->field->choices[i]; i++)
                kerf_emit(out, "%s\"%s\"", i ? between : "", member->field->choices[i]);
    }
}
