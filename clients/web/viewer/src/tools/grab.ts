// Drags a body about, at the depth at which it was taken.
import { RefusedError, type Vec3 } from "@kerf/client";
import { type Vector2, Vector3 } from "three";
import { Latest } from "../latest.js";
import { complain } from "../page/notices.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import type { Tool } from "./tool.js";

interface Hold {
    target: number;
    distance: number;
    pointer: Vector2;
}

export class Grab implements Tool {
    readonly hint = "Drag a body to carry it, and let go to fling it.";
    readonly cursor = "grab";
    private hold: Hold | undefined;
    /** The last body taken, and its pieces. A cut or a tear passes the grab to one, which must be let go too. */
    private touched = new Set<number>();
    private hovered: number | undefined;
    private readonly pulls = new Latest<Hold>((hold) => this.pull(hold));

    constructor(
        private readonly room: Room,
        private readonly view: View,
    ) {
        room.client.on("event", (event) => {
            if (event.event !== "cut" && event.event !== "carved" && event.event !== "torn") return;
            if (!this.touched.has(event.body) || event.pieces.includes(event.body)) return;
            if (this.hold?.target === event.body) this.cancel();
            for (const target of event.pieces) {
                this.touched.add(target);
                room.tell({ type: "release", target });
            }
        });
    }

    hover(point: Vector2): void {
        const id = this.view.pick(point)?.id;
        if (!this.hold) this.highlight(this.canHold(id) ? id : undefined);
    }

    leave(): void {
        if (!this.hold) this.highlight(undefined);
    }

    press(pointer: Vector2): boolean {
        const pick = this.view.pick(pointer);
        if (!pick || !this.canHold(pick.id) || this.room.warnIfPaused()) return false;
        this.hold = { target: pick.id, distance: pick.distance, pointer };
        this.touched = new Set([pick.id]);
        this.highlight(pick.id);
        void this.pull(this.hold, pick.point.toArray());
        return true;
    }

    drag(pointer: Vector2): void {
        if (!this.hold) return;
        this.hold.pointer = pointer;
        this.pulls.put(this.hold);
    }

    release(): void {
        this.cancel();
    }

    /** Enter takes hold and lets go; in between, the camera carries the body. */
    tap(point: Vector2, byKey: boolean): void {
        if (this.hold) this.cancel();
        else if (byKey) this.press(point);
    }

    refresh(): void {
        if (this.hold) this.pulls.put(this.hold);
    }

    cancel(): void {
        this.pulls.clear();
        /* Even during a drop, since a pull that was in flight is sent again. */
        const { hold, touched } = this;
        if (hold)
            this.room.client.request({ type: "release", target: hold.target }).then(
                () => touched.clear(),
                () => undefined,
            );
        this.hold = undefined;
        this.highlight(undefined);
    }

    private canHold(id: number | undefined): boolean {
        if (id === undefined || id === this.room.ownBody?.id) return false;
        return this.room.frame.body(id)?.motion === "dynamic" || this.room.frame.softBody(id) !== undefined;
    }

    private highlight(id: number | undefined): void {
        if (id === this.hovered) return;
        this.hovered = id;
        this.view.picture.highlight(id);
        this.view.stale = true;
    }

    private async pull(hold: Hold, point?: Vec3): Promise<void> {
        const goal = this.view.rayThrough(hold.pointer).at(hold.distance, new Vector3()).toArray();
        try {
            await this.room.client.request({ type: "grab", target: hold.target, goal, point, while_connected: true });
        } catch (error) {
            if (this.hold !== hold) return;
            this.cancel();
            if (!(error instanceof RefusedError && error.code === "not_found")) complain(error);
        }
    }
}
