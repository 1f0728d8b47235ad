// The room as the tools see it: what this client may do there, and how it acts.
import type { Body, Client, Frame, GameRequest, OkMessage } from "@kerf/client";
import { toast } from "./page/notices.js";

export class Room {
    /** The one on the screen. */
    frame: Frame;
    /** The body that the user walks or drives, by its id or name. */
    steered: number | string | undefined;
    private stepping = false;

    constructor(readonly client: Client) {
        this.frame = client.frame();
        this.steered = client.welcome.character;
    }

    get isAdmin(): boolean {
        return this.client.welcome.role === "admin";
    }

    get isRecording(): boolean {
        return this.client.welcome.recording !== undefined;
    }

    get ownBody(): Body | undefined {
        return this.steered === undefined ? undefined : this.frame.body(this.steered);
    }

    get seenTick(): number {
        return Math.round(this.frame.tick);
    }

    may(command: string): boolean {
        return !this.isRecording && (this.isAdmin || (this.client.welcome.commands?.includes(command) ?? false));
    }

    /** Sends a command. A paused room takes one step for those that are sent together, so that they show. */
    act(command: GameRequest): Promise<OkMessage> {
        const reply = this.client.request(command);
        if (this.client.clock.paused && this.isAdmin && !this.stepping) {
            this.stepping = true;
            queueMicrotask(() => {
                this.stepping = false;
                this.tell({ type: "step" });
            });
        }
        return reply;
    }

    /** Sends a request whose refusal doesn't matter, as when its body has just gone. */
    tell(request: GameRequest): void {
        if (this.client.status === "connected") this.client.request(request).catch(() => undefined);
    }

    /** For what needs time to pass. */
    warnIfPaused(): boolean {
        if (this.client.clock.paused) toast("The room is paused.");
        return this.client.clock.paused;
    }
}
