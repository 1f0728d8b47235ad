/* Solves for the launch direction, with drag and wind.
 *
 * Along one flight, drag is a known rate of decay, so a change of the launch velocity moves the point that is reached
 * at time t by a known multiple of itself. That tells, for every t, which launch velocity would be at the goal by then.
 * The low arc is the first t at which the muzzle speed is enough, and the high arc the last. Without drag that is the
 * answer; with it, the new direction is flown and the search repeated. */
#include "ballistics/aim.h"

enum { MAX_FLIGHTS = 40, MAX_STEPS = 2048 /* in one flight */, REFINEMENTS = 44 };

#define EDGE 0.02 /* of the distance */
#define GOLDEN_SHARE 0.3819660112501051

typedef struct stretch {
    kerf_path path;
    double start;
    double reach;       /* metres that the point moves for each m/s at the launch */
    double rate, decay; /* of that, and of the rate, a second */
} stretch;

typedef struct flight {
    const kerf_sighting *aim;
    const kerf_goal *goal;
    kerf_vec3 launch; /* from the muzzle */
    stretch earlier, later;
} flight;

/* A time of arrival, and what it takes. */
typedef struct arrival {
    double time;
    kerf_vec3 launch;
    double excess; /* of its speed over the muzzle's */
    double miss;   /* metres between the goal and the flight that was tried */
} arrival;

static kerf_vec3 goal_at(const kerf_goal *goal, double time) {
    kerf_vec3 point = vec3_add_scaled(goal->position, goal->velocity, time);
    if (vec3_is_zero(goal->fall)) return point;
    point = vec3_add_scaled(point, goal->fall, time * time / 2);
    kerf_vec3 down = vec3_normalize(goal->fall);
    return vec3_add_scaled(point, down, real_min(goal->room - vec3_dot(vec3_sub(point, goal->position), down), 0));
}

static double reach_after(const stretch *s, double time) {
    return s->reach + s->rate * time / (1 + s->decay * time / 2);
}

static arrival arrival_at(const flight *f, double time) {
    const stretch *s = time < f->later.start ? &f->earlier : &f->later;
    kerf_vec3 miss = vec3_sub(goal_at(f->goal, time), kerf_path_point(&s->path, time - s->start));
    kerf_vec3 launch = vec3_add_scaled(f->launch, miss, 1 / reach_after(s, time - s->start));
    return (arrival){time, launch, vec3_length(launch) - f->aim->speed, vec3_length(miss)};
}

static void fly_on(flight *f, double longest) {
    const stretch *s = &f->earlier;
    f->earlier = f->later;
    double span = s->path.span, keep = 1 / (1 + s->decay * span / 2);
    f->later =
        (stretch){.path = kerf_fly_ahead(&f->aim->air, s->path.end, s->path.end_velocity, longest / 128, longest),
                  .start = s->start + span,
                  .reach = reach_after(s, span),
                  .rate = s->rate * keep * keep};
    f->later.decay = kerf_drag_rate(&f->aim->air, kerf_path_velocity(&f->later.path, f->later.path.span / 2));
}

/* Between a time for which the speed is too little, and one for which it is enough. */
static arrival just_enough(const flight *f, double too_little, double enough) {
    for (int round = 0; round < REFINEMENTS; round++) {
        double middle = (too_little + enough) / 2;
        *(arrival_at(f, middle).excess > 0 ? &too_little : &enough) = middle;
    }
    return arrival_at(f, enough);
}

static arrival easiest(const flight *f, double from, double to) {
    arrival best = arrival_at(f, from + GOLDEN_SHARE * (to - from));
    for (int round = 0; round < REFINEMENTS && best.excess > 0; round++) {
        bool later = to - best.time > best.time - from;
        arrival next = arrival_at(f, best.time + GOLDEN_SHARE * ((later ? to : from) - best.time));
        if (next.excess < best.excess) {
            *(later ? &from : &to) = best.time;
            best = next;
        } else {
            *(later ? &to : &from) = next.time;
        }
    }
    return best;
}

/* The arc's arrival as one flight tells it or, if there seems to be none, the nearest thing. */
static arrival try_flight(const kerf_sighting *aim, const kerf_goal *goal, kerf_arc arc, double horizon) {
    flight f = {.aim = aim, .goal = goal, .launch = vec3_scale(aim->direction, aim->speed), .later.rate = 1};
    f.later.path.end_velocity = vec3_add(f.launch, aim->carried);
    double first = vec3_length(goal->position) / (aim->speed + vec3_distance(aim->carried, goal->velocity)) / 4;
    arrival older = {.excess = HUGE_VAL}, old = older, best = older;
    for (int step = 0; step < MAX_STEPS && old.time < horizon * (1 - 1e-9); step++) {
        fly_on(&f, real_min(real_max(first, old.time / 4), horizon - old.time));
        arrival now = arrival_at(&f, f.later.start + f.later.path.span);
        if (arc == KERF_ARC_LOW && now.excess <= 0) return just_enough(&f, old.time, now.time);
        if (old.excess <= 0 && now.excess > 0) return just_enough(&f, now.time, old.time);
        if (old.excess > 0 && old.excess < older.excess && old.excess <= now.excess) {
            arrival dip = easiest(&f, older.time, now.time);
            if (dip.excess <= 0) return just_enough(&f, arc == KERF_ARC_LOW ? older.time : now.time, dip.time);
            if (dip.excess < best.excess) best = dip;
        }
        older = old;
        old = now;
    }
    return old.excess < best.excess ? old : best;
}

/* Leaves the best direction that it finds, and returns by how much that misses. */
static double refine(kerf_sighting *aim, const kerf_goal *goal, kerf_arc arc, double horizon) {
    double distance = vec3_length(goal->position), least = HUGE_VAL;
    kerf_sighting trial = *aim;
    kerf_vec3 lift = vec3_scale(vec3_normalize(aim->air.gravity), arc == KERF_ARC_HIGH ? -3 : 0);
    trial.direction = vec3_normalize(vec3_add(vec3_normalize(goal->position), lift));
    kerf_vec3 last_direction = VEC3_ZERO, last_change = VEC3_ZERO;
    for (int round = 0; round < MAX_FLIGHTS && least > 1e-5 + 1e-8 * distance; round++) {
        arrival next = try_flight(&trial, goal, arc, horizon);
        if (next.miss < least) {
            least = next.miss;
            aim->direction = trial.direction;
            aim->time = next.time;
        }
        /* The secant through the last two tries. */
        kerf_vec3 change = vec3_sub(vec3_normalize(next.launch), trial.direction), gain = vec3_sub(change, last_change);
        kerf_vec3 direction = vec3_add(trial.direction, change);
        if (vec3_length_squared(change) < 1e-26) break;
        double mix = round > 1 && !vec3_is_zero(gain) ? vec3_dot(change, gain) / vec3_length_squared(gain) : 0;
        trial.direction = vec3_normalize(vec3_lerp(direction, last_direction, real_clamp(mix, -3, 0.9)));
        last_direction = direction;
        last_change = change;
    }
    return least;
}

bool kerf_solve_arc(kerf_sighting *aim, const kerf_goal *goal, kerf_arc arc, double horizon) {
    double distance = vec3_length(goal->position), tolerance = 1e-3 + 1e-5 * distance;
    if (vec3_is_zero(aim->air.gravity)) arc = KERF_ARC_LOW;
    double miss = refine(aim, goal, arc, horizon);
    /* At the very edge of the range the two arcs are all but one, and the high one is easier to find. */
    if (miss > tolerance && miss < EDGE * distance && arc == KERF_ARC_LOW)
        miss = refine(aim, goal, KERF_ARC_HIGH, horizon);
    return miss <= tolerance && !vec3_is_zero(aim->direction);
}
