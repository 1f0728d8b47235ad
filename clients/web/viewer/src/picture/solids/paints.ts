// Reads a scene's material, and a cap's look, as a pattern with its colours and finish.
import type { Keys, Look, Material, Rgba } from "@kerf/client";
import { Color, SRGBColorSpace } from "three";
import { PATTERNS, patternCalled } from "./patterns.js";
import type { Pattern } from "./patterns.js";

/** Colours are linear. */
export interface Paint {
    readonly pattern: Pattern;
    readonly cap: boolean;
    readonly color: Color;
    /** The skin's, which a cap shows at its rim. */
    readonly outer: Color;
    readonly accent: Color;
    /** Whether each body picks its own hue. */
    readonly motley: boolean;
    readonly opacity: number;
    /** Whether it is seen from behind too. */
    readonly sheet: boolean;
    readonly roughness: number;
    readonly metalness: number;
    readonly glow: number;
}

const MAX_GLOW = 20;
const WHITE = new Color(1, 1, 1);

function linear(color: Rgba): Color {
    return new Color().setRGB(color[0], color[1], color[2], SRGBColorSpace);
}

function numberIn(value: unknown, fallback: number, high: number): number {
    return typeof value === "number" && value >= 0 ? Math.min(value, high) : fallback;
}

function accentOf(keys: Keys): Color | undefined {
    const { accent } = keys;
    return typeof accent === "string" && /^#([\da-f]{3}){1,2}$/i.test(accent) ? new Color(accent) : undefined;
}

function finish(keys: Keys, pattern: Pattern, side: 0 | 1): Pick<Paint, "roughness" | "metalness" | "glow"> {
    return {
        roughness: numberIn(keys.roughness, pattern.roughness[side], 1),
        metalness: numberIn(keys.metalness, pattern.metalness?.[side] ?? 0, 1),
        glow: numberIn(keys.glow, 0, MAX_GLOW),
    };
}

/** A pattern as it comes, but for the keys of a `skin` and a colour. */
export function paintOf(pattern: Pattern, keys: Keys = {}, own?: Color): Paint {
    const color = own ?? new Color(pattern.color ?? WHITE);
    return {
        pattern,
        cap: false,
        color,
        outer: color,
        accent: accentOf(keys) ?? new Color(pattern.accent ?? color),
        motley: !own && pattern.color === undefined,
        opacity: 1,
        sheet: false,
        ...finish(keys, pattern, 0),
    };
}

/** The pattern is the one that the `skin` names, or else the material's own name, or else the fallback. */
export function skinPaint(material: Material, fallback: Pattern = PATTERNS.plain): Paint {
    const { skin } = material.keys;
    const keys = typeof skin === "object" && skin ? (skin as Keys) : { name: skin };
    const pattern = patternCalled(keys.name) ?? patternCalled(material.name) ?? fallback;
    return { ...paintOf(pattern, keys, material.color && linear(material.color)), opacity: material.color?.[3] ?? 1 };
}

/** The pattern is the one that the look names, or else the inside of the skin's. */
export function capPaint(skin: Paint, look: Look | undefined): Paint {
    const pattern = patternCalled(look?.name) ?? skin.pattern;
    const given = look?.color ? linear(look.color) : pattern.inside;
    const keys = look?.keys ?? {};
    return {
        ...skin,
        pattern,
        cap: true,
        color: given === undefined ? skin.color.clone().lerp(WHITE, 0.2) : new Color(given),
        accent: accentOf(keys) ?? skin.accent,
        motley: skin.motley && given === undefined,
        ...finish(keys, pattern, 1),
    };
}
