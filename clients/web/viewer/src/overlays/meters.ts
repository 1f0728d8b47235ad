// The figures in the corner: the server's tick time, and this client's bandwidth.
import type { OkMessage } from "@kerf/client";
import { byId, setFacts } from "../page/dom.js";
import type { Room } from "../room.js";

const SPAN_MILLISECONDS = 2000;

export class Meters {
    private readonly samples: { at: number; received: number; sent: number }[] = [];

    constructor(private readonly room: Room) {}

    /** Takes the answer to `inspect`. */
    show({ tick_ms, max_tick_ms = 0, awake, bodies }: Partial<OkMessage>): void {
        const { client, frame } = this.room;
        const now = { at: performance.now(), received: client.traffic.bytesReceived, sent: client.traffic.bytesSent };
        while (this.samples.length > 1 && now.at - this.samples[0].at > SPAN_MILLISECONDS) this.samples.shift();
        const [then = now] = this.samples;
        this.samples.push(now);
        const rate = (key: "received" | "sent"): string =>
            `${((now[key] - then[key]) / Math.max(now.at - then.at, 1)).toFixed(1)} kB/s`;
        const facts: [string, string][] = [["Tick", String(this.room.seenTick)]];
        if (tick_ms !== undefined) {
            facts.push(["Tick time", `${tick_ms.toFixed(2)} ms`], ["Slowest", `${max_tick_ms.toFixed(2)} ms`]);
            facts.push(["Awake", `${awake} of ${bodies}`]);
        }
        facts.push(["In interest", String(frame.bodies.length + frame.softBodies.length)]);
        facts.push(["Received", rate("received")], ["Sent", rate("sent")]);
        facts.push(["Round trip", `${(1000 * client.clock.roundTrip).toFixed(0)} ms`]);
        setFacts(byId("meters"), facts);
    }
}
