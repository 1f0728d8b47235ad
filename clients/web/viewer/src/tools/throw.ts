// Lobs something at the place under the pointer, along an arc that the server foretells.
import type { Vec3 } from "@kerf/client";
import type { Vector2 } from "three";
import { Latest } from "../latest.js";
import { complain } from "../page/notices.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import { type Armoury, MISSILES, muzzle } from "./armoury.js";
import type { Tool } from "./tool.js";

const GRAVITY = 9.81;
/** Times the least speed that gets there. */
const EXTRA_SPEED = 1.12;
const SPEEDS = { least: 2, most: 300 };

interface Lob {
    weapon: string;
    origin: Vec3;
    at: Vec3;
    speed: number | undefined;
    shooter: number | undefined;
}

export class Throw implements Tool {
    readonly hint = "Aim, and let go to throw.";
    readonly cursor = "crosshair";
    kind: string;
    private aim: Vector2 | undefined;
    private readonly forecasts = new Latest<Vector2>((point) => this.foretell(point));

    constructor(
        private readonly room: Room,
        private readonly view: View,
        private readonly armoury: Armoury,
    ) {
        this.kind = this.kinds[0];
    }

    get kinds(): string[] {
        return this.armoury.kinds(MISSILES);
    }

    hover(point: Vector2): void {
        this.aim = point;
        this.forecasts.put(point);
    }

    leave(): void {
        this.cancel();
    }

    press(point: Vector2): boolean {
        this.hover(point);
        return true;
    }

    drag(point: Vector2): void {
        this.hover(point);
    }

    release(point: Vector2): void {
        this.cancel();
        this.lob(point)
            .then((lob) => this.room.act({ type: "fire", ...lob }))
            .catch(complain);
    }

    tap(point: Vector2): void {
        this.release(point);
    }

    cancel(): void {
        this.aim = undefined;
        this.forecasts.clear();
        this.show(undefined, false);
    }

    private async lob(point: Vector2): Promise<Lob> {
        const origin = muzzle(this.room, this.view);
        const at = this.view.placeUnder(point);
        const needed = EXTRA_SPEED * Math.sqrt(GRAVITY * (at.y - origin.y + at.distanceTo(origin)));
        const speed = this.armoury.isKit(this.kind) ? Math.min(Math.max(needed, SPEEDS.least), SPEEDS.most) : undefined;
        const weapon = await this.armoury.ready(this.kind);
        return { weapon, origin: origin.toArray(), at: at.toArray(), speed, shooter: this.room.ownBody?.id };
    }

    private async foretell(point: Vector2): Promise<void> {
        try {
            const {
                points,
                clear,
                hit_time = 0,
                time = 0,
            } = await this.room.client.request({ type: "arc", ...(await this.lob(point)), points: 48 });
            /* A ball's rim meets the ground just before its centre would. */
            if (this.aim) this.show(points, !clear && hit_time < 0.9 * time);
        } catch {
            this.show(undefined, false); /* it is out of range, as a throw would be told */
        }
    }

    private show(points: Vec3[] | undefined, blocked: boolean): void {
        this.view.picture.showArc(points, { blocked });
        this.view.stale = true;
    }
}
