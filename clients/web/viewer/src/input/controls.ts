// The keys that are held, and the stick and button on a touch screen, as a few axes.
import { Vector2 } from "three";
import { byId } from "../page/dom.js";

/** By their places, so that WASD is a cross on any layout. */
const HELD_KEYS = /^(Key[WASD]|Arrow.*|Space|Shift.*|Equal|Minus|Numpad(Add|Subtract))$/;
const DEAD_ZONE = 0.15;

/** Whether a key is the browser's, a dialog's or a field's, and not the viewer's. */
export function isSpokenFor(event: KeyboardEvent): boolean {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return true;
    const control = event.target instanceof Element && event.target.matches("button, input, select");
    return control && /^(Arrow.*|Space|(Numpad)?Enter)$/.test(event.code);
}

export class Controls {
    private readonly held = new Set<string>();
    private readonly stick = new Vector2();
    /** So that a press between two frames is not missed. */
    private actionBegun = false;

    constructor() {
        addEventListener("keydown", (event) => {
            if (isSpokenFor(event) || !HELD_KEYS.test(event.code)) return;
            event.preventDefault();
            this.press(event.code);
        });
        addEventListener("keyup", (event) => this.held.delete(event.code));
        addEventListener("blur", () => this.held.clear());
        const action = byId("action");
        action.onpointerdown = () => this.press("Space");
        action.onpointerup = action.onpointerleave = () => this.held.delete("Space");
        const stick = byId("stick");
        stick.onpointerdown = (event) => {
            stick.setPointerCapture(event.pointerId);
            this.push(event);
        };
        stick.onpointermove = (event) => stick.hasPointerCapture(event.pointerId) && this.push(event);
        stick.onlostpointercapture = () => this.push(undefined);
    }

    /** To the right and ahead, within the unit circle. */
    get way(): Vector2 {
        const keys = new Vector2(this.axis("KeyA", "KeyD"), this.axis("KeyS", "KeyW"));
        return keys.add(this.stick).clampLength(0, 1);
    }

    /** To the right and up. */
    get arrows(): Vector2 {
        return new Vector2(this.axis("ArrowLeft", "ArrowRight"), this.axis("ArrowDown", "ArrowUp"));
    }

    get zoom(): number {
        return this.axis("Minus", "Equal") + this.axis("NumpadSubtract", "NumpadAdd");
    }

    get hurry(): boolean {
        return this.held.has("ShiftLeft") || this.held.has("ShiftRight");
    }

    /** Whether Space or the button is down, or has been since the last call. */
    takeAction(): boolean {
        const down = this.actionBegun || this.held.has("Space");
        this.actionBegun = false;
        return down;
    }

    private press(code: string): void {
        this.held.add(code);
        this.actionBegun ||= code === "Space";
    }

    private axis(less: string, more: string): number {
        return Number(this.held.has(more)) - Number(this.held.has(less));
    }

    private push(event: PointerEvent | undefined): void {
        const { x, y, width } = byId("stick").getBoundingClientRect();
        const travel = width / 3;
        this.stick.set(0, 0);
        if (event)
            this.stick
                .set(event.clientX - x - width / 2, y + width / 2 - event.clientY)
                .divideScalar(travel)
                .clampLength(0, 1);
        byId("knob").style.translate = `${this.stick.x * travel}px ${-this.stick.y * travel}px`;
        if (this.stick.length() < DEAD_ZONE) this.stick.set(0, 0);
    }
}
