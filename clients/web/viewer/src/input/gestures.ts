// Shares the pointers on the canvas between the tool and the camera.
import { Vector2 } from "three";
import type { Tool } from "../tools/tool.js";
import type { View } from "../view.js";

const TAP_PIXELS = 6;
/** For a drag of the view's shorter side. */
const TURN_RADIANS = 3.2;
const ZOOM_PER_WHEEL_PIXEL = 0.0012;
const PIXELS_IN_A_LINE = 30;

/** "waiting" is a press that the tool has not taken, and that may yet be a tap. */
type Gesture = "tool" | "waiting" | "turn" | "slide" | "fingers";

export class Gestures {
    private readonly pointers = new Map<number, Vector2>();
    private gesture: Gesture | undefined;
    private pressedAt = new Vector2();

    constructor(
        private readonly view: View,
        private readonly tool: () => Tool,
        signal: AbortSignal,
    ) {
        const { canvas } = view;
        canvas.addEventListener("pointerdown", (event) => this.down(event), { signal });
        canvas.addEventListener("pointermove", (event) => this.move(event), { signal });
        canvas.addEventListener("pointerup", (event) => this.up(event), { signal });
        canvas.addEventListener("pointerleave", () => this.tool().leave?.(), { signal });
        canvas.addEventListener("pointercancel", () => this.cancel(), { signal });
        canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
        canvas.addEventListener("wheel", (event) => this.wheel(event), { signal, passive: false });
        addEventListener("blur", () => this.gesture && this.cancel(), { signal });
    }

    cancel(): void {
        this.tool().cancel?.();
        this.pointers.clear();
        this.gesture = undefined;
    }

    private down(event: PointerEvent): void {
        const point = new Vector2(event.clientX, event.clientY);
        this.view.canvas.setPointerCapture(event.pointerId);
        this.pointers.set(event.pointerId, point);
        this.pressedAt = point;
        if (this.pointers.size > 1) {
            if (this.gesture === "tool") this.tool().cancel?.();
            this.gesture = "fingers";
        } else if (event.button === 1 || (event.shiftKey && event.pointerType === "mouse")) {
            this.gesture = "slide";
        } else if (event.button !== 0 || event.ctrlKey) {
            this.gesture = "turn";
        } else {
            this.gesture = this.tool().press?.(point) ? "tool" : "waiting";
        }
    }

    private move(event: PointerEvent): void {
        const point = new Vector2(event.clientX, event.clientY);
        const last = this.pointers.get(event.pointerId);
        if (!last) return this.tool().hover?.(point);
        if (this.gesture === "waiting" && point.distanceTo(this.pressedAt) < TAP_PIXELS) return;
        if (this.gesture === "waiting") this.gesture = "turn";
        const spread = this.spread();
        this.pointers.set(event.pointerId, point);
        const step = point.clone().sub(last).divideScalar(this.pointers.size);
        const { orbit, size } = this.view;
        if (this.gesture === "tool") {
            this.tool().drag?.(point);
        } else if (this.gesture === "slide" || this.pointers.size > 2) {
            orbit.slide(-step.x / size.y, step.y / size.y);
        } else {
            step.multiplyScalar(TURN_RADIANS / Math.min(size.x, size.y));
            orbit.turn(-step.x, step.y);
            orbit.zoom(spread / this.spread());
        }
    }

    private up(event: PointerEvent): void {
        if (!this.pointers.delete(event.pointerId)) return;
        const point = new Vector2(event.clientX, event.clientY);
        if (this.gesture === "tool") this.tool().release?.(point);
        if (this.gesture === "waiting") this.tool().tap?.(point, false);
        if (!this.pointers.size) this.gesture = undefined;
    }

    private wheel(event: WheelEvent): void {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_IN_A_LINE);
        /* A pinch on a touchpad comes as a slow wheel with Ctrl. */
        this.view.orbit.zoom(Math.exp(pixels * ZOOM_PER_WHEEL_PIXEL * (event.ctrlKey ? 6 : 1)));
    }

    /** Pixels between the first two fingers, and at least 1. */
    private spread(): number {
        const [first, second = first] = this.pointers.values();
        return Math.max(first.distanceTo(second), 1);
    }
}
