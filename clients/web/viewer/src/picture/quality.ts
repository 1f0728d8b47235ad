// What each level of quality costs, and the rule that picks one from the pace of frames.

export type Level = "low" | "medium" | "high";
export type Quality = Level | "auto";

export interface Settings {
    /** The most that the canvas may have, in all and for each CSS pixel across. */
    readonly pixels: number;
    readonly pixelRatio: number;
    readonly shadowSize: number;
    readonly shadowTaps: number;
    /** Of the depth and occlusion maps, as a share of the canvas's width; 0 leaves out those, and all fine detail. */
    readonly occlusion: number;
    /** In a mushroom cloud. */
    readonly puffs: number;
}

export const SETTINGS: Readonly<Record<Level, Settings>> = {
    low: { pixels: 1e6, pixelRatio: 1, shadowSize: 1024, shadowTaps: 1, occlusion: 0, puffs: 300 },
    medium: {
        pixels: 2.2e6,
        pixelRatio: 1.5,
        shadowSize: 1536,
        shadowTaps: 8,
        occlusion: 0.5,
        puffs: 700,
    },
    high: {
        pixels: 5e6,
        pixelRatio: 2,
        shadowSize: 2048,
        shadowTaps: 16,
        occlusion: 0.75,
        puffs: 1400,
    },
};

const LEVELS: readonly Level[] = ["low", "medium", "high"];
const WINDOW_MS = 1500;
/** In a window, so that one long wait, as in a hidden tab, decides nothing. */
const LEAST_FRAMES = 5;
const SLOW_MS = 25;
const FAST_MS = 18;
const WINDOWS_TO_RISE = 4;

export function pixelRatioFor(settings: Settings, width: number, height: number, deviceRatio: number): number {
    return Math.min(deviceRatio, settings.pixelRatio, Math.sqrt(settings.pixels / (width * height)));
}

/** `gpu` is WebGL's name for the renderer. One in software stays low, and a phone starts in the middle. */
export function governorFor(gpu: string, touch: boolean): Governor {
    if (/swiftshader|llvmpipe|software|basic render/i.test(gpu)) return new Governor("low", "low");
    return new Governor(touch ? "medium" : "high", "high");
}

/** Steps down while frames are slow and up while they are fast, but never back to a level that was too slow. */
export class Governor {
    private waits: number[] = [];
    private elapsed = 0;
    private fastWindows = 0;

    constructor(
        public level: Level,
        private ceiling: Level,
    ) {}

    /** Notes the milliseconds from the start of a picture until the browser was ready for the next. */
    frame(wait: number): void {
        this.waits.push(wait);
        this.elapsed += wait;
        if (this.elapsed < WINDOW_MS || this.waits.length < LEAST_FRAMES) return;
        const waits = this.waits.sort((a, b) => a - b);
        this.judge(waits[waits.length >> 1], waits[Math.floor(waits.length * 0.9)]);
        this.waits = [];
        this.elapsed = 0;
    }

    private judge(usual: number, long: number): void {
        let index = LEVELS.indexOf(this.level);
        this.fastWindows = long < FAST_MS ? this.fastWindows + 1 : 0;
        if (usual > SLOW_MS && index > 0) this.ceiling = LEVELS[--index];
        if (this.fastWindows >= WINDOWS_TO_RISE && this.level !== this.ceiling) {
            index++;
            this.fastWindows = 0;
        }
        this.level = LEVELS[index];
    }
}
