/* Streams of frames in each of the three framings, split at random and sometimes damaged. */
#include "invent.h"
#include "server/table.h"
#include "targets.h"

enum { MAX_MESSAGES = 6, MAX_FRAME_BYTES = 600 };

static const char *const openings[] = {"{'type':'hello','protocol':1}",
                                       "{'type':'hello','protocol':1,'role':'spectator','req':'a'}",
                                       "{'type':'hello','protocol':1,'resume':'a','token':'e30.e30.e30'}"};

static kerf_bytes some_message(fuzz_dice *dice, kerf_format format, bool first) {
    kerf_bytes message = {0};
    kerf_writer writer = kerf_writer_start(&message, format);
    if (first) {
        kerf_put_json(&writer, scratch_json(PICK(dice, openings)));
    } else {
        kerf_value query = fuzz_invent(dice, &kerf_query_schema, &scratch_arena);
        kerf_put_value(&writer, &query);
    }
    if (one_in(dice, 6)) damage(dice, &message);
    return message;
}

/* Lists what the frames hold so far. False once the stream is lost. */
static bool take_frames(kerf_frames *frames, kerf_bytes *list) {
    for (kerf_frame frame; kerf_frames_next(frames, &frame, NULL) == KERF_OK;) {
        if (!frame.bytes) return true;
        assert_true(frame.size <= frames->max_bytes);
        kerf_write_u64(list, 2 * frame.size + frame.format);
        kerf_write_bytes(list, frame.bytes, frame.size);
    }
    return false;
}

static size_t some_of(fuzz_dice *dice, size_t left) {
    size_t size = one_in(dice, 2) ? 1 + roll(dice, 8) : 256 - roll(dice, 256);
    return size < left ? size : left;
}

/* Two readers take the same input: one whole, the other in pieces, as does a session. */
typedef struct readers {
    kerf_frames frames[2];
    kerf_bytes lists[2];
    bool sound[2];
    table table;
    guest *guest;
} readers;

static void feed_stream(fuzz_dice *dice, readers *all, kerf_format format) {
    kerf_bytes stream = {0};
    for (size_t i = 0, count = 1 + roll(dice, MAX_MESSAGES); i < count; i++) {
        kerf_bytes message = some_message(dice, format, i == 0);
        for (int shift = 24; shift >= 0 && format == KERF_FORMAT_MSGPACK; shift -= 8)
            kerf_write_u8(&stream, (uint8_t)(message.count >> shift));
        kerf_write_bytes(&stream, message.items, message.count);
        if (format == KERF_FORMAT_JSON) kerf_write_bytes(&stream, "\n\r\n", 1 + roll(dice, 3));
        kerf_array_free(message);
    }
    if (one_in(dice, 3)) damage(dice, &stream);
    kerf_frames_feed(&all->frames[0], stream.items, stream.count);
    all->sound[0] = take_frames(&all->frames[0], &all->lists[0]);
    for (size_t at = 0, size; at < stream.count; at += size) {
        size = some_of(dice, stream.count - at);
        if (all->sound[1]) kerf_frames_feed(&all->frames[1], stream.items + at, size);
        all->sound[1] = all->sound[1] && take_frames(&all->frames[1], &all->lists[1]);
        kerf_session_receive(&all->guest->session, stream.items + at, size);
        table_settle(&all->table);
    }
    kerf_array_free(stream);
}

static void feed_parts(fuzz_dice *dice, readers *all) {
    for (size_t i = 0, count = 1 + roll(dice, MAX_MESSAGES); i < count; i++) {
        kerf_format format = (kerf_format)roll(dice, KERF_FORMAT_COUNT);
        kerf_bytes message = some_message(dice, format, i == 0);
        kerf_frames_feed_part(&all->frames[0], format, message.items, message.count, true);
        for (size_t at = 0, last = false; !last;) {
            size_t size = some_of(dice, message.count - at);
            last = at + size == message.count && !one_in(dice, 4);
            if (all->sound[1]) kerf_frames_feed_part(&all->frames[1], format, message.items + at, size, last);
            all->sound[1] = all->sound[1] && take_frames(&all->frames[1], &all->lists[1]);
            kerf_session_receive_part(&all->guest->session, format, message.items + at, size, last);
            table_settle(&all->table);
            at += size;
        }
        kerf_array_free(message);
    }
    all->sound[0] = take_frames(&all->frames[0], &all->lists[0]);
}

bool fuzz_frames(fuzz_dice *dice) {
    kerf_format format = (kerf_format)roll(dice, KERF_FORMAT_COUNT);
    kerf_frames empty = {.format = format, .max_bytes = MAX_FRAME_BYTES - 2 * roll(dice, 256)};
    readers all = {.frames = {empty, empty}, .sound = {true, true}};
    table_open(&all.table, "{'bodies':[{'name':'a'," CUBE "}]}", true);
    all.guest = guest_arrive(&all.table, format);
    if (one_in(dice, 3))
        feed_parts(dice, &all);
    else
        feed_stream(dice, &all, format);
    assert_int_equal(all.sound[0], all.sound[1]);
    assert_int_equal(all.lists[0].count, all.lists[1].count);
    if (all.lists[0].count) assert_memory_equal(all.lists[0].items, all.lists[1].items, all.lists[0].count);

    kerf_session *session = &all.guest->session;
    bool admitted = session->state == KERF_SESSION_ADMITTED;
    kerf_session_end_input(session);
    table_settle(&all.table);
    assert_int_equal(session->state, KERF_SESSION_OVER);
    all.guest->received.format = session->mailbox->format;
    while (guest_hear(all.guest)) continue;
    table_close(&all.table);
    for (int i = 0; i < 2; i++) {
        kerf_frames_free(&all.frames[i]);
        kerf_array_free(all.lists[i]);
    }
    return admitted;
}
