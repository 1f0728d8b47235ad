/* Tells which bodies, and which named parts, are in each section of a figure that has come apart. */
#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "cuts/cuts.h"
#include "cuts/limbs.h"
#include "history/history.h"

typedef struct section {
    kerf_keyed *members; /* slots, by id */
    size_t count;
    double mass;
} section;

typedef struct survey {
    kerf_world *world;
    kerf_arena *scratch;
    uint32_t *section_of; /* by slot */
    KERF_ARRAY(section) sections;
    uint32_t *figures; /* sets of the sections and, after them, the rifts; so a root is a section */
    kerf_indices reached;
} survey;

static const kerf_body *body_in(const kerf_world *world, uint32_t slot) { return &world->dynamics.bodies.items[slot]; }

static bool has_named_parts(const kerf_shape *shape) {
    for (size_t i = 0; i < shape->part_count; i++)
        if (shape->parts[i].name) return true;
    return false;
}

bool kerf_is_of_a_figure(const kerf_world *world, uint32_t slot) {
    const kerf_body *body = body_in(world, slot);
    for (size_t i = 0; i < body->joints.count; i++)
        if (world->dynamics.joints.items[body->joints.items[i]].type != KERF_JOINT_GRAB) return true;
    return has_named_parts(body->shape);
}

static void reach(survey *s, uint32_t slot) {
    if (slot == KERF_NONE || s->section_of[slot] != KERF_NONE) return;
    s->section_of[slot] = (uint32_t)s->sections.count;
    kerf_array_push(s->reached, slot);
}

/* The section that a body is in. */
static uint32_t explore(survey *s, uint32_t start) {
    if (s->section_of[start] != KERF_NONE) return s->section_of[start];
    s->reached.count = 0;
    reach(s, start);
    for (size_t next = 0; next < s->reached.count; next++) {
        uint32_t slot = s->reached.items[next];
        const kerf_indices *joints = &body_in(s->world, slot)->joints;
        for (size_t i = 0; i < joints->count; i++) {
            const kerf_joint *joint = &s->world->dynamics.joints.items[joints->items[i]];
            if (joint->type != KERF_JOINT_GRAB) reach(s, kerf_joint_other(joint, slot));
        }
    }
    section found = {KERF_ARENA_NEW(s->scratch, kerf_keyed, s->reached.count), s->reached.count, 0};
    for (size_t i = 0; i < found.count; i++)
        found.members[i] = (kerf_keyed){body_in(s->world, s->reached.items[i])->id, s->reached.items[i]};
    kerf_sort(found.members, found.count, s->scratch);
    for (size_t i = 0; i < found.count; i++) found.mass += body_in(s->world, found.members[i].index)->mass;
    kerf_array_push(s->sections, found);
    return s->section_of[start];
}

/* Two rifts that name one body are of one figure, even if nothing is left of that body. */
static void join_rifts(survey *s, const kerf_rifts *rifts, uint32_t first_rift) {
    kerf_keyed *named = KERF_ARENA_NEW(s->scratch, kerf_keyed, rifts->count);
    for (uint32_t i = 0, rift = first_rift; i < rifts->count; rift += !rifts->items[i++])
        named[i] = (kerf_keyed){rifts->items[i], rift};
    kerf_sort(named, rifts->count, s->scratch);
    for (size_t i = 1; i < rifts->count; i++)
        if (named[i].key && named[i].key == named[i - 1].key)
            kerf_sets_join(s->figures, named[i].index, named[i - 1].index);
}

static void explore_rifts(survey *s, const kerf_rifts *rifts) {
    kerf_indices slots = {0};
    for (size_t i = 0; i < rifts->count; i++) {
        if (rifts->items[i])
            kerf_descendants(s->world, rifts->items[i], s->world->dynamics.tick, &slots);
        else
            kerf_array_push(slots, KERF_NONE);
    }
    uint32_t rift = (uint32_t)slots.count;
    s->figures = kerf_sets_make(s->scratch, slots.count + rifts->count);
    join_rifts(s, rifts, rift);
    for (size_t i = 0; i < slots.count; i++) {
        if (slots.items[i] == KERF_NONE)
            rift++;
        else
            kerf_sets_join(s->figures, rift, explore(s, slots.items[i]));
    }
    kerf_array_free(slots);
}

/* Keeps the first of each, in their order. Returns how many. */
static size_t drop_repeats(const char **names, size_t count, kerf_arena *scratch) {
    kerf_keyed *order = KERF_ARENA_NEW(scratch, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (kerf_keyed){kerf_hash_bytes(0, names[i], strlen(names[i])), i};
    kerf_sort(order, count, scratch);
    for (size_t i = count; i-- > 1;)
        if (strcmp(names[order[i].index], names[order[i - 1].index]) == 0) names[order[i].index] = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (names[i]) names[kept++] = names[i];
    return kept;
}

static kerf_section describe(const survey *s, const section *found) {
    size_t room = 0, count = 0;
    for (size_t i = 0; i < found->count; i++) room += body_in(s->world, found->members[i].index)->shape->part_count;
    kerf_id *ids = KERF_ARENA_NEW(s->scratch, kerf_id, found->count);
    const char **names = KERF_ARENA_NEW(s->scratch, const char *, room);
    for (size_t i = 0; i < found->count; i++) {
        const kerf_shape *shape = body_in(s->world, found->members[i].index)->shape;
        const char *own = kerf_limb_name(s->world, found->members[i].index);
        ids[i] = found->members[i].key;
        if (own && !has_named_parts(shape)) names[count++] = own;
        for (size_t k = 0; k < shape->part_count; k++)
            if (shape->parts[k].name) names[count++] = shape->parts[k].name;
    }
    return (kerf_section){ids, found->count, names, drop_repeats(names, count, s->scratch)};
}

/* Figures by their lowest id, which is each entry's key; within one, the heaviest section first. */
static const kerf_keyed *order_sections(const survey *s) {
    const section *sections = s->sections.items;
    size_t count = s->sections.count;
    kerf_keyed *order = KERF_ARENA_NEW(s->scratch, kerf_keyed, count);
    kerf_id *lowest = KERF_ARENA_NEW(s->scratch, kerf_id, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (kerf_keyed){sections[i].members[0].key, i};
    kerf_sort(order, count, s->scratch);
    for (size_t i = count; i--;) lowest[kerf_sets_root(s->figures, order[i].index)] = order[i].key;
    for (size_t i = 0; i < count; i++) order[i].key = kerf_sort_key(-sections[order[i].index].mass);
    kerf_sort(order, count, s->scratch);
    for (size_t i = 0; i < count; i++) order[i].key = lowest[kerf_sets_root(s->figures, order[i].index)];
    kerf_sort(order, count, s->scratch);
    return order;
}

/* What has no names at all is no figure. */
static void report_figure(const survey *s, const kerf_keyed *order, size_t count) {
    kerf_section *sections = KERF_ARENA_NEW(s->scratch, kerf_section, count);
    size_t names = 0;
    for (size_t i = 0; i < count; i++) {
        sections[i] = describe(s, &s->sections.items[order[i].index]);
        names += sections[i].part_count;
    }
    if (names)
        kerf_world_raise(s->world,
                         (kerf_event){.type = KERF_EVENT_SEVERED, .sections = sections, .section_count = count});
}

void kerf_report_sections(kerf_world *world, kerf_rifts *rifts) {
    if (!rifts->count) return;
    size_t slots = world->dynamics.bodies.count;
    survey s = {world, &world->scratch, .section_of = KERF_ARENA_NEW(&world->scratch, uint32_t, slots)};
    for (size_t i = 0; i < slots; i++) s.section_of[i] = KERF_NONE;
    explore_rifts(&s, rifts);
    const kerf_keyed *order = order_sections(&s);
    for (size_t first = 0, end = 0; first < s.sections.count; first = end) {
        while (end < s.sections.count && order[end].key == order[first].key) end++;
        if (end - first > 1) report_figure(&s, order + first, end - first);
    }
    kerf_array_free(s.sections);
    kerf_array_free(s.reached);
    kerf_array_free(*rifts);
    kerf_arena_reset(&world->scratch);
}
