/* Spreads a command's work over ticks. A cut that waits is kept as its stroke, in its body's frame, with the tick at
 * which it is due. That follows from counted work alone, so it doesn't matter whether a thread has run it by then. */
#include "base/memory.h"
#include "base/sort.h"
#include "cuts/cuts.h"
#include "cuts/errand.h"

enum {
    WORK_PER_TICK = 1 << 18, /* of one command, in triangles under a plane */
    ERRAND_WORK = WORK_PER_TICK / 4,
    MAX_ERRANDS = 4,
    MAX_QUEUE = 64, /* of one body */
    MAX_WAITING = 1 << 16
};

typedef struct request {
    kerf_stroke stroke;
    uint64_t due; /* it is applied in the step from this tick */
} request;

typedef struct queue {
    kerf_id id;
    KERF_ARRAY(request) requests; /* oldest first; once there are none, the body may be gone */
    kerf_errand *errand;          /* of the first, or NULL */
} queue;

struct kerf_waiting {
    KERF_ARRAY(queue) queues;            /* by rising id */
    KERF_ARRAY(kerf_errand *) abandoned; /* their bodies are gone, and a step must not wait for them */
    size_t errand_count;                 /* those included */
};

static queue *queue_of(const struct kerf_waiting *waiting, kerf_id id) {
    size_t at = KERF_PLACE_OF(waiting->queues, queue, id, id);
    return at < waiting->queues.count && waiting->queues.items[at].id == id ? &waiting->queues.items[at] : NULL;
}

/* Takes over the stroke. */
static void enqueue(struct kerf_waiting *waiting, kerf_id id, request next) {
    size_t at = KERF_PLACE_OF(waiting->queues, queue, id, id), after = waiting->queues.count - at;
    if (!queue_of(waiting, id)) {
        kerf_array_resize(waiting->queues, at + after + 1);
        memmove(waiting->queues.items + at + 1, waiting->queues.items + at, after * sizeof(queue));
        waiting->queues.items[at] = (queue){.id = id};
    }
    kerf_array_push(waiting->queues.items[at].requests, next);
}

static void empty(struct kerf_waiting *waiting, queue *q) {
    for (size_t i = 0; i < q->requests.count; i++) kerf_stroke_release(&q->requests.items[i].stroke);
    kerf_array_free(q->requests);
    if (q->errand) kerf_array_push(waiting->abandoned, q->errand);
    q->errand = NULL;
}

static void end_errand(struct kerf_waiting *waiting, kerf_errand *errand) {
    kerf_errand_free(errand);
    waiting->errand_count--;
}

/* Even a world that steps on one thread gets one, or the step that a cut is due in would do all its work. */
static void start_errands(kerf_world *world) {
    struct kerf_waiting *waiting = world->waiting;
    size_t threads = kerf_pool_size(world->dynamics.pool), most = threads < MAX_ERRANDS ? threads : MAX_ERRANDS;
    for (size_t i = waiting->abandoned.count; i--;) {
        if (!kerf_errand_is_done(waiting->abandoned.items[i])) continue;
        end_errand(waiting, waiting->abandoned.items[i]);
        waiting->abandoned.items[i] = waiting->abandoned.items[--waiting->abandoned.count];
    }
    for (size_t i = 0; i < waiting->queues.count && waiting->errand_count < most; i++) {
        queue *q = &waiting->queues.items[i];
        if (q->errand) continue;
        const kerf_body *body = &world->dynamics.bodies.items[kerf_directory_slot(&world->directory, q->id)];
        if (kerf_stroke_work(&q->requests.items->stroke, body->shape) < ERRAND_WORK) continue;
        q->errand = kerf_errand_start(&q->requests.items->stroke, body->shape, &body->material);
        waiting->errand_count += q->errand != NULL;
    }
}

/* The errand may be NULL. */
static void cut_now(kerf_world *world, uint32_t slot, const kerf_stroke *stroke, kerf_errand *errand,
                    kerf_rifts *rifts) {
    const kerf_body *body = &world->dynamics.bodies.items[slot];
    kerf_cut_result result =
        errand ? kerf_errand_collect(errand) : kerf_stroke_run(stroke, body->shape, &body->material, &world->scratch);
    kerf_apply_cut(world, slot, stroke, result, rifts);
    kerf_arena_reset(&world->scratch);
    if (errand) end_errand(world->waiting, errand);
}

/* The pieces' queues join the end of the list, so they get their turn too. */
static void finish_until(kerf_world *world, uint64_t tick) {
    struct kerf_waiting *waiting = world->waiting;
    kerf_rifts rifts = {0};
    for (size_t i = 0; i < waiting->queues.count; i++) {
        for (queue *q; (q = &waiting->queues.items[i])->requests.count && q->requests.items->due <= tick;) {
            kerf_stroke stroke = q->requests.items->stroke;
            kerf_errand *errand = q->errand;
            q->errand = NULL;
            memmove(q->requests.items, q->requests.items + 1, --q->requests.count * sizeof(request));
            cut_now(world, kerf_directory_slot(&world->directory, q->id), &stroke, errand, &rifts);
            kerf_stroke_release(&stroke);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < waiting->queues.count; i++) {
        if (waiting->queues.items[i].requests.count)
            waiting->queues.items[kept++] = waiting->queues.items[i];
        else
            empty(waiting, &waiting->queues.items[i]);
    }
    waiting->queues.count = kept;
    kerf_report_sections(world, &rifts);
}

void kerf_advance_cuts(kerf_world *world) {
    finish_until(world, world->dynamics.tick);
    start_errands(world);
}

void kerf_make_room_for_cuts(kerf_world *world) {
    size_t total = 0, longest = 0;
    for (size_t i = 0; i < world->waiting->queues.count; i++) {
        size_t count = world->waiting->queues.items[i].requests.count;
        total += count;
        longest = count > longest ? count : longest;
    }
    if (total >= MAX_WAITING || longest >= MAX_QUEUE) finish_until(world, UINT64_MAX);
}

/* A body's cuts keep their order. */
static void schedule(kerf_world *world, const kerf_meeting *meeting, uint64_t delay, kerf_rifts *rifts) {
    kerf_id id = world->dynamics.bodies.items[meeting->slot].id;
    const queue *q = queue_of(world->waiting, id);
    size_t ahead = q ? q->requests.count : 0;
    if (!ahead && !delay) {
        cut_now(world, meeting->slot, &meeting->stroke, NULL, rifts);
        return;
    }
    uint64_t now = world->dynamics.tick, due = (ahead ? q->requests.items[ahead - 1].due : now) + delay;
    uint64_t latest = now + KERF_MAX_CUT_TICKS - 1;
    enqueue(world->waiting, id, (request){kerf_stroke_keep(&meeting->stroke), due < latest ? due : latest});
}

/* A command that would take longer than the most ticks is spread over them evenly. */
void kerf_schedule_cuts(kerf_world *world, const kerf_meetings *meetings, kerf_rifts *rifts) {
    uint64_t *totals = KERF_NEW(uint64_t, meetings->count), total = 0;
    for (size_t i = 0; i < meetings->count; i++) {
        const kerf_meeting *meeting = &meetings->items[i];
        totals[i] = total += kerf_stroke_work(&meeting->stroke, world->dynamics.bodies.items[meeting->slot].shape);
    }
    uint64_t even = total / KERF_MAX_CUT_TICKS + 1, budget = even > WORK_PER_TICK ? even : WORK_PER_TICK;
    for (size_t i = 0; i < meetings->count; i++) schedule(world, &meetings->items[i], (totals[i] - 1) / budget, rifts);
    free(totals);
}

/* ---- The extension ---- */

static void start(kerf_world *world) { world->waiting = KERF_NEW(struct kerf_waiting, 1); }

static void stop(kerf_world *world) {
    struct kerf_waiting *waiting = world->waiting;
    for (size_t i = 0; i < waiting->queues.count; i++) empty(waiting, &waiting->queues.items[i]);
    for (size_t i = 0; i < waiting->abandoned.count; i++) end_errand(waiting, waiting->abandoned.items[i]);
    kerf_array_free(waiting->queues);
    kerf_array_free(waiting->abandoned);
    free(waiting);
}

static void inherit(kerf_world *world, const kerf_succession *succession) {
    const kerf_body *parent = &world->dynamics.bodies.items[succession->parent];
    const queue *found = queue_of(world->waiting, parent->id);
    const queue whole = found ? *found : (queue){0};
    for (size_t i = 0; i < succession->piece_count; i++) {
        const kerf_body *piece = &world->dynamics.bodies.items[succession->pieces[i]];
        kerf_pose frame = {pose_unapply(kerf_body_pose(parent), piece->position), QUAT_IDENTITY};
        for (size_t k = 0; k < whole.requests.count; k++) {
            kerf_stroke stroke = kerf_stroke_within(&whole.requests.items[k].stroke, frame);
            if (kerf_stroke_may_meet(&stroke, piece->shape->bounds))
                enqueue(world->waiting, piece->id, (request){kerf_stroke_keep(&stroke), whole.requests.items[k].due});
        }
    }
}

static void forget(kerf_world *world, uint32_t slot) {
    queue *q = queue_of(world->waiting, world->dynamics.bodies.items[slot].id);
    if (q) empty(world->waiting, q);
}

enum { SAVED_BODY = 32, SAVED_DUE = 33 };

static void write_requests(const kerf_world *world, kerf_bytes *out) {
    for (size_t i = 0; i < world->waiting->queues.count; i++) {
        const queue *q = &world->waiting->queues.items[i];
        for (size_t k = 0; k < q->requests.count; k++) {
            KERF_WRITE_RECORD (out, KERF_SAVED_WAITING_CUT) {
                kerf_integer_write(out, SAVED_BODY, q->id);
                kerf_integer_write(out, SAVED_DUE, q->requests.items[k].due);
                kerf_stroke_write(out, &q->requests.items[k].stroke);
            }
        }
    }
}

/* Another version may have let a cut wait longer. */
static void read_requests(kerf_world *world, kerf_reader *in) {
    uint64_t now = world->dynamics.tick, latest = now + KERF_MAX_CUT_TICKS - 1;
    kerf_id previous = 0;
    KERF_READ_EACH (in, KERF_SAVED_WAITING_CUT) {
        kerf_id id = kerf_integer_read(in, SAVED_BODY);
        uint64_t due = kerf_integer_read(in, SAVED_DUE);
        uint32_t slot = kerf_directory_slot(&world->directory, id);
        if (!kerf_read_expect(in, id >= previous && slot != KERF_NONE && world->identities.items[slot].cuttable &&
                                      due >= now))
            return;
        enqueue(world->waiting, id, (request){kerf_stroke_read(in), due < latest ? due : latest});
        previous = id;
    }
}

static uint64_t hash_requests(const kerf_world *world) {
    uint64_t sum = 0;
    for (size_t i = 0; i < world->waiting->queues.count; i++) {
        const queue *q = &world->waiting->queues.items[i];
        for (size_t k = 0; k < q->requests.count; k++)
            sum += kerf_hash_u64(kerf_hash_u64(0, q->id), q->requests.items[k].due);
    }
    return sum;
}

/* A thread that is at work on a cut which still waits is left to it. */
static void reclaim_errand(kerf_world *world, queue *q) {
    struct kerf_waiting *waiting = world->waiting;
    const kerf_body *body = &world->dynamics.bodies.items[kerf_directory_slot(&world->directory, q->id)];
    for (size_t i = 0; i < waiting->abandoned.count && !q->errand; i++) {
        if (!kerf_errand_is_for(waiting->abandoned.items[i], &q->requests.items->stroke, body->shape, &body->material))
            continue;
        q->errand = waiting->abandoned.items[i];
        waiting->abandoned.items[i] = waiting->abandoned.items[--waiting->abandoned.count];
    }
}

static void copy(kerf_world *to, const kerf_world *from) {
    struct kerf_waiting *waiting = to->waiting;
    while (waiting->queues.count) empty(waiting, &waiting->queues.items[--waiting->queues.count]);
    for (size_t i = 0; i < from->waiting->queues.count; i++) {
        const queue *q = &from->waiting->queues.items[i];
        for (size_t k = 0; k < q->requests.count; k++)
            enqueue(waiting, q->id,
                    (request){kerf_stroke_keep(&q->requests.items[k].stroke), q->requests.items[k].due});
    }
    for (size_t i = 0; i < waiting->queues.count; i++) reclaim_errand(to, &waiting->queues.items[i]);
}

const kerf_extension kerf_waiting_extension = {.start = start,
                                               .stop = stop,
                                               .copy = copy,
                                               .inherit = inherit,
                                               .forget = forget,
                                               .write = write_requests,
                                               .read = read_requests,
                                               .hash = hash_requests};
