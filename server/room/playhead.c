#include "room/playhead.h"

#include "base/error.h"
#include "log.h"

static bool is_at_end(const kerf_screening *screening) {
    return kerf_screening_tick(screening) >= screening->facts.last_tick;
}

static void end_steps(struct kerf_turn *turn) {
    turn->goal = kerf_screening_tick(turn->screening);
    for (size_t i = 0; i < turn->steps.count; i++) turn->steps.items[i]->tick = 0;
}

kerf_status kerf_playhead_seek(struct kerf_turn *turn, uint64_t tick, kerf_error *error) {
    KERF_TRY(kerf_screening_seek(turn->screening, tick, error));
    end_steps(turn);
    turn->tick_due = false;
    kerf_audience_jump(&turn->audience, kerf_turn_subject(turn), &turn->outbox);
    return KERF_OK;
}

kerf_status kerf_playhead_rewind(struct kerf_turn *turn, kerf_error *error) {
    return is_at_end(turn->screening) ? kerf_playhead_seek(turn, 0, error) : KERF_OK;
}

void kerf_playhead_step(struct kerf_turn *turn) {
    kerf_screening *screening = turn->screening;
    kerf_error error;
    bool moved = !is_at_end(screening) && kerf_screening_advance(screening, &error) == KERF_OK;
    if (moved) kerf_audience_show_step(&turn->audience, kerf_turn_subject(turn), &turn->outbox);
    if (moved && !is_at_end(screening)) return;
    if (!is_at_end(screening)) kerf_log_failure(KERF_LOG_ERROR, screening->path, &error);
    turn->paused = true;
    end_steps(turn);
    kerf_audience_show_halt(&turn->audience, kerf_turn_subject(turn), &turn->outbox);
    kerf_audience_note_clock(&turn->audience, true, turn->speed, kerf_screening_tick(screening), &turn->outbox);
}

kerf_status kerf_playhead_marks(struct kerf_turn *turn, kerf_marks_spec spec, kerf_arena *arena, kerf_ok *ok,
                                kerf_error *error) {
    kerf_screening *screening = turn->screening;
    if (spec.from && spec.to && *spec.from > *spec.to)
        return kerf_fail(error, KERF_INVALID, "from", "must not be after `to`");
    uint64_t from = spec.from ? *spec.from : screening->facts.first_tick,
             to = spec.to ? *spec.to : screening->facts.last_tick;
    ok->marks = kerf_marks_gather(kerf_track_marks(&screening->reader), from, to, spec.slots, arena, &ok->mark_count);
    return KERF_OK;
}
