// The patterns that a material may name, with what each looks like unless the material says otherwise.
import { APPLE, BANANA, BREAD, COCONUT, DOUGHNUT, FLESH, JELLY, MELON, ORANGE } from "../shaders/food.js";
import { GRASS, MASONRY, SAND, STONE, TILES } from "../shaders/land.js";
import { BOARDS, CRATE, LOG, WOOD } from "../shaders/timber.js";
import { BALL, BARREL, CARTON, DRAPE, FABRIC, FLAG, METAL, PANELS, PLAIN, ROPE, WHEEL } from "../shaders/wares.js";

export interface Pattern {
    readonly glsl: string;
    /** Colours in sRGB. With no `color`, each body gets its own; with no `inside`, a cap is a paler skin. */
    readonly color?: number;
    readonly inside?: number;
    readonly accent?: number;
    /** Of the skin, and of caps. */
    readonly roughness: readonly [number, number];
    readonly metalness?: readonly [number, number];
    /** What flies from a cut. */
    readonly spray?: "juice" | "sparks";
}

const wood = { color: 0xb5834f, inside: 0xe8c896, roughness: [0.62, 0.75] } as const;
const stone = { color: 0x8d9199, inside: 0xc3c6cc, roughness: [0.85, 0.5] } as const;
const painted = { inside: 0xd5dee6, roughness: [0.42, 0.35], metalness: [0, 0.65], spray: "sparks" } as const;
const fruit = { roughness: [0.32, 0.3], spray: "juice" } as const;
const dough = { color: 0xd9973f, inside: 0xfbeccb, roughness: [0.65, 0.95] } as const;
const cloth = { accent: 0xf2e6c8, roughness: [0.9, 0.9] } as const;

export const PATTERNS = {
    plain: { glsl: PLAIN, roughness: [0.5, 0.7] },
    paint: { glsl: PLAIN, roughness: [0.25, 0.6] },
    rubber: { glsl: PLAIN, roughness: [0.6, 0.85] },
    ball: { glsl: BALL, accent: 0xf6f1e7, roughness: [0.3, 0.85] },
    wood: { glsl: WOOD, ...wood },
    boards: { glsl: BOARDS, ...wood },
    crate: { glsl: CRATE, ...wood },
    log: { glsl: LOG, ...wood, color: 0x6b4f38, accent: 0xdcb47e },
    carton: { glsl: CARTON, color: 0xc49a62, roughness: [0.85, 0.95] },
    stone: { glsl: STONE, ...stone },
    masonry: { glsl: MASONRY, ...stone, color: 0xa39b8e },
    tiles: { glsl: TILES, ...stone, color: 0xa8a49c, roughness: [0.7, 0.5] },
    grass: { glsl: GRASS, color: 0x5c8a3c, inside: 0x7a5a3a, accent: 0x8f9a4a, roughness: [1, 1] },
    sand: { glsl: SAND, color: 0xc2a87e, roughness: [0.95, 0.95] },
    metal: { glsl: METAL, ...painted, color: 0x9aa5b1, metalness: [0.8, 0.65] },
    panels: { glsl: PANELS, ...painted },
    barrel: { glsl: BARREL, ...painted, accent: 0xf2e6c8 },
    wheel: { glsl: WHEEL, color: 0x26272b, accent: 0xd5d9de, roughness: [0.8, 0.9] },
    fabric: { glsl: FABRIC, ...cloth },
    drape: { glsl: DRAPE, ...cloth, accent: 0xd9a441 },
    flag: { glsl: FLAG, ...cloth },
    rope: { glsl: ROPE, color: 0xc2a570, roughness: [0.9, 0.9] },
    melon: { glsl: MELON, ...fruit, color: 0x24632c, inside: 0xee3b45, accent: 0x8fba55 },
    orange: { glsl: ORANGE, ...fruit, color: 0xf28c1b, inside: 0xf79a1e },
    apple: { glsl: APPLE, ...fruit, color: 0xb8231f, inside: 0xf6efc4, accent: 0xe0c04a },
    coconut: { glsl: COCONUT, ...fruit, color: 0x5a3b22, inside: 0xfbfaf2, roughness: [0.9, 0.5] },
    banana: { glsl: BANANA, ...fruit, color: 0xefd23c, inside: 0xfdf3c8, roughness: [0.5, 0.45] },
    bread: { glsl: BREAD, ...dough },
    doughnut: { glsl: DOUGHNUT, ...dough, accent: 0xf47fb0 },
    jelly: { glsl: JELLY, roughness: [0.1, 0.1], spray: "juice" },
    flesh: { glsl: FLESH, color: 0xd9a184, inside: 0xb5322e, roughness: [0.55, 0.3], spray: "juice" },
} as const satisfies Record<string, Pattern>;

export type PatternName = keyof typeof PATTERNS;

const OTHER_NAMES: Partial<Record<PatternName, readonly string[]>> = {
    wood: ["oak", "pine", "timber", "plank"],
    stone: ["rock", "granite", "marble", "concrete"],
    masonry: ["brick"],
    metal: ["steel", "iron", "aluminium", "aluminum", "copper", "brass", "gold"],
    fabric: ["cloth", "canvas"],
    melon: ["watermelon"],
    bread: ["dough", "cake"],
    flesh: ["meat"],
};

const BY_NAME = new Map<unknown, Pattern>(Object.entries(PATTERNS));
for (const [name, others] of Object.entries(OTHER_NAMES))
    for (const other of others) BY_NAME.set(other, PATTERNS[name as PatternName]);

/** Takes any value, since a scene may hold anything where a name belongs. */
export function patternCalled(name: unknown): Pattern | undefined {
    return typeof name === "string" ? BY_NAME.get(name.toLowerCase()) : undefined;
}
