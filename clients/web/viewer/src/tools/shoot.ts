// A tap fires at what is under it, as that stood on the screen.
import type { Vector2 } from "three";
import { complain } from "../page/notices.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import { type Armoury, GUNS, muzzle } from "./armoury.js";
import type { Tool } from "./tool.js";

export class Shoot implements Tool {
    readonly hint = "Tap to shoot. Drag to look around.";
    readonly cursor = "crosshair";
    kind: string;

    constructor(
        private readonly room: Room,
        private readonly view: View,
        private readonly armoury: Armoury,
    ) {
        this.kind = this.kinds[0];
    }

    get kinds(): string[] {
        return this.armoury.kinds(GUNS);
    }

    tap(point: Vector2): void {
        const { room } = this;
        const origin = muzzle(room, this.view);
        const direction = this.view.placeUnder(point).sub(origin).toArray();
        const shot = { origin: origin.toArray(), direction, shooter: room.ownBody?.id, seen_tick: room.seenTick };
        this.armoury
            .ready(this.kind)
            .then((weapon) => room.act({ type: "fire", weapon, ...shot }))
            .catch(complain);
    }
}
