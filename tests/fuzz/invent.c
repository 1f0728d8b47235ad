#include "invent.h"

#include "support/staging.h"

enum { MAX_DEPTH = 7, TRIES = 6, MAX_TAME_COUNT = 6, MAX_WILD_COUNT = 64, WILD_ONE_IN = 48 };

const char fuzz_furnished_scene[] =
    "{'materials':{'a':{'restitution':0.5},'b':{'density':20}},"
    "'weapons':{'a':{'speed':20},'b':{'speed':300,'pellets':3,'spread':0.1}},'bodies':[" GROUND "," HERO "," CAR ","
    "{'name':'a','position':[1,0.5,0]," CUBE "},{'name':'b','position':[-1.5,0.1,0]," WEDGE "}],"
    "'joints':[{'name':'joint','type':'hinge','a':'a','b':'b'}],"
    "'soft_bodies':[{'name':'soft','type':'cloth','size':[1,1],'resolution':[3,3],'position':[0,1.1,-1]}],'script':[]}";

static const char *const names[] = {"a", "b", "a", "hero", "car", "joint", "floor", "soft", "new", "é\"\\\n"};

typedef struct inventor {
    fuzz_dice *dice;
    kerf_arena *arena;
    int depth;
} inventor;

/* ---- Plain values ---- */

static kerf_value number(double value) { return (kerf_value){.kind = KERF_VALUE_NUMBER, .number = value}; }

static kerf_value text(const char *value) {
    return (kerf_value){.kind = KERF_VALUE_TEXT, .count = (uint32_t)strlen(value), .text = value};
}

static kerf_value parsed(inventor *in, const char *json) {
    kerf_value value;
    assert_ok(kerf_decode(KERF_FORMAT_JSON, json, strlen(json), SIZE_MAX, in->arena, &value, NULL));
    return value;
}

static kerf_value list(inventor *in, size_t count, kerf_value **items) {
    *items = KERF_ARENA_NEW(in->arena, kerf_value, count);
    return (kerf_value){.kind = KERF_VALUE_LIST, .count = (uint32_t)count, .items = *items};
}

static double within(double value, double low, double high) { return fmin(fmax(value, low), high); }

/* Quarters make faces meet exactly, which is where geometry goes wrong. */
static double real(inventor *in, double low, double high, double usual) {
    if (one_in(in->dice, WILD_ONE_IN)) {
        const double ends[] = {low, high, high / 1000, 1e-300, -1e-9, 1e-4, 1e4};
        return within(PICK(in->dice, ends), low, high);
    }
    double value = (double)((roll(in->dice, 17) + 10) % 17) / 4 - 2;
    if (one_in(in->dice, 4)) value += (double)roll(in->dice, 256) / 1021;
    if (low >= 0) value = fabs(value) + (low > 0 && value == 0);
    return within(usual != 0 && one_in(in->dice, 2) ? value * usual : value, low, high);
}

static kerf_value reals(inventor *in, size_t count, double low, double high) {
    kerf_value *items, value = list(in, count, &items);
    for (size_t i = 0; i < count; i++) items[i] = number(real(in, low, high, 0));
    return value;
}

/* Whole numbers are mostly counts of work, so the greatest is left to the tests of limits. */
static size_t count_of(inventor *in, const kerf_field *field, size_t most) {
    return (size_t)within(field->low + (double)roll(in->dice, most + 1), field->low, field->high);
}

static kerf_value rows(inventor *in, size_t count, size_t columns) {
    kerf_value *items, value = list(in, count, &items);
    for (size_t i = 0; i < count; i++) items[i] = reals(in, columns, -KERF_MAX_COORDINATE, KERF_MAX_COORDINATE);
    return value;
}

static kerf_value indices(inventor *in, size_t count, size_t limit) {
    kerf_value *items, value = list(in, count, &items);
    for (size_t i = 0; i < count; i++) items[i] = number((double)roll(in->dice, limit));
    return value;
}

static kerf_value choice(inventor *in, const kerf_field *field) {
    size_t count = 1;
    while (field->choices[count]) count++;
    return text(field->choices[roll(in->dice, count)]);
}

/* ---- Objects ---- */

static kerf_value object(inventor *in, const kerf_schema *schema);

static kerf_value objects(inventor *in, const kerf_field *field) {
    kerf_value *items, value = list(in, count_of(in, field, 3), &items);
    kerf_member *members = KERF_ARENA_NEW(in->arena, kerf_member, value.count);
    for (size_t i = 0; i < value.count; i++) {
        items[i] = object(in, field->schema);
        members[i] = (kerf_member){scratch_text("%c", (char)('a' + i)), items[i]};
    }
    if (field->type == KERF_FIELD_LIST) return value;
    return (kerf_value){.kind = KERF_VALUE_MAP, .count = value.count, .members = members};
}

static kerf_value nested_value(inventor *in, const kerf_field *field) {
    if (field->type == KERF_FIELD_LIST || field->type == KERF_FIELD_DICTIONARY) return objects(in, field);
    return field->type == KERF_FIELD_REFERENCE && one_in(in->dice, 4) ? text("a") : object(in, field->schema);
}

static kerf_value field_value(inventor *in, const kerf_field *field) {
    static const char *const colors[] = {"\"#f80\"", "[0,0.5,1]"};
    static const char *const data[] = {"1", "{\"k\":[null,true,\"\\u00e9\",9007199254740993,1e-7]}", "[[[]]]"};
    static const char *const triangles[] = {"[[0,2,1],[0,1,3],[0,3,2],[1,2,3]]", "[[0,1,2]]",
                                            "[[0,1,2],[0,2,3],[1,1,1]]"};
    fuzz_dice *dice = in->dice;
    if (field->schema) return nested_value(in, field);
    kerf_value *items, value;
    switch (field->type) {
    case KERF_FIELD_BOOL:
    case KERF_FIELD_VERDICT: return (kerf_value){.kind = KERF_VALUE_BOOL, .truth = roll(dice, 2)};
    case KERF_FIELD_U32:
    case KERF_FIELD_U64:
        return number((double)count_of(in, field, one_in(dice, WILD_ONE_IN) ? MAX_WILD_COUNT : MAX_TAME_COUNT));
    case KERF_FIELD_NUMBER: return number(real(in, field->low, field->high, field->fallback[0]));
    case KERF_FIELD_PAIR: return reals(in, 2, field->low, field->high);
    case KERF_FIELD_VECTOR: return reals(in, 3, -field->high, field->high);
    case KERF_FIELD_DIRECTION: return reals(in, 3, -1e300, 1e300);
    case KERF_FIELD_EXTENT: return reals(in, 3, field->low, field->high);
    case KERF_FIELD_ROTATION: return reals(in, 4, -1e300, 1e300);
    case KERF_FIELD_TARGET: return one_in(dice, 3) ? number(1 + (double)roll(dice, 12)) : text(PICK(dice, names));
    case KERF_FIELD_CHOICE: return choice(in, field);
    case KERF_FIELD_FLAGS:
        value = list(in, roll(dice, 4), &items);
        for (size_t i = 0; i < value.count; i++) items[i] = choice(in, field);
        return value;
    case KERF_FIELD_TEXTS:
        value = list(in, 1, &items);
        items[0] = text(PICK(dice, names));
        return value;
    case KERF_FIELD_COLOR: return parsed(in, PICK(dice, colors));
    case KERF_FIELD_JSON: return parsed(in, PICK(dice, data));
    case KERF_FIELD_NUMBERS:
        if (one_in(dice, 2)) return indices(in, count_of(in, field, 3), MAX_TAME_COUNT);
        return reals(in, count_of(in, field, 3), 0, KERF_MAX_COORDINATE);
    case KERF_FIELD_GRID: {
        size_t count = count_of(in, field, 3);
        return rows(in, count, 2 + roll(dice, 2));
    }
    case KERF_FIELD_POINTS: return rows(in, count_of(in, field, 4), 3);
    case KERF_FIELD_TRIANGLES: return parsed(in, PICK(dice, triangles));
    default: break;
    }
    bool new_name = strcmp(field->name, "name") == 0;
    return text(new_name ? scratch_text("%zu", roll(dice, 256)) : PICK(dice, names));
}

static void add_fields(inventor *in, const kerf_schema *schema, kerf_member *members, uint32_t *count) {
    /* A table with many keys has many that exclude each other. */
    size_t rarity = schema->field_count < 6 ? 2 : schema->field_count < 12 ? 3 : 5;
    for (const kerf_field *field = schema->fields; field && field < schema->fields + schema->field_count; field++) {
        bool wanted = field->presence == KERF_REQUIRED || one_in(in->dice, rarity);
        if (wanted && (!field->schema || in->depth < MAX_DEPTH))
            members[(*count)++] = (kerf_member){field->name, field_value(in, field)};
    }
}

/* Tries again if the table's own checks refuse it, since one bad leaf would keep a whole tree out. */
static kerf_value object(inventor *in, const kerf_schema *schema) {
    const kerf_schema *variant = schema->variants ? &schema->variants[roll(in->dice, schema->variant_count)] : NULL;
    kerf_member *members =
        KERF_ARENA_NEW(in->arena, kerf_member, 1 + schema->field_count + (variant ? variant->field_count : 0));
    kerf_value map = {.kind = KERF_VALUE_MAP, .members = members};
    void *read = kerf_arena_allocate(in->arena, 1, schema->size);
    in->depth++;
    for (int try = 0; try < TRIES; try++) {
        map.count = 0;
        if (variant) members[map.count++] = (kerf_member){"type", text(variant->name)};
        if (variant) add_fields(in, variant, members, &map.count);
        add_fields(in, schema, members, &map.count);
        kerf_error error;
        if (kerf_schema_read(schema, &map, in->arena, read, &error) == KERF_OK || in->dice->failed) break;
    }
    in->depth--;
    return map;
}

kerf_value fuzz_invent(fuzz_dice *dice, const kerf_schema *schema, kerf_arena *arena) {
    return object(&(inventor){dice, arena, 0}, schema);
}

kerf_value fuzz_invent_field(fuzz_dice *dice, const kerf_field *field, kerf_arena *arena) {
    return field_value(&(inventor){dice, arena, 1}, field);
}
