/* The character's moves that the server has yet to answer, and where they lead. */
#include "rows.h"
#include "surroundings.h"

#include "base/memory.h"

#include <string.h>

#define MAX_AHEAD 1.0    /* seconds of moves that are applied without an answer */
#define FADE_RATE 10.0   /* 1/s, of a correction */
#define MAX_OFFSET 2.0   /* metres: a greater correction is a teleport */
#define MARGIN 1.0       /* metres, beyond its height and its stride, in which the character may meet something */
#define LEAST_SPEED 10.0 /* m/s that its next moves are taken to ask for */
#define MAX_JITTER 0.25  /* seconds by which moves may be early or late, and not count as a new delay */
#define DELAY_GAIN 0.1   /* of each snapshot, in the average delay */
#define MAX_TICK_RATE 1e4

struct kerf_predictor {
    kerf_id id; /* or 0, while there is nothing to predict from */
    uint32_t layers, collides_with;
    kerf_character_setting setting;
    kerf_character_state heard; /* the server's */
    uint32_t tick;              /* of that */
    double reach;               /* metres from there that it might get before the next snapshot */
    kerf_surroundings surroundings;

    uint32_t sequence;
    KERF_ARRAY(kerf_move) moves; /* that no snapshot has echoed, oldest first */
    kerf_character_state state;  /* after them */
    uint32_t ahead;              /* the ticks from `heard` to that */
    kerf_vec3 offset;            /* from the state to where it is drawn: what corrections have yet to fade */
    kerf_vec3 before;            /* where it was drawn before the last move */

    kerf_move held; /* the last that the server has applied, without its jump */
    bool timed;     /* whether the two below are known */
    uint32_t delay; /* a tick, less the sequence number that its snapshot usually echoes */
    double drift;   /* ticks by which that has lately been more, on average */
};

uint32_t kerf_predict_version(void) { return KERF_PREDICT_VERSION; }

kerf_predictor *kerf_predictor_create(void) { return KERF_NEW(kerf_predictor, 1); }

void kerf_predictor_destroy(kerf_predictor *predictor) {
    if (!predictor) return;
    kerf_surroundings_free(&predictor->surroundings);
    kerf_array_free(predictor->moves);
    free(predictor);
}

static bool are_finite(const void *row, size_t size) {
    const double *values = row;
    for (size_t i = 0; i < size / sizeof *values; i++)
        if (!isfinite(values[i])) return false;
    return true;
}

static kerf_vec3 drawn(const kerf_predictor *p) { return vec3_add(p->state.position, p->offset); }

static double tick_seconds(const kerf_predictor *p) { return p->setting.time_scale / p->setting.tick_rate; }

/* ---- A snapshot ---- */

static kerf_character_setting setting_of(const kerf_predict_character *c) {
    return (kerf_character_setting){.character = {.step_height = c->step_height,
                                                  .max_slope = c->max_slope,
                                                  .jump_speed = c->jump_speed,
                                                  .acceleration = c->acceleration,
                                                  .air_acceleration = c->air_acceleration,
                                                  .push_force = c->push_force},
                                    .radius = c->radius,
                                    .height = c->height,
                                    .mass = c->mass,
                                    .gravity = c->gravity,
                                    .tick_rate = (uint32_t)real_clamp(c->tick_rate, 1, MAX_TICK_RATE),
                                    .time_scale = real_clamp(c->time_scale, KERF_MIN_TIME_SCALE, KERF_MAX_TIME_SCALE)};
}

static double reach_of(const kerf_predictor *p) {
    double speed = real_max(vec3_length(p->heard.velocity), LEAST_SPEED);
    for (size_t i = 0; i < p->moves.count; i++) speed = real_max(speed, vec3_length(p->moves.items[i].velocity));
    return p->setting.height + MARGIN + (speed + p->setting.character.jump_speed) * MAX_AHEAD * p->setting.time_scale;
}

void kerf_predictor_begin(kerf_predictor *predictor, const kerf_predict_character *character) {
    kerf_predictor *p = predictor;
    bool sound = character && are_finite(character, sizeof *character) && character->radius > 0;
    kerf_id was = p->id;
    p->id = sound ? whole_of(character->id) : 0;
    kerf_surroundings_clear(&p->surroundings);
    if (p->id != was) {
        p->moves.count = 0;
        p->timed = false;
    }
    if (!sound) return;
    p->layers = (uint32_t)whole_of(character->layers);
    p->collides_with = (uint32_t)whole_of(character->collides_with);
    p->setting = setting_of(character);
    p->heard = state_of_row(&character->state);
    p->tick = (uint32_t)whole_of(character->tick);
    p->reach = reach_of(p);
    /* An earlier client may have left a higher number. */
    if ((int32_t)(p->heard.sequence - p->sequence) > 0) p->sequence = p->heard.sequence;
    if (p->id == was) return;
    p->state = p->heard;
    p->ahead = 0;
    p->offset = VEC3_ZERO;
    p->before = drawn(p);
}

int32_t kerf_predictor_offer(kerf_predictor *predictor, const kerf_predict_body *body) {
    kerf_predictor *p = predictor;
    kerf_obstacle obstacle = {.id = whole_of(body->id),
                              .position = vec3_of_row(body->position),
                              .velocity = vec3_of_row(body->velocity),
                              .mass = body->mass};
    double rate = p->id && body->ticks > 0 ? 1 / (body->ticks * tick_seconds(p)) : 0;
    if (rate > 0)
        obstacle.velocity = vec3_scale(vec3_sub(obstacle.position, vec3_of_row(body->earlier_position)), rate);
    double gap = vec3_distance(obstacle.position, p->heard.position) - body->radius - p->reach;
    if (!p->id || obstacle.id == p->id || gap > vec3_length(obstacle.velocity) * MAX_AHEAD * p->setting.time_scale ||
        !(whole_of(body->layers) & p->collides_with) || !(whole_of(body->collides_with) & p->layers) ||
        !are_finite(body, sizeof *body))
        return 0;
    obstacle.rotation = quat_normalize(quat_of_row(body->rotation));
    if (rate > 0) {
        kerf_quat turned = quat_multiply(obstacle.rotation, quat_conjugate(quat_of_row(body->earlier_rotation)));
        obstacle.angular_velocity = vec3_scale(quat_to_turn(turned), rate);
    }
    return kerf_surroundings_add(&p->surroundings, (kerf_neighbour){obstacle, body->shape, body->radius});
}

void kerf_predictor_give_primitive(kerf_predictor *predictor, int32_t primitive, const double *size) {
    kerf_known_shape *known = kerf_surroundings_take_wanted(&predictor->surroundings);
    if (!known) return;
    if (primitive == KERF_PREDICT_BOX) kerf_shape_box(vec3_of_row(size), &known->primitive, NULL);
    if (primitive == KERF_PREDICT_SPHERE) kerf_shape_sphere(size[0] / 2, &known->primitive, NULL);
    if (primitive == KERF_PREDICT_CAPSULE) kerf_shape_capsule(size[0] / 2, size[1], &known->primitive, NULL);
    if (primitive == KERF_PREDICT_CYLINDER) kerf_shape_cylinder(size[0] / 2, size[1], &known->primitive, NULL);
}

void kerf_predictor_give_mesh(kerf_predictor *predictor, const double *vertices, uint32_t vertex_count,
                              const uint32_t *triangles, uint32_t triangle_count) {
    kerf_known_shape *known = kerf_surroundings_take_wanted(&predictor->surroundings);
    if (!known) return;
    for (uint64_t i = 0; i < 3 * (uint64_t)triangle_count; i++)
        if (triangles[i] >= vertex_count) return;
    known->vertices = kerf_duplicate(vertices, vertex_count, sizeof *known->vertices);
    known->triangles = kerf_duplicate(triangles, triangle_count, 3 * sizeof *triangles);
    known->triangle_count = triangle_count;
}

/* ---- Moves ---- */

/* One more tick after the snapshot's. */
static void apply(kerf_predictor *p, const kerf_move *move) {
    kerf_character_setting setting = p->setting;
    double speed = vec3_length(p->state.velocity) + vec3_length(move->velocity) + setting.character.jump_speed;
    kerf_surroundings_gather(&p->surroundings, p->state.position, setting.height + MARGIN + speed * tick_seconds(p),
                             p->ahead++ * tick_seconds(p));
    setting.obstacles = p->surroundings.obstacles.items;
    setting.obstacle_count = p->surroundings.obstacles.count;
    /* What it refuses leaves the state as it is, until the server's next word. */
    kerf_character_advance(&setting, move, &p->state, NULL);
}

static void drop_moves(kerf_predictor *p, size_t first, size_t count) {
    if (!count) return;
    p->moves.count -= count;
    memmove(p->moves.items + first, p->moves.items + first + count, (p->moves.count - first) * sizeof(kerf_move));
}

/* The server applies moves as they come: it holds one while the next is late, and passes over those that come in a
 * bunch. Returns the ticks by which it has run ahead of its moves in that way. */
static int32_t measure_lateness(kerf_predictor *p, bool answered) {
    int32_t late = (int32_t)(p->tick - p->heard.sequence - p->delay);
    if (!p->timed || fabs((double)late) > MAX_JITTER * p->setting.tick_rate) {
        p->timed = answered;
        p->delay = p->tick - p->heard.sequence;
        p->drift = 0;
        return 0;
    }
    p->drift += DELAY_GAIN * (late - p->drift);
    int32_t change = (int32_t)p->drift;
    p->drift -= change;
    p->delay += (uint32_t)change;
    return late - change;
}

/* It goes on to the tick at which the last move is due, however the others came, so that jitter shakes no walk. */
static void replay(kerf_predictor *p, int32_t late) {
    p->state = p->heard;
    p->ahead = 0;
    for (; late < 0; late++) apply(p, &p->held);
    bool jump = false;
    for (size_t i = 0; i < p->moves.count; i++) {
        kerf_move move = p->moves.items[i];
        move.jump |= jump;
        bool overtaken = i < (size_t)late && i + 1 < p->moves.count;
        jump = overtaken && move.jump;
        if (!overtaken) apply(p, &move);
    }
}

void kerf_predictor_reconcile(kerf_predictor *predictor) {
    kerf_predictor *p = predictor;
    if (!p->id) return;
    size_t answered = 0;
    while (answered < p->moves.count && (int32_t)(p->moves.items[answered].sequence - p->heard.sequence) <= 0)
        answered++;
    bool idle = !p->moves.count;
    if (idle) p->timed = false;
    if (answered) p->held = p->moves.items[answered - 1];
    p->held.jump = false;
    drop_moves(p, 0, answered);

    kerf_vec3 shown = drawn(p);
    kerf_surroundings_sort(&p->surroundings);
    replay(p, measure_lateness(p, answered > 0));
    p->offset = vec3_sub(shown, p->state.position);
    /* A game that sends no more moves fades nothing. */
    if (vec3_length(p->offset) <= MAX_OFFSET && !idle) return;
    p->offset = VEC3_ZERO;
    p->before = drawn(p);
}

uint32_t kerf_predictor_advance(kerf_predictor *predictor, const kerf_predict_move *move) {
    kerf_predictor *p = predictor;
    p->sequence++;
    p->before = drawn(p);
    if (!p->id || (double)p->moves.count >= MAX_AHEAD * p->setting.tick_rate || !are_finite(move, sizeof *move))
        return p->sequence;
    kerf_array_push(p->moves, (kerf_move){.velocity = vec3_of_row(move->velocity),
                                          .facing = vec3_of_row(move->facing),
                                          .jump = move->jump != 0,
                                          .sequence = p->sequence});
    p->offset = vec3_scale(p->offset, real_max(1 - FADE_RATE / p->setting.tick_rate, 0));
    apply(p, &p->moves.items[p->moves.count - 1]);
    return p->sequence;
}

void kerf_predictor_withdraw(kerf_predictor *predictor, uint32_t sequence) {
    size_t at = 0;
    while (at < predictor->moves.count && predictor->moves.items[at].sequence != sequence) at++;
    drop_moves(predictor, at, at < predictor->moves.count);
}

uint32_t kerf_predictor_pending(const kerf_predictor *predictor) { return (uint32_t)predictor->moves.count; }

int32_t kerf_predictor_state(const kerf_predictor *predictor, kerf_predict_state *state) {
    if (predictor->id) *state = state_to_row(&predictor->state);
    return predictor->id != 0;
}

int32_t kerf_predictor_pose(const kerf_predictor *predictor, double share, double *pose) {
    if (!predictor->id) return 0;
    share = share > 0 ? real_min(share, 1) : 0;
    vec3_to_row(vec3_lerp(predictor->before, drawn(predictor), share), pose);
    quat_to_row(predictor->state.rotation, pose + 3);
    return 1;
}
