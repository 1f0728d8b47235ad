// The materials of three.js that draw solids: one for each pattern's shader, and one for depth.
import { DoubleSide, FrontSide, ShaderMaterial, UniformsLib, UniformsUtils } from "three";
import { setCoarse } from "../screen.js";
import { DEPTH_FRAGMENT, DEPTH_VERTEX, SOLID_VERTEX, solidFragment } from "../shaders/solid.js";
import type { Uniforms } from "../uniforms.js";
import type { Paint } from "./paints.js";

export class Programs {
    readonly depth: ShaderMaterial;
    private readonly made = new Map<string, ShaderMaterial[]>();
    private coarse = false;

    constructor(private readonly uniforms: Uniforms) {
        this.depth = new ShaderMaterial({
            vertexShader: DEPTH_VERTEX,
            fragmentShader: DEPTH_FRAGMENT,
            uniforms: { poseTable: uniforms.poseTable },
            side: DoubleSide,
            colorWrite: false,
        });
    }

    get count(): number {
        return this.made.size;
    }

    /** A pattern's skin and caps share one, so the first cut waits for no compiler. */
    of({ pattern, opacity, sheet }: Paint): ShaderMaterial {
        const variants = this.made.get(pattern.glsl) ?? [];
        const transparent = opacity < 1;
        this.made.set(pattern.glsl, variants);
        const material = (variants[Number(transparent) + 2 * Number(sheet)] ??= new ShaderMaterial({
            vertexShader: SOLID_VERTEX,
            fragmentShader: solidFragment(pattern.glsl),
            uniforms: { ...UniformsUtils.clone(UniformsLib.lights), ...this.uniforms },
            lights: true,
            side: sheet ? DoubleSide : FrontSide,
            shadowSide: DoubleSide,
            transparent,
            depthWrite: !transparent,
        }));
        setCoarse(material, this.coarse);
        return material;
    }

    setCoarse(coarse: boolean): void {
        this.coarse = coarse;
        for (const material of [...this.made.values()].flat()) setCoarse(material, coarse);
    }

    dispose(): void {
        for (const material of [this.depth, ...[...this.made.values()].flat()]) material.dispose();
    }
}
