#include "queries/sensors.h"

#include "base/memory.h"
#include "base/sort.h"
#include "queries/cast.h"
#include "queries/nearby.h"

/* Metres. A body enters once it overlaps, and leaves once it is clear, so one that rests on the border does neither. */
#define ENTRY_GAP (-1e-6)
#define EXIT_GAP 2e-3

/* A body that is in a sensor, or may be. Both are slots. */
typedef struct visit {
    uint32_t sensor, body;
} visit;

typedef KERF_ARRAY(visit) visits;

typedef struct departure {
    uint32_t slot;
    kerf_pose pose;
} departure;

struct kerf_sensors {
    visits inside;       /* in order of the two ids */
    kerf_box_tree tree;  /* of the sensors alone */
    kerf_indices leaves; /* by a sensor's slot */

    /* For one step. */
    KERF_ARRAY(departure) departures; /* the bodies that may move, and from where */
    kerf_indices departure_of;        /* by slot; it counts only if that departure names the slot */
    visits suspects, kept;
    kerf_indices near;
};

static const kerf_body *body_in(const kerf_world *world, uint32_t slot) { return &world->dynamics.bodies.items[slot]; }

static bool senses(const kerf_body *sensor, const kerf_body *body) {
    return sensor->sensor && !body->sensor && body->motion != KERF_STATIC && (sensor->layers & body->collides_with) &&
           (body->layers & sensor->collides_with) && (sensor->shape->convex_count || body->shape->convex_count);
}

static bool comes_before(const kerf_world *world, visit a, visit b) {
    if (a.sensor != b.sensor) return body_in(world, a.sensor)->id < body_in(world, b.sensor)->id;
    return body_in(world, a.body)->id < body_in(world, b.body)->id;
}

static void raise_event(kerf_world *world, kerf_event_type type, visit v) {
    kerf_world_raise(
        world, (kerf_event){.type = type, .body = body_in(world, v.sensor)->id, .other = body_in(world, v.body)->id});
}

/* ---- What has moved ---- */

static const departure *departure_of(const struct kerf_sensors *sensors, uint32_t slot) {
    uint32_t index = sensors->departure_of.items[slot];
    bool listed = index < sensors->departures.count && sensors->departures.items[index].slot == slot;
    return listed ? &sensors->departures.items[index] : NULL;
}

static void note_departures(kerf_world *world, const kerf_indices *slots) {
    struct kerf_sensors *sensors = world->sensors;
    if (!sensors->tree.leaf_count) return;
    while (sensors->departure_of.count < world->dynamics.bodies.count) kerf_array_push(sensors->departure_of, 0);
    for (size_t i = 0; i < slots->count; i++) {
        const kerf_body *body = body_in(world, slots->items[i]);
        if (!body->id || (body->motion == KERF_STATIC && !body->sensor) || departure_of(sensors, slots->items[i]))
            continue;
        sensors->departure_of.items[slots->items[i]] = (uint32_t)sensors->departures.count;
        kerf_array_push(sensors->departures, (departure){slots->items[i], kerf_body_pose(body)});
    }
}

void kerf_note_placed_sensors(kerf_world *world) { note_departures(world, &world->dynamics.placed); }

void kerf_note_sensor_visitors(kerf_world *world) { note_departures(world, &world->dynamics.awake); }

static bool has_moved(const kerf_world *world, uint32_t slot) {
    return body_in(world, slot)->moved_tick > world->dynamics.tick;
}

static kerf_pose starting_pose(const kerf_world *world, uint32_t slot) {
    const departure *from = departure_of(world->sensors, slot);
    return from ? from->pose : kerf_body_pose(body_in(world, slot));
}

static kerf_vec3 path_of(const kerf_world *world, uint32_t slot) {
    const kerf_body *body = body_in(world, slot);
    if (!has_moved(world, slot)) return VEC3_ZERO;
    return vec3_sub(body->center, pose_apply(starting_pose(world, slot), body->local_center));
}

static kerf_bounds covered_by(const kerf_world *world, uint32_t slot) {
    return bounds_swept(kerf_standing_bounds(body_in(world, slot)), vec3_negate(path_of(world, slot)));
}

/* ---- Which of them may have come to a sensor ---- */

typedef struct patrol {
    kerf_world *world;
    uint32_t sensor;
} patrol;

static void suspect(kerf_world *world, uint32_t sensor, uint32_t body) {
    if (senses(body_in(world, sensor), body_in(world, body)))
        kerf_array_push(world->sensors->suspects, (visit){sensor, body});
}

static void suspect_if_still(void *context, uint32_t slot) {
    const patrol *p = context;
    if (!has_moved(p->world, slot)) suspect(p->world, p->sensor, slot);
}

static void follow_sensor(kerf_world *world, uint32_t slot) {
    struct kerf_sensors *sensors = world->sensors;
    kerf_bounds covered = covered_by(world, slot);
    kerf_box_move move = {sensors->leaves.items[slot], box_from_bounds(covered)};
    kerf_box_tree_move(&sensors->tree, &move, 1, &world->dynamics.arena);
    kerf_beam beam = beam_of(covered, VEC3_ZERO, 0);
    kerf_bodies_along(world, &beam, suspect_if_still, &(patrol){world, slot});
}

static void follow_body(kerf_world *world, uint32_t slot) {
    struct kerf_sensors *sensors = world->sensors;
    sensors->near.count = 0;
    kerf_box_tree_query(&sensors->tree, box_from_bounds(covered_by(world, slot)), &sensors->near);
    for (size_t i = 0; i < sensors->near.count; i++) suspect(world, sensors->near.items[i], slot);
}

/* Returns the suspects' order. Sensors go first, so that the bodies find them in their new boxes. */
static const kerf_keyed *find_suspects(kerf_world *world) {
    struct kerf_sensors *sensors = world->sensors;
    sensors->suspects.count = 0;
    for (int bodies = 0; bodies < 2; bodies++) {
        for (size_t i = 0; i < sensors->departures.count; i++) {
            uint32_t slot = sensors->departures.items[i].slot;
            if (body_in(world, slot)->sensor != bodies && has_moved(world, slot))
                (bodies ? follow_body : follow_sensor)(world, slot);
        }
    }
    const visit *suspects = sensors->suspects.items;
    size_t count = sensors->suspects.count;
    kerf_keyed *order = KERF_ARENA_NEW(&world->dynamics.arena, kerf_keyed, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (kerf_keyed){body_in(world, suspects[i].body)->id, i};
    kerf_sort(order, count, &world->dynamics.arena);
    for (size_t i = 0; i < count; i++) order[i].key = body_in(world, suspects[order[i].index].sensor)->id;
    kerf_sort(order, count, &world->dynamics.arena);
    return order;
}

/* ---- Which of them have ---- */

/* `b` has convexes. */
static bool is_within(const kerf_body *a, kerf_pose of_a, const kerf_body *b, kerf_pose of_b, double gap) {
    kerf_placed target = kerf_place(a->shape, POSE_IDENTITY), mover = kerf_place(b->shape, pose_relative(of_a, of_b));
    return kerf_shape_nearest(&target, &mover, &(kerf_touch){.gap = gap});
}

/* Looks back from where the two are, along the straight line that one took against the other. */
static bool have_crossed(const kerf_world *world, uint32_t slot_a, uint32_t slot_b) {
    const kerf_body *a = body_in(world, slot_a), *b = body_in(world, slot_b);
    kerf_vec3 back = vec3_sub(path_of(world, slot_a), path_of(world, slot_b));
    kerf_placed target = kerf_place_from(a, b->position), mover = kerf_place_from(b, b->position);
    double length = vec3_length(back);
    kerf_touch touch = {.travel = length};
    if (length <= EXIT_GAP || !kerf_shape_cast(&target, &mover, vec3_normalize(back), &touch)) return false;
    /* What turns as it goes was not as it is now. So that this alone raises nothing, the line must lead well in. */
    kerf_pose from_a = starting_pose(world, slot_a), from_b = starting_pose(world, slot_b);
    double turned = vec3_length(quat_vector(pose_relative(from_a, kerf_body_pose(a)).rotation)) * a->spin_radius +
                    vec3_length(quat_vector(pose_relative(from_b, kerf_body_pose(b)).rotation)) * b->spin_radius;
    double depth = (touch.travel - length) * vec3_dot(vec3_normalize(back), touch.normal);
    return depth > EXIT_GAP + 2 * turned || is_within(a, from_a, b, from_b, ENTRY_GAP);
}

/* Raises what has become of a visit, and keeps it if it goes on. */
static void judge(kerf_world *world, visit v, bool was_inside) {
    bool inside = was_inside, entered = false;
    if (has_moved(world, v.sensor) || has_moved(world, v.body)) {
        bool sensor_leads = kerf_body_leads(body_in(world, v.sensor), body_in(world, v.body));
        uint32_t slot_a = sensor_leads ? v.sensor : v.body, slot_b = sensor_leads ? v.body : v.sensor;
        const kerf_body *a = body_in(world, slot_a), *b = body_in(world, slot_b);
        inside = is_within(a, kerf_body_pose(a), b, kerf_body_pose(b), was_inside ? EXIT_GAP : ENTRY_GAP);
        entered = !was_inside && (inside || have_crossed(world, slot_a, slot_b));
    }
    if (entered) raise_event(world, KERF_EVENT_SENSOR_ENTER, v);
    if (inside)
        kerf_array_push(world->sensors->kept, v);
    else if (was_inside || entered)
        raise_event(world, KERF_EVENT_SENSOR_EXIT, v);
}

void kerf_update_sensors(kerf_world *world) {
    struct kerf_sensors *sensors = world->sensors;
    if (!sensors->departures.count) return;
    const kerf_keyed *order = find_suspects(world);
    const visits old = sensors->inside;
    size_t done = 0;
    for (size_t i = 0; i < sensors->suspects.count; i++) {
        visit next = sensors->suspects.items[order[i].index];
        while (done < old.count && comes_before(world, old.items[done], next)) judge(world, old.items[done++], true);
        if (done == old.count || comes_before(world, next, old.items[done])) judge(world, next, false);
    }
    while (done < old.count) judge(world, old.items[done++], true);
    sensors->inside = sensors->kept;
    sensors->kept = old;
    sensors->kept.count = sensors->departures.count = 0;
}

/* ---- The extension ---- */

static void start(kerf_world *world) { world->sensors = KERF_NEW(struct kerf_sensors, 1); }

static void stop(kerf_world *world) {
    struct kerf_sensors *sensors = world->sensors;
    kerf_box_tree_free(&sensors->tree);
    kerf_array_free(sensors->inside);
    kerf_array_free(sensors->leaves);
    kerf_array_free(sensors->departures);
    kerf_array_free(sensors->departure_of);
    kerf_array_free(sensors->suspects);
    kerf_array_free(sensors->kept);
    kerf_array_free(sensors->near);
    free(sensors);
}

static void enlist(kerf_world *world, uint32_t slot) {
    struct kerf_sensors *sensors = world->sensors;
    if (!body_in(world, slot)->sensor) return;
    kerf_array_resize(sensors->leaves, world->dynamics.bodies.count);
    sensors->leaves.items[slot] =
        kerf_box_tree_insert(&sensors->tree, box_from_bounds(kerf_standing_bounds(body_in(world, slot))), slot);
}

static void attach(kerf_world *world, uint32_t slot, const kerf_body_def *def) {
    (void)def;
    enlist(world, slot);
}

static void inherit(kerf_world *world, const kerf_succession *succession) {
    for (size_t i = 0; i < succession->piece_count; i++) enlist(world, succession->pieces[i]);
}

static void forget(kerf_world *world, uint32_t slot) {
    struct kerf_sensors *sensors = world->sensors;
    if (body_in(world, slot)->sensor) kerf_box_tree_remove(&sensors->tree, sensors->leaves.items[slot]);
    size_t kept = 0;
    for (size_t i = 0; i < sensors->inside.count; i++) {
        visit v = sensors->inside.items[i];
        if (v.sensor == slot || v.body == slot)
            raise_event(world, KERF_EVENT_SENSOR_EXIT, v);
        else
            sensors->inside.items[kept++] = v;
    }
    sensors->inside.count = kept;
}

enum { SAVED_SENSOR = 1, SAVED_VISITOR = 2 };

static void write_visits(const kerf_world *world, kerf_bytes *out) {
    const visits *inside = &world->sensors->inside;
    for (size_t i = 0; i < inside->count; i++) {
        KERF_WRITE_RECORD (out, KERF_SAVED_VISIT) {
            kerf_integer_write(out, SAVED_SENSOR, body_in(world, inside->items[i].sensor)->id);
            kerf_integer_write(out, SAVED_VISITOR, body_in(world, inside->items[i].body)->id);
        }
    }
}

static void read_visits(kerf_world *world, kerf_reader *in) {
    visits *inside = &world->sensors->inside;
    for (uint32_t slot = 0; slot < world->dynamics.bodies.count; slot++) enlist(world, slot);
    KERF_READ_EACH (in, KERF_SAVED_VISIT) {
        visit v;
        v.sensor = kerf_directory_slot(&world->directory, kerf_integer_read(in, SAVED_SENSOR));
        v.body = kerf_directory_slot(&world->directory, kerf_integer_read(in, SAVED_VISITOR));
        if (!kerf_read_expect(in, v.sensor != KERF_NONE && v.body != KERF_NONE &&
                                      senses(body_in(world, v.sensor), body_in(world, v.body)) &&
                                      (!inside->count || comes_before(world, inside->items[inside->count - 1], v))))
            return;
        kerf_array_push(*inside, v);
    }
}

static void copy(kerf_world *to, const kerf_world *from) {
    kerf_array_copy(to->sensors->inside, from->sensors->inside);
    kerf_array_copy(to->sensors->leaves, from->sensors->leaves);
    kerf_box_tree_copy(&to->sensors->tree, &from->sensors->tree);
}

const kerf_extension kerf_sensor_extension = {.start = start,
                                              .stop = stop,
                                              .copy = copy,
                                              .attach = attach,
                                              .inherit = inherit,
                                              .forget = forget,
                                              .write = write_visits,
                                              .read = read_visits};
