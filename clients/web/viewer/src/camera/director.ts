// Points the camera: it frames a scene, follows a body, obeys the keys, and tells the server what it sees.
import { Vector3 } from "three";
import type { Controls } from "../input/controls.js";
import { byId } from "../page/dom.js";
import type { Room } from "../room.js";
import type { View } from "../view.js";
import { USUAL_ANGLES, type Viewpoint, VIEWPOINTS } from "./viewpoints.js";

/** In each second that a key is held: radians, powers of e, and heights of the view. */
const KEY_RATES = { turn: 1.5, zoom: 1.5, slide: 0.8 };
/** Metres above a steered body's origin, at which the camera looks. */
const EYE_LEVEL = 0.6;
const EMPTY: Viewpoint = { low: [-3, 0, -3], high: [3, 3, 3], ...USUAL_ANGLES };

export class Director {
    private home = EMPTY;
    private interestStale = true;

    constructor(
        private readonly room: Room,
        private readonly view: View,
    ) {}

    /** Works out the scene's first view, while the client still has the whole room. */
    open(keepsCamera: boolean): void {
        const box = this.view.picture.bounds().clone();
        if (!box.isEmpty()) {
            const margin = 0.08 * box.getSize(new Vector3()).length();
            box.expandByVector(new Vector3(margin, 0, margin));
            this.home = { low: box.min.toArray(), high: box.max.toArray(), ...USUAL_ANGLES };
        }
        this.home = VIEWPOINTS.get(this.room.client.welcome.scene ?? "") ?? this.home;
        if (!keepsCamera) this.view.orbit.frame(this.home);
    }

    frame(): void {
        if (!this.room.ownBody) this.view.orbit.frame(this.home);
    }

    /** In each frame. Returns whether the camera has moved. */
    update(controls: Controls, seconds: number): boolean {
        const { room, view } = this;
        const { orbit } = view;
        const { arrows, zoom, way } = controls;
        const held = Math.min(seconds, 0.1);
        if (arrows.lengthSq()) orbit.turn(-arrows.x * KEY_RATES.turn * held, -arrows.y * KEY_RATES.turn * held);
        if (zoom) orbit.zoom(Math.exp(-zoom * KEY_RATES.zoom * held));
        if (way.lengthSq() && !room.ownBody)
            orbit.slide(way.x * KEY_RATES.slide * held, 0, way.y * KEY_RATES.slide * held);
        const followed = room.ownBody ?? (orbit.follow === undefined ? undefined : room.frame.body(orbit.follow));
        if (followed) orbit.goal.target.fromArray(followed.position).y += room.ownBody ? EYE_LEVEL : 0;
        const moved = orbit.advance(seconds);
        this.interestStale ||= moved;
        if (this.interestStale && !byId<HTMLInputElement>("hold-interest").checked) {
            room.client.setInterest(view.interest());
            this.interestStale = false;
        }
        return moved;
    }

    /** The view has a new shape. One that the user has not touched is framed again. */
    refit(): void {
        if (!this.view.orbit.handledAt) this.frame();
        this.interestStale = true;
    }
}
