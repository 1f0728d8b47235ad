// A recording's timeline: its event marks, the slider that scrubs it, and its speed.
import { Latest } from "../latest.js";
import type { Room } from "../room.js";
import { byId, make, setAttribute, setText, showPaused } from "./dom.js";
import { complain } from "./notices.js";

const MARK_SLOTS = 200;
/** The events that stand out. Any other gets a short, grey mark. */
const MARK_COLORS = new Map([
    ["cut", "#ff6b70"],
    ["carved", "#ff6b70"],
    ["torn", "#ff6b70"],
    ["explosion", "#ffb13d"],
    ["fired", "#ffe680"],
    ["joint_broken", "#c79bff"],
    ["message", "#6fc3ff"],
    ["joined", "#6fe0a0"],
    ["left", "#6fe0a0"],
]);

/** Such as 1:05.2. */
function clockTime(seconds: number): string {
    const tenths = Math.floor(seconds * 10 + 1e-6);
    return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export class Timeline {
    private readonly slider = byId<HTMLInputElement>("scrub");
    private readonly speeds = byId<HTMLSelectElement>("speed");
    private readonly seeks: Latest<number>;
    private dragging = false;
    private speed = 0;

    constructor(
        private readonly room: Room,
        private readonly first: number,
        private readonly last: number,
        togglePause: () => void,
    ) {
        const { slider, speeds } = this;
        const { client } = room;
        this.seeks = new Latest((tick) => client.request({ type: "seek", tick }).catch(complain));
        Object.assign(slider, { min: first, max: last });
        slider.disabled = speeds.disabled = byId("play").hidden = !room.isAdmin;
        slider.oninput = () => this.seeks.put(slider.valueAsNumber);
        slider.onpointerdown = () => (this.dragging = true);
        slider.onpointerup = slider.onpointercancel = slider.onblur = () => (this.dragging = false);
        speeds.onchange = () => client.request({ type: "speed", speed: Number(speeds.value) }).catch(complain);
        byId("play").onclick = togglePause;
        this.showMarks().catch(complain);
    }

    /** In each frame. */
    update(): void {
        const { paused, speed, tickRate } = this.room.client.clock;
        if (!this.dragging && !this.seeks.busy) this.slider.valueAsNumber = this.room.seenTick;
        const time = clockTime(this.slider.valueAsNumber / tickRate);
        setText(byId("time"), `${time} / ${clockTime(this.last / tickRate)}`);
        setAttribute(this.slider, "aria-valuetext", time);
        showPaused(byId("play"), paused);
        if (speed === this.speed) return;
        this.speed = speed;
        if (![...this.speeds.options].some(({ value }) => Number(value) === speed))
            this.speeds.add(new Option(`${speed}×`, String(speed)));
        this.speeds.value = String(speed);
    }

    private async showMarks(): Promise<void> {
        const { marks = [] } = await this.room.client.request({ type: "get_marks", slots: MARK_SLOTS });
        const spans = marks.map(({ tick, event }) => {
            const span = make("span");
            const color = MARK_COLORS.get(event);
            span.dataset.event = event;
            span.style.left = `${(100 * (tick - this.first)) / Math.max(this.last - this.first, 1)}%`;
            Object.assign(
                span.style,
                color ? { background: color, zIndex: 1 } : { background: "#8a93a3", height: "40%" },
            );
            return span;
        });
        byId("marks").replaceChildren(...spans);
        const slack = (this.last - this.first) / 100;
        this.slider.onpointermove = ({ offsetX }) => {
            const at = this.first + (offsetX / this.slider.clientWidth) * (this.last - this.first);
            const near = marks.filter(({ tick }) => Math.abs(tick - at) <= slack).map(({ event }) => event);
            this.slider.title = [...new Set(near)].join(", ");
        };
    }
}
