/* The C# SDK's message classes. Each writes or reads itself, with no reflection, through the SDK's MessageWriter and
 * MessageReader. Those convert axes, so they are told which vectors are sizes, and which are axial. */
#include "types/sources.h"

#include <string.h>

typedef struct form {
    const char *type;
    const char *call;       /* after "Read" */
    bool reference, listed; /* the type is a class; the member is a List of it */
} form;

static const form forms[KERF_FIELD_TYPE_COUNT] = {
    [KERF_FIELD_BOOL] = {"bool", .call = "Bool"},
    [KERF_FIELD_VERDICT] = {"bool", .call = "Bool"},
    [KERF_FIELD_INT] = {"int", .call = "Int"},
    [KERF_FIELD_SIZE] = {"int", .call = "Int"},
    [KERF_FIELD_U32] = {"uint", .call = "UInt"},
    [KERF_FIELD_U64] = {"long", .call = "Long"},
    [KERF_FIELD_NUMBER] = {"double", .call = "Double"},
    [KERF_FIELD_PAIR] = {"double[]", .call = "Numbers", true},
    [KERF_FIELD_VECTOR] = {"Vec3", .call = "Vec3"},
    [KERF_FIELD_DIRECTION] = {"Vec3", .call = "Vec3"},
    [KERF_FIELD_EXTENT] = {"Vec3", .call = "Size"},
    [KERF_FIELD_ROTATION] = {"Quat", .call = "Quat"},
    [KERF_FIELD_TEXT] = {"string", .call = "String", true},
    [KERF_FIELD_CHOICE] = {"string", .call = "String", true},
    [KERF_FIELD_FLAGS] = {"string", .call = "String", true, true},
    [KERF_FIELD_TARGET] = {"Target", .call = "Target"},
    [KERF_FIELD_HASH] = {"string", .call = "String", true},
    [KERF_FIELD_BYTES] = {"ArraySegment<byte>", .call = "Binary"},
    [KERF_FIELD_IDS] = {"long", .call = "Long", false, true},
    [KERF_FIELD_TEXTS] = {"string", .call = "String", true, true},
    [KERF_FIELD_NUMBERS] = {"double[]", .call = "Numbers", true},
    [KERF_FIELD_GRID] = {"double[][]", .call = "Grid", true},
    [KERF_FIELD_POINTS] = {"Vec3", .call = "Vec3", false, true},
    [KERF_FIELD_SEGMENTS] = {"int[]", .call = "Segments", true},
    [KERF_FIELD_TRIANGLES] = {"int[]", .call = "Triangles", true},
};

/* ---- Names ---- */

/* Some names are taken, by the SDK's own classes or by an engine's. */
static const char *class_name(const char *name) {
    static const char *const taken[][2] = {
        {"Projectile", "ProjectileState"},
        {"ContactPoint", "InspectedContact"},
        {"Tile", "InspectedTile"},
        {"Model", "UncutModel"},
        {"Hit", "QueryHit"},
    };
    for (size_t i = 0; i < KERF_COUNT_OF(taken); i++)
        if (strcmp(name, taken[i][0]) == 0) return taken[i][1];
    return name;
}

/* What a mirror does to these depends on their neighbours, so the SDK writes them itself, in Write and their name. */
static bool is_written_by_hand(const kerf_type *type, const char *key) {
    if (strcmp(type->name, "JointDef") == 0) return strcmp(key, "axis") == 0 || strcmp(key, "steer") == 0;
    if (strcmp(type->name, "HeightfieldShape") == 0) return strcmp(key, "heights") == 0 || strcmp(key, "holes") == 0;
    return strcmp(type->name, "SetCommand") == 0 && strcmp(key, "steer") == 0;
}

static bool has_enum(const kerf_type *type, const kerf_type_member *member) {
    return type->input && member->field->choices;
}

static bool same_words(const char *const *a, const char *const *b) {
    while (a && *a && *b && strcmp(*a, *b) == 0) a++, b++;
    return a && !*a && !*b;
}

/* Members with one list of choices share the first one's enum. */
static const char *enum_name(kerf_typebook *book, const kerf_field *field, const kerf_type_member **first) {
    for (size_t i = 0; i < book->types.count; i++) {
        const kerf_type *type = book->types.items[i];
        for (size_t k = 0; type->input && !type->shorthand && k < type->members.count; k++) {
            *first = &type->members.items[k];
            if (!same_words((*first)->field->choices, field->choices)) continue;
            kerf_bytes words = {0};
            kerf_emit(&words, "%s %s", type->schema->name, (*first)->field->name);
            const char *name = kerf_camel_case(&book->arena, (const char *)words.items);
            kerf_array_free(words);
            return name;
        }
    }
    return NULL;
}

static form form_of(kerf_typebook *book, const kerf_type *type, const kerf_type_member *member) {
    const char *key = member->field->name;
    const kerf_type_member *first;
    if (member->type)
        return (form){class_name(kerf_member_type_name(member)), NULL, true, kerf_field_is_list(member->field)};
    if (has_enum(type, member)) return (form){.type = enum_name(book, member->field, &first)};
    form found = forms[member->field->type];
    if (!found.type) return (form){.type = "JsonValue", .call = "Json", .reference = true};
    if (member->field->type == KERF_FIELD_BYTES && type->input) return (form){"byte[]", "Binary", true, false};
    if (member->field->type == KERF_FIELD_TARGET) found.listed = kerf_field_is_list(member->field);
    if (member->field->type == KERF_FIELD_GRID && strcmp(key, "uvs") == 0) found.call = "Uvs";
    if (member->field->type != KERF_FIELD_VECTOR) return found;
    if (strcmp(key, "size") == 0 || strcmp(key, "scale") == 0) found.call = "Size";
    if (strcmp(key, "angular_velocity") == 0 || strcmp(key, "torque") == 0) found.call = "Axial";
    return found;
}

/* Whether some member takes a name in place of one of these. */
static bool may_be_named(const kerf_typebook *book, const kerf_type *wanted) {
    for (size_t i = 0; i < book->types.count; i++) {
        const kerf_type *type = book->types.items[i];
        for (size_t k = 0; k < type->members.count; k++) {
            const kerf_type_member *each = &type->members.items[k];
            if (each->type == wanted && kerf_field_outward_type(each->field) == KERF_FIELD_REFERENCE) return true;
        }
    }
    return false;
}

static void write_summary(kerf_bytes *out, int indent, const char *comment) {
    if (!comment) return;
    kerf_emit(out, "%*s/// <summary>", indent, "");
    for (bool code = false; *comment; comment++) {
        if (*comment == '`')
            kerf_emit(out, (code = !code) ? "<c>" : "</c>");
        else if (strchr("<>&", *comment))
            kerf_emit(out, "&#%d;", *comment);
        else
            kerf_write_u8(out, (uint8_t)*comment);
    }
    kerf_emit(out, "</summary>\n");
}

/* ---- Fields ---- */

static void write_enum(kerf_typebook *book, kerf_bytes *out, const kerf_type_member *member) {
    const kerf_type_member *first = NULL;
    const char *name = enum_name(book, member->field, &first), *const *words = member->field->choices;
    bool flags = member->field->type == KERF_FIELD_FLAGS;
    if (first != member) return;
    kerf_emit(out, "\n");
    write_summary(out, 4, member->comment);
    kerf_emit(out, "    %spublic enum %s {", flags ? "[Flags] " : "", name);
    for (size_t i = 0; words[i]; i++) {
        kerf_emit(out, "%s %s", i ? "," : "", kerf_camel_case(&book->arena, words[i]));
        if (flags) kerf_emit(out, " = %u", 1U << i);
    }
    kerf_emit(out, " }\n\n    internal static partial class Words\n    {\n");
    kerf_emit(out, "        internal static readonly string[] %s = { ", name);
    kerf_emit_type(out, "? };\n    }\n", member, ", ");
}

/* A list that the server sends is never null, so that it can be used again. */
static void write_field(kerf_typebook *book, kerf_bytes *out, const kerf_type *type, const kerf_type_member *member) {
    form is = form_of(book, type, member);
    bool named = member->field->type == KERF_FIELD_DICTIONARY, collection = named || is.listed;
    bool nullable = member->optional && (type->input || !collection);
    write_summary(out, 8, member->comment);
    kerf_emit(out, "        public %s%s%s%s %s%s;\n",
              named       ? "Dictionary<string, "
              : is.listed ? "List<"
                          : "",
              is.type, collection ? ">" : "", nullable ? "?" : "", kerf_camel_case(&book->arena, member->field->name),
              nullable       ? ""
              : collection   ? " = new()"
              : is.reference ? " = null!"
                             : "");
}

/* ---- Writing ---- */

static void write_value(kerf_bytes *out, const kerf_type_member *member, form is, const char *value) {
    static const char *const special[] = {"Size", "Axial", "Triangles", "Numbers", "Grid", "Uvs"};
    const char *call = "";
    for (size_t i = 0; is.call && i < KERF_COUNT_OF(special); i++)
        if (strcmp(is.call, special[i]) == 0) call = is.call;
    if (member->type)
        kerf_emit(out, "%s.WriteMap(w);", value);
    else if (member->field->type == KERF_FIELD_FLAGS)
        kerf_emit(out, "w.WriteFlags((int)%s, Words.%s);", value, is.type);
    else if (member->field->choices)
        kerf_emit(out, "w.Write(Words.%s[(int)%s]);", is.type, value);
    else
        kerf_emit(out, "w.Write%s(%s);", call, value);
}

static void write_sending(kerf_typebook *book, kerf_bytes *out, const kerf_type *type, const kerf_type_member *member) {
    form is = form_of(book, type, member);
    const char *name = kerf_camel_case(&book->arena, member->field->name);
    if (is_written_by_hand(type, member->field->name)) {
        kerf_emit(out, "            Write%s(w);\n", name);
        return;
    }
    bool named = member->field->type == KERF_FIELD_DICTIONARY, checked = member->optional || is.reference || is.listed;
    kerf_bytes value = {0};
    kerf_emit(&value, "%s%s", name, member->optional && !is.reference && !is.listed ? ".Value" : "");
    kerf_emit(out, "            ");
    if (checked) kerf_emit(out, "if (%s is not null) ", name);
    kerf_emit(out, "{ w.Key(\"%s\"); ", member->field->name);
    if (named) kerf_emit(out, "w.BeginMap(); foreach (var each in %s) { w.Key(each.Key); ", name);
    if (is.listed) kerf_emit(out, "w.BeginList(%s.Count); foreach (var each in %s) ", name, name);
    write_value(out, member, is, named ? "each.Value" : is.listed ? "each" : (const char *)value.items);
    kerf_emit(out, "%s }\n", named ? " } w.EndMap();" : "");
    kerf_array_free(value);
}

static void write_writer(kerf_typebook *book, kerf_bytes *out, const kerf_type *type) {
    bool named = may_be_named(book, type);
    if (named)
        kerf_emit(out,
                  "\n        private JsonValue? _verbatim;\n\n"
                  "        /// <summary>Stands for the one of that name.</summary>\n"
                  "        public static implicit operator %s(string name) => new %s { _verbatim = name };\n",
                  type->name, type->name);
    if (!type->parent)
        kerf_emit(out,
                  "\n        internal void WriteMap(MessageWriter w)\n        {\n%s"
                  "            w.BeginMap();\n            Write(w);\n            w.EndMap();\n        }\n",
                  named ? "            if (_verbatim is not null) { w.Write(_verbatim); return; }\n" : "");
    if (type->variants.count) {
        if (!type->parent) kerf_emit(out, "\n        internal abstract void Write(MessageWriter w);\n");
        return;
    }
    kerf_emit(out, "\n        internal %svoid Write(MessageWriter w)\n        {\n", type->parent ? "override " : "");
    if (type->tag) kerf_emit(out, "            w.Key(\"type\"); w.Write(\"%s\");\n", type->tag);
    for (size_t i = 0; i < type->members.count; i++) write_sending(book, out, type, &type->members.items[i]);
    kerf_emit(out, "        }\n");
}

/* ---- Reading ---- */

static void write_receiving(kerf_typebook *book, kerf_bytes *out, const kerf_type *type,
                            const kerf_type_member *member) {
    form is = form_of(book, type, member);
    const char *name = kerf_camel_case(&book->arena, member->field->name);
    kerf_emit(out, "                    case \"%s\": ", member->field->name);
    kerf_emit(out, is.listed ? "for (int n = r.ReadListCount(); n > 0; n--) %s.Add(" : "%s = ", name);
    if (member->type)
        kerf_emit(out, "%s.From(r)", is.type);
    else
        kerf_emit(out, "r.Read%s()", is.call);
    kerf_emit(out, "%s; break;\n", is.listed ? ")" : "");
}

static void write_cases(kerf_bytes *out, const kerf_type *type) {
    for (size_t i = 0; i < type->variants.count; i++) {
        const kerf_type *variant = type->variants.items[i];
        if (variant->variants.count)
            write_cases(out, variant);
        else if (variant->event)
            kerf_emit(out, "            \"%s\" when @event == \"%s\" => new %s(),\n", variant->tag, variant->event,
                      variant->name);
        else
            kerf_emit(out, "            \"%s\" => new %s(),\n", variant->tag, variant->name);
    }
}

static void write_factory(kerf_bytes *out, const kerf_type *type) {
    kerf_emit(out,
              "\n        internal abstract void Read(MessageReader r);\n\n"
              "        internal static %s? Create(string? type, string? @event) => type switch\n        {\n",
              type->name);
    write_cases(out, type);
    kerf_emit(out, "            _ => null,\n        };\n");
}

static void write_reader(kerf_typebook *book, kerf_bytes *out, const kerf_type *type) {
    if (!type->parent)
        kerf_emit(out,
                  "\n        internal static %s From(MessageReader r) { var it = new %s(); it.Read(r); return it; }\n",
                  class_name(type->name), class_name(type->name));
    kerf_emit(out, "\n        internal %svoid Read(MessageReader r)\n        {\n", type->parent ? "override " : "");
    for (size_t i = 0; i < type->members.count; i++) {
        const kerf_type_member *member = &type->members.items[i];
        kerf_emit(out, "            %s%s;\n", kerf_camel_case(&book->arena, member->field->name),
                  form_of(book, type, member).listed ? ".Clear()" : " = default!");
    }
    kerf_emit(out, "            for (int keys = r.ReadMapCount(); keys > 0; keys--)\n            {\n"
                   "                switch (r.ReadKey())\n                {\n");
    for (size_t i = 0; i < type->members.count; i++) write_receiving(book, out, type, &type->members.items[i]);
    kerf_emit(out, "                    default: r.Skip(); break;\n                }\n            }\n        }\n");
}

/* ---- Classes ---- */

static void write_class(kerf_typebook *book, kerf_bytes *out, const kerf_type *type) {
    for (size_t i = 0; i < type->members.count; i++)
        if (has_enum(type, &type->members.items[i])) write_enum(book, out, &type->members.items[i]);
    kerf_emit(out, "\n");
    write_summary(out, 4, type->comment);
    kerf_emit(out, "    public %s partial class %s%s%s\n    {\n", type->variants.count ? "abstract" : "sealed",
              class_name(type->name), type->parent ? " : " : "", type->parent ? type->parent->name : "");
    for (size_t i = 0; i < type->members.count; i++)
        if (!type->members.items[i].inherited) write_field(book, out, type, &type->members.items[i]);
    if (type->input)
        write_writer(book, out, type);
    else if (!type->variants.count)
        write_reader(book, out, type);
    else if (!type->parent)
        write_factory(out, type);
    kerf_emit(out, "    }\n");
}

void kerf_write_csharp(kerf_typebook *book, kerf_bytes *out) {
    kerf_emit(out,
              "// <auto-generated/>\n// " KERF_GENERATED_NOTICE "\n#nullable enable\n#pragma warning disable CS1591\n\n"
              "using System;\nusing System.Collections.Generic;\n\nnamespace Kerf\n{");
    for (size_t i = 0; i < book->types.count; i++)
        if (!book->types.items[i]->shorthand) write_class(book, out, book->types.items[i]);
    kerf_emit(out, "}\n");
}
