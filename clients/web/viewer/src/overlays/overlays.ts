// Asks the room for what the ticked overlays need, a few times a second, and draws it.
import type { Body, OkMessage } from "@kerf/client";
import { byId } from "../page/dom.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import { Lines } from "./lines.js";
import { drawContacts, drawTiles } from "./markers.js";
import { Meters } from "./meters.js";
import { Parts } from "./parts.js";

/** Contacts change fastest. Both leave most of a player's allowance for its moves. */
const POLL_MILLISECONDS = { contacts: 125, others: 300 };
const ASLEEP = "#4d6bd8";
/** These two are in distances of the camera. */
const CONTACT_SIZE = 0.03;
const INSPECTED_RADIUS = 4;

const ticked = (name: string): boolean => byId<HTMLInputElement>(`show-${name}`).checked;

export class Overlays {
    private readonly markerLines: Lines;
    private readonly partLines: Lines;
    private readonly parts = new Parts();
    private readonly meters: Meters;
    private marked = "";
    private polledAt = -Infinity;
    private polling = false;
    private partsChanged = false;
    private closed = false;

    constructor(
        private readonly room: Room,
        private readonly view: View,
    ) {
        this.partLines = new Lines(view.picture.scene, 0.75);
        this.markerLines = new Lines(view.picture.scene, 0.95);
        this.meters = new Meters(room);
        byId("simulated").hidden = room.isRecording;
        byId("overlay-panel").onchange = () => {
            this.polledAt = -Infinity;
            this.partsChanged = true;
        };
    }

    /** In each frame. */
    update(worldChanged: boolean): void {
        const { view, room } = this;
        const showsParts = this.shows("parts");
        if (this.partsChanged || (worldChanged && showsParts)) {
            this.partLines.redraw(view.orbit.now.target, (add) => showsParts && this.parts.draw(room.frame, add));
            this.partsChanged = false;
            view.stale = true;
        }
        const interval = this.shows("contacts") ? POLL_MILLISECONDS.contacts : POLL_MILLISECONDS.others;
        if (this.polling || performance.now() - this.polledAt < interval) return;
        this.polledAt = performance.now();
        this.polling = true;
        /* A refusal, as for too many requests, only leaves the last answer up. */
        this.poll()
            .catch(() => undefined)
            .finally(() => (this.polling = false));
    }

    close(): void {
        this.closed = true;
        this.markerLines.dispose();
        this.partLines.dispose();
        this.view.picture.tint(undefined);
    }

    /** These two need a world, which a recording lacks. */
    private shows(name: "contacts" | "parts"): boolean {
        return ticked(name) && !this.room.isRecording;
    }

    private async poll(): Promise<void> {
        const { room } = this;
        const { target, distance } = this.view.orbit.now;
        const lists = { contacts: this.shows("contacts"), sleep: ticked("sleep"), tiles: ticked("tiles") };
        const bodies: Body[] = this.shows("parts") ? this.parts.wanted(room.frame) : [];
        let answer: Partial<OkMessage> = {};
        if (Object.values(lists).includes(true) || bodies.length || ticked("meters")) {
            const near = { center: target.toArray(), radius: INSPECTED_RADIUS * distance };
            answer = await room.client.request({
                type: "inspect",
                ...lists,
                ...near,
                parts: bodies.map(({ id }) => id),
            });
            this.parts.learn(bodies, answer.parts ?? [], answer.cut_short ?? false);
            this.partsChanged ||= bodies.length > 0;
        }
        if (this.closed) return;
        byId("meters").hidden = !ticked("meters");
        if (ticked("meters")) this.meters.show(answer);
        this.mark(answer);
    }

    private mark({ contacts = [], tiles = [], asleep = [] }: Partial<OkMessage>): void {
        const { view } = this;
        const size = CONTACT_SIZE * view.orbit.goal.distance;
        const marked =
            contacts.length + tiles.length + asleep.length ? JSON.stringify([contacts, tiles, asleep, size]) : "";
        if (marked === this.marked) return;
        this.marked = marked;
        this.markerLines.redraw(view.orbit.now.target, (add) => {
            drawTiles(tiles, add);
            drawContacts(contacts, size, add);
        });
        const sleepers = new Set(asleep);
        view.picture.tint(sleepers.size ? (id) => (sleepers.has(id) ? ASLEEP : undefined) : undefined);
        view.stale = true;
    }
}
