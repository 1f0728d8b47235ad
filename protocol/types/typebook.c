#include "types/typebook.h"

#include "messages/event.h"
#include "messages/request.h"
#include "scene/scene.h"
#include "types/server_messages.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const kerf_field req = KERF_KEY("req", TARGET, "As in the request", .presence = KERF_OPTIONAL);

/* ---- Words ---- */

const char *kerf_camel_case(kerf_arena *arena, const char *words) {
    char *name = kerf_arena_text(arena, words, strlen(words)), *end = name;
    for (const char *at = words; *at; at++) {
        if (at[0] == '\'' && at[1] == 's')
            at++;
        else if (isalnum((unsigned char)*at))
            *end++ = (char)(at > words && isalnum((unsigned char)at[-1]) ? *at : toupper((unsigned char)*at));
    }
    *end = 0;
    return name;
}

static const char *name_of(kerf_typebook *book, const char *first, const char *second, const char *third) {
    char words[128];
    snprintf(words, sizeof words, "%s %s %s", first, second, third);
    return kerf_camel_case(&book->arena, words);
}

/* A link gives way to its text, since it leads nowhere from an editor. */
static const char *comment_of(kerf_typebook *book, const char *markdown, size_t size) {
    char *comment = kerf_arena_text(&book->arena, markdown, size);
    for (char *middle; (middle = strstr(comment, "](")) && strchr(middle, ')');) {
        const char *rest = strchr(middle, ')') + 1;
        memmove(middle, rest, strlen(rest) + 1);
        while (middle > comment && *middle != '[') middle--;
        if (*middle == '[') memmove(middle, middle + 1, strlen(middle));
    }
    return comment;
}

/* ---- Types ---- */

static kerf_type *add_type(kerf_typebook *book, kerf_type start, kerf_type *parent) {
    kerf_type *type = KERF_ARENA_NEW(&book->arena, kerf_type, 1);
    *type = start;
    kerf_array_push(book->types, type);
    const char *meaning = type->schema ? type->schema->meaning : NULL;
    if (meaning) {
        char *comment = (char *)comment_of(book, meaning, strlen(meaning));
        comment[0] = (char)toupper((unsigned char)comment[0]);
        type->comment = comment;
    }
    if (!parent) return type;
    type->parent = parent;
    type->input = parent->input;
    type->message = parent->message;
    type->shorthand = parent->shorthand;
    kerf_array_push(parent->variants, type);
    return type;
}

static const kerf_type *type_of(kerf_typebook *book, const kerf_schema *schema, bool input);

static void add_member(kerf_typebook *book, kerf_type *type, const kerf_field *field, bool optional) {
    for (size_t i = 0; i < type->members.count; i++)
        if (strcmp(type->members.items[i].field->name, field->name) == 0) return;
    kerf_bytes text = {0};
    kerf_field_describe(field, !type->input, &text);
    bool always = field->presence == KERF_REQUIRED || (!type->input && field->presence == KERF_DEFAULTED);
    kerf_type_member member = {.field = field,
                               .type = field->schema ? type_of(book, field->schema, type->input) : NULL,
                               .comment = comment_of(book, (const char *)text.items, text.count),
                               .optional = optional || !always};
    kerf_array_push(type->members, member);
    kerf_array_free(text);
}

static void add_members(kerf_typebook *book, kerf_type *type, const kerf_schema *schema, bool optional) {
    for (const kerf_schema *const *other = schema->includes; other && *other; other++)
        add_members(book, type, *other, optional);
    for (size_t i = 0; i < schema->field_count; i++) add_member(book, type, &schema->fields[i], optional);
    for (const kerf_schema *const *other = schema->may_include; other && *other; other++)
        add_members(book, type, *other, true);
}

/* Each is named after its tag and `noun`, and has its own rows and then the choice's. */
static void add_variants(kerf_typebook *book, kerf_type *parent, const kerf_schema *choice, const char *noun) {
    for (const kerf_schema *each = choice->variants; each < choice->variants + choice->variant_count; each++) {
        kerf_type start = {.name = name_of(book, each->name, noun, ""), .schema = each, .tag = each->name};
        if (choice == &kerf_event_schema) {
            start.tag = choice->name;
            start.event = each->name;
        }
        kerf_type *variant = add_type(book, start, parent);
        add_members(book, variant, each, false);
        size_t own = variant->members.count;
        add_members(book, variant, choice, false);
        for (size_t i = own; i < variant->members.count; i++) variant->members.items[i].inherited = parent->schema;
    }
}

static const kerf_type *add_union(kerf_typebook *book, kerf_type start, kerf_type *parent, const char *noun) {
    kerf_type *type = add_type(book, start, parent);
    add_members(book, type, start.schema, false);
    add_variants(book, type, start.schema, noun);
    if (start.schema->untyped) type->untyped = type_of(book, start.schema->untyped, start.input);
    return type;
}

static const kerf_type *type_of(kerf_typebook *book, const kerf_schema *schema, bool input) {
    for (size_t i = 0; i < book->types.count; i++)
        if (book->types.items[i]->schema == schema && book->types.items[i]->input == input) return book->types.items[i];
    const char *noun = name_of(book, schema->untyped ? "placed" : "", schema->name, "");
    kerf_type start = {.name = name_of(book, noun, input ? "def" : "", ""),
                       .schema = schema,
                       .input = input,
                       .shorthand = schema->untyped};
    if (schema->variants) return add_union(book, start, NULL, noun);
    kerf_type *type = add_type(book, start, NULL);
    add_members(book, type, schema, false);
    return type;
}

/* ---- Messages ---- */

static void add_client_messages(kerf_typebook *book) {
    kerf_type *all = add_type(
        book, (kerf_type){"ClientMessage", "Anything that a client may send.", .input = true, .message = true}, NULL);
    book->client_message = all;
    book->command = add_union(
        book, (kerf_type){"Command", "Changes a world, at a tick.", .schema = &kerf_command_schema}, all, "command");
    add_union(book, (kerf_type){"Request", "About the connection or the room.", .schema = &kerf_request_schema}, all,
              "request");
    kerf_type *query = add_type(book, (kerf_type){.name = "Query", .comment = "Asks about a world."}, all);
    add_variants(book, query, &kerf_query_schema, "query");
    add_variants(book, query, &kerf_arc_query_schema, "query");
    book->query = query;
}

static void add_listed(kerf_typebook *book, kerf_type *parent, const kerf_schema *const *list, bool replies) {
    for (; *list; list++) {
        kerf_type start = {.name = name_of(book, (*list)->name, "message", ""), .schema = *list, .tag = (*list)->name};
        kerf_type *type = add_type(book, start, parent);
        if (replies) add_member(book, type, &req, true);
        add_members(book, type, *list, false);
    }
}

static void add_server_messages(kerf_typebook *book) {
    kerf_type *all =
        add_type(book, (kerf_type){"ServerMessage", "Anything that the server sends.", .message = true}, NULL);
    book->server_message = all;
    add_listed(book, all, kerf_replies, true);
    add_listed(book, all, kerf_notices, false);
    add_union(book, (kerf_type){"KerfEvent", "Something happened.", .schema = &kerf_event_schema, .tag = "event"}, all,
              "event");
}

kerf_typebook kerf_typebook_build(void) {
    kerf_typebook book = {0};
    add_client_messages(&book);
    book.scene = type_of(&book, &kerf_scene_schema, true);
    add_server_messages(&book);
    return book;
}

void kerf_typebook_free(kerf_typebook *book) {
    for (size_t i = 0; i < book->types.count; i++) {
        kerf_array_free(book->types.items[i]->members);
        kerf_array_free(book->types.items[i]->variants);
    }
    kerf_array_free(book->types);
    kerf_arena_free(&book->arena);
}

const char *kerf_member_type_name(const kerf_type_member *member) {
    return member->type->untyped ? member->type->untyped->name : member->type->name;
}
