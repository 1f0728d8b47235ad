/* Vectors whose entities follow formulas, which reach corners of the format that a world seldom does. */
#include "conformance/studio.h"

#include "kerf/shape.h"
#include "support/check.h"
#include "wire/frames.h"

#define LAST_ID ((kerf_id)KERF_MAX_EXACT_INTEGER)

enum { TICK_RATE = 60, INTERVAL = 3 };

static kerf_shape *cube;

/* About a vector, by its length. */
static kerf_quat turned(kerf_vec3 turn) {
    double angle = vec3_length(turn), k = angle > 0 ? sin(angle / 2) / angle : 0;
    return (kerf_quat){turn.x * k, turn.y * k, turn.z * k, cos(angle / 2)};
}

static kerf_shown_body body_at(kerf_id id, kerf_vec3 position, kerf_vec3 turn) {
    kerf_body_state state = {.id = id, .position = position, .mass = 1, .shape = cube};
    state.rotation = turned(turn);
    state.material = kerf_material_default();
    return (kerf_shown_body){.state = state, .layers = 1, .collides_with = UINT32_MAX};
}

static void put_body(studio *s, kerf_id id, kerf_vec3 position, kerf_vec3 turn) {
    kerf_shown_body body = body_at(id, position, turn);
    kerf_catalog_put_body(&s->catalog, &body);
}

static void put_projectile(studio *s, kerf_id id, kerf_vec3 origin, kerf_vec3 velocity, double t) {
    kerf_vec3 position = vec3_add(vec3_add(origin, vec3_scale(velocity, t)), vec3(0, -4.905 * t * t, 0));
    velocity.y -= 9.81 * t;
    kerf_projectile shot = {id, id < 23 ? "shotgun" : "mortar", id < 23 ? 1 : 0, position, velocity};
    kerf_catalog_put_projectile(&s->catalog, &shot);
}

/* Its two particles fall at different rates. */
static void put_rope(studio *s, kerf_id id, double t) {
    kerf_soft_body_state rope = {.id = id, .type = KERF_SOFT_ROPE, .mass = 1, .thickness = 0.01, .particle_count = 2};
    rope.segments = (const uint32_t[]){0, 1};
    rope.segment_count = 1;
    rope.material = kerf_material_default();
    rope.moved_tick = s->catalog.now.tick;
    kerf_vec3 *particles = kerf_catalog_put_soft_body(&s->catalog, &rope);
    assert_non_null(particles);
    for (int i = 0; i < 2; i++) particles[i] = vec3(i, 9 - (3 + i) * t * t, -t);
    kerf_catalog_move_soft_body(&s->catalog, id);
}

/* ---- Each of these fills one round of the catalog, and says whether the subscribers are served ---- */

static bool motion(studio *s, int round, double t) {
    double bounce = fmod(t, 1.1);
    kerf_shown_body thrown = body_at(2, vec3(-3 * t, 5.4 * bounce - 4.905 * bounce * bounce, 0.7 * t), VEC3_ZERO);
    thrown.state.velocity = vec3(-3, 5.4 - 9.81 * bounce, 0.7);
    put_body(s, 1, vec3(0, -1, 0), VEC3_ZERO);
    kerf_catalog_put_body(&s->catalog, &thrown);
    double walked = real_min(t, 0.5) + real_max(t - 1, 0) * 0.004; /* it stops, and then creeps */
    put_body(s, 5, vec3(4 + 2 * walked, 0, -4), vec3(0, 3 * walked, 0));
    int first = round < 6 ? round : 6, second = round < 9 ? 0 : round - 8; /* it falls twice */
    if (round < 14) put_body(s, 6, vec3(0, -0.0125 * (first * (first + 1) + second * (second + 1)), 9), VEC3_ZERO);
    if (round >= 8 && round < 20) put_body(s, 3, vec3(-7, 1, 2 * t), vec3(1, 2, 3));
    if (round >= 12 && round < 20) put_body(s, 4, vec3(-9, 1, 0), vec3(-2, 0, 0.5));
    if (round >= 16) put_body(s, 400, vec3(round % 2 ? 0.002 : 0, 0, 0), VEC3_ZERO);
    return true;
}

/* A decoder that rounds a turn the wrong way drifts while it wobbles. At last it makes nearly half a turn at a time. */
static bool spin(studio *s, int round, double t) {
    double angle = round < 85 ? 2 + 0.01 * (round % 2) : round < 100 ? 7 * t : 61 * t;
    put_body(s, 1, VEC3_ZERO, vec3_scale(vec3(0.36, -0.48, 0.8), angle));
    return true;
}

static bool extremes(studio *s, int round, double t) {
    double side = round % 4 < 2 ? 1 : -1;
    put_body(s, 1, vec3(1e9 * side, -1e9 * side, 999999999.999), vec3(0, 3.1 * round, 0));
    put_body(s, UINT64_C(1) << 31, vec3(-999999000.123 - 5000 * t, 4772186.1, 1e5 * t), VEC3_ZERO);
    if (round < 9) put_body(s, (UINT64_C(1) << 32) + 7, vec3(round > 5 ? 3e8 : 0, -t, 0), vec3(t, 0, 0));
    if (round > 2 && round < 11) put_body(s, LAST_ID, vec3(-1e9, 1e9 - t, -1e9), VEC3_ZERO);
    put_projectile(s, LAST_ID - 1, vec3(8e8, 0, 0), vec3(-1e5, 0, 3e4), t);
    return true;
}

static bool tiles(studio *s, int round, double t) {
    studio_aim(s, vec3(round < 10 ? 0 : round < 16 ? 200 : 0, 0, 0), 30);
    put_body(s, 1, vec3(3, 3, 3), vec3(0, t, 0));
    put_body(s, 2, vec3(-20 + 100 * t, 3, 3), VEC3_ZERO);  /* to streams with higher numbers, and out of sight */
    put_body(s, 3, vec3(25 - 100 * t, 3, -12), VEC3_ZERO); /* and the other way */
    put_body(s, 4, vec3(203, 3, 3 + t), VEC3_ZERO);
    put_body(s, 5, vec3(-12, -12, 12), VEC3_ZERO);
    if (round < 5) put_body(s, 6, vec3(4, 20, 4), VEC3_ZERO);
    return true;
}

static bool keyframes(studio *s, int round, double t) {
    put_body(s, 1, vec3(t, 30 - 4.905 * t * t, -2 * t), vec3(3 * t, -t, 0));
    put_body(s, 2, vec3(real_min(t, 0.2), 0, 0), VEC3_ZERO);
    if (round < 8) put_body(s, 3, vec3(0, 0, t), VEC3_ZERO);
    if (round < 15) put_body(s, 4, vec3(0, 2, t), VEC3_ZERO);
    put_rope(s, 6, round < 11 ? t : round < 14 ? 0.5 : t - 0.15); /* it stops dead, and goes on */
    put_projectile(s, 30, vec3(0, 1, 0), vec3(20, 20, 0), t);
    if (round == 16) studio_lose(s);
    return round >= 4 && round != 7 && round != 8 && round != 15;
}

static bool equipment(studio *s, int round, double t) {
    double walked = real_min(t, 0.3);
    kerf_character_state character = {.sequence = UINT32_MAX - 5 + (uint32_t)(round < 9 ? round : 9),
                                      .grounded = round % 5 != 3,
                                      .velocity = vec3(t < 0.3 ? -4 : 0, 0, 0.25),
                                      .ground = round % 5 != 3 ? (UINT64_C(1) << 40) + 1 : 0,
                                      .ground_normal = vec3(0.6, 0.8, 0),
                                      .ground_velocity = vec3(0, 0, -1.5)};
    if (round > 9) character = (kerf_character_state){.sequence = 3, .grounded = true, .ground = 9};
    kerf_shown_body hero = body_at(1, vec3(-4 * walked, 1, round > 10 ? t : 0), VEC3_ZERO);
    hero.character = &character;
    kerf_catalog_put_body(&s->catalog, &hero);

    double driven = round < 10 ? t : 0.5 + real_max(t - 0.6, 0);
    kerf_shown_body car = body_at(2, vec3(9, 0.5, -12 * driven * driven), vec3(0, 0.2 * driven, 0));
    kerf_vehicle_state vehicle = {.speed = 24 * driven - 1, .engine_speed = 90 + 500 * driven, .steer_angle = -0.31};
    vehicle.gear = round < 2 ? -1 : 2;
    vehicle.wheel_count = round < 7 ? 3 : round < 14 ? 2 : 0;
    kerf_wheel_state wheels[3];
    for (size_t i = 0; i < vehicle.wheel_count; i++) {
        wheels[i] = (kerf_wheel_state){.index = i + 3 - vehicle.wheel_count, .radius = 0.33, .ground = i ? 9 : 0};
        wheels[i].position = vec3_add(car.state.position, vec3((double)i - 1, -0.3, 1.3));
        wheels[i].rotation = turned(vec3(-30 * driven, 0, 0));
        wheels[i].slip = 0.4 - driven;
        wheels[i].slip_angle = -0.07 * (double)i;
    }
    car.vehicle = &vehicle;
    car.wheels = wheels;
    kerf_catalog_put_body(&s->catalog, &car);
    return true;
}

static bool projectiles(studio *s, int round, double t) {
    put_body(s, 1, vec3(0, 1, 0), VEC3_ZERO);
    for (int i = 0; i < 3 && round > 0; i++)
        if (round < 5 + 2 * i) put_projectile(s, 20 + (kerf_id)i, vec3(0, 1.5, 0), vec3(380, 2 * i, -3 * i), t);
    if (round > 2) put_projectile(s, 23, vec3(5, 0, 5), vec3(-9, 14, 0), round < 9 ? t : round < 12 ? 0.4 : t - 0.15);
    return true;
}

/* What a later server may add, and a decoder must pass over. */
static bool unknowns(studio *s, int round, double t) {
    put_body(s, 1, vec3(t, 0, 0), VEC3_ZERO);
    kerf_writer writer = kerf_message_open(&s->frames, KERF_FORMAT_MSGPACK, round % 2 ? "event" : "forecast");
    kerf_put_text(kerf_key(&writer, "event"), "melted");
    kerf_put_integer(kerf_key(&writer, "tick"), s->catalog.now.tick);
    kerf_put_json(kerf_key(&writer, "rain"), "{\"mm\":[1,2.5,null,{\"at\":\"noon\"}]}");
    kerf_message_close(&writer);
    return true;
}

/* A snapshot that removes and closes what the client hasn't, with a byte after its last block and a key to spare. */
static void add_strange_snapshot(studio *s) {
    kerf_ids strangers = {.items = (uint64_t[]){77, 78}, .count = 2};
    kerf_bytes data = {0};
    kerf_snapshot_data_write(&data, &strangers, &strangers, NULL, 0);
    kerf_write_u8(&data, 0xff);
    kerf_writer writer = kerf_message_open(&s->frames, KERF_FORMAT_MSGPACK, "snapshot");
    kerf_put_json(kerf_key(&writer, "weather"), "[{\"data\":1}]");
    kerf_put_integer(kerf_key(&writer, "tick"), s->catalog.now.tick);
    kerf_put_bool(kerf_key(&writer, "full"), false);
    kerf_put_binary(kerf_key(&writer, "data"), data.items, data.count);
    kerf_message_close(&writer);
    size_t start = s->expected.count - 1;
    while (s->expected.items[start - 1] != '\n') start--;
    data.count = 0;
    kerf_write_bytes(&data, s->expected.items + start, s->expected.count - start);
    kerf_write_bytes(&s->expected, data.items, data.count); /* the picture stays as it was */
    kerf_array_free(data);
}

void make_staged_vectors(const char *folder) {
    static const struct {
        const char *name;
        bool (*fill)(studio *s, int round, double t);
        int rounds;
    } cases[] = {{"motion", motion, 32},           {"spin", spin, 108},
                 {"extremes", extremes, 13},       {"tiles", tiles, 20},
                 {"keyframes", keyframes, 20},     {"equipment", equipment, 16},
                 {"projectiles", projectiles, 15}, {"unknowns", unknowns, 3}};
    assert_ok(kerf_shape_box(vec3(1, 1, 1), &cube, NULL));
    for (size_t i = 0; i < KERF_COUNT_OF(cases); i++) {
        studio s;
        studio_open(&s, INTERVAL);
        for (int round = 0; round < cases[i].rounds; round++) {
            uint64_t tick = (uint64_t)round * INTERVAL + (cases[i].fill == extremes ? UINT64_C(3) << 40 : 0);
            kerf_catalog_begin(&s.catalog, (kerf_moment){tick, TICK_RATE, (double)tick / TICK_RATE, 1});
            bool served = cases[i].fill(&s, round, (double)round * INTERVAL / TICK_RATE);
            kerf_catalog_end(&s.catalog, true, true);
            studio_shoot(&s, served);
            if (cases[i].fill == unknowns) add_strange_snapshot(&s);
        }
        studio_close(&s, folder, cases[i].name);
    }
    kerf_shape_release(cube);
}
