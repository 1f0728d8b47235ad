// Mushroom clouds whose explosions this tab has missed: by joining late, by looking elsewhere, or by a seek.
import type { Cloud, KerfEvent } from "@kerf/client";
import type { Room } from "./room.js";
import type { View } from "./view.js";

/** Both are well inside a spectator's allowance. */
const POLL_MILLISECONDS = { usual: 2000, afterJump: 200 };
const MAX_KNOWN = 256;

const nameOf = ({ seed, position }: Cloud): string => `${seed} ${position.join()}`;

export class Clouds {
    /** Their explosions. They are kept, so that a cloud does not flicker while a recording is scrubbed. */
    private readonly known = new Map<string, KerfEvent>();
    private readonly raised = new Set<string>();
    private polledAt = -Infinity;
    private polling = false;
    private jumped = false;

    constructor(
        private readonly room: Room,
        private readonly view: View,
    ) {
        room.client.on("event", (event) => {
            if (event.event === "explosion" && event.cloud) this.learn(nameOf(event.cloud), event);
        });
    }

    /** In each frame, after the picture has taken it. */
    update(): void {
        const { frame, client } = this.room;
        if (frame.jumped) this.raised.clear();
        this.jumped ||= frame.jumped;
        for (const [name, explosion] of this.known) {
            if (this.raised.has(name) || explosion.tick > frame.tick) continue;
            this.raised.add(name);
            this.view.picture.event(explosion);
            this.view.stale ||= this.view.picture.animating;
        }
        const interval = this.jumped ? POLL_MILLISECONDS.afterJump : POLL_MILLISECONDS.usual;
        if (this.polling || client.status !== "connected" || performance.now() - this.polledAt < interval) return;
        this.polledAt = performance.now();
        this.polling = true;
        this.jumped = false;
        this.poll()
            .catch(() => undefined)
            .finally(() => (this.polling = false));
    }

    private learn(name: string, explosion: KerfEvent): void {
        this.known.set(name, explosion);
        if (this.known.size <= MAX_KNOWN) return;
        const [oldest] = this.known.keys();
        this.known.delete(oldest);
        this.raised.delete(oldest);
    }

    private async poll(): Promise<void> {
        const { tick: now, clouds = [] } = await this.room.client.request({ type: "get_clouds" });
        const { tickRate, timeScale } = this.room.client.clock;
        for (const { cloud, age } of clouds) {
            if (this.known.has(nameOf(cloud))) continue;
            const { position, radius, seed } = cloud;
            const tick = Math.round(now - (age * tickRate) / timeScale);
            this.learn(nameOf(cloud), {
                type: "event",
                event: "explosion",
                tick,
                position,
                radius,
                impulse: 0,
                seed,
                cloud,
            });
        }
    }
}
