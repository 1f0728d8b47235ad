/* The TypeScript SDK's message types. */
#include "types/sources.h"

/* What a client reads, and then what it may write, where that differs. */
static const char *const patterns[KERF_FIELD_TYPE_COUNT][2] = {
    [KERF_FIELD_BOOL] = {"boolean"},
    [KERF_FIELD_VERDICT] = {"boolean"},
    [KERF_FIELD_INT] = {"number"},
    [KERF_FIELD_SIZE] = {"number"},
    [KERF_FIELD_U32] = {"number"},
    [KERF_FIELD_U64] = {"number"},
    [KERF_FIELD_NUMBER] = {"number"},
    [KERF_FIELD_PAIR] = {"[number, number]", "readonly [number, number]"},
    [KERF_FIELD_VECTOR] = {"Vec3", "Readonly<Vec3>"},
    [KERF_FIELD_DIRECTION] = {"Vec3", "Readonly<Vec3>"},
    [KERF_FIELD_EXTENT] = {"Vec3", "Readonly<Vec3> | number"},
    [KERF_FIELD_ROTATION] = {"Quat", "Readonly<Quat>"},
    [KERF_FIELD_TEXT] = {"string"},
    [KERF_FIELD_CHOICE] = {"?"},
    [KERF_FIELD_FLAGS] = {"(?)[]", "readonly (?)[]"},
    [KERF_FIELD_TARGET] = {"Target"},
    [KERF_FIELD_COLOR] = {"Color"},
    [KERF_FIELD_VALUE] = {"object | string"},
    [KERF_FIELD_HASH] = {"string"},
    [KERF_FIELD_BYTES] = {"Uint8Array"},
    [KERF_FIELD_IDS] = {"number[]"},
    [KERF_FIELD_TEXTS] = {"string[]"},
    [KERF_FIELD_NUMBERS] = {"number[]", "readonly number[]"},
    [KERF_FIELD_GRID] = {"number[][]", "readonly (readonly number[])[]"},
    [KERF_FIELD_POINTS] = {"Vec3[]", "readonly Readonly<Vec3>[]"},
    [KERF_FIELD_SEGMENTS] = {"[number, number][]"},
    [KERF_FIELD_TRIANGLES] = {"[number, number, number][]", "readonly (readonly [number, number, number])[]"},
    [KERF_FIELD_OBJECT] = {"@"},
    [KERF_FIELD_REFERENCE] = {"@ | string"},
    [KERF_FIELD_LIST] = {"@[]", "readonly @[]"},
    [KERF_FIELD_DICTIONARY] = {"Record<string, @>"},
};

static const char *pattern_of(const kerf_type_member *member, bool input) {
    const char *const *forms = patterns[kerf_field_outward_type(member->field)];
    if (member->field->type == KERF_FIELD_TARGET && kerf_field_is_list(member->field)) return "readonly Target[]";
    return input && forms[1] ? forms[1] : forms[0] ? forms[0] : "Json";
}

static void write_record(kerf_bytes *out, const kerf_type *type) {
    kerf_emit(out, "export interface %s {\n", type->name);
    if (type->tag) kerf_emit(out, "  type: \"%s\";\n", type->tag);
    if (type->event) kerf_emit(out, "  event: \"%s\";\n", type->event);
    for (size_t i = 0; i < type->members.count; i++) {
        const kerf_type_member *member = &type->members.items[i];
        kerf_emit(out, "  /** %s */\n  %s%s: ", member->comment, member->field->name, member->optional ? "?" : "");
        kerf_emit_type(out, pattern_of(member, type->input), member, " | ");
        kerf_emit(out, "%s;\n", member->optional && type->input ? " | undefined" : "");
    }
    kerf_emit(out, "}\n");
}

void kerf_write_typescript(kerf_typebook *book, kerf_bytes *out) {
    kerf_emit(out, "// " KERF_GENERATED_NOTICE "\n\n"
                   "export type Vec3 = [x: number, y: number, z: number];\n"
                   "export type Quat = [x: number, y: number, z: number, w: number];\n"
                   "/** An entity's id or name. */\n"
                   "export type Target = number | string;\n"
                   "/** `\"#rrggbb\"`, or red, green and blue from 0 to 1. Each may add alpha. */\n"
                   "export type Color = string | readonly number[];\n"
                   "/** The game's own value. */\n"
                   "export type Json = unknown;\n");
    for (size_t i = 0; i < book->types.count; i++) {
        const kerf_type *type = book->types.items[i];
        if (type->shorthand) continue;
        kerf_emit(out, "\n");
        if (type->comment) kerf_emit(out, "/** %s */\n", type->comment);
        if (!type->variants.count) {
            write_record(out, type);
            continue;
        }
        kerf_emit(out, "export type %s =", type->name);
        for (size_t k = 0; k < type->variants.count; k++) kerf_emit(out, "\n  | %s", type->variants.items[k]->name);
        kerf_emit(out, ";\n");
    }
}
