#include "room/mailbox.h"

#include "base/memory.h"

kerf_packet *kerf_packet_create(void) {
    kerf_packet *packet = KERF_NEW(kerf_packet, 1);
    packet->references = 1;
    return packet;
}

void kerf_packet_release(kerf_packet *packet) {
    if (!packet || --packet->references) return;
    kerf_array_free(packet->bytes);
    free(packet);
}

/* A flood of tiny replies costs more in bookkeeping than in bytes. */
static size_t weight(const kerf_packet *packet) { return packet->bytes.count + 2 * sizeof *packet; }

kerf_mailbox *kerf_mailbox_create(void) {
    kerf_mailbox *mailbox = KERF_NEW(kerf_mailbox, 1);
    atomic_init(&mailbox->references, 1);
    return mailbox;
}

kerf_mailbox *kerf_mailbox_retain(kerf_mailbox *mailbox) {
    atomic_fetch_add(&mailbox->references, 1);
    return mailbox;
}

void kerf_mailbox_release(kerf_mailbox *mailbox) {
    if (atomic_fetch_sub(&mailbox->references, 1) > 1) return;
    kerf_array_free(mailbox->queue);
    free(mailbox);
}

kerf_vec3 kerf_sight_center(const kerf_sight *sight, const kerf_world *world) {
    kerf_body_state body;
    return kerf_body_get(world, kerf_body_find(world, sight->character), &body) ? body.position : sight->home;
}

void kerf_mailbox_put(kerf_mailbox *mailbox, kerf_packet *packet) {
    if (mailbox->closed) {
        kerf_packet_release(packet);
        return;
    }
    mailbox->unsent += weight(packet);
    kerf_array_push(mailbox->queue, packet);
}

void kerf_mailbox_sent(kerf_mailbox *mailbox, kerf_packets *packets) {
    for (size_t i = 0; i < packets->count; i++) {
        mailbox->drained = true;
        mailbox->sent_bytes += packets->items[i]->bytes.count;
        mailbox->unsent -= weight(packets->items[i]);
        kerf_packet_release(packets->items[i]);
    }
    packets->count = 0;
}

void kerf_outbox_add(kerf_outbox *outbox, kerf_mailbox *to, kerf_packet *packet, kerf_delivery_kind kind) {
    packet->references++;
    kerf_array_push(*outbox, (kerf_delivery){.to = kerf_mailbox_retain(to), .packet = packet, .kind = kind});
}

void kerf_delivery_complete(kerf_delivery delivery, bool written) {
    kerf_mailbox *mailbox = delivery.to;
    if (delivery.kind == KERF_DELIVER_OUTCOME || delivery.kind == KERF_DELIVER_ANSWER) mailbox->unanswered--;
    if (delivery.kind == KERF_DELIVER_ANSWER) mailbox->held = false;
    mailbox->delivered = true;
    bool as_planned = written || !delivery.unrecorded;
    kerf_mailbox_put(mailbox, as_planned ? delivery.packet : delivery.unrecorded);
    kerf_packet_release(as_planned ? delivery.unrecorded : delivery.packet);
    kerf_mailbox_release(mailbox);
}
