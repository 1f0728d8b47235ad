// What each level of quality costs, and the rule that picks one from the pace of frames.

export type Level = "low" | "medium" | "high";
export type Quality = Level | "auto";

export interface Settings {
    /** The most that the canvas may have, in all and for each CSS pixel across. */
    readonly pixels: number;
    readonly pixelRatio: number;
    readonly shadowSize: number;
    readonly shadowTaps: number;
    /** Of the depth and occlusion maps, as a share of the canvas's width; 0 leaves them out. */
    readonly occlusion: number;
    /** In a mushroom cloud. */
    readonly puffs: number;
}

export const SETTINGS: Readonly<Record<Level, Settings>> = {
    low: { pixels: 1e6, pixelRatio: 1, shadowSize: 1024, shadowTaps: 3, occlusion: 0, puffs: 300 },
    medium: { pixels: 2.2e6, pixelRatio: 1.5, shadowSize: 1536, shadowTaps: 8, occlusion: 0.5, puffs: 700 },
    high: { pixels: 5e6, pixelRatio: 2, shadowSize: 2048, shadowTaps: 16, occlusion: 0.75, puffs: 1400 },
};

const LEVELS: readonly Level[] = ["low", "medium", "high"];
const WINDOW_MS = 1500;
/** Just past the frames of a screen that saves power at 30 Hz, which a lower level would not speed up. */
const SLOW_MS = 36;
const FAST_MS = 18;
/** A longer wait for a frame is a rest, or a hidden tab. */
const REST_MS = 400;
const WINDOWS_TO_RISE = 4;

export function pixelRatioFor(settings: Settings, width: number, height: number, deviceRatio: number): number {
    return Math.min(deviceRatio, settings.pixelRatio, Math.sqrt(settings.pixels / (width * height)));
}

/** `gpu` is WebGL's name for the renderer. */
export function firstLevel(gpu: string, touch: boolean): Level {
    if (/swiftshader|llvmpipe|software|basic render/i.test(gpu)) return "low";
    return touch ? "medium" : "high";
}

/** Steps down while frames are slow and up while they are fast, but never back to a level that was too slow. */
export class Governor {
    private ceiling = LEVELS.length - 1;
    private gaps: number[] = [];
    private elapsed = 0;
    private last = -Infinity;
    private fastWindows = 0;

    constructor(public level: Level) {}

    /** Notes a frame at `now`, in milliseconds. */
    frame(now: number): void {
        const gap = now - this.last;
        this.last = now;
        if (gap > REST_MS) return;
        this.gaps.push(gap);
        this.elapsed += gap;
        if (this.elapsed < WINDOW_MS) return;
        // Frames come only when something changes, so the quickest quarter tells what the GPU can do.
        this.gaps.sort((a, b) => a - b);
        this.judge(this.gaps[this.gaps.length >> 2], this.gaps[Math.floor(this.gaps.length * 0.9)]);
        this.gaps = [];
        this.elapsed = 0;
    }

    private judge(quick: number, slow: number): void {
        let index = LEVELS.indexOf(this.level);
        this.fastWindows = slow < FAST_MS ? this.fastWindows + 1 : 0;
        if (quick > SLOW_MS && index > 0) this.ceiling = --index;
        if (this.fastWindows >= WINDOWS_TO_RISE && index < this.ceiling) {
            index++;
            this.fastWindows = 0;
        }
        this.level = LEVELS[index];
    }
}
