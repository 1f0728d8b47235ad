/* The Python package's message types, and its methods that send them. */
#include "types/sources.h"

#include <string.h>

/* What a client reads, and then what it may write, where that differs. */
static const char *const patterns[KERF_FIELD_TYPE_COUNT][2] = {
    [KERF_FIELD_BOOL] = {"bool"},
    [KERF_FIELD_VERDICT] = {"bool"},
    [KERF_FIELD_INT] = {"int"},
    [KERF_FIELD_SIZE] = {"int"},
    [KERF_FIELD_U32] = {"int"},
    [KERF_FIELD_U64] = {"int"},
    [KERF_FIELD_NUMBER] = {"float"},
    [KERF_FIELD_PAIR] = {"list[float]", "Numbers"},
    [KERF_FIELD_VECTOR] = {"list[float]", "Numbers"},
    [KERF_FIELD_DIRECTION] = {"list[float]", "Numbers"},
    [KERF_FIELD_EXTENT] = {"list[float]", "Numbers | float"},
    [KERF_FIELD_ROTATION] = {"list[float]", "Numbers"},
    [KERF_FIELD_TEXT] = {"str"},
    [KERF_FIELD_CHOICE] = {"Literal[?]"},
    [KERF_FIELD_FLAGS] = {"list[Literal[?]]", "Sequence[Literal[?]]"},
    [KERF_FIELD_TARGET] = {"Target"},
    [KERF_FIELD_COLOR] = {"str | list[float]", "str | Numbers"},
    [KERF_FIELD_VALUE] = {"Mapping[str, Any] | str"},
    [KERF_FIELD_HASH] = {"str"},
    [KERF_FIELD_BYTES] = {"bytes"},
    [KERF_FIELD_IDS] = {"list[int]"},
    [KERF_FIELD_TEXTS] = {"list[str]"},
    [KERF_FIELD_NUMBERS] = {"list[float]", "Numbers"},
    [KERF_FIELD_GRID] = {"list[list[float]]", "Rows"},
    [KERF_FIELD_POINTS] = {"list[list[float]]", "Rows"},
    [KERF_FIELD_SEGMENTS] = {"list[list[int]]"},
    [KERF_FIELD_TRIANGLES] = {"list[list[int]]", "Rows"},
    [KERF_FIELD_OBJECT] = {"@"},
    [KERF_FIELD_REFERENCE] = {"@ | str"},
    [KERF_FIELD_LIST] = {"list[@]", "Sequence[@]"},
    [KERF_FIELD_DICTIONARY] = {"dict[str, @]", "Mapping[str, @]"},
};

static void write_hint(kerf_bytes *out, const kerf_type_member *member, bool input) {
    const char *const *forms = patterns[kerf_field_outward_type(member->field)];
    const char *pattern = input && forms[1] ? forms[1] : forms[0] ? forms[0] : "Any";
    if (member->field->type == KERF_FIELD_TARGET && kerf_field_is_list(member->field)) pattern = "Sequence[Target]";
    kerf_emit_type(out, pattern, member, ", ");
}

static bool is_reserved(const char *key) {
    static const char *const words[] = {"$schema", "and", "as",  "class", "from", "global", "if",   "import",
                                        "in",      "is",  "not", "or",    "pass", "return", "with", "yield"};
    for (size_t i = 0; i < KERF_COUNT_OF(words); i++)
        if (strcmp(words[i], key) == 0) return true;
    return false;
}

/* ---- Types ---- */

/* A key that can't be a name is inherited from a base, which is made by a call. */
static bool write_base(kerf_bytes *out, const kerf_type *type) {
    bool needed = false;
    for (size_t i = 0; i < type->members.count; i++) {
        const kerf_type_member *member = &type->members.items[i];
        if (!is_reserved(member->field->name)) continue;
        if (!needed) kerf_emit(out, "\n\n_%s = TypedDict(\"_%s\", {\n", type->name, type->name);
        needed = true;
        kerf_emit(out, "    \"%s\": %s[", member->field->name, member->optional ? "NotRequired" : "Required");
        write_hint(out, member, type->input);
        kerf_emit(out, "],  # %s\n", member->comment);
    }
    if (needed) kerf_emit(out, "})\n");
    return needed;
}

static void write_record(kerf_bytes *out, const kerf_type *type) {
    bool based = write_base(out, type);
    kerf_emit(out, "\n\nclass %s(%s%s):\n", type->name, based ? "_" : "", based ? type->name : "TypedDict");
    if (type->comment) kerf_emit(out, "    \"\"\"%s\"\"\"\n\n", type->comment);
    if (type->tag) kerf_emit(out, "    type: Literal[\"%s\"]\n", type->tag);
    if (type->event) kerf_emit(out, "    event: Literal[\"%s\"]\n", type->event);
    for (size_t i = 0; i < type->members.count; i++) {
        const kerf_type_member *member = &type->members.items[i];
        if (is_reserved(member->field->name)) continue;
        kerf_emit(out, "    %s: %s", member->field->name, member->optional ? "NotRequired[" : "");
        write_hint(out, member, type->input);
        kerf_emit(out, "%s\n    \"\"\"%s\"\"\"\n", member->optional ? "]" : "", member->comment);
    }
}

void kerf_write_python_types(kerf_typebook *book, kerf_bytes *out) {
    kerf_emit(out, "# " KERF_GENERATED_NOTICE "\n"
                   "\"\"\"Scenes and messages, as typed dictionaries with the wire's own keys.\"\"\"\n\n"
                   "from __future__ import annotations\n\n"
                   "from collections.abc import Mapping, Sequence\n"
                   "from typing import Any, Literal, NotRequired, Required, TypeAlias, TypedDict\n\n"
                   "from numpy.typing import NDArray\n\n"
                   "Target: TypeAlias = int | str\n\"\"\"An entity's id or name.\"\"\"\n"
                   "Numbers: TypeAlias = Sequence[float] | NDArray[Any]\n"
                   "Rows: TypeAlias = Sequence[Numbers] | NDArray[Any]\n");
    for (size_t i = 0; i < book->types.count; i++)
        if (!book->types.items[i]->shorthand && !book->types.items[i]->variants.count)
            write_record(out, book->types.items[i]);
    kerf_emit(out, "\n");
    for (size_t i = book->types.count; i-- > 0;) {
        const kerf_type *type = book->types.items[i];
        if (type->shorthand || !type->variants.count) continue;
        kerf_emit(out, "\n%s: TypeAlias = (", type->name);
        for (size_t k = 0; k < type->variants.count; k++)
            kerf_emit(out, "\n    %s%s", k ? "| " : "", type->variants.items[k]->name);
        kerf_emit(out, "\n)\n");
        if (type->comment) kerf_emit(out, "\"\"\"%s\"\"\"\n", type->comment);
    }
}

/* ---- Methods ---- */

static const char *suffix_of(const kerf_type_member *member) { return is_reserved(member->field->name) ? "_" : ""; }

/* Only a first key that is required may be given by position, so that rows can be added anywhere else. */
static void write_method(kerf_bytes *out, const kerf_type *type, const char *result, const char *sender) {
    const kerf_type_member *members = type->members.items, *end = members + type->members.count;
    kerf_emit(out, "\n    def %s(\n        self,\n", type->tag);
    for (const kerf_type_member *member = members; member < end; member++) {
        if (member == members + !members->optional) kerf_emit(out, "        *,\n");
        kerf_emit(out, "        %s%s: ", member->field->name, suffix_of(member));
        write_hint(out, member, true);
        kerf_emit(out, "%s,\n", member->optional ? " | None = None" : "");
    }
    kerf_emit(out, "    ) -> %s:\n        \"\"\"%s\n\n        Args:\n", result, type->comment);
    for (const kerf_type_member *member = members; member < end; member++)
        kerf_emit(out, "            %s%s: %s\n", member->field->name, suffix_of(member), member->comment);
    kerf_emit(out, "        \"\"\"\n        return self.%s(_given({\n            \"type\": \"%s\",\n", sender,
              type->tag);
    for (const kerf_type_member *member = members; member < end; member++)
        kerf_emit(out, "            \"%s\": %s%s,\n", member->field->name, member->field->name, suffix_of(member));
    kerf_emit(out, "        }))\n");
}

void kerf_write_python_methods(kerf_typebook *book, kerf_bytes *out) {
    kerf_emit(out, "# " KERF_GENERATED_NOTICE "\n"
                   "\"\"\"A method for each command and query.\"\"\"\n\n"
                   "from collections.abc import Mapping, Sequence\n"
                   "from typing import Any, Generic, Literal, TypeVar\n\n"
                   "from .messages import *\n\n"
                   "Result = TypeVar(\"Result\")\n\n\n"
                   "def _given(message: Mapping[str, Any]) -> Any:\n"
                   "    return {key: value for key, value in message.items() if value is not None}\n\n\n"
                   "class Commands(Generic[Result]):\n"
                   "    def _command(self, command: Command) -> Result:\n"
                   "        raise NotImplementedError\n");
    for (size_t i = 0; i < book->command->variants.count; i++)
        write_method(out, book->command->variants.items[i], "Result", "_command");
    kerf_emit(out, "\n\nclass Queries:\n"
                   "    def _query(self, query: Query) -> OkMessage:\n"
                   "        raise NotImplementedError\n");
    for (size_t i = 0; i < book->query->variants.count; i++)
        write_method(out, book->query->variants.items[i], "OkMessage", "_query");
}
