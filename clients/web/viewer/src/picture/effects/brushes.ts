// What effects draw with. Places are in the world.
import { DataTexture, DataUtils, Group, HalfFloatType, LinearFilter, RGBAFormat, Vector3 } from "three";
import type { Color, IUniform, PerspectiveCamera } from "three";
import { SMOKE, STREAKS } from "../shaders/sprites.js";
import type { Uniforms } from "../uniforms.js";
import { Quads } from "./quads.js";
import { GRADIENT_SIDE, PAGES, PAGE_SIDE, flipbookTexels, gradientTexels } from "./smoke_art.js";

/** sRGB and alpha. With an alpha of 0 it is light, and may pass 1. */
export type Ink = readonly [number, number, number, number];

export interface Smoke {
    readonly radius: number;
    /** From 0 to 1 down the gradient map: fire, soot from 0.3, and ash from 0.6. */
    readonly age: number;
    /** Loops of the flipbook. */
    readonly phase: number;
    readonly turn: number;
    readonly opacity: number;
    readonly tint?: Color;
    /** The share of the sun that reaches it. */
    readonly sun: number;
}

/** Draws itself at an age in the room's seconds, and from nothing else, so it can be paused and wound back. */
export interface Effect {
    readonly life: number;
    draw(brushes: Brushes, age: number): void;
}

const MAX_PUFFS = 6000;
const MAX_STREAKS = 20000;

function smooth(texture: DataTexture): DataTexture {
    texture.minFilter = texture.magFilter = LinearFilter;
    texture.needsUpdate = true;
    return texture;
}

export class Brushes {
    readonly group = new Group();
    private readonly smoke: Quads;
    private readonly streaks: Quads;
    private readonly flipbook: IUniform<DataTexture | null> = { value: null };
    private readonly gradient: IUniform<DataTexture | null> = { value: null };
    private readonly origin = new Vector3();
    private readonly forward = new Vector3();
    private puffs: { depth: number; values: number[] }[] = [];

    constructor(readonly uniforms: Uniforms) {
        this.smoke = new Quads(SMOKE, { ...uniforms, flipbook: this.flipbook, gradient: this.gradient }, MAX_PUFFS);
        this.streaks = new Quads(STREAKS, uniforms, MAX_STREAKS);
        this.smoke.mesh.renderOrder = 3;
        this.streaks.mesh.renderOrder = 4;
        this.group.add(this.smoke.mesh, this.streaks.mesh);
    }

    begin(origin: Vector3, camera: PerspectiveCamera): void {
        this.origin.copy(origin);
        camera.getWorldDirection(this.forward);
        this.smoke.clear();
        this.streaks.clear();
        this.uniforms.flashColor.value.setScalar(0);
        this.uniforms.pallShade.value = 0;
    }

    puff(at: Vector3, { radius, age, phase, turn, opacity, tint, sun }: Smoke): void {
        if (this.puffs.length === MAX_PUFFS || opacity <= 0) return;
        const { x, y, z } = this.origin;
        const values = [
            at.x - x,
            at.y - y,
            at.z - z,
            radius,
            age,
            phase % 1,
            turn,
            opacity,
            tint?.r ?? 1,
            tint?.g ?? 1,
            tint?.b ?? 1,
            sun,
        ];
        this.puffs.push({ depth: this.forward.dot(at), values });
    }

    /** A line with round ends, at least `pixels` in radius on a screen that is 900 high. */
    streak(a: Vector3, b: Vector3, radius: number, pixels: number, ink: Ink, strength = 1): void {
        const { x, y, z } = this.origin;
        const share = strength * (ink[3] || 1);
        this.streaks.add([
            a.x - x,
            a.y - y,
            a.z - z,
            radius,
            b.x - x,
            b.y - y,
            b.z - z,
            pixels,
            ink[0] * share,
            ink[1] * share,
            ink[2] * share,
            ink[3] * strength,
        ]);
    }

    /** The same with square ends, for lines that are joined end to end. */
    link(a: Vector3, b: Vector3, radius: number, pixels: number, ink: Ink, strength = 1): void {
        this.streak(a, b, radius, -pixels, ink, strength);
    }

    /** Of all the fires that ask, the brightest lights the solids. */
    light(at: Vector3, reach: number, strength: number): void {
        if (strength <= this.uniforms.flashColor.value.r) return;
        this.uniforms.flash.value.set(at.x - this.origin.x, at.y - this.origin.y, at.z - this.origin.z, reach);
        this.uniforms.flashColor.value.setRGB(1, 0.5, 0.18).multiplyScalar(strength);
    }

    /** Likewise, the thickest ball of smoke shades them. */
    shade(at: Vector3, radius: number, share: number): void {
        if (share <= this.uniforms.pallShade.value) return;
        this.uniforms.pall.value.set(at.x - this.origin.x, at.y - this.origin.y, at.z - this.origin.z, radius);
        this.uniforms.pallShade.value = share;
    }

    end(): void {
        if (this.puffs.length && !this.flipbook.value) this.paintArt();
        for (const { values } of this.puffs.sort((a, b) => b.depth - a.depth)) this.smoke.add(values);
        this.puffs = [];
        this.smoke.upload();
        this.streaks.upload();
    }

    dispose(): void {
        for (const held of [this.smoke, this.streaks, this.flipbook.value, this.gradient.value]) held?.dispose();
    }

    private paintArt(): void {
        const gradient = Uint16Array.from(gradientTexels(), DataUtils.toHalfFloat);
        this.flipbook.value = smooth(new DataTexture(flipbookTexels(), PAGES * PAGE_SIDE, PAGES * PAGE_SIDE));
        this.gradient.value = smooth(
            new DataTexture(gradient, GRADIENT_SIDE, GRADIENT_SIDE, RGBAFormat, HalfFloatType),
        );
    }
}
